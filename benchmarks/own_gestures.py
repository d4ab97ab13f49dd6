"""Gestures taught from three takes, and then played live at a webcam.

    python -m benchmarks.own_gestures DATA streams video small everyday

streams: each file of pose-streams teaches its own gestures with their first three takes.
video: each person of utd-mhad-rgb, with every fourth take held out in turn.
small: a nod, a tilt and a lifted finger, simulated on people who idle in pose-streams.
everyday: the false events of the `streams` models, on held-out people's everyday movement.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from kinetrace.core import Event, Frame, Modality, Model, Recipe, Recognizer, read_takes, train
from kinetrace.core.events import Label
from kinetrace.core.recognition.gestures import play
from kinetrace.core.training.examples import Example
from staging.control import corpus
from staging.control.cameras import Track, projected
from staging.control.small import SMALL_GESTURES, stillest, with_small_gestures
from staging.skeletons import RATE_HZ

_TAKES = 3
_IDLERS = 8
_LOOSE_S = 0.5  # The ranges of pose-streams mark a part of each stroke


def taught(track: Track, labels: Sequence[Label]) -> Model:
    return train(read_takes([Example(Path("takes"), track.frames, tuple(labels))]), Recipe())


def count_found(events: Iterable[Event], labels: Sequence[Label]) -> Counter[str]:
    waiting, counts = list(labels), Counter(takes=len(labels))
    for event in events:
        middle = (event.start + event.end) / 2
        near = (each for each in waiting if each.start - _LOOSE_S <= middle <= each.end + _LOOSE_S)
        match = next((each for each in near if each.label == event.label), None)
        counts["found" if match else "extra"] += 1
        waiting = [each for each in waiting if each is not match]
    return counts


def stream_models(data: Path, people: Sequence[str]) -> Iterator[tuple[Model, Counter[str]]]:
    for clip in corpus.stream_clips(data):
        counts = Counter(label.label for label in clip.labels)
        names = [name for name, count in counts.items() if count > _TAKES and name != "invalid"]
        if clip.person not in people or not names or clip.track is None:
            continue
        own = {name: [each for each in clip.labels if each.label == name] for name in names}
        shown = sorted(
            (each for takes in own.values() for each in takes[:_TAKES]), key=lambda each: each.start
        )
        # Training must see nothing of the other takes, not even as unlabelled movement.
        examples = [_excerpt(clip.track, each) for each in shown]
        model = train([take for take in read_takes(examples) if not take.is_presumed], Recipe())
        events = [
            e
            for e in Recognizer(model).events(clip.track.frames())
            if not count_found([e], shown)["found"]
        ]
        yield (
            model,
            count_found(events, [each for takes in own.values() for each in takes[_TAKES:]]),
        )


def _excerpt(track: Track, label: Label) -> Example:
    def frames() -> Iterator[Frame]:
        return (frame for frame in track.frames() if label.start - 3 < frame.time < label.end + 0.8)

    return Example(Path("take"), frames, (label,))


def video(data: Path, people: Sequence[str], cache: Path | None) -> Counter[str]:
    examples = [
        each for name, each in corpus.recorded_examples(data, Modality.COLOR) if name == "utd-mhad"
    ]
    takes = read_takes([each for each in examples if each.labels[0].subject in people], cache=cache)
    total: Counter[str] = Counter()
    for person, number in sorted({(take.subject, take.take_number or 0) for take in takes}):
        own = [take for take in takes if take.subject == person]
        model = train([take for take in own if take.take_number != number], Recipe())
        for take in own:
            if take.take_number == number:
                total += count_found(
                    play(model, take.observations), [Label(0, take.end, take.label)]
                )
    return total


def small(data: Path, people: Sequence[str], has_details: bool) -> dict[str, Counter[str]]:
    totals = {name: Counter[str]() for name in (*SMALL_GESTURES, "all")}
    clips = [c for c in corpus.stream_clips(data) if c.person in people and c.track]
    stills = sorted(
        (stillest(clip.track.bodies, int(3 * RATE_HZ)) for clip in clips), key=lambda s: s[0]
    )
    for seed, (_, idle) in enumerate(stills[:_IDLERS]):
        rng = np.random.default_rng(seed)
        model = taught(*with_small_gestures(idle, SMALL_GESTURES * _TAKES, rng, has_details))
        track, labels = with_small_gestures(idle, SMALL_GESTURES * 8, rng, has_details)
        events = list(Recognizer(model).events(track.frames()))
        totals["all"] += count_found(events, labels)
        for name in SMALL_GESTURES:
            own = [each for each in labels if each.label == name]
            totals[name] += count_found((e for e in events if e.label == name), own)
    return totals


def everyday(data: Path, models: Sequence[Model], fold: int) -> tuple[int, float]:
    """False events and hours. Each model gets a share of the movement."""
    clips = [c for c in corpus.skeleton_clips(data) if c.set_name in ("cad60", "reactidle")]
    clips = [c for c, own in zip(clips, corpus.folds_of(clips), strict=True) if own == fold]
    rng, false, hours = np.random.default_rng(0), 0, 0.0
    for first, model in enumerate(models):
        for clip in clips[first % 3 :: 3]:
            false += len(list(Recognizer(model).events(projected(clip.joints_mm, rng).frames())))
            hours += len(clip.joints_mm) / RATE_HZ / 3600
    return false, hours


def _in_words(counts: Counter[str]) -> str:
    return f"{counts['found']} of {counts['takes']} found, {counts['extra']} extra events"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("rows", nargs="+", choices=("streams", "video", "small", "everyday"))
    parser.add_argument(
        "--tuning", action="store_true", help="the people on whom settings are chosen"
    )
    parser.add_argument("--cache", type=Path)
    options = parser.parse_args()
    data, rows = options.data, options.rows
    people = ("p1", "1", "5") if options.tuning else ("p2", "p3", "p4", "3", "7")
    if {"streams", "everyday"}.intersection(rows):
        models, counts = zip(*stream_models(data, people), strict=True)
        print("pose-streams:", _in_words(sum(counts, Counter())))
        if "everyday" in rows:
            false, hours = everyday(data, models, 2 if options.tuning else 1)
            print(f"everyday: {false} false events in {hours:.2f} hours, by {len(models)} models")
    if "video" in rows:
        print("utd-mhad-rgb:", _in_words(video(data, people, options.cache)))
    for has_details in (True, False) * ("small" in rows):
        for name, counts in small(data, people, has_details).items():
            print(
                f"{name}, {'with' if has_details else 'without'} hand and face landmarks:",
                _in_words(counts),
            )


if __name__ == "__main__":
    main()
