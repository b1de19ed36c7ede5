"""A private X screen with a window manager, for tests."""

import os
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from desktop.processes import child_process, environment_without_opencv
from desktop.window import wait_until


@contextmanager
def xscreen(shape="1280x900x24", *, window_manager=True, flags=()):
    """Yields an environment that points at the screen. This process's own is left alone."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", shape, "-nolisten", "tcp", "-noreset"]
    with ExitStack() as stack:
        server = stack.enter_context(child_process([*command, *flags], stdout=subprocess.PIPE))
        env = environment_without_opencv()
        env.pop("WAYLAND_DISPLAY", None)
        env.update(DISPLAY=f":{int(server.stdout.readline())}", XAUTHORITY=os.devnull)
        if window_manager:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            openbox = ["openbox", "--startup", "touch ready"]
            # Openbox runs its commands in HOME.
            home = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), folder)
            stack.enter_context(child_process(openbox, env=env | home))
            assert wait_until(Path(folder, "ready").exists, 20), "openbox did not start"
        yield env
