"""`kinetrace doctor`."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from kinetrace.app.cli import options
from kinetrace.app.cli.terminal import in_words, say
from kinetrace.app.doctor.report import TITLE, Finding, Verdict, without_personal_details
from kinetrace.core.errors import KinetraceError

type Check = Callable[[], Iterator[Finding]]


def doctor(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE]...", help="Default: every connected camera."),
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="Where the report goes.")] = Path(
        "kinetrace-report.txt"
    ),
    seconds: Annotated[
        float,
        typer.Option(min=1, max=30, callback=options.finite, help="How long to watch each camera."),
    ] = 10,
    mirrored: options.Mirrored = None,
) -> None:
    """Check Python, libraries, permissions and each camera, and write a report to share."""
    from kinetrace.app.doctor import computer

    _check_replaceable(output)
    cameras = list(sources or ())
    files = [Path(name) for name in cameras if Path(name).exists() or re.search(r"[./\\]", name)]
    findings: list[Finding] = []
    lines = [TITLE]

    def run(heading: str, check: Check) -> None:
        print(f"\n{heading}")
        lines.append(f"\n{without_personal_details(heading, files)}")
        for finding in _surviving(check):
            print(finding)
            findings.append(finding)
            lines.append(str(finding._replace(text=without_personal_details(finding.text, files))))

    def list_cameras() -> Iterator[Finding]:
        from kinetrace.devices.cameras import list_cameras

        found, advice = list_cameras()
        yield from (Finding(Verdict.OK, f"{camera.source}: {camera.name}") for camera in found)
        if not sources:
            cameras.extend(camera.source for camera in found if not camera.part_of)
            if not cameras:
                yield Finding(Verdict.PROBLEM, "No camera was found.")
        yield from (Finding(Verdict.NOTE, text) for text in advice)

    def try_camera(name: str) -> Iterator[Finding]:
        from kinetrace.app.doctor.camera import check_camera
        from kinetrace.devices.source import SourceOptions

        yield from check_camera(name, SourceOptions(mirrored=mirrored), seconds, say)

    run("Python", computer.check_python)
    run("Libraries", computer.check_libraries)
    run("Window", computer.check_window)
    run("Permissions", computer.check_permissions)
    run("Recognition", computer.check_recognition)
    run("Cameras", list_cameras)
    for name in cameras:
        run(name, partial(try_camera, name))

    output.write_text("\n".join([*lines, ""]), encoding="utf-8")
    problems = sum(finding.verdict is Verdict.PROBLEM for finding in findings)
    say(f"\nProblems: {problems or 'none'}. {output} holds this, with no picture or personal path.")
    raise typer.Exit(int(problems > 0))


def _surviving(check: Check) -> Iterator[Finding]:
    """A check's findings. The report matters most when something breaks, so that is one too."""
    try:
        yield from check()
    except KinetraceError as error:
        yield Finding(Verdict.PROBLEM, in_words(error))
    except Exception as error:
        yield Finding(Verdict.PROBLEM, f"The check failed with {error!r}.")


def _check_replaceable(output: Path) -> None:
    """Found out now, rather than after the user has posed for every camera."""
    with output.open("a+b") as file:
        file.seek(0)
        if file.read(len(TITLE)) not in (b"", TITLE.encode()):
            raise KinetraceError(f"{output} exists, and is no earlier report. Choose another name.")
