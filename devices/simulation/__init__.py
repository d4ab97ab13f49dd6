"""Simulated performers in a generated room."""

from kinetrace.devices.simulation.performer.repertoire import MOVEMENTS
from kinetrace.devices.simulation.simulated_source import ROUTINE, SimulatedSource

ACTIONS = tuple(MOVEMENTS)

__all__ = ["ACTIONS", "ROUTINE", "SimulatedSource"]
