from itertools import pairwise

import numpy as np
import pytest

from evolution.compiling import kernel
from evolution.lanes import LANES, empty_rows
from evolution.network import decide, random_genomes


@kernel
def run_network(genome, layers, neurons):
    decide(genome, layers, neurons)


@pytest.mark.parametrize("layers", [(3, 1), (4, 4, 1), (12, 8, 1), (5, 7, 9, 2, 1)])
def test_the_compiled_network_agrees_with_plain_matrices(layers):
    rng = np.random.default_rng(0)
    genome = random_genomes(layers, 1, rng)[0]
    neurons = empty_rows(sum(layers))
    neurons[: layers[0]] = values = rng.normal(size=(layers[0], LANES))
    run_network(genome, np.array(layers), neurons)
    activations = []
    for fan_in, count in pairwise(layers):
        layer, genome = np.split(genome, [count * (1 + fan_in)])
        layer = layer.reshape(count, -1)
        values = np.maximum(layer[:, :1] + layer[:, 1:] @ values, 0)
        activations.append(values)
    assert neurons[layers[0] :] == pytest.approx(np.concatenate(activations), abs=1e-5)
