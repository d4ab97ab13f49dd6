"""Small files of each format, written with other libraries than those that read them."""

import struct
from fractions import Fraction

import av
import cv2
import h5py
import numpy as np

from kinetrace.devices import SourceOptions, open_source

WIDTH, HEIGHT = 64, 48


def depth_clip(frames=6, seed=0):
    return np.random.default_rng(seed).integers(500, 4000, (frames, HEIGHT, WIDTH), np.uint16)


def color_clip(frames=6):
    """A bright bar that moves on by one column a frame, and survives lossy coding."""
    clip = np.full((frames, HEIGHT, WIDTH, 3), 30, np.uint8)
    for number, picture in enumerate(clip):
        picture[:, number % WIDTH] = 255
    return clip


def bar_column(frame):
    return int(frame.color.sum(axis=(0, 2)).argmax())


def read(path, **options):
    with open_source(path, SourceOptions(**options)) as source:
        frames = list(source)
        assert [frame.time for frame in frames] == source.times.tolist()
    return frames


def depths(path, **options):
    return np.array([frame.depth for frame in read(path, **options)])


def write_video(
    path,
    clip,
    codec="ffv1",
    times_ms=None,
    options=None,
    rotation=0,
    hflip=False,
    muxer=None,
    tags=None,
):
    is_depth = clip.ndim == 3
    colors = {"mjpeg": "yuvj420p", "prores": "yuv422p10le"}.get(codec, "yuv420p")
    with av.open(str(path), "w", container_options=muxer or {}) as container:
        container.metadata.update(tags or {})
        stream = container.add_stream(codec, rate=25, options=options or {})
        stream.cctx.height, stream.cctx.width = clip.shape[1:3]
        stream.cctx.pix_fmt = "gray16le" if is_depth else colors
        if times_ms is not None:
            stream.time_base = stream.cctx.time_base = Fraction(1, 1000)
        if rotation or hflip:
            stream.set_display_rotation(rotation, hflip)
        for number, picture in enumerate(clip):
            frame = av.VideoFrame.from_ndarray(picture, "gray16le" if is_depth else "rgb24")
            frame.pts = number if times_ms is None else times_ms[number]
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def write_pictures(folder, clip, name="{}.png", numbers=None):
    folder.mkdir(parents=True, exist_ok=True)
    for number, picture in zip(numbers or range(len(clip)), clip, strict=True):
        path = folder / name.format(number)
        stored = picture[..., ::-1] if picture.ndim == 3 else picture
        path.write_bytes(cv2.imencode(path.suffix.lower(), stored)[1].tobytes())
    return folder


def write_msr_bin(path, clip):
    frames, height, width = clip.shape
    path.write_bytes(struct.pack("<III", frames, width, height) + clip.astype("<u4").tobytes())
    return path


def write_matlab_73(path, **dataset):
    with h5py.File(path, "w", userblock_size=512) as file:
        file.create_dataset("depth_part", **dataset)
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")
    return path


def write_utkinect_sequence(folder, clip, numbers):
    folder.mkdir(parents=True)
    for number, picture in zip(numbers, clip, strict=True):
        values = " ".join(map(str, (picture << 3 | 1).ravel()))
        (folder / f"depthImg{number}.xml").write_text(
            f'<?xml version="1.0"?>\n<opencv_storage><depthImg{number} type_id="opencv-image">'
            f"<width>{WIDTH}</width><height>{HEIGHT}</height><dt>w</dt>\n<data>\n{values}</data>"
            f"</depthImg{number}></opencv_storage>"
        )
    return folder
