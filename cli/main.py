"""The commands and their options. Heavy imports wait until after `--help`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

_MOST_MINUTES = _MOST_STEPS = 1_000_000

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


class Command(StrEnum):
    DEMO = "demo"
    CALIBRATE = "calibrate"
    TRAIN = "train"
    REPLAY = "replay"
    COMPARE = "compare"
    REPORT = "report"
    DOCTOR = "doctor"


@app.command(context_settings={"help_option_names": ["-h", "--help"]})
def flapbot(
    command: Annotated[Command | None, Argument(metavar="[COMMAND]", hidden=True)] = None,
    names: Annotated[list[str] | None, Argument(metavar="[NAME]", hidden=True)] = None,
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
    show: Annotated[bool | None, Option(help="Open a live view beside the game.")] = None,
    watch: Annotated[bool, Option("--watch", help="Slow --twin down to the game's speed.")] = False,
    record: Annotated[Path | None, Option(help="Save the live view as .mp4 or .gif.")] = None,
    method: Annotated[
        str | None, Option(help="forecast, classic, perceptron, deep, neat or lgp.")
    ] = None,
    selection: Annotated[
        str | None, Option(help="elite, roulette, tournament or lexicase.")
    ] = None,
    crossover: Annotated[
        str | None, Option(help="blend, uniform, one-point, multi-point or none.")
    ] = None,
    mutation: Annotated[str | None, Option(help="gaussian or redraw.")] = None,
    layers: Annotated[str | None, Option(help="Hidden layers, such as 16,8, or 0.")] = None,
    inputs: Annotated[str | None, Option(help="raw, forecast, or a list of inputs.")] = None,
    population: Annotated[int | None, Option(min=1, help="Individuals in a generation.")] = None,
    rewards: Annotated[str | None, Option(help="The fitness, such as pipes=5,deaths=-1.")] = None,
    seeds: Annotated[int | None, Option(min=1, help="compare: runs of each method.")] = None,
    steps: Annotated[float | None, Option(min=0.01, help="compare: million steps a run.")] = None,
) -> None:
    """Learns to play a browser Flappy Bird game from the screen alone.

    With no command it does what is still needed: calibrate, train, then play until stopped.

    \b
    demo               The same on the bundled game, which it opens itself.
    calibrate          Learn a game's looks, controls and physics.
    train [RUN]        Evolve a controller, or resume.
    replay [RUN|FILE]  Play a saved controller, best.json by default.
    compare [RUN]...   Breed methods side by side in the twin.
    report [RUN]       Write a page about a run.
    doctor             Check this desktop.
    """
    names = names or []
    is_compare, is_watched = command is Command.COMPARE, show or watch or record
    takes_name = command in (Command.TRAIN, Command.REPLAY, Command.REPORT)
    mistakes = {
        f"{''.join(names[-1:])!r} is one word too many.": not is_compare
        and len(names) > takes_name,
        "give either --live or --twin, and only to train.": (live or twin)
        and (command is not Command.TRAIN or (live and twin)),
        "--watch goes with train --twin.": watch and not twin,
        "demo opens its own game, so it takes no --url or --region.": command is Command.DEMO
        and (url or region),
        f"{command} does not train, so it takes no --fresh or --generations.": (
            fresh or generations
        )
        and command in (Command.REPLAY, Command.REPORT),
        "compare gives each run the same --steps, and takes no other limit.": is_compare
        and (generations or minutes),
        "only compare takes --seeds and --steps.": (seeds or steps) and not is_compare,
        f"{command} has nothing to --show or --record.": is_watched
        and command in (Command.COMPARE, Command.REPORT, Command.DOCTOR),
        f"--minutes must be a number below {_MOST_MINUTES}.": not (minutes or 0) < _MOST_MINUTES,
        f"--steps must be a number below {_MOST_STEPS}.": not (steps or 0) < _MOST_STEPS,
    }
    for message in filter(mistakes.get, mistakes):
        raise typer.BadParameter(message)

    from cli import parsing, running

    with running.errors_reported():
        if command is Command.DOCTOR:
            raise typer.Exit(0 if running.doctor() else 1)
        settings = parsing.settings_of(
            method, selection, crossover, mutation, layers, inputs, population, rewards
        )
        options = running.options_of(
            region=parsing.parse_region(region),
            restart=parsing.parse_restart(restart or ""),
            folder=folder and folder.expanduser(),
            url=url,
            hidden=hidden,
            key=key and (key if len(key) == 1 else key.strip().lower()),
            seed=seed,
            minutes=minutes,
            generations=generations,
            games=games,
            fresh=fresh,
            names=tuple(names),
            settings=settings,
            seeds=seeds,
            steps=steps and steps * 1e6,
            show=running.demo_shows(hidden)
            if show is None and command is Command.DEMO
            else bool(show),
            watch=watch,
            record=record and record.expanduser(),
            offline=twin,
        )
        running.run("train --live" if live else "train --twin" if twin else command, options)


def main() -> None:
    app()
