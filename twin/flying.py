"""The compiled simulator: one genome flies a batch of courses side by side."""

from typing import NamedTuple

import numpy as np

from evolution.compiling import inlined, kernel
from evolution.lanes import (
    Floats,
    Lanes,
    Mask,
    any_lane,
    least,
    load,
    most,
    spread,
    store,
    where,
    window,
)
from twin.belief import after_press, no_belief, observed, waited
from twin.courses import (
    EXTRA_DELAY,
    FLAP_SPEED,
    GRAVITY,
    LUCK_SIZE,
    START_Y,
    SWELLING,
    WOBBLE,
    Courses,
)
from twin.deciding import Wiring, forget, wants_flap
from twin.inputs import HORIZON_PERIODS, View, is_behind, open_sky
from twin.rules import SAFE_ROOMS, Rules, fall_speed, path, unpack

RESULT_ROWS = 7
"""A batch's results have a row for each field of `twin.fitness.Tally`."""
TRACE_TIME_S, TRACE_PIPE, TRACE_DISTANCE, TRACE_Y, TRACE_STATE = range(5)
"""The columns of a trace. The rest of a row is the controller's state."""

_NEVER_S = 1e9
_LONGEST_STEP_S = 0.021
"""Slower frames are split into steps, or a bird could cut a corner between two of them."""
_OPEN_SKY_PERIODS = 2.0


class Bird(NamedTuple):
    """The true bird: its current flap, and when each pending press will start another."""

    origin_y: Lanes
    flapped_s: Lanes
    first_s: Lanes
    second_s: Lanes
    third_s: Lanes
    fourth_s: Lanes


@inlined
def _flown(rules: Rules, bird: Bird, speed: Lanes, gravity: Lanes, now_s: float) -> Bird:
    due = bird.first_s <= now_s
    start_s = most(bird.first_s, bird.flapped_s)
    start_y = bird.origin_y + path(rules, speed, gravity, start_s - bird.flapped_s)
    return Bird(
        where(due, start_y, bird.origin_y),
        where(due, start_s, bird.flapped_s),
        where(due, bird.second_s, bird.first_s),
        where(due, bird.third_s, bird.second_s),
        where(due, bird.fourth_s, bird.third_s),
        where(due, _NEVER_S, bird.fourth_s),
    )


@inlined
def _queued(bird: Bird, pressing: Mask, start_s: Lanes) -> Bird:
    """Sorts the new start in among the pending ones."""
    new_s = where(pressing, start_s, _NEVER_S)
    return Bird(
        bird.origin_y,
        bird.flapped_s,
        least(bird.first_s, new_s),
        least(bird.second_s, most(bird.first_s, new_s)),
        least(bird.third_s, most(bird.second_s, new_s)),
        least(bird.fourth_s, most(bird.third_s, new_s)),
    )


@inlined
def _clearance(rules: Rules, y: Lanes, distance: float, middle: Lanes) -> Lanes:
    """From the hitbox to the nearest of a pipe, the ceiling and the floor."""
    top, bottom = y - rules.above, y + rules.below
    in_gap = least(top - middle, middle - bottom) + rules.gap / 2
    beside = max(distance - rules.ahead, -distance - rules.pipe_width - rules.behind)
    return least(most(in_gap, beside), least(top - rules.ceiling, rules.floor - bottom))


@inlined
def _view(
    rules: Rules, middles: Floats, spacings: Floats, pipe: int, distance: float, blur: Lanes
) -> View:
    if is_behind(rules, distance):
        pipe, distance = pipe + 1, distance + spacings[pipe]
    if distance > rules.sight:
        return open_sky(rules)
    middle, next_middle = load(middles, pipe), spread(rules.middle)
    if pipe + 1 < len(middles) and distance + spacings[pipe] <= rules.sight:
        next_middle = load(middles, pipe + 1)
    return View(blur + distance, middle - rules.gap / 2, middle + rules.gap / 2, next_middle)


@inlined
def _next_luck(luck: int) -> int:
    """A linear congruential generator. Only its high bits are used."""
    return luck * 6364136223846793005 + 1442695040888963407


@inlined
def _share(luck: int, shift: int) -> float:
    return (((luck >> shift) & 0xFFFF) + 0.5) / 0x10000


@inlined
def _trace(row: Floats, now_s: float, pipe: int, distance: float, y: float, state: Floats) -> None:
    row[TRACE_TIME_S], row[TRACE_PIPE], row[TRACE_DISTANCE], row[TRACE_Y] = now_s, pipe, distance, y
    for column in range(len(row) - TRACE_STATE):
        row[TRACE_STATE + column] = state[column, 0]


@inlined
def _fly_batch(
    rules: Rules,
    code: Floats,
    wiring: Wiring,
    courses: Courses,
    batch: int,
    results: Floats,
    trace: Floats,
) -> None:
    """`trace` gets a row for each step that the first lane lives, for as long as it has room."""
    forget(wiring)
    traits, middles = courses.birds[batch], courses.middles[batch]
    spacings, scroll = courses.spacings[batch], courses.scrolls[batch]
    luck = _next_luck(courses.seeds[batch])
    speed, gravity = load(traits, FLAP_SPEED), load(traits, GRAVITY)
    steps_per_frame = int(rules.frame_s / _LONGEST_STEP_S) + 1
    per_safe = 1 / (SAFE_ROOMS * rules.room)
    # Halfway between two pipes, the next one becomes the one that can be hit.
    halfway = (rules.ahead - rules.behind - rules.pipe_width - rules.spacing) / 2
    sky_s = (_OPEN_SKY_PERIODS + _share(luck, 48)) * rules.period_s
    approach = max(HORIZON_PERIODS * rules.period_s * scroll, rules.spacing)
    distance = float(rules.ahead + approach + sky_s * scroll)

    never, zero = spread(_NEVER_S), spread(0.0)
    bird = Bird(load(traits, START_Y), zero, never, never, never, never)
    belief = no_belief(rules)
    alive = zero <= 0.0
    survival_s, pipes, risk, steps, closest = zero, zero, zero, zero, never
    nearness, middles_reached, highest, lowest = zero, zero, never, zero - never
    now_s, stalled_until_s, pipe, steps_to_frame, step = 0.0, 0.0, 0, 1, 0
    while pipe < len(middles) - 1 and any_lane(alive):
        luck = _next_luck(luck)
        step_s = rules.frame_s / steps_per_frame * (0.85 + 0.3 * _share(luck, 48))
        if _share(luck, 32) < rules.stalls_per_s * step_s:
            stalled_until_s = now_s + step_s - rules.stall_s * np.log(_share(luck, 16))
        now_s += step_s
        distance -= scroll * step_s
        bird = _flown(rules, bird, speed, gravity, now_s)
        age_s = now_s - bird.flapped_s
        y = bird.origin_y + path(rules, speed, gravity, age_s)

        clearance = _clearance(rules, y, distance, load(middles, pipe)) - load(traits, SWELLING)
        steps += where(alive, 1.0, 0.0)
        alive = alive & (clearance > 0.0)
        survival_s = where(alive, now_s, survival_s)
        closest = least(closest, clearance)
        depth = y - load(middles, pipe)
        nearness += where(alive, 1.0 - most(depth, 0.0 - depth) * (2 / rules.gap), 0.0)
        highest = where(alive, least(highest, depth), highest)
        lowest = where(alive, most(lowest, depth), lowest)
        if step < len(trace):
            store(results, 0, where(alive, y, np.nan))
            _trace(trace[step], now_s, pipe, distance, results[0, 0], wiring[-1])
            step += 1
        if distance < halfway:
            middles_reached += where((highest <= 0.0) & (lowest >= 0.0), 1.0, 0.0)
            highest, lowest = never, zero - never
            danger = most(1.0 - closest * per_safe, 0.0)
            risk += where(alive, danger * danger * danger * danger, 0.0)
            pipes += where(alive, 1.0, 0.0)
            pipe, distance, closest = pipe + 1, distance + spacings[pipe], never

        belief = waited(rules, belief, step_s)
        steps_to_frame -= 1
        if steps_to_frame > 0 or now_s < stalled_until_s:
            continue
        steps_to_frame = steps_per_frame
        luck = _next_luck(luck)
        jitter_s = window(courses.tick_jitter_s, (luck >> 52) & (LUCK_SIZE - 1))
        noise = window(courses.height_noise, (luck >> 40) & (LUCK_SIZE - 1))
        delay_s = window(courses.delays_s, (luck >> 28) & (LUCK_SIZE - 1))
        pose = least(age_s * (2 / rules.period_s) - 1.0, 1.0)
        noise += fall_speed(rules, age_s) * jitter_s + pose * load(traits, WOBBLE)
        belief = observed(rules, belief, y + noise)
        view = open_sky(rules)
        if now_s > sky_s:
            view = _view(rules, middles, spacings, pipe, distance, jitter_s * -scroll)
        pressing = wants_flap(rules, belief, y + noise, view, code, wiring, alive)
        belief = after_press(rules, belief, pressing)
        bird = _queued(bird, pressing, most(delay_s + load(traits, EXTRA_DELAY), 0.0) + now_s)

    middles_reached += where((highest <= 0.0) & (lowest >= 0.0), 1.0, 0.0)
    nearness *= 1 / steps_per_frame
    tally = survival_s, pipes, where(alive, 0.0, 1.0), risk, nearness, middles_reached, steps
    for row in range(RESULT_ROWS):
        store(results, row, tally[row])


@kernel
def fly_share(
    packed_rules: Floats,
    code: Floats,
    wiring: Wiring,
    courses: Courses,
    results: Floats,
    traces: Floats,
    worker: int,
    workers: int,
) -> None:
    """Fills one worker's share of `results[individual, batch, row, lane]`."""
    rules, batches = unpack(packed_rules), len(courses.seeds)
    for job in range(worker, len(code) * batches, workers):
        batch, who = divmod(job, len(code))
        _fly_batch(rules, code[who], wiring, courses, batch, results[who, batch], traces[who])
