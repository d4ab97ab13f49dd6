"""How long work reports to whoever waits for it."""

from collections.abc import Callable

# Called with the stage in words, the steps done and the steps in all. It may be called from any
# thread, and may raise CancelledError.
type Progress = Callable[[str, int, int], None]


def quietly(stage: str, done: int, total: int) -> None:
    """The progress callback that shows nothing."""
