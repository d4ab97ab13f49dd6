"""Trying one camera or recording: its frames, their rate and scale, and the person in them."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

import numpy as np

from kinetrace.app.doctor.report import Finding, Verdict
from kinetrace.core import Recognizer
from kinetrace.core.frame import Frame
from kinetrace.core.landmarks import Joint
from kinetrace.core.people import Person, Sighting
from kinetrace.devices import open_source
from kinetrace.devices.cameras.camera import Camera
from kinetrace.devices.cameras.drivers.k4a import FEMTO_CLOCK_ADVICE
from kinetrace.devices.live import stop_request
from kinetrace.devices.source import Source, SourceOptions

_KEEP_EVERY_S = 0.09
_GRACE_S = 3.0  # After the trial's time, a camera that has fallen silent is given up
_LEAST_FPS = 12  # The recogniser samples 15 times a second
_MOST_LOST_SHARE = 0.1
_LEAST_KNOWN_SHARE = 0.1
_ROOM_MM = (300, 10_000)  # Where the median of any room's depth lies
_DARK_LEVEL = 25  # Of 255
_LEAST_RAISED_FRAMES = 5
_ARMS = {
    "left": (Joint.LEFT_WRIST, Joint.LEFT_SHOULDER),
    "right": (Joint.RIGHT_WRIST, Joint.RIGHT_SHOULDER),
}


@dataclass(slots=True)
class _Trial:
    """Some frames, kept for later so that a slow computer does not pass for a slow camera."""

    times: list[float] = field(default_factory=list)
    kept: list[Frame] = field(default_factory=list)
    color: np.ndarray | None = None

    def add(self, frame: Frame) -> None:
        self.times.append(frame.time)
        if frame.color is not None:
            self.color = frame.color
        if not self.kept or frame.time - self.kept[-1].time >= _KEEP_EVERY_S:
            self.kept.append(frame if frame.depth is None else replace(frame, color=None))


def check_camera(
    name: str, options: SourceOptions, seconds: float, prompt: Callable[[str], None]
) -> Iterator[Finding]:
    """Raises KinetraceError if the source does not open."""
    trial, giving_up = _Trial(), threading.Event()
    with ExitStack() as stack:
        stack.enter_context(stop_request.set(giving_up))
        source = stack.enter_context(open_source(name, options))
        if isinstance(source, Camera):
            prompt(
                "Stand two to three metres from it, facing it, and hold your RIGHT hand above "
                f"your head. Watching for {seconds:g} s."
            )
            timer = threading.Timer(seconds + _GRACE_S, giving_up.set)
            stack.callback(timer.cancel)
            timer.start()
        for frame in source:
            trial.add(frame)
            if frame.time >= seconds:
                break
    yield from _check_stream(source, trial)
    if trial.kept:
        yield from _check_pictures(trial)
        recognizer = Recognizer(None, trust_scale=True)
        sightings = [recognizer.step(frame).sighting for frame in trial.kept]
        yield from _check_person(sightings, was_asked=isinstance(source, Camera))


def _check_stream(source: Source, trial: _Trial) -> Iterator[Finding]:
    count = len(trial.times)
    if count < 2:
        yield Finding(Verdict.PROBLEM, f"It gave {('no', 'only one')[count]} frame.")
    else:
        fps = (count - 1) / (trial.times[-1] - trial.times[0])
        text = f"{count} frames came, {fps:.1f} a second."
        if fps >= _LEAST_FPS:
            yield Finding(Verdict.OK, text)
        else:
            advice = "Quick gestures need 15. Give a webcam more light, or use a USB 3 port."
            yield Finding(Verdict.PROBLEM, f"{text} {advice}")
    yield from (Finding(Verdict.NOTE, notice) for notice in source.notices)
    if not isinstance(source, Camera):
        return
    if source.problem:
        yield Finding(Verdict.PROBLEM, source.problem)
    if lost := source.frames_dropped:
        verdict = Verdict.PROBLEM if lost > _MOST_LOST_SHARE * count else Verdict.NOTE
        yield Finding(verdict, f"{lost} frames were lost. Give it a USB 3 port of its own.")
    if count > 1 and not source.has_clock:
        advice = FEMTO_CLOCK_ADVICE if source.name.startswith("k4a") else ""
        yield Finding(Verdict.NOTE, f"Its frames carry no times, so arrival counts. {advice}")


def _check_pictures(trial: _Trial) -> Iterator[Finding]:
    if trial.color is not None:
        height, width, _ = trial.color.shape
        text = f"Colour is {width}x{height}, with a mean level of {trial.color.mean():.0f} of 255."
        is_dark = trial.color.mean() < _DARK_LEVEL
        yield (
            Finding(Verdict.NOTE, f"{text} That is dark.") if is_dark else Finding(Verdict.OK, text)
        )
    frame = trial.kept[len(trial.kept) // 2]
    if frame.depth is None:
        return
    if trial.color is None:
        yield Finding(Verdict.NOTE, "No colour comes with the depth. Recognition needs none.")
    height, width = frame.depth.shape
    known = frame.depth[frame.depth > 0]
    share = known.size / frame.depth.size
    verdict = Verdict.OK if share >= _LEAST_KNOWN_SHARE else Verdict.NOTE
    yield Finding(verdict, f"Depth is {width}x{height}, and known in {share:.0%} of the picture.")
    if not (lens := frame.intrinsics):
        yield Finding(Verdict.NOTE, "The depth has no metric scale.")
    elif known.size:
        median_mm = np.median(known)
        text = (
            f"Its lens has fx {lens.fx:.1f}, fy {lens.fy:.1f}, cx {lens.cx:.1f} and cy "
            f"{lens.cy:.1f}. The median distance is {median_mm / 1000:.2f} m."
        )
        if _ROOM_MM[0] <= median_mm <= _ROOM_MM[1]:
            yield Finding(Verdict.OK, text)
        else:
            yield Finding(Verdict.PROBLEM, f"{text} It is covered, or its depth scale is wrong.")


def _check_person(sightings: list[Sighting], was_asked: bool) -> Iterator[Finding]:
    if doubt := next(filter(None, (each.scale_doubt for each in sightings)), None):
        yield Finding(Verdict.PROBLEM, f"The depth scale is in doubt. {doubt}")
    people = [each.person for each in sightings if each.person]
    problems = Counter(each.problem for each in sightings if each.problem)
    usual = [problem for problem, count in problems.items() if count > len(sightings) / 2]
    if not people:
        yield Finding(Verdict.PROBLEM, f"No person is found{f' ({usual[0]})' if usual else ''}.")
        return
    text = f"A person is found in {len(people) / len(sightings):.0%} of the frames"
    if distances_mm := [person.distance_mm for person in people if person.distance_mm]:
        text += f", {np.median(distances_mm) / 1000:.1f} m away"
    yield (
        Finding(Verdict.NOTE, f"{text}. {usual[0]}.") if usual else Finding(Verdict.OK, f"{text}.")
    )
    yield _check_mirroring(people, was_asked)


def _check_mirroring(people: list[Person], was_asked: bool) -> Finding:
    raised = Counter(map(_raised_hands, people))
    left, right = raised["left",], raised["right",]
    if max(left, right) < max(_LEAST_RAISED_FRAMES, 2 * min(left, right)):
        return Finding(Verdict.NOTE, "No single hand was held up, so mirroring is not checked.")
    side = "left" if left > right else "right"
    if was_asked and side == "right":
        return Finding(Verdict.OK, "The raised hand is seen as the right one: it is not mirrored.")
    return Finding(
        Verdict.PROBLEM if was_asked else Verdict.NOTE,
        f"The raised hand is seen as the {side} one. If it was the other, the picture is a "
        "mirror image: add --mirrored.",
    )


def _raised_hands(person: Person) -> tuple[str, ...]:
    if person.landmarks is None:
        return ()
    rows = person.landmarks.body[:, 1]
    return tuple(side for side, (wrist, shoulder) in _ARMS.items() if rows[wrist] < rows[shoulder])
