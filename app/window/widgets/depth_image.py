"""A depth frame in false colour: the room in blue, and each person in their own colour."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from PySide6.QtGui import QColor, QImage

from kinetrace.app.window import theme
from kinetrace.app.window.widgets.painting import gradient, indexed_image
from kinetrace.core.people import Person
from kinetrace.core.tracking.depth.cutout import BEHIND_MM

_ROOM_RANGE_MM = 6000
_BODY_RANGE_MM = 1100  # Narrow, which brings out the arms
_TRUNK_SHARE = 0.56  # Of that range, in front of the trunk
_ROOM_SHADES = 128  # Index 0 is unknown depth. The people share the other half of the palette.


def depth_image(
    depth: np.ndarray, people: Sequence[Person], is_metric: bool, mirrored: bool
) -> QImage:
    room_range = _ROOM_RANGE_MM if is_metric else max(1, int(depth.max()))
    last = _ROOM_SHADES - 1
    indices = cv2.convertScaleAbs(depth, alpha=last / room_range).clip(0, last)
    shades = (256 - _ROOM_SHADES) // max(1, len(people))
    for place, person in enumerate(people):
        smooth = cv2.resize(person.mask.astype(np.uint8) * np.uint8(255), depth.shape[::-1])
        left, top, width, height = cv2.boundingRect(smooth)
        box = np.s_[top : top + height, left : left + width]
        on_person = (smooth[box] > 100) & (depth[box] > 0)
        body = depth[box][on_person].astype(np.float32)
        if body.size:
            behind = body - np.median(body[::16])
            share = _TRUNK_SHARE + behind / (_BODY_RANGE_MM if is_metric else room_range)
            own = _ROOM_SHADES + place * shades + np.clip(share * shades, 0, shades - 1)
            # The mask may be a frame old, and then covers the wall where an arm was.
            is_room = is_metric & (behind > BEHIND_MM)
            indices[box][on_person] = np.where(is_room, indices[box][on_person], own)
    palette = _palette(tuple(person.number for person in people), shades)
    return indexed_image(cv2.flip(indices, 1) if mirrored else indices, palette)


@lru_cache(maxsize=8)
def _palette(numbers: tuple[int, ...], shades: int) -> list[int]:
    room = gradient(["#b4c2d9", "#66789a", "#323f5c", "#161d2e"], _ROOM_SHADES - 1)
    palette = [QColor(theme.WELL).rgb(), *room]
    for color in map(theme.person_color, numbers):
        near_to_far = [QColor("#fffbe6"), color.lighter(125), color.darker(115), color.darker(170)]
        palette += gradient([each.name() for each in (*near_to_far, color.darker(260))], shades)
    return palette
