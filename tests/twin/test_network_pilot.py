import random

import numpy as np
import pytest

from records.controller import Network
from records.errors import UserError
from records.flight import Ending
from tests.support.bred import champion_of
from tests.support.paper_game import EASY, MODELS, TIGHT, PaperGame, altered
from twin.pilot import NetworkPilot


class Blinking(NetworkPilot):
    """Loses sight of the bird in a life's first frames, and in a tenth of the others."""

    def take_off(self):
        super().take_off()
        self.frames, self.luck = 0, random.Random(0)

    def decide(self, scene):
        self.frames += 1
        blind = self.frames < 20 or self.luck.random() < 0.1
        return super().decide(scene._replace(bird_y=None) if blind else scene)


def steady(bias):
    return Network(inputs=("depth",), layers=(1, 1), weights=(bias, 0))


@pytest.mark.parametrize("pilot_class", [NetworkPilot, Blinking])
@pytest.mark.parametrize("float_s", [0, 0.01, 0.7, 2])
def test_a_life_may_start_with_ignored_presses_and_an_empty_sky(pilot_class, float_s):
    pilot = pilot_class(TIGHT, champion_of("tight").controller)
    games = [PaperGame(TIGHT, seed, first_pipe_s=7, float_s=float_s) for seed in range(10)]
    assert sum(game.fly(pilot, 0).pipes_passed for game in games) == 10


def test_gaps_may_differ_from_pipe_to_pipe():
    pilot = NetworkPilot(TIGHT, champion_of("tight").controller)
    assert PaperGame(TIGHT, widen=0.8).tally(pilot, 200)[1] <= 2


@pytest.mark.parametrize(
    "truth",
    [
        altered(TIGHT, "hitbox", above=15, below=17, ahead=18, behind=18),
        altered(TIGHT, "timing", delays_s=tuple(s + 0.008 for s in TIGHT.timing.delays_s)),
        altered(TIGHT, "flap", gravity=927),
    ],
    ids=["hitbox", "delay", "gravity"],
)
def test_a_model_that_is_a_little_wrong_is_not_fatal(truth):
    passed, lost = PaperGame(truth).tally(NetworkPilot(TIGHT, champion_of("tight").controller), 200)
    assert passed > 30 * lost


@pytest.mark.parametrize("shift_s", [-0.02, 0, 0.02])
def test_a_change_of_the_delay_is_followed_within_a_few_pipes(shift_s):
    delays_s = tuple(each + shift_s for each in TIGHT.timing.delays_s)
    game = PaperGame(altered(TIGHT, "timing", delays_s=delays_s))
    pilot = NetworkPilot(TIGHT, champion_of("tight").controller)
    game.tally(pilot, 15)
    assert pilot.delay_s == pytest.approx(TIGHT.timing.delay_s + shift_s, abs=0.006)
    # About 1 is usual, and about 10 for a pilot that does not follow a shift.
    assert game.tally(pilot, 300)[1] <= 5


def test_an_uneven_delay_is_followed_without_a_bias():
    model = MODELS["loaded"]
    game, pilot = PaperGame(model), NetworkPilot(model, champion_of("loaded", 15).controller)
    delays_s = []
    for _ in range(150):
        game.fly(pilot, 2)
        delays_s.append(pilot.delay_s)
    assert np.mean(delays_s) == pytest.approx(model.timing.delay_s, abs=0.003)


def test_only_the_network_flaps():
    flight = PaperGame(EASY).fly(NetworkPilot(EASY, steady(-1)), 10)
    assert flight.ending is Ending.FLOOR
    assert len(flight.presses_s) == 1  # The one that began the life.


def test_presses_keep_to_the_repeat_limit():
    flight = PaperGame(EASY).fly(NetworkPilot(EASY, steady(1)), 10)
    assert flight.ending is Ending.OFF_COURSE
    assert 0.1 <= np.diff(flight.presses_s).min() <= np.diff(flight.presses_s).max() < 0.125


def test_an_unknown_input_is_named():
    with pytest.raises(UserError, match="'wind'"):
        NetworkPilot(EASY, Network(inputs=("wind",), layers=(1, 1), weights=(0, 1)))
