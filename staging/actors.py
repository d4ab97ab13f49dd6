"""Where the people of a staged recording are."""

from collections.abc import Callable

import numpy as np

from kinetrace.devices.simulation.performer.figure import Figure
from kinetrace.devices.simulation.performer.gait import stride
from kinetrace.devices.simulation.scene.mesh import Mesh, ease, rotation
from kinetrace.devices.simulation.scene.sensor import Surface
from kinetrace.devices.simulation.scene.sway import Sway
from staging.conditions import Conditions, Visitor

# The body at a time, in the room; None while it is away.
Actor = Callable[[float], Mesh | None]

_EMPTY_S = 1.5  # Before someone enters and after they leave
_CROSSING_S = 3.5
COMING_OR_GOING_S = _EMPTY_S + _CROSSING_S
_HEAD_HEIGHT_MM = 1700.0
_VISITOR_SPEED_MM_S = 1000.0
_VISITOR_BEHIND_MM = {Visitor.BEHIND: 700, Visitor.IN_FRONT: -800, Visitor.BESIDE: 100}
_BESIDE_MM = 950.0


def cast(
    body_at: Callable[[float], Mesh],
    conditions: Conditions,
    duration_s: float,
    sway_mm: float,
    random: np.random.Generator,
) -> dict[int, Actor]:
    """Size, turn, sway and place the body, and add the visitor.

    The clips hold no real walk across a room, so their person glides in and out.
    """
    sway = Sway(random)
    size = np.diag((-1 if conditions.left_handed else 1, 1, 1)) * conditions.body_scale
    stance = rotation(1, conditions.turn_deg) @ size
    wings_mm = _out_of_view_mm(conditions, conditions.distance_mm)

    def person(time_s: float) -> Mesh | None:
        away = conditions.leaves * ease((time_s - duration_s + COMING_OR_GOING_S) / _CROSSING_S)
        away -= conditions.enters * ease((COMING_OR_GOING_S - time_s) / _CROSSING_S)
        if abs(away) == 1:
            return None
        lean = np.eye(3)
        lean[::2, 1] = sway.at(time_s) * sway_mm / _HEAD_HEIGHT_MM
        place = (conditions.offset_mm + away * wings_mm, 0, conditions.distance_mm)
        return body_at(time_s).moved(place, lean @ stance)

    actors: dict[int, Actor] = {Surface.PERSON: person}
    if conditions.visitor:
        actors[Surface.VISITOR] = _visitor(conditions.visitor, conditions)
    return actors


def _out_of_view_mm(conditions: Conditions, distance_mm: float) -> float:
    """How far to either side of the spot a body is out of the picture."""
    lens = conditions.viewpoint.lens
    return distance_mm * lens.cx / lens.fx + 700 + abs(conditions.offset_mm)


def _visitor(kind: Visitor, conditions: Conditions) -> Actor:
    figure = Figure()
    distance_mm = conditions.distance_mm + _VISITOR_BEHIND_MM[kind]
    wings_mm = _out_of_view_mm(conditions, distance_mm)

    def visitor(time_s: float) -> Mesh | None:
        walked_mm = (time_s - 2 - conditions.enters * COMING_OR_GOING_S) * _VISITOR_SPEED_MM_S
        if walked_mm < 0:
            return None
        if kind is Visitor.BESIDE:
            x_mm = max(wings_mm - walked_mm, _BESIDE_MM)
            pace = ease((x_mm - _BESIDE_MM) / 400)
            heading_deg = 90 * pace
        else:
            lap_mm = walked_mm % (4 * wings_mm) - 2 * wings_mm
            x_mm, pace, heading_deg = abs(lap_mm) - wings_mm, 1.0, 90 if lap_mm < 0 else -90
        pose = stride(time_s, pace * _VISITOR_SPEED_MM_S, running=False, vigour=pace)
        pose["place"] = np.array([x_mm, heading_deg])
        return figure.posed(pose).moved((conditions.offset_mm, 0, distance_mm))

    return visitor
