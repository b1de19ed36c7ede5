"""Progress in the terminal: a live status line, or plain lines when piped."""

import time
from collections.abc import Iterable
from contextlib import suppress

from rich.console import Console
from rich.live import Live
from rich.text import Text

from control.checkup import Finding
from display.overlay import draw_scene
from records.calibration import Game
from records.champion import Champion
from records.checkpoint import Generation
from records.devices import Image
from records.errors import UserError
from records.scene import Scene
from records.workspace import Workspace
from training.options import Standing

_STATUS_EVERY_S = 0.2
_PIPED_TWIN_EVERY_S, _PIPED_SCORE_EVERY_S = 2.0, 15.0


def _clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


class Terminal:
    def __init__(self) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._live: Live | None = None
        self._began_s = self._shown_s = time.perf_counter()

    def stage(self, name: str) -> None:
        self._print(Text.assemble((name, "bold cyan"), (f"  {_clock(self._elapsed_s)}", "dim")))

    def say(self, text: str) -> None:
        self._print(Text(f"  {text}"))

    def generation(self, generation: Generation) -> None:
        line = (
            f"  generation {generation.number:<4} best {generation.best_s:5.1f} s   "
            f"mean {generation.mean_s:5.1f} s   pipes {generation.best_pipes:<3} "
            f"time {_clock(generation.elapsed_s)}"
        )
        if generation.where == "live":
            self._print(Text(line))
        else:
            self._status(line, _PIPED_TWIN_EVERY_S)

    def standing(self, standing: Standing) -> None:
        self._status(
            f"  score {standing.score}   record {standing.record}   deaths {standing.deaths}   "
            f"{standing.frames_per_s:.1f} frames/s   delay {1000 * standing.delay_s:.0f} ms",
            _PIPED_SCORE_EVERY_S,
        )

    def illustrate(self, frame: Image, scene: Scene, game: Game) -> Image:
        return draw_scene(frame, scene, game.calibration)

    def findings(self, findings: Iterable[Finding]) -> bool:
        """Whether all is well."""
        all_ok = True
        for name, ok, detail in findings:
            mark = ("ok     ", "green") if ok else ("PROBLEM", "bold red")
            self._print(Text.assemble(mark, f" {name}: ", detail.replace("\n", "\n        ")))
            all_ok &= ok
        return all_ok

    def summary(self, workspace: Workspace | None, standing: Standing | None, rerun: str) -> None:
        """`rerun` is the command line that finds this game again, with a {} for the command."""
        if workspace is None or not (workspace.is_calibrated or workspace.champion_path.exists()):
            return
        self.stage("Summary")
        if standing:
            self.say(f"Record {standing.record}. Pipes {standing.pipes}, deaths {standing.deaths}.")
        if not workspace.champion_path.exists():
            self.say(f"Saved {workspace.calibration_path}. Next: {rerun.replace('{}', 'train', 1)}")
            return
        with suppress(UserError):
            evidence = Champion.load(workspace.champion_path).evidence
            seen = f"{evidence.live_pipes:,} pipes and {evidence.live_deaths} deaths in real games"
            if (expected := evidence.expected_pipes_per_death) is not None:
                seen += f", where the twin expects {expected:,.0f} pipes per death"
            self.say(f"The champion's file counts {seen}.")
        self.say(f"It is saved in {workspace.champion_path}.")
        self.say(f"Next: {rerun.replace('{}', 'replay', 1)}")

    def close(self) -> None:
        live, self._live = self._live, None
        if live:
            with suppress(OSError):
                live.stop()

    @property
    def _elapsed_s(self) -> float:
        return time.perf_counter() - self._began_s

    def _print(self, text: Text) -> None:
        self.close()
        with suppress(OSError):  # A closed terminal must not keep the work from being saved.
            self._console.print(text)

    def _status(self, line: str, piped_every_s: float) -> None:
        now_s = time.perf_counter()
        if now_s - self._shown_s < (
            _STATUS_EVERY_S if self._console.is_terminal else piped_every_s
        ):
            return
        self._shown_s = now_s
        if not self._console.is_terminal:
            self._print(Text(line))
            return
        with suppress(OSError):
            if self._live is None:
                self._live = Live(console=self._console, auto_refresh=False, transient=True)
                self._live.start()
            self._live.update(Text(line, "green"), refresh=True)
