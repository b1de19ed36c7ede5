"""How each generation of a run did. It is one array, so that even a long one is quick to save."""

import csv
import io
import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

MAX_HISTORY = 20_000

History: TypeAlias = NDArray[np.void]


class Generation(NamedTuple):
    """A figure that is not known is NaN."""

    number: int
    is_live: bool
    best_s: float
    """The best individual's survival. In the twin, its mean over the courses."""
    mean_s: float
    best_pipes: int
    elapsed_s: float
    """Training time since the run began, over all its sittings."""
    expected_pipes_per_death: float = math.nan
    best_fitness: float = math.nan
    mean_fitness: float = math.nan
    steps: int = 0
    """Of living birds in the twin's generations, since the run began."""


ROW = np.dtype(
    [
        (name, {int: "<i8", bool: "?", float: "<f4"}[kind])
        for name, kind in Generation.__annotations__.items()
    ]
)
NO_HISTORY: History = np.empty(0, ROW)


def extended(history: History, generation: Generation) -> History:
    """A full one is thinned out. Live generations are few and dear, so they are the last to go."""
    if len(history) >= MAX_HISTORY:
        numbers = history["number"]
        stride = 2 ** int(2 * np.ptp(numbers) // MAX_HISTORY).bit_length()
        kept = history[history["is_live"] | (numbers % stride == 0)]
        history = kept if len(kept) < MAX_HISTORY else history[::2]
    # NumPy copies rows with fields many times slower than bytes.
    return np.frombuffer(history.tobytes() + np.array([generation], ROW).tobytes(), ROW)


def as_csv(history: History) -> str:
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(Generation._fields)
    for row in history.tolist():
        table.writerow(
            int(cell) if isinstance(cell, int) else "" if math.isnan(cell) else f"{cell:.7g}"
            for cell in row
        )
    return text.getvalue()
