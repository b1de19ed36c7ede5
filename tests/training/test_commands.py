import pytest

from records.champion import Champion
from records.errors import UserError
from records.workspace import Workspace
from tests.support.jobs import disguise, run, stepped_job, until_score
from tests.support.stepped import stepped_game
from training.desk import TimeUp


@pytest.mark.slow
def test_train_breeds_in_the_twin_then_live_and_resumes(trained):
    with stepped_game() as game:
        job = stepped_job(game, trained, generations=5)
        job.train()
        assert game.state()["best"] >= 10
    assert [g.is_live for g in job.progress.generations] == [False] * 5 + [True] * 2
    assert job.progress.generations[0].number == 61
    assert Workspace(trained).run().load_champion().evidence.live_pipes > 0


def test_live_training_scores_random_weights_in_real_games_only(trained):
    champion = Workspace(trained).run().load_champion()
    with stepped_game() as game:
        job = stepped_job(game, trained, generations=1, check=until_score(game, 99, seconds=150))
        run(job.train_live)
        assert job.standing.deaths == pytest.approx(game.state()["deaths"], abs=1)
    assert [(g.is_live, g.number) for g in job.progress.generations] == [(True, 1)]
    assert job.standing.deaths >= 3
    deaths = Workspace(trained).run().death_paths()
    assert len(deaths) == job.standing.deaths and deaths[-1].with_suffix(".png").exists()
    assert Workspace(trained).run().load_champion().controller == champion.controller


@pytest.mark.slow
def test_a_champion_travels_to_a_game_with_twice_the_delay(trained, tmp_path):
    original = (trained / "best.json").read_bytes()
    with stepped_game(delay_s=0.06) as game:
        names = (str(trained / "best.json"),)
        job = stepped_job(game, tmp_path / "empty", names=names, check=until_score(game, 10))
        run(job.replay)
        assert game.state()["score"] == 10
    assert job.progress.said("Adapting a copy")
    assert (trained / "best.json").read_bytes() == original
    adapted = Champion.load(tmp_path / "empty" / "best.json")
    assert adapted.model.timing.delay_s == pytest.approx(0.06, abs=1 / 60)


def test_the_champion_of_another_game_is_refused(trained, tmp_path):
    champion = Workspace(trained).run().load_champion()
    course = champion.model.course.model_copy(update={"gap": 300})
    model = champion.model.model_copy(update={"course": course})
    champion.model_copy(update={"model": model}).save(tmp_path / "other.json")
    with stepped_game() as game:
        with pytest.raises(UserError, match="champion of another game"):
            stepped_job(game, trained, names=(str(tmp_path / "other.json"),)).replay()
        assert not game.inputs


@pytest.mark.slow
def test_each_game_gets_a_workspace_of_its_own_and_finds_it_again(trained):
    champion = Workspace(trained).run().load_champion()
    disguise(trained)
    with stepped_game() as game:
        job = stepped_job(game, None, home=trained.parent)
        job.calibrate()
    assert job.workspace.folder == trained.parent / "game-1"
    champion.save(job.workspace.run().champion_path)
    Workspace(trained).calibration_path.touch()
    with stepped_game() as game:
        job = stepped_job(game, None, home=trained.parent, region=None, check=until_score(game, 1))
        run(job.replay)
    assert job.workspace.folder == trained.parent / "game-1"


def test_a_fresh_start_keeps_the_earlier_champion(trained):
    before = (trained / "best.json").read_bytes()
    with stepped_game() as game:
        stepped_job(game, trained, fresh=True, generations=2).train_in_twin()
    assert (trained / "earlier" / "1" / "best.json").read_bytes() == before
    assert Workspace(trained).run().load_champion().generation == 2


def test_minutes_end_a_replay(trained):
    with stepped_game() as game:
        with pytest.raises(TimeUp):
            stepped_job(game, trained, minutes=0.1).replay()
        assert game.now() == pytest.approx(6, abs=0.2)
        assert not game.held
