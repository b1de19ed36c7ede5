// Paints one frame of the world, from back to front.

import { drawBird, drawFlatBird } from "./art/bird.js";
import { pipeSprites } from "./art/pipe.js";
import { sceneryLayers } from "./art/scenery.js";
import { cover } from "./art/shapes.js";
import { drawCard, drawHighScore, drawMenu, drawScore } from "./art/signs.js";
import { darkness, palette, plumage } from "./looks.js";
import { BIRD_X, HEIGHT, WIDTH } from "./settings.js";

const FLASH_S = 0.3;
const CARD_AFTER_S = 0.4;

function drawLayers(pen, layers, scrolled) {
  for (const { picture, top, pace } of layers) {
    const shift = Math.round(scrolled * pace) % WIDTH;
    pen.drawImage(picture, -shift, top);
    if (shift > 0) pen.drawImage(picture, WIDTH - shift, top);
  }
}

function drawBirds(pen, { settings, bird, life, phase, timeS }) {
  const draw = settings.look === "flat" ? drawFlatBird : drawBird;
  const colours = plumage(settings, life);
  const { y, speed, sinceFlapS } = bird;
  draw(pen, colours, { x: BIRD_X, y, speed, sinceFlapS, dazed: phase === "dead" });
  if (settings.decoy && phase === "menu") {
    draw(pen, colours, { x: 300, y: 260 + 14 * Math.sin(timeS * 3), sinceFlapS });
  }
}

function drawField(pen, world, art) {
  drawLayers(pen, art.back, world.scrolled);
  for (const { left, gap_top, gap_bottom } of world.drawnPipes) {
    pen.drawImage(art.upper, left, gap_top - HEIGHT);
    pen.drawImage(art.lower, left, gap_bottom);
  }
  drawLayers(pen, art.middle, world.scrolled);
  drawBirds(pen, world);
  drawLayers(pen, art.front, world.scrolled);
}

function drawDeath(pen, world) {
  const { settings, phaseS } = world;
  if (settings.death === "scene") cover(pen, "#3a2f5b");
  if (settings.death === "flash" && phaseS < FLASH_S) {
    cover(pen, `rgb(255 255 255 / ${1 - phaseS / FLASH_S})`);
  }
  if (settings.death === "scene" || phaseS >= CARD_AFTER_S) drawCard(pen, world);
  if (world.celebrating) drawHighScore(pen, world);
}

export function createPainter(settings, canvas) {
  const pen = canvas.getContext("2d", { alpha: false, willReadFrequently: settings.step });
  let art = {};
  return (world) => {
    const dark = darkness(settings, world.playedS);
    if (dark !== art.dark) {
      const colours = palette(dark);
      art = { dark, ...sceneryLayers(settings, colours, dark), ...pipeSprites(settings, colours) };
    }
    drawField(pen, world, art);
    if (world.phase === "menu") drawMenu(pen, world);
    else drawScore(pen, world);
    if (world.phase === "dead") drawDeath(pen, world);
    if (world.phase === "loading") cover(pen, "#ffffff");
  };
}
