"""The real clips, under the control gestures' names, and who in them is held out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from kinetrace.core.events import Label
from kinetrace.core.representation.landmarks.layout import NOSE
from kinetrace.core.representation.landmarks.poses import resampled
from staging.control.cameras import Track
from staging.skeletons import RATE_HZ, SETS, load_skeletons

_SWIPE = "swipe_across_an_imaginary_screen_in_front_of_you_from_"
# Every other label is no control gesture. "?" marks those that may fairly be taken for one.
NAMES = {
    "kinder-gator": {
        **dict.fromkeys(("wave_your_hand", "wave_your_other_hand"), "wave"),
        **dict.fromkeys(("raise_your_hand", "raise_your_other_hand"), "raise_hand"),
        **dict.fromkeys((f"{_SWIPE}right_to_left", f"{_SWIPE}left_to_right"), "swipe"),
        **dict.fromkeys((f"make_the_letter_{letter}" for letter in "axk"), "?arms_up ?raise_hand"),
        "make_the_letter_y": "arms_up",
        "make_the_letter_t": "arms_out",
        "push_an_imaginary_button_in_front_of_you": "push",
        "draw_a_circle": "circle",
        "fly_like_an_airplane": "?arms_out",
        "signal_someone_to_stop": "?open_palm",
    },
    "msrc12": {
        "lift_arms": "?arms_up ?arms_out",
        "beat_both": "?arms_up",
        "push_right": "?swipe_left ?swipe_right",
    },
    "utd-mhad": {
        **{name: name for name in ("swipe_left", "swipe_right", "wave", "clap", "push")},
        **dict.fromkeys(("circle_clockwise", "circle_counterclockwise"), "circle"),
    },
    "msr-action3d": {"high_wave": "wave", "clap": "clap", "draw_circle": "circle"},
    "kard": {"high_wave": "wave", "horizontal_wave": "?wave", "clap": "clap"},
    "pose-streams": {
        **{name: name for name in ("swipe_left", "swipe_right", "swipe_up", "swipe_down")},
        **{f"rotate{way}": "circle" for way in ("", "_left", "_right", "_counterclockwise")},
        "up": "swipe_up",
        "down": "swipe_down",
        "spin": "?circle_clockwise ?circle_counterclockwise ?wave",
        "pinch": "?clap",
        "invalid": "?swipe_left ?swipe_right ?swipe_up ?swipe_down",
    },
    "iri-gestures": {
        "greeting": "wave",
        "attention": "raise_hand",
        "stop": "open_palm",
        "yes": "thumbs_up",
        "no": "?wave",
        "random": "?wave ?raise_hand ?arms_up ?arms_out ?open_palm ?thumbs_up",
    },
}
_LOOSE_LABELS_S = 0.4  # Of the sets whose ranges are not whole clips


@dataclass(frozen=True, slots=True, eq=False)
class Clip:
    """One person at RATE_HZ, as a skeleton or as a tracker saw them.

    labels: under the set's own names.
    """

    set_name: str
    person: str
    labels: tuple[Label, ...]
    joints_mm: np.ndarray | None = None
    track: Track | None = None
    name: str = ""

    @property
    def gestures(self) -> list[Label]:
        names = NAMES.get(self.set_name, {})
        return [
            replace(each, label=names[each.label]) for each in self.labels if each.label in names
        ]

    @property
    def slack_s(self) -> float:
        return _LOOSE_LABELS_S if self.set_name == "pose-streams" else 0.01


def fold_of(clip: Clip, clips: Sequence[Clip]) -> int:
    """0, 1 or 2, by person. Fold 1 is held out, and settings were chosen by testing on fold 2."""
    if clip.set_name == "utd-mhad":
        return {"1": 0, "5": 2}.get(clip.person, 1)
    if clip.set_name == "msr-action3d":
        return 1 if int(clip.person) % 2 == 0 else 2 * (int(clip.person) > 5)
    if clip.set_name == "pose-streams":
        return {"p4": 1, "p1": 2}.get(clip.person, 0)
    people = sorted({each.person for each in clips if each.set_name == clip.set_name})
    return people.index(clip.person) % 3


def skeleton_clips(data: Path) -> Iterator[Clip]:
    for set_name in SETS:
        for each in load_skeletons(data / "skeletons", set_name):
            yield Clip(set_name, each.person, each.labels, each.joints_mm, name=str(each.first))


def evenly(times: np.ndarray, *arrays: np.ndarray) -> list[np.ndarray]:
    """Each array at RATE_HZ from time 0."""
    wanted = np.arange(0, times[-1] + 1e-6, 1 / RATE_HZ)
    flat = (np.ascontiguousarray(each.reshape(len(each), -1), np.float32) for each in arrays)
    return [
        resampled(times.astype(float), rows, wanted).reshape(-1, *each.shape[1:])
        for rows, each in zip(flat, arrays, strict=True)
    ]


def stream_clips(data: Path) -> Iterator[Clip]:
    """Without the few files that were filmed upside down."""
    from kinetrace.core.labels import labels_path, read_labels

    for path in sorted((data / "pose-streams").glob("*.pose.npz")):
        with np.load(path) as stored:
            times, bodies = stored["time"], stored["body"]
        track = Track.of_bodies(*evenly(times, bodies), is_metric=False)
        if np.median(track.poses()[:, NOSE + 1]) > 0:
            labels = read_labels(labels_path(path))
            yield Clip("pose-streams", path.name[:2], labels, track=track, name=path.name)
