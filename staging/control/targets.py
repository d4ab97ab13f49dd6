"""When a detector should answer. The data sets' own ranges are loose, so the movement says when.

A target is 1 just after a gesture has shown itself, NaN (either answer will do) around that, and
0 elsewhere. Each rule takes the leading hand's path, as if it were the right one.
"""

from collections.abc import Sequence

import numpy as np

from kinetrace.core.events import Label
from kinetrace.core.representation.landmarks.layout import HAND, LEFT, RIGHT, mirrored
from kinetrace.core.training.augmentation.variation import mirrored_label
from staging.skeletons import RATE_HZ

ARM_LABELS = (
    *("wave", "swipe_left", "swipe_right", "circle_clockwise", "circle_counterclockwise", "clap"),
    *("push", "raise_hand", "arms_up", "arms_out", "swipe_up", "swipe_down"),
)
FINGER_LABELS = ("thumbs_up", "open_palm")
# A movement that none of the motion history's labels describes. It keeps the spotter silent.
UNDESCRIBED = "undescribed"
LABELS = (*ARM_LABELS, *FINGER_LABELS, UNDESCRIBED)
_HELD = ("raise_hand", "arms_up", "arms_out", *FINGER_LABELS)
_TWO_HANDED = ("clap", "arms_up", "arms_out")
# A label "?A ?B" marks a movement that may as well be called A or B as nothing.
EITHER = "?"

type _Window = tuple[int, int, int, int]  # Where NaN begins, 1 begins, 1 ends and NaN ends


def targets_of(poses: np.ndarray, labels: Sequence[Label], slack_s: float) -> np.ndarray:
    """(samples, 2, LABELS) for the poses as they are, and mirrored. Ranges may be `slack_s` off."""
    targets = np.zeros((len(poses), 2, len(LABELS)), np.float32)
    targets[..., -1] = np.nan
    paths = [view[:, RIGHT + HAND : RIGHT + HAND + 3] for view in (poses, mirrored(poses))]
    for label in labels:
        first = max(round((label.start - slack_s) * RATE_HZ), 0)
        last = min(round(min(label.end + slack_s, 1e6) * RATE_HZ), len(poses) - 1)
        if label.label.startswith(EITHER):
            columns = [LABELS.index(name[1:]) for name in label.label.split()]
            targets[first : last + 10, :, columns] = np.nan
        elif label.label in (*LABELS, "circle", "swipe") and last - first > 2:
            lifts = [float((path[first : last + 1, 1] + 1.5).clip(0).mean()) for path in paths]
            for view in range(2):
                leads = lifts[view] >= max(lifts) or label.label in _TWO_HANDED
                if leads or (lifts[view] > 0.7 * max(lifts) and label.label in ("push", *_HELD)):
                    name = mirrored_label(label.label) if view else label.label
                    seen = mirrored(poses) if view else poses
                    _mark(targets[:, view], name, seen, first, last, is_tight=not slack_s)
    return targets


def mark_undescribed(targets: np.ndarray, poses: np.ndarray, is_undescribed: bool) -> None:
    """For a whole clip, wherever a hand is lifted."""
    for view, side in enumerate((RIGHT, LEFT)):
        is_lifted = np.convolve(poses[:, side + HAND + 1] > -1.1, np.ones(8))[: len(poses)] > 0
        targets[is_lifted, view, -1] = is_undescribed


def _mark(
    targets: np.ndarray, name: str, poses: np.ndarray, first: int, last: int, is_tight: bool
) -> None:
    path = poses[:, RIGHT + HAND : RIGHT + HAND + 3]
    window: _Window | None
    if name.startswith("circle"):
        name, window = _circle(path, first, last, is_tight)
    elif name in ("swipe_up", "swipe_down"):
        window = _vertical_swipe(path, first, last, name == "swipe_up", is_tight)
    elif name.startswith("swipe"):
        name, window = _swipe(path, first, last, name)
    elif name == "push":
        window = _push(path, first, last)
    elif name == "clap":
        window = _clap(path, poses[:, LEFT + HAND : LEFT + HAND + 3], first, last)
    else:
        begin, end = (first, last) if is_tight else _plateau(path, first, last, name)
        wait = 11 if name == "wave" else 8
        window = (begin + wait - 4, begin + wait, end, end + 7) if end >= begin + wait else None
    column = targets[:, LABELS.index(name)]
    if window is None:
        column[first : last + 8] = np.nan
        return
    before, begin, end, after = (max(index, 0) for index in window)
    column[before : after + 1] = np.nan
    column[begin : end + 1] = 1


def _plateau(path: np.ndarray, first: int, last: int, name: str) -> tuple[int, int]:
    """The longest stretch in which the hand is near its highest, or its farthest out."""
    level = (-path[:, 0] if name == "arms_out" else path[:, 1])[first : last + 1]
    is_there = level > np.percentile(level, 85) - (0.7 if name == "wave" else 0.3)
    runs = np.flatnonzero(np.diff(is_there, prepend=False, append=False)).reshape(-1, 2)
    begin, end = runs[np.diff(runs).argmax()]
    return first + begin, first + end - 1


def _swipe(path: np.ndarray, first: int, last: int, name: str) -> tuple[str, _Window | None]:
    """The stroke that goes farthest across while the hand is up and level."""
    steps = np.diff(path, axis=0, append=path[-1:])
    level = np.clip(path[:, 1] + 1.2, 0, 0.6) * np.exp(
        -((steps[:, 1] / (np.abs(steps[:, 0]) + 0.01)) ** 2)
    )
    across = np.convolve(steps[:, 0] * level, np.ones(5), "same")[first : last + 1]
    if name == "swipe":
        name = "swipe_left" if across.max() > -across.min() else "swipe_right"
    sign = 1 if name == "swipe_left" else -1
    if (sign * across).max() < max(0.08, 0.6 * np.abs(across).max()):
        return name, None
    end = peak = first + int((sign * across).argmax())
    fastest = (sign * steps[max(peak - 2, 0) : peak + 3, 0]).max()
    while end < len(path) - 1 and sign * steps[end, 0] > 0.25 * fastest:
        end += 1
    return name, (end, end + 3, end + 6, end + 11)


def _vertical_swipe(
    path: np.ndarray, first: int, last: int, is_up: bool, is_tight: bool
) -> _Window | None:
    """A raised hand may stay up, so an upward stroke is a swipe only once the hand comes down."""
    if is_tight and not is_up:
        return last - 1, last + 1, last + 4, last + 9
    height = path[:, 1]
    top = first + int(height[first : last + 1].argmax())
    fallen = np.flatnonzero(height[top : top + 20] < height[top] - (0.7 if is_up else 1.1))
    if not len(fallen):
        return None
    end = top + int(fallen[0])
    return end - 2, end + 1, end + 4, end + 9


def _push(path: np.ndarray, first: int, last: int) -> _Window | None:
    """Pointing and signalling to stop begin alike, so a push shows when the arm gives way."""
    reach = -path[:, 2]
    far = first + int(reach[first : last + 1].argmax())
    back = np.flatnonzero(reach[far : far + 25] < reach[far] - 0.15)
    if not len(back):
        return None
    end = far + int(back[0])
    return end - 2, end + 1, end + 4, end + 9


def _clap(path: np.ndarray, other: np.ndarray, first: int, last: int) -> _Window | None:
    gap = np.linalg.norm(path[:, :2] - other[:, :2], axis=1)[first : last + 1]
    touching = first + np.flatnonzero(gap < gap.min() + 0.15)
    begin, end = int(touching[0]), int(touching[-1])
    return begin + 3, begin + 8, max(end + 2, begin + 11), max(end + 12, begin + 16)


def _circle(path: np.ndarray, first: int, last: int, is_tight: bool) -> tuple[str, _Window | None]:
    """Clockwise as the performer sees it is anticlockwise in the picture."""
    points = path[first : last + 1, :2]
    is_up = points[:, 1] > -1.15
    offsets = points - (points[is_up] if is_up.any() else points).mean(axis=0)
    swept = (offsets[:-1, 0] * offsets[1:, 1] - offsets[:-1, 1] * offsets[1:, 0]) * is_up[1:]
    area = np.cumsum(swept)
    name = "circle_clockwise" if area[-1] > 0 else "circle_counterclockwise"
    if abs(area[-1]) < 0.15:
        return name, None
    end = last if is_tight else first + 2 + int(np.argmax(area / area[-1] > 0.93))
    return name, (end - 4, end, end + 4, end + 12)
