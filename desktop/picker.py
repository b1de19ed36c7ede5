"""Asks the user for a box or a point on a picture."""

import io
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from desktop.focus import open_focus
from desktop.processes import child_process
from desktop.session import require_screen
from desktop.window import wait_until
from records.box import Box
from records.devices import Image
from records.errors import UserError

WINDOW_PROGRAM = Path(__file__).with_name("picker_window.py")
REPAINT_S = 0.3


def drag_box(screenshot: Image, bounds: Box) -> Box:
    """`screenshot` shows `bounds`. The result is in screen pixels."""
    remedy = "Drag a box around the game, or give --region LEFT,TOP,WIDTH,HEIGHT."
    answer = _ask("box", screenshot, "Drag a box around the game. Esc cancels.", remedy)
    left, top, width, height = answer
    return Box(bounds.left + left, bounds.top + top, width, height)


def point_at(picture: Image, prompt: str) -> tuple[int, int]:
    """The pixel of the picture that the user clicks, as x and y."""
    x, y = _ask("point", picture, prompt, "Start again, and click on the picture.")
    return x, y


def _ask(kind: str, picture: Image, prompt: str, remedy: str) -> list[int]:
    require_screen()
    pixels = io.BytesIO()
    np.save(pixels, picture)
    # In a process of its own, the window cannot linger and a Qt failure cannot abort the bot.
    command = [sys.executable, "-P", str(WINDOW_PROGRAM), kind, prompt]
    with open_focus() as focus:
        before = {window.handle for window in focus.windows()}
        with child_process(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
            answer, _ = program.communicate(pixels.getvalue())
        wait_until(lambda: all(window.handle in before for window in focus.windows()), 1.0)
    if not answer:
        cause = "could not be shown" if program.returncode else "was cancelled"
        raise UserError(f"The window for choosing a {kind} {cause}.\n{remedy}")
    time.sleep(REPAINT_S)  # The windows underneath redraw, and a compositor fades ours out.
    return [int(number) for number in answer.split()]
