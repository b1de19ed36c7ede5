"""Opens the real screen, keyboard and windows, and the game's page if it has an address."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import NamedTuple

from control.keyboard import Keyboard
from control.locating import LeftThePage
from control.rig import Devices, WallClock
from desktop.focus import open_focus
from desktop.page import open_page
from desktop.session import require_screen
from records.box import Box
from records.errors import UserError
from records.observations import OffLimits
from records.workspace import Workspace
from training.options import Options
from vision.screen import MssScreen

CLICK = "click"
"""The name of the mouse button where a key is asked for."""
_SMALLEST_REGION_PX = 100
_PAGE_LOAD_S = 1.5


class TimeUp(KeyboardInterrupt):
    """Ends a command in the same way as the user would."""


class Desk(NamedTuple):
    devices: Devices
    region: Box | None
    """Where the game is, if that has been said."""


@contextmanager
def open_desk(options: Options) -> Iterator[Desk]:
    if options.hidden and not options.url:
        raise UserError("--hidden needs a game to open.\nAdd --url, or run demo.")
    with ExitStack() as stack:
        page = None
        if options.url:
            page = stack.enter_context(open_page(options.url, hidden=options.hidden))
            WallClock.sleep(_PAGE_LOAD_S)
        require_screen()
        screen = stack.enter_context(MssScreen())
        keys = stack.enter_context(Keyboard())
        focus = stack.enter_context(open_focus())
        for action in (options.key, *options.restart):
            if isinstance(action, str) and action != CLICK:
                keys.check_key(action)
        region = options.region or (page.box.overlap(screen.bounds()) if page else None)
        if region:
            screen.grab(region)
            require_room(region)

        def check() -> None:
            if page:
                page.check()
            keys.check_corner()

        yield Desk(Devices(screen, keys, WallClock(), focus, check), region)


def with_deadline(desk: Desk, seconds: float) -> Desk:
    devices = desk.devices
    until_s = devices.clock.now() + seconds

    def check() -> None:
        devices.check()
        if devices.clock.now() > until_s:
            raise TimeUp

    return desk._replace(devices=replace(devices, check=check))


@contextmanager
def minding_clicks(desk: Desk, workspace: Workspace) -> Iterator[Desk]:
    """The desk never clicks where that has left the page, and one more such spot is kept."""
    spots = workspace.load_off_limits().spots
    try:
        yield desk._replace(devices=replace(desk.devices, off_limits=spots))
    except LeftThePage as error:
        OffLimits(spots=(*spots, error.spot)).save(workspace.off_limits_path)
        raise


def require_room(region: Box) -> None:
    if min(region.width, region.height) < _SMALLEST_REGION_PX:
        raise UserError(
            f"The region {region} is too small to hold a game.\n"
            f"Give one of at least {_SMALLEST_REGION_PX} px a side."
        )
