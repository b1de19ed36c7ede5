"""New genomes: random, crossed and mutated."""

import numpy as np

from evolution import programs
from evolution.lanes import Floats
from evolution.network import random_networks
from records.controller import Shape
from records.method import Breeding

GENE_LIMIT = 16.0
"""Weights that selection does not care about would otherwise drift apart without end."""
_CUTS = {"none": 0, "one-point": 1, "multi-point": 3}


def strangers(count: int, shape: Shape, breeding: Breeding, rng: np.random.Generator) -> Floats:
    if shape.kind == "program":
        return programs.random_programs(len(shape.inputs), count, rng)
    return random_networks(shape, breeding.gene_range, count, rng)


def cross(
    mothers: Floats, fathers: Floats, shape: Shape, breeding: Breeding, rng: np.random.Generator
) -> Floats:
    count = len(mothers)
    if breeding.crossover == "blend":
        return mothers + rng.random((count, 1), np.float32) * (fathers - mothers)
    unit = programs.FIELDS if shape.kind == "program" else 1
    genes = mothers.shape[1] // unit
    if breeding.crossover == "uniform":
        swapped = rng.random((count, genes)) < breeding.swap_rate
    else:
        # A cut in a program's padding would change nothing.
        lengths = np.count_nonzero(mothers[:, ::unit], axis=1) if unit > 1 else genes
        cuts = rng.integers(1, np.maximum(lengths, 2), (_CUTS[breeding.crossover], count))
        swapped = (np.arange(genes) >= cuts[..., None]).sum(axis=0) % 2 == 1
    return np.where(swapped.repeat(unit, axis=1), fathers, mothers)


def mutate(
    genomes: Floats, rate: float, shape: Shape, breeding: Breeding, rng: np.random.Generator
) -> Floats:
    if shape.kind == "program":
        return programs.edited(genomes, len(shape.inputs), rate, rng)
    if breeding.mutation == "redraw":
        others = (2 * rng.random(genomes.shape, np.float32) - 1) * breeding.gene_range
    else:
        smallest, largest = np.log(sorted(breeding.mutation_sizes))
        sizes = np.exp(rng.uniform(smallest, largest, (len(genomes), 1))).astype(np.float32)
        others = genomes + sizes * rng.standard_normal(genomes.shape, np.float32)
    chosen = rng.random(genomes.shape, np.float32) < rate
    return np.where(chosen, others, genomes).clip(-GENE_LIMIT, GENE_LIMIT)
