"""The messages as JSON over a WebSocket, for web pages on this computer."""

import asyncio
import logging
import re
import socket
import threading
from collections.abc import Collection, Hashable
from contextlib import suppress
from http import HTTPStatus

import msgspec
from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from kinetrace.app.outputs.mailbox import Mailbox
from kinetrace.app.outputs.messages import Message, People, post, span_of
from kinetrace.app.outputs.osc import LOOPBACK
from kinetrace.app.outputs.sink import Receiver
from kinetrace.core.errors import KinetraceError

MOST_PAGES = 16
_GOODBYE_S = 0.5
_SOCKET_BUFFER_BYTES = 32 * 1024  # What lies in the system's buffer grows stale, and cannot be cut
_THIS_COMPUTER = r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?"
_ORIGIN = re.compile(r"https?://[a-z0-9.-]+(:\d+)?")
_QUIET = logging.Logger(__name__, logging.CRITICAL)  # A page that goes away is no fault of ours


def parse_origin(text: str) -> str:
    """A web site as browsers name it."""
    origin = text.strip().lower().removesuffix("/")
    if not _ORIGIN.fullmatch(origin):
        raise KinetraceError(f"“{text}” is not a web site. Write one like https://example.org.")
    return origin


class WebSocketServer(Receiver):
    """Listens on loopback, and only tells: what a page sends is ignored.

    A browser lets any site connect to loopback, so the server itself must refuse. It lets in
    programs (no Origin), pages from this computer, and the `origins` given. `Origin: null` is
    refused, because any site can get that by way of a sandboxed frame. The Host is checked too,
    against a site that points its own name at loopback.
    """

    def __init__(self, port: int, origins: Collection[str] = ()) -> None:
        self._origins = set(map(parse_origin, origins))
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise KinetraceError(
                f"The WebSocket cannot listen on port {port} ({error.strerror}). Choose another."
            ) from None
        self.port: int = self._socket.getsockname()[1]
        self._pages: dict[ServerConnection, tuple[Mailbox[Message], asyncio.Event]] = {}
        self._state: dict[Hashable, Message] = {}  # What a page that comes late must be told
        self._lock = threading.Lock()
        self._is_ending = False
        super().__init__("websocket")

    @property
    def page_count(self) -> int:
        return len(self._pages)

    def _run(self) -> None:
        asyncio.run(self._serve())

    async def _serve(self) -> None:
        async with serve(
            self._tell,
            sock=self._socket,
            process_request=self._check,
            compression=None,
            max_size=4096,
            close_timeout=_GOODBYE_S,
            logger=_QUIET,
        ):
            await self._distribute()
            self._is_ending = True
            with suppress(TimeoutError):
                async with asyncio.timeout(_GOODBYE_S):
                    while self._pages:
                        self._wake_pages()
                        await asyncio.sleep(0.01)
            for connection in list(self._pages):
                connection.transport.abort()

    async def _distribute(self) -> None:
        """Not in the loop's executor, whose threads would keep a stopped program from exiting."""
        loop, done = asyncio.get_running_loop(), asyncio.Event()

        def forward() -> None:
            for message in iter(self.mailbox.get, None):
                with self._lock:
                    self._remember(message)
                    for mailbox, _ in self._pages.values():
                        post(mailbox, message)
                if self._pages:
                    loop.call_soon_threadsafe(self._wake_pages)
            loop.call_soon_threadsafe(done.set)

        threading.Thread(target=forward, name="websocket-forward", daemon=True).start()
        await done.wait()

    def _remember(self, message: Message) -> None:
        opens, closes = span_of(message)
        self._state.pop(closes, None)
        if opens or isinstance(message, People):
            self._state[opens or "count"] = message

    def _wake_pages(self) -> None:
        for _, woken in self._pages.values():
            woken.set()

    def _check(self, connection: ServerConnection, request: Request) -> Response | None:
        hosts, origins = (request.headers.get_all(name) for name in ("Host", "Origin"))
        if not (hosts and all(re.fullmatch(_THIS_COMPUTER, host.lower()) for host in hosts)):
            return connection.respond(HTTPStatus.FORBIDDEN, "Connect to localhost.\n")
        for origin in origins:
            if not (origin in self._origins or re.fullmatch(f"https?://{_THIS_COMPUTER}", origin)):
                self.problem = (
                    f"A web page from {origin[:80]!r} was not let in to the WebSocket. "
                    "Serve your own page from localhost."
                )
                return connection.respond(HTTPStatus.FORBIDDEN, "Serve the page from localhost.\n")
        if len(self._pages) >= MOST_PAGES:
            return connection.respond(HTTPStatus.SERVICE_UNAVAILABLE, "Too many pages.\n")
        self.problem = ""
        return None

    async def _tell(self, connection: ServerConnection) -> None:
        raw = connection.transport.get_extra_info("socket")
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SOCKET_BUFFER_BYTES)
        mailbox, woken = Mailbox[Message](), asyncio.Event()
        with self._lock:
            for known in self._state.values():
                post(mailbox, known)
            self._pages[connection] = mailbox, woken
        reading = asyncio.create_task(_ignore(connection))
        reading.add_done_callback(lambda _: woken.set())
        try:
            with suppress(ConnectionClosed):
                while not reading.done():
                    woken.clear()
                    while message := mailbox.get(0):
                        await connection.send(msgspec.json.encode(message), text=True)
                    if self._is_ending:
                        break
                    await woken.wait()
        finally:
            reading.cancel()
            with self._lock:
                del self._pages[connection]


async def _ignore(connection: ServerConnection) -> None:
    with suppress(ConnectionClosed):
        async for _ in connection:
            pass
