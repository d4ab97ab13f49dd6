"""Gives each name a colour of its own, the least like those that are taken. Any thread may ask."""

import threading
from collections.abc import Iterator
from itertools import cycle, product

import cv2
import numpy as np

_LEAST_LIGHTNESS = 66  # L*, for text on the dark surfaces
_CHROMA = (22, 70)  # Neither the grey of "nothing" nor glaring


def _farthest_first() -> Iterator[tuple[int, ...]]:
    """Glasbey's construction: each colour is the farthest in CIELAB from those before it."""
    rgb = np.array(list(product(range(63, 256, 16), repeat=3)))
    lab = cv2.cvtColor((rgb[None] / 255).astype(np.float32), cv2.COLOR_RGB2Lab)[0]
    chroma = np.hypot(lab[:, 1], lab[:, 2])
    suits = (lab[:, 0] >= _LEAST_LIGHTNESS) & (chroma > _CHROMA[0]) & (chroma < _CHROMA[1])
    rgb, lab = rgb[suits], lab[suits]
    nearest = np.full(len(lab), np.inf)
    for _ in lab:
        chosen = nearest.argmax()
        yield tuple(rgb[chosen].tolist())
        nearest = np.minimum(nearest, np.linalg.norm(lab - lab[chosen], axis=1))


_free = cycle(_farthest_first())
_taken: dict[str, tuple[int, ...]] = {}
_taking = threading.Lock()


def distinct_color(name: str) -> tuple[int, ...]:
    """Red, green and blue. The names that are asked for first differ most."""
    with _taking:
        if name not in _taken:
            _taken[name] = next(_free)
        return _taken[name]
