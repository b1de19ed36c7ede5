import re

import pytest
from Xlib import X

from control import checkup
from control.checkup import check_desktop
from desktop.focus import open_focus
from records.box import Box
from tests.support.xwindows import eventually, xdotool

DESKTOP = ["display", "Wayland", "permissions", "colour depth", "browser"]
PAGE = ["test page", "capture", "window focus", "keyboard", "key delay"]


def by_name(findings):
    return {finding.name: finding for finding in findings}


def problems(findings):
    return {finding.name: finding.detail for finding in findings if not finding.ok}


@pytest.mark.realtime
def test_a_sound_desktop_passes_and_a_planted_delay_is_measured(other, monkeypatch):
    monkeypatch.setattr(checkup, "SLOWEST_CAPTURE_MS", float("inf"))  # Whatever the load.
    late = b"<script>{ const turn = onkeydown; onkeydown = () => setTimeout(turn, 160) }</script>"
    monkeypatch.setattr(checkup, "PAGE", checkup.PAGE + late)
    monkeypatch.setattr(checkup, "PRESSES", 3)
    findings = by_name(check_desktop())
    assert list(findings) == DESKTOP + PAGE
    assert list(problems(findings.values())) == ["key delay"]
    assert re.fullmatch(r"[\d.]+ ms for 480x640 \(median of 50\)", findings["capture"].detail)
    assert int(findings["key delay"].detail.split()[0]) >= 160
    assert "too late" in findings["key delay"].detail
    assert not other.anything_is_held()


def test_a_16_bit_desktop_is_named_and_a_hidden_screen_is_timed(start_screen):
    start_screen("320x240x16", window_manager=False)
    findings = by_name(check_desktop())
    assert "16-bit" in problems(findings.values())["colour depth"]
    assert "hidden screen" in findings["test page"].detail
    assert "from key to changed pixel" in findings["key delay"].detail


def test_no_key_is_sent_once_another_window_has_the_focus(other):
    findings = check_desktop()
    assert next(finding for finding in findings if finding.name == "keyboard").ok
    beside = Box(900, 100, 200, 200)
    thief = other.open(beside)
    thief.change_attributes(event_mask=X.KeyPressMask)
    with open_focus() as focus:
        focus.claim(beside)
        assert eventually(lambda: focus.obstacle(beside) is None)
    assert "another window has the keyboard" in problems(findings)["key delay"]
    other.display.sync()
    events = [other.display.next_event() for _ in range(other.display.pending_events())]
    assert X.KeyPress not in [event.type for event in events]


def test_slow_capture_and_a_pointer_in_a_corner_are_named(start_screen):
    start_screen(flags=["-extension", "MIT-SHM"])
    xdotool("mousemove", 0, 0)
    findings = by_name(check_desktop())
    assert "fell back to a slow path" in findings["capture"].detail
    assert "pointer is in a corner" in problems(findings.values())["keyboard"]


def test_every_missing_thing_has_a_cause_and_a_remedy(no_screen, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    monkeypatch.setenv("FLAPBOT_BROWSER", "no-such-browser")
    found = problems(check_desktop())
    assert list(found) == ["display", "Wayland", "browser"]
    assert all(len(detail.splitlines()) == 2 for detail in found.values())


def test_a_browser_that_dies_is_a_finding(no_screen, monkeypatch):
    monkeypatch.setenv("FLAPBOT_BROWSER", "false")
    assert "browser was closed or died" in problems(check_desktop())["test page"]
