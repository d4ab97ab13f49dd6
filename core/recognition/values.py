"""A person as smooth numbers: where they are, and where their hands and head are."""

import math

import numpy as np

from kinetrace.core.landmarks import SHOULDERS, Joint, Landmarks
from kinetrace.core.models.slider import body_size_px, seen_points
from kinetrace.core.recognition.steps import PersonStep
from kinetrace.core.smoothing import OneEuroFilter

# The numbers of each value that a binding may follow, with the range that they usually cover.
AXES: dict[str, dict[str, tuple[float, float]]] = {
    "position": {"x": (0, 1), "y": (0, 1), "z": (0.5, 4.5)},
    "energy": {"": (0, 1)},
    "left_reach": {"x": (0, 1), "y": (0, 1), "z": (0, 1)},
    "right_reach": {"x": (0, 1), "y": (0, 1), "z": (0, 1)},
    "left_hand": {"x": (0, 1), "y": (0, 1), "z": (0, 0.6)},
    "right_hand": {"x": (0, 1), "y": (0, 1), "z": (0, 0.6)},
    "head": {"x": (0, 1), "y": (0, 1), "z": (0, 0.3)},
    "head_angles": {"yaw": (-40, 40), "pitch": (-30, 30), "roll": (-30, 30)},
}
LANDMARK_VALUES = ("body", "left_fingers", "right_fingers")

_SHOULDER_WIDTH_M = 0.33  # Between an adult's joints. It gives colour its scale
_COLOR_Z_SCALE = 0.3  # MediaPipe puts a hand at arm's length nearly two metres forward
_MIN_CUTOFF_HZ, _BETA = 1.0, 4.0  # Speeds are in body sizes a second
_SLOW_CUTOFF_HZ = 0.3  # For the shoulders, whose noise moves everything else
_SIZE_FILTER = (0.3, 0.5)
# The box that a hand covers at ease, in body sizes from its shoulder.
_REACH_SIZE = np.array([1.8, 1.5, 1.5])
_REACH_OUTWARD = 0.25
_HEAD_TRAVEL = np.array([0.6, 0.4])  # The same for the nose, from its place at the start
_SIDES = (("left", Joint.LEFT_WRIST, -1), ("right", Joint.RIGHT_WRIST, 1))
_TO_OWN_AXES = -1  # The picture has x to the person's left, y down and z away from the camera


class ValueReader:
    """Follows one person. docs/control.md gives each value's units.

    aims: after a step, where "left_hand", "right_hand" and "head" point if they are seen, from
        the person's own lower left (0, 0) to their upper right (1, 1), and beyond.
    """

    def __init__(self) -> None:
        self.aims: dict[str, np.ndarray] = {}
        self._centre, self._distance, self._body, self._hands, self._angles = (
            OneEuroFilter(_MIN_CUTOFF_HZ, _BETA) for _ in range(5)
        )
        self._shoulders = OneEuroFilter(_SLOW_CUTOFF_HZ, _BETA)
        self._size = OneEuroFilter(*_SIZE_FILTER)
        self._nose_at_rest: np.ndarray | None = None

    def step(self, time: float, state: PersonStep, size: tuple[int, int]) -> dict[str, list[float]]:
        """Whatever is known of them in a picture of this (width, height)."""
        person, self.aims = state.person, {}
        centre = self._centre.step(time, np.divide(person.centre_px, size), unit=0.15)
        distance_m = self._distance.step(time, np.array([person.distance_mm or math.nan]) / 1000)
        values = {"position": np.append(centre, np.nan_to_num(distance_m))}
        values["energy"] = np.array([state.energy])
        if person.landmarks is not None:
            values |= self._of_landmarks(time, person.landmarks, size)
        return {name: v.ravel().tolist() for name, v in values.items() if np.isfinite(v).all()}

    def _of_landmarks(
        self, time: float, landmarks: Landmarks, size: tuple[int, int]
    ) -> dict[str, np.ndarray]:
        seen = seen_points(landmarks)
        measured_px = body_size_px(landmarks)
        if math.isnan(measured_px):
            return {}
        size_px = float(self._size.step(time, np.array([measured_px]), measured_px)[0])
        points = landmarks.body[:, :3] * (1, 1, _COLOR_Z_SCALE if landmarks.body_mm is None else 1)
        body = self._smooth(self._body, time, points, size_px)
        shoulders = self._smooth(self._shoulders, time, points[SHOULDERS], size_px)
        if landmarks.body_mm is None:
            metres_a_px = _SHOULDER_WIDTH_M / size_px
        else:
            spans_mm = np.diff(landmarks.body_mm[SHOULDERS], axis=0)
            spans_px = np.diff(landmarks.body[SHOULDERS, :3], axis=0)
            metres_a_px = float(np.linalg.norm(spans_mm) / max(np.linalg.norm(spans_px), 1) / 1000)

        def placed(points: np.ndarray) -> np.ndarray:
            forward_m = (shoulders[:, 2].mean() - points[..., 2:]) * metres_a_px
            return np.concatenate([points[..., :2] / size, forward_m], axis=-1)

        values = {"body": placed(body)}
        for (side, wrist, outward), shoulder in zip(_SIDES, shoulders, strict=True):
            if seen[wrist]:
                offset = _TO_OWN_AXES * (body[wrist] - shoulder) / size_px
                reach = (offset - (outward * _REACH_OUTWARD, 0, 0)) / _REACH_SIZE + (0.5, 0.5, 0)
                self.aims[f"{side}_hand"] = reach[:2]
                values[f"{side}_hand"] = values["body"][wrist]
                values[f"{side}_reach"] = reach.clip(0, 1)
        if seen[Joint.NOSE]:
            values["head"] = values["body"][Joint.NOSE]
            nose = _TO_OWN_AXES * (body[Joint.NOSE] - shoulders.mean(axis=0))[:2] / size_px
            if self._nose_at_rest is None:
                self._nose_at_rest = np.array([0, nose[1]])
            self.aims["head"] = (nose - self._nose_at_rest) / _HEAD_TRAVEL + 0.5
        if landmarks.head_degrees is not None:
            values["head_angles"] = self._angles.step(time, landmarks.head_degrees, unit=60)
        if landmarks.hands is not None:
            hands = self._smooth(self._hands, time, landmarks.hands, size_px)
            for (side, wrist, _), hand in zip(_SIDES, hands, strict=True):
                # A hand's z counts from its own wrist.
                values[f"{side}_fingers"] = placed(
                    hand + np.array([0, 0, body[wrist, 2] - hand[0, 2]])
                )
        return values

    @staticmethod
    def _smooth(
        one_euro: OneEuroFilter, time: float, points: np.ndarray, unit: float
    ) -> np.ndarray:
        """z is the noisiest by far, and its speed must not open the filter for x and y."""
        padded = np.zeros((2, *points.shape[:-1], 2))
        padded[0], padded[1, ..., 0] = points[..., :2], points[..., 2]
        flat, depth = one_euro.step(time, padded, unit)
        return np.concatenate([flat, depth[..., :1]], axis=-1)
