"""`kinetrace launcher`."""

from typing import Annotated

import typer

from kinetrace.app.cli.terminal import say


def launcher(
    remove: Annotated[bool, typer.Option("--remove", help="Take it away again.")] = False,
) -> None:
    """Put Kinetrace, with its icon, among this user's applications."""
    from kinetrace.app.launcher import make_launcher, remove_launcher

    if not remove:
        say(f"Made {make_launcher()}. It opens the window.")
    elif removed := remove_launcher():
        say(f"Removed {removed}.")
    else:
        say("There is no launcher to remove.")
