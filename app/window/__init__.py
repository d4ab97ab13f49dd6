"""The Qt window. Importing this package does not import Qt."""

import gc
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kinetrace.core.errors import KinetraceError
from kinetrace.devices.source import SourceOptions

if TYPE_CHECKING:
    from kinetrace.app.outputs.switches import Switches


@dataclass(frozen=True, slots=True)
class Launch:
    """What a command line asks for, for this run only.

    changes: to the project's tuning. plays_live: a file goes to Live instead of Replay.
    """

    project: Path | None = None
    uses_bundled_model: bool = False
    changes: Mapping[str, Any] = field(default_factory=dict)
    switches: Switches | None = None
    plays_live: bool = False
    loops: bool = False
    is_kiosk: bool = False


def run(
    source: str | None, model: Path | None, options: SourceOptions, launch: Launch | None = None
) -> int:
    """Show the window until it is closed, and return the exit status."""
    # Python's collector runs on whichever thread allocates, and a Qt object that is destroyed on
    # another thread crashes. The window's thread collects instead, which also speeds up imports.
    gc.disable()
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        raise KinetraceError(
            f"The window needs a system library that is missing ({error}). "
            "docs/troubleshooting.md lists Qt's libraries; `kinetrace recognize` needs none."
        ) from None
    from kinetrace.app.window.shell.application import run_application

    return run_application(source, model, options, launch or Launch())
