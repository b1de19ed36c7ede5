import numpy as np
import pytest

from records.champion import Champion
from tests.support.bred import champion_of, ignore, new_run, saved_run
from tests.support.paper_game import EASY, MODELS, TIGHT, PaperGame, planted
from training import twin_stage
from training.twin_stage import StopReason, adapt, breed_in_twin
from twin import simulator
from twin.pilot import NetworkPilot


@pytest.mark.parametrize(
    "name",
    [
        "tight",
        "easy",
        "tween",
        *(pytest.param(n, marks=pytest.mark.slow) for n in ("teleport", "leaping")),
    ],
)
def test_a_champion_of_the_twin_flies_in_the_paper_game(name):
    pilot = NetworkPilot(MODELS[name], champion_of(name).controller)
    assert PaperGame(MODELS[name]).tally(pilot, 200)[1] <= 2


def test_one_worker_and_two_breed_the_same_champion(monkeypatch):
    champions = []
    for workers in (1, 2):
        monkeypatch.setattr(simulator, "usable_cores", lambda workers=workers: workers)
        run = new_run(seed=5)
        assert breed_in_twin(run, TIGHT, report=ignore, generations=8) is StopReason.GENERATIONS
        champions.append(run.champion)
    assert champions[0] == champions[1]


def test_a_run_resumed_after_ctrl_c_equals_an_unbroken_one(tmp_path, monkeypatch):
    # Short heats, so that the resumed run goes through a new heat and into the final.
    monkeypatch.setattr(twin_stage, "HEAT_GENERATIONS", 7)
    monkeypatch.setattr(twin_stage, "HEATS", 3)

    def interrupt(generation):
        if generation.number == 9:
            raise KeyboardInterrupt

    unbroken = saved_run(tmp_path / "unbroken")
    breed_in_twin(unbroken, TIGHT, report=ignore, generations=25)
    with pytest.raises(KeyboardInterrupt):
        breed_in_twin(saved_run(tmp_path), TIGHT, report=interrupt)
    resumed = saved_run(tmp_path, seed=None)
    breed_in_twin(resumed, TIGHT, report=ignore, generations=16)
    assert np.array_equal(resumed.state.population.genomes, unbroken.state.population.genomes)
    assert resumed.state.search.in_final
    assert resumed.state.search == unbroken.state.search
    assert Champion.load(tmp_path / "best.json") == unbroken.champion
    assert resumed.state.history["number"].tolist() == list(range(1, 26))


@pytest.mark.slow
def test_an_easy_game_ends_as_good_enough_unless_told_to_keep_going():
    run = new_run()
    assert breed_in_twin(run, EASY, report=ignore) is StopReason.GOOD_ENOUGH
    more = run.generation + 3
    reason = breed_in_twin(run, EASY, report=ignore, generations=more, keep_going=True)
    assert reason is StopReason.GENERATIONS and run.generation == 2 * more - 3


@pytest.mark.slow
def test_a_hopeless_game_ends_by_itself_and_promises_nothing():
    run = new_run()
    assert breed_in_twin(run, planted(gap=20), report=ignore) is StopReason.PLATEAU
    assert run.champion.evidence.expected_pipes_per_death < 1


def test_no_time_at_all_still_gives_a_champion():
    run = new_run()
    assert breed_in_twin(run, EASY, report=ignore, seconds=0) is StopReason.TIME
    assert run.champion.model == EASY


@pytest.mark.slow
def test_a_champion_adapts_to_a_far_longer_delay():
    slow, champion = planted(delays_ms=(133, 155)), champion_of("tight")
    adapted = adapt(champion, slow, report=ignore, generations=40)
    assert adapted.model == slow
    assert PaperGame(slow).tally(NetworkPilot(TIGHT, champion.controller), 200)[1] > 10
    assert PaperGame(slow).tally(NetworkPilot(slow, adapted.controller), 200)[1] <= 2
