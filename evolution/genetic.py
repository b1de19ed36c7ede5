"""A genetic algorithm: ask for `genomes`, `tell` their scores, and get the next population."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from evolution.lanes import Floats
from evolution.selection import SELECTIONS, Scores, ranking
from evolution.variation import cross, mutate, strangers
from records.controller import Shape
from records.method import Breeding

_FOUNDERS = 1
"""Sets the random numbers of a new start apart from the others of its generation."""


@dataclass(frozen=True, eq=False)
class Population:
    """The whole state. A generation's random numbers follow from `seed` and `generation`."""

    shape: Shape
    breeding: Breeding
    genomes: Floats
    """One row for each individual. The elites come first, and the best first of all."""
    seed: int
    generation: int = 0

    @classmethod
    def founded(cls, shape: Shape, breeding: Breeding, seed: int, at: int = 0) -> Population:
        rng = np.random.default_rng([seed, at, _FOUNDERS])
        return cls(shape, breeding, strangers(breeding.size, shape, breeding, rng), seed, at)

    def tell(self, scores: Scores, *, stuck: bool = False) -> Population:
        """Breed from `scores[individual, case]`. `stuck` says that this generation got nowhere.

        If only the first few individuals were scored, only they become parents. Their worst then
        gives its place among the elites to the next in line.
        """
        rng = np.random.default_rng([self.seed, self.generation])
        breeding, order = self.breeding, ranking(scores)
        if stuck and breeding.rescue_rates:
            best = self.genomes[order[:1]]
            parts = [mutate(best, r, self.shape, breeding, rng) for r in breeding.rescue_rates]
        else:
            waiting = np.arange(len(order), max(breeding.elites, len(order)))
            elites = self.genomes[np.r_[order[:-1], waiting, order[-1:]][: breeding.elites]]
            hybrids = self._hybrids(elites, len(order), rng)
            share = breeding.stuck_stranger_share if stuck else breeding.stranger_share
            places = round(breeding.size * (1 - share)) - len(elites) - len(hybrids)
            parts = [elites, self._children(scores, max(places, 0), rng), hybrids]
        if places := max(breeding.size - sum(map(len, parts)), 0):
            parts.append(strangers(places, self.shape, breeding, rng))
        genomes = np.concatenate(parts, dtype=np.float32)[: breeding.size]
        return replace(self, genomes=genomes, generation=self.generation + 1)

    def descended_from(self, genome: Floats) -> Population:
        """This genome, followed by its mutants."""
        rng = np.random.default_rng([self.seed, self.generation])
        mutants = self._mutated(np.tile(genome, (len(self.genomes) - 1, 1)), rng)
        return replace(self, genomes=np.concatenate([genome[None], mutants]))

    def led_by(self, genome: Floats) -> Population:
        """With this genome first. If it is new here, the last individual makes way."""
        if len(genome) > self.genomes.shape[1]:  # A program that was lengthened by hand.
            return self
        genome = np.pad(genome, (0, self.genomes.shape[1] - len(genome)))
        others = self.genomes[(self.genomes != genome).any(axis=1)]
        lineup = np.concatenate([genome[None], others, self.genomes])
        return replace(self, genomes=lineup[: len(self.genomes)])

    def _children(self, scores: Scores, count: int, rng: np.random.Generator) -> Floats:
        breeding = self.breeding

        def parents() -> Floats:
            return self.genomes[SELECTIONS[breeding.selection](scores, count, breeding, rng)]

        children = parents()
        if breeding.crossover != "none" and not breeding.hybrid_share:
            children = cross(children, parents(), self.shape, breeding, rng)
        if breeding.drift:
            children = children + breeding.drift * (parents() - parents())
        return self._mutated(children, rng)

    def _hybrids(self, elites: Floats, scored: int, rng: np.random.Generator) -> Floats:
        count = round(self.breeding.hybrid_share * self.breeding.size)
        if not count:
            return elites[:0]
        anyone = rng.choice(self.genomes[:scored], count)
        return cross(anyone, rng.choice(elites, count), self.shape, self.breeding, rng)

    def _mutated(self, genomes: Floats, rng: np.random.Generator) -> Floats:
        return mutate(genomes, self.breeding.mutation_rate, self.shape, self.breeding, rng)
