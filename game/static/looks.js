// The colours of each look.

import { randomStream } from "./random.js";

const DAY = {
  skyTop: "#4aa8ec", skyLow: "#d5f1fb", sun: "#fff6cf", cloud: "#ffffff",
  farHill: "#aed3ea", nearHill: "#8fbfdc", tower: "#7d9fc4", window: "#dcebf7",
  pipe: "#2fb383", pipeLight: "#86e6b4", pipeShade: "#1b8468", pipeEdge: "#10483f",
  turf: "#b9d957", turfShade: "#8db543", soil: "#a9805a", pebble: "#8d6746",
};
const NIGHT = {
  skyTop: "#0c1238", skyLow: "#3b4a8c", sun: "#eef0ff", cloud: "#4d5a99",
  farHill: "#2c3873", nearHill: "#212b5e", tower: "#161d47", window: "#d9cf8f",
  pipe: "#23937c", pipeLight: "#5cc9ab", pipeShade: "#156659", pipeEdge: "#072b2b",
  turf: "#55803f", turfShade: "#3c6233", soil: "#4b3b3c", pebble: "#392c30",
};
const BIRDS = {
  berry: { body: "#f23d6d", shade: "#c22455", belly: "#ff9db4" },
  gold: { body: "#ffc926", shade: "#e09a0b", belly: "#ffe793" },
  violet: { body: "#a64df0", shade: "#7c2cc4", belly: "#d7a8ff" },
  orange: { body: "#ff7a1f", shade: "#d6540a", belly: "#ffbd85" },
  blue: { body: "#2450f5", shade: "#1733bd", belly: "#8ea6ff" },
};
// The scenery is repainted at each step, so dusk has few enough to stay cheap.
const DUSK_STEPS = 48;

/** From 0 by day to 1 by night. */
export function darkness(settings, playedS) {
  if (settings.look !== "dusk") return settings.look === "night" ? 1 : 0;
  return Math.min(Math.floor((playedS / settings.dusk_s) * DUSK_STEPS) / DUSK_STEPS, 1);
}

export function palette(dark) {
  const blend = (name) => `color-mix(in srgb, ${NIGHT[name]} ${100 * dark}%, ${DAY[name]})`;
  return Object.fromEntries(Object.keys(DAY).map((name) => [name, blend(name)]));
}

export function plumage(settings, life) {
  if (settings.bird !== "random") return BIRDS[settings.bird];
  const all = Object.values(BIRDS);
  return all[Math.floor(randomStream(settings.seed, life, 1)() * all.length)];
}
