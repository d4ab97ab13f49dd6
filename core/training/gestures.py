"""Sharing out the takes among the detectors, as their gestures and as their negatives."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kinetrace.core.events import NOTHING, GestureKind
from kinetrace.core.features.landmarks import BodyPart
from kinetrace.core.models.detector import Detector
from kinetrace.core.models.model import Model
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.parallel import map_on_all_cores
from kinetrace.core.progress import Progress
from kinetrace.core.recognition.gestures import play
from kinetrace.core.recognition.steps import Tuning
from kinetrace.core.representation.landmarks.layout import mirrored
from kinetrace.core.timing import SAMPLE_S
from kinetrace.core.training.augmentation.moments import MarkedTake, wanted_of
from kinetrace.core.training.augmentation.variation import mirrored_label
from kinetrace.core.training.classification import independent_groups, label_of_copy
from kinetrace.core.training.detectors import fit_detector
from kinetrace.core.training.everyday import load_everyday
from kinetrace.core.training.plans import GesturePlan
from kinetrace.core.training.reading.excursions import PoseTrack
from kinetrace.core.training.reading.takes import Take

_PIECE_SAMPLES = 60
_MOST_PIECES = 200


def fit_detectors(
    takes: Sequence[Take],
    plans: dict[str, GesturePlan],
    recipe: Recipe,
    base: Model | None,
    progress: Progress,
) -> tuple[Detector, ...]:
    """A detector for each part and side in use, and one that silences `base` where it errs."""
    takes = [take for take in takes if take.track]
    if not takes:
        return ()
    shown: list[MarkedTake] = []
    groups = independent_groups(takes).tolist()
    for take, group in zip(takes, groups, strict=True):
        shown += _demonstrations(take, group, plans.get(take.label))
    presumed = [each for each in shown if each.excursion is None and each.label == ""]
    shown = [each for each in shown if each.label] + presumed[:: 1 + len(presumed) // _MOST_PIECES]
    shown += _mirror_images(shown, recipe.both_hands)
    sided = defaultdict(list)
    for each in shown:
        if each.excursion:
            sided[plans[each.label].part, each.excursion.is_left].append(each)

    jobs = []
    for (part, is_left), own in sided.items():
        labels = list(dict.fromkeys(each.label for each in own))
        # The same gesture by the other hand is that hand's detector's business.
        others = [each for each in shown if each.label not in labels]
        jobs.append((part, is_left, labels, own + others))
    if base and (mistakes := _mistakes(base, takes, groups)):
        right = [each for each in shown if each.label in base.labels]
        jobs.append((BodyPart.ARMS, False, [NOTHING], mistakes + right))

    def fit(index: int) -> Detector:
        part, is_left, labels, demonstrations = jobs[index]
        everyday = load_everyday(part, takes[0].modality)
        rng = np.random.default_rng([recipe.seed, index])
        return fit_detector(part, is_left, labels, demonstrations, everyday, rng)

    return tuple(map_on_all_cores(fit, range(len(jobs)), "Learning the landmarks", progress))


def _demonstrations(take: Take, group: int, plan: GesturePlan | None) -> list[MarkedTake]:
    track = take.track
    assert track
    if plan and take in plan.excursions:
        excursion = plan.excursions[take]
        wanted = wanted_of(track, excursion, plan.kind)
        return [MarkedTake(take.label, group, track, wanted, plan.kind, excursion)]
    label = "" if take.is_presumed else take.label
    return [
        MarkedTake(label, group, piece, np.zeros(len(piece.poses), np.float32))
        for piece in _pieces(track)
    ]


def _pieces(track: PoseTrack) -> list[PoseTrack]:
    pieces = []
    for first in range(track.first, track.last + 1, _PIECE_SAMPLES):
        lead, last = max(first - _PIECE_SAMPLES, 0), min(first + _PIECE_SAMPLES, track.last)
        poses, begin = track.poses[lead : last + 1], first - lead
        pieces.append(
            PoseTrack(poses, track.time_of(lead), begin, begin, len(poses) - 1, len(poses) - 1)
        )
    return pieces


def _mirror_images(shown: Sequence[MarkedTake], both_hands: bool) -> list[MarkedTake]:
    """Also of a gesture that the takes show with either hand, unless its name has a side."""
    sides = defaultdict(set)
    for each in shown:
        if each.excursion:
            sides[each.label].add(each.excursion.is_left)
    images = []
    for each in shown:
        is_either = len(sides.get(each.label, ())) == 2 and mirrored_label(each.label) == each.label
        if (excursion := each.excursion) and (
            both_hands or (is_either and each.kind is not GestureKind.ONE_OFF)
        ):
            is_left = not (excursion.is_left or excursion.is_two_sided)
            images.append(
                replace(
                    each,
                    label=label_of_copy(each.label, True, set(sides)),
                    track=replace(each.track, poses=mirrored(each.track.poses)),
                    excursion=replace(excursion, is_left=is_left),
                )
            )
    return images


def _mistakes(base: Model, takes: Sequence[Take], groups: Sequence[int]) -> list[MarkedTake]:
    """The moments at which `base` answers, in takes that the user has called something else."""
    mistakes = []
    for take, group in zip(takes, groups, strict=True):
        track = take.track
        if track is None or take.is_presumed:
            continue
        wanted = np.full(len(track.poses), np.nan, np.float32)
        for event in play(base, take.observations, Tuning(sensitivity=0.6, gestures="all")):
            if event.label != take.label and event.at > take.start and event.start < take.end:
                moment = min(
                    round((min(event.at, event.end + 0.3) - track.from_s) / SAMPLE_S), track.tail
                )
                wanted[max(moment - 4, track.lead) : moment + 2] = 1
        if (wanted == 1).any():
            mistakes.append(MarkedTake(NOTHING, group, track, wanted))
    return mistakes
