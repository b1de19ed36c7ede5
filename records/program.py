"""The instructions of a linear program, and the text that people read and write them in."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

REGISTERS = 24
REGISTER_LIMIT = 2.0**31
MAX_INSTRUCTIONS = 256
_LONGEST_LINE = 200


class Op(IntEnum):
    NOTHING = 0
    ADD = 1
    SUBTRACT = 2
    MULTIPLY = 3
    DIVIDE = 4
    REMAINDER = 5
    LESS = 6
    GREATER = 7
    EQUAL = 8
    AND = 9
    OR = 10
    NOT = 11
    ASSIGN = 12
    SENSE = 13
    IF = 14
    WHILE = 15
    FOR = 16
    CLOSE = 17
    JUMP = 18


FORMS = {
    Op.ADD: "{a} = {b} + {c}",
    Op.SUBTRACT: "{a} = {b} - {c}",
    Op.MULTIPLY: "{a} = {b} * {c}",
    Op.DIVIDE: "{a} = {b} / {c}",
    Op.REMAINDER: "{a} = {b} % {c}",
    Op.LESS: "{a} = {b} < {c}",
    Op.GREATER: "{a} = {b} > {c}",
    Op.EQUAL: "{a} = {b} == {c}",
    Op.AND: "{a} = {b} and {c}",
    Op.OR: "{a} = {b} or {c}",
    Op.NOT: "{a} = not {b}",
    Op.ASSIGN: "{a} = {b}",
    Op.SENSE: "{a} = {sensor}",
    Op.IF: "if {b} > {c}",
    Op.WHILE: "while {b} > {c}",
    Op.FOR: "for {a} = {b} to {c}",
    Op.CLOSE: "close",
    Op.JUMP: "jump",
}
OPENERS = (Op.IF, Op.WHILE, Op.FOR)

_ARGUMENT = r"r[0-9]+|-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_PARTS = {"{a}": "r[0-9]+", "{b}": _ARGUMENT, "{c}": _ARGUMENT, "{sensor}": "[a-z_][a-z_0-9]*"}
_PATTERNS = {
    op: r"\s*".join(
        f"(?P<{word[1:-1]}>{_PARTS[word]})" if word in _PARTS else re.escape(word)
        for word in form.split()
    )
    for op, form in FORMS.items()
}


class Instruction(NamedTuple):
    op: int
    a: int = 0
    """The register that it writes."""
    sensor: int = 0
    b: float = 0.0
    b_is_register: bool = False
    c: float = 0.0
    c_is_register: bool = False

    def text(self, sensors: Sequence[str]) -> str:
        b, c = (
            f"r{value:.0f}" if is_register else f"{value:.7g}"
            for value, is_register in (self[3:5], self[5:7])
        )
        return FORMS[Op(self.op)].format(a=f"r{self.a}", b=b, c=c, sensor=sensors[self.sensor])


def parse(line: str, sensors: Sequence[str]) -> Instruction:
    """Raises a ValueError that says what is wrong with the line."""
    if len(line) > _LONGEST_LINE:
        raise ValueError(f"an instruction may have at most {_LONGEST_LINE} characters")
    text = line.strip().removesuffix(":").strip().lower()
    if test := re.fullmatch(rf"(if|while)\s+({_ARGUMENT})(?:\s*<\s*({_ARGUMENT}))?", text):
        word, left, right = test.groups()
        text = f"{word} {left} > 0" if right is None else f"{word} {right} > {left}"
    for op, pattern in _PATTERNS.items():
        if match := re.fullmatch(pattern, text):
            parts = match.groupdict()
            if (sensor := parts.get("sensor", sensors[0])) not in sensors:
                raise ValueError(f"{sensor!r} is none of the sensors {', '.join(sensors)}")
            a, b, c = (_argument(parts.get(name, "0")) for name in "abc")
            return Instruction(op, int(a[0]), sensors.index(sensor), *b, *c)
    raise ValueError(f"{line.strip()!r} is not an instruction")


def _argument(word: str) -> tuple[float, bool]:
    value = float(word.removeprefix("r"))
    if word.startswith("r") and value >= REGISTERS:
        raise ValueError(f"{word} is none of the registers r0 to r{REGISTERS - 1}")
    if abs(value) > REGISTER_LIMIT:
        raise ValueError(f"{word} is beyond the limit of {REGISTER_LIMIT:.0f}")
    return value, word.startswith("r")


def partners_of(ops: Sequence[int]) -> list[int]:
    """For each end of a block the place of its other end, and for all else its own place.

    The list goes on past the program by the closes that are missing.
    """
    partners, close = list(range(len(ops))), Op.CLOSE
    open_places: list[int] = []
    for place, op in enumerate(ops):
        if op in OPENERS:
            open_places.append(place)
        elif op == close and open_places:
            partners[place] = open_places.pop()
            partners[partners[place]] = place
    for place in reversed(open_places):
        partners[place] = len(partners)
        partners.append(place)
    return partners
