"""What any human body is like, seen by a depth camera."""

import numpy as np

MAX_DISTANCE_MM = 9000
MIN_TRUNK_M2 = 0.035  # The least that must show of someone to go on following them
LIMB_M2 = 0.13  # A loose piece any larger is another body, unless it is in line with the trunk
WHOLE_M2 = 0.3  # More than shows of one body on either side of a post
REACH_MM = 1150  # From the trunk to a hand or a foot
STEP_MM = 220  # How far a body's surface moves between two frames
TRUNKS_APART_MM = 250  # The middles of two people come no nearer
_FLAT_MM, _FLAT_GROWTH = 9, 1.2e-6  # A plane's noise, which grows with the distance squared


def is_flat(points: np.ndarray) -> bool:
    """Whether points (n, 3) lie as close to one plane as a door's do, and no body's."""
    centre = points.mean(axis=0)
    offsets = (points - centre).astype(float)
    variance = np.linalg.eigvalsh(offsets.T @ offsets / len(points))[0]
    return bool(variance < (_FLAT_MM + _FLAT_GROWTH * centre[2] ** 2) ** 2)
