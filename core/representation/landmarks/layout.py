"""The columns of a pose.

Positions are from between the shoulders, in body units (about a shoulder width): x to the
picture's right, y up, z away. Each side's columns come first for the left, then for the right.
"""

import numpy as np

# Within one side.
HAND = 0  # x, y, z
ELBOW = 3  # x, y, z
FINGERTIPS = 6  # The body network's index, little finger and thumb: x and y from the wrist
FINGERS = 12  # From the hand's own landmarks: each finger's extension, from the thumb
POINTING = 17  # x and y of the thumb, the index finger and the palm, in palm lengths
PALM_FACING = 23  # 1 towards the camera
PINCH = 24  # From the thumb's tip to the index finger's, and from that to the little finger's
SIDE_SIZE = 26

LEFT, RIGHT = 0, SIDE_SIZE
NOSE = 2 * SIDE_SIZE  # x, y
FACING = NOSE + 2  # 1 towards the camera, 0 side-on, -1 from behind
TILT = FACING + 1  # Of the shoulders
TRAVEL = TILT + 1  # x, y, z of the shoulders, summed since the first sample
GAZE = TRAVEL + 3  # Yaw, pitch and roll as the nose and ears show them, in about radians
HEAD = GAZE + 3  # The same from the face's own landmarks, in radians
SIZE = HEAD + 3

# Where an unseen hand and elbow hang on the left.
AT_REST = np.array([0.62, -1.65, -0.1, 0.6, -0.78, 0.05], np.float32)

_SIDEWAYS = [HAND, ELBOW, *range(FINGERTIPS, FINGERS, 2), *range(POINTING, PALM_FACING, 2)]
MIRROR_ORDER = np.r_[RIGHT : RIGHT + SIDE_SIZE, LEFT : LEFT + SIDE_SIZE, NOSE:SIZE]
MIRROR_SIGNS = np.ones(SIZE, np.float32)
MIRROR_SIGNS[[side + column for side in (LEFT, RIGHT) for column in _SIDEWAYS]] = -1
MIRROR_SIGNS[[NOSE, TILT, TRAVEL, GAZE, GAZE + 2, HEAD, HEAD + 2]] = -1


def mirrored(poses: np.ndarray) -> np.ndarray:
    """The same poses (..., SIZE), made with the other side of the body."""
    return poses.take(MIRROR_ORDER, axis=-1) * MIRROR_SIGNS
