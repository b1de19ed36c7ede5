"""Finds the pipes in a recording: what scrolls at one speed and leaves a gap."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high, median_low
from typing import NamedTuple

import cv2
import numpy as np

from records.calibration import BirdLook, PipeEnds
from records.devices import Image
from vision.pipe_ends import RIM_PX
from vision.pixels import Mask, Shot, bridged, difference, runs
from vision.scrolling import Panorama, edge_profiles, join, likely_speeds, moving_columns


class Outline(NamedTuple):
    """One pair of pipes in a panorama."""

    left: int
    right: int
    ceiling: int
    gap_top: int
    gap_bottom: int
    floor: int


@dataclass(frozen=True)
class PipeFacts:
    ends: PipeEnds
    speed: float
    width: int
    gap: int
    gap_middle: float
    ceiling: int
    floor: int
    right_edge: int
    """Where the pipes come into view."""


def learn_pipes(shots: list[Shot], bird: BirdLook) -> list[PipeFacts]:
    """What each pipe in the shots shows."""
    if len(shots) < 6:
        return []
    lane = moving_columns(shots, bird.x + bird.width, 2 * bird.height)
    if lane is None or lane.stop - lane.start < 2 * bird.width:
        return []
    shots = [Shot(shot.time_s, shot.image[:, lane]) for shot in shots]
    profiles = edge_profiles(shots)
    for speed in likely_speeds(np.array([shot.time_s for shot in shots]), profiles):
        panorama = join(shots, profiles, speed)
        outlines = _outlines(panorama, bird) if panorama else []
        if panorama and outlines:
            return [
                PipeFacts(
                    ends=_cut_ends(panorama.image, pipe),
                    speed=panorama.speed,
                    width=pipe.right - pipe.left,
                    gap=pipe.gap_bottom - pipe.gap_top,
                    gap_middle=(pipe.gap_top + pipe.gap_bottom) / 2,
                    ceiling=min(outline.ceiling for outline in outlines),
                    floor=max(outline.floor for outline in outlines),
                    right_edge=lane.stop,
                )
                for pipe in outlines
            ]
    return []


def most_typical(pipes: list[PipeFacts]) -> PipeFacts:
    """A cloud or a score in front can spoil the picture of any one pipe. The first wins a tie."""
    gap, width = median_low(pipe.gap for pipe in pipes), median_high(pipe.width for pipe in pipes)
    return min(pipes, key=lambda pipe: max(abs(pipe.gap - gap) + abs(pipe.width - width), 3))


def _outlines(panorama: Panorama, bird: BirdLook) -> list[Outline]:
    image = panorama.image
    bands = np.median(image[:, ::2], axis=1, keepdims=True).astype(np.uint8)
    contrast = difference(image, np.repeat(bands, image.shape[1], axis=1))
    # What travels together and stands out from the band of background in its row.
    solid = (contrast > 16) & (panorama.unrest < 0.6 * contrast + 4)
    upright = cv2.morphologyEx(
        solid.astype(np.uint8), cv2.MORPH_OPEN, np.ones((bird.height // 2 + 1, 1), np.uint8)
    )
    lengths = upright.sum(axis=0)
    bodies = runs(bridged(lengths > max(0.55 * lengths.max(), 2 * bird.height), bird.width / 2))
    found = (_outline(solid, contrast, left, right, bird) for left, right in bodies)
    outlines = [outline for outline in found if outline]
    widest = max((outline.right - outline.left for outline in outlines), default=0)
    outlines = [outline for outline in outlines if outline.right - outline.left > 0.8 * widest]
    # The pair whose shorter pipe is longest shows both of its ends best.
    return sorted(outlines, key=lambda o: -min(o.gap_top - o.ceiling, o.floor - o.gap_bottom))


def _outline(solid: Mask, contrast: Image, left: int, right: int, bird: BirdLook) -> Outline | None:
    width = right - left
    if width < 0.3 * bird.width:
        return None
    flank = max(width // 2, 8)
    beside = np.delete(
        solid[:, max(left - 2 * flank, 0) : right + 2 * flank], np.s_[flank:-flank], 1
    )
    inside = solid[:, left:right].mean(axis=1)
    # Ground that scrolls with the pipes fills its rows beside them too.
    filled = (inside > 0.4) & (inside > beside.mean(axis=1) + 0.25)
    parts = runs(bridged(filled, bird.height / 3))
    parts = [(top, bottom) for top, bottom in parts if bottom - top >= bird.height / 2]
    gaps = [(upper[1], lower[0]) for upper, lower in pairwise(parts)]
    gap_top, gap_bottom = max(gaps, key=lambda gap: gap[1] - gap[0], default=(0, 0))
    if gap_bottom - gap_top < 1.3 * bird.height:
        return None
    depth = max(width // 4, 4)
    caps = np.r_[max(gap_top - depth, 0) : gap_top, gap_bottom : gap_bottom + depth]
    caps = caps.clip(0, len(solid) - 1)
    # An outline is blurred in the panorama, which makes it restless.
    across = (solid[caps] | (contrast[caps] > 45)).mean(axis=0) > 0.55
    across[left:right] = True
    left, right = next(run for run in runs(bridged(across, 2)) if run[0] <= left < run[1])
    if left <= RIM_PX or right >= solid.shape[1] - RIM_PX or right - left > 2.5 * width:
        return None
    # Bushes of the pipe's colour hide all of it but its outline.
    touched = solid[:, left:right].mean(axis=1) > 2 * beside.mean(axis=1) + 0.04
    reach = runs(bridged(touched | filled, bird.height / 3))
    ceiling = next(top for top, bottom in reach if bottom > parts[0][0])
    floor = next(bottom for top, bottom in reach if bottom >= parts[-1][1])
    return Outline(left, right, ceiling, gap_top, gap_bottom, floor)


def _cut_ends(image: Image, pipe: Outline) -> PipeEnds:
    shortest = min(pipe.gap_top - pipe.ceiling, pipe.floor - pipe.gap_bottom)
    depth = min(max(round(0.3 * (pipe.right - pipe.left)), 10), shortest)
    columns = slice(pipe.left - RIM_PX, pipe.right + RIM_PX)
    return PipeEnds(
        top=image[pipe.gap_top - depth : pipe.gap_top + RIM_PX, columns].copy(),
        bottom=image[pipe.gap_bottom - RIM_PX : pipe.gap_bottom + depth, columns].copy(),
    )
