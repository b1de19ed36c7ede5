"""Whether this process has a screen that it can capture and type on."""

import os
import sys

from records.errors import UserError


def is_wayland() -> bool:
    """DISPLAY is set on Wayland too, but shows nothing of the desktop."""
    return sys.platform == "linux" and bool(os.environ.get("WAYLAND_DISPLAY"))


def has_screen() -> bool:
    """Whether a window can be shown. On Wayland it can, though `require_screen` fails."""
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY"))


def require_screen() -> None:
    refuse_wayland()
    require_display()
    require_permissions()


def refuse_wayland() -> None:
    if is_wayland():
        raise UserError(
            "This desktop runs on Wayland, which lets no program capture it or type on it.\n"
            "Open the game with --url, which gives it a screen of its own, or log in with X11."
        )


def require_display() -> None:
    if not has_screen():
        raise UserError(
            "There is no screen to play on: DISPLAY is not set.\n"
            "Run this from a terminal on the desktop, or open the game with --url."
        )
    if sys.platform == "linux":
        from desktop import x11

        x11.disconnect(x11.connect())


def require_permissions() -> None:
    if sys.platform == "darwin":
        from desktop import focus_macos

        focus_macos.require_permissions()
