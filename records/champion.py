"""`best.json`: the best controller so far, the model that it was bred for, and its evidence."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from records.files import Document, Record
from records.model import Model

MAX_LAYERS = 8
MAX_WEIGHT = 1e6
MAX_NEURONS_IN_LAYER = 128

Count = Annotated[int, Field(ge=0, le=10**15)]
Name = Annotated[str, Field(min_length=1, max_length=64)]
Width = Annotated[int, Field(ge=1, le=MAX_NEURONS_IN_LAYER)]


class Shape(Record):
    """What the individuals of one population have in common."""

    kind: Literal["network"] = "network"
    inputs: tuple[Name, ...]
    layers: Annotated[tuple[Width, ...], Field(min_length=2, max_length=MAX_LAYERS)]
    """Neurons in each layer, from the inputs to the one output."""

    @property
    def genome_size(self) -> int:
        return sum((1 + fan_in) * neurons for fan_in, neurons in pairwise(self.layers))

    @model_validator(mode="after")
    def _layers_fit(self) -> Self:
        if self.layers[0] != len(self.inputs) or self.layers[-1] != 1:
            raise ValueError(f"layers must start with the {len(self.inputs)} inputs and end with 1")
        return self


class Controller(Shape):
    weights: tuple[Annotated[float, Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT)], ...]
    """Neuron by neuron: its bias, then a weight for each neuron of the layer before."""

    @property
    def shape(self) -> Shape:
        return Shape(inputs=self.inputs, layers=self.layers)

    @model_validator(mode="after")
    def _weights_fit(self) -> Self:
        if len(self.weights) != self.genome_size:
            raise ValueError(f"its layers need {self.genome_size} weights, not {len(self.weights)}")
        return self


class Evidence(Record):
    expected_pipes_per_death: Annotated[float, Field(ge=0)] | None = None
    """In the twin, on unseen courses. None if the controller never flew there."""
    live_pipes: Count = 0
    live_deaths: Count = 0
    live_s: Annotated[float, Field(ge=0)] = 0.0


class Champion(Document):
    KIND = "champion"
    VERSION = 1

    method: Name
    generation: Count
    evidence: Evidence = Evidence()
    model: Model
    controller: Controller
