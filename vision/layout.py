"""Reads a page's layout: the panel that holds the game, and what looks like a button."""

import cv2
import numpy as np

from records.box import Box
from records.calibration import BirdLook
from records.devices import Image
from vision.pixels import bridged, colour_codes, difference, edges, runs, sample

_MOST_BUTTONS = 10


def whole(frame: Image) -> Box:
    return Box(0, 0, frame.shape[1], frame.shape[0])


def find_panel(frame: Image) -> Box | None:
    """The largest filled rectangle on a plain page, if the frame shows such a page."""
    height, width = frame.shape[:2]
    codes = colour_codes(frame)
    sides = np.concatenate([codes[:, 2], codes[:, -3], codes[-3]])
    panels = []
    # A loose box may end on the desktop, so the page's colour need not be the one at its rim.
    for pixels in (sides, codes[::4, ::4].ravel()):
        y, x = np.unravel_index((codes == np.bincount(pixels).argmax()).argmax(), codes.shape)
        page = np.full_like(frame, frame[y, x])
        drawn = (difference(frame, page) > 6).astype(np.uint8)
        contours, _ = cv2.findContours(drawn, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        for contour in contours:
            box = Box(*cv2.boundingRect(contour))
            large = box.height >= max(0.25 * height, 150) and box.width >= 0.4 * box.height
            if large and box.width < width - 4 and drawn[box.slices].mean() > 0.6:
                panels.append(_solid_part(drawn, box))
    return max(panels, key=lambda box: box.width * box.height, default=None)


def play_area(frame: Image, bird: BirdLook, ceiling: int, floor: int, right_edge: int) -> Box:
    """The panel if the bird and the pipes are in one. Otherwise as far as they show the game."""
    panel = find_panel(frame)
    if panel and panel.holds(bird.x, (ceiling + floor) / 2):
        # An advert that moves beside the game can seem a part of the pipes' way.
        fits_right = (bird.x + right_edge) / 2 <= panel.right <= right_edge + bird.width
        if fits_right and panel.top - 8 <= ceiling and floor <= panel.bottom + 8:
            return panel
    # To both sides, the game goes on for as long as the columns look like those between.
    field = frame[ceiling:floor]
    bands = np.median(field[:, bird.x : right_edge : 4], axis=1, keepdims=True).astype(np.uint8)
    alike = (difference(field, np.repeat(bands, field.shape[1], axis=1)) < 24).mean(axis=0) > 0.3
    alike[max(bird.x - bird.width, 0) : right_edge] = True
    left, right = next(run for run in runs(bridged(alike, 4 * bird.width)) if run[1] >= right_edge)
    return Box(left, ceiling, right - left, floor - ceiling)


def _solid_part(drawn: Image, box: Box) -> Box:
    """Without the headings and links that touch it."""
    inside = drawn[box.slices]
    rows, columns = runs(inside.mean(axis=1) > 0.5), runs(inside.mean(axis=0) > 0.5)
    top, left = rows[0][0], columns[0][0]
    return Box(box.left + left, box.top + top, columns[-1][1] - left, rows[-1][1] - top)


def find_buttons(frame: Image, panel: Box) -> list[tuple[int, int]]:
    """Points worth a click, likeliest first: outlined shapes with a label, then bare labels."""
    outlines = (edges(frame[panel.slices]) > 120).astype(np.uint8)
    side = min(panel.width, panel.height)
    ranked = []
    for mask, worth in ((1 - outlines, 1.0), (outlines, 0.8), (_words(outlines, side), 0.3)):
        contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        for contour in contours:
            box = Box(*cv2.boundingRect(contour))
            if not (0.03 * side <= box.height <= 0.25 * side and 0.07 * side <= box.width):
                continue
            fill = cv2.contourArea(cv2.convexHull(contour)) / (box.width * box.height)
            solid = cv2.contourArea(contour) / (box.width * box.height)
            inset = Box(box.left + 3, box.top + 3, box.width - 6, box.height - 6)
            labelled = inset.height > 0 and outlines[inset.slices].mean() > 0.05
            x, y = box.centre
            off_centre = np.hypot(2 * (x / panel.width - 0.5), y / panel.height - 0.55)
            if 0.9 <= box.width / box.height <= 8 and fill > 0.72 and labelled and off_centre < 0.6:
                ranked.append((worth * solid**2 * (1 - off_centre), box))
    chosen: list[Box] = []
    for _, box in sorted(ranked, reverse=True):
        if not any(other.holds(*box.centre) for other in chosen):
            chosen.append(box)
    return [(panel.left + b.centre[0], panel.top + b.centre[1]) for b in chosen[:_MOST_BUTTONS]]


def _words(outlines: Image, side: int) -> Image:
    joined = cv2.morphologyEx(outlines, cv2.MORPH_CLOSE, np.ones((1, side // 30 + 1), np.uint8))
    return np.asarray(cv2.morphologyEx(joined, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)))


def changed_share(before: Image, after: Image) -> float:
    return float((difference(sample(before, 3), sample(after, 3)) > 16).mean())


def was_stirred(earlier: Image, before: Image, after: Image) -> bool:
    """Whether something changed at the last step that was at rest in the step before."""
    if is_restless(earlier, before):
        return not 0.6 < changed_share(before, after) / changed_share(earlier, before) < 1.6
    earlier, before, after = (sample(frame, 3) for frame in (earlier, before, after))
    moving = cv2.dilate(difference(earlier, before), np.ones((5, 31), np.uint8)) > 16
    return bool(((difference(before, after) > 16) & ~moving).mean() > 0.002)


def is_restless(before: Image, after: Image) -> bool:
    """Whether as much changed as does in a third of a second of play."""
    return changed_share(before, after) > 0.12
