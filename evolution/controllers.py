"""One compiled form for every kind of controller, and the link from genomes to saved ones."""

import numpy as np

from evolution.compiling import inlined
from evolution.graph import genes_of, nodes_of, run_graph
from evolution.interpreter import STATE_ROWS, assemble, run_program
from evolution.lanes import Floats, Mask, empty_rows
from evolution.network import Indices, run_network
from evolution.programs import instructions_of, tidied
from records.controller import Controller, Graph, Network, Program, Shape

RELU, SIGMOID, GRAPH, PROGRAM = range(4)
_FORMS = {"relu": RELU, "sigmoid": SIGMOID, "graph": GRAPH, "program": PROGRAM}


def genome_of(controller: Controller) -> Floats:
    match controller:
        case Network():
            return np.array(controller.weights, np.float32)
        case Graph():
            return np.array(genes_of(controller.nodes), np.float32)
        case Program():
            return np.array(controller.instructions, np.float32).ravel()


def controller_of(shape: Shape, genome: Floats) -> Controller:
    match shape.kind:
        case "network":
            return Network(**dict(shape), weights=genome.tolist())
        case "graph":
            return Graph(**dict(shape), nodes=nodes_of(genome))
        case "program":
            program = instructions_of(genome, len(shape.inputs))
            lines = tuple(each.text(shape.inputs) for each in program)
            return Program(**dict(shape), lines=lines or ("close",))


def code_of(shape: Shape, genomes: Floats) -> Floats:
    """For each genome, what `decide` runs."""
    if shape.kind == "program":
        return assemble(tidied(genomes, len(shape.inputs)), len(shape.inputs))
    if shape.kind == "network" and genomes.shape[1:] != (shape.weight_count,):
        raise ValueError(f"Genomes of {shape.weight_count} weights expected, not {genomes.shape}.")
    return np.array(genomes, np.float32, order="C")


def machine_for(shape: Shape, code: Floats) -> tuple[int, Indices, Floats]:
    """The form, layers and empty state with which `decide` can run any row of the code."""
    inputs = len(shape.inputs)
    if shape.kind == "network":
        form, layers = _FORMS[shape.activation], shape.layers
    else:
        rows = STATE_ROWS if shape.kind == "program" else int(code[:, 0].max())
        form, layers = _FORMS[shape.kind], (inputs, rows)
    return form, np.array(layers, np.int64), empty_rows(sum(layers))


@inlined
def decide(code: Floats, form: int, layers: Indices, state: Floats, asked: Mask) -> Mask:
    """`state` starts with the inputs. Its other rows are 0 when a flight begins.

    The answer means nothing in a lane that is not asked.
    """
    if form == PROGRAM:
        return run_program(code, layers[0], state, asked)
    if form == GRAPH:
        return run_graph(code, layers[0], state) > 0.5
    if form == SIGMOID:
        return run_network(code, layers, True, state) > 0.5
    return run_network(code, layers, False, state) > 0.0
