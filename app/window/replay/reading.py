"""Stating what a file does not say of itself, as the commands' options do. The project keeps it."""

from PySide6.QtWidgets import QWidget

from kinetrace.app.window.replay.review import Review
from kinetrace.app.window.widgets.form import Choice, Form
from kinetrace.core.errors import KinetraceError
from kinetrace.devices.source import SourceOptions

_MIRRORED = {"As its format is": None, "Yes": True, "No": False}
_IS_DEPTH = {"A picture": False, "Depth": True}


def ask_how_to_read(parent: QWidget, review: Review) -> None:
    if (path := review.path) is None:
        return
    stated = review.options

    def apply(scale: str, focal: str, fps: str, mirrored: str, holds: str) -> None:
        numbers = _number(scale), _number(focal), _number(fps)
        options = SourceOptions(*numbers, _MIRRORED[mirrored], _IS_DEPTH[holds])
        review.workspace.state_options(path, options)
        review.close()
        review.open(path)

    fields: dict[str, str | Choice] = {
        "Millimetres a unit (--depth-scale)": _shown(stated.depth_scale),
        "Focal length in pixels (--focal)": _shown(stated.focal),
        "Frames a second (--fps)": _shown(stated.fps),
        "Mirrored (--mirrored)": _choice(_MIRRORED, stated.mirrored),
        "An 8-bit video holds (--depth)": _choice(_IS_DEPTH, stated.is_depth),
    }
    Form(parent, "How to read this file", fields, apply).open()


def _choice(meanings: dict, value: bool | None) -> Choice:
    return Choice(next(text for text in meanings if meanings[text] is value), tuple(meanings))


def _shown(value: float | None) -> str:
    return "" if value is None else str(value)


def _number(text: str) -> float | None:
    try:
        return float(text.replace(",", ".")) if text.strip() else None
    except ValueError:
        raise KinetraceError(f'"{text}" is not a number. Type one, or leave it empty.') from None
