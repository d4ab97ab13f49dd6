"""`kinetrace devices`."""

import typer

from kinetrace.app.doctor.report import paragraph


def devices() -> None:
    """List the cameras, and say how to get each missing driver."""
    from kinetrace.devices.cameras import list_cameras

    cameras, advice = list_cameras()
    for camera in cameras:
        typer.echo(f"{camera.source:<13}{camera.name}")
        if camera.modes:
            typer.echo(f"{'':<13}modes, as in {camera.source}:MODE: {', '.join(camera.modes)}")
    if not cameras:
        typer.echo("No camera was found. `kinetrace simulated` runs without one.")
    for text in advice:
        typer.echo(f"\n{paragraph(text)}")
