"""The bundled model, which has seen only real people, watches the performer's pixels."""

from kinetrace.core import Recognizer, load_model
from kinetrace.core.evaluation.scoring import match_events
from kinetrace.devices.simulation import INVENTED_ACTIONS, ROUTINE, SimulatedSource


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
    assert set(load_model().labels).isdisjoint(INVENTED_ACTIONS)
