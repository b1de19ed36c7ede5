"""Serves the bundled game on loopback."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

STATIC = Path(__file__).with_name("static")
SHUTDOWN_POLL_S = 0.05


class GameFiles(SimpleHTTPRequestHandler):
    """Answers with the game's files, and prints nothing."""

    def __init__(self, *args: Any) -> None:
        # A browser may hang up at any moment.
        with suppress(ConnectionError):
            super().__init__(*args, directory=str(STATIC))

    def guess_type(self, path: Any) -> str:
        # Some Windows registries call scripts plain text, which browsers refuse as modules.
        return "text/javascript" if Path(path).suffix == ".js" else super().guess_type(path)

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def serve(handler: Callable[..., BaseHTTPRequestHandler] = GameFiles) -> Iterator[str]:
    """Serve from a thread, at a free port. Yields the base URL, which ends in a slash."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=[SHUTDOWN_POLL_S], daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
            thread.join()
