"""Finds the bird in its column by a colour mask."""

import numpy as np
from numpy.typing import NDArray

from records.calibration import BirdLook
from records.devices import Image
from vision.pixels import CODE_COUNT, Mask, code_colours, colour_codes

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


class BirdFinder:
    def __init__(self, look: BirdLook) -> None:
        self.look = look
        self._table = colour_table(look.colours, look.scenery).astype(np.uint8)
        reach = round(0.75 * max(look.width, look.height))
        self._columns = slice(max(look.x - reach, 0), look.x + reach)
        # Tall enough for a bird that dives head first.
        self._window = np.ones(2 * round(0.55 * max(look.width, look.height)) + 1)
        self._last_y: float | None = None

    def mask(self, frame: Image) -> Image:
        return self._table.take(colour_codes(frame[:, self._columns]))

    def find(self, frame: Image) -> float | None:
        """The `y` of the bird's middle. Of two likely blobs, the one nearer its last place wins."""
        rows = self.mask(frame).sum(axis=1, dtype=np.uint16)
        shares = np.convolve(rows, self._window, "same") / self.look.pixels
        scores = np.where(shares > _MOST_SHARE, 0, np.minimum(shares, 1) + shares / 100)
        scores[shares < _LEAST_SHARE] = 0
        size = len(self._window)
        if self._last_y is not None:
            scores /= 1 + np.abs(np.arange(len(scores)) - self._last_y) / (4 * size)
        y = float(scores.argmax())
        if not scores[int(y)]:
            return None
        for _ in range(3):
            top = max(round(y) - size // 2, 0)
            part = rows[top : round(y) + size // 2 + 1]
            y = top + float(part @ np.arange(len(part))) / max(int(part.sum()), 1)
        if shares[min(round(y), len(shares) - 1)] > _MOST_SHARE:
            return None
        self._last_y = y
        return y + 0.5 + self.look.middle_offset
