// Runs the game on a clock that moves only when `window.flapStep` is called.

import { Game } from "./game.js";

const FRAME_MS = 1000 / 60;

function dispatch(canvas, { type, code, x, y }) {
  if (type.startsWith("key")) {
    canvas.dispatchEvent(new KeyboardEvent(type, { code, bubbles: true }));
    return;
  }
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const target = x >= 0 && x < width && y >= 0 && y < height ? canvas : document.body;
  const details = { clientX: left + x, clientY: top + y, bubbles: true };
  target.dispatchEvent(new PointerEvent(type, details));
}

export function runStepped(settings, canvas) {
  let nowMs = 0;
  let frame = 0;
  const waiting = [];
  const game = new Game(settings, canvas, () => nowMs);
  game.draw();

  window.flapStep = (lastFrame, events = [], draw = true) => {
    waiting.push(...events);
    // Frame by frame, so that the outcome does not depend on which frames are asked for.
    while (frame < lastFrame) {
      frame += 1;
      while (waiting.length > 0 && waiting[0].time_ms <= frame * FRAME_MS) {
        nowMs = waiting[0].time_ms;
        dispatch(canvas, waiting.shift());
      }
      game.advanceTo(frame * FRAME_MS);
    }
    if (draw) game.draw();
  };
}
