"""Landmarks of a made-up person who moves their right arm, for tests that need no recordings."""

from pathlib import Path

import numpy as np

from kinetrace.core import Recipe, Recognizer, read_takes, train
from kinetrace.core.events import Label
from kinetrace.core.training.examples import Example
from staging.control import performer
from staging.control.cameras import projected
from staging.control.hands import hand_points

_LEFT_MM = [
    (180, 450, 0),
    (220, 170, 0),
    (230, -70, -20),
    (230, -150, -30),
    (90, -50, 0),
    (95, -480, 0),
    (95, -900, 0),
]
_STANDING_MM = np.array(
    [(0, 680, 0), (0, 480, 0), (0, 0, 0), *_LEFT_MM, *(np.array(_LEFT_MM) * (-1, 1, 1))], "f"
)


def _move(name, place, then):
    def movement(p):
        since = p.now
        p.lift(np.array(place) + p.rng.normal(0, 0.05, 3))
        then(p)
        p.labels.append(Label(since - 0.2, p.now, name))

    return movement


def _shake(p):
    hz = p.rng.uniform(1.9, 2.3)
    p.trace(3, lambda t: np.sin(2 * np.pi * hz * t)[:, None] * (0.3, 0, 0))


WAVE = _move("hello", (-0.8, 0.5, -0.4), _shake)
POINT = _move("point", (-2.1, 0.1, -0.2), lambda p: p.pause(2.8, 3))
CHOP = _move("chop", (-1.2, 0.9, -0.8), lambda p: p.go(np.array([0.5, -0.7, -0.9]), 0.5))
SWIPE = _move("next", (-1.2, -0.1, -0.9), lambda p: p.go(np.array([0.5, -0.1, -0.9]), 0.5))


def standing_mm(movements, rng):
    """The joints and the labels of these movements, with a rest after each."""
    joints, labels = [], []
    for movement in movements:
        made = ()
        while len(made) != 1:
            joints_mm, _, made = performer.perform(
                np.tile(_STANDING_MM, (9, 1, 1)), [movement], rng
            )
        offset_s = sum(map(len, joints)) / 15
        labels.append(Label(made[0].start + offset_s, made[0].end + offset_s, made[0].label))
        joints.append(joints_mm)
    return np.concatenate(joints), tuple(labels)


def figure(movements, seed=0):
    """The same as a webcam's track, and the labels."""
    rng = np.random.default_rng(seed)
    joints_mm, labels = standing_mm(movements, rng)
    track = projected(joints_mm, rng)
    hand = hand_points(np.array([[0.5, 0.5, 0.5, 0.5, 0.5, 0, 1, 0, 0]]), False) * (20, -20, 20)
    hands = track.hands.copy()
    hands[:, 1] = hand + track.bodies[:, 16, None, :3]
    return track._replace(hands=hands), labels


def takes_from(track, labels):
    return read_takes([Example(Path("takes.pose.npz"), track.frames, labels)])


def teach(movements, seed=0, base=None, **recipe):
    return train(
        takes_from(*figure(movements, seed)), Recipe(hidden_nodes=256, **recipe), base=base
    )


def labels_given(model, track, tuning=None):
    return [event.label for event in Recognizer(model, tuning).events(track.frames())]
