"""bot.py as a process, and the bundled game in real Chromium for it to play."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from desktop.browser import browser_flags, find_browser
from desktop.processes import child_process
from tests.support.live_page import watched_game

ROOT = Path(__file__).parents[2]
# Roomy, so that a busy machine does not decide the result.
EASY = {"gap": 210, "first_pipe_s": 2}


@contextmanager
def opened(env, profile, place, tabbed=False, **parameters):
    with watched_game(**EASY | parameters) as page:
        flags = browser_flags(page.url, str(profile), place, private=True, muted=True)
        flags = [flag.removeprefix("--app=") if tabbed else flag for flag in flags]
        with child_process([find_browser(), *flags], env=env):
            page.wait_ready()
            yield page


@contextmanager
def bot(env, *words, root=ROOT):
    command = [sys.executable, root / "bot.py", *map(str, words)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=env, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def finish(process):
    output, _ = process.communicate(timeout=240)
    assert process.returncode == 0, output
    return output


def xdotool(env, words):
    return subprocess.run(["xdotool", *words.split()], env=env, capture_output=True, text=True)
