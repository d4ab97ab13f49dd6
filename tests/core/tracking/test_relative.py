import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from kinetrace.core.events import Label
from kinetrace.core.frame import Frame, Modality
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.people import Problem
from kinetrace.core.tracking.relative import RelativeDepthTracker
from kinetrace.core.training.examples import Example
from kinetrace.core.training.fitting import train
from kinetrace.core.training.reading.takes import describe_segments, read_takes
from kinetrace.devices import open_source
from kinetrace.devices.datasets import load_examples
from kinetrace.devices.source import SourceOptions

CHALEARN_S = [(0, 3.7), (3.8, 7.2), (7.3, 10.3), (10.4, 16.8), (16.9, 21.8)]


def picture(backdrop=0, unit=1):
    depth = np.full((120, 160), backdrop, np.uint16)
    depth[30:, 60:100] = 130
    depth[50:70, 70:90] = 110
    return depth * np.uint16(unit)


def person_in(depth):
    return next(iter(RelativeDepthTracker().step(Frame(0.0, depth)).people), None)


@pytest.mark.parametrize("backdrop", [0, 200])
def test_the_subject_is_found_with_or_without_a_backdrop_in_any_unit(backdrop):
    person = person_in(picture(backdrop))
    assert person.mask.mean() == pytest.approx(90 * 40 / (120 * 160), rel=0.05)
    assert person.centre_px == pytest.approx((80, 75), abs=1)
    assert person.points_mm[:, 2].min() < -100
    assert person_in(picture(backdrop, 37)).points_mm == pytest.approx(person.points_mm, abs=0.01)


@pytest.mark.parametrize("level", [0, 200])
def test_an_empty_picture_or_a_bare_wall_shows_nobody(level):
    depth = np.random.default_rng(0).normal(level, level / 100, (120, 160)).astype(np.uint16)
    assert RelativeDepthTracker().step(Frame(0.0, depth)).problem is Problem.NOBODY


def test_a_lossy_hole_is_not_a_near_object():
    holed = picture(200)
    holed[90:96, 76:82] = 9
    assert np.array_equal(person_in(holed).points_mm, person_in(picture(200)).points_mm)


def test_the_track_lasts_through_a_dropout_but_not_an_absence():
    finder = RelativeDepthTracker()
    tracks = [finder.step(Frame(time, picture())).people[0].number for time in (0.0, 0.5, 9.0)]
    assert tracks[0] == tracks[1] != tracks[2]


@given(
    arrays(
        np.uint16, array_shapes(min_dims=2, max_dims=2, max_side=12), elements=st.integers(0, 65535)
    )
)
def test_any_picture_gives_finite_points_or_nobody(depth):
    person = person_in(depth)
    assert person is None or np.isfinite(person.points_mm).all()


def test_chalearn_is_trainable_and_its_repeated_gesture_is_recognised(data):
    path = data / "formats/chalearn/00001.K.avi"
    with open_source(path, SourceOptions(is_depth=True)) as source:
        frames = list(source)
    rows = describe_segments(frames, CHALEARN_S)
    assert (rows[1:] @ rows[0]).argmax() == 1

    labels = tuple(Label(*span, name) for span, name in zip(CHALEARN_S, "abacd", strict=True))
    takes = [t for t in read_takes([Example(path, lambda: frames, labels)]) if not t.is_presumed]
    repeat = takes.pop(2)
    model = train(takes, Recipe())
    assert model.modality is Modality.RELATIVE_DEPTH
    assert model.classify(repeat.action_samples()).label == "a"


def test_hand_signs_of_a_new_person_are_named(data):
    clips = [
        data / f"msr-gesture3d/sub_depth_{person:02}_{clip:02}.mat"
        for person in (2, 3, 4)
        for clip in (1, 7, 13, 34)
    ]
    takes = read_takes(load_examples(clips, SourceOptions()).examples)
    model = train([take for take in takes if take.subject != "3"], Recipe())
    tested = [take for take in takes if take.subject == "3"]
    assert [model.classify(t.action_samples()).label for t in tested] == [t.label for t in tested]
