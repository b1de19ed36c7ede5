"""The three kinds of controller, as they are saved."""

from itertools import pairwise
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field, model_validator

from records.files import Name, Record
from records.program import MAX_INSTRUCTIONS, Instruction, parse

MAX_INPUTS = 64
MAX_LAYERS = 8
MAX_NEURONS_IN_LAYER = 512
MAX_NODES = 1024
MAX_WEIGHT = 1e6

Weight = Annotated[float, Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]
Width = Annotated[int, Field(ge=1, le=MAX_NEURONS_IN_LAYER)]


class Shape(Record):
    """What the individuals of one population have in common."""

    kind: Literal["network", "graph", "program"] = "network"
    inputs: Annotated[tuple[Name, ...], Field(min_length=1, max_length=MAX_INPUTS)]
    normalised: bool = False
    """Whether each input is divided by the sum of the magnitudes of all."""
    layers: Annotated[tuple[Width, ...], Field(max_length=MAX_LAYERS)] = ()
    """A network's neurons in each layer, from the inputs to the one output."""
    activation: Literal["relu", "sigmoid"] = "relu"
    """A network's."""

    @property
    def shape(self) -> "Shape":
        return Shape(**{name: getattr(self, name) for name in Shape.model_fields})

    @property
    def weight_count(self) -> int:
        return sum((1 + fan_in) * neurons for fan_in, neurons in pairwise(self.layers))

    @model_validator(mode="after")
    def _layers_fit(self) -> Self:
        ends = self.layers[:1] + self.layers[1:][-1:]
        if self.kind == "network" and ends != (len(self.inputs), 1):
            raise ValueError(f"layers must start with the {len(self.inputs)} inputs and end with 1")
        return self


class Network(Shape):
    kind: Literal["network"] = "network"
    weights: tuple[Weight, ...]
    """Neuron by neuron: its bias, then a weight for each neuron of the layer before."""

    @model_validator(mode="after")
    def _weights_fit(self) -> Self:
        if len(self.weights) != self.weight_count:
            raise ValueError(
                f"its layers need {self.weight_count} weights, not {len(self.weights)}"
            )
        return self


class Node(Record):
    bias: Weight
    links: tuple[tuple[Annotated[int, Field(ge=0)], Weight], ...]
    """Each a source and a weight. Sources count the inputs first, and then the nodes."""


class Graph(Shape):
    kind: Literal["graph"] = "graph"
    nodes: Annotated[tuple[Node, ...], Field(min_length=1, max_length=MAX_NODES)]
    """The last is the output."""

    @model_validator(mode="after")
    def _links_lead_forward(self) -> Self:
        for number, node in enumerate(self.nodes, len(self.inputs)):
            if any(source >= number for source, _ in node.links):
                raise ValueError("a node's links must come from inputs and earlier nodes")
        return self


class Program(Shape):
    kind: Literal["program"] = "program"
    lines: Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_INSTRUCTIONS)]

    @property
    def instructions(self) -> list[Instruction]:
        return [parse(line, self.inputs) for line in self.lines]

    @model_validator(mode="after")
    def _lines_parse(self) -> Self:
        _ = self.instructions
        return self


Controller: TypeAlias = Annotated[Network | Graph | Program, Field(discriminator="kind")]
