"""Findings, and their text without anything that names the user or their files."""

import re
import sys
import tempfile
import textwrap
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import kinetrace.app

TITLE = "Kinetrace doctor's report"
_INDENT = " " * 9


class Verdict(StrEnum):
    OK = "ok"
    NOTE = "note"  # Worth knowing, or not found out
    PROBLEM = "PROBLEM"


class Finding(NamedTuple):
    verdict: Verdict
    text: str

    def __str__(self) -> str:
        return f"{self.verdict:<{len(_INDENT)}}{paragraph(self.text, _INDENT).lstrip()}"


def paragraph(text: str, indent: str = "") -> str:
    """Advice wrapped for a terminal. Each further line is a command, and stays in one piece."""
    words, *commands = text.splitlines()
    lines = textwrap.wrap(words, 79 - len(indent), break_long_words=False, break_on_hyphens=False)
    return textwrap.indent("\n".join([*lines, *(f"    {line}" for line in commands)]), indent)


def without_personal_details(text: str, files: list[Path]) -> str:
    """Replace these files, the user's folders and cameras' serial numbers by what they are."""
    places = {
        Path(sys.base_prefix): "PYTHON",
        Path.cwd(): "HERE",
        Path.home(): "HOME",
        Path(tempfile.gettempdir()): "TEMP",
        Path(kinetrace.app.__file__).parents[1]: "KINETRACE",
        Path(sys.prefix): "ENVIRONMENT",
    } | dict.fromkeys(files, "RECORDING")
    names = {
        spelling: name
        for place, name in places.items()
        for path in (place, place.absolute(), place.resolve())
        for spelling in (str(path), path.as_posix(), repr(str(path))[1:-1])
        if len(path.parts) > (name != "RECORDING")  # The root folder tells nothing
    }
    spellings = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    text = re.sub(rf"(?<!\w)({spellings})(?!\w)", lambda match: names[match[1]], text)
    return re.sub(r"(RealSense .*?)\b[0-9A-Fa-f]{8,}\b", r"\1SERIAL", text)
