"""Reads a linear program that a person has written."""

from pathlib import Path

from records.controller import Program
from records.errors import UserError
from records.files import read_limited
from records.program import MAX_INSTRUCTIONS, parse
from twin.inputs import INPUT_NAMES


def load_program(path: Path) -> Program:
    """One instruction a line. Anything after a # is a comment, and any input is a sensor."""
    try:
        text = read_limited(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text.\nSave it as UTF-8.") from error
    lines = []
    for number, line in enumerate(text.splitlines(), 1):
        if code := line.partition("#")[0].strip():
            try:
                lines.append(parse(code, INPUT_NAMES))
            except ValueError as error:
                raise UserError(f"{path}, line {number}: {error}.") from error
        if len(lines) > MAX_INSTRUCTIONS:
            break
    if not 0 < len(lines) <= MAX_INSTRUCTIONS:
        raise UserError(f"{path} must hold from 1 to {MAX_INSTRUCTIONS} instructions.")
    sensors = tuple(INPUT_NAMES[sensor] for sensor in sorted({each.sensor for each in lines}))
    return Program(
        kind="program", inputs=sensors, lines=tuple(each.text(INPUT_NAMES) for each in lines)
    )
