"""Skeletons given flesh of tapered capsules, and rendered by the simulated depth camera."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kinetrace.core.events import Label
from kinetrace.core.frame import Frame, Intrinsics, ray_table
from kinetrace.devices.simulation.scene.mesh import Mesh, rotation, sheet
from kinetrace.devices.simulation.scene.raster import Canvas, Viewpoint
from kinetrace.devices.simulation.scene.sensor import Sensor, Surface
from staging import skeletons
from staging.actors import Actor
from staging.conditions import Conditions
from staging.recording import StagedRecording
from staging.skeletons import ANKLES, ELBOWS, HANDS, HEAD, HIPS, KNEES, RATE_HZ, SHOULDERS, WRISTS

_ADULT_REACH_MM = 810.0  # Shoulder width, upper arm and forearm together
_ANKLE_HEIGHT_MM = 80.0
_HAND_PER_FOREARM = 0.32  # From the wrist to the middle of the hand
_SIDES = 10
_LATITUDES = np.radians([-90, -60, -30, 0, 0, 30, 60, 90])  # One cap's rings, then the other's
_ENDS = np.repeat([0, 1], 4)
_AROUND = np.linspace(0, 2 * np.pi, _SIDES, endpoint=False)
_TRIANGLES = sheet(np.zeros((len(_ENDS), _SIDES, 3)), (0, 0, 0), closed=True).triangles
_POINTS_VIEW_MM = 2700.0  # Holds a tall person with raised arms
_USUAL = Conditions(fps=RATE_HZ)


def with_hands(joints_mm: np.ndarray) -> np.ndarray:
    """Joints (frames, 17, 3), with hands in line with the forearms if the set has none."""
    if (joints_mm[:, HANDS] != joints_mm[:, WRISTS]).any():
        return joints_mm
    joints_mm = joints_mm.copy()
    joints_mm[:, HANDS] += _HAND_PER_FOREARM * (joints_mm[:, WRISTS] - joints_mm[:, ELBOWS])
    return joints_mm


def body_size(joints_mm: np.ndarray) -> float:
    """1 for an average adult, from joints (frames, 17, 3)."""
    bones = joints_mm[:, [*SHOULDERS, *ELBOWS]] - joints_mm[:, [*ELBOWS, *WRISTS]]
    across = joints_mm[:, SHOULDERS[0]] - joints_mm[:, SHOULDERS[1]]
    reach_mm = np.linalg.norm(bones, axis=2).sum(axis=1) / 2 + np.linalg.norm(across, axis=1)
    return float(np.median(reach_mm)) / _ADULT_REACH_MM


class CapsuleBody:
    """One random build: thin to stout, in sleeves or none, some with long hair or a skirt."""

    def __init__(self, size: float, random: np.random.Generator) -> None:
        joint = np.eye(17)
        neck, pelvis = joint[SHOULDERS].mean(axis=0), joint[HIPS].mean(axis=0)
        head, down = joint[HEAD], pelvis - neck
        vary = random.uniform
        girth = vary(0.78, 1.25) / size**0.2
        arm, leg = girth * vary(0.85, 1.25), girth * vary(0.85, 1.15)
        skull = vary(66, 102) / size**0.7  # Children's heads are large for their bodies
        chest, waist, seat = (
            girth**0.7 * vary(0.85, 1.15) * vary(0.88, 1.15, 3) * (158, 152, 166)
        ).tolist()
        thick, hand = vary(0.5, 0.95), vary(26, 50)
        collar = neck + vary(0.05, 0.3) * (head - neck)
        # Each: two ends as weights of joints, their half widths, and the half depth and the
        # caps' length as shares of those.
        parts = [
            (head + 0.15 * (neck - head), head, 0.85 * skull, skull, 1.15, vary(1.0, 1.3)),
            (neck, head, 55 * girth, 50 * girth, 1, 1),
            (neck + 0.15 * down, neck + 0.6 * down, chest, waist, thick, vary(0.4, 0.7)),
            (neck + 0.6 * down, pelvis, waist, seat, thick * vary(0.9, 1.15), 0.6),
        ]
        if random.random() < 0.25:  # Hair or a hood
            parts.append((collar, head, skull * vary(0.9, 1.25), 1.1 * skull, 0.7, 1))
        if random.random() < 0.15:  # A skirt or a coat
            hem = pelvis + vary(0.4, 1) * (joint[KNEES].mean(axis=0) - pelvis)
            parts.append((pelvis, hem, seat, seat * vary(1, 1.35), 0.7, 0.2))
        cuff, fingers = vary(26, 38) * arm**0.5, vary(0, 0.65)
        for side in (0, 1):
            shoulder, elbow, wrist, palm, hip, knee, ankle = joint[SHOULDERS[side] :][:7]
            parts += [
                (collar, shoulder, 52 * girth, 54 * arm, 1, 1),
                (shoulder, elbow, 50 * arm, 41 * arm, 1, 1),
                (elbow, wrist, 41 * arm, cuff, 1, 1),
                (wrist, palm + fingers * (palm - wrist), cuff, hand, vary(0.5, 1), 1),
                (hip, knee, 85 * leg, 60 * leg, 1, 1),
                (knee, ankle, 58 * leg, 45 * leg, 1, 1.3),
            ]
        self._ends = np.array([part[:2] for part in parts], np.float32)
        shapes = np.array([part[2:] for part in parts])
        radii = size * shapes[:, _ENDS, None] * np.ones(_SIDES)
        radii *= 1 + vary(0, 0.08) * random.standard_normal(radii.shape)  # Folds of clothing
        ring = np.cos(_LATITUDES)[:, None]
        offsets = (
            radii * ring * np.cos(_AROUND),
            radii * ring * np.sin(_AROUND) * shapes[:, 2, None, None],
            radii * np.sin(_LATITUDES)[:, None] * shapes[:, 3, None, None],
        )
        self._offsets = np.stack(offsets, axis=-1, dtype=np.float32).reshape(len(parts), -1, 3)
        starts = np.arange(len(parts), dtype=np.int32) * self._offsets.shape[1]
        self._triangles = (_TRIANGLES + starts[:, None, None]).reshape(-1, 3)

    def mesh(self, joints_mm: np.ndarray) -> Mesh:
        """The body around joints (17, 3)."""
        ends = self._ends @ joints_mm
        along = _unit(ends[:, 1] - ends[:, 0])
        deep = _unit(np.cross(along, joints_mm[SHOULDERS[0]] - joints_mm[SHOULDERS[1]] + 0.1))
        axes = np.stack([np.cross(deep, along), deep, along], axis=1)
        vertices = self._offsets @ axes + ends[:, _ENDS.repeat(_SIDES)]
        return Mesh(vertices.reshape(-1, 3).astype(np.float32), self._triangles)


class PointCamera:
    """Straight from a mesh to a tracker's points, with the sensor's faults but no room."""

    def __init__(self, distance_mm: float, spacing_mm: float, seed: int) -> None:
        side_px = round(_POINTS_VIEW_MM / spacing_mm)
        self._lens = Intrinsics.pinhole(side_px, side_px, distance_mm / spacing_mm)
        self._sensor = Sensor(self._lens, seed)
        self._rays = np.ones((side_px**2, 3), np.float32)
        self._rays[:, :2] = ray_table(self._lens).reshape(-1, 2) * (1, -1)

    def points_mm(self, body: Mesh, aim_mm: np.ndarray, flawless: bool = False) -> np.ndarray:
        """Levelled points (n, 3) of a body, which is given from the camera, as is the aim."""
        x, y, z = aim_mm.tolist()
        pan_deg, tilt_deg = np.degrees([np.arctan2(x, z), np.arctan2(-y, np.hypot(x, z))])
        canvas = Canvas.blank(self._lens, channels=1)
        canvas.draw(body, Viewpoint(self._lens, 0.0, tilt_deg, 0.0, pan_deg), Surface.PERSON)
        picture = (canvas.nearness if flawless else self._sensor.measure(canvas)[0]).ravel()
        seen = np.flatnonzero(picture > 0)
        depth = 1 / picture[seen] if flawless else picture[seen]
        axes = (rotation(1, pan_deg) @ rotation(0, tilt_deg)).astype(np.float32)
        return (self._rays[seen] * depth[:, None]) @ axes.T


@dataclass(frozen=True, eq=False)
class CapsuleVideo:
    """Joints (frames, 17, 3) at RATE_HZ, played by a capsule body whose build the seed picks.

    Of the conditions, the body obeys its place, size, turn and handedness, and the camera all.
    """

    source_mm: np.ndarray
    conditions: Conditions = _USUAL
    seed: int = 0

    @cached_property
    def joints_mm(self) -> np.ndarray:
        """The true joints, from the camera and levelled, as `Person.points_mm` is in a room."""
        conditions, joints = self.conditions, with_hands(self.source_mm)
        joints = skeletons.mirrored(joints) if conditions.left_handed else joints
        x, _, z = np.median(joints[:, SHOULDERS], axis=(0, 1))
        floor_mm = np.median(joints[:, ANKLES, 1].min(axis=1)) - _ANKLE_HEIGHT_MM
        stance = rotation(1, conditions.turn_deg) * conditions.body_scale
        spot = conditions.offset_mm, -conditions.viewpoint.height_mm, conditions.distance_mm
        return ((joints - (x, floor_mm, z)) @ stance.T + spot).astype(np.float32)

    def points(self, spacing_mm: float = 16.0) -> Iterator[np.ndarray]:
        """Each frame's `Person.points_mm`, without a picture or a tracker: the quickest."""
        middles = self.joints_mm[:, [*SHOULDERS, *HIPS]].mean(axis=1)
        camera = PointCamera(float(np.linalg.norm(middles, axis=1).mean()), spacing_mm, self.seed)
        for joints, middle in zip(self.joints_mm, middles, strict=True):
            yield camera.points_mm(self._body.mesh(joints), middle)

    def cut_out(self) -> Iterator[Frame]:
        """Frames at RATE_HZ that are 0 everywhere but on the body."""
        viewpoint = self.conditions.viewpoint
        sensor = Sensor(viewpoint.lens, self.seed)
        for time_s in (np.arange(len(self.joints_mm)) / RATE_HZ).tolist():
            canvas = Canvas.blank(viewpoint.lens, channels=1)
            canvas.draw(self.body_at(time_s), viewpoint, Surface.PERSON)
            yield Frame(time_s, sensor.measure(canvas)[0], intrinsics=viewpoint.lens)

    def in_room(self, labels: tuple[Label, ...] = ()) -> StagedRecording:
        """In a furnished room, at the conditions' rate."""
        duration_s = (len(self.joints_mm) - 0.999) / RATE_HZ
        actors: dict[int, Actor] = {Surface.PERSON: self.body_at}
        return StagedRecording(labels, duration_s, self.conditions, self.seed, actors)

    def body_at(self, time_s: float) -> Mesh:
        """The body in the room's frame, between two skeletons if need be."""
        body = self._body.mesh(skeletons.joints_at(self.joints_mm, time_s))
        return body.moved((0, self.conditions.viewpoint.height_mm, 0))

    @cached_property
    def _body(self) -> CapsuleBody:
        return CapsuleBody(body_size(self.joints_mm), np.random.default_rng(self.seed))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)
