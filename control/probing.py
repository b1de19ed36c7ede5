"""The plain rule that flies during calibration, before there is a network. It is never scored."""

from collections import deque

from records.model import Model
from records.scene import Scene

_GUESSED_DELAY_S = 0.06
_SOONEST_S = 0.17


class Hover:
    """Flaps whenever the bird would sink below a line. Given a model, it aims at the gaps."""

    def __init__(self, line_y: float, model: Model | None = None) -> None:
        self._line_y = line_y
        self._model = model
        self._recent: deque[tuple[float, float]] = deque(maxlen=4)
        self._pressed_s = float("-inf")

    def take_off(self) -> None:
        self._recent.clear()

    def pressed(self, time_s: float) -> None:
        self._pressed_s = time_s

    def decide(self, scene: Scene) -> bool:
        if scene.bird_y is None:
            return False
        self._recent.append((scene.time_s, scene.bird_y))
        then_s, then_y = self._recent[0]
        speed = (scene.bird_y - then_y) / max(scene.time_s - then_s, 1e-3)
        since_s, line_y = scene.time_s - self._pressed_s, self._line_y
        delay_s, climbing = _GUESSED_DELAY_S, since_s > 0.35
        if model := self._model:
            rise, hitbox = model.flap.rise, model.hitbox
            ahead = [
                p for p in scene.pipes if p.distance > -model.course.pipe_width - hitbox.behind
            ]
            if ahead:
                room = ahead[0].gap_bottom - ahead[0].gap_top - hitbox.above - hitbox.below
                line_y = ahead[0].gap_bottom - hitbox.below - max(room - rise, 4) / 2
            delay_s = model.timing.delay_s + model.timing.frame_s
            climbing = scene.bird_y > line_y + rise / 2
        sinking = scene.bird_y + max(speed, 0) * delay_s > line_y
        return sinking and since_s > _SOONEST_S and (speed > 0 or climbing)
