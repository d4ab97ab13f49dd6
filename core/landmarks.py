"""Where a person's joints are, in MediaPipe's order, whichever camera or file they come from."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

BODY_POINTS = 33
HAND_POINTS = 21
VISIBLE = 0.5  # A landmark with less visibility is a guess


class Joint(IntEnum):
    """The rows of `Landmarks.body` that Kinetrace names. Left is the person's own."""

    NOSE = 0
    LEFT_EYE = 2
    RIGHT_EYE = 5
    LEFT_EAR = 7
    RIGHT_EAR = 8
    LEFT_SHOULDER = 11
    RIGHT_SHOULDER = 12
    LEFT_ELBOW = 13
    RIGHT_ELBOW = 14
    LEFT_WRIST = 15
    RIGHT_WRIST = 16
    LEFT_INDEX = 19
    RIGHT_INDEX = 20
    LEFT_HIP = 23
    RIGHT_HIP = 24
    LEFT_KNEE = 25
    RIGHT_KNEE = 26
    LEFT_ANKLE = 27
    RIGHT_ANKLE = 28


# Lists, so that they index arrays. The left one comes first.
SHOULDERS = [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]
WRISTS = [Joint.LEFT_WRIST, Joint.RIGHT_WRIST]
HIPS = [Joint.LEFT_HIP, Joint.RIGHT_HIP]
ANKLES = [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]


@dataclass(frozen=True, slots=True)
class Landmarks:
    """One person at one moment. All arrays are float32, and NaN is unknown.

    body: (33, 4): x, y and z in pixels of the unmirrored picture, and visibility from 0 to 1.
        z grows away from the camera, from an origin on the body. Depth gives the upper body
        alone, with the head as the nose and each hand as its index finger.
    hands: (2, 21, 3) in pixels, the left one first; None if neither is seen.
    head_degrees: (3,) yaw, pitch and roll; None if the face is not seen.
    body_mm: (33, 3) in the space of `Person.points_mm`; None without depth.
    """

    body: np.ndarray
    hands: np.ndarray | None = None
    head_degrees: np.ndarray | None = None
    body_mm: np.ndarray | None = None


@dataclass(frozen=True, slots=True)
class Poses:
    """One frame of a landmark file: the picture's (width, height), and who was in it."""

    size: tuple[int, int]
    people: Mapping[int, Landmarks]
