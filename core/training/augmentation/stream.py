"""Takes played one after another through the sampler, as a camera would deliver them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kinetrace.core.events import NOTHING
from kinetrace.core.representation.sampler import sample_all
from kinetrace.core.representation.samples import Observation, Sample
from kinetrace.core.timing import SAMPLE_S, is_due
from kinetrace.core.training.augmentation.variation import Variation, footprint_mm
from kinetrace.core.training.reading.takes import Take

_LONGEST_STEP_S = 0.2


@dataclass(frozen=True, slots=True)
class ActionSpan:
    """Where a take's action lies among the samples.

    usual_share: how much of it is the take as recorded; below 1 if it was drawn out by repeats.
    """

    take: Take
    first: int
    last: int
    usual_share: float


def augment(
    takes: Sequence[Take], variation: Variation, rng: np.random.Generator, improvise: bool = True
) -> tuple[list[Sample], list[ActionSpan]]:
    """With `improvise`, pauses and repeats vary; without, each take plays as it was recorded."""
    played: list[Observation] = []
    spans = []
    shown = takes[0].observations[0]
    time, standing_at = 0.0, np.zeros(3)
    for take in takes:
        order, usual_share = _playing_order(take, rng if improvise else None)
        # Each take begins where the last one ended, as one person's would.
        origin_mm = footprint_mm(take.observations[order[0]]) - standing_at
        standing_at = footprint_mm(take.observations[order[-1]]) - origin_mm
        first_s, last_s = take.action_s or (np.inf, np.inf)
        acting = []
        for index in order:
            observation = take.observations[index]
            time += variation.slowness * _interval_s(take.observations, index)
            if played and not is_due(time, played[-1].time):
                continue
            if played and time - played[-1].time < _LONGEST_STEP_S:
                if rng.random() < variation.dropped_share:
                    continue
                observation = shown if rng.random() < variation.repeated_share else observation
            shown = observation
            if first_s <= take.observations[index].time <= last_s:
                acting.append(len(played))
            played.append(variation.apply(observation, time, origin_mm, rng))
        if acting and take.label != NOTHING:
            spans.append(ActionSpan(take, acting[0], acting[-1], usual_share))
    return sample_all(played, takes[0].modality), spans  # Each is due, so each gives a sample


def _interval_s(observations: Sequence[Observation], index: int) -> float:
    if index == 0:
        return SAMPLE_S
    return min(observations[index].time - observations[index - 1].time, _LONGEST_STEP_S)


def _playing_order(take: Take, rng: np.random.Generator | None) -> tuple[list[int], float]:
    """Indices into the take's observations, and the span's `usual_share`."""
    times = np.array([observation.time for observation in take.observations])
    if rng is None or take.action_s is None:
        return list(range(len(times))), 1.0
    first, last = np.searchsorted(times, take.action_s).tolist()
    action = list(range(first, last + 1))
    if take.cycle:
        begin, end = np.searchsorted(times, take.cycle[:2]).tolist()
        repeats, chance = 1, rng.random()
        if chance < 0.35:
            repeats = 2 + int(rng.uniform(0, 6) / (take.cycle.end_s - take.cycle.start_s))
        elif chance < 0.6 and take.cycle.is_spare:
            repeats = 0
        action = [*range(first, begin), *list(range(begin, end)) * repeats, *range(end, last + 1)]
    usual_share = min(1.0, (last + 1 - first) / len(action))

    lead_s, tail_s = rng.uniform(0.05, 0.25, 2) if rng.random() < 0.45 else rng.uniform(0.2, 0.9, 2)
    lead = list(range(int(np.searchsorted(times, times[first] - lead_s)), first))
    tail = list(range(last + 1, int(np.searchsorted(times, times[last] + tail_s))))
    order = lead + action + tail
    # Where the recording stops short, its last frame is held.
    missing_s = times[last] + tail_s - times[order[-1]]
    return order + order[-1:] * int(
        missing_s / _interval_s(take.observations, order[-1])
    ), usual_share
