"""The line to a stepped page: a request goes in, and its state and raw pixels come back."""

import json
import queue
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

import numpy as np

from tests.support.headless import headless_browser
from tests.support.scripted_page import scripted_page

CANVAS_WIDTH, CANVAS_HEIGHT = 480, 640
PATIENCE_S = 40
# Uploading is the slow part, so only the runs of pixels that changed are sent: one flag for each
# run, then the flagged runs. Each post answers one request, and is held open until the next.
RUN_PIXELS = 8
RUNS = CANVAS_WIDTH * CANVAS_HEIGHT // RUN_PIXELS
DRIVER = (
    f"const [RUN_PIXELS, RUNS] = [{RUN_PIXELS}, {RUNS}];"
    """
const message = new Uint8Array(RUNS + 4 * RUNS * RUN_PIXELS);
const packed = new Int32Array(message.buffer, RUNS);
let before = new Int32Array(RUNS * RUN_PIXELS);

function changes(canvas) {
  const image = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const [now, old] = [new Int32Array(image.data.buffer), before];
  let size = 0;
  for (let run = 0; run < RUNS; run++) {
    const start = run * RUN_PIXELS;
    let differs = 0;
    for (let i = start; i < start + RUN_PIXELS; i++) differs |= now[i] ^ old[i];
    message[run] = differs ? 1 : 0;
    if (differs) for (let i = start; i < start + RUN_PIXELS; i++) packed[size++] = now[i];
  }
  before = now;
  return message.subarray(0, RUNS + 4 * size);
}

async function post(report, body) {
  const headers = { Report: encodeURIComponent(JSON.stringify(report)) };
  return (await fetch("/", { method: "POST", headers, body, cache: "no-store" })).json();
}

try {
  const problem = document.querySelector("[role=alert]");
  if (problem) throw problem.textContent;
  const canvas = document.querySelector("canvas");
  canvas.style.visibility = "hidden"; // Spares the browser from compositing every frame.
  for (let request = await post(flapState()); request; ) {
    flapStep(request.frame, request.events, request.draw);
    request = await post(flapState(), request.draw ? changes(canvas) : undefined);
  }
} catch (error) {
  post({ problem: error.stack ?? error });
}
"""
)


class SteppedPage:
    def __init__(self) -> None:
        self.requests: queue.SimpleQueue[str] = queue.SimpleQueue()
        self.answers: queue.SimpleQueue[tuple[str, bytes]] = queue.SimpleQueue()
        self.rgba = np.zeros((CANVAS_HEIGHT, CANVAS_WIDTH, 4), np.uint8)

    def step(self, frame: int, events: list[dict[str, Any]], draw: bool) -> dict[str, Any]:
        """The state at a display frame. If it is drawn, `rgba` shows it."""
        self.requests.put(json.dumps({"frame": frame, "events": events, "draw": draw}))
        return self.receive()

    def receive(self) -> dict[str, Any]:
        try:
            report, changes = self.answers.get(timeout=PATIENCE_S)
        except queue.Empty:
            raise TimeoutError(f"The stepped page said nothing for {PATIENCE_S} s.") from None
        state: dict[str, Any] = json.loads(unquote(report))
        if "problem" in state:
            raise ValueError(state["problem"])
        if changes:
            run = np.dtype((np.void, 4 * RUN_PIXELS))
            changed = np.frombuffer(changes, np.bool_, RUNS)
            self.rgba.reshape(-1).view(run)[changed] = np.frombuffer(changes[RUNS:], run)
        return state

    def answer_post(self, report: str, changes: bytes) -> str:
        self.answers.put((report, changes))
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
