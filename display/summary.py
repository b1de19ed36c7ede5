"""How a command ends: what it saved, and what to run next."""

from collections.abc import Callable
from contextlib import suppress

from rich.text import Text

from display.terminal import Terminal
from evolution.programs import listing
from records.champion import Champion
from records.controller import Program
from records.errors import UserError
from training.commands import Job


def summarise(job: Job, terminal: Terminal, command: Callable[..., str]) -> None:
    """`command` turns words into a command line that finds this game again."""
    workspace, run, standing = job.workspace, job.folder, job.standing
    if workspace is None or not (workspace.is_calibrated or run):
        return
    terminal.stage("Summary")
    if standing:
        terminal.say(f"Record {standing.record}. Pipes {standing.pipes}, deaths {standing.deaths}.")
    if job.options.record and job.options.record.exists():
        terminal.say(f"The recording is in {job.options.record}.")
    if run is None or not run.champion_path.exists():
        terminal.say(f"No champion was saved. The workspace is {workspace.folder}.")
        terminal.suggest("Next", command("train"))
        return
    with suppress(UserError):
        _describe(run.load_champion(), terminal)
    terminal.say(f"The champion is saved in {run.champion_path}.")
    name = [] if run.is_default else [run.name]
    if workspace.is_calibrated:
        terminal.suggest("Next", command("replay", *name))
    terminal.suggest("For a page about it", command("report", *name))


def _describe(champion: Champion, terminal: Terminal) -> None:
    evidence, controller = champion.evidence, champion.controller
    if isinstance(controller, Program):
        for line, is_dead in listing(controller.instructions, controller.inputs):
            terminal.show(Text(f"    {line:<32}# dead", "dim") if is_dead else Text(f"    {line}"))
    if evidence.live_s:
        record = f"pipes {evidence.live_pipes:,}, deaths {evidence.live_deaths}"
        terminal.say(f"The champion in real games: {record}.")
    if (expected := evidence.expected_pipes_per_death) is not None:
        terminal.say(f"The champion in the twin: {expected:,.0f} pipes per death.")
