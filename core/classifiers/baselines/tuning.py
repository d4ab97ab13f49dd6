"""Choosing a baseline's settings from its training data alone."""

from collections.abc import Callable, Sequence

import numpy as np

AXES = 256
_HELD_OUT_EVERY = 4
_MOST_ROWS = 3000


def best_setting[Setting](
    settings: Sequence[Setting],
    trial: Callable[[Setting, np.ndarray, np.ndarray], np.ndarray],
    targets: np.ndarray,
    groups: np.ndarray,
) -> Setting:
    """The setting that names most rows of every fourth group, which is how the ELM is tuned too.

    `trial(setting, kept, tried)` learns the rows `kept` and gives the scores of the rows `tried`.
    The first setting wins a tie, and is taken when no group can be spared.
    """
    rows = np.sort(np.random.default_rng(0).permutation(len(groups))[:_MOST_ROWS])
    held_out = np.unique(groups[rows], return_inverse=True)[1] % _HELD_OUT_EVERY == 1
    kept, tried = rows[~held_out], rows[held_out]
    if not len(tried):
        return settings[0]

    def rightly_named(setting: Setting) -> float:
        return float(targets[tried, trial(setting, kept, tried).argmax(axis=1)].sum())

    return max(settings, key=rightly_named)
