import numpy as np
import pytest

from evolution.genetic import Population
from evolution.variation import GENE_LIMIT, cross, mutate
from records.controller import Shape
from records.method import Breeding
from training.methods import METHODS

SHAPE = Shape(inputs=tuple("abcde"), layers=(5, 1))
BREEDING = METHODS["forecast"].breeding.model_copy(update={"size": 40, "elites": 3})


def breeding(**changes):
    return Breeding(**BREEDING.model_dump() | changes)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def population():
    return Population.founded(SHAPE, BREEDING, seed=1)


def test_a_blended_child_lies_between_its_parents(rng):
    mothers = np.zeros((200, 5), np.float32)
    children = cross(mothers, mothers + 2, SHAPE, BREEDING, rng)
    assert 0 <= children.min() < 0.1 and 1.9 < children.max() <= 2


@pytest.mark.parametrize(("crossover", "switches"), [("one-point", {1}), ("multi-point", {1, 3})])
def test_point_crossovers_switch_parent_at_their_cuts(rng, crossover, switches):
    mothers = np.zeros((500, 20), np.float32)
    children = cross(mothers, mothers + 1, SHAPE, breeding(crossover=crossover), rng)
    assert set(np.count_nonzero(np.diff(children), axis=1)) == switches


def test_uniform_crossover_keeps_to_its_rate(rng):
    mothers, uniform = np.zeros((500, 100)), breeding(crossover="uniform", swap_rate=0.6)
    assert cross(mothers, mothers + 1, SHAPE, uniform, rng).mean() == pytest.approx(0.6, abs=0.01)


@pytest.mark.parametrize(("mutation", "spread"), [("gaussian", 0.2), ("redraw", 3**-0.5)])
def test_mutation_keeps_to_its_rate_and_size(rng, mutation, spread):
    settings = breeding(mutation=mutation, mutation_sizes=(0.2, 0.2))
    mutants = mutate(np.zeros((500, 100), np.float32), 0.3, SHAPE, settings, rng)
    assert (mutants != 0).mean() == pytest.approx(0.3, abs=0.01)
    assert mutants[mutants != 0].std() == pytest.approx(spread, rel=0.03)


def test_elites_go_on_unchanged(population):
    bred = population.tell(np.arange(40.0)[:, None])
    assert bred.genomes.shape == population.genomes.shape and bred.generation == 1
    assert (bred.genomes[:3] == population.genomes[[39, 38, 37]]).all()


def inherited_shares(name, stuck):
    """Of each bred genome, the share that comes from a population whose genes are all 7."""
    method = METHODS[name]
    genomes = np.full((method.breeding.size, method.shape.weight_count), 7, np.float32)
    population = Population(method.shape, method.breeding, genomes, seed=0)
    return (population.tell(np.arange(len(genomes))[:, None], stuck=stuck).genomes == 7).mean(1)


def test_a_perceptron_generation_has_its_four_parts():
    elites, mutants, hybrids, strangers = np.split(
        inherited_shares("perceptron", False), [5, 35, 40]
    )
    assert elites.all() and hybrids.all() and not strangers.any()
    assert mutants.mean() == pytest.approx(0.3, abs=0.04)


def test_a_classic_generation_that_got_nowhere_starts_afresh_with_three_mutants():
    shares = inherited_shares("classic", True)
    assert shares[:3].min() > 0.5 and not shares[3:].any()


def test_only_scored_individuals_become_parents():
    genomes = np.repeat(np.float32([[0] * 6, [100] * 6]), [4, 36], axis=0)
    bred = Population(SHAPE, BREEDING, genomes, seed=0).tell(np.arange(4.0)[:, None])
    assert np.abs(bred.genomes).max() < 2


def test_a_leader_is_moved_to_the_front_and_not_copied(population):
    led = population.led_by(population.genomes[7])
    assert (led.genomes[0] == population.genomes[7]).all()
    assert len(np.unique(led.genomes, axis=0)) == 40


def test_genes_stay_bounded_without_selection(rng):
    population = Population.founded(SHAPE, breeding(drift=1.5), seed=1)
    for _ in range(200):
        population = population.tell(rng.random((40, 1)))
    assert np.abs(population.genomes).max() == GENE_LIMIT


def test_breeding_finds_a_planted_optimum(population):
    target = np.arange(6)
    for _ in range(150):
        population = population.tell(-((population.genomes - target) ** 2))
    assert population.genomes[0] == pytest.approx(target, abs=0.05)
