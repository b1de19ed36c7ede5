"""Versioned JSON files, written atomically and checked when read."""

import json
import os
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from records.errors import UserError

MAX_FILE_BYTES = 32 * 2**20

Count = Annotated[int, Field(ge=0, le=10**15)]
Name = Annotated[str, Field(min_length=1, max_length=64)]


def write_atomically(path: Path, content: bytes) -> None:
    """A kill or a full disk leaves the old file whole."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        if draft.is_file():
            draft.unlink()
        raise UserError(
            f"Cannot write {path}: {error.strerror}. Free some space, or choose another --dir."
        ) from error


def read_limited(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    if len(content) > MAX_FILE_BYTES:
        raise UserError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
    return content


def numbered(folder: Path, suffix: str = "") -> list[Path]:
    """The entries that are named by a number, in its order."""
    paths = (p for p in folder.glob("*") if p.suffix == suffix and p.stem.isdecimal())
    return sorted(paths, key=lambda path: int(path.stem))


def first_problem(error: ValidationError, whole: str) -> str:
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"])) or whole
    return f"{place}: {first['msg'].removeprefix('Value error, ')}"


class Record(BaseModel):
    """Part of a file. A misspelt field or a number that is not finite is refused."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Document(Record):
    """A whole file, which starts with its kind and format version."""

    KIND: ClassVar[str]
    VERSION: ClassVar[int]

    def save(self, path: Path) -> None:
        fields = {"kind": self.KIND, "version": self.VERSION, **self.model_dump(mode="json")}
        lines = (f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in fields.items())
        write_atomically(path, ("{\n" + ",\n".join(lines) + "\n}\n").encode())

    @classmethod
    def upgraded(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """The fields of an earlier version, as this one has them."""
        return fields

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            fields = json.loads(read_limited(path))
        except (ValueError, RecursionError) as error:
            raise UserError(f"{path} is cut off or is not JSON: {error}.") from error
        if not isinstance(fields, dict) or fields.pop("kind", None) != cls.KIND:
            raise UserError(f'{path} is not a {cls.KIND} file: its "kind" must be "{cls.KIND}".')
        version = fields.pop("version", None)
        # In quotes it is as good as any other number in the file.
        number = next((n for n in range(1, cls.VERSION + 1) if version in (n, str(n))), None)
        if number is None:
            raise UserError(
                f"{path} has format version {version!r}, and this Flapbot reads up to version "
                f"{cls.VERSION}. If a newer Flapbot wrote it, update this one."
            )
        try:
            fields = fields if number == cls.VERSION else cls.upgraded(fields)
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
            raise UserError(f"{path} is not a whole {cls.KIND} of version {version}.") from error
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise UserError(f"{path} has a wrong {first_problem(error, cls.KIND)}.") from error
