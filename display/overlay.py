"""Draws what vision found over a frame."""

import cv2

from records.calibration import Calibration
from records.devices import Image
from records.scene import Scene

_BIRD, _PIPE, _LIMIT = (255, 0, 255, 255), (0, 0, 255, 255), (255, 128, 0, 255)


def draw_scene(frame: Image, scene: Scene, calibration: Calibration) -> Image:
    picture = frame.copy()
    x, hitbox, course = calibration.bird.x, calibration.model.hitbox, calibration.model.course
    for y in (round(course.ceiling), round(course.floor) - 1):
        cv2.line(picture, (0, y), (picture.shape[1], y), _LIMIT, 2)
    for pipe in scene.pipes:
        left, right = round(x + pipe.distance), round(x + pipe.distance + course.pipe_width) - 1
        for near, far in ((pipe.gap_top - 1, course.ceiling), (pipe.gap_bottom, course.floor)):
            cv2.rectangle(picture, (left, round(near)), (right, round(far)), _PIPE, 1)
    if scene.bird_y is not None:
        top_left = round(x - hitbox.behind), round(scene.bird_y - hitbox.above)
        bottom_right = round(x + hitbox.ahead), round(scene.bird_y + hitbox.below)
        cv2.rectangle(picture, top_left, bottom_right, _BIRD, 1)
    return picture
