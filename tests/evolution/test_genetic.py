from dataclasses import replace

import numpy as np
import pytest

from evolution.genetic import GENE_LIMIT, Breeding, Population, cross, mutate, ranking, select

BREEDING = Breeding(
    elites=3,
    parent_share=0.3,
    tournament=2,
    mutation_sizes=(0.01, 0.3),
    mutation_rate=0.3,
    drift=0.5,
)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def population(rng):
    return Population(rng.standard_normal((40, 6), np.float32), seed=1)


def test_ranking_goes_by_the_mean_and_keeps_ties_in_order():
    assert ranking(np.array([[1.0, 1], [9, -9], [0, 4], [2, 0]])).tolist() == [2, 0, 3, 1]


def test_tournaments_favour_the_better_ranks(rng):
    shares = np.bincount(select(4, (40_000,), 2, rng)) / 40_000
    assert shares == pytest.approx(np.array([7, 5, 3, 1]) / 16, abs=0.01)


def test_a_child_lies_between_its_parents(rng):
    mothers = np.zeros((200, 5), np.float32)
    children = cross(mothers, mothers + 2, rng)
    assert 0 <= children.min() < 0.1 and 1.9 < children.max() <= 2


def test_mutation_keeps_to_its_rate_and_size(rng):
    breeding = replace(BREEDING, mutation_sizes=(0.2, 0.2))
    mutants = mutate(np.zeros((500, 100), np.float32), breeding, rng)
    assert (mutants != 0).mean() == pytest.approx(0.3, abs=0.01)
    assert mutants[mutants != 0].std() == pytest.approx(0.2, rel=0.03)


def test_elites_go_on_unchanged_and_newcomers_join(population):
    newcomers = np.full((2, 6), 7, np.float32)
    bred = population.tell(np.arange(40.0)[:, None], BREEDING, newcomers)
    assert bred.genomes.shape == population.genomes.shape and bred.generation == 1
    assert (bred.genomes[:3] == population.genomes[[39, 38, 37]]).all()
    assert (bred.genomes[-2:] == newcomers).all()


def test_only_scored_individuals_become_parents():
    genomes = np.repeat(np.float32([[0], [100]]), [4, 36], axis=0)
    bred = Population(genomes, seed=0).tell(np.arange(4.0)[:, None], BREEDING)
    assert np.abs(bred.genomes).max() < 2


def test_a_leader_is_moved_to_the_front_and_not_copied(population):
    led = population.led_by(population.genomes[7])
    assert (led.genomes[0] == population.genomes[7]).all()
    assert len(np.unique(led.genomes, axis=0)) == 40


def test_genes_stay_bounded_without_selection(population, rng):
    for _ in range(200):
        population = population.tell(rng.random((40, 1)), replace(BREEDING, drift=1.5))
    assert np.abs(population.genomes).max() == GENE_LIMIT


def test_breeding_finds_a_planted_optimum(population):
    target = np.arange(6)
    for _ in range(100):
        population = population.tell(-((population.genomes - target) ** 2), BREEDING)
    assert population.genomes[0] == pytest.approx(target, abs=0.05)
