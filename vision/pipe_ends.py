"""Matches the templates of the pipes' two ends, on outlines so that colours may change."""

from typing import NamedTuple

import cv2
import numpy as np

from records.calibration import PipeEnds
from records.devices import Image
from records.track import Series
from vision.pixels import edges, shrink

RIM_PX = 4
"""The background that a template keeps on the three open sides of a pipe's end."""
GOOD_MATCH = 0.55
_LONE_MATCH = 0.75
_COARSE_MATCH = 0.4
_SAME_COLOUR = 45
_COARSE_WIDTH_PX = 24
_MOST_CANDIDATES = 8


class Match(NamedTuple):
    left: int
    y: int
    """Of the pipe's end, where the gap begins."""
    score: float


class Opening(NamedTuple):
    left: float
    gap_top: float
    gap_bottom: float


class End:
    def __init__(self, template: Image, tip_y: int, shrinking: int) -> None:
        self._template = edges(template)
        self._coarse = edges(shrink(template, shrinking))
        self.tip_y = tip_y
        # The rows of the pipe itself, counted from its tip.
        self._body = (RIM_PX - tip_y, -2) if tip_y > RIM_PX else (2, len(template) - 2 * RIM_PX)
        self._colour = self._colour_at(template, RIM_PX, tip_y)

    def has_colour(self, frame: Image, match: Match) -> bool:
        return bool(np.abs(self._colour_at(frame, *match[:2]) - self._colour).max() < _SAME_COLOUR)

    def is_sure(self, frame: Image, match: Match) -> bool:
        """Without the other end. One whose cap has another height must have its pipe behind it."""
        if not GOOD_MATCH <= match.score < _LONE_MATCH:
            return match.score >= _LONE_MATCH
        depth = len(self._template)
        top = match.y - 2 * depth if self.tip_y > RIM_PX else match.y + depth
        return self.shows_pipe(frame[max(top, 0) : max(top + depth, 0)], match.left)

    def shows_pipe(self, rows: Image, left: int) -> bool:
        """Whether these rows have a pipe's colour and both of its sides at this place."""
        width = self._template.shape[1] - 2 * RIM_PX
        reach = width // 8 + 2
        part = rows[:, max(left - reach, 0) : left + width + reach]
        if min(part.shape[:2]) < RIM_PX:
            return False
        is_upright = (edges(part) > 100).mean(axis=0) > 0.9
        has_sides = is_upright[: 2 * reach].any() and is_upright[-2 * reach :].any()
        colour = cv2.mean(rows[:, left : left + width])[:3]
        return bool(has_sides and np.abs(colour - self._colour).max() < _SAME_COLOUR)

    def _colour_at(self, image: Image, left: int, y: int) -> Series:
        width = self._template.shape[1] - 2 * RIM_PX
        rows = slice(max(y + self._body[0], 0), max(y + self._body[1], y + self._body[0] + 1, 1))
        return np.array(cv2.mean(image[rows, left : left + width])[:3])

    def match(self, frame: Image, lefts: tuple[float, float], y: float, slack: int) -> Match:
        """The best place for the pipe's left edge between `lefts`, within `slack` of `y`."""
        height, width = self._template.shape
        left, top = max(round(lefts[0]) - RIM_PX, 0), max(round(y) - self.tip_y - slack, 0)
        right, bottom = round(lefts[1]) - RIM_PX + width, round(y) - self.tip_y + slack + height
        window = frame[top : max(bottom, 0), left : max(right, 0)]
        if window.shape[0] < height or window.shape[1] < width:
            return Match(0, 0, 0.0)
        scores = cv2.matchTemplate(edges(window), self._template, cv2.TM_CCOEFF_NORMED)
        _, score, _, (x, y) = cv2.minMaxLoc(scores)
        return Match(left + x + RIM_PX, top + y + self.tip_y, score)

    def coarse_scores(self, outlines: Image) -> Image:
        return np.asarray(cv2.matchTemplate(outlines, self._coarse, cv2.TM_CCOEFF_NORMED))


def _peaks(scores: Image) -> list[int]:
    """The few best places that are good, and better than their neighbours."""
    rimmed = np.pad(scores, 1)
    rows = np.flatnonzero((scores > GOOD_MATCH) & (scores >= rimmed[:-2]) & (scores > rimmed[2:]))
    return sorted(rows.tolist(), key=lambda row: -scores[row])[:3]


class EndMatcher:
    def __init__(self, ends: PipeEnds, gap: float) -> None:
        self.width: int = ends.top.shape[1] - 2 * RIM_PX
        self._gap = gap
        self._depth = max(ends.top.shape[0], ends.bottom.shape[0])
        self._shrinking = min(max(self.width // _COARSE_WIDTH_PX, 1), RIM_PX)
        self.top = End(ends.top, ends.top.shape[0] - RIM_PX, self._shrinking)
        self.bottom = End(ends.bottom, RIM_PX, self._shrinking)

    def search(self, frame: Image, left: int, known_lefts: list[float]) -> list[Opening]:
        """The pipes to the right of `left`, apart from those already known."""
        step, part = self._shrinking, frame[:, left:]
        if part.shape[1] < self.width + 4 * RIM_PX or part.shape[0] < 2 * self._depth:
            return []
        outlines = edges(shrink(part, step))
        tops, bottoms = self.top.coarse_scores(outlines), self.bottom.coarse_scores(outlines)
        promise = tops.max(axis=0) + bottoms.max(axis=0)
        lefts = left + RIM_PX + step * np.arange(len(promise))
        promise[-2:] = 0  # The best place for a pipe that is only partly in sight.
        for known in known_lefts:
            promise[np.abs(lefts - known) < 1.3 * self.width] = 0
        found = []
        for _ in range(_MOST_CANDIDATES):
            column = int(promise.argmax())
            if promise[column] < 2 * _COARSE_MATCH:
                break
            around = slice(max(column - 1, 0), column + 2)
            guesses = self._guesses(tops[:, around].max(axis=1), bottoms[:, around].max(axis=1))
            confirmed = (self._confirm(frame, float(lefts[column]), *each) for each in guesses)
            opening = next(
                (each for each in confirmed if each and self._is_open(frame, each)), None
            )
            reach = 1.3 * self.width if opening else self.width / 6
            promise[np.abs(lefts - lefts[column]) < reach] = 0
            if opening:
                found.append(opening)
        return found

    def _guesses(self, tops: Image, bottoms: Image) -> list[tuple[float, float]]:
        """Where the gap may begin and end. Any size will do, but the usual one is likelier."""
        top_ys = self._shrinking * np.arange(len(tops)) + self.top.tip_y
        bottom_ys = self._shrinking * np.arange(len(bottoms)) + self.bottom.tip_y
        best = (-np.inf, 0.0, 0.0)
        for top in np.argsort(-tops)[:6]:
            gaps = (bottom_ys - top_ys[top]) / self._gap
            totals = np.where(gaps > 0.4, tops[top] + bottoms - 0.2 * np.abs(gaps - 1), -np.inf)
            best = max(best, (totals.max(), top_ys[top], bottom_ys[totals.argmax()]))
        # The ceiling, the floor or a cloud may hide one end.
        lone = [(tops[row], top_ys[row], top_ys[row] + self._gap) for row in _peaks(tops)]
        lone += [(bottoms[r], bottom_ys[r] - self._gap, bottom_ys[r]) for r in _peaks(bottoms)]
        ranked = sorted([best, *lone], reverse=True)
        return [(float(top), float(bottom)) for _, top, bottom in ranked]

    def _is_open(self, frame: Image, opening: Opening) -> bool:
        """The far rim of a cap looks like an end too, but more of the pipe lies beyond it."""
        left, top, bottom = map(round, opening)
        depth = self._depth // 2
        beyond = (self.top, top + RIM_PX), (self.bottom, bottom - RIM_PX - depth)
        return not any(
            end.shows_pipe(frame[max(y, 0) : max(y + depth, 0)], left) for end, y in beyond
        )

    def _confirm(self, frame: Image, left: float, top_y: float, bottom_y: float) -> Opening | None:
        slack = 2 * self._shrinking + 1
        lefts = left - slack, left + slack
        top = self.top.match(frame, lefts, top_y, slack)
        bottom = self.bottom.match(frame, lefts, bottom_y, slack)
        top_fits, bottom_fits = (
            self.top.has_colour(frame, top),
            self.bottom.has_colour(frame, bottom),
        )
        # In another light the colours say nothing, and the outlines must be surer.
        needed = GOOD_MATCH if top_fits and bottom_fits else _LONE_MATCH
        paired = min(top.score, bottom.score) >= GOOD_MATCH and abs(top.left - bottom.left) <= 3
        if paired and (top.score + bottom.score) / 2 >= needed:
            return Opening(top.left, top.y, bottom.y)
        if top_fits and top.score >= bottom.score and self.top.is_sure(frame, top):
            return Opening(top.left, top.y, top.y + self._gap)
        if bottom_fits and self.bottom.is_sure(frame, bottom):
            return Opening(bottom.left, bottom.y - self._gap, bottom.y)
        return None
