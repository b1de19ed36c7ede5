"""Screen capture with mss."""

from contextlib import suppress
from typing import Self

import cv2
import mss
import numpy as np
from mss.exception import ScreenShotError

from records.box import Box
from records.devices import Image
from records.errors import UserError


class MssScreen:
    """On Windows, make this before the `Keyboard`, so that both count physical pixels."""

    def __init__(self) -> None:
        try:
            self._mss = mss.MSS()
            # The first entry spans all monitors.
            self._bounds, *self._monitors = (
                Box(m["left"], m["top"], m["width"], m["height"]) for m in self._mss.monitors
            )
        except ScreenShotError as error:
            if "color depth" in str(error):
                raise UserError(
                    "The screen has too few colours to capture (16-bit or less).\n"
                    "Set its colour depth to 24 bits, or use --url with --hidden."
                ) from error
            raise UserError(
                f"The screen cannot be opened ({error}).\n"
                "Run this from a terminal on the desktop, or use --url with --hidden."
            ) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(ScreenShotError):  # An X server that died has nothing left to free.
            self._mss.close()

    def bounds(self) -> Box:
        return self._bounds

    def monitors(self) -> list[Box]:
        return self._monitors or [self._bounds]

    def slow_paths(self) -> list[str]:
        """Why mss fell back from shared memory, if it did. Ask after the first grab."""
        return [note for note in self._mss.performance_status if "working correctly" not in note]

    def grab(self, box: Box) -> Image:
        if box.width <= 0 or box.height <= 0:
            raise UserError(f"The region {box} is empty. Its width and height must be above 0.")
        # Only X11 checks the bounds itself.
        if self._bounds.overlap(box) != box:
            raise UserError(
                f"The region {box} reaches off the screen, which is {self._bounds}.\n"
                "Move the whole game onto the screen, and give a region inside it."
            )
        try:
            frame: Image = np.asarray(self._mss.grab(box._asdict()))
        except (ScreenShotError, AssertionError) as error:  # mss asserts that X11 replied.
            raise UserError(
                "The screen can no longer be captured: it was closed or resized, or its X server "
                "died.\nCheck that the desktop is running, then start again."
            ) from error
        if frame.shape[:2] != (box.height, box.width):
            # A Retina screen has several pixels to a point, and boxes are in points.
            size = box.width, box.height
            return np.asarray(cv2.resize(frame, size, interpolation=cv2.INTER_AREA), np.uint8)
        return frame
