"""A workspace: the folder with one game's calibration, templates, champion and runs."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from records.calibration import Calibration, Game, PipeEnds
from records.errors import UserError
from records.files import numbered
from records.observations import OffLimits
from records.pictures import load_picture, save_picture
from records.run_folder import DEFAULT_RUN, RunFolder

EARLIER_KEPT = 10
_SMALLEST_TEMPLATE_PX = 10


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.calibration_path = folder / "calibration.json"
        self.picture_path = folder / "calibration.png"
        self.failure_path = folder / "failure.png"
        self.flaps_path = folder / "flaps.json"
        self.off_limits_path = folder / "off-limits.json"
        self.comparison_path = folder / "compare.png"
        self.templates = folder / "templates"

    def run(self, name: str = DEFAULT_RUN) -> RunFolder:
        return RunFolder(self.folder, name)

    def runs(self) -> dict[str, RunFolder]:
        """Those that have begun, by name."""
        names = [DEFAULT_RUN, *sorted(path.name for path in self.folder.glob("runs/*/"))]
        return {name: self.run(name) for name in names if self.run(name).files}

    @property
    def is_calibrated(self) -> bool:
        return self.calibration_path.exists()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Two bots must not write one workspace."""
        lock = filelock.FileLock(self.folder / ".lock", blocking=False)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except filelock.Timeout as error:
            raise UserError(
                f"Another Flapbot is using {self.folder}.\nStop it, or choose another --dir."
            ) from error
        except OSError as error:
            raise UserError(
                f"Cannot use {self.folder} as a workspace: {error.strerror}.\nChoose another --dir."
            ) from error
        try:
            yield
        finally:
            lock.release()

    def load_calibration(self) -> Calibration:
        if not self.is_calibrated:
            raise UserError(
                f"There is no calibration in {self.folder}.\n"
                "Open the game and run calibrate, or name its workspace with --dir."
            )
        return Calibration.load(self.calibration_path)

    def load_off_limits(self) -> OffLimits:
        path = self.off_limits_path
        return OffLimits.load(self.inside(path)) if path.exists() else OffLimits()

    def load_game(self) -> Game:
        calibration = self.load_calibration()
        top, bottom, *views = (
            load_picture(self.inside(self.templates / name))
            for name in _template_names(calibration.views)
        )
        area = calibration.area
        if any(view.shape[:2] != (area.height, area.width) for view in views):
            raise UserError(
                f"The area in {self.calibration_path} is not the size of the views in "
                f"{self.templates}.\nPut its width and height back, or calibrate again."
            )
        if (
            top.shape[1] != bottom.shape[1]
            or min(*top.shape[:2], len(bottom)) < _SMALLEST_TEMPLATE_PX
        ):
            raise UserError(
                f"The pipe templates in {self.templates} must be equally wide, and at least "
                f"{_SMALLEST_TEMPLATE_PX} px a side.\nCalibrate again."
            )
        return Game(calibration, PipeEnds(top, bottom), tuple(views))

    def save_game(self, game: Game) -> None:
        """`calibration.json` comes last, so a kill never leaves it with the wrong pictures."""
        self.keep_earlier(self.calibration_path, self.templates, self.picture_path, self.flaps_path)
        pictures = (game.ends.top, game.ends.bottom, *game.views)
        for name, picture in zip(_template_names(len(game.views)), pictures, strict=True):
            save_picture(self.templates / name, picture)
        game.calibration.save(self.calibration_path)
        self.failure_path.unlink(missing_ok=True)

    def keep_earlier(self, *paths: Path) -> Path | None:
        """Move these into a new numbered folder in `earlier/`, which keeps the last few."""
        present = [path for path in paths if path.exists()]
        if not present:
            return None
        shelf = self.folder / "earlier"
        numbers = [int(path.name) for path in numbered(shelf)]
        folder = shelf / str(max(numbers, default=0) + 1)
        try:
            folder.mkdir(parents=True)
            for path in present:
                path.rename(folder / path.name)
            for number in numbers[: 1 - EARLIER_KEPT]:
                shutil.rmtree(shelf / str(number))
        except OSError as error:
            raise UserError(f"Cannot move files to {folder}: {error.strerror}.") from error
        return folder

    def inside(self, path: Path) -> Path:
        if not path.resolve().is_relative_to(self.folder.resolve()):
            raise UserError(f"{path} links to a file outside its workspace.\nCopy the file in.")
        return path


def _template_names(views: int) -> list[str]:
    return ["pipe-top.png", "pipe-bottom.png", *(f"view-{n}.png" for n in range(1, views + 1))]
