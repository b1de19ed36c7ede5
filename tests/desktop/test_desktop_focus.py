from contextlib import closing

import pytest
from Xlib import X, Xatom

from desktop.focus import open_focus
from desktop.window import TITLE_CHANGED
from records.box import Box
from records.errors import UserError
from tests.support.xwindows import OtherProgram, eventually, xdotool

GAME = Box(100, 100, 400, 300)
BESIDE = Box(700, 100, 200, 200)


@pytest.fixture
def game(other):
    return other.open(GAME, title="game")


@pytest.fixture
def focus(game):
    with open_focus() as focus:
        focus.claim(GAME)
        assert eventually(lambda: focus.obstacle(GAME) is None)
        yield focus


def says(focus, words):
    return eventually(lambda: words in (focus.obstacle(GAME) or "clear"))


@pytest.mark.parametrize("window_manager", [True, False])
def test_claim_takes_the_keyboard_and_can_move_on(start_screen, window_manager):
    start_screen(window_manager=window_manager)
    with closing(OtherProgram()) as other, open_focus() as focus:
        game, terminal = other.open(GAME), other.open(BESIDE)
        assert "not been chosen" in focus.obstacle(GAME)
        assert (focus.window_box(), focus.title()) == (None, "")
        for box, window in ((GAME, game), (BESIDE, terminal)):
            focus.claim(box)
            assert eventually(lambda box=box: focus.obstacle(box) is None)
            assert other.display.get_input_focus().focus.id == window.id
            assert focus.window_box() == box


def test_a_region_without_a_window_is_refused(focus):
    with pytest.raises(UserError, match="no window in the region 700,100,200,200"):
        focus.claim(BESIDE)


def test_every_change_of_focus_is_seen_by_the_next_call(other, game, focus):
    thief = other.open(BESIDE)
    assert says(focus, "has the keyboard")
    for window in [game, thief] * 20:
        window.set_input_focus(X.RevertToParent, X.CurrentTime)
        other.display.sync()
        other.display.sync()  # The server has now written to every client.
        assert (focus.obstacle(GAME) is None) == (window is game)


def test_a_popup_is_an_obstacle_only_over_the_box(other, focus):
    other.open(BESIDE, popup=True)
    assert focus.obstacle(GAME) is None
    popup = other.open(Box(490, 390, 50, 50), popup=True)
    assert says(focus, "covers the game")
    popup.destroy()
    other.display.sync()
    assert says(focus, "clear")


@pytest.mark.parametrize("before_claim", [False, True])
def test_a_keyboard_grab_is_an_obstacle(other, focus, before_claim):
    lock = other.open(BESIDE, popup=True)
    lock.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
    with open_focus() as late:
        if before_claim:
            late.claim(GAME)
        watcher = late if before_claim else focus
        assert says(watcher, "has the keyboard")
        other.display.ungrab_keyboard(X.CurrentTime)
        other.display.sync()
        assert says(watcher, "clear")


def test_another_tab_is_an_obstacle_but_a_score_in_the_title_is_not(other, game, focus):
    def obstacle_with(title):
        game.set_wm_name(title)
        other.display.sync()
        assert eventually(lambda: focus.title() == title)
        return focus.obstacle(GAME)

    assert obstacle_with("(1,024) game") is None
    assert obstacle_with("mail") == TITLE_CHANGED
    assert obstacle_with("game") is None
    assert obstacle_with("game over") == TITLE_CHANGED
    focus.accept_title()
    assert [obstacle_with(title) for title in ("game over 7", "game")] == [None, None]
    assert obstacle_with("another game") == TITLE_CHANGED
    focus.claim(GAME)
    assert says(focus, "clear")
    assert obstacle_with("game") == TITLE_CHANGED


def test_key_presses_cost_the_next_check_no_request(other, game, focus):
    stamp = other.display.get_atom("_NET_WM_USER_TIME")

    def requests_after_a_press():
        before = focus._display.display.request_serial
        game.change_property(stamp, Xatom.CARDINAL, 32, [1])
        other.display.sync()
        other.display.sync()
        assert focus.obstacle(GAME) is None
        return focus._display.display.request_serial - before

    assert eventually(lambda: sum(requests_after_a_press() for _ in range(20)) == 0)


def test_a_new_title_a_move_and_closing_are_noticed(other, game, focus):
    assert (focus.title(), focus.window_box()) == ("game", GAME)
    game.set_wm_name("another tab")
    game.configure(x=GAME.left + 30)
    other.display.sync()
    assert eventually(lambda: focus.title() == "another tab")
    assert eventually(lambda: focus.window_box() == GAME._replace(left=GAME.left + 30))
    xdotool("windowminimize", game.id)
    assert says(focus, "closed or hidden")
    game.destroy()
    other.display.sync()
    assert eventually(lambda: focus.window_box() is None)
    assert says(focus, "closed or hidden")
