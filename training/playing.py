"""Lets a champion play life after life, and learns from each death."""

import gc
from collections.abc import Callable

from records.champion import Champion
from records.flight import Flight
from records.model import Model
from training.modelling import same_game, same_pace
from training.progress import Progress
from training.promotion import expected_pipes_per_death
from training.sitting import Sitting
from twin.pilot import NetworkPilot

_TURN_S = 2.0
"""How often the score and the model are brought up to date."""
_QUICK_ESTIMATE_COURSES = 1024
_SAFE_PIPES = 5000
_NEWS_PIPES = 15


def play(
    sitting: Sitting,
    champion: Champion,
    progress: Progress,
    *,
    breed: Callable[[Champion, Model], Champion] | None,
    record: Callable[[Flight], None],
    is_over: Callable[[], bool],
) -> None:
    """`breed` is called when a death shows that the twin was wrong."""
    pilot = NetworkPilot(sitting.modeller.model, champion.controller)
    bred_at_pipes = 0
    while not is_over():
        flight = sitting.fly(pilot, _TURN_S)
        record(flight)
        if not flight.ending.is_death:
            continue
        model = sitting.modeller.refit()
        better_known = sitting.standing.pipes >= 2 * bred_at_pipes + _NEWS_PIPES
        if breed and not is_over() and worth_breeding(champion, model, better_known):
            progress.say("The twin was wrong, so it breeds again.")
            champion, bred_at_pipes = breed(champion, model), sitting.standing.pipes
            pilot.use(champion.controller)
        gc.collect()


def is_outdated(champion: Champion, model: Model) -> bool:
    alike = same_game(champion.model, model) and same_pace(champion.model, model)
    return not alike and worth_breeding(champion, model)


def worth_breeding(champion: Champion, model: Model, better_known: bool = False) -> bool:
    """Whether the champion does far worse in this model than in the one it was bred for.

    If the model rests on far more flying than that one did, not being safe is reason enough.
    """
    now = expected_pipes_per_death(champion.controller, model, courses=_QUICK_ESTIMATE_COURSES)
    promised = None if better_known else champion.evidence.expected_pipes_per_death
    return now < min(promised or _SAFE_PIPES, _SAFE_PIPES) / 2
