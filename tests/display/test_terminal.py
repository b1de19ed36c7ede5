import re

from display.terminal import Terminal


def test_a_narrow_terminal_breaks_no_word_path_or_command(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "30")
    path, terminal = "/games/a-folder-with-a-long-name/best.json", Terminal()
    terminal.say(f"The champion of this game is saved in {path}.")
    terminal.suggest("Next", f"./run replay {path}")
    assert re.sub(r"\x1b\[[0-9;]*m", "", capsys.readouterr().out).splitlines() == [
        "  The champion of this game",
        "    is saved in",
        f"    {path}.",
        f"  Next: ./run replay {path}",
    ]
