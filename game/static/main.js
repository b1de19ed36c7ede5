// Starts the game that the URL describes.

import { showInLongPage, showProblem, surroundWithAdverts } from "./page.js";
import { runInRealTime } from "./realtime.js";
import { readSettings, SettingError } from "./settings.js";
import { runStepped } from "./stepping.js";

function start(settings) {
  const canvas = document.querySelector("canvas");
  if (settings.page === "adverts") surroundWithAdverts(canvas);
  if (settings.page === "long") showInLongPage();
  else if (settings.step) runStepped(settings, canvas);
  else runInRealTime(settings, canvas);
}

try {
  start(readSettings(location.search));
} catch (error) {
  if (!(error instanceof SettingError)) throw error;
  showProblem(error.message);
}
