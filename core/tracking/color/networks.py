"""Two small pretrained networks from MediaPipe, run by OpenCV. assets/color.md has their credit."""

import math
import threading
from importlib import resources
from typing import NamedTuple

import cv2
import numpy as np

from kinetrace.core.tracking.color.box import Box

_OUTLINE_SIZE = (256, 144)
_FACE_SIDE = 128
# The centre of each of BlazeFace's anchors: two a cell on a 16x16 grid, then six on an 8x8 one.
_ANCHORS = np.concatenate(
    [
        np.repeat((np.mgrid[:cells, :cells][::-1].reshape(2, -1).T + 0.5) / cells, count, axis=0)
        for cells, count in ((16, 2), (8, 6))
    ]
)
_LEAST_FACE_LOGIT = 0.3
_BRIGHT = 200.0

_loaded = threading.local()  # A network holds its input, so threads cannot share one
_loading = threading.Lock()  # OpenCV's importer fails if two threads are the first to use it


class Face(NamedTuple):
    """The centre and side of a square from the brows to the chin, in pixels."""

    x: float
    y: float
    side: float


def person_chance(color: np.ndarray, shape: tuple[int, ...], box: Box) -> np.ndarray:
    """How likely each pixel is to show a person, on a picture of `shape`; 0 outside `box`.

    The network was made for video calls, and imagines people in furniture when there are none.
    """
    network = _network("selfie_segmentation_landscape.tflite")
    network.setInput(_patch(color, shape, box, _OUTLINE_SIZE))
    chance = np.zeros(shape[:2], np.float32)
    chance[box.slices] = cv2.resize(
        network.forward()[0, 0], (box.width, box.height), interpolation=cv2.INTER_AREA
    )
    return chance


def find_face(color: np.ndarray, shape: tuple[int, ...], box: Box) -> Face | None:
    """The clearest face that fills a sixth or more of a square `box`, on a picture of `shape`."""
    network = _network("face_detection_short_range.tflite")
    network.setInput(_patch(color, shape, box, (_FACE_SIDE, _FACE_SIDE)) * 2 - 1)
    offsets, logits = (output[0] for output in network.forward(["regressors", "classificators"]))
    best = int(logits.argmax())
    if logits[best, 0] < _LEAST_FACE_LOGIT:
        return None
    squares = offsets[:, :3] / _FACE_SIDE + np.pad(_ANCHORS, ((0, 0), (0, 1)))
    same = np.abs(squares - squares[best]).max(axis=1) < squares[best, 2] / 2
    if not same.any():
        return None
    x, y, side = np.average(squares[same], axis=0, weights=np.exp(logits[same, 0].clip(-20, 20)))
    side *= math.sqrt(box.width * box.height)
    return Face(box.left + x * box.width, box.top + y * box.height, side)


def _network(name: str) -> cv2.dnn.Net:
    if name not in vars(_loaded):
        # From bytes, because OpenCV cannot open every path on Windows.
        stored = resources.files("kinetrace.assets").joinpath(name).read_bytes()
        with _loading:
            vars(_loaded)[name] = cv2.dnn.readNetFromTFLite(np.frombuffer(stored, np.uint8))
    return vars(_loaded)[name]


def _patch(
    color: np.ndarray, shape: tuple[int, ...], box: Box, size: tuple[int, int]
) -> np.ndarray:
    """The box's part of the full frame as a (1, 3, height, width) input, brightened if dim."""
    zoom = color.shape[0] / shape[0]
    patch = color[Box(*(round(edge * zoom) for edge in box)).slices]
    twice = cv2.resize(patch, (2 * size[0], 2 * size[1]))
    patch = cv2.resize(twice, size, interpolation=cv2.INTER_AREA)
    gain = _BRIGHT / max(float(np.percentile(patch[::8, ::8], 95)), 10.0)
    if gain > 1.5:
        patch = cv2.GaussianBlur(patch, (5, 5), 0)  # Brightening brings out the noise
    return np.minimum(cv2.dnn.blobFromImage(patch, max(gain, 1.0) / 255), 1)
