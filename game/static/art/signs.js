// The score, the menu and the game-over card.

import { BUTTON, WIDTH } from "../settings.js";
import { block, cover, INK, label, outline } from "./shapes.js";

const MIDDLE = WIDTH / 2;
const PAPER = "#fffaf0";
const FADED = "#857893";
const FLAP_NAMES = { both: "Space or click", space: "Space", click: "Click", up: "Up" };

const flapName = ({ input }) => FLAP_NAMES[input] ?? input.toUpperCase();

function panel(pen, colour, left, top, width, height, radius) {
  block(pen, "#00000030", left, top + 6, width, height, radius);
  block(pen, colour, left, top, width, height, radius);
  outline(pen, INK, 3);
}

export function drawScore(pen, { score }) {
  label(pen, score, MIDDLE, 56, 52, PAPER, INK);
}

export function drawMenu(pen, { settings, best }) {
  label(pen, document.title, MIDDLE, 165, 60, INK, INK);
  label(pen, document.title, MIDDLE, 160, 60, PAPER, INK);
  panel(pen, PAPER, MIDDLE - 140, 350, 280, 48, 24);
  const hint = settings.drop_in ? "Enter to start" : `${flapName(settings)} to flap`;
  label(pen, hint, MIDDLE, 375, 19, INK);
  if (best > 0) label(pen, `Best ${best}`, MIDDLE, 435, 22, PAPER, INK);
}

export function drawHighScore(pen, { score }) {
  cover(pen, INK);
  label(pen, `High score: ${score}`, MIDDLE, 280, 44, PAPER);
  label(pen, "Enter to go on", MIDDLE, 350, 20, PAPER);
}

export function drawCard(pen, { settings, score, best, canRestart }) {
  panel(pen, PAPER, MIDDLE - 140, 180, 280, 260, 22);
  label(pen, "Game over", MIDDLE, 226, 36, INK);
  block(pen, "#efe6d6", MIDDLE - 118, 262, 236, 94, 14);
  for (const [name, value, x] of [["SCORE", score, MIDDLE - 58], ["BEST", best, MIDDLE + 58]]) {
    label(pen, name, x, 285, 14, FADED);
    label(pen, value, x, 324, value > 999 ? 28 : 40, INK);
  }
  const { left, top, width, height } = BUTTON;
  const hintY = top + height / 2 + 1;
  if (!canRestart) return;
  if (settings.restart === "button") {
    panel(pen, "#ffd97a", left, top, width, height, 14);
    label(pen, "Play again", MIDDLE, hintY, 20, INK);
  } else {
    const press = settings.restart === "enter" ? "Enter" : flapName(settings);
    label(pen, `${press} to retry`, MIDDLE, hintY, 18, INK);
  }
}
