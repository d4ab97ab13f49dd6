"""Finding one person in metric depth. docs/finding-people.md describes the method."""

from kinetrace.core.tracking.depth.finder import DepthFinder

__all__ = ["DepthFinder"]
