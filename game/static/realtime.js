// Runs the game on the browser's clock.

import { Game } from "./game.js";

const FRAME_MS = 1000 / 60;
const LONGEST_STALL_MS = 250;
const RECORD = "record";

export function runInRealTime(settings, canvas) {
  const record = JSON.parse(sessionStorage.getItem(RECORD)) ?? undefined;
  sessionStorage.removeItem(RECORD);
  let originMs = performance.now();
  let lastFrameMs = -Infinity;
  const game = new Game(settings, canvas, () => performance.now() - originMs, record);

  function frame(frameMs) {
    // A hidden tab gets no frames. It goes on where it stopped.
    if (frameMs - lastFrameMs > LONGEST_STALL_MS) {
      const lostMs = frameMs - FRAME_MS - game.world.tick * game.tickMs - originMs;
      originMs += lostMs;
      for (const event of game.input.pending) event.dueMs -= lostMs;
    }
    lastFrameMs = frameMs;
    game.advanceTo(frameMs - originMs);
    game.draw();
    const { phase, best, deaths } = game.world;
    if (phase === "loading") {
      sessionStorage.setItem(RECORD, JSON.stringify({ best, deaths }));
      location.reload();
    } else {
      requestAnimationFrame(frame);
    }
  }
  game.draw();
  requestAnimationFrame(frame);
}
