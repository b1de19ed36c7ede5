"""The live view's own process, so that drawing never holds up the play loop.

Its standard input brings pickled changes from the bot that started it. It answers with lines.
"""

import pickle
import queue
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from desktop.focus import focus_kept
from desktop.processes import lower_priority
from display.recording import FRAMES_PER_S, SIZES, Recorder, recording
from display.view import View, draw_view
from records.box import Box
from records.history import NO_HISTORY
from twin.simulator import Flock

TITLE = "Flapbot live"
OPENED, WANTS_FLOCK, CLOSED = "opened", "flock", "closed"

_SPEEDS = (1, 4, 16, 1000)
_GLANCE_SPEED, _GLANCE_S = 2, 5.0
"""Outside a class, a generation is shown faster and for only so much of its flight."""
_REST_S = 0.5
_KEYS = "Space pause     S step     N next generation     F faster     P full screen     Q quit"


class Playback:
    """Where in a flock's flight the view is."""

    def __init__(self, is_class: bool) -> None:
        self._is_class, self._time_s, self._speed, self._paused = is_class, 0.0, 0, False

    @property
    def hint(self) -> str:
        pace = "paused" if self._paused else ("1x", "4x", "16x", "fastest")[self._speed]
        return f"{pace}     |     {_KEYS}" if self._is_class else ""

    def restart(self) -> None:
        self._time_s = 0.0

    def press(self, key: str, flock: Flock) -> None:
        if key == " ":
            self._paused = not self._paused
        elif key == "s":
            self._paused, self._time_s = True, self._time_s + flock.model.timing.frame_s
        elif key == "n":
            self._time_s = np.inf
        elif key == "f":
            self._paused, self._speed = False, (self._speed + 1) % len(_SPEEDS)

    def advance(self, seconds: float, flock: Flock) -> tuple[int, bool]:
        """The step to show, and whether the flight is over."""
        end_s = flock.times_s[-1] + _REST_S
        if not self._is_class:
            self._time_s, end_s = self._time_s + seconds * _GLANCE_SPEED, min(end_s, _GLANCE_S)
        elif not self._paused:
            self._time_s += seconds * _SPEEDS[self._speed]
        return int(np.searchsorted(flock.times_s[:-1], self._time_s)), bool(self._time_s >= end_s)


class Window:
    def __init__(self, is_class: bool, record: tuple[Recorder, tuple[int, int]] | None) -> None:
        self._view, self._playback = View(NO_HISTORY), Playback(is_class)
        self._is_class, self._record = is_class, record
        self._is_open = self._has_asked = self._has_news = False
        self._size = 0, 0

    def run(self, inbox: "queue.Queue[dict[str, Any] | None]") -> None:
        due_s = time.perf_counter()
        while True:
            time.sleep(max(due_s - time.perf_counter(), 0))
            while not inbox.empty():
                if (changes := inbox.get()) is None:
                    return
                self._take(changes)
            # A late picture is repeated, so that a recording keeps to real time.
            frames = 1 + int(max(time.perf_counter() - due_s, 0) * FRAMES_PER_S)
            due_s += frames / FRAMES_PER_S
            self._play(min(frames, FRAMES_PER_S))

    def _take(self, changes: dict[str, Any]) -> None:
        if place := changes.pop("place", None):
            self._open(place)
        if changes.get("flock"):
            self._playback.restart()
            self._has_asked = False
        vars(self._view).update(changes)
        self._has_news = True

    def _open(self, place: Box) -> None:
        with ExitStack() as stack:
            if not self._is_class:
                stack.enter_context(focus_kept())
            cv2.namedWindow(TITLE, cv2.WINDOW_NORMAL | cv2.WINDOW_FREERATIO | cv2.WINDOW_GUI_NORMAL)
            # A browser that fills the screen would hide it.
            cv2.setWindowProperty(TITLE, cv2.WND_PROP_TOPMOST, float(not self._is_class))
            cv2.imshow(TITLE, draw_view(self._view, place.width, place.height))
            for _ in range(2):  # A window manager may place a new window as it likes.
                cv2.resizeWindow(TITLE, place.width, place.height)
                cv2.moveWindow(TITLE, place.left, place.top)
                cv2.waitKey(100)
        self._is_open = True
        print(OPENED, flush=True)

    def _play(self, frames: int) -> None:
        view, picture = self._view, None
        if view.flock:
            view.step, is_over = self._playback.advance(frames / FRAMES_PER_S, view.flock[1])
            view.hint = self._playback.hint if self._is_open else ""
            if is_over and not self._has_asked:
                self._has_asked = True
                print(WANTS_FLOCK, flush=True)
        if self._record and (view.flock or view.frame):
            add, size = self._record
            picture = draw_view(view, *size)
            for _ in range(frames):
                add(picture)
        if self._is_open:
            _, _, width, height = cv2.getWindowImageRect(TITLE)
            if view.flock or self._has_news or self._size != (width, height):
                if picture is None or picture.shape[:2] != (height, width):
                    picture = draw_view(view, max(width, 240), max(height, 240))
                cv2.imshow(TITLE, picture)
            self._has_news, self._size = False, (width, height)
            self._press(chr(cv2.waitKey(1) % 256).lower())

    def _press(self, key: str) -> None:
        if key in "q\x1b" or cv2.getWindowProperty(TITLE, cv2.WND_PROP_VISIBLE) < 1:
            cv2.destroyAllWindows()
            cv2.waitKey(1)
            self._is_open = False
            print(CLOSED, flush=True)
        elif key == "p":
            is_full = cv2.getWindowProperty(TITLE, cv2.WND_PROP_FULLSCREEN) > 0
            cv2.setWindowProperty(TITLE, cv2.WND_PROP_FULLSCREEN, float(not is_full))
        elif self._view.flock:
            self._playback.press(key, self._view.flock[1])


def _listen(inbox: "queue.Queue[dict[str, Any] | None]") -> None:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(sys.stdin.buffer))
    inbox.put(None)


def main(audience: str, record: str) -> None:
    lower_priority()
    cv2.setNumThreads(1)
    inbox: queue.Queue[dict[str, Any] | None] = queue.Queue()
    threading.Thread(target=_listen, args=[inbox], daemon=True).start()
    with ExitStack() as stack:
        path, recorder = Path(record), None
        if record:
            recorder = stack.enter_context(recording(path)), SIZES[path.suffix.lower()]
        Window(audience == "class", recorder).run(inbox)


if __name__ == "__main__":
    main(*sys.argv[1:])
