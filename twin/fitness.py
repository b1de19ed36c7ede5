"""Fitness: a weighted sum of terms, which the twin and the real game both supply."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from evolution.lanes import Floats
from records.errors import UserError
from records.flight import Ending, Flight
from records.method import Rewards
from records.model import Model
from records.scene import Pipe
from twin.rules import SAFE_ROOMS, rules_of

_SAMPLED_SCENES = 300


class Tally(NamedTuple):
    """What happened in some flights. Each array is [individual, course]."""

    survival_s: Floats
    pipes: Floats
    died: Floats
    risk: Floats
    """The sum over the pipes passed: 0 for a wide berth, rising steeply to 1 for a graze."""
    nearness: Floats
    """The sum over the frames: 1 at the height of the gap's middle, 0 at its ends, less beyond."""
    middles_reached: Floats
    steps: Floats
    """Those that the bird began alive."""
    model: Model
    course_s: float
    """About how long a whole course takes."""

    @classmethod
    def joined(cls, tallies: list["Tally"]) -> "Tally":
        *arrays, models, courses_s = zip(*tallies, strict=True)
        return cls._make([*map(np.concatenate, arrays), models[-1], courses_s[-1]])

    def scores(self, rewards: Rewards) -> Floats:
        check_terms(rewards)
        terms = (weight * TERMS[name](self) for name, weight in sorted(rewards.items()))
        return np.asarray(sum(terms, np.zeros_like(self.pipes)), np.float32)

    def pipes_per_death(self, individual: int) -> float:
        """If it never died, the pipes that it passed."""
        pipes, deaths = (each[individual].sum(dtype=float) for each in (self.pipes, self.died))
        return float(pipes / max(deaths, 1))


TERMS: dict[str, Callable[[Tally], Floats]] = {
    "seconds": lambda t: t.survival_s,
    "frames": lambda t: t.survival_s / t.model.timing.frame_s,
    "distance": lambda t: t.survival_s * (t.model.course.speed / t.model.course.spacing),
    "pipes": lambda t: t.pipes,
    "middles": lambda t: t.middles_reached,
    "nearness": lambda t: t.nearness,
    "near_misses": lambda t: t.risk,
    "deaths": lambda t: t.died,
    "earliness": lambda t: t.died * np.maximum(1 - t.survival_s / t.course_s, 0),
}
SAFETY: Rewards = {"near_misses": -1, "deaths": -3, "earliness": -6}
"""Near misses count, so the ranking holds when deaths are too rare to see."""


def check_terms(rewards: Rewards) -> None:
    for name in rewards.keys() - TERMS.keys():
        raise UserError(f"There is no reward for {name!r}.\nUse {', '.join(TERMS)}.")


def _passes(flight: Flight, model: Model) -> dict[int, list[tuple[float, Pipe]]]:
    """For each pipe, the bird's height and the pipe in some frames in which it was the next."""
    rear, passes = -model.course.pipe_width - model.hitbox.behind, defaultdict(list)
    for scene in flight.scenes[:: 1 + len(flight.scenes) // _SAMPLED_SCENES]:
        pipe = next((pipe for pipe in scene.pipes if pipe.distance >= rear), None)
        if scene.bird_y is not None and pipe:
            passes[pipe.number].append((scene.bird_y, pipe))
    return passes


def clearances(flight: Flight, model: Model) -> list[float]:
    """For each pipe that the bird entered, the least distance from its hitbox to an end."""
    hitbox = model.hitbox
    margins = (
        [
            min(y - hitbox.above - pipe.gap_top, pipe.gap_bottom - y - hitbox.below)
            for y, pipe in frames
            if pipe.distance <= hitbox.ahead
        ]
        for frames in _passes(flight, model).values()
    )
    return [min(each) for each in margins if each]


def tally_of(flight: Flight, model: Model, cap_s: float) -> Tally:
    """Of a real flight. All that reach the cap on time survived equally long."""
    course, lived = model.course, flight.ending is Ending.HANDOVER
    survival_s = cap_s if lived else min(flight.survival_s, cap_s)
    depths = [
        [y - (pipe.gap_top + pipe.gap_bottom) / 2 for y, pipe in frames]
        for frames in _passes(flight, model).values()
    ]
    frames, safe = survival_s / model.timing.frame_s, SAFE_ROOMS * rules_of(model).room
    offsets = np.abs(np.concatenate([*depths, []]))
    numbers = (
        survival_s,
        flight.pipes_passed,
        not lived,
        sum(min(max(1 - clearance / safe, 0), 1) ** 4 for clearance in clearances(flight, model)),
        frames * (1 - 2 * offsets.mean() / course.gap) if offsets.size else 0,
        sum(min(each) <= 0 <= max(each) for each in depths),
        frames,
    )
    return Tally._make([*np.array(numbers, np.float32)[:, None, None], model, cap_s])
