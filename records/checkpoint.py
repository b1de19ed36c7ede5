"""All that a run needs to go on exactly where it stopped."""

import base64
from dataclasses import dataclass
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from records.champion import MAX_WEIGHT, Controller, Count, Shape
from records.files import Document, Record
from records.model import Model

MAX_HISTORY = 400
MIN_POPULATION, MAX_POPULATION = 8, 20_000
_GENE = np.dtype("<f4")


@dataclass(frozen=True)
class Generation:
    number: int
    where: Literal["twin", "live"]
    best_s: float
    """The best individual's survival. In the twin, its mean over the courses."""
    mean_s: float
    best_pipes: int
    elapsed_s: float
    """Training time since the run began, over all its sittings."""
    expected_pipes_per_death: float | None


class Search(Record):
    """How far breeding in the twin of one model has come."""

    model: Model
    first_generation: Count
    best: Controller | None = None
    best_loss: float = 0.0
    expected_pipes_per_death: float | None = None
    mark_loss: float = 0.0
    """The loss at the last check that was a clear step forward."""
    checks_since_mark: Count = 0
    in_final: bool = False
    flawless: bool = False


class Checkpoint(Document):
    KIND = "checkpoint"
    VERSION = 1

    live_only: bool
    seed: Annotated[int, Field(ge=0)]
    generation: Count
    """With the seed, this is the state of every random number generator."""
    elapsed_s: Annotated[float, Field(ge=0)]
    shape: Shape
    search: Search | None
    history: Annotated[tuple[Generation, ...], Field(max_length=MAX_HISTORY)]
    genomes: str
    """Little-endian float32 in base64: exact, and quick enough to write while a bird flies."""

    @staticmethod
    def pack(genomes: NDArray[np.float32]) -> str:
        return base64.b64encode(genomes.astype(_GENE).tobytes()).decode()

    def unpack(self) -> NDArray[np.float32]:
        genes = np.frombuffer(base64.b64decode(self.genomes, validate=True), _GENE)
        return genes.astype(np.float32).reshape(-1, self.shape.genome_size)

    @model_validator(mode="after")
    def _genomes_fit(self) -> Self:
        if len(base64.b64decode(self.genomes)) % (self.shape.genome_size * _GENE.itemsize):
            raise ValueError(f"its genomes must have {self.shape.genome_size} weights each")
        if self.search and self.search.best and self.search.best.shape != self.shape:
            raise ValueError("the best of its search must have the shape of its genomes")
        genomes = self.unpack()
        if not MIN_POPULATION <= len(genomes) <= MAX_POPULATION:
            raise ValueError(f"it must hold {MIN_POPULATION} to {MAX_POPULATION} genomes")
        if not (np.abs(genomes) <= MAX_WEIGHT).all():
            raise ValueError(f"its genomes must hold numbers no larger than {MAX_WEIGHT:g}")
        return self
