"""From the windows' scores, sample after sample, to one decision for each action."""

from dataclasses import dataclass, replace

import numpy as np

_THRESHOLD = 0.47  # The evidence for a finished action, whose training target is 1
_UNDER_WAY_THRESHOLD = 0.3  # Lower, since it only makes us wait
_SUM_SHARE = 0.7  # Of the evidence is the sum over labels, and the rest the best label's score
_USUAL_BEST_SCORE = 0.6  # Of a stranger's action; it brings that score to the sum's scale
_CLEAR_LABEL_SCORE = 0.28  # Below this, a provisional label would flicker
_HOLD_S = 0.19  # Three samples, in which a better window may come
_LONGEST_WAIT_S = 1.3  # People pause for up to so long within one action
_OVERLAP_S = 0.3  # One action's end runs into the next one's start
_LONGER_BONUS = 0.15  # The first part of a long action often is a short one
_UNDER_WAY_SHARE = 0.45  # Of a finished action's evidence, for a longer one to be waited for
_ACTIVITY_GAP_S = 0.7  # A jog or a wave that is not seen for so long is over
_ACTIVITY_S = 2.5  # Longer than a single action


@dataclass(frozen=True, slots=True)
class Spot:
    """A stretch that holds an action.

    seen_at: the sample whose window showed it.
    evidence: that it is an action of any label.
    label, label_score: the spotter's own guess at which.
    """

    start: float
    end: float
    seen_at: float
    evidence: float
    label: int
    label_score: float


class Decider:
    """Holds the best finished action back for as long as a longer one seems to be under way."""

    def __init__(self) -> None:
        self._pending: Spot | None = None
        self._under_way: Spot | None = None
        self._under_way_since = 0.0
        self._rival_evidence = 0.0
        self._free_from = -np.inf
        self._decided_until = -np.inf

    @property
    def provisional(self) -> Spot | None:
        spots = (spot for spot in (self._pending, self._under_way) if spot)
        return next((spot for spot in spots if spot.label_score >= _CLEAR_LABEL_SCORE), None)

    @property
    def earliest_start(self) -> float:
        """A window that starts before this covers an action that has given its event."""
        return self._free_from - _OVERLAP_S

    def observe_nothing(self) -> None:
        """Something moves, but every window starts too early."""
        self._rival_evidence = 0.0

    def observe(
        self, time: float, starts_s: np.ndarray, end_s: float, scores: list[np.ndarray]
    ) -> Spot | None:
        """Take each vocabulary's (windows, 2, labels) scores for "finished" and "under way".

        Gives the pending action if a later one displaces it.
        """
        # A stranger's action spreads its score over similar labels, so their sum finds it best.
        evidence = np.max(
            [
                _SUM_SHARE * part.sum(axis=2)
                + (1 - _SUM_SHARE) / _USUAL_BEST_SCORE * part.max(axis=2)
                for part in scores
            ],
            axis=0,
        )
        by_label = np.concatenate(scores, axis=2)

        def best(phase: int) -> Spot:
            window = int(evidence[:, phase].argmax())
            labels = by_label[window, phase]
            start, found = float(starts_s[window]), float(evidence[window, phase])
            return Spot(start, end_s, time, found, int(labels.argmax()), float(labels.max()))

        finished, displaced = best(0), None
        if finished.evidence >= _THRESHOLD and end_s > self._decided_until + _OVERLAP_S:
            if self._pending and finished.start > self._pending.end - _OVERLAP_S:
                displaced = self._decide(self._pending)
            if self._pending is None or _improves(finished, self._pending):
                self._pending = finished
        self._follow(best(1))
        if self._pending:
            rivals = starts_s < (self._pending.start + self._pending.end) / 2
            self._rival_evidence = float(evidence[rivals, 1].max(initial=0))
        return displaced

    def due(self, time: float) -> Spot | None:
        """The action, if there is one, that is decided by now."""
        if self._under_way and time - self._under_way.seen_at > _ACTIVITY_GAP_S:
            if self._activity() and not self._pending:
                return self._decide(self._under_way)
            self._under_way = None
        going = self._activity()
        if going and self._pending and going.end - self._pending.end > _LONGEST_WAIT_S:
            self._pending = None  # The activity has gone on past it, and is decided at its own end
        if self._pending is None:
            return None
        challenged = self._rival_evidence > _UNDER_WAY_SHARE * self._pending.evidence
        if challenged and going:
            return None
        if time - self._pending.end >= (_LONGEST_WAIT_S if challenged else _HOLD_S):
            return self._decide(self._pending)
        return None

    def finish(self) -> Spot | None:
        """Decide now, because no more frames follow."""
        spot = self._activity() or self._pending
        return spot and self._decide(spot)

    def claim(self, spot: Spot) -> None:
        """The spot became an event, so no later one may cover it again."""
        self._free_from = spot.end

    def _follow(self, going: Spot) -> None:
        """Extend the action that is under way, or begin another."""
        if going.evidence < _UNDER_WAY_THRESHOLD:
            return
        if self._under_way and self._under_way.label == going.label:
            self._under_way = replace(going, start=min(going.start, self._under_way.start))
        elif not self._activity():
            self._under_way, self._under_way_since = going, going.seen_at

    def _activity(self) -> Spot | None:
        """What is under way, once it has gone on for longer than a single action would."""
        going = self._under_way
        return going if going and going.seen_at - self._under_way_since >= _ACTIVITY_S else None

    def _decide(self, spot: Spot) -> Spot:
        if (activity := self._activity()) and activity.start < spot.start < activity.end:
            spot = replace(spot, start=activity.start, end=max(spot.end, activity.end))
        self._pending = self._under_way = None
        self._decided_until = spot.end
        return replace(spot, start=max(spot.start, self._free_from))


def _improves(found: Spot, pending: Spot) -> bool:
    covers_more = found.start < pending.start + _OVERLAP_S and found.end > pending.end + _OVERLAP_S
    return found.evidence + _LONGER_BONUS * covers_more > pending.evidence
