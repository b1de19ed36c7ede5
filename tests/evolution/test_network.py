from itertools import pairwise

import numpy as np
import pytest

from evolution.compiling import kernel
from evolution.lanes import LANES, empty_rows
from evolution.network import random_networks, run_network
from records.controller import Shape


@kernel
def run(genome, layers, is_sigmoid, neurons):
    run_network(genome, layers, is_sigmoid, neurons)


@pytest.mark.parametrize("layers", [(3, 1), (4, 4, 1), (12, 8, 1), (5, 7, 9, 2, 1)])
@pytest.mark.parametrize("activation", ["relu", "sigmoid"])
def test_the_compiled_network_agrees_with_plain_matrices(layers, activation):
    rng = np.random.default_rng(0)
    shape = Shape(inputs=("x",) * layers[0], layers=layers, activation=activation)
    genome = random_networks(shape, 4, 1, rng)[0]
    neurons = empty_rows(sum(layers))
    neurons[: layers[0]] = values = rng.normal(size=(layers[0], LANES))
    run(genome, np.array(layers), activation == "sigmoid", neurons)
    activations = []
    for fan_in, count in pairwise(layers):
        layer, genome = np.split(genome, [count * (1 + fan_in)])
        layer = layer.reshape(count, -1)
        totals = layer[:, :1] + layer[:, 1:] @ values
        values = np.maximum(totals, 0) if activation == "relu" else 1 / (1 + np.exp(-totals))
        activations.append(values)
    assert neurons[layers[0] :] == pytest.approx(np.concatenate(activations), abs=1e-5)
