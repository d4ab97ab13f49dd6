"""Gestures of real people who act at once in one room.

    python -m benchmarks.side_by_side MODEL DATA/utd-mhad:3,7 [--apart 1.6 1.1] [--alone]

Name two people whom the model was not trained on. In each recording both do one take of every
action, each in an order of their own. An event is right only if it has the right person too.
"""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.continuous import examples_of, group_takes
from benchmarks.crowds import WIDE, at
from kinetrace.core import Recognizer, Tuning, load_model
from kinetrace.core.evaluation.scoring import EventScore, score_events
from kinetrace.core.events import Event
from kinetrace.core.models.model import Model
from kinetrace.devices.datasets import load_examples
from kinetrace.devices.datasets.synonyms import with_known_names
from staging import Clip, Conditions, StagedRecording, in_playable_order, stage, together

_USUAL = Conditions()
_TUNING = Tuning(gestures="all")


def takes_of(people: str) -> Iterator[list[list[Clip]]]:
    """For each take, each person's clips."""
    examples = examples_of(people)
    random = np.random.default_rng(0)
    by_person = [
        sorted(group_takes([e for e in examples if e.labels[0].subject == name], 1, random))
        for name in people.rpartition(":")[2].split(",")
    ]
    for take in zip(*by_person, strict=False):
        yield [
            [Clip.from_example(with_known_names(one)) for one in load_examples(paths).examples]
            for paths in take
        ]


def on_spot(clips: Sequence[Clip], x_mm: float, behind_mm: float, seed: int) -> StagedRecording:
    spot = at(x_mm, behind_mm, pause_s=_USUAL.pause_s, margin_s=_USUAL.margin_s)
    return stage(in_playable_order(clips, seed), spot, seed)


def score(model: Model, performers: Sequence[StagedRecording]) -> tuple[EventScore, int]:
    """The score of all of them at once, and how many numbers were given out."""
    recording = together(performers, WIDE)
    spots = np.array([WIDE.viewpoint.share_of_width(*one.spot_mm) for one in performers])
    recognizer, events, performer_of = Recognizer(model, _TUNING), [], {}
    for frame in recording:
        step = recognizer.step(frame)
        events += step.events
        for one in step.people:  # A number is whose it was first, so that a swap costs events
            share = one.person.centre_px[0] / frame.size[0]
            performer_of.setdefault(one.number, int(np.abs(spots - share).argmin()))
    events += recognizer.finish()
    total = EventScore()
    for index, performer in enumerate(performers):
        own: list[Event] = [event for event in events if performer_of[event.person] == index]
        total += score_events(own, performer.labels, recording.duration_s)
    return total, len(performer_of)


def print_scores(
    model: Model, takes: Iterable[list[list[Clip]]], given: argparse.Namespace
) -> None:
    rows: dict[str, list[tuple[EventScore, int]]] = {}
    for seed, take in enumerate(takes):
        for apart_m in given.apart:
            sides = (-1, 1) if seed % 2 else (1, -1)
            pair = [
                on_spot(clips, side * 500 * apart_m, 0, 2 * seed + (side > 0))
                for clips, side in zip(take, sides, strict=True)
            ]
            rows.setdefault(f"{apart_m} m apart", []).append(score(model, pair))
            if given.alone and apart_m == given.apart[0]:
                rows.setdefault("Each alone", []).extend(score(model, [one]) for one in pair)
    print("| Row | Actions | Precision | Recall | F1 | Most numbers |\n|---|--:|--:|--:|--:|--:|")
    for row, runs in rows.items():
        total = sum((run for run, _ in runs), EventScore())
        print(
            f"| {row} | {total.actions} | {total.precision:.3f} | {total.recall:.3f} "
            f"| {total.f1:.3f} | {max(numbers for _, numbers in runs)} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", type=Path)
    parser.add_argument("people", metavar="FOLDER:A,B")
    parser.add_argument("--apart", type=float, nargs="+", default=[1.6], metavar="METRES")
    parser.add_argument("--alone", action="store_true", help="also each by themselves")
    given = parser.parse_args()
    threadpool_limits(1)
    print_scores(load_model(given.model), takes_of(given.people), given)


if __name__ == "__main__":
    main()
