"""Where the work reports to."""

import math
from collections.abc import Callable
from typing import NamedTuple

from records.box import Box
from records.controller import Controller
from records.devices import Image
from records.history import Generation, History
from records.model import Model
from records.scene import Scene
from twin.pilot import Thought
from twin.simulator import Flock


class Standing(NamedTuple):
    """How the real game has gone since the bot started."""

    score: int = 0
    record: int = 0
    pipes: int = 0
    deaths: int = 0
    frames_per_s: float = 0.0
    delay_s: float = 0.0


class Reading(NamedTuple):
    """What the bot made of a frame."""

    scene: Scene
    bird_x: int
    model: Model
    score: int = 0
    controller: Controller | None = None
    thought: Thought | None = None


class Progress:
    """This one shows nothing. Each method must be quick enough to call while a bird flies."""

    def stage(
        self, name: str, *, seconds: float = math.inf, generations: int | None = None
    ) -> None:
        """It lasts at most so long, and for at most so many generations."""

    def deadline(self, seconds: float) -> None:
        """The whole command ends after this long."""

    def say(self, text: str) -> None: ...

    def history(self, history: History) -> None:
        """The generations of earlier sittings."""

    def generation(self, generation: Generation) -> None: ...

    def standing(self, standing: Standing) -> None: ...

    def game_at(self, place: Box, window: Box) -> None:
        """No key has been sent yet. This may take a moment."""

    def frame(self, image: Image, reading: Reading | None) -> None:
        """Only ever a frame that shows no other window."""

    def flock(self, generation: int, fly: Callable[[], Flock]) -> None:
        """The generation that the twin is about to score. This may wait for a watcher."""

    def illustrate(self, frame: Image, reading: Reading) -> Image:
        """The frame, with what vision found drawn on it."""
        return frame
