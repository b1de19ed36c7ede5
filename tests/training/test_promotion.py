import pytest

from records.champion import Evidence
from records.flight import Ending, Flight
from tests.support.bred import champion_of, ignore, new_run
from tests.support.paper_game import TIGHT
from training.promotion import after_twin_trial, wins_live, with_flight
from training.twin_stage import breed_in_twin


def record(pipes, deaths, expected=None):
    return Evidence(live_pipes=pipes, live_deaths=deaths, expected_pipes_per_death=expected)


@pytest.mark.parametrize(
    ("newcomer", "holder", "wins"),
    [
        pytest.param(record(30, 0), record(500, 2), False, id="lucky"),
        pytest.param(record(300, 30), record(100, 1), False, id="weaker"),
        pytest.param(record(30, 0), record(3, 1, expected=5000), False, id="one unlucky death"),
        pytest.param(record(30, 0), record(4, 2), True, id="clearly better"),
        pytest.param(record(60, 0), record(20, 10, expected=5000), True, id="the twin was wrong"),
    ],
)
def test_a_newcomer_must_prove_itself_in_real_flights(newcomer, holder, wins):
    assert wins_live(newcomer, holder) is wins


def test_a_weaker_run_leaves_the_champion_and_its_evidence():
    proven = champion_of("tight").model_copy(update={"evidence": record(400, 1)})
    run = new_run(seed=9, champion=proven)
    breed_in_twin(run, TIGHT, report=ignore, generations=3)
    assert run.champion.controller == proven.controller
    assert run.champion.evidence.live_pipes == 400


def test_a_stronger_newcomer_wins_in_the_twin_and_an_equal_one_does_not():
    strong = champion_of("tight")
    assert after_twin_trial(champion_of("tight", 2), strong).controller == strong.controller
    assert after_twin_trial(strong, strong.model_copy(update={"method": "copy"})) == strong


def test_only_a_lost_bird_counts_as_a_death():
    endings = [Ending.HANDOVER, Ending.INTERRUPTED, Ending.OFF_COURSE, Ending.FLOOR]
    deaths = [with_flight(Evidence(), Flight(ending=each)).live_deaths for each in endings]
    assert deaths == [0, 0, 1, 1]
