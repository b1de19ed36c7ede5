"""The files of one run: its champion, checkpoints, deaths and report."""

from pathlib import Path

from records.champion import Champion
from records.checkpoint import Checkpoint
from records.devices import Image
from records.errors import UserError
from records.files import numbered
from records.observations import Death
from records.pictures import save_picture

DEFAULT_RUN = "default"
DEATHS_KEPT = 100


class RunFolder:
    def __init__(self, workspace: Path, name: str = DEFAULT_RUN) -> None:
        self.name, self.is_default = name, name == DEFAULT_RUN
        self.folder = workspace / "runs" if self.is_default else workspace / "runs" / name
        results = workspace if self.is_default else self.folder
        self.champion_path = results / "best.json"
        self.report_path = results / "report.html"
        self.history_path = results / "history.csv"
        self.deaths = results / "deaths"

    def checkpoint_path(self, live_only: bool) -> Path:
        return self.folder / ("live-checkpoint.json" if live_only else "checkpoint.json")

    @property
    def files(self) -> list[Path]:
        """Those that exist and cannot be made again."""
        paths = (self.champion_path, *map(self.checkpoint_path, (False, True)), self.deaths)
        return [path for path in paths if path.exists()]

    def load_champion(self) -> Champion:
        if not self.champion_path.exists():
            raise UserError(
                f"There is no champion in {self.champion_path.parent}.\nRun train first."
            )
        return Champion.load(self.champion_path)

    def load_checkpoint(self, live_only: bool) -> Checkpoint | None:
        path = self.checkpoint_path(live_only)
        return Checkpoint.load(path) if path.exists() else None

    def checkpoints(self) -> list[Checkpoint]:
        return list(filter(None, map(self.load_checkpoint, (False, True))))

    def death_paths(self) -> list[Path]:
        """The oldest first."""
        return numbered(self.deaths, ".json")

    def add_death(self, death: Death, frames: Image | None) -> None:
        earlier = self.death_paths()
        path = self.deaths / f"{int(earlier[-1].stem) + 1 if earlier else 1}.json"
        if frames is not None:
            save_picture(path.with_suffix(".png"), frames)
        death.save(path)
        for old in earlier[: 1 - DEATHS_KEPT]:
            old.with_suffix(".png").unlink(missing_ok=True)
            old.unlink()
