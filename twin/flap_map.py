"""Asks a controller, at every place in front of a pipe, whether it would flap."""

import numpy as np
from numpy.typing import NDArray

from records.controller import Controller
from records.model import Model
from records.scene import Pipe, Scene
from records.track import Series
from twin.pilot import NetworkPilot

_COLUMNS, _ROWS = 70, 90
_FRAMES = 3
"""A program may need a few frames to get from its sensors to a jump."""


def flap_map(controller: Controller, model: Model) -> tuple[Series, Series, NDArray[np.bool_]]:
    """Distances, heights and `flaps[height, distance]`, for a bird at the top of its arc."""
    course, pilot = model.course, NetworkPilot(model, controller)
    middle = (course.highest_gap + course.lowest_gap) / 2
    distances = np.linspace(-course.pipe_width, course.spacing - course.pipe_width, _COLUMNS)
    heights = np.linspace(course.ceiling, course.floor, _ROWS)

    def flaps(y: float, distance: float) -> bool:
        pipe = Pipe(0, distance, middle - course.gap / 2, middle + course.gap / 2)
        pilot.take_off()
        return any(pilot.decide(Scene(0.0, y, (pipe,))) for _ in range(_FRAMES))

    return distances, heights, np.array([[flaps(y, x) for x in distances] for y in heights])
