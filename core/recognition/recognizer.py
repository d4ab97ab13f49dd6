"""The one causal step from a frame to events, which the window and every command call."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from kinetrace.core.events import Event
from kinetrace.core.frame import Frame
from kinetrace.core.models.model import Model
from kinetrace.core.people import Scope, Sighting
from kinetrace.core.recognition.control import Control
from kinetrace.core.recognition.steps import NO_HISTORY, PersonStep, Step, Tuning
from kinetrace.core.recognition.visit import Rules, Visit
from kinetrace.core.representation.motion.jitter import jitter_radius_px
from kinetrace.core.tracking.tracker import Tracker


class Recognizer:
    """Recognises everybody's actions in one stream of frames. Only the frames' own times matter.

    Without a model it still gives the people and their motion history. `tuning` may be replaced
    between steps. `trust_scale` is for cameras, whose depth is in millimetres beyond doubt.
    """

    def __init__(
        self, model: Model | None, tuning: Tuning | None = None, *, trust_scale: bool = False
    ) -> None:
        self.model = model
        self.has_seen_anyone = False
        self._rules = Rules(tuning or Tuning(), model)
        self._tracker = Tracker(trust_scale)
        self._visits: dict[int, Visit] = {}
        self._control = Control()
        self._people: tuple[PersonStep, ...] = ()

    @property
    def tuning(self) -> Tuning:
        return self._rules.tuning

    @tuning.setter
    def tuning(self, tuning: Tuning) -> None:
        if tuning is not self._rules.tuning:
            self._rules = Rules(tuning, self.model)

    @property
    def time(self) -> float:
        """Of the latest frame."""
        return self._tracker.time

    @property
    def in_control(self) -> int | None:
        """The number of the person in control. It outlasts `finish`, for that call's events."""
        return self._control.holder

    def use_model(self, model: Model | None) -> None:
        """Go on with another model. Everybody keeps their number, and the room is not relearned."""
        self.model, self._rules = model, Rules(self.tuning, model)
        for visit in self._visits.values():
            visit.use_model(model)

    def step(self, frame: Frame) -> Step:
        """Raises KinetraceError for a frame of the wrong kind, or of an implausible scale."""
        tracker, rules = self._tracker, self._rules
        if self.model and tracker.can_use(frame):
            self.model.check_suits(frame.modality, has_picture=frame.poses is None)
        radius_px = jitter_radius_px(rules.tuning.jitter_px, frame.size)
        is_new = tracker.step(frame, Scope(rules.tuning.max_people, rules.tuning.zone))
        events = tuple(self._advance(rules, radius_px)) if is_new else ()

        scene = tracker.scene
        main = next((person for person in self._people if person.in_control), None)
        person = main.person if main and not main.is_hidden else None
        return Step(
            time=tracker.time,
            events=events,
            provisional=main.provisional if main else None,
            top=main.top if main else (),
            sighting=Sighting(
                person, person.problem if person else scene.problem, scene.scale_doubt
            ),
            anchor_px=main.anchor_px if main else None,
            anchor_radius_px=radius_px,
            energy=main.energy if main else 0.0,
            projections=main.projections if main else NO_HISTORY,
            posture=main.posture if main else None,
            people=self._people,
            size=frame.size,
        )

    def events(self, frames: Iterable[Frame]) -> Iterator[Event]:
        """Step through all the frames and finish, giving each event as it is decided."""
        for frame in frames:
            yield from self.step(frame).events
        yield from self.finish()

    def finish(self) -> tuple[Event, ...]:
        """Call after a file's last frame, for actions that ended too late to be decided."""
        visits = self._visits.values()
        events = [event for visit in visits for event in visit.finish(self.time, self._rules, True)]
        self._control.step(self.time, {person.number: person for person in self._people}, events)
        self._visits, self._people = {}, ()
        return tuple(events)

    def _advance(self, rules: Rules, radius_px: float) -> list[Event]:
        scene, modality, time = self._tracker.scene, self._tracker.modality, self.time
        assert modality is not None
        seen = {person.number: person for person in scene.people}
        self.has_seen_anyone |= bool(seen)
        events = []
        for number in sorted(self._visits.keys() - seen.keys() - scene.hidden):
            events += self._visits.pop(number).finish(time, rules)
        for number in sorted(seen.keys() - self._visits.keys()):
            self._visits[number] = Visit(seen[number], self.model, modality)
        for number, visit in self._visits.items():
            events += visit.step(time, seen.get(number), rules, radius_px)

        people = {number: visit.state(rules) for number, visit in sorted(self._visits.items())}
        self._control.step(time, people, events)
        if (holder := self._control.holder) is not None:
            people[holder] = replace(people[holder], in_control=True)
        self._people = tuple(people.values())
        return events
