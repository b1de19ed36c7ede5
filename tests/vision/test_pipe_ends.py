"""Pipes whose caps have a rim on both sides, so that the far rim looks like an end."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from records.calibration import PipeEnds
from vision.pipe_ends import RIM_PX, EndMatcher
from vision.pipe_learning import PipeFacts, borne_out
from vision.pixels import Shot

LEFT, WIDTH, CAP, GAP, HEIGHT, DEPTH = 200, 148, 48, 176, 500, 44


def frame_with(gap_top, caps=(CAP, CAP)):
    frame = np.full((HEIGHT, 500, 4), (200, 150, 0, 255), np.uint8)
    for end, side, cap in zip((gap_top - 1, gap_top + GAP), (-1, 1), caps, strict=True):
        for inset, near, far in ((3, cap, HEIGHT), (0, 0, cap)):
            corners = (
                (LEFT + inset, end + side * near),
                (LEFT + WIDTH - 1 - inset, end + side * far),
            )
            cv2.rectangle(frame, *corners, (80, 200, 150, 255), -1)
            cv2.rectangle(frame, *corners, (0, 0, 0, 255), 1)
    return frame


def ends_at(gap_top):
    columns, sample = slice(LEFT - RIM_PX, LEFT + WIDTH + RIM_PX), frame_with(gap_top)
    return PipeEnds(
        top=sample[gap_top - DEPTH : gap_top + RIM_PX, columns].copy(),
        bottom=sample[gap_top + GAP - RIM_PX : gap_top + GAP + DEPTH, columns].copy(),
    )


def matcher():
    return EndMatcher(ends_at(150), GAP)


def test_templates_that_later_frames_do_not_show_are_dropped():
    pipe = PipeFacts(ends_at(150), 100.0, WIDTH, GAP, 238.0, 0, HEIGHT, 500)
    cloud = np.full_like(pipe.ends.top, 90)
    cv2.circle(cloud, (70, 20), 30, (255, 255, 255, 255), -1)
    tower = replace(pipe, ends=PipeEnds(cloud, pipe.ends.bottom))
    example, *shots = (Shot(0.0, frame_with(gap_top)) for gap_top in (10, 90, 200))
    assert [each is pipe for each in borne_out([tower, pipe], shots, example)] == [True]
    assert not borne_out([tower], shots, example)


@pytest.mark.parametrize("cap", [26, 32, 38])
def test_an_end_with_a_thinner_cap_is_found_without_the_other(cap):
    [opening] = matcher().search(frame_with(HEIGHT - GAP - 10, (cap, CAP)), 0, [])
    assert opening == pytest.approx((LEFT, HEIGHT - GAP - 10, HEIGHT - 10), abs=2)


@pytest.mark.parametrize("gap_top", range(5, HEIGHT - GAP, 15))
@pytest.mark.parametrize("cloud", [False, True])
def test_the_gap_is_found_at_any_height(gap_top, cloud):
    frame = frame_with(gap_top)
    if cloud and gap_top > DEPTH:  # It hides one end, unless the ceiling hides the other.
        cv2.circle(frame, (LEFT + 40, gap_top + GAP + 10), 28, (255, 255, 255, 255), -1)
    [opening] = matcher().search(frame, 0, [])
    assert opening == pytest.approx((LEFT, gap_top, gap_top + GAP), abs=2)
