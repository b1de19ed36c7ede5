"""What `control` is handed, so that tests can step a game instead of waiting for it."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from records.box import Box
from records.scene import Scene

Image = NDArray[np.uint8]


class Screen(Protocol):
    def bounds(self) -> Box:
        """The box around all monitors."""

    def grab(self, box: Box) -> Image:
        """A fresh BGRA array of the box's size. Alpha means nothing."""


class Keys(Protocol):
    """Keyboard and left mouse button. No call waits. Key names are pyautogui's."""

    def key_down(self, key: str) -> None: ...
    def key_up(self, key: str) -> None: ...
    def mouse_down(self, x: int, y: int) -> None: ...
    def mouse_up(self) -> None: ...
    def pointer(self) -> tuple[int, int]: ...


class Clock(Protocol):
    def now(self) -> float: ...
    def sleep(self, seconds: float) -> None: ...


class Focus(Protocol):
    def claim(self, box: Box) -> None:
        """Take the window under the box's centre as the game's, and give it the keyboard."""

    def window_box(self) -> Box | None:
        """The inside of the game's window."""

    def accept_title(self) -> None:
        """The window shows the game, whatever its title has become."""

    def obstacle(self, box: Box) -> str | None:
        """Why input would not reach the game's window, or the box does not show it; else None."""


class Pilot(Protocol):
    """Decides when to flap."""

    def take_off(self) -> None:
        """A new life begins. The press that began it is reported next."""

    def pressed(self, time_s: float) -> None: ...
    def decide(self, scene: Scene) -> bool: ...
