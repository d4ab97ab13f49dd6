"""The tracker for metric depth."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import cv2
import numpy as np

from kinetrace.core.frame import Frame, Intrinsics
from kinetrace.core.people import EVERYBODY, Person, Problem, Scene, Scope
from kinetrace.core.tracking.depth.cutout import CutOutTracker, cut_out_people
from kinetrace.core.tracking.depth.describer import Describer
from kinetrace.core.tracking.depth.framing import TOO_CLOSE_MM, is_view_blocked
from kinetrace.core.tracking.depth.lattice import Lattice
from kinetrace.core.tracking.depth.room.planes import survey
from kinetrace.core.tracking.depth.room.tracker import RoomTracker
from kinetrace.core.tracking.depth.scale import ScaleCheck
from kinetrace.core.tracking.depth.targets import HIDDEN_S, Targets

_USUAL_INTERVAL_S = 1 / 30  # Stands in when timestamps repeat or run backwards
_LONGEST_INTERVAL_S = 0.25  # Frames that were dropped show nothing about how long things last
_MIN_FILLED_SHARE = 0.002
# Inside a camera's least range a person turns into a hole: they were near, and the picture empties.
_NEARLY_TOO_CLOSE_MM = 1.3 * TOO_CLOSE_MM
_EMPTIED_SHARE = 0.8
_STEPPED_IN_S = 10.0


class DepthTracker:
    """Follows people through depth frames that have intrinsics.

    It follows those outside the scope too, for only so can it keep them apart from the others.
    """

    def __init__(self) -> None:
        self._view: _View | None = None
        self._scale = ScaleCheck()
        self._serials = count(1)
        self._time = np.inf

    def step(self, frame: Frame, scope: Scope = EVERYBODY) -> Scene:
        if frame.depth is None or frame.intrinsics is None:
            raise ValueError("DepthTracker needs depth with intrinsics")
        depth = np.ascontiguousarray(frame.depth, np.uint16).view()
        depth.flags.writeable = False  # One array type, so that the kernels compile once
        lens = _fitted(frame.intrinsics, depth)
        if self._view is None or self._view.lattice.lens != lens:
            self._view = _View(Lattice(lens), self._serials)
        interval_s, self._time = frame.time - self._time, frame.time
        elapsed_s = min(interval_s, _LONGEST_INTERVAL_S) if interval_s > 0 else _USUAL_INTERVAL_S
        self._scale.examine(depth, self._view.lattice)
        return replace(self._view.step(depth, float(elapsed_s)), scale_doubt=self._scale.doubt)


def _fitted(lens: Intrinsics, depth: np.ndarray) -> Intrinsics:
    """The same field of view, should the frame not have the size that its lens states."""
    height, width = depth.shape
    if (width, height) == (lens.width, lens.height):
        return lens
    x, y = width / lens.width, height / lens.height
    return Intrinsics(
        width, height, lens.fx * x, lens.fy * y, lens.cx * x, lens.cy * y, lens.distortion
    )


class _View:
    """All that is known through one lens: a room, or cut-out people, or nothing yet."""

    def __init__(self, lattice: Lattice, serials: Iterator[int]) -> None:
        self.lattice = lattice
        self._targets = Targets(lattice, serials)
        self._room: RoomTracker | None = None
        self._cut_outs: CutOutTracker | None = None
        self._describers: dict[int, Describer] = {}  # By track
        self._shown: set[int] = set()
        self._blank_s = self._absent_s = 0.0
        self._nearest_mm = np.inf
        self._filled_cells = 0

    def step(self, depth: np.ndarray, elapsed_s: float) -> Scene:
        cells = self.lattice.cells(depth)
        filled_cells = cv2.countNonZero(cells)
        if filled_cells <= _MIN_FILLED_SHARE * cells.size:
            self._blank_s += elapsed_s
            self._targets.wait(self._blank_s)
        else:
            self._blank_s = 0.0
            self._targets.advance(elapsed_s)
            self._follow(cells, elapsed_s)
        people = self._describe(depth, cells, elapsed_s)
        numbers = {person.number for person in people}
        self._shown = numbers | (self._shown & self._targets.numbers)
        hidden = frozenset(self._shown - numbers)
        if people:
            self._absent_s, self._filled_cells = 0.0, filled_cells
            self._nearest_mm = min(person.distance_mm or np.inf for person in people)
            return Scene(people, hidden)
        self._absent_s += elapsed_s
        is_too_close = is_view_blocked(cells) or (
            self._nearest_mm < _NEARLY_TOO_CLOSE_MM
            and filled_cells < _EMPTIED_SHARE * self._filled_cells
            and self._absent_s < _STEPPED_IN_S
        )
        return Scene((), hidden, Problem.TOO_CLOSE if is_too_close else Problem.NOBODY)

    def _follow(self, cells: np.ndarray, elapsed_s: float) -> None:
        lattice, targets = self.lattice, self._targets
        if self._cut_outs:
            if self._cut_outs.step(cells, elapsed_s):
                return
            self._cut_outs = None
            targets.drop_all()
        elif not (self._room and (targets.followed or self._room.layout.floor)):
            masks = cut_out_people(cells, lattice)
            if masks and survey(cells, lattice).floor is None:
                self._room, self._cut_outs = None, CutOutTracker(cells, masks, lattice, targets)
                return
        self._room = self._room or RoomTracker(cells, lattice, targets)
        self._room.step(cells, elapsed_s)

    def _describe(
        self, depth: np.ndarray, cells: np.ndarray, elapsed_s: float
    ) -> tuple[Person, ...]:
        people, earlier, self._describers = [], self._describers, {}
        for target in self._targets.followed:
            describer = earlier.get(target.track)
            if describer and describer.absent_s > HIDDEN_S and target.mask is not None:
                target.track, describer = next(self._targets.serials), None
            describer = self._describers[target.track] = describer or Describer(self.lattice)
            if target.mask is not None and (
                person := describer.describe(target, depth, cells, self._room, elapsed_s)
            ):
                people.append(person)
            else:
                describer.absent_s += elapsed_s
        return tuple(people)
