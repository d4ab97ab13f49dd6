"""What sources have to tell the user, which they log as warnings. See `Source.notify`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from kinetrace.app.cli.terminal import say


class _Teller(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._told: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (notice := self.format(record)) not in self._told:
            self._told.add(notice)
            say(notice)


@contextmanager
def telling_notices() -> Iterator[None]:
    """Say each notice once, on whichever thread and however often its file is read."""
    logger, teller = logging.getLogger("kinetrace"), _Teller()
    logger.addHandler(teller)
    try:
        yield
    finally:
        logger.removeHandler(teller)
