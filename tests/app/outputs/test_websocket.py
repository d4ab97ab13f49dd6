import json
import socket
from contextlib import contextmanager

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from kinetrace.app.outputs import Dispatcher
from kinetrace.app.outputs.mailbox import MOST_VALUES
from kinetrace.app.outputs.messages import Enter, Leave, Values
from kinetrace.app.outputs.websocket import WebSocketServer
from kinetrace.core.errors import KinetraceError
from tests.app.outputs.people import person, step, wait_for


@contextmanager
def serving(*origins):
    server = WebSocketServer(0, origins)
    with Dispatcher() as dispatcher:
        dispatcher.sends_values = True
        dispatcher.connect("WebSocket", server)
        yield dispatcher, server


def page(server, host="localhost", **options):
    """Always reaches the server on loopback, under whatever name."""
    line = socket.create_connection(("127.0.0.1", server.port))
    return connect(f"ws://{host}:{server.port}", sock=line, **options)


def test_a_page_that_comes_late_learns_who_is_there_and_hears_them_leave():
    with serving() as (dispatcher, server):
        dispatcher.sends_values = False
        dispatcher.step(step(1, person(holding="wave")))
        wait_for(lambda: not len(server.mailbox))
        with page(server) as client:
            wait_for(lambda: server.page_count)
            client.send("whatever a page says is ignored")
            dispatcher.sends_values = True
            dispatcher.step(step(1.5, person(), clap=1))
            dispatcher.close()
            heard = [json.loads(text) for text in client]
    who = {"person": 1, "slot": 1}
    values = {"position": [0.25, 0.75, 2.5], "energy": [0]}
    assert heard == [
        {"type": "enter", "time": 1, **who},
        {"type": "people", "time": 1, "count": 1},
        {"type": "holding", "time": 1, **who, "label": "wave", "held": True},
        {"type": "gesture", "time": 1.5, **who, "label": "clap"}
        | {"score": 0.75, "start": 1, "end": 2.5},
        {"type": "holding", "time": 1.5, **who, "label": "wave", "held": False},
        {"type": "values", "time": 1.5, **who, "in_control": True, "values": values, "sliders": {}},
        {"type": "leave", "time": 1.5, **who, "seconds": 0.5},
        {"type": "people", "time": 1.5, "count": 0},
    ]


@pytest.mark.parametrize(
    ("origin", "host", "is_let_in"),
    [
        (None, "127.0.0.1", True),
        ("http://localhost:8000", "localhost", True),
        ("https://mine.example", "localhost", True),
        ("https://other.example", "localhost", False),
        ("null", "localhost", False),
        ("http://localhost.other.example", "localhost", False),
        (None, "other.example", False),
    ],
)
def test_only_this_computers_pages_and_named_sites_are_let_in(origin, host, is_let_in):
    with serving("https://Mine.example/") as (_, server):
        if is_let_in:
            with page(server, host, origin=origin):
                wait_for(lambda: server.page_count)
        else:
            with pytest.raises(InvalidStatus, match="403"), page(server, host, origin=origin):
                pass


def test_a_stalled_page_loses_old_values_but_not_the_leave():
    with serving() as (_, server), page(server, max_queue=1) as client:
        wait_for(lambda: server.page_count)
        server.tell(Enter(0, 1, 1))
        for number in range(2000):
            server.tell(Values(number, 1, 1, True, {"body": [0.123456789] * 990}, {}))
        server.tell(Leave(2000, 1, 1, 2000))
        heard = [json.loads(client.recv(30))]
        while heard[-1]["type"] != "leave":
            heard.append(json.loads(client.recv(30)))
    assert (heard[0]["type"], heard[-2]["time"]) == ("enter", 1999)
    assert len(heard) < 4 * MOST_VALUES


def test_a_port_in_use_is_explained():
    with serving() as (_, server), pytest.raises(KinetraceError, match=f"port {server.port}"):
        WebSocketServer(server.port)
