"""A genetic algorithm: ask for `genomes`, `tell` their scores, and get the next population."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Genomes = NDArray[np.float32]
Scores = NDArray[np.floating]

GENE_LIMIT = 16.0
"""Genes that selection does not care about would otherwise drift apart without end."""


@dataclass(frozen=True)
class Breeding:
    elites: int
    """How many of the best go on unchanged."""
    parent_share: float
    """The best part of the population, from which tournaments pick the parents."""
    tournament: int
    mutation_sizes: tuple[float, float]
    """Each child draws its own size from this range, so coarse and fine search go on at once."""
    mutation_rate: float
    drift: float
    """How far a child also moves along the difference between two other parents."""


@dataclass(frozen=True, eq=False)
class Population:
    """The whole state. A generation's random numbers follow from `seed` and `generation`."""

    genomes: Genomes
    """One row for each individual: the elites, best first, and then the children."""
    seed: int
    generation: int = 0

    def tell(
        self, scores: Scores, breeding: Breeding, newcomers: Genomes | None = None
    ) -> Population:
        """Breed from `scores[individual, case]`, where more is better.

        If only the first few individuals were scored, only they become parents. Their worst then
        gives its place among the elites to the next in line.
        """
        rng = np.random.default_rng([self.seed, self.generation])
        size, order = len(self.genomes), ranking(scores)
        waiting = np.arange(len(order), max(breeding.elites, len(order)))
        elites = np.concatenate([order[:-1], waiting, order[-1:]])[: breeding.elites]
        parents = self.genomes[order[: max(2, round(breeding.parent_share * len(order)))]]
        joining = self.genomes[:0] if newcomers is None else newcomers
        count = size - len(elites) - len(joining)
        picks = select(len(parents), (4, count), breeding.tournament, rng)
        mothers, fathers, aunts, uncles = parents[picks]
        children = cross(mothers, fathers, rng) + breeding.drift * (aunts - uncles)
        genomes = [self.genomes[elites], mutate(children, breeding, rng), joining]
        return Population(np.concatenate(genomes, dtype=np.float32), self.seed, self.generation + 1)

    def descended_from(self, genome: Genomes, breeding: Breeding) -> Population:
        """This genome, followed by its mutants."""
        rng = np.random.default_rng([self.seed, self.generation])
        mutants = mutate(np.tile(genome, (len(self.genomes) - 1, 1)), breeding, rng)
        return replace(self, genomes=np.concatenate([genome[None], mutants]))

    def led_by(self, genome: Genomes) -> Population:
        """With this genome first. If it is new here, the last individual makes way."""
        others = self.genomes[(self.genomes != genome).any(axis=1)]
        lineup = np.concatenate([genome[None], others, self.genomes])
        return replace(self, genomes=lineup[: len(self.genomes)])


def ranking(scores: Scores) -> NDArray[np.intp]:
    """Individuals from best to worst, by their mean over the cases."""
    return np.argsort(-scores.mean(axis=1), kind="stable")


def select(
    ranked: int, shape: tuple[int, ...], tournament: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """The ranks of tournament winners."""
    winners: NDArray[np.int64] = rng.integers(ranked, size=(tournament, *shape)).min(axis=0)
    return winners


def cross(mothers: Genomes, fathers: Genomes, rng: np.random.Generator) -> Genomes:
    """Each child lies somewhere on the line between its parents."""
    return mothers + rng.random((len(mothers), 1), np.float32) * (fathers - mothers)


def mutate(genomes: Genomes, breeding: Breeding, rng: np.random.Generator) -> Genomes:
    smallest, largest = np.log(breeding.mutation_sizes)
    sizes = np.exp(rng.uniform(smallest, largest, (len(genomes), 1))).astype(np.float32)
    chosen = rng.random(genomes.shape, np.float32) < breeding.mutation_rate
    mutants: Genomes = genomes + chosen * sizes * rng.standard_normal(genomes.shape, np.float32)
    return mutants.clip(-GENE_LIMIT, GENE_LIMIT)
