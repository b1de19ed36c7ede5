"""Recognises a game by saved views of it, wherever it is on the screen and at any zoom."""

from collections.abc import Iterator, Sequence
from itertools import product

import cv2
import numpy as np

from records.box import Box
from records.devices import Image
from vision.pixels import difference, edges

_SCALES = 1.04 ** np.arange(-25, 26)
"""From a game calibrated at 200% and shown at 75%, to the reverse."""
_COARSE_SIDE_PX, _FINE_SIDE_PX = 36, 220
_SAME_COLOURS = 45
_SURE = 0.5
_CANDIDATES = 4


def _resized(image: Image, size: tuple[int, int]) -> Image:
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA))


def _correlation(first: Image, second: Image) -> float:
    if not first.std() or not second.std():
        return 0.0
    return float(cv2.matchTemplate(first, second, cv2.TM_CCOEFF_NORMED)[0, 0])


class Recogniser:
    def __init__(self, views: Sequence[Image]) -> None:
        self._views = views
        self._height, self._width = views[0].shape[:2]
        self._fine_size = self._size_with(_FINE_SIDE_PX)
        self._small = [_resized(view, self._fine_size) for view in views]
        self._outlines = [self._outline(small) for small in self._small]

    def resembles(self, frame: Image, recent: Sequence[Image] = ()) -> bool:
        """A loose test, for a frame from where the game was a moment ago."""
        small = _resized(frame, self._fine_size)
        views = self._small + [_resized(image, self._fine_size) for image in recent]
        return any(self._shared(small, view) > 0.5 for view in views) or self.shows_game(frame)

    def shows_game(self, frame: Image) -> bool:
        return self.likeness(frame) >= _SURE

    def likeness(self, frame: Image) -> float:
        small = _resized(frame, self._fine_size)
        return max(self._likeness(small, index) for index in range(len(self._views)))

    def locate(self, screen: Image) -> Box | None:
        candidates = sorted(self._candidates(screen), reverse=True)[:_CANDIDATES]
        found = [self._refined(screen, box, index) for _, index, box in candidates]
        likeness, box = max(found, default=(0.0, None))
        return box if likeness >= _SURE else None

    def _size_with(self, side: float) -> tuple[int, int]:
        scale = side / (self._width * self._height) ** 0.5
        return max(round(self._width * scale), 4), max(round(self._height * scale), 4)

    @staticmethod
    def _outline(small: Image) -> Image:
        """Without the level lines, which every game with a sky and a ground has."""
        lines = cv2.GaussianBlur(edges(small), (0, 0), 1).astype(np.float32)
        return np.asarray(lines - np.median(lines, axis=1, keepdims=True))

    @staticmethod
    def _shared(small: Image, view: Image) -> float:
        return float((difference(small, view) < _SAME_COLOURS).mean())

    def _likeness(self, small: Image, index: int) -> float:
        """Outlines decide. Equal colours help them, and unlike colours count against them."""
        outlines = _correlation(self._outline(small), self._outlines[index])
        return outlines + 0.8 * (self._shared(small, self._small[index]) - 0.7)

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
        scores = cv2.matchTemplate(edges(small), edges(self._small[index]), cv2.TM_CCOEFF_NORMED)
        _, score, _, (x, y) = cv2.minMaxLoc(scores)
        left, top = round(x * wide.width / size[0]), round(y * wide.height / size[1])
        return score, Box(wide.left + left, wide.top + top, width, height)
