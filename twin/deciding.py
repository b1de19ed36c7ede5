"""Hands a controller its inputs, and asks it whether to flap."""

from typing import Any, TypeAlias

import numpy as np

from evolution.compiling import inlined
from evolution.controllers import decide, machine_for
from evolution.lanes import Floats, Lanes, Mask, empty_rows, load, most, spread, store
from evolution.network import Indices
from records.controller import Shape
from records.errors import UserError
from twin.belief import Belief
from twin.inputs import FORECAST_NAMES, INPUT_NAMES, RAW_NAMES, View, forecast, raw
from twin.rules import Rules

Wiring: TypeAlias = tuple[tuple[bool, bool, bool], Indices, Floats, int, Indices, Floats]
"""A plain tuple, which numba accepts many times faster than a named one. The state comes last."""

_FIRST_RAW = len(FORECAST_NAMES)


def check_inputs(names: tuple[str, ...]) -> None:
    for name in names:
        if name not in INPUT_NAMES:
            raise UserError(
                f"There is no input called {name!r}. If a newer Flapbot has it, update this one.\n"
                f"The inputs are {', '.join(INPUT_NAMES)}."
            )


def wiring_of(shape: Shape, code: Floats) -> Wiring:
    """What `wants_flap` needs to run any row of the code. One thread may use it at a time."""
    check_inputs(shape.inputs)
    chosen, names = np.array([INPUT_NAMES.index(name) for name in shape.inputs]), set(shape.inputs)
    switches = bool(names & set(FORECAST_NAMES)), bool(names & set(RAW_NAMES)), shape.normalised
    return switches, chosen, empty_rows(len(INPUT_NAMES)), *machine_for(shape, code)


@inlined
def forget(wiring: Wiring) -> None:
    state = wiring[-1]
    for row in range(len(state)):
        store(state, row, 0.0)


@inlined
def _store_all(rows: Floats, row: int, values: Any) -> None:
    for value in values:
        store(rows, row, value)
        row += 1


@inlined
def _normalise(rows: Floats, count: int) -> None:
    total = spread(1e-9)
    for row in range(count):
        total += most(load(rows, row), 0.0 - load(rows, row))
    for row in range(count):
        store(rows, row, load(rows, row) / total)


@inlined
def wants_flap(
    rules: Rules,
    belief: Belief,
    seen_y: Lanes,
    view: View,
    code: Floats,
    wiring: Wiring,
    alive: Mask,
) -> Mask:
    """The controller's decision, subject to the repeat limit alone."""
    (uses_forecast, uses_raw, normalised), chosen, all_inputs, form, layers, state = wiring
    if uses_forecast:
        _store_all(all_inputs, 0, forecast(rules, belief, view))
    if uses_raw:
        _store_all(all_inputs, _FIRST_RAW, raw(rules, belief, seen_y, view))
    for row in range(len(chosen)):
        store(state, row, load(all_inputs, chosen[row]))
    if normalised:
        _normalise(state, len(chosen))
    return decide(code, form, layers, state, alive) & (belief.since_press_s >= rules.repeat_s)
