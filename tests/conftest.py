import shutil

import pytest


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the tests marked slow")


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not item.config.getoption("--full"):
        pytest.skip("slow: runs with --full")


@pytest.fixture(scope="session")
def trained_once(tmp_path_factory):
    from tests.support.jobs import stepped_job
    from tests.support.stepped import stepped_game

    folder = tmp_path_factory.mktemp("trained") / "game"
    with stepped_game() as game:
        stepped_job(game, folder).calibrate()
        stepped_job(game, folder, generations=60).train_in_twin()
    return folder


@pytest.fixture
def trained(trained_once, tmp_path):
    """A workspace of the bundled game with a champion, for one test to change."""
    return shutil.copytree(trained_once, tmp_path / "spiel für dich")
