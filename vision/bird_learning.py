"""Learns the bird's size and colours from frames in which its place is known."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from records.calibration import MAX_COLOURS, BirdLook
from records.devices import Image
from records.track import Series, Track
from vision.bird import COLOUR_REACH, BirdFinder, colour_table
from vision.pixels import (
    CODE_COUNT,
    Mask,
    Shot,
    code_colours,
    colour_codes,
    difference,
    median_image,
    sample,
)

_MOST_SHOTS = 24
_MOST_BIRD_COLOURS = 32
_ENOUGH_SHARE = 0.2
"""The share of the bird that its colours should cover."""


def learn_bird(shots: list[Shot], x: float, track: Track, radius: float) -> BirdLook | None:
    """`x`, `track` and `radius` may describe any part of the bird."""
    heights = track.at(np.array([shot.time_s for shot in shots]))
    known = [(shot.image, y) for shot, y in zip(shots, heights, strict=True) if np.isfinite(y)]
    known = known[:: len(known) // _MOST_SHOTS + 1]
    if len(known) < 4:
        return None
    return _look([frame for frame, _ in known], x, [round(y) for _, y in known], radius)


def bird_at(frame: Image, x: int, y: int) -> BirdLook | None:
    """From one frame in which the user has pointed at it."""
    return _look([frame], x, [y], min(frame.shape[:2]) / 60)


def _look(frames: list[Image], x: float, ys: list[int], radius: float) -> BirdLook | None:
    reach = round(min(4 * radius + 16, frames[0].shape[0] / 5))
    left = max(round(x) - reach, 0)
    strips = [frame[:, left : round(x) + reach] for frame in frames]
    patches, outlines = _cut_out(strips, ys, reach)
    seed = round(x) - left, reach
    core = _core(outlines, seed)
    # Scenery that scrolls behind the bird differs from the backdrop too, but its colours are
    # all over the frame. So may be those of the bird's eye and outline, which this test loses.
    rare = [_is_rare(patch, frame) for patch, frame in zip(patches, frames, strict=True)]
    strict = [outline & mask for outline, mask in zip(outlines, rare, strict=True)]
    strict_core = _core(strict, seed)
    if strict_core is not None and (core is None or _span(core) > 1.4 * _span(strict_core)):
        core, outlines = strict_core, strict
    if core is None:
        return None
    core_left, core_top, width, height = cv2.boundingRect(core.astype(np.uint8))
    middle_x = left + core_left + width // 2
    own = _frequencies(
        [
            colour_codes(patch)[outline & core]
            for patch, outline in zip(patches, outlines, strict=True)
        ]
    )
    size = max(width, height)
    column = slice(max(middle_x - size, 0), middle_x + size)
    middles = [y - reach + core_top + height // 2 for y in ys]
    beside, anywhere = _other_colours(frames, middles, column, size)
    chosen = _telling_colours(own, beside, anywhere)
    if not chosen.size:
        return None
    colours, scenery = _hex(chosen), _hex(_lookalikes(chosen, beside + anywhere))
    table = colour_table(colours, scenery)
    near = cv2.dilate(core.astype(np.uint8), np.ones((size // 2 + 1,) * 2, np.uint8)) > 0
    rows = np.array([(table[colour_codes(patch)] & near).sum(axis=1) for patch in patches])
    centre = rows.sum(axis=0) @ np.arange(rows.shape[1]) / max(rows.sum(), 1) + 0.5
    look = BirdLook(
        x=middle_x,
        width=width,
        height=height,
        colours=colours,
        scenery=scenery,
        pixels=max(int(np.median(rows.sum(axis=1))), 1),
        middle_offset=round(core_top + height / 2 - centre, 2),
    )
    finder = BirdFinder(look)
    found = [(finder.find(frame), y) for frame, y in zip(frames, middles, strict=True)]
    hits = sum(seen is not None and abs(seen - y) < height / 2 for seen, y in found)
    return look if hits >= 0.7 * len(frames) and height < frames[0].shape[0] / 4 else None


def with_skin(look: BirdLook, other: BirdLook) -> BirdLook:
    """For a game that gives the bird other colours from life to life."""
    colours = tuple(dict.fromkeys(other.colours + look.colours))[:MAX_COLOURS]
    scenery = tuple(c for c in dict.fromkeys(other.scenery + look.scenery) if c not in colours)
    return look.model_copy(update={"colours": colours, "scenery": scenery[:MAX_COLOURS]})


def _cut_out(strips: list[Image], ys: list[int], reach: int) -> tuple[list[Image], list[Mask]]:
    """The patch around the bird in each strip, and which of its pixels are not backdrop."""
    rows = np.arange(strips[0].shape[0])
    away = np.abs(rows[:, None] - np.array(ys))
    # A row's backdrop comes from the frames in which the bird was farthest from it.
    farthest = np.argsort(-away, axis=1)[:, : max(len(ys) // 2, 3)]
    stack = np.stack(strips)
    backdrop = median_image([stack[choice, rows] for choice in farthest.T])
    patches, outlines = [], []
    for strip, y in zip(strips, ys, strict=True):
        around = np.arange(y - reach, y + reach + 1).clip(0, len(rows) - 1)
        patches.append(strip[around])
        # One frame shows no backdrop, so any pixel may be the bird's.
        outlines.append((difference(patches[-1], backdrop[around]) > 24) | (len(strips) == 1))
    return patches, outlines


def _is_rare(patch: Image, frame: Image) -> Mask:
    codes = colour_codes(patch)
    here, anywhere = _frequencies([codes]), 4 * _frequencies([colour_codes(sample(frame, 2))])
    rare: Mask = (anywhere < 3 * here + 30)[codes]
    return rare


def _span(core: Mask) -> int:
    return max(cv2.boundingRect(core.astype(np.uint8))[2:])


def _core(outlines: list[Mask], seed: tuple[int, int]) -> Mask | None:
    """The shape that the bird covers in most poses."""
    usual = (np.mean(outlines, axis=0) > 0.55).astype(np.uint8)
    closed = cv2.morphologyEx(usual, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    count, labels, stats, centres = cv2.connectedComponentsWithStats(closed)
    if count < 2:
        return None
    nearness = stats[1:, cv2.CC_STAT_AREA] / (5 + np.hypot(*(centres[1:] - seed).T)) ** 2
    core: Mask = labels == 1 + nearness.argmax()
    return core if core.sum() >= 20 else None


def _frequencies(codes: list[NDArray[np.uint16]]) -> Series:
    """Pixels of each colour in the mean frame."""
    everything = np.concatenate([each.ravel() for each in codes])
    return np.bincount(everything, minlength=CODE_COUNT) / len(codes)


def _other_colours(
    frames: list[Image], ys: list[int], column: slice, size: int
) -> tuple[Series, Series]:
    """The colours of all but the bird: in its column, and in the whole frame."""
    beside, anywhere = [], []
    for frame, y in zip(frames, ys, strict=True):
        codes = colour_codes(frame[:, column])
        beside.append(np.concatenate([codes[: max(y - size, 0)], codes[y + size :]]))
        anywhere.append(beside[-1][::2, ::2].ravel())
        for part in (frame[:, : column.start], frame[:, column.stop :]):
            if part.shape[1] >= 2:
                anywhere[-1] = np.append(anywhere[-1], colour_codes(sample(part, 2)))
    return _frequencies(beside), 4 * _frequencies(anywhere)


def _telling_colours(own: Series, beside: Series, anywhere: Series) -> NDArray[np.intp]:
    """The bird's main colours, by the strictest test that leaves enough of them."""
    main = np.argsort(-own)[:200]
    main = main[own[main] >= max(0.02 * own.max(), 0.3)]
    best = main[:0]
    for passed in _tests(main, own[main], beside, anywhere):
        chosen = main[passed][:_MOST_BIRD_COLOURS]
        if own[chosen].sum() >= _ENOUGH_SHARE * own.sum():
            return chosen
        if own[chosen].sum() > 2 * own[best].sum():
            best = chosen
    return best


def _tests(
    codes: NDArray[np.intp], own: Series, beside: Series, anywhere: Series
) -> Iterator[Mask]:
    # Scores and messages that come up later are mostly white, grey or black.
    vivid = np.ptp(code_colours(codes), axis=1) >= 48
    allowance = np.maximum(0.3 * own, 0.02 * own.sum())
    for reach in (28, 12, 0):
        rare_anywhere = _within(codes, anywhere, reach) < allowance
        rare_beside = _within(codes, beside, reach) < allowance
        yield rare_anywhere & vivid
        yield rare_beside & vivid
        yield rare_anywhere
        yield rare_beside


def _apart(first: NDArray[np.intp], second: NDArray[np.intp]) -> Series:
    distances: Series = np.linalg.norm(code_colours(first)[:, None] - code_colours(second), axis=2)
    return distances


def _within(codes: NDArray[np.intp], frequencies: Series, reach: float) -> Series:
    present = np.flatnonzero(frequencies)
    return (_apart(codes, present) <= reach) @ frequencies[present]


def _lookalikes(chosen: NDArray[np.intp], others: Series) -> NDArray[np.intp]:
    common = np.setdiff1d(np.flatnonzero(others >= 2), chosen)
    close = common[_apart(common, chosen).min(axis=1) < 2 * COLOUR_REACH]
    commonest: NDArray[np.intp] = close[np.argsort(-others[close])[:64]]
    return commonest


def _hex(codes: NDArray[np.intp]) -> tuple[str, ...]:
    return tuple("#" + bytes(colour).hex() for colour in code_colours(codes).tolist())
