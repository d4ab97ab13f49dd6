import numpy as np
import pytest

from benchmarks.color import join, play
from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame, Modality
from kinetrace.core.models.file import load_model
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.recognition.recognizer import Recognizer
from kinetrace.core.training.fitting import train
from kinetrace.core.training.reading.takes import read_takes
from kinetrace.devices.datasets import load_examples
from kinetrace.devices.simulation import SimulatedSource


def clips(data, pattern):
    return load_examples(sorted((data / "utd-mhad-rgb").glob(pattern))).examples


def test_most_gestures_taught_by_two_people_are_spotted_in_a_third(data):
    model = train(read_takes(clips(data, "a[134]_s[15]_t[12]_*")), Recipe())
    score = play(model, *join(clips(data, "a[134]_s7_t[12]_*"), pause_s=0.5, seed=0))
    assert score.actions == 6
    assert score.right == score.events >= 4


def test_the_bundled_model_knows_the_simulated_performers_wave():
    recognizer = Recognizer(load_model(modality=Modality.COLOR))
    source, labels = SimulatedSource(actions=["two_hand_wave"], lens=None), []
    for frame in source:
        step = recognizer.step(frame)
        labels += [event.label for event in step.events]
        if source.labels and frame.time > source.labels[0].end + 1.3:
            break
    assert labels + [event.label for event in recognizer.finish()] == ["two_hand_wave"]


def test_a_depth_model_refuses_colour():
    with pytest.raises(KinetraceError, match="colour video"):
        Recognizer(load_model()).step(Frame(0, color=np.zeros((48, 64, 3), np.uint8)))
