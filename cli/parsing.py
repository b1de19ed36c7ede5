"""Reads the options that hold more than one thing, as people type them."""

import re

from records.box import Box
from records.calibration import MAX_RESTART_ACTIONS, Action
from records.errors import UserError
from records.method import Rewards
from training.methods import Settings


def parse_region(text: str | None) -> Box | None:
    return None if text is None else Box.parse(text)


def parse_restart(text: str) -> tuple[Action, ...]:
    """Reads 'enter', '400, 300' or 'enter, 400,300, space'."""
    found = re.findall(r"(-?[0-9]{1,6})\s*,\s*(-?[0-9]{1,6})|([^\s,;]+)", text.lower())
    actions = tuple(name or (int(x), int(y)) for x, y, name in found if name != "click")
    if len(actions) > MAX_RESTART_ACTIONS:
        raise UserError(f"--restart takes at most {MAX_RESTART_ACTIONS} keys and points.")
    return actions


def settings_of(
    method: str | None,
    selection: str | None,
    crossover: str | None,
    mutation: str | None,
    layers: str | None,
    inputs: str | None,
    population: int | None,
    rewards: str | None,
) -> Settings:
    method, selection, crossover, mutation = (
        ",".join(_words(text)).replace("epsilon-", "") or None
        for text in (method, selection, crossover, mutation)
    )
    return Settings(
        method=method,
        selection=selection,
        crossover=crossover,
        mutation=mutation,
        layers=None if layers is None else _layers(layers),
        inputs=_words(inputs) or None,
        population=population,
        rewards=None if rewards is None else _rewards(rewards),
    )


def _words(text: str | None) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\s,;]+", (text or "").lower()))


def _layers(text: str) -> tuple[int, ...]:
    words = _words(text.replace("x", ","))
    if not words or not all(re.fullmatch("[0-9]{1,6}", word) for word in words):
        raise UserError(f"--layers {text!r} is not a list of sizes.\nGive one such as 16,8, or 0.")
    return tuple(filter(None, map(int, words)))


def _rewards(text: str) -> Rewards:
    words = _words(re.sub(r"\s*=\s*", "=", text)) or ("",)
    pairs = [word.partition("=") for word in words]
    try:
        return {name.replace("-", "_"): float(weight) for name, _, weight in pairs}
    except ValueError as error:
        raise UserError(
            f"--rewards {text!r} is not a list of weights.\nGive one such as pipes=5,deaths=-0.5."
        ) from error
