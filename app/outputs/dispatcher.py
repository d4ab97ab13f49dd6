"""From the recogniser's steps to every output."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from kinetrace.app.outputs.actions import Actions, press
from kinetrace.app.outputs.bindings import Binding, Bindings, ControlBinding, PointerBinding
from kinetrace.app.outputs.desktop import Desktop
from kinetrace.app.outputs.messages import GestureMessage, Message, Paused, People, Values
from kinetrace.app.outputs.midi import MidiSender
from kinetrace.app.outputs.presence import Presence, Visitor
from kinetrace.app.outputs.sink import Receiver, Sink
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Event
from kinetrace.core.models.slider import Slider, pose_features
from kinetrace.core.recognition.steps import PersonStep, Step
from kinetrace.core.recognition.values import LANDMARK_VALUES
from kinetrace.core.smoothing import OneEuroFilter
from kinetrace.core.timing import MAX_GAP_S
from kinetrace.devices.live import SILENCE_S

_CLOSE_WAIT_S = 1.5
_SLIDER_FILTER = (1.0, 6.0)  # Speeds are in whole ranges a second


class Dispatcher:
    """Sends and presses nothing until it is given outputs. Any thread may call it; none waits.

    Every sink has a thread and a bounded mailbox of its own.

    sends_values, sends_landmarks: whether receivers get those too.
    last_action: what the latest gesture did, or why it was held back, in a few words.
    """

    def __init__(
        self, bindings: Bindings | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.sends_values = self.sends_landmarks = self.is_paused = False
        self.last_action = ""
        self._lock = threading.RLock()
        self._presence, self._actions = Presence(), Actions()
        self._receivers: dict[str, Receiver[Any]] = {}
        self._stopping: list[Sink] = []
        self._sliders: Mapping[str, Slider] = {}
        self._people: Sequence[PersonStep] | None = None
        self._clock = clock
        self._time, self._stepped_at = 0.0, clock()
        self.bind(bindings or Bindings())

    def bind(self, bindings: Bindings) -> None:
        with self._lock:
            self._actions.let_go()
            self._bindings, self.bound_labels = bindings, bindings.labels
            self._by_label = {binding.label: binding for binding in bindings.gestures}
            if self.is_paused and not any(binding.pauses for binding in bindings.gestures):
                self.set_paused(False)

    def use_sliders(self, sliders: Mapping[str, Slider]) -> None:
        with self._lock:
            self._sliders = sliders

    def connect(self, name: str, receiver: Receiver[Any] | None) -> None:
        """Replace the receiver of this name. Each is told both ends of a visit under way."""
        with self._lock:
            visitors, now = self._presence.visitors.values(), self._time
            if old := self._receivers.pop(name, None):
                if visitors:
                    old.tell(*(m for each in visitors for m in each.closing(now)), People(now, 0))
                self._retire(old)
            if receiver:
                self._receivers[name] = receiver
                receiver.tell(*(message for each in visitors for message in each.opening(now)))
                if self.is_paused:
                    receiver.tell(Paused(now, True))

    def send_midi_to(self, sender: MidiSender | None) -> None:
        with self._lock:
            self._retire(self._actions.midi)
            self._actions.midi = sender

    def arm(self) -> None:
        """Allow keys and the mouse until Esc or `disarm`. KinetraceError says why not."""
        if not self.is_armed:
            desktop = Desktop()
            with self._lock:
                self._retire(self._actions.desktop)
                self._actions.desktop = desktop

    def disarm(self) -> None:
        if desktop := self._actions.desktop:
            desktop.abort()

    @property
    def is_armed(self) -> bool:
        return self._actions.is_armed

    @property
    def problem(self) -> str:
        """What has gone wrong with an output, in words, or empty."""
        with self._lock:
            problems = [sink.problem for sink in self._sinks() if sink.problem]
            for name in sorted(self._bindings.slider_names - self._sliders.keys()):
                problems.append(f"A MIDI control follows the slider “{name}”, which is not taught.")
            return "\n".join(problems)

    def set_paused(self, is_paused: bool) -> None:
        """While paused, only who comes and goes is told, and only a pausing gesture acts."""
        with self._lock:
            if is_paused != self.is_paused:
                self.is_paused = is_paused
                self._actions.let_go()
                self._announce_holding()
                self._tell([Paused(self._time, is_paused)])

    def step(self, step: Step) -> None:
        with self._lock:
            self._time, self._stepped_at = step.time, self._clock()
            staying = {person.number for person in step.people}
            self._take(event for event in step.events if event.person not in staying)
            self._tell(self._presence.step(step.time, step.people))
            visitors = self._presence.visitors.values()
            self._actions.let_go(next((each for each in visitors if each.state.in_control), None))
            self._take(event for event in step.events if event.person in staying)
            for visitor in visitors:
                self._end_waits(visitor)
            self._announce_holding()
            is_sample, self._people = step.people is not self._people, step.people
            if is_sample and not self.is_paused:
                for visitor in visitors:
                    self._send_values(visitor, step.size)

    def idle(self) -> None:
        """Call while no frames come. Soon keys are released, and then everybody has left."""
        with self._lock:
            silent_s = self._clock() - self._stepped_at
            if silent_s > MAX_GAP_S:
                self._actions.let_go()
            if silent_s > SILENCE_S:
                self._tell(self._presence.step(self._time + silent_s, ()))

    def finish(self, events: Iterable[Event] = (), in_control: int | None = None) -> None:
        """The source has ended, with these last events. The next one may start from time 0.

        in_control: who is in control after them, if that may have changed.
        """
        with self._lock:
            for visitor in self._presence.visitors.values() if in_control else ():
                visitor.state = replace(visitor.state, in_control=visitor.number == in_control)
            self._take(events)
            self._actions.let_go()
            if self._presence.visitors:
                self._tell(self._presence.step(self._time, ()))

    def test(self, binding: Binding | ControlBinding | PointerBinding) -> str:
        """Do once what it does, and say what that was. Asking is consent to that one press."""
        with self._lock:
            actions, done = self._actions, []
            if isinstance(binding, ControlBinding):
                if not (actions.midi and actions.sends_midi):
                    raise KinetraceError("MIDI is off. Switch it on first.")
                for value in (0, 64, 127):
                    actions.midi.follow(binding.midi_channel, binding.midi_control, value)
                return "sent MIDI"
            actions.sound(binding.sound)
            if isinstance(binding, PointerBinding) or (binding.uses_desktop and not self.is_armed):
                desktop = Desktop()
                if isinstance(binding, PointerBinding):
                    desktop.point(0.5, 0.5)
                    self._retire(desktop)
                    return "moved the pointer to the middle"
                done = press(desktop, binding, binding.press_s)
                self._retire(desktop)
            done += actions.do(binding, None)
            event = Event(binding.label, self._time, self._time, self._time, 1.0, person=0)
            done += self._send(event, binding, slot=0)
            for is_wanted, is_on, name in (
                (binding.uses_midi, actions.sends_midi, "MIDI"),
                (binding.osc_address, "OSC" in self._receivers, "OSC"),
            ):
                done += [f"{name} is off"] if is_wanted and not is_on else []
            return ", ".join(done + ["played its sound"] * bool(binding.sound)) or "nothing is on"

    def close(self) -> None:
        """Everybody leaves and everything is released. What is waiting gets a moment to go out."""
        with self._lock:
            self.finish()
            for sink in self._sinks():
                self._retire(sink)
            stopping, self._stopping = self._stopping, []
        deadline = time.monotonic() + _CLOSE_WAIT_S
        for sink in stopping:
            sink.join(max(0, deadline - time.monotonic()))
        for sink in stopping:
            sink.abort()
        for sink in stopping:
            sink.join(0.1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _sinks(self) -> list[Sink]:
        actions = self._actions
        sinks = (actions.desktop, actions.midi, actions.speaker, *self._receivers.values())
        return [sink for sink in sinks if sink]

    def _retire(self, sink: Sink | None) -> None:
        if sink:
            sink.stop()
            self._stopping = [each for each in (*self._stopping, sink) if each.is_running]

    def _tell(self, messages: Iterable[Message]) -> None:
        for message in messages:
            for receiver in self._receivers.values():
                receiver.tell(message)

    def _announce_holding(self) -> None:
        for visitor in self._presence.visitors.values():
            self._tell(
                visitor.announce(self._time, None if self.is_paused else visitor.state.holding)
            )

    def _take(self, events: Iterable[Event]) -> None:
        for event in events:
            for receiver in self._receivers.values():
                receiver.note(event)
            visitor, binding = self._presence.visitors.get(event.person), self._binding_of(event)
            if event.score < binding.threshold:
                self._report(event, "below its threshold")
            elif visitor and binding.hold_s and visitor.keeps_up(event.label):
                visitor.waiting[event.label] = event
                self._report(event, "keep holding")
            else:
                self._fire(event, visitor, event.at)

    def _end_waits(self, visitor: Visitor) -> None:
        for label, event in list(visitor.waiting.items()):
            if not visitor.keeps_up(label):
                del visitor.waiting[label]
                self._report(event, "not held long enough")
            elif self._time - event.at >= self._binding_of(event).hold_s:
                del visitor.waiting[label]
                self._fire(event, visitor, self._time)

    def _fire(self, event: Event, visitor: Visitor | None, now: float) -> None:
        binding, fired_at = self._binding_of(event), visitor.fired_at if visitor else {}
        in_control = bool(visitor and visitor.state.in_control)
        if self.is_paused and not (binding.pauses and in_control):
            return self._report(event, "paused")
        if now - fired_at.get(event.label, -math.inf) < binding.cooldown_s:
            return self._report(event, "cooling down")
        done = self._actions.do(binding, visitor) if in_control else []
        done += self._send(event, binding, visitor.slot if visitor else 0)
        sound = binding.sound
        if in_control and binding.pauses:
            self.set_paused(not self.is_paused)
            done.append("paused control" if self.is_paused else "resumed control")
            sound = sound and ("falling" if self.is_paused else "rising")
        if in_control and sound:
            self._actions.sound(sound)
            done.append("played its sound")
        if done:
            fired_at[event.label] = now
        elif self._actions.can_do(binding):
            done = ["not in control"]
        return self._report(event, ", ".join(done))

    def _send(self, event: Event, binding: Binding, slot: int) -> list[str]:
        numbers = float(event.score), float(event.start), float(event.end)
        own = (binding.osc_address, binding.osc_arguments) if binding.osc_address else ("", ())
        self._tell(
            [GestureMessage(float(event.at), event.person, slot, event.label, *numbers, *own)]
        )
        return [f"sent {name}" for name, each in self._receivers.items() if each.takes_values]

    def _binding_of(self, event: Event) -> Binding:
        return self._by_label.get(event.label) or Binding(event.label, cooldown_s=0)

    def _report(self, event: Event, done: str) -> None:
        if done:
            self.last_action = f"{event.label}: {done}"

    def _send_values(self, visitor: Visitor, size: tuple[int, int]) -> None:
        state, now = visitor.state, self._time
        is_followed = state.in_control and self._actions.follows_values(self._bindings)
        is_heard = any(receiver.takes_values for receiver in self._receivers.values())
        if state.is_hidden or not (is_followed or is_heard):
            return
        is_needed = is_followed or self.sends_values or self.sends_landmarks
        values = visitor.values.step(now, state, size) if is_needed else {}
        sliders = self._read_sliders(visitor)
        if is_followed:
            everything = Values(now, visitor.number, visitor.slot, True, values, sliders)
            self._actions.follow(self._bindings, visitor, everything, self._sliders)
        wanted = {
            name: numbers
            for name, numbers in values.items()
            if (self.sends_landmarks if name in LANDMARK_VALUES else self.sends_values)
        }
        if wanted or sliders:
            self._tell(
                [Values(now, visitor.number, visitor.slot, state.in_control, wanted, sliders)]
            )

    def _read_sliders(self, visitor: Visitor) -> dict[str, float]:
        landmarks, read = visitor.state.person.landmarks, {}
        if self._sliders and landmarks:
            pose = pose_features(landmarks)
            for name, slider in self._sliders.items():
                if (value := slider.read(pose)) is not None:
                    smooth = visitor.sliders.setdefault(name, OneEuroFilter(*_SLIDER_FILTER))
                    span = slider.high - slider.low
                    read[name] = float(smooth.step(self._time, np.array([value]), span)[0])
        return read
