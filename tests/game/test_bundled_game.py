"""The bundled game does what docs/bundled-game.md says."""

import numpy as np
import pytest

from tests.support.stepped import stepped_game

FRAME_S = 1 / 60


def press(game, control="space", hold_s=0.05):
    """Press a key, or click at a point of the canvas, and wait until the game has seen it."""
    if isinstance(control, str):
        game.key_down(control)
        game.sleep(hold_s)
        game.key_up(control)
    else:
        game.mouse_down(game.canvas_box.left + control[0], game.canvas_box.top + control[1])
        game.sleep(hold_s)
        game.mouse_up()
    game.sleep(0.06)
    return game.state()["phase"]


def states(game, frames):
    for _ in range(frames):
        game.sleep(FRAME_S)
        yield game.state()


def crash(game):
    game.sleep(0.1)
    press(game)
    assert any(state["phase"] == "dead" for state in states(game, 120))


def fly(game, seconds):
    for _ in range(round(seconds * 30)):
        state = game.state()
        ahead = [pipe for pipe in state["pipes"] if pipe["left"] + pipe["width"] > 110]
        if state["bird"]["y"] > (ahead[0]["gap_bottom"] - 45 if ahead else 270):
            game.key_down("space")
            game.key_up("space")
        game.sleep(2 * FRAME_S)
    return game.state()


def first_gaps(seed):
    with stepped_game(seed=seed, first_pipe_s=0.5, spacing=130) as game:
        press(game)
        return [pipe["gap_top"] for pipe in game.state()["pipes"]]


def test_the_seed_fixes_the_course():
    assert first_gaps(5) == first_gaps(5) != first_gaps(6)


@pytest.mark.parametrize("tick_rate", [30, 60, 144])
def test_physics_and_geometry_are_obeyed(tick_rate):
    physics = {"gravity": 800, "flap_speed": 300, "speed": 90, "tick_rate": tick_rate}
    with stepped_game(gap=170, spacing=200, pipe_width=50, first_pipe_s=1.2, **physics) as game:
        press(game)
        flight = list(states(game, 50))
    times = np.array([state["tick"] for state in flight]) / tick_rate
    heights = [state["bird"]["y"] for state in flight]
    lefts = [state["pipes"][0]["left"] for state in flight]
    first, second = flight[-1]["pipes"][:2]
    assert flight[-1]["tick"] == pytest.approx(game.now() * tick_rate, abs=3)
    assert 2 * np.polyfit(times, heights, 2)[0] == pytest.approx(800)
    assert np.polyfit(times, lefts, 1)[0] == pytest.approx(-90, abs=1)
    assert (first["gap_bottom"] - first["gap_top"], first["width"]) == (170, 50)
    assert second["left"] - first["left"] == 200


@pytest.mark.parametrize(("flap", "frames_to_top"), [("throw", 20), ("tween", 6), ("teleport", 1)])
def test_every_kind_of_flap_rises_as_far_after_the_delay(flap, frames_to_top):
    with stepped_game(flap=flap, gravity=900, flap_speed=300, delay_ms=70, delay_s=0.04) as game:
        game.key_down("space")
        *_, waiting = states(game, 6)
        heights = [state["bird"]["y"] for state in states(game, 30)]
    assert waiting["phase"] == "menu"
    assert waiting["bird"]["y"] - min(heights) == pytest.approx(50, abs=0.2)
    assert np.argmin(heights) + 1 == frames_to_top


def test_passed_pipes_score_and_raise_the_speed():
    with stepped_game(delay_s=0, gap=200, speed_up=30, first_pipe_s=1) as game:
        before = fly(game, 2)
        *_, after = states(game, 10)
    assert (after["phase"], after["score"], after["best"]) == ("playing", 1, 1)
    assert before["pipes"][1]["left"] - after["pipes"][1]["left"] == 30


@pytest.mark.parametrize(
    ("parameters", "ignored", "obeyed"),
    [
        ({}, "up", (50, 50)),
        ({"input": "space"}, (50, 50), "space"),
        ({"input": "click"}, "space", (50, 50)),
        ({"input": "w"}, "space", "w"),
        ({"needs_focus": True}, (50, 50), "space"),
        ({"needs_focus": True}, "space", None),
    ],
)
def test_only_the_chosen_input_flaps(parameters, ignored, obeyed):
    with stepped_game(**parameters) as game:
        assert press(game, ignored) == "menu"
        assert obeyed is None or press(game, obeyed) == "playing"


def test_a_game_can_act_on_release():
    with stepped_game(trigger="release") as game:
        game.key_down("space")
        game.sleep(0.5)
        assert (game.state()["phase"], game.held) == ("menu", {"space"})
        game.key_up("space")
        game.sleep(0.05)
        assert (game.state()["phase"], game.held) == ("playing", set())


def test_a_polling_game_misses_a_press_between_ticks():
    with stepped_game(trigger="poll") as game:
        assert press(game, hold_s=0.001) == "menu"
        assert press(game, hold_s=0.02) == "playing"


def test_quick_repeats_are_ignored():
    with stepped_game(repeat_ms=200) as game:
        press(game)
        press(game)
        assert min(state["bird"]["y"] for state in states(game, 30)) == pytest.approx(228, abs=2)


@pytest.mark.parametrize(
    ("restart", "ignored", "presses"),
    [
        ("flap", "enter", {"space": "playing"}),
        ("twice", "enter", {"space": "menu", (50, 50): "playing"}),
        ("enter", "space", {"enter": "playing"}),
        ("button", (50, 50), {(240, 395): "menu", "space": "playing"}),
    ],
)
def test_restarts_by_input_need_a_wait(restart, ignored, presses):
    with stepped_game(restart=restart) as game:
        crash(game)
        assert press(game, next(iter(presses))) == "dead"
        game.sleep(1.5)
        assert press(game, ignored) == "dead"
        assert {control: press(game, control) for control in presses} == presses
        assert game.state()["deaths"] == 1


@pytest.mark.parametrize(
    ("restart", "phases"), [("auto", ["dead", "playing"]), ("reload", ["dead", "loading", "menu"])]
)
def test_restarts_without_input(restart, phases):
    with stepped_game(restart=restart, restart_s=0.2) as game:
        crash(game)
        assert list(dict.fromkeys(state["phase"] for state in states(game, 40))) == phases


def test_a_late_flap_can_restart_at_once():
    with stepped_game(restart="instant") as game:
        crash(game)
        assert press(game) == "playing"


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"gap": "wide"}, '"gap" must be a number from 40 to 360, not "wide"'),
        ({"gravty": 900}, 'There is no parameter "gravty"'),
    ],
)
def test_a_bad_parameter_is_explained(parameters, message):
    with pytest.raises(ValueError, match=message), stepped_game(**parameters):
        pass


def test_the_state_matches_the_pixels_wherever_the_canvas_is():
    with stepped_game(look="flat", first_pipe_s=1.5) as game:
        press(game)
        for left, top, zoom in [(160, 40, 1), (20, 70, 1), (300, 10, 0.5)]:
            game.move_to(left, top)
            game.zoom(zoom)
            game.sleep(0.2)
            screen, state = game.grab(game.bounds()), game.state()
            rows, columns = np.nonzero((screen[..., :3] == (0x6D, 0x3D, 0xF2)).all(axis=2))
            assert (columns.mean() + 0.5 - left) / zoom == pytest.approx(130, abs=1)
            assert (rows.mean() + 0.5 - top) / zoom == pytest.approx(state["bird"]["y"], abs=1)
            pipe = np.flatnonzero((screen[top + 2, :, :3] == (0x83, 0xB3, 0x2F)).all(axis=1))
            assert (pipe[0] - left) / zoom == pytest.approx(state["pipes"][0]["left"], abs=1)
