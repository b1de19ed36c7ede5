import numpy as np
import pytest

from records.champion import Champion
from records.flight import Ending, Flight
from records.scene import Pipe, Scene
from tests.support.bred import champion_of, ignore, new_run, saved_run
from tests.support.paper_game import EASY, TIGHT, PaperGame
from training.live_stage import FINALISTS, fitness, live_generation, pilot_for
from training.methods import FORECAST_LIVE
from twin.fitness import tally_of


def live_run(folder, seed=0):
    return saved_run(folder, FORECAST_LIVE, seed, live_only=True)


def lasting(seconds, ending=Ending.FLOOR, bird_y=200):
    pipes = (Pipe(0, 0, 150, 240),)
    return Flight([Scene(0, bird_y, pipes), Scene(seconds, bird_y, pipes)], ending=ending)


def test_real_flights_alone_reach_25_within_seven_minutes(tmp_path):
    reached = 0
    for seed in range(10):
        run = live_run(tmp_path / str(seed), seed)
        game, pilot = PaperGame(EASY, seed, first_pipe_s=7, restart_s=4), pilot_for(run, EASY)
        while 25 not in game.first_reached_s and game.now_s < 420:
            live_generation(run, pilot, game.fly, report=ignore)
        run.save()
        reached += game.first_reached_s.get(25, np.inf) <= 420
    assert reached >= 9


def test_the_longest_survivor_leads_the_next_generation_and_is_saved(tmp_path):
    run, reports = live_run(tmp_path), []
    founders = run.state.population.genomes
    flights = iter(lasting(9 if index == 5 else 1) for index in range(len(founders)))
    live_generation(run, pilot_for(run, EASY), lambda *_: next(flights), report=reports.append)
    run.save()
    assert (reports[0].is_live, reports[0].best_s) == (True, 9)
    assert (live_run(tmp_path).state.population.genomes[0] == founders[5]).all()
    assert Champion.load(tmp_path / "best.json").controller.weights == tuple(founders[5])


@pytest.mark.parametrize("ending", [Ending.INTERRUPTED, Ending.OFF_COURSE])
def test_a_turn_that_says_nothing_of_the_individual_is_flown_again(ending):
    run = new_run()
    flights = iter([lasting(0.5, ending)] + [lasting(2)] * FINALISTS)
    counted = live_generation(run, pilot_for(run, EASY), lambda *_: next(flights), report=ignore)
    assert counted == [lasting(2)] * FINALISTS


def test_the_champion_flies_first_and_gains_evidence():
    champion = champion_of("tight")
    run = new_run(champion=champion)
    flights = live_generation(run, pilot_for(run, TIGHT), PaperGame(TIGHT).fly, report=ignore)
    assert run.champion.controller == champion.controller
    assert run.champion.evidence.live_pipes == flights[0].pipes_passed > 0


def test_survival_ranks_first_and_clearance_breaks_ties():
    flights = [
        lasting(1),
        lasting(4.9),
        lasting(5.9, Ending.HANDOVER, bird_y=165),
        lasting(5.1, Ending.HANDOVER, bird_y=195),
    ]
    scores = [fitness(each, tally_of(each, TIGHT, 5), {"seconds": 1}) for each in flights]
    assert (np.diff(scores) > 0).all()
