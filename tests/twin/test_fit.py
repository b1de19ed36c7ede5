import numpy as np
import pytest

from control.probing import Hover
from records.flight import Ending, Flight
from records.model import Flap
from records.scene import Pipe, Scene
from tests.support import paper_game
from tests.support.paper_game import MODELS, TIGHT, PaperGame, planted
from twin.deaths import cause_of_death
from twin.fit import fit_model
from twin.fit_hitbox import fit_hitbox

WRONG = planted(Flap(speed=500, gravity=2000, max_fall=3000), (5, 6), speed=99, gap=60, spacing=99)


def fitted(model, seed=0):
    game, pilot = PaperGame(model, seed), Hover(model.course.floor / 2, model)
    flights = [game.fly(pilot, 6) for _ in range(8)]
    course = WRONG.course.model_copy(
        update={"pipe_width": model.course.pipe_width, "floor": model.course.floor}
    )
    return fit_model(flights, WRONG.model_copy(update={"course": course, "hitbox": model.hitbox}))


@pytest.mark.parametrize("seed", range(6))
def test_planted_physics_and_delay_are_recovered(seed):
    rng = np.random.default_rng(seed)
    gravity, rise, delay_ms = rng.uniform(500, 2000), rng.uniform(35, 70), rng.uniform(10, 120)
    flap = Flap(speed=(2 * gravity * rise) ** 0.5, gravity=gravity, max_fall=5000)
    model = planted(flap, (delay_ms, delay_ms + 15), gap=170, speed=rng.uniform(90, 200))
    fit = fitted(model, seed)
    assert (fit.flap.speed, fit.flap.gravity) == pytest.approx((flap.speed, gravity), rel=0.03)
    for name in ("speed", "spacing", "gap"):
        assert getattr(fit.course, name) == pytest.approx(getattr(model.course, name), rel=0.03)
    assert fit.timing.delay_s == pytest.approx(model.timing.delay_s, abs=1 / 60)


LIMITED = planted(Flap(speed=330, gravity=1500, max_fall=200), gap=150)


@pytest.mark.parametrize("model", [MODELS["tween"], MODELS["teleport"], LIMITED])
def test_curves_that_are_no_parabola_are_followed(model):
    fit = fitted(model)
    for age_s in (0.1, 0.2, 0.3, 0.5):
        assert paper_game.drop(fit.flap, age_s) == pytest.approx(
            paper_game.drop(model.flap, age_s), abs=3
        )


def test_logs_that_show_nothing_leave_the_model_alone():
    assert fit_model([Flight(), Flight([Scene(0.0, None, ())], [0.0])], TIGHT) == TIGHT


@pytest.mark.parametrize(
    ("y", "distance", "step_s", "cause"),
    [
        (210, -5, 0.016, Ending.TOP_PIPE),
        (280, 14, 0.016, Ending.BOTTOM_PIPE),
        (406, 120, 0.016, Ending.FLOOR),
        (10, 120, 0.016, Ending.CEILING),
        (280, -5, 0.2, Ending.STALL),
        (None, -5, 0.016, Ending.LOST_SIGHT),
        (250, 120, 0.016, Ending.LOST_SIGHT),
    ],
)
def test_a_death_is_named(y, distance, step_s, cause):
    scenes = [Scene(step * step_s, y, (Pipe(1, distance, 200, 290),)) for step in range(30)]
    assert cause_of_death(Flight(scenes), TIGHT) is cause


@pytest.mark.parametrize(
    ("ending", "distance", "y", "grown"),
    [
        (Ending.TOP_PIPE, -30, 116, {"above": 17}),
        (Ending.TOP_PIPE, -70, 115, {"above": 16, "behind": 19}),
        (Ending.BOTTOM_PIPE, 18, 180, {"ahead": 19}),
        (Ending.BOTTOM_PIPE, -30, 165, {"below": 19.2}),
        (Ending.BOTTOM_PIPE, -30, 180, {}),
        (Ending.TOP_PIPE, -30, 145, {}),
        (Ending.STALL, -30, 116, {}),
    ],
)
def test_a_death_just_clear_of_a_pipe_enlarges_the_hitbox(ending, distance, y, grown):
    flight = Flight([Scene(0, y, (Pipe(0, distance, 100, 190),))], ending=ending)
    hitbox = fit_hitbox([flight], TIGHT.hitbox, TIGHT.course, TIGHT.flap)
    assert dict(hitbox) == pytest.approx(dict(TIGHT.hitbox) | grown)
