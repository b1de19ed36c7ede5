"""A feed-forward network of fixed shape: the controller that a genome encodes.

A genome lists the neurons layer by layer, each as its bias and then its weights.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from evolution.compiling import inlined
from evolution.lanes import Floats, Lanes, least, load, most, spread, store
from records.controller import Shape

Indices = NDArray[np.int64]


def random_networks(shape: Shape, reach: float, count: int, rng: np.random.Generator) -> Floats:
    if shape.activation == "sigmoid":
        return rng.uniform(-reach, reach, (count, shape.weight_count)).astype(np.float32)
    parts = []
    for fan_in, neurons in pairwise(shape.layers):
        layer = rng.normal(0, fan_in**-0.5, (count, neurons, 1 + fan_in))
        layer[:, :, 0] *= 0.1  # A large bias makes a network that ignores its inputs.
        parts.append(layer.reshape(count, -1))
    return np.concatenate(parts, axis=1).astype(np.float32)


@inlined
def _gene(genome: Floats, index: int) -> Lanes:
    # An unsigned index spares the test for Python's negative ones.
    return spread(genome[np.uint64(index)])


@inlined
def sigmoid(total: Lanes) -> Lanes:
    """To within 1e-6. A library's exponential would take the lanes one at a time."""
    small = least(most(total, -17.0), 17.0) * (-1 / 32)
    power = 1.0 + small * (1.0 + small * (1 / 2 + small * (1 / 6 + small * (1 / 24))))
    for _ in range(5):
        power *= power
    return 1.0 / (1.0 + power)


@inlined
def _activation(total: Lanes, is_sigmoid: bool) -> Lanes:
    return sigmoid(total) if is_sigmoid else most(total, 0.0)


@inlined
def run_network(genome: Floats, layers: Indices, is_sigmoid: bool, neurons: Floats) -> Lanes:
    """The last neuron's output. `neurons` has a row for each one, and starts with the inputs."""
    gene, first_source, target = 0, 0, layers[0]
    for layer in range(1, len(layers)):
        fan_in, end = layers[layer - 1], target + layers[layer]
        stride = 1 + fan_in
        # Four sums at once share each load, and none has to wait for its own last addition.
        while target + 4 <= end:
            a, b = _gene(genome, gene), _gene(genome, gene + stride)
            c, d = _gene(genome, gene + 2 * stride), _gene(genome, gene + 3 * stride)
            for source in range(fan_in):
                value, weight = load(neurons, first_source + source), gene + 1 + source
                a += value * _gene(genome, weight)
                b += value * _gene(genome, weight + stride)
                c += value * _gene(genome, weight + 2 * stride)
                d += value * _gene(genome, weight + 3 * stride)
            store(neurons, target, _activation(a, is_sigmoid))
            store(neurons, target + 1, _activation(b, is_sigmoid))
            store(neurons, target + 2, _activation(c, is_sigmoid))
            store(neurons, target + 3, _activation(d, is_sigmoid))
            gene, target = gene + 4 * stride, target + 4
        while target < end:
            total = _gene(genome, gene)
            for source in range(fan_in):
                total += load(neurons, first_source + source) * _gene(genome, gene + 1 + source)
            store(neurons, target, _activation(total, is_sigmoid))
            gene, target = gene + stride, target + 1
        first_source += fan_in
    return load(neurons, target - 1)
