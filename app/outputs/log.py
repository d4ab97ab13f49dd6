"""The event log: a file a day of visits and gestures by the wall clock, and its summary."""

import json
import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from statistics import median
from typing import Any

import msgspec

from kinetrace.app.outputs.messages import Enter, Leave, Message
from kinetrace.app.outputs.sink import Receiver
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Event

FORMAT_VERSION = 1
_FILE_NAME = re.compile(r"kinetrace-(\d{4}-\d\d-\d\d)\.jsonl")


class EventLog(Receiver[dict[str, Any]]):
    """Appends a line of JSON for each enter, leave and gesture. No position or picture is kept."""

    takes_values = False

    def __init__(self, folder: Path, clock: Callable[[], datetime] = datetime.now) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise KinetraceError(
                f"The log cannot be kept in {folder} ({error.strerror})."
            ) from None
        if not os.access(folder, os.W_OK):
            raise KinetraceError(f"The log cannot be kept in {folder}, which is not writable.")
        self._folder, self._clock = folder, clock
        super().__init__("log")

    def tell(self, *messages: Message) -> None:
        for message in messages:
            if isinstance(message, Enter):
                self._add("enter", message.person)
            elif isinstance(message, Leave):
                self._add("leave", message.person, seconds=round(message.seconds, 1))

    def note(self, event: Event) -> None:
        self._add("gesture", event.person, label=event.label, score=round(float(event.score), 3))

    def _add(self, kind: str, person: int, **more: object) -> None:
        now = self._clock().astimezone().isoformat(timespec="milliseconds")
        line = {"version": FORMAT_VERSION, "time": now, "type": kind, "person": person}
        self.mailbox.put(line | more)

    def _run(self) -> None:
        for line in iter(self.mailbox.get, None):
            path = self._folder / f"kinetrace-{line['time'][:10]}.jsonl"
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                with path.open("a+b") as file:
                    file.seek(max(file.tell() - 1, 0))
                    is_cut_short = file.read(1) not in (b"", b"\n")  # By a power cut
                    file.write(b"\n" * is_cut_short + json.dumps(line).encode() + b"\n")
                self.problem = ""
            except OSError as error:
                self.problem = f"The log {path} cannot be written ({error.strerror})."


@dataclass(slots=True)
class Summary:
    """A visit counts on the day that it began, and its length on the day that it ended."""

    day: str
    visits: int = 0
    stays_s: list[float] = field(default_factory=list)
    gestures: Counter[str] = field(default_factory=Counter)
    damaged_lines: int = 0

    @property
    def median_stay_s(self) -> float | None:
        return median(self.stays_s) if self.stays_s else None


class _Line(msgspec.Struct):
    version: int
    type: str
    label: str = ""
    seconds: float = 0.0


def summarize(folder: Path) -> list[Summary]:
    """One for each day in order, and then one for all of them, whose `day` is "all"."""
    if not folder.is_dir():
        raise KinetraceError(f"{folder}: there is no such folder. Give the one that holds the log.")
    names = filter(None, map(_FILE_NAME.fullmatch, sorted(p.name for p in folder.iterdir())))
    days = [_read_day(folder / name[0], name[1]) for name in names]
    if not days:
        raise KinetraceError(f"{folder} holds no event log (kinetrace-YYYY-MM-DD.jsonl).")
    whole = Summary("all")
    for day in days:
        whole.visits += day.visits
        whole.stays_s += day.stays_s
        whole.gestures += day.gestures
        whole.damaged_lines += day.damaged_lines
    return [*days, whole]


def _read_day(path: Path, day: str) -> Summary:
    summary, decoder = Summary(day), msgspec.json.Decoder(_Line)
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for text in filter(str.strip, file):
            try:
                line = decoder.decode(text)
            except msgspec.DecodeError:
                summary.damaged_lines += 1
                continue
            if line.version > FORMAT_VERSION:
                raise KinetraceError(f"A newer Kinetrace wrote {path}, so updating will help.")
            if line.type == "enter":
                summary.visits += 1
            elif line.type == "leave":
                summary.stays_s.append(line.seconds)
            elif line.type == "gesture":
                summary.gestures[line.label] += 1
    return summary
