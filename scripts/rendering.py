"""Turns a background-free depth clip into the video that a webcam might have taken of it.

The movement is the real person's. Clothes, skin, room, light, framing and noise are random.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from kinetrace.core.frame import KINECT_V1_FOCAL_PER_WIDTH, Frame, Intrinsics
from kinetrace.core.timing import is_due
from kinetrace.devices.simulation.scene.color_camera import SimulatedWebcam
from kinetrace.devices.simulation.scene.mesh import box, join
from kinetrace.devices.simulation.scene.raster import Viewpoint
from kinetrace.devices.simulation.scene.room import generate_room
from staging import Clip

LEAD_IN_S = 0.6  # The person steps into place, which confirms them to the finder, and waits
_SIZE = (320, 240)
_FOCAL_PX = KINECT_V1_FOCAL_PER_WIDTH * _SIZE[0]
_MARGIN_PX = 8
_SKINS = np.array([(232, 190, 165), (200, 150, 115), (150, 105, 78), (95, 65, 50)], np.float32)


def empty_rooms(count: int) -> list[np.ndarray]:
    viewpoint = Viewpoint(Intrinsics.pinhole(*_SIZE, 240.0), 1200.0, 4.0)
    speck = box((0, 0, 2700), (1, 1, 1), (0, 0, 0))
    rooms = [generate_room(100 + n, (0, 2700), 1400) for n in range(count)]
    return [
        SimulatedWebcam(join([r.fixed, r.dark, r.chair]), viewpoint, 0).shoot(speck) for r in rooms
    ]


def render(
    clip: Clip, room: np.ndarray, rng: np.random.Generator, waist_up: bool = False
) -> Iterator[Frame]:
    """15 frames a second, of which the clip's own begin at `LEAD_IN_S`."""
    times, depths = _steadied(clip)
    outfit = _Outfit.draw(depths[0], rng)
    zoom = (
        _SIZE[1]
        / outfit.height_px
        * (rng.uniform(1.0, 1.4) if waist_up else rng.uniform(0.55, 0.75))
    )
    crown_row = rng.uniform(0.17, 0.3) * _SIZE[1]
    crown_row = crown_row if waist_up else min(crown_row, 0.98 * _SIZE[1] - zoom * outfit.height_px)
    left = rng.uniform(0.42, 0.58) * _SIZE[0] - zoom * outfit.x_px
    room = cv2.transform(room, np.diag(rng.uniform(0.6, 1.1) * rng.uniform(0.88, 1.1, 3)))
    shadow_px, shadow = rng.normal(0, 7 * zoom, 2), rng.uniform(0, 0.14)
    grain = rng.normal(0, rng.uniform(0.3, 3), (2 * _SIZE[1], _SIZE[0], 3)).astype(np.int16)

    def shoot(painted: np.ndarray, step_px: float = 0.0) -> np.ndarray:
        matrix = np.array(
            [[zoom, 0, left + step_px], [0, zoom, crown_row - zoom * outfit.crown_px]]
        )
        body = cv2.warpAffine(painted, matrix, _SIZE)
        cover = cv2.extractChannel(body, 3)
        cast = cv2.warpAffine(cover, np.column_stack([np.eye(2), shadow_px]), _SIZE)
        light = cv2.multiply(
            255 - cover, 255 - cv2.blur(cast, (9, 9)) * shadow, scale=1 / 255, dtype=cv2.CV_8U
        )
        behind = cv2.multiply(room, cv2.cvtColor(light, cv2.COLOR_GRAY2RGB), scale=1 / 255)
        picture = cv2.add(behind, cv2.cvtColor(body, cv2.COLOR_RGBA2RGB))
        first = int(rng.integers(_SIZE[1]))
        return cv2.add(picture, grain[first : first + _SIZE[1]], dtype=cv2.CV_8U)

    resting = outfit.paint(depths[0])
    for n in range(round(LEAD_IN_S * 15)):
        yield Frame(n / 15, color=shoot(resting, 5 * zoom * max(0, 3 - n)))
    for time, depth in zip(times, depths, strict=True):
        yield Frame(LEAD_IN_S + time, color=shoot(outfit.paint(depth)))


def _steadied(clip: Clip) -> tuple[list[float], list[np.ndarray]]:
    """The clip without a depth camera's flickering edges, which no colour camera has."""
    times: list[float] = []
    depths: list[np.ndarray] = []
    for time, raw in zip(clip.times.tolist(), clip.depths, strict=True):
        if times and not is_due(time, times[-1]):
            continue
        depth = cv2.medianBlur(np.pad(raw, _MARGIN_PX), 3)
        if depths:
            moved = cv2.erode(
                (cv2.absdiff(depth, depths[-1]) > 45).astype(np.uint8), np.ones((3, 2))
            )
            depth = np.where(cv2.dilate(moved, np.ones((11, 11))), depth, depths[-1])
        times.append(time)
        depths.append(depth)
    return times, depths


@dataclass(frozen=True, slots=True)
class _Outfit:
    """cloth: float32 RGB of hair, face, shirt and trousers, laid over the resting body.
    bare_from_mm: whatever reaches further than this from the spine is a bare arm or hand.
    """

    x_px: float
    crown_px: float
    height_px: float
    cloth: np.ndarray
    sleeve: np.ndarray
    skin: np.ndarray
    bare_from_mm: float
    lamp: np.ndarray

    @classmethod
    def draw(cls, depth: np.ndarray, rng: np.random.Generator) -> _Outfit:
        x_px, crown_px, _ = _spine(depth)
        height_px = float(np.nonzero(depth)[0].max() - crown_px)
        skin = _SKINS[rng.integers(len(_SKINS))] * rng.uniform(0.7, 1)
        shirt, trousers = rng.uniform(25, 200, (2, 1)) * rng.uniform(0.75, 1.25, (2, 3))
        level = (np.arange(len(depth)) - crown_px) / height_px
        bands = np.array([np.full(3, rng.uniform(20, 80)), skin, shirt, trousers], np.float32)
        cloth = bands[np.searchsorted((0.035, 0.14, rng.uniform(0.45, 0.55)), level)][:, None]
        pattern = rng.normal(0, 1, (len(depth) // 5, depth.shape[1] // 5))
        contrast = rng.choice((0.03, 0.08, 0.25))
        cloth = cloth * (1 + contrast * cv2.resize(pattern, depth.shape[::-1]))[..., None]
        return cls(
            x_px,
            crown_px,
            height_px,
            cloth.astype(np.float32),
            shirt.astype(np.float32),
            skin,
            rng.uniform(180, 460),
            rng.normal(0, 0.14, 2),
        )

    def paint(self, depth: np.ndarray) -> np.ndarray:
        """uint8 RGBA of the dressed and lit body, black where there is none."""
        x_px, crown_px, chest_mm = _spine(depth)
        shift = np.array([[1, 0, x_px - self.x_px], [0, 1, crown_px - self.crown_px]])
        cloth = cv2.warpAffine(
            self.cloth, shift, depth.shape[::-1], borderMode=cv2.BORDER_REPLICATE
        )
        z = np.where(depth > 0, depth, chest_mm + 80).astype(np.float32)
        slope_y, slope_x = np.gradient(cv2.blur(z, (5, 5)))
        rows, columns = np.nonzero(depth)
        slopes = np.column_stack([slope_x[rows, columns], slope_y[rows, columns]])
        steepness = np.hypot(*slopes.T)
        light = 1 + slopes @ self.lamp / (steepness + 15) - 0.3 * steepness / (steepness + 40)

        mm_per_px, level = chest_mm / _FOCAL_PX, (rows - crown_px) / self.height_px
        ahead_mm = np.maximum(chest_mm - z[rows, columns], 0)
        aside_mm = np.hypot(columns - x_px, np.maximum(crown_px - rows, 0) * 4) * mm_per_px
        reach_mm = np.hypot(ahead_mm, 0.8 * aside_mm) * (level < 0.62)
        color = cloth[rows, columns]
        for tone, from_mm in ((self.sleeve, 150), (self.skin, self.bare_from_mm)):
            color += (tone - color) * np.clip((reach_mm - from_mm) / 60, 0, 1)[:, None]
        painted = np.zeros((*depth.shape, 4), np.uint8)
        painted[rows, columns, :3] = np.clip(color * light[:, None], 0, 255)
        painted[rows, columns, 3] = 255
        return painted


def _spine(depth: np.ndarray) -> tuple[float, float, float]:
    """The body's middle column, the row of its crown, and its distance in millimetres."""
    body = depth > 0
    heights = body.sum(axis=0).astype(float) ** 4
    x_px = float(heights @ np.arange(len(heights)) / heights.sum())
    distance_mm = float(np.median(depth[body]))
    reach = round(100 * _FOCAL_PX / distance_mm)
    middle = body[:, max(round(x_px) - reach, 0) : round(x_px) + reach].sum(axis=1)
    return x_px, float(np.searchsorted(np.cumsum(middle), 3 * reach) - 3), distance_mm
