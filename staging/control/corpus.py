"""The real clips, under the control gestures' names, and who in them is held out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from kinetrace.core.events import Label
from kinetrace.core.frame import Modality
from kinetrace.core.labels import labels_path, read_labels
from kinetrace.core.landmarks import HAND_POINTS
from kinetrace.core.parallel import map_on_all_cores
from kinetrace.core.progress import quietly
from kinetrace.core.representation.landmarks.layout import NOSE
from kinetrace.core.representation.landmarks.poses import resampled
from kinetrace.core.representation.samples import Observation
from kinetrace.core.training.examples import Example
from kinetrace.core.training.reading.takes import takes_of
from kinetrace.devices.datasets import load_examples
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
        "signal_someone_to_stop": "?open_palm ?push",
        **dict.fromkeys(("point_at_the_camera", "punch"), "?push"),
    },
    "msrc12": {
        "lift_arms": "?arms_up ?arms_out",
        "beat_both": "?arms_up",
        "shoot": "?push",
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
# In these two the greeting is a palm that is held up and never moves.
_STILL_GREETINGS = ("greeting/s5_1m", "greeting/s5_4m")
# Words in the names of motions that a label of the depth model's motion history describes.
_DESCRIBED = (
    *("kick", "throw", "toss", "catch", "punch", "lunge", "bow", "toes", "duck", "walk"),
    *("in_place", "draw_x", "draw_the_letter_x", "triangle", "tick", "wave", "sit_", "stand_"),
)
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
    def skeleton_mm(self) -> np.ndarray:
        assert self.joints_mm is not None
        return self.joints_mm

    @property
    def gestures(self) -> list[Label]:
        names = NAMES.get(self.set_name, {})
        if self.name in _STILL_GREETINGS:
            return [replace(self.labels[0], label="open_palm")]
        return [
            replace(each, label=names[each.label]) for each in self.labels if each.label in names
        ]

    @property
    def is_described(self) -> bool:
        """Whether it shows one of the 37 actions of the depth model's motion history."""
        is_action = any(word in each.label for each in self.labels for word in _DESCRIBED)
        is_action |= self.labels[0].label == "bend"
        return is_action or self.set_name in ("utd-mhad", "msr-action3d")

    @property
    def slack_s(self) -> float:
        return _LOOSE_LABELS_S if self.set_name == "pose-streams" else 0.01


def folds_of(clips: Sequence[Clip]) -> list[int]:
    """0, 1 or 2, by person. Fold 1 is held out, and settings were chosen by testing on fold 2."""
    people = {
        name: sorted({c.person for c in clips if c.set_name == name})
        for name in {c.set_name for c in clips}
    }

    def fold(clip: Clip) -> int:
        if clip.set_name == "utd-mhad":
            return {"1": 0, "5": 2}.get(clip.person, 1)
        if clip.set_name == "msr-action3d":
            return 1 if int(clip.person) % 2 == 0 else 2 * (int(clip.person) > 5)
        if clip.set_name == "pose-streams":  # Only p1 and p4 swipe, so p1's files are shared out
            return 1 if clip.person == "p4" else 2 * (int(clip.name[3:5]) % 12 >= 8)
        return people[clip.set_name].index(clip.person) % 3

    return list(map(fold, clips))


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
    """Without the few files that were recorded upside down."""
    for path in sorted((data / "pose-streams").glob("*.pose.npz")):
        with np.load(path) as stored:
            times, bodies = stored["time"], stored["body"]
        track = Track.of_bodies(evenly(times, bodies)[0], is_metric=False)
        if np.median(track.poses()[:, NOSE + 1]) > 0:
            labels = read_labels(labels_path(path))
            yield Clip("pose-streams", path.name[:2], labels, track=track, name=path.name)


def recorded_examples(data: Path, modality: Modality) -> list[tuple[str, Example]]:
    """The real pictures' clips, each with its set's name and its person."""
    folders = {"utd-mhad": "utd-mhad", "msr-action3d": "msr-action3d"}
    if modality is Modality.COLOR:
        folders = {
            "utd-mhad-rgb": "utd-mhad",
            "iri-gestures/moving": "iri-gestures",
            "iri-gestures/held": "iri-gestures",
        }
    found = []
    for folder, set_name in folders.items():
        for example in load_examples([data / folder]).examples:
            label = example.labels[0]
            person = example.path.name[:2] if set_name == "iri-gestures" else label.subject
            found.append((set_name, replace(example, labels=(replace(label, subject=person),))))
    return found


def recorded_clips(data: Path, modality: Modality, cache: Path | None) -> Iterator[Clip]:
    """As Kinetrace's own trackers see them."""
    examples = recorded_examples(data, modality)

    def clip_of(entry: tuple[str, Example]) -> Clip | None:
        set_name, example = entry
        track = track_of(takes_of(example, cache)[0].observations)
        name = f"{example.path.parent.name}/{example.path.stem}"
        return track and Clip(
            set_name, example.labels[0].subject, example.labels, None, track, name
        )

    return filter(None, map_on_all_cores(clip_of, examples, "Tracking", quietly))


def track_of(observations: Sequence[Observation]) -> Track | None:
    seen = [(each.time, each.landmarks) for each in observations if each.landmarks]
    if len(seen) < 5:
        return None
    is_metric = seen[0][1].body_mm is not None
    unseen = np.full((2, HAND_POINTS, 3), np.nan)
    rows = [
        (
            each.body if each.body_mm is None else np.c_[each.body_mm, each.body[:, 3]],
            unseen if each.hands is None else each.hands,
            unseen[0, 0] if each.head_degrees is None else each.head_degrees,
        )
        for _, each in seen
    ]
    bodies, hands, heads = evenly(
        np.array([time for time, _ in seen]), *map(np.array, zip(*rows, strict=True))
    )
    return Track(bodies, hands, heads, is_metric)
