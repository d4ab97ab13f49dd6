"""Landmark files: who stood where, and no picture. `devices.files` opens them as sources."""

from kinetrace.core.labels import POSE_SUFFIX
from kinetrace.devices.poses.rows import TABLE_SUFFIX, is_pose_path
from kinetrace.devices.poses.tracking import pose_frame, tracked

__all__ = ["POSE_SUFFIX", "TABLE_SUFFIX", "is_pose_path", "pose_frame", "tracked"]
