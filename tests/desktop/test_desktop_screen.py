import pytest
from mss import MSS
from mss.screenshot import ScreenShot

from control.keyboard import Keyboard
from desktop.focus import open_focus
from desktop.session import has_screen, require_screen
from records.box import Box
from records.errors import UserError
from vision.screen import MssScreen

BOX = Box(100, 120, 40, 30)


def test_a_grab_holds_the_pixels_of_the_box(other):
    other.open(BOX, popup=True, colour=0x102030)
    with MssScreen() as screen:
        assert screen.bounds() == Box(0, 0, 1280, 900)
        frame = screen.grab(BOX)
    assert frame.shape == (30, 40, 4)
    assert (frame[:, :, :3] == (0x30, 0x20, 0x10)).all()


def test_a_retina_grab_is_scaled_to_the_box(other, monkeypatch):
    doubled = ScreenShot.from_size(bytearray(80 * 60 * 4), 80, 60)
    monkeypatch.setattr(MSS, "grab", lambda *_: doubled)
    with MssScreen() as screen:
        assert screen.grab(BOX).shape == (30, 40, 4)


def test_a_box_off_screen_or_empty_is_refused(other):
    with MssScreen() as screen:
        for box in (Box(-1, 0, 50, 50), Box(1231, 0, 50, 50)):
            with pytest.raises(UserError, match="off the screen, which is 0,0,1280,900"):
                screen.grab(box)
        with pytest.raises(UserError, match="is empty"):
            screen.grab(Box(5, 5, 0, 9))


def test_a_16_bit_screen_is_explained(start_screen):
    start_screen("320x240x16", window_manager=False)
    with pytest.raises(UserError, match="16-bit"):
        MssScreen()


def test_a_dead_x_server_is_explained(start_screen):
    end_screen = start_screen(window_manager=False)
    with MssScreen() as screen, Keyboard() as keys, open_focus() as focus:
        screen.grab(BOX)
        keys.key_down("space")
        end_screen()
        for use in (lambda: screen.grab(BOX), keys.check_corner, focus.windows) * 2:
            with pytest.raises(UserError, match="X server died"):
                use()


def test_no_display_is_explained(no_screen, monkeypatch):
    assert not has_screen()
    with pytest.raises(UserError, match="DISPLAY is not set"):
        require_screen()
    monkeypatch.setenv("DISPLAY", "not a display")
    with pytest.raises(UserError, match="is not running, or refuses"):
        require_screen()
    with pytest.raises(UserError, match="cannot be opened"):
        MssScreen()


def test_wayland_is_explained(no_screen, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    with pytest.raises(UserError, match=r"Wayland.*\n.*--url"):
        require_screen()
