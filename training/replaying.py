"""Finds the champion that `replay` was asked for, and fits a copy of it to the game at hand."""

from pathlib import Path

from records.champion import Champion
from records.controller import Program
from records.errors import UserError
from records.model import Model
from training.hand_written import load_program
from training.modelling import same_game, same_pace
from training.playing import is_outdated
from training.progress import Progress
from training.twin_stage import Report, adapt, can_adapt


def file_among(names: tuple[str, ...]) -> Path | None:
    """A run's name has neither a dot nor a folder in it."""
    paths = (Path(name).expanduser() for name in names)
    return next((p for p in paths if p.is_file() or p.suffix or len(p.parts) > 1), None)


def load_file(path: Path) -> Champion | Program:
    return load_program(path) if path.suffix.lower() == ".txt" else Champion.load(path)


def fitted(
    saved: Champion | Program,
    path: Path,
    model: Model,
    progress: Progress,
    *,
    report: Report,
    is_at_home: bool,
) -> Champion:
    """A champion in its own workspace is adapted only if it has grown much worse."""
    if isinstance(saved, Program):
        return Champion(method="written", generation=0, model=model, controller=saved)
    if not same_game(saved.model, model):
        raise UserError(
            f"{path} is the champion of another game.\n"
            "Open that game, or run train to breed one for this game."
        )
    differs = is_outdated(saved, model) if is_at_home else not same_pace(saved.model, model)
    if not (differs and can_adapt(saved)):
        return saved
    progress.stage("Adapting a copy to the speed and the delay here")
    return adapt(saved, model, report=report)
