"""Draws the game: what vision found over a frame, or a flock in the twin."""

import cv2
import numpy as np

from display.canvas import CORAL, GOLD, INK, TEAL, VIOLET, Canvas, mixed
from records.devices import Image
from records.scene import Phase
from training.progress import Reading
from twin.simulator import Flock

_FORECAST_S = np.linspace(0, 0.6, 25)
_SKY, _PIPE, _CAP, _GROUND = (92, 58, 36), (110, 150, 52), (135, 185, 70), (52, 66, 84)
_FLOCK_ASPECT, _FLOCK_X = 0.9, 0.28


def _fitted(canvas: Canvas, width: float, height: float) -> tuple[Canvas, float]:
    scale = min(canvas.width / width, canvas.height / height)
    left, top = (canvas.width - scale * width) / 2, (canvas.height - scale * height) / 2
    return canvas.part(left, top, scale * width, scale * height), scale


def illustrated(frame: Image, reading: Reading) -> Image:
    canvas = Canvas(np.empty((*frame.shape[:2], 3), np.uint8), 14)
    draw_frame(canvas, frame, reading)
    return canvas.image


def draw_frame(canvas: Canvas, frame: Image, reading: Reading | None) -> None:
    canvas, scale = _fitted(canvas, frame.shape[1], frame.shape[0])
    small = cv2.resize(frame, (canvas.width, canvas.height))
    canvas.image[:] = cv2.cvtColor(small, cv2.COLOR_BGRA2BGR)
    if reading is None:
        return

    def outline(left: float, top: float, right: float, bottom: float) -> list[tuple[float, float]]:
        corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        return [(scale * x, scale * y) for x, y in corners]

    x, scene, model = reading.bird_x, reading.scene, reading.model
    hitbox, course = model.hitbox, model.course
    for limit in (course.ceiling + 1, course.floor - 1):
        canvas.line([(0, scale * limit), (canvas.width, scale * limit)], GOLD)
    for pipe in scene.pipes:
        left, right = x + pipe.distance, x + pipe.distance + course.pipe_width
        for near, far in ((pipe.gap_top, course.ceiling), (pipe.gap_bottom, course.floor)):
            canvas.line(outline(left, near, right, far), CORAL, 2)
    if (y := scene.bird_y) is None:
        return
    if reading.thought and scene.phase is Phase.PLAYING:
        believed_y, age_s, _ = reading.thought
        drop, delay_s = model.flap.drop, model.timing.delay_s
        origin = believed_y - drop(np.array([age_s]))
        glide = origin + drop(np.maximum(age_s + _FORECAST_S, 0))
        flap = origin + drop(np.array([age_s + delay_s])) + drop(_FORECAST_S)
        xs = x + course.speed * _FORECAST_S
        for flap_x, flap_y in zip(xs[::2] + course.speed * delay_s, flap[::2], strict=True):
            canvas.dot(scale * flap_x, scale * flap_y, canvas.unit / 7, GOLD)
        canvas.line(scale * np.column_stack([xs, glide]), INK, 2)
    canvas.line(
        outline(x - hitbox.behind, y - hitbox.above, x + hitbox.ahead, y + hitbox.below), VIOLET, 2
    )


def draw_flock(canvas: Canvas, flock: Flock, step: int) -> None:
    course, hitbox = flock.model.course, flock.model.hitbox
    field = course.floor - course.ceiling
    aspect = max(canvas.width / canvas.height, _FLOCK_ASPECT)
    canvas, scale = _fitted(canvas, aspect * 1.05 * field, 1.05 * field)
    canvas.fill(_SKY)
    x, travel = _FLOCK_X * canvas.width, flock.travels[step]
    for number, middle in enumerate(flock.middles - course.ceiling):
        left = x + scale * (number * course.spacing - travel)
        right, cap = left + scale * course.pipe_width, scale * course.pipe_width / 4
        for side, far in ((-1, 0), (1, canvas.height)):
            near = scale * (middle + side * course.gap / 2)
            canvas.box(left + cap / 5, near, right - cap / 5, far, _PIPE)
            canvas.box(left, near, right, near + side * cap, _CAP)
    canvas.box(0, scale * field, canvas.width, canvas.height, _GROUND)
    radius = scale * (hitbox.above + hitbox.below) / 2
    heights = scale * (flock.heights[:, : step + 1] - course.ceiling)
    xs = x + scale * (flock.travels[: step + 1] - travel)
    # The dead stay where they fell, and scroll away.
    for height, last in zip(heights, np.isfinite(heights).sum(axis=1) - 1, strict=True):
        if 0 <= last < step and xs[last] > 0:
            canvas.dot(xs[last], height[last], radius / 3, CORAL)
    for who in np.flatnonzero(np.isfinite(heights[:, -1])):
        canvas.dot(x, heights[who, -1], radius, _SKY)
        canvas.dot(x, heights[who, -1], radius - 1, mixed(TEAL, VIOLET, who * 0.618 % 1))
    if np.isfinite(y := heights[flock.leader, -1]):
        canvas.line(np.column_stack([xs, heights[flock.leader]])[-120:], GOLD)
        canvas.dot(x, y, radius, GOLD)
        canvas.dot(x + radius / 2.5, y - radius / 4, radius / 5, _SKY)
