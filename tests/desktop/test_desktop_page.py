import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from control.keyboard import Keyboard
from desktop.focus import open_focus
from desktop.page import open_page
from desktop.private_screen import private_screen
from desktop.processes import child_process, environment_without_opencv, stop_on_signals
from desktop.session import require_screen
from records.box import Box
from records.errors import UserError
from tests.support.xwindows import eventually
from vision.screen import MssScreen

ROOT = Path(__file__).parents[2]
BLUE, RED = (255, 0, 0), (0, 0, 255)
PAGE = """<title>page</title><body style="background: #00f"
onkeydown="document.body.style.background = '#f00'">"""
OPEN_AND_WAIT = """
import sys, time
from desktop.page import open_page
from desktop.processes import stop_on_signals
with stop_on_signals(), open_page(sys.argv[1], hidden=True):
    print("open", flush=True)
    time.sleep(60)
"""


@pytest.fixture
def url(tmp_path):
    (tmp_path / "page.html").write_text(PAGE)
    return (tmp_path / "page.html").as_uri()


@pytest.fixture
def temporary_files(monkeypatch):
    """Not `tmp_path`, which is too long for the browser's socket."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        monkeypatch.setenv("TMPDIR", folder)
        yield Path(folder)


def live_processes():
    """The parent and the process group of each, by process id."""
    found = {}
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, parent, group = file.read_text().rpartition(")")[2].split()[:3]
            if state != "Z":
                found[int(file.parent.name)] = int(parent), int(group)
    return found


def all_end(groups):
    return eventually(lambda: not any(group in groups for _, group in live_processes().values()))


def assert_answers_a_key(page):
    with MssScreen() as screen, Keyboard() as keys, open_focus() as focus:

        def shows(colour):
            return (screen.grab(page.box)[:, :, :3] == colour).all(axis=2).mean() > 0.9

        assert eventually(lambda: shows(BLUE))
        focus.claim(page.box)
        assert eventually(lambda: focus.obstacle(page.box) is None)
        keys.key_down("space")
        assert eventually(lambda: shows(RED))
    page.check()


def test_a_hidden_page_leaves_the_desktop_alone(other, url):
    before = dict(os.environ)
    with open_focus() as desktop:
        windows = desktop.windows()
        with open_page(url, hidden=True) as page:
            assert page.box == Box(40, 40, 800, 760)
            assert_answers_a_key(page)
            assert desktop.windows() == windows
            page.server.terminate()
            page.server.wait()
            with pytest.raises(UserError, match="X server died"):
                page.check()
    assert os.environ == before
    assert all_end({page.browser.pid, page.server.pid})


def test_a_page_opens_on_the_desktop(other, url):
    with open_page(url, hidden=False, size=(600, 700)) as page:
        assert page.server is None
        assert_answers_a_key(page)
        page.browser.kill()
        page.browser.wait()
        with pytest.raises(UserError, match="browser was closed or died"):
            page.check()


def test_wayland_gets_a_nested_screen(other, url, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    with MssScreen() as desktop, open_page(url, hidden=False) as page:
        require_screen()
        assert_answers_a_key(page)
        middle = Box(*desktop.bounds().centre, 1, 1)
        assert eventually(lambda: tuple(desktop.grab(middle)[0, 0, :3]) == RED)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_no_child_outlives_the_bot(no_screen, url, temporary_files, stop):
    command = ["env", "--default-signal", sys.executable, "-c", OPEN_AND_WAIT, url]
    with child_process(command, cwd=ROOT, stdout=subprocess.PIPE) as bot:
        assert bot.stdout.readline() == b"open\n"
        groups = {group for parent, group in live_processes().values() if parent == bot.pid}
        assert len(groups) == 2
        bot.send_signal(stop)
        bot.wait(20)
        assert all_end(groups)
    assert stop == signal.SIGKILL or not list(temporary_files.iterdir())


def test_a_repeated_signal_does_not_interrupt_the_clean_up():
    steps = []
    with pytest.raises(KeyboardInterrupt), stop_on_signals():
        try:
            signal.raise_signal(signal.SIGTERM)
            steps.append("went on")
        finally:
            signal.raise_signal(signal.SIGINT)
            steps.append("cleaned up")
    assert steps == ["cleaned up"]


def test_a_private_screen_needs_its_cookie(no_screen, monkeypatch):
    with private_screen((320, 240), nested=False), monkeypatch.context() as patch:
        require_screen()
        assert Path(os.environ["XAUTHORITY"]).parent.stat().st_mode & 0o077 == 0
        patch.setenv("XAUTHORITY", os.devnull)
        with pytest.raises(UserError, match="refuses this user"):
            require_screen()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
@pytest.mark.parametrize("nested", [False, True])
def test_a_private_screen_refuses_other_users(other, nested):
    def answer_to(user):
        return subprocess.run(["xdotool", "getmouselocation"], user=user, capture_output=True)

    with private_screen((320, 240), nested=nested):
        assert answer_to("root").returncode == 0
        assert b"Authorization required" in answer_to("nobody").stderr


@pytest.mark.parametrize("address", ["example.org", "javascript:1", "--help", "http://", ""])
def test_only_web_addresses_are_opened(address):
    with pytest.raises(UserError, match="not a web address"), open_page(address, hidden=True):
        pass


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"PATH": "/nowhere", "FLAPBOT_BROWSER": ""}, "No browser was found"),
        ({"FLAPBOT_BROWSER": "no-such-browser"}, "FLAPBOT_BROWSER is 'no-such-browser'"),
        ({"FLAPBOT_BROWSER": "false"}, r"died \(status 1\)"),
        ({"PATH": "/nowhere", "FLAPBOT_BROWSER": "/bin/false"}, "apt install xvfb"),
    ],
)
def test_a_missing_program_is_explained(no_screen, url, monkeypatch, settings, message):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(UserError, match=message), open_page(url, hidden=False):
        pass


def test_children_do_not_inherit_opencv_s_libraries(monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", "/lib/cv2/../../lib64:/opt/mine")
    monkeypatch.setenv("QT_QPA_FONTDIR", "/lib/cv2/qt/fonts")
    environment = environment_without_opencv()
    assert environment["LD_LIBRARY_PATH"] == "/opt/mine"
    assert "QT_QPA_FONTDIR" not in environment
