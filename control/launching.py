"""Gets a bird into the air by ever more thorough means, from a tap to asking the user."""

from collections import deque
from collections.abc import Callable

from control.discovery import BirdHunt
from control.locating import Locator, Say, await_clear
from control.rig import Interrupted, Rig
from control.starting import Starter
from records.calibration import Controls, describe
from records.devices import Image
from records.errors import UserError
from vision.bird import BirdFinder
from vision.bird_learning import with_skin
from vision.scenes import SceneReader

Ask = Callable[[Image, str], tuple[int, int]]
"""Has the user point at something in a picture."""

_MOST_ROUNDS = 8
_GUESSING_S = 18.0


class NoRestart(UserError):
    def __init__(self) -> None:
        super().__init__(
            "Could not start a new life: no key or button made the bird fly again.\n"
            "Say what does with --restart, as in --restart enter or --restart X,Y."
        )


class Launcher:
    def __init__(
        self,
        rig: Rig,
        reader: SceneReader,
        starter: Starter,
        say: Say,
        *,
        locator: Locator | None = None,
        ask: Ask | None = None,
    ) -> None:
        self._rig, self._reader, self.starter = rig, reader, starter
        self._say, self._locator, self._ask = say, locator, ask
        self.patience = 3
        """How many rounds of trying may teach it nothing before it gives up."""
        self.recent: deque[Image] = deque(maxlen=3)
        """Frames from the last seconds of flight, for a game whose looks drift."""
        self.has_flown = False
        """Whether a bird has flown since the game was last out of sight or out of reach."""

    def launch(self) -> None:
        rig, starter, before = self._rig, self.starter, self.starter.controls
        fruitless = 0
        for _ in range(_MOST_ROUNDS):
            known = rig.place, self._reader.bird.look
            if self._try_everything():
                break
            fruitless += known == (rig.place, self._reader.bird.look)
            if fruitless >= self.patience:
                self._ask_for_button()
                break
        else:
            raise NoRestart
        if starter.controls != before:
            self._say(f"A new life takes {' and '.join(map(describe, starter.controls.restart))}.")

    def sit_out(self, interruption: Interrupted) -> None:
        self.has_flown = False
        self._say(f"Paused: {interruption}. It goes on when the game is back.")
        views = self._locator.views if self._locator else self.starter.waiting_views
        await_clear(self._rig, [*views, *self.recent])
        if self._locator:
            self._locator.follow(self._rig)
        self._reader.interrupt()

    def _ask_for_button(self) -> None:
        if self._ask is None:
            raise NoRestart
        point = self._ask(self._rig.snapshot(), "Click the button that restarts the game.")
        self._rig.devices.focus.claim(self._rig.place)
        if not self.starter.start_with(point):
            raise NoRestart

    def _try_everything(self) -> bool:
        rig, starter = self._rig, self.starter
        self._await_game()
        if starter.start_as_usual():
            return True
        if self._locator and self._locator.follow(rig):
            self._reader.interrupt()
            return False
        self._await_game()
        if starter.start_by_guessing(rig.now() + _GUESSING_S):
            return True
        self._look_for_new_skin()
        return False

    def _await_game(self) -> None:
        rig, locator = self._rig, self._locator
        if locator and not locator.is_on_game(rig, self.recent, may_press=self.has_flown):
            self.has_flown = False
            rig.aim(locator.wait_for_game(self._say, rig.place), rig.size)

    def _look_for_new_skin(self) -> None:
        controls, known = self.starter.controls, self._reader.bird.look
        found = BirdHunt(self._rig, self.starter.panel).run(controls.flap, controls.restart, 8.0)
        if found and abs(found[1].x - known.x) < known.width:
            self._reader.bird = BirdFinder(with_skin(known, found[1]))
            self.starter.controls = Controls(flap=controls.flap, restart=found[0].restart)
        self._reader.interrupt()
