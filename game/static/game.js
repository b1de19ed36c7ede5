// Joins the input, the world and the drawing. Whoever runs it supplies the time.

import { createPainter } from "./drawing.js";
import { Input } from "./input.js";
import { World } from "./world.js";

export class Game {
  constructor(settings, canvas, nowMs, record = { best: 0, deaths: 0 }) {
    this.tickMs = 1000 / settings.tick_rate;
    this.world = new World(settings, record);
    this.input = new Input(settings, canvas, nowMs);
    this.paint = createPainter(settings, canvas);
    window.flapState = () => this.world.truth();
  }

  advanceTo(timeMs) {
    // Rounding keeps a display's slightly uneven frames at one tick each. The bias settles the
    // ties that occur when the display runs at twice the tick rate.
    const lastTick = Math.round(timeMs / this.tickMs - 0.25);
    while (this.world.tick < lastTick) {
      this.world.step(this.input.take((this.world.tick + 1) * this.tickMs));
    }
  }

  draw() {
    this.paint(this.world);
  }
}
