"""pyautogui, loaded without its pauses and its needless demands on the system."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


def _import_pyautogui() -> Any:
    # pyautogui does without a mouseinfo that is absent. The real one exits if tkinter is missing.
    modules: dict[str, Any] = sys.modules
    modules.setdefault("mouseinfo", None)
    with warnings.catch_warnings(action="ignore"):  # Its sources have invalid escapes.
        import pyautogui

    pyautogui.PAUSE = pyautogui.DARWIN_CATCH_UP_TIME = 0
    # Its own fail-safe also raises on a release, which leaves the key down.
    pyautogui.FAILSAFE = False
    return pyautogui


if sys.platform == "linux":
    from desktop import x11

    def load_pyautogui() -> Any:
        """pyautogui, on a new connection to the screen that DISPLAY names now."""
        display = x11.connect()
        pyautogui = _import_pyautogui()
        x11.disconnect(pyautogui.platformModule._display)
        pyautogui.platformModule._display = display
        return pyautogui

    @contextmanager
    def sending() -> Iterator[None]:
        """Wraps each call to pyautogui."""
        try:
            with x11.server_errors():
                yield
        except KeyboardInterrupt:
            # An interrupted Xlib connection hangs on its next use, which is the key's release.
            load_pyautogui()
            raise

else:

    def load_pyautogui() -> Any:
        if sys.platform == "win32":
            from desktop.focus_windows import use_physical_pixels

            use_physical_pixels()
        return _import_pyautogui()

    @contextmanager
    def sending() -> Iterator[None]:
        yield
