"""The presets of `--method`, and the options that change them."""

from dataclasses import dataclass, fields
from typing import Any, get_args

from pydantic import ValidationError

from records.controller import Shape
from records.errors import UserError
from records.files import first_problem
from records.method import Breeding, Crossover, Method, Mutation, Rewards, Selection
from twin.deciding import check_inputs
from twin.fitness import SAFETY, check_terms
from twin.inputs import FORECAST_NAMES

INPUT_SETS = {
    "forecast": FORECAST_NAMES,
    "raw": ("gap_offset", "speed", "since_press", "distance"),
}


def _network(inputs: tuple[str, ...], *hidden: int, **more: Any) -> Shape:
    return Shape(inputs=inputs, layers=(len(inputs), *hidden, 1), **more)


FORECAST = Method(
    name="forecast",
    shape=_network(FORECAST_NAMES, 8),
    breeding=Breeding(
        size=128,
        elites=6,
        tournament_share=0.3,
        crossover="blend",
        drift=0.45,
        mutation_rate=0.3,
        mutation_sizes=(0.02, 0.3),
    ),
    rewards=SAFETY,
    live_rewards={"seconds": 1},
    thorough=True,
)
FORECAST_LIVE = Method(
    name="forecast-live",
    # A real life costs ten seconds, so there is only time to search a small network.
    shape=_network(("depth", "fall_speed", "flap_top_margin", "glide_entry_margin"), 4),
    breeding=Breeding(
        size=8,
        elites=1,
        tournament=3,
        tournament_share=0.2,
        crossover="blend",
        mutation_rate=0.5,
        mutation_sizes=(0.1, 0.6),
        stuck_stranger_share=0.5,
    ),
    rewards={"seconds": 1},
    promising=(1, 3),
)
_PRESETS = (
    FORECAST,
    Method(
        name="classic",
        shape=_network(("distance", "gap_offset"), 4, activation="sigmoid"),
        breeding=Breeding(
            size=10,
            elites=2,
            selection="elite",
            crossover="uniform",
            mutation_rate=0.2,
            rescue_rates=(0.05, 0.1, 0.2),
        ),
        rewards={"seconds": 1},
        promising=(2, 1),
    ),
    Method(
        name="perceptron",
        shape=_network(
            ("distance", "gap_offset", "bird_width", "bird_height", "pipe_width"),
            6,
            activation="sigmoid",
            normalised=True,
        ),
        breeding=Breeding(
            size=50,
            elites=5,
            hybrid_share=0.1,
            stranger_share=0.2,
            selection="elite",
            elite_share=0.1,
            crossover="uniform",
            swap_rate=0.6,
            mutation="redraw",
            mutation_rate=0.7,
        ),
        rewards={"frames": 1},
    ),
    Method(
        name="deep",
        shape=_network(("bird_y", "gap_top", "gap_bottom", "distance"), 5, 5, activation="sigmoid"),
        # With small weights, two sigmoid layers give much the same output for every input.
        breeding=FORECAST.breeding.model_copy(update={"gene_range": 3.0}),
        rewards={"pipes": 1, "distance": 1},
    ),
    Method(
        name="neat",
        shape=Shape(kind="graph", inputs=INPUT_SETS["raw"]),
        breeding=Breeding(size=20, elites=2),
        rewards={"seconds": 1, "pipes": 5, "nearness": 0.01, "deaths": -1},
    ),
    Method(
        name="lgp",
        shape=Shape(kind="program", inputs=("gap_top", "gap_bottom", "bird_y", "screen_height")),
        breeding=Breeding(size=100, elites=1, selection="lexicase", mutation_rate=0.08),
        rewards={"frames": 1, "middles": 50, "nearness": 0.1},
    ),
)
METHODS = {method.name: method for method in _PRESETS}


@dataclass(frozen=True)
class Settings:
    """What the user asked for. None leaves a part as the method has it."""

    method: str | None = None
    selection: str | None = None
    crossover: str | None = None
    mutation: str | None = None
    layers: tuple[int, ...] | None = None
    inputs: tuple[str, ...] | None = None
    population: int | None = None
    rewards: Rewards | None = None

    @property
    def given(self) -> list[str]:
        return [field.name for field in fields(self) if getattr(self, field.name) is not None]


def preset(name: str | None, *, live_only: bool = False) -> Method:
    method = METHODS[_one_of("method", name or FORECAST.name, tuple(METHODS))]
    return FORECAST_LIVE if live_only and method is FORECAST else method


def changed(method: Method, settings: Settings) -> Method:
    _refuse_nonsense(method, settings)
    whole = method.model_dump()
    shape, breeding = whole["shape"], whole["breeding"]
    for part, kind in (("selection", Selection), ("crossover", Crossover), ("mutation", Mutation)):
        if choice := getattr(settings, part):
            breeding[part] = _one_of(part, choice, get_args(kind))
    if breeding["crossover"] != method.breeding.crossover:
        breeding["drift"] = 0  # It is a part of blending.
    if size := settings.population:
        elites = round(breeding["elites"] * size / breeding["size"])
        scaled = max(elites, 1) if breeding["elites"] > 2 else breeding["elites"]
        breeding |= {"size": size, "elites": scaled}
    if settings.inputs:
        names = (name for word in settings.inputs for name in INPUT_SETS.get(word, [word]))
        shape["inputs"] = tuple(dict.fromkeys(names))
        check_inputs(shape["inputs"])
    if shape["kind"] == "network":
        hidden = shape["layers"][1:-1] if settings.layers is None else settings.layers
        shape["layers"] = (len(shape["inputs"]), *hidden, 1)
    if settings.rewards:
        check_terms(settings.rewards)
        whole |= {"rewards": settings.rewards, "live_rewards": None}
    try:
        return Method.model_validate(whole)
    except ValidationError as error:
        raise UserError(f"These settings give a wrong {first_problem(error, 'size')}.") from error


def _refuse_nonsense(method: Method, settings: Settings) -> None:
    reasons = {
        "network": {},
        "graph": {
            "selection": "NEAT selects within its species",
            "crossover": "NEAT crosses by the history of each gene",
            "mutation": "NEAT has mutations of its own",
            "layers": "NEAT grows its own topology",
        },
        "program": {
            "mutation": "a program has no weights, and mutates by edits",
            "layers": "a program has no layers",
        },
    }[method.shape.kind]
    if settings.crossover == "blend" and method.shape.kind == "program":
        reasons["crossover"] = "there is nothing halfway between two instructions"
    if settings.crossover == "none" and method.breeding.hybrid_share:
        reasons["crossover"] = "a part of each of its generations is crossed"
    for option in settings.given:
        if option in reasons:
            raise UserError(f"This --{option} does not fit {method.name}: {reasons[option]}.")
    if settings.rewards and not any(settings.rewards.values()):
        raise UserError("With every reward at 0, no individual is fitter than another.")


def _one_of(what: str, choice: str, choices: tuple[str, ...]) -> str:
    if choice not in choices:
        raise UserError(f"There is no {what} called {choice!r}.\nUse {', '.join(choices)}.")
    return choice
