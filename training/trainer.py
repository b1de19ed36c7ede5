"""Takes a run through the twin and the real game, and tells the user how it goes."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from records.champion import Champion
from records.flight import Ending
from records.history import Generation
from records.model import Model
from training.live_stage import live_generation, pilot_for
from training.options import Options
from training.progress import Progress
from training.run import Run
from training.sitting import Sitting
from training.twin_stage import LONGEST_S, breed_in_twin
from twin.courses import Conditions, draw_courses
from twin.simulator import Flock, trace_flock

LIVE_GENERATIONS = 2
"""How many follow the breeding in the twin."""
REBREEDING_S = 10.0
_HOPELESS_PIPES = 30
_FOR_WATCHING = Conditions(pipes=4, extreme_share=0.0, doubt=0.0)


@dataclass
class Trainer:
    run: Run
    options: Options
    progress: Progress
    check: Callable[[], None]
    """No key is pressed in the twin, but the user may still want it to stop."""

    def breed(self, model: Model, minutes: float | None = None) -> None:
        """With `minutes` or a number of generations, it does not stop by itself."""
        run, generations, progress = self.run, self.options.generations, self.progress
        keep_going = bool(minutes or generations or self.options.watch)
        seconds = 60 * minutes if minutes else math.inf if keep_going else LONGEST_S
        progress.stage("Breeding in the twin", seconds=seconds, generations=generations)
        self._show_flock(model)
        reason = breed_in_twin(
            run,
            model,
            report=partial(self._report, model=model),
            generations=generations or math.inf,
            seconds=seconds,
            keep_going=keep_going,
        )
        expected = (run.champion and run.champion.evidence.expected_pipes_per_death) or 0
        progress.say(f"Stopped: {reason}. The twin expects {expected:,.0f} pipes per death.")
        if expected < _HOPELESS_PIPES and not generations and run.method.thorough:
            progress.say(f"Even the twin cannot last. {_hardship(model)}")

    def rebreed(self, model: Model) -> Champion:
        run = self.run
        report = partial(self._report, model=model)
        breed_in_twin(run, model, report=report, seconds=REBREEDING_S, update=True)
        run.state = replace(run.state, search=None)
        assert run.champion
        return run.champion

    def live(self, sitting: Sitting, generations: int | None = LIVE_GENERATIONS) -> None:
        """With no number of generations, until most of one survive their whole turn."""
        self.progress.stage("Evolving in the real game", generations=generations)
        pilot = pilot_for(self.run, sitting.modeller.model)
        for _ in range(generations) if generations else count():
            flights = live_generation(self.run, pilot, sitting.fly, report=self.progress.generation)
            survivors = sum(flight.ending is Ending.HANDOVER for flight in flights)
            if not generations and not self.options.minutes and survivors > len(flights) / 2:
                return

    def _report(self, generation: Generation, model: Model) -> None:
        self.progress.generation(generation)
        self.check()
        self._show_flock(model)

    def _show_flock(self, model: Model) -> None:
        run = self.run

        def fly() -> Flock:
            courses = draw_courses(model, _FOR_WATCHING, 1, [run.seed, run.generation])
            return trace_flock(model, run.method.shape, run.state.population.genomes, courses)

        self.progress.flock(run.generation + 1, fly)


def _hardship(model: Model) -> str:
    course, hitbox, delays_s = model.course, model.hitbox, model.timing.delays_s
    room = course.gap - hitbox.above - hitbox.below
    return (
        f"A flap rises {model.flap.rise:.0f} px in {room:.0f} px of room, gaps lie up to "
        f"{course.lowest_gap - course.highest_gap:.0f} px apart in height and "
        f"{course.spacing / course.speed:.1f} s in time, and the delay varies by "
        f"{1000 * (delays_s[-1] - delays_s[0]):.0f} ms."
    )
