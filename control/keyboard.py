"""Keys and the left mouse button, sent through pyautogui without waiting."""

from contextlib import suppress
from difflib import get_close_matches
from typing import Self

from desktop.automation import load_pyautogui, sending
from records.errors import UserError


class CornerStop(KeyboardInterrupt):
    """The user stopped the bot by moving the pointer into a corner of the screen."""


class Keyboard:
    """Releases whatever is still held when its `with` block ends."""

    def __init__(self) -> None:
        self._gui = load_pyautogui()
        width, height = self._gui.size()
        self._corners = {(x, y) for x in (0, width - 1) for y in (0, height - 1)}
        self._held_keys: set[str] = set()
        self._button_is_held = False
        if self.pointer() in self._corners:
            raise UserError(
                "The pointer is in a corner of the screen, which is the signal to stop the bot.\n"
                "Move it out of the corner and start again."
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(UserError):  # A screen that has died holds no keys.
            self.release_all()

    def check_key(self, name: str) -> None:
        """pyautogui would ignore an unknown name in silence."""
        codes = self._gui.platformModule.keyboardMapping
        if codes.get(name if len(name) == 1 else name.lower()) is None:
            known = [key for key, code in codes.items() if code is not None]
            examples = get_close_matches(name.lower(), known) or ["space", "up", "enter", "w"]
            raise UserError(
                f"There is no key named {name!r}.\nUse a name such as {', '.join(examples)}."
            )

    def check_corner(self) -> None:
        if self.pointer() in self._corners:
            raise CornerStop

    def key_down(self, key: str) -> None:
        self.check_key(key)
        self.check_corner()
        self._held_keys.add(key)  # First, so that an interrupt cannot hide a held key.
        with sending():
            self._gui.keyDown(key)

    def key_up(self, key: str) -> None:
        with sending():
            self._gui.keyUp(key)
        self._held_keys.discard(key)

    def mouse_down(self, x: int, y: int) -> None:
        self.check_corner()
        self._button_is_held = True
        with sending():
            self._gui.mouseDown(x, y)

    def mouse_up(self) -> None:
        with sending():
            self._gui.mouseUp()
        self._button_is_held = False

    def pointer(self) -> tuple[int, int]:
        with sending():
            x, y = self._gui.position()
        return int(x), int(y)

    def release_all(self) -> None:
        for key in list(self._held_keys):
            self.key_up(key)
        if self._button_is_held:
            self.mouse_up()
