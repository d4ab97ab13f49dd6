"""Who performs, where the labels do not say: from the names of folders and files.

A wrong guess would pass one person off as several, so only evident patterns count.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from kinetrace.core.errors import KinetraceError
from kinetrace.core.labels import clean_label, recording_stem
from kinetrace.core.labels.cells import clean_text
from kinetrace.core.training.examples import Example
from kinetrace.devices.datasets.dataset import Dataset
from kinetrace.devices.manifest import manifest_over

AUTO, LABELS_ONLY, FOLDER, TOP_FOLDER = "auto", "labels", "folder", "top-folder"
_PLACEHOLDER = "{person}"
_CODE = re.compile(
    r"(?<![^\W_])(s|p|pp|sub|subj|subject|person|participant|user|actor|child|patient)"
    r"[-_ ]?0*(\d{1,4})(?!\d)",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_]+")
_COMMON_WORDS = """take takes clip clips video videos vid img mov mvi pxl dsc gopr win rec recording
    recordings copy trim trimmed new old later more extra final raw data set batch part session
    day week trial run round rep repeat block train training test testing val validation left right
    both hand near far close front back side fast slow big small large sitting seated standing
    dark light bright indoor outdoor inside outside home lab office kitchen room morning evening
    depth color colour rgb cam camera phone webcam good bad pre post before after monday tuesday
    wednesday thursday friday saturday sunday one two three first second third"""
_NOT_NAMES = frozenset(_COMMON_WORDS.split())
_GESTURES = {"wave", "swipe", "clap", "push", "circle", "nod", "thumbs", "kick", "nothing"}

type _Guess = Callable[[Example], str]


def with_people(dataset: Dataset, given: Sequence[Path], rule: str = AUTO) -> Dataset:
    """Name the performer in each example whose labels name none.

    given: the folders that were gathered. rule: one of the four above, or a pattern of file names.
    """
    return _spelled_alike(_with_guesses(dataset, given, rule))


def _spelled_alike(dataset: Dataset) -> Dataset:
    """`Anna` and `anna` are one person, who must not be tested against herself."""
    names = dict.fromkeys(label.subject for one in dataset.examples for label in one.labels)
    firsts: dict[str, str] = {}
    spelling = {name: firsts.setdefault(_plain(name), name) for name in names}
    if len(firsts) == len(names):
        return dataset
    examples = [
        replace(
            one,
            labels=tuple(replace(label, subject=spelling[label.subject]) for label in one.labels),
        )
        for one in dataset.examples
    ]
    return replace(dataset, examples=examples)


def _plain(name: str) -> str:
    plain = unicodedata.normalize("NFKC", name).casefold().rstrip(".") or name
    return re.sub(r"(?<!\d)0+(?=\d)", "", plain)  # A spreadsheet turns 01 into 1


def _with_guesses(dataset: Dataset, given: Sequence[Path], rule: str) -> Dataset:
    unnamed = [one for one in dataset.examples if not any(label.subject for label in one.labels)]
    if not unnamed or rule == LABELS_ONLY:
        return dataset
    roots = [path for path in given if path.is_dir()]
    folders = {one.path: _folders(one.path, roots) for one in unnamed}
    if rule == AUTO:
        if not manifest_over(unnamed[0].path).guess_people:
            return dataset
        rule = _evident_rule(unnamed, folders)
    guesses: dict[str, tuple[_Guess, str]] = {
        LABELS_ONLY: (lambda one: "", ""),
        FOLDER: (lambda one: "".join(folders[one.path][int(one.is_trimmed) :][-1:]), "sub-folders"),
        TOP_FOLDER: (lambda one: _top(one, folders[one.path]), "the folders above the gestures'"),
        _CODE.pattern: (_code_in_name, "codes in the file names"),
        _WORD.pattern: (_word_in_name, "names in the file names"),
    }
    guess, origin = guesses.get(rule) or (partial(_by_pattern, _compiled(rule)), "the file names")
    named = {}
    for example in unnamed:
        if person := clean_text(guess(example)):
            labels = [replace(label, subject=person) for label in example.labels]
            if rule == TOP_FOLDER and example.is_trimmed:
                labels = [replace(labels[0], label=clean_label(folders[example.path][1]))]
            named[example.path] = replace(example, labels=tuple(labels))
    if not named and origin:
        raise KinetraceError(
            f"No person was found in {origin} by '{rule}'.", settings=("person_from",)
        )
    examples = [named.get(one.path, one) for one in dataset.examples]
    return replace(dataset, examples=examples, people_from=origin)


def _folders(path: Path, roots: Sequence[Path]) -> tuple[str, ...]:
    """Those between the given one and the file. Of several given ones, a person's own counts."""
    root = next((root for root in roots if path.is_relative_to(root) and path != root), None)
    if root is None:
        return ()
    name = root.resolve().name
    own = (name,) if len(roots) > 1 and _CODE.fullmatch(name) else ()
    return own + path.relative_to(root).parts[:-1]


def _top(example: Example, folders: tuple[str, ...]) -> str:
    return folders[0] if len(folders) > example.is_trimmed else ""


def _evident_rule(examples: Sequence[Example], folders: dict[Path, tuple[str, ...]]) -> str:
    paths = [folders[one.path] for one in examples]
    is_nested = all(len(folders[one.path]) > one.is_trimmed for one in examples)
    if is_nested and all(_CODE.fullmatch(path[0]) for path in paths):
        return TOP_FOLDER
    if is_nested and all(one.is_trimmed for one in examples):
        tops, seconds = (_words(" ".join(path[n] for path in paths)) for n in (0, 1))
        if seconds & _GESTURES and not tops & (_GESTURES | _NOT_NAMES):
            return TOP_FOLDER
    if sum(map(bool, map(_code_in_name, examples))) > len(examples) / 2:
        return _CODE.pattern
    if is_nested and _are_names(examples, [path[-1] for path in paths]):
        return FOLDER
    if _are_names(examples, [_word_in_name(one) for one in examples]):
        return _WORD.pattern
    return LABELS_ONLY


def _are_names(examples: Sequence[Example], names: Sequence[str]) -> bool:
    """Whether these could be people, most of whom do several of the gestures."""
    gestures: dict[str, set[str]] = {}
    for example, name in zip(examples, names, strict=True):
        gestures.setdefault(name, set()).update(label.label for label in example.labels)
    every = set().union(*gestures.values())
    others = _NOT_NAMES | _words(" ".join(every))
    if all(map(_CODE.fullmatch, gestures)) and not every & gestures.keys():
        return True
    return (
        len(gestures) > 1
        and all(len(name) > 1 and _words(name) and not _words(name) & others for name in gestures)
        and sum(len(done) > 1 for done in gestures.values()) > len(gestures) / 2
        and len(gestures) < len(examples)
    )


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def _code_in_name(example: Example) -> str:
    """`s1` of `S01_4m.mp4`."""
    match = _CODE.search(recording_stem(example.path))
    if match is None or any(_CODE.search(label.label) for label in example.labels):
        return ""
    return match[1].lower() + match[2]


def _word_in_name(example: Example) -> str:
    """`anna` of `wave_Anna_take2.mp4`: the one word that is neither a label nor a common one."""
    known = _words(" ".join({label.label for label in example.labels}))
    words = _words(recording_stem(example.path)) - known - _NOT_NAMES
    rest = [word for word in words if len(word) > 1]
    return rest[0] if len(rest) == 1 else ""


def _compiled(pattern: str) -> re.Pattern[str]:
    if pattern.count(_PLACEHOLDER) != 1:
        raise KinetraceError(
            f"People cannot be taken from '{pattern}'. Choose {AUTO}, {LABELS_ONLY}, {FOLDER} or "
            f"{TOP_FOLDER}, or give a pattern of file names such as '{_PLACEHOLDER}_*'.",
            settings=("person_from",),
        )
    parts = (
        ".*?".join(map(re.escape, re.split(r"\*+", part))) for part in pattern.split(_PLACEHOLDER)
    )
    return re.compile("(.+?)".join(parts), re.IGNORECASE)


def _by_pattern(pattern: re.Pattern[str], example: Example) -> str:
    match = pattern.fullmatch(recording_stem(example.path)) or pattern.fullmatch(example.path.name)
    return match[1] if match else ""
