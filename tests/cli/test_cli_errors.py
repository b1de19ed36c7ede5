import pytest
from typer.testing import CliRunner

from cli.main import app
from cli.parsing import parse_restart
from records.workspace import Workspace


@pytest.fixture
def flapbot(monkeypatch, tmp_path):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setattr("cli.running.ROOT", tmp_path)
    return lambda *words: CliRunner().invoke(app, list(map(str, words)))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "DISPLAY is not set"),
        ("--region 1,2,3", "not four whole numbers"),
        ("--region 1,2,0,5", "is empty"),
        ("--hidden", "needs a game to open"),
        ("--url example", "not a web address"),
        ("replay --dir nowhere", "no calibration in nowhere"),
        ("replay nothing.json", "Cannot read nothing.json"),
        ("train --live --twin", "either --live or --twin"),
        ("demo best.json", "one word too many"),
        ("train --twin nobody", "no run called 'nobody'"),
        ("train --watch", "goes with train --twin"),
        ("train --twin --watch", "no screen for the live view"),
        ("train --twin --record film.avi", "ends in .mp4 or .gif"),
        ("train --twin --record nowhere/film.gif", "Cannot record to"),
        ("--method best", "no method called 'best'"),
        ("--selection luck", "no selection called 'luck'"),
        ("--method neat --selection roulette", "NEAT selects within its species"),
        ("--method lgp --crossover blend", "nothing halfway"),
        ("--method lgp --layers 4", "no layers"),
        ("--layers many", "not a list of sizes"),
        ("--layers 9999", "less than or equal to 512"),
        ("--layers 512,512", "at most 5,000,000 weights"),
        ("--population 2", "greater than or equal to 4"),
        ("--inputs wind", "no input called 'wind'"),
        ("--rewards pipes", "not a list of weights"),
        ("--rewards pipes=nan", "rewards.pipes"),
        ("--rewards style=1", "no reward for 'style'"),
        ("--rewards pipes=0", "no individual is fitter"),
        ("compare --generations 5", "same --steps"),
        ("report", "no champion"),
        ("train --minutes nan", "--minutes"),
    ],
)
def test_a_mistake_gets_a_message_and_no_traceback(flapbot, words, message):
    result = flapbot(*words.split())
    assert isinstance(result.exception, SystemExit) and result.exit_code != 0
    assert message in result.output


def test_a_missing_champion_is_named(flapbot, trained):
    (trained / "best.json").unlink()
    assert "no champion" in flapbot("replay", "--dir", trained).output


def test_the_twin_needs_no_screen_and_no_workspace(flapbot, tmp_path):
    result = flapbot("train", "--twin", "--generations", 3)
    assert result.exit_code == 0
    assert "bundled game's twin" in result.output
    assert Workspace(tmp_path / "workspaces" / "bundled-twin").run().load_champion().generation == 3


def test_restart_steps_are_read_as_people_type_them():
    assert parse_restart("Enter, click 400, 300; r") == ("enter", (400, 300), "r")
