"""Measures the pipes in a panorama: their gaps, their caps and how far they reach."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from records.calibration import BirdLook
from vision.pipe_bodies import Cues, cues_of, ended, find_bodies
from vision.pipe_ends import RIM_PX
from vision.pixels import Mask, bridged, runs
from vision.scrolling import Panorama


class Outline(NamedTuple):
    """One pair of pipes in a panorama."""

    left: int
    right: int
    ceiling: int
    gap_top: int
    gap_bottom: int
    floor: int


def find_outlines(panorama: Panorama, bird: BirdLook) -> list[Outline]:
    """The pair that shows both of its ends best comes first."""
    cues = cues_of(panorama)
    outlines: list[Outline] = []
    for left, right in find_bodies(cues, bird):
        is_new = all(right < other.left or other.right < left for other in outlines)
        if is_new and (outline := _outline(cues, left, right, bird)):
            outlines.append(outline)
    return sorted(outlines, key=lambda o: -min(o.gap_top - o.ceiling, o.floor - o.gap_bottom))


def _outline(cues: Cues, left: int, right: int, bird: BirdLook) -> Outline | None:
    width = right - left
    flank = max(width // 2, 8)
    around = np.r_[
        max(left - 2 * flank, 0) : max(left - flank, 1), right + flank : right + 2 * flank
    ]
    around = around.clip(0, cues.solid.shape[1] - 1)
    inside, beside = cues.solid[:, left:right].mean(axis=1), cues.solid[:, around].mean(axis=1)
    # Ground that scrolls with the pipes has edges and solid colours beside them too.
    is_ground = cues.sharp[:, around].mean(axis=1) > 0.06
    edged = np.ones(len(inside), bool)
    for side in (left, right):
        edged &= cues.sharp[:, max(side - flank // 2, 0) : side + flank // 2].any(axis=1)
    standing_out = (inside > 0.4) & (inside > beside + 0.25)
    # Scenery that was seen only a few times is not smeared, but its edges are anywhere.
    distinct = cues.distinct[:, left:right].mean(axis=1) > 0.4
    for side in (left, right):
        distinct &= cues.sharp[:, max(side - 3, 0) : side + 3].any(axis=1)
    filled = (edged & standing_out) | (distinct & ~is_ground & (inside > 0.15))
    parts = runs(bridged(filled, min(bird.height / 3, 12)))
    parts = [(top, bottom) for top, bottom in parts if bottom - top >= min(bird.height / 2, 16)]
    gaps = [(upper[1], lower[0]) for upper, lower in pairwise(parts)]
    gap_top, gap_bottom = max(gaps, key=lambda gap: gap[1] - gap[0], default=(0, 0))
    if gap_bottom - gap_top < 0.9 * bird.height:
        return None
    # The last rows of a rounded or pointed end may have lost their edges, but not their colour.
    is_tip = inside > np.maximum(beside + 0.4, 0.5)
    gap_top += int(np.logical_and.accumulate(is_tip[gap_top : gap_top + RIM_PX]).sum())
    gap_bottom -= int(
        np.logical_and.accumulate(is_tip[gap_bottom - RIM_PX : gap_bottom][::-1]).sum()
    )
    # A straight end is surer than any colour, unless it goes on to both sides, as a horizon does.
    is_end = cues.level[:, left:right].mean(axis=1) > 0.9
    is_end &= cues.level[:, around].mean(axis=1) < 0.5
    gap_top, gap_bottom = _snapped(gap_top, gap_bottom, is_end, edged)
    left, right = _cap(cues, left, right, gap_top, gap_bottom)
    if left <= RIM_PX or right >= cues.solid.shape[1] - RIM_PX or right - left > 2.5 * width:
        return None
    # Bushes of the pipe's colour hide all of it but its outline.
    reach = runs(bridged(filled | (edged & ~is_ground), bird.height / 3))
    ceiling = next(top for top, bottom in reach if bottom > parts[0][0])
    floor = next(bottom for top, bottom in reach if bottom >= parts[-1][1])
    return Outline(left, right, ceiling, gap_top, gap_bottom, floor)


def _snapped(gap_top: int, gap_bottom: int, is_end: Mask, edged: Mask) -> tuple[int, int]:
    """To the innermost ends nearby that have the pipe's sides behind them."""
    tops, bottoms = (np.flatnonzero(is_end & np.roll(edged, way * RIM_PX)) for way in (1, -1))
    reach = range(-2 * RIM_PX, (gap_bottom - gap_top) // 3)
    return (
        max((y for y in tops.tolist() if y - gap_top in reach), default=gap_top),
        min((y + 1 for y in bottoms.tolist() if gap_bottom - y in reach), default=gap_bottom),
    )


def _cap(cues: Cues, left: int, right: int, gap_top: int, gap_bottom: int) -> tuple[int, int]:
    """The ends may be wider than the body. They reach to their outermost edges."""
    depth = max((right - left) // 4, 4)
    rows = np.r_[max(gap_top - depth, 0) : gap_top, gap_bottom : gap_bottom + depth]
    rows = rows.clip(0, len(cues.solid) - 1)
    across = cues.distinct[rows].mean(axis=0) > 0.4
    across &= ended(cues, gap_top, gap_bottom, 8, 2 * depth)
    across[left:right] = True
    start, end = next(run for run in runs(bridged(across, 2)) if run[0] <= left < run[1])
    outer = start + np.flatnonzero(cues.sharp[rows, start:end].mean(axis=0) > 0.4)
    return (
        (min(int(outer[0]), left), max(int(outer[-1]) + 1, right)) if outer.size else (left, right)
    )
