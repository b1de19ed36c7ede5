"""Runs a linear program in all lanes at once.

Lanes may part ways at a branch. The earliest instruction that any lane waits at runs next, for
those lanes alone, so they tend to meet again.
"""

import numpy as np

from evolution.compiling import inlined
from evolution.lanes import (
    Floats,
    Lanes,
    Mask,
    any_lane,
    floor,
    least,
    least_lane,
    load,
    most,
    spread,
    store,
    where,
)
from records.program import REGISTER_LIMIT, REGISTERS, Instruction, Op, closed

BUDGET = 50
"""The instructions that run in one frame. The next frame goes on from there."""
STATE_ROWS = REGISTERS + 1
"""After the inputs come the registers, and the place of the next instruction."""

_OP, _A, _B_ROW, _B, _C_ROW, _C, _NEXT, _BRANCH = range(8)
_WIDTH = 8
_LITERAL = -1


def assemble(program: list[Instruction], inputs: int) -> list[float]:
    """The code that `run_program` takes. After the last instruction comes the first again."""
    whole, partners = closed(program or [Instruction(Op.NOTHING)])
    code: list[float] = []
    for place, instruction in enumerate(whole):
        op, following, partner = instruction.op, place + 1, partners.get(place, place)
        if op == Op.CLOSE and whole[partner].op == Op.FOR:
            instruction = whole[partner]
        elif op == Op.CLOSE:
            op, following = Op.NOTHING, partner if whole[partner].op == Op.WHILE else following
        _, a, sensor, b, b_is_register, c, c_is_register = instruction
        b_row = sensor if op == Op.SENSE else inputs + b if b_is_register else _LITERAL
        c_row = inputs + c if c_is_register else _LITERAL
        ways = following % len(whole), (partner + 1) % len(whole)
        code += op, inputs + a, b_row, b, c_row, c, *ways
    return code


@inlined
def _argument(code: Floats, at: int, state: Floats) -> Lanes:
    row = int(code[np.uint64(at)])
    return spread(code[np.uint64(at + 1)]) if row == _LITERAL else load(state, row)


@inlined
def _truth(mask: Mask) -> Lanes:
    return where(mask, 1.0, 0.0)


@inlined
def _result(op: int, b: Lanes, c: Lanes) -> Lanes:
    """A number is true if it is above 0. Dividing by 0 gives 0."""
    if op == Op.ADD:
        return b + c
    if op == Op.SUBTRACT:
        return b - c
    if op == Op.MULTIPLY:
        return b * c
    if op == Op.DIVIDE:
        return where((c < 0.0) | (c > 0.0), b / c, 0.0)
    if op == Op.REMAINDER:
        return where((c < 0.0) | (c > 0.0), b - c * floor(b / c), 0.0)
    if op == Op.LESS:
        return _truth(b < c)
    if op == Op.GREATER:
        return _truth(b > c)
    if op == Op.EQUAL:
        return _truth((b <= c) & (b >= c))
    if op == Op.AND:
        return _truth(least(b, c) > 0.0)
    if op == Op.OR:
        return _truth(most(b, c) > 0.0)
    if op == Op.NOT:
        return _truth(b <= 0.0)
    return b


@inlined
def run_program(code: Floats, inputs: int, state: Floats) -> Mask:
    """One frame's budget. True in the lanes that ran a jump."""
    place, left, jumps = load(state, inputs + REGISTERS), spread(BUDGET), spread(0.0)
    while any_lane(left > 0.0):
        waiting = where(left > 0.0, place, 1e9)
        first = least_lane(waiting)
        here, at = waiting <= first, int(first) * _WIDTH
        op, target = int(code[at + _OP]), int(code[at + _A])
        following = spread(code[at + _NEXT])
        b, c = _argument(code, at + _B_ROW, state), _argument(code, at + _C_ROW, state)
        if op == Op.JUMP:
            jumps += _truth(here)
        elif op == Op.IF or op == Op.WHILE:
            following = where(b > c, following, code[at + _BRANCH])
        elif op != Op.NOTHING:
            old = load(state, target)
            new = old + 1.0 if op == Op.CLOSE else _result(op, b, c)
            new = least(most(new, -REGISTER_LIMIT), REGISTER_LIMIT)
            store(state, target, where(here, new, old))
            if op == Op.FOR:
                following = where(new <= c, following, code[at + _BRANCH])
            elif op == Op.CLOSE:
                following = where(new <= c, code[at + _BRANCH], following)
        place, left = where(here, following, place), left - _truth(here)
    store(state, inputs + REGISTERS, place)
    return jumps > 0.0
