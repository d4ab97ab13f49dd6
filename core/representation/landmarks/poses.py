"""Centring landmarks on the shoulders, and dividing them by the body's size."""

import math

import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.landmarks import HAND_POINTS, Landmarks
from kinetrace.core.representation.landmarks.layout import (
    AT_REST,
    ELBOW,
    FACING,
    FINGERS,
    FINGERTIPS,
    GAZE,
    HAND,
    HEAD,
    NOSE,
    PALM_FACING,
    PINCH,
    POINTING,
    SIDE_SIZE,
    SIZE,
    TILT,
    TRAVEL,
)
from kinetrace.core.timing import SAMPLE_S

# MediaPipe's rows. The right one follows the left.
_NOSE, _EAR, _SHOULDER, _ELBOW, _WRIST, _LITTLE, _INDEX, _THUMB = 0, 7, 11, 13, 15, 17, 19, 21
_UNITS_AN_UPPER_ARM = 0.8
_FINGER_SHARE = 0.65  # A hand is this far from wrist to finger, so that a wave of the wrist shows
_RESIZE_A_SAMPLE = 0.015  # Follows a walk towards the camera, but not a foreshortened arm
_UNSEEN, _SEEN = 0.25, 0.6  # Of a landmark's visibility
_DEEPEST = 1.6  # A colour picture's z is a rough guess, often several times too large
_MOVERS = np.add.outer([HAND, SIDE_SIZE + HAND, TRAVEL], [0, 1])
_JITTER_UNITS_S, _BRISK_UNITS_S = 0.4, 4.0
_NO_HANDS = np.full((1, 2, HAND_POINTS, 3), np.nan, np.float32)
_NO_HEAD = np.full((1, 3), np.nan, np.float32)


class PoseNormaliser:
    """Follows one person's size and place. Its poses are NaN where fingers or face are unseen."""

    def __init__(self) -> None:
        # The samples so far, the body unit, the shoulders' last place, and their summed travel.
        self._state = np.zeros(8)

    def step(self, landmarks: Landmarks) -> np.ndarray | None:
        """The (SIZE,) pose; None if the shoulders are unknown."""
        body, hands, head = landmarks.body, landmarks.hands, landmarks.head_degrees
        if landmarks.body_mm is not None:
            body = np.concatenate([landmarks.body_mm, body[:, 3:]], axis=1)
        pose = self.run(
            body[None],
            _NO_HANDS if hands is None else hands[None],
            _NO_HEAD if head is None else head[None],
            is_metric=landmarks.body_mm is not None,
        )[0]
        return None if math.isnan(pose[FACING]) else pose

    def run(
        self, bodies: np.ndarray, hands: np.ndarray, heads: np.ndarray, is_metric: bool
    ) -> np.ndarray:
        """Many samples at once. Metric bodies are in millimetres with y up, others in pixels."""
        poses = np.full((len(bodies), SIZE), np.nan, np.float32)
        bodies, hands, heads = (np.array(each, "f", order="C") for each in (bodies, hands, heads))
        _normalise(bodies, hands, heads, is_metric, self._state, poses)
        return poses


def pose_energy(before: np.ndarray | None, pose: np.ndarray, interval_s: float) -> float:
    """On the motion history's scale, for where there is none: from the hands' and trunk's speed."""
    if before is None:
        return 0.0
    change = (pose - before)[_MOVERS]
    speeds = np.hypot(change[:, 0], change[:, 1]) / interval_s
    return float(np.maximum(speeds - _JITTER_UNITS_S, 0).sum()) / _BRISK_UNITS_S


@kernel
def _normalise(
    bodies: np.ndarray,
    hands: np.ndarray,
    heads: np.ndarray,
    is_metric: bool,
    state: np.ndarray,
    poses: np.ndarray,
) -> None:
    for n in range(len(bodies)):
        body, pose = bodies[n], poses[n]
        if not is_metric:
            for joint in range(len(body)):
                body[joint, 1] = -body[joint, 1]
                if math.isnan(body[joint, 2]):
                    body[joint, 2] = 0
        measured = _body_unit(body, is_metric)
        if not 0 < measured < np.inf:
            continue
        before = state[1] if state[0] else measured
        # Steps of a bounded size make a running median, which settles within the first samples.
        most = max(_RESIZE_A_SAMPLE, 1 / (1 + state[0]) ** 1.5)
        unit = before * math.exp(min(max(0.5 * math.log(measured / before), -most), most))
        for axis in range(3):
            centre = (body[_SHOULDER, axis] + body[_SHOULDER + 1, axis]) / 2
            if state[0] and (is_metric or axis < 2):
                state[5 + axis] += (centre - state[2 + axis]) / unit
            elif state[0] > 1 / SAMPLE_S:
                state[5 + axis] -= 4 * math.log(unit / before)
            state[2 + axis], pose[TRAVEL + axis] = centre, state[5 + axis]
            for joint in range(len(body)):
                body[joint, axis] = (body[joint, axis] - centre) / unit
        state[0], state[1] = state[0] + 1, unit

        for side in range(2):
            _arm(body, side, is_metric, pose[side * SIDE_SIZE :])
            _fingers(hands[n, side], side, pose[side * SIDE_SIZE :])
        pose[FACING], pose[TILT] = 2 * body[_SHOULDER, 0], 2 * body[_SHOULDER, 1]
        pose[NOSE], pose[NOSE + 1] = body[_NOSE, 0], body[_NOSE, 1]
        _gaze(body, pose)
        for axis in range(3):
            pose[HEAD + axis] = math.radians(heads[n, axis])


@kernel
def _is_known(value: float) -> bool:
    return abs(value) < np.inf  # Under fast maths, numba's `isfinite` is always true


@kernel
def _distance(points: np.ndarray, one: int, other: int, axes: int) -> float:
    total = 0.0
    for axis in range(axes):
        total += (points[one, axis] - points[other, axis]) ** 2
    return math.sqrt(total)


@kernel
def _body_unit(body: np.ndarray, is_metric: bool) -> float:
    """The shoulders' width or the upper arms' length, whichever says that the body is larger."""
    axes = 3 if is_metric else 2
    unit = _distance(body, _SHOULDER, _SHOULDER + 1, axes)
    arms, count = 0.0, 0
    for side in range(2):
        length = _distance(body, _SHOULDER + side, _ELBOW + side, axes)
        if body[_ELBOW + side, 3] > _UNSEEN and length > 0:
            arms, count = arms + length, count + 1
    if count and arms / count / _UNITS_AN_UPPER_ARM > unit:
        unit = arms / count / _UNITS_AN_UPPER_ARM
    neck = _distance(body, _SHOULDER, _NOSE, axes) + _distance(body, _SHOULDER + 1, _NOSE, axes)
    return neck / 2 if neck / 2 > unit else unit


@kernel
def _arm(body: np.ndarray, side: int, is_metric: bool, columns: np.ndarray) -> None:
    wrist, index, elbow = body[_WRIST + side], body[_INDEX + side], body[_ELBOW + side]
    has_finger = index[3] > 0 and _is_known(index[0] + index[1] + index[2])
    for axis in range(3):
        reach = _FINGER_SHARE * (index[axis] - wrist[axis]) if has_finger else 0.0
        columns[HAND + axis], columns[ELBOW + axis] = wrist[axis] + reach, elbow[axis]
    for first, visibility in ((HAND, wrist[3]), (ELBOW, elbow[3])):
        place = columns[first : first + 3]
        # A hand above the picture is placed well enough. One below or behind the body is made up.
        trust = min(max((visibility - _UNSEEN) / (_SEEN - _UNSEEN), place[1] - 0.3, 0.0), 1.0)
        is_known = _is_known(place[0] + place[1] + place[2] + visibility)
        if not is_metric:
            place[2] = _DEEPEST * math.tanh(place[2] / (2 * _DEEPEST))
        for axis in range(3):
            rest = AT_REST[first + axis] * (-1 if side and axis == 0 else 1)
            place[axis] = rest + trust * (min(max(place[axis], -3), 3) - rest) if is_known else rest
    if not is_metric and wrist[3] > _SEEN:
        for n, joint in enumerate((_INDEX, _LITTLE, _THUMB)):
            for axis in range(2):
                columns[FINGERTIPS + 2 * n + axis] = body[joint + side, axis] - wrist[axis]


@kernel
def _fingers(hand: np.ndarray, side: int, columns: np.ndarray) -> None:
    """MediaPipe's hand has the wrist, and then four points along each finger."""
    palm = max(_distance(hand, 0, 9, 3), 1.4 * _distance(hand, 5, 17, 3))
    if not palm > 0:
        return
    columns[FINGERS] = _distance(hand, 4, 13, 3) / palm
    for finger in range(1, 5):
        columns[FINGERS + finger] = _distance(hand, 4 + 4 * finger, 0, 3) / palm - 0.8
    for n, (base, tip) in enumerate(((2, 4), (5, 8), (0, 9))):
        columns[POINTING + 2 * n] = (hand[tip, 0] - hand[base, 0]) / palm
        columns[POINTING + 2 * n + 1] = (hand[base, 1] - hand[tip, 1]) / palm
    area = (hand[5, 0] - hand[0, 0]) * (hand[17, 1] - hand[0, 1])
    area -= (hand[5, 1] - hand[0, 1]) * (hand[17, 0] - hand[0, 0])
    columns[PALM_FACING] = (-2 if side else 2) * area / palm**2
    columns[PINCH] = _distance(hand, 4, 8, 3) / palm
    columns[PINCH + 1] = _distance(hand, 8, 20, 3) / palm


@kernel
def _gaze(body: np.ndarray, pose: np.ndarray) -> None:
    left, right = body[_EAR], body[_EAR + 1]
    if not (left[3] > 0 and right[3] > 0):
        return
    across, up = left[0] - right[0], left[1] - right[1]
    half_head = max(math.hypot(across, up), 0.3) / 2
    roll = math.atan2(up, max(across, half_head))
    x, y = body[_NOSE, 0] - (left[0] + right[0]) / 2, body[_NOSE, 1] - (left[1] + right[1]) / 2
    pose[GAZE] = math.atan2(x * math.cos(roll) + y * math.sin(roll), 1.3 * half_head)
    pose[GAZE + 1] = math.atan2(y * math.cos(roll) - x * math.sin(roll), 1.3 * half_head)
    pose[GAZE + 2] = roll


@kernel
def resampled(times: np.ndarray, poses: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The poses at the rising times `wanted`. Before the first and after the last, those hold."""
    result = np.empty((len(wanted), poses.shape[1]), np.float32)
    later = 0
    for n in range(len(wanted)):
        while later < len(times) - 1 and times[later] < wanted[n]:
            later += 1
        earlier = max(later - 1, 0)
        span = times[later] - times[earlier]
        share = np.float32(min(max((wanted[n] - times[earlier]) / span, 0), 1) if span else 1)
        nearer = poses[later if share > 0.5 else earlier]
        for column in range(poses.shape[1]):
            first = poses[earlier, column]
            value = first + share * (poses[later, column] - first)
            result[n, column] = nearer[column] if math.isnan(value) else value
    return result
