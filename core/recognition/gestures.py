"""One person's gestures: from their samples to events."""

from collections.abc import Iterable

from kinetrace.core.events import Event, Guess
from kinetrace.core.models.model import Model
from kinetrace.core.recognition.spotting.spotter import Spotter
from kinetrace.core.recognition.steps import Tuning
from kinetrace.core.representation.sampler import Sampler
from kinetrace.core.representation.samples import Observation, Sample


class GestureReader:
    """Gives every candidate event, however low it scores, so that no setting changes another."""

    def __init__(self, model: Model) -> None:
        self._spotter = Spotter(model)

    @property
    def provisional(self) -> Guess | None:
        return self._spotter.provisional

    @property
    def top(self) -> tuple[Guess, ...]:
        return self._spotter.top

    @property
    def holding(self) -> Guess | None:
        return None

    def step(self, sample: Sample) -> list[Event]:
        return self._spotter.step(sample)

    def finish(self, time: float) -> list[Event]:
        """Decide what is undecided, and forget the samples."""
        return self._spotter.finish(time)


def play(
    model: Model, observations: Iterable[Observation], tuning: Tuning | None = None
) -> list[Event]:
    """The events that the recogniser gives for one person who has already been tracked."""
    tuning = tuning or Tuning()
    sampler, reader, events = Sampler(model.modality), GestureReader(model), []
    for observation in observations:
        if sampler.is_broken(observation.time, observation.track):
            events += reader.finish(sampler.time)
        if sample := sampler.step(observation, threshold_mm=tuning.motion_threshold_mm):
            events += reader.step(sample)
    events += reader.finish(sampler.time)
    enabled, least_score = tuning.enabled_labels(model), tuning.least_score
    return [event for event in events if event.label in enabled and event.score >= least_score]
