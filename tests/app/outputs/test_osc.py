import socket
import struct
import threading
from dataclasses import replace
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinetrace.app.outputs import Binding, Bindings, Dispatcher, OscSender, OscTarget
from kinetrace.app.outputs.osc import address_part, arguments_text, check_address, parse_arguments
from kinetrace.core.errors import KinetraceError
from tests.app.outputs.people import event, person, step


def send(receiver, events, *bindings):
    said = []
    with Dispatcher(Bindings(bindings)) as dispatcher:
        dispatcher.connect("OSC", OscSender(OscTarget.parse(str(receiver.port))))
        for each in events:
            dispatcher.step(replace(step(each.at, person()), events=(each,)))
            said.append(dispatcher.last_action.partition(": ")[2])
    return said


def test_the_bytes_are_those_of_the_osc_specification(osc_receiver):
    send(osc_receiver, [event()], Binding("clap", osc_address="/go"))
    assert osc_receiver.datagrams() == [
        b"/kinetrace/enter\0\0\0\0,ii\0" + struct.pack(">2i", 1, 1),
        b"/kinetrace/people\0\0\0,i\0\0" + struct.pack(">i", 1),
        b"/kinetrace/event\0\0\0\0,sfff\0\0\0clap\0\0\0\0" + struct.pack(">3f", 0.75, 1.0, 2.5),
        b"/kinetrace/gesture/clap\0,f\0\0" + struct.pack(">f", 0.75),
        b"/go\0,f\0\0" + struct.pack(">f", 1),
        b"/kinetrace/slot/1/gesture/clap\0\0,f\0\0" + struct.pack(">f", 0.75),
        b"/kinetrace/leave\0\0\0\0,ii\0" + struct.pack(">2i", 1, 1),
        b"/kinetrace/people\0\0\0,i\0\0" + struct.pack(">i", 0),
    ]


@pytest.mark.parametrize(
    ("typed", "tail"),
    [
        ("", b",\0\0\0"),
        ("0", b",i\0\0\0\0\0\0"),
        ('3 .5 go "7" true', b",ifssT\0\0" + struct.pack(">if", 3, 0.5) + b"go\0\0" + b"7\0\0\0"),
    ],
)
def test_a_binding_sends_the_arguments_that_were_typed(osc_receiver, typed, tail):
    arguments = parse_arguments(typed)
    assert parse_arguments(arguments_text(arguments)) == arguments
    send(osc_receiver, [event()], Binding("clap", osc_address="/go", osc_arguments=arguments))
    assert b"/go\0" + tail in osc_receiver.datagrams(quiet_s=0.02)


@pytest.mark.parametrize("typed", ["0,5", "1, 2", '"open', "1e99", "9999999999"])
def test_arguments_that_are_unclear_or_too_large_are_refused(typed):
    with pytest.raises(KinetraceError):
        Binding("clap", osc_arguments=parse_arguments(typed))


def test_a_binding_adds_its_address_and_holds_back_weak_and_repeated_events(osc_receiver):
    binding = Binding("clap", osc_address="/lights/next", threshold=0.5, cooldown_s=2)
    events = [event(at=3, score=0.25), event(at=4), event(at=5), event("wave", at=5), event(at=6)]
    assert send(osc_receiver, events, binding) == [
        *("below its threshold", "sent OSC", "cooling down", "sent OSC", "sent OSC")
    ]
    messages = osc_receiver.messages(quiet_s=0.02)
    assert [each[1] for each in messages if each[0] == "/kinetrace/event"] == [
        *("clap", "wave", "clap")
    ]
    assert messages.count(("/lights/next", 1.0)) == 2


@pytest.mark.parametrize("label", ["=1+1", "<b>x</b>", "../x", "a/b c*", "挥手"])
def test_a_label_arrives_as_it_was_typed(osc_receiver, label):
    send(osc_receiver, [event(label)])
    (_, sent_label, *_), (address, _) = osc_receiver.messages(quiet_s=0.02)[2:4]
    assert sent_label == label
    assert [unquote(part) for part in address.split("/")] == ["", "kinetrace", "gesture", label]


@given(st.text(min_size=1))
def test_every_label_has_a_valid_address_of_its_own(label):
    address = "/kinetrace/gesture/" + address_part(label)
    check_address(address)
    assert unquote(address.removeprefix("/kinetrace/gesture/")) == label


def test_a_slow_failing_look_up_delays_nobody_and_is_reported(monkeypatch):
    released = threading.Event()

    def look_up(host):
        released.wait()
        raise socket.gaierror("Name or service not known")

    monkeypatch.setattr(socket, "gethostbyname", look_up)
    with Dispatcher() as dispatcher:
        dispatcher.connect("OSC", OscSender(OscTarget("nowhere.invalid", 9000)))
        dispatcher.step(step(3, person(), clap=1))
        assert dispatcher.last_action == "clap: sent OSC"
        released.set()
    assert "nowhere.invalid:9000" in dispatcher.problem


def test_a_port_alone_means_this_computer():
    assert OscTarget.parse(" 7000 ") == OscTarget("127.0.0.1", 7000)
    assert OscTarget.parse("studio.local:7000") == OscTarget("studio.local", 7000)


@pytest.mark.parametrize("text", ["", "0", "70000", "studio.local", ":9000", "a b:9000"])
def test_a_target_that_makes_no_sense_is_refused(text):
    with pytest.raises(KinetraceError, match="not a place"):
        OscTarget.parse(text)
