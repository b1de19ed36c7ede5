"""A rectangle of pixels."""

from __future__ import annotations

import re
from typing import NamedTuple

from records.errors import UserError


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @classmethod
    def parse(cls, text: str) -> Box:
        """Read LEFT,TOP,WIDTH,HEIGHT as people type it."""
        words = re.split(r"\s*[,;]\s*|\s+", text.strip().strip("()[]").strip())
        if len(words) != 4 or not all(re.fullmatch(r"-?[0-9]{1,6}", word) for word in words):
            raise UserError(
                f"The region {text!r} is not four whole numbers. "
                "Give LEFT,TOP,WIDTH,HEIGHT in pixels, such as 100,80,480,640."
            )
        box = cls(*map(int, words))
        if box.width <= 0 or box.height <= 0:
            raise UserError(f"The region {box} is empty. Its width and height must be above 0.")
        return box

    def __str__(self) -> str:
        return ",".join(map(str, self))

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def centre(self) -> tuple[int, int]:
        return self.left + self.width // 2, self.top + self.height // 2

    @property
    def slices(self) -> tuple[slice, slice]:
        """Rows and columns, to index an image with."""
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def overlap(self, other: Box) -> Box:
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(left, top, max(right - left, 0), max(bottom - top, 0))

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom
