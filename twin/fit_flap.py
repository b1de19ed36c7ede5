"""Fits the flap's curve, and the delay of each press, to the heights in flight logs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares
from scipy.sparse import lil_matrix

from records.flight import Flight
from records.model import Flap, drop
from records.track import LEAST_KICK_PX, Series, Track

LEAST_FLAPS = 5
NO_LIMIT = 1e4
"""A fall speed that no bird reaches."""
_MOST_FLAPS = 60
_QUICK_RISE_S = 0.22
_STEADY_FALL_S = 0.15
_JOIN_WEIGHT = 2.0
_CLEARLY_BETTER = 0.8
_SPEED, _GRAVITY, _MAX_FALL, _LIFT, _LIFT_S = range(5)
_LOWEST = np.array([-NO_LIMIT, 20, 20, 0, 0.008])
_HIGHEST = np.array([NO_LIMIT, 3e4, NO_LIMIT, 2000, 0.5])


class FlapFit(NamedTuple):
    flap: Flap
    delays_s: Series
    noise: float
    points: Series
    """For each frame, the time since its flap began and how far the bird was below its start."""


class _Arc(NamedTuple):
    """One flap, up to the next."""

    press_s: float
    start_s: float
    track: Track
    follows: bool
    """Whether it starts where the arc before it ends."""


def fit_flap(
    flights: Sequence[Flight], highest_y: float = -np.inf, least_flaps: int = LEAST_FLAPS
) -> FlapFit | None:
    """Arcs that rise past `highest_y` may have met the ceiling, and are left out."""
    arcs = [arc for flight in flights for arc in _arcs(flight, highest_y)][-_MOST_FLAPS:]
    if len(arcs) < least_flaps:
        return None
    problem = _Problem(arcs)
    rise = float(np.median([arc.track.heights[0] - arc.track.heights.min() for arc in arcs]))
    apex_s = float(np.median([a.track.times_s[a.track.heights.argmin()] - a.start_s for a in arcs]))
    rise, apex_s = max(rise, 2.0), max(apex_s, 0.01)
    fastest = max(float(np.quantile([_last_speed(arc.track) for arc in arcs], 0.9)), 20)
    free = [_SPEED, _GRAVITY]
    best = problem.solve(
        np.array([2 * rise / apex_s, 2 * rise / apex_s**2, NO_LIMIT, 0, 0.01]), free
    )
    # A richer curve must earn its extra numbers.
    if apex_s < _QUICK_RISE_S:
        lifted = [_SPEED, _GRAVITY, _LIFT, _LIFT_S]
        rival = problem.solve(np.array([-fastest / 3, fastest, NO_LIMIT, rise, apex_s]), lifted)
        if rival.cost < _CLEARLY_BETTER * best.cost:
            best, free = rival, lifted
    limited = best.curve.copy()
    limited[_MAX_FALL] = 0.9 * fastest
    rival = problem.solve(limited, [*free, _MAX_FALL])
    speed, gravity, max_fall = rival.curve[:_LIFT]
    # A bird that dips its head seems to slow down too, but not for long.
    steady_s = [np.ptp(arc.track.times_s) - (max_fall + speed) / gravity for arc in arcs]
    if rival.cost < 0.95 * best.cost and sum(np.array(steady_s) > _STEADY_FALL_S) >= 2:
        best = rival
    flap = Flap(**dict(zip(Flap.model_fields, best.curve.tolist(), strict=True)))
    # Where two arcs meet, the delay is known to much better than a frame.
    delays_s = best.delays_s[problem.follows] if problem.follows.sum() >= 3 else best.delays_s
    return FlapFit(flap, delays_s, best.noise, best.points)


def _last_speed(track: Track) -> float:
    back = min(5, len(track.times_s))
    return float(np.polyfit(track.times_s[-back:] - track.times_s[0], track.heights[-back:], 1)[0])


def _arcs(flight: Flight, highest_y: float) -> list[_Arc]:
    track, presses_s = Track.of(flight.scenes), flight.presses_s
    answers = [track.answer(press_s, LEAST_KICK_PX) for press_s in presses_s]
    usual_s = float(np.median([answer.delay_s for answer in answers if answer] or [0]))
    # A press whose own flap did not show can be credited with the next one's.
    starts_s = [
        press_s + answer.delay_s if answer and abs(answer.delay_s - usual_s) < 0.08 else None
        for press_s, answer in zip(presses_s, answers, strict=True)
    ]
    # The frames before a death may show the crash.
    last_s = track.times_s[-1] - 0.1 * flight.ending.is_death if len(track.times_s) else 0.0
    ends_s = [start_s or at_s for start_s, at_s in zip(starts_s, presses_s, strict=True)]
    arcs, follows = [], False
    for press_s, start_s, end_s in zip(presses_s, starts_s, [*ends_s, last_s][1:], strict=True):
        part = slice(*np.searchsorted(track.times_s, [start_s or end_s, min(end_s, last_s)]))
        piece = Track(track.times_s[part], track.heights[part])
        usable = start_s is not None and len(piece.heights) >= 4 and piece.heights.min() > highest_y
        if start_s is not None and usable:
            arcs.append(_Arc(press_s, start_s, piece, follows))
        follows = usable
    return arcs


class _Solution(NamedTuple):
    curve: Series
    delays_s: Series
    cost: float
    noise: float
    points: Series


class _Problem:
    """The unknowns are the curve, and the delay and starting height of each arc."""

    def __init__(self, arcs: list[_Arc]) -> None:
        self.follows = np.array([False] + [arc.follows for arc in arcs[1:]])
        self._presses_s = np.array([arc.press_s for arc in arcs])
        self._delays_s = np.array([arc.start_s for arc in arcs]) - self._presses_s
        self._origins = np.array([arc.track.heights[0] for arc in arcs])
        self._times_s = np.concatenate([arc.track.times_s for arc in arcs])
        self._heights = np.concatenate([arc.track.heights for arc in arcs])
        self._owners = np.repeat(np.arange(len(arcs)), [len(arc.track.heights) for arc in arcs])
        self._joins = np.flatnonzero(self.follows)

    def solve(self, guess: Series, free: list[int]) -> _Solution:
        count, guess = len(self._presses_s), guess.clip(_LOWEST, _HIGHEST)

        def unpack(unknowns: Series) -> tuple[Series, Series, Series]:
            curve = guess.copy()
            curve[free] = unknowns[2 * count :]
            return curve, unknowns[:count], unknowns[count : 2 * count]

        open_ended = np.full(2 * count, np.inf)
        result = least_squares(
            lambda unknowns: self._errors(*unpack(unknowns)),
            np.concatenate([self._delays_s, self._origins, guess[free]]),
            bounds=(np.append(-open_ended, _LOWEST[free]), np.append(open_ended, _HIGHEST[free])),
            jac_sparsity=self._sparsity(len(free)),
            x_scale="jac",
            loss="soft_l1",
            ftol=1e-4,
            max_nfev=30,
        )
        curve, delays_s, origins = unpack(result.x)
        noise = 1.48 * float(np.median(np.abs(result.fun[: len(self._heights)])))
        ages_s = self._times_s - (self._presses_s + delays_s)[self._owners]
        points = np.column_stack([ages_s, self._heights - origins[self._owners]])
        return _Solution(curve, delays_s, result.cost, noise, points[ages_s >= 0])

    def _errors(self, curve: Series, delays_s: Series, origins: Series) -> Series:
        starts_s, joins = self._presses_s + delays_s, self._joins
        # A frame near a flap belongs to whichever arc the delays now say.
        following = np.minimum(self._owners + 1, len(starts_s) - 1)
        owners = self._owners - (
            self.follows[self._owners] & (self._times_s < starts_s[self._owners])
        )
        owners = np.where(
            self.follows[following] & (self._times_s >= starts_s[following]), following, owners
        )
        heights = origins[owners] + drop(curve, self._times_s - starts_s[owners])
        reached = origins[joins - 1] + drop(curve, starts_s[joins] - starts_s[joins - 1])
        return np.concatenate(
            [
                heights - self._heights,
                _JOIN_WEIGHT * (reached - origins[joins]),
                5 * (delays_s - self._delays_s),
            ]
        )

    def _sparsity(self, curve_unknowns: int) -> lil_matrix:
        count = len(self._presses_s)
        arcs = np.concatenate([self._owners, self._joins, np.arange(count)])
        near = np.abs(arcs[:, None] - np.arange(count)) <= 1
        return lil_matrix(np.hstack([near, near, np.ones((len(arcs), curve_unknowns), bool)]))
