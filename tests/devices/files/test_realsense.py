"""Our own reading of RealSense files, against what the SDK writes and reads."""

import json
import sqlite3
import subprocess
import sys
from compression import zstd
from contextlib import closing
from importlib.util import find_spec

import numpy as np
import pytest

from kinetrace.core.errors import KinetraceError
from kinetrace.devices import open_source
from tests.devices.files.makers import read
from tests.devices.files.test_bad_files import assert_survives_damage

# The SDK runs in a process of its own, since it can block while it holds the interpreter's lock.
PLAY = """
import dataclasses, json, sys
import numpy as np, pyrealsense2 as rs
from kinetrace.devices.calibration import realsense_context, realsense_lens
pipeline, config = rs.pipeline(realsense_context()), rs.config()
config.enable_device_from_file(sys.argv[1], False)
config.enable_stream(rs.stream.depth)
pipeline.start(config).get_device().as_playback().set_real_time(False)
depth = pipeline.wait_for_frames().get_depth_frame()
np.save(sys.argv[2], np.asarray(depth.get_data()) * depth.get_units() * 1000)
print(json.dumps(dataclasses.astuple(realsense_lens(depth.profile))[:6]), flush=True)
pipeline.stop()
"""
RECORD = """
import sys, time
import numpy as np, pyrealsense2 as rs
path, color_format, pixel_bytes, compress = sys.argv[1:]
device, streams = rs.software_device(), []
kinds = ("depth", "z16", 2), ("color", color_format, int(pixel_bytes))
for uid, (kind, pixels, size) in enumerate(kinds):
    lens, stream = rs.intrinsics(), rs.video_stream()
    lens.width, lens.height, lens.fx, lens.fy, lens.ppx, lens.ppy = 8, 6, 60, 61, 4, 3
    stream.type, stream.fmt, stream.uid = getattr(rs.stream, kind), getattr(rs.format, pixels), uid
    stream.width, stream.height, stream.fps, stream.bpp, stream.intrinsics = 8, 6, 25, size, lens
    sensor = device.add_sensor(kind)
    streams.append((sensor, sensor.add_video_stream(stream), size))
streams[0][0].add_read_only_option(rs.option.depth_units, 0.00025)
recorder, queue, kept = rs.recorder(path, device, compress == "True"), rs.frame_queue(100), []
for sensor, profile, size in streams:
    sensor.open(profile)
    sensor.start(queue)
for number in range(5):
    images = np.full((6, 8), 4000 + 4 * number, "u2"), np.full((6, 8, streams[1][2]), 128, "u1")
    images[1][..., 0] = 200 + number
    for (sensor, profile, size), image in zip(streams, images):
        frame = rs.software_video_frame()
        frame.pixels, frame.stride, frame.bpp = image, 8 * size, size
        frame.timestamp, frame.frame_number = 5000 + 40 * number, number
        frame.profile = profile.as_video_stream_profile()
        kept.append(frame)
        sensor.on_video_frame(frame)
time.sleep(0.2)
for sensor, *_ in streams:
    sensor.stop()
    sensor.close()
del recorder
"""


@pytest.fixture
def sdk(require):
    require(find_spec("pyrealsense2"), "pyrealsense2")

    def run(script, *arguments):
        command = [sys.executable, "-c", script, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, check=True, timeout=120).stdout

    return run


def test_bag_sample(data):
    first, second = read(data / "formats/realsense/single_depth_color_640x480.bag")
    assert (first.depth.shape, first.color.shape) == ((480, 640), (480, 640, 3))
    assert second.time == pytest.approx(1 / 6, abs=0.005)
    with pytest.raises(KinetraceError, match=r"unindexed\.bag is unfinished"):
        read(data / "formats/realsense/unindexed.bag")


def test_bag_agrees_with_the_sdk(data, sdk, tmp_path):
    path = data / "formats/realsense/single_depth_color_640x480.bag"
    stated = json.loads(sdk(PLAY, path, tmp_path / "depth.npy"))
    frames, played = read(path), np.rint(np.load(tmp_path / "depth.npy"))
    lens = frames[0].intrinsics
    assert any(np.array_equal(frame.depth, played) for frame in frames)
    assert [lens.width, lens.height, lens.fx, lens.fy, lens.cx, lens.cy] == stated


@pytest.mark.parametrize(
    ("pixels", "size", "compress", "channel"),
    [("bgr8", 3, False, 2), ("rgb8", 3, True, 0), ("yuyv", 2, True, None)],
)
def test_db3_written_by_the_sdk(sdk, tmp_path, pixels, size, compress, channel):
    sdk(RECORD, tmp_path / "take.db3", pixels, size, compress)
    path = (tmp_path / "take.db3").rename(tmp_path / "prise é#1%.db3")
    frames = read(path)
    assert [frame.depth[0, 0] for frame in frames] == [1000, 1001, 1002, 1003, 1004]
    assert [frame.time for frame in frames] == pytest.approx([0, 0.04, 0.08, 0.12, 0.16])
    assert (frames[0].intrinsics.fy, frames[0].intrinsics.cx) == (61, 4)
    color = next(open_source(path).frames_from(3)).color[0, 0]
    assert color.tolist() == [218] * 3 if channel is None else color[channel] == 203
    assert read(path, color=False)[0].color is None
    assert_survives_damage(path, path, rounds=60)


def test_db3_with_whole_messages_compressed(sdk, tmp_path):
    sdk(RECORD, path := tmp_path / "take.db3", "rgb8", 3, False)
    with closing(sqlite3.connect(path)) as database, database:
        database.create_function("zstd", 1, zstd.compress)
        database.execute("UPDATE messages SET data = zstd(data)")
    assert read(path)[4].depth[0, 0] == 1004


def test_damaged_bag(data, tmp_path):
    path = tmp_path / "take.bag"
    path.write_bytes((data / "formats/realsense/single_depth_color_640x480.bag").read_bytes())
    assert_survives_damage(path, path, rounds=60)
