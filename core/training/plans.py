"""Telling from the takes each gesture's kind, and which part of the body makes it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from kinetrace.core.events import GestureKind
from kinetrace.core.features.landmarks import BodyPart
from kinetrace.core.representation.landmarks.layout import FINGERS, HAND, LEFT, RIGHT
from kinetrace.core.training.agreement import best_agreement
from kinetrace.core.training.reading.excursions import (
    Excursion,
    PoseTrack,
    find_excursion,
    is_clear_arm,
    moving_part,
)
from kinetrace.core.training.reading.takes import Take

_LEGS_SHARE = 0.3  # Of the motion. Landmarks follow the upper body, so this is the spotter's
_TAKES_LOOKED_AT = 5
_FINGERS_SEEN_SHARE = 0.75
_LEAST_AGREEMENT = 4.0  # Below this the takes share nothing, and the largest departure decides
_LASTING_SAMPLES = 22
_SHOWN_BEFORE = 3  # Samples from the first moment at which a detector answers to its best


@dataclass(frozen=True, slots=True)
class GesturePlan:
    """How one label is detected, and where it lies in each take that has landmarks."""

    part: BodyPart
    kind: GestureKind
    excursions: dict[Take, Excursion]

    @property
    def goes_on(self) -> bool:
        """Whether the takes keep it up to their end, or for longer than a passing action."""
        lasting = [
            each.leaves - each.settled >= _LASTING_SAMPLES or each.leaves >= take.track.tail - 2
            for take, each in self.excursions.items()
            if take.track
        ]
        return self.kind is not GestureKind.ONE_OFF and 2 * sum(lasting) > len(lasting)


def plan_gestures(gestures: Sequence[Take]) -> dict[str, GesturePlan]:
    """For each label that its landmarks show."""
    by_label = defaultdict(list)
    for take in gestures:
        by_label[take.label].append(take)
    return {label: plan for label, takes in by_label.items() if (plan := _plan(takes))}


def _plan(takes: Sequence[Take]) -> GesturePlan | None:
    posed = {take: take.track for take in takes if take.track}
    tracks, has_motion = list(posed.values()), takes[0].has_motion
    if 2 * len(tracks) <= len(takes):
        return None
    legs_shares = (take.summary.legs_share for take in takes[:_TAKES_LOOKED_AT])
    if has_motion and median(legs_shares) > _LEGS_SHARE:
        return None
    part, shared = moving_part(tracks), None
    if len(tracks) > 1 and not is_clear_arm(tracks):
        shared = best_agreement(tracks)
        part, shared = (shared.part, shared) if shared.strength > _LEAST_AGREEMENT else (part, None)
    if part is None and has_motion:
        return None
    part = part or BodyPart.ARMS  # Whose features also hold the trunk's travel
    excursions = [find_excursion(track, part) for track in tracks]
    kind = Counter(each.kind for each in excursions).most_common(1)[0][0]
    if shared:
        excursions = [
            replace(each, is_left=shared.is_left, shown=max(moment - _SHOWN_BEFORE, each.begin))
            for each, moment in zip(excursions, shared.moments, strict=True)
        ]
    elif 2 * sum(each.is_two_sided for each in excursions) >= len(excursions):
        excursions = [replace(each, is_left=False, is_two_sided=True) for each in excursions]
    shapes = sum(map(_shows_a_hand_shape, tracks, excursions, strict=True))
    if part is BodyPart.ARMS and kind is GestureKind.HELD and 2 * shapes > len(tracks):
        part = BodyPart.FINGERS
    return GesturePlan(part, kind, dict(zip(posed, excursions, strict=True)))


def _shows_a_hand_shape(track: PoseTrack, excursion: Excursion) -> bool:
    """One hand that is held up before the body, with its fingers in sight."""
    held = track.poses[excursion.settled : excursion.leaves + 1]
    side = LEFT if excursion.is_left else RIGHT
    x, y = np.median(held[:, side + HAND : side + HAND + 2], axis=0)
    is_seen = np.isfinite(held[:, side + FINGERS]).mean() >= _FINGERS_SEEN_SHARE
    return bool(is_seen and not excursion.is_two_sided and abs(x) < 1.2 and y < 0.7)
