"""Plain X windows that stand in for a game and for the programs around it."""

import subprocess

from Xlib import X, Xutil

from desktop import x11
from desktop.window import wait_until


def eventually(condition):
    return wait_until(condition, 20)


def xdotool(*words):
    result = subprocess.run(["xdotool", *map(str, words)], capture_output=True, timeout=30)
    return result.stdout.decode().strip()


class OtherProgram:
    def __init__(self):
        self.display = x11.connect()
        self.root = self.display.screen().root

    def open(self, box, *, title="window", popup=False, colour=0x2060A0):
        window = self.root.create_window(
            *box, 0, X.CopyFromParent, background_pixel=colour, override_redirect=popup
        )
        window.set_wm_name(title)
        window.set_wm_normal_hints(
            flags=Xutil.USPosition | Xutil.PWinGravity, win_gravity=X.StaticGravity
        )
        window.map()
        assert eventually(lambda: window.get_attributes().map_state == X.IsViewable)
        return window

    def anything_is_held(self):
        return any(self.display.query_keymap()) or bool(
            self.root.query_pointer().mask & X.Button1Mask
        )

    def close(self):
        x11.disconnect(self.display)
