"""Real clips, joined into one continuous recording in a generated room.

For tests, benchmarks and training scripts. It is not installed, so run those from the checkout as
modules: python -m benchmarks.finding
"""

from staging.clip import Clip, in_playable_order
from staging.conditions import Conditions, Visitor
from staging.crowd import gliding, together, walker
from staging.recording import (
    StagedRecording,
    empty_room,
    stage,
    stand_about,
    without_room,
)

__all__ = [
    "Clip",
    "Conditions",
    "StagedRecording",
    "Visitor",
    "empty_room",
    "gliding",
    "in_playable_order",
    "stage",
    "stand_about",
    "together",
    "walker",
    "without_room",
]
