"""Takes: single performances, cut from labelled files and trimmed to their motion."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import accumulate, pairwise, zip_longest
from pathlib import Path

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import NOTHING, Label
from kinetrace.core.features import default
from kinetrace.core.frame import Frame, Modality
from kinetrace.core.limits import MAX_PEOPLE, MAX_TAKE_S
from kinetrace.core.parallel import map_on_all_cores
from kinetrace.core.progress import Progress, quietly
from kinetrace.core.representation.sampler import sample_all, trial_samples
from kinetrace.core.representation.samples import Observation, Sample
from kinetrace.core.representation.segments import motion_span, propose_segments
from kinetrace.core.timing import SAMPLE_S
from kinetrace.core.training.examples import Example
from kinetrace.core.training.reading.cache import cached_observations
from kinetrace.core.training.reading.cycles import Cycle, find_cycle
from kinetrace.core.training.reading.excursions import PoseTrack, find_excursion, moving_part
from kinetrace.core.training.reading.observations import Observed, read_observations
from kinetrace.core.training.reading.summary import Summary

_MARGIN_S = 0.7
_POSES_BEFORE_S, _POSES_AFTER_S = 3.0, 1.0  # The landmarks' features reach further back
_PIECE_S = 5.0
# Unlabelled stretches this early in a recording show what is not a gesture. Later ones are
# dropped, so that memory follows the labels and not the recording's length.
_UNLABELLED_UNTIL_S = 300.0


@dataclass(frozen=True, eq=False)
class Take:
    """One labelled stretch of one file.

    start, end: the label's own times, in seconds.
    observations: the person, from a little before the label to a little after; empty if not found.
    action_s: from the first to the last moving sample; None if nothing moves.
    is_presumed: nobody labelled it; it is only presumed to be nothing.
    track: its poses; None without landmarks.
    """

    label: str
    subject: str
    path: Path
    start: float
    end: float
    take_number: int | None
    modality: Modality
    observations: tuple[Observation, ...] = field(repr=False)
    action_s: tuple[float, float] | None
    cycle: Cycle | None = None
    is_presumed: bool = False
    track: PoseTrack | None = field(default=None, repr=False)

    @property
    def has_motion(self) -> bool:
        """False for a landmark file, which has no motion history."""
        return any(len(each.points_mm) for each in self.observations)

    @cached_property
    def summary(self) -> Summary:
        """Of a take in which something moves."""
        return Summary.of(self.action_samples())

    def action_samples(self) -> list[Sample]:
        """The action as it was recorded, or every sample if nothing moves."""
        first, last = self.action_s or (-math.inf, math.inf)
        return [
            sample
            for sample in sample_all(self.observations, self.modality)
            if first <= sample.time <= last
        ]

    def movements(self) -> list[Take]:
        """A stretch of nothing in particular, as short takes of each movement in it."""
        samples = self.action_samples() if self.action_s else []
        pieces = []
        for start, end in propose_segments([t.time for t in samples], [t.energy for t in samples]):
            edges = np.linspace(start, end, 1 + math.ceil((end - start) / _PIECE_S)).tolist()
            for first, last in pairwise(edges):
                near = tuple(s for s in self.observations if first - 0.3 <= s.time <= last + 0.3)
                if len(near) > 1:
                    span_s = (max(first, near[0].time), min(last, near[-1].time))
                    pieces.append(replace(self, observations=near, action_s=span_s))
        return pieces


def read_takes(
    examples: Sequence[Example],
    progress: Progress = quietly,
    cache: Path | None = None,
    on_error: Callable[[KinetraceError], None] | None = None,
) -> list[Take]:
    """Every take of every file, which must be of one kind."""
    takes = read_mixed_takes(examples, progress, cache, on_error)
    for take in takes:
        if take.modality is not takes[0].modality:
            raise KinetraceError(
                f"{takes[0].path} holds {takes[0].modality.in_words}, but {take.path} holds "
                f"{take.modality.in_words}. One model learns from one kind: leave the other out."
            )
    return takes


def read_mixed_takes(
    examples: Sequence[Example],
    progress: Progress,
    cache: Path | None,
    on_error: Callable[[KinetraceError], None] | None,
) -> list[Take]:
    """With `on_error`, a bad file is reported there and left out."""

    def read(example: Example) -> list[Take] | KinetraceError:
        try:
            return takes_of(example, cache, partial(progress, stage, done, len(examples)))
        except KinetraceError as error:
            return error

    stage, done = "Reading recordings", 0
    takes: list[Take] = []
    for result in map_on_all_cores(read, examples, stage, progress):
        done += 1  # noqa: SIM113 - the readers report it while they work
        if not isinstance(result, KinetraceError):
            takes += result
        elif on_error:
            on_error(result)
        else:
            raise result
    return takes


def takes_of(
    example: Example, cache: Path | None = None, still_working: Callable[[], None] = lambda: None
) -> list[Take]:
    """One file's takes: its labels first, in order. `still_working` may raise to stop."""
    late = [(each.start, each.end) for each in example.labels if each.end > _UNLABELLED_UNTIL_S]

    def wanted(time: float) -> bool:
        still_working()
        if example.is_trimmed and time > MAX_TAKE_S:
            raise KinetraceError(
                f"It is longer than {MAX_TAKE_S:.0f} s, the limit for one trimmed clip. "
                "Use `kinetrace recognize` on it, or give it a labels file."
            )
        return time <= _UNLABELLED_UNTIL_S + _MARGIN_S or _is_near(time, late)

    def read() -> Observed:
        return read_observations(example.sampled(), wanted)

    try:
        settings = f"{example.read_with} {late}"
        observed = cached_observations(cache, example.path, settings, read) if cache else read()
    except KinetraceError as error:
        raise error.about(example.path) from error

    labels, takes = example.labels, []
    for index, label in enumerate(labels):
        if (
            not example.is_trimmed
            and label.label != NOTHING
            and label.end - label.start > MAX_TAKE_S
        ):
            raise KinetraceError(
                f"{example.path}: the label at {label.start:.1f} s is longer than "
                f"{MAX_TAKE_S:.0f} s, the limit for one action. Split it."
            )
        takes.append(_cut(example, label, observed, _between_neighbours(labels, index)))
    if labels and not example.is_trimmed:
        ends = accumulate((label.end for label in labels), max, initial=0.0)
        for first, last in zip(ends, [*(label.start for label in labels), math.inf], strict=True):
            gap = Label(
                first + _MARGIN_S,
                min(last - _MARGIN_S, _UNLABELLED_UNTIL_S),
                NOTHING,
                labels[0].subject,
            )
            take = _cut(example, gap, observed, (gap.start, gap.end), is_presumed=True)
            takes += [take] if take.action_s or take.track else []
    return takes


def _between_neighbours(labels: Sequence[Label], index: int) -> tuple[float, float]:
    """From the end of the label before to the start of the next. Other people's may overlap."""
    label, near = labels[index], labels[max(index - MAX_PEOPLE, 0) : index + 1 + MAX_PEOPLE]
    ends = [each.end for each in near if each is not label and each.end <= label.start]
    starts = [each.start for each in near if each is not label and each.start >= label.end]
    return max(ends, default=-math.inf), min(starts, default=math.inf)


def _is_near(time: float, spans: list[tuple[float, float]]) -> bool:
    index = bisect_right(spans, (time + _POSES_BEFORE_S, math.inf)) - 1
    return index >= 0 and time <= spans[index][1] + _POSES_AFTER_S


def _cut(
    example: Example,
    label: Label,
    observed: Observed,
    free_s: tuple[float, float],
    is_presumed: bool = False,
) -> Take:
    modality = observed.modality
    around = observed.performer(label, label.start - _POSES_BEFORE_S, label.end + _POSES_AFTER_S)
    first, last = max(label.start - _MARGIN_S, free_s[0]), min(label.end + _MARGIN_S, free_s[1])
    observations = tuple(each for each in around if first <= each.time <= last)
    free_s = max(free_s[0], label.start - _POSES_AFTER_S), free_s[1]
    track = PoseTrack.of(around, label, free_s)
    samples = [
        sample
        for sample in sample_all(observations, modality)
        if label.start <= sample.time <= label.end
    ]
    span = motion_span(np.array([t.time for t in samples]), np.array([t.energy for t in samples]))
    action = samples[span[0] : span[1] + 1] if span else []
    end = label.end if math.isfinite(label.end) else observations[-1].time if observations else 0.0
    take = Take(
        label.label,
        label.subject,
        example.path,
        label.start,
        end,
        example.take_number,
        modality,
        observations,
        _action_s(action, track, samples, label.label == NOTHING or modality is Modality.DEPTH),
        find_cycle(action) if label.label != NOTHING else None,
        is_presumed,
        track,
    )
    if take.action_s and take.has_motion and label.label != NOTHING:  # The samples are at hand
        first, last = take.action_s
        vars(take)["summary"] = Summary.of([one for one in samples if first <= one.time <= last])
    return take


def _action_s(
    action: list[Sample], track: PoseTrack | None, samples: list[Sample], trusts_motion: bool
) -> tuple[float, float] | None:
    """What moves in the motion history, joined with what the landmarks show: a hold, or a nod."""
    times = [sample.time for sample in action]
    if track and samples and not (action and trusts_motion) and (part := moving_part([track])):
        excursion = find_excursion(track, part)
        begin, end = track.time_of(excursion.begin), track.time_of(excursion.end)
        times += [s.time for s in samples if begin - SAMPLE_S <= s.time <= end + SAMPLE_S]
    return (min(times), max(times)) if times else None


def describe_segments(
    frames: Iterable[Frame],
    segments: Sequence[tuple[float, float]],
    places: Sequence[float | None] = (),
) -> np.ndarray:
    """One feature vector for each (start, end) in seconds; zeros where nobody is in view.

    places: each segment's `person_x`.
    """
    spans = sorted(segments)
    reach = np.maximum.accumulate([end for _, end in spans]).tolist()
    spans = [(start, end) for (start, _), end in zip(spans, reach, strict=True)]
    observed = read_observations(frames, lambda time: _is_near(time, spans))
    rows = np.zeros((len(segments), len(default.describe(trial_samples()))), np.float32)
    for row, (start, end), x in zip_longest(rows, segments, places):
        near = observed.performer(Label(start, end, NOTHING, person_x=x), start - _MARGIN_S, end)
        if samples := [
            sample for sample in sample_all(near, observed.modality) if sample.time >= start
        ]:
            row[:] = default.describe(samples)
    return rows
