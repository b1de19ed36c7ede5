"""A game's fitted physics, in game pixels and seconds. `y` grows downwards.

Times are as the bot sees them: a delay runs from a press to the capture time at which the flap's
curve starts.
"""

from collections.abc import Sequence
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from records.files import Record
from records.track import Series

Length = Annotated[float, Field(ge=0, le=1e5)]
Size = Annotated[float, Field(gt=0, le=1e5)]
Place = Annotated[float, Field(ge=-1e5, le=1e5)]
Moment = Annotated[float, Field(ge=0, le=2)]


def drop(curve: Sequence[float] | Series, ages_s: Series) -> Series:
    """How far below its start a flap has taken the bird. `curve` has the fields of a `Flap`."""
    speed, gravity, max_fall, lift, lift_s = curve
    speed = max(speed, -max_fall)
    thrown_s = np.minimum(ages_s, (max_fall + speed) / gravity)
    throw = (gravity * thrown_s - speed) * ages_s - gravity * thrown_s**2 / 2
    path: Series = throw - lift * np.clip(ages_s / lift_s, 0, 1)
    return path


class Flap(Record):
    """The bird's path after a flap, which replaces whatever speed it had.

    It is the sum of a throw and a lift. The throw starts upwards at `speed` and gains `gravity`
    until it falls at `max_fall`. The lift rises by `lift`, evenly over `lift_s`, as games do
    that slide or teleport the bird.
    """

    speed: Place
    gravity: Size
    max_fall: Size
    lift: Length = 0.0
    lift_s: Annotated[float, Field(ge=0.001, le=2)] = 0.001

    @property
    def rise(self) -> float:
        return self.lift + max(self.speed, 0) ** 2 / (2 * self.gravity)

    def drop(self, ages_s: Series) -> Series:
        return drop([value for _, value in self], ages_s)


class Hitbox(Record):
    """How far the bird reaches from the position that vision reports."""

    above: Length
    below: Length
    ahead: Length
    behind: Length
    doubt: Length = 1.5
    """How much farther each side may really reach."""


class Course(Record):
    speed: Size
    pipe_width: Size
    spacing: Size
    """From one pipe's left edge to the next one's."""
    gap: Size
    highest_gap: Place
    """The least `y` of a gap's middle."""
    lowest_gap: Place
    ceiling: Place
    floor: Place
    sight: Size
    """The distance at which vision first reports a pipe."""

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if not self.ceiling <= self.highest_gap <= self.lowest_gap <= self.floor:
            raise ValueError("ceiling, highest_gap, lowest_gap and floor must be in that order")
        return self


class Timing(Record):
    frame_s: Annotated[float, Field(ge=0.002, le=0.2)]
    """The usual time between two new frames."""
    delays_s: Annotated[tuple[Moment, ...], Field(min_length=1, max_length=256)]
    """Equally likely delays from a press to its flap, in rising order."""
    repeat_s: Moment = 0.1
    """The least time between two presses."""
    stalls_per_s: Annotated[float, Field(ge=0, le=100)] = 0.0
    """How often the bot gets no frame for longer than usual while the game goes on."""
    stall_s: Moment = 0.0
    """The mean time that such a stall loses."""

    @property
    def delay_s(self) -> float:
        return sum(self.delays_s) / len(self.delays_s)


class Model(Record):
    flap: Flap
    hitbox: Hitbox
    course: Course
    timing: Timing
    noise: Length = 0.5
    """The standard deviation of the bird's reported height."""
