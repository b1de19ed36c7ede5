"""Whether input would reach the game's window. Each system has its own file behind this."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from desktop.window import WindowFocus


def open_focus() -> AbstractContextManager[WindowFocus]:
    if sys.platform == "win32":
        from desktop.focus_windows import WindowsFocus as SystemFocus
    elif sys.platform == "darwin":
        from desktop.focus_macos import MacFocus as SystemFocus
    else:
        from desktop.focus_x11 import X11Focus as SystemFocus
    return closing(SystemFocus())


@contextmanager
def focus_kept() -> Iterator[None]:
    """For opening a window, which most systems would hand the keyboard."""
    with open_focus() as focus:
        holder = focus.focused()
        yield
        if holder:
            focus.adopt(holder)
