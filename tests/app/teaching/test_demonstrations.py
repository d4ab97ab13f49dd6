"""The stick figure's directions, against the simulator and against real people."""

import numpy as np
import pytest

from kinetrace.app.teaching.demonstrations import DEMONSTRATIONS
from kinetrace.devices.simulation.performer.repertoire import MOVEMENTS
from staging import skeletons


def stroke(label):
    shown = DEMONSTRATIONS[label]
    return np.array([shown.path.at(time_s)[:2] for time_s in np.linspace(*shown.stroke_s, 40)])


def direction(label, path):
    """Of a path of (own right, up): +1 is counterclockwise, or to the right."""
    x, y = (path - path.mean(axis=0)).T
    return np.sign(x[:-1] @ y[1:] - x[1:] @ y[:-1] if "circle" in label else x[-1] - x[0])


@pytest.mark.parametrize(("label", "expected"), [("swipe_left", -1), ("swipe_right", 1)])
def test_swipes_go_to_the_performers_own_side_as_the_simulators_do(label, expected):
    movement = MOVEMENTS[label]
    outwards = [movement.at(time_s)["right_arm"][3] for time_s in (0.5, 1.05)]
    assert direction(label, stroke(label)) == np.sign(outwards[1] - outwards[0]) == expected


def test_swipes_and_circles_go_the_way_of_real_peoples(data):
    compared = 0
    for recording in skeletons.load_skeletons(data / "skeletons", "utd-mhad"):
        for label in recording.labels:
            if label.label.startswith(("swipe", "circle")):
                times = recording.times
                joints = recording.joints_mm[(times >= label.start) & (times <= label.end)]
                left, right = joints[:, skeletons.SHOULDERS].mean(axis=0)
                hand = joints[:, skeletons.HANDS[1]]
                path = np.column_stack([hand @ (right - left), hand[:, 1]])
                raised = path[path[:, 1] > path[:, 1].min() + 0.35 * np.ptp(path[:, 1])]
                assert direction(label.label, raised) == direction(label.label, stroke(label.label))
                compared += 1
    assert compared == 48


@pytest.mark.parametrize("label", DEMONSTRATIONS)
def test_the_arms_keep_their_length_and_end_where_they_began(label):
    shown = DEMONSTRATIONS[label]
    arms = np.array([shown.arms_at(time_s) for time_s in np.linspace(0, shown.duration_s, 60)])
    assert np.linalg.norm(np.diff(arms, axis=2), axis=3) == pytest.approx(0.8, abs=0.03)
    assert arms[-1] == pytest.approx(arms[0])
