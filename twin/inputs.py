"""What a controller is told. The twin and the live pilot both run this code.

No input has a unit: heights are in rooms or gaps and times in flap periods, so a controller
carries over to another zoom, speed or delay.
"""

from typing import NamedTuple

import numpy as np

from evolution.compiling import inlined
from evolution.lanes import Floats, Lanes, Mask, empty_rows, least, load, most, spread, store
from evolution.network import Indices, decide
from records.champion import Shape
from records.errors import UserError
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


class Inputs(NamedTuple):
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


INPUT_NAMES = Inputs._fields


def wiring_of(shape: Shape) -> tuple[Indices, Indices, Floats, Floats]:
    """What `wants_flap` needs to run networks of this shape. One thread may use it at a time."""
    for name in shape.inputs:
        if name not in INPUT_NAMES:
            raise UserError(
                f"The controller needs an input called {name!r}, and this Flapbot has only "
                f"{', '.join(INPUT_NAMES)}. If a newer Flapbot bred it, update this one."
            )
    chosen = np.array([INPUT_NAMES.index(name) for name in shape.inputs], np.int64)
    layers = np.array(shape.layers, np.int64)
    return chosen, layers, empty_rows(len(INPUT_NAMES)), empty_rows(sum(shape.layers))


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
def _inputs(rules: Rules, belief: Belief, view: View) -> Inputs:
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
    return Inputs(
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
def wants_flap(
    rules: Rules,
    belief: Belief,
    view: View,
    genome: Floats,
    wiring: tuple[Indices, Indices, Floats, Floats],
) -> Mask:
    """The network's decision, subject to the repeat limit alone."""
    chosen, layers, all_inputs, neurons = wiring
    row = 0
    for value in _inputs(rules, belief, view):
        store(all_inputs, row, value)
        row += 1  # noqa: SIM113
    for row in range(len(chosen)):
        store(neurons, row, load(all_inputs, chosen[row]))
    return (decide(genome, layers, neurons) > 0.0) & (belief.since_press_s >= rules.repeat_s)
