"""The bundled game for a real browser to open, with the page's own score reported back."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from records.box import Box
from tests.support.scripted_page import scripted_page

REPORTER = """
function canvasBox() {
  // In a long page the frame is exactly as large as the canvas inside it.
  const { left, top, width, height } =
    document.querySelector("canvas, iframe").getBoundingClientRect();
  const border = (outerWidth - innerWidth) / 2;
  const x = screenX + border + left;
  const y = screenY + outerHeight - innerHeight - border + top;
  return [x, y, width, height].map((length) => Math.round(length * devicePixelRatio));
}
function news() {
  const problem = document.querySelector("[role=alert]");
  if (problem) return { problem: problem.textContent };
  const frame = document.querySelector("iframe");
  if (!(frame?.contentWindow ?? window).flapState?.().tick) return null;
  const { phase, score, best, deaths } = flapState();
  return { phase, score, best, deaths, stray_clicks: window.strayClicks ?? 0, box: canvasBox() };
}
for (let last = "null"; window === top; await new Promise((wake) => setTimeout(wake, 20))) {
  const body = JSON.stringify(news());
  if (body !== last && body !== "null") await fetch("/", { method: "POST", body });
  last = body;
}
"""


class WatchedGame:
    """What the page last said. `best` also covers pages that were opened earlier."""

    def __init__(self) -> None:
        self.url = ""
        self.phase = "loading"
        self.score = self.best = self.deaths = self.stray_clicks = 0
        self.canvas_box = Box(0, 0, 0, 0)
        self._problem: str | None = None
        self._heard = threading.Event()

    def wait_ready(self, timeout_s: float = 40) -> None:
        """Return once a browser is running the game."""
        if not self._heard.wait(timeout_s):
            raise TimeoutError(f"No browser ran {self.url} within {timeout_s} s.")
        if self._problem:
            raise ValueError(self._problem)

    def take_report(self, body: bytes) -> None:
        news = json.loads(body)
        self._problem = news.get("problem")
        if not self._problem:
            self.phase, self.score, self.deaths = news["phase"], news["score"], news["deaths"]
            self.best = max(self.best, news["best"])
            self.stray_clicks = max(self.stray_clicks, news["stray_clicks"])
            self.canvas_box = Box(*news["box"])
        self._heard.set()


@contextmanager
def watched_game(**url_parameters: object) -> Iterator[WatchedGame]:
    """Serve the game. The caller opens `url` in a browser. The default seed is 1."""
    game = WatchedGame()
    with scripted_page(REPORTER, {"seed": 1, **url_parameters}, game.take_report) as game.url:
        yield game
