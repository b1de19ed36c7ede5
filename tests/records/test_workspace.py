import json
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from records.box import Box
from records.calibration import Calibration
from records.errors import UserError
from records.workspace import EARLIER_KEPT, Workspace
from training.workspaces import SHIPPED

SAMPLE = Path(__file__).parents[1] / "samples" / "calibration-1.json"
seeded = settings(
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@pytest.fixture
def workspace(tmp_path):
    shutil.copy(SHIPPED.calibration_path, tmp_path)
    shutil.copytree(SHIPPED.templates, tmp_path / "templates")
    return Workspace(tmp_path)


def test_the_first_format_still_opens():
    assert Calibration.load(SAMPLE).area[2:] == (480, 640)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_a_windows_editor_reads_the_same(workspace, encoding):
    clean, path = workspace.load_calibration(), workspace.calibration_path
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert workspace.load_calibration() == clean


@seeded
@given(st.data())
def test_an_edit_is_either_taken_or_refused_by_name(tmp_path, data):
    fields = node = json.loads(SAMPLE.read_text())
    while isinstance(node[key := data.draw(st.sampled_from(sorted(node)))], dict):
        node = node[key]
    junk = st.none() | st.floats() | st.integers() | st.text(max_size=5)
    node[key] = data.draw(junk | st.lists(junk, max_size=5))
    path = tmp_path / "edited.json"
    path.write_text(json.dumps(fields))
    try:
        calibration = Calibration.load(path)
    except UserError as error:
        assert "edited.json" in str(error)
    else:
        calibration.save(path)
        assert Calibration.load(path) == calibration


def test_a_cut_off_template_is_named(workspace):
    path = workspace.templates / "pipe-top.png"
    path.write_bytes(path.read_bytes()[:60])
    with pytest.raises(UserError, match=r"pipe-top\.png is not a whole PNG"):
        workspace.load_game()


def test_a_template_is_never_read_from_outside(workspace):
    (path := workspace.templates / "view-1.png").unlink()
    path.symlink_to(SHIPPED.templates / "view-1.png")
    with pytest.raises(UserError, match="outside its workspace"):
        workspace.load_game()


def test_calibrating_again_keeps_the_last_few_calibrations(workspace):
    game = workspace.load_game()
    for _ in range(EARLIER_KEPT + 2):
        workspace.save_game(game)
    kept = list((workspace.folder / "earlier").iterdir())
    assert len(kept) == EARLIER_KEPT
    assert Workspace(kept[0]).load_game().calibration == game.calibration


def test_two_bots_cannot_share_a_workspace(workspace):
    with workspace.locked(), pytest.raises(UserError, match="Another Flapbot"):
        Workspace(workspace.folder).locked().__enter__()


@pytest.mark.parametrize("text", ["10, 20, 400, 600", " (10,20,400,600) ", "10 20 400 600"])
def test_a_region_is_read_as_people_type_it(text):
    assert Box.parse(text) == (10, 20, 400, 600)
