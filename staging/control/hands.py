"""A jointed hand, as MediaPipe's 21 points, for the shapes that no data set here holds."""

import numpy as np
from scipy.spatial.transform import Rotation

from kinetrace.core.training.augmentation.poses import drift

# A right hand that points up and faces the camera, in palm lengths: x right, y up, z away.
_KNUCKLES = np.array([[0.3, 0.98, 0], [0.06, 1, 0], [-0.16, 0.94, 0], [-0.36, 0.82, 0]])
_FINGER_LENGTHS = np.array([0.82, 0.92, 0.84, 0.68])
_BONE_SHARES = np.array([0.47, 0.29, 0.24])
_FULL_BEND = np.radians([75, 100, 60])
_FAN = np.radians([12, 0, -11, -25])
_THUMB_OUT = np.array(
    [[0.25, 0.14, -0.05], [0.5, 0.35, -0.1], [0.72, 0.53, -0.12], [0.92, 0.66, -0.12]]
)
_THUMB_IN = np.array(
    [[0.22, 0.16, -0.1], [0.36, 0.42, -0.22], [0.24, 0.66, -0.34], [0.02, 0.74, -0.38]]
)

# A shape is the curl of each finger from the thumb (0 to 1), their fan, and then in radians the
# turn about the forearm, the lean towards the camera and the roll in the picture.
SHAPE_SIZE = 9


def open_palm(rng: np.random.Generator) -> np.ndarray:
    curls = rng.uniform(0, 0.13, 5) + np.array([rng.uniform(0, 0.4), 0, 0, 0, 0])
    return np.r_[curls, rng.uniform(0, 1.2), rng.normal((0, 0.05, -0.2), (0.25, 0.2, 0.25))]


def thumbs_up(rng: np.random.Generator) -> np.ndarray:
    curls = np.r_[rng.uniform(0, 0.15), rng.uniform(0.78, 1.05) + rng.normal(0, 0.04, 4)]
    return np.r_[curls, 0.2, rng.uniform(1.5, 3.3), rng.normal(0.3, 0.3), rng.normal(-0.75, 0.25)]


def other_shape(rng: np.random.Generator) -> np.ndarray:
    """Relaxed, a fist, pointing, counting or gripping; or flat, but not held up to the camera."""
    kind = rng.integers(6)
    angles = rng.uniform((-np.pi, -0.5, -2.6), (np.pi, 1.5, 1.2))
    if rng.random() < 0.4:
        angles = (open_palm, thumbs_up)[rng.integers(2)](rng)[6:]
    if kind == 0:
        curls = rng.uniform(0.35, 0.65) + rng.normal(0, 0.06, 5)
    elif kind == 1:
        curls = rng.uniform(0.75, 1, 5)
    elif kind == 2:
        curls = np.r_[rng.random(), rng.uniform(0, 0.2), rng.uniform(0.7, 1, 3)]
    elif kind == 3:
        curls = np.r_[rng.random(), rng.permutation([0, 1, *rng.integers(2, size=2)])]
    elif kind == 4:
        curls, angles = rng.uniform(0, 0.25, 5), open_palm(rng)[6:]
        axis = rng.integers(3)
        angles[axis] += rng.choice((-1, 1)) * rng.uniform(1.25, (3, 1.7, 3)[axis])
    else:
        curls, angles = thumbs_up(rng)[:5], thumbs_up(rng)[6:]
        angles[2] += rng.uniform(1.3, 5)
    return np.r_[curls, rng.random(), angles]


def restless_shapes(count: int, rng: np.random.Generator) -> np.ndarray:
    """(count, SHAPE_SIZE) of a hand that now and then takes another shape of no meaning."""
    shapes, at = np.empty((count, SHAPE_SIZE)), 0
    while at < count:
        length = int(rng.uniform(5, 70))
        shapes[at : at + length] = other_shape(rng)
        at += length
    return shapes + 0.05 * rng.random() * drift(count, SHAPE_SIZE, rng.uniform(3, 12), rng)


def hand_points(shapes: np.ndarray, is_left: bool) -> np.ndarray:
    """(n, 21, 3) in palm lengths from the wrist, with y up."""
    points = np.zeros((len(shapes), 21, 3))
    points[:, 1:5] = _THUMB_OUT + shapes[:, 0, None, None] * (_THUMB_IN - _THUMB_OUT)
    bends = shapes[:, 1:5, None] * np.cumsum(_FULL_BEND)
    fan = (shapes[:, 5, None] * _FAN)[..., None]
    bones = np.stack([np.sin(fan) * np.cos(bends), np.cos(fan) * np.cos(bends), -np.sin(bends)], -1)
    joints = np.cumsum(bones * (_FINGER_LENGTHS[:, None] * _BONE_SHARES)[..., None], axis=2)
    fingers = np.concatenate([np.zeros_like(joints[:, :, :1]), joints], 2) + _KNUCKLES[:, None]
    points[:, 5:] = fingers.reshape(-1, 16, 3)
    turns = Rotation.from_euler("yxz", shapes[:, 6:] * (1, -1, 1)).as_matrix()
    return points @ turns.transpose(0, 2, 1) * (-1 if is_left else 1, 1, 1)
