"""`kinetrace summary`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from kinetrace.app.cli.terminal import say


def summary(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="What --log was given.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Count the visits and gestures in an event log, day by day."""
    from kinetrace.app.outputs.log import summarize
    from kinetrace.core.labels.cells import clean_text

    days = summarize(folder)
    if damaged := days[-1].damaged_lines:
        say(f"Lines that are damaged, and not counted: {damaged}.")
    if as_json:
        counts = {
            day.day: {
                "visits": day.visits,
                "median_stay_s": day.median_stay_s,
                "gestures": dict(day.gestures.most_common()),
            }
            for day in days
        }
        print(json.dumps(counts))
        return
    print(f"{'Day':<10}  Visits  Median stay  Gestures")
    for day in days:
        stay = "" if day.median_stay_s is None else f"{day.median_stay_s:.0f} s"
        gestures = ", ".join(f"{clean_text(label)} {n}" for label, n in day.gestures.most_common())
        print(f"{day.day:<10}  {day.visits:>6}  {stay:>11}  {gestures}".rstrip())
