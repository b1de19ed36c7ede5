import math

import pytest

from records.calibration import BirdLook
from records.scene import Phase, Pipe, Scene
from vision.life import Life

BIRD = BirdLook(x=100, width=30, height=24, colours=("#ff0000",), pixels=200)


def hopping(time_s):
    age_s = (time_s - 0.04) % 0.6
    return 300 - 300 * age_s + 500 * age_s**2


def scrolling(time_s, gap_top=200):
    pipes = (Pipe(n, 200 * (n + 1) - 100 * time_s, gap_top, gap_top + 160) for n in range(9))
    return tuple(pipe for pipe in pipes if -120 < pipe.distance < 400)


def watch(height, pipes, seconds=9):
    """Presses every 0.6 s, and returns the life at its first death or at the end."""
    life = Life(BIRD, 0, 50)
    life.went_astray = False
    for frame in range(seconds * 60):
        time_s = frame / 60
        if life.observe(Scene(time_s, height(time_s), pipes(time_s))).phase is Phase.DEAD:
            break
        life.went_astray |= life.strayed
        if frame % 36 == 0:
            life.pressed(time_s)
    return life


def test_a_flying_bird_lives_and_counts_its_pipes():
    life = watch(hopping, scrolling)
    assert life.phase is Phase.PLAYING
    assert len(life.passes_s) == 4


def test_a_bird_that_bobs_on_a_menu_never_takes_off():
    assert watch(lambda t: 300 + 8 * math.sin(5 * t), lambda _: ()).phase is Phase.MENU


def hidden(pipes):
    return tuple(pipe._replace(seen=False) for pipe in pipes)


DEATHS = {
    "freeze": (lambda t: hopping(min(t, 5)), lambda t: scrolling(min(t, 5))),
    "fall": (lambda t: hopping(min(t, 5)) + 200 * max(t - 5, 0), lambda t: scrolling(min(t, 5))),
    "instant restart": (hopping, lambda t: scrolling(t) if t < 5 else hidden(scrolling(t))),
    "other scene": (
        lambda t: hopping(t) if t < 5 else None,
        lambda t: scrolling(t) if t < 5 else (),
    ),
    "pipes go on": (lambda t: hopping(min(t, 5)), scrolling),
}


@pytest.mark.parametrize("kind", DEATHS)
def test_a_death_is_noticed_and_dated(kind):
    life = watch(*DEATHS[kind])
    assert life.phase is Phase.DEAD
    assert life.alive_s == pytest.approx(5, abs=0.1)


def test_a_short_stall_is_no_death():
    def stalled(time_s):
        return 5.0 if 5 < time_s < 5.25 else time_s

    assert (
        watch(lambda t: hopping(stalled(t)), lambda t: scrolling(stalled(t))).phase is Phase.PLAYING
    )


def test_flying_over_the_pipes_earns_nothing():
    life = watch(hopping, lambda t: scrolling(t, gap_top=400))
    assert life.went_astray
    assert life.passes_s == []


def test_a_card_that_slides_up_after_a_press_is_no_life():
    def card_then_dead_bird(time_s):
        return 300 - 400 * max(time_s - 0.65, 0) if time_s < 0.9 else 500

    life = watch(card_then_dead_bird, lambda _: ())
    assert life.phase is Phase.DEAD
    assert not life.was_real
    assert watch(hopping, lambda _: (), seconds=2).was_real
