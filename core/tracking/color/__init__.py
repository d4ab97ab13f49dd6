"""Finding and following people in colour video."""

from kinetrace.core.tracking.color.track import Aids
from kinetrace.core.tracking.color.tracker import ColorTracker

__all__ = ["Aids", "ColorTracker"]
