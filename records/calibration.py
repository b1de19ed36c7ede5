"""`calibration.json`: how one game looks, is controlled and moves.

Places are game pixels, counted from the top left corner of the play area.
"""

from dataclasses import dataclass
from typing import Annotated, Self, TypeAlias

from pydantic import Field, model_validator

from records.box import Box
from records.devices import Image
from records.files import Document, Record
from records.model import Model

MAX_AREA_PX = 8192
MAX_COLOURS = 256
MAX_RESTART_ACTIONS = 6
MAX_VIEWS = 6

Pixel = Annotated[int, Field(ge=-MAX_AREA_PX, le=MAX_AREA_PX)]
Extent = Annotated[int, Field(ge=1, le=MAX_AREA_PX)]
Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]
Action: TypeAlias = Annotated[str, Field(min_length=1, max_length=32)] | tuple[Pixel, Pixel]
"""A key's name, or the point to click."""


def describe(action: Action) -> str:
    return action if isinstance(action, str) else f"a click at {action[0]},{action[1]}"


class Controls(Record):
    flap: Action
    restart: Annotated[tuple[Action, ...], Field(max_length=MAX_RESTART_ACTIONS)] = ()
    """What a new life needs besides flaps and patience."""

    def after(self, action: Action) -> Self:
        """With this action first in the restart."""
        restart = (action, *(other for other in self.restart if other != action))
        return self.model_copy(update={"restart": restart[:MAX_RESTART_ACTIONS]})

    def shifted(self, right: int, down: int) -> Self:
        flap, *restart = (
            action if isinstance(action, str) else (action[0] + right, action[1] + down)
            for action in (self.flap, *self.restart)
        )
        return self.model_copy(update={"flap": flap, "restart": tuple(restart)})


class BirdLook(Record):
    x: Pixel
    width: Extent
    height: Extent
    colours: Annotated[tuple[Colour, ...], Field(min_length=1, max_length=MAX_COLOURS)]
    scenery: Annotated[tuple[Colour, ...], Field(max_length=MAX_COLOURS)] = ()
    """Colours that resemble the bird's and belong to something else."""
    pixels: Annotated[int, Field(ge=1, le=10**6)]
    """How many pixels of the bird usually have its colours."""
    middle_offset: Annotated[float, Field(ge=-1000, le=1000)] = 0.0
    """From the centre of those pixels down to the middle of the bird."""


class Calibration(Document):
    KIND = "calibration"
    VERSION = 1

    area: Box
    """Where the play area was on the screen."""
    controls: Controls
    bird: BirdLook
    views: Annotated[int, Field(ge=1, le=MAX_VIEWS)]
    """How many pictures of the game there are in `templates/` to recognise it by."""
    model: Model

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if not all(32 <= side <= MAX_AREA_PX for side in self.area[2:]):
            raise ValueError(f"the area's width and height must be from 32 to {MAX_AREA_PX}")
        if not 0 <= self.bird.x < self.area.width:
            raise ValueError("the bird's x must be inside the area")
        return self


@dataclass(frozen=True, eq=False)
class PipeEnds:
    """The two templates. Each shows one end of a pipe, with a rim of background around it."""

    top: Image
    bottom: Image


@dataclass(frozen=True, eq=False)
class Game:
    """A calibration with its pictures."""

    calibration: Calibration
    ends: PipeEnds
    views: tuple[Image, ...]
    is_new: bool = False
    """Just calibrated, so it is known to be in its area."""
