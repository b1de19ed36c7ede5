"""Runs a command, and reports how it ended."""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import typer

from control.checkup import check_desktop
from desktop.processes import stop_on_signals
from desktop.session import has_screen
from display.summary import summarise
from display.terminal import Terminal
from records.errors import UserError
from training import workspaces
from training.commands import Job
from training.methods import changed, preset
from training.naming import saved_run
from training.options import Options

ROOT = Path(__file__).parents[1]
IS_CHECKOUT = (ROOT / "bot.py").exists()
PROGRAM = "flapbot" if not IS_CHECKOUT else "py bot.py" if sys.platform == "win32" else "./run"

_WORK: dict[str | None, Callable[[Job], None]] = {
    None: Job.everything,
    "demo": Job.demo,
    "calibrate": Job.calibrate,
    "train": Job.train,
    "train --live": Job.train_live,
    "train --twin": Job.train_in_twin,
    "replay": Job.replay,
    "compare": Job.compare,
}


@contextmanager
def errors_reported() -> Iterator[None]:
    try:
        with stop_on_signals():
            yield
    except UserError as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None


def options_of(**given: Any) -> Options:
    return Options(
        home=(ROOT if IS_CHECKOUT else Path(typer.get_app_dir("flapbot"))) / "workspaces",
        interactive=sys.stdin is not None and sys.stdin.isatty(),
        **given,
    )


def demo_shows(hidden: bool) -> bool:
    return has_screen() and not hidden


def doctor() -> bool:
    terminal = Terminal()
    all_ok = terminal.findings(check_desktop())
    terminal.suggest("Nothing was saved. Next", f"{PROGRAM} {'demo' if all_ok else 'doctor'}")
    return all_ok


def run(command: str | None, options: Options) -> None:
    if command != "compare" and not options.names:  # Refuse nonsense before a browser opens.
        changed(preset(options.settings.method), options.settings)
    if command == "report":
        _report(options)
        return
    with closing(_terminal_for(options)) as terminal:
        job = Job(options, terminal)
        with suppress(KeyboardInterrupt):  # Being stopped is how most commands end.
            _WORK[command](job)
    if command == "compare":
        _end_comparison(job, terminal)
    elif command == "demo":
        folder = ["--dir", str(job.options.folder)]
        summarise(job, terminal, partial(_after_demo, folder))
    else:
        summarise(job, terminal, partial(_command_line, options))


def _terminal_for(options: Options) -> Terminal:
    if not options.is_watched:
        return Terminal()
    from display.viewer import Viewer

    return Viewer(options)


def _report(options: Options) -> None:
    from display.report import write_report  # Matplotlib is slow to import.

    terminal = Terminal()
    workspace, source = workspaces.off_screen(options, terminal)
    folder = saved_run(workspace, options)
    write_report(workspace, source, folder)
    terminal.say(f"Saved {folder.report_path} and {folder.history_path}.")
    terminal.suggest("Next", f"open {folder.report_path.resolve().as_uri()}")


def _end_comparison(job: Job, terminal: Terminal) -> None:
    from display.comparison import show_comparison

    if job.workspace and job.comparison:
        show_comparison(job.comparison, job.workspace.comparison_path, terminal)
        command = f"{_command_line(job.options, 'train')} --method NAME"
        terminal.suggest("Next, to keep a champion", command)


def _after_demo(folder: list[str], command: str, *name: str) -> str:
    if command == "report":
        return f"{PROGRAM} {shlex.join([command, *name, *folder])}"
    return f"open a Flappy Bird game in your browser, and run {PROGRAM}"


def _command_line(options: Options, *words: str) -> str:
    words += ("--dir", str(options.folder)) if options.folder else ()
    if options.url and words[0] != "report":
        words += "--url", options.url, *["--hidden"] * options.hidden
    return f"{PROGRAM} {shlex.join(words)}"
