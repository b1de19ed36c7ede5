// The layers behind and in front of the pipes. Each repeats sideways, and scrolls at its own
// share of the pipes' speed.

import { randomStream } from "../random.js";
import { HEIGHT, WIDTH } from "../settings.js";
import { block, oval, polygon, sprite } from "./shapes.js";

function layer(top, height, pace, paint) {
  return { top, pace, picture: sprite(WIDTH, height, paint) };
}

function sky(colours, dark, floor) {
  return layer(0, floor, 0, (pen) => {
    const fade = pen.createLinearGradient(0, 0, 0, floor - 60);
    fade.addColorStop(0, colours.skyTop);
    fade.addColorStop(1, colours.skyLow);
    block(pen, fade, 0, 0, WIDTH, floor);
    const random = randomStream(3);
    for (let star = 0; star < 70; star++) {
      pen.globalAlpha = dark * (0.3 + 0.7 * random());
      oval(pen, "#ffffff", random() * WIDTH, random() * 400, 0.6 + random());
    }
    for (const [radius, alpha] of [[62, 0.1], [46, 0.16], [32, 1]]) {
      pen.globalAlpha = alpha;
      oval(pen, colours.sun, 392, 84, radius);
    }
    pen.globalAlpha = dark * 0.25;
    for (const crater of [[382, 75, 7], [403, 92, 5], [386, 99, 3]]) {
      oval(pen, colours.cloud, ...crater);
    }
  });
}

function clouds(colour, top, pace, places, opacity = 1) {
  return layer(top, 190, pace, (pen) => {
    for (const [x, y, size] of places) {
      pen.setTransform(size, 0, 0, size, x, y);
      block(pen, colour, -48, -6, 96, 24, 12);
      oval(pen, colour, -18, -6, 18);
      oval(pen, colour, 10, -12, 24);
    }
    // Fading the whole layer hides the seams between a cloud's parts.
    pen.resetTransform();
    pen.globalCompositeOperation = "destination-in";
    block(pen, `rgb(0 0 0 / ${opacity})`, 0, 0, WIDTH, HEIGHT);
  });
}

function hills(colour, floor, height, pace, waves) {
  return layer(floor - height, height, pace, (pen) => {
    const ridge = [];
    for (let x = 0; x <= WIDTH; x += 4) {
      const angle = (2 * Math.PI * x) / WIDTH;
      ridge.push([x, 40 + 24 * Math.sin(waves * angle) + 13 * Math.sin((waves + 1) * angle + 1)]);
    }
    polygon(pen, colour, [[0, height], ...ridge, [WIDTH, height]]);
  });
}

function towers(colours, floor) {
  return layer(floor - 300, 300, 0.45, (pen) => {
    const random = randomStream(5);
    for (let left = 10; left < WIDTH; left += 96) {
      const top = Math.round(random() * 170);
      block(pen, colours.tower, left, top, 62, 300, 4);
      for (let y = top + 14; y < 290; y += 24) {
        for (const x of [9, 26, 43]) {
          if (random() < 0.6) block(pen, colours.window, left + x, y, 10, 13, 2);
        }
      }
    }
  });
}

function bushes(colours, floor) {
  return layer(floor - 64, 64, 0.7, (pen) => {
    for (const [colour, y, shift] of [[colours.pipeShade, 42, 24], [colours.pipe, 58, 0]]) {
      for (let x = -shift; x <= WIDTH + shift; x += 48) {
        oval(pen, colour, x, y, 32, 30 + 7 * Math.sin((6 * Math.PI * x) / WIDTH));
      }
    }
  });
}

function ground(colours, floor, flat) {
  return layer(floor, HEIGHT - floor, 1, (pen) => {
    block(pen, colours.soil, 0, 0, WIDTH, HEIGHT);
    if (flat) return;
    const random = randomStream(9);
    for (let x = 12; x < WIDTH; x += 19) {
      oval(pen, colours.pebble, x, 36 + random() * 38, 3 + random() * 4, 2 + random() * 2);
    }
    for (const [colour, y] of [[colours.turfShade, 16], [colours.turf, 11]]) {
      block(pen, colour, 0, 0, WIDTH, y);
      for (let x = 0; x <= WIDTH; x += 24) oval(pen, colour, x, y, 13, 8);
    }
    block(pen, colours.turfShade, 0, 0, WIDTH, 2);
  });
}

/** Three lists of layers: behind the pipes, between pipes and bird, and over the bird. */
export function sceneryLayers(settings, colours, dark) {
  const { floor } = settings;
  const flat = settings.look === "flat";
  const back = flat
    ? [layer(0, floor, 0, (pen) => block(pen, colours.skyLow, 0, 0, WIDTH, floor))]
    : [
        sky(colours, dark, floor),
        clouds(colours.cloud, 90, 0.08, [[70, 50, 0.9], [250, 160, 0.6], [400, 110, 1.1]]),
        hills(colours.farHill, floor, 170, 0.14, 2),
        hills(colours.nearHill, floor, 105, 0.28, 1),
      ];
  if (settings.towers) back.push(towers(colours, floor));
  if (settings.bushes) back.push(bushes(colours, floor));
  const middle = settings.ground ? [ground(colours, floor, flat)] : [];
  const places = [[100, 50, 1.2], [350, 160, 1]];
  const front = settings.front_clouds ? [clouds(colours.cloud, 200, 1.3, places, 0.8)] : [];
  return { back, middle, front };
}
