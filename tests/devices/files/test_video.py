from itertools import islice

import av
import numpy as np
import pytest

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame, Intrinsics, Modality
from kinetrace.devices import open_source
from kinetrace.devices.files.video import listing
from kinetrace.devices.files.video.matroska import MatroskaFile
from kinetrace.devices.recording_format import VERSION_TAG
from kinetrace.devices.recording_writer import RecordingWriter
from tests.devices.files.makers import (
    HEIGHT,
    WIDTH,
    bar_column,
    color_clip,
    depth_clip,
    depths,
    read,
    write_video,
)

LENS = Intrinsics(WIDTH, HEIGHT, 50, 51, 30, 20, (0.1, 0, 0.01, 0.02, 0))
REORDERING = {"g": "12", "bf": "2"}


def record(path, frames):
    with path.open("x+b", buffering=0) as file:
        writer = RecordingWriter(file, frames[0])
        for frame in frames:
            writer.write(frame, round(frame.time * 1000))
        writer.finish()
    return path


def rgbd_frames(count=12):
    pairs = enumerate(zip(depth_clip(count), color_clip(count), strict=True))
    return [Frame(n * 0.03, depth, color if n % 3 else None, LENS) for n, (depth, color) in pairs]


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("a.mp4", "libx264", REORDERING),
        ("a.mkv", "libx264", REORDERING),
        ("a.mov", "libx264", REORDERING | {"x264-params": "open-gop=1"}),
        ("a.mkv", "libx264", REORDERING | {"x264-params": "open-gop=1"}),
        ("a.avi", "libx264", REORDERING),
        ("a.ts", "libx264", REORDERING),
        ("a.flv", "libx264", REORDERING),
        ("a.avi", "mpeg4", REORDERING),
        ("a.mpg", "mpeg2video", REORDERING),
        ("a.wmv", "wmv2", {}),
        ("a.webm", "libvpx", {"g": "12"}),
    ],
)
def test_every_seek_gives_its_own_frame(tmp_path, name, codec, options):
    source = open_source(write_video(tmp_path / name, color_clip(40), codec, options=options))
    assert source.modality is Modality.COLOR
    assert [bar_column(frame) for frame in source] == list(range(40))
    assert source.times == pytest.approx(np.arange(40) / 25, abs=1e-3)
    assert [bar_column(next(source.frames_from(n))) for n in range(40)] == list(range(40))
    assert not list(source.frames_from(40))


@pytest.mark.parametrize("name", ["a.mkv", "a.avi", "a.nut"])
def test_deep_grey_is_depth_with_a_kinect_lens(tmp_path, name):
    clip = depth_clip(30)
    path = write_video(tmp_path / name, clip)
    assert np.array_equal(depths(path), clip)
    frame = next(open_source(path).frames_from(17))  # Between FFV1's key frames
    assert np.array_equal(frame.depth, clip[17])
    assert frame.intrinsics == Intrinsics.pinhole(WIDTH, HEIGHT)


def test_variable_frame_rate(tmp_path):
    times_ms = [500, 533, 600, 610, 900, 1400, 1433]
    path = write_video(tmp_path / "a.mp4", color_clip(7), "libx264", times_ms)
    assert [round(frame.time * 1000) + 500 for frame in read(path)] == times_ms
    assert read(path, fps=10)[3].time == pytest.approx(0.3)


def test_frames_that_an_edit_hides_are_not_shown(tmp_path):
    path = write_video(tmp_path / "a.mp4", color_clip(20), "libx264", range(-200, 600, 40))
    assert [bar_column(frame) for frame in read(path)] == list(range(5, 20))


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_phone_rotation(tmp_path, name):
    path = write_video(tmp_path / name, color_clip(3), "libx264", rotation=-90)
    picture = read(path)[2].color  # Turned clockwise, the left columns become the top rows.
    assert picture.shape == (WIDTH, HEIGHT, 3)
    assert picture.sum(axis=(1, 2)).argmax() == 2


def test_own_recording_pairs_colour_from_any_frame(tmp_path):
    written = rgbd_frames()
    source = open_source(record(tmp_path / "a.mkv", written))
    for start in range(len(written)):
        for number, frame in enumerate(source.frames_from(start), start):
            assert np.array_equal(frame.depth, written[number].depth)
            assert bar_column(frame) == number if number % 3 else frame.color is None
            assert frame.intrinsics == LENS
    assert source.details()["Dropped frames"] == "0"
    assert all(frame.color is None for frame in read(source.path, color=False))


def test_own_recordings_keep_their_modality(tmp_path):
    relative = record(tmp_path / "a.mkv", [Frame(0, depth_clip()[0])])
    assert read(relative)[0].modality is Modality.RELATIVE_DEPTH
    assert open_source(relative).details()["Colour"] == "none"
    small = color_clip(9)[8, ::2, ::2]
    color = record(tmp_path / "b.mkv", [Frame(0, color=color_clip()[0]), Frame(1, color=small)])
    assert [frame.color.shape for frame in read(color, color=False)] == [(HEIGHT, WIDTH, 3)] * 2


def test_a_finished_recording_opens_from_its_index_alone(tmp_path, monkeypatch):
    path = record(tmp_path / "a.mkv", rgbd_frames())
    monkeypatch.setattr("kinetrace.devices.files.video.listing.COMPARED_FRAMES", 2)
    scanned = listing.scanned
    monkeypatch.setattr(listing, "scanned", lambda *given: islice(scanned(*given), 2))
    assert len(read(path)) == 12


def test_a_recording_cut_anywhere_gives_every_whole_frame(tmp_path):
    written = rgbd_frames(5)
    path = record(tmp_path / "a.mkv", written)
    whole = path.read_bytes()
    with MatroskaFile(path) as file:
        ends = [block.end for block in file.blocks(file.first_cluster) if block.track == 1]
    for length in [*ends, *(end - 1 for end in ends[1:]), *(end + 9 for end in ends)]:
        path.write_bytes(whole[:length])
        expected = [frame.depth for frame in written[: sum(end <= length for end in ends)]]
        assert np.array_equal(depths(path), expected)
    assert open_source(path).details()["Finished"].startswith("no")


def test_a_live_stream_without_sizes_and_with_zeros_after_it(tmp_path):
    path = write_video(tmp_path / "a.mkv", depth_clip(), muxer={"live": "1"})
    path.write_bytes(path.read_bytes() + bytes(100_000))
    assert np.array_equal(depths(path), depth_clip())


def test_a_changed_depth_frame_is_reported_and_the_rest_can_be_reached(tmp_path):
    written = rgbd_frames(4)
    path = record(tmp_path / "a.mkv", written)
    with MatroskaFile(path) as file:
        blocks = [block for block in file.blocks(file.first_cluster) if block.track == 1]
    contents = bytearray(path.read_bytes())
    contents[blocks[2].start + 700] ^= 1
    path.write_bytes(contents)
    source = open_source(path)
    assert np.array_equal([frame.depth for frame in source], [written[n].depth for n in (0, 1, 3)])
    assert "damaged from 0.03 s to 0.09 s" in source.notices[0]
    assert np.array_equal(next(open_source(path).frames_from(3)).depth, written[3].depth)
    path.write_bytes(contents[: blocks[2].end])  # As the last of an unfinished file, it is let go.
    assert np.array_equal([f.depth for f in open_source(path)], [f.depth for f in written[:2]])


def test_a_newer_format_is_refused(tmp_path):
    path = write_video(tmp_path / "a.mkv", depth_clip(), tags={VERSION_TAG: "99"})
    with pytest.raises(KinetraceError, match="Update Kinetrace"):
        read(path)


@pytest.mark.parametrize(("name", "muxer"), [("a.avi", {}), ("a.mp4", {"movflags": "faststart"})])
def test_a_broken_off_copy_is_refused(tmp_path, name, muxer):
    path = write_video(tmp_path / name, color_clip(60), "mpeg4", muxer=muxer)
    path.write_bytes(path.read_bytes()[:-1500])
    with pytest.raises(KinetraceError, match="cut short"):
        read(path)


def test_infrared_is_not_taken_for_depth(tmp_path):
    with av.open(str(tmp_path / "a.mkv"), "w") as container:
        stream = container.add_stream("ffv1", rate=30, width=WIDTH, height=HEIGHT)
        stream.cctx.pix_fmt, stream.metadata["title"] = "gray16le", "IR"
        container.mux(stream.encode(av.VideoFrame.from_ndarray(depth_clip()[0], "gray16le")))
    with pytest.raises(KinetraceError, match="no depth or colour track"):
        read(tmp_path / "a.mkv")


@pytest.mark.parametrize(
    "script",
    [
        "ffconcat version 1.0\nfile real.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nreal.ts\n#EXT-X-ENDLIST\n",
    ],
)
@pytest.mark.parametrize("name", ["list.m3u8", "list.mp4"])
def test_playlists_are_not_followed(tmp_path, script, name):
    write_video(tmp_path / "real.ts", color_clip(), "libx264")
    (tmp_path / name).write_text(script)
    with pytest.raises(KinetraceError, match="not a kind of recording"):
        read(tmp_path / name)
