"""The one way from observations to samples, for recognition, training and replay."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from kinetrace.core.frame import Modality
from kinetrace.core.representation.landmarks import layout
from kinetrace.core.representation.landmarks.poses import PoseNormaliser, pose_energy
from kinetrace.core.representation.motion.history import DEFAULT_THRESHOLD_MM
from kinetrace.core.representation.motion.jitter import JitterFilter
from kinetrace.core.representation.motion_sampler import Moment, MotionSampler
from kinetrace.core.representation.samples import Observation, Sample
from kinetrace.core.timing import MAX_GAP_S, SAMPLE_S, is_due

_MOST_AT_ONCE = 256  # Their points are copied into one array


class Sampler:
    """Samples one person about 15 times a second, and starts afresh after a break.

    anchor_px: the jitter filter's held centre.
    """

    def __init__(self, modality: Modality) -> None:
        self._modality = modality
        self._restart()

    def _restart(self) -> None:
        self.motion = MotionSampler(is_solid=self._modality is Modality.DEPTH)
        self.anchor_px: tuple[float, float] | None = None
        self.time = -math.inf
        self._jitter = JitterFilter()
        self._poses = PoseNormaliser()
        self._pose: np.ndarray | None = None
        self._track: int | None = None

    def is_broken(self, time: float, track: int | None = None) -> bool:
        """Whether what is seen at `time` no longer continues the samples so far."""
        is_near = 0 <= time - self.time <= MAX_GAP_S
        return self._track is not None and not (is_near and track in (None, self._track))

    def step(
        self,
        observation: Observation,
        jitter_radius_px: float = math.inf,
        threshold_mm: float = DEFAULT_THRESHOLD_MM,
    ) -> Sample | None:
        """None between two samples."""
        samples = self.run([observation], jitter_radius_px, threshold_mm)
        return samples[0] if samples else None

    def run(
        self,
        observations: Iterable[Observation],
        jitter_radius_px: float = math.inf,
        threshold_mm: float = DEFAULT_THRESHOLD_MM,
    ) -> list[Sample]:
        """The same as `step` for each, and quicker."""
        samples: list[Sample] = []
        waiting: list[Moment] = []
        for observation in observations:
            time, has_points = observation.time, len(observation.points_mm) > 0
            is_broken = self.is_broken(time, observation.track)
            if is_broken or not has_points or len(waiting) == _MOST_AT_ONCE:
                samples += self.motion.run(waiting, threshold_mm)
                waiting = []
            if is_broken:
                self._restart()
            if not is_due(time, self.time):
                continue
            pose = self._poses.step(observation.landmarks) if observation.landmarks else None
            if pose is None and not has_points:
                continue
            interval_s, self.time, self._track = time - self.time, time, observation.track
            anchor_px = self._jitter.step(time, observation.centre_px, jitter_radius_px)
            anchor_moved, self.anchor_px = anchor_px != self.anchor_px, anchor_px
            if has_points:
                waiting.append(Moment(observation, anchor_moved, pose))
            elif pose is not None:
                energy, self._pose = pose_energy(self._pose, pose, interval_s), pose
                samples.append(Sample.without_motion(time, energy, pose))
        return samples + self.motion.run(waiting, threshold_mm)


def sample_all(observations: Iterable[Observation], modality: Modality) -> list[Sample]:
    """The samples that the recogniser would make of one person's observations."""
    return Sampler(modality).run(observations)


def trial_board() -> tuple[np.ndarray, float]:
    """The points of a board as large as a person, and their spacing."""
    board = np.mgrid[-200:200:20, 0:1600:20, 2500:2501].reshape(3, -1).T.astype(np.float32, "C")
    board[:, 2] += 0.3 * board[:, 0]
    return board, 20.0


def trial_samples() -> list[Sample]:
    """A second of a drifting board, for trying out whatever takes samples."""
    board, spacing_mm = trial_board()
    drift = (
        Observation(n * SAMPLE_S, board + np.array([40 * n, 0, 0], "f"), spacing_mm, True)
        for n in range(15)
    )
    pose = np.zeros(layout.SIZE, np.float32)
    return [replace(sample, pose=pose) for sample in sample_all(drift, Modality.DEPTH)]
