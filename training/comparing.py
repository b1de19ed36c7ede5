"""Breeds several methods on one twin with equal budgets, and tests them on unseen courses."""

import math
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from records.errors import UserError
from records.history import History
from records.method import Method
from records.model import Model
from records.workspace import Workspace
from training.methods import METHODS, Settings
from training.naming import choose_run
from training.progress import Progress
from training.run import Run
from training.twin_stage import breed_in_twin

DEFAULT_SEEDS, DEFAULT_STEPS = 5, 100e6
_MOST_TRIALS = 1000


class Trial(NamedTuple):
    pipes_per_death: float
    """The champion's, on courses that had no part in breeding or choosing it."""
    seconds: float
    history: History


def contenders(workspace: Workspace, names: list[str], settings: Settings) -> dict[str, Method]:
    """`names` are runs or methods. Each option may list several choices, with commas between."""
    lists: dict[str, list[Any]] = {
        option: value.split(",")
        for option in settings.given
        if isinstance(value := getattr(settings, option), str)
    }
    names = [*names, *lists.pop("method", [])] or (["forecast"] if lists else list(METHODS))
    chosen = (
        choose_run(workspace, name, replace(settings, method=None, **dict(choices)))
        for name in names
        for choices in product(*([(option, each) for each in lists[option]] for option in lists))
    )
    return {method.name if run.is_default else run.name: method for run, method in chosen}


def compare(
    methods: dict[str, Method],
    model: Model,
    progress: Progress,
    results: dict[str, list[Trial]],
    *,
    seeds: range,
    steps: float,
) -> None:
    """Fills `results` seed by seed, so that a comparison that is stopped early is still of use."""
    if len(methods) * len(seeds) > _MOST_TRIALS:
        raise UserError(f"A comparison may have at most {_MOST_TRIALS} runs.\nUse fewer --seeds.")
    progress.stage(f"Comparing: {len(seeds)} seeds, {steps / 1e6:g} million steps each")
    for seed, (name, method) in product(seeds, methods.items()):
        run = Run(method, seed)
        breed_in_twin(
            run, model, report=lambda _: None, steps=steps, seconds=math.inf, keep_going=True
        )
        pipes = (run.champion and run.champion.evidence.expected_pipes_per_death) or 0
        results.setdefault(name, []).append(Trial(pipes, run.elapsed_s, run.state.history))
        progress.say(f"{name}, seed {seed}: {pipes:,.1f} pipes per death")
