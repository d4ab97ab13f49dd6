"""From a source's pictures to frames that hold only landmarks."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Frame, Modality
from kinetrace.core.landmarks import Landmarks, Poses
from kinetrace.core.people import EVERYBODY, Scope, nobody_found
from kinetrace.devices.source import FileSource, Source

if TYPE_CHECKING:
    from kinetrace.core.tracking.tracker import Tracker


def pose_frame(frame: Frame, people: Mapping[int, Landmarks | None]) -> Frame:
    """The frame with these people's landmarks, by their numbers, in place of its pictures."""
    found = {number: marks for number, marks in people.items() if marks is not None}
    return Frame(frame.time, poses=Poses(frame.size, found))


def tracked(source: Source, scope: Scope = EVERYBODY) -> Iterator[Frame]:
    """The frames that recognition would look at, each with the landmarks that it would find."""
    from kinetrace.core.tracking.tracker import Tracker  # Loads the kernels

    if source.modality is Modality.RELATIVE_DEPTH:
        raise KinetraceError(
            f"{source.name} is {source.modality.in_words}, in which no joints can be found.",
            settings=("depth_scale",),
        )
    return _tracked(source, Tracker(trust_scale=source.is_live), scope)


def _tracked(source: Source, tracker: Tracker, scope: Scope) -> Iterator[Frame]:
    has_seen_anyone = False
    frames = source.sampled() if isinstance(source, FileSource) and not source.is_poses else source
    for frame in frames:
        if frame.poses and scope == EVERYBODY:  # They were tracked before.
            found = frame
        elif tracker.step(frame, scope):
            found = pose_frame(frame, {one.number: one.landmarks for one in tracker.scene.people})
        else:
            continue
        has_seen_anyone |= bool(found.poses and found.poses.people)
        yield found
    if not has_seen_anyone:
        source.notify(f"{source.name}: {nobody_found(source.modality)}")
