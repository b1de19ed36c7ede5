"""Finds the bird in a recording of blind presses: the colour that keeps its x and answers them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from records.track import KICK_SPAN_S, LEAST_KICK_PX, Series, Track
from vision.pixels import Shot, colour_codes, sample

_COARSE_SIDE_PX = 420
_COLOURS = 512
_HALF_STRIPS = 16
_DELAY_SPREAD_S = 0.035
_LEAST_TRAVEL_PX = 22
_ARC_S = 0.35


class Sighting(NamedTuple):
    """Some part of the bird, followed through a recording."""

    x: float
    track: Track
    radius: float
    from_s: float
    to_s: float
    """The stretch of time in which it surely flew."""


class Film:
    """Every frame at low resolution and with few colours, and some frames whole."""

    def __init__(self, width: int, height: int) -> None:
        self.step = max(round((width * height) ** 0.5 / _COARSE_SIDE_PX), 1)
        self.times_s: list[float] = []
        self.frames: list[NDArray[np.integer]] = []
        self.shots: list[Shot] = []

    def add(self, shot: Shot) -> None:
        if self.times_s and shot.time_s - self.times_s[-1] < 0.011:
            return
        codes = colour_codes(sample(shot.image, self.step))
        self.times_s.append(shot.time_s)
        self.frames.append((codes >> 2 & 0o7) | (codes >> 4 & 0o70) | (codes >> 6 & 0o700))
        if not self.shots or shot.time_s - self.shots[-1].time_s >= 0.09:
            self.shots.append(shot)


def find_birds(film: Film, presses_s: list[float]) -> list[Sighting]:
    """Whatever may be the bird, likeliest first."""
    if len(film.frames) < 20:
        return []
    counts, sum_y, sum_yy, sum_x = _moments(film)
    with np.errstate(invalid="ignore"):
        xs, ys = sum_x / counts, sum_y / counts
        spreads = np.sqrt(np.maximum(sum_yy / counts - ys**2, 0))
    height, width = film.frames[0].shape
    compact = (counts >= 4) & (spreads < 0.05 * max(height, width))
    times_s, ranked = np.array(film.times_s), []
    for blob in np.flatnonzero(compact.sum(axis=0) >= 20):
        usual = np.median(counts[compact[:, blob], blob])
        seen = compact[:, blob] & (counts[:, blob] > usual / 3) & (counts[:, blob] < usual * 3)
        x, radius = np.median(xs[seen, blob]), 2 * np.median(spreads[seen, blob]) + 1
        seen &= np.abs(xs[:, blob] - x) < radius + 2
        track = Track(times_s[seen], ys[seen, blob] * film.step)
        flaps_s = _clean_flaps(track, presses_s) or _lone_flap(track, presses_s)
        if not flaps_s:
            continue
        flying = (times_s > flaps_s[0] - 0.1) & (times_s < flaps_s[-1] + 0.1)
        # Scenery slides through the strip, and is there only for moments.
        if seen[flying].mean() < 0.6 or xs[flying & seen, blob].std() > 0.25 * radius + 1:
            continue
        x, radius = float(x * film.step), float(radius * film.step)
        sighting = Sighting(x, track, radius, flaps_s[0] - _ARC_S, flaps_s[-1] + _ARC_S)
        # A small patch that answers once more than a large one is still a worse guide.
        ranked.append(((len(flaps_s) > 2, usual * len(flaps_s)), sighting))
    return [sighting for _, sighting in sorted(ranked, key=lambda pair: pair[0], reverse=True)]


def _moments(film: Film) -> Series:
    """[moment, frame, blob], where a blob is one colour's passing pixels in one strip."""
    stride = max(len(film.frames) // 9, 1)
    samples = np.stack(film.frames[::stride], axis=-1)
    backdrop = np.sort(samples)[..., samples.shape[-1] // 2]
    width = backdrop.shape[1]
    moments = np.empty((4, len(film.frames), _COLOURS * _HALF_STRIPS))
    for index, frame in enumerate(film.frames):
        passing = np.flatnonzero(frame != backdrop)
        y, x = np.divmod(passing, width)
        blobs = frame.ravel()[passing].astype(np.intp) * _HALF_STRIPS + x * _HALF_STRIPS // width
        for moment, weights in enumerate((None, y, y * y, x)):
            moments[moment, index] = np.bincount(blobs, weights, moments.shape[2])
    halves = moments.reshape(4, len(film.frames), _COLOURS, _HALF_STRIPS)
    halves = halves[:, :, halves[0].any(axis=(0, 2))]
    # Strips overlap by half, so that one of them holds the whole bird.
    strips: Series = (halves[..., :-1] + halves[..., 1:]).reshape(4, len(film.frames), -1)
    return strips


def _clean_flaps(track: Track, presses_s: list[float]) -> list[float]:
    """When it answered presses with one delay. Nothing if it also jumps about unasked."""
    if len(track.times_s) < 20:
        return []
    found = [(at_s, track.answer(at_s, LEAST_KICK_PX)) for at_s in presses_s]
    answers = np.array([(at_s, *answer) for at_s, answer in found if answer]).reshape(-1, 3)
    if len(answers) < 2:
        return []
    at_s, delays_s, sizes = answers.T
    agreeing = np.abs(delays_s[:, None] - delays_s) <= _DELAY_SPREAD_S
    chosen = agreeing[agreeing.sum(axis=1).argmax()]
    flaps_s = (at_s + delays_s)[chosen]
    flying = (track.times_s > flaps_s[0] - 0.2) & (track.times_s < flaps_s[-1] + 0.3)
    if np.ptp(track.heights[flying]) < _LEAST_TRAVEL_PX:
        return []  # A wing that beats on a menu.
    kicks, rises = track.kicks()
    unasked = np.abs(track.times_s[:, None] - (at_s + delays_s)).min(axis=1) > 1.5 * KICK_SPAN_S
    between = unasked & (track.times_s > flaps_s[0]) & (track.times_s < flaps_s[-1])
    if between.sum() < 6:
        return []
    jumpy = (kicks > np.median(sizes[chosen]) / 2) & (rises > 0)
    # Between flaps, gravity slows the bird's rise or makes it sink.
    heavy = ((kicks < 0) | (rises < 0))[between].mean() > 0.6
    roughness = np.quantile(np.abs(kicks[between] - np.median(kicks[between])), 0.8)
    smooth = roughness < np.median(sizes[chosen]) * (0.3 if len(flaps_s) > 2 else 0.12)
    return list(flaps_s) if heavy and smooth and jumpy[between].mean() < 0.08 else []


def _lone_flap(track: Track, presses_s: list[float]) -> list[float]:
    """One answer is enough if it joins a long, smooth fall to a long, smooth rise."""
    for press_s in presses_s:
        answer = track.answer(press_s, 5 * LEAST_KICK_PX)
        if answer is None or answer.delay_s > 0.15:
            continue
        flap_s = press_s + answer.delay_s
        fall, rise = (track.at(flap_s + np.linspace(0.04, _ARC_S, 12) * way) for way in (-1, 1))
        # Both are read away from the flap, so both should climb at every step.
        steps = -np.diff([fall, rise])
        travels = steps.sum(axis=1)
        steady = (steps > -1).all() and (steps.max(axis=1) < 0.25 * travels).all()
        if steady and (travels > 1.5 * _LEAST_TRAVEL_PX).all():
            return [flap_s]
    return []
