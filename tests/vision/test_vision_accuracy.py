import numpy as np
import pytest

from records.pictures import load_picture
from records.scene import Phase
from records.workspace import Workspace
from tests.support.jobs import run, stepped_job, until_score
from tests.support.stepped import stepped_game
from vision.scenes import SceneReader


def test_calibration_narrows_the_box_and_measures_the_game(trained):
    workspace = Workspace(trained)
    calibration = workspace.load_game().calibration
    flap, course = calibration.model.flap, calibration.model.course
    assert calibration.area == (160, 40, 480, 640)
    assert calibration.controls.flap == "space"
    assert calibration.bird.x == pytest.approx(130, abs=3)
    assert (flap.speed, flap.gravity) == pytest.approx((340, 1100), rel=0.03)
    assert (course.speed, course.spacing, course.gap) == pytest.approx((150, 230, 135), rel=0.03)
    assert (course.pipe_width, course.ceiling, course.floor) == pytest.approx((64, 0, 560), abs=4)
    assert calibration.model.timing.delay_s == pytest.approx(0.03, abs=1 / 60)
    assert load_picture(workspace.picture_path).shape == (640, 480, 4)


def test_bird_gaps_and_score_agree_with_the_page(trained, monkeypatch):
    errors, phases, read = [], [], SceneReader.read
    bird_x = Workspace(trained).load_calibration().bird.x

    def compared(reader, shot):
        scene, truth = read(reader, shot), game.state()
        phases.append(scene.phase)
        if truth["phase"] == "playing":
            error = abs((scene.bird_y or np.inf) - truth["bird"]["y"])
            for real in (pipe for pipe in truth["pipes"] if 60 < pipe["left"] < 350):
                error = max(error, min(map(miss(real), scene.pipes), default=np.inf))
            errors.append(error)
        return scene

    def miss(real):
        wanted = real["left"] - bird_x, real["gap_top"], real["gap_bottom"]
        return lambda pipe: np.abs(np.subtract(pipe[1:4], wanted)).max()

    monkeypatch.setattr(SceneReader, "read", compared)
    with stepped_game(seed=7) as game:
        job = stepped_job(game, trained, check=until_score(game, 12))
        run(job.replay)
        assert game.state()["score"] == 12
    assert len(errors) > 1000
    assert np.mean(np.array(errors) <= 2) >= 0.99
    assert abs(job.sitting.player.score - 12) <= 1
    assert (phases[0], phases[-1]) == (Phase.MENU, Phase.PLAYING)
