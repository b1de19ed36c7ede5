"""The line to a stepped page: a request goes in, and its state and raw pixels come back."""

import json
import socket
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from tests.support.headless import headless_browser
from tests.support.scripted_page import scripted_page
from tests.support.websocket import WebSocket

CANVAS_WIDTH, CANVAS_HEIGHT = 480, 640
PATIENCE_S = 40
# Uploading is the slow part, so only the runs of pixels that changed are sent: one flag for each
# run, then the flagged runs.
RUN_PIXELS = 8
RUNS = CANVAS_WIDTH * CANVAS_HEIGHT // RUN_PIXELS
DRIVER = (
    f"const [RUN_PIXELS, RUNS] = [{RUN_PIXELS}, {RUNS}];"
    """
const message = new Uint8Array(RUNS + 4 * RUNS * RUN_PIXELS);
const packed = new Int32Array(message.buffer, RUNS);
const before = new Int32Array(RUNS * RUN_PIXELS);

function changes(canvas) {
  const image = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return message.subarray(0, RUNS + 4 * pack(new Int32Array(image.data.buffer), before));
}

function pack(now, old) {
  let size = 0;
  for (let run = 0, at = 0; run < RUNS; run++) {
    const end = at + RUN_PIXELS;
    while (at < end && now[at] === old[at]) at++;
    message[run] = at < end ? 1 : 0;
    if (at < end) for (at = end - RUN_PIXELS; at < end; at++) packed[size++] = old[at] = now[at];
  }
  return size;
}

const line = new WebSocket(`ws://127.0.0.1:${PORT}`);
const canvas = document.querySelector("canvas");
const explaining = (answer) => (event) => {
  try {
    answer(event);
  } catch (error) {
    line.send(JSON.stringify({ problem: error.stack ?? error }));
  }
};
line.onopen = explaining(() => {
  const problem = document.querySelector("[role=alert]");
  if (problem) throw problem.textContent;
  canvas.style.visibility = "hidden"; // Spares the browser from compositing every frame.
  line.send(JSON.stringify(flapState()));
});
line.onmessage = explaining(({ data }) => {
  const { frame, events, draw } = JSON.parse(data);
  flapStep(frame, events, draw);
  line.send(JSON.stringify(flapState()));
  if (draw) line.send(changes(canvas));
});
"""
)


class SteppedPage:
    def __init__(self, line: WebSocket) -> None:
        self.rgba = np.zeros((CANVAS_HEIGHT, CANVAS_WIDTH, 4), np.uint8)
        self._line = line
        self._unsent: list[dict[str, Any]] = []
        self._prepared_frame: int | None = None
        self._collect(drawn=False)

    def send(self, event: dict[str, Any]) -> None:
        self._unsent.append(event)

    def step(self, frame: int, draw: bool) -> dict[str, Any]:
        """The state at a display frame. If it is drawn, `rgba` shows it."""
        prepared, self._prepared_frame = self._prepared_frame, None
        if prepared is not None:
            state = self._collect(drawn=True)
            if prepared == frame:
                return state
        self._ask(frame, draw)
        return self._collect(draw)

    def prepare(self, frame: int) -> None:
        """Let the browser draw a frame while the caller works. Later input misses that frame."""
        self._ask(frame, draw=True)
        self._prepared_frame = frame

    def _ask(self, frame: int, draw: bool) -> None:
        self._line.send(json.dumps({"frame": frame, "events": self._unsent, "draw": draw}))
        self._unsent.clear()

    def _collect(self, drawn: bool) -> dict[str, Any]:
        state: dict[str, Any] = json.loads(self._line.receive())
        if "problem" in state:
            raise ValueError(state["problem"])
        if drawn:
            changes = self._line.receive()
            run = np.dtype((np.void, 4 * RUN_PIXELS))
            changed = np.frombuffer(changes, np.bool_, RUNS)
            self.rgba.reshape(-1).view(run)[changed] = np.frombuffer(changes, run, offset=RUNS)
        return state


@contextmanager
def stepped_page(url_parameters: Mapping[str, object]) -> Iterator[SteppedPage]:
    with ExitStack() as stack:
        door = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        door.settimeout(PATIENCE_S)
        script = f"const PORT = {door.getsockname()[1]}; {DRIVER}"
        url = stack.enter_context(scripted_page(script, {**url_parameters, "step": 1}))
        stack.enter_context(headless_browser(url))
        line = stack.enter_context(door.accept()[0])
        line.settimeout(PATIENCE_S)
        yield SteppedPage(WebSocket(line))
