import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from control.keyboard import CornerStop, Keyboard
from desktop.processes import child_process
from records.errors import UserError
from tests.support.xwindows import eventually, xdotool

ROOT = Path(__file__).parents[2]
# It spends nearly all its time inside Xlib, where an interrupt does the most harm.
HOLD_UNTIL_STOPPED = """
import sys
sys.modules["tkinter"] = None
from control.keyboard import Keyboard
from desktop.processes import stop_on_signals
try:
    with stop_on_signals(), Keyboard() as keys:
        keys.key_down("space")
        keys.mouse_down(300, 300)
        print("holding", flush=True)
        while True:
            keys.check_corner()
except KeyboardInterrupt:
    print("stopped")
"""


@pytest.mark.parametrize(
    ("stop", "authority"),
    [
        (signal.SIGINT, os.devnull),
        (signal.SIGTERM, "no such file"),
        (signal.SIGHUP, os.devnull),
        ("corner", "no such file"),
    ],
)
def test_each_way_of_stopping_releases_everything(other, monkeypatch, stop, authority):
    monkeypatch.setenv("XAUTHORITY", authority)
    command = ["env", "--default-signal", sys.executable, "-c", HOLD_UNTIL_STOPPED]
    with child_process(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as bot:
        assert bot.stdout.readline() == b"holding\n"
        assert other.anything_is_held()
        if stop == "corner":
            xdotool("mousemove", 1279, 899)
        else:
            bot.send_signal(stop)
        assert bot.wait(20) == 0
        assert bot.stdout.read() == b"stopped\n"
    assert not other.anything_is_held()


def test_nothing_is_pressed_once_the_pointer_is_in_a_corner(other):
    with Keyboard() as keys:
        xdotool("mousemove", 0, 0)
        assert eventually(lambda: keys.pointer() == (0, 0))
        with pytest.raises(CornerStop):
            keys.key_down("space")
        with pytest.raises(CornerStop):
            keys.mouse_down(300, 300)
        assert not other.anything_is_held()
    with pytest.raises(UserError, match="pointer is in a corner"):
        Keyboard()


def test_an_unknown_key_is_refused_with_a_suggestion(other):
    with Keyboard() as keys:
        for name in ("space", "Up", "w"):
            keys.check_key(name)
        with pytest.raises(UserError, match=r"no key named 'spacebar'.\n.*space"):
            keys.check_key("spacebar")
