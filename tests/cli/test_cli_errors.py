import pytest
from typer.testing import CliRunner

from cli.main import app
from cli.running import parse_restart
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
        ("train --twin --dir nowhere", "no calibration in nowhere"),
        ("train --live --twin", "either --live or --twin"),
        ("train best.json", "only replay takes a file"),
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
    assert Workspace(tmp_path / "workspaces" / "bundled-twin").load_champion().generation == 3


def test_restart_steps_are_read_as_people_type_them():
    assert parse_restart("Enter, click 400, 300; r") == ("enter", (400, 300), "r")
