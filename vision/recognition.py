"""Recognises a game by saved views of it, wherever it is on the screen and at any zoom."""

from collections.abc import Iterator, Sequence
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from records.box import Box
from records.devices import Image
from vision.pixels import difference, edges, median_image

_SCALES = 1.04 ** np.arange(-25, 26)
"""From a game calibrated at 200% and shown at 75%, to the reverse."""
_COARSE_SIDE_PX, _FINE_SIDE_PX = 36, 220
_SAME_COLOURS = 45
_SAME_ROWS = 0.95
_SURE = 0.25
_BLOCK_PX = 11
_ENOUGH_BLOCKS = 60
_CANDIDATES = 6


def _resized(image: Image, size: tuple[int, int]) -> Image:
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA))


def _detail(small: Image) -> Image:
    """Outlines without the long straight ones: horizons are in every game, and pipes anywhere."""
    lines = edges(small)
    level, upright = (
        cv2.morphologyEx(lines, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        for shape in ((1, 13), (13, 1))
    )
    return np.asarray(cv2.GaussianBlur(cv2.subtract(lines, cv2.max(level, upright)), (0, 0), 0.8))


def _blocks(detail: Image) -> NDArray[np.float32]:
    """[block, pixel], each less its mean."""
    rows, columns = (side // _BLOCK_PX for side in detail.shape)
    tiles = detail[: rows * _BLOCK_PX, : columns * _BLOCK_PX].astype(np.float32)
    tiles = tiles.reshape(rows, _BLOCK_PX, columns, _BLOCK_PX).swapaxes(1, 2)
    blocks: NDArray[np.float32] = tiles.reshape(rows * columns, -1)
    blocks -= blocks.mean(axis=1, keepdims=True)
    return blocks


def _goes_on(screen: Image, box: Box) -> bool:
    """Whether the scenery continues past a side, so that the box is only part of some game."""
    rows = screen[box.top : box.bottom]
    for inside, outside in ((box.left + 4, box.left - 12), (box.right - 5, box.right + 11)):
        if 0 <= outside < screen.shape[1]:
            within, beyond = rows[:, inside : inside + 1], rows[:, outside : outside + 1]
            is_plain = (difference(beyond, np.roll(beyond, len(beyond) // 3, 0)) < 8).mean() > 0.95
            if not is_plain and (difference(within, beyond) < 24).mean() > 0.7:
                return True
    return False


class Recogniser:
    def __init__(self, views: Sequence[Image]) -> None:
        self._height, self._width = views[0].shape[:2]
        self._fine_size = self._size_with(_FINE_SIDE_PX)
        self._small = [_resized(view, self._fine_size) for view in views]
        if len(views) > 2:
            self._small.append(median_image(self._small))  # Most often the bare backdrop.
        self._details = [_detail(small) for small in self._small]
        self._blocks = [_blocks(detail) for detail in self._details]

    def resembles(self, frame: Image, recent: Sequence[Image] = ()) -> bool:
        """A loose test, for a frame from where the game was a moment ago."""
        small = _resized(frame, self._fine_size)
        views = self._small + [_resized(image, self._fine_size) for image in recent]
        return any(self._shared(small, view) > 0.5 for view in views) or self.shows_game(frame)

    def shows_game(self, frame: Image) -> bool:
        return self.likeness(frame) >= _SURE

    def may_show_game(self, frame: Image) -> bool:
        """Enough for the place where it was last: all its scenery may have scrolled since."""
        return self.likeness(frame) >= _SURE / 5

    def likeness(self, frame: Image) -> float:
        small = _resized(frame, self._fine_size)
        return max(self._likeness(small, index) for index in range(len(self._small)))

    def locate(self, screen: Image) -> Box | None:
        candidates = sorted(self._candidates(screen), reverse=True)[:_CANDIDATES]
        found = [self._refined(screen, box, index) for _, index, box in candidates]
        whole = [(likeness, box) for likeness, box in found if not _goes_on(screen, box)]
        likeness, box = max(whole, default=(0.0, None))
        return box if likeness >= _SURE else None

    def _size_with(self, side: float) -> tuple[int, int]:
        scale = side / (self._width * self._height) ** 0.5
        return max(round(self._width * scale), 4), max(round(self._height * scale), 4)

    @staticmethod
    def _shared(small: Image, view: Image) -> float:
        return float((difference(small, view) < _SAME_COLOURS).mean())

    def _likeness(self, small: Image, index: int) -> float:
        """The share of the view's detailed blocks that are there. Pipes and sky hide the rest."""
        same_colours = difference(small, self._small[index]) < _SAME_COLOURS
        # Many games share their art, but not the heights of their sky and ground.
        if (same_colours.mean(axis=1) > 0.25).mean() < _SAME_ROWS:
            return 0.0
        known, seen = self._blocks[index], _blocks(_detail(small))
        sizes = np.linalg.norm(known, axis=1)
        detailed = sizes > 14 * _BLOCK_PX
        alike = (known * seen).sum(axis=1) > 0.8 * sizes * np.linalg.norm(seen, axis=1)
        share = (detailed & alike).sum() / (min(detailed.sum(), _ENOUGH_BLOCKS) + 4)
        return float(share * min(same_colours.mean() + 0.3, 1))

    def _candidates(self, screen: Image) -> Iterator[tuple[float, int, Box]]:
        """The two best places for each view."""
        size = self._size_with(_COARSE_SIDE_PX)
        templates = [cv2.cvtColor(_resized(v, size), cv2.COLOR_BGRA2BGR) for v in self._small]
        height, width = screen.shape[:2]
        half = cv2.cvtColor(_resized(screen, (width // 2, height // 2)), cv2.COLOR_BGRA2BGR)
        pyramid: list[Image] = [np.asarray(half)]
        while min(pyramid[-1].shape[:2]) > 64:
            pyramid.append(np.asarray(cv2.pyrDown(pyramid[-1])))
        found: list[list[tuple[float, int, Box]]] = [[] for _ in templates]
        for scale in _SCALES:
            full = round(self._width * scale), round(self._height * scale)
            shape = round(width * size[0] / full[0]), round(height * size[1] / full[1])
            if shape[0] < size[0] or shape[1] < size[1] or min(full) < 100:
                continue
            source = [level for level in pyramid if level.shape[1] >= 1.5 * shape[0]] or pyramid[:1]
            small = _resized(source[-1], shape)
            for index, template in enumerate(templates):
                scores = cv2.matchTemplate(small, template, cv2.TM_CCOEFF_NORMED)
                _, score, _, (x, y) = cv2.minMaxLoc(scores)
                box = Box(round(x * width / shape[0]), round(y * height / shape[1]), *full)
                found[index].append((score, index, box))
        for places in found:
            yield from (place for place in sorted(places, reverse=True)[:2] if place[0] > 0.5)

    def _refined(self, screen: Image, box: Box, index: int) -> tuple[float, Box]:
        """Closes in on the scale, finding the best shift for each one that it tries."""
        best = (-1.0, box)
        for reach, steps in ((0.06, 7), (0.012, 7)):
            around = best[1]
            for factor in 1 + np.linspace(-reach, reach, steps):
                best = max(best, self._shifted(screen, around, factor, index))
        # Browsers zoom in round steps, and most often not at all.
        box = best[1]
        zoom = box.width / self._width
        round_zoom = round(zoom * 20) / 20
        if abs(round_zoom / zoom - 1) < 0.006:
            box = self._shifted(screen, box, round_zoom / zoom, index)[1]
        bounds = Box(0, 0, screen.shape[1], screen.shape[0])
        nudged = (
            box._replace(left=box.left + right, top=box.top + down)
            for right, down in product((-2, -1, 0, 1, 2), repeat=2)
        )
        return max(
            (
                (self._likeness(_resized(screen[place.slices], self._fine_size), index), place)
                for place in nudged
                if bounds.overlap(place) == place
            ),
            default=(0.0, box),
        )

    def _shifted(self, screen: Image, box: Box, factor: float, index: int) -> tuple[float, Box]:
        width = round(box.width * factor)
        height = round(width * self._height / self._width)
        margin = round(0.08 * max(width, height))
        x, y = box.centre
        wide = Box(x - width // 2 - margin, y - height // 2 - margin, width, height)
        wide = wide._replace(width=width + 2 * margin, height=height + 2 * margin)
        wide = wide.overlap(Box(0, 0, screen.shape[1], screen.shape[0]))
        if wide.width < width or wide.height < height:
            return -1.0, box
        fine_width, fine_height = self._fine_size
        size = round(wide.width * fine_width / width), round(wide.height * fine_height / height)
        small = _resized(screen[wide.slices], size)
        scores = cv2.matchTemplate(_detail(small), self._details[index], cv2.TM_CCOEFF_NORMED)
        _, score, _, (x, y) = cv2.minMaxLoc(scores)
        left, top = round(x * wide.width / size[0]), round(y * wide.height / size[1])
        return score, Box(wide.left + left, wide.top + top, width, height)
