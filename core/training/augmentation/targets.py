"""The spotter's lessons: windows of an augmented stream, and what each should score."""

from collections.abc import Sequence

import numpy as np

from kinetrace.core.features.windows import SIZE, describe_for_spotting, find_windows
from kinetrace.core.jit import kernel
from kinetrace.core.representation.samples import REST_ENERGY, Sample, SampleRun
from kinetrace.core.training.augmentation.stream import ActionSpan

# Windows that end with an action are few and decide everything; the rest are many and alike.
_SHARE_AT_ENDS = 0.45
_SHARE_ELSEWHERE = 0.13
_SHARE_OF_BLANKS = 0.6


def spotting_targets(
    samples: Sequence[Sample],
    spans: Sequence[ActionSpan],
    classes: Sequence[int],
    class_count: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Features, and (windows, 2 x classes) targets: finished, under way."""
    run = SampleRun.of(samples)
    times, energy = run.times, run.energy
    passed = np.concatenate([[0], np.cumsum(np.maximum(energy - REST_ENERGY / 2, 1e-6))])
    table = np.array(
        [
            (span.first, span.last, span.usual_share, k)
            for span, k in zip(spans, classes, strict=True)
        ]
    ).reshape(-1, 4)
    features = [np.zeros((0, SIZE), np.float32)]
    targets = [np.zeros((0, 2 * class_count), np.float32)]
    for end in range(2, len(samples) + 1):
        chance = rng.random()
        if chance > _SHARE_AT_ENDS:
            continue
        starts = find_windows(times[:end], energy[:end]).starts
        wanted = np.zeros((len(starts), 2 * class_count), np.float32)
        _fill_targets(passed, table, starts, end, wanted)
        if chance > _SHARE_ELSEWHERE and wanted[:, :class_count].max(initial=0) < 0.3:
            continue
        kept = (wanted.max(axis=1) > 0.1) | (rng.random(len(starts)) < _SHARE_OF_BLANKS)
        if kept.any():
            features.append(describe_for_spotting(run[:end], starts[kept]))
            targets.append(wanted[kept])
    return np.concatenate(features), np.concatenate(targets)


@kernel
def _fill_targets(
    passed: np.ndarray, spans: np.ndarray, starts: np.ndarray, end: int, targets: np.ndarray
) -> None:
    """Everything is measured in motion, so that a window's idle samples do not count against it."""
    class_count = targets.shape[1] // 2
    for window in range(len(starts)):
        opens, closes = passed[starts[window]], passed[end]
        for span in range(len(spans)):
            begins, ends = passed[int(spans[span, 0])], passed[int(spans[span, 1]) + 1]
            covered = min(ends, closes) - max(begins, opens)
            if covered <= 0:
                continue
            usual = (ends - begins) * spans[span, 2]
            purity = covered / (closes - opens)
            # Any stretch of a long activity will do, once it is as long as a usual take.
            head_missed = max(0.0, min(opens - begins, usual - covered)) / usual
            tail_missed = max(0.0, ends - closes) / usual
            fit = _ramp(purity * (1 - head_missed), 0.62, 0.92)
            finished = fit * (1 - _ramp(tail_missed, 0.01, 0.12))
            under_way = (fit - finished) * _ramp(covered / usual, 0.2, 0.55)
            column = int(spans[span, 3])
            targets[window, column] = max(targets[window, column], finished)
            column += class_count
            targets[window, column] = max(targets[window, column], under_way)


@kernel
def _ramp(value: float, low: float, high: float) -> float:
    return min(1.0, max(0.0, (value - low) / (high - low)))
