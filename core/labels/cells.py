"""The text of single cells: column names, times, and labels that a spreadsheet must not run."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import NOTHING
from kinetrace.core.labels.sheet import TIME_DECIMALS
from kinetrace.core.limits import MAX_LABEL_CHARACTERS

# Text that already starts with apostrophes gets one more, so that unguarding is exact.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_COLUMN = re.compile(
    r"(start|end)(?: time)?(?: s| sec| secs| seconds)?|(label|subject)s?|(person ?x)"
)
_TIME = re.compile(
    r"(?P<sign>[-+]?)(?:(?:(?P<hours>\d+):)?(?P<minutes>\d+):)?"
    r"(?P<seconds>(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?) ?(?:s|sec)?",
    re.IGNORECASE,
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])\d{3}(?:(?!\1)[.,]\d+)?")
_THREE_DIGITS_AFTER_MARK = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")


def guard_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def unguard_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def clean_text(text: str) -> str:
    """One spelling for text that looks the same: composed, on one line, with single spaces."""
    visible = re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)
    visible = re.sub("[\u200b\ufeff]", "", visible)
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def clean_label(text: str) -> str:
    """A label as it is stored. Raises KinetraceError if it is empty or too long."""
    label = clean_text(text)
    if not label:
        raise KinetraceError("The label is empty. Type the name of the action.")
    if len(label) > MAX_LABEL_CHARACTERS:
        raise KinetraceError(f"The label is over {MAX_LABEL_CHARACTERS} characters. Shorten it.")
    return NOTHING if label.casefold() == NOTHING else label


def column_keys(header: Sequence[str]) -> list[str]:
    """A key for each column: `start` for "Start (s)", and a distinct one for the user's own."""
    seen: Counter[str] = Counter()
    keys = []
    for name in header:
        ours = _COLUMN.fullmatch(" ".join(re.findall(r"[^\W_]+", name.casefold())))
        seen[name] += 1
        keys.append((ours[1] or ours[2] or "person_x") if ours else f"{name}#{seen[name]}")
    return keys


def decimal_marks(times: Sequence[str]) -> set[str]:
    """The marks that these times use for decimals beyond doubt, which `1,234` does not tell."""
    plain = (time for time in times if not _THREE_DIGITS_AFTER_MARK.fullmatch(time))
    return {marks[-1] for time in plain if (marks := re.findall("[.,]", time))}


def parse_time(text: str, marks: frozenset[str] = frozenset(".,")) -> float:
    """Seconds from `12.5`, `12,5`, `1:02.5` or `0:01:02.5`.

    `marks` are those known to stand for decimals. With any other, `1,234` is refused.
    """
    number = text = unicodedata.normalize("NFKC", clean_text(text))
    if doubtful := _THREE_DIGITS_AFTER_MARK.fullmatch(text):
        if doubtful[1] not in marks:
            raise KinetraceError(
                f"The time '{text}' could hold decimals or thousands. "
                "Write all times with the same decimal mark and no thousands separator."
            )
    elif grouped := _GROUPED.fullmatch(text):
        number = text.replace(grouped[1], "")
    parts = _TIME.fullmatch(number.replace(",", ".")) if len(number) < 40 else None
    if not parts or (parts["minutes"] and float(parts["seconds"]) >= 60):
        problem = f"'{text[:40]}' is not a time" if text else "A time is missing"
        raise KinetraceError(f"{problem}. Write seconds, such as 62.5, or minutes, as in 1:02.5.")
    seconds = int(parts["hours"] or 0) * 3600 + int(parts["minutes"] or 0) * 60
    total = round(seconds + float(parts["seconds"]), TIME_DECIMALS)
    return -total if parts["sign"] == "-" else total


def parse_share(text: str) -> float | None:
    """A `person_x` from `0.25`, `0,25` or `25%`; None from an empty cell."""
    number = unicodedata.normalize("NFKC", clean_text(text)).replace(",", ".")
    if not number:
        return None
    try:
        share = float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
    except ValueError:
        share = math.nan
    if not 0 <= share <= 1:
        raise KinetraceError(
            f"The person_x '{text[:40]}' is not a share of the picture's width. "
            "Write a number from 0 (its left edge) to 1, or leave it empty."
        )
    return round(share, 3)
