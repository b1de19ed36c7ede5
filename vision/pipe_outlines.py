"""Finds the pipes in a panorama: tall, sharp-edged shapes that leave a gap."""

from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from records.calibration import BirdLook
from vision.pipe_ends import RIM_PX
from vision.pixels import Mask, bridged, difference, runs
from vision.scrolling import Panorama


class Outline(NamedTuple):
    """One pair of pipes in a panorama."""

    left: int
    right: int
    ceiling: int
    gap_top: int
    gap_bottom: int
    floor: int


class _Cues(NamedTuple):
    distinct: Mask
    """Stands out from the band of background in its row."""
    solid: Mask
    """Distinct, and alike in all the frames."""
    sharp: Mask
    """On an upright edge, which smeared scenery does not have."""
    level: Mask
    """On a level edge."""


def find_outlines(panorama: Panorama, bird: BirdLook) -> list[Outline]:
    """The pair that shows both of its ends best comes first."""
    image = panorama.image
    bands = np.median(image[:, ::2], axis=1, keepdims=True).astype(np.uint8)
    contrast = difference(image, np.repeat(bands, image.shape[1], axis=1))
    cues = _Cues(
        distinct=contrast > 16,
        solid=(contrast > 16) & (panorama.unrest < 0.6 * contrast + 4),
        sharp=np.pad(difference(image[:, 2:], image[:, :-2]) > 20, ((0, 0), (1, 1))),
        level=np.pad(difference(image[2:], image[:-2]) > 20, ((1, 1), (0, 0))),
    )
    found = (_outline(cues, left, right, bird) for left, right in _bodies(cues, bird))
    outlines = [outline for outline in found if outline]
    widest = max((outline.right - outline.left for outline in outlines), default=0)
    outlines = [outline for outline in outlines if outline.right - outline.left > 0.8 * widest]
    return sorted(outlines, key=lambda o: -min(o.gap_top - o.ceiling, o.floor - o.gap_bottom))


def _bodies(cues: _Cues, bird: BirdLook) -> list[tuple[int, int]]:
    tall = np.ones((min(bird.height // 2, 15) + 1, 1), np.uint8)
    lengths, edge_lengths = (
        cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, tall).sum(axis=0)
        for mask in (cues.solid, cues.sharp)
    )
    is_side = edge_lengths > max(0.4 * edge_lengths.max(), 2 * bird.height)
    bodies = []
    filled = lengths > max(0.55 * lengths.max(), 2 * bird.height)
    for left, right in runs(bridged(filled, bird.width / 2)):
        start = max(left - 3, 0)
        sides = start + np.flatnonzero(is_side[start : right + 3])
        if sides.size and sides[-1] - sides[0] > 0.3 * max(right - left, bird.width):
            left, right = max(left, int(sides[0]) + 1), min(right, int(sides[-1]))
        if right - left >= 0.3 * bird.width:
            bodies.append((left, right))
    return bodies


def _outline(cues: _Cues, left: int, right: int, bird: BirdLook) -> Outline | None:
    pipe = _rough_outline(cues, left, right, bird)
    if pipe is None:
        return None
    # A tower that scrolls almost as fast can seem a part of the pipe, but it has no two ends.
    depth = (pipe.right - pipe.left) // 2
    ends = (pipe.gap_top - depth, pipe.gap_top + 8), (pipe.gap_bottom - 8, pipe.gap_bottom + depth)
    top, bottom = (cues.level[max(a, 0) : b, pipe.left : pipe.right].any(axis=0) for a, b in ends)
    ended = runs(bridged(np.asarray(top & bottom), 4))
    start, end = max(ended, key=lambda run: run[1] - run[0], default=(0, 0))
    if not 0.35 < (end - start) / (pipe.right - pipe.left) < 0.85:
        return pipe
    start, end = pipe.left + start, pipe.left + end
    bodies = _bodies(_within(cues, start, end), bird)
    pipe = next(filter(None, (_rough_outline(cues, *body, bird) for body in bodies)), pipe)
    return pipe._replace(left=max(pipe.left, start), right=min(pipe.right, end))


def _within(cues: _Cues, left: int, right: int) -> _Cues:
    columns = np.arange(cues.solid.shape[1])
    return _Cues(*(cue & (left <= columns) & (columns < right) for cue in cues))


def _rough_outline(cues: _Cues, left: int, right: int, bird: BirdLook) -> Outline | None:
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
    left, right = _cap(cues, left, right, gap_top, gap_bottom)
    if left <= RIM_PX or right >= cues.solid.shape[1] - RIM_PX or right - left > 2.5 * width:
        return None
    # Bushes of the pipe's colour hide all of it but its outline.
    reach = runs(bridged(filled | (edged & ~is_ground), bird.height / 3))
    ceiling = next(top for top, bottom in reach if bottom > parts[0][0])
    floor = next(bottom for top, bottom in reach if bottom >= parts[-1][1])
    return Outline(left, right, ceiling, gap_top, gap_bottom, floor)


def _cap(cues: _Cues, left: int, right: int, gap_top: int, gap_bottom: int) -> tuple[int, int]:
    """The ends may be wider than the body. They reach to their outermost edges."""
    depth = max((right - left) // 4, 4)
    rows = np.r_[max(gap_top - depth, 0) : gap_top, gap_bottom : gap_bottom + depth]
    rows = rows.clip(0, len(cues.solid) - 1)
    across = cues.distinct[rows].mean(axis=0) > 0.4
    across[left:right] = True
    start, end = next(run for run in runs(bridged(across, 2)) if run[0] <= left < run[1])
    outer = start + np.flatnonzero(cues.sharp[rows, start:end].mean(axis=0) > 0.4)
    return (
        (min(int(outer[0]), left), max(int(outer[-1]) + 1, right)) if outer.size else (left, right)
    )
