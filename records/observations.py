"""What was seen in the real game."""

from typing import Annotated

from pydantic import AwareDatetime, Field

from records.calibration import Pixel
from records.files import Count, Document
from records.flight import Ending
from records.model import Place

MAX_POINTS = 3000


class Flaps(Document):
    """`flaps.json`: the measurements that calibration fitted its flap and its delays to."""

    KIND = "flaps"
    VERSION = 1

    points: Annotated[tuple[tuple[Place, Place], ...], Field(max_length=MAX_POINTS)]
    """Each the time since a flap began, and how far the bird was below its start."""
    delays_s: Annotated[tuple[Place, ...], Field(max_length=MAX_POINTS)]


class OffLimits(Document):
    """`off-limits.json`: where a click has left the page, in pixels of the game's window."""

    KIND = "off-limits"
    VERSION = 1

    spots: Annotated[tuple[tuple[Pixel, Pixel], ...], Field(max_length=MAX_POINTS)] = ()


class Death(Document):
    """`deaths/N.json`. Its last frames are side by side in `N.png`."""

    KIND = "death"
    VERSION = 1

    when: AwareDatetime
    score: Count
    cause: Ending
