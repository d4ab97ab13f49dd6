"""The options of the two commands that recognise live: the window and `recognize`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kinetrace.core.errors import KinetraceError
from kinetrace.core.limits import MAX_PEOPLE

if TYPE_CHECKING:
    from kinetrace.app.outputs.switches import Switches
    from kinetrace.app.project import Project
    from kinetrace.core.people import Zone

WHO, CONTROL, UNATTENDED = "Whom and what to follow", "Control", "Unattended"


def _option(panel: str, help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel=panel, **more)


Model = Annotated[
    str | None,
    typer.Option(
        "--model",
        "-m",
        metavar="PATH",
        help="A model file, or `bundled`. Default: the project's, else the bundled one.",
    ),
]
ProjectFolder = Annotated[
    Path | None, typer.Option(help="Use this project's camera, model, zone, tuning and bindings.")
]
People = Annotated[
    int | None,
    _option(WHO, f"Follow at most so many. Default: {MAX_PEOPLE}.", min=1, max=MAX_PEOPLE),
]
ZoneText = Annotated[
    str | None,
    _option(
        WHO,
        "Ignore everyone outside LEFT,TOP,RIGHT,BOTTOM in shares of the unmirrored picture. "
        "Add ,NEAR_M,FAR_M for distances.",
        metavar="BOX",
    ),
]
Gestures = Annotated[
    str | None, _option(WHO, "Switch on `all` labels, or only these.", metavar="all|A,B")
]
Osc = Annotated[str | None, _option(CONTROL, "Send OSC.", metavar="[HOST:]PORT")]
Keys = Annotated[bool, _option(CONTROL, "Arm keys and the mouse. Esc disarms them.", "--keys")]
Midi = Annotated[
    str | None, _option(CONTROL, "Send MIDI to the port with this in its name.", metavar="NAME")
]
WebSocket = Annotated[
    int | None,
    _option(CONTROL, "Serve JSON to web pages on this computer.", metavar="PORT", min=1, max=65535),
]
Origins = Annotated[
    list[str] | None,
    _option(CONTROL, "Let this web site read it too.", "--websocket-origin", metavar="URL"),
]
SendsValues = Annotated[
    bool, _option(CONTROL, "Also send position, energy, hands and head.", "--values")
]
SendsLandmarks = Annotated[bool, _option(CONTROL, "Also send every landmark.", "--landmarks")]
Log = Annotated[
    Path | None, _option(UNATTENDED, "Keep a log of visits and gestures here.", metavar="FOLDER")
]
Live = Annotated[bool, _option(UNATTENDED, "Play a file in real time, like a camera.", "--live")]
Loop = Annotated[bool, _option(UNATTENDED, "The same, again and again.", "--loop")]


def switches(
    osc: str | None,
    keys: bool,
    midi: str | None,
    websocket: int | None,
    origins: list[str] | None,
    log: Path | None,
    values: bool,
    landmarks: bool,
) -> Switches:
    from kinetrace.app.outputs.osc import OscTarget
    from kinetrace.app.outputs.switches import Switches

    target = None if osc is None else OscTarget.parse(osc)
    sites = tuple(origins or ())
    return Switches(target, keys, midi or "", websocket or 0, sites, log, values, landmarks)


def existing_project(folder: Path) -> Project:
    from kinetrace.app.project import Project

    if not folder.is_dir():
        raise KinetraceError(f"{folder}: there is no such project folder. Check --project.")
    return Project(folder)


def tuning_changes(people: int | None, zone: str | None, gestures: str | None) -> dict[str, Any]:
    """The fields of a `Tuning` that these options set."""
    changes: dict[str, Any] = {} if people is None else {"max_people": people}
    if zone is not None:
        changes["zone"] = _parse_zone(zone)
    if gestures is not None:
        names = frozenset(filter(None, map(str.strip, gestures.split(","))))
        if not names:
            raise KinetraceError("--gestures needs `all`, or labels such as wave,clap.")
        changes["gestures"] = "all" if gestures.strip().lower() == "all" else names
    return changes


def _parse_zone(text: str) -> Zone:
    from kinetrace.core.people import Zone

    try:
        numbers = [float(part) for part in text.split(",")]
    except ValueError:
        numbers = []
    if len(numbers) not in (4, 6):
        raise KinetraceError(
            f"--zone cannot be “{text}”. Give LEFT,TOP,RIGHT,BOTTOM and, if you like, "
            "NEAR_M,FAR_M, with decimal points: 0.25,0,0.75,1 is the middle half."
        )
    return Zone(*numbers)
