"""Scores a model as it is used: real clips, joined and staged in noisy generated rooms.

    python -m benchmarks.continuous MODEL DATA/msr-action3d:2,4 DATA/utd-mhad:3

Name only people whom the model was not trained on. One recording is one take of each action by
one person, in a room of its own; every row stages the same clips in the same rooms. Actions that
the model does not know appear in the row `untaught` alone.
"""

import argparse
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass, replace
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from rich.console import Console
from rich.progress import track
from threadpoolctl import threadpool_limits

from kinetrace.core import Recognizer, Tuning, load_model
from kinetrace.core.errors import KinetraceError
from kinetrace.core.evaluation.scoring import EventScore, match_events, score_events
from kinetrace.core.events import Event, Label
from kinetrace.core.training.examples import Example
from kinetrace.devices.datasets import load_examples
from kinetrace.devices.datasets.synonyms import with_known_names
from staging import (
    Clip,
    Conditions,
    StagedRecording,
    Visitor,
    empty_room,
    in_playable_order,
    stage,
    stand_about,
)

# What each row changes. Offsets and turns go to alternate sides from one recording to the next.
BASELINE = "pauses"
MAIN: dict[str, dict[str, Any]] = {BASELINE: {}, "no-pauses": {"pause_s": (0, 0)}}
CONDITIONS: dict[str, dict[str, Any]] = {
    "near-2.2m": {"distance_mm": 2200},
    "far-4m": {"distance_mm": 4000},
    "off-centre-0.8m": {"offset_mm": 800},
    "body-70%": {"body_scale": 0.7},
    "body-115%": {"body_scale": 1.15},
    "160x120": {"resolution": (160, 120)},
    "640x480": {"resolution": (640, 480)},
    "wide-90deg": {"resolution": (424, 240), "field_of_view_deg": 90},
    "10fps": {"fps": 10},
    "60fps": {"fps": 60},
    "dropped-30%": {"dropped_share": 0.3},
    "slow-0.7x": {"speed": 0.7},
    "fast-1.4x": {"speed": 1.4},
    "turned-30deg": {"turn_deg": 30},
    "left-handed": {"left_handed": True},
    "tilt-down-20deg": {"tilt_deg": 20},
    "tilt-up-15deg": {"tilt_deg": -15},
}
UPSETS: dict[str, dict[str, Any]] = {
    "near-wall": {"wall_gap_mm": 450},
    "enters-and-leaves": {"enters": True, "leaves": True},
    "visitor-behind": {"visitor": Visitor.BEHIND},
    "visitor-beside": {"visitor": Visitor.BESIDE},
    "knocked": {"knock_at_s": 5},
    "chair-moved": {"chair_moves_at_s": 5},
}
CHANGES = MAIN | CONDITIONS | UPSETS
STANDING, EMPTY, UNTAUGHT = QUIET = ("standing", "empty", "untaught")
GROUPS = {"main": MAIN, "conditions": CONDITIONS, "upsets": UPSETS, "quiet": QUIET}
ROWS = (*CHANGES, *QUIET)

_model = cache(load_model)


@dataclass(frozen=True)
class Job:
    """The clips of one recording, and the rows to stage them for."""

    paths: tuple[Path, ...]
    rows: tuple[str, ...]
    seed: int
    quiet_s: float = 0.0


@dataclass(frozen=True)
class Outcome:
    row: str
    events: list[Event]
    labels: tuple[Label, ...]
    duration_s: float


def run(job: Job, model_path: Path, tuning: Tuning, fps: float) -> list[Outcome]:
    cv2.setNumThreads(1)
    threadpool_limits(1)
    examples = map(with_known_names, load_examples(job.paths).examples)
    clips = in_playable_order([Clip.from_example(example) for example in examples], job.seed)
    outcomes = []
    for row in job.rows:
        recording = _recording(row, clips, job, fps)
        recognizer = Recognizer(_model(model_path), tuning)
        events = [event for frame in recording for event in recognizer.step(frame).events]
        events += recognizer.finish()
        outcomes.append(Outcome(row, events, recording.labels, recording.duration_s))
    return outcomes


def _recording(row: str, clips: Sequence[Clip], job: Job, fps: float) -> StagedRecording:
    random = np.random.default_rng(job.seed)
    usual = Conditions(
        distance_mm=random.uniform(2700, 3100),
        offset_mm=random.uniform(0, 200),
        tilt_deg=random.uniform(-2, 6),
        roll_deg=random.uniform(-1.5, 1.5),
        fps=fps,
    )
    setup = replace(usual, **CHANGES.get(row, {}))
    if job.seed % 2:
        setup = replace(setup, offset_mm=-setup.offset_mm, turn_deg=-setup.turn_deg)
    if row == STANDING:
        return stand_about(clips[0], job.quiet_s, setup, job.seed)
    if row == EMPTY:
        return empty_room(job.quiet_s, setup, job.seed)
    return stage(clips, setup, job.seed)


def plan(options: argparse.Namespace, rows: Sequence[str]) -> list[Job]:
    known = set(_model(options.model).labels)
    if taught := known.intersection(options.untaught):
        raise KinetraceError(f"{options.model} was taught {', '.join(sorted(taught))}.")
    staged = tuple(row for row in rows if row in CHANGES)
    quiet = tuple(row for row in rows if row in (STANDING, EMPTY))
    random = np.random.default_rng(options.seed)
    known_takes, unknown_takes = [], []
    for people in options.people:
        examples = list(map(with_known_names, examples_of(people)))
        unknown = set(options.untaught) or {_label(example) for example in examples} - known
        known_takes += group_takes(
            [e for e in examples if _label(e) in known], options.share, random
        )
        unknown_takes += group_takes([e for e in examples if _label(e) in unknown], 1, random)

    first_seed = 1000 * options.seed
    jobs = [Job(paths, staged, seed) for seed, paths in enumerate(known_takes, first_seed)]
    if UNTAUGHT in rows:
        jobs += [
            Job(paths, (UNTAUGHT,), seed) for seed, paths in enumerate(unknown_takes, first_seed)
        ]
    # Stretches of about two minutes, each with another person and room.
    stretches = max(round(options.minutes / 2), 1)
    for number in range(stretches if known_takes else 0):
        paths = known_takes[number * len(known_takes) // stretches][:1]
        jobs.append(Job(paths, quiet, first_seed + number, 60 * options.minutes / stretches))
    return [job for job in jobs if job.rows]


def _label(example: Example) -> str:
    return example.labels[0].label


def examples_of(people: str) -> list[Example]:
    folder, _, names = people.rpartition(":")
    subjects = set(names.split(","))
    examples = load_examples([Path(folder)]).examples if folder else []
    if not subjects <= {example.labels[0].subject for example in examples}:
        raise KinetraceError(f"{people}: give a data set and people in it, as in FOLDER:2,4.")
    return [example for example in examples if example.labels[0].subject in subjects]


def group_takes(
    examples: Sequence[Example], share: float, random: np.random.Generator
) -> list[tuple[Path, ...]]:
    """A share of the clips, spread evenly over the actions, grouped into recordings."""
    by_action = sorted(examples, key=lambda example: (_label(example), random.random()))
    takes = defaultdict(list)
    for position in np.arange(0, len(by_action) - 1e-6, 1 / share):
        example = by_action[int(position)]
        takes[example.labels[0].subject, example.take_number].append(example.path)
    return [tuple(paths) for paths in takes.values()]


def print_scores(outcomes: dict[str, list[Outcome]]) -> None:
    scores = {
        row: sum((score_events(o.events, o.labels, o.duration_s) for o in runs), EventScore())
        for row, runs in outcomes.items()
        if row in CHANGES
    }
    if scores:
        print("| Row | Actions | Precision | Recall | F1 | F1 change | Delay, s | False a minute |")
        print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for row, score in scores.items():
        actions = sum(len(outcome.labels) for outcome in outcomes[row])
        change = f"{score.f1 - scores[BASELINE].f1:+.3f}" if BASELINE in scores else ""
        delay = "" if score.median_delay_s is None else f"{score.median_delay_s:.2f}"
        print(
            f"| {row:17} | {actions} | {score.precision:.3f} | {score.recall:.3f} "
            f"| {score.f1:.3f} | {change} | {delay} | {score.false_per_minute:.2f} |"
        )
    for row in (STANDING, EMPTY):
        if runs := outcomes.get(row):
            events, minutes = sum(len(o.events) for o in runs), sum(o.duration_s for o in runs) / 60
            print(f"{row}: {events} events in {minutes:.1f} minutes")
    if runs := outcomes.get(UNTAUGHT):
        silent = [
            not any(event.start < label.end and label.start < event.end for event in run.events)
            for run in runs
            for label in run.labels
        ]
        names = ", ".join(sorted({label.label for run in runs for label in run.labels}))
        print(f"untaught: {np.mean(silent):.1%} of {len(silent)} performances give none ({names})")


def print_mistakes(row: str, outcomes: Iterable[Outcome], most: int) -> None:
    tallies: dict[str, Counter[str]] = {k: Counter() for k in ("confused", "missed", "false")}
    for outcome in outcomes:
        matches = match_events(outcome.events, outcome.labels)
        unanswered = set(outcome.labels).difference(matches)
        for event, match in zip(outcome.events, matches, strict=True):
            if match is not None:
                continue
            middle = (event.start + event.end) / 2
            truth = next(
                (label for label in unanswered if label.start <= middle <= label.end), None
            )
            if truth is None:
                tallies["false"][event.label] += 1
            else:
                tallies["confused"][f"{truth.label} as {event.label}"] += 1
                unanswered.remove(truth)
        if row != UNTAUGHT:
            tallies["missed"].update(sorted(label.label for label in unanswered))
    for kind, tally in tallies.items():
        if tally:
            commonest = ", ".join(f"{name} {count}" for name, count in tally.most_common(most))
            print(f"{row}, {tally.total()} {kind}: {commonest}")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("model", type=Path)
    add("people", nargs="+", metavar="FOLDER:PEOPLE")
    add(
        "--rows",
        nargs="+",
        choices=[*GROUPS, *ROWS],
        default=ROWS,
        metavar="ROW",
        help=f"groups ({', '.join(GROUPS)}) or rows ({', '.join(ROWS).replace('%', '%%')})",
    )
    add("--share", type=float, default=1.0, help="of the known actions' clips (default: 1)")
    add("--untaught", nargs="+", default=[], metavar="ACTION", help="default: all that it lacks")
    add("--minutes", type=float, default=10, help="of standing and of an empty room (default: 10)")
    add("--fps", type=float, default=30, help="in rows that set none (default: 30)")
    add("--sensitivity", type=float, default=Tuning().sensitivity)
    add("--mistakes", type=int, default=0, metavar="N", help="list the N commonest of each kind")
    add("--seed", type=int, default=0, help="another number gives other rooms and orders")
    add("--workers", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if not 0 < options.share <= 1:
        parser.error("--share must be above 0 and at most 1")
    return options


def main() -> None:
    options = parse_options()
    chosen = {row for name in options.rows for row in GROUPS.get(name, [name])}
    rows = [row for row in ROWS if row in chosen]
    jobs = plan(options, rows)
    tuning = Tuning(sensitivity=options.sensitivity)
    with ProcessPoolExecutor(options.workers, get_context("spawn")) as pool:
        futures = [pool.submit(run, job, options.model, tuning, options.fps) for job in jobs]
        for done in track(
            as_completed(futures), "Staging", len(jobs), console=Console(stderr=True)
        ):
            if done.exception():
                pool.shutdown(cancel_futures=True)
                done.result()
    finished = [outcome for future in futures for outcome in future.result()]
    outcomes = {row: runs for row in rows if (runs := [o for o in finished if o.row == row])}
    print_scores(outcomes)
    if UNTAUGHT in rows and UNTAUGHT not in outcomes:
        print("untaught: none of these people's actions is new to the model")
    if options.mistakes:
        for row, runs in outcomes.items():
            print_mistakes(row, runs, options.mistakes)


if __name__ == "__main__":
    try:
        main()
    except KinetraceError as error:
        raise SystemExit(error) from None
