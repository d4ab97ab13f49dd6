"""The simulated performer in the user's place, for people without a camera."""

from collections.abc import Iterable, Mapping
from itertools import cycle

from kinetrace.core.events import NOTHING
from kinetrace.devices.simulation import ACTIONS, ROUTINE

EXAMPLES = ("salute", "flap", "side_stretch", "point_down_left", "side_kick")


def assign_actions(gestures: Iterable[str], earlier: Mapping[str, str]) -> dict[str, str]:
    """Add an action for each new gesture: the one of that name, or else one that no other has."""
    wanted = {name: "_".join(name.casefold().split()) for name in gestures if name != NOTHING}
    wanted |= earlier
    spare = [each for each in dict.fromkeys(EXAMPLES + ROUTINE) if each not in wanted.values()]
    others = cycle(spare or ROUTINE)
    return {name: action if action in ACTIONS else next(others) for name, action in wanted.items()}
