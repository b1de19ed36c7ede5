"""The state of a NEAT population, as plain numbers."""

from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from records.controller import Weight
from records.files import Count

OUTPUT = 0
"""The output node's key. The inputs are -1, -2 and so on."""


class Connection(NamedTuple):
    source: int
    target: Count
    weight: Weight
    enabled: bool
    innovation: Count


class Individual(NamedTuple):
    key: Count
    species: Count
    biases: tuple[tuple[Count, Weight], ...]
    """Each node's key and bias."""
    connections: tuple[Connection, ...]


class Species(NamedTuple):
    key: Count
    representative: Count
    last_improved: Count
    record: float | None


class Lineage(NamedTuple):
    individuals: tuple[Individual, ...]
    species: tuple[Species, ...]

    def check(self, inputs: int) -> None:
        """Raises a ValueError unless it can be flown and bred from."""
        homes = {each.key: each.species for each in self.individuals}
        if len(homes) < len(self.individuals) or set(homes.values()) != {
            each.key for each in self.species if homes.get(each.representative) == each.key
        }:
            raise ValueError("each individual of its lineage needs a key of its own and a species")
        if len(self.species) != len(set(homes.values())):
            raise ValueError("each species of its lineage needs members")
        for individual in self.individuals:
            nodes, order = dict(individual.biases), TopologicalSorter[int]()
            for source, target, *_ in individual.connections:
                if target not in nodes or not (source in nodes or -inputs <= source < 0):
                    raise ValueError("a connection of its lineage joins nodes that do not exist")
                order.add(target, source)
            if OUTPUT not in nodes:
                raise ValueError("an individual of its lineage has no output")
            try:
                order.prepare()
            except CycleError as error:
                raise ValueError("the connections of its lineage form a cycle") from error
