"""Keeps the model true to the real game while the bot flies in it."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from importlib import import_module

import numpy as np

from records.flight import Ending, Flight
from records.model import Model
from records.track import rough_delays

_REMEMBERED_SCENES = 6000
_DELAY_SAMPLES = 24
_DRIFT_FRAMES = 0.75
_SPEED_DRIFT = 0.02
_SIMILAR = 0.04
_ANOTHER_GAME = 0.3


class Modeller:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._flights: deque[Flight] = deque()
        self._delays_s: deque[float] = deque(maxlen=_DELAY_SAMPLES)
        self._fitted_delays_s: np.ndarray | None = None
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="refit")
        self._fitting: Future[Model] | None = None
        # Better now, while the game is starting, than among the pipes.
        self._worker.submit(import_module, "twin.fit")

    def add(self, flight: Flight) -> None:
        """Cheap enough for a bird in the air. Refits in the background if the delay drifts."""
        if flight.ending is Ending.INTERRUPTED:
            return
        self._flights.append(flight)
        while (
            sum(len(each.scenes) for each in self._flights) - len(flight.scenes)
            > _REMEMBERED_SCENES
        ):
            self._flights.popleft()
        if self._fitting and self._fitting.done():
            self.model, self._fitting = self._fitting.result(), None
        self._delays_s.extend(rough_delays(flight))
        if len(self._delays_s) < _DELAY_SAMPLES or self._fitting:
            return
        delays_s = np.quantile(self._delays_s, [0.25, 0.5, 0.75])
        known_s, drift_s = self._fitted_delays_s, _DRIFT_FRAMES * self.model.timing.frame_s
        if known_s is None or abs((delays_s - known_s).mean()) > drift_s:
            self._fitted_delays_s = delays_s
            self._fitting = self._worker.submit(_fit, list(self._flights), self.model)

    def follow_speed(self, speed: float) -> None:
        if abs(speed / self.model.course.speed - 1) > _SPEED_DRIFT:
            course = self.model.course.model_copy(update={"speed": speed})
            self.model = self.model.model_copy(update={"course": course})

    def refit(self) -> Model:
        """Takes a few tenths of a second, so not while a bird flies."""
        self._fitting = None
        self.model = _fit(list(self._flights), self.model)
        return self.model


def _fit(flights: list[Flight], guess: Model) -> Model:
    from twin.fit import fit_model  # SciPy is slow to import.

    model = fit_model(flights, guess)
    # Flights that were misread must not spoil a good model.
    return model if same_game(model, guess) else guess


def _shape(model: Model) -> list[float]:
    """What sets one game apart from another, at any zoom and any speed."""
    flap, course, hitbox = model.flap, model.course, model.hitbox
    return [
        size / course.gap for size in (flap.rise, course.pipe_width, hitbox.above + hitbox.below)
    ]


def same_game(first: Model, second: Model) -> bool:
    return bool(np.allclose(_shape(first), _shape(second), rtol=_ANOTHER_GAME))


def same_pace(first: Model, second: Model) -> bool:
    """Whether the speed and the delay are so alike that a champion needs no adapting."""
    speeds = [model.course.speed / model.course.gap for model in (first, second)]
    delay_gap_s = abs(first.timing.delay_s - second.timing.delay_s)
    return abs(speeds[0] / speeds[1] - 1) < _SIMILAR and delay_gap_s < first.timing.frame_s / 2
