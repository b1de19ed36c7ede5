"""Pipes in front of towers that are so wide and slow that the panorama does not smear them away."""

import cv2
import numpy as np
import pytest

from training.workspaces import SHIPPED
from vision.pipe_learning import learn_pipes
from vision.pixels import Shot

WIDTH, HEIGHT, SPEED, PIPE_WIDTH, GAP, CAP = 900, 400, 240, 100, 110, 24
SKY, PIPE, RIM = (235, 205, 135, 255), (50, 180, 50, 255), (0, 90, 0, 255)


def skyline_shots(seed):
    rng = np.random.default_rng(seed)
    widths = rng.integers(60, 170, 12)
    lefts = np.cumsum(widths + rng.integers(0, 60, 12)) - widths
    tops, greys = rng.integers(-100, 300, 12), rng.integers(60, 110, 12)
    towers = np.column_stack([lefts, widths, tops, greys]).tolist()
    gap_tops = rng.integers(60, HEIGHT - GAP - 60, 3).tolist()
    for time_s in np.arange(18) / 12:
        frame = np.full((HEIGHT, WIDTH, 4), SKY, np.uint8)
        for left, width, top, grey in towers:
            box = left - round(SPEED / 2 * time_s), top, width, 2 * HEIGHT
            cv2.rectangle(frame, box, (grey, grey, grey, 255), -1)
        for number, gap_top in enumerate(gap_tops):
            left = 520 + 400 * number - round(SPEED * time_s)
            for body, cap in ((gap_top - HEIGHT, gap_top - CAP), (gap_top + GAP,) * 2):
                cv2.rectangle(frame, (left + 6, body, PIPE_WIDTH - 12, HEIGHT), PIPE, -1)
                cv2.rectangle(frame, (left, cap, PIPE_WIDTH, CAP), PIPE, -1)
                cv2.rectangle(frame, (left, cap, PIPE_WIDTH, CAP), RIM, 1)
        yield Shot(time_s, frame)


@pytest.mark.parametrize("seed", range(8))
def test_pipes_are_measured_in_front_of_any_skyline(seed):
    pipes = learn_pipes(list(skyline_shots(seed)), SHIPPED.load_calibration().bird)
    assert pipes
    for pipe in pipes:
        measures = pipe.speed, pipe.width, pipe.gap, pipe.ceiling, pipe.floor
        assert measures == pytest.approx((SPEED, PIPE_WIDTH, GAP, 0, HEIGHT), abs=3)
