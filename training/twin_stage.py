"""Breeds in the twin until more breeding would not help."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from evolution.controllers import controller_of, genome_of
from evolution.genetic import Population
from evolution.lanes import LANES, Floats
from evolution.selection import ranking
from records.champion import Champion
from records.checkpoint import Search
from records.history import Generation
from records.model import Model
from training.methods import FORECAST
from training.promotion import after_twin_trial, expected_pipes_per_death
from training.run import Run, State
from twin.courses import HARSH, PLAIN, Conditions, draw_courses
from twin.simulator import simulate

Report = Callable[[Generation], None]

HEATS = 6
"""A population soon commits to one way of flying, and about half commit to a poor one. So several
are bred from nothing, one after another, and the final starts from the best individual of all."""
HEAT_GENERATIONS = 80
HEAT_WINNING_PIPES = 5000
"""Whoever expects this many pipes per death goes to the final without further heats."""
CLEAR_STEP = 0.03
"""The share by which the loss must fall to count as progress."""
LONGEST_S = 20.0
SAVE_EVERY_S = 3.0
_GOOD_PIPES = 100
_CHECKED_ELITES = 2
_TRAINING, _CHECKING = 2, 3


@dataclass(frozen=True)
class Plan:
    conditions: Conditions
    check_every: int
    check_courses: int
    patience_checks: int
    flawless_loss: float
    """Whoever never dies at a check, and loses less than this, is good enough."""


_THOROUGH = Plan(HARSH, check_every=20, check_courses=4096, patience_checks=6, flawless_loss=0.004)
_SIMPLE = Plan(
    PLAIN, check_every=10, check_courses=128, patience_checks=100, flawless_loss=math.inf
)


class StopReason(StrEnum):
    GOOD_ENOUGH = "good enough"
    PLATEAU = "no longer improving"
    GENERATIONS = "generation limit"
    STEPS = "step limit"
    TIME = "time limit"


def breed_in_twin(
    run: Run,
    model: Model,
    *,
    report: Report,
    generations: float = math.inf,
    steps: float = math.inf,
    seconds: float = LONGEST_S,
    keep_going: bool = False,
    update: bool = False,
) -> StopReason:
    """Breed within the three bounds, then offer the best to promotion.

    With `keep_going` only a bound ends it. `update` says that the champion was bred for much this
    model. Where the clock has no say, the result is the same on any machine.
    """
    # The first flight ever compiles the twin, which must not use up the time for breeding.
    simulate(
        model,
        run.method.shape,
        run.state.population.genomes[:1],
        draw_courses(model, HARSH, 1, [0]),
    )
    began_s = saved_s = time.perf_counter()
    last_generation, last_step = run.generation + generations, run.steps + steps
    search = run.state.search
    if search is None or search.model != model:
        # A good champion needs only bringing up to date, and heats would start from nothing.
        promised = run.champion and run.champion.evidence.expected_pipes_per_death
        in_final = not run.method.thorough or (update and (promised or 0) > _GOOD_PIPES)
        search = Search(model=model, first_generation=run.generation, in_final=in_final)
    try:
        while True:
            now_s, verdict = time.perf_counter(), None if keep_going else _verdict(run, search)
            bounds = {
                StopReason.GENERATIONS: run.generation >= last_generation,
                StopReason.STEPS: run.steps >= last_step,
                StopReason.TIME: now_s >= began_s + seconds,
            }
            if reason := verdict or next(filter(bounds.get, bounds), None):
                break
            if now_s - saved_s >= SAVE_EVERY_S:
                run.save_in_background()
                saved_s = now_s
            search = _breed_once(run, search, report)
        _offer(run, search)
        if verdict:
            run.state = replace(run.state, search=None)
    except KeyboardInterrupt:
        # What has been bred is worth having, even if the run is never resumed.
        if (search := run.state.search) and search.best:
            _offer(run, search)
        raise
    finally:
        run.save()
    return reason


def can_adapt(champion: Champion) -> bool:
    """Other methods' champions are played as they were bred, which is the point of trying them."""
    return champion.method.startswith(FORECAST.name) and champion.controller.kind == "network"


def adapt(champion: Champion, model: Model, *, report: Report, **bounds: float) -> Champion:
    """A copy of the champion, bred on for a game with another speed or delay. Writes no file."""
    shape = champion.controller.shape
    run = Run(FORECAST.model_copy(update={"name": champion.method, "shape": shape}), 0, champion)
    founders = Population.founded(shape, FORECAST.breeding, 0, champion.generation)
    run.state = State(founders.descended_from(genome_of(champion.controller)))
    breed_in_twin(run, model, report=report, keep_going=False, update=True, **bounds)
    assert run.champion
    return run.champion


def _plan(run: Run) -> Plan:
    return _THOROUGH if run.method.thorough else _SIMPLE


def _verdict(run: Run, search: Search) -> StopReason | None:
    if search.flawless:
        return StopReason.GOOD_ENOUGH
    if search.in_final and search.checks_since_mark >= _plan(run).patience_checks:
        return StopReason.PLATEAU
    return None


def _course_count(run: Run, search: Search) -> int:
    """The better the birds, the more courses it takes to tell them apart."""
    if not (run.method.thorough and search.in_final):
        return LANES
    return 64 if (search.expected_pipes_per_death or 0) < 3000 else 128


def _breed_once(run: Run, search: Search, report: Report) -> Search:
    scored, model, plan = run.state.population, search.model, _plan(run)
    seed = [run.seed, run.generation, _TRAINING]
    courses = draw_courses(model, plan.conditions, _course_count(run, search), seed)
    tally = simulate(model, run.method.shape, scored.genomes, courses)
    scores = tally.scores(run.method.rewards)
    population = scored.tell(scores, stuck=run.is_stuck(tally))
    age = population.generation - search.first_generation
    if age % plan.check_every == 0 or search.best is None:
        search = _checked(run, scored.genomes[ranking(scores)], search)
    heat_is_over = age % HEAT_GENERATIONS == 0 and not search.in_final and not search.flawless
    if heat_is_over and isinstance(population, Population):
        population, search = _after_heat(population, search, age // HEAT_GENERATIONS)
    report(run.advance(population, search, tally, scores, is_live=False))
    return search


def _after_heat(last: Population, search: Search, heats_run: int) -> tuple[Population, Search]:
    assert search.best
    if heats_run < HEATS and (search.expected_pipes_per_death or 0) < HEAT_WINNING_PIPES:
        return Population.founded(last.shape, last.breeding, last.seed, last.generation), search
    finalists = last.descended_from(genome_of(search.best))
    return finalists, search.model_copy(update={"in_final": True, "checks_since_mark": 0})


def _checked(run: Run, best_first: Floats, search: Search) -> Search:
    """Fly the best over many courses, the same at every check, and keep the best ever."""
    model, plan, entrants = search.model, _plan(run), best_first[:_CHECKED_ELITES]
    if run.method.thorough and run.method.shape.kind == "network":
        # The average genome is free of the mutations that merely happened to do no harm.
        entrants = np.vstack([entrants, best_first[: len(best_first) // 3].mean(axis=0)])
    seed = [run.seed, search.first_generation, _CHECKING]
    courses = draw_courses(model, plan.conditions, plan.check_courses, seed)
    tally = simulate(model, run.method.shape, entrants, courses)
    losses = -tally.scores(run.method.rewards).mean(axis=1, dtype=np.float64)
    winner, loss = int(losses.argmin()), float(losses.min())
    news: dict[str, object] = {"checks_since_mark": search.checks_since_mark + 1}
    if search.best is None or loss < search.mark_loss - CLEAR_STEP * abs(search.mark_loss):
        news |= {"mark_loss": loss, "checks_since_mark": 0}
    if search.best is None or loss < search.best_loss:
        best = controller_of(run.method.shape, entrants[winner])
        expected = expected_pipes_per_death(best, model, courses=plan.check_courses // 2)
        news |= {"best": best, "best_loss": loss, "expected_pipes_per_death": expected}
        news["flawless"] = not tally.died[winner].any() and loss < plan.flawless_loss
    return search.model_copy(update=news)


def _offer(run: Run, search: Search) -> None:
    best = _checked(run, run.state.population.genomes, search).best
    assert best
    newcomer = Champion(
        method=run.method.name, generation=run.generation, model=search.model, controller=best
    )
    run.champion = after_twin_trial(run.champion, newcomer)
