// The URL's parameters, checked, and the sizes that no parameter changes.

export const WIDTH = 480;
export const HEIGHT = 640;
export const BIRD_X = 130;
export const HITBOX = { width: 30, height: 22 };
export const BUTTON = { left: 165, top: 372, width: 150, height: 46 };
const GROUND_HEIGHT = 80;

export class SettingError extends Error {}

// Each kind of parameter reads text as its value, or as undefined if the text will not do.
const number = (fallback, low, high, whole = false) => ({
  fallback,
  wanted: `a ${whole ? "whole " : ""}number from ${low} to ${high}`,
  read(text) {
    const value = text.trim() === "" ? NaN : Number(text);
    const fits = value >= low && value <= high && (!whole || Number.isInteger(value));
    return fits ? value : undefined;
  },
});
const matching = (fallback, pattern, wanted) => ({
  fallback,
  wanted,
  read: (text) => (pattern.test(text) ? text : undefined),
});
const choice = (...names) =>
  matching(names[0], new RegExp(`^(${names.join("|")})$`), `one of ${names.join(", ")}`);
const toggle = (fallback) => ({
  fallback,
  wanted: "0 or 1",
  read: (text) => (/^[01]?$/.test(text) ? text !== "0" : undefined),
});

const PARAMETERS = {
  seed: number(Math.floor(Math.random() * 2 ** 32), 0, 2 ** 32 - 1, true),
  gravity: number(1100, 50, 6000),
  flap_speed: number(340, 50, 1500),
  max_fall: number(700, 30, 5000),
  flap: choice("throw", "tween", "teleport"),
  speed: number(150, 30, 600),
  speed_up: number(0, 0, 50),
  gap: number(135, 40, 360),
  spacing: number(230, 130, 1000),
  pipe_width: number(64, 24, 120, true),
  first_pipe_s: number(3, 0.5, 60),
  tick_rate: number(60, 30, 144),
  delay_ms: number(0, 0, 1000),
  ceiling: choice("clamp", "kill", "open"),
  look: choice("day", "night", "flat", "textured", "dusk"),
  dusk_s: number(60, 1, 3600),
  bushes: toggle(false),
  towers: toggle(false),
  front_clouds: toggle(false),
  decoy: toggle(false),
  ground: toggle(true),
  bird: choice("berry", "gold", "violet", "orange", "blue", "random"),
  input: matching("both", /^(both|space|click|up|[a-z])$/, "both, space, click, up or a letter"),
  trigger: choice("press", "release", "poll"),
  repeat_ms: number(0, 0, 1000),
  needs_focus: toggle(false),
  restart: choice("flap", "twice", "enter", "button", "reload", "auto", "instant"),
  drop_in: toggle(false),
  restart_s: number(null, 0, 30),
  high_score: number(0, 0, 1000, true),
  death: choice("fall", "freeze", "flash", "scene", "scroll"),
  page: choice("plain", "long", "adverts"),
  step: toggle(false),
};
const RESTART_WAITS_S = { twice: 1.5, auto: 1.5, instant: 0 };

export function readSettings(query) {
  const settings = {};
  for (const [name, { fallback }] of Object.entries(PARAMETERS)) settings[name] = fallback;
  for (const [name, text] of new URLSearchParams(query)) {
    if (!Object.hasOwn(PARAMETERS, name)) {
      const known = Object.keys(PARAMETERS).join(", ");
      throw new SettingError(`There is no parameter "${name}". The parameters are ${known}.`);
    }
    settings[name] = PARAMETERS[name].read(text);
    if (settings[name] === undefined) {
      throw new SettingError(`"${name}" must be ${PARAMETERS[name].wanted}, not "${text}".`);
    }
  }
  settings.restart_s ??= RESTART_WAITS_S[settings.restart] ?? 0.6;
  settings.floor = settings.ground ? HEIGHT - GROUND_HEIGHT : HEIGHT;
  return settings;
}
