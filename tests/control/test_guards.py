"""The bot sends input only to a game that it can see, and finds it again when it moves."""

import pytest

from desktop.window import TITLE_CHANGED
from records.errors import UserError
from tests.support.jobs import disguise, run, stepped_job, until_score
from tests.support.stepped import stepped_game
from training.desk import TimeUp


def presses(game):
    return [event.time_s for event in game.inputs if event.kind.endswith("down")]


def test_nothing_is_pressed_while_another_window_is_in_the_way(trained):
    with stepped_game() as game:
        stop = until_score(game, 6)

        def check():
            game.blocked = "another window has the keyboard" if 5 < game.now() < 9 else None
            stop()

        job = stepped_job(game, trained, check=check)
        run(job.replay)
        assert game.state()["score"] == 6
    assert not [time_s for time_s in presses(game) if 5 < time_s < 9]
    assert job.progress.said("Paused: another window has the keyboard")
    assert job.standing.deaths == 0


@pytest.mark.parametrize("is_interrupted", [False, True])
def test_an_unknown_screen_gets_enter_only_straight_after_a_death(trained, is_interrupted):
    with stepped_game(high_score=1) as game:
        stop, key_down = until_score(game, 3, seconds=22), game.key_down

        def check():
            game.blocked = "another window" if is_interrupted and 6 < game.now() < 9 else None
            stop()
            if job.progress.said("Waiting"):
                raise TimeUp

        def deaf_for_a_while(key):
            if key != "space" or not 6 < game.now() < 9:
                key_down(key)

        game.key_down = deaf_for_a_while
        job = stepped_job(game, trained, check=check)
        run(job.replay)
        assert game.state()["deaths"] == 1
        assert (game.state()["score"] == 3) != is_interrupted
    assert is_interrupted == (not [time_s for time_s in presses(game) if time_s > 6])


def test_a_click_that_leaves_the_page_stops_it_and_is_never_repeated(tmp_path):
    def clicks(game):
        return [event.target for event in game.inputs if event.kind == "mouse_down"]

    with stepped_game(input="click") as game:

        def leave():
            if clicks(game):
                game.blocked = TITLE_CHANGED
                game.move_to(790, 710)

        with pytest.raises(UserError, match="left the page"):
            stepped_job(game, tmp_path, check=leave).calibrate()
        [spot] = clicks(game)
    with stepped_game(input="click") as game:
        run(stepped_job(game, tmp_path, check=until_score(game, 1, seconds=25)).calibrate)
        assert clicks(game) and spot not in clicks(game)


def test_no_frame_of_a_window_over_the_game_is_shown_or_kept(trained):
    with stepped_game() as game:
        stop, grab, shown = until_score(game, 99, seconds=7), game.grab, []

        def covered_grab(box):
            image = grab(box)
            image[:9, :9] = 77 if game.obstacle(box) else 0
            return image

        game.grab = covered_grab
        game.obstacle = lambda _: (
            "another window covers the game" if 4.03 < game.now() < 5 else None
        )
        job = stepped_job(game, trained, check=stop)
        job.progress.frame = lambda image, _: shown.append(image[0, 0, 0])
        run(job.replay)
    assert len(shown) > 100 and not any(shown)


def test_nothing_is_sent_until_the_game_is_recognised(trained):
    disguise(trained)
    with stepped_game() as game:
        job = stepped_job(game, trained, region=None, check=until_score(game, 1, seconds=1.2))
        run(job.replay)
    assert not game.inputs
    assert job.progress.said("Waiting for the game")


@pytest.mark.parametrize(
    ("zoom", "when_s"),
    [(1.25, 5), *(pytest.param(zoom, 0, marks=pytest.mark.slow) for zoom in (0.75, 2.0))],
)
def test_the_same_champion_plays_on_after_a_move_and_a_zoom(trained, zoom, when_s):
    with stepped_game(screen_size=(1500, 1360)) as game:
        stop = until_score(game, 5, seconds=60)

        def check():
            if game.now() >= when_s and game.canvas_box.left != 33:
                game.move_to(33, 51)
                game.zoom(zoom)
            stop()

        check()
        run(stepped_job(game, trained, region=None, check=check).replay)
        assert game.state()["score"] == 5
