"""Rebuild the motion-history part of assets/color.npz, from real colour and from rendered depth.

    python -m scripts.train_color_model DATA

With --hold-out it leaves out UTD-MHAD's people 3 and 7 and MSR Action3D's even-numbered ones, and
tests on them. With --rendered-only it learns from no real colour, which measures the transfer.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from kinetrace.core.evaluation.reports import classify_take
from kinetrace.core.events import NOTHING, Label
from kinetrace.core.frame import Frame, Modality
from kinetrace.core.models.file import save_model
from kinetrace.core.models.model import Model
from kinetrace.core.training.examples import Example
from kinetrace.core.training.reading.takes import Take, read_takes
from kinetrace.devices.datasets import load_examples
from kinetrace.devices.datasets.synonyms import with_known_names
from kinetrace.devices.source import SourceOptions
from scripts.rendering import LEAD_IN_S, empty_rooms, render
from staging import Clip
from staging.bundled import with_motion_history

ARM_ACTIONS = ("swipe_left", "swipe_right", "wave", "clap", "throw", "two_hand_wave", "cross_arms")
ARM_ACTIONS += ("circle_clockwise", "circle_counterclockwise")
BODY_ACTIONS = ("squat", "jog", "side_kick", "bend")
NOT_GESTURES = ("stand_up", "sit_down", "arm_curl", "baseball_swing", "bowling", "golf_swing")
HELD_OUT = {"utd 3", "utd 7", "msr 2", "msr 4", "msr 6", "msr 8", "msr 10"}
_WAIST_UP_SHARE = 0.3


def real_examples(data: Path) -> list[Example]:
    return _examples(data / "utd-mhad-rgb")


def rendered_examples(data: Path) -> list[Example]:
    """UTD-MHAD has few people, so each of its takes is rendered twice, and MSR's first two once."""
    rooms = empty_rooms(12)
    rendered: list[Example] = []
    for name, copies_by_take in (("utd-mhad", (2, 2, 2)), ("msr-action3d", (1, 1, 0))):
        for example in map(with_known_names, _examples(data / name)):
            label, take = example.labels[0].label, (example.take_number or 1) - 1
            copies = copies_by_take[take] if label in ARM_ACTIONS + BODY_ACTIONS else 0
            if label in NOT_GESTURES:
                label, copies = NOTHING, take == 0
            whole = Label(LEAD_IN_S, np.inf, label, example.labels[0].subject)
            for _ in range(copies):
                read = partial(_rendered, example, label, rooms, len(rendered))
                rendered.append(replace(example, read=read, labels=(whole,)))
    return rendered


def _rendered(example: Example, label: str, rooms: list[np.ndarray], seed: int) -> Iterator[Frame]:
    rng = np.random.default_rng(seed)
    waist_up = label not in BODY_ACTIONS and rng.random() < _WAIST_UP_SHARE
    return render(Clip.from_example(example), rooms[rng.integers(len(rooms))], rng, waist_up)


def _examples(folder: Path) -> list[Example]:
    """Both sets number their people from 1, so each gets its set's name."""
    return [
        replace(
            e, labels=(replace(e.labels[0], subject=f"{folder.name[:3]} {e.labels[0].subject}"),)
        )
        for e in load_examples([folder], SourceOptions()).examples
    ]


def _read(examples: Sequence[Example]) -> list[Take]:
    """From the label's start, and only if the tracker had the person by then."""
    takes = []
    for take in read_takes(examples):
        surfaces = tuple(
            surface for surface in take.observations if surface.time >= take.start - 0.1
        )
        if take.action_s and surfaces[0].time < take.start + 0.2:
            takes.append(replace(take, observations=surfaces))
    return takes


def _report(title: str, model: Model, takes: Sequence[Take]) -> None:
    right = defaultdict(list)
    for take in takes:
        if take.label != NOTHING:
            right[take.label].append(classify_take(model, take).label == take.label)
    print(f"{title}: {sum(map(sum, right.values()))} of {sum(map(len, right.values()))}")
    for label, answers in right.items():
        print(f"    {label}: {sum(answers)} of {len(answers)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("-o", "--output", type=Path)
    parser.add_argument("--hold-out", action="store_true")
    parser.add_argument("--rendered-only", action="store_true")
    arguments = parser.parse_args()
    if (arguments.hold_out or arguments.rendered_only) and not arguments.output:
        parser.error("a trial model needs -o, so that it does not replace the bundled one")
    cv2.setNumThreads(0)

    real, rendered = _read(real_examples(arguments.data)), _read(rendered_examples(arguments.data))
    held_out = HELD_OUT if arguments.hold_out else set()
    takes = rendered if arguments.rendered_only else real + rendered
    model = with_motion_history(Modality.COLOR, [t for t in takes if t.subject not in held_out])
    output = arguments.output or Path(__file__).parents[1] / "assets" / "color.npz"
    save_model(model, output)
    print(f"{output}: {output.stat().st_size / 1e6:.1f} MB, {', '.join(model.labels)}")
    if held_out:
        _report("Real colour", model, [take for take in real if take.subject in held_out])
        _report("Rendered depth", model, [take for take in rendered if take.subject in held_out])


if __name__ == "__main__":
    main()
