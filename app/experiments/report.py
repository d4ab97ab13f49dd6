"""An experiment's result as files."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from kinetrace.app.experiments.result import Result
from kinetrace.app.exports.rows import csv_bytes
from kinetrace.core.errors import KinetraceError
from kinetrace.core.files import replacing

Table = Sequence[Sequence[object]]


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise KinetraceError(
            f"{folder} cannot be written to ({error.strerror}). Choose another folder with -o, "
            "or close the program that has its files open."
        ) from error


def write_report(folder: Path, name: str, result: Result, data: str, command: str) -> list[Path]:
    """NAME.csv, NAME.png, NAME.md and perhaps NAME-confusion.csv. `data` says what was studied."""
    from kinetrace.app.experiments.plots import plot_png

    page = (
        f"# {result.title}",
        f"{_escaped(data)}.",
        "\n".join(f"    {line}" for line in command.splitlines()),
        f"**The paper.** {result.paper}",
        f"**Here.** {result.method}",
        f"![{result.title}]({name}.png)",
        markdown_table(result),
    )
    header, *rows = _table(result)
    files = {
        f"{name}.csv": csv_bytes(header, rows),
        f"{name}.png": plot_png(result, data),
        f"{name}.md": ("\n\n".join(page) + "\n").encode(),
    }
    if report := result.confusion:
        counts = zip(report.labels, report.confusion.tolist(), strict=True)
        rows = [[label, *row] for label, row in counts]
        files[f"{name}-confusion.csv"] = csv_bytes(["true \\ given", *report.labels], rows)
    with writing_to(folder):
        for file_name, content in files.items():
            with replacing(folder / file_name) as draft:
                draft.write_bytes(content)
    return [folder / file_name for file_name in files]


def markdown_table(result: Result) -> str:
    header, *rows = ([_escaped(str(cell)) for cell in row] for row in _table(result))
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = (header, ["-" * width for width in widths], *rows)
    return "\n".join(
        f"| {' | '.join(map(str.ljust, line, widths, strict=True))} |" for line in lines
    )


def _table(result: Result) -> Table:
    columns = list(dict.fromkeys(column for row in result.rows for column in row))
    return [columns, *([row.get(column, "") for column in columns] for row in result.rows)]


def _escaped(text: str) -> str:
    """Text that Markdown shows as it is. An underscore inside a word means nothing there."""
    return re.sub(r"[\\`*<>\[\]|&~$#]|\b_|_\b", r"\\\g<0>", text)
