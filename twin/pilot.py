"""Flies a saved controller in the real game, with the same compiled code as in the twin."""

import math
from typing import NamedTuple

import numpy as np

from evolution.compiling import kernel
from evolution.controllers import code_of, genome_of
from evolution.lanes import Floats, any_lane, empty_rows, spread
from records.controller import Controller
from records.model import Model
from records.scene import Scene
from twin.belief import (
    BELIEF_ROWS,
    after_press,
    load_belief,
    no_belief,
    observed,
    store_belief,
    waited,
)
from twin.deciding import Wiring, wants_flap, wiring_of
from twin.inputs import View, is_behind, open_sky
from twin.rules import rules_of, unpack

_MOST_PIPES = 4
_DELAY_GAIN, _MOST_SHIFT_S = 0.1, 0.035
_TELLING_S = 0.03, 1.0
"""A flap that was followed for this long after the latest start shows when it began."""
_TAKE_OFF, _PRESS, _FRAME = range(3)


@kernel
def _react(
    event: int,
    elapsed_s: float,
    bird_y: float,
    last_seen_y: float,
    pipes: Floats,
    pipe_count: int,
    packed_rules: Floats,
    memory: Floats,
    code: Floats,
    wiring: Wiring,
) -> bool:
    """Every lane holds the same bird. One kernel serves all events: it loads faster than three."""
    rules, everyone = unpack(packed_rules), spread(1.0) > 0.0
    belief = waited(rules, load_belief(memory), elapsed_s)
    if event == _TAKE_OFF:
        belief = no_belief(rules)
    elif event == _PRESS:
        belief = after_press(rules, belief, everyone)
    elif math.isfinite(bird_y):
        belief = observed(rules, belief, spread(bird_y))
    store_belief(memory, belief)
    if event != _FRAME:
        return False

    view = open_sky(rules)
    for pipe in range(pipe_count - 1, -1, -1):
        if not is_behind(rules, pipes[pipe, 0]):
            top, bottom = spread(pipes[pipe, 1]), spread(pipes[pipe, 2])
            view = View(spread(pipes[pipe, 0]), top, bottom, (view.gap_top + view.gap_bottom) * 0.5)
    flaps = wants_flap(rules, belief, spread(last_seen_y), view, code, wiring, everyone)
    return bool(any_lane(flaps))


class Thought(NamedTuple):
    """What a pilot made of its last frame."""

    y: float
    age_s: float
    """Of the flap that it believes the bird to be on. Negative while that is yet to begin."""
    state: Floats
    """The controller's inputs, and then its neurons or registers."""


class NetworkPilot:
    """A `records.devices.Pilot`. Building one compiles or loads all that it will run."""

    def __init__(self, model: Model, controller: Controller) -> None:
        self._memory = empty_rows(BELIEF_ROWS)
        self._pipes = np.zeros((_MOST_PIPES, 3), np.float32)
        self._time_s: float | None = None
        self.delay_s = model.timing.delay_s
        """That of the last few flaps. A browser's changes by a frame from minute to minute."""
        self.follow(model)
        self.use(controller)
        self.take_off()

    def use(self, controller: Controller) -> None:
        """Hand the bird to another individual, which inherits all that is known of it."""
        code = code_of(controller, genome_of(controller)[None])
        self._code, self._wiring = code[0], wiring_of(controller, code)
        self.controller = controller

    def follow(self, model: Model) -> None:
        """Take the inputs from this model from now on."""
        self.model, self._model_rules = model, rules_of(model)
        self._shift_delay()

    def take_off(self) -> None:
        self._wiring[-1].fill(0)
        self._seen_y = (self.model.course.ceiling + self.model.course.floor) / 2
        self._tell(_TAKE_OFF, None)

    def thought(self) -> Thought:
        y, age_s = self._memory[:2, 0].tolist()
        return Thought(y, age_s, self._wiring[-1][:, 0].copy())

    def pressed(self, time_s: float) -> None:
        _, age_s, since_press_s = self._memory[:3, 0].tolist()
        error_s = since_press_s - age_s - self.delay_s
        # Choosing flaps by their age, or by a small error, would leave out the late ones.
        followed_s = since_press_s - self._model_rules.late_delay_s
        if _TELLING_S[0] < followed_s < _TELLING_S[1] and abs(error_s) < 2 * _MOST_SHIFT_S:
            self.delay_s += _DELAY_GAIN * error_s
        self._tell(_PRESS, time_s)
        self._shift_delay()

    def decide(self, scene: Scene) -> bool:
        pipes = scene.pipes[:_MOST_PIPES]
        for row, pipe in enumerate(pipes):
            self._pipes[row] = pipe.distance, pipe.gap_top, pipe.gap_bottom
        bird_y = math.nan
        if scene.bird_y is not None:
            bird_y = self._seen_y = float(scene.bird_y)
        return self._tell(_FRAME, scene.time_s, bird_y, len(pipes))

    def _shift_delay(self) -> None:
        rules = self._model_rules
        least_s, most_s = max(rules.delay_s - _MOST_SHIFT_S, 0), rules.delay_s + _MOST_SHIFT_S
        self.delay_s = min(max(self.delay_s, least_s), most_s)
        shift_s = self.delay_s - rules.delay_s
        self._rules = rules._replace(
            delay_s=self.delay_s,
            early_delay_s=max(rules.early_delay_s + shift_s, 0),
            late_delay_s=rules.late_delay_s + shift_s,
        ).packed()

    def _tell(
        self, event: int, time_s: float | None, bird_y: float = math.nan, pipe_count: int = 0
    ) -> bool:
        elapsed_s = 0.0 if time_s is None or self._time_s is None else float(time_s - self._time_s)
        self._time_s = time_s
        return _react(
            event,
            elapsed_s,
            bird_y,
            self._seen_y,
            self._pipes,
            pipe_count,
            self._rules,
            self._memory,
            self._code,
            self._wiring,
        )
