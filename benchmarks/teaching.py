"""How well, and how quickly, a few takes of one's own gestures are learned.

    python -m benchmarks.teaching spotting DATA/utd-mhad --people 3 7 --mistakes
    python -m benchmarks.teaching speed

spotting: one real person's clips are joined into continuous recordings in generated rooms. Eight
gestures are taught from two takes each, and spotted in the third among four untaught actions.
Each recording has a room and a standing place of its own.

speed: the Train screen's work on ten simulated gestures of three takes, and one of nothing.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from pathlib import Path

import numpy as np

from kinetrace.app.project import Project
from kinetrace.app.teaching.guide import NOTHING_S
from kinetrace.app.teaching.training import (
    KnownTakes,
    for_one_model,
    read_in_advance,
    read_project,
    teach,
)
from kinetrace.core import Recognizer, Tuning
from kinetrace.core.errors import KinetraceError
from kinetrace.core.evaluation.scoring import EventScore, match_events, score_events
from kinetrace.core.events import NOTHING, Event, Label
from kinetrace.core.labels import labels_path, write_labels
from kinetrace.core.models.file import load_model
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.training.examples import Example
from kinetrace.core.training.fitting import train
from kinetrace.core.training.reading.takes import read_takes
from kinetrace.devices.datasets import load_examples
from kinetrace.devices.recorder import Recorder
from kinetrace.devices.simulation import ROUTINE, SimulatedSource
from staging import (
    Clip,
    Conditions,
    StagedRecording,
    in_playable_order,
    stage,
)
from staging.clip import ENDS_SEATED, STARTS_SEATED

SIMILAR = ("circle_clockwise", "circle_counterclockwise", "wave", "knock", "catch")
TAUGHT_COUNT, UNTAUGHT_COUNT = 8, 4
TAKES = (1, 2, 3)
TIMED_GESTURES = ROUTINE[:10]


@dataclass(frozen=True)
class Trial:
    person: str
    seed: int
    held_out: int
    taught: tuple[str, ...]
    untaught: tuple[str, ...]


def choose_actions(
    known: set[str], taught: Sequence[str], untaught: Sequence[str], seed: int
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The named actions, filled up to eight and four with others drawn by the seed."""
    if unknown := {*taught, *untaught} - known:
        raise KinetraceError(f"No clips of {', '.join(unknown)}. There are: {sorted(known)}.")
    if both := set(taught) & set(untaught):
        raise KinetraceError(f"{', '.join(both)} cannot be both taught and untaught.")
    spare = sorted(known - {*taught, *untaught, ENDS_SEATED, STARTS_SEATED})
    drawn = iter(np.random.default_rng(seed).permutation(spare).tolist())
    return (
        (*taught, *islice(drawn, max(0, TAUGHT_COUNT - len(taught)))),
        (*untaught, *islice(drawn, max(0, UNTAUGHT_COUNT - len(untaught)))),
    )


def staged(clips: Sequence[Example], trial: Trial, take: int, fps: float) -> StagedRecording:
    actions = trial.taught + (trial.untaught if take == trial.held_out else ())
    chosen = [
        Clip.from_example(clip)
        for clip in clips
        if clip.take_number == take
        and clip.labels[0].subject == trial.person
        and clip.labels[0].label in actions
    ]
    if len(chosen) < len(actions):
        raise KinetraceError(f"Person {trial.person} lacks take {take} of some of {actions}.")
    seed = 1000 * trial.seed + 10 * int(trial.person) + take
    random = np.random.default_rng(seed)
    conditions = Conditions(
        distance_mm=random.uniform(2700, 3100),
        offset_mm=random.uniform(-200, 200),
        tilt_deg=random.uniform(-2, 6),
        fps=fps,
    )
    return stage(in_playable_order(chosen, seed), conditions, seed)


def mistakes(
    events: Sequence[Event], labels: Sequence[Label], taught: Sequence[str]
) -> Iterator[str]:
    matches = match_events(events, labels)
    unanswered = [label for label in labels if label.label in taught and label not in matches]
    for event in (event for event, match in zip(events, matches, strict=True) if match is None):
        middle = (event.start + event.end) / 2
        truth = next((label for label in labels if label.start <= middle <= label.end), None)
        if truth is None:
            what = "a pause"
        elif truth in unanswered:
            what = truth.label
            unanswered.remove(truth)
        else:
            what = f"{truth.label}, {'again' if truth.label in taught else 'untaught'},"
        yield f"{event.start:5.1f} s  {what} as {event.label} ({event.score:.2f})"
    yield from (f"{label.start:5.1f} s  {label.label} missed" for label in unanswered)


def measure_spotting(options: argparse.Namespace) -> None:
    clips = load_examples([options.folder]).examples
    known = {clip.labels[0].label for clip in clips}
    total = EventScore()
    for person, seed, held_out in product(options.people, options.seed, options.held_out):
        actions = choose_actions(known, options.taught, options.untaught, seed)
        trial = Trial(person, seed, held_out, *actions)
        recordings = {take: staged(clips, trial, take, options.fps) for take in TAKES}
        tested = recordings.pop(held_out)
        lessons = [
            Example(Path(f"take {take}"), recording.__iter__, recording.labels)
            for take, recording in recordings.items()
        ]
        model = train(read_takes(lessons), Recipe(seed=seed))
        events = list(Recognizer(model, Tuning(sensitivity=options.sensitivity)).events(tested))
        wanted = [label for label in tested.labels if label.label in trial.taught]
        score = score_events(events, wanted, tested.duration_s)
        total += score
        print(f"person {person}, seed {seed}, take {held_out}: {in_words(score)}", flush=True)
        if options.mistakes:
            print(f"  taught {' '.join(trial.taught)}; untaught {' '.join(trial.untaught)}")
            for line in mistakes(events, tested.labels, trial.taught):
                print(f"  {line}")
    print(f"in all: {in_words(total)}")


def in_words(score: EventScore) -> str:
    delay = "" if score.median_delay_s is None else f", delay {score.median_delay_s:.2f} s"
    return (
        f"F1 {score.f1:.3f} (precision {score.precision:.3f}, recall {score.recall:.3f}, "
        f"{score.actions} gestures{delay})"
    )


def record_takes(project: Project) -> None:
    """One file for each take, as the Record screen leaves them."""
    performer = SimulatedSource(actions=(), color=False)
    frames = iter(performer)
    for _, gesture in product(TAKES, TIMED_GESTURES):
        with Recorder(project.new_recording_path(gesture)) as recorder:
            for frame in islice(frames, 30):
                recorder.write(frame)
            performer.perform(gesture)
            for frame in frames:
                recorder.write(frame)
                if frame.time > performer.labels[-1].end + 1:
                    break
        label, zero = performer.labels[-1], recorder.start_time or 0.0
        label = replace(label, start=label.start - zero, end=label.end - zero)
        write_labels(labels_path(recorder.path), [label])
    with Recorder(project.new_recording_path(NOTHING)) as recorder:
        for frame in islice(frames, round(30 * NOTHING_S)):
            recorder.write(frame)
    write_labels(labels_path(recorder.path), [Label(0, recorder.duration_s, NOTHING)])


def measure_speed(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        cold, guided = Project(Path(folder, "cold")), Project(Path(folder, "guided"))
        cold.folder.mkdir()
        record_takes(cold)
        shutil.copytree(cold.folder, guided.folder)
        time_teaching("from unread recordings", cold, {})
        # As the guide reads each take while the next is recorded, which leaves only the last.
        known: KnownTakes = {}
        recordings = sorted(guided.folder.rglob("*.mkv"), key=os.path.getmtime)
        for recording in recordings[:-2] + recordings[-1:]:
            read_in_advance(guided, recording, known)
        time_teaching("after the last guided take", guided, known)


def time_teaching(name: str, project: Project, known: KnownTakes) -> None:
    began = time.perf_counter(), time.process_time()
    teach(project, for_one_model(read_project(project, known=known)), Recipe())
    load_model(project.model_path)
    wall_s, cpu_s = time.perf_counter() - began[0], time.process_time() - began[1]
    print(f"{name}: {wall_s:.1f} s to a live model ({cpu_s:.1f} s of CPU time)")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    spotting, speed = commands.add_parser("spotting"), commands.add_parser("speed")
    spotting.set_defaults(measure=measure_spotting)
    add = spotting.add_argument
    add("folder", type=Path, help="UTD-MHAD's depth clips")
    add("--people", nargs="+", required=True, metavar="N")
    add("--seed", nargs="+", type=int, default=[0], help="each draws other rooms and actions")
    add("--held-out", nargs="+", type=int, choices=TAKES, default=[3], help="the take to test on")
    add("--taught", nargs="*", default=SIMILAR, metavar="ACTION", help="filled up to eight")
    add("--untaught", nargs="*", default=(), metavar="ACTION", help="filled up to four")
    add("--fps", type=float, default=30)
    add("--sensitivity", type=float, default=Tuning().sensitivity)
    add("--mistakes", action="store_true", help="list the actions and every mistake")
    speed.set_defaults(measure=measure_speed)
    return parser.parse_args()


if __name__ == "__main__":
    try:
        chosen = parse_options()
        chosen.measure(chosen)
    except KinetraceError as error:
        raise SystemExit(error) from None
