"""One close look at a frame with the networks: the body's outline, and its face."""

from dataclasses import dataclass

import cv2
import numpy as np

from kinetrace.core.tracking.color.box import Box
from kinetrace.core.tracking.color.networks import Face, find_face, person_chance

LEAST_BODY_SHARE = 0.004  # Of the picture


@dataclass(frozen=True, slots=True)
class Outline:
    """A bool picture of one body, and the network's mean certainty of it, from 0.5 to 1."""

    mask: np.ndarray
    box: Box
    certainty: float


def best_piece(mask: np.ndarray, liking: np.ndarray) -> np.ndarray | None:
    """The piece of a bool picture with the largest sum of `liking`, across narrow gaps."""
    joined = cv2.dilate(mask.view(np.uint8), np.ones((3, 3), np.uint8))
    count, pieces = cv2.connectedComponents(joined, ltype=cv2.CV_16U)
    sums = np.bincount(pieces[mask], liking[mask], count)
    if sums.max() <= 0:
        return None
    piece = mask & (pieces == int(sums.argmax()))
    return piece if np.count_nonzero(piece) >= LEAST_BODY_SHARE * piece.size else None


def find_outline(color: np.ndarray, near: Box, liking: np.ndarray) -> Outline | None:
    """The body in or around `near` that has the largest sum of `liking`, a small picture."""
    longest = max(near.width, near.height)
    crop = Box.around(*near.centre, near.width + 0.5 * longest, near.height + 0.3 * longest)
    chance = person_chance(color, liking.shape, crop.pushed_into(liking.shape))
    mask = best_piece(chance > 0.5, liking)
    if mask is None or (box := Box.of(mask)) is None:
        return None
    return Outline(mask, box, float(chance[mask].mean()))


def face_of(color: np.ndarray, outline: Outline) -> Face | None:
    """The face in the upper part of an outline."""
    mask, box = outline.mask, outline.box
    # The root of a body's area is about 5 faces if all of it shows, and 2 for head and shoulders.
    side = 1.05 * np.sqrt(np.count_nonzero(mask))
    x = np.median(np.nonzero(mask[box.top : box.top + round(side)])[1])
    square = Box.around(x, box.top + 0.36 * side, side, side).pushed_into(mask.shape)
    face = find_face(color, mask.shape, square)
    if face is None:
        return None
    under = mask[Box.around(face.x, face.y, face.side, face.side).slices]
    return face if under.size and under.mean() > 0.4 else None
