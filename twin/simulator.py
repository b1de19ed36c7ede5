"""Flies a population over courses on all cores."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import NamedTuple

import numpy as np

from evolution.controllers import code_of, controller_of
from evolution.lanes import LANES, Floats
from records.controller import Controller, Shape
from records.errors import UserError
from records.model import Model
from twin import flying
from twin.courses import Courses
from twin.deciding import wiring_of
from twin.fitness import Tally
from twin.rules import rules_of

_MOST_FRAMES_FOR_A_PIPE = 5000
_MOST_IN_FLOCK = 200


class Flock(NamedTuple):
    """A population's flight over one course, for people to watch."""

    model: Model
    times_s: Floats
    travels: Floats
    """[step]: how far the birds are past the first pipe's left edge."""
    heights: Floats
    """[individual, step]: `y`, or NaN once it is dead."""
    middles: Floats
    """[pipe]"""
    leader: int
    """The individual that lasted longest."""
    controller: Controller
    states: Floats
    """[step, row]: the leader's inputs, and then its neurons or registers."""


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_name_prefix="twin")


def simulate(
    model: Model,
    shape: Shape,
    genomes: Floats,
    courses: Courses,
    *,
    workers: int | None = None,
    traces: Floats | None = None,
) -> Tally:
    """Every genome flies every course. The number of workers changes nothing but the time."""
    workers = workers or usable_cores()
    rules = rules_of(model)
    pipe_s, approach_s = rules.spacing / rules.scroll, 4 * rules.period_s
    if pipe_s + approach_s > _MOST_FRAMES_FOR_A_PIPE * min(rules.frame_s, 1 / 60):
        raise UserError(
            f"The game was measured as too slow to simulate: {pipe_s:.0f} s between pipes and "
            f"{rules.period_s:.0f} s between flaps. Calibrate it again."
        )
    packed, code = rules.packed(), code_of(shape, genomes)
    results = np.empty((len(code), len(courses.seeds), flying.RESULT_ROWS, LANES), np.float32)
    traced = np.empty((len(code), 0, 0), np.float32) if traces is None else traces

    def fly(worker: int) -> None:
        wiring = wiring_of(shape, code)
        flying.fly_share(packed, code, wiring, courses, results, traced, worker, workers)

    others = [_threads().submit(fly, worker) for worker in range(1, workers)]
    fly(0)
    for other in others:
        other.result()
    rows = results.transpose(2, 0, 1, 3).reshape(flying.RESULT_ROWS, len(code), -1)
    return Tally._make([*rows, model, courses.middles.shape[1] * pipe_s + approach_s])


def trace_flock(model: Model, shape: Shape, genomes: Floats, courses: Courses) -> Flock:
    """Over the first course of a single batch."""

    def trace(chosen: Floats, state_rows: int) -> Floats:
        traces = np.full((len(chosen), steps, flying.TRACE_STATE + state_rows), np.nan, np.float32)
        simulate(model, shape, chosen, courses, traces=traces)
        return traces

    genomes = genomes[:_MOST_IN_FLOCK]
    steps = int(simulate(model, shape, genomes, courses).steps[:, 0].max())
    heights = trace(genomes, 0)[..., flying.TRACE_Y]
    leader = int(np.isfinite(heights).sum(axis=1).argmax())
    alone = genomes[leader : leader + 1]
    [lead] = trace(alone, len(wiring_of(shape, code_of(shape, alone))[-1]))
    return Flock(
        model=model,
        times_s=lead[:, flying.TRACE_TIME_S],
        travels=lead[:, flying.TRACE_PIPE] * model.course.spacing - lead[:, flying.TRACE_DISTANCE],
        heights=np.ascontiguousarray(heights),
        middles=courses.middles[0, :-1, 0],
        leader=leader,
        controller=controller_of(shape, genomes[leader]),
        states=lead[:, flying.TRACE_STATE :],
    )
