"""What is sent and pressed for whom. Nothing is really pressed here; see test_desktop.py."""

import time
from types import SimpleNamespace

import pytest

from kinetrace.app.outputs import (
    Binding,
    Bindings,
    ControlBinding,
    Dispatcher,
    OscSender,
    OscTarget,
    PointerBinding,
)
from kinetrace.app.outputs.midi import MidiSender
from kinetrace.app.outputs.sliders import TaughtPose, TaughtSlider
from kinetrace.core.errors import KinetraceError
from kinetrace.core.models.slider import pose_features
from tests.app.outputs.people import (
    event,
    fake_desktop,
    fake_midi,
    landmarks,
    person,
    step,
    wait_for,
)

HELD = Binding("raise_hand", "shift+w", while_held=True, midi_note=60, cooldown_s=0)
HOLDING = person(holding="raise_hand")


@pytest.fixture
def play(monkeypatch, osc_receiver):
    """Give steps, or calls on the dispatcher, to one that has everything on."""

    def run(bindings, *script, **flags):
        result = SimpleNamespace(now=0, keys=fake_desktop(monkeypatch), midi=fake_midi(monkeypatch))
        bindings = bindings if isinstance(bindings, Bindings) else Bindings(tuple(bindings))
        with Dispatcher(bindings, lambda: result.now) as dispatcher:
            vars(dispatcher).update(flags)
            dispatcher.connect("OSC", OscSender(OscTarget(port=osc_receiver.port)))
            dispatcher.send_midi_to(MidiSender("synth b"))
            dispatcher.arm()
            for item in script:
                item(dispatcher, result) if callable(item) else dispatcher.step(item)
        assert not dispatcher.problem
        messages = osc_receiver.messages(quiet_s=0.02)
        result.all_osc = [
            (address.removeprefix("/kinetrace/"), *rest) for address, *rest in messages
        ]
        result.osc = lambda *starts: [m for m in result.all_osc if m[0].startswith(starts)]
        return result

    return run


def test_each_visit_enters_and_leaves_once_in_the_lowest_free_slot(play):
    one, two, three = map(person, (1, 2, 3))
    hidden = person(2, is_hidden=True)
    script = [step(0, one), step(0.1, one, two), step(0.2, one, hidden), step(0.3, two, three)]
    result = play([], *script)
    assert result.osc("enter", "leave") == [
        *(("enter", 1, 1), ("enter", 2, 2), ("leave", 1, 1)),
        *(("enter", 3, 1), ("leave", 2, 2), ("leave", 3, 1)),
    ]
    assert [count for _, count in result.osc("people")] == [1, 2, 0]


def test_the_count_comes_each_second_even_of_an_empty_room(play):
    assert play([], *(step(n / 15) for n in range(46))).osc("people") == [("people", 0)] * 4


def test_a_receiver_that_comes_or_goes_in_mid_visit_gets_both_ends(play, osc_receiver):
    def again(dispatcher, _):
        dispatcher.connect("OSC", None)
        assert osc_receiver.messages(quiet_s=0.3)[-3:] == [
            *(("/kinetrace/slot/1/holding/raise_hand", 0), ("/kinetrace/leave", 1, 1)),
            ("/kinetrace/people", 0),
        ]
        dispatcher.step(step(1, HOLDING, clap=1))
        dispatcher.connect("OSC", OscSender(OscTarget(port=osc_receiver.port)))

    assert [m[0] for m in play([], step(0, HOLDING), again).all_osc] == [
        *("enter", "slot/1/holding/raise_hand", "slot/1/holding/raise_hand", "leave", "people")
    ]


def test_osc_carries_everybody_but_keys_and_midi_obey_the_one_in_control(play):
    first, second = (
        (person(1), person(2)),
        (person(1, in_control=False), person(2, in_control=True)),
    )
    bindings = [Binding("clap", "a", midi_note=60), Binding("wave", "b")]
    result = play(
        bindings, step(3, *first, clap=2), step(3.1, *first, clap=1), step(3.2, *second, wave=2)
    )
    assert [m[0] for m in result.osc("slot")] == [
        *("slot/2/gesture/clap", "slot/1/gesture/clap", "slot/2/gesture/wave")
    ]
    assert result.keys == ["+a", "-a", "+b", "-b"]
    assert result.midi == [[0x90, 60, 127], [0x80, 60, 0]]


def test_a_last_gesture_comes_before_its_leave_and_the_next_source_starts_afresh(play):
    def finish(dispatcher, _):
        dispatcher.finish([event(at=60, person=2)], in_control=2)

    result = play(
        [Binding("clap", "a")], step(60, person(), person(2)), finish, step(3, person(2), clap=2)
    )
    assert [m[0] for m in result.osc("slot", "leave")] == [
        *("slot/2/gesture/clap", "leave", "leave", "slot/1/gesture/clap", "leave")
    ]
    assert result.keys == ["+a", "-a"]


def fall_silent(dispatcher, result):
    result.now += 2
    dispatcher.idle()


@pytest.mark.parametrize(
    "ending",
    [
        step(2, person()),
        step(2),
        step(2, person(holding="raise_hand", is_hidden=True)),
        step(2, person(holding="raise_hand", in_control=False), person(2, in_control=True)),
        fall_silent,
        lambda dispatcher, _: dispatcher.finish(),
        lambda dispatcher, _: dispatcher.set_paused(True),
        lambda dispatcher, _: dispatcher.bind(Bindings()),
        lambda dispatcher, _: (dispatcher.disarm(), dispatcher.send_midi_to(None)),
        lambda dispatcher, _: dispatcher.close(),
    ],
    ids=[
        "lowered",
        "left",
        "hidden",
        "replaced",
        "camera",
        "ended",
        "paused",
        "unbound",
        "off",
        "closed",
    ],
)
def test_what_is_held_stays_down_until_its_end_and_no_longer(play, ending):
    def is_down(_, result):
        wait_for(lambda: len(result.keys) == 2 and result.midi)
        time.sleep(0.06)
        assert (result.keys, len(result.midi)) == (["+shift", "+w"], 1)

    def is_up(_, result):
        wait_for(lambda: len(result.keys) == 4 and len(result.midi) == 2)

    result = play(
        [HELD], step(1, HOLDING, raise_hand=1), step(1.5, HOLDING), is_down, ending, is_up
    )
    assert result.keys == ["+shift", "+w", "-w", "-shift"]
    assert result.midi == [[0x90, 60, 127], [0x80, 60, 0]]
    assert [m[1] for m in result.osc("slot/1/holding/raise_hand")] == [1, 0]


def test_a_camera_that_falls_silent_is_a_leave_and_the_count_goes_on(play):
    result = play([], step(1, person()), fall_silent, fall_silent)
    assert result.osc("leave", "people")[1:] == [("leave", 1, 1), ("people", 0), ("people", 0)]


def test_a_posture_can_hold_a_key_and_a_tap_does_not_lift_what_another_holds(play):
    bindings = [Binding("posture:sit", "shift", while_held=True), Binding("clap", "shift+a")]
    sitting = person(posture="sit")
    script = step(1, sitting, **{"posture:sit": 1}), step(2, sitting, clap=1), step(3, person())
    assert play(bindings, *script).keys == ["+shift", "+a", "-a", "-shift"]


def test_a_pose_acts_only_after_its_hold_time_and_a_one_off_gesture_at_once(play):
    bindings = [Binding("raise_hand", "a", hold_s=1), Binding("clap", "b", hold_s=1)]
    too_short = step(1, HOLDING, raise_hand=1), step(1.9, HOLDING), step(2.1, person(), clap=1)
    enough = step(5, HOLDING, raise_hand=1), step(6, HOLDING), step(9, HOLDING)
    result = play(bindings, *too_short, *enough)
    assert result.keys == ["+b", "-b", "+a", "-a"]
    assert [m[1] for m in result.osc("event")] == ["clap", "raise_hand"]


def test_a_gesture_pauses_and_resumes_everything_but_presence(play):
    bindings = [Binding("arms_up", pauses=True), Binding("clap", "a")]
    both = person(), person(2)
    result = play(
        bindings,
        *(step(1, person(), arms_up=1), step(3, *both, clap=1), step(4, *both, arms_up=2)),
        *(step(5, *both, arms_up=1), step(7, *both, clap=1)),
        sends_values=True,
    )
    assert result.keys == ["+a", "-a"]
    assert [m[1] for m in result.osc("event")] == ["arms_up", "arms_up", "clap"]
    assert [m[:2] for m in result.osc("paused", "enter")][1:] == [
        *(("paused", 1), ("enter", 2), ("paused", 0))
    ]
    assert len(result.osc("slot/1/position")) == 2


def test_text_comes_before_its_key_and_the_mouse_clicks_and_scrolls(play):
    bindings = [Binding("a", "enter", text="Hi"), Binding("b", "ctrl", mouse="left_click")]
    result = play([*bindings, Binding("c", mouse="scroll_up")], step(1, person(), a=1, b=1, c=1))
    assert [each for each in result.keys if each[0] != "-"] == [
        *("+H", "+i", "+enter", "+ctrl", "+left_click", "scroll_up")
    ]


def test_values_come_once_a_sample_in_their_units_and_only_when_asked_for(play):
    sample = step(0, person(marks=landmarks(right=(0.25, 0)), energy=0.5))
    assert play([], sample).osc("slot") == []
    sent = {m[0][7:]: m[1:] for m in play([], sample, sample, sends_values=True).osc("slot")}
    assert sent == {
        "position": (0.25, 0.75, 2.5),
        "energy": (0.5,),
        "right_hand": pytest.approx((245 / 640, 200 / 480, 0)),
        "right_reach": (0.5, 0.5, 0),
        "left_hand": pytest.approx((370 / 640, 330 / 480, 0)),
        "left_reach": pytest.approx((0.5 + 0.25 / 1.8, 0, 0)),
        "head": pytest.approx((0.5, 140 / 480, 0)),
    }
    assert len(play([], sample, sample, sends_values=True).osc("slot/1/energy")) == 1


def test_a_hand_and_a_taught_slider_drive_midi_controls(play):
    down, up = landmarks(right=(0, -0.75)), landmarks(right=(0, 0.75))
    poses = tuple(TaughtPose.of(n, pose_features(marks)) for n, marks in ((10, down), (20, up)))
    controls = (
        ControlBinding("right_reach.y", 1, 2),
        ControlBinding("slider:a b", 7, low=18, high=12),
    )
    result = play(
        Bindings(controls=controls),
        lambda dispatcher, _: dispatcher.use_sliders({"a b": TaughtSlider("a b", poses).fit()}),
        *(step(n, person(marks=marks)) for n, marks in enumerate((down, down, up))),
    )
    assert result.midi == [[0xB1, 1, 0], [0xB0, 7, 127], [0xB1, 1, 127], [0xB0, 7, 0]]
    assert [m[1] for m in result.osc("slot/1/slider/a%20b")] == pytest.approx([10, 10, 20], abs=0.2)


def test_a_binding_that_can_never_act_is_pointed_out():
    gestures = Binding("Wave"), Binding("clap"), Binding("posture:lie")
    bindings = Bindings(gestures, controls=(ControlBinding("slider:gone", 1),))
    assert "“gone”" in Dispatcher(bindings).problem
    assert "no gesture “Wave”, so" in bindings.unknown_to(["wave", "clap"])


def test_the_pointer_follows_the_hand_and_one_dwell_is_one_click(play):
    places = [(0, -1.3)] * 20 + [(0.25, 0)] * 3 + [(0.7, 0.375)] * 35
    script = [step(n / 15, person(marks=landmarks(right=at))) for n, at in enumerate(places)]
    done = play(Bindings(pointer=PointerBinding("right_hand", dwell_s=0.5)), *script).keys
    assert done.count("left_click") == 1
    assert len(done) <= 39
    assert done[-1] == pytest.approx((0.75, 0.25), abs=0.02)


def test_a_test_presses_once_without_arming_and_says_what_is_off(monkeypatch):
    keys = fake_desktop(monkeypatch)
    with Dispatcher() as dispatcher:
        said = dispatcher.test(Binding("clap", "a", "/go", threshold=1, hold_s=9, midi_note=1))
        assert not dispatcher.is_armed
    assert (said, keys) == ("pressed a, MIDI is off, OSC is off", ["+a", "-a"])


@pytest.mark.parametrize("name", ["synth", "organ"])
def test_a_midi_port_must_be_named_beyond_doubt(monkeypatch, name):
    fake_midi(monkeypatch)
    with pytest.raises(KinetraceError, match="There are: Synth A, Synth B"):
        MidiSender(name)
