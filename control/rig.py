"""The bot's eyes and hands on one box of the screen, and the guards that keep input in the game."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from records.box import Box
from records.calibration import Action
from records.devices import Clock, Focus, Image, Keys, Screen
from vision.pixels import Shot, sample

HOLD_S = 0.04
"""Long enough for a game that polls its keys."""
_POLL_S = 0.002
"""Grabbing more often takes time from a browser that is short of it."""
_EARLY_S = 0.003
_PATIENCE_S = 0.04
_GUARD_EVERY_S = 0.1
_SHOW_EVERY_S = 0.03
_HANDS_OFF_S = 3.0
_SUSPEND_S = 2.0
_PAGE_CHANGE_S = 3.0
_OFF_LIMITS_PX = 40


class Interrupted(Exception):
    """Input would not reach the game just now. The text says why."""


class WallClock:
    now = staticmethod(time.perf_counter)
    sleep = staticmethod(time.sleep)


@dataclass(frozen=True)
class Devices:
    screen: Screen
    keys: Keys
    clock: Clock
    focus: Focus
    check: Callable[[], None] = lambda: None
    """Raises if the user has asked to stop or the browser has died."""
    off_limits: tuple[tuple[int, int], ...] = ()
    """Spots in the game's window that are never clicked."""


class Rig:
    def __init__(self, devices: Devices, place: Box) -> None:
        self.devices = devices
        self.now = devices.clock.now
        self.frame_s = 1 / 60
        self.onlooker: Callable[[Shot], None] | None = None
        """Is shown some frames once they have been dealt with, and none with another window."""
        self.familiar: set[Action] = set()
        """What it has pressed before, and so is not to blame if the page changes."""
        self._new_click: tuple[float, tuple[int, int]] | None = None
        self._held: Action | None = None
        self._release_s = self._guarded_s = self._hands_off_s = self._shown_s = float("-inf")
        self._pointer: tuple[int, int] | None = None
        self.aim(place)

    def aim(self, place: Box, size: tuple[int, int] | None = None) -> None:
        """Look at this box from now on, scaled to `size` game pixels."""
        self.place, self.size = place, size or (place.width, place.height)
        self._last: Shot | None = None
        self._thumbnail = b""

    def next_shot(self) -> Shot:
        """The next new frame. If none comes soon, the very same image with a later time."""
        began_s = self.now()
        if self._last:
            self._show(self._last)
            self._sleep_until(self._last.time_s + self.frame_s - _EARLY_S)
        while True:
            time_s = self.now()
            if time_s - began_s > _SUSPEND_S:
                raise Interrupted("the computer was asleep or too busy")
            if time_s - self._guarded_s > _GUARD_EVERY_S:
                self.guard()
                time_s = self.now()
            image = self.devices.screen.grab(self.place)
            thumbnail = sample(image, max(self.place.height // 160, 1)).tobytes()
            if self._last is None or thumbnail != self._thumbnail:
                break
            if time_s - began_s > _PATIENCE_S:
                return Shot(time_s, self._last.image)
            resting = time_s - self._last.time_s > 0.1
            self._sleep_until(time_s + (2 * _POLL_S if resting else _POLL_S))
        if self._last:
            # Follows the median, and goes down fast: a slow guess would hide the faster frames.
            longer = time_s - self._last.time_s > self.frame_s - _POLL_S
            self.frame_s = min(max(self.frame_s * (1.002 if longer else 0.98), 1 / 240), 1 / 30)
        self._last, self._thumbnail = Shot(time_s, self._in_game_pixels(image)), thumbnail
        return self._last

    def snapshot(self) -> Image:
        """A frame that is sure to show no other window, so it may be saved."""
        self.guard()
        image = self.glimpse()
        self.guard()
        return image

    def glimpse(self) -> Image:
        return self._in_game_pixels(self.devices.screen.grab(self.place))

    def tap(self, action: Action) -> float:
        """Press, and return the time. The release comes while the rig waits for later frames."""
        self.release()
        self.guard()
        time_s = self.now()
        self._release_s = time_s + HOLD_S
        if isinstance(action, str):
            self._held = action
            self.devices.keys.key_down(action)
        else:
            self._click(action)
        return time_s

    def suspect_spot(self) -> tuple[int, int] | None:
        """Where in the game's window it has just clicked for the first time."""
        time_s, spot = self._new_click or (-math.inf, None)
        return spot if self.now() - time_s < _PAGE_CHANGE_S else None

    def may_click(self, point: tuple[int, int]) -> bool:
        spot = self._in_window(point)
        return all(math.dist(spot, each) > _OFF_LIMITS_PX for each in self.devices.off_limits)

    def _click(self, point: tuple[int, int]) -> None:
        if point not in self.familiar:
            if not self.may_click(point):
                return
            self.familiar.add(point)
            self._new_click = self.now(), self._in_window(point)
        self._held, pointer = point, self._on_screen(point)
        self.devices.keys.mouse_down(*pointer)
        self._pointer = pointer

    def _on_screen(self, point: tuple[int, int]) -> tuple[int, int]:
        x = self.place.left + round(point[0] * self.place.width / self.size[0])
        return x, self.place.top + round(point[1] * self.place.height / self.size[1])

    def _in_window(self, point: tuple[int, int]) -> tuple[int, int]:
        (x, y), window = self._on_screen(point), self.devices.focus.window_box() or self.place
        return x - window.left, y - window.top

    def release(self) -> None:
        held, self._held = self._held, None
        if isinstance(held, str):
            self.devices.keys.key_up(held)
        elif held:
            self.devices.keys.mouse_up()

    def wait(self, seconds: float) -> None:
        self._sleep_until(self.now() + seconds)

    def guard(self) -> None:
        self._guarded_s = self.now()
        self.devices.check()
        if reason := self.devices.focus.obstacle(self.place) or self._user_has_pointer():
            self.release()
            self._shown_s = self.now()
            raise Interrupted(reason)

    def _show(self, shot: Shot) -> None:
        if self.onlooker and shot.time_s - self._shown_s > _SHOW_EVERY_S:
            self.guard()
            self._shown_s = shot.time_s
            self.onlooker(shot)

    def _user_has_pointer(self) -> str | None:
        """Only once the bot has clicked, and until the pointer has rested for a while."""
        if self._pointer and (pointer := self.devices.keys.pointer()) != self._pointer:
            self._pointer, self._hands_off_s = pointer, self.now() + _HANDS_OFF_S
        return "you are moving the pointer" if self.now() < self._hands_off_s else None

    def _sleep_until(self, time_s: float) -> None:
        if self._held and self._release_s <= time_s:
            self.devices.clock.sleep(max(self._release_s - self.now(), 0))
            self.release()
        self.devices.clock.sleep(max(time_s - self.now(), 0))

    def _in_game_pixels(self, image: Image) -> Image:
        if self.size == self.place[2:]:
            return image
        # Blending would make colours that the bird does not have.
        return np.asarray(cv2.resize(image, self.size, interpolation=cv2.INTER_NEAREST))
