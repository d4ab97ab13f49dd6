"""The room's large flat surfaces, and from them which way is up."""

from dataclasses import dataclass

import cv2
import numpy as np

from kinetrace.core.tracking.depth.lattice import Lattice

_SAMPLE_STEP = 4  # Cells
_GUESSES = 48
_MAX_PLANES = 7
_MIN_SAMPLES = 14
_SURE_SAMPLES = 42
_SQUARE = 0.06  # The largest cosine between normals at right angles
_FACING = 0.75  # Cosine between a sample's own normal and its plane's
_LEVEL = 0.8  # The least upward part of a floor's normal: a camera tilted by 37 degrees
_UPRIGHT = 0.55  # The largest upward part of a wall's
_RIDGE = 1e-9 * np.eye(3)  # Samples in one line still give a plane
_FLOOR_MM, _FLOOR_SLOPE = 25, 0.008
MIN_LEVEL_M2 = 0.25
MIN_LEVEL_WIDTH_MM = 650
MIN_LEVEL_DEPTH_MM = 250
MIN_WALL_M2 = 1.2


@dataclass(frozen=True, slots=True)
class Plane:
    """normal: towards the camera. distance_mm: from the camera. reach_mm: its greatest depth."""

    normal: np.ndarray
    distance_mm: float
    reach_mm: float

    def heights(self, cells: np.ndarray, lattice: Lattice) -> np.ndarray:
        """How far each cell lies on the camera's side of the plane."""
        return cells * lattice.along(self.normal) + self.distance_mm


@dataclass(frozen=True, slots=True)
class RoomLayout:
    """`floor` is the level surface with nothing beneath it; `walls` have nothing behind them."""

    floor: Plane | None = None
    tables: tuple[Plane, ...] = ()
    walls: tuple[Plane, ...] = ()

    def rotation(self) -> np.ndarray:
        """From the camera's axes to level ones that keep its heading."""
        up = np.array([0.0, 1.0, 0.0])
        if level := self.floor or next(iter(self.tables), None):
            up = level.normal
        elif facing := [wall for wall in self.walls if abs(wall.normal[2]) > 0.5]:
            # A wall shows the pitch alone, so take the camera to have no roll.
            up = np.cross(facing[0].normal, (-1, 0, 0))
            up /= np.linalg.norm(up)
        right = np.array([1.0, 0.0, 0.0]) - up[0] * up
        right /= np.linalg.norm(right)
        return np.array([right, up, np.cross(right, up)], np.float32)

    def floor_band(self, lattice: Lattice) -> np.ndarray:
        """The least and greatest depth (2, rows, columns) at which each cell shows the floor."""
        if self.floor is None:
            return np.zeros((2, *lattice.shape), np.float32)
        fall, distance = -lattice.along(self.floor.normal), self.floor.distance_mm
        least = (distance - _FLOOR_MM) / np.maximum(fall + _FLOOR_SLOPE, 1e-6)
        greatest = (distance + _FLOOR_MM) / np.maximum(fall - _FLOOR_SLOPE, 1e-6)
        # The plane ends a little past the floor that was seen, in case that is really a desk.
        return np.array([least, np.minimum(greatest, 1.25 * self.floor.reach_mm)], np.float32)

    def covers(self, cells: np.ndarray, lattice: Lattice) -> np.ndarray:
        """True on the cells that belong to these surfaces."""
        least, greatest = self.floor_band(lattice)
        covered = (cells > least) & (cells < greatest)
        wall_thickness = _thickness_mm(cells) * 1.5
        for wall in self.walls:
            covered |= wall.heights(cells, lattice) < wall_thickness
        for table in self.tables:
            # Only where the surface itself is level, lest a body beside the table be cut in two.
            heights = table.heights(cells, lattice)
            level = np.abs(np.diff(heights, axis=0)) < 0.5 * np.abs(np.diff(cells, axis=0))
            near = np.abs(heights) < floor_thickness_mm(cells)
            level &= near[1:] & near[:-1]
            covered[1:] |= level
            covered[:-1] |= level
        return covered


def floor_thickness_mm[Depth: (float, np.ndarray)](z: Depth) -> Depth:
    """The height up to which a reading counts as floor."""
    return _FLOOR_MM + _FLOOR_SLOPE * z


def _thickness_mm(z: np.ndarray) -> np.ndarray:
    return 20 + 3e-6 * z * z


def survey(cells: np.ndarray, lattice: Lattice) -> RoomLayout:
    """Find planes by letting samples vote for each other's tangent planes."""
    points, normals = _oriented_samples(cells, lattice)
    count = points.shape[1]
    if count < _MIN_SAMPLES:
        return RoomLayout()
    # Level surfaces are seen at a slant and get few samples, so they have guesses of their own.
    level = np.flatnonzero(normals[1] > _LEVEL)
    guesses = np.r_[
        np.linspace(0, count - 1, _GUESSES * 2 // 3).astype(int),
        level[:: len(level) * 3 // _GUESSES + 1],
    ]
    thickness = _thickness_mm(points[2])
    guessed = normals[:, guesses].T
    offsets = (guessed * points[:, guesses].T).sum(axis=1, keepdims=True)
    votes = (np.abs(guessed @ points - offsets) < 2 * thickness) & (guessed @ normals > _FACING)
    # A guess that too few samples share is not worth refining.
    facing_m2 = votes @ np.square(points[2] * (_SAMPLE_STEP * lattice.pitch / 1000))
    votes = votes[(guessed[:, 1] > _LEVEL) | (facing_m2 > 0.4 * MIN_WALL_M2)]
    rays = np.vstack([points, np.ones(count)]) / points[2]
    products = (rays[:3, None] * rays).reshape(12, count)
    floor_margin = 0.6 * floor_thickness_mm(points[2])
    free = np.ones(count, bool)
    levels, walls = [], []
    for _ in range(min(_MAX_PLANES, len(votes))):
        tally = (votes & free).view(np.uint8).sum(axis=1, dtype=np.uint16)
        best = tally.argmax()
        if tally[best] < _MIN_SAMPLES:
            break
        voters = members = votes[best] & free
        for slack in (1.5, 1.2, 1.0):
            normal, distance = _fit(products @ members.astype(float))
            heights = normal @ points + distance
            margin = thickness if normal[1] < _LEVEL else floor_margin
            members = free & (np.abs(heights) < slack * margin) & (normal @ normals > _FACING)
            if np.count_nonzero(members) < _MIN_SAMPLES:
                break
        else:
            own = points[:, members]
            area_m2 = (
                float((own[2] ** 3).sum()) / distance * (_SAMPLE_STEP * lattice.pitch) ** 2 / 1e6
            )
            is_boundary = np.count_nonzero(heights < -3 * thickness - 40) < 0.1 * own.shape[1] + 3
            plane = Plane(normal, distance, float(own[2].max()))
            if (
                normal[1] > _LEVEL
                and area_m2 > MIN_LEVEL_M2
                and np.ptp(own[0]) > MIN_LEVEL_WIDTH_MM
                and np.ptp(own[2]) > MIN_LEVEL_DEPTH_MM
            ):
                levels.append((plane, is_boundary, own.shape[1]))
            elif abs(normal[1]) < _UPRIGHT and area_m2 > MIN_WALL_M2 and is_boundary:
                walls.append(plane)
        free &= ~(members | voters)
    # A few samples may line up by chance, so such a surface must also be square to the walls.
    sure = [
        (plane, is_boundary)
        for plane, is_boundary, samples in levels
        if samples >= _SURE_SAMPLES or all(abs(plane.normal @ w.normal) < _SQUARE for w in walls)
    ]
    floor = next((plane for plane, is_boundary in sure if is_boundary), None)
    return RoomLayout(floor, tuple(plane for plane, _ in sure if plane is not floor), tuple(walls))


def _oriented_samples(cells: np.ndarray, lattice: Lattice) -> tuple[np.ndarray, np.ndarray]:
    """Points (3, n) on smooth surfaces, and their unit normals towards the camera."""
    if min(lattice.shape) <= 2 * _SAMPLE_STEP:
        return np.empty((3, 0)), np.empty((3, 0))
    # From a low camera, the floor is a strip full of holes along the picture's lower edge.
    rows, columns = lattice.shape
    first_row = 2 + (rows - 5) % _SAMPLE_STEP
    cells = np.where(cells > 0, cells, cv2.dilate(cells, np.ones((1, 3), np.uint8)))

    def shifted(down: int, across: int) -> np.ndarray:
        where = np.s_[
            first_row + down : rows - 2 + down : _SAMPLE_STEP,
            2 + across : columns - 2 + across : _SAMPLE_STEP,
        ]
        z, rays = cells[where], lattice.rays[where]
        return np.array([z * rays[..., 0], -z * rays[..., 1], z]).reshape(3, -1)

    centre, west, east, north, south = (
        shifted(*shift) for shift in ((0, 0), (0, -2), (0, 2), (-2, 0), (2, 0))
    )
    z = centre[2]
    # A plane is straight in inverse depth, however slanted.
    nearness = 1 / np.maximum([[west[2], north[2]], [east[2], south[2]]], 1)
    bend = np.abs(nearness.sum(axis=0) * z - 2).max(axis=0) * z
    smooth = (z > 0) & (bend < 2 * _thickness_mm(z))
    normals = np.cross((north - south)[:, smooth], (east - west)[:, smooth], axis=0)
    return centre[:, smooth], normals / (np.linalg.norm(normals, axis=0) + 1e-6)


def _fit(sums: np.ndarray) -> tuple[np.ndarray, float]:
    """Least squares in inverse depth, where the noise is even and along the ray.

    sums: the normal equations (3, 4), flattened: rays times rays, and rays times inverse depth.
    """
    equations = sums.reshape(3, 4)
    plane = np.linalg.solve(equations[:, :3] + _RIDGE, equations[:, 3])
    distance = 1 / float(np.sqrt(plane @ plane))
    return (-plane * distance).astype(np.float32), distance
