"""Movements that MSR Action3D and UTD-MHAD both hold, under different names.

As two labels, each would be given at random. The bundled models use UTD-MHAD's names.
"""

from collections.abc import Collection
from dataclasses import replace

from kinetrace.core.training.examples import Example

_SAME_MOVEMENT = {
    "high_wave": "wave",
    "high_throw": "throw",
    "hand_catch": "catch",
    "draw_circle": "circle_clockwise",  # All 30 clips go that way
}


def with_known_names(example: Example, known: Collection[str] = _SAME_MOVEMENT.values()) -> Example:
    """The example under the names of a model with the `known` labels, or else of the bundled."""
    names = {old: new for old, new in _SAME_MOVEMENT.items() if new in known and old not in known}
    labels = (replace(each, label=names.get(each.label, each.label)) for each in example.labels)
    return replace(example, labels=tuple(labels))
