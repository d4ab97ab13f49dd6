"""From demonstrations to detectors, with thresholds from takes that were held out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kinetrace.core.classifiers.linear import solve_ridge
from kinetrace.core.events import GestureKind
from kinetrace.core.features.landmarks import BodyPart, describe_moments
from kinetrace.core.models.detector import Detector, Gesture
from kinetrace.core.timing import SAMPLE_S
from kinetrace.core.training.augmentation.moments import WAIT, MarkedTake, replays
from kinetrace.core.training.everyday import Everyday

_FOLDS = 3
_REPLAYS_A_LABEL = 60
_MOST_REPLAYS = 3000
_POSITIVES, _NEGATIVES = 5, 7  # Moments of each replay
_EVERYDAY_ROWS = 60_000  # What everyday movement weighs, beside each label's 300 positives
_PENALTY = 3.0
_THRESHOLD_SHARE = 0.55  # Of a held-out take's usual peak
_HIGHEST_SHARE = 0.85
_EVERYDAY_SPREADS = 14  # Everyday movement's rare peaks, in multiples of its root mean square


@dataclass(slots=True)
class _Sums:
    """The normal equations of one fold."""

    products: np.ndarray
    targets: np.ndarray


def fit_detector(
    part: BodyPart,
    is_left: bool,
    labels: Sequence[str],
    shown: Sequence[MarkedTake],
    everyday: Everyday,
    rng: np.random.Generator,
) -> Detector:
    """One output for each of `labels`. All other demonstrations are its negatives."""

    def rows(poses: np.ndarray, moments: np.ndarray) -> np.ndarray:
        return describe_moments(part, poses, moments, is_left)

    folds = np.unique([each.group for each in shown], return_inverse=True)[1] % _FOLDS
    counts = Counter(each.label for each in shown)
    a_label = min(_REPLAYS_A_LABEL, _MOST_REPLAYS / len(counts))
    tracks, sums = [each.track for each in shown], []
    for fold in range(folds.max() + 1):
        features, targets = [], []
        for each in (shown[index] for index in np.flatnonzero(folds == fold).tolist()):
            column = np.equal(labels, each.label)
            count = max(
                int(a_label / counts[each.label] * (1 if column.any() else 0.6) + rng.random()), 1
            )
            for poses, wanted in replays(each, tracks, count, rng):
                moments = _moments(wanted, bool(column.any()), rng)
                features.append(rows(poses, moments))
                targets.append(np.nan_to_num(wanted[moments, None]) * column)
        design = everyday.elm.hidden(np.concatenate(features))
        sums.append(_Sums(design.T @ design, design.T @ np.concatenate(targets, dtype=np.float32)))

    products = sum((each.products for each in sums), _EVERYDAY_ROWS * everyday.products)
    all_targets = np.sum([each.targets for each in sums], axis=0)
    weights = solve_ridge(products, all_targets, _PENALTY)
    peaks = np.zeros((len(shown), len(labels)))
    for fold, left_out in enumerate(sums):
        rest = solve_ridge(products - left_out.products, all_targets - left_out.targets, _PENALTY)
        # A label whose takes are all in this fold can only be judged by what was trained on it.
        taught = {
            each.label
            for each, other in zip(shown, folds, strict=True)
            if other != fold and (each.wanted == 1).any()
        }
        rest = np.where([label in taught for label in labels], rest, 0.85 * weights)
        for index in np.flatnonzero(folds == fold).tolist():
            track = shown[index].track
            moments = np.arange(track.first, track.tail + 1)[:300]
            outputs = everyday.elm.hidden(rows(track.poses, moments)) @ rest
            peaks[index] = np.minimum(outputs[1:], outputs[:-1]).max(axis=0, initial=0)

    spreads = np.sqrt(np.maximum((weights * (everyday.products @ weights)).sum(axis=0), 0))
    gestures = (
        _calibrated(label, shown, peaks[:, column], float(spreads[column]))
        for column, label in enumerate(labels)
    )
    elm = replace(
        everyday.elm, output_weights=np.ascontiguousarray(weights.T, np.float32), penalty=_PENALTY
    )
    return Detector(part, is_left, tuple(gestures), elm)


def _moments(wanted: np.ndarray, is_own: bool, rng: np.random.Generator) -> np.ndarray:
    """A few of each kind. The first of a lasting gesture matter most, as they give its event."""
    positives = np.flatnonzero(wanted == 1)
    early = rng.permutation(positives[:8])[: _POSITIVES - 2]
    chosen = np.union1d(early, rng.permutation(positives)[: _POSITIVES - len(early)])
    negatives = rng.permutation(np.flatnonzero(wanted == 0))[:_NEGATIVES]
    return np.r_[chosen, negatives]


def _calibrated(
    label: str, shown: Sequence[MarkedTake], peaks: np.ndarray, everyday_spread: float
) -> Gesture:
    is_own = np.array([each.label == label and (each.wanted == 1).any() for each in shown])
    own = [each for each, chosen in zip(shown, is_own, strict=True) if chosen]
    # The last solution has seen more takes than the held-out ones had, and answers more strongly.
    usual = max(float(np.median(peaks[is_own])), 0.3)
    floor = _EVERYDAY_SPREADS * everyday_spread
    threshold = min(max(_THRESHOLD_SHARE * usual, floor), max(_HIGHEST_SHARE * usual, 0.8 * floor))
    kind, excursions = own[0].kind, [each.excursion for each in own if each.excursion]
    began, ended = float(WAIT.get(kind, 10)), 0.0
    if kind is GestureKind.ONE_OFF and excursions:
        began = float(np.median([each.shown + 1 - each.begin for each in excursions]))
        ended = min(
            max(float(np.median([each.shown + 1 - each.end for each in excursions])), 0), began
        )
    usual = max(usual, threshold / _HIGHEST_SHARE)
    return Gesture(
        label,
        kind,
        began * SAMPLE_S,
        ended * SAMPLE_S,
        threshold,
        usual,
        floor > 0.9 * threshold / _HIGHEST_SHARE,
    )
