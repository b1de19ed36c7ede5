"""bot.py among other windows, and stopped in every way."""

import os
import random
import signal
import time
from contextlib import closing

import pytest
from Xlib import X

from desktop.window import wait_until
from records.box import Box
from records.checkpoint import Checkpoint
from records.workspace import Workspace
from tests.support.real_bot import bot, finish, opened, xdotool
from tests.support.xwindows import OtherProgram

PLACE = Box(40, 40, 700, 740)
pytestmark = [pytest.mark.slow, pytest.mark.realtime]


@pytest.fixture
def other(screen, monkeypatch):
    for name in ("DISPLAY", "XAUTHORITY"):
        monkeypatch.setenv(name, screen[name])
    with closing(OtherProgram()) as program:
        yield program


def test_a_window_that_takes_the_focus_gets_no_keys(screen, other, trained, tmp_path):
    recorder = other.open(Box(900, 100, 200, 200))
    recorder.change_attributes(event_mask=X.KeyPressMask | X.PropertyChangeMask)
    late_ms, rng = [], random.Random(0)
    with (
        opened(screen, tmp_path / "profile", PLACE, gap=135) as page,
        bot(screen, "replay", "--dir", trained) as process,
    ):
        assert wait_until(lambda: page.phase == "playing", 40)
        game = xdotool(screen, "getactivewindow").stdout.strip()
        for _ in range(20):
            assert wait_until(lambda: page.phase == "playing", 20)
            time.sleep(rng.uniform(0.5, 1.1))
            recorder.set_input_focus(X.RevertToParent, X.CurrentTime)
            recorder.set_wm_icon_name("now")  # Its event carries the server's time of the change.
            other.display.sync()
            time.sleep(0.7)
            events = [other.display.next_event() for _ in range(other.display.pending_events())]
            changed_ms = max(event.time for event in events if event.type == X.PropertyNotify)
            late_ms += [event.time - changed_ms for event in events if event.type == X.KeyPress]
            xdotool(screen, f"windowactivate --sync {game}")
        process.terminate()
        assert finish(process).count("Paused: another window has the keyboard") >= 18
    assert all(late <= 20 for late in late_ms)


@pytest.mark.parametrize("way", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, "corner"])
def test_stopping_leaves_no_key_down(screen, other, trained, tmp_path, way):
    with (
        opened(screen, tmp_path / "profile", PLACE, gap=135) as page,
        bot(screen, "replay", "--dir", trained) as process,
    ):
        assert wait_until(lambda: page.phase == "playing", 40)
        assert wait_until(other.anything_is_held, 20, 0.001)
        if way == "corner":
            xdotool(screen, "mousemove 0 0")
        else:
            process.send_signal(way)
        assert "Summary" in finish(process)
        assert not other.anything_is_held()


def test_training_that_is_killed_at_any_moment_resumes(trained):
    rng, path = random.Random(0), Workspace(trained).run().checkpoint_path(False)
    words = "train", "--twin", "--dir", trained, "--generations", 9
    with bot(os.environ, *words) as process:
        process.stdout.readline()
        began_s = time.perf_counter()
        finish(process)
        whole_s = time.perf_counter() - began_s
    first = reached = Checkpoint.load(path).generation
    for kill in range(50):
        with bot(os.environ, *words) as process:
            assert f"Resuming after generation {reached}." in process.stdout.readline(), kill
            time.sleep(rng.uniform(0, whole_s))
        Workspace(trained).run().load_champion()
        assert Checkpoint.load(path).generation >= reached
        reached = Checkpoint.load(path).generation
    assert reached > first
