"""Damage costs the frames that it touched, is told with its times, and invents nothing."""

import re

import cv2
import numpy as np
import pytest

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame
from kinetrace.devices import open_source
from kinetrace.devices.files.video.matroska import MatroskaFile
from tests.devices.files.makers import bar_column, color_clip, depth_clip, write_video
from tests.devices.files.test_video import LENS, record

FRAMES = 60
GROUPS = {"g": "10", "bf": "2"}
UNCHECKED = {"write_crc32": "0"}


def busy_clip():
    noise = np.random.default_rng(0).integers(0, 256, (FRAMES, 24, 32, 3), np.uint8)
    return np.array([cv2.resize(picture, (96, 64)) for picture in noise])


def video(codec, options=GROUPS, muxer=None):
    return lambda path: write_video(path, busy_clip(), codec, options=options, muxer=muxer)


def own(depths, colors):
    pairs = enumerate(zip(depths, colors, strict=True))
    frames = [Frame(n / 25, d, c, None if d is None else LENS) for n, (d, c) in pairs]
    return lambda path: record(path, frames)


VIDEOS = {
    "own-depth.mkv": own(depth_clip(FRAMES), [None] * FRAMES),
    "own-both.mkv": own(depth_clip(FRAMES), busy_clip()),
    "own-webcam.mkv": own([None] * FRAMES, busy_clip()),
    "ffv1.mkv": lambda path: write_video(path, depth_clip(FRAMES)),
    "h264.mkv": video("libx264"),
    "unchecked.mkv": video("libx264", muxer=UNCHECKED),
    "open-groups.mkv": video("libx264", GROUPS | {"x264-params": "open-gop=1:b-adapt=0"}),
    "live.mkv": video("libx264", muxer={"live": "1"}),
    "mjpeg.mkv": video("mjpeg", {}),
    "prores.mkv": video("prores", {}),
    "vp8.webm": video("libvpx", {"g": "10", "b": "2M", "deadline": "realtime"}),
    "h264.mp4": video("libx264"),
    "mpeg4.avi": video("mpeg4", {"g": "10", "qmin": "9", "qmax": "9"}),
}


def zero(path, start, length):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(bytes(length))


def pictures(source):
    return {round(frame.time * 25): frame for frame in source}


def told_stretches(source):
    pattern = r"damaged from (?:its start|([\d.]+) s) to (?:its end|([\d.]+) s)"
    found = re.findall(pattern, " ".join(source.notices))
    return [(float(start or -1) * 25, float(end or 99) * 25) for start, end in found]


@pytest.mark.parametrize("name", VIDEOS)
def test_a_zeroed_stretch_is_told_and_nothing_stands_in_for_it(tmp_path, name):
    path = VIDEOS[name](tmp_path / name)
    whole, source = path.read_bytes(), open_source(path)
    truth, random = pictures(source), np.random.default_rng(0)
    assert len(truth) == FRAMES and not source.notices
    for length in [400, 400, 400, 2000, len(whole) // 20, len(whole) // 5] * 2:
        path.write_bytes(whole)
        zero(path, int(random.uniform(0.15, 0.6) * len(whole)), length)
        source, checked = open_source(path), open_source(path)
        read = pictures(source)
        for number, frame in read.items():
            assert np.array_equal(frame.depth, truth[number].depth)
            assert frame.color is None or np.array_equal(frame.color, truth[number].color)
        assert {0, FRAMES - 1} <= set(read) and len(read) >= FRAMES - 34
        assert "damaged" in source.notices[0]
        for lost in set(truth) - set(read):
            # A frame that is stored early and shown late may outlast those shown before it.
            assert any(start - 3 < lost < end for start, end in told_stretches(source))
        assert all(end - start <= 36 for start, end in told_stretches(source))
        checked.check()
        assert name.endswith(".avi") or "damaged" in checked.notices[0]


@pytest.mark.parametrize("name", ["own-depth.mkv", "h264.mkv"])
def test_a_lost_start_or_end_does_not_move_the_other_frames(tmp_path, name):
    path = VIDEOS[name](tmp_path / name)
    truth = pictures(open_source(path))
    with MatroskaFile(path) as file:
        blocks = list(file.blocks(file.first_cluster))
    zero(path, blocks[0].start + 100, blocks[2].end - blocks[0].start)
    zero(path, blocks[-3].start, path.stat().st_size - blocks[-3].start)
    source = open_source(path)
    read = pictures(source)
    assert len(read) >= FRAMES - 14
    for number, frame in read.items():
        assert np.array_equal(frame.depth, truth[number].depth)
        assert np.array_equal(frame.color, truth[number].color)
    assert "from its start to" in source.notices[0] and "to its end" in source.notices[1]


def test_zeros_inside_an_azure_kinect_s_raw_depth_are_not_taken_for_holes(data, tmp_path):
    path = tmp_path / "a.mkv"
    path.write_bytes((data / "formats/azure-kinect/recording.mkv").read_bytes())
    with MatroskaFile(path) as file:
        depth = next(block for block in file.blocks(file.first_cluster) if block.track == 2)
    zero(path, depth.start + 300_000, 4096)
    with pytest.raises(KinetraceError, match="damaged"):  # It has no other frame.
        open_source(path)


def test_a_seek_into_damage_gives_the_next_whole_frame_at_its_own_time(tmp_path):
    path = VIDEOS["own-depth.mkv"](tmp_path / "a.mkv")
    with MatroskaFile(path) as file:
        blocks = list(file.blocks(file.first_cluster))
    zero(path, blocks[20].start + 50, blocks[29].start - blocks[20].start)
    source = open_source(path)
    assert next(source.frames_from(25)).time == pytest.approx(30 / 25)
    assert sorted(pictures(source)) == [*range(20), *range(30, FRAMES)]
    assert source.notices == (
        f"{path} is damaged from 0.76 s to 1.20 s, and that part is left out.",
    )


@pytest.mark.parametrize("codec", ["libx264", "libvpx", "libvpx-vp9", "mpeg4", "mjpeg"])
def test_a_plain_wall_is_no_damage(tmp_path, codec):
    wall = np.full((2, 720, 1280, 3), 128, np.uint8)
    source = open_source(write_video(tmp_path / "a.mkv", wall, codec, muxer=UNCHECKED))
    assert len(list(source)) == 2 and not source.notices


def test_a_fragmented_mp4_cut_anywhere_gives_its_whole_frames(tmp_path):
    fragments = {"movflags": "frag_keyframe+empty_moov"}
    clip = color_clip(30) * np.array([1, 1, 0], np.uint8)
    path = write_video(tmp_path / "a.mp4", clip, "libx264", options=GROUPS, muxer=fragments)
    whole, counts = path.read_bytes(), []
    assert not open_source(path).notices
    second = whole.index(b"moof", whole.index(b"mdat"))
    for length in range(second - 2, whole.rindex(b"mfra") - 4, 13):
        path.write_bytes(whole[:length])
        source = open_source(path)
        read = pictures(source)
        assert all(bar_column(frame) == number for number, frame in read.items())
        assert len(read) == len(source.times)
        assert whole[length + 4 : length + 8] == b"moof" or "cut off" in source.notices[0]
        counts.append(len(read))
    assert counts == sorted(counts) and counts[0] == 10 and counts[-1] >= 28


@pytest.mark.parametrize("name", ["own-both.mkv", "ffv1.mkv", "h264.mp4", "vp8.webm"])
def test_chosen_frames_are_those_of_a_whole_reading(tmp_path, name):
    source = open_source(VIDEOS[name](tmp_path / name))
    whole, chosen = list(source), [3, 4, 11, 12, 30, 58]
    for number, frame in zip(chosen, source.frames_at(chosen), strict=True):
        assert frame.time == whole[number].time
        assert np.array_equal(frame.depth, whole[number].depth)
        assert np.array_equal(frame.color, whole[number].color)
