"""What the user asked for, and where the work reports back to."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from control.launching import Ask
from records.box import Box
from records.calibration import Action, Game
from records.checkpoint import Generation
from records.devices import Image
from records.scene import Scene


@dataclass(frozen=True)
class Options:
    home: Path
    """The folder of the workspaces that have no `folder` of their own."""
    folder: Path | None = None
    region: Box | None = None
    url: str | None = None
    hidden: bool = False
    key: str | None = None
    restart: tuple[Action, ...] = ()
    """Points are in screen pixels."""
    seed: int | None = None
    minutes: float | None = None
    generations: int | None = None
    games: int | None = None
    fresh: bool = False
    interactive: bool = False


@dataclass(frozen=True)
class Hints:
    """What the user has stated. Points are in pixels of the box."""

    flap: Action | None = None
    clicks: bool = False
    restart: tuple[Action, ...] = ()
    ask: Ask | None = None


class Standing(NamedTuple):
    """How the real game has gone since the bot started."""

    score: int = 0
    record: int = 0
    pipes: int = 0
    deaths: int = 0
    frames_per_s: float = 0.0
    delay_s: float = 0.0


class Progress(Protocol):
    def stage(self, name: str) -> None: ...
    def say(self, text: str) -> None: ...
    def generation(self, generation: Generation) -> None: ...
    def standing(self, standing: Standing) -> None: ...
    def illustrate(self, frame: Image, scene: Scene, game: Game) -> Image:
        """The frame, with what vision found drawn on it."""
