"""One straight pass of the recogniser over a recording, kept so that any moment can be looked up.

What the recogniser shows at a moment depends on all that came before, such as the room that it has
learnt. So a seek never recomputes: it looks up what straight playback gave. The pass lets every
event through, and the sensitivity and the choice of gestures only filter what is looked up.
"""

import hashlib
import math
import pickle
import threading
from bisect import bisect_right
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from kinetrace.app.review.comparison import events_on_show
from kinetrace.app.review.packing import pack_step, unpack_step
from kinetrace.app.review.tracks import Tracks, TrackWriter
from kinetrace.app.streaming import read_ahead
from kinetrace.core.cache import Arrays, CacheEntry
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Event, Guess, Label, is_posture
from kinetrace.core.frame import Modality
from kinetrace.core.models.model import Model
from kinetrace.core.people import Sighting
from kinetrace.core.progress import Progress
from kinetrace.core.recognition.recognizer import Recognizer
from kinetrace.core.recognition.steps import NO_HISTORY, PersonStep, Step, Tuning
from kinetrace.core.representation.motion.moments import log_hu_moments
from kinetrace.core.timing import due_indices
from kinetrace.core.training.examples import Example
from kinetrace.devices.datasets.dataset import FileFrames
from kinetrace.devices.source import FileSource

_STAGE = "Analysing the recording"
_LONGEST_CLIP_S = 8.0


@dataclass(frozen=True, slots=True)
class _Findings:
    """What the cache holds besides arrays."""

    events: tuple[Event, ...]
    clip_guess: Guess | None
    notices: tuple[str, ...]
    lane_of: Mapping[int, int]


def unfiltered(tuning: Tuning) -> Tuning:
    """Tunings that are equal after this can share one analysis."""
    return replace(
        tuning,
        sensitivity=1.0,
        gestures="all",
        disabled_labels=frozenset(),
        extra_labels=frozenset(),
        posture_events=True,
    )


class Analysis:
    """Any thread may `run` it, while others read what there is so far.

    tuning: may be replaced by any that is the same when `unfiltered`.
    model: the one in use; None if `model_problem` says why. All but events works without one.
    problem: why the pass ended early, if it did.
    notices: what reading has found out about the file.
    """

    def __init__(
        self,
        recording: FileFrames,
        choose_model: Callable[[Modality], Model],
        tuning: Tuning,
        cache: Path | None = None,
    ) -> None:
        self.tuning = tuning
        self.model: Model | None = None
        self.model_problem = ""
        self.problem = ""
        self.notices: tuple[str, ...] = ()
        self.is_done = False
        self._recording, self._choose_model, self._cache = recording, choose_model, cache
        self._entry = CacheEntry()
        self._recognizer: Recognizer | None = None
        self._running = threading.Lock()
        self._progress = (0, 0)
        self._tracks = TrackWriter()
        self._steps: list[bytes] = []
        self._all_events: tuple[Event, ...] = ()
        self._filtered: tuple[object, tuple[Event, ...]] = (None, ())
        self._clip_guess: Guess | None = None

    @property
    def reached_s(self) -> float:
        """The time of the last frame analysed, or -1."""
        return self._tracks.times[-1] if self._tracks.times else -1

    @property
    def events(self) -> tuple[Event, ...]:
        """Those so far, as the recogniser gives them under `tuning`."""
        tuning, events, (known_for, known) = self.tuning, self._all_events, self._filtered
        if known_for == (tuning, len(events)):
            return known
        labels, least_score = self._enabled_labels(), tuning.least_score

        def passes(event: Event) -> bool:
            if is_posture(event.label):
                return tuning.posture_events and event.label not in tuning.disabled_labels
            return event.label in labels and event.score >= least_score

        known = tuple(filter(passes, events))
        self._filtered = (tuning, len(events)), known
        return known

    @property
    def clip_guess(self) -> Guess | None:
        """For a short clip with movement but no event, what `kinetrace classify` answers."""
        return None if self.events else self._clip_guess

    def tracks(self) -> Tracks:
        return self._tracks.tracks()

    def step_at(self, time_s: float) -> Step | None:
        """The step of the frame on show at this time, less points and events; None until then.

        In control is whoever began the latest event: unlike live, replay knows what comes.
        """
        index = bisect_right(self._tracks.times, time_s) - 1
        is_whole = self.is_done and not self.problem
        if index < 0 or (time_s > self.reached_s and not is_whole):
            return None
        step, labels = unpack_step(self._steps[index]), self._enabled_labels()
        step = replace(step, time=round(float(time_s), 3), events=(), projections=NO_HISTORY)
        if not step.people:
            return step
        latest = {one.person: one for one in events_on_show(self.events, step)}
        holder = next(reversed(latest), step.people[0].number)
        people = tuple(
            _shown(each, labels, latest.get(each.number), holder) for each in step.people
        )
        main = next(each for each in people if each.in_control)
        shared = ("provisional", "top", "anchor_px", "energy", "projections", "posture")
        sighting = step.sighting if main.is_hidden else Sighting(main.person, main.person.problem)
        return replace(
            step, people=people, sighting=sighting, **{name: getattr(main, name) for name in shared}
        )

    def run(self, progress: Progress) -> None:
        """Go on from where the last run was cancelled, or wait for the one under way."""
        while not self._running.acquire(timeout=0.05):
            progress(_STAGE, *self._progress)
        try:
            if not self.is_done:
                progress(_STAGE, *self._progress)
                with self._recording.open() as source:
                    self._analyse(source, progress)
        except KinetraceError as error:
            self.problem = str(error)
            self.is_done = True
        finally:
            self._running.release()

    def _enabled_labels(self) -> frozenset[str]:
        return self.tuning.enabled_labels(self.model) if self.model else frozenset()

    def _analyse(self, source: FileSource, progress: Progress) -> None:
        if self._recognizer is None:
            self._prepare(source)
            if self._entry.load(self._take_in):
                self.is_done = True
                return
            self._recognizer = Recognizer(self.model, unfiltered(self.tuning))
        recognizer, due = self._recognizer, due_indices(source.times.tolist())
        remaining = source.frames_at([n for n in due if source.times[n] > self.reached_s])
        with closing(read_ahead(remaining)) as frames:
            for frame in frames:
                self._progress = (len(self._steps), len(due))
                progress(_STAGE, *self._progress)
                step = recognizer.step(frame)
                self._steps.append(pack_step(step))
                self._all_events += step.events
                self._tracks.add(frame.time, step)
                self._take_notices(source)
        self._all_events += recognizer.finish()
        self._take_notices(source)
        if self.model and not self.events and self.reached_s <= _LONGEST_CLIP_S:
            self._clip_guess = _classify(
                self.model, source, partial(progress, _STAGE, *self._progress)
            )
        self._entry.save(self._arrays)
        self._recognizer, self.is_done = None, True

    def _prepare(self, source: FileSource) -> None:
        try:
            model = self._choose_model(source.modality)
            model.check_suits(source.modality, has_picture=not source.is_poses)
            self.model = model
        except KinetraceError as error:
            self.model_problem = str(error)
        log_hu_moments(NO_HISTORY)  # Compiles a kernel, which the window must not wait for
        if self._cache:
            # Only a checksum is made of the pickle. It is neither stored nor loaded.
            weights = hashlib.sha256(pickle.dumps(self.model)).hexdigest()
            settings = weights, self._recording.options, unfiltered(self.tuning)
            self._entry = CacheEntry.of(self._cache, self._recording.path, "analysis", settings)

    def _take_notices(self, source: FileSource) -> None:
        self.notices += tuple(one for one in source.notices if one not in self.notices)

    def _arrays(self) -> Arrays:
        findings = _Findings(self._all_events, self._clip_guess, self.notices, self._tracks.lane_of)
        return {
            "findings": np.frombuffer(
                msgspec.msgpack.encode(findings, enc_hook=np.generic.item), np.uint8
            ),
            "steps": np.frombuffer(b"".join(self._steps), np.uint8),
            "ends": np.cumsum([len(step) for step in self._steps]),
            "times": np.asarray(self._tracks.times[:]),
            "tracks": np.asarray(self._tracks.rows[:]),
        }

    def _take_in(self, stored: Arrays) -> bool:
        found = msgspec.msgpack.decode(stored["findings"].tobytes(), type=_Findings)
        contents, ends = stored["steps"].data, stored["ends"].tolist()
        steps = [bytes(contents[start:end]) for start, end in pairwise([0, *ends])]
        tracks = TrackWriter()
        tracks.times.frombytes(stored["times"].tobytes())
        tracks.rows.frombytes(stored["tracks"].tobytes())
        tracks.lane_of = dict(found.lane_of)
        self._all_events, self._clip_guess, self.notices = (
            found.events,
            found.clip_guess,
            found.notices,
        )
        self._steps = steps
        self._tracks = tracks
        return True


def _shown(
    step: PersonStep, labels: frozenset[str], latest: Event | None, holder: int
) -> PersonStep:
    provisional = step.provisional
    return replace(
        step,
        in_control=step.number == holder,
        provisional=provisional if provisional and provisional.label in labels else None,
        top=tuple(guess for guess in step.top if guess.label in labels),
        holding=step.holding if latest and latest.label == step.holding else None,
    )


def _classify(model: Model, source: FileSource, still_working: Callable[[], None]) -> Guess | None:
    from kinetrace.core.evaluation.reports import classify_take
    from kinetrace.core.training.reading.takes import takes_of

    clip = Example(Path(source.name), source.sampled, (Label(0, math.inf, ""),))
    take = takes_of(clip, None, still_working)[0]
    return classify_take(model, take) if take.action_s else None
