"""The last step of calibration: flying at the gaps until enough of them have been seen."""

from collections import deque
from dataclasses import dataclass, field

from control.player import Player
from control.probing import Hover
from records.calibration import BirdLook
from records.flight import Ending, Flight
from records.model import Course, Flap, Hitbox, Model
from records.scene import Phase, Scene
from records.track import rough_delays
from twin.fit import fit_timing
from twin.fit_flap import FlapFit
from vision.pipe_learning import PipeFacts
from vision.pixels import Shot

_WANTED_GAPS = 5
_WANTED_FLAPS = 12
_LONGEST_S = 25.0
_TURN_S = 2.5
_SHOT_EVERY_S, _SHOTS_KEPT = 0.1, 64


@dataclass
class Survey:
    flights: list[Flight] = field(default_factory=list)
    shots: deque[Shot] = field(default_factory=lambda: deque(maxlen=_SHOTS_KEPT))
    pipe_numbers: set[int] = field(default_factory=set)
    example: tuple[Shot, Scene] | None = None
    """A frame of a flight, and what vision found in it."""


def survey(player: Player, guess: Model) -> Survey:
    found, course = Survey(), guess.course
    examples: deque[tuple[Shot, Scene]] = deque(maxlen=20)

    def keep(shot: Shot, scene: Scene) -> None:
        found.pipe_numbers.update(pipe.number for pipe in scene.pipes)
        if scene.phase is Phase.PLAYING and scene.bird_y is not None:
            if any(pipe.distance > guess.hitbox.ahead for pipe in scene.pipes):
                examples.append((shot, scene))
            if not found.shots or shot.time_s - found.shots[-1].time_s >= _SHOT_EVERY_S:
                found.shots.append(shot)

    player.model, player.reader.watch = guess, keep
    pilot = Hover((course.ceiling + course.floor + course.gap) / 2, guess)
    while sum(flight.survival_s + 1 for flight in found.flights) < _LONGEST_S:
        flaps = sum(len(rough_delays(flight)) for flight in found.flights)
        if len(found.pipe_numbers) >= _WANTED_GAPS and flaps >= _WANTED_FLAPS and found.example:
            break
        flight = player.fly(pilot, _TURN_S)
        if flight.ending is Ending.INTERRUPTED:
            found.shots.clear()  # The last ones may show another window.
        else:
            found.flights.append(flight)
            found.example = examples[0] if examples else found.example
        examples.clear()
    return found


def first_hitbox(bird: BirdLook, flap: Flap, gap: float) -> Hitbox:
    """The sprite's outline. Where a flap would not fit in the gap, caution leaves no way through,
    so it counts on a game that forgives a graze, until deaths say otherwise."""
    share = 0.5 if flap.rise > gap else 0.7 if flap.rise > gap - bird.height else 1
    doubt = 1.5 if share < 1 else max(0.08 * bird.height, 1.5)
    tall, wide = share * bird.height / 2, share * bird.width / 2
    return Hitbox(above=tall, below=tall, ahead=wide, behind=wide, doubt=doubt)


def first_model(
    bird: BirdLook, pipes: PipeFacts, fit: FlapFit, hovers: list[Flight], top: int
) -> Model:
    """From one sight of the pipes, in a box in which the play area begins at `top`."""
    sight = pipes.right_edge - bird.x
    return Model(
        flap=fit.flap,
        hitbox=first_hitbox(bird, fit.flap, pipes.gap),
        course=Course(
            speed=pipes.speed,
            pipe_width=pipes.width,
            spacing=sight,
            gap=pipes.gap,
            highest_gap=pipes.gap_middle - top,
            lowest_gap=pipes.gap_middle - top,
            ceiling=pipes.ceiling - top,
            floor=pipes.floor - top,
            sight=sight,
        ),
        timing=fit_timing(hovers, fit.delays_s),
    )
