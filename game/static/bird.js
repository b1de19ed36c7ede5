// How the bird moves. Down is positive.

import { HITBOX } from "./settings.js";

const TWEEN_S = 0.1;

export class Bird {
  constructor(settings) {
    this.settings = settings;
    this.homeY = settings.floor / 2;
    this.y = this.homeY;
    this.speed = 0;
    this.tweenLeftS = 0;
    this.sinceFlapS = 0;
    // Every kind of flap rises as far as a throw does.
    this.rise = settings.flap_speed ** 2 / (2 * settings.gravity);
  }

  get top() {
    return this.y - HITBOX.height / 2;
  }

  get bottom() {
    return this.y + HITBOX.height / 2;
  }

  flap() {
    const { flap, flap_speed } = this.settings;
    this.sinceFlapS = 0;
    this.speed = flap === "throw" ? -flap_speed : 0;
    if (flap === "tween") this.tweenLeftS = TWEEN_S;
    if (flap === "teleport") this.y -= this.rise;
  }

  hover(timeS) {
    this.y = this.homeY + 6 * Math.sin(timeS * 4);
    this.sinceFlapS = timeS % 0.6;
  }

  move(seconds) {
    const { gravity, max_fall, ceiling, floor } = this.settings;
    const tweenS = Math.min(seconds, this.tweenLeftS);
    const fallS = seconds - tweenS;
    const before = this.speed;
    this.tweenLeftS -= tweenS;
    this.sinceFlapS += seconds;
    this.speed = Math.min(before + gravity * fallS, max_fall);
    // The mean speed gives the same parabola at every tick rate.
    this.y += ((before + this.speed) / 2) * fallS - (this.rise * tweenS) / TWEEN_S;
    if (this.bottom > floor) this.y = floor - HITBOX.height / 2;
    if (this.top < 0 && ceiling !== "open") {
      this.y = HITBOX.height / 2;
      this.speed = Math.max(this.speed, 0);
    }
  }
}
