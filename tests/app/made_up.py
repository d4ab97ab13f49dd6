"""Steps of a 40x30 picture that no recogniser made."""

import numpy as np

from kinetrace.core.people import Person, Sighting
from kinetrace.core.recognition.steps import NO_HISTORY, PersonStep, Step


def someone(number, left, right, landmarks=None, **state):
    """A person who fills these columns."""
    mask = np.zeros((30, 40), bool)
    mask[:, left:right] = True
    centre = ((left + right) / 2, 15)
    person = Person(np.zeros((0, 3)), 10, mask, centre, True, number, number, landmarks)
    return PersonStep(number, person, **state)


def step_of(*people, time=0.0, events=()):
    sighting = Sighting(people[0].person if people else None)
    return Step(time, events, None, (), sighting, None, 0, 0, NO_HISTORY, None, people, (40, 30))
