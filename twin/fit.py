"""From flight logs to a model. What the logs do not show stays as it was."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from records.flight import Flight
from records.model import Course, Model, Timing
from records.track import Series
from twin.fit_flap import FlapFit, fit_flap
from twin.fit_hitbox import fit_hitbox

_DELAY_STEPS = 31
_ENOUGH_GAPS = 25
_LEAST_STALLS_PER_S = 0.02


def fit_model(flights: Sequence[Flight], guess: Model) -> Model:
    return model_from(fit_free_flaps(flights, guess), flights, guess)


def fit_free_flaps(flights: Sequence[Flight], guess: Model) -> FlapFit | None:
    """Those that stayed clear of the ceiling."""
    return fit_flap(flights, guess.course.ceiling + guess.hitbox.above + 3)


def model_from(fit: FlapFit | None, flights: Sequence[Flight], guess: Model) -> Model:
    flap, timing, noise = guess.flap, guess.timing, guess.noise
    if fit:
        flap, timing, noise = fit.flap, fit_timing(flights, fit.delays_s), max(fit.noise, 0.3)
    course = _fit_course(flights, guess.course)
    hitbox = fit_hitbox(flights, guess.hitbox, course, flap)
    return Model(flap=flap, hitbox=hitbox, course=course, timing=timing, noise=noise)


def fit_timing(flights: Sequence[Flight], delays_s: Series) -> Timing:
    pairs = [pair for flight in flights for pair in pairwise(flight.scenes)]
    steps_s = np.array([later.time_s - earlier.time_s for earlier, later in pairs])
    frame_s = float(np.clip(np.median(steps_s), 0.002, 0.2))
    # With no pipe in sight, a bird at the top of its arc leaves the frame unchanged.
    scrolling = steps_s[[bool(earlier.pipes) for earlier, _ in pairs]]
    lost_s = scrolling[scrolling > 1.7 * frame_s] - frame_s
    usual_s = np.quantile(delays_s, np.linspace(0.02, 0.98, _DELAY_STEPS))
    # A few dozen presses seldom include the late one that will come some day.
    all_delays_s = np.append(usual_s, usual_s[-1] + frame_s).clip(0, 2).round(4)
    return Timing(
        frame_s=frame_s,
        delays_s=tuple(all_delays_s.tolist()),
        stalls_per_s=max(len(lost_s) / max(float(scrolling.sum()), 1), _LEAST_STALLS_PER_S),
        stall_s=float(np.append(lost_s, 2 * frame_s).mean()),
    )


def _fit_course(flights: Sequence[Flight], guess: Course) -> Course:
    speeds, intervals_s, sights = [], [], []
    gaps: dict[int, tuple[float, float]] = {}
    for flight in flights:
        sightings = defaultdict(list)
        for scene in flight.scenes:
            for pipe in scene.pipes:
                if pipe.seen:
                    sightings[pipe.number].append((scene.time_s, *pipe[1:4]))
        arrivals_s = []
        for number, rows in sightings.items():
            times_s, distances, tops, bottoms = np.array(rows).T
            gaps[number] = float(np.median(tops)), float(np.median(bottoms))
            sights.append(distances[0])
            if len(rows) >= 4 and times_s[-1] - times_s[0] >= 0.4:
                slope, distance = np.polyfit(times_s - times_s[0], distances, 1)
                if slope < -1:
                    speeds.append(-slope)
                    arrivals_s.append(times_s[0] - distance / slope)
        intervals_s += np.diff(sorted(arrivals_s)).tolist()
    if not speeds:
        return guess
    speed = float(np.median(speeds[-12:]))
    tops, bottoms = np.array(list(gaps.values())).T
    ceiling, floor = min(guess.ceiling, tops.min()), max(guess.floor, bottoms.max())
    gap = float(np.quantile(bottoms - tops, 0.2))
    highest, lowest = _gap_range((tops + bottoms) / 2, guess, ceiling + gap / 2, floor - gap / 2)
    spacing = speed * float(np.quantile(intervals_s, 0.3)) if intervals_s else guess.spacing
    return Course(
        speed=speed,
        pipe_width=guess.pipe_width,
        spacing=max(spacing, 1.5 * guess.pipe_width),
        gap=gap,
        highest_gap=highest,
        lowest_gap=lowest,
        ceiling=ceiling,
        floor=floor,
        sight=max(float(np.quantile(sights, 0.75)), guess.pipe_width),
    )


def _gap_range(middles: Series, guess: Course, top: float, bottom: float) -> tuple[float, float]:
    """The next gap may well lie outside the few that have been seen."""
    count, highest, lowest = len(middles), float(middles.min()), float(middles.max())
    beyond = max((lowest - highest) / max(count - 1, 1), 0.4 * (bottom - top) / (count + 1))
    highest, lowest = highest - beyond, lowest + beyond
    if count < _ENOUGH_GAPS:
        highest, lowest = min(highest, guess.highest_gap), max(lowest, guess.lowest_gap)
    return float(np.clip(highest, top, bottom)), float(np.clip(lowest, top, bottom))
