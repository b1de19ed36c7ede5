"""The log of one controller's time in the air: a life, or its turn in a longer one."""

from dataclasses import dataclass, field
from enum import StrEnum

from records.scene import Phase, Scene


class Ending(StrEnum):
    HANDOVER = "handover"
    """Its time was up and the bird flies on."""
    OFF_COURSE = "off course"
    """It stayed at the ceiling or went over a pipe. The bird may live, but the turn is lost."""
    INTERRUPTED = "interrupted"
    """The game lost the focus or was covered. Says nothing about the controller."""
    TOP_PIPE = "top pipe"
    BOTTOM_PIPE = "bottom pipe"
    FLOOR = "floor"
    CEILING = "ceiling"
    STALL = "stall"
    LOST_SIGHT = "lost sight"

    @property
    def is_death(self) -> bool:
        return self not in (Ending.HANDOVER, Ending.OFF_COURSE, Ending.INTERRUPTED)


@dataclass
class Flight:
    scenes: list[Scene] = field(default_factory=list)
    """Each new frame, from just before the take-off to the last with a living bird."""
    presses_s: list[float] = field(default_factory=list)
    pipes_passed: int = 0
    ending: Ending = Ending.HANDOVER

    @property
    def survival_s(self) -> float:
        flying = (scene.time_s for scene in self.scenes if scene.phase is Phase.PLAYING)
        return self.scenes[-1].time_s - next(flying, self.scenes[-1].time_s) if self.scenes else 0.0
