"""A finished model tried on labelled data: clips are named, and recordings are played through."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kinetrace.core.errors import KinetraceError
from kinetrace.core.evaluation.reports import summarise
from kinetrace.core.evaluation.scoring import EventScore, score_events
from kinetrace.core.events import NOTHING, Event, Label
from kinetrace.core.models.model import Model
from kinetrace.core.parallel import map_on_all_cores
from kinetrace.core.progress import Progress
from kinetrace.core.recognition.recognizer import Recognizer
from kinetrace.core.recognition.steps import Tuning
from kinetrace.core.training.examples import Example
from kinetrace.core.training.reading.takes import takes_of


@dataclass(frozen=True, slots=True)
class Trial:
    """answers: the true and the given label of each action. events: of the recordings, if any.
    nobody_found: the files whose actions count as wrong for that reason.
    """

    answers: list[tuple[str, str]]
    events: EventScore | None
    nobody_found: tuple[Path, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not self.answers and self.events is None

    def summary(self) -> dict[str, Any]:
        summary = summarise(self.answers, "the given model")
        summary["nobody_found"] = list(map(str, self.nobody_found))
        if score := self.events:
            names = ("precision", "recall", "f1", "median_delay_s", "false_per_minute")
            summary |= {name: getattr(score, name) for name in (*names, "events", "duration_s")}
        return summary


def try_model(
    model: Model,
    examples: Sequence[Example],
    tuning: Tuning,
    progress: Progress,
    on_error: Callable[[KinetraceError], None],
    cache: Path | None = None,
) -> Trial:
    def attempt(example: Example) -> Trial | KinetraceError:
        try:
            if not example.is_trimmed or example.labels[0].label == NOTHING:
                return _play(model, example, tuning)
            take = takes_of(example, cache)[0]
            model.check_suits(take.modality)
            if not (samples := take.action_samples()):
                return Trial([(take.label, NOTHING)], None, (example.path,))
            return Trial([(take.label, model.classify(samples).label)], None)
        except KinetraceError as error:
            return error.about(example.path)

    answers, scores, unseen = [], [], list[Path]()
    for result in map_on_all_cores(attempt, examples, "Testing", progress):
        if isinstance(result, KinetraceError):
            on_error(result)
        else:
            answers += result.answers
            unseen += result.nobody_found
            scores += [result.events] if result.events else []
    return Trial(answers, sum(scores, EventScore()) if scores else None, tuple(unseen))


def _play(model: Model, example: Example, tuning: Tuning) -> Trial:
    recognizer = Recognizer(model, tuning)
    events = sorted(recognizer.events(example.sampled()), key=lambda one: one.start + one.end)
    actions = [label for label in example.labels if label.label != NOTHING]
    middles = [(event.start + event.end) / 2 for event in events]
    answers = [(action.label, _answer(action, events, middles)) for action in actions]
    unseen = (example.path,) if actions and not recognizer.has_seen_anyone else ()
    return Trial(answers, score_events(events, actions, recognizer.time), unseen)


def _answer(action: Label, events: Sequence[Event], middles: Sequence[float]) -> str:
    within = events[bisect_left(middles, action.start) : bisect_left(middles, action.end + 1e-9)]
    given = [event.label for event in within] or [NOTHING]
    return action.label if action.label in given else given[0]
