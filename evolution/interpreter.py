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
    padded,
    spread,
    store,
    where,
)
from records.program import REGISTER_LIMIT, REGISTERS, Op, partners_of

BUDGET = 50
"""The instructions that run in one frame. The next frame goes on from there."""
STATE_ROWS = REGISTERS + 1
"""After the inputs come the registers, and the place of the next instruction."""

_OP, _A, _B_ROW, _B, _C_ROW, _C, _NEXT, _BRANCH = range(8)
_WIDTH = 8
_LITERAL = -1


def assemble(programs: Floats, inputs: int) -> Floats:
    """From tidied programs to the code that `run_program` takes. Each one goes round and round."""
    counts = np.count_nonzero(programs[..., 0], axis=1)
    ops = programs[..., 0].astype(int).tolist()
    blocks = [partners_of(each[:count]) or [0] for each, count in zip(ops, counts, strict=True)]
    lengths, partner = np.array([[len(each)] for each in blocks]), padded(blocks).astype(int)
    who, place = np.indices(partner.shape)
    # A close repeats the arguments of the instruction that opened its block.
    rows = programs[who, np.minimum(place, partner)]
    op, a, sensor, b, b_is_register, c, c_is_register = np.moveaxis(rows, -1, 0)
    closes = partner < place
    following = np.where(closes & (op == Op.WHILE), partner, place + 1)
    b_row = np.where(op == Op.SENSE, sensor, np.where(b_is_register, inputs + b, _LITERAL))
    c_row = np.where(c_is_register, inputs + c, _LITERAL)
    op = np.select([closes & (op == Op.FOR), closes | (op == Op.CLOSE)], [Op.CLOSE, Op.NOTHING], op)
    columns = op, inputs + a, b_row, b, c_row, c, following % lengths, (partner + 1) % lengths
    return np.stack(columns, axis=-1, dtype=np.float32).reshape(len(programs), -1)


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
def run_program(code: Floats, inputs: int, state: Floats, asked: Mask) -> Mask:
    """One frame's budget, in the lanes that are asked. True in those that ran a jump."""
    place, left, jumps = load(state, inputs + REGISTERS), where(asked, BUDGET, 0.0), spread(0.0)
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
