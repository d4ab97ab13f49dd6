"""The one way in which Kinetrace compiles a kernel."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast

import numba
import numpy as np

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
# Sums may be reordered so that loops vectorise; NaN and infinity keep their meaning.
_FAST_MATH = ("reassoc", "contract", "arcp", "nsz", "afn")


def kernel[Function: Callable[..., object]](function: Function) -> Function:
    """Compile on first call, release the GIL, and cache on disk.

    Under a read-only install numba keeps its cache in the user's cache folder.
    """
    dispatcher = numba.njit(function, fastmath=set(_FAST_MATH), **_OPTIONS)
    compile_or_load, name = dispatcher.compile, function.__qualname__

    @cache  # Threads that come at once may each run it, and must arrive at the same name
    def enable_caching() -> None:
        # numba notices a change only in the kernel's own file, but names its cache files after
        # the kernel. So the name gets a digest of all else, once all that it names is defined.
        ingredients = [ascii((_OPTIONS, _FAST_MATH)).encode(), *_ingredients(function, set())]
        function.__qualname__ = f"{name}_{hashlib.sha256(b''.join(ingredients)).hexdigest()[:12]}"
        with suppress(RuntimeError):  # With no folder to write to at all, each start compiles
            dispatcher.enable_caching()

    def compile_with_cache(signature: tuple[numba.types.Type, ...]) -> object:
        enable_caching()
        # Or each constant that another kernel passes would get a compilation of its own.
        return compile_or_load(tuple(map(numba.types.unliteral, signature)))

    dispatcher.compile = compile_with_cache
    return cast(Function, dispatcher)


def _ingredients(value: Any, seen: set[object], names: tuple[str, ...] = ()) -> Iterator[bytes]:
    """All that is frozen into a kernel: its code, and the constants and kernels that it names."""
    if isinstance(value, ModuleType):
        if value.__name__.startswith("kinetrace.") and (value, names) not in seen:
            seen.add((value, names))
            for name in filter(vars(value).__contains__, names):
                yield from _ingredients(vars(value)[name], seen, names)
    elif hasattr(value, "__wrapped__"):  # A kernel or an intrinsic
        yield from _ingredients(value.__wrapped__, seen)
    elif isinstance(value, FunctionType):
        if value not in seen:
            seen.add(value)
            yield from _ingredients((value.__code__, value.__defaults__), seen)
            names = tuple(_names(value.__code__))
            for name in filter(value.__globals__.__contains__, names):
                yield from _ingredients(value.__globals__[name], seen, names)
    elif isinstance(value, CodeType):
        yield value.co_code + ascii(value.co_names).encode()
        yield from _ingredients(value.co_consts, seen)
    elif isinstance(value, tuple):
        yield ascii((len(value), getattr(value, "_fields", ()))).encode()
        for item in value:
            yield from _ingredients(item, seen)
    elif isinstance(value, np.ndarray):
        yield ascii((value.dtype, value.shape)).encode() + value.tobytes()
    else:  # A named tuple's class counts with its fields
        yield ascii((value, getattr(value, "_fields", ()))).encode()


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):  # An inner function
            yield from _names(constant)
