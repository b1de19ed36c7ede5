"""An X screen of the bot's own: invisible (Xvfb), or in a window on the desktop (Xephyr)."""

import os
import secrets
import shutil
import struct
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from desktop.processes import Process, child_process
from desktop.x11 import ANY_ADDRESS, COOKIE_SCHEME
from records.errors import UserError

DEBIAN_PACKAGES = {"Xvfb": "xvfb", "Xephyr": "xserver-xephyr"}


@contextmanager
def private_screen(size: tuple[int, int], *, nested: bool) -> Iterator[Process]:
    """Starts the server, and points this process at it until the block ends."""
    program, shape = "Xephyr" if nested else "Xvfb", f"{size[0]}x{size[1]}x24"
    if not shutil.which(program):
        raise UserError(
            f"{program}, which gives the game a screen of its own, is not installed.\n"
            f"Install it, on Debian with: sudo apt install {DEBIAN_PACKAGES[program]}"
        )
    look = ["-screen", shape, "-title", "Flapbot"] if nested else ["-screen", "0", shape]
    with tempfile.TemporaryDirectory(prefix="flapbot-screen-") as folder:  # Only we can read it.
        authority = Path(folder, "Xauthority")
        authority.write_bytes(_new_cookie_entry())
        # -s 0: a screen saver would blank the game during a long spell without input.
        command = [program, *look, "-auth", str(authority), "-nolisten", "tcp", "-s", "0"]
        command += ["-noreset", "-displayfd", "1"]
        with child_process(command, stdout=subprocess.PIPE) as server:
            assert server.stdout
            number = server.stdout.readline().strip().decode()
            if not number.isdigit():
                raise UserError(
                    f"{program} did not start.\n"
                    + ("Use --hidden instead." if nested else "Run `Xvfb :99` to see why.")
                )
            settings = {"DISPLAY": f":{number}", "XAUTHORITY": str(authority)}
            with _environment({**settings, "WAYLAND_DISPLAY": None, "XDG_SESSION_TYPE": "x11"}):
                yield server


def _new_cookie_entry() -> bytes:
    """It names no host and no display, because the server has yet to choose its number."""
    fields = (b"", b"", COOKIE_SCHEME, secrets.token_bytes(16))
    return struct.pack(">H", ANY_ADDRESS) + b"".join(struct.pack(">H", len(f)) + f for f in fields)


@contextmanager
def _environment(settings: Mapping[str, str | None]) -> Iterator[None]:
    def apply(values: Mapping[str, str | None]) -> None:
        for name, value in values.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value

    previous = {name: os.environ.get(name) for name in settings}
    try:
        apply(settings)
        yield
    finally:
        apply(previous)
