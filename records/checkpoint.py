"""All that a run needs to go on exactly where it stopped."""

import base64
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from records.controller import MAX_WEIGHT, Controller, Shape
from records.files import Count, Document, Record
from records.history import MAX_HISTORY, ROW, Generation, History
from records.lineage import Lineage
from records.method import Method
from records.model import Model
from records.program import Instruction

_GENE = np.dtype("<f4")


def pack(array: NDArray[Any]) -> str:
    """Little-endian bytes in base64: exact, and quick enough to write while a bird flies."""
    return base64.b64encode(
        array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
    ).decode()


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
    VERSION = 2

    live_only: bool
    seed: Annotated[int, Field(ge=0)]
    generation: Count
    """With the seed, this is the state of every random number generator."""
    elapsed_s: Annotated[float, Field(ge=0)]
    method: Method
    search: Search | None
    history: str
    genomes: str = ""
    lineage: Lineage | None = None
    """Graphs have this in place of genomes."""

    def unpack_genomes(self) -> NDArray[np.float32]:
        genes = np.frombuffer(base64.b64decode(self.genomes, validate=True), _GENE)
        return genes.astype(np.float32).reshape(self.method.breeding.size, -1)

    def unpack_history(self) -> History:
        return np.frombuffer(base64.b64decode(self.history, validate=True), ROW)

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        shape, size = self.method.shape, self.method.breeding.size
        if self.search and self.search.best and self.search.best.shape != shape:
            raise ValueError("the best of its search must have the shape of its method")
        if len(self.unpack_history()) > MAX_HISTORY:
            raise ValueError(f"its history may hold at most {MAX_HISTORY} generations")
        if shape.kind == "graph":
            if self.lineage is None or len(self.lineage.individuals) != size:
                raise ValueError(f"its lineage must hold {size} individuals")
            self.lineage.check(len(shape.inputs))
            return self
        genes, spare = divmod(len(base64.b64decode(self.genomes)), size * _GENE.itemsize)
        if shape.kind == "program":
            spare += genes % len(Instruction._fields)
        if spare or not genes or (shape.kind == "network" and genes != shape.weight_count):
            raise ValueError(f"it must hold {size} genomes of its method's shape")
        if not (np.abs(self.unpack_genomes()) <= MAX_WEIGHT).all():
            raise ValueError(f"its genomes must hold numbers no larger than {MAX_WEIGHT:g}")
        return self

    @classmethod
    def upgraded(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """Version 1 listed its history, and had two methods, of which it saved only the shape."""
        rows = [
            Generation(
                row["number"],
                row["where"] == "live",
                *(row[name] for name in ("best_s", "mean_s", "best_pipes", "elapsed_s")),
            )._replace(expected_pipes_per_death=row["expected_pipes_per_death"])
            for row in fields["history"]
        ]
        shape = Shape.model_validate(fields.pop("shape"))
        size = len(base64.b64decode(fields["genomes"])) // _GENE.itemsize // shape.weight_count
        method = {"shape": shape, **_METHODS_OF_VERSION_1[fields["live_only"]]}
        method["breeding"] = method["breeding"] | {"size": size}
        return fields | {"method": method, "history": pack(np.array(rows, ROW))}  # None is NaN.


_METHODS_OF_VERSION_1: dict[bool, dict[str, Any]] = {
    False: {
        "name": "forecast",
        "breeding": {"elites": 6, "tournament_share": 0.3, "crossover": "blend"}
        | {"drift": 0.45, "mutation_rate": 0.3, "mutation_sizes": (0.02, 0.3)},
        "rewards": {"near_misses": -1, "deaths": -3, "earliness": -6},
        "live_rewards": {"seconds": 1},
        "thorough": True,
    },
    True: {
        "name": "forecast-live",
        "breeding": {"elites": 1, "tournament": 3, "tournament_share": 0.2}
        | {"crossover": "blend", "mutation_rate": 0.5, "mutation_sizes": (0.1, 0.6)}
        | {"stuck_stranger_share": 0.5},
        "rewards": {"seconds": 1},
        "promising": (1, 3),
    },
}
