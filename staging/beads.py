"""A body of plain balls and rods, made and rendered without any of the code in capsules.py.

Nothing is trained on it, so it shows whether the joints are found in a body of another make.
"""

import numpy as np

from staging.skeletons import (
    ANKLES,
    ELBOWS,
    HANDS,
    HEAD,
    HIPS,
    KNEES,
    NECK,
    PELVIS,
    SHOULDERS,
    WRISTS,
)

_BEADS_A_BONE = 12


def bead_points(
    joints_mm: np.ndarray, girth: float, spacing_mm: float, random: np.random.Generator
) -> np.ndarray:
    """Noisy points (n, 3) of a body around joints (17, 3), as a camera at the origin sees it."""
    bones = [(HEAD, HEAD, 100), (HEAD, NECK, 50), (*SHOULDERS, 60), (*HIPS, 95)]
    for side in (0, 1):
        shoulder, elbow, wrist, hand, hip, knee, ankle = (
            pair[side] for pair in (SHOULDERS, ELBOWS, WRISTS, HANDS, HIPS, KNEES, ANKLES)
        )
        bones += [(shoulder, elbow, 48), (elbow, wrist, 40), (wrist, hand, 45)]
        bones += [(shoulder, hip, 70), (hip, knee, 75), (knee, ankle, 55)]
    rods = [(joints_mm[a], joints_mm[b], radius) for a, b, radius in bones]
    chest = 0.8 * joints_mm[SHOULDERS].mean(axis=0) + 0.2 * joints_mm[PELVIS]
    rods.append((chest, joints_mm[PELVIS], 130))
    centres = np.concatenate([np.linspace(a, b, _BEADS_A_BONE) for a, b, _ in rods])
    radii = girth * np.repeat([radius for *_, radius in rods], _BEADS_A_BONE)

    pitch = spacing_mm / joints_mm[PELVIS, 2]
    spots = centres[:, :2] / centres[:, 2:] / pitch
    reach = int(radii.max() / centres[:, 2].min() / pitch) + 1
    around = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1).T
    pixels = np.rint(spots).astype(int)[:, None] + around
    apart_mm = (pixels - spots[:, None]) * pitch * centres[:, None, 2:]
    bulges = radii[:, None] ** 2 - apart_mm[..., 0] ** 2 - apart_mm[..., 1] ** 2
    bead, hit = np.nonzero(bulges > 0)
    pixels, first = pixels[bead, hit], pixels.min(axis=(0, 1))
    depth = np.full(pixels.max(axis=0) - first + 1, np.inf)
    np.minimum.at(depth, tuple((pixels - first).T), centres[bead, 2] - np.sqrt(bulges[bead, hit]))
    seen = np.isfinite(depth) & (random.random(depth.shape) > 0.03)
    z = random.normal(depth[seen], 8)[:, None]
    return np.hstack([(np.argwhere(seen) + first) * pitch * z, z]).astype(np.float32)
