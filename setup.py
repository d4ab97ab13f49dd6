"""Everything is in pyproject.toml. This only tells an old Python that it will not do."""

import sys

from setuptools import setup

# pip says so itself, unless it first fails on a library that has dropped this Python.
if sys.version_info < (3, 12):  # noqa: UP036
    sys.exit("Kinetrace needs Python 3.14. In a checkout `python scripts/run.py` gets it.")
setup()
