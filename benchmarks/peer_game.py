"""Learns flappy-bird-gymnasium from its state observations, then plays in its own environment.

The model is measured from exploring flights. Only the frame rate is read from that package.
"""

import argparse
import math
import multiprocessing
import random
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
from flappy_bird_gymnasium import FlappyBirdEnv
from numpy.typing import NDArray

from records.champion import Champion
from records.flight import Flight
from records.model import Course, Flap, Hitbox, Model, Timing
from records.scene import Pipe, Scene
from training.methods import FORECAST
from training.run import Run
from training.twin_stage import breed_in_twin
from twin.fit import fit_model
from twin.pilot import NetworkPilot
from twin.simulator import usable_cores

STEP_S = 1 / FlappyBirdEnv.metadata["render_fps"]
FITTED_FLIGHTS = 30
EXPLORING_STEPS = 100_000
GOAL_PIPES = 10_000
BIRD_Y = 9
"""An observation has x, gap top and gap bottom for three pipes, and then this."""


class Log(NamedTuple):
    before: NDArray[np.float64]
    flapped: NDArray[np.bool_]
    after: NDArray[np.float64]
    scored: NDArray[np.bool_]
    died: NDArray[np.bool_]


def new_game() -> FlappyBirdEnv:
    return FlappyBirdEnv(use_lidar=False, normalize_obs=False)


def pipes_in(observation: list[float], bird_x: float) -> tuple[Pipe, ...]:
    """A pipe that is off the screen is reported with a gap that starts at 0."""
    places = (observation[start : start + 3] for start in (0, 3, 6))
    return tuple(Pipe(0, x - bird_x, top, bottom) for x, top, bottom in places if top > 0)


def explore(seed: int) -> Log:
    """Hovers at heights that change at random, so that the bird meets every edge of the pipes."""
    game, luck, rows = new_game(), random.Random(seed), []
    game.reset(seed=seed)
    while len(rows) < EXPLORING_STEPS:
        (before, _), died, height = game.reset(), False, 0.0
        while not died:
            if not height or luck.random() < 0.05:
                height = luck.gauss(before[BIRD_Y], 60)
            flapped = before[BIRD_Y] > height
            after, reward, died, _, _ = game.step(int(flapped))
            rows.append((before, flapped, after, reward == 1, died))
            before = after
    return Log(*map(np.array, zip(*rows, strict=True)))


def survey(log: Log) -> tuple[Model, float]:
    """What calibration would take from pixels, and the x of a pipe whose front is at the bird."""
    y, pipes = log.after[:, BIRD_Y], log.after[:, :9].reshape(-1, 3, 3)
    nearest = np.abs(pipes[:, :, 0] - np.median(pipes[log.scored, 0, 0])).argmin(axis=1)
    x, top, bottom = pipes[np.arange(len(pipes)), nearest].T
    floor = y[~log.died].max()
    crash_xs = x[log.died & (y < floor)]
    inside = ~log.died & (crash_xs.min() <= x) & (x <= crash_xs.max())
    above, below = (y - top)[inside].min(), (bottom - y)[inside].min()
    # A pipe reaches as far as the nearest places where the bird lived outside its gap.
    safe_xs = x[~log.died & ((y - top < above) | (bottom - y < below))]
    back, front = safe_xs[safe_xs < crash_xs.min()].max(), safe_xs[safe_xs > crash_xs.max()].min()
    middles = (top + bottom)[inside] / 2
    # `fit_model` replaces every 1.
    guess = Model(
        flap=Flap(speed=1, gravity=1, max_fall=1),
        hitbox=Hitbox(above=above, below=below, ahead=0, behind=0),
        course=Course(
            speed=1,
            pipe_width=front - back,
            spacing=1,
            gap=1,
            highest_gap=middles.min(),
            lowest_gap=middles.max(),
            ceiling=0,
            floor=floor + below,
            sight=1,
        ),
        timing=Timing(frame_s=STEP_S, delays_s=(0,), repeat_s=0),
    )
    return guess, float(front)


def flights_in(log: Log, bird_x: float) -> list[Flight]:
    scroll = np.median(log.before[:, 0] - log.after[:, 0])
    flights = [Flight()]
    for step, state in enumerate(log.before.tolist()):
        # A pipe is known by the step at which it will arrive.
        pipes = tuple(
            pipe._replace(number=step + math.floor(pipe.distance / scroll))
            for pipe in pipes_in(state, bird_x)
        )
        flights[-1].scenes.append(Scene(step * STEP_S, state[BIRD_Y], pipes))
        if log.flapped[step]:
            flights[-1].presses_s.append(step * STEP_S)
        if log.died[step]:
            flights.append(Flight())
    return flights


def measure(log: Log) -> tuple[Model, float]:
    guess, bird_x = survey(log)
    flights = sorted(flights_in(log, bird_x), key=lambda flight: flight.survival_s)
    model = fit_model(flights[-FITTED_FLIGHTS:], guess)
    # Hovering flights are too short of long falls for the fit to find their limit.
    max_fall = float((log.after - log.before)[:, BIRD_Y].max() / STEP_S)
    flap = model.flap.model_copy(update={"max_fall": max_fall})
    # This game waits for its player, so the fit's allowance for stalls does not apply.
    return model.model_copy(update={"flap": flap, "timing": guess.timing}), bird_x


def play(champion: Champion, bird_x: float, seed: int) -> int:
    game, pilot = new_game(), NetworkPilot(champion.model, champion.controller)
    (observation, status), died, now_s = game.reset(seed=seed), False, 0.0
    pilot.pressed(now_s)  # A game begins with a flap.
    while not died and status["score"] < GOAL_PIPES:
        state = observation.tolist()
        flap = pilot.decide(Scene(now_s, state[BIRD_Y], pipes_in(state, bird_x)))
        if flap:
            pilot.pressed(now_s)
        observation, _, died, _, status = game.step(int(flap))
        now_s += STEP_S
    return int(status["score"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="for exploring and breeding")
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--first-game", type=int, default=1, help="the seed of the first game")
    options = parser.parse_args()
    began_s = time.perf_counter()
    model, bird_x = measure(explore(options.seed))
    run = Run(FORECAST, options.seed)
    reason = breed_in_twin(run, model, report=lambda generation: None)
    assert run.champion
    print(f"Measured and bred in {time.perf_counter() - began_s:.1f} s: {reason} (target: 60 s)")
    seeds = range(options.first_game, options.first_game + options.games)
    with ProcessPoolExecutor(usable_cores(), multiprocessing.get_context("spawn")) as pool:
        scores = list(pool.map(partial(play, run.champion, bird_x), seeds))
    print(f"Scores: {scores}")
    print(f"{scores.count(GOAL_PIPES)} of {len(scores)} games reached {GOAL_PIPES} pipes")


if __name__ == "__main__":
    main()
