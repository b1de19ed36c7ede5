"""The commands and their options. Heavy imports wait until after `--help`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

_MOST_MINUTES = 1_000_000

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


class Command(StrEnum):
    DEMO = "demo"
    CALIBRATE = "calibrate"
    TRAIN = "train"
    REPLAY = "replay"
    DOCTOR = "doctor"


@app.command(context_settings={"help_option_names": ["-h", "--help"]})
def flapbot(
    command: Annotated[Command | None, Argument(metavar="[COMMAND]", hidden=True)] = None,
    file: Annotated[Path | None, Argument(metavar="[FILE]", hidden=True)] = None,
    folder: Annotated[Path | None, Option("--dir", help="The game's workspace.")] = None,
    region: Annotated[
        str | None, Option(metavar="LEFT,TOP,WIDTH,HEIGHT", help="A box around the game.")
    ] = None,
    url: Annotated[str | None, Option(help="Open this game in a browser of its own.")] = None,
    hidden: Annotated[bool, Option("--hidden", help="Open it on a private screen.")] = False,
    key: Annotated[str | None, Option(help="The key that flaps, or 'click'.")] = None,
    restart: Annotated[
        str | None, Option(help="Keys and X,Y points that restart the game, such as 'enter'.")
    ] = None,
    live: Annotated[bool, Option("--live", help="Train in real games only.")] = False,
    twin: Annotated[bool, Option("--twin", help="Train in the twin only: no screen.")] = False,
    seed: Annotated[int | None, Option(min=0, help="Fixes a new run's random numbers.")] = None,
    minutes: Annotated[float | None, Option(min=0.01, help="Train or play for this long.")] = None,
    generations: Annotated[int | None, Option(min=1, help="Breed this many generations.")] = None,
    games: Annotated[int | None, Option(min=1, help="Stop playing after this many lives.")] = None,
    fresh: Annotated[bool, Option("--fresh", help="Start over, and keep the old files.")] = False,
) -> None:
    """Learns to play a browser Flappy Bird game from the screen alone.

    With no command it does what is still needed: calibrate, train, then play until stopped.

    \b
    demo           The same on the bundled game, which it opens itself.
    calibrate      Learn a game's looks, controls and physics.
    train          Evolve a network, or resume.
    replay [FILE]  Play a saved network, best.json by default.
    doctor         Check this desktop.
    """
    if file and command is not Command.REPLAY:
        raise typer.BadParameter(f"only replay takes a file, and {file} was given.")
    if (live or twin) and (command is not Command.TRAIN or (live and twin)):
        raise typer.BadParameter("give either --live or --twin, and only to train.")
    if command is Command.DEMO and (url or region):
        raise typer.BadParameter("demo opens its own game, so it takes no --url or --region.")
    if command is Command.REPLAY and (fresh or generations):
        raise typer.BadParameter("replay does not train, so it takes no --fresh or --generations.")

    if minutes is not None and not minutes < _MOST_MINUTES:
        raise typer.BadParameter(f"--minutes must be a number below {_MOST_MINUTES}.")

    from cli import running
    from training.commands import Job

    with running.errors_reported():
        if command is Command.DOCTOR:
            raise typer.Exit(0 if running.doctor() else 1)
        options = running.options_of(
            region,
            restart,
            folder=folder and folder.expanduser(),
            url=url,
            hidden=hidden,
            key=key and (key if len(key) == 1 else key.strip().lower()),
            seed=seed,
            minutes=minutes,
            generations=generations,
            games=games,
            fresh=fresh,
        )
        work = {
            None: Job.everything,
            Command.DEMO: Job.demo,
            Command.CALIBRATE: Job.calibrate,
            Command.TRAIN: Job.train_live if live else Job.train_in_twin if twin else Job.train,
            Command.REPLAY: lambda job: job.replay(file and file.expanduser()),
        }
        running.run(work[command], options, is_demo=command is Command.DEMO)


def main() -> None:
    app()
