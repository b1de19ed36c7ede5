import random

import neat
import numpy as np
import pytest

from evolution.controllers import controller_of
from evolution.lanes import LANES
from evolution.neat_breeding import NeatPopulation, config_for, library_genome
from tests.support.machines import run_frames
from training.methods import METHODS

SHAPE, BREEDING = METHODS["neat"].shape, METHODS["neat"].breeding


def grown(generations, seed=0):
    """Selected for size, which gives many species and tangled graphs."""
    population = NeatPopulation.founded(SHAPE, BREEDING, seed)
    for _ in range(generations):
        sizes = [[len(each.connections)] for each in population.lineage.individuals]
        population = population.tell(np.array(sizes, float))
    return population


@pytest.mark.parametrize("generations", [0, 10, 80])
def test_our_forward_pass_equals_the_librarys(generations):
    population = grown(generations)
    inputs = np.random.default_rng(0).normal(size=(len(SHAPE.inputs), LANES))
    for individual, genome in zip(population.lineage.individuals, population.genomes, strict=True):
        theirs = neat.nn.FeedForwardNetwork.create(library_genome(individual), config_for(4))
        nodes, _ = run_frames(controller_of(SHAPE, genome), inputs)
        assert nodes[-1] == pytest.approx([theirs.activate(each)[0] for each in inputs.T], abs=1e-4)
    assert generations < 80 or population.genomes[:, 0].max() > 4


def test_many_species_never_break_the_population(monkeypatch):
    monkeypatch.setattr("evolution.neat_breeding.COMPATIBILITY_THRESHOLD", 0.5)
    lineage = grown(40).lineage
    lineage.check(len(SHAPE.inputs))
    assert len(lineage.individuals) == 20 and len(lineage.species) >= 10


def test_it_leaves_the_global_random_numbers_alone():
    before = random.getstate()
    assert grown(3).lineage == grown(3).lineage != grown(3, seed=1).lineage
    assert random.getstate() == before
