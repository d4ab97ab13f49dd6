"""Everything that is kept of one person, from entering to leaving."""

from dataclasses import replace

from kinetrace.core.events import Event, Guess
from kinetrace.core.frame import Modality
from kinetrace.core.models.model import Model
from kinetrace.core.people import Person
from kinetrace.core.recognition.gestures import GestureReader
from kinetrace.core.recognition.posture.reader import PostureReader
from kinetrace.core.recognition.steps import NO_HISTORY, PersonStep, Tuning
from kinetrace.core.representation.motion.estimated import EstimatedViews
from kinetrace.core.representation.motion.history import fade
from kinetrace.core.representation.sampler import Sampler
from kinetrace.core.representation.samples import Observation


class Rules:
    """A tuning, worked out for one model."""

    def __init__(self, tuning: Tuning, model: Model | None) -> None:
        self.tuning = tuning
        self._labels = tuning.enabled_labels(model) if model else frozenset()
        self._least_score = tuning.least_score

    def shows(self, guess: Guess) -> bool:
        return guess.label in self._labels

    def accepts(self, found: Event | Guess) -> bool:
        return found.label in self._labels and found.score >= self._least_score


class Visit:
    """A person's own jitter filter, motion history, gestures and posture."""

    def __init__(self, person: Person, model: Model | None, modality: Modality) -> None:
        self._person, self._model, self._modality = person, model, modality
        self._is_hidden = False
        self._restart()

    def _restart(self) -> None:
        self._sampler = Sampler(self._modality)
        self._views = EstimatedViews() if self._modality is Modality.COLOR else None
        self._gestures = GestureReader(self._model) if self._model else None
        self._postures = PostureReader(is_flat=self._modality is not Modality.DEPTH)
        self._energy, self._projections = 0.0, NO_HISTORY

    def use_model(self, model: Model | None) -> None:
        self._model, self._gestures = model, GestureReader(model) if model else None

    def step(
        self, time: float, person: Person | None, rules: Rules, radius_px: float
    ) -> list[Event]:
        """`person` is None while they are hidden."""
        self._person, self._is_hidden = person or self._person, person is None
        is_broken = self._sampler.is_broken(time, person.track if person else None)
        events = self.finish(time, rules) if is_broken else []
        if person is None:
            return events
        tuning = rules.tuning
        observation = Observation.of(person, time)
        sample = self._sampler.step(observation, radius_px, tuning.motion_threshold_mm)
        if sample is None:
            return events
        self._energy = sample.energy
        ages_s = self._sampler.motion.ages_s
        if self._views:
            ages_s = self._views.step(time, ages_s, person.landmarks)
        self._projections = fade(ages_s, float(tuning.decay_s))
        found = list(filter(rules.accepts, self._gestures.step(sample))) if self._gestures else []
        change = self._postures.step(time, person)
        if change and tuning.posture_events and change.label not in tuning.disabled_labels:
            found.append(change)
        return events + self._signed(found)

    def finish(self, time: float, rules: Rules, is_last: bool = False) -> list[Event]:
        """Decide what is undecided, because the samples so far will not be continued."""
        found = (
            self._gestures.finish(max(time, self._sampler.time), is_last) if self._gestures else []
        )
        self._restart()
        return self._signed(list(filter(rules.accepts, found)))

    def state(self, rules: Rules) -> PersonStep:
        gestures = self._gestures
        provisional, holding = (
            (gestures.provisional, gestures.holding) if gestures else (None, None)
        )
        return PersonStep(
            number=self._person.number,
            person=self._person,
            is_hidden=self._is_hidden,
            provisional=provisional if provisional and rules.shows(provisional) else None,
            top=tuple(filter(rules.shows, gestures.top)) if gestures else (),
            holding=holding.label if holding and rules.accepts(holding) else None,
            posture=self._postures.posture,
            energy=self._energy,
            projections=self._projections,
            anchor_px=None if self._is_hidden else self._sampler.anchor_px,
        )

    def _signed(self, events: list[Event]) -> list[Event]:
        return [replace(event, person=self._person.number) for event in events]
