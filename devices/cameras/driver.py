"""What a kind of camera must offer. Its functions run only in a child process."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import NamedTuple

from kinetrace.core.frame import Frame, Modality


@dataclass(frozen=True, slots=True)
class Device:
    """A connected camera. `advice` says what stands in the way of opening it, if anything.

    part_of: of a webcam that is only one sensor of a depth camera, that camera's kind.
    """

    index: int
    name: str
    advice: str = ""
    part_of: str = ""


class Shot(NamedTuple):
    """A frame timed by the camera's own clock, and how many it lost since the one before."""

    frame: Frame
    missed: int = 0


@dataclass(frozen=True, slots=True)
class Driver:
    """One kind of camera.

    binding: the module that it needs, which `find` and `stream` import when they are called.
    install: how to get that module on this system, or why it cannot be had.
    find: lists the connected cameras without opening them.
    stream: given an index, a mode and whether to add colour to depth, yields shots. It raises
        KinetraceError, or just ends, when the camera fails. It may block for ever, and may reuse
        a shot's arrays once it is resumed. While it waits for the user's permission it yields None.
    modes: what the user may choose from; the first is the default.
    """

    title: str
    modality: Modality
    binding: str
    install: str
    find: Callable[[], list[Device]]
    stream: Callable[[int, str, bool], Generator[Shot | None]]
    modes: tuple[str, ...] = ()


def frames_missed(previous_s: float | None, now_s: float, fps: float) -> int:
    """How many frames a camera with a steady rate must have taken between two that came."""
    return 0 if previous_s is None else max(round((now_s - previous_s) * fps) - 1, 0)
