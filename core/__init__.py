"""The engine: from frames to events, and from labelled recordings to models."""

import lazy_loader

# Imported on first use, so that the commands' help and the cameras' processes do not wait for
# numba. `__init__.pyi` lists the names.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
