"""Performers in a room, as a source of frames."""

from collections.abc import Iterator, Sequence
from itertools import count

from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label
from kinetrace.core.frame import Frame, Intrinsics, Modality
from kinetrace.devices.simulation.performer.performer import Guest, Performer
from kinetrace.devices.simulation.scene.color_camera import SimulatedWebcam
from kinetrace.devices.simulation.scene.depth_camera import DepthCamera
from kinetrace.devices.simulation.scene.mesh import join
from kinetrace.devices.simulation.scene.raster import Viewpoint
from kinetrace.devices.simulation.scene.room import generate_room
from kinetrace.devices.simulation.scene.sensor import Surface
from kinetrace.devices.source import Source

# What the performer does in turn when left alone.
ROUTINE = (
    "wave",
    "squat",
    "swipe_left",
    "swipe_right",
    "side_kick",
    "two_hand_wave",
    "golf_swing",
    "clap",
    "bend",
    "jog",
    "forward_kick",
    "pick_up_and_throw",
    "lunge",
)

_FPS = 30
_TIDY_ROOM_SEED = 2
_AZURE_KINECT_LENS = Intrinsics.pinhole(640, 576, 504.0)
_WEBCAM_LENS = Intrinsics.pinhole(640, 480, 480.0)
_CAMERA_HEIGHT_MM = 1200.0
_TILT_DEG = 4.0
_WALL_GAP_MM = 1500.0  # Behind the farthest performer

# Each guest's millimetres to the right of the first performer and behind them, and their size.
# Nobody hides another from their spot, or walks through another on the way to it.
_GUESTS = (
    (-1250, 500, 0.94),
    (1250, 500, 1.03),
    (-850, 1600, 1.0),
    (850, 1700, 0.9),
    (2050, 1100, 0.78),
)
MAX_PERFORMERS = 1 + len(_GUESTS)
_GUEST_EVERY_S = 3.0
_OUT_OF_VIEW_MM = 600.0  # Past the picture's edge


class SimulatedSource(Source):
    """Endless frames at 30 a second, made as fast as they are asked for; a seed gives one stream.

    actions: done in turn, with pauses. With none, the performer stands until asked.
    lens: the depth camera's; None leaves only colour, as from a webcam.
    performers: the first stays and takes requests. The others come and go, and each begins at
        another of the actions.
    """

    name = "simulated"
    is_live = True
    is_simulated = True

    def __init__(
        self,
        seed: int = _TIDY_ROOM_SEED,
        actions: Sequence[str] = ROUTINE,
        *,
        lens: Intrinsics | None = _AZURE_KINECT_LENS,
        color: bool = True,
        body_scale: float = 1.0,
        distance_mm: float = 2700.0,
        offset_mm: float = 0.0,
        performers: int = 1,
    ) -> None:
        if not 1 <= performers <= MAX_PERFORMERS:
            raise KinetraceError(
                f"The simulator has 1 to {MAX_PERFORMERS} performers, and not {performers}."
            )
        self.modality = Modality.DEPTH if lens else Modality.COLOR
        self._numbers = count()
        self._lens = lens
        spot, view, guests = (offset_mm, distance_mm), lens or _WEBCAM_LENS, performers - 1
        person_x = _viewpoint(view).share_of_width(*spot) if guests else None
        self.performers = [Performer(seed, actions, spot, body_scale, person_x)]
        self.performers += [_guest(n, seed, actions, spot, view) for n in range(1, performers)]
        if guests:
            self.name = f"{self.name}:{performers}"
        behind_mm = max((behind for _, behind, _ in _GUESTS[:guests]), default=0)
        widened_mm = _door_mm(distance_mm + behind_mm, view) / 2 if guests else 0
        room = generate_room(seed, spot, _WALL_GAP_MM + behind_mm, widened_mm)
        self._depth_camera = DepthCamera(room, _viewpoint(lens), seed) if lens else None
        self._color_camera = None
        if color or not lens:
            scenery = join([room.fixed, room.dark, room.chair])
            self._color_camera = SimulatedWebcam(scenery, _viewpoint(_WEBCAM_LENS), seed)

    @property
    def labels(self) -> tuple[Label, ...]:
        """What everybody has truly done, in order. `performers[n].labels` are one's own."""
        labels = (label for performer in self.performers for label in performer.labels)
        return tuple(sorted(labels, key=lambda label: label.start))

    def repeat(self, actions: Sequence[str]) -> None:
        """Do these in turn from now on, instead of any that wait. Any thread may call it."""
        self.performers[0].repeat(actions)

    def perform(self, action: str) -> None:
        """End the routine. Do this action when those asked for earlier are done, then stand."""
        self.performers[0].perform(action)

    def __iter__(self) -> Iterator[Frame]:
        for number in self._numbers:
            time_s = number / _FPS
            bodies = [body for one in self.performers if (body := one.body_at(time_s))]
            depth = color = None
            if self._depth_camera:
                depth, _ = self._depth_camera.shoot((body, Surface.PERSON) for body in bodies)
            if self._color_camera:
                color = self._color_camera.shoot(*bodies)
            yield Frame(time_s, depth, color, self._lens)


def _viewpoint(lens: Intrinsics) -> Viewpoint:
    return Viewpoint(lens, _CAMERA_HEIGHT_MM, _TILT_DEG)


def _door_mm(distance_mm: float, lens: Intrinsics) -> float:
    return distance_mm * lens.cx / lens.fx + _OUT_OF_VIEW_MM


def _guest(
    number: int, seed: int, actions: Sequence[str], beside: tuple[float, float], lens: Intrinsics
) -> Guest:
    aside_mm, behind_mm, body_scale = _GUESTS[number - 1]
    x, z = beside[0] + aside_mm, beside[1] + behind_mm
    first = 2 * number % max(len(actions), 1)
    return Guest(
        seed + 1000 * number,
        [*actions[first:], *actions[:first]],
        (x, z),
        body_scale,
        _viewpoint(lens).share_of_width(x, z),
        _door_mm(z, lens) * (1 if aside_mm > 0 else -1),
        _GUEST_EVERY_S * number - 1,
    )
