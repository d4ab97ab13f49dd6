"""The bundled model, which has seen only real people, watches the performer's pixels."""

from itertools import islice, takewhile

from kinetrace.core import Recognizer, load_model
from kinetrace.core.evaluation.scoring import match_events
from kinetrace.devices.simulation import ROUTINE, SimulatedSource
from kinetrace.devices.simulation.performer.repertoire import INVENTED


def test_each_action_of_the_routine_gives_one_right_event():
    source, recognizer = SimulatedSource(color=False), Recognizer(load_model())
    events = []
    for frame in source:
        if len(source.labels) > len(ROUTINE):
            break
        events += recognizer.step(frame).events
    assert [event.label for event in events] == list(ROUTINE)
    assert all(match_events(events, source.labels))


def test_the_invented_gestures_are_new_to_the_model():
    assert set(load_model().labels).isdisjoint(INVENTED)


def test_arms_put_out_in_a_squat_are_no_push():
    source = SimulatedSource(2, ("squat", "push"), color=False)
    frames = islice(takewhile(lambda _: len(source.labels) <= 2, source), 0, None, 2)
    assert [event.label for event in Recognizer(load_model()).events(frames)] == ["squat", "push"]
