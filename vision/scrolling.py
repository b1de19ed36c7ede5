"""Finds how fast things scroll, and joins frames into one picture of the scrolling world."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from records.devices import Image
from records.track import Series
from vision.pixels import Shot, bridged, difference, runs

_SPEEDS = np.geomspace(25, 1800, 430)
_LEAST_SUPPORT = 0.12
"""Of the best speed's. Far higher speeds get less, from one pipe meeting the place of another."""
_LEAST_VISITS = 4
_BASELINE_SHOTS = 3


class Panorama(NamedTuple):
    """What scrolls at the chosen speed is sharp. All else is smeared into level bands."""

    image: Image
    unrest: NDArray[np.float32]
    """How much each pixel varied from frame to frame."""
    speed: float


def moving_columns(shots: list[Shot], left: int, least_rows: float) -> slice | None:
    """The widest stretch to the right of `left` through which something tall has passed."""
    frames = [shot.image for shot in shots[:: len(shots) // 16 + 1]]
    changes = [(difference(frame, frames[-1]) > 24).sum(axis=0) for frame in frames[:-1]]
    busy = np.max(changes, axis=0)
    busy[:left] = 0
    stretches = runs(bridged(busy > max(least_rows, 0.4 * busy.max()), len(busy) / 10))
    return slice(*max(stretches, key=lambda run: run[1] - run[0])) if stretches else None


def edge_profiles(shots: list[Shot]) -> Series:
    """[shot, x]: the length of the upright edges that are there only for a moment."""
    tall = np.ones((15, 1), np.uint8)
    profiles = []
    for shot in shots:
        steps = (difference(shot.image[:, 2:], shot.image[:, :-2]) > 20).astype(np.uint8)
        profiles.append(cv2.erode(steps, tall).sum(axis=0))
    lengths = np.array(profiles, np.float64)
    passing: Series = np.maximum(lengths - np.median(lengths, axis=0), 0)
    return passing


def likely_speeds(times_s: Series, profiles: Series) -> list[float]:
    """Speeds to the left at which edges meet again, the best supported first."""
    width = profiles.shape[1]
    soft = cv2.GaussianBlur(profiles, (0, 1), sigmaX=2, sigmaY=1e-3)
    spectra = np.fft.rfft(soft - soft.mean(axis=1, keepdims=True), 2 * width)
    support = np.zeros(len(_SPEEDS))
    for step in (1, 2, 3, 5):
        overlaps = np.fft.irfft(spectra[:-step] * spectra[step:].conj())[:, :width]
        for overlap, seconds in zip(overlaps, times_s[step:] - times_s[:-step], strict=True):
            support += np.interp(_SPEEDS * seconds, np.arange(width), overlap, right=0)
    support[support < np.maximum(np.roll(support, 1), np.roll(support, -1))] = 0
    speeds: list[float] = []
    least = max(_LEAST_SUPPORT * support.max(), 0)
    while len(speeds) < 4 and support.max() > least:
        speeds.append(float(_SPEEDS[support.argmax()]))
        support[np.abs(np.log(_SPEEDS / speeds[-1])) < 0.2] = 0
    return speeds


def join(shots: list[Shot], profiles: Series, speed: float) -> Panorama | None:
    shifts = _shifts(np.array([shot.time_s for shot in shots]), profiles, speed)
    if len(shifts) < _LEAST_VISITS + 1:
        return None
    height, width = shots[0].image.shape[:2]
    first, span = min(shifts.values()), max(shifts.values()) - min(shifts.values())
    sums = np.zeros((2, height, width + span, 4), np.float32)
    visits = np.zeros(width + span, np.float32)
    for index, shift in shifts.items():
        columns = slice(shift - first, shift - first + width)
        cv2.accumulate(shots[index].image, sums[0, :, columns])
        cv2.accumulateSquare(shots[index].image, sums[1, :, columns])
        visits[columns] += 1
    seen = visits >= _LEAST_VISITS
    if not seen.any() or span == 0:
        return None
    columns = slice(int(seen.argmax()), len(seen) - int(seen[::-1].argmax()))
    means, squares = sums[:, :, columns] / np.maximum(visits[columns, None], 1)
    unrest = np.sqrt(np.maximum(squares - means**2, 0)[..., :3].mean(axis=2))
    times_s = [shots[index].time_s for index in shifts]
    measured = float(np.polyfit(times_s, list(shifts.values()), 1)[0])
    return Panorama(means.round().astype(np.uint8), unrest, measured)


def _shifts(times_s: Series, profiles: Series, speed: float) -> dict[int, int]:
    """How far the world had scrolled in each shot, for the shots that agree with the speed."""
    best: dict[int, int] = {}
    for anchor in {len(times_s) // 2, 3 * len(times_s) // 4, len(times_s) - 2}:
        shifts = {anchor: 0}
        for direction in (-1, 1):
            chain, misses = [anchor], 0
            for index in range(
                anchor + direction, len(times_s) if direction > 0 else -1, direction
            ):
                # Over a longer stretch, things at other speeds fall out of step.
                base = chain[max(len(chain) - _BASELINE_SHOTS, 0)]
                expected = speed * abs(times_s[index] - times_s[base])
                earlier, later = profiles[min(index, base)], profiles[max(index, base)]
                slack = min(0.02 * speed + 0.03 * expected, 0.28 * expected) + 1
                step = _step(earlier, later, expected, slack)
                if step is not None:
                    shifts[index], misses = shifts[base] + direction * step, 0
                    chain.append(index)
                elif (misses := misses + 1) > 2:
                    break
        best = max(best, shifts, key=len)
    return best


def _step(earlier: Series, later: Series, expected: float, slack: float) -> int | None:
    steps = range(max(round(expected - slack), 1), min(round(expected + slack) + 1, len(later)))
    overlaps = [float(earlier[step:] @ later[:-step]) for step in steps]
    energy = float(np.linalg.norm(earlier) * np.linalg.norm(later))
    if not overlaps or max(overlaps) <= max(0.2 * energy, 0.9 * float(earlier @ later)):
        return None
    return steps[int(np.argmax(overlaps))]
