"""Several people in one room."""

from collections.abc import Sequence
from dataclasses import replace

from kinetrace.devices.simulation.performer.figure import Figure
from kinetrace.devices.simulation.performer.pose import Curve, Keyframes
from kinetrace.devices.simulation.performer.walking import walking
from kinetrace.devices.simulation.scene.mesh import Mesh
from kinetrace.devices.simulation.scene.sensor import Surface
from staging.conditions import Conditions
from staging.recording import StagedRecording

_WALL_GAP_MM = 1500.0  # Behind the farthest person


def together(recordings: Sequence[StagedRecording], camera: Conditions) -> StagedRecording:
    """Each recording's person, on the spot that its own conditions give, before one camera.

    The pixels of the nth show `Surface.PERSON + n`, and each label has its performer's
    `person_x`. Whoever finishes early stays as they ended.
    """
    spots = [one.spot_mm for one in recordings]
    labels = [
        replace(label, person_x=camera.viewpoint.share_of_width(*spot))
        for one, spot in zip(recordings, spots, strict=True)
        for label in one.labels
    ]
    if camera.wall_gap_mm is None:
        behind_mm = max(z for _, z in spots) - camera.distance_mm
        camera = replace(camera, wall_gap_mm=behind_mm + _WALL_GAP_MM)
    return StagedRecording(
        tuple(sorted(labels, key=lambda label: label.start)),
        max(one.duration_s for one in recordings),
        camera,
        recordings[0].seed,
        {Surface.PERSON + n: one.actors[Surface.PERSON] for n, one in enumerate(recordings)},
        max(
            abs(x - camera.offset_mm) + one.widened_mm
            for one, (x, _) in zip(recordings, spots, strict=True)
        ),
    )


def gliding(recording: StagedRecording, path: Keyframes) -> StagedRecording:
    """The person carried along a path of (seconds, x, z) from their spot, facing the camera.

    No real clip holds a walk across a room, so this is how real bodies cross.
    """
    curve, actor = Curve.through(path), recording.actors[Surface.PERSON]

    def body_at(time_s: float) -> Mesh | None:
        x, z = curve.at(time_s)
        return (body := actor(time_s)) and body.moved((x, 0, z))

    actors = recording.actors | {Surface.PERSON: body_at}
    return replace(recording, actors=actors, widened_mm=_reach_mm(path))


def walker(path: Keyframes, conditions: Conditions, seed: int = 0) -> StagedRecording:
    """The simulated figure, who walks a path of (seconds, x, z) from the conditions' spot."""
    curve, figure = Curve.through(path), Figure()

    def body_at(time_s: float) -> Mesh:
        body = figure.posed(walking(curve, time_s))
        body = replace(body, vertices=body.vertices * conditions.body_scale)
        return body.moved((conditions.offset_mm, 0, conditions.distance_mm))

    on_the_spot = StagedRecording((), path[-1][0], conditions, seed, {Surface.PERSON: body_at})
    return gliding(on_the_spot, path)


def _reach_mm(path: Keyframes) -> float:
    return max(abs(x) for _, x, _ in path)
