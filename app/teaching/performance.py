"""Telling, as it happens, when one performance is over."""

from kinetrace.core.representation.segments import trim_to_motion

PATIENCE_S = 5.0  # For a movement to begin
LONGEST_S = 12.0
_SHORTEST_S = 2.5  # Or a start at the signal, before the real gesture, would be the whole take
_STILL_S = 1.2  # Longer than a pause inside a gesture


class Performance:
    """The motion that follows a signal at `signal_time`. All times are the source's."""

    def __init__(self, signal_time: float) -> None:
        self.signal_time = signal_time
        self._times: list[float] = []
        self._energies: list[float] = []

    def add(self, time: float, energy: float) -> None:
        """In time order. Moments before the signal count too, for people who start early."""
        self._times.append(time)
        self._energies.append(energy)

    @property
    def span(self) -> tuple[float, float] | None:
        """From the first to the last motion so far; None if nothing has moved."""
        return trim_to_motion(self._times, self._energies) if self._times else None

    def is_over(self, time: float) -> bool:
        elapsed_s, span = time - self.signal_time, self.span
        if span is None:
            return elapsed_s >= PATIENCE_S
        return elapsed_s >= LONGEST_S or (elapsed_s >= _SHORTEST_S and time - span[1] >= _STILL_S)
