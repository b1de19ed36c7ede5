"""NEAT behind the same ask and tell as the genetic algorithm. neat-python does the evolving.

Its objects are rebuilt from plain numbers for each generation, so a checkpoint needs no pickle and
a resumed run equals an unbroken one.
"""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import count
from types import SimpleNamespace
from typing import Any

import neat
from neat.reporting import ReporterSet

from evolution.lanes import Floats, padded
from evolution.selection import Scores
from records.controller import Shape
from records.lineage import OUTPUT, Connection, Individual, Lineage, Species
from records.method import Breeding

COMPATIBILITY_THRESHOLD = 3.0
LEAST_IN_SPECIES = 2
_STAGNATION = {"species_fitness_func": "max", "max_stagnation": 20, "species_elitism": 2}
_NUMBERS = {"init_mean": 0, "init_stdev": 1, "max_value": 30, "min_value": -30}
_NUMBERS_MUTATE = {"mutate_power": 0.5, "mutate_rate": 0.7, "replace_rate": 0.1}
_FIXED = dict.fromkeys([*_NUMBERS_MUTATE, "init_stdev"], 0)
_GENES: dict[str, dict[str, Any]] = {
    "weight": _NUMBERS | _NUMBERS_MUTATE,
    "bias": _NUMBERS | _NUMBERS_MUTATE,
    "response": _NUMBERS | _FIXED | {"init_mean": 1},
    "activation": {"default": "sigmoid", "options": "sigmoid", "mutate_rate": 0},
    "aggregation": {"default": "sum", "options": "sum", "mutate_rate": 0},
}
_GENOME = {
    "num_outputs": 1,
    "num_hidden": 0,
    "feed_forward": True,
    "initial_connection": "full_direct",
    "compatibility_disjoint_coefficient": 1.0,
    "compatibility_weight_coefficient": 0.5,
    "single_structural_mutation": False,
    "conn_add_prob": 0.5,
    "conn_delete_prob": 0.2,
    "node_add_prob": 0.1,
    "node_delete_prob": 0.1,
    "enabled_default": True,
    "enabled_mutate_rate": 0.01,
    **{f"{gene}_{name}": value for gene, each in _GENES.items() for name, value in each.items()},
}


@cache
def config_for(inputs: int) -> Any:
    settings = {name: str(value) for name, value in {**_GENOME, "num_inputs": inputs}.items()}
    return SimpleNamespace(
        genome_type=neat.DefaultGenome, genome_config=neat.DefaultGenome.parse_config(settings)
    )


class _Reproduction(neat.DefaultReproduction):  # type: ignore[misc]
    @staticmethod
    def compute_spawn(fitnesses: Any, sizes: Any, size: int, least: int) -> list[int]:
        """neat-python raises if it has to take more than one place from the largest species."""
        places: list[int] = neat.DefaultReproduction.compute_spawn(fitnesses, sizes, size, least)
        while sum(places) > size:
            places[places.index(max(places))] -= 1
        return places


@dataclass(frozen=True, eq=False)
class NeatPopulation:
    shape: Shape
    breeding: Breeding
    lineage: Lineage
    seed: int
    generation: int = 0

    @classmethod
    def founded(cls, shape: Shape, breeding: Breeding, seed: int) -> NeatPopulation:
        empty = cls(shape, breeding, Lineage((), ()), seed, -1)
        with empty._library() as (config, reproduction, species):
            genomes = reproduction.create_new(
                config.genome_type, config.genome_config, breeding.size
            )
            return empty._followed_by(genomes, species)

    @cached_property
    def genomes(self) -> Floats:
        inputs = len(self.shape.inputs)
        return padded([graph_genes(each, inputs) for each in self.lineage.individuals])

    def tell(self, scores: Scores, *, stuck: bool = False) -> NeatPopulation:
        """Individuals after those that were scored count as worse than any of them."""
        fitnesses = scores.mean(axis=1, dtype=float).tolist()
        fitnesses += [min(fitnesses) - 1] * (len(self.lineage.individuals) - len(fitnesses))
        with self._library() as (config, reproduction, species):
            for individual, fitness in zip(self.lineage.individuals, fitnesses, strict=True):
                species.species[individual.species].members[individual.key].fitness = fitness
            # neat-python raises if there are more species than can have their least size.
            room = self.breeding.size // max(LEAST_IN_SPECIES, self.breeding.elites)
            ranked = sorted(species.species.values(), key=lambda each: -max(each.get_fitnesses()))
            species.species = {each.key: each for each in ranked[:room]}
            genomes = reproduction.reproduce(config, species, self.breeding.size, self.generation)
            return self._followed_by(genomes, species)

    def led_by(self, genome: Floats) -> NeatPopulation:
        """A bare graph has no ancestry, so it cannot join a species."""
        return self

    @contextmanager
    def _library(self) -> Iterator[tuple[Any, Any, Any]]:
        config, reporters = config_for(len(self.shape.inputs)), ReporterSet()
        stagnation = neat.DefaultStagnation.parse_config(_STAGNATION)
        sizes = {"elitism": self.breeding.elites, "min_species_size": LEAST_IN_SPECIES}
        reproduction = _Reproduction(
            _Reproduction.parse_config(sizes),
            reporters,
            neat.DefaultStagnation(stagnation, reporters),
        )
        threshold = {"compatibility_threshold": COMPATIBILITY_THRESHOLD}
        species = neat.DefaultSpeciesSet(neat.DefaultSpeciesSet.parse_config(threshold), reporters)
        individuals = self.lineage.individuals
        genomes = {each.key: library_genome(each) for each in individuals}
        for key, representative, last_improved, record in self.lineage.species:
            species.species[key] = kind = neat.species.Species(key, last_improved)
            members = {each.key: genomes[each.key] for each in individuals if each.species == key}
            kind.update(genomes[representative], members)
            kind.fitness_history = [] if record is None else [record]
        species.indexer = count(max(species.species, default=0) + 1)
        reproduction.genome_indexer = count(max(genomes, default=0) + 1)
        nodes = (key for each in individuals for key, _ in each.biases)
        config.genome_config.node_indexer = count(max(nodes, default=OUTPUT) + 1)
        innovations = (link.innovation for each in individuals for link in each.connections)
        reproduction.innovation_tracker.global_counter = max(innovations, default=0)
        # neat-python draws from the global generator, which is not its own to reseed.
        outside = random.getstate()
        random.seed(f"{self.seed} {self.generation}")
        try:
            yield config, reproduction, species
        finally:
            random.setstate(outside)

    def _followed_by(self, genomes: dict[int, Any], species: Any) -> NeatPopulation:
        species.speciate(config_for(len(self.shape.inputs)), genomes, self.generation + 1)
        ranked = sorted(genomes.values(), key=lambda g: (g.fitness is None, -(g.fitness or 0)))
        lineage = Lineage(
            tuple(individual_of(each, species.get_species_id(each.key)) for each in ranked),
            tuple(
                Species(
                    key,
                    each.representative.key,
                    each.last_improved,
                    max(each.fitness_history, default=None),
                )
                for key, each in species.species.items()
            ),
        )
        return replace(self, lineage=lineage, generation=self.generation + 1)


def individual_of(genome: Any, species: int) -> Individual:
    biases = tuple((key, node.bias) for key, node in genome.nodes.items())
    connections = tuple(
        Connection(source, target, gene.weight, gene.enabled, gene.innovation)
        for (source, target), gene in genome.connections.items()
    )
    return Individual(genome.key, species, biases, connections)


def library_genome(individual: Individual) -> Any:
    genome = neat.DefaultGenome(individual.key)
    for key, bias in individual.biases:
        genome.nodes[key] = node = neat.DefaultNodeGene(key)
        node.bias, node.response, node.time_constant = bias, 1.0, 1.0
        node.activation, node.aggregation = "sigmoid", "sum"
    for source, target, weight, enabled, innovation in individual.connections:
        gene = neat.DefaultConnectionGene((source, target), innovation)
        gene.weight, gene.enabled = weight, enabled
        genome.connections[gene.key] = gene
    return genome


def graph_genes(individual: Individual, inputs: int) -> list[float]:
    """The genome of the nodes that the output depends on, each after its sources."""
    biases, links = dict(individual.biases), defaultdict(list)
    for source, target, weight, enabled, _ in individual.connections:
        if enabled:
            links[target].append((source, weight))
    rows = {-1 - row: row for row in range(inputs)}
    genes: list[float] = []

    def row_of(node: int) -> int:
        if node not in rows:
            own = [part for source, weight in links[node] for part in (row_of(source), weight)]
            genes.extend((biases[node], len(links[node]), *own))
            rows[node] = len(rows)
        return rows[node]

    return [row_of(OUTPUT) - inputs + 1, *genes]
