"""A model in the form that compiled code reads, and the flap's curve."""

from typing import Any, NamedTuple

import numpy as np
from numba.np.unsafe.ndarray import to_fixed_tuple

from evolution.compiling import inlined
from evolution.lanes import Floats, Lanes, least, most
from records.model import Model

PENDING_PRESSES = 4
"""How many presses can be on their way to the game at once."""
WOBBLE_PER_GAP = 0.015
"""How far the bird's reported position may shift with its pose, as a share of the gap."""
TICK_JITTER_FRAMES = 0.3
"""How much older or newer than its capture time the game's state in a frame may be."""
SAFE_ROOMS = 0.12
"""A pass with less clearance than this is a near miss."""

_to_tuple: Any = to_fixed_tuple


class Rules(NamedTuple):
    flap_speed: float
    gravity: float
    terminal_s: float
    """The time after a flap from which the bird falls no faster."""
    lift: float
    lift_s: float
    apex_s: float
    period_s: float
    """The time between flaps in level flight."""
    above: float
    below: float
    ahead: float
    behind: float
    scroll: float
    pipe_width: float
    spacing: float
    gap: float
    room: float
    """The part of the gap that the bird does not fill."""
    middle: float
    ceiling: float
    floor: float
    sight: float
    frame_s: float
    delay_s: float
    early_delay_s: float
    late_delay_s: float
    delay_variance: float
    repeat_s: float
    stalls_per_s: float
    stall_s: float
    height_variance: float

    def packed(self) -> Floats:
        """An array, which numba accepts many times faster than a named tuple."""
        return np.array(self, np.float32)


_FIELDS = len(Rules._fields)


def rules_of(model: Model) -> Rules:
    flap, hitbox, course, timing = model.flap, model.hitbox, model.course, model.timing
    terminal_s = max((flap.max_fall + flap.speed) / flap.gravity, 0.0)
    speed = max(flap.speed, -flap.max_fall)
    apex_s = max(speed / flap.gravity, flap.lift_s if flap.lift else 0.0)
    period_s = (speed + (speed**2 + 2 * flap.gravity * flap.lift) ** 0.5) / flap.gravity
    if period_s > terminal_s:
        height = flap.lift + speed * terminal_s - flap.gravity * terminal_s**2 / 2
        period_s = terminal_s + height / flap.max_fall
    delays_s = np.array(timing.delays_s)
    early_delay_s, late_delay_s = np.quantile(delays_s, [0.05, 0.95])
    return Rules(
        flap_speed=speed,
        gravity=flap.gravity,
        terminal_s=terminal_s,
        lift=flap.lift,
        lift_s=flap.lift_s if flap.lift else 0.001,
        apex_s=apex_s,
        period_s=max(period_s, 2 * timing.frame_s),
        above=hitbox.above,
        below=hitbox.below,
        ahead=hitbox.ahead,
        behind=hitbox.behind,
        scroll=course.speed,
        pipe_width=course.pipe_width,
        spacing=course.spacing,
        gap=course.gap,
        room=max(course.gap - hitbox.above - hitbox.below, 0.1 * course.gap),
        middle=(course.highest_gap + course.lowest_gap) / 2,
        ceiling=course.ceiling,
        floor=course.floor,
        sight=course.sight,
        frame_s=timing.frame_s,
        delay_s=float(delays_s.mean()),
        early_delay_s=float(early_delay_s),
        late_delay_s=float(late_delay_s),
        delay_variance=float(delays_s.var()) + (0.2 * timing.frame_s) ** 2,
        repeat_s=max(timing.repeat_s, (max(timing.delays_s) + timing.frame_s) / PENDING_PRESSES),
        stalls_per_s=timing.stalls_per_s,
        stall_s=timing.stall_s,
        height_variance=model.noise**2 + (WOBBLE_PER_GAP * course.gap) ** 2,
    )


@inlined
def unpack(packed: Floats) -> Rules:
    return Rules(*_to_tuple(packed, _FIELDS))


@inlined
def path(rules: Rules, flap_speed: Lanes, gravity: Lanes, age_s: Lanes) -> Lanes:
    """How far below its start a flap of this strength has taken the bird."""
    thrown_s = least(age_s, rules.terminal_s)
    gained = gravity * thrown_s
    lifted = least(most(age_s * (1 / rules.lift_s), 0.0), 1.0)
    return (gained - flap_speed) * age_s - gained * thrown_s * 0.5 - lifted * rules.lift


@inlined
def drop(rules: Rules, age_s: Lanes) -> Lanes:
    """The path of the model's own flap."""
    return path(rules, rules.flap_speed, rules.gravity, age_s)


@inlined
def fall_speed(rules: Rules, age_s: Lanes) -> Lanes:
    """The speed of the throw, without the lift."""
    return least(age_s, rules.terminal_s) * rules.gravity - rules.flap_speed
