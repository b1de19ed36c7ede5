"""Ways to pick parents from `scores[individual, case]`, where more is better."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from records.method import Breeding, Selection

Scores = NDArray[np.floating]
Picks = NDArray[np.intp]


def ranking(scores: Scores) -> Picks:
    """Individuals from best to worst, by their mean over the cases."""
    return np.argsort(-scores.mean(axis=1), kind="stable")


def _best(scores: Scores, share: float) -> Picks:
    return ranking(scores)[: max(2, round(share * len(scores)))]


def elite(scores: Scores, count: int, breeding: Breeding, rng: np.random.Generator) -> Picks:
    """Each of the best few is equally likely."""
    return rng.choice(_best(scores, breeding.elite_share), count)


def roulette(scores: Scores, count: int, breeding: Breeding, rng: np.random.Generator) -> Picks:
    """In proportion to the fitness, which is counted from the worst if any is negative."""
    means = scores.mean(axis=1, dtype=np.float64)
    slots = means - min(means.min(), 0)
    return rng.choice(len(slots), count, p=slots / slots.sum() if slots.any() else None)


def tournament(scores: Scores, count: int, breeding: Breeding, rng: np.random.Generator) -> Picks:
    """The best of a few that are drawn at random."""
    entrants = _best(scores, breeding.tournament_share)
    winners: Picks = entrants[rng.integers(len(entrants), size=(breeding.tournament, count)).min(0)]
    return winners


def lexicase(scores: Scores, count: int, breeding: Breeding, rng: np.random.Generator) -> Picks:
    """Case by case in a random order, keep those within epsilon of the best that are left.

    A case's epsilon is the median absolute deviation of its scores.
    """
    cases = np.ascontiguousarray(scores.T)
    epsilons = np.median(np.abs(cases - np.median(cases, axis=1, keepdims=True)), axis=1)
    picks = []
    # In blocks, or a large population would need memory by the square of its size.
    for block in np.diff([*range(0, count, 256), count]):
        left = np.ones((block, len(scores)), bool)
        for case in rng.random((len(cases), block)).argsort(axis=0):
            values = np.where(left, cases[case], -np.inf)
            left = values >= values.max(axis=1, keepdims=True) - epsilons[case, None]
            if np.count_nonzero(left) == block:
                break
        picks += np.where(left, rng.random(left.shape), -1).argmax(axis=1).tolist()
    return np.array(picks, np.intp)


SELECTIONS: dict[Selection, Callable[[Scores, int, Breeding, np.random.Generator], Picks]] = {
    "elite": elite,
    "roulette": roulette,
    "tournament": tournament,
    "lexicase": lexicase,
}
