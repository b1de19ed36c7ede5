"""Where the neurons of a network or a graph go in a drawing, and what joins them."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from records.controller import Graph, Network

_MOST_LINKS = 400


class Diagram(NamedTuple):
    places: list[tuple[float, float]]
    """For each row of the controller's state, `x` and `y` from 0 to 1."""
    links: list[tuple[int, int, float]]
    """Source, target and weight, where the largest is 1 or -1. The strongest come last."""


def diagram_of(controller: Network | Graph) -> Diagram:
    depths, links = [0] * len(controller.inputs), []
    if isinstance(controller, Network):
        genes = iter(controller.weights)
        for depth, (fan_in, neurons) in enumerate(pairwise(controller.layers), 1):
            sources = range(len(depths) - fan_in, len(depths))
            for _ in range(neurons):
                next(genes)  # The bias.
                links += [(source, len(depths), next(genes)) for source in sources]
                depths.append(depth)
    else:
        for node in controller.nodes:
            links += [(source, len(depths), weight) for source, weight in node.links]
            depths.append(1 + max((depths[source] for source, _ in node.links), default=0))
    sizes, placed, places = Counter(depths), Counter[int](), []
    for depth in depths:
        places.append((depth / max(depths), (placed[depth] + 0.5) / sizes[depth]))
        placed[depth] += 1
    links = sorted(links, key=lambda link: abs(link[2]))[-_MOST_LINKS:]
    largest = max((abs(weight) for *_, weight in links), default=0) or 1
    return Diagram(places, [(source, target, weight / largest) for source, target, weight in links])
