"""Where the bot believes the bird to be on the curve of its last flap.

A Kalman filter over the height and the flap's age. A press moves the belief to the new curve at
once, traced back to a negative age. Frames are ignored until that flap has surely begun; the
next few then show how late it really was.
"""

from typing import NamedTuple

from evolution.compiling import inlined
from evolution.lanes import Floats, Lanes, Mask, load, most, spread, store, where
from twin.rules import TICK_JITTER_FRAMES, Rules, drop, fall_speed

_UNKNOWN_VARIANCE = 1e9
_SURPRISE_SIGMAS = 4.0
_AGE_DRIFT_PER_S = 1e-4
"""The variance that a gravity a few percent off adds to the age."""


class Belief(NamedTuple):
    y: Lanes
    age_s: Lanes
    since_press_s: Lanes
    y_variance: Lanes
    covariance: Lanes
    age_variance: Lanes


BELIEF_ROWS = len(Belief._fields)


@inlined
def no_belief(rules: Rules) -> Belief:
    return Belief(
        spread(rules.middle),
        spread(rules.apex_s),
        spread(1e3),
        spread(_UNKNOWN_VARIANCE),
        spread(0.0),
        spread((0.3 * rules.period_s) ** 2),
    )


@inlined
def waited(rules: Rules, belief: Belief, seconds: float) -> Belief:
    age_s = belief.age_s + seconds
    slope = fall_speed(rules, age_s) - fall_speed(rules, belief.age_s)
    covariance = belief.covariance + slope * belief.age_variance
    drift = 6 * rules.height_variance * abs(seconds)
    return Belief(
        belief.y + drop(rules, age_s) - drop(rules, belief.age_s),
        age_s,
        belief.since_press_s + seconds,
        belief.y_variance + slope * (belief.covariance + covariance) + drift,
        covariance,
        belief.age_variance + _AGE_DRIFT_PER_S * abs(seconds),
    )


@inlined
def observed(rules: Rules, belief: Belief, bird_y: Lanes) -> Belief:
    settled = belief.since_press_s >= rules.late_delay_s + rules.lift_s
    trusted = settled | (belief.y_variance > _UNKNOWN_VARIANCE / 2)
    error = bird_y - belief.y
    blur = fall_speed(rules, belief.age_s) * (0.6 * TICK_JITTER_FRAMES * rules.frame_s)
    noise = blur * blur + rules.height_variance
    # A press that the game ignored, or a bump on the ceiling: learn height and speed afresh.
    surprised = settled & (error * error > (belief.y_variance + noise) * _SURPRISE_SIGMAS**2)
    y_variance = belief.y_variance + where(surprised, error * error, 0.0)
    age_variance = where(surprised, (0.3 * rules.period_s) ** 2, belief.age_variance)
    covariance = where(surprised, 0.0, belief.covariance)
    weight = where(trusted, 1.0 / (y_variance + noise), 0.0)
    kept = where(trusted, noise * weight, 1.0)
    age_s = belief.age_s + covariance * weight * error
    return Belief(
        belief.y + y_variance * weight * error,
        where(settled, most(age_s, rules.lift_s), age_s),
        belief.since_press_s,
        y_variance * kept,
        covariance * kept,
        most(age_variance - covariance * covariance * weight, 0.0),
    )


@inlined
def flap_origin(rules: Rules, belief: Belief) -> Lanes:
    """The `y` at which the curve of the last flap began."""
    return belief.y - drop(rules, belief.age_s)


@inlined
def after_press(rules: Rules, belief: Belief, pressing: Mask) -> Belief:
    old_age_s, age_s = belief.age_s + rules.delay_s, spread(-rules.delay_s)
    y = flap_origin(rules, belief) + drop(rules, old_age_s) + drop(rules, age_s)
    kick = fall_speed(rules, old_age_s) - fall_speed(rules, age_s)
    return Belief(
        where(pressing, y, belief.y),
        where(pressing, age_s, belief.age_s),
        where(pressing, 0.0, belief.since_press_s),
        belief.y_variance + where(pressing, kick * kick * rules.delay_variance, 0.0),
        where(pressing, kick * -rules.delay_variance, belief.covariance),
        where(pressing, rules.delay_variance, belief.age_variance),
    )


@inlined
def load_belief(rows: Floats) -> Belief:
    return Belief(
        load(rows, 0), load(rows, 1), load(rows, 2), load(rows, 3), load(rows, 4), load(rows, 5)
    )


@inlined
def store_belief(rows: Floats, belief: Belief) -> None:
    for row in range(BELIEF_ROWS):
        store(rows, row, belief[row])
