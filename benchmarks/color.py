"""Colour-only recognition: clips, events and hard conditions.

    python -m benchmarks.color DATA [--rows events conditions ...] [--model MODEL]

Each tested person is recognised by a model trained on the other people's colour clips, unless
--model gives one. That model must not have been trained on the tested people.
"""

import argparse
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.color_scenes import CONDITIONS, noisy, under
from kinetrace.core.evaluation.reports import classify_take
from kinetrace.core.evaluation.scoring import EventScore, score_events
from kinetrace.core.events import Label
from kinetrace.core.frame import Frame, Modality
from kinetrace.core.models.file import load_model
from kinetrace.core.models.model import Model
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.recognition.recognizer import Recognizer
from kinetrace.core.training.examples import Example
from kinetrace.core.training.fitting import train
from kinetrace.core.training.reading.takes import Take, read_takes
from kinetrace.devices.datasets import load_examples
from kinetrace.devices.simulation import ACTIONS, SimulatedSource
from kinetrace.devices.source import SourceOptions

FPS = 15


def join(examples: Sequence[Example], pause_s: float, seed: int) -> tuple[list[Frame], list[Label]]:
    """The clips in a shuffled order with hard cuts, each one's last picture held for the pause."""
    pictures: list[np.ndarray | None] = []
    labels = []
    for index in np.random.default_rng(seed).permutation(len(examples)).tolist():
        start_s = len(pictures) / FPS
        pictures += [frame.color for frame in examples[index].read()]
        labels.append(Label(start_s, len(pictures) / FPS, examples[index].labels[0].label))
        pictures += pictures[-1:] * round(pause_s * FPS)
    return [Frame(n / FPS, color=picture) for n, picture in enumerate(pictures)], labels


def play(model: Model, frames: Iterable[Frame], labels: Sequence[Label]) -> EventScore:
    recognizer = Recognizer(model)
    return score_events(list(recognizer.events(frames)), labels, recognizer.time)


class Bench:
    def __init__(self, data: Path, people: Sequence[str], model: Path | None) -> None:
        self._data, self._people = data, people
        self._given = load_model(model) if model else None
        self._examples = load_examples([data / "utd-mhad-rgb"], SourceOptions()).examples
        self._takes: list[Take] = []
        self._models: dict[str, Model] = {}

    def clips(self) -> None:
        """Trimmed real clips, named."""
        for person in self._people:
            model = self._model_for(person)
            takes = [take for take in self._all_takes() if take.subject == person]
            answers = [(take.label, classify_take(model, take).label) for take in takes]
            wrong = [f"{truth} as {given}" for truth, given in answers if truth != given]
            print(f"person {person}: {len(takes) - len(wrong)} of {len(takes)}", *wrong, sep="; ")

    def events(self) -> None:
        """Real clips joined into recordings."""
        for pause_s in (0.0, 1.0):
            total = EventScore()
            for person in self._people:
                score = play(self._model_for(person), *self._recording(person, pause_s))
                _report(f"pauses of {pause_s:.0f} s, person {person}", score)
                total += score
            _report(f"pauses of {pause_s:.0f} s, all", total)

    def conditions(self) -> None:
        """The same recordings, altered."""
        totals = dict.fromkeys(CONDITIONS, EventScore())
        for person in self._people:
            frames, labels = self._recording(person, 1.0)
            for name, condition in CONDITIONS.items():
                totals[name] += play(self._model_for(person), under(condition, frames), labels)
        for name, total in totals.items():
            _report(name, total)

    def quiet(self) -> None:
        """Events in 20 s without a gesture, under each condition."""
        model = self._given or load_model(modality=Modality.COLOR)
        for scene, picture in self._still_pictures().items():
            still = [Frame(n / FPS, color=picture) for n in range(20 * FPS)]
            counts = {
                name: play(model, under(condition, under(noisy, still)), ()).events
                for name, condition in CONDITIONS.items()
            }
            print(f"{scene}: {counts}")

    def simulated(self) -> None:
        """The simulated performer, whom no model is trained on."""
        model = self._given or load_model(modality=Modality.COLOR)
        actions = [label for label in model.labels if label in ACTIONS]
        total = EventScore()
        for seed, distance_mm in enumerate((2700, 3400)):
            source = SimulatedSource(seed, (), lens=None, distance_mm=distance_mm)
            frames, recognizer, events = islice(source, 0, None, 2), Recognizer(model), []
            for action in actions:
                for n, frame in enumerate(frames):
                    events += recognizer.step(frame).events
                    if n == FPS // 2:
                        source.perform(action)
                    elif n > FPS and frame.time > source.labels[-1].end + 1:
                        break
            print(*(event.label for event in events))
            total += score_events([*events, *recognizer.finish()], source.labels, recognizer.time)
        _report(f"simulated, {' '.join(actions)}", total)

    def _all_takes(self) -> list[Take]:
        self._takes = self._takes or read_takes(self._examples)
        return self._takes

    def _model_for(self, person: str) -> Model:
        if not self._given and person not in self._models:
            others = [take for take in self._all_takes() if take.subject != person]
            self._models[person] = train(others, Recipe())
        return self._given or self._models[person]

    def _recording(self, person: str, pause_s: float) -> tuple[list[Frame], list[Label]]:
        own = [example for example in self._examples if example.labels[0].subject == person]
        return join(own, pause_s, int(person))

    def _still_pictures(self) -> dict[str, np.ndarray]:
        person = next(iter(self._examples[0].read())).color
        desk = cv2.imread(str(min((self._data / "formats/tum/rgb").iterdir())))
        assert person is not None and desk is not None
        room = person.copy()
        room[:, 260:400] = person[:, 259:119:-1]
        return {"still person": person, "empty room": room, "empty desk": desk[..., ::-1].copy()}


def _report(name: str, score: EventScore) -> None:
    print(
        f"{name:28} F1 {score.f1:.3f}  precision {score.precision:.2f}  "
        f"recall {score.recall:.2f}  of {score.actions} actions",
        flush=True,
    )


def main() -> None:
    rows = ("clips", "events", "conditions", "quiet", "simulated")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", nargs="+", choices=rows, default=rows)
    parser.add_argument("--people", nargs="+", default=("1", "3", "5", "7"))
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_args()
    cv2.setNumThreads(0)
    bench = Bench(arguments.data, arguments.people, arguments.model)
    with threadpool_limits(1):
        for row in arguments.rows:
            measure = getattr(bench, row)
            print(f"\n{measure.__doc__}")
            measure()


if __name__ == "__main__":
    main()
