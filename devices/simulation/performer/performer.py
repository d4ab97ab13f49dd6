"""One simulated person: what they do, when, and where."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label
from kinetrace.devices.simulation.performer.figure import Figure
from kinetrace.devices.simulation.performer.pose import STANDING, Curve, Pose
from kinetrace.devices.simulation.performer.repertoire import MOVEMENTS
from kinetrace.devices.simulation.performer.walking import walking
from kinetrace.devices.simulation.scene.mesh import Mesh, ease, join
from kinetrace.devices.simulation.scene.room import SEAT_HEIGHT_MM, legged
from kinetrace.devices.simulation.scene.sway import Sway

_FIRST_PAUSE_S = 1.2
_PAUSE_S = (1.4, 2.0)
_LABELS_KEPT = 1000
_WALKING_MM_S = 700.0  # On average, from standing to standing
_STAY_S = (12.0, 18.0)
_AWAY_S = (4.0, 8.0)


@dataclass(frozen=True, slots=True)
class _Take:
    """One performance, with its own tempo and size of arm movement."""

    label: Label
    tempo: float
    arm_gains: np.ndarray

    def pose_at(self, time_s: float) -> Pose:
        pose = MOVEMENTS[self.label.label].at((time_s - self.label.start) * self.tempo)
        for arm in ("right_arm", "left_arm"):
            pose[arm] = STANDING[arm] + (pose[arm] - STANDING[arm]) * self.arm_gains
        return pose


class Performer:
    """Stays on a spot (x, z) and does the actions in turn. Ask for times in rising order.

    person_x: for their labels, where others share the picture.
    """

    def __init__(
        self,
        seed: int,
        actions: Sequence[str],
        spot_mm: tuple[float, float],
        body_scale: float,
        person_x: float | None = None,
    ) -> None:
        self._requests: deque[str] = deque()
        self.repeat(actions)
        self._takes: deque[_Take] = deque(maxlen=_LABELS_KEPT)
        self._rested_s = _FIRST_PAUSE_S
        self._random = np.random.default_rng(seed)
        self._sway = Sway(self._random)
        self._figure = Figure()
        self._size = np.eye(3) * body_scale
        self._spot_mm = spot_mm
        self._person_x = person_x
        self._stool = legged((380, SEAT_HEIGHT_MM, 380), (196, 112, 84))

    @property
    def labels(self) -> tuple[Label, ...]:
        """What they have truly done, the action under way included; the latest thousand."""
        return tuple(take.label for take in self._takes.copy())

    def repeat(self, actions: Sequence[str]) -> None:
        self._routine = cycle([_checked(action) for action in actions])
        self._requests.clear()

    def perform(self, action: str) -> None:
        self._requests.append(_checked(action))
        self._routine = cycle(())

    def body_at(self, time_s: float) -> Mesh | None:
        """In the room; None while they are away."""
        take = self._take_at(time_s)
        body = self._swaying(take.pose_at(time_s) if take else dict(STANDING), time_s)
        if take and take.label.label == "sit":
            # The stool slides in from out of view, for it would be in the way of all else.
            near = ease(min(time_s - take.label.start, take.label.end - time_s) / 0.8)
            body = join([body, self._stool.moved((2600 * (1 - near), 0, 440))])
        x, z = self._spot_mm
        return body.moved((x, 0.0, z), self._size)

    def _swaying(self, pose: Pose, time_s: float) -> Mesh:
        sideways, forwards = self._sway.at(time_s)
        breath = np.sin(time_s * 1.6)
        pose["hips"] = np.add(pose["hips"], (9 * sideways, 0, 6 * forwards))
        pose["chest"] = np.add(pose["chest"], (0.4 * breath, forwards, -0.4 * sideways))
        pose["head"] = np.add(pose["head"], (forwards, 4 * sideways, 1.5 * forwards))
        return self._figure.posed(pose)

    def _is_acting(self, time_s: float) -> bool:
        return bool(self._takes) and time_s < self._takes[-1].label.end

    def _take_at(self, time_s: float) -> _Take | None:
        if self._is_acting(time_s):
            return self._takes[-1]
        try:
            action = self._requests.popleft()
        except IndexError:
            action = next(self._routine, "") if time_s >= self._rested_s else ""
        if not action:
            return None
        tempo = self._random.uniform(0.92, 1.08)
        end_s = time_s + MOVEMENTS[action].duration_s / tempo
        label = Label(time_s, end_s, action, person_x=self._person_x)
        self._takes.append(_Take(label, tempo, self._random.uniform(0.95, 1.05, 4)))
        self._rested_s = label.end + self._random.uniform(*_PAUSE_S)
        return self._takes[-1]


class Guest(Performer):
    """Walks in from a door at `door_x_mm`, performs for a while, leaves, and comes again."""

    def __init__(
        self,
        seed: int,
        actions: Sequence[str],
        spot_mm: tuple[float, float],
        body_scale: float,
        person_x: float,
        door_x_mm: float,
        enters_s: float,
    ) -> None:
        super().__init__(seed, actions, spot_mm, body_scale, person_x)
        self._door_mm = (door_x_mm, spot_mm[1])
        self._walk_s = abs(door_x_mm - spot_mm[0]) / _WALKING_MM_S
        self._is_leaving = False
        self._plan_visit(enters_s)

    def body_at(self, time_s: float) -> Mesh | None:
        is_rested = time_s >= self._rested_s and not self._is_acting(time_s)
        if not self._is_leaving and time_s >= self._stays_until_s and is_rested:
            self._is_leaving = True
            self._path = self._walk(time_s, self._spot_mm, self._door_mm)
        if self._is_leaving and time_s >= self._path.times[-1]:
            self._plan_visit(time_s + self._random.uniform(*_AWAY_S))
        if time_s < self._path.times[0]:
            return None
        if time_s >= self._path.times[-1]:
            return super().body_at(time_s)
        x, z = self._path.at(time_s)
        return self._swaying(walking(self._path, time_s), time_s).moved((x, 0, z), self._size)

    def _plan_visit(self, enters_s: float) -> None:
        self._is_leaving = False
        self._path = self._walk(enters_s, self._door_mm, self._spot_mm)
        self._rested_s = enters_s + self._walk_s + _FIRST_PAUSE_S
        self._stays_until_s: float = self._rested_s + self._random.uniform(*_STAY_S)

    def _walk(self, start_s: float, start: Sequence[float], end: Sequence[float]) -> Curve:
        return Curve.through([(start_s, *start), (start_s + self._walk_s, *end)])


def _checked(action: str) -> str:
    if action not in MOVEMENTS:
        raise KinetraceError(
            f"The simulated performer cannot do {action!r}. It can do: {', '.join(MOVEMENTS)}."
        )
    return action
