"""Noticing depth that is not in millimetres."""

import numpy as np

from kinetrace.core.tracking.depth.build import MAX_DISTANCE_MM
from kinetrace.core.tracking.depth.heads import find_heads
from kinetrace.core.tracking.depth.lattice import Lattice

USUAL_SCALES = (0.1, 0.125, 0.2, 0.25, 0.5, 5.0, 10.0)  # Millimetres a unit
CHECKED_FRAMES = 45
_HEAD_WIDTH_MM = 170
_SATURATED = 65_000
_USUAL_FAR_MM = (1400, 7200)  # A scene that ends in here needs no further look
_PLAUSIBLE_MIDDLE_MM, _USUAL_MIDDLE_MM = (600, 6500), 3000
_METRES_AT_MOST = 20  # A scene that ends at a smaller value is in metres


class ScaleCheck:
    """Examines a source's first frames. `doubt` is a message for the user, or None.

    Distances alone prove little, since a wall may be near and a hall deep. So unless the whole
    scene is out of any camera's range, it takes a person who appears only at another scale.
    """

    def __init__(self) -> None:
        self.doubt: str | None = None
        self._frames_left = CHECKED_FRAMES

    def examine(self, depth: np.ndarray, lattice: Lattice) -> None:
        if self._frames_left == 0:
            return
        first = lattice.stride // 2
        values = depth[first :: lattice.stride, first :: lattice.stride].astype(np.float32)
        values[values > _SATURATED] = 0
        known = values[values > 0]
        if len(known) <= 0.01 * values.size:
            return
        self._frames_left -= 1
        near, middle, far = np.sort(known)[(len(known) * np.array([0.03, 0.5, 0.95])).astype(int)]
        if _USUAL_FAR_MM[0] < far < _USUAL_FAR_MM[1] or len(find_heads(values, lattice)):
            self._frames_left = 0
            return
        least, most = _PLAUSIBLE_MIDDLE_MM
        scales = [scale for scale in USUAL_SCALES if least < middle * scale < most]
        if not (known % 8).any() and 0.125 in scales:
            scales = [0.125]
        misfits = {}
        for scale in scales:
            heads = find_heads(values * np.float32(scale), lattice)
            if len(heads):
                misfits[scale] = np.abs(np.log(heads["head"] / _HEAD_WIDTH_MM)).min()
        if misfits:
            likely = min(misfits, key=misfits.__getitem__)
        elif far < _METRES_AT_MOST:
            likely = 1000.0
        elif scales and middle > MAX_DISTANCE_MM + 1000 and near < 0.98 * far:
            likely = min(scales, key=lambda scale: abs(np.log(middle * scale / _USUAL_MIDDLE_MM)))
        else:
            return
        self._frames_left = 0
        self.doubt = (
            f"This depth puts the scene {middle / 1000:.3g} m away, at a size that no person has. "
            f"State the millimetres in one unit as its depth scale; {likely:g} looks likely, or "
            f"{likely:g} times the scale in use if that is not 1."
        )
