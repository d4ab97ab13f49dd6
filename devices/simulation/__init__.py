"""Simulated performers in a generated room."""

from kinetrace.devices.simulation.performer.repertoire import INVENTED, MOVEMENTS
from kinetrace.devices.simulation.simulated_source import ROUTINE, SimulatedSource

ACTIONS = tuple(MOVEMENTS)
INVENTED_ACTIONS = tuple(INVENTED)

__all__ = ["ACTIONS", "INVENTED_ACTIONS", "ROUTINE", "SimulatedSource"]
