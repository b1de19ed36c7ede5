"""What the user asked for."""

from dataclasses import dataclass, field
from pathlib import Path

from control.launching import Ask
from records.box import Box
from records.calibration import Action
from training.methods import Settings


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
    names: tuple[str, ...] = ()
    """Of runs or methods."""
    settings: Settings = field(default_factory=Settings)
    seeds: int | None = None
    steps: float | None = None
    show: bool = False
    watch: bool = False
    record: Path | None = None
    offline: bool = False
    """Whether it works in the twin alone, with no game on the screen."""

    @property
    def is_watched(self) -> bool:
        return self.show or self.watch or self.record is not None


@dataclass(frozen=True)
class Hints:
    """What the user has stated. Points are in pixels of the box."""

    flap: Action | None = None
    clicks: bool = False
    restart: tuple[Action, ...] = ()
    ask: Ask | None = None
