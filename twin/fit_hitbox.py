"""Corrects the hitbox by where the bird died, and where it lived."""

from collections.abc import Sequence

from records.flight import Ending, Flight
from records.model import Course, Flap, Hitbox

_LAST_MOMENT_S = 0.05
"""The frame that shows a crash may be any of these."""
_SURELY_ALIVE_S = 0.5
_STEP_SHARE = 0.15
_FARTHEST_STEPS = 4
_SLACK_PX = 1.0


def fit_hitbox(flights: Sequence[Flight], guess: Hitbox, course: Course, flap: Flap) -> Hitbox:
    """One frame's height can be wrong, so it changes only a step at a time."""
    height = guess.above + guess.below
    # A bird's hitbox may change as it turns, so room is won back only where it is badly needed.
    if 0.9 * course.gap < height + flap.rise:
        above, below = _closest_passes(flights, course)
        least_above, least_below = (side - 0.05 * height for side in (guess.above, guess.below))
        above, below = max(above, least_above), max(below, least_below)
        news = {"above": min(guess.above, above), "below": min(guess.below, below)}
        guess = guess.model_copy(update=news)
    return _reaching(flights[-1], guess, course, _STEP_SHARE * height) if flights else guess


def _closest_passes(flights: Sequence[Flight], course: Course) -> tuple[float, float]:
    above = below = course.gap
    for flight in flights:
        for scene in flight.scenes:
            if flight.ending.is_death and scene.time_s > flight.scenes[-1].time_s - _SURELY_ALIVE_S:
                break
            for _, distance, top, bottom, _ in scene.pipes[:2]:
                y = scene.bird_y
                if y is not None and -course.pipe_width < distance < 0 and top < y < bottom:
                    above, below = min(above, y - top), min(below, bottom - y)
    return above, below


def _reaching(flight: Flight, hitbox: Hitbox, course: Course, step: float) -> Hitbox:
    """Grown towards the pipe that ended this flight, where the bird came closest to it."""
    if flight.ending not in (Ending.TOP_PIPE, Ending.BOTTOM_PIPE):
        return hitbox
    shortfalls = []
    for time_s, y, pipes, _ in flight.scenes[-8:]:
        if y is None or time_s < flight.scenes[-1].time_s - _LAST_MOMENT_S:
            continue
        for _, distance, top, bottom, _ in pipes[:2]:
            reach = (
                {"above": y - top} if flight.ending is Ending.TOP_PIPE else {"below": bottom - y}
            )
            reach |= {"ahead": distance, "behind": -distance - course.pipe_width}
            shortfalls.append({side: far - getattr(hitbox, side) for side, far in reach.items()})
    closest = min(shortfalls, key=lambda each: max(each.values()), default={})
    if max(closest.values(), default=0) > _FARTHEST_STEPS * step:
        return hitbox
    grown = {
        side: getattr(hitbox, side) + min(short + _SLACK_PX, step)
        for side, short in closest.items()
        if short > 0
    }
    return hitbox.model_copy(update=grown)
