"""One generation in the real game, where wall-clock survival is the fitness.

The bird is in the air between two flights, so nothing here simulates or waits for the disk.
"""

from collections.abc import Callable

import numpy as np

from evolution.controllers import controller_of
from records.champion import Champion, Evidence
from records.controller import Controller
from records.devices import Pilot
from records.flight import Ending, Flight
from records.history import Generation
from records.method import Rewards
from records.model import Model
from training.promotion import wins_live, with_flight
from training.run import Run
from twin.fitness import Tally, clearances, tally_of
from twin.pilot import NetworkPilot

Fly = Callable[[Pilot, float], Flight]
"""Flies until death or going off course, or until just after a pipe once the seconds are up."""

FINALISTS = 4
"""How many individuals of a population bred in the twin fly in the real game."""
FINALIST_PIPES = 3
LIVE_ONLY_PIPES = 35
"""A turn this long tells a good network from a lucky one, which no twin has done for it."""
_CLEARANCE_WORTH = 0.01


def pilot_for(run: Run, model: Model) -> NetworkPilot:
    """A pilot to hand to `live_generation`, whether or not the run has a champion yet."""
    first = controller_of(run.method.shape, run.state.population.genomes[0])
    return NetworkPilot(model, run.champion.controller if run.champion else first)


def live_generation(
    run: Run, pilot: NetworkPilot, fly: Fly, *, report: Callable[[Generation], None]
) -> list[Flight]:
    """Fly the individuals in turn and breed from them. Returns the flights that counted."""
    method, course = run.method, pilot.model.course
    population = run.state.population if run.live_only else run.led_by_champion()
    genomes = population.genomes if run.live_only else population.genomes[:FINALISTS]
    cap_s = (LIVE_ONLY_PIPES if run.live_only else FINALIST_PIPES) * course.spacing / course.speed
    flights, tallies, scores = [], [], []
    try:
        for genome in genomes:
            controller = controller_of(method.shape, genome)
            pilot.use(controller)
            flight = _fair_turn(pilot, fly, cap_s)
            flights.append(flight)
            tallies.append(tally_of(flight, pilot.model, cap_s))
            scores.append([fitness(flight, tallies[-1], method.live_rewards or method.rewards)])
            _credit(run, controller, pilot.model, flight)
    except KeyboardInterrupt:
        run.save()
        raise
    tally, told = Tally.joined(tallies), np.array(scores, np.float32)
    population = population.tell(told, stuck=run.is_stuck(tally))
    report(run.advance(population, run.state.search, tally, told, is_live=True))
    run.save_in_background()
    return flights


def _fair_turn(pilot: NetworkPilot, fly: Fly, cap_s: float) -> Flight:
    """Flies again if the turn said nothing about the individual."""
    excuses = 1
    while True:
        flight = fly(pilot, cap_s)
        if flight.ending is Ending.OFF_COURSE and not flight.presses_s and excuses:
            excuses -= 1  # The individual before it left the bird at the ceiling.
        elif flight.ending is not Ending.INTERRUPTED:
            return flight


def fitness(flight: Flight, tally: Tally, rewards: Rewards) -> float:
    """Clearance ranks those who last their whole turn and are otherwise equal."""
    score, model = float(tally.scores(rewards).item()), tally.model
    if flight.ending is not Ending.HANDOVER:
        return score
    clearance = min(clearances(flight, model), default=0) / model.course.gap
    return score + _CLEARANCE_WORTH * (1 + max(clearance, -0.5))


def _credit(run: Run, controller: Controller, model: Model, flight: Flight) -> None:
    if run.champion and run.champion.controller == controller:
        run.record_live(flight)
        return
    evidence = with_flight(Evidence(), flight)
    if run.champion is None or wins_live(evidence, run.champion.evidence):
        run.champion = Champion(
            method=run.method.name,
            generation=run.generation + 1,
            evidence=evidence,
            model=model,
            controller=controller,
        )
        run.save_in_background()
