// One life's pipes.

import { randomStream } from "./random.js";
import { BIRD_X, HITBOX, WIDTH } from "./settings.js";

const SHORTEST_PIPE = 80;
// Limits how far one gap lies from the last, so that a good player can always get there.
const STEEPEST_PX_PER_S = 140;
const BIRD_LEFT = BIRD_X - HITBOX.width / 2;
const BIRD_RIGHT = BIRD_X + HITBOX.width / 2;

export class Course {
  constructor(settings, life) {
    this.settings = settings;
    this.random = randomStream(settings.seed, life);
    this.pipes = [];
    this.nextLeft = BIRD_RIGHT + settings.first_pipe_s * settings.speed;
    this.lastGapTop = (settings.floor - settings.gap) / 2;
  }

  scroll(pixels) {
    this.nextLeft -= pixels;
    for (const pipe of this.pipes) pipe.left -= pixels;
    this.pipes = this.pipes.filter((pipe) => pipe.left + pipe.width > 0);
    while (this.nextLeft < WIDTH) this.addPipe();
  }

  addPipe() {
    const { gap, floor, spacing, speed, pipe_width } = this.settings;
    const reach = (STEEPEST_PX_PER_S * (spacing - pipe_width)) / speed;
    const highest = Math.max(SHORTEST_PIPE, this.lastGapTop - reach);
    const lowest = Math.min(floor - SHORTEST_PIPE - gap, this.lastGapTop + reach);
    const gapTop = Math.round(highest + this.random() * (lowest - highest));
    const gapBottom = gapTop + Math.round(gap);
    this.pipes.push({ left: this.nextLeft, width: pipe_width, gapTop, gapBottom });
    this.lastGapTop = gapTop;
    this.nextLeft += spacing;
  }

  hits(bird) {
    const overhead = bird.bottom < 0;
    return this.pipes.some(
      (pipe) =>
        !overhead &&
        pipe.left < BIRD_RIGHT &&
        pipe.left + pipe.width > BIRD_LEFT &&
        (bird.top < pipe.gapTop || bird.bottom > pipe.gapBottom),
    );
  }

  /** Whether the bird has just left a pipe behind. Flying over one does not count. */
  takePoint(bird) {
    const pipe = this.pipes.find((pipe) => !pipe.passed && pipe.left + pipe.width <= BIRD_LEFT);
    if (pipe) pipe.passed = true;
    return pipe !== undefined && bird.bottom >= 0;
  }
}
