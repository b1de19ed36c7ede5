"""Decides who is champion. A newcomer must be better by more than luck explains."""

import math

import numpy as np

from evolution.controllers import genome_of
from records.champion import Champion, Evidence
from records.controller import Controller
from records.flight import Ending, Flight
from records.model import Model
from twin.courses import HARSH, LIKELY, Courses, draw_courses
from twin.fitness import SAFETY, Tally
from twin.simulator import simulate

_SIGMAS = 1.645
"""A one-sided bound at 95%."""
_TWINS_WORD_PIPES = 100
_TRIAL_COURSES = 8192
_ESTIMATE_COURSES = 8192
_ENOUGH_DEATHS = 400
# Breeding draws from seeds with other endings, so it has never seen these courses.
_TRIAL, _ESTIMATE = 4, 5


def _fly(controller: Controller, model: Model, courses: Courses) -> Tally:
    return simulate(model, controller, genome_of(controller)[None], courses)


def expected_pipes_per_death(
    controller: Controller, model: Model, *, courses: int = _ESTIMATE_COURSES
) -> float:
    """On unseen courses. It cannot exceed the pipes flown: 40 for each course."""
    for count in sorted({min(2 * _ENOUGH_DEATHS, courses), courses}):
        tally = _fly(controller, model, draw_courses(model, LIKELY, count, [0, 0, _ESTIMATE]))
        if tally.died.sum() >= _ENOUGH_DEATHS:
            break
    return tally.pipes_per_death(0)


def wins_in_twin(newcomer: Controller, holder: Controller, model: Model, seed: int) -> bool:
    """A paired test on the same unseen courses."""
    courses = draw_courses(model, HARSH, _TRIAL_COURSES, [seed, 0, _TRIAL])
    new, old = (_fly(each, model, courses).scores(SAFETY) for each in (newcomer, holder))
    # The courses of one batch share their stalls, so only batches are independent.
    leads = (new - old).reshape(len(courses.seeds), -1).mean(axis=1, dtype=np.float64)
    return bool(leads.mean() > _SIGMAS * leads.std() / math.sqrt(len(leads)))


def after_twin_trial(holder: Champion | None, newcomer: Champion) -> Champion:
    """The champion for the newcomer's model, with what to expect of it there."""
    model, winner = newcomer.model, newcomer
    if holder and not wins_in_twin(
        newcomer.controller, holder.controller, model, newcomer.generation
    ):
        winner = holder
    expected = expected_pipes_per_death(winner.controller, model)
    evidence = winner.evidence.model_copy(update={"expected_pipes_per_death": expected})
    return winner.model_copy(update={"model": model, "evidence": evidence})


def with_flight(evidence: Evidence, flight: Flight) -> Evidence:
    """Going off course counts as a death: either way the controller lost the bird."""
    lost = flight.ending.is_death or flight.ending is Ending.OFF_COURSE
    return Evidence(
        expected_pipes_per_death=evidence.expected_pipes_per_death,
        live_pipes=evidence.live_pipes + flight.pipes_passed,
        live_deaths=evidence.live_deaths + lost,
        live_s=evidence.live_s + flight.survival_s,
    )


def least_pass_rate(evidence: Evidence) -> float:
    """Wilson's lower bound on the chance of passing a pipe."""
    passes, tries = evidence.live_pipes, evidence.live_pipes + evidence.live_deaths
    if passes == 0:
        return 0.0
    reach = _SIGMAS * math.sqrt(passes * evidence.live_deaths / tries + _SIGMAS**2 / 4)
    return (passes + _SIGMAS**2 / 2 - reach) / (tries + _SIGMAS**2)


def wins_live(newcomer: Evidence, holder: Evidence) -> bool:
    """Whether the least that the newcomer has proved beats the holder's best estimate."""
    tries = holder.live_pipes + holder.live_deaths
    if holder.expected_pipes_per_death is not None:
        # The twin's word counts as one life of a limited length, so real deaths soon outweigh it.
        passes = holder.live_pipes + min(holder.expected_pipes_per_death, _TWINS_WORD_PIPES)
        return least_pass_rate(newcomer) > passes / (passes + holder.live_deaths + 1)
    if holder.live_pipes == 0 and newcomer.live_pipes == 0:
        return newcomer.live_s / max(newcomer.live_deaths, 1) > holder.live_s / max(tries, 1)
    return least_pass_rate(newcomer) > holder.live_pipes / (tries + 1)
