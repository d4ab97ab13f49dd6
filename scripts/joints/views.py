"""Points with known joints, as a tracker might deliver them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kinetrace.devices.simulation.scene.mesh import Mesh, box, join, rotation
from scripts.joints.poses import Poses
from staging.capsules import CapsuleBody, PointCamera
from staging.skeletons import ELBOWS, HANDS, HEAD, HIPS, SHOULDERS, WRISTS

_VIEWS_A_BODY = 6
_VIEWS_A_CAMERA = 120
_MIN_POINTS = 80
_ON_SURFACE_MM = 75.0  # A real skeleton's arm that is farther from every point is wrong


@dataclass(frozen=True, slots=True, eq=False)
class View:
    """Points (n, 3), and all 17 joints of the skeleton in the same frame."""

    points_mm: np.ndarray
    spacing_mm: float
    joints_mm: np.ndarray


def capsule_views(poses: Poses, random: np.random.Generator) -> Iterator[View]:
    """Without end: children and adults, turned, near and far, from above and below."""
    while True:
        distance_mm = random.uniform(800, 4500)
        spacing_mm = random.uniform(13, 23) if random.random() < 0.8 else random.uniform(23, 36)
        camera = PointCamera(distance_mm, spacing_mm, int(random.integers(2**31)))
        for number in range(_VIEWS_A_CAMERA):
            if number % _VIEWS_A_BODY == 0:
                size = (
                    random.uniform(0.85, 1.22)
                    if random.random() < 0.72
                    else random.uniform(0.6, 0.9)
                )
                body = CapsuleBody(size, random)
            turn_deg = random.normal(0, 10 if random.random() < 0.45 else 30)
            lean = rotation(0, random.normal(0, 5)) @ rotation(2, random.normal(0, 3))
            stance = size * rotation(1, np.clip(turn_deg, -70, 70)) @ lean
            sight = rotation(1, random.normal(0, 10)) @ rotation(0, random.normal(6, 11))
            aim_mm = sight[:, 2] * distance_mm
            joints = (poses.draw(random) @ stance.T + aim_mm + (0, 250, 0)).astype(np.float32)
            mesh = _furnished(body.mesh(joints), joints, random)
            points = camera.points_mm(mesh, aim_mm, flawless=random.random() < 0.4)
            points[:, 2] += random.uniform(0, 6) * random.standard_normal(len(points), np.float32)
            if view := _damaged(View(points, spacing_mm, joints), size, random):
                yield view


def real_views(views: Sequence[View], random: np.random.Generator) -> Iterator[View]:
    """Without end: those whose skeleton fits their points, stretched and turned a little."""
    views = [view for view in views if _fits(view)]
    while True:
        view = views[random.integers(len(views))]
        size = random.uniform(0.88, 1.17) if random.random() < 0.8 else random.uniform(0.65, 0.9)
        stretch = size * random.uniform((0.82, 0.94, 0.88), (1.08, 1.06, 1.12))
        turn = rotation(1, random.normal(0, 9)) @ rotation(0, random.normal(0, 5))
        matrix = (turn @ rotation(2, random.normal(0, 3)) * stretch).astype(np.float32)
        spacing_mm = view.spacing_mm * float(stretch[:2].max())
        varied = View(view.points_mm @ matrix.T, spacing_mm, view.joints_mm @ matrix.T)
        if damaged := _damaged(varied, size, random):
            yield damaged


def _fits(view: View) -> bool:
    arms = view.joints_mm[[*ELBOWS, *WRISTS, *HANDS], None]
    return bool(np.linalg.norm(view.points_mm - arms, axis=2).min(axis=1).max() < _ON_SURFACE_MM)


def _furnished(body: Mesh, joints: np.ndarray, random: np.random.Generator) -> Mesh:
    """Now and then a tracker takes the back of a chair, or some of a desk, for the person."""
    seat, chance = joints[HIPS].mean(axis=0), random.random()
    if chance < 0.04:
        base, size = (0, -80, 170), random.uniform((380, 300, 40), (600, 700, 80))
    elif chance < 0.07:
        base, size = (
            (0, random.uniform(0, 120), -350),
            random.uniform((300, 20, 200), (900, 40, 400)),
        )
    else:
        return body
    return join([body, box(seat + base, size, (0, 0, 0))])


def _damaged(view: View, size: float, random: np.random.Generator) -> View | None:
    """Cut by a desk or the picture's edges, or with patches missing. None if little is left."""
    points, neck = view.points_mm, view.joints_mm[SHOULDERS].mean(axis=0)
    kept = np.ones(len(points), bool)
    if random.random() < 0.3:
        slope = random.normal(0, 0.25)
        heights = points[:, 1] - neck[1] - slope * (points[:, 2] - neck[2])
        kept &= heights > -size * random.uniform(200, 850)
    if random.random() < 0.06:
        kept &= points[:, 1] < view.joints_mm[HEAD, 1] + random.uniform(0, 300)
    if random.random() < 0.05:
        kept &= (points[:, 0] - neck[0]) * random.choice((-1, 1)) < random.uniform(200, 600)
    if random.random() < 0.2 and len(points):
        for centre in random.choice(points, random.integers(1, 7)):
            kept &= np.square(points - centre).sum(axis=1) > random.uniform(20, 60) ** 2
    return View(points[kept], view.spacing_mm, view.joints_mm) if kept.sum() > _MIN_POINTS else None
