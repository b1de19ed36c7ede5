from contextlib import ExitStack, closing

import pytest

from tests.support.xscreen import xscreen
from tests.support.xwindows import OtherProgram


@pytest.fixture
def no_screen(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)


@pytest.fixture
def start_screen(monkeypatch, no_screen):
    """Starts a screen and points this process at it. Returns a function that ends it early."""
    with ExitStack() as stack:

        def start(*args, **options):
            env = stack.enter_context(xscreen(*args, **options))
            for name in ("DISPLAY", "XAUTHORITY"):
                monkeypatch.setenv(name, env[name])
            return stack.close

        yield start


@pytest.fixture
def other(start_screen):
    """Another program on a desktop with a window manager."""
    start_screen()
    with closing(OtherProgram()) as program:
        yield program
