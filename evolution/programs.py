"""Linear programs as genomes: random ones, their mutations, and which of their code is dead.

A genome is the fields of its instructions in a row. Those that do nothing are its padding.
"""

import numpy as np
from numpy.typing import NDArray

from evolution.lanes import Floats
from records.program import FORMS, OPENERS, REGISTERS, Instruction, Op, partners_of

FIELDS = len(Instruction._fields)
SHORTEST, LONGEST_AT_FIRST, LONGEST = 4, 24, 64

_INSERT, _DELETE, _SWAP, _REDRAW = range(4)
_ARGUMENTS = (slice(1, 2), slice(2, 3), slice(3, 5), slice(5, 7))
_ODDS = np.array([{Op.SENSE: 6, Op.IF: 3, Op.CLOSE: 3, Op.JUMP: 2}.get(op, 1) for op in FORMS])
_OPS = np.repeat(list(FORMS), _ODDS)
_NEXT_REGISTER_CHANCE = 0.7
"""Low registers are drawn more often, or one instruction would seldom read what another wrote."""
_LITERAL_SHARE = 0.3


def tidied(genomes: Floats, inputs: int) -> Floats:
    """[genome, place, field], with the padding last. Any finite numbers make a valid program."""
    rows = genomes.reshape(len(genomes), -1, FIELDS)
    op, a, sensor, b, b_is_register, c, c_is_register = np.moveaxis(rows, -1, 0)

    def index(values: Floats, count: int) -> NDArray[np.int64]:
        return values.astype(np.int64) % count

    columns = [index(op, len(Op)), index(a, REGISTERS), index(sensor, inputs)]
    for value, is_register in ((b, b_is_register != 0), (c, c_is_register != 0)):
        columns += np.where(is_register, index(value, REGISTERS), value), is_register
    order = np.argsort(columns[0] == Op.NOTHING, axis=1, kind="stable")
    return np.stack(columns, axis=-1, dtype=np.float32)[np.arange(len(rows))[:, None], order]


def instructions_of(genome: Floats, inputs: int) -> list[Instruction]:
    rows = _rows(tidied(genome[None], inputs)).tolist()
    return [
        Instruction(int(op), int(a), int(sensor), b, bool(b_is_register), c, bool(c_is_register))
        for op, a, sensor, b, b_is_register, c, c_is_register in rows
    ]


def random_programs(inputs: int, count: int, rng: np.random.Generator) -> Floats:
    programs = _random_rows(inputs, count * LONGEST, rng).reshape(count, LONGEST, FIELDS)
    lengths = rng.integers(SHORTEST, LONGEST_AT_FIRST + 1, (count, 1))
    programs[np.arange(LONGEST) >= lengths] = 0
    return programs.reshape(count, LONGEST * FIELDS)


def edited(genomes: Floats, inputs: int, rate: float, rng: np.random.Generator) -> Floats:
    """At each instruction, with the chance `rate`: insert, delete, swap or redraw an argument."""
    programs = genomes.reshape(len(genomes), genomes.shape[1] // FIELDS, FIELDS).copy()
    counts = rng.binomial(np.count_nonzero(programs[..., 0], axis=1), rate)
    fresh = iter(_random_rows(inputs, int(counts.sum()), rng))
    dice = iter(rng.integers(2**30, size=(counts.sum(), 3)).tolist())
    for program, count in zip(programs, counts.tolist(), strict=True):
        if not count:
            continue
        rows = list(_rows(program))
        for _ in range(count):
            row, (edit, place, argument) = next(fresh), next(dice)
            edit, part = edit % 4, _ARGUMENTS[argument % len(_ARGUMENTS)]
            if edit == _INSERT and len(rows) < len(program):
                rows.insert(place % (len(rows) + 1), row)
            elif edit == _DELETE and len(rows) > SHORTEST:
                del rows[place % len(rows)]
            elif edit == _SWAP:
                rows[place % len(rows)] = row
            elif edit == _REDRAW:
                rows[place % len(rows)][part] = row[part]
        program[: len(rows)], program[len(rows) :] = rows, 0
    return programs.reshape(genomes.shape)


def _rows(genome: Floats) -> Floats:
    rows = genome.reshape(-1, FIELDS)
    present: Floats = rows[rows[:, 0] != 0]
    return present


def _random_rows(inputs: int, count: int, rng: np.random.Generator) -> Floats:
    a, *registers = (rng.geometric(1 - _NEXT_REGISTER_CHANCE, (3, count)) - 1) % REGISTERS
    columns = [rng.choice(_OPS, count), a, rng.integers(inputs, size=count)]
    for register in registers:
        whole, fraction = rng.integers(11, size=count), rng.uniform(-1, 1, count).round(2)
        literal = np.where(rng.random(count) < 0.3, whole, fraction)
        is_register = rng.random(count) > _LITERAL_SHARE
        columns += np.where(is_register, register, literal), is_register
    return np.column_stack(columns).astype(np.float32)


def listing(program: list[Instruction], sensors: tuple[str, ...]) -> list[tuple[str, bool]]:
    """Each line, indented, and whether it is dead: it uses up time, and changes nothing else."""
    partners = partners_of([each.op for each in program])
    whole = program + [Instruction(Op.CLOSE)] * (len(partners) - len(program))
    alive, lines, depth = _living(whole, partners), [], 0
    for place, instruction in enumerate(whole):
        depth -= partners[place] < place
        lines.append(("  " * depth + instruction.text(sensors), place not in alive))
        depth += instruction.op in OPENERS
    return lines


def _living(program: list[Instruction], partners: list[int]) -> set[int]:
    """Jumps, loops (which can hold a program up), and all that these may depend on."""
    alive = {p for p, each in enumerate(program) if each.op in (Op.JUMP, Op.WHILE, Op.FOR)}
    while True:
        read = {register for place in alive for register in _reads(program[place])}
        found = alive | {partners[place] for place in alive}
        for place, each in enumerate(program):
            writes = "{a}" in FORMS[Op(each.op)] and each.a in read
            if writes or (each.op == Op.IF and alive & set(range(place, partners[place]))):
                found.add(place)
        if found == alive:
            return alive
        alive = found


def _reads(each: Instruction) -> set[float]:
    form = FORMS[Op(each.op)]
    uses = (
        (each.a, each.op == Op.FOR),
        (each.b, each.b_is_register and "{b}" in form),
        (each.c, each.c_is_register and "{c}" in form),
    )
    return {register for register, is_read in uses if is_read}
