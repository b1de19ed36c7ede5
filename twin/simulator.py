"""Flies a population over courses on all cores, and scores what happened."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

import numpy as np

from evolution.lanes import LANES, Floats
from records.champion import Shape
from records.errors import UserError
from records.model import Model
from twin.courses import Courses
from twin.flying import DIED, PIPES, RESULT_ROWS, RISK, STEPS, SURVIVAL_S, fly_share
from twin.inputs import wiring_of
from twin.rules import rules_of

DEATH_COST = 3.0
"""In the unit of risk: a pipe passed with no clearance at all."""
_MOST_FRAMES_FOR_A_PIPE = 5000


@dataclass(frozen=True, eq=False)
class Outcome:
    """Each array is [individual, course]."""

    survival_s: Floats
    pipes: Floats
    died: Floats
    risk: Floats
    """The sum over the pipes passed: 0 for a wide berth, rising steeply to 1 for a graze."""
    steps: Floats
    """Those that the bird began alive."""
    course_s: float
    """About how long a whole course takes."""

    @property
    def scores(self) -> Floats:
        """At most 0. Near misses count, so the ranking holds when deaths are too rare to see."""
        earliness = np.maximum(1 - self.survival_s / self.course_s, 0)
        scores: Floats = -self.risk - DEATH_COST * self.died * (1 + 2 * earliness)
        return scores

    def pipes_per_death(self, individual: int) -> float:
        """If it never died, the pipes that it passed."""
        pipes, deaths = (each[individual].sum(dtype=float) for each in (self.pipes, self.died))
        return float(pipes / max(deaths, 1))


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_name_prefix="twin")


def simulate(
    model: Model, shape: Shape, genomes: Floats, courses: Courses, *, workers: int | None = None
) -> Outcome:
    """Every genome flies every course. The number of workers changes nothing but the time."""
    if genomes.ndim != 2 or genomes.shape[1] != shape.genome_size:
        raise ValueError(f"Genomes of {shape.genome_size} weights expected, not {genomes.shape}.")
    workers = workers or usable_cores()
    rules = rules_of(model)
    pipe_s, approach_s = rules.spacing / rules.scroll, 4 * rules.period_s
    if pipe_s + approach_s > _MOST_FRAMES_FOR_A_PIPE * min(rules.frame_s, 1 / 60):
        raise UserError(
            f"The game was measured as too slow to simulate: {pipe_s:.0f} s between pipes and "
            f"{rules.period_s:.0f} s between flaps. Calibrate it again."
        )
    packed, genomes = rules.packed(), np.array(genomes, np.float32, order="C")
    results = np.empty((len(genomes), len(courses.seeds), RESULT_ROWS, LANES), np.float32)

    def fly(worker: int) -> None:
        fly_share(packed, genomes, wiring_of(shape), courses, results, worker, workers)

    others = [_threads().submit(fly, worker) for worker in range(1, workers)]
    fly(0)
    for other in others:
        other.result()
    rows = results.transpose(2, 0, 1, 3).reshape(RESULT_ROWS, len(genomes), -1)
    course_s = courses.middles.shape[1] * pipe_s + approach_s
    return Outcome(rows[SURVIVAL_S], rows[PIPES], rows[DIED], rows[RISK], rows[STEPS], course_s)
