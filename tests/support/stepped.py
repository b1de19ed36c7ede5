"""The bundled game in real Chromium, as a screen, keys, clock and focus on virtual time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import cv2
import numpy as np

from records.box import Box
from records.devices import Image
from tests.support.stepped_page import CANVAS_HEIGHT, CANVAS_WIDTH, SteppedPage, stepped_page

FRAMES_PER_S = 60
GRAB_S = 0.0003
PAGE_BGRA = (0x2E, 0x24, 0x20, 0xFF)
MOUSE = "mouse"
KEY_CODES = {" ": "Space", "return": "Enter", "up": "ArrowUp"}


class InputEvent(NamedTuple):
    time_s: float
    kind: str
    """key_down, key_up, mouse_down or mouse_up."""
    target: str | tuple[int, int]
    """The key's name, or the point on the screen."""


def key_code(key: str) -> str:
    """The browser's name for one of pyautogui's keys."""
    return KEY_CODES.get(key, f"Key{key.upper()}" if len(key) == 1 else key.capitalize())


class SteppedGame:
    def __init__(self, page: SteppedPage, delay_s: float, screen_size: tuple[int, int]) -> None:
        self.delay_s = delay_s
        self.blocked: str | None = None
        self.inputs: list[InputEvent] = []
        self.held: set[str] = set()
        width, height = screen_size
        left, top = (width - CANVAS_WIDTH) // 2, (height - CANVAS_HEIGHT) // 2
        self.canvas_box = Box(left, top, CANVAS_WIDTH, CANVAS_HEIGHT)
        self._page = page
        self._bounds = Box(0, 0, width, height)
        self._time_s = 0.0
        self._pointer = self._bounds.centre
        self._frame = -1
        self._state: dict[str, Any] = {}
        self._drawn = False
        self._screen = np.empty((height, width, 4), np.uint8)
        self._place(self.canvas_box)

    def now(self) -> float:
        return self._time_s

    def sleep(self, seconds: float) -> None:
        self._time_s += max(seconds, 0.0)

    def bounds(self) -> Box:
        return self._bounds

    def grab(self, box: Box) -> Image:
        if box.overlap(self._bounds) != box:
            raise ValueError(f"The box {box} is not inside the screen {self._bounds}.")
        self.sleep(GRAB_S)
        self._catch_up(draw=True)
        if self._painted_frame != self._frame:
            self._paint()
        return self._screen[box.slices].copy()

    def state(self) -> dict[str, Any]:
        """The page's truth about the frame now on the screen, in canvas pixels."""
        self._catch_up(draw=False)
        return self._state

    def move_to(self, left: int, top: int) -> None:
        self._place(self.canvas_box._replace(left=left, top=top))

    def zoom(self, factor: float) -> None:
        """Show the canvas at `factor` times its own size. Its top left corner stays."""
        width, height = round(CANVAS_WIDTH * factor), round(CANVAS_HEIGHT * factor)
        self._place(self.canvas_box._replace(width=width, height=height))

    def key_down(self, key: str) -> None:
        self.held.add(key)
        self._send("key_down", key, type="keydown", code=key_code(key))

    def key_up(self, key: str) -> None:
        self.held.discard(key)
        self._send("key_up", key, type="keyup", code=key_code(key))

    def mouse_down(self, x: int, y: int) -> None:
        self._pointer = x, y
        self.held.add(MOUSE)
        self._send_pointer("mouse_down", "pointerdown")

    def mouse_up(self) -> None:
        self.held.discard(MOUSE)
        self._send_pointer("mouse_up", "pointerup")

    def pointer(self) -> tuple[int, int]:
        return self._pointer

    def claim(self, box: Box) -> None:
        """The game is the only window, and already has the keyboard."""

    def window_box(self) -> Box | None:
        return self._bounds

    def accept_title(self) -> None:
        """The game has no window, and so no title."""

    def obstacle(self, box: Box) -> str | None:
        return self.blocked

    def _send(self, kind: str, target: str | tuple[int, int], **event: object) -> None:
        self.inputs.append(InputEvent(self._time_s, kind, target))
        self._page.send({"time_ms": 1000 * (self._time_s + self.delay_s), **event})

    def _send_pointer(self, kind: str, event_type: str) -> None:
        (x, y), canvas = self._pointer, self.canvas_box
        scale = CANVAS_WIDTH / canvas.width
        on_canvas = {"x": (x - canvas.left) * scale, "y": (y - canvas.top) * scale}
        self._send(kind, self._pointer, type=event_type, **on_canvas)

    def _catch_up(self, draw: bool) -> None:
        # The allowance keeps sums of sixtieths from falling just short of their frame.
        due = int(self._time_s * FRAMES_PER_S + 1e-6)
        if due != self._frame or (draw and not self._drawn):
            # No input that is yet to be sent can reach the next frame, if the delay is longer.
            look_ahead = draw and due == self._frame + 1 and self.delay_s > 1.01 / FRAMES_PER_S
            self._state = self._page.step(due, draw)
            self._frame, self._drawn = due, draw
            if look_ahead:
                self._page.prepare(due + 1)

    def _place(self, canvas_box: Box) -> None:
        self.canvas_box = canvas_box
        self._screen[:] = PAGE_BGRA
        self._painted_frame = -1

    def _paint(self) -> None:
        picture = cv2.cvtColor(self._page.rgba, cv2.COLOR_RGBA2BGRA)
        canvas = self.canvas_box
        if canvas.width != CANVAS_WIDTH:
            picture = cv2.resize(picture, (canvas.width, canvas.height))
        seen = canvas.overlap(self._bounds)
        part = seen._replace(left=seen.left - canvas.left, top=seen.top - canvas.top)
        self._screen[seen.slices] = picture[part.slices]
        self._painted_frame = self._frame


@contextmanager
def stepped_game(
    *, delay_s: float = 0.03, screen_size: tuple[int, int] = (800, 720), **url_parameters: object
) -> Iterator[SteppedGame]:
    """The game at its menu, at time 0. Input reaches it after `delay_s`. The default seed is 1."""
    if url_parameters.get("page", "plain") != "plain":
        raise ValueError("A stepped game shows only its canvas. Use watched_game for other pages.")
    with stepped_page({"seed": 1, **url_parameters}) as page:
        yield SteppedGame(page, delay_s, screen_size)
