"""Seeded rooms: a floor, walls, and furniture around a clear place to perform."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kinetrace.devices.simulation.scene.mesh import (
    Mesh,
    Vector,
    box,
    ellipsoid,
    join,
    panel,
    rotation,
    tube,
)

SEAT_HEIGHT_MM = 440.0
_CEILING_MM = 3000.0
_CLEAR_HALF_WIDTH_MM = 950.0
_WOOD = (176, 132, 92)
_WHITE = (238, 235, 228)
_WALLS = ((214, 220, 216), (226, 216, 202), (204, 214, 226))
_ACCENTS = ((196, 112, 84), (86, 124, 140), (222, 184, 104), (112, 140, 110), (92, 96, 122))

Random = np.random.Generator


@dataclass(frozen=True, slots=True)
class Room:
    """`fixed` never moves; `dark` returns little light; `chair` stands beside the performer."""

    fixed: Mesh
    dark: Mesh
    chair: Mesh


def generate_room(
    seed: int, spot_mm: tuple[float, float], wall_gap_mm: float | None, widened_mm: float = 0.0
) -> Room:
    """A room around a performer at (x, z). The wall behind them is `wall_gap_mm` away, if given.

    widened_mm: further clear floor on either side, for more people.
    """
    random = np.random.default_rng(seed)
    x, z = spot_mm
    gap = random.uniform(900, 2000)
    gap = gap if wall_gap_mm is None else wall_gap_mm
    left = -random.uniform(1900, 3000) - max(x, 0) - widened_mm
    right = random.uniform(1900, 3000) - min(x, 0) + widened_mm
    clear_mm = _CLEAR_HALF_WIDTH_MM + widened_mm
    pieces = [_shell(random, left, right, gap, -z - 1500)]

    # Furniture lines the back wall, and passes behind the performer only where there is space.
    cursor = left + random.uniform(50, 400)
    for kind in random.permutation(2 * len(_FURNITURE)):
        piece = _FURNITURE[kind % len(_FURNITURE)](random)
        low, high = piece.vertices.min(axis=0), piece.vertices.max(axis=0)
        width, depth = high[0] - low[0], high[2] - low[2]
        if gap - depth < 750 and -clear_mm - width < cursor < clear_mm:
            cursor = clear_mm
        if cursor + width < right:
            pieces.append(piece.moved((cursor - low[0], 0, gap - 30 - high[2])))
            cursor += width + random.uniform(120, 600)

    side = random.choice((-1, 1))
    chair_x = side * (random.uniform(1200, 1400) + widened_mm)
    beside = (chair_x, 0, min(random.uniform(-200, 500), gap - 400))
    chair = _chair(random).moved(beside, rotation(1, side * random.uniform(10, 60)))
    speaker = box((0, 0, 0), (260, random.uniform(400, 900), 260), (52, 54, 60))
    dark = speaker.moved((-side * (random.uniform(1300, 1600) + widened_mm), 0, max(gap - 900, 0)))
    # Cameras are seldom square to the wall. A wider floor turns less, to keep its ends clear.
    askew = rotation(1, random.uniform(-12, 12) * _CLEAR_HALF_WIDTH_MM / clear_mm)
    return Room(*(part.moved((x, 0, z), askew) for part in (join(pieces), dark, chair)))


def legged(size_mm: Vector, color: Vector) -> Mesh:
    """A table or a stool."""
    width, height, depth = size_mm
    legs = [
        box((i * (width / 2 - 35), 0, k * (depth / 2 - 35)), (40, height - 40, 40), _WOOD)
        for i in (-1, 1)
        for k in (-1, 1)
    ]
    return join([*legs, box((0, height - 40, 0), (width, 40, depth), color)])


def _shell(random: Random, left: float, right: float, back: float, front: float) -> Mesh:
    wall = _WALLS[random.integers(len(_WALLS))]
    across, along, up = (right - left, 0, 0), (0, 0, back - front), (0, _CEILING_MM, 0)
    edges, plank_mm = np.linspace(left, right, 28, endpoint=False, retstep=True)
    tones = np.outer(random.uniform(0.95, 1.05, len(edges)), (198, 166, 130))
    planks = [
        panel((edge, 0, front), along, (plank_mm, 0, 0), tone)
        for edge, tone in zip(edges, tones, strict=True)
    ]
    return join(
        [
            *planks,
            panel((left, 0, back), up, across, wall),
            panel((left, 0, front), up, along, wall),
            panel((right, 0, front), along, up, wall),
            panel((left, _CEILING_MM, front), across, along, _WHITE),
            box(((left + right) / 2, 0, back - 8), (right - left, 90, 16), _WHITE),
        ]
    )


def _accent(random: Random) -> Vector:
    return _ACCENTS[random.integers(len(_ACCENTS))]


def _chair(random: Random) -> Mesh:
    color = _accent(random)
    posts = [box((x, SEAT_HEIGHT_MM, 185), (36, 300, 36), _WOOD) for x in (-185, 185)]
    back = box((0, 650, 175), (440, 220, 60), color)
    return join([legged((440, SEAT_HEIGHT_MM, 440), color), *posts, back])


def _sofa(random: Random) -> Mesh:
    width, color = random.uniform(1300, 1800), np.array(_accent(random))
    parts = [box((0, 60, 0), (width, 240, 780), color * 0.85)]
    for side in (-1, 1):
        parts += [
            box((side * width / 2, 0, 0), (150, 600, 800), color * 0.92),
            box((side * width / 4, 300, -20), (width / 2 - 16, 140, 780), color),
            box((side * width / 4, 440, 290), (width / 2 - 16, 400, 200), color),
        ]
    return join(parts)


def _shelves(random: Random) -> Mesh:
    width, levels = random.uniform(600, 900), int(random.integers(3, 6))
    parts = [box((x, 0, 0), (28, levels * 370 + 68, 320), _WHITE) for x in (-width / 2, width / 2)]
    parts += [box((0, 40 + 370 * i, 0), (width - 28, 28, 310), _WHITE) for i in range(levels + 1)]
    for level in range(levels):
        for x in np.arange(-width / 2 + 50, random.uniform(-0.1, 0.42) * width, 62):
            size = (56, random.uniform(190, 290), 200)
            parts.append(box((x, 68 + 370 * level, 0), size, _accent(random)))
    return join(parts)


def _desk(random: Random) -> Mesh:
    picture = [
        box((0, 1250, 290), (620, 460, 24), _WHITE),
        box((0, 1295, 280), (530, 370, 24), _accent(random)),
        ellipsoid((90, 1510, 266), (85, 85, 4), (240, 222, 180), sides=24),
    ]
    return join([legged((random.uniform(900, 1300), 740, 600), _WOOD), *picture])


def _cupboard(random: Random) -> Mesh:
    width, height = random.uniform(500, 900), random.uniform(800, 1900)
    doors = [
        box((side * width / 4, 60, -230), (width / 2 - 20, height - 90, 16), _WHITE)
        for side in (-1, 1)
    ]
    return join([box((0, 0, 0), (width, height, 450), _WOOD), *doors])


def _lamp(random: Random) -> Mesh:
    """As tall as a person and with a head, to tempt a tracker."""
    top = random.uniform(1500, 1800)
    shade = np.array([(0, top, 0, 120, 120), (0, top - 280, 0, 200, 200)])
    stand = [(0, y, 0, r, r) for y, r in ((top - 200, 14), (40, 14), (30, 150), (0, 150))]
    return join([tube(shade, (255, 240, 205)), tube(np.array(stand), (70, 70, 76))])


def _plant(random: Random) -> Mesh:
    parts = [tube(np.array([(0, 360, 0, 170, 170), (0, 0, 0, 120, 120)]), _ACCENTS[0])]
    for _ in range(22):
        length = random.uniform(280, 520)
        green = np.multiply((84, 136, 88), random.uniform(0.8, 1.2))
        leaf = ellipsoid((0, length, 0), (48, length, 10), green)
        lean = rotation(1, random.uniform(0, 360)) @ rotation(0, random.uniform(3, 24))
        parts.append(leaf.moved((0, 280, 0), lean))
    return join(parts)


_FURNITURE: tuple[Callable[[Random], Mesh], ...] = (
    _sofa,
    _shelves,
    _desk,
    _cupboard,
    _lamp,
    _plant,
)
