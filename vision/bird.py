"""Finds the bird in its column by a colour mask."""

import math

import numpy as np
from numpy.typing import NDArray

from evolution.compiling import inlined, kernel
from records.calibration import BirdLook
from records.devices import Image
from vision.pixels import CODE_COUNT, Codes, Mask, code_colours, colour_codes

COLOUR_REACH = 40
"""How far a colour may drift, as a distance in RGB, and still be the bird's."""
_LEAST_SHARE, _MOST_SHARE = 0.25, 3.0


def colour_table(colours: tuple[str, ...], scenery: tuple[str, ...]) -> Mask:
    """For each colour code, whether it is near one of the bird's and nearer than to scenery."""
    everything = code_colours(np.arange(CODE_COUNT)).astype(np.float32)
    to_bird = _distances(everything, colours)
    table = to_bird <= COLOUR_REACH
    if scenery:
        table[table] = to_bird[table] < _distances(everything[table], scenery)
    return table


def _distances(points: NDArray[np.float32], palette: tuple[str, ...]) -> NDArray[np.float32]:
    known = np.array([list(bytes.fromhex(colour[1:])) for colour in palette], np.float32)
    squares = ((known**2).sum(axis=1) - 2 * points @ known.T).min(axis=1) + (points**2).sum(axis=1)
    distances: NDArray[np.float32] = np.sqrt(squares.clip(0))
    return distances


@inlined
def _count_around(sums: NDArray[np.int64], row: int, half: int) -> int:
    count: int = sums[min(row + half + 1, len(sums) - 1)] - sums[max(row - half, 0)]
    return count


@kernel
def _middle_of_blob(
    codes: Codes, table: Image, sums: NDArray[np.int64], half: int, pixels: float, last_y: float
) -> float:
    """The middle of the likeliest blob that is `2 * half + 1` rows tall at most, or NaN."""
    height = len(codes)
    for row in range(height):
        count = 0
        for code in codes[row]:
            count += table[code]
        sums[row + 1] = sums[row] + count
    y, best = math.nan, 0.0
    for row in range(height):
        share = _count_around(sums, row, half) / pixels
        distance = abs(row - last_y) if last_y >= 0 else 0.0
        score = (min(share, 1.0) + share / 100) / (1 + distance / (8 * half + 4))
        if _LEAST_SHARE <= share <= _MOST_SHARE and score > best:
            y, best = float(row), score
    if not best:
        return math.nan
    for _ in range(3):
        middle, moment = round(y), 0
        for row in range(max(middle - half, 0), min(middle + half + 1, height)):
            moment += row * (sums[row + 1] - sums[row])
        y = moment / max(_count_around(sums, middle, half), 1)
    return math.nan if _count_around(sums, round(y), half) / pixels > _MOST_SHARE else y


class BirdFinder:
    def __init__(self, look: BirdLook) -> None:
        self.look = look
        self._table = colour_table(look.colours, look.scenery).astype(np.uint8)
        reach = round(0.75 * max(look.width, look.height))
        self._columns = slice(max(look.x - reach, 0), look.x + reach)
        # Tall enough for a bird that dives head first.
        self._half = round(0.55 * max(look.width, look.height))
        self._last_y = -1.0
        self._locate(np.zeros((2, 2), np.uint16))  # Compiles now, and not in flight.

    def find(self, frame: Image) -> float | None:
        """The `y` of the bird's middle. Of two likely blobs, the one nearer its last place wins."""
        y = self._locate(colour_codes(frame[:, self._columns]))
        if math.isnan(y):
            return None
        self._last_y = y
        return y + 0.5 + self.look.middle_offset

    def _locate(self, codes: Codes) -> float:
        sums, pixels = np.zeros(len(codes) + 1, np.int64), float(self.look.pixels)
        return _middle_of_blob(codes, self._table, sums, self._half, pixels, self._last_y)
