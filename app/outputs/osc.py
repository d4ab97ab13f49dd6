"""Open Sound Control over UDP."""

import re
import socket
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote

from pythonosc.osc_message_builder import build_msg

from kinetrace.app.outputs import messages
from kinetrace.app.outputs.messages import Message, OscArgument
from kinetrace.app.outputs.sink import Receiver
from kinetrace.core.errors import KinetraceError

LOOPBACK = "127.0.0.1"

_MOST_ARGUMENT_CHARACTERS = 1000
_LOOK_UP_AGAIN_S = 5.0  # After a failure. Asking at every value would flood the name server
# Printable ASCII without the characters that OSC 1.0 keeps for patterns.
_ADDRESS = re.compile(r"(/(?:(?![#*,/?\[\]{}])[!-~])+)+")
_TARGET = re.compile(r"(?:([\w.-]+)\s*:\s*)?([0-9]{1,5})")


@dataclass(frozen=True, slots=True)
class OscTarget:
    host: str = LOOPBACK
    port: int = 9000

    @classmethod
    def parse(cls, text: str) -> Self:
        """From PORT, which is on this computer, or HOST:PORT."""
        match = _TARGET.fullmatch(text.strip())
        if not match or not 0 < int(match[2]) < 65536:
            raise KinetraceError(
                f"“{text}” is not a place to send OSC to. Give a port on this computer, such as "
                "9000, or a host name or IPv4 address and a port, such as studio.local:9000."
            )
        return cls(match[1] or LOOPBACK, int(match[2]))

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


def check_address(address: str) -> None:
    if not _ADDRESS.fullmatch(address):
        raise KinetraceError(
            f"“{address}” is not an OSC address. Write one like /lights/next: it starts with /, "
            "and has only ASCII characters, without spaces or any of # * , ? [ ] { }."
        )


def check_arguments(arguments: Sequence[OscArgument]) -> None:
    for argument in arguments:
        if isinstance(argument, str):
            fits = argument.isprintable()
        else:
            fits = (
                -(2**31) <= argument < 2**31 if isinstance(argument, int) else abs(argument) < 3e38
            )
        if not fits:
            raise KinetraceError(f"{argument!r} does not fit into an OSC message.")
    if sum(len(str(argument)) + 1 for argument in arguments) > _MOST_ARGUMENT_CHARACTERS:
        raise KinetraceError(f"OSC arguments have at most {_MOST_ARGUMENT_CHARACTERS} characters.")


def parse_arguments(text: str) -> tuple[OscArgument, ...]:
    """As they are typed into Max or Pd: 1 is whole, 1.0 a float, and "1" or a word is text."""
    words = re.findall(r'"([^"]*)"|([^\s"]+)|(")', text.replace("“", '"').replace("”", '"'))
    if any(lone_quote for _, _, lone_quote in words):
        raise KinetraceError("A quotation mark among the OSC arguments is not closed.")
    return tuple(_argument(word) if word else quoted for quoted, word, _ in words)


def arguments_text(arguments: Sequence[OscArgument]) -> str:
    return " ".join(f'"{a}"' if isinstance(a, str) else str(a).lower() for a in arguments)


def _argument(word: str) -> OscArgument:
    if re.fullmatch(r"-?[0-9.]+,[0-9.,]*", word):
        raise KinetraceError(
            f"“{word}” could be one number or several. Write decimals with a point, and put "
            "only spaces between OSC arguments."
        )
    if re.fullmatch(r"[+-]?[0-9]{1,30}", word):
        return int(word)
    if re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?", word):
        return float(word)
    return {"true": True, "false": False}.get(word, word)


def address_part(name: str) -> str:
    """Percent-encoding keeps any label one literal part of an address."""
    return quote(name, safe=":")


def osc_messages(message: Message) -> Iterator[tuple[str, Sequence[OscArgument]]]:
    """Each address, with its arguments."""
    slot = f"/kinetrace/slot/{getattr(message, 'slot', 0)}"
    match message:
        case messages.Enter():
            yield "/kinetrace/enter", (message.person, message.slot)
        case messages.Leave():
            yield "/kinetrace/leave", (message.person, message.slot)
        case messages.People():
            yield "/kinetrace/people", (message.count,)
        case messages.Paused():
            yield "/kinetrace/paused", (float(message.paused),)
        case messages.GestureMessage():
            part = address_part(message.label)
            yield "/kinetrace/event", (message.label, message.score, message.start, message.end)
            # Numbers only, for receivers that turn addresses into channels and take no text.
            yield f"/kinetrace/gesture/{part}", (message.score,)
            if message.address:
                yield message.address, message.arguments
            if message.slot:
                yield f"{slot}/gesture/{part}", (message.score,)
        case messages.Holding():
            yield f"{slot}/holding/{address_part(message.label)}", (float(message.held),)
        case messages.Values():
            for name, numbers in message.values.items():
                yield f"{slot}/{name}", numbers
            for name, number in message.sliders.items():
                yield f"{slot}/slider/{address_part(name)}", (number,)


class OscSender(Receiver):
    """`problem` says why the last message did not leave. UDP cannot tell if anyone listens."""

    def __init__(self, target: OscTarget) -> None:
        self.target = target
        super().__init__("osc")

    def _run(self) -> None:
        host, look_up_at = "", 0.0
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as connection:
            for message in iter(self.mailbox.get, None):
                if not host and time.monotonic() < look_up_at:
                    continue
                try:
                    host = host or socket.gethostbyname(self.target.host)
                    for address, arguments in osc_messages(message):
                        datagram = build_msg(address, list(arguments)).dgram
                        connection.sendto(datagram, (host, self.target.port))
                    self.problem = ""
                except (OSError, UnicodeError) as error:
                    look_up_at = time.monotonic() + _LOOK_UP_AGAIN_S
                    self.problem = (
                        f"OSC cannot be sent to {self.target} ({error}). "
                        "Check the host's name and the network."
                    )
