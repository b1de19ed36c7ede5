import os
import signal

import cv2
import numpy as np
import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop.window import wait_until
from display.canvas import GOLD
from display.view import View, draw_view
from display.viewer import place_beside
from records.box import Box
from records.workspace import Workspace
from tests.support.bred import ignore
from tests.support.paper_game import EASY
from tests.support.real_bot import bot, finish, opened, xdotool
from tests.support.xscreen import xscreen
from training.methods import METHODS
from training.run import Run
from training.twin_stage import breed_in_twin
from twin.courses import HARSH, draw_courses
from twin.simulator import trace_flock

MONITORS = [Box(-1280, 0, 1280, 1024), Box(0, 0, 1920, 1080)]


@settings(derandomize=True, database=None)
@given(
    st.builds(Box, *[st.integers(*each) for each in [(-1280, 1900), (0, 1000)] + [(1, 3200)] * 2])
)
def test_the_view_is_on_one_monitor_and_never_covers_the_game(game):
    if place := place_beside(game, MONITORS):
        assert min(place.overlap(game)[2:]) == 0
        assert any(monitor.overlap(place) == place for monitor in MONITORS)
    else:
        assert all(min(monitor.overlap(game)[2:]) for monitor in MONITORS)


@pytest.mark.parametrize("name", METHODS)
def test_every_method_is_drawn_at_any_size(name):
    run = Run(METHODS[name], 0)
    breed_in_twin(run, EASY, report=ignore, generations=3)
    genomes, courses = run.state.population.genomes, draw_courses(EASY, HARSH, 1, [0])
    flock = trace_flock(EASY, run.method.shape, genomes, courses)
    assert np.isfinite(flock.heights[:, 0]).all() and np.isfinite(flock.states).all()
    for size in [(240, 240), (540, 900), (1920, 1080), (3000, 240)]:
        for step in (0, len(flock.times_s) - 1):
            picture = draw_view(View(run.state.history, flock=(4, flock), step=step), *size)
            assert (picture == GOLD).all(axis=2).any()


@pytest.mark.parametrize("name", ["flüge.mp4", "flock.GIF"])
def test_a_recording_needs_no_screen(tmp_path, name):
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    words = "train", "--twin", "--watch", "--generations", 1, "--method", "classic", "--seed", 1
    with bot(env, *words, "--dir", tmp_path, "--record", tmp_path / name) as process:
        assert "The recording is in" in finish(process)
    if name.endswith("GIF"):
        with PIL.Image.open(tmp_path / name) as animation:
            assert animation.n_frames > 5
    else:
        assert cv2.VideoCapture(str(tmp_path / name)).get(cv2.CAP_PROP_FRAME_COUNT) > 10


@pytest.mark.slow
def test_a_class_can_fast_forward_and_quit(tmp_path):
    with xscreen() as env, bot(env, "train", "--twin", "--watch", "--dir", tmp_path) as process:

        def has_keyboard():
            return "Flapbot live" in xdotool(env, "getactivewindow getwindowname").stdout

        assert wait_until(has_keyboard, 60, 0.2)
        xdotool(env, "sleep 1 key --delay 200 space s f f f")
        numbers = (int(line.split()[1]) for line in process.stdout if "generation" in line)
        assert any(number > 10 for number in numbers)
        xdotool(env, "key q")
        assert "report watched" in finish(process)
    assert list(Workspace(tmp_path).runs()) == ["watched"]


@pytest.mark.slow
@pytest.mark.realtime
def test_it_plays_on_beside_the_live_view(trained, tmp_path):
    with (
        xscreen("1920x1080x24") as env,
        opened(env, tmp_path / "profile", Box(40, 40, 700, 740), gap=135) as page,
        bot(env, "replay", "--dir", trained, "--show") as process,
    ):
        assert wait_until(lambda: page.best >= 2, 90, 0.1)
        assert xdotool(env, "search --onlyvisible --name Flapbot.live").stdout
        process.send_signal(signal.SIGINT)
        assert "Paused" not in finish(process)
