"""Small operations on BGRA images that several parts of vision share."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from records.devices import Image

Mask = NDArray[np.bool_]
Codes = NDArray[np.uint16]

CODE_COUNT = 2**15
"""A colour's code has five bits for each of red, green and blue."""
_EDGE_GAIN = 5
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Shot(NamedTuple):
    time_s: float
    image: Image


def colour_codes(image: Image) -> Codes:
    packed: Any = cv2.cvtColor(image, cv2.COLOR_BGRA2BGR555)
    codes: Codes = packed.view(np.uint16)[..., 0] & (CODE_COUNT - 1)
    return codes


def code_colours(codes: NDArray[np.integer]) -> NDArray[np.int64]:
    """Red, green and blue at the middle of each code's range."""
    colours: NDArray[np.int64] = (codes[:, None].astype(np.int64) >> (10, 5, 0) & 31) * 8 + 4
    return colours


def difference(first: Image, second: Image) -> Image:
    """For each pixel, the largest difference in any of its three colours."""
    blue, green, red, _ = cv2.split(cv2.absdiff(first, second))
    return np.asarray(cv2.max(cv2.max(blue, green), red))


def edges(image: Image) -> Image:
    """Faint and strong outlines come out alike, so a change of colours matters little."""
    gradient = cv2.morphologyEx(image, cv2.MORPH_GRADIENT, _NEIGHBOURS)
    grey = cv2.cvtColor(gradient, cv2.COLOR_BGRA2GRAY)
    return np.asarray(cv2.convertScaleAbs(grey, alpha=_EDGE_GAIN))


def shrink(image: Image, factor: float) -> Image:
    return np.asarray(
        cv2.resize(image, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    )


def sample(image: Image, step: int) -> Image:
    """Every `step`-th pixel, with its exact colour."""
    height, width = image.shape[0] // step, image.shape[1] // step
    whole = image[: height * step, : width * step]
    return np.asarray(cv2.resize(whole, (width, height), interpolation=cv2.INTER_NEAREST))


def median_image(images: list[Image]) -> Image:
    middle: Image = np.sort(np.stack(images, axis=-1), kind="stable")[..., len(images) // 2].copy()
    return middle


def runs(flags: Mask) -> list[tuple[int, int]]:
    """The start and the end of each stretch of true values."""
    changes = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return [(int(start), int(end)) for start, end in changes.reshape(-1, 2)]


def bridged(flags: Mask, longest_hole: float) -> Mask:
    filled = flags.copy()
    for start, end in runs(~flags):
        if start > 0 and end < len(flags) and end - start <= longest_hole:
            filled[start:end] = True
    return filled
