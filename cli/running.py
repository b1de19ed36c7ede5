"""Runs a command: reads its options, and reports how it ended."""

import re
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import typer

from control.checkup import check_desktop
from desktop.processes import stop_on_signals
from display.terminal import Terminal
from records.box import Box
from records.calibration import MAX_RESTART_ACTIONS, Action
from records.errors import UserError
from training.commands import Job
from training.options import Options

ROOT = Path(__file__).parents[1]
IS_CHECKOUT = (ROOT / "bot.py").exists()


@contextmanager
def errors_reported() -> Iterator[None]:
    try:
        with stop_on_signals():
            yield
    except UserError as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None


def options_of(region: str | None, restart: str | None, **plain: Any) -> Options:
    return Options(
        home=(ROOT if IS_CHECKOUT else Path(typer.get_app_dir("flapbot"))) / "workspaces",
        region=None if region is None else Box.parse(region),
        restart=parse_restart(restart or ""),
        interactive=sys.stdin is not None and sys.stdin.isatty(),
        **plain,
    )


def parse_restart(text: str) -> tuple[Action, ...]:
    """Reads 'enter', '400, 300' or 'enter, 400,300, space'."""
    found = re.findall(r"(-?[0-9]{1,6})\s*,\s*(-?[0-9]{1,6})|([^\s,;]+)", text.lower())
    actions = tuple(name or (int(x), int(y)) for x, y, name in found if name != "click")
    if len(actions) > MAX_RESTART_ACTIONS:
        raise UserError(f"--restart takes at most {MAX_RESTART_ACTIONS} keys and points.")
    return actions


def doctor() -> bool:
    return Terminal().findings(check_desktop())


def run(work: Callable[[Job], None], options: Options, *, is_demo: bool) -> None:
    with closing(Terminal()) as terminal:
        job = Job(options, terminal)
        # Being stopped is how most commands end.
        with suppress(KeyboardInterrupt):
            work(job)
        program = (
            "flapbot" if not IS_CHECKOUT else "py bot.py" if sys.platform == "win32" else "./run"
        )
        words = ["--dir", str(options.folder)] if options.folder else []
        words += ["--url", options.url] if options.url else []
        rerun = f"{program} {{}} {shlex.join(words)}".strip()
        if is_demo:
            rerun = f"open a Flappy Bird game in your browser, and run {program}"
        terminal.summary(job.workspace, job.standing, rerun)
