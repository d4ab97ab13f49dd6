"""A pose is a few numbers for each part of the body, and a movement is their keyframes.

place: millimetres to the picture's right, and degrees turned to the figure's own right.
hips: millimetres to its right, up and forwards from standing.
pelvis, chest, head: degrees bent forwards, turned right and leant right, each on the last.
arms: the upper arm's lift and spread, then the forearm's, in degrees from hanging down the
    chest. Lift swings forwards (90 is level, 180 overhead); spread swings away from the body.
feet: the ankle's millimetres outwards, up and forwards from standing, and degrees of pointing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

Pose = dict[str, np.ndarray]
# Each is a time in seconds and then the part's numbers.
Keyframes = Sequence[Sequence[float]]

_HANGING_ARM = (-3.0, 10.0, 14.0, 3.0)
STANDING: Mapping[str, np.ndarray] = {
    "place": np.zeros(2),
    "hips": np.zeros(3),
    "pelvis": np.zeros(3),
    "chest": np.zeros(3),
    "head": np.zeros(3),
    "right_arm": np.array(_HANGING_ARM),
    "left_arm": np.array(_HANGING_ARM),
    "right_foot": np.zeros(4),
    "left_foot": np.zeros(4),
}
_PAIRS = {"arms": ("right_arm", "left_arm"), "feet": ("right_foot", "left_foot")}


@dataclass(frozen=True, slots=True)
class Curve:
    """A smooth path through keyframes that eases at its ends and turns and never overshoots."""

    times: np.ndarray
    values: np.ndarray
    slopes: np.ndarray

    @classmethod
    def through(cls, keyframes: Keyframes) -> Curve:
        table = np.array(keyframes, float)
        times, values = table[:, 0], table[:, 1:]
        rates = np.diff(values, axis=0) / np.diff(times)[:, None]
        product, slopes = rates[:-1] * rates[1:], np.zeros_like(values)
        np.divide(2 * product, rates[:-1] + rates[1:], out=slopes[1:-1], where=product > 0)
        return cls(times, values, slopes)

    def at(self, time_s: float) -> np.ndarray:
        i = min(max(int(self.times.searchsorted(time_s)), 1), len(self.times) - 1)
        span = self.times[i] - self.times[i - 1]
        t = min(max((time_s - self.times[i - 1]) / span, 0.0), 1.0)
        rise = (self.values[i] - self.values[i - 1]) * (t * t * (3 - 2 * t))
        bend = (self.slopes[i - 1] * (1 - t) - self.slopes[i] * t) * (span * t * (1 - t))
        return self.values[i - 1] + rise + bend


class Movement:
    """From standing, through each named part's keyframes, to standing again.

    `arms` and `feet` move both sides alike.
    """

    def __init__(self, duration_s: float, **keyframes: Keyframes) -> None:
        self.duration_s = duration_s
        self._curves = {
            part: Curve.through([(0, *STANDING[part]), *keys, (duration_s, *STANDING[part])])
            for name, keys in keyframes.items()
            for part in _PAIRS.get(name, (name,))
        }

    def at(self, time_s: float) -> Pose:
        return {**STANDING, **{part: curve.at(time_s) for part, curve in self._curves.items()}}


def hold(start_s: float, end_s: float, *numbers: float) -> Keyframes:
    return [(start_s, *numbers), (end_s, *numbers)]
