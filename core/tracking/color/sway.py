"""Undoes the small movements of a camera on a lap, a desk that is leaned on, or a mast."""

import cv2
import numpy as np

_GRID = (10, 8)
_WINDOW, _LEVELS = (11, 11), 1
_LEAST_TEXTURE = 2e-3
_AGREEMENT_PX = 0.2
_LEAST_POINTS, _LEAST_SHARE = 8, 0.5
_LEAST_SHIFT_PX = 0.06


def aligned(before: np.ndarray, now: np.ndarray, people: np.ndarray) -> np.ndarray:
    """An earlier small picture as the camera would see it now; the same array if it kept still.

    people: bool, where the picture says nothing about the camera.
    """
    height, width = people.shape
    across, down = ((np.arange(count) + 0.5) / count for count in _GRID)
    points = np.stack(np.meshgrid(across * width, down * height), -1).reshape(-1, 2)
    points = points[~people[*points.astype(int).T[::-1]]].astype(np.float32)
    if len(points) < _LEAST_POINTS:
        return before
    new, old = (cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in (now, before))
    old = cv2.convertScaleAbs(old, alpha=(cv2.mean(new)[0] + 1) / (cv2.mean(old)[0] + 1))
    origins, found, _ = cv2.calcOpticalFlowPyrLK(
        new,
        old,
        points,
        points.copy(),
        None,
        None,
        _WINDOW,
        _LEVELS,
        minEigThreshold=_LEAST_TEXTURE,
    )
    usable = found.ravel() > 0
    points, origins = points[usable], origins[usable]
    if len(points) < _LEAST_POINTS or np.median(np.hypot(*(origins - points).T)) < _LEAST_SHIFT_PX:
        return before
    matrix, agreeing = cv2.estimateAffinePartial2D(
        points, origins, ransacReprojThreshold=_AGREEMENT_PX
    )
    if matrix is None or agreeing.sum() < max(_LEAST_POINTS, _LEAST_SHARE * len(points)):
        return before
    flags, size = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP, (width, height)
    moved = cv2.warpAffine(before, matrix, size, None, flags, cv2.BORDER_REPLICATE)
    # What has only now come into view has not changed.
    covered = cv2.warpAffine(np.full((height, width), 255, np.uint8), matrix, size, None, flags)
    return cv2.copyTo(now, (covered < 250).view(np.uint8), moved)
