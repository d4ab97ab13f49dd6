"""Live cameras: listing and opening them.

To add a kind, write `drivers/KIND.py` with a `DRIVER`, and add its name to CAMERA_KINDS.
"""

import re
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.util import find_spec

from kinetrace.core.errors import KinetraceError
from kinetrace.devices.cameras.camera import Camera
from kinetrace.devices.cameras.child import find_devices
from kinetrace.devices.cameras.driver import Device, Driver
from kinetrace.devices.cameras.privacy import privacy_advice
from kinetrace.devices.cameras.process import DriverProcess
from kinetrace.devices.live import CameraUnavailableError
from kinetrace.devices.source import SourceOptions

CAMERA_KINDS = ("k4a", "kinect2", "freenect", "realsense", "webcam")
LISTING_TIMEOUT_S = 10.0


@dataclass(frozen=True, slots=True)
class CameraInfo:
    """A connected camera. `source` opens it, and `source:mode` in one of its `modes`.

    part_of: of a webcam that is only one sensor of a depth camera, that camera's kind.
    """

    source: str
    name: str
    modes: tuple[str, ...] = ()
    part_of: str = ""


def parse_camera_name(name: str) -> tuple[str, int | None, str | None] | None:
    """The kind, number and mode in `KIND[:N][:MODE]`, or None if that is not a camera's name."""
    match = re.fullmatch(r"(\w+)(?::([0-9]{1,6}))?(?::(.*))?", name.lower())
    if not match or match[1] not in CAMERA_KINDS:
        return None
    return match[1], int(match[2]) if match[2] else None, match[3]


def open_camera(
    kind: str,
    index: int | None = None,
    options: SourceOptions = SourceOptions(),  # noqa: B008 - frozen
    mode: str | None = None,
) -> Camera:
    """Open a camera, by default the first of its kind, and wait for its first frame."""
    driver = _driver(kind)
    chosen = mode.lower().replace("_", "-") if mode else next(iter(driver.modes), "")
    if mode and chosen not in driver.modes:
        choices = f" or {kind}:N:MODE, where MODE is one of {', '.join(driver.modes)}"
        raise KinetraceError(
            f"{kind} has no number or mode '{mode}'. "
            f"Write {kind}, {kind}:N{choices if driver.modes else ''}."
        )
    if not find_spec(driver.binding):
        raise KinetraceError(f"Cannot open {kind} ({driver.title}). {_install_advice(driver)}")
    return Camera(kind, driver, index, chosen, options)


def open_first_camera(
    options: SourceOptions = SourceOptions(),  # noqa: B008 - frozen
    preferred: str | None = None,
) -> Camera:
    """Open the `preferred` camera if it is there, else the first that works, depth first.

    Raises CameraUnavailableError with the cause for each, if none does.
    """
    found, _ = list_cameras()
    names = [camera.source for camera in found if not camera.part_of]
    if preferred and any(f"{preferred}:".startswith(f"{camera.source}:") for camera in found):
        names = [preferred, *(name for name in names if name != preferred)]
    causes = []
    for kind, index, mode in filter(None, map(parse_camera_name, names)):
        try:
            return open_camera(kind, index, options, mode)
        except KinetraceError as error:
            causes.append(str(error))
    causes += filter(None, (_depth_unused(camera, found) for camera in found))
    raise CameraUnavailableError(
        "\n".join(causes) or f"No camera is connected. {privacy_advice()}".strip()
    )


def list_cameras() -> tuple[list[CameraInfo], list[str]]:
    """The connected cameras, best first, and advice on each missing driver or permission."""
    cameras, advice = [], list(filter(None, [privacy_advice()]))
    drivers = {kind: _driver(kind) for kind in CAMERA_KINDS}
    deadline = time.monotonic() + LISTING_TIMEOUT_S
    with ExitStack() as stack:
        searches = {
            kind: stack.enter_context(closing(DriverProcess(partial(find_devices, driver))))
            for kind, driver in drivers.items()
            if find_spec(driver.binding)
        }
        for kind, driver in drivers.items():
            try:
                if kind not in searches:
                    raise KinetraceError(_install_advice(driver))
                devices = _await_devices(searches[kind], deadline)
            except KinetraceError as error:
                advice.append(f"{driver.title}: {error}")
                continue
            for device in devices:
                source = f"{kind}:{device.index}"
                cameras.append(CameraInfo(source, device.name, driver.modes, device.part_of))
                if device.advice:
                    advice.append(f"{device.name} ({source}): {device.advice}")
    cameras.sort(key=lambda camera: bool(camera.part_of))
    return cameras, [*filter(None, (_depth_unused(each, cameras) for each in cameras)), *advice]


def _depth_unused(camera: CameraInfo, found: list[CameraInfo]) -> str:
    """Advice on a depth camera that shows up only as a webcam."""
    if not camera.part_of or any(each.source.startswith(f"{camera.part_of}:") for each in found):
        return ""
    return (
        f"{camera.name} ({camera.source}) belongs to a depth camera whose driver is missing or "
        f"does not find it. Set up {camera.part_of} as `kinetrace devices` says, or choose "
        f"{camera.source} to use it as a plain webcam."
    )


def _driver(kind: str) -> Driver:
    return import_module(f"{__name__}.drivers.{kind}").DRIVER


def _install_advice(driver: Driver) -> str:
    return f"Its driver is not installed. {driver.install}"


def _await_devices(search: DriverProcess[list[Device]], deadline: float) -> list[Device]:
    received = search.receive(deadline - time.monotonic())
    if received is None:
        raise KinetraceError("Its driver does not answer. Plug the camera in again.")
    return received[0]
