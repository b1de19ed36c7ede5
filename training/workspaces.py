"""Chooses the workspace of the game that is on the screen."""

from itertools import count
from pathlib import Path

from control.locating import Locator
from records.errors import UserError
from records.workspace import Workspace
from training.desk import Desk
from training.options import Options
from training.progress import Progress

SHIPPED = Workspace(Path(__file__).parents[1])
"""The bundled game's calibration. It is only ever read."""


def named(options: Options) -> Workspace | None:
    if options.folder and options.folder.resolve() == SHIPPED.folder.resolve():
        raise UserError(f"{options.folder} holds Flapbot's own files.\nChoose another --dir.")
    return Workspace(options.folder) if options.folder else None


def calibrated(home: Path) -> list[Workspace]:
    """The one that was calibrated or trained last comes first."""
    paths = sorted(home.glob("*/calibration.json"), key=lambda path: -path.stat().st_mtime)
    return [Workspace(path.parent) for path in paths]


def unused(home: Path) -> Workspace:
    candidates = (Workspace(home / f"game-{number}") for number in count(1))
    return next(w for w in candidates if not (w.is_calibrated or w.runs()))


def off_screen(options: Options, progress: Progress) -> tuple[Workspace, Workspace]:
    """For work that needs no screen: the workspace, and the one that has its calibration."""
    workspace = named(options) or next(iter(calibrated(options.home)), None)
    if workspace and workspace.is_calibrated:
        return workspace, workspace
    progress.say("No game is calibrated here, so this uses the bundled game's twin.")
    return workspace or Workspace(options.home / "bundled-twin"), SHIPPED


def on_screen(home: Path, desk: Desk, progress: Progress) -> Workspace | None:
    """Of several that are much alike, the one that matches best."""
    matches = []
    for workspace in calibrated(home):
        try:
            locator = Locator(workspace.load_game(), desk.devices, desk.region)
        except UserError as error:
            progress.say(f"Skipping a workspace. {error}")
            continue
        if place := locator.look():
            matches.append((locator.likeness(place), workspace))
    return max(matches, key=lambda match: match[0])[1] if matches else None


def await_on_screen(home: Path, desk: Desk, progress: Progress) -> Workspace:
    if not calibrated(home):
        raise UserError("No game has been learnt yet.\nOpen one and run Flapbot with no command.")
    workspace = on_screen(home, desk, progress)
    if workspace is None:
        progress.say("Waiting for a game that it has learnt to show on the screen.")
    while workspace is None:
        desk.devices.clock.sleep(1.0)
        desk.devices.check()
        workspace = on_screen(home, desk, progress)
    return workspace
