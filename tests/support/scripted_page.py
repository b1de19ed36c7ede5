"""Serves the bundled game with a test's script added, and takes what that script posts."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from urllib.parse import urlencode, urlsplit

from game.server import STATIC, GameFiles, serve


@contextmanager
def scripted_page(
    script: str,
    url_parameters: Mapping[str, object],
    take_post: Callable[[bytes], None] = lambda _: None,
) -> Iterator[str]:
    """Yields the game's URL."""
    page = (STATIC / "index.html").read_text() + f'<script type="module">{script}</script>'

    class Handler(GameFiles):
        def do_GET(self) -> None:
            if urlsplit(self.path).path == "/":
                self.reply(page.encode())
            else:
                super().do_GET()

        def do_POST(self) -> None:
            size = int(self.headers["Content-Length"])
            body = self.rfile.read(size)
            if len(body) == size:
                take_post(body)
                self.reply(b"")

        def reply(self, body: bytes) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    query = urlencode(
        {name: int(v) if isinstance(v, bool) else v for name, v in url_parameters.items()}
    )
    with serve(Handler) as base_url:
        yield f"{base_url}?{query}"
