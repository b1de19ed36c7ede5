"""The line to a stepped page: a request goes in, and its state and raw pixels come back."""

import json
import queue
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

from tests.support.headless import headless_browser
from tests.support.scripted_page import scripted_page

PATIENCE_S = 40
# Each post carries the answer to one request, and is held open until there is another.
DRIVER = """
const post = async (report, body) => {
  const headers = { Report: encodeURIComponent(JSON.stringify(report)) };
  return (await fetch("/", { method: "POST", headers, body })).json();
};
try {
  const problem = document.querySelector("[role=alert]");
  if (problem) throw problem.textContent;
  const canvas = document.querySelector("canvas");
  const pixels = () => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
  for (let request = await post(flapState()); request; ) {
    flapStep(request.frame, request.events, request.draw);
    request = await post(flapState(), request.draw ? pixels() : undefined);
  }
} catch (error) {
  post({ problem: error.stack ?? error });
}
"""


class SteppedPage:
    def __init__(self) -> None:
        self.requests: queue.SimpleQueue[str] = queue.SimpleQueue()
        self.answers: queue.SimpleQueue[tuple[str, bytes]] = queue.SimpleQueue()

    def step(
        self, frame: int, events: list[dict[str, Any]], draw: bool
    ) -> tuple[dict[str, Any], bytes]:
        """The state at a display frame, and its RGBA pixels if it is drawn."""
        self.requests.put(json.dumps({"frame": frame, "events": events, "draw": draw}))
        return self.receive()

    def receive(self) -> tuple[dict[str, Any], bytes]:
        try:
            report, pixels = self.answers.get(timeout=PATIENCE_S)
        except queue.Empty:
            raise TimeoutError(f"The stepped page said nothing for {PATIENCE_S} s.") from None
        state = json.loads(unquote(report))
        if "problem" in state:
            raise ValueError(state["problem"])
        return state, pixels

    def answer_post(self, report: str, pixels: bytes) -> str:
        self.answers.put((report, pixels))
        return self.requests.get()


@contextmanager
def stepped_page(url_parameters: Mapping[str, object]) -> Iterator[SteppedPage]:
    page = SteppedPage()
    with (
        scripted_page(DRIVER, page.answer_post, {**url_parameters, "step": 1}) as url,
        headless_browser(url),
    ):
        try:
            page.receive()
            yield page
        finally:
            page.requests.put("null")
