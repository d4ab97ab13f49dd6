"""What receivers are told. As JSON these are the WebSocket's messages; OSC has its own layout."""

from collections.abc import Hashable

import msgspec

from kinetrace.app.outputs.mailbox import Mailbox

type OscArgument = bool | int | float | str


class _Message(msgspec.Struct, frozen=True, tag_field="type", tag=str.lower):
    """time: seconds from the source's first frame."""

    time: float


class Enter(_Message, frozen=True):
    person: int
    slot: int


class Leave(_Message, frozen=True):
    person: int
    slot: int
    seconds: float


class People(_Message, frozen=True):
    count: int


class GestureMessage(_Message, frozen=True, omit_defaults=True, tag="gesture"):
    """slot: 0 for a test, which nobody performed. address, arguments: the binding's own."""

    person: int
    slot: int
    label: str
    score: float
    start: float
    end: float
    address: str = ""
    arguments: tuple[OscArgument, ...] = ()


class Holding(_Message, frozen=True):
    person: int
    slot: int
    label: str
    held: bool


class Values(_Message, frozen=True):
    """What is unknown at this sample is left out."""

    person: int
    slot: int
    in_control: bool
    values: dict[str, list[float]]
    sliders: dict[str, float]


class Paused(_Message, frozen=True):
    paused: bool


type Message = Enter | Leave | People | GestureMessage | Holding | Values | Paused


def span_of(message: Message) -> tuple[Hashable, Hashable]:
    """What the message opens and what it closes. Either may be None."""
    match message:
        case Enter() | Leave():
            span, opens = ("visit", message.slot), isinstance(message, Enter)
        case Holding():
            span, opens = ("holding", message.slot), message.held
        case Paused():
            span, opens = ("pause", 0), message.paused
        case _:
            return None, None
    return (span, None) if opens else (None, span)


def post(mailbox: Mailbox[Message], message: Message) -> None:
    if isinstance(message, Values):
        mailbox.put_value(message)
    else:
        mailbox.put(message, *span_of(message))
