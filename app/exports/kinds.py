"""The exports that Replay and `kinetrace export` offer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kinetrace.app.exports import tables
from kinetrace.app.exports.destination import unused_path
from kinetrace.app.exports.material import Material
from kinetrace.app.exports.pictures import export_projections
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label
from kinetrace.core.progress import Progress


def _events(path: Path, material: Material, progress: Progress) -> None:
    tables.export_events(path, material.recording, material.events(progress))


def _labels(path: Path, material: Material, progress: Progress) -> None:
    tables.export_labels(path, material.recording, material.labels)


def _elan(path: Path, material: Material, progress: Progress) -> None:
    """Beside it goes a video, unless ELAN can play the recording just as it is read here."""
    from kinetrace.app.exports.video import export_video, is_plain_mp4

    analysis, video = material.analysis, material.recording
    analysis.run(progress)
    if material.options.fps or not is_plain_mp4(video):
        video = unused_path(path.with_name(f"{path.stem}-video.mp4"))
        frames = material.frames("Writing a video for ELAN", progress, color=True)
        export_video(
            video,
            material.recording,
            material.painter.plain_pictures(frames, analysis),
            material.fps(),
        )
    # The labels are worth having even if the analysis failed; half of the events would mislead.
    events = () if analysis.problem else analysis.events
    try:
        tables.export_elan(path, video, material.labels, events)
    except KinetraceError:
        if video != material.recording:
            video.unlink()
        raise


def _features(path: Path, material: Material, progress: Progress) -> None:
    from kinetrace.core.training.reading.takes import describe_segments

    segments = material.segments(progress)
    if not segments:
        raise KinetraceError(
            f"{material.recording} has no label or event for features to describe."
        )
    features = describe_segments(
        material.frames("Computing features", progress, color=False),
        [(one.start, one.end) for one in segments],
        places=[one.person_x for one in segments],
    )
    tables.export_features(path, material.recording, segments, features, progress)


def _projections(path: Path, material: Material, progress: Progress) -> None:
    analysis, segments = material.analysed(progress), list(material.segments(progress))
    tracks = analysis.tracks()
    lanes: list[int | None] = [tracks.performer_of(segment) for segment in segments]
    if material.playhead_s is not None:
        segments.append(Label(0, material.playhead_s, "playhead"))
        lanes.append(None)

    def moments() -> Iterator[tuple[Label, np.ndarray]]:
        for done, (segment, lane) in enumerate(zip(segments, lanes, strict=True)):
            progress("Writing pictures", done, len(segments))
            if step := analysis.step_at(segment.end):
                own = (each for each in step.people if tracks.lane_of[each.number] == lane)
                yield segment, next(own, step).projections

    export_projections(path, material.recording, moments())


def _video(path: Path, material: Material, progress: Progress) -> None:
    from kinetrace.app.exports.video import export_video

    frames = material.frames("Writing the video", progress, True, material.span)
    pictures = material.painter.annotated_pictures(
        frames, material.analysed(progress), material.labels
    )
    export_video(path, material.recording, pictures, material.fps())


@dataclass(frozen=True, slots=True)
class Export:
    """ending: follows the recording's name in the proposed name. Without a suffix, a folder.
    paints: it may draw pictures, for which a Qt application must exist.
    """

    title: str
    ending: str
    write: Callable[[Path, Material, Progress], None]
    paints: bool = False


EXPORTS = {
    "events-csv": Export("Events as CSV", "-events.csv", _events),
    "events-jsonl": Export("Events as JSON Lines", "-events.jsonl", _events),
    "labels-csv": Export("Labels as CSV", "-labels.csv", _labels),
    "labels-jsonl": Export("Labels as JSON Lines", "-labels.jsonl", _labels),
    "elan": Export("Labels and events for ELAN", ".eaf", _elan, paints=True),
    "features-csv": Export("Features as CSV", "-features.csv", _features),
    "features-npz": Export("Features for NumPy", "-features.npz", _features),
    "projections": Export("Projections as pictures", "-projections", _projections),
    "video": Export("Annotated video", "-annotated.mp4", _video, paints=True),
}
