"""Following people in metric depth. docs/methods.md describes the method."""

from kinetrace.core.tracking.depth.tracker import DepthTracker

__all__ = ["DepthTracker"]
