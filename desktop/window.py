"""The rules about the game's window that are the same on every system."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from records.box import Box
from records.errors import UserError

ACTIVATION_S = 1.0
GONE = "the game's window is closed or hidden"
TITLE_CHANGED = "the game's window shows another tab or page"


class Window(NamedTuple):
    handle: int
    outline: Box
    process_id: int | None


def wait_until(condition: Callable[[], object], seconds: float, poll_s: float = 0.01) -> bool:
    deadline = time.perf_counter() + seconds
    while not condition():
        if time.perf_counter() > deadline:
            return False
        time.sleep(poll_s)
    return True


class WindowFocus(ABC):
    """A `records.devices.Focus` that can also tell where its window is and what it is called."""

    _claimed: Window | None = None
    _game_titles: frozenset[str] = frozenset()

    def claim(self, box: Box) -> None:
        """Take the window under the box's centre as the game's, and give it the keyboard."""
        window = next((w for w in self.windows() if w.outline.holds(*box.centre)), None)
        if window is None:
            raise UserError(
                f"There is no window in the region {box}.\n"
                "Open the game there, or give the region that it is in."
            )
        self.adopt(window)

    def adopt(self, window: Window) -> None:
        """If the system refuses it the keyboard, `obstacle` says so until the user steps in."""
        self._claimed = window
        self._activate(window)
        wait_until(lambda: self._has_keyboard(window), ACTIVATION_S)
        self._game_titles = frozenset({self._title_letters()})

    def focused(self) -> Window | None:
        return next(filter(self._has_keyboard, self.windows()), None)

    def accept_title(self) -> None:
        """Count the window's present title as the game's too, until the next claim.

        A browser changes its title before its pixels, so first see the game last a moment.
        """
        self._game_titles |= {self._title_letters()}

    def obstacle(self, box: Box) -> str | None:
        """Why input would not reach the game's window, or the box does not show it; else None."""
        game = self._claimed
        if game is None:
            return "the game's window has not been chosen yet"
        windows = self.windows()
        above = list(takewhile(lambda window: window.handle != game.handle, windows))
        if len(above) == len(windows):
            return GONE
        if not self._has_keyboard(game):
            return "another window has the keyboard"
        for window in above:
            shared = window.outline.overlap(box)
            if shared.width and shared.height:
                return "another window covers the game"
        if not windows[len(above)].outline.holds(*box.centre):
            return "the game's window has moved away"
        # Last, so that this answer means that nothing else is in the way.
        if self._title_letters() not in self._game_titles:
            return TITLE_CHANGED
        return None

    def window_box(self) -> Box | None:
        """The claimed window's client area now, or None if it is gone."""
        return self._client_area(self._claimed) if self._claimed else None

    def title(self) -> str:
        return self._title(self._claimed) if self._claimed else ""

    def close(self) -> None:
        self._claimed = None

    def _title_letters(self) -> str:
        """Some games show the score in the title."""
        return "".join(filter(str.isalpha, self.title()))

    @abstractmethod
    def windows(self) -> list[Window]:
        """The visible top-level windows, front to back."""

    @abstractmethod
    def _activate(self, window: Window) -> None: ...

    @abstractmethod
    def _has_keyboard(self, window: Window) -> bool: ...

    @abstractmethod
    def _client_area(self, window: Window) -> Box | None: ...

    @abstractmethod
    def _title(self, window: Window) -> str: ...
