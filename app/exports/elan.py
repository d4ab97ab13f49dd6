"""Labels and events as an ELAN annotation file (EAF 3.0)."""

import json
import mimetypes
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from kinetrace.core.events import Event, Label
from kinetrace.core.labels.cells import clean_text

EVENTS_TIER = re.compile(r"events(@person \d+)?(-\d+)?")
PLACES_PROPERTY = "kinetrace:person_x"  # JSON, by annotation. ELAN keeps what it does not know.
_TYPE = "action"
_Tier = tuple[str, str]  # Its name, and its participant


def elan_document(
    recording: Path, folder: Path, labels: Sequence[Label], events: Sequence[Event]
) -> bytes:
    """A tier for each person's labels and each one's events, for a file saved in `folder`."""
    root = Element(
        "ANNOTATION_DOCUMENT",
        {
            "AUTHOR": "",
            "DATE": datetime.now().astimezone().isoformat(timespec="seconds"),
            "FORMAT": "3.0",
            "VERSION": "3.0",
            "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
            "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
        },
    )
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    _link_media(header, recording.resolve(), folder.resolve())
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(
        len(labels) + len(events)
    )

    order = SubElement(root, "TIME_ORDER")
    times: list[tuple[int, str]] = []
    places = {}
    for (name, participant), spans in _tiers(labels, events).items():
        tier = SubElement(root, "TIER", LINGUISTIC_TYPE_REF=_TYPE, TIER_ID=name)
        if participant:
            tier.set("PARTICIPANT", participant)
        for span in spans:
            number = len(times) // 2 + 1
            first, last = f"ts{2 * number - 1}", f"ts{2 * number}"
            times += [(_milliseconds(span.start), first), (_milliseconds(span.end), last)]
            annotation = SubElement(
                SubElement(tier, "ANNOTATION"),
                "ALIGNABLE_ANNOTATION",
                ANNOTATION_ID=f"a{number}",
                TIME_SLOT_REF1=first,
                TIME_SLOT_REF2=last,
            )
            SubElement(annotation, "ANNOTATION_VALUE").text = clean_text(span.label)
            if isinstance(span, Label) and span.person_x is not None:
                places[f"a{number}"] = span.person_x
    if places:
        SubElement(header, "PROPERTY", NAME=PLACES_PROPERTY).text = json.dumps(places)
    for time_ms, slot in sorted(times, key=lambda entry: entry[0]):
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=slot, TIME_VALUE=str(time_ms))
    SubElement(
        root,
        "LINGUISTIC_TYPE",
        GRAPHIC_REFERENCES="false",
        LINGUISTIC_TYPE_ID=_TYPE,
        TIME_ALIGNABLE="true",
    )
    indent(root)
    return tostring(root, encoding="UTF-8", xml_declaration=True)


def _milliseconds(time_s: float) -> int:
    return max(0, round(time_s * 1000))


def _link_media(header: Element, recording: Path, folder: Path) -> None:
    media_type = mimetypes.guess_type(recording.name)[0] or ""
    media = SubElement(
        header,
        "MEDIA_DESCRIPTOR",
        MEDIA_URL=recording.as_uri(),
        MIME_TYPE=media_type if media_type.startswith("video/") else "unknown",
    )
    with suppress(ValueError):  # Windows has no relative path to another drive
        relative = Path(os.path.relpath(recording, folder)).as_posix()
        media.set("RELATIVE_MEDIA_URL", clean_text(f"./{relative}"))


def _tiers(labels: Sequence[Label], events: Sequence[Event]) -> dict[_Tier, list[Label | Event]]:
    tiers: dict[_Tier, list[Label | Event]] = defaultdict(list)

    def place(span: Label | Event, name: str, participant: str) -> None:
        # ELAN allows no overlap within a tier, so whatever overlaps goes one tier down.
        tier, number = tiers[name, participant], 1
        while tier and tier[-1].end > span.start:
            number += 1
            tier = tiers[f"{name}-{number}", participant]
        tier.append(span)

    for label in labels:
        subject = clean_text(label.subject)
        place(label, f"labels@{subject}" if subject else "labels", subject)
    are_several = len({event.person for event in events}) > 1
    for event in sorted(events, key=lambda event: event.start):
        person = f"person {event.person}" if are_several else ""
        place(event, f"events@{person}" if person else "events", person)
    return tiers
