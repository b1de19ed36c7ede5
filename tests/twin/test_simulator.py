import numpy as np
import pytest

from evolution.controllers import genome_of
from records.errors import UserError
from tests.support.bred import champion_of
from tests.support.paper_game import EASY, MODELS, TIGHT, PaperGame, altered
from training.methods import FORECAST, FORECAST_LIVE
from training.run import Run
from twin.courses import HARSH, LIKELY, draw_courses
from twin.fitness import SAFETY
from twin.pilot import NetworkPilot
from twin.simulator import simulate


def fly(model, controller, conditions=LIKELY):
    courses = draw_courses(model, conditions, 512, [0])
    return simulate(model, controller, genome_of(controller)[None], courses)


@pytest.mark.parametrize("name", ["loaded", "cramped"])
def test_the_twin_dies_about_as_often_as_the_paper_game(name):
    # A young champion dies often enough to count, and no doubt makes the two games the same.
    model, controller = altered(MODELS[name], "hitbox", doubt=0), champion_of(name, 15).controller
    passed, lost = PaperGame(model).tally(NetworkPilot(model, controller), 2000, most_losses=60)
    assert lost >= 15
    assert 0.5 < fly(model, controller).pipes_per_death(0) / (passed / lost) < 1.5


def test_a_bird_that_never_flaps_falls_to_the_floor_on_time():
    genome = np.zeros((1, FORECAST.shape.weight_count), np.float32)
    outcome = simulate(TIGHT, FORECAST.shape, genome, draw_courses(TIGHT, LIKELY, 64, [0]))
    assert outcome.died.all() and not outcome.pipes.any()
    # It starts with a flap at about y = 255, and meets the floor at 405.
    flight_s = (276 + (276**2 + 2 * 900 * 150) ** 0.5) / 900
    assert outcome.survival_s.mean() == pytest.approx(flight_s, abs=0.03)


def test_pipes_come_late_on_harsh_courses_unless_the_game_is_cramped():
    for model, conditions in ((EASY, LIKELY), (MODELS["cramped"], HARSH)):
        assert (draw_courses(model, conditions, 512, [0]).spacings == model.course.spacing).all()
    controller, courses = champion_of("easy").controller, draw_courses(EASY, HARSH, 512, [0])
    even = courses._replace(spacings=np.full_like(courses.spacings, EASY.course.spacing))
    late_s, even_s = (
        simulate(EASY, controller, genome_of(controller)[None], each).survival_s.reshape(16, -1)
        for each in (courses, even)
    )
    expected_s = (courses.spacings - even.spacings)[:, : HARSH.pipes - 1].sum(
        axis=1
    ) / courses.scrolls
    assert expected_s.mean() > 0.2
    assert np.median(late_s - even_s, axis=1) == pytest.approx(expected_s, abs=0.04)


def test_stalls_kill():
    controller = champion_of("tight").controller
    stalling = altered(TIGHT, "timing", stalls_per_s=1, stall_s=0.2)
    assert fly(stalling, controller).died.sum() > 3 * fly(TIGHT, controller).died.sum() + 10


@pytest.mark.parametrize("model", [EASY, TIGHT])
@pytest.mark.parametrize("method", [FORECAST, FORECAST_LIVE])
def test_random_genomes_pass_a_median_of_fewer_than_three_pipes(method, model):
    genomes = np.concatenate([Run(method, seed).state.population.genomes[:8] for seed in range(50)])
    pipes = simulate(model, method.shape, genomes, draw_courses(model, LIKELY, 32, [0])).pipes
    assert np.median(pipes.mean(axis=1)) < 3
    assert (pipes >= 25).mean() < 0.15


def test_workers_and_neighbours_change_no_result():
    genomes, courses = Run(FORECAST, 0).state.population.genomes, draw_courses(EASY, HARSH, 96, [0])
    together = simulate(EASY, FORECAST.shape, genomes, courses, workers=3)
    apart = simulate(EASY, FORECAST.shape, genomes[20:], courses, workers=1)
    assert (together.scores(SAFETY)[20:] == apart.scores(SAFETY)).all()


def test_a_game_that_would_take_for_ever_is_refused():
    with pytest.raises(UserError, match="too slow"):
        fly(altered(EASY, "course", speed=0.5), champion_of("easy").controller)


def test_genomes_of_the_wrong_size_never_reach_compiled_code():
    with pytest.raises(ValueError, match="weights expected"):
        simulate(EASY, FORECAST.shape, np.zeros((2, 3)), draw_courses(EASY, HARSH, 32, [0]))
