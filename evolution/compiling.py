"""Compiles functions with numba, and caches them on disk without ever running stale code."""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from evolution import lanes

Function = TypeVar("Function", bound=Callable[..., Any])

_njit: Any = numba.njit
# Compiled code allocates nothing, so it can do without numba's atomic reference counts.
_OPTIONS = {"error_model": "numpy", "_nrt": False}


def inlined(function: Function) -> Function:
    """A part of a kernel. It cannot be called from Python."""
    options = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, _njit(**options, **_OPTIONS)(function))


def kernel(function: Function) -> Function:
    """A function for Python to call, from any thread. Define it after all that it calls."""
    # numba only watches the kernel's own file, but it names the cache after the function.
    files, numbers = {lanes.__file__, __file__}, set[str]()
    _gather(function, files, numbers)
    digest = hashlib.sha256(repr(sorted(numbers)).encode())
    for path in sorted(files):
        digest.update(Path(path).read_bytes())
    function.__qualname__ += f"_{digest.hexdigest()[:12]}"
    try:
        return cast(Function, _njit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:  # No folder is writable, so every run compiles.
        return cast(Function, _njit(nogil=True, **_OPTIONS)(function))


def _gather(function: Any, files: set[str], numbers: set[str]) -> None:
    """The source files and the constants that the compiled function depends on."""
    files.add(function.__code__.co_filename)
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        if hasattr(value, "py_func"):
            _gather(value.py_func, files, numbers)
        elif isinstance(value, type):
            files.add(inspect.getfile(value))
        elif isinstance(value, int | float):
            numbers.add(f"{name}={value!r}")
