"""Breeds in the twin until more breeding would not help."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum

import numpy as np

from evolution.genetic import Population
from records.champion import Champion
from records.checkpoint import Generation, Search
from records.model import Model
from training.methods import IN_TWIN, controller_of, genome_of
from training.promotion import after_twin_trial, expected_pipes_per_death
from training.run import Run, State
from twin.courses import HARSH, draw_courses
from twin.simulator import simulate

__all__ = ["StopReason", "adapt", "breed_in_twin", "expected_pipes_per_death"]

Report = Callable[[Generation], None]

HEATS = 6
"""A population soon commits to one way of flying, and about half commit to a poor one. So several
are bred from nothing, one after another, and the final starts from the best individual of all."""
HEAT_GENERATIONS = 80
HEAT_WINNING_PIPES = 5000
"""Whoever expects this many pipes per death goes to the final without further heats."""
CHECK_EVERY = 20
PATIENCE_CHECKS = 6
CLEAR_STEP = 0.03
"""The share by which the loss must fall to count as progress."""
LONGEST_S = 20.0
SAVE_EVERY_S = 3.0
_CHECK_COURSES = 4096
_FLAWLESS_LOSS = 0.004
_CHECKED_ELITES = 2
_TRAINING, _CHECKING = 2, 3


class StopReason(StrEnum):
    GOOD_ENOUGH = "good enough"
    PLATEAU = "no longer improving"
    GENERATIONS = "generation limit"
    TIME = "time limit"


def breed_in_twin(
    run: Run,
    model: Model,
    *,
    report: Report,
    generations: int | None = None,
    seconds: float | None = None,
    keep_going: bool = False,
) -> StopReason:
    """Breed, then offer the best to promotion. `generations` and `seconds` bound this call.

    With `keep_going` only a bound ends it, if there is one. With `generations` alone the clock has
    no say, so the result is the same on any machine.
    """
    began_s = saved_s = time.perf_counter()
    last = math.inf if generations is None else run.generation + generations
    deadline_s = math.inf if seconds is None else began_s + seconds
    keep_going = keep_going and min(last, deadline_s) < math.inf
    if not keep_going and generations is None:
        deadline_s = min(deadline_s, began_s + LONGEST_S)
    search = run.state.search
    if search is None or search.model != model:
        search = Search(model=model, first_generation=run.generation)
    try:
        while True:
            reason = None if keep_going else _verdict(search)
            now_s = time.perf_counter()
            if reason or run.generation >= last or now_s >= deadline_s:
                break
            if now_s - saved_s >= SAVE_EVERY_S:
                run.save_in_background()
                saved_s = now_s
            search = _breed_once(run, search, report)
        _offer(run, search)
        if reason:
            run.state = replace(run.state, search=None)
    except KeyboardInterrupt:
        # What has been bred is worth having, even if the run is never resumed.
        if run.champion is None and search.best:
            _offer(run, search)
        raise
    finally:
        run.save()
    return reason or (StopReason.GENERATIONS if run.generation >= last else StopReason.TIME)


def adapt(
    champion: Champion,
    model: Model,
    *,
    report: Report,
    generations: int | None = None,
    seconds: float | None = None,
) -> Champion:
    """A copy of the champion, bred on for a game with another speed or delay. Writes no file."""
    method = replace(IN_TWIN, name=champion.method, shape=champion.controller.shape)
    population = method.founders(0).descended_from(genome_of(champion.controller), method.breeding)
    run = Run(method, State(replace(population, generation=champion.generation)), champion)
    breed_in_twin(run, model, report=report, generations=generations, seconds=seconds)
    assert run.champion
    return run.champion


def _verdict(search: Search) -> StopReason | None:
    if search.flawless:
        return StopReason.GOOD_ENOUGH
    if search.in_final and search.checks_since_mark >= PATIENCE_CHECKS:
        return StopReason.PLATEAU
    return None


def _course_count(search: Search) -> int:
    """The better the birds, the more courses it takes to tell them apart."""
    if not search.in_final:
        return 32
    return 64 if (search.expected_pipes_per_death or 0) < 3000 else 128


def _breed_once(run: Run, search: Search, report: Report) -> Search:
    population, model = run.state.population, search.model
    seed = [run.seed, run.generation, _TRAINING]
    courses = draw_courses(model, HARSH, _course_count(search), seed)
    outcome = simulate(model, run.method.shape, population.genomes, courses)
    population = population.tell(outcome.scores, run.method.breeding)
    age = population.generation - search.first_generation
    if age % CHECK_EVERY == 0 or search.best is None:
        search = _checked(run, population, search)
    if age % HEAT_GENERATIONS == 0 and not search.in_final and not search.flawless:
        population, search = _after_heat(run, population, search, age // HEAT_GENERATIONS)
    survivals_s = outcome.survival_s.mean(axis=1).tolist()
    report(run.advance(population, search, "twin", survivals_s, int(outcome.pipes.max())))
    return search


def _after_heat(
    run: Run, population: Population, search: Search, heats_run: int
) -> tuple[Population, Search]:
    assert search.best
    if heats_run < HEATS and (search.expected_pipes_per_death or 0) < HEAT_WINNING_PIPES:
        strangers = run.method.strangers(len(population.genomes), run.seed, population.generation)
        return replace(population, genomes=strangers), search
    finalists = population.descended_from(genome_of(search.best), run.method.breeding)
    return finalists, search.model_copy(update={"in_final": True, "checks_since_mark": 0})


def _checked(run: Run, population: Population, search: Search) -> Search:
    """Fly the best over many courses, the same at every check, and keep the best ever."""
    model, genomes = search.model, population.genomes
    # The average genome is free of the mutations that merely happened to do no harm.
    entrants = np.vstack([genomes[:_CHECKED_ELITES], genomes.mean(axis=0)])
    seed = [run.seed, search.first_generation, _CHECKING]
    courses = draw_courses(model, HARSH, _CHECK_COURSES, seed)
    outcome = simulate(model, run.method.shape, entrants, courses)
    losses = -outcome.scores.mean(axis=1, dtype=np.float64)
    winner, loss = int(losses.argmin()), float(losses.min())
    news: dict[str, object] = {"checks_since_mark": search.checks_since_mark + 1}
    if search.best is None or loss < search.mark_loss * (1 - CLEAR_STEP):
        news |= {"mark_loss": loss, "checks_since_mark": 0}
    if search.best is None or loss < search.best_loss:
        best = controller_of(run.method.shape, entrants[winner])
        expected = expected_pipes_per_death(best, model, courses=_CHECK_COURSES // 2)
        news |= {"best": best, "best_loss": loss, "expected_pipes_per_death": expected}
        news["flawless"] = not outcome.died[winner].any() and loss < _FLAWLESS_LOSS
    return search.model_copy(update=news)


def _offer(run: Run, search: Search) -> None:
    best = _checked(run, run.state.population, search).best
    assert best
    newcomer = Champion(
        method=run.method.name, generation=run.generation, model=search.model, controller=best
    )
    run.champion = after_twin_trial(run.champion, newcomer)
