"""Finds the columns of a panorama that may hold a pipe: something tall and sharp-edged."""

from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from records.calibration import BirdLook
from vision.pipe_ends import RIM_PX
from vision.pixels import Mask, bridged, difference, runs
from vision.scrolling import Panorama


class Cues(NamedTuple):
    distinct: Mask
    """Stands out from the band of background in its row."""
    solid: Mask
    """Distinct, and alike in all the frames."""
    sharp: Mask
    """On an upright edge, which smeared scenery does not have."""
    level: Mask
    """On a level edge."""


def cues_of(panorama: Panorama) -> Cues:
    image = panorama.image
    bands = np.median(image[:, ::2], axis=1, keepdims=True).astype(np.uint8)
    contrast = difference(image, np.repeat(bands, image.shape[1], axis=1))
    return Cues(
        distinct=contrast > 16,
        solid=(contrast > 16) & (panorama.unrest < 0.6 * contrast + 4),
        sharp=np.pad(difference(image[:, 2:], image[:, :-2]) > 20, ((0, 0), (1, 1))),
        level=np.pad(difference(image[2:], image[:-2]) > 20, ((1, 1), (0, 0))),
    )


def find_bodies(cues: Cues, bird: BirdLook) -> list[tuple[int, int]]:
    """Each one's left and right side, the surest first. They may overlap."""
    tall = np.ones((min(bird.height // 2, 15) + 1, 1), np.uint8)
    solid, upright = (
        cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, tall) > 0
        for mask in (cues.solid, cues.sharp)
    )
    lengths = upright.sum(axis=0)
    sides = np.flatnonzero(lengths > max(0.4 * lengths.max(), 2 * bird.height))
    bodies = _straight_bodies(cues, upright, sides, bird) + _solid_bodies(solid, sides, bird)
    return [(left, right) for left, right in bodies if right - left >= 0.3 * bird.width]


def _straight_bodies(
    cues: Cues, upright: Mask, sides: NDArray[np.intp], bird: BirdLook
) -> list[tuple[int, int]]:
    """Sides that break off at the same heights, joined there by two ends. No scenery hides that."""
    holes = {int(side): _longest_hole(upright[:, side]) for side in sides}
    bodies: list[tuple[int, int]] = []
    for left, (top, bottom) in holes.items():
        if bottom - top < 0.9 * bird.height or (bodies and left <= bodies[-1][1]):
            continue
        joined = ended(cues, top, bottom, (bottom - top) // 2, (bottom - top) // 4)
        reach = left + RIM_PX + int(np.logical_and.accumulate(joined[left + RIM_PX :]).sum())
        alike = (
            side
            for side, hole in holes.items()
            if left + 2 * RIM_PX < side <= reach
            and np.abs(np.subtract(hole, (top, bottom))).max() < (bottom - top) / 2
        )
        if right := max(alike, default=0):
            bodies.append((left + 1, right))
    return bodies


def _longest_hole(flags: Mask) -> tuple[int, int]:
    holes = [(upper[1], lower[0]) for upper, lower in pairwise(runs(flags))]
    return max(holes, key=lambda hole: hole[1] - hole[0], default=(0, 0))


def ended(cues: Cues, gap_top: int, gap_bottom: int, inwards: int, outwards: int = 8) -> Mask:
    """The columns that have a level edge near each end of the gap."""
    top = cues.level[max(gap_top - outwards, 0) : gap_top + inwards].any(axis=0)
    bottom = cues.level[max(gap_bottom - inwards, 0) : gap_bottom + outwards].any(axis=0)
    return np.convolve(top & bottom, np.ones(RIM_PX + 1), "same") > 0


def _solid_bodies(solid: Mask, sides: NDArray[np.intp], bird: BirdLook) -> list[tuple[int, int]]:
    """Columns that stand out from the scenery, whatever the shape of their sides."""
    lengths, bodies = solid.sum(axis=0), []
    filled = lengths > max(0.55 * lengths.max(), 2 * bird.height)
    for left, right in runs(bridged(filled, bird.width / 2)):
        own = sides[(left - 3 <= sides) & (sides < right + 3)]
        if own.size and own[-1] - own[0] > 0.3 * max(right - left, bird.width):
            left, right = max(left, int(own[0]) + 1), min(right, int(own[-1]))
        bodies.append((left, right))
    return bodies
