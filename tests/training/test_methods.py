"""What every method must do, and how settings name a run."""

from itertools import product

import numpy as np
import pytest

from evolution.controllers import genome_of
from records.errors import UserError
from records.flight import Ending
from records.workspace import Workspace
from tests.support.bred import champion_of, ignore, saved_run
from tests.support.jobs import Notes, run, stepped_job, until_score
from tests.support.paper_game import EASY, PaperGame
from tests.support.real_bot import ROOT
from tests.support.stepped import stepped_game
from training.commands import Job
from training.live_stage import live_generation, pilot_for
from training.methods import METHODS, Settings, changed
from training.options import Options
from training.run import Run
from training.twin_stage import breed_in_twin
from twin.courses import PLAIN, draw_courses
from twin.fitness import tally_of
from twin.pilot import NetworkPilot
from twin.simulator import simulate

each_method = pytest.mark.parametrize("name", METHODS)
GENERATIONS = {"classic": 300, "perceptron": 300, "deep": 60, "neat": 100, "lgp": 100}


def twin_job(folder, **options):
    return Job(
        Options(home=folder, folder=folder, **{"seed": 1, "generations": 2} | options), Notes()
    )


@each_method
def test_it_improves_on_its_first_generation(name):
    bred = Run(METHODS[name], 1)
    breed_in_twin(bred, EASY, report=ignore, generations=40, keep_going=True)
    best = bred.state.history["best_fitness"]
    assert best[-10:].mean() > best[0]


@each_method
def test_a_resumed_run_equals_an_unbroken_one_in_the_twin_and_live(name, tmp_path):
    def sit(folder, generations, live=False):
        sitting = saved_run(tmp_path / folder, METHODS[name])
        breed_in_twin(sitting, EASY, report=ignore, generations=generations, keep_going=True)
        if live:
            live_generation(sitting, pilot_for(sitting, EASY), PaperGame(EASY).fly, report=ignore)
            sitting.save()
        return saved_run(tmp_path / folder, METHODS[name]).state

    sit("broken", 3)
    assert np.array_equal(sit("broken", 4).population.genomes, sit("whole", 7).population.genomes)
    assert sit("broken", 1, live=True).history["is_live"].tolist() == [False] * 8 + [True]


@each_method
def test_it_trains_in_real_games_alone(name, tmp_path):
    live = saved_run(tmp_path, changed(METHODS[name], Settings(population=8)), live_only=True)
    for _ in range(2):
        live_generation(live, pilot_for(live, EASY), PaperGame(EASY).fly, report=ignore)
    live.save()
    assert live.folder.load_champion().controller.shape == METHODS[name].shape


@pytest.mark.parametrize("name", ["forecast", "perceptron", "lgp", "neat"])
def test_every_mix_of_options_breeds_or_is_refused_with_a_reason(name):
    rng, bred = np.random.default_rng(0), 0
    for choices in product(
        [None, "elite", "roulette", "tournament", "lexicase"],
        [None, "blend", "uniform", "one-point", "multi-point", "none"],
        [None, "gaussian", "redraw"],
        [None, (3, 2)],
    ):
        try:
            method = changed(METHODS[name], Settings(name, *choices, ("raw",), population=5))
        except UserError as error:
            assert f"does not fit {name}: " in str(error)
            continue
        population = Run(method, 0).state.population.tell(rng.normal(size=(5, 3)))
        assert len(population.genomes) == 5 and np.isfinite(population.genomes).all()
        bred += 1
    assert bred


def test_the_twin_and_the_real_game_give_a_flight_much_the_same_rewards():
    controller = champion_of("easy").controller
    twin = simulate(
        EASY, controller, genome_of(controller)[None], draw_courses(EASY, PLAIN, 32, [0])
    )
    flight = PaperGame(EASY).fly(NetworkPilot(EASY, controller), 30)
    real = tally_of(flight, EASY, flight.survival_s)
    assert flight.ending is Ending.HANDOVER
    for term in ("frames", "distance", "pipes", "middles", "nearness"):
        assert real.scores({term: 1}).item() == pytest.approx(
            twin.scores({term: 1}).mean(), rel=0.25
        )


def test_changed_settings_start_a_named_run_and_leave_the_others_alone(tmp_path, monkeypatch):
    roulette = Settings(method="classic", selection="roulette")
    for settings in (
        Settings(),
        Settings(selection="tournament"),
        roulette,
        Settings(layers=(3, 2)),
    ):
        twin_job(tmp_path, settings=settings).train_in_twin()
    twin_job(tmp_path, names=("classic-roulette",)).train_in_twin()
    twin_job(tmp_path, settings=Settings(layers=(3, 2)), fresh=True).train_in_twin()
    edited = changed(METHODS["classic"], Settings(population=12))
    monkeypatch.setitem(METHODS, "classic", edited)
    job = twin_job(tmp_path, settings=roulette)
    job.train_in_twin()
    assert job.progress.said("start a new run, classic-roulette-2")
    runs = Workspace(tmp_path).runs()
    assert {name: each.checkpoints()[0].generation for name, each in runs.items()} == {
        "default": 4,
        "classic-roulette": 4,
        "classic-roulette-2": 2,
        "forecast-layers3x2": 2,
    }


def test_a_comparison_gives_each_run_the_same_budget(tmp_path):
    settings = Settings(method="classic,perceptron", selection="elite,roulette")
    job = twin_job(tmp_path, settings=settings, seeds=2, steps=1e6, generations=None)
    job.compare()
    assert list(job.comparison) == [
        "classic",
        "classic-roulette",
        "perceptron",
        "perceptron-roulette",
    ]
    for trials in job.comparison.values():
        assert [
            trial.history["steps"][-2] < 1e6 <= trial.history["steps"][-1] for trial in trials
        ] == [True] * 2


@pytest.fixture(scope="module")
def easy_workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("easy")
    with stepped_game(gap=240) as game:
        stepped_job(game, folder).calibrate()
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("name", ["classic", "perceptron", "deep", "neat", "lgp"])
def test_its_champion_scores_10_in_a_browser(name, easy_workspace):
    job = twin_job(easy_workspace, settings=Settings(method=name), generations=GENERATIONS[name])
    job.train_in_twin()
    with stepped_game(gap=240) as game:
        run(
            stepped_job(game, easy_workspace, names=(name,), check=until_score(game, 10, 90)).replay
        )
        assert game.state()["score"] == 10


@pytest.mark.slow
def test_the_example_program_scores_10_in_a_browser(easy_workspace):
    names = (str(ROOT / "docs" / "hover.txt"),)
    with stepped_game(gap=240) as game:
        run(stepped_job(game, easy_workspace, names=names, check=until_score(game, 10, 90)).replay)
        assert game.state()["score"] == 10
    assert not Workspace(easy_workspace).run().champion_path.exists()
