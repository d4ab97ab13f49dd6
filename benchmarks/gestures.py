"""Strangers' control gestures and everyday movement, played as streams at the default settings.

    python -m benchmarks.gestures DATA MODEL

MODEL must have been trained without the people of `--fold` (scripts/train_control_gestures.py).
Skeletons become capsule bodies in generated rooms for a depth model, and projected landmarks for a
colour one. A gesture is found if it gives its one event and no other gesture.
"""

import argparse
import pickle
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from kinetrace.core import Event, Frame, Modality, Model, Tuning, load_model
from kinetrace.core.evaluation.scoring import EventScore, score_events
from kinetrace.core.events import BODY_MOVEMENTS, GestureKind, Label
from kinetrace.core.recognition.gestures import play
from kinetrace.core.representation.landmarks.layout import HAND, LEFT, RIGHT
from kinetrace.core.training.reading.observations import Observed, read_observations
from kinetrace.core.training.reading.takes import takes_of
from kinetrace.devices import open_source
from staging import Conditions
from staging.capsules import CapsuleVideo
from staging.control import corpus
from staging.control.cameras import in_space, projected
from staging.control.corpus import Clip
from staging.control.targets import EITHER
from staging.skeletons import RATE_HZ

EVERYDAY = ("cad60", "reactidle", "everyday")
_LOOSE_S = 0.5  # The ranges of pose-streams mark a part of each stroke
_MSRC_EVERY, _MSRC_FRAMES = 3, 450  # Its recordings repeat one motion ten times


@dataclass(frozen=True, slots=True)
class Stream:
    clip: Clip
    observed: Observed
    duration_s: float


def _frames(clip: Clip, modality: Modality, seed: int) -> Iterable[Frame]:
    rng = np.random.default_rng(seed)
    if clip.joints_mm is not None and modality is Modality.DEPTH:
        conditions = Conditions(fps=RATE_HZ, distance_mm=rng.uniform(2400, 3200))
        return CapsuleVideo(clip.joints_mm, conditions, seed).in_room()
    return (clip.track or projected(clip.joints_mm, rng)).frames()


def streams(data: Path, modality: Modality, fold: int, cache: Path | None) -> Iterator[Stream]:
    clips = [c for c in corpus.skeleton_clips(data) if c.set_name not in ("utd-mhad", "kard")]
    examples = []
    if modality is Modality.COLOR:
        clips += corpus.stream_clips(data)
        examples = corpus.recorded_examples(data, modality)
    recorded = [
        Clip(name, each.labels[0].subject, each.labels, name=each.path.stem)
        for name, each in examples
    ]
    folds = corpus.folds_of(clips + recorded)
    for seed, (clip, own) in enumerate(zip(clips, folds, strict=False)):
        if own != fold or (clip.set_name == "msrc12" and seed % _MSRC_EVERY):
            continue
        if clip.set_name == "msrc12":
            labels = tuple(each for each in clip.labels if each.end < _MSRC_FRAMES / RATE_HZ)
            clip = replace(clip, joints_mm=clip.joints_mm[:_MSRC_FRAMES], labels=labels)
        yield _stream(clip, _frames(clip, modality, seed))
    for clip, (_, example), own in zip(recorded, examples, folds[len(clips) :], strict=True):
        if own == fold:
            take = takes_of(example, cache)[0]
            yield Stream(clip, Observed(modality, 1, (take.observations,)), take.end)
    for path in sorted((data / "everyday").rglob("*.mp4")) * (modality is Modality.COLOR):
        set_name = "signs" if path.parent.name == "signs" else "everyday"
        with open_source(path) as source:
            yield _stream(Clip(set_name, "", (Label(0, np.inf, path.stem),)), source)


def _stream(clip: Clip, frames: Iterable[Frame]) -> Stream:
    times = [0.0]
    observed = read_observations(frames, lambda time: times.append(time) is None)
    return Stream(clip, observed, times[-1])


def events_of(stream: Stream, model: Model, tuning: Tuning) -> list[Event]:
    people = [each for each in stream.observed.people if each]
    events = [event for person in people for event in play(model, person, tuning)]
    return sorted(events, key=lambda event: event.at)


def report(played: Sequence[tuple[Stream, list[Event]]], model: Model) -> None:
    right, wrong = defaultdict(list), defaultdict(Counter)
    false, minutes, swipes = defaultdict(Counter), Counter(), EventScore()
    for stream, all_events in played:
        clip, names = stream.clip, corpus.NAMES.get(stream.clip.set_name, {})
        events = [event for event in all_events if event.label not in BODY_MOVEMENTS]
        if clip.set_name in EVERYDAY:
            false[clip.set_name].update(event.label for event in events)
            minutes[clip.set_name] += stream.duration_s / 60
            continue
        if clip.set_name == "pose-streams":
            swipes += _swipe_score(stream, events)
        for label in clip.labels:
            slack_s = _LOOSE_S * (clip.set_name == "pose-streams")
            given = [
                event.label
                for event in events
                if len(clip.labels) == 1
                or label.start - slack_s <= (event.start + event.end) / 2 <= label.end + slack_s
            ]
            name = names.get(label.label, "")
            is_described = label.label in model.labels
            is_described |= model.modality is Modality.DEPTH and clip.is_described
            if name.startswith(EITHER) or (is_described and not name):
                continue
            row = f"{clip.set_name}: {name or 'silent on other motions'}"
            right[row].append(len(given) == 1 and given[0].startswith(name) if name else not given)
            if not right[row][-1]:
                wrong[row][
                    f"{'' if name else label.label[-12:] + ' as '}{'+'.join(given) or 'none'}"
                ] += 1
    for row, answers in sorted(right.items()):
        mistakes = ", ".join(f"{what} {count}" for what, count in wrong[row].most_common(7))
        print(f"{row}: {sum(answers)} of {len(answers)}", f"({mistakes})" if mistakes else "")
    for set_name, counts in false.items():
        print(
            f"{set_name}: {counts.total()} false events in {minutes[set_name]:.1f} minutes",
            dict(counts),
        )
    if swipes.actions:
        print(f"pose-streams: swipes' event F1 {swipes.f1:.3f} over {swipes.actions}")
    _report_delays(played, model)


def _swipe_score(stream: Stream, events: Sequence[Event]) -> EventScore:
    labels = [
        replace(each, start=each.start - _LOOSE_S, end=each.end + _LOOSE_S)
        for each in stream.clip.gestures
        if each.label.startswith("swipe")
    ]
    return score_events(
        [e for e in events if e.label.startswith("swipe")], labels, stream.duration_s
    )


def _report_delays(played: Sequence[tuple[Stream, list[Event]]], model: Model) -> None:
    """On Kinder-Gator, where a gesture lasts while a hand is well above where it hangs."""
    delays_s = defaultdict(list)
    for stream, events in played:
        clip = stream.clip
        if clip.set_name == "kinder-gator" and len(events) == len(clip.gestures) == 1:
            heights = (
                in_space(clip.joints_mm).poses()[:, [LEFT + HAND + 1, RIGHT + HAND + 1]].max(axis=1)
            )
            up = np.flatnonzero(heights > heights.max() - 0.7) / RATE_HZ
            if events[0].label.startswith(clip.gestures[0].label):
                is_one_off = model.kinds[events[0].label] is GestureKind.ONE_OFF
                delays_s[is_one_off].append(events[0].at - up[-1 if is_one_off else 0])
    for is_one_off, found in delays_s.items():
        since = "a one-off gesture ends" if is_one_off else "a held or repeated one begins"
        print(f"median delay after {since}: {statistics.median(found):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("--fold", type=int, default=1)
    parser.add_argument("--all", action="store_true", help="switch every label on")
    parser.add_argument("--cache", type=Path, help="a folder for the tracked streams")
    options = parser.parse_args()
    model = load_model(options.model)
    kept = options.cache and options.cache / f"gestures-{model.modality}-{options.fold}.pickle"
    if kept and kept.exists():
        tracked = pickle.loads(kept.read_bytes())
    else:
        tracked = list(streams(options.data, model.modality, options.fold, options.cache))
        if kept:
            kept.write_bytes(pickle.dumps(tracked))
    tuning = Tuning(gestures="all" if options.all else None)
    report([(stream, events_of(stream, model, tuning)) for stream in tracked], model)


if __name__ == "__main__":
    main()
