"""A simulated depth camera in a room."""

from collections.abc import Iterable

import numpy as np

from kinetrace.devices.simulation.scene.mesh import Mesh
from kinetrace.devices.simulation.scene.raster import Canvas, Viewpoint
from kinetrace.devices.simulation.scene.room import Room
from kinetrace.devices.simulation.scene.sensor import Sensor, Surface


class DepthCamera:
    """Draws the room once for each arrangement, and only what moves for each frame."""

    def __init__(self, room: Room, viewpoint: Viewpoint, seed: int) -> None:
        self._room = room
        self._sensor = Sensor(viewpoint.lens, seed)
        self._draw_room(viewpoint, 0.0)

    def rearrange(self, viewpoint: Viewpoint, chair_pulled_mm: float) -> None:
        """Move the camera, and pull the chair towards it."""
        if (viewpoint, chair_pulled_mm) != (self._viewpoint, self._chair_pulled_mm):
            self._draw_room(viewpoint, chair_pulled_mm)

    def shoot(self, moving: Iterable[tuple[Mesh, int]]) -> tuple[np.ndarray, np.ndarray]:
        """Noisy uint16 millimetres, and each pixel's Surface."""
        canvas = self._backdrop.copy()
        for mesh, surface in moving:
            canvas.draw(mesh, self._viewpoint, surface)
        return self._sensor.measure(canvas)

    def _draw_room(self, viewpoint: Viewpoint, chair_pulled_mm: float) -> None:
        self._viewpoint: Viewpoint = viewpoint
        self._chair_pulled_mm: float = chair_pulled_mm
        self._backdrop = Canvas.blank(viewpoint.lens, channels=1)
        self._backdrop.draw(self._room.fixed, viewpoint, Surface.ROOM)
        self._backdrop.draw(self._room.dark, viewpoint, Surface.DARK)
        chair = self._room.chair.moved((0, 0, -chair_pulled_mm))
        self._backdrop.draw(chair, viewpoint, Surface.ROOM)
