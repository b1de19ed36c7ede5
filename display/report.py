"""Writes one self-contained page about a run, and its history as CSV."""

import base64
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import numpy as np

from display import charts
from evolution.programs import listing
from records.calibration import describe
from records.controller import Program
from records.files import read_limited, write_atomically
from records.history import NO_HISTORY, History, as_csv
from records.observations import Death, Flaps
from records.run_folder import RunFolder
from records.workspace import Workspace


class Curve(NamedTuple):
    title: str
    chart: bytes
    generations: int
    correlation: float | None


def correlation(history: History, column: str) -> float | None:
    """Pearson's r between the generation and the column, where it is defined."""
    if len(history) < 3 or not np.ptp(history[column]):
        return None
    return float(np.corrcoef(history["number"], history[column])[0, 1])


def write_report(workspace: Workspace, source: Workspace, run: RunFolder) -> None:
    """`source` is the workspace that has the calibration."""
    calibration, champion, checkpoints = (
        source.load_calibration(),
        run.load_champion(),
        run.checkpoints(),
    )
    model, controller = calibration.model, champion.controller
    flaps = Flaps.load(source.inside(source.flaps_path)) if source.flaps_path.exists() else None
    histories = [(saved.live_only, saved.unpack_history()) for saved in checkpoints]
    mind: dict[str, Any] = (
        {"program": listing(controller.instructions, controller.inputs)}
        if isinstance(controller, Program)
        else {"neurons": charts.neuron_chart(controller)}
    )
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True
    )
    pages.filters |= {"png": _as_address, "action": describe}
    page = pages.get_template("report.html").render(
        workspace=Path(*workspace.folder.resolve().parts[-2:]).as_posix(),
        run=run.name,
        calibration=calibration,
        champion=champion,
        generations=sum(saved.generation for saved in checkpoints),
        found=_picture(source, source.picture_path),
        flap=charts.flap_chart(model, flaps),
        delays=charts.delay_chart((flaps and flaps.delays_s) or model.timing.delays_s),
        measured=bool(flaps and flaps.delays_s),
        curves=[curve for each in histories for curve in _curves(*each)],
        flap_map=charts.flap_map_chart(controller, model),
        deaths=[
            (Death.load(workspace.inside(path)), _picture(workspace, path.with_suffix(".png")))
            for path in reversed(run.death_paths())
        ],
        **mind,
    )
    write_atomically(run.report_path, page.encode(errors="replace"))
    rows = np.concatenate([NO_HISTORY, *(history for _, history in histories)])
    write_atomically(run.history_path, as_csv(rows).encode())


def _curves(live_only: bool, history: History) -> list[Curve]:
    live_title = "In real games only" if live_only else "In the real game"
    curves = []
    for is_live, title in ((False, "In the twin"), (True, live_title)):
        if len(part := history[history["is_live"] == is_live]):
            best, mean, label = "best_fitness", "mean_fitness", "fitness"
            if np.isnan(part[best]).any():  # Older files have only the survival.
                best, mean, label = "best_s", "mean_s", "seconds survived"
            chart = charts.fitness_chart(part, best, mean, label)
            curves.append(Curve(title, chart, len(part), correlation(part, best)))
    return curves


def _picture(workspace: Workspace, path: Path) -> bytes | None:
    return read_limited(workspace.inside(path)) if path.exists() else None


def _as_address(png: bytes) -> str:
    return "data:image/png;base64," + base64.b64encode(png).decode()
