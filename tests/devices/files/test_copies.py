"""Videos as other tools copy, trim, turn and squeeze them."""

import av
import numpy as np
import pytest

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame, Modality
from kinetrace.devices import SourceOptions, open_source
from kinetrace.devices.recorder import Recorder
from tests.devices.files.makers import (
    HEIGHT,
    WIDTH,
    color_clip,
    depth_clip,
    depths,
    read,
    write_pictures,
    write_video,
)
from tests.devices.files.test_video import LENS, record, rgbd_frames

AZURE = "formats/azure-kinect/recording.mkv"


@pytest.mark.parametrize(
    ("arguments", "is_calibrated"),
    [
        ("-map 0:0 -map 0:1 -map 0:t -c copy -allow_raw_vfw 1 out.mkv", True),
        ("-map 0:2 -map 0:1 -map 0:t -c:v ffv1 out.mkv", True),
        ("-map 0:1 -c copy -allow_raw_vfw 1 out.mkv", False),
        ("-map 0:1 -c copy out.avi", False),
        ("-map 0:1 -c copy out.nut", False),
        ("-map 0:2 -map 0:1 -c copy out.mov", False),
    ],
)
def test_a_copy_of_an_azure_recording_has_the_same_depth(data, ffmpeg, arguments, is_calibrated):
    (original,) = read(data / AZURE)
    copy = open_source(ffmpeg(data / AZURE, arguments))
    (frame,) = copy
    assert frame.depth[288, 320] == 1939
    assert np.array_equal(frame.depth, original.depth)
    assert (frame.intrinsics == original.intrinsics) == is_calibrated
    assert frame.intrinsics.fx == pytest.approx(original.intrinsics.fx, rel=0.01)
    assert ("without its calibration" in "".join(copy.notices)) != is_calibrated


def test_raw_pixels_that_lost_every_name_are_refused(data, ffmpeg):
    copy = ffmpeg(data / AZURE, "-map 0:1 -map_metadata -1 -c copy -allow_raw_vfw 1 out.mkv")
    with pytest.raises(KinetraceError, match="whether they are depth or colour"):
        read(copy)


@pytest.mark.parametrize("pixels", ["libx264 -pix_fmt yuv420p", "ffv1 -pix_fmt gray12le"])
def test_depth_converted_to_fewer_bits_is_not_taken_for_millimetres(tmp_path, ffmpeg, pixels):
    copy = ffmpeg(record(tmp_path / "a.mkv", rgbd_frames()), f"-c:v {pixels} out.mkv")
    with pytest.raises(KinetraceError, match="lost its millimetres"):
        read(copy)
    assert read(copy, is_depth=True)[0].modality is Modality.RELATIVE_DEPTH


@pytest.mark.parametrize("arguments", ["-c copy", "-map 0 -c copy", "-vsync 0 -c:v ffv1 -g 7"])
def test_a_trimmed_recording_keeps_its_depth_and_lens(tmp_path, ffmpeg, arguments):
    large = np.zeros((2 * HEIGHT, 2 * WIDTH, 3), np.uint8)
    clip = depth_clip(20)
    path = record(tmp_path / "a.mkv", [Frame(n / 10, d, large, LENS) for n, d in enumerate(clip)])
    copy = open_source(ffmpeg(path, f"{arguments} out.mkv", before="-ss 0.5"))
    assert np.array_equal([frame.depth for frame in copy], clip[5:])
    assert next(iter(copy)).intrinsics == LENS
    assert not copy.notices


def test_a_trimmed_recording_of_the_first_release_opens(request, ffmpeg):
    path = request.config.rootpath / "tests/fixtures/format-1/take.mkv"
    copy = open_source(ffmpeg(path, "-t 0.5 -c copy out.mkv", before="-ss 1"))
    assert copy.modality is Modality.DEPTH
    assert np.array_equal(next(iter(copy)).depth, next(open_source(path).frames_from(15)).depth)
    assert "without its calibration" in copy.notices[0]
    assert not open_source(copy.path, SourceOptions(focal=200)).notices


def test_a_trimmed_copy_does_not_claim_the_start_of_the_whole(tmp_path, ffmpeg):
    with Recorder(tmp_path / "a.mkv") as recorder:
        for frame in rgbd_frames():
            recorder.write(frame)
    assert open_source(recorder.path).started == recorder.started
    assert open_source(ffmpeg(recorder.path, "-map 0 -c copy b.mkv", "-ss 0.1")).started is None


def test_a_copy_of_the_colour_alone_says_so(tmp_path, ffmpeg):
    copy = ffmpeg(record(tmp_path / "a.mkv", rgbd_frames()), "-map 0:1 -c copy out.mkv")
    assert "without its depth" in open_source(copy).notices[0]


def corners():
    clip = np.zeros((2, HEIGHT, WIDTH, 3), np.uint8)
    clip[:, :24, :16, 0] = clip[:, :8, 32:, 1] = 255
    return clip


@pytest.mark.parametrize("hflip", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, -90])
def test_every_display_matrix_is_shown_as_ffmpeg_shows_it(tmp_path, ffmpeg, degrees, hflip):
    paths = [
        write_video(tmp_path / name, corners(), codec, rotation=degrees, hflip=hflip)
        for name, codec in [("a.mp4", "libx264"), ("a.mkv", "libx264"), ("b.mkv", "mjpeg")]
    ]
    shown = np.frombuffer(ffmpeg(paths[0], "-frames 1 -f rawvideo -pix_fmt rgb24 -"), np.uint8)
    for path in paths:
        for frame in read(path):
            assert frame.color.shape[0] == (WIDTH if degrees % 180 else HEIGHT)
            assert np.abs(frame.color.ravel() - shown.astype(int)).mean() < 8


@pytest.mark.parametrize(
    "arguments",
    [
        "-vf setsar=1,scale=32:48 a.mp4",
        "-vf scale=96:48 -aspect 4:3 -c:v mpeg2video a.mpg",
        "-vf scale=32:48,setsar=1 -aspect 4:3 a.mkv",
    ],
)
def test_pixels_that_are_not_square_are_stretched(tmp_path, ffmpeg, arguments):
    squeezed = ffmpeg(write_video(tmp_path / "wide.mkv", corners()), arguments)
    picture = read(squeezed)[0].color
    assert picture.shape == (HEIGHT, WIDTH, 3)
    assert np.abs(picture - corners()[0].astype(int)).mean() < 8


def test_a_squeezed_video_is_stretched_before_it_is_turned(tmp_path, ffmpeg):
    squeezed = ffmpeg(
        write_video(tmp_path / "wide.mkv", corners()), "-vf setsar=1,scale=32:48 a.mp4"
    )
    with av.open(squeezed) as given, av.open(tmp_path / "b.mp4", "w") as turned:
        stream = turned.add_stream_from_template(given.streams.video[0])
        stream.set_display_rotation(90)
        for packet in given.demux():
            if packet.size:
                packet.stream = stream
                turned.mux(packet)
    assert read(tmp_path / "b.mp4")[0].color.shape == (WIDTH, HEIGHT, 3)


def test_squeezed_depth_is_stretched_without_new_values(tmp_path, ffmpeg):
    clip = depth_clip(2)
    wide = ffmpeg(write_video(tmp_path / "a.mkv", clip), "-c copy -aspect 8:3 b.mkv")
    assert np.array_equal(depths(wide), clip.repeat(2, axis=2))


def test_a_picture_of_another_shape_is_not_squeezed(tmp_path):
    white = np.full((1, HEIGHT, WIDTH, 3), 255, np.uint8)
    folder = write_pictures(tmp_path / "a", [white[0], white[0].swapaxes(0, 1)])
    assert read(folder)[1].color.any(axis=(0, 2)).sum() == HEIGHT * HEIGHT // WIDTH


def test_grey_video_is_read_as_colour_with_a_word_about_depth(tmp_path, data):
    grey = color_clip(12)[:, :, ::-1].repeat(4, axis=2)[:, :, -WIDTH:]
    grey[:3] = 0  # It fades in.
    tinted = grey * np.array([1, 1, 0], np.uint8)
    for path in (
        data / "formats/chalearn/00001.K.avi",
        write_video(tmp_path / "grey.mp4", grey, "libx264"),
        write_pictures(tmp_path / "grey", grey[3:, ..., 0]),
    ):
        (notice,) = open_source(path).notices
        assert "grey video" in notice and "--depth" in notice and path.name in notice
        assert not open_source(path, SourceOptions(is_depth=True)).notices
    assert not open_source(data / "formats/chalearn/00001.M.avi").notices
    assert not open_source(write_video(tmp_path / "tinted.mp4", tinted, "libx264")).notices


def test_the_depth_option_minds_whether_a_video_is_grey(tmp_path):
    as_depth = SourceOptions(is_depth=True)
    assert (
        "has colours"
        in open_source(write_video(tmp_path / "a.mkv", corners()), as_depth).notices[0]
    )
    webcam = record(tmp_path / "b.mkv", [Frame(0, color=corners()[0])])
    assert open_source(webcam, as_depth).modality is Modality.COLOR
    converted = record(tmp_path / "c.mkv", [Frame(0, color=color_clip()[0])])
    assert open_source(converted, as_depth).modality is Modality.RELATIVE_DEPTH


def test_an_avi_that_was_never_given_its_index_is_read(tmp_path, ffmpeg):
    streamed = ffmpeg(write_video(tmp_path / "a.mkv", color_clip(30)), "-c:v mpeg4 -f avi -")
    (tmp_path / "b.avi").write_bytes(streamed)
    assert len(read(tmp_path / "b.avi")) == 30
