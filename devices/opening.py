"""From what the user typed to a source. Each kind is imported only when it is asked for."""

import re
from pathlib import Path

from kinetrace.core.errors import KinetraceError
from kinetrace.devices.source import Source, SourceOptions

SIMULATED = "simulated"


def simulated_performers(name: str) -> int | None:
    """How many `simulated` or `simulated:3` asks for; None for any other name."""
    match = re.fullmatch(rf"{SIMULATED}(?::([0-9]{{1,9}}))?", name, re.IGNORECASE)
    return int(match[1] or 1) if match else None


def is_file_name(name: str) -> bool:
    """Whether `open_source` takes this for a file or folder."""
    from kinetrace.devices.cameras import parse_camera_name

    return bool(name) and simulated_performers(name) is None and not parse_camera_name(name)


def open_source(name: str | Path, options: SourceOptions = SourceOptions()) -> Source:  # noqa: B008
    """Open a file or folder, `simulated`, `simulated:3`, or a camera such as `webcam` or `k4a:1`.

    A `Path` is always a file or folder, and so is `./webcam`.
    """
    if isinstance(name, str):
        if (performers := simulated_performers(name)) is not None:
            from kinetrace.devices.simulation import SimulatedSource

            return SimulatedSource(color=options.color, performers=performers)

        from kinetrace.devices.cameras import CAMERA_KINDS, open_camera, parse_camera_name

        if camera := parse_camera_name(name):
            kind, index, mode = camera
            return open_camera(kind, index, options, mode)
        if not name or (name.replace(":", "").isalnum() and not Path(name).exists()):
            raise KinetraceError(
                f"'{name}': there is no such file, folder or camera. "
                f"Give a path, or one of {', '.join([*CAMERA_KINDS, SIMULATED])}."
            )

    from kinetrace.devices.files import open_file
    from kinetrace.devices.manifest import manifest_over

    return open_file(name, manifest_over(Path(name)).options_for(Path(name), options))
