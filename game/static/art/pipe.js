// A pipe with its cap at the top. The upper pipe is its mirror image.

import { randomStream } from "../random.js";
import { HEIGHT } from "../settings.js";
import { block, oval, sprite } from "./shapes.js";

const CAP_HEIGHT = 26;
const BODY_INSET = 3;

function cylinder(pen, colours, left, top, width, height, radius) {
  const shading = pen.createLinearGradient(left, 0, left + width, 0);
  shading.addColorStop(0, colours.pipe);
  shading.addColorStop(0.22, colours.pipeLight);
  shading.addColorStop(0.5, colours.pipe);
  shading.addColorStop(1, colours.pipeShade);
  block(pen, colours.pipeEdge, left, top, width, height, radius);
  block(pen, shading, left + 2, top + 2, width - 4, height - 4, radius / 2);
}

function layBricks(pen, colours, width) {
  const random = randomStream(7);
  const [left, right] = [BODY_INSET + 2, width - BODY_INSET - 2];
  for (let top = CAP_HEIGHT, row = 0; top < HEIGHT; top += 14, row++) {
    for (let x = left - (row % 2) * 11; x < right; x += 22) {
      const [from, to] = [Math.max(x, left), Math.min(x + 22, right)];
      const colour = [colours.pipe, colours.pipeLight, colours.pipeShade][Math.floor(random() * 3)];
      block(pen, colours.pipeEdge, from, top, to - from, 14);
      block(pen, colour, from, top, to - from - 1, 13);
    }
  }
}

function paintPipe(pen, colours, { look, pipe_width: width }) {
  if (look === "flat") {
    block(pen, colours.pipe, 0, 0, width, HEIGHT);
    return;
  }
  cylinder(pen, colours, BODY_INSET, 10, width - 2 * BODY_INSET, HEIGHT, 0);
  if (look === "textured") layBricks(pen, colours, width);
  block(pen, "#00000030", BODY_INSET, CAP_HEIGHT, width - 2 * BODY_INSET, 5);
  cylinder(pen, colours, 0, 0, width, CAP_HEIGHT, 5);
  for (const share of [0.2, 0.4, 0.6, 0.8]) {
    oval(pen, colours.pipeEdge, width * share, CAP_HEIGHT - 8, 1.6);
  }
}

export function pipeSprites(settings, colours) {
  const lower = sprite(settings.pipe_width, HEIGHT, (pen) => paintPipe(pen, colours, settings));
  const upper = sprite(settings.pipe_width, HEIGHT, (pen) => {
    pen.scale(1, -1);
    pen.drawImage(lower, 0, -HEIGHT);
  });
  return { lower, upper };
}
