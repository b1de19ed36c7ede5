"""Text and shapes on a part of a picture, in the live view's colours."""

from typing import Any, Literal, TypeAlias

import cv2
import numpy as np
from numpy.typing import ArrayLike

from records.box import Box
from records.devices import Image

Colour: TypeAlias = tuple[int, int, int]
"""Blue, green and red."""

BACKGROUND, PANEL, RULE = (28, 22, 18), (43, 33, 27), (74, 60, 50)
INK, DIM = (242, 235, 230), (170, 152, 140)
GOLD, TEAL, CORAL, VIOLET = (61, 200, 255), (176, 208, 63), (107, 107, 255), (255, 110, 220)

_FONT = cv2.FontFace("sans")
_SUBPIXEL_BITS = 3


def mixed(first: Colour, second: Colour, share: float) -> Colour:
    blue, green, red = (round(a + share * (b - a)) for a, b in zip(first, second, strict=True))
    return blue, green, red


class Canvas:
    def __init__(self, image: Image, unit: float) -> None:
        """`unit` is the height of ordinary text, which sets the size of all else."""
        self.image, self.unit = image, unit
        self.height, self.width = image.shape[:2]

    def part(self, left: float, top: float, width: float, height: float) -> "Canvas":
        box = Box(round(left), round(top), max(round(width), 1), max(round(height), 1))
        return Canvas(self.image[box.slices], self.unit)

    def fill(self, colour: Colour) -> None:
        self.box(0, 0, self.width, self.height, colour)

    def box(self, left: float, top: float, right: float, bottom: float, colour: Colour) -> None:
        cv2.rectangle(
            self.image, (round(left), round(top)), (round(right), round(bottom)), colour, -1
        )

    def line(self, points: ArrayLike, colour: Colour, weight: float = 1) -> None:
        thickness = max(round(weight * self.unit / 14), 1)
        cv2.polylines(
            self.image, [_fixed(points)], False, colour, thickness, cv2.LINE_AA, _SUBPIXEL_BITS
        )

    def dot(self, x: float, y: float, radius: float, colour: Colour) -> None:
        x_fixed, y_fixed, radius_fixed = _fixed([x, y, radius]).tolist()
        cv2.circle(
            self.image, (x_fixed, y_fixed), radius_fixed, colour, -1, cv2.LINE_AA, _SUBPIXEL_BITS
        )

    def text(
        self,
        words: str,
        x: float,
        y: float,
        colour: Colour = INK,
        size: float = 1,
        align: Literal["left", "right"] = "left",
    ) -> float:
        """`y` is the middle of the line. Returns where the text ends."""
        pixels, weight = max(round(size * self.unit), 7), 600 if size > 1 else 400
        if align == "right":
            x -= cv2.getTextSize((0, 0), words, (0, 0), _FONT, pixels, weight)[2]
        start = round(x), round(y + 0.36 * pixels)
        end, _ = cv2.putText(self.image, words, start, colour, _FONT, pixels, weight)
        return float(end[0])


def _fixed(numbers: ArrayLike) -> Any:
    return (np.clip(numbers, -1e5, 1e5) * 2**_SUBPIXEL_BITS).round().astype(np.int32)
