"""The everyday movement that users' own gestures are trained against."""

from collections.abc import Iterator, Sequence

import numpy as np

from kinetrace.core.classifiers.elm import Elm
from kinetrace.core.classifiers.linear import chunks
from kinetrace.core.features.landmarks import BodyPart, describe_moments
from kinetrace.core.frame import Modality
from kinetrace.core.representation.landmarks.layout import GAZE, HAND, HEAD, RIGHT, mirrored
from kinetrace.core.training.augmentation.poses import drift, vary_poses
from kinetrace.core.training.everyday import Everyday
from staging.control import performer
from staging.control.corpus import Clip
from staging.control.examples import made_up_pieces, real_pieces
from staging.skeletons import RATE_HZ

NODES = {BodyPart.ARMS: 1536, BodyPart.FINGERS: 1024, BodyPart.HEAD: 768}
# What a hidden node is fed of a unit of distance between two moments. More makes gestures narrower.
GAINS = {BodyPart.ARMS: 0.38, BodyPart.FINGERS: 0.28, BodyPart.HEAD: 0.27}
_CHORES = ("walk", "phone_call", "drink", "sit_down", "stand_up", "take_umbrella", "catch_cap")
_GESTURES_SHARE = 0.04  # Others' gestures count for little: a user may want to teach the same


def everyday_poses(
    clips: Sequence[Clip], modality: Modality, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, float]]:
    """Varied poses, and the share of their moments to use."""
    daily = [
        c for c in clips if c.set_name in ("cad60", "reactidle") or c.labels[0].label in _CHORES
    ]
    gestures = [c for c in clips if c.set_name in ("kinder-gator", "msrc12")]
    for chosen, share in ((daily * 2, 0.3), (gestures[::2], _GESTURES_SHARE)):
        yield from ((poses, share) for poses, _ in real_pieces(chosen, modality, rng))
    made_up = made_up_pieces(clips, 1000, modality, rng, performer.EVERYDAY_MOVEMENTS)
    yield from ((poses, 0.2) for poses, _ in made_up)
    for clip in clips:
        if clip.set_name == "pose-streams" and clip.track:
            yield from (
                (vary_poses(poses, rng)[0], 0.5) for poses in _idling(clip) for _ in range(4)
            )


def _idling(clip: Clip) -> list[np.ndarray]:
    poses = clip.track.poses() if clip.track else np.zeros(0)
    ends = [0.0, *(label.end + 1.5 for label in clip.labels)]
    starts = [*(label.start - 1.5 for label in clip.labels), len(poses) / RATE_HZ]
    spans = (
        slice(int(a * RATE_HZ), int(b * RATE_HZ))
        for a, b in zip(ends, starts, strict=True)
        if b > a + 2
    )
    return [poses[span] for span in spans]


def talking(poses: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """With a head that bobs as in speech and glances about, seen by the face network or not."""
    count, poses = len(poses), poses.copy()
    angles = np.nan_to_num(poses[:, GAZE:HEAD] - poses[:1, GAZE:HEAD]) + rng.normal(
        0, (0.2, 0.15, 0.05)
    )
    angles += drift(count, 3, rng.uniform(2, 6), rng) * rng.uniform(0, 0.035) * (1, 1, 0.5)
    angles += drift(count, 3, rng.uniform(12, 40), rng) * rng.uniform(0, 0.25) * (1.5, 0.7, 0.2)
    poses[:, GAZE:HEAD] = angles * rng.uniform(0.6, 1.1)
    poses[:, HEAD:] = angles + rng.normal(0, 0.006, angles.shape) if rng.random() < 0.6 else np.nan
    return poses


def everyday_rows(
    sequences: Sequence[tuple[np.ndarray, float]], part: BodyPart, rng: np.random.Generator
) -> np.ndarray:
    rows = []
    for poses, share in sequences:
        seen = talking(poses, rng) if part is BodyPart.HEAD and rng.random() < 0.8 else poses
        for view in (seen, mirrored(seen)):
            # Where a hand only hangs, one moment is like the next.
            is_lively = (view[:, RIGHT + HAND + 1] > -1.2) | (part is not BodyPart.ARMS)
            chance = share * np.where(is_lively, 1, 0.25) * (1 if part is BodyPart.ARMS else 0.3)
            rows.append(
                describe_moments(part, view, np.flatnonzero(rng.random(len(view)) < chance))
            )
    return np.concatenate(rows)


def fit_everyday(rows: np.ndarray, part: BodyPart, rng: np.random.Generator) -> Everyday:
    size, nodes = rows.shape[1], NODES[part]
    elm = Elm(
        mean=np.zeros(size, np.float32),
        axes=(np.eye(size) * np.float16(GAINS[part])).astype(np.float32),
        hidden_weights=rng.choice(np.array([-1, 1], np.int8), (nodes, size)),
        biases=rng.uniform(-np.pi, np.pi, nodes).astype(np.float32),
        output_weights=np.zeros((0, nodes), np.float32),
        activation="sin",
        penalty=0.0,
    )
    products = np.zeros((nodes, nodes))
    for chunk in chunks(np.arange(len(rows))):
        hidden = elm.hidden(rows[chunk])
        products += hidden.T @ hidden
    return Everyday(elm, (products / len(rows)).astype(np.float32))
