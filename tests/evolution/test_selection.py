import numpy as np
import pytest

from evolution.selection import SELECTIONS, ranking
from records.method import Breeding


@pytest.mark.parametrize(
    ("selection", "scores", "odds"),
    [
        ("elite", [[1], [4], [2], [3]], [0, 1, 0, 1]),
        ("roulette", [[1], [4], [2], [3]], [1, 4, 2, 3]),
        ("roulette", [[-2], [-1], [0], [2]], [0, 1, 2, 4]),
        ("roulette", [[0], [0], [0], [0]], [1, 1, 1, 1]),
        ("tournament", [[1], [4], [2], [3]], [1, 7, 3, 5]),
        # Each specialist wins when its case comes first, though the all-rounder has the best mean.
        ("lexicase", [[9, 0], [0, 9], [6, 6], [0, 0], [0, 0]], [1, 1, 0, 0, 0]),
        # Epsilon is 1 on the first case, so 9 is as good as 10 and the second case decides.
        ("lexicase", [[10, 0], [9, 5], [8, 0], [7, 0], [0, 0]], [0, 1, 0, 0, 0]),
        ("lexicase", [[10], [9], [8], [7], [0]], [1, 1, 0, 0, 0]),
    ],
)
def test_frequencies_match_the_definition(selection, scores, odds):
    breeding, rng = Breeding(size=4, elites=1, elite_share=0.5), np.random.default_rng(0)
    picks = SELECTIONS[selection](np.array(scores, np.float32), 20_000, breeding, rng)
    shares = np.bincount(picks, minlength=len(odds)) / 20_000
    assert shares == pytest.approx(np.divide(odds, sum(odds)), abs=0.01)


def test_ranking_goes_by_the_mean_and_keeps_ties_in_order():
    assert ranking(np.array([[1.0, 1], [9, -9], [0, 4], [2, 0]])).tolist() == [2, 0, 3, 1]
