import pytest

from tests.support.headless import headless_browser
from tests.support.live_page import watched_game


@pytest.mark.parametrize("page", ["plain", "long", "adverts"])
def test_each_page_runs_by_itself_and_reports(page):
    with watched_game(page=page) as game, headless_browser(game.url):
        game.wait_ready()
        assert (game.phase, game.best, game.deaths, game.stray_clicks) == ("menu", 0, 0, 0)
        assert game.canvas_box[2:] == (480, 640)
