"""Progress in the terminal: a live status, or plain lines when piped."""

import math
import textwrap
import time
from collections.abc import Iterable
from contextlib import suppress

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from control.checkup import Finding
from display.overlay import illustrated
from records.devices import Image
from records.history import Generation
from training.progress import Progress, Reading, Standing

_STATUS_EVERY_S = 0.2
_PIPED_TWIN_EVERY_S, _PIPED_SCORE_EVERY_S = 2.0, 15.0


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


class Terminal(Progress):
    def __init__(self) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False)
        self._live: Live | None = None
        self._began_s = self._stage_s = self._shown_s = time.perf_counter()
        self._deadline_s = self._stage_end_s = math.inf
        self._generations_done, self._generations = 0, math.inf

    def stage(
        self, name: str, *, seconds: float = math.inf, generations: int | None = None
    ) -> None:
        self._stage_s = time.perf_counter()
        self._stage_end_s = self._stage_s + seconds
        self._generations_done, self._generations = 0, generations or math.inf
        self._clear()
        self.show(
            Text.assemble((name, "bold cyan"), (f"  {clock(self._stage_s - self._began_s)}", "dim"))
        )

    def deadline(self, seconds: float) -> None:
        self._deadline_s = time.perf_counter() + seconds

    def say(self, text: str) -> None:
        self.show(Text(self._indented(text)))

    def suggest(self, words: str, command: str) -> None:
        """The command stays on one line, so that it can be copied."""
        self.show(Text.assemble(f"  {words}: ", (command, "bold")))

    def generation(self, generation: Generation) -> None:
        self._generations_done += 1
        line = (
            f"generation {generation.number:<4} best {generation.best_s:5.1f} s   "
            f"mean {generation.mean_s:5.1f} s   pipes {generation.best_pipes:<3} "
            f"time {clock(generation.elapsed_s)}"
        )
        if generation.is_live:
            self.say(line)
        else:
            self._status(line, _PIPED_TWIN_EVERY_S)

    def standing(self, standing: Standing) -> None:
        self._status(
            f"score {standing.score}   record {standing.record}   deaths {standing.deaths}   "
            f"{standing.frames_per_s:.1f} frames/s   delay {1000 * standing.delay_s:.0f} ms",
            _PIPED_SCORE_EVERY_S,
        )

    def illustrate(self, frame: Image, reading: Reading) -> Image:
        return illustrated(frame, reading)

    def findings(self, findings: Iterable[Finding]) -> bool:
        """Whether all is well."""
        all_ok = True
        for name, ok, detail in findings:
            mark = ("ok     ", "green") if ok else ("PROBLEM", "bold red")
            self.show(Text.assemble(mark, f" {name}: ", detail.replace("\n", "\n        ")))
            all_ok &= ok
        return all_ok

    def show(self, what: RenderableType) -> None:
        # A closed terminal must not keep the work from being saved.
        with suppress(OSError):
            self._console.print(what, soft_wrap=isinstance(what, Text))

    def close(self) -> None:
        self._clear()

    def _clear(self) -> None:
        live, self._live = self._live, None
        if live:
            with suppress(OSError):
                live.stop()

    def _indented(self, text: str) -> str:
        """In a terminal it wraps between words, and never inside a path."""
        if not self._console.is_terminal:
            return f"  {text}"
        width = max(self._console.width - 4, 20)
        lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
        return "  " + "\n    ".join(lines)

    def _seconds_left(self, now_s: float) -> float:
        left_s = min(self._deadline_s, self._stage_end_s) - now_s
        if done := self._generations_done:
            left_s = min(left_s, (now_s - self._stage_s) * (self._generations - done) / done)
        return max(left_s, 0)

    def _status(self, line: str, piped_every_s: float) -> None:
        now_s, is_terminal = time.perf_counter(), self._console.is_terminal
        if now_s - self._shown_s < (_STATUS_EVERY_S if is_terminal else piped_every_s):
            return
        self._shown_s, left_s, spent_s = now_s, self._seconds_left(now_s), now_s - self._stage_s
        left = f"up to {clock(math.ceil(left_s))} left" if left_s < math.inf else ""
        if not is_terminal:
            self.say(f"{line}   {left}".rstrip())
            return
        bar = Table.grid(padding=(0, 1))
        if left:
            width = min(30, max(self._console.width - len(left) - 4, 1))
            done = ProgressBar(spent_s + left_s, spent_s, width=width, complete_style="cyan")
            bar.add_row(" ", done, Text(left, "dim"))
        with suppress(OSError):
            if self._live is None:
                self._live = Live(console=self._console, auto_refresh=False, transient=True)
                self._live.start()
            self._live.update(Group(Text(self._indented(line), "green"), bar), refresh=True)
