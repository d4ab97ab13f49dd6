"""What the recogniser is told, and what it tells."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Event, Guess
from kinetrace.core.limits import MAX_PEOPLE
from kinetrace.core.models.model import Model
from kinetrace.core.models.scores import USUAL_LEAST_SCORE
from kinetrace.core.people import Person, Sighting, Zone
from kinetrace.core.representation.motion.history import DEFAULT_DECAY_S, DEFAULT_THRESHOLD_MM
from kinetrace.core.representation.motion.jitter import DEFAULT_JITTER_PX
from kinetrace.core.representation.motion.moments import log_hu_moments
from kinetrace.core.representation.motion.placement import GRID

NO_HISTORY = np.zeros((3, GRID, GRID), np.uint8)
_LEAST_SCORES = (0.75, USUAL_LEAST_SCORE, 0.05)  # At the lowest, middle and highest sensitivity


@dataclass(frozen=True, slots=True)
class Tuning:
    """What a user may adjust while recognising.

    sensitivity: from 0 (only sure events) to 1 (more events, and more false ones). It only adds
        or removes events: those of any sensitivity are those of 1 that reach `least_score`.
    disabled_labels: these actions give no event, rather than the next best label.
    jitter_px: the jitter filter's radius in a 1200x900 frame; it is scaled to the real one.
    motion_threshold_mm: how far a surface must move to enter the motion history.
    decay_s: how long motion takes to fade from the projections.
    posture_events: also give an event, such as "posture:walk", whenever the posture changes.
    gestures: the labels that are switched on: None for the model's defaults, "all", or these.
    max_people, zone: whom to follow.
    extra_labels: switched on besides `gestures`, in whichever model has them.
    """

    sensitivity: float = 0.5
    disabled_labels: frozenset[str] = frozenset()
    jitter_px: float = DEFAULT_JITTER_PX
    motion_threshold_mm: float = DEFAULT_THRESHOLD_MM
    decay_s: float = DEFAULT_DECAY_S
    posture_events: bool = False
    gestures: Collection[str] | Literal["all"] | None = None
    max_people: int = MAX_PEOPLE
    zone: Zone | None = None
    extra_labels: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        if not 1 <= self.max_people <= MAX_PEOPLE:
            raise KinetraceError(
                f"From 1 to {MAX_PEOPLE} people can be followed, not {self.max_people}.",
                settings=("people",),
            )
        if self.gestures is not None and self.gestures != "all":
            names = [self.gestures] if isinstance(self.gestures, str) else self.gestures
            object.__setattr__(self, "gestures", frozenset(names))

    @property
    def least_score(self) -> float:
        """What an event must score."""
        return float(np.interp(self.sensitivity, (0, 0.5, 1), _LEAST_SCORES))

    def enabled_labels(self, model: Model) -> frozenset[str]:
        """The model's labels that give events."""
        chosen = model.default_labels if self.gestures is None else self.gestures
        labels = frozenset(model.labels)
        wanted = labels if chosen == "all" else self.extra_labels.union(chosen)
        return (labels & wanted) - self.disabled_labels


@dataclass(frozen=True, slots=True)
class PersonStep:
    """One person after one frame; `Step` explains the fields that it shares.

    person: as last seen, if they are hidden for the moment.
    in_control: keys, mouse, MIDI and the large label follow them. True of exactly one person.
    holding: the held pose or repeated movement that has given its event and still lasts.
    """

    number: int
    person: Person
    is_hidden: bool = False
    in_control: bool = False
    provisional: Guess | None = None
    top: tuple[Guess, ...] = ()
    holding: str | None = None
    posture: str | None = None
    energy: float = 0.0
    projections: np.ndarray = field(default_factory=lambda: NO_HISTORY)
    anchor_px: tuple[float, float] | None = None

    @property
    def hu_moments(self) -> np.ndarray:
        return log_hu_moments(self.projections)


@dataclass(frozen=True, slots=True)
class Step:
    """What is known after one frame. It never changes, so another thread may read it.

    events: everybody's actions that were decided at this frame.
    people: everybody from entering to leaving, by number.
    size: the picture's width and height.

    The other fields describe the person in control:

    provisional: the action that seems to be under way.
    top: the best scores, highest first; empty while nothing moves.
    sighting: the person, looked for about 15 times a second.
    anchor_px, anchor_radius_px: the jitter filter's held centre and its dead band.
    energy: 0 when still, about 1 in a brisk arm gesture.
    projections: uint8 (3, 64, 64), the motion history on XY, YZ and XZ. It advances about 15 times
        a second, and is the same array in between. In colour, YZ and XZ are estimated.
    posture: None until someone has been seen for a moment.
    """

    time: float
    events: tuple[Event, ...]
    provisional: Guess | None
    top: tuple[Guess, ...]
    sighting: Sighting
    anchor_px: tuple[float, float] | None
    anchor_radius_px: float
    energy: float
    projections: np.ndarray
    posture: str | None = None
    people: tuple[PersonStep, ...] = ()
    size: tuple[int, int] = (0, 0)

    @property
    def hu_moments(self) -> np.ndarray:
        """The (3, 7) log Hu moments of the projections."""
        return log_hu_moments(self.projections)
