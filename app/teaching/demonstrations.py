"""How each default gesture is done, as keyframes of a stick figure's hands.

Lengths are in shoulder widths from between the shoulders: x to the performer's own right, y up,
z forwards. Drawn with x to the right, the figure is the viewer's reflection.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from kinetrace.devices.simulation.performer.pose import Curve, Keyframes, hold

type HandShape = Literal["plain", "thumb", "palm"]

SHOULDER = np.array([0.5, 0.0, 0.0])
_BONE = 0.8  # Upper arm and forearm alike
_HANGING = (0.68, -1.57, 0.1)
_ELBOW_POINTS = np.array([0.45, -1.0, -0.3])
_REACH_S = 0.6  # From hanging to the first keyframe, and back from the last
_PAUSE_S = 0.5


@dataclass(frozen=True, slots=True)
class Demonstration:
    """stroke_s: the part that is the gesture, without lifting and dropping the arm."""

    advice: str
    path: Curve
    stroke_s: tuple[float, float]
    is_two_handed: bool
    hand: HandShape

    @property
    def duration_s(self) -> float:
        return self.stroke_s[1] + _REACH_S + _PAUSE_S

    def arms_at(self, time_s: float) -> np.ndarray:
        """(2, 3, 3): the right and the left arm's shoulder, elbow and hand."""
        hand = self.path.at(time_s)
        other = hand if self.is_two_handed else np.array(_HANGING)
        return np.array([_arm(hand), _arm(other) * (-1, 1, 1)])


def _arm(hand: np.ndarray) -> np.ndarray:
    reach = hand - SHOULDER
    length = float(np.linalg.norm(reach))
    aside = _ELBOW_POINTS - reach * (_ELBOW_POINTS @ reach) / length**2
    bend = max(_BONE**2 - length**2 / 4, 0) ** 0.5
    return np.array([SHOULDER, SHOULDER + reach / 2 + bend * aside / np.linalg.norm(aside), hand])


def _shown(
    advice: str, stroke: Keyframes, is_two_handed: bool = False, hand: HandShape = "plain"
) -> Demonstration:
    keys = [(_REACH_S + time_s, *place) for time_s, *place in stroke]
    end_s = keys[-1][0]
    path = Curve.through([(0, *_HANGING), *keys, (end_s + _REACH_S, *_HANGING)])
    return Demonstration(advice, path, (_REACH_S, end_s), is_two_handed, hand)


def _swipe(start: tuple[float, float], end: tuple[float, float]) -> Keyframes:
    return [*hold(0, 0.25, *start, 0.8), *hold(0.75, 1.1, *end, 0.8)]


def _to_and_fro(beat_s: float, beats: int, *places: tuple[float, float, float]) -> Keyframes:
    return [(beat * beat_s, *places[beat % 2]) for beat in range(beats)]


def _circle(rightwards: int) -> Keyframes:
    """From the top, and from there first to the right or to the left."""
    return [
        (1.5 * turn, 0.7 + rightwards * 0.6 * np.sin(angle), 0.6 * np.cos(angle), 0.9)
        for turn in np.linspace(0, 1, 17)
        for angle in [2 * np.pi * turn]
    ]


DEMONSTRATIONS = {
    "wave": _shown(
        "Wave a raised hand from side to side.",
        _to_and_fro(0.27, 7, (0.8, 0.55, 0.5), (1.45, 0.45, 0.5)),
        hand="palm",
    ),
    "swipe_left": _shown("Sweep a hand across to your left.", _swipe((1.5, -0.2), (-0.5, -0.2))),
    "swipe_right": _shown("Sweep a hand across to your right.", _swipe((-0.5, -0.2), (1.5, -0.2))),
    "swipe_up": _shown("Sweep a hand upwards in front of you.", _swipe((0.8, -0.9), (0.8, 0.8))),
    "swipe_down": _shown("Sweep a raised hand downwards.", _swipe((0.8, 0.8), (0.8, -0.9))),
    "circle_clockwise": _shown("Draw a circle, clockwise as you see it.", _circle(1)),
    "circle_counterclockwise": _shown(
        "Draw a circle, counterclockwise as you see it.", _circle(-1)
    ),
    "clap": _shown(
        "Clap in front of your chest.",
        _to_and_fro(0.25, 5, (0.75, -0.4, 0.8), (0.09, -0.35, 0.9)),
        is_two_handed=True,
    ),
    "push": _shown(
        "Push from your chest towards the camera.",
        [*hold(0, 0.3, 0.75, -0.25, 0.45), *hold(0.7, 1.1, 0.7, -0.05, 1.55)],
        hand="palm",
    ),
    "raise_hand": _shown("Hold one hand up, and keep it still.", hold(0, 1.5, 0.9, 1.35, 0.3)),
    "arms_up": _shown("Hold both arms up.", hold(0, 1.5, 0.85, 1.52, 0.2), is_two_handed=True),
    "arms_out": _shown(
        "Hold both arms out to the sides.", hold(0, 1.5, 2.1, 0.0, 0.05), is_two_handed=True
    ),
    "thumbs_up": _shown("Hold a thumb up.", hold(0, 1.5, 0.95, -0.3, 1.0), hand="thumb"),
    "open_palm": _shown(
        "Show your open palm, and keep it still.", hold(0, 1.5, 1.0, 0.05, 1.0), hand="palm"
    ),
}
