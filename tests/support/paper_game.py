"""A game without pixels: it shows a pilot scenes of a planted model, and logs flights.

It shares no code with the twin, so the two check each other.
"""

import random

from records.flight import Ending, Flight
from records.model import Course, Flap, Hitbox, Model, Timing
from records.scene import Pipe, Scene


def planted(flap=None, delays_ms=(46, 68), hitbox=None, **course):
    """A tight game, or one that differs from it as told."""
    low, high = delays_ms
    delays_s = tuple((low + (high - low) * step / 15) / 1000 for step in range(16))
    usual = {"speed": 133, "pipe_width": 52, "spacing": 187, "gap": 90, "sight": 350}
    field = {"highest_gap": 125, "lowest_gap": 295, "ceiling": 0, "floor": 420}
    return Model(
        flap=flap or Flap(speed=276, gravity=900, max_fall=2000),
        hitbox=hitbox or Hitbox(above=13, below=15, ahead=16, behind=16),
        course=Course(**usual | field | course),
        timing=Timing(frame_s=1 / 60, delays_s=delays_s),
    )


def altered(model, part, **changes):
    return model.model_copy(update={part: getattr(model, part).model_copy(update=changes)})


TIGHT = planted()
EASY = planted(gap=200, highest_gap=180, lowest_gap=240)
MODELS = {
    "tight": TIGHT,
    "easy": EASY,
    "loaded": planted(delays_ms=(32, 104)),
    "tween": planted(
        Flap(speed=-10, gravity=720, max_fall=2000, lift=72, lift_s=0.05),
        hitbox=Hitbox(above=25, below=25, ahead=35, behind=35),
        **{"speed": 300, "gap": 176, "pipe_width": 148, "spacing": 465, "sight": 800},
        **{"highest_gap": 170, "lowest_gap": 390, "floor": 504},
    ),
    "teleport": planted(
        Flap(speed=-90, gravity=900, max_fall=90, lift=25),
        **{"speed": 60, "gap": 85, "spacing": 163, "sight": 278},
        **{"highest_gap": 100, "lowest_gap": 200, "floor": 394},
    ),
    "cramped": planted(
        Flap(speed=184, gravity=312, max_fall=2000),
        hitbox=Hitbox(above=15, below=15, ahead=15, behind=15, doubt=1),
        **{"speed": 100, "gap": 85, "spacing": 200, "sight": 226},
        **{"highest_gap": 70, "lowest_gap": 230, "floor": 330},
    ),
    "leaping": planted(
        Flap(speed=300, gravity=375, max_fall=2000),
        hitbox=Hitbox(above=10, below=10, ahead=10, behind=10),
        **{"speed": 240, "gap": 100, "pipe_width": 50, "spacing": 400, "sight": 700},
        **{"highest_gap": 150, "lowest_gap": 300, "floor": 500},
    ),
}


def drop(flap, age_s):
    thrown_s = min(age_s, (flap.max_fall + flap.speed) / flap.gravity)
    throw = flap.gravity * thrown_s**2 / 2 - flap.speed * thrown_s
    return throw + flap.max_fall * (age_s - thrown_s) - flap.lift * min(age_s / flap.lift_s, 1)


class PaperGame:
    """`fly` is what `live_generation` expects. The ceiling stops the bird but does not kill it."""

    def __init__(self, model, seed=0, *, first_pipe_s=3.0, restart_s=4.0, float_s=0.0, widen=0.0):
        """A new bird floats for `float_s`, deaf to presses. `widen` is a share of the gap."""
        self.model, self.first_pipe_s, self.restart_s = model, first_pipe_s, restart_s
        self.float_s, self.widen = float_s, widen
        self.random = random.Random(seed)
        self.now_s = 0.0
        self.alive = False
        self.score = 0
        self.first_reached_s = {}
        """When a life first reached each score."""
        self._first_number = 0
        self._gaps = []

    def fly(self, pilot, seconds):
        flight = Flight()
        if not self.alive:
            self._take_off(pilot, flight)
        began_s = free_s = self.now_s
        while True:
            self._step()
            if ending := self._collision():
                self.alive, flight.ending = False, ending
                self.now_s += self.restart_s
                return flight
            flight.scenes.append(self._scene())
            if pilot.decide(flight.scenes[-1]):
                self._press(pilot, flight)
            if self._y > self.model.course.ceiling + 2 * self.model.hitbox.above:
                free_s = self.now_s
            elif self.now_s - free_s > 0.5:
                flight.ending = Ending.OFF_COURSE
                return flight
            if (
                self._distance(self.score)
                < -self.model.course.pipe_width - self.model.hitbox.behind
            ):
                self.score += 1
                flight.pipes_passed += 1
                self.first_reached_s.setdefault(self.score, self.now_s)
                if self.now_s - began_s >= seconds:
                    return flight

    def tally(self, pilot, pipes, most_losses=50):
        """Flies about this many pipes. Returns the pipes passed and the turns lost."""
        passed = lost = 0
        while passed < pipes and lost < most_losses:
            flight = self.fly(pilot, 20)
            passed += flight.pipes_passed
            lost += flight.ending is not Ending.HANDOVER
        return passed, lost

    def _take_off(self, pilot, flight):
        course = self.model.course
        self._first_number += len(self._gaps)
        self.alive, self.score, self._gaps, self._pending_s = True, 0, [], []
        self._y = self._origin_y = (course.highest_gap + course.lowest_gap) / 2
        self._born_s, self._flapped_s = self.now_s, None
        pilot.take_off()
        self._press(pilot, flight)

    def _press(self, pilot, flight):
        time_s = self.now_s + 0.001
        if time_s >= self._born_s + self.float_s:
            self._pending_s.append(time_s + self.random.choice(self.model.timing.delays_s))
            self._pending_s.sort()
        flight.presses_s.append(time_s)
        pilot.pressed(time_s)

    def _height(self, time_s):
        if self._flapped_s is None:
            return self._origin_y
        return self._origin_y + drop(self.model.flap, time_s - self._flapped_s)

    def _step(self):
        self.now_s += self.model.timing.frame_s * self.random.uniform(0.9, 1.1)
        if self._flapped_s is None and 0 < self.float_s <= self.now_s - self._born_s:
            flap = self.model.flap
            apex_s = max(flap.speed / flap.gravity, flap.lift_s)
            self._origin_y, self._flapped_s = self._y - drop(flap, apex_s), self.now_s - apex_s
        while self._pending_s and self._pending_s[0] <= self.now_s:
            start_s = self._pending_s.pop(0)
            self._origin_y, self._flapped_s = self._height(start_s), start_s
        highest = self.model.course.ceiling + self.model.hitbox.above
        self._origin_y += max(highest - self._height(self.now_s), 0)
        self._y = self._height(self.now_s)

    def _distance(self, index):
        course = self.model.course
        arrival_s = self._born_s + self.first_pipe_s - self.now_s
        return arrival_s * course.speed + index * course.spacing

    def _pipe(self, index):
        course = self.model.course
        while len(self._gaps) <= index:
            middle = self.random.uniform(course.highest_gap, course.lowest_gap)
            half = course.gap * self.random.uniform(1, 1 + self.widen) / 2
            self._gaps.append((middle - half, middle + half))
        return Pipe(self._first_number + index, self._distance(index), *self._gaps[index])

    def _scene(self):
        course = self.model.course
        pipes = tuple(
            self._pipe(index)
            for index in range(max(self.score - 1, 0), self.score + 4)
            if -course.pipe_width - 60 < self._distance(index) <= course.sight
        )
        return Scene(self.now_s, self._y + self.random.gauss(0, self.model.noise), pipes)

    def _collision(self):
        hitbox, course, pipe = self.model.hitbox, self.model.course, self._pipe(self.score)
        if self._y + hitbox.below >= course.floor:
            return Ending.FLOOR
        if -course.pipe_width - hitbox.behind <= pipe.distance <= hitbox.ahead:
            if self._y - hitbox.above <= pipe.gap_top:
                return Ending.TOP_PIPE
            if self._y + hitbox.below >= pipe.gap_bottom:
                return Ending.BOTTOM_PIPE
        return None
