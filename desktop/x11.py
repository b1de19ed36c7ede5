"""Connections to the X server, around the faults of python3-xlib 0.15."""

import io
import socket
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from Xlib import error, xauth
from Xlib.display import Display
from Xlib.support import unix_connect

from records.errors import UserError

COOKIE_SCHEME = b"MIT-MAGIC-COOKIE-1"
ANY_ADDRESS = 0xFFFF
FIRST_TCP_PORT = 6000


class _Socket(socket.socket):
    def send(self, data: Any, flags: int = 0, /) -> int:
        """Xlib mishandles a failed send and then hangs. Its next read finds the end instead."""
        try:
            return super().send(data, flags)
        except ConnectionError:
            return len(data)

    def __del__(self) -> None:
        self.close()  # Xlib abandons the socket of a refused connection.


def _open_socket(_name: str, host: str, number: int) -> _Socket:
    line = _Socket(socket.AddressFamily["AF_INET" if host else "AF_UNIX"])
    line.connect((host, FIRST_TCP_PORT + number) if host else f"/tmp/.X11-unix/X{number}")
    return line


def _find_cookie(_socket: object, _name: str, _host: str, number: int) -> tuple[bytes, bytes]:
    """Stands in for Xlib's look-up, which needs a file with entries and knows no wildcards."""
    try:
        # It prints a warning about an empty file, and leaves any file open.
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            entries = xauth.Xauthority().entries
    except error.XauthError:
        entries = []
    for family, address, display, scheme, cookie in entries:
        is_here = family == ANY_ADDRESS or address == socket.gethostname().encode()
        if is_here and display in (b"", b"%d" % number) and scheme == COOKIE_SCHEME:
            return scheme, cookie
    return b"", b""


unix_connect.get_socket = _open_socket
unix_connect.get_auth = _find_cookie


def connect() -> Any:
    """A new connection to the screen that DISPLAY names."""
    try:
        return Display()
    except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError) as cause:
        raise UserError(
            "The X server that DISPLAY names is not running, or refuses this user.\n"
            "Run this from a terminal on the desktop, or use --url with --hidden."
        ) from cause


def disconnect(display: Any) -> None:
    """Unlike `display.close`, this also works after an interrupt or the server's death."""
    display.display.socket.close()


@contextmanager
def server_errors() -> Iterator[None]:
    try:
        yield
    except error.ConnectionClosedError as cause:
        raise UserError(
            "The X server died.\nCheck that the desktop is running, then start again."
        ) from cause
