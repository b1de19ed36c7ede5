// The bird, 34 by 26 pixels around the origin.

import { block, INK, outline, oval, polygon } from "./shapes.js";

const WINGBEAT_S = 0.3;
const BEAK = "#ffb627";

function drawEye(pen, dazed) {
  oval(pen, "#ffffff", 6, -4, 4.2);
  if (dazed) {
    pen.beginPath();
    for (const side of [-2, 2]) {
      pen.moveTo(4, -4 + side);
      pen.lineTo(8, -4 - side);
    }
    outline(pen, INK, 1.4);
  } else {
    oval(pen, INK, 7, -4, 2.4);
    oval(pen, "#ffffff", 7.8, -5, 0.9);
  }
}

function drawWing(pen, colours, sinceFlapS) {
  const beat = Math.min(sinceFlapS / WINGBEAT_S, 1);
  pen.translate(-1, 1);
  pen.rotate(0.15 - 0.9 * Math.sin(2 * Math.PI * beat));
  oval(pen, colours.shade, -5, 0, 7, 4.2);
  outline(pen, INK, 1);
}

export function drawBird(pen, colours, { x, y, speed = 0, sinceFlapS, dazed = false }) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(Math.max(-0.35, Math.min(speed / 750, 0.9)));
  polygon(pen, colours.shade, [[-10, -4], [-16.4, -8], [-15, -2.5], [-16.4, 2], [-10, 4]]);
  outline(pen, INK, 1.2);
  oval(pen, colours.body, 0, 0, 13.6, 12.4);
  outline(pen, INK, 1.2);
  oval(pen, colours.belly, 3, 7, 7, 4, -0.35);
  oval(pen, colours.belly, -4, -8, 3.4, 1.4, -0.45);
  polygon(pen, BEAK, [[10.5, -2], [16.6, 1], [10.5, 4]]);
  outline(pen, INK, 1);
  drawEye(pen, dazed);
  drawWing(pen, colours, sinceFlapS);
  pen.restore();
}

export function drawFlatBird(pen, colours, { x, y }) {
  block(pen, colours.body, x - 17, y - 13, 34, 26);
}
