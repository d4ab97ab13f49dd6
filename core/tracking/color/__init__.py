"""Finding and following one person in colour video."""

from kinetrace.core.tracking.color.finder import ColorFinder
from kinetrace.core.tracking.color.tracking.body import Means

__all__ = ["ColorFinder", "Means"]
