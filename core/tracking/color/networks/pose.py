"""BlazePose (Bazarevsky and others, 2020): a detector of people, and 33 landmarks of one."""

from dataclasses import dataclass

import cv2
import numpy as np

from kinetrace.core.tracking.color.anatomy import OTHER_SIDE
from kinetrace.core.tracking.color.networks.crop import Crop
from kinetrace.core.tracking.color.networks.runtime import run

_DETECTOR_SIZE, _SIZE, _HEATMAP_SIZE = 224, 256, 64
# The centre of each of the detector's anchors, for each grid's cells a side and anchors a cell.
_ANCHORS = np.concatenate(
    [
        np.repeat((np.mgrid[:cells, :cells][::-1].reshape(2, -1).T + 0.5) / cells, count, axis=0)
        for cells, count in ((28, 2), (14, 2), (7, 6))
    ]
).astype(np.float32)
_LEAST_DETECTION = 0.5
_SAME_FACE_OVERLAP = 0.3
_MARGIN = 1.25
_WINDOW = np.arange(-3, 4)
_CLEAR_JOINTS = (0, 7, 8, 11, 12)  # The nose, ears and shoulders
_POINTS, _PRESENCE, _MASK, _HEATMAP = range(4)


@dataclass(frozen=True, slots=True)
class Detection:
    """How clearly a face shows, and the crop in which its body should be."""

    score: float
    crop: Crop


@dataclass(frozen=True, slots=True)
class Pose:
    """What the network saw in `crop`.

    body: float32 (33, 4), as in `Landmarks`.
    presence: from 0 to 1, how sure it is that a person is there.
    clarity: from 0 to 1, how sharply its heatmap marks a head and shoulders. It is under 0.5 on
        furniture, in which `presence` often finds a person with certainty.
    next_crop: the crop that would have suited this body best.
    mask_logits: (256, 256) over the crop, above 0 on the person, if they were asked for.
    """

    body: np.ndarray
    presence: float
    clarity: float
    crop: Crop
    next_crop: Crop
    mask_logits: np.ndarray | None

    def mask(self, shape: tuple[int, ...], zoom: float) -> np.ndarray:
        """bool, on a picture of `shape` that is `zoom` times smaller than the frame."""
        assert self.mask_logits is not None
        matrix = self.crop.shrunk(zoom).matrix(_SIZE)
        return cv2.warpAffine(self.mask_logits, matrix, (shape[1], shape[0])) > 0


def detect_people(color: np.ndarray, crop: Crop) -> list[Detection]:
    """Everybody whose head shows in a part of the picture, the clearest first."""
    patch = crop.patch(color, _DETECTOR_SIZE, cv2.BORDER_CONSTANT)
    offsets, logits = run("pose_detection", patch, (0, 1), signed=True)
    scores = _sigmoid(logits[:, 0])
    left = np.flatnonzero(scores >= _LEAST_DETECTION)
    left = left[np.argsort(-scores[left])]
    # The face's centre and size, the hips' middle, and a point on the circle around the body.
    points = offsets[left, :8].reshape(-1, 4, 2)
    points[:, [0, 2, 3]] += _DETECTOR_SIZE * _ANCHORS[left, None]
    scores, found = scores[left], []
    while len(points):
        same = _overlaps(points[:, 0], np.abs(points[:, 1])) > _SAME_FACE_OVERLAP
        same[0] = True
        mean = np.average(points[same], axis=0, weights=scores[same])
        hips, rim = crop.to_picture(mean[2:], _DETECTOR_SIZE)
        found.append(Detection(float(scores[0]), _around_body(hips, rim)))
        points, scores = points[~same], scores[~same]
    return found


def find_pose(
    color: np.ndarray, crop: Crop, with_mask: bool = False, mirrored: bool = False
) -> Pose:
    """The body whose hips are near the middle of the crop.

    mirrored: show the network the mirror image, on which it makes other mistakes.
    """
    outputs = (_POINTS, _PRESENCE, _HEATMAP, _MASK)[: 3 + with_mask]
    patch = crop.patch(color, _SIZE)
    patch = cv2.flip(patch, 1) if mirrored else patch
    values, presence, heatmap, *mask = run("pose_landmark_full", patch, outputs)
    logits = mask[0][..., 0] if mask else None
    values = values.reshape(-1, 5)[:35]  # Two more than the body's tell the next crop
    _refine(values[:, :2], heatmap)
    if mirrored:
        values = values[[*OTHER_SIDE, 33, 34]]
        values[:, 0] = _SIZE - 1 - values[:, 0]
        logits = None if logits is None else cv2.flip(logits, 1)
    points = crop.to_picture(values[:, :3], _SIZE)
    body = np.column_stack([points, _sigmoid(values[:, 3])])[:33]
    next_crop = _around_body(points[33, :2], points[34, :2])
    peaks = _sigmoid(np.array([heatmap[..., joint].max() for joint in _CLEAR_JOINTS]))
    return Pose(body, float(presence[0]), float(peaks.mean()), crop, next_crop, logits)


def _around_body(hips: np.ndarray, rim: np.ndarray) -> Crop:
    radius = max(float(np.linalg.norm(rim - hips)), 1.0)
    return Crop.upright(hips, rim - hips, 2 * _MARGIN * radius)


def _refine(points: np.ndarray, heatmap: np.ndarray) -> None:
    """Move each point to the centre of its heat nearby, where there is enough."""
    cell = _SIZE / _HEATMAP_SIZE
    cells = (points / cell).astype(int)
    columns, rows = cells[:, 0, None, None] + _WINDOW, cells[:, 1, None, None] + _WINDOW[:, None]
    near_rows, near_columns = rows.clip(0, _HEATMAP_SIZE - 1), columns.clip(0, _HEATMAP_SIZE - 1)
    heat = _sigmoid(heatmap[near_rows, near_columns, np.arange(len(points))[:, None, None]])
    heat *= (near_rows == rows) & (near_columns == columns)
    usable = (heat.max(axis=(1, 2)) >= 0.5) & ((cells >= 0) & (cells < _HEATMAP_SIZE)).all(axis=1)
    sums = np.column_stack([(heat * along).sum(axis=(1, 2)) for along in (columns, rows)])
    points[usable] = cell * sums[usable] / heat[usable].sum(axis=(1, 2))[:, None]


def _overlaps(centres: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each box's intersection with the first, over their union."""
    lows, highs = centres - sizes / 2, centres + sizes / 2
    shared = (np.minimum(highs, highs[0]) - np.maximum(lows, lows[0])).clip(0).prod(axis=1)
    areas = sizes.prod(axis=1)
    return shared / (areas + areas[0] - shared + 1e-9)


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-logits.clip(-30, 30)))
