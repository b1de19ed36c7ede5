"""Finds the pipes in a recording: what scrolls at one speed and leaves a gap."""

from dataclasses import dataclass
from itertools import compress
from statistics import median_high, median_low

import cv2
import numpy as np

from records.calibration import BirdLook, PipeEnds
from records.devices import Image
from vision.layout import find_panel, whole
from vision.pipe_ends import RIM_PX
from vision.pipe_outlines import Outline, find_outlines
from vision.pixels import Shot, edges
from vision.scrolling import Panorama, edge_profiles, join, likely_speeds, moving_columns

_LEAST_SHOTS = 8
_LEAST_FIT, _SURE_FIT = 0.75, 0.9
_NEARLY_AS_WELL = 0.9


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
    if len(shots) < _LEAST_SHOTS:
        return []
    lane = moving_columns(shots, bird.x + bird.width, 2 * bird.height)
    if lane is None or lane.stop - lane.start < 2 * bird.width:
        return []
    shots = [Shot(shot.time_s, shot.image[:, lane]) for shot in shots]
    profiles = edge_profiles(shots)
    samples = _samples(shots)
    best: list[PipeFacts] = []
    best_fit = _LEAST_FIT
    speeds = likely_speeds(np.array([shot.time_s for shot in shots]), profiles)
    # Scenery scrolls more slowly than the pipes, and may have more edges.
    for speed in sorted(speeds, reverse=True):
        if best_fit > _SURE_FIT and speed < 0.7 * best[0].speed:
            break
        panorama = join(shots, profiles, speed)
        if panorama is None or not (outlines := find_outlines(panorama, bird)):
            continue
        # At a wrong speed, smeared pipes or a tower behind a cloud can leave an outline too.
        fits = [
            _fit(_cut_ends(panorama.image, pipe), samples) - _blur(panorama, pipe)
            for pipe in outlines
        ]
        if max(fits) > best_fit:
            best_fit = max(fits)
            real = _widest(list(compress(outlines, _are_good(fits))))
            best = [_facts(panorama, pipe, real, lane.stop) for pipe in real]
    return best


def _blur(panorama: Panorama, pipe: Outline) -> float:
    """About 0 at the pipe's own speed, and 0.1 or more at one that is nearly right."""
    ends = np.r_[pipe.gap_top - RIM_PX : pipe.gap_top, pipe.gap_bottom : pipe.gap_bottom + RIM_PX]
    return float(panorama.unrest[ends, pipe.left : pipe.right].mean()) / 150


def _widest(outlines: list[Outline]) -> list[Outline]:
    """The others are parts of a pipe."""
    widest = max(outline.right - outline.left for outline in outlines)
    return [outline for outline in outlines if outline.right - outline.left > 0.8 * widest]


def borne_out(pipes: list[PipeFacts], shots: list[Shot], example: Shot) -> list[PipeFacts]:
    """Those whose ends show again in a later flight. A tower behind a cloud does not."""
    samples = [edges(example.image), *_samples(shots)]
    return list(compress(pipes, _are_good([_fit(pipe.ends, samples) for pipe in pipes])))


def _are_good(fits: list[float]) -> list[bool]:
    return [fit >= max(_NEARLY_AS_WELL * max(fits), _LEAST_FIT) for fit in fits]


def _samples(shots: list[Shot]) -> list[Image]:
    return [edges(shot.image) for shot in shots[:: -max(len(shots) // 5, 1)]]


def _fit(ends: PipeEnds, samples: list[Image]) -> float:
    """How well both templates match the outlines in the best of some real frames."""
    templates = edges(ends.top), edges(ends.bottom)
    if any(template.shape[1] > samples[0].shape[1] for template in templates):
        return 0.0
    scores = [
        min(cv2.matchTemplate(sample, each, cv2.TM_CCOEFF_NORMED).max() for each in templates)
        for sample in samples
    ]
    return float(max(scores))


def pipe_at(shots: list[Shot], frame: Image, x: int, bird: BirdLook) -> list[PipeFacts]:
    """From one frame in which the user has pointed at a pipe. The shots give the speed."""
    speeds = likely_speeds(np.array([shot.time_s for shot in shots]), edge_profiles(shots))
    if not speeds:
        return []
    panel = find_panel(frame) or whole(frame)
    columns = slice(panel.left, panel.right)
    still = Panorama(frame[:, columns], np.zeros_like(frame[:, columns, 0], np.float32), speeds[0])
    chosen = [
        pipe for pipe in find_outlines(still, bird) if pipe.left <= x - panel.left < pipe.right
    ]
    return [_facts(still, pipe, chosen, panel.right) for pipe in chosen]


def _facts(panorama: Panorama, pipe: Outline, pipes: list[Outline], right_edge: int) -> PipeFacts:
    return PipeFacts(
        ends=_cut_ends(panorama.image, pipe),
        speed=panorama.speed,
        width=pipe.right - pipe.left,
        gap=pipe.gap_bottom - pipe.gap_top,
        gap_middle=(pipe.gap_top + pipe.gap_bottom) / 2,
        ceiling=min(each.ceiling for each in pipes),
        floor=max(each.floor for each in pipes),
        right_edge=right_edge,
    )


def most_typical(pipes: list[PipeFacts]) -> PipeFacts:
    """A cloud or a score in front can spoil the picture of any one pipe. The first wins a tie."""
    gap, width = median_low(pipe.gap for pipe in pipes), median_high(pipe.width for pipe in pipes)
    return min(pipes, key=lambda pipe: max(abs(pipe.gap - gap) + abs(pipe.width - width), 3))


def _cut_ends(image: Image, pipe: Outline) -> PipeEnds:
    shortest = min(pipe.gap_top - pipe.ceiling, pipe.floor - pipe.gap_bottom)
    depth = min(max(round(0.3 * (pipe.right - pipe.left)), 10), shortest)
    columns = slice(pipe.left - RIM_PX, pipe.right + RIM_PX)
    return PipeEnds(
        top=image[pipe.gap_top - depth : pipe.gap_top + RIM_PX, columns].copy(),
        bottom=image[pipe.gap_bottom - RIM_PX : pipe.gap_bottom + depth, columns].copy(),
    )
