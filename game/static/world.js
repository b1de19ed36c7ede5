// The rules: phases, score, death and restart, advanced in fixed ticks.

import { Bird } from "./bird.js";
import { Course } from "./course.js";
import { BIRD_X } from "./settings.js";

const LOADING_S = 0.3;
const DROP_IN_Y = 60;

export class World {
  /** `record` holds the best score and the deaths so far, which outlive a reload. */
  constructor(settings, record) {
    this.settings = settings;
    this.best = record.best;
    this.deaths = record.deaths;
    this.tick = 0;
    this.playedS = 0;
    this.scrolled = 0;
    this.celebrating = false;
    this.newLife("menu");
  }

  get timeS() {
    return this.tick / this.settings.tick_rate;
  }

  get phaseS() {
    return (this.tick - this.phaseTick) / this.settings.tick_rate;
  }

  get canRestart() {
    return this.phase === "dead" && this.phaseS >= this.settings.restart_s;
  }

  enter(phase) {
    this.phase = phase;
    this.phaseTick = this.tick;
  }

  newLife(phase) {
    this.life = this.deaths;
    this.score = 0;
    this.bird = new Bird(this.settings);
    this.course = new Course(this.settings, this.life);
    this.enter(phase);
    if (phase !== "playing") return;
    if (this.settings.drop_in) this.bird.y = DROP_IN_Y;
    else this.bird.flap();
  }

  /** One tick. `actions` is a set of "flap", "enter" and "button". */
  step(actions) {
    const seconds = 1 / this.settings.tick_rate;
    this.tick += 1;
    if (this.phase === "loading") {
      if (this.phaseS >= LOADING_S) this.newLife("menu");
    } else if (this.celebrating) {
      this.celebrating = !actions.has("enter");
    } else if (this.phase === "menu" && this.settings.drop_in) {
      if (actions.has("enter")) this.newLife("playing");
    } else if (this.canRestart) {
      this.restart(actions);
    } else if (actions.has("flap") && this.phase !== "dead") {
      if (this.phase === "menu") this.enter("playing");
      this.bird.flap();
    }
    if (this.phase === "menu") this.idle(seconds);
    else if (this.phase === "playing") this.fly(seconds);
    else if (this.phase === "dead") this.lieDead(seconds);
  }

  restart(actions) {
    const [needed, phase] = {
      flap: ["flap", "playing"],
      instant: ["flap", "playing"],
      twice: ["flap", "menu"],
      enter: ["enter", "playing"],
      button: ["button", "menu"],
      auto: [null, "playing"],
      reload: [null, "loading"],
    }[this.settings.restart];
    if (needed === null || actions.has(needed)) this.newLife(phase);
  }

  idle(seconds) {
    this.bird.hover(this.timeS);
    this.scrolled += this.settings.speed * seconds;
  }

  scroll(seconds) {
    const pixels = (this.settings.speed + this.settings.speed_up * this.score) * seconds;
    this.scrolled += pixels;
    this.course.scroll(pixels);
  }

  fly(seconds) {
    const { bird, course, settings } = this;
    this.playedS += seconds;
    bird.move(seconds);
    this.scroll(seconds);
    if (course.takePoint(bird)) this.score += 1;
    this.best = Math.max(this.best, this.score);
    const hitCeiling = settings.ceiling === "kill" && bird.top <= 0;
    if (hitCeiling || bird.bottom >= settings.floor || course.hits(bird)) {
      this.deaths += 1;
      this.celebrating = settings.high_score > 0 && this.score >= settings.high_score;
      bird.speed = Math.max(bird.speed, 0);
      this.enter("dead");
    }
  }

  lieDead(seconds) {
    const { death } = this.settings;
    if (death === "fall" || death === "scroll") this.bird.move(seconds);
    if (death === "scroll") this.scroll(seconds);
  }

  /** The pipes on whole pixels, as they are drawn. */
  get drawnPipes() {
    return this.course.pipes.map((pipe) => ({
      left: Math.round(pipe.left),
      width: pipe.width,
      gap_top: pipe.gapTop,
      gap_bottom: pipe.gapBottom,
    }));
  }

  truth() {
    const { phase, score, best, deaths, tick } = this;
    const bird = { x: BIRD_X, y: this.bird.y };
    const floor = this.settings.floor;
    return { phase, score, best, deaths, tick, bird, pipes: this.drawnPipes, floor, ceiling: 0 };
  }
}
