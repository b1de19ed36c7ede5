import pytest

from tests.support.stepped import FRAMES_PER_S, stepped_game


def last_frame(delay_s, grab_every):
    with stepped_game(delay_s=delay_s, first_pipe_s=1.5) as game:
        for frame in range(60):
            game.sleep((frame + 0.9) / FRAMES_PER_S - game.now())
            if frame % grab_every == 0:
                game.grab(game.canvas_box)
            if frame in (5, 40):
                game.sleep((frame + 0.95) / FRAMES_PER_S - game.now())
                game.key_down("space")
                game.key_up("space")
        return game.state(), game.grab(game.canvas_box)


@pytest.mark.parametrize("delay_s", [0, 0.02])
def test_the_game_does_not_depend_on_which_frames_are_grabbed(delay_s):
    (state, pixels), (other_state, other_pixels) = (last_frame(delay_s, n) for n in (1, 7))
    assert state["phase"] == "playing"
    assert state == other_state
    assert (pixels == other_pixels).all()
