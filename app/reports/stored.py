"""A model's report, in `NAME.report.json` beside `NAME.npz`.

It names people and files, so it is no part of the model, which may be passed on. It knows its
model by a checksum, and so never describes another.
"""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgspec

from kinetrace.core.errors import KinetraceError
from kinetrace.core.evaluation.scores import Evaluation, Score
from kinetrace.core.events import NOTHING
from kinetrace.core.files import previous_path, replacing
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.training.reading.takes import Take

FORMAT_VERSION = 1
_FORMAT_NAME = "kinetrace-report"
_SUFFIX = ".report.json"


class TakeRow(NamedTuple):
    """doubt: why the take is worth a look, if it is."""

    path: Path
    start: float
    end: float
    label: str
    subject: str
    doubt: str = ""


@dataclass(frozen=True, slots=True)
class ModelReport:
    """evaluation: None if the model has not been tested.
    people_from: where people were found whom no label names, in words.
    like_everyday: the gestures that everyday movement comes close to.
    data_stamp: changes with the project's labels, for telling that the model is out of date.
    """

    model_sha256: str
    trained_at: str
    kinetrace_version: str
    recipe: Recipe
    with_bundled: bool
    source_kind: str
    takes: tuple[TakeRow, ...]
    notes: tuple[str, ...] = ()
    people_from: str = ""
    data_stamp: str = ""
    like_everyday: tuple[str, ...] = ()
    evaluation: Evaluation | None = None

    @classmethod
    def of(
        cls, model_path: Path, takes: list[Take], recipe: Recipe, with_bundled: bool, **more: Any
    ) -> Self:
        rows = (
            TakeRow(t.path, t.start, t.end, t.label, t.subject) for t in takes if not t.is_presumed
        )
        return cls(
            checksum(model_path.read_bytes()),
            datetime.now().astimezone().isoformat(timespec="seconds"),
            version("kinetrace"),
            recipe,
            with_bundled,
            takes[0].modality.in_words,
            tuple(rows),
            **more,
        )

    @property
    def gestures(self) -> Counter[str]:
        """Each one's number of takes."""
        return Counter(sorted(take.label for take in self.takes if take.label != NOTHING))

    @property
    def people(self) -> Counter[str]:
        return Counter(sorted(t.subject for t in self.takes if t.subject and t.label != NOTHING))

    def with_doubts(self, doubts: list[tuple[Take, str]]) -> Self:
        reasons = {(take.path, take.start, take.label): reason for take, reason in doubts}
        rows = (t._replace(doubt=reasons.get((t.path, t.start, t.label), "")) for t in self.takes)
        return replace(self, takes=tuple(rows))

    def renamed(self, names: Mapping[str, str | None]) -> Self:
        """Scores outlast a new name. They do not hold for a model with fewer gestures."""

        def new(label: str) -> str:
            return names.get(label, label) or ""

        def rename(test: Score | str) -> Score | str:
            if isinstance(test, str):
                return test
            answers = (
                replace(
                    a,
                    label=new(a.label),
                    given=new(a.given),
                    false_events=tuple(map(new, a.false_events)),
                )
                for a in test.answers
            )
            return replace(test, answers=tuple(answers))

        takes = tuple(
            take._replace(label=new(take.label)) for take in self.takes if new(take.label)
        )
        close = tuple(dict.fromkeys(filter(None, map(new, self.like_everyday))))
        report = replace(self, takes=takes, like_everyday=close, evaluation=None)
        scores = self.evaluation
        if scores is None or len(report.gestures) != len(self.gestures):
            return report
        return replace(
            report, evaluation=Evaluation(rename(scores.same_people), rename(scores.new_people))
        )

    def contents(self, folder: Path) -> bytes:
        """For a file in `folder`, from which its paths lead, so that a project can be moved."""

        def relative(path: Path) -> str:
            with suppress(ValueError):  # Windows has no relative path to another drive
                path = Path(os.path.relpath(path, folder))
            return path.as_posix()

        stored = {"format": _FORMAT_NAME, "version": FORMAT_VERSION} | asdict(self)
        return json.dumps(stored, default=relative).encode() + b"\n"


def checksum(model_contents: bytes) -> str:
    return hashlib.sha256(model_contents).hexdigest()


def report_path(model_path: Path) -> Path:
    return model_path.with_name(model_path.stem + _SUFFIX)


def save_report(report: ModelReport, model_path: Path) -> None:
    """The report of the model before this one moves to that model's name."""
    path, previous = report_path(model_path), previous_path(model_path)
    try:
        if (
            earlier := load_report(previous, among=(path,))
        ) and earlier.model_sha256 != report.model_sha256:
            with replacing(report_path(previous), like=path) as draft:
                draft.write_bytes(earlier.contents(path.parent))
        with replacing(path, like=path if path.exists() else model_path) as draft:
            draft.write_bytes(report.contents(path.parent))
    except OSError as error:
        raise KinetraceError(
            f"{path} cannot be saved ({error.strerror}). Check that its folder is writable."
        ) from None


def load_report(model_path: Path, among: tuple[Path, ...] = ()) -> ModelReport | None:
    """None if the model has none, or only one that is damaged or from a newer Kinetrace."""
    for path in among or (report_path(model_path), report_path(previous_path(model_path))):
        with suppress(OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError):
            stored = json.loads(path.read_bytes())
            is_ours = (stored.pop("format"), stored.pop("version")) == (
                _FORMAT_NAME,
                FORMAT_VERSION,
            )
            if is_ours and stored["model_sha256"] == checksum(model_path.read_bytes()):
                return _parsed(stored, path.parent)
    return None


def _parsed(stored: dict[str, Any], folder: Path) -> ModelReport:
    def located(kind: type, name: str) -> Path:
        return Path(os.path.normpath(folder / name))

    return msgspec.convert(stored, ModelReport, dec_hook=located)
