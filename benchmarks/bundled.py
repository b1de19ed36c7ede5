"""The bundled game in real Chromium on a private screen, for the benchmarks to play."""

import tempfile
from contextlib import contextmanager

from desktop.browser import browser_flags, find_browser
from desktop.processes import child_process
from records.box import Box
from tests.support.live_page import watched_game
from tests.support.xscreen import xscreen

WINDOW = Box(10, 10, 700, 670)


@contextmanager
def opened_game(zoom: float = 1.0, **parameters: object):
    """Yields the screen's environment, the window's box and the page's own reports."""
    with (
        xscreen("1920x1280x24") as env,
        watched_game(**parameters) as page,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
    ):
        flags = browser_flags(page.url, profile, WINDOW, private=True, muted=True)
        flags.append(f"--force-device-scale-factor={zoom}")
        with child_process([find_browser(), *flags], env=env):
            page.wait_ready()
            yield env, Box(*(round(zoom * length) for length in WINDOW)), page
