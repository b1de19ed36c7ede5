"""Compiles functions with numba, and caches them on disk without ever running stale code."""

import hashlib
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
    digest = hashlib.sha256()
    for path in sorted(_source_files(function) | {lanes.__file__, __file__}):
        digest.update(Path(path).read_bytes())
    function.__qualname__ += f"_{digest.hexdigest()[:12]}"
    try:
        return cast(Function, _njit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:  # No folder is writable, so every run compiles.
        return cast(Function, _njit(nogil=True, **_OPTIONS)(function))


def _source_files(function: Any) -> set[str]:
    files = {function.__code__.co_filename}
    for name in function.__code__.co_names:
        callee = getattr(function.__globals__.get(name), "py_func", None)
        if callee is not None:
            files |= _source_files(callee)
    return files
