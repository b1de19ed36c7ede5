"""Runs any controller's compiled form on inputs of a test's choice."""

from evolution.compiling import kernel
from evolution.controllers import code_of, decide, genome_of, machine_for
from evolution.lanes import empty_rows, spread, store, where


@kernel
def _frame(code, form, layers, state, flaps):
    store(flaps, 0, where(decide(code, form, layers, state, spread(1.0) > 0.0), 1.0, 0.0))


def run_frames(controller, inputs, frames=1):
    """`inputs` is [input, lane]. Returns the rows after the inputs, and each frame's flaps."""
    code, flaps, history = code_of(controller, genome_of(controller)[None]), empty_rows(1), []
    form, layers, state = machine_for(controller, code)
    state[: len(controller.inputs)] = inputs
    for _ in range(frames):
        _frame(code[0], form, layers, state, flaps)
        history.append(flaps[0] > 0)
    return state[len(controller.inputs) :], history
