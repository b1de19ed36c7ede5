"""Keeps the interpreter and its libraries from holding up the play loop."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import cv2

_SWITCH_S = 0.0002


@contextmanager
def real_time() -> Iterator[None]:
    """No collector pause in flight, and no long wait for another thread."""
    interval_s, threads = sys.getswitchinterval(), cv2.getNumThreads()
    sys.setswitchinterval(_SWITCH_S)
    cv2.setNumThreads(1)
    gc.disable()
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
        gc.enable()
        cv2.setNumThreads(threads)
        sys.setswitchinterval(interval_s)
