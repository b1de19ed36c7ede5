"""What vision found in one frame.

Lengths are game pixels: the play area's pixels as calibrated, whatever the zoom is now.
`y` grows downwards from the top of the play area.
"""

from enum import StrEnum
from typing import NamedTuple


class Phase(StrEnum):
    MENU = "menu"
    PLAYING = "playing"
    DEAD = "dead"


class Pipe(NamedTuple):
    number: int
    """Stays with a pipe from frame to frame. Later pipes have higher numbers."""
    distance: float
    """From the bird's position to the pipe's left edge; negative once the bird is past it."""
    gap_top: float
    gap_bottom: float
    seen: bool = True
    """False where the pipe is hidden and its place is reckoned from its speed."""


class Scene(NamedTuple):
    time_s: float
    """When the frame was captured."""
    bird_y: float | None
    pipes: tuple[Pipe, ...]
    """Nearest first. The first may be beside or just behind the bird."""
    phase: Phase = Phase.PLAYING
