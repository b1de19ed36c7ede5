"""Progress in the terminal, and in the live view too: `--show`, `--watch` and `--record`."""

import math
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from desktop.processes import child_process, environment_without_opencv
from desktop.session import has_screen
from display import window as view_process
from display.recording import check_destination
from display.terminal import Terminal
from records.box import Box
from records.devices import Image
from records.errors import UserError
from records.history import NO_HISTORY, Generation, History, extended
from training.options import Options
from training.progress import Reading, Standing
from twin.simulator import Flock
from vision.screen import MssScreen

_WIDE, _TALL, _SMALLEST = (960, 540), (540, 900), (320, 300)
_MARGIN_PX = 40
"""Room for the frames of both windows."""
_CURVE_POINTS = 400
_FRAME_EVERY_S = 0.075
"""Showing more would take time from the browser, on a computer with few cores."""
_OPENING_S, _SAVING_S = 20.0, 120.0


def place_beside(game: Box | None, monitors: list[Box]) -> Box | None:
    """The largest good size for the view that leaves the game clear, if there is room."""
    places = []
    for monitor in monitors:
        free = [monitor]
        if game and min(game.overlap(monitor)[2:]):
            free = [
                monitor._replace(left=game.right, width=monitor.right - game.right),
                monitor._replace(width=game.left - monitor.left),
                monitor._replace(top=game.bottom, height=monitor.bottom - game.bottom),
                monitor._replace(height=game.top - monitor.top),
            ]
        for left, top, width, height in free:
            width, height = width - 2 * _MARGIN_PX, height - 3 * _MARGIN_PX
            wanted = _WIDE if width > 700 or width > height else _TALL
            size = min(width, wanted[0]), min(height, wanted[1])
            if size[0] >= _SMALLEST[0] and size[1] >= _SMALLEST[1]:
                places.append(Box(left + _MARGIN_PX, top + _MARGIN_PX, *size))
    return max(places, key=lambda place: (place.width, place.height), default=None)


class Viewer(Terminal):
    def __init__(self, options: Options) -> None:
        """Make it before any private screen, so that its window opens on the user's own."""
        super().__init__()
        if options.record:
            check_destination(options.record)
        self._options, self._history = options, NO_HISTORY
        self._needs_place = options.show or (options.watch and not options.record)
        if self._needs_place and not has_screen():
            raise UserError(
                "There is no screen for the live view: DISPLAY is not set.\n"
                "Run this from a terminal on the desktop, or use --record."
            )
        self._needs_place |= options.watch and has_screen()
        self._display, self._monitors = os.environ.get("DISPLAY"), []
        if self._needs_place:
            with MssScreen() as screen:
                self._monitors = screen.monitors()
        self._framed_s = -math.inf
        self._changes: dict[str, Any] = {}
        self._news = threading.Condition()
        self._opened, self._wants_flock = threading.Event(), threading.Event()
        self._wants_flock.set()
        self._is_closed = self._is_done = False
        self._stack = ExitStack()
        self._errors = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        audience = "class" if options.watch else "player"
        command = [
            sys.executable,
            "-P",
            "-m",
            view_process.__name__,
            audience,
            str(options.record or ""),
        ]
        env = environment_without_opencv() | {"PYTHONPATH": str(Path(__file__).parents[1])}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._errors}
        self._child = self._stack.enter_context(child_process(command, env=env, **pipes))
        for work in (self._send, self._listen):
            threading.Thread(target=work, daemon=True).start()

    def stage(
        self, name: str, *, seconds: float = math.inf, generations: int | None = None
    ) -> None:
        super().stage(name, seconds=seconds, generations=generations)
        self._post(stage=name)

    def history(self, history: History) -> None:
        self._history = history[:: 1 + len(history) // _CURVE_POINTS]
        self._post(history=self._history)

    def generation(self, generation: Generation) -> None:
        super().generation(generation)
        self._history = extended(self._history, generation)
        self._post(history=self._history[:: 1 + len(self._history) // _CURVE_POINTS])

    def standing(self, standing: Standing) -> None:
        super().standing(standing)
        self._post(standing=standing)

    def game_at(self, place: Box, window: Box) -> None:
        is_on_our_screen = os.environ.get("DISPLAY") == self._display
        self._open([window, place] if is_on_our_screen else [None])

    def frame(self, image: Image, reading: Reading | None) -> None:
        now_s = time.perf_counter()
        if self._options.record or now_s - self._framed_s > _FRAME_EVERY_S:
            self._framed_s = now_s
            self._post(frame=(image, reading), flock=None)
        self._wants_flock.set()

    def flock(self, generation: int, fly: Callable[[], Flock]) -> None:
        if self._options.offline:
            self._open([None])
        while self._options.watch and not self._wants_flock.wait(0.1) and not self._is_closed:
            pass
        if self._options.watch and self._is_closed:
            raise KeyboardInterrupt
        if self._wants_flock.is_set():
            self._wants_flock.clear()
            self._post(flock=(generation, fly()))

    def close(self) -> None:
        super().close()
        with self._stack:
            with self._news:
                self._is_done = True
                self._news.notify()
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(_SAVING_S)
            self._errors.seek(0)
            *_, last_words = ["", *self._errors.read().decode(errors="replace").splitlines()]
        if self._child.returncode and (self._options.record or self._options.watch):
            raise UserError(f"The live view failed. {last_words}")
        if self._child.returncode:
            self.say(f"The live view failed. {last_words}")

    def _open(self, keep_clear: list[Box | None]) -> None:
        """Beside the first of these boxes that leaves room."""
        if not self._needs_place:
            return
        self._needs_place = False
        places = (place_beside(box, self._monitors) for box in keep_clear)
        if place := next(filter(None, places), None):
            self._post(place=place)
            self._opened.wait(_OPENING_S)
        else:
            self.say("There is no room for the live view beside the game, so it stays closed.")

    def _post(self, **changes: Any) -> None:
        """Changes that the view had no time to take are replaced, so nothing ever waits."""
        with self._news:
            self._changes |= changes
            self._news.notify()

    def _send(self) -> None:
        assert self._child.stdin
        with suppress(OSError), self._child.stdin as pipe:
            while not self._is_done:
                with self._news:
                    self._news.wait_for(lambda: self._changes or self._is_done)
                    changes, self._changes = self._changes, {}
                pickle.dump(changes, pipe, pickle.HIGHEST_PROTOCOL)
                pipe.flush()

    def _listen(self) -> None:
        assert self._child.stdout
        events = {view_process.OPENED: self._opened, view_process.WANTS_FLOCK: self._wants_flock}
        with suppress(ValueError):  # The pipe was closed under it.
            for line in map(bytes.decode, map(bytes.strip, self._child.stdout)):
                self._is_closed |= line == view_process.CLOSED
                if line in events:
                    events[line].set()
        self._is_closed = True
        self._opened.set()
