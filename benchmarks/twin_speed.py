"""Steps of living birds a second, network included: the twin against a usual Python setup.

Both sides use every core and a network of the same shape, and neither counts its start-up.
"""

import random
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import count, pairwise

import numpy as np
from flappy_bird_gymnasium import FlappyBirdEnv
from neat.activations import relu_activation
from neat.aggregations import sum_aggregation
from neat.nn import FeedForwardNetwork

from evolution.lanes import Floats
from tests.support.paper_game import TIGHT
from training.methods import FORECAST
from training.run import Run
from training.twin_stage import breed_in_twin
from twin.courses import HARSH, draw_courses
from twin.simulator import simulate, usable_cores

PEER_S = 3.0
REPEATS = 5


def peer_network(layers: tuple[int, ...]) -> FeedForwardNetwork:
    weights, names = random.Random(0), count()
    nodes = [[next(names) for _ in range(width)] for width in layers]
    neurons = [
        (
            node,
            relu_activation,
            sum_aggregation,
            0.0,
            1.0,
            [(each, weights.gauss(0, 0.3)) for each in sources],
        )
        for sources, targets in pairwise(nodes)
        for node in targets
    ]
    return FeedForwardNetwork(nodes[0], nodes[-1], neurons)


def peer_steps_per_s(seed: int) -> float:
    game = FlappyBirdEnv(use_lidar=False)
    observation, _ = game.reset(seed=seed)
    network = peer_network((len(observation), *FORECAST.shape.layers[1:]))
    steps, began_s = 0, time.perf_counter()
    while (elapsed_s := time.perf_counter() - began_s) < PEER_S:
        flap = network.activate(observation.tolist())[0] > 0
        observation, _, died, _, _ = game.step(int(flap))
        steps += 1
        if died:
            observation, _ = game.reset()
    return steps / elapsed_s


def peer_rate() -> float:
    with ProcessPoolExecutor(usable_cores()) as pool:
        return sum(pool.map(peer_steps_per_s, range(usable_cores())))


def time_twin(genomes: Floats) -> tuple[float, float]:
    """The median seconds that one generation flies for, and its steps."""
    courses, times_s = draw_courses(TIGHT, HARSH, 64, [0]), []
    for _ in range(REPEATS):
        began_s = time.perf_counter()
        outcome = simulate(TIGHT, FORECAST.shape, genomes, courses)
        times_s.append(time.perf_counter() - began_s)
    return float(np.median(times_s)), float(outcome.steps.sum(dtype=float))


def main() -> None:
    peer = peer_rate()
    # A population in the middle of its breeding, whose birds die at all ages.
    run = Run(FORECAST, 0)
    breed_in_twin(run, TIGHT, report=lambda generation: None, generations=40)
    genomes = run.state.population.genomes
    seconds, steps = time_twin(genomes)
    tenfold_s, _ = time_twin(np.tile(genomes, (10, 1)))
    print(f"Cores: {usable_cores()}")
    print(f"neat-python with flappy-bird-gymnasium: {peer / 1e6:.3f} million steps a second")
    print(f"Twin: {steps / seconds / 1e6:.0f} million steps a second")
    print(f"Ratio: {steps / seconds / peer:.0f} (target: 1000)")
    print(f"Ten times the population takes {tenfold_s / seconds:.1f} times as long")


if __name__ == "__main__":
    main()
