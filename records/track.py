"""The bird's height over time, and where in it the flaps are."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from records.flight import Flight
from records.scene import Scene

Series = NDArray[np.float64]

KICK_SPAN_S = 0.07
LONGEST_DELAY_S = 0.28
LEAST_KICK_PX = 4.0
_LONGEST_HOLE_S = 0.12


class Answer(NamedTuple):
    """A flap that followed a press."""

    delay_s: float
    kick: float
    """How much higher the bird was after `KICK_SPAN_S` than if it had gone straight on."""


class Track(NamedTuple):
    times_s: Series
    heights: Series
    """`y`, which grows downwards."""

    @classmethod
    def of(cls, scenes: Iterable[Scene]) -> Track:
        seen = [(scene.time_s, scene.bird_y) for scene in scenes if scene.bird_y is not None]
        return cls(*np.array(seen, np.float64).reshape(-1, 2).T)

    def at(self, times_s: Series) -> Series:
        """NaN where the bird was not in sight."""
        if len(self.times_s) < 2:
            return np.full(len(times_s), np.nan)
        heights = np.interp(times_s, self.times_s, self.heights, left=np.nan, right=np.nan)
        after = np.searchsorted(self.times_s, times_s).clip(1, len(self.times_s) - 1)
        holes = self.times_s[after] - self.times_s[after - 1] > _LONGEST_HOLE_S
        return np.where(holes & (self.times_s[after] != times_s), np.nan, heights)

    def kicks(self, part: slice = slice(None)) -> tuple[Series, Series]:
        """For each sample, the sudden turn upwards and the rise that follows. 0 if unknown."""
        times_s, heights = self.times_s[part], self.heights[part]
        rises = heights - self.at(times_s + KICK_SPAN_S)
        kicks = rises + heights - self.at(times_s - KICK_SPAN_S)
        return np.nan_to_num(kicks), np.nan_to_num(rises)

    def answer(self, press_s: float, least_kick: float) -> Answer | None:
        part = slice(*np.searchsorted(self.times_s, [press_s - 0.045, press_s + LONGEST_DELAY_S]))
        kicks, rises = self.kicks(part)
        # A kick that is already fading belongs to an earlier press.
        kicks[np.logical_and.accumulate(np.diff(kicks, prepend=np.inf) < -0.1 * kicks)] = 0
        kicks[rises < least_kick / 2] = 0
        if not kicks.size or kicks.max() < least_kick:
            return None
        # The next press's flap may come within the same stretch of time.
        first = int((kicks >= 0.5 * kicks.max()).argmax())
        times_s = self.times_s[part]
        kicks[times_s > times_s[first] + 1.3 * KICK_SPAN_S] = 0
        # A bird that jumps has the same kick for a whole span, and its flap is at the end of that.
        last = np.flatnonzero(kicks >= 0.88 * kicks.max())[-1]
        return Answer(float(times_s[last] - press_s), float(kicks.max()))


def rough_delays(flight: Flight) -> list[float]:
    """To within a frame, and quick enough to take while the bird flies."""
    track = Track.of(flight.scenes)
    answers = (track.answer(press_s, LEAST_KICK_PX) for press_s in flight.presses_s)
    return [answer.delay_s for answer in answers if answer]
