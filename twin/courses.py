"""Draws the courses that a generation flies, with all the luck in them.

Courses come in batches of LANES. A batch shares its frame times, stalls and pipe distances. Each
of its lanes has its own gaps, noise and delays, and its own idea of what the model got wrong.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolution.lanes import LANES, Floats
from records.model import Model
from twin.rules import TICK_JITTER_FRAMES, WOBBLE_PER_GAP

LUCK_SIZE = 2048
FLAP_SPEED, GRAVITY, SWELLING, WOBBLE, EXTRA_DELAY, START_Y = range(6)
"""The rows of `Courses.birds`."""
_MOST_LATE = 0.25
"""As a share of the spacing."""


@dataclass(frozen=True)
class Conditions:
    pipes: int
    extreme_share: float
    """The share of gaps that lie as high or as low as they can."""
    doubt: float
    """How far each of gravity, flap and scroll may be from the model, as a share."""
    is_wary: bool = False
    """Whether the delay may be off by half a frame, the hitbox by twice its doubt, and a pipe late.

    With even spacing, a network comes to rely on meeting each pipe at one point of its flap.
    """


HARSH = Conditions(pipes=6, extreme_share=0.5, doubt=0.02, is_wary=True)
"""For breeding: rare trouble comes often, and the model is never quite right."""
PLAIN = Conditions(pipes=20, extreme_share=0.0, doubt=0.01)
"""For breeding by a fitness that grows with survival."""
LIKELY = Conditions(pipes=40, extreme_share=0.0, doubt=0.01)
"""For saying what to expect of the real game."""


class Courses(NamedTuple):
    seeds: NDArray[np.int64]
    """[batch], for frame times and for places in the tables of luck."""
    scrolls: Floats
    """[batch]"""
    birds: Floats
    """[batch, row, lane]"""
    middles: Floats
    """[batch, pipe, lane], with one more pipe than is flown."""
    spacings: Floats
    """[batch, pipe], to the next pipe."""
    height_noise: Floats
    tick_jitter_s: Floats
    delays_s: Floats


def draw_courses(model: Model, conditions: Conditions, count: int, seed: Sequence[int]) -> Courses:
    """At least `count` courses."""
    rng = np.random.default_rng(seed)
    course, timing, doubt = model.course, model.timing, conditions.doubt
    batches, swelling = -(-count // LANES), model.hitbox.doubt
    slack = course.gap - model.hitbox.above - model.hitbox.below - model.flap.rise
    most_late = 0.0
    if conditions.is_wary and slack > 8 * swelling:  # In a tighter game it would leave no way.
        swelling, most_late = 2 * swelling, _MOST_LATE

    def around_zero(reach: float) -> NDArray[np.float64]:
        return rng.uniform(-reach, reach, (batches, LANES))

    birds = np.empty((batches, 6, LANES), np.float32)
    # The rise goes with the square of the flap's speed, so that gets half the doubt.
    birds[:, FLAP_SPEED] = max(model.flap.speed, -model.flap.max_fall)
    birds[:, FLAP_SPEED] *= 1 + around_zero(doubt / 2)
    birds[:, GRAVITY] = model.flap.gravity * (1 + around_zero(doubt))
    birds[:, SWELLING] = rng.uniform(0, swelling, (batches, LANES))
    birds[:, WOBBLE] = around_zero(WOBBLE_PER_GAP * course.gap)
    birds[:, EXTRA_DELAY] = around_zero(
        (0.5 if conditions.is_wary else 10 * doubt) * timing.frame_s
    )
    birds[:, START_Y] = (course.highest_gap + course.lowest_gap + course.gap) / 2
    birds[:, START_Y] += around_zero(course.gap / 4)

    places = rng.random((batches, conditions.pipes + 1, LANES))
    places = np.where(rng.random(places.shape) < conditions.extreme_share, places.round(), places)
    middles = course.highest_gap + places * (course.lowest_gap - course.highest_gap)
    luck, jitter_s = LUCK_SIZE + LANES, TICK_JITTER_FRAMES * timing.frame_s
    # Half of the pipes are on time. A stream of their own changes no other number.
    lateness = rng.spawn(1)[0].uniform(-most_late, most_late, places.shape[:2]).clip(0)
    return Courses(
        seeds=rng.integers(2**62, size=batches),
        scrolls=(course.speed * (1 + rng.uniform(-doubt, doubt, batches))).astype(np.float32),
        birds=birds,
        middles=middles.astype(np.float32),
        spacings=(course.spacing * (1 + lateness)).astype(np.float32),
        height_noise=rng.normal(0, model.noise, luck).astype(np.float32),
        tick_jitter_s=rng.uniform(-jitter_s, jitter_s, luck).astype(np.float32),
        delays_s=rng.choice(timing.delays_s, luck).astype(np.float32),
    )
