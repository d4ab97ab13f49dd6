"""Finds a hand or a body in depth that has no metric scale."""

import math
from collections import deque

import cv2
import numpy as np

from kinetrace.core.frame import Frame
from kinetrace.core.people import EVERYBODY, Person, Problem, Scene, Scope

_SIDE_MM = 1500.0  # The whole picture counts as a square this wide, to suit the sampler's cube
_DISTANCE_MM = 8000.0  # What the subject's own distance counts as
_THICKEST_MM = 750.0  # Unless the subject would then be thicker than this
_LATTICE = (80, 80)
_FEWEST_CELLS = 20
_FORGET_S = 2.0
_HOLE_SHARE = 0.3  # Of the usual depth. Lossy video turns a hole's 0 into small values
_BACKDROP_GAP = 0.08  # Of the backdrop's depth
_PIECE_SHARE = 0.15  # Of the largest piece; a second hand is more, and speckle less
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class RelativeDepthTracker:
    """Follows the `SourceTracker` protocol, with points in nominal millimetres.

    The subject is all that is known in a cut-out, and else what stands in front of the backdrop.
    Sizes are shares of the picture, so a model suits recordings that are framed like its own.
    """

    def __init__(self) -> None:
        self._track = 0
        self._seen_at = -math.inf
        self._shape: tuple[int, ...] = ()
        self._origin = self._mm_per_unit = 1.0
        self._recent: deque[np.ndarray] = deque(maxlen=3)

    def step(self, frame: Frame, scope: Scope = EVERYBODY) -> Scene:
        assert frame.depth is not None
        height, width = frame.depth.shape
        depth = _subject(frame.depth)
        if np.count_nonzero(depth) < _FEWEST_CELLS:
            return Scene(problem=Problem.NOBODY)
        if frame.depth.shape != self._shape or not 0 <= frame.time - self._seen_at <= _FORGET_S:
            near, self._origin, far = np.percentile(depth[depth > 0], (5, 50, 95)).tolist()
            self._mm_per_unit = 1 / max(self._origin / _DISTANCE_MM, (far - near) / _THICKEST_MM)
            self._shape, self._track = frame.depth.shape, self._track + 1
            self._recent.clear()
        self._seen_at = frame.time
        depth = self._steadied(depth)

        rows, columns = np.nonzero(depth)
        across, down = (columns + 0.5) / depth.shape[1], (rows + 0.5) / depth.shape[0]
        away_mm = (depth[rows, columns] - self._origin) * self._mm_per_unit
        points_mm = np.column_stack([(across - 0.5) * _SIDE_MM, (1 - down) * _SIDE_MM, away_mm])
        person = Person(
            points_mm=points_mm.astype(np.float32),
            spacing_mm=_SIDE_MM / math.sqrt(depth.size),
            mask=depth > 0,
            centre_px=(float(across.mean()) * width, float(down.mean()) * height),
            legs_visible=False,
            track=self._track,
            number=self._track,
        )
        return Scene((person,))

    def _steadied(self, depth: np.ndarray) -> np.ndarray:
        """The median of three frames, a frame late: cut-outs often lose a hand, or gain an arm."""
        self._recent.append(depth)
        if len(self._recent) < 3:
            return depth
        # Less one, an empty cell wraps round to the farthest depth.
        first, second, third = (each - np.uint16(1) for each in self._recent)
        median = third.clip(np.minimum(first, second), np.maximum(first, second)) + np.uint16(1)
        return median if np.count_nonzero(median) >= _FEWEST_CELLS else depth


def _subject(depth: np.ndarray) -> np.ndarray:
    """The subject's depth on a square lattice, and 0 elsewhere."""
    rim = np.concatenate([depth[0], depth[-1], depth[:, 0], depth[:, -1]])
    if np.count_nonzero(rim) < len(rim) / 2:
        return _on_lattice(depth)
    is_known = depth > _HOLE_SHARE * np.median(rim[rim > 0])
    cells = _on_lattice(depth * cv2.erode(is_known.view(np.uint8), _NEIGHBOURS))
    is_near = (cells > 0) & (cells <= _backdrop_begins(cells[cells > 0]))
    subject = cells * is_near
    # Holes flicker, which would read as motion. Each takes its farthest neighbour's depth.
    inside = cv2.morphologyEx(is_near.view(np.uint8), cv2.MORPH_CLOSE, _NEIGHBOURS, iterations=3)
    for _ in range(3):
        is_hole = (inside > 0) & (cells == 0) & (subject == 0)
        subject = np.where(is_hole, cv2.dilate(subject, _NEIGHBOURS), subject)
    subject = cv2.medianBlur(subject, 3)
    _, pieces, measures, _ = cv2.connectedComponentsWithStats((subject > 0).view(np.uint8))
    areas = measures[:, cv2.CC_STAT_AREA]
    return subject * (areas >= _PIECE_SHARE * areas[1:].max(initial=0))[pieces]


def _on_lattice(depth: np.ndarray) -> np.ndarray:
    return cv2.resize(depth, _LATTICE, interpolation=cv2.INTER_NEAREST_EXACT)


def _backdrop_begins(values: np.ndarray) -> float:
    """Otsu's threshold between near and far; 0 if they are too alike to be two things."""
    if len(values) == 0:
        return 0.0
    threshold, _ = cv2.threshold(values[None], 0, 1, cv2.THRESH_OTSU)
    near, far = values[values <= threshold], values[values > threshold]
    is_split = len(near) and len(far) and near.mean() < (1 - _BACKDROP_GAP) * far.mean()
    return threshold if is_split else 0.0
