"""From an empty workspace to a score, on each kind of game that the bundled one can be."""

import pytest

from records.errors import UserError
from records.workspace import Workspace
from tests.support.jobs import run, stepped_job, until_score
from tests.support.stepped import stepped_game
from vision.pixels import runs

KINDS = {
    "clicks and a button": "input=click trigger=release restart=button decoy=1 look=textured",
    "flat, with no ground": "look=flat ground=0 restart=instant death=freeze tick_rate=30",
    "a floaty bird in busy scenery": "bushes=1 towers=1 front_clouds=1 restart=enter death=scene "
    "ceiling=open drop_in=1 gravity=375 flap_speed=290 gap=190 spacing=340 first_pipe_s=2",
    "a sliding flap at night, and another bird each life": "look=night flap=tween restart=twice "
    "death=flash ceiling=kill bird=random",
    "a jumping flap": "flap=teleport max_fall=260 restart=reload trigger=poll tick_rate=144",
    "needs the focus, at dusk and ever faster": "needs_focus=1 input=space restart=auto "
    "death=scroll repeat_ms=90 look=dusk dusk_s=45 speed_up=3 delay_ms=50",
}


@pytest.mark.parametrize("kind", KINDS)
def test_it_learns_unaided(kind, tmp_path):
    parameters = dict(pair.split("=") for pair in KINDS[kind].split())
    with stepped_game(**parameters) as game:
        stop = until_score(game, 6)
        # What the probing flights score is no network's work.
        job = stepped_job(game, tmp_path / "w", generations=50, check=lambda: airborne() and stop())

        def airborne():
            return game.now() > 240 or (job.sitting and job.sitting.player.score > 0)

        run(job.everything)
        assert game.state()["score"] == 6, job.progress.lines
        assert abs(job.sitting.player.score - 6) <= 1
        assert not game.held
        clicks = [event.target for event in game.inputs if event.kind == "mouse_down"]
        assert all(game.canvas_box.holds(*click) for click in clicks)


@pytest.mark.slow
def test_a_key_that_it_cannot_guess_fails_by_name_until_it_is_told(tmp_path):
    workspace = Workspace(tmp_path / "w")
    with stepped_game(input="q") as game:
        with pytest.raises(UserError, match=r"(?s)Could not find the bird.*--key.*failure\.png"):
            stepped_job(game, workspace.folder).calibrate()
        assert game.now() < 120
        assert workspace.failure_path.exists() and not workspace.is_calibrated
        stepped_job(game, workspace.folder, key="q").calibrate()
    assert workspace.load_calibration().controls.flap == "q"


@pytest.mark.slow
def test_the_user_can_point_at_what_it_does_not_find(tmp_path, monkeypatch):
    def point_at(picture, prompt):
        if "bird" in prompt:
            return game.canvas_box.left + 130, game.canvas_box.top + round(
                game.state()["bird"]["y"]
            )
        green = picture[game.canvas_box.top + 5, :, 1].astype(int) - picture[45, :, 0] > 20
        left, right = next(run for run in runs(green) if run[1] - run[0] > 50)
        return (left + right) // 2, 45

    monkeypatch.setattr("training.setting_up.point_at", point_at)
    monkeypatch.setattr("control.discovery.BirdHunt.run", lambda *_: None)
    monkeypatch.setattr("training.calibrating.learn_pipes", lambda *_: [])
    monkeypatch.setattr("training.calibrating._HOVERS", 1)
    with stepped_game() as game:
        stepped_job(game, tmp_path / "w", interactive=True).calibrate()
    course = Workspace(tmp_path / "w").load_calibration().model.course
    assert (course.speed, course.gap) == pytest.approx((150, 135), rel=0.03)
