from functools import cache

import pytest

from benchmarks.color_scenes import read


@pytest.fixture(scope="package")
def iri(data):
    """Call with a clip's name for every second frame of it: ten a second."""

    @cache
    def clip(name):
        return read(data / f"iri-gestures/{name}.mp4")[::2]

    yield clip
    clip.cache_clear()
