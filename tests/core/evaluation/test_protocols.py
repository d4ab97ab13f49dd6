from types import SimpleNamespace

import numpy as np
import pytest

from kinetrace.core.errors import KinetraceError
from kinetrace.core.evaluation.protocols import PROTOCOLS
from kinetrace.devices.datasets import load_examples
from kinetrace.devices.source import SourceOptions


def takes_by(*subjects):
    return [
        SimpleNamespace(subject=subject, label=label, take_number=None)
        for subject in subjects
        for label in ("wave", "clap") * 3
    ]


def people(takes, mask):
    return {take.subject for take, chosen in zip(takes, mask, strict=True) if chosen}


@pytest.fixture(scope="module")
def msr(data):
    return [
        SimpleNamespace(subject=label.subject, label=label.label, take_number=example.take_number)
        for example in load_examples([data / "msr-action3d"], SourceOptions()).examples
        for label in example.labels
    ]


def test_cross_subject_is_the_published_split(msr):
    [training] = PROTOCOLS["cross-subject"](msr, 0)
    assert (training.sum(), (~training).sum()) == (284, 273)
    assert people(msr, training) == set("13579")


def test_the_first_half_is_people_one_to_five(msr):
    assert people(msr, PROTOCOLS["first-half"](msr, 0)[0]) == set("12345")


def test_all_splits_are_the_252_ways_to_halve_ten_people(msr):
    halves = [frozenset(people(msr, training)) for training in PROTOCOLS["all-splits"](msr, 0)]
    assert len(halves) == len(set(halves)) == 252
    assert {len(half) for half in halves} == {5}


@pytest.mark.parametrize(
    "protocol", ["cross-subject", "first-half", "all-splits", "leave-one-subject-out"]
)
def test_nobody_is_on_both_sides(protocol):
    takes = takes_by("Ana", "Bo", "陈")
    for training in PROTOCOLS[protocol](takes, 0):
        trained, tested = people(takes, training), people(takes, ~training)
        assert trained and tested and not trained & tested


def test_leaving_one_out_tests_every_take_once(msr):
    assert (np.sum(~np.array(PROTOCOLS["leave-one-subject-out"](msr, 0)), axis=0) == 1).all()


@pytest.mark.parametrize(("protocol", "repeats"), [("test-one", 1), ("test-two", 2)])
def test_the_first_takes_train(msr, protocol, repeats):
    assert PROTOCOLS[protocol](msr, 0)[0].tolist() == [t.take_number <= repeats for t in msr]
    unnumbered = PROTOCOLS[protocol](takes_by(""), 0)[0]
    assert np.flatnonzero(unnumbered).tolist() == list(range(2 * repeats))


def test_thirty_seventy_takes_a_seeded_share_of_each_label(msr):
    first, again, other = (PROTOCOLS["30-70"](msr, seed)[0] for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()
    labels = np.array([take.label for take in msr])
    assert all(0.27 < first[labels == label].mean() < 0.33 for label in set(labels))


@pytest.mark.parametrize(
    ("protocol", "subjects", "way_out"),
    [
        ("cross-subject", ["1"], "subject column"),
        ("leave-one-subject-out", ["1", "2", ""], "subject column"),
        ("all-splits", map(str, range(60)), "leave-one-subject-out"),
    ],
)
def test_an_impossible_split_is_explained(protocol, subjects, way_out):
    with pytest.raises(KinetraceError, match=way_out):
        PROTOCOLS[protocol](takes_by(*subjects), 0)
