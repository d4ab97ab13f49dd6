"""The first stage of the pipeline, for recognising and for training alike."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame, Modality
from kinetrace.core.people import EVERYBODY, Problem, Scene, Scope
from kinetrace.core.timing import is_due
from kinetrace.core.tracking.color import ColorTracker
from kinetrace.core.tracking.depth import DepthTracker
from kinetrace.core.tracking.poses import PoseTracker
from kinetrace.core.tracking.relative import RelativeDepthTracker
from kinetrace.core.tracking.roster import Roster

_DROP_OUT_S = 1.5  # After so long without a frame, everybody counts as having left


class SourceTracker(Protocol):
    """Follows people in one kind of frame. Causal, and driven by the frames' timestamps alone.

    Its numbers need only last and never return. It may use `scope` to save work.
    """

    def step(self, frame: Frame, scope: Scope) -> Scene: ...


TRACKERS: dict[Modality, Callable[[], SourceTracker]] = {
    Modality.DEPTH: DepthTracker,
    Modality.RELATIVE_DEPTH: RelativeDepthTracker,
    Modality.COLOR: ColorTracker,
}


class Tracker:
    """Checks each frame, and finds the people in it with the tracker that suits the source.

    It looks about 15 times a second.

    scene: the latest that was seen.
    time: of the latest frame.
    """

    def __init__(self, trust_scale: bool = False) -> None:
        self.modality: Modality | None = None
        self.scene = Scene(problem=Problem.NOBODY)
        self.time = 0.0
        self._trust_scale = trust_scale
        self._looked_at = -math.inf
        self._tracker: SourceTracker | None = None
        self._reads_poses = False
        self._roster = Roster()

    def step(self, frame: Frame, scope: Scope = EVERYBODY) -> bool:
        """Whether the frame was looked at, so that `scene` is of this moment."""
        if not (math.isfinite(frame.time) and self.can_use(frame)):
            return False
        _check_shape(frame)
        reads_poses = frame.poses is not None
        if self._tracker is None or (frame.modality, reads_poses) != (
            self.modality,
            self._reads_poses,
        ):
            self.modality, self._reads_poses = frame.modality, reads_poses
            self._tracker = PoseTracker() if reads_poses else TRACKERS[frame.modality]()
            self._roster.clear()
        # A recording keeps milliseconds, and must give the events that were seen live.
        self.time = round(float(frame.time), 3)
        if abs(self.time - self._looked_at) >= _DROP_OUT_S:
            self._roster.clear()
        if self._looked_at <= self.time and not is_due(self.time, self._looked_at):
            return False
        scene = self._tracker.step(replace(frame, time=self.time, depth=_whole_mm(frame)), scope)
        if scene.scale_doubt and not self._trust_scale:
            raise KinetraceError(scene.scale_doubt, settings=("depth_scale",))
        self.scene = self._roster.admit(scene, scope, self.time, frame.size)
        self._looked_at = self.time
        return True

    def can_use(self, frame: Frame) -> bool:
        """An empty frame says nothing, and nor does a depth camera's capture without its depth."""
        lacks_depth = frame.depth is None and self.modality not in (None, Modality.COLOR)
        return all(frame.size) and not lacks_depth


def _whole_mm(frame: Frame) -> np.ndarray | None:
    if frame.depth is None or frame.depth.dtype == np.uint16:
        return frame.depth
    depth = np.nan_to_num(frame.depth.astype(np.float32), posinf=0).clip(0, 65535)
    return np.rint(depth).astype(np.uint16)


def _check_shape(frame: Frame) -> None:
    if frame.depth is not None:
        if frame.depth.ndim != 2:
            raise KinetraceError(f"Depth must be (height, width), and this is {frame.depth.shape}.")
    elif (color := frame.color) is not None and (color.shape[2:], color.dtype) != ((3,), np.uint8):
        raise KinetraceError(
            "Colour must be uint8 RGB of (height, width, 3), "
            f"and this is {color.dtype} of {color.shape}."
        )
