"""The network and the breeding that a run uses, and the link from genomes to saved controllers."""

from dataclasses import dataclass

import numpy as np

from evolution.genetic import Breeding, Genomes, Population
from evolution.network import random_genomes
from records.champion import Controller, Shape
from twin.inputs import INPUT_NAMES

_FOUNDERS = 1
"""Sets the random numbers of new genomes apart from the others of their generation."""


@dataclass(frozen=True)
class Method:
    name: str
    shape: Shape
    size: int
    breeding: Breeding

    def founders(self, seed: int) -> Population:
        return Population(self.strangers(self.size, seed, 0), seed)

    def strangers(self, count: int, seed: int, generation: int) -> Genomes:
        rng = np.random.default_rng([seed, generation, _FOUNDERS])
        return random_genomes(self.shape.layers, count, rng)


def _network(inputs: tuple[str, ...], hidden: int) -> Shape:
    return Shape(inputs=inputs, layers=(len(inputs), hidden, 1))


IN_TWIN = Method(
    name="forecast",
    shape=_network(INPUT_NAMES, hidden=8),
    size=128,
    breeding=Breeding(
        elites=6,
        parent_share=0.3,
        tournament=2,
        mutation_sizes=(0.02, 0.3),
        mutation_rate=0.3,
        drift=0.45,
    ),
)
LIVE_ONLY = Method(
    name="forecast-live",
    # A real life costs ten seconds, so there is only time to search a small network.
    shape=_network(("depth", "fall_speed", "flap_top_margin", "glide_entry_margin"), hidden=4),
    size=8,
    breeding=Breeding(
        elites=1,
        parent_share=0.2,
        tournament=3,
        mutation_sizes=(0.1, 0.6),
        mutation_rate=0.5,
        drift=0.0,
    ),
)


def controller_of(shape: Shape, genome: Genomes) -> Controller:
    return Controller(inputs=shape.inputs, layers=shape.layers, weights=genome.tolist())


def genome_of(controller: Controller) -> Genomes:
    return np.array(controller.weights, np.float32)
