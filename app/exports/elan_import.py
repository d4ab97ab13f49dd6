"""An ELAN file's annotations as labels."""

import json
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

from kinetrace.app.exports.elan import PLACES_PROPERTY
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label
from kinetrace.core.labels.cells import clean_text
from kinetrace.core.labels.writing import as_stored
from kinetrace.core.limits import MAX_LABELS_FILE_BYTES


def read_elan(path: Path) -> dict[str, list[Label]]:
    """Each tier that has annotations with a text and times. Its participant is their person."""
    try:
        if path.stat().st_size > MAX_LABELS_FILE_BYTES:
            raise KinetraceError(f"It is over {MAX_LABELS_FILE_BYTES >> 20} MB.")
        tiers = _tiers(ElementTree.parse(path).getroot())
    except OSError as error:
        raise KinetraceError(f"{path} cannot be read ({error.strerror}). Check its name.") from None
    except (ElementTree.ParseError, KinetraceError, LookupError, ValueError) as error:
        raise KinetraceError(f"{path} is not an ELAN file that can be used: {error}") from None
    if not tiers:
        raise KinetraceError(f"{path} has no annotation with a text and its own times.")
    return tiers


def _tiers(root: ElementTree.Element) -> dict[str, list[Label]]:
    # ELAN's clock starts this far into the video.
    media = root.find("HEADER/MEDIA_DESCRIPTOR")
    origin_ms = 0 if media is None else int(media.get("TIME_ORIGIN", 0))
    times = {
        slot.get("TIME_SLOT_ID"): (int(value) + origin_ms) / 1000
        for slot in root.iterfind("TIME_ORDER/TIME_SLOT")
        if (value := slot.get("TIME_VALUE"))
    }
    places: dict[str | None, float] = {}
    with suppress(ValueError, TypeError, AttributeError):
        stated = json.loads(root.findtext(f"HEADER/PROPERTY[@NAME='{PLACES_PROPERTY}']") or "{}")
        places = {name: float(x) for name, x in stated.items()}
    tiers: dict[str, list[Label]] = {}
    for tier in root.iterfind("TIER"):
        for one in tier.iterfind("ANNOTATION/ALIGNABLE_ANNOTATION"):
            start, end = (times.get(one.get(f"TIME_SLOT_REF{n}")) for n in (1, 2))
            text = clean_text(one.findtext("ANNOTATION_VALUE") or "")
            if text and start is not None and end is not None and start < end:
                label = Label(
                    start,
                    end,
                    text,
                    tier.get("PARTICIPANT", ""),
                    places.get(one.get("ANNOTATION_ID")),
                )
                tiers.setdefault(tier.attrib["TIER_ID"], []).append(as_stored(label))
    return tiers
