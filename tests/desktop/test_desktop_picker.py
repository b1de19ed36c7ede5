from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from desktop.focus import open_focus
from desktop.picker import drag_box, point_at
from desktop.window import wait_until
from records.box import Box
from records.errors import UserError
from tests.support.xwindows import eventually, xdotool
from vision.screen import MssScreen

SCREEN = Box(0, 0, 1280, 900)


def choose(ask, act):
    """Runs `ask`, and `act(window's box)` once the picker shows its green picture."""
    with ThreadPoolExecutor() as pool, open_focus() as focus, MssScreen() as screen:
        answer = pool.submit(ask)
        try:
            assert eventually(lambda: screen.grab(Box(*SCREEN.centre, 1, 1))[0, 0, 1] > 100)
            focus.claim(SCREEN)

            def answered():
                """Input that arrives while the window is still settling can be lost."""
                if window := focus.window_box():
                    act(window)
                return wait_until(answer.done, 3)

            assert eventually(answered)
            return answer.result()
        finally:
            if not answer.done():
                xdotool("key", "Escape")


def green(width, height):
    return np.full((height, width, 4), (0, 250, 0, 0), np.uint8)


def drag(start, end):
    xdotool("mousemove", *start, "mousedown", 1, "sleep", 0.05, "mousemove", *end, "mouseup", 1)


@pytest.mark.parametrize(("start", "end"), [((90, 20), (1190, 850)), ((1190, 850), (90, 20))])
def test_a_drag_gives_its_box_and_leaves_the_screen_clear(other, start, end):
    def act(_):
        xdotool("mousemove", 600, 500, "click", 1)  # A stray click chooses nothing.
        drag(start, end)

    box = choose(lambda: drag_box(green(1280, 900), SCREEN._replace(left=-1280)), act)
    assert box == pytest.approx(Box(90 - 1280, 20, 1100, 830), abs=1)
    with MssScreen() as screen:
        assert screen.grab(SCREEN)[:, :, 1].max() < 100


def test_escape_cancels(other):
    with pytest.raises(UserError, match=r"cancelled.\n.*--region"):
        choose(lambda: drag_box(green(1280, 900), SCREEN), lambda _: xdotool("key", "Escape"))


def test_a_click_gives_its_pixel(other):
    def act(window):
        xdotool("mousemove", window.left + 700, window.bottom - 100, "click", 1)

    point = choose(lambda: point_at(green(900, 600), "Click the bird."), act)
    assert point == pytest.approx((700, 500), abs=1)
