"""A feed-forward network of fixed shape: the controller that a genome encodes.

A genome lists the neurons layer by layer, each as its bias and then its weights.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from evolution.compiling import inlined
from evolution.lanes import Floats, Lanes, least, load, most, spread, store

Indices = NDArray[np.int64]


def random_genomes(layers: Sequence[int], count: int, rng: np.random.Generator) -> Floats:
    """Small biases, because a large one makes a network that ignores its inputs."""
    parts = []
    for fan_in, neurons in pairwise(layers):
        layer = rng.normal(0, fan_in**-0.5, (count, neurons, 1 + fan_in))
        layer[:, :, 0] *= 0.1
        parts.append(layer.reshape(count, -1))
    return np.concatenate(parts, axis=1).astype(np.float32)


@inlined
def decide(genome: Floats, layers: Indices, neurons: Floats) -> Lanes:
    """The last neuron's sum. `neurons` has a row for each one, and starts with the inputs."""
    gene, first_source, target = 0, 0, layers[0]
    total = spread(0.0)
    for layer in range(1, len(layers)):
        fan_in = layers[layer - 1]
        for _ in range(layers[layer]):
            total = spread(genome[np.uint64(gene)])
            for source in range(fan_in):
                # An unsigned index spares the test for Python's negative ones.
                weight = genome[np.uint64(gene + 1 + source)]
                total += load(neurons, first_source + source) * weight
            store(neurons, target, least(most(total, -1.0), 1.0))
            gene += 1 + fan_in
            target += 1
        first_source += fan_in
    return total
