"""A network of any feed-forward topology: the controller that NEAT grows.

A genome is the number of nodes, and then for each its bias, the number of its links, and each
link's source and weight. Zeros pad it to the length of the others.
"""

from evolution.compiling import inlined
from evolution.lanes import Floats, Lanes, load, spread, store
from evolution.network import sigmoid
from records.controller import Node

_STEEPNESS = 5.0
"""That of neat-python's sigmoid."""


def genes_of(nodes: tuple[Node, ...]) -> list[float]:
    genes: list[float] = [len(nodes)]
    for node in nodes:
        genes += node.bias, len(node.links), *(part for link in node.links for part in link)
    return genes


def nodes_of(genome: Floats) -> tuple[Node, ...]:
    genes, nodes = iter(genome.tolist()), []
    for _ in range(int(next(genes))):
        bias, count = next(genes), int(next(genes))
        nodes.append(Node(bias=bias, links=tuple((next(genes), next(genes)) for _ in range(count))))
    return tuple(nodes)


@inlined
def run_graph(genome: Floats, inputs: int, neurons: Floats) -> Lanes:
    """The last node's output. `neurons` has a row for each input, and then for each node."""
    gene, output = 1, spread(0.0)
    for node in range(int(genome[0])):
        total, links = spread(genome[gene]), int(genome[gene + 1])
        for link in range(gene + 2, gene + 2 + 2 * links, 2):
            total += load(neurons, int(genome[link])) * genome[link + 1]
        output = sigmoid(total * _STEEPNESS)
        store(neurons, inputs + node, output)
        gene += 2 + 2 * links
    return output
