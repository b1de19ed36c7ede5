"""Draws the live view: the game, the controller at work and the fitness curve."""

from dataclasses import dataclass

import numpy as np

from display.canvas import BACKGROUND, CORAL, DIM, GOLD, INK, PANEL, RULE, TEAL, Canvas, mixed
from display.diagram import diagram_of
from display.overlay import draw_flock, draw_frame
from evolution.lanes import Floats
from evolution.programs import listing
from records.controller import Controller, Graph, Network, Program
from records.devices import Image
from records.history import History
from training.progress import Reading, Standing
from twin.simulator import Flock


@dataclass
class View:
    """The bot sends changes to these fields."""

    history: History
    stage: str = ""
    standing: Standing | None = None
    frame: tuple[Image, Reading | None] | None = None
    flock: tuple[int, Flock] | None = None
    """With its generation. While there is one, it is shown in place of the frame."""
    step: int = 0
    hint: str = ""


def draw_view(view: View, width: int, height: int) -> Image:
    is_wide = width > 1.15 * height
    unit = min(width / 60, height / 34) if is_wide else min(width / 34, height / 50)
    canvas = Canvas(np.empty((height, width, 3), np.uint8), unit)
    canvas.fill(BACKGROUND)
    gap, top = 0.7 * unit, (3 if is_wide else 4.2) * unit
    inner_width = width - 2 * gap
    inner_height = height - top - gap - (1.5 * unit if view.hint else 0)
    if is_wide:
        aspect = view.frame[0].shape[1] / len(view.frame[0]) if view.frame and not view.flock else 9
        split = min(max(aspect * inner_height, 0.35 * inner_width), 0.6 * inner_width)
        game = canvas.part(gap, top, split, inner_height)
        rest = canvas.part(2 * gap + split, top, inner_width - split - gap, inner_height)
    else:
        split = 0.45 * inner_height
        game = canvas.part(gap, top, inner_width, split)
        rest = canvas.part(gap, top + split + gap, inner_width, inner_height - split - gap)
    mind = rest.part(0, 0, rest.width, 0.64 * rest.height)
    curve = rest.part(0, mind.height + gap, rest.width, rest.height - mind.height - gap)
    for panel in (game, mind, curve):
        panel.fill(PANEL)

    figures = _draw_game(game, mind, view)
    _draw_curve(curve, view.history)
    end = canvas.text("Flapbot", gap, 1.5 * unit, GOLD, 1.4)
    canvas.text(view.stage, end + unit, 1.6 * unit)
    if is_wide:
        canvas.text(figures, width - gap, 1.6 * unit, INK, align="right")
    else:
        canvas.text(figures, gap, 3.2 * unit)
    canvas.text(view.hint, gap, height - 1.1 * unit, DIM, 0.9 if is_wide else 0.72)
    return canvas.image


def _draw_game(game: Canvas, mind: Canvas, view: View) -> str:
    """Returns the figures that go with it."""
    if view.flock:
        generation, flock = view.flock
        draw_flock(game, flock, view.step)
        _draw_controller(mind, flock.controller, flock.states[view.step])
        alive = np.isfinite(flock.heights[:, view.step]).sum()
        return f"generation {generation}     {alive} of {len(flock.heights)} alive"
    if view.frame:
        image, reading = view.frame
        draw_frame(game, image, reading)
        if reading and reading.controller and reading.thought:
            _draw_controller(mind, reading.controller, reading.thought.state)
            record = max(view.standing.record if view.standing else 0, reading.score)
            delay_ms = 1000 * reading.model.timing.delay_s
            return f"score {reading.score}     record {record}     delay {delay_ms:.0f} ms"
    mind.text("No controller is flying yet.", mind.unit, 1.5 * mind.unit, DIM)
    return ""


def _draw_controller(canvas: Canvas, controller: Controller, state: Floats) -> None:
    if isinstance(controller, Program):
        _draw_program(canvas, controller, int(state[-1]))
    else:
        _draw_neurons(canvas, controller, state)


def _draw_neurons(canvas: Canvas, controller: Network | Graph, state: Floats) -> None:
    unit, diagram = canvas.unit, diagram_of(controller)
    row = (canvas.height - unit) / max(len(controller.inputs), *controller.layers, 6)
    size, radius = min(0.8 * row / unit, 0.9), max(min(0.36 * row, 0.6 * unit), 1.5)
    left = unit * (1.5 + 0.55 * size * max(map(len, controller.inputs))) + radius
    span = canvas.width - left - 4 * unit, canvas.height - unit
    points = np.array(diagram.places) * span + (left, unit / 2)
    levels = np.clip(state, -1, 1).tolist()
    for source, target, weight in diagram.links:
        signal = 0.12 + 0.88 * min(1.5 * abs(weight * levels[source]), 1)
        canvas.line(points[[source, target]], mixed(PANEL, TEAL if weight > 0 else CORAL, signal))
    for (x, y), level in zip(points[:-1], levels, strict=False):
        canvas.dot(x, y, radius + 1, DIM)
        canvas.dot(x, y, radius, mixed(PANEL, TEAL if level > 0 else CORAL, abs(level) ** 0.6))
    for name, y in zip(controller.inputs, points[:, 1], strict=False):
        canvas.text(name.replace("_", " "), left - radius - unit / 2, y, DIM, size, "right")
    is_relu = isinstance(controller, Network) and controller.activation == "relu"
    flaps, (x, y) = state[len(points) - 1] > (0 if is_relu else 0.5), points[-1]
    canvas.dot(x, y, 0.75 * unit + 1, DIM)
    canvas.dot(x, y, 0.75 * unit, GOLD if flaps else PANEL)
    canvas.text("flap", x + 1.2 * unit, y, GOLD if flaps else DIM)


def _draw_program(canvas: Canvas, program: Program, place: int) -> None:
    lines, unit = listing(program.instructions, program.inputs), canvas.unit
    columns = 1 + (len(lines) > 14) + (len(lines) > 40)
    rows = -(-len(lines) // columns)
    pitch = min((canvas.height - unit) / rows, 1.3 * unit)
    size = min(0.8 * pitch, canvas.width / columns / 13) / unit
    for number, (text, is_dead) in enumerate(lines):
        column, row = divmod(number, rows)
        colour = GOLD if number == place else mixed(PANEL, DIM, 0.55) if is_dead else INK
        x, y = unit + column * (canvas.width - unit) / columns, unit / 2 + (row + 0.5) * pitch
        canvas.text(text, x, y, colour, min(size, 1))


def _draw_curve(canvas: Canvas, history: History) -> None:
    unit, x = canvas.unit, canvas.unit
    for words, colour in (("Fitness", INK), ("best", GOLD), ("mean", TEAL)):
        x = canvas.text(words, x, unit, colour, 0.9) + unit
    history = history[np.isfinite(history["best_fitness"])]
    # The twin and the real game may score on different scales.
    is_live = history["is_live"].sum() > len(history) / 2
    history = history[history["is_live"] == is_live]
    if len(history) < 2:
        return
    numbers, best, mean = history["number"], history["best_fitness"], history["mean_fitness"]
    where = "real game" if is_live else "twin"
    canvas.text(f"{where}, generation {numbers[-1]}", canvas.width - unit, unit, DIM, 0.9, "right")
    left, right, top, bottom = 3.8 * unit, canvas.width - unit, 2.4 * unit, canvas.height - unit
    low, high = float(mean.min()), max(float(best.max()), float(mean.min()) + 1e-3)
    for value, y in ((high, top), (low, bottom)):
        canvas.line([(left, y), (right, y)], RULE)
        digits = 0 if abs(value) >= 100 else 1
        canvas.text(f"{value:z.{digits}f}", left - unit / 3, y, DIM, 0.8, "right")
    xs = np.interp(numbers, numbers[[0, -1]], (left, right))
    for values, colour in ((mean, TEAL), (best, GOLD)):
        canvas.line(np.column_stack([xs, np.interp(values, (low, high), (bottom, top))]), colour)
