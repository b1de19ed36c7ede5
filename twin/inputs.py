"""What a controller is told. The twin and the live pilot both run this code.

No input has a unit: heights are in rooms or gaps and times in flap periods, so a controller
carries over to another zoom, speed or delay.
"""

from typing import NamedTuple

from evolution.compiling import inlined
from evolution.lanes import Lanes, least, most, spread
from twin.belief import Belief, flap_origin
from twin.rules import Rules, drop, fall_speed

HORIZON_PERIODS = 2.0
"""A pipe that is farther off than this looks the same as one at this distance."""


class View(NamedTuple):
    """The pipe to be passed next."""

    distance: Lanes
    gap_top: Lanes
    gap_bottom: Lanes
    next_middle: Lanes
    """The middle of the gap after it."""


class Forecast(NamedTuple):
    """Forecasts are for the moment at which a press made now would take effect."""

    depth: Lanes
    """Below the height from which level flight is centred in the gap."""
    fall_speed: Lanes
    flap_top_margin: Lanes
    """How far a flap would keep the bird from the top pipe."""
    flap_entry_margin: Lanes
    """How far above the bottom pipe a flap would bring the bird in."""
    flap_exit_margin: Lanes
    glide_entry_margin: Lanes
    """The same without a flap."""
    glide_exit_margin: Lanes
    time_to_entry: Lanes
    time_to_exit: Lanes
    next_gap_offset: Lanes
    climb_margin: Lanes
    """How far above the bottom pipe the fastest climb would bring the bird in."""
    flap_next_margin: Lanes
    """After a flap, how far below the next top pipe a glide would bring the bird in."""
    glide_next_margin: Lanes
    """After a glide out of this pipe, the `climb_margin` for the next."""
    ceiling_danger: Lanes
    floor_danger: Lanes


class Raw(NamedTuple):
    """What a frame shows, with no forecast. Lengths are in gaps, and `y` is from the ceiling."""

    bird_y: Lanes
    gap_top: Lanes
    gap_bottom: Lanes
    screen_height: Lanes
    distance: Lanes
    """To where the bird leaves the pipe."""
    gap_offset: Lanes
    """How far the bird is below the gap's middle."""
    speed: Lanes
    since_press: Lanes
    bird_width: Lanes
    bird_height: Lanes
    pipe_width: Lanes


FORECAST_NAMES, RAW_NAMES = Forecast._fields, Raw._fields
INPUT_NAMES = FORECAST_NAMES + RAW_NAMES


@inlined
def is_behind(rules: Rules, distance: float) -> bool:
    """Whether the bird will have left this pipe before a press made now can take effect."""
    return distance + rules.pipe_width + rules.behind < rules.scroll * rules.early_delay_s


@inlined
def open_sky(rules: Rules) -> View:
    """With no pipe in sight, the best guess is a distant one of the middle height."""
    middle = spread(rules.middle)
    return View(spread(1e7), middle - rules.gap / 2, middle + rules.gap / 2, middle)


@inlined
def _squash(value: Lanes) -> Lanes:
    """Into -1 to 1, keeping most detail near 0, where a margin decides between life and death."""
    return value / (most(value, 0.0 - value) + 1.0)


@inlined
def forecast(rules: Rules, belief: Belief, view: View) -> Forecast:
    per_room, per_gap, per_period = 2 / rules.room, 1 / rules.gap, 1 / rules.period_s
    per_speed = rules.period_s * per_gap / 2
    horizon_s = HORIZON_PERIODS * rules.period_s
    crossing_s = (rules.ahead + rules.pipe_width + rules.behind) / rules.scroll
    arrival_s = least((view.distance - rules.ahead) * (1 / rules.scroll) - rules.delay_s, horizon_s)
    entry_s, exit_s = most(arrival_s, 0.0), most(arrival_s + crossing_s, 0.0)
    peak_s = least(most(entry_s, rules.apex_s), exit_s)

    origin, age_s = flap_origin(rules, belief), belief.age_s + rules.delay_s
    y = origin + drop(rules, age_s)
    apex = drop(rules, spread(rules.apex_s))
    top, bottom = view.gap_top + rules.above, view.gap_bottom - rules.below
    middle = (view.gap_top + view.gap_bottom) * 0.5
    # Not flapping now means gliding at least until the next frame.
    glide_entry_y = origin + drop(rules, age_s + most(entry_s, rules.frame_s))
    glide_exit_margin = bottom - origin - drop(rules, age_s + exit_s)
    offset, spacing_s = view.next_middle - middle, rules.spacing / rules.scroll
    stroke_s = rules.repeat_s + rules.frame_s
    climb_speed = drop(rules, spread(stroke_s)) * (-1 / stroke_s)
    return Forecast(
        _squash((y - (top + bottom - apex) * 0.5) * per_room),
        _squash(fall_speed(rules, age_s) * per_speed),
        _squash((y + drop(rules, peak_s) - top) * per_room),
        _squash((bottom - y - drop(rules, entry_s)) * per_room),
        _squash((bottom - y - drop(rules, exit_s)) * per_room),
        _squash((bottom - glide_entry_y) * per_room),
        _squash(glide_exit_margin * per_room),
        entry_s * (per_period / HORIZON_PERIODS),
        least(exit_s * per_period, 1.0),
        _squash(offset * per_gap),
        _squash((bottom - y + climb_speed * entry_s) * per_room),
        _squash((y + drop(rules, arrival_s + spacing_s) - top - offset) * per_room),
        _squash((glide_exit_margin + offset + climb_speed * (spacing_s - crossing_s)) * per_room),
        least(most(1.0 - (y + apex - rules.above - rules.ceiling) * per_room, 0.0), 1.0),
        least(most(1.0 - (rules.floor - rules.below - y) * per_room, 0.0), 1.0),
    )


@inlined
def raw(rules: Rules, belief: Belief, seen_y: Lanes, view: View) -> Raw:
    per_gap, reach = 1 / rules.gap, rules.pipe_width + rules.behind
    return Raw(
        (seen_y - rules.ceiling) * per_gap,
        (view.gap_top - rules.ceiling) * per_gap,
        (view.gap_bottom - rules.ceiling) * per_gap,
        spread((rules.floor - rules.ceiling) * per_gap),
        least(view.distance + reach, rules.spacing) * per_gap,
        (seen_y - (view.gap_top + view.gap_bottom) * 0.5) * per_gap,
        fall_speed(rules, belief.age_s) * (rules.period_s * per_gap / 2),
        least(belief.since_press_s * (1 / rules.period_s), 2.0),
        spread((rules.ahead + rules.behind) * per_gap),
        spread((rules.above + rules.below) * per_gap),
        spread(rules.pipe_width * per_gap),
    )
