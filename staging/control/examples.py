"""From clips to the rows and targets that the detectors learn from."""

from collections.abc import Iterator, Sequence

import numpy as np

from kinetrace.core.features.landmarks import BodyPart, describe_moments
from kinetrace.core.frame import Modality
from kinetrace.core.representation.landmarks.layout import FINGERS, HAND, RIGHT, mirrored
from kinetrace.core.training.augmentation.poses import vary_poses
from kinetrace.core.training.augmentation.variation import rotation
from staging.control import performer
from staging.control.cameras import in_space, through_depth_camera, through_webcam, turned
from staging.control.corpus import Clip
from staging.control.targets import (
    LABELS,
    UNDESCRIBED,
    mark_undescribed,
    targets_of,
)
from staging.skeletons import mirrored as mirrored_joints

_CAPSULE_SHARE = 0.08  # Of depth's pieces are drawn and tracked, which is slow. The rest are exact
_TURNED_AWAY_SHARE = (
    0.12  # Whatever someone does side-on or from behind is not meant for the camera
)
_PIECE = 200  # Samples that share one camera and one variation
# How often each set is gone through: the small sets with real gestures most.
_ROUNDS = {
    "kinder-gator": 5,
    "msrc12": 0.4,
    "utd-mhad": 5,
    "msr-action3d": 3,
    "kard": 3,
    "cad60": 4,
    "reactidle": 1,
    "pose-streams": 3,
    "iri-gestures": 14,
}
_GESTURE_ROUNDS = 3  # Times as often, for a clip that is one control gesture

type Piece = tuple[np.ndarray, np.ndarray]  # Poses, and (samples, 2, LABELS) targets


def real_pieces(
    clips: Sequence[Clip], modality: Modality, rng: np.random.Generator
) -> Iterator[Piece]:
    for clip in clips:
        track = clip.track or in_space(clip.skeleton_mm)
        clean = track.poses()
        if not np.isfinite(clean[:, 0]).all():
            continue
        targets = targets_of(clean, clip.gestures, clip.slack_s)
        if modality is Modality.DEPTH and (clip.is_described or not (targets == 1).any()):
            mark_undescribed(targets, clean, not clip.is_described)
        rounds = _ROUNDS[clip.set_name]
        rounds *= _GESTURE_ROUNDS if len(clip.labels) == 1 and (targets[..., :-1] == 1).any() else 1
        for _ in range(int(rounds + rng.random())):
            for rows in np.array_split(np.arange(len(clean)), -(-len(clean) // _PIECE)):
                # A piece begins a little early, so that what it is asked about has a past.
                rows = np.arange(max(rows[0] - 30, 0), rows[-1] + 1)
                poses = clean[rows] if clip.track else _seen(clip.skeleton_mm[rows], modality, rng)
                wanted = targets[rows]
                wanted[: 30 if rows[0] else 0] = np.nan
                yield _varied(poses, wanted, rng)


def made_up_pieces(
    clips: Sequence[Clip],
    count: int,
    modality: Modality,
    rng: np.random.Generator,
    movements: Sequence[performer.Movement] = performer.MOVEMENTS,
) -> Iterator[Piece]:
    for joints_mm, shapes, targets in performances(clips, count, movements, rng):
        if rng.random() < _TURNED_AWAY_SHARE:
            turn = rotation(rng.choice((-1, 1)) * rng.triangular(70, 75, 180))
            joints_mm = (joints_mm @ turn.T).astype(np.float32)
            targets[..., :-1] = 0
        poses = _seen(joints_mm, modality, rng, shapes)
        yield _varied(poses, targets, rng)


def performances(
    clips: Sequence[Clip],
    count: int,
    movements: Sequence[performer.Movement],
    rng: np.random.Generator,
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Joints, the hands' shapes and targets, on the bodies of those in `clips` who idle or sit."""
    idle = [c.skeleton_mm for c in clips if c.set_name == "reactidle" and c.track is None]
    calm = ("still", "talking_on_couch", "relaxing_on_couch", "working_on_computer")
    seated = [c.skeleton_mm for c in clips if c.track is None and c.labels[0].label in calm]
    standing = [
        c.skeleton_mm[:5] for c in clips if c.set_name == "kinder-gator" and c.track is None
    ]
    for _ in range(count):
        pool = (idle, seated, standing)[rng.choice(3, p=(0.3, 0.15, 0.55))]
        base = pool[rng.integers(len(pool))]
        joints_mm, shapes, labels = performer.perform(
            mirrored_joints(base) if rng.random() < 0.5 else base, movements, rng
        )
        yield joints_mm, shapes, targets_of(in_space(joints_mm).poses(), labels, 0)


def _seen(
    joints_mm: np.ndarray,
    modality: Modality,
    rng: np.random.Generator,
    shapes: np.ndarray | None = None,
) -> np.ndarray:
    if modality is Modality.DEPTH:
        if rng.random() < _CAPSULE_SHARE:
            poses = through_depth_camera(joints_mm, rng).poses()
            if np.isfinite(poses[:, 0]).all():
                return poses
        return in_space(turned(joints_mm, rng)).poses()
    return through_webcam(joints_mm, rng, shapes).poses()


def _varied(poses: np.ndarray, targets: np.ndarray, rng: np.random.Generator) -> Piece:
    varied, places = vary_poses(poses, rng)
    return varied, targets[np.rint(places).astype(int)]


def rows_of(
    pieces: Sequence[Piece], part: BodyPart, labels: Sequence[str], rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Features and targets, with few of the many moments at which the right hand only hangs."""
    features, wanted = [], []
    columns = [LABELS.index(label) for label in labels]
    gestures = [label != UNDESCRIBED for label in labels]
    brief = [LABELS[column].startswith(("swipe", "circle", "push")) for column in columns]
    for poses, targets in pieces:
        for view, seen in enumerate((poses, mirrored(poses))):
            own = targets[:, view, columns]
            is_up = np.convolve(seen[:, RIGHT + HAND + 1] > -1.1, np.ones(15))[: len(seen)] > 0
            chance = np.where(is_up, 0.3, 0.025)
            if part is BodyPart.FINGERS:
                has_fingers = np.isfinite(seen[:, RIGHT + FINGERS])
                own[~has_fingers & (own == 1).any(axis=1)] = np.nan
                chance = np.where(has_fingers, 0.12, 0.004)
            # A one-off gesture has only a few moments, and a lasting one many that are alike.
            is_brief = (own[:, brief] == 1).any(axis=1)
            chance[(own[:, gestures] == 1).any(axis=1)] = 0.35
            chance[np.convolve(is_brief, np.ones(3), "same") > 0] = 1
            moments = np.flatnonzero((rng.random(len(seen)) < chance) & ~np.isnan(own).all(axis=1))
            features.append(describe_moments(part, seen, moments).astype(np.float16))
            wanted.append(own[moments].astype(np.float16))
    return np.concatenate(features), np.concatenate(wanted)
