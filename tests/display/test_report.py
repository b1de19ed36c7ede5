import csv
import json
import shutil
import subprocess
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from typer.testing import CliRunner

from cli.main import app
from desktop.browser import find_browser
from display.report import correlation
from records.flight import Ending
from records.history import ROW
from records.observations import Death
from records.workspace import Workspace
from tests.support.bred import saved_run
from training.methods import METHODS


def flapbot(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_chromium_shows_it_with_no_error_and_no_request(trained, tmp_path):
    # A name cannot hold a slash, so </b> makes the workspace a folder in another.
    folder = shutil.copytree(trained, tmp_path / "<b>x</b>")
    death = Death(when=datetime.now(UTC), score=7, cause=Ending.TOP_PIPE)
    Workspace(folder).run().add_death(death, np.zeros((24, 80, 4), np.uint8))
    flapbot("report", "--dir", folder)
    address, log = (folder / "report.html").as_uri(), tmp_path / "net.json"
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--enable-logging=stderr", "--dump-dom"]
    flags += "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"
    flags += f"--user-data-dir={tmp_path / 'profile'}", f"--log-net-log={log}"
    browser = subprocess.run([find_browser(), *flags, address], capture_output=True, text=True)
    assert "&lt;b&gt;x&lt;/b&gt;</h1>" in browser.stdout and "<b>x" not in browser.stdout
    assert "Top pipe, at a score of 7" in browser.stdout and "Pearson's r" in browser.stdout
    assert browser.stdout.count('src="data:image/png') == browser.stdout.count("src=") == 7
    assert ":CONSOLE" not in browser.stderr
    # The browser's own requests have no initiator. A file's is "null".
    events = json.loads(log.read_text())["events"]
    initiators = {event.get("params", {}).get("initiator") for event in events}
    assert initiators <= {None, "not an origin"}


@pytest.mark.parametrize(("name", "drawn"), [("neat", "graph</h3>"), ("lgp", "Its program")])
def test_each_kind_of_champion_is_drawn(tmp_path, name, drawn):
    flapbot("train", "--twin", "--method", name, "--generations", 3, "--dir", tmp_path)
    assert "bundled game's twin" in flapbot("report", name, "--dir", tmp_path)
    assert drawn in (tmp_path / "runs" / name / "report.html").read_text()


def test_a_long_history_is_all_in_the_csv(trained):
    run, history = saved_run(trained, METHODS["forecast"]), np.zeros(10_000, ROW)
    history["number"] = history["best_fitness"] = np.arange(1, 10_001)
    run.state = replace(run.state, history=history)
    run.save()
    flapbot("report", "--dir", trained)
    rows = list(csv.DictReader((trained / "history.csv").read_text().splitlines()))
    assert [row["best_fitness"] for row in rows] == [str(n) for n in range(1, 10_001)]
    assert correlation(history, "best_fitness") == pytest.approx(1)
    assert correlation(history, "mean_fitness") is None


def test_a_comparison_ends_with_a_table_and_a_plot(tmp_path):
    output = flapbot("compare", "classic", "neat", "--seeds", 2, "--steps", 0.5, "--dir", tmp_path)
    assert "pipes per death   worst" in output
    assert (tmp_path / "compare.png").read_bytes().startswith(b"\x89PNG")
