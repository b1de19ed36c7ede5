// Small drawing tools.

import { HEIGHT, WIDTH } from "../settings.js";

export const INK = "#2b1d3a";

/** A picture painted once, to be copied on every frame. */
export function sprite(width, height, paint) {
  const canvas = new OffscreenCanvas(width, height);
  paint(canvas.getContext("2d", { willReadFrequently: true }));
  return canvas.transferToImageBitmap();
}

export function block(pen, colour, left, top, width, height, radius = 0) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(left, top, width, height, radius);
  pen.fill();
}

export const cover = (pen, colour) => block(pen, colour, 0, 0, WIDTH, HEIGHT);

export function oval(pen, colour, x, y, radiusX, radiusY = radiusX, turn = 0) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.ellipse(x, y, radiusX, radiusY, turn, 0, 2 * Math.PI);
  pen.fill();
}

export function polygon(pen, colour, points) {
  pen.fillStyle = colour;
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.closePath();
  pen.fill();
}

/** Outlines the shape that was filled last. */
export function outline(pen, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  pen.stroke();
}

export function label(pen, text, x, y, size, colour, edge = null) {
  pen.font = `bold ${size}px ui-rounded, "Trebuchet MS", "DejaVu Sans", sans-serif`;
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", fillStyle: colour });
  if (edge) {
    Object.assign(pen, { strokeStyle: edge, lineWidth: size / 6, lineJoin: "round" });
    pen.strokeText(text, x, y);
  }
  pen.fillText(text, x, y);
}
