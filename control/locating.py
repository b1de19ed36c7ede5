"""Keeps the rig aimed at a calibrated game, and holds it back while the game is not in sight."""

from collections.abc import Callable, Sequence

from control.rig import Devices, Interrupted, Rig
from desktop.window import TITLE_CHANGED
from records.box import Box
from records.calibration import Game
from records.devices import Image
from records.errors import UserError
from vision.recognition import Recogniser

Say = Callable[[str], None]
_LOOK_EVERY_S = 0.5
_RELOAD_S = 3.0


class LeftThePage(UserError):
    def __init__(self, spot: tuple[int, int]) -> None:
        super().__init__(
            f"A click at {spot[0]},{spot[1]} in the game's window left the page. "
            "It will never click there again.\nGo back to the game, and start again."
        )
        self.spot = spot


class Locator:
    def __init__(self, game: Game, devices: Devices, region: Box | None) -> None:
        """Without a region it looks on every monitor."""
        self._recogniser = Recogniser(game.views)
        self._devices, self._region = devices, region
        self._area = game.calibration.area
        self.views = game.views

    def look(self, likely: Box | None = None) -> Box | None:
        """Where the game is now. It sends nothing."""
        screen, likely = self._devices.screen, likely or self._area
        bounds = self._region or screen.bounds()
        frame = screen.grab(likely) if bounds.overlap(likely) == likely else None
        if frame is not None and self._recogniser.shows_game(frame):
            return likely
        if box := self._recogniser.locate(screen.grab(bounds)):
            return box._replace(left=box.left + bounds.left, top=box.top + bounds.top)
        return likely if frame is not None and self._recogniser.may_show_game(frame) else None

    def wait_for_game(self, say: Say, likely: Box | None = None) -> Box:
        if place := self.look(likely):
            return place
        say("Waiting for the game to show on the screen. For another game, add --fresh.")
        while not (place := self.look(likely)):
            self._devices.clock.sleep(_LOOK_EVERY_S)
            self._devices.check()
        say("The game is in sight.")
        return place

    def is_on_game(self, rig: Rig, recent: Sequence[Image], *, may_press: bool) -> bool:
        """`recent` shows the game as it was a moment ago."""
        if self._comes_back(rig, recent):
            return True
        if may_press and not self.look(rig.place):
            # A death can bring up a screen that calibration never saw, as for a high score.
            for _ in range(2):
                rig.tap("enter")
                if self._comes_back(rig, recent):
                    return True
        return False

    def _comes_back(self, rig: Rig, recent: Sequence[Image]) -> bool:
        """A flash at a death is over soon."""
        for _ in range(4):
            if self._recogniser.resembles(rig.glimpse(), recent):
                return True
            rig.wait(0.25)
        return False

    def follow(self, rig: Rig) -> bool:
        """Aim at the game if it has moved or been zoomed, and tell whether it had."""
        place = self.look(rig.place)
        if place is None or place == rig.place:
            return False
        rig.aim(place, rig.size)
        return True

    def likeness(self, place: Box) -> float:
        return self._recogniser.likeness(self._devices.screen.grab(place))


def await_clear(rig: Rig, views: Sequence[Image]) -> None:
    """Return once nothing is in the way. It never takes the focus back.

    A new title is another tab, unless the box goes on looking like one of the views.
    """
    alike, spot, began_s = 0, rig.suspect_spot(), rig.now()
    while True:
        try:
            return rig.guard()
        except Interrupted as interruption:
            retitled = str(interruption) == TITLE_CHANGED and bool(views)
            alike = alike + 1 if retitled and Recogniser(views).resembles(rig.glimpse()) else 0
        if spot and retitled and not alike and rig.now() > began_s + _RELOAD_S:
            raise LeftThePage(spot)
        if alike > 4:
            rig.devices.focus.accept_title()
        rig.wait(0.1)
