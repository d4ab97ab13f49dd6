"""A project's JSON files: versioned, open to hand editing, and explained when they are wrong."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from kinetrace.core.errors import KinetraceError
from kinetrace.core.files import replacing

MAX_FILE_BYTES = 4 * 1024**2

_KINDS = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "an object in { }",
}
# From msgspec's words to those of someone who edits the file.
_REWORDINGS = (
    (r"Expected `(.+)`, got `(.+)`", r"must be <\1>, not <\2>"),
    (r"Expected `(.+)` >= (.+?)(?:\.0)?", r"must be \2 or more"),
    (r"Expected `(.+)` <= (.+?)(?:\.0)?", r"must be \2 or less"),
    (r"Expected `(.+)` > (.+?)(?:\.0)?", r"must be more than \2"),
    (r"Expected `(.+)` (of .+)", r"must be <\1> \2"),
    (r"Object missing required field `(.+)`", r"lacks the field “\1”"),
    (r"Object contains unknown field `(.*)`", r"has an unknown field “\1”"),
    (r"Invalid enum value (.+)", r"cannot be \1"),
)


def read_json[T](
    path: Path, version: int, build: Callable[[dict[str, Any], int], T], keeps_case: bool = False
) -> T:
    """`build(fields, the file's version)`. A missing file is one without fields, of version 0.

    keeps_case: for a file in which some fields' names are the user's own.
    """
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise KinetraceError(f"It is larger than {MAX_FILE_BYTES // 1024**2} MB.")
        fields = json.loads(path.read_bytes(), object_pairs_hook=dict if keeps_case else _fields)
        found = msgspec.convert(fields, _Versioned).version
        if found > version:
            raise KinetraceError("A newer Kinetrace wrote it, so updating will help.")
        del fields["version"]
        return build(fields, max(int(found), 1))
    except FileNotFoundError:
        return build({}, 0)
    except KinetraceError as error:
        cause = str(error)
    except OSError as error:
        cause = f"{error.strerror}."
    except msgspec.ValidationError as error:
        cause = mistake_in_words(error)
    except json.JSONDecodeError as error:
        cause = f"It is not JSON (line {error.lineno}, column {error.colno}: {error.msg})."
    except UnicodeDecodeError:
        cause = "It is not saved as UTF-8."
    except ValueError, RecursionError:
        cause = "It is not JSON."
    raise KinetraceError(f"{path} cannot be used. {cause} Mend or remove the file.")


def json_bytes(version: int, content: object, indent: int | None = 2) -> bytes:
    fields = {"version": version} | msgspec.to_builtins(content)
    text = json.dumps(fields, indent=indent, ensure_ascii=False) + "\n"
    return text.encode(errors="backslashreplace")  # A file's name need not be valid Unicode


def write_json(path: Path, version: int, content: object, indent: int | None = 2) -> None:
    with replacing(path) as draft:
        draft.write_bytes(json_bytes(version, content, indent))


class _Versioned(msgspec.Struct):
    version: float


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Names count in any letter case."""
    fields: dict[str, Any] = {}
    for written, value in pairs:
        if (name := written.strip().lower()) in fields:
            raise KinetraceError(f"The field “{name}” stands twice in one place.")
        fields[name] = value
    return fields


def mistake_in_words(error: msgspec.ValidationError) -> str:
    cause, _, place = str(error).partition(" - at `$.")
    for pattern, words in _REWORDINGS:
        if match := re.fullmatch(pattern, cause):
            cause = re.sub(r"<([a-z |]+)>", _kinds_in_words, match.expand(words))
            break
    place = re.sub(r"\[(\d+)\]\.?", lambda m: f", entry {int(m[1]) + 1}, ", place.rstrip("`"))
    return f"{place.rstrip(', ') or 'It'} {cause}."


def _kinds_in_words(match: re.Match[str]) -> str:
    kinds = [kind for kind in match[1].split(" | ") if kind != "null"] or ["null"]
    return " or ".join(_KINDS.get(kind, kind) for kind in kinds)
