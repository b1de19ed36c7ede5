// Turns key and pointer events into the actions that each tick takes.

import { BUTTON } from "./settings.js";

const KEY_CODES = { both: "Space", space: "Space", up: "ArrowUp", click: null };

export class Input {
  /** `nowMs` tells the game's time, real or stepped. */
  constructor(settings, canvas, nowMs) {
    this.settings = settings;
    this.nowMs = nowMs;
    this.focused = !settings.needs_focus;
    this.pending = [];
    this.held = new Set();
    this.lastFlapMs = -Infinity;
    this.listenToKeys();
    this.listenToPointer(canvas);
  }

  listenToKeys() {
    const { input } = this.settings;
    const flapCode = input in KEY_CODES ? KEY_CODES[input] : `Key${input.toUpperCase()}`;
    addEventListener("keydown", (event) => {
      if (event.code === flapCode) event.preventDefault();
      if (event.repeat || !this.focused) return;
      if (event.code === flapCode) this.queue("down", "key");
      if (event.code === "Enter") this.queue("enter");
    });
    addEventListener("keyup", (event) => event.code === flapCode && this.queue("up", "key"));
    addEventListener("blur", () => this.held.clear());
  }

  listenToPointer(canvas) {
    const { input, needs_focus } = this.settings;
    addEventListener("pointerdown", (event) => {
      const wasFocused = this.focused;
      if (needs_focus) this.focused = event.target === canvas;
      if (event.target !== canvas || event.button !== 0 || !wasFocused) return;
      if (input === "both" || input === "click") this.queue("down", "pointer");
      const corner = canvas.getBoundingClientRect();
      const x = event.clientX - corner.left - BUTTON.left;
      const y = event.clientY - corner.top - BUTTON.top;
      if (x >= 0 && x < BUTTON.width && y >= 0 && y < BUTTON.height) this.queue("button");
    });
    addEventListener("pointerup", () => this.queue("up", "pointer"));
  }

  queue(kind, device) {
    this.pending.push({ kind, device, dueMs: this.nowMs() + this.settings.delay_ms });
  }

  /** The actions of the tick at `timeMs`. */
  take(timeMs) {
    const { trigger, repeat_ms } = this.settings;
    const actions = new Set();
    const heldBefore = this.held.size > 0;
    const edges = { press: false, release: false };
    while (this.pending.length > 0 && this.pending[0].dueMs <= timeMs) {
      const { kind, device } = this.pending.shift();
      if (kind === "down") {
        this.held.add(device);
        edges.press = true;
      } else if (kind === "up") {
        if (this.held.delete(device)) edges.release = true;
      } else {
        actions.add(kind);
      }
    }
    // A polling game misses a press that begins and ends between two ticks.
    edges.poll = !heldBefore && this.held.size > 0;
    if (edges[trigger] && timeMs - this.lastFlapMs >= repeat_ms) {
      this.lastFlapMs = timeMs;
      actions.add("flap");
    }
    return actions;
  }
}
