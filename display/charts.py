"""The charts of the report and of a comparison."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from display.diagram import diagram_of
from records.controller import Controller, Graph, Network
from records.history import History
from records.model import Model
from records.observations import Flaps
from training.comparing import Trial
from twin.flap_map import flap_map

BLUE, AMBER, TEAL, CORAL, GREY = "#2b6cb0", "#dd8a00", "#12917e", "#d64550", "#5b6675"
_STYLE: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.labelcolor": GREY,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "legend.frameon": False,
    "font.size": 10,
    "text.parse_math": False,
    "axes.formatter.use_mathtext": False,
}


@contextmanager
def _chart(
    png: io.BytesIO, x: str, y: str, size: tuple[float, float] = (5.2, 3.3)
) -> Iterator[Any]:
    with matplotlib.rc_context(_STYLE):
        figure = Figure(size, layout="constrained")
        yield figure.add_subplot(xlabel=x, ylabel=y)
        figure.savefig(png, dpi=170, format="png", metadata={"Software": None})


def flap_chart(model: Model, flaps: Flaps | None) -> bytes:
    points = np.array(flaps.points if flaps else ()).reshape(-1, 2)
    with _chart(png := io.BytesIO(), "seconds since the flap", "rise (px)") as axes:
        if len(points):
            axes.plot(points[:, 0], -points[:, 1], ".", color=BLUE, alpha=0.3, ms=4, label="seen")
        ages_s = np.linspace(0, points[:, 0].max(initial=0.7), 200)
        axes.plot(ages_s, -model.flap.drop(ages_s), color=AMBER, label="fitted")
        axes.legend()
    return png.getvalue()


def delay_chart(delays_s: tuple[float, ...]) -> bytes:
    with _chart(png := io.BytesIO(), "from press to flap (ms)", "presses") as axes:
        delays_ms = 1000 * np.array(delays_s)
        span = min(delays_ms.min(), 0), delays_ms.max() + 20
        axes.hist(delays_ms, 24, range=span, color=BLUE, rwidth=0.9)
        axes.yaxis.get_major_locator().set_params(integer=True)
    return png.getvalue()


def fitness_chart(history: History, best: str, mean: str, label: str) -> bytes:
    numbers, marker = history["number"], "o" if len(history) < 30 else None
    with _chart(png := io.BytesIO(), "generation", label) as axes:
        axes.plot(numbers, history[mean], color=TEAL, lw=1, marker=marker, label="mean")
        axes.plot(numbers, history[best], color=AMBER, lw=1, marker=marker, label="best")
        if len(history) > 2:
            trend = np.polynomial.Polynomial.fit(numbers, history[best].astype(float), 1)
            axes.plot(*trend.linspace(2), "--", color=GREY, label="trend of the best")
        axes.xaxis.get_major_locator().set_params(integer=True)
        axes.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
    return png.getvalue()


def neuron_chart(controller: Network | Graph) -> bytes:
    diagram = diagram_of(controller)
    places, rows = np.array(diagram.places), max(len(controller.inputs), *controller.layers, 8)
    with _chart(png := io.BytesIO(), "", "", (5.2, 3.9)) as axes:
        links = LineCollection(
            [places[[source, target]] for source, target, _ in diagram.links],
            colors=[(TEAL if w > 0 else CORAL, 0.15 + 0.8 * abs(w)) for *_, w in diagram.links],
            linewidths=[0.4 + 2 * abs(weight) for *_, weight in diagram.links],
        )
        axes.add_collection(links)
        axes.scatter(*places.T, s=(150 / rows) ** 2, c="white", edgecolors=GREY, zorder=3)
        beside = {"textcoords": "offset points", "va": "center", "size": min(150 / rows, 10)}
        for name, place in zip(controller.inputs, places, strict=False):
            axes.annotate(name.replace("_", " "), place, (-14, 0), ha="right", **beside)
        axes.annotate("flap", places[-1], (14, 0), **beside)
        axes.set(xlim=(-0.05, 1.05), ylim=(1, 0))
        axes.set_axis_off()
    return png.getvalue()


def flap_map_chart(controller: Controller, model: Model) -> bytes:
    course, (distances, heights, flaps) = model.course, flap_map(controller, model)
    middle = (course.highest_gap + course.lowest_gap) / 2
    labels = "distance to the pipe (px)", "height above the gap's middle (px)"
    with _chart(png := io.BytesIO(), *labels, (5.2, 3.9)) as axes:
        colours = ListedColormap(["#eaf1f8", "#f6c453"])
        axes.pcolormesh(distances, middle - heights, flaps, cmap=colours, vmin=0, vmax=1)
        for side in (-1, 1):
            corner, height = (-course.pipe_width, side * course.gap / 2), side * course.floor * 9
            axes.add_patch(Rectangle(corner, course.pipe_width, height, color=TEAL))
        axes.set(xlim=distances[[-1, 0]], ylim=middle - heights[[-1, 0]])
    return png.getvalue()


def learning_chart(results: dict[str, list[Trial]]) -> bytes:
    labels = "million steps in the twin", "pipes per death of the best so far"
    with _chart(png := io.BytesIO(), *labels, (8, 4.5)) as axes:
        for name, trials in results.items():
            steps = np.linspace(0, min(trial.history["steps"][-1] for trial in trials), 200)
            curves = [
                np.interp(steps, each["steps"], each["expected_pipes_per_death"]).clip(0.1)
                for *_, each in trials
            ]
            low, median, high = np.quantile(curves, [0, 0.5, 1], axis=0)
            [line] = axes.plot(steps / 1e6, median, label=name)
            axes.fill_between(steps / 1e6, low, high, color=line.get_color(), alpha=0.12, lw=0)
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:,g}")
        axes.yaxis.set_minor_formatter("")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return png.getvalue()
