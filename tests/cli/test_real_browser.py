"""bot.py in real time, against real Chromium on Xvfb. Scores are the page's own."""

import os
import signal
import subprocess

import pytest

from desktop.window import wait_until
from records.box import Box
from records.workspace import Workspace
from tests.support.real_bot import ROOT, bot, finish, opened, xdotool

pytestmark = pytest.mark.realtime


@pytest.mark.parametrize("stages", [["--twin"], pytest.param([], marks=pytest.mark.slow)])
def test_calibrate_train_and_replay(screen, tmp_path, stages):
    folder = tmp_path / "my game"
    with opened(screen, tmp_path / "first", Box(40, 40, 700, 740)) as page:
        with bot(screen, "calibrate", "--dir", folder, "--region", "40, 40, 700, 740") as process:
            finish(process)
        area = Workspace(folder).load_calibration().area
        assert tuple(area) == pytest.approx(tuple(page.canvas_box), abs=3)
        with bot(screen, "train", *stages, "--dir", folder, "--generations", 60) as process:
            assert ("Evolving in the real game" in finish(process)) == (not stages)
    with (
        opened(screen, tmp_path / "second", Box(420, 90, 700, 740), seed=2) as page,
        bot(screen, "replay", "--dir", folder) as process,
    ):
        assert wait_until(lambda: page.best >= 10, 120, 0.1)
        process.send_signal(signal.SIGINT)
        assert "Record" in finish(process)


@pytest.mark.slow
def test_with_no_options_it_asks_for_a_box_and_leaves_the_clone_clean(screen, tmp_path):
    clone = tmp_path / "clone"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    with (
        opened(screen, tmp_path / "profile", Box(40, 40, 700, 740)) as page,
        bot(screen, root=clone) as process,
    ):

        def picker_shows():
            return xdotool(screen, "getactivewindow getwindowname").stdout.strip() == "Flapbot"

        assert wait_until(picker_shows, 40, 0.2)
        drag = "sleep 1 mousemove 70 60 mousedown 1 sleep 0.1 mousemove 720 770 mouseup 1 sleep 2"
        assert wait_until(lambda: xdotool(screen, drag) and not picker_shows(), 20)
        assert wait_until(lambda: page.best >= 12, 180, 0.1)
        xdotool(screen, "mousemove 0 0")
        assert "Summary" in finish(process)
        xdotool(screen, "mousemove 900 500")
    assert (clone / "workspaces" / "game-1" / "best.json").exists()
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=clone) == b""


@pytest.mark.slow
def test_in_a_tabbed_browser_among_adverts_it_finds_the_game_and_clicks_none(screen, tmp_path):
    place = Box(20, 30, 1200, 850)
    parameters = {"page": "adverts", "input": "click", "restart": "button"}
    with opened(screen, tmp_path / "profile", place, tabbed=True, **parameters) as page:
        with bot(screen, "calibrate", "--dir", tmp_path / "w", "--region", place) as process:
            finish(process)
        area = Workspace(tmp_path / "w").load_calibration().area
        assert page.stray_clicks == 0
        assert tuple(area.overlap(page.canvas_box)) == pytest.approx(tuple(area), abs=3)


@pytest.mark.slow
def test_in_a_long_page_it_undoes_the_scrolling_that_space_causes(screen, tmp_path):
    place = Box(40, 30, 900, 850)
    with (
        opened(screen, tmp_path / "profile", place, page="long") as page,
        bot(screen, "--dir", tmp_path / "w", "--region", place, "--generations", 60),
    ):
        assert wait_until(lambda: page.best >= 10, 150, 0.1)


@pytest.mark.slow
def test_the_demo_needs_no_display(tmp_path):
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    with bot(env, "demo", "--dir", tmp_path) as process:
        assert "Summary" in finish(process)
    assert Workspace(tmp_path).run().load_champion().evidence.live_pipes >= 25
