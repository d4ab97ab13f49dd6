"""Squaring a body up to the camera, when it stands turned or the camera is tilted."""

import math

import numpy as np

from kinetrace.core.jit import kernel

_FLAT_MM = 75.0  # A standing body's front lies this close to a plane; a seated one does not
_LEEWAY = math.radians(5)  # Bodies differ by this much when they face the camera
_ROUNDNESS = 1.6  # A round body turned by 30 degrees shows a front that slopes by about 19
_MOST = math.radians(45)
_FOLLOW_S = 0.4
_TURN_AT = math.radians(2.5)
_ENOUGH_POINTS = 600

# Radians about the upright and the sideways axis: as followed, and as the points are turned.
FACING_STATE = {"followed_yaw": np.nan, "followed_pitch": np.nan, "yaw": 0.0, "pitch": 0.0}


@kernel
def follow_facing(state: np.record, points_mm: np.ndarray, interval_s: float) -> bool:
    """Only for a body at rest, so that an action's own turn shows. True if the angles change."""
    yaw, pitch, scatter_mm = _front_plane(points_mm)
    if scatter_mm > _FLAT_MM:
        return False
    yaw *= _ROUNDNESS
    if math.isnan(state.followed_yaw):
        state.followed_yaw, state.followed_pitch = yaw, pitch
    share = 1 - math.exp(-interval_s / _FOLLOW_S)
    state.followed_yaw += share * (yaw - state.followed_yaw)
    state.followed_pitch += share * (pitch - state.followed_pitch)
    yaw, pitch = _beyond_leeway(state.followed_yaw), _beyond_leeway(state.followed_pitch)
    if math.hypot(yaw - state.yaw, pitch - state.pitch) < _TURN_AT:
        return False
    state.yaw, state.pitch = yaw, pitch
    return True


@kernel
def _beyond_leeway(angle: float) -> float:
    return math.copysign(min(max(abs(angle) - _LEEWAY, 0.0), _MOST), angle)


@kernel
def _front_plane(points_mm: np.ndarray) -> tuple[float, float, float]:
    """The least-squares plane z(x, y): its two slopes as angles, and the scatter about it."""
    n = x = y = z = xx = xy = yy = xz = yz = zz = 0.0
    for index in range(0, len(points_mm), 1 + len(points_mm) // _ENOUGH_POINTS):
        a = float(points_mm[index, 0] - points_mm[0, 0])
        b = float(points_mm[index, 1] - points_mm[0, 1])
        c = float(points_mm[index, 2] - points_mm[0, 2])
        n, x, y, z = n + 1, x + a, y + b, z + c
        xx, xy, yy = xx + a * a, xy + a * b, yy + b * b
        xz, yz, zz = xz + a * c, yz + b * c, zz + c * c
    xx, xy, yy = xx - x * x / n + 1, xy - x * y / n, yy - y * y / n + 1
    xz, yz, zz = xz - x * z / n, yz - y * z / n, zz - z * z / n
    along_x = (xz * yy - yz * xy) / (xx * yy - xy * xy)
    along_y = (yz * xx - xz * xy) / (xx * yy - xy * xy)
    scatter_mm = math.sqrt(max(zz - along_x * xz - along_y * yz, 0.0) / n)
    yaw = math.atan(along_x)
    return yaw, math.atan(along_y * math.cos(yaw)), scatter_mm


@kernel
def square_up(state: np.record, points_mm: np.ndarray) -> np.ndarray:
    """The points, turned about the cube's centre."""
    yaw, pitch = state.yaw, state.pitch
    if yaw == 0 and pitch == 0:
        return points_mm
    turned = np.empty((len(points_mm), 3), np.float32)
    single = np.float32
    cos_yaw, sin_yaw = single(math.cos(yaw)), single(math.sin(yaw))
    cos_pitch, sin_pitch = single(math.cos(pitch)), single(math.sin(pitch))
    x0, y0, z0 = single(state.cube_x_mm), single(state.cube_y_mm), single(state.cube_z_mm)
    for n in range(len(points_mm)):
        x, y, z = points_mm[n, 0] - x0, points_mm[n, 1] - y0, points_mm[n, 2] - z0
        x, z = cos_yaw * x + sin_yaw * z, cos_yaw * z - sin_yaw * x
        turned[n, 0] = x0 + x
        turned[n, 1] = y0 + cos_pitch * y + sin_pitch * z
        turned[n, 2] = z0 + cos_pitch * z - sin_pitch * y
    return turned
