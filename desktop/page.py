"""A web page in a browser of its own, on the desktop or on a private screen."""

import re
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from desktop.browser import SETTING, browser_flags, find_browser
from desktop.focus import open_focus
from desktop.processes import Process, belongs_to, child_process, environment_without_opencv
from desktop.session import has_screen, is_wayland, require_screen
from desktop.window import Window, wait_until
from records.box import Box
from records.errors import UserError

MARGIN_PX = 40
START_S = 40.0
SETTLE_S = 0.3
SMALLEST_PAGE_PX = 100


@dataclass
class Page:
    box: Box
    """The window's client area when it opened, in screen pixels."""
    hidden: bool
    browser: Process
    server: Process | None
    window: Window = field(init=False)

    def check(self) -> None:
        if self.server and self.server.poll() is not None:
            raise UserError("The game's X server died or was closed.\nStart again to go on.")
        if self.browser.poll() is not None:
            raise UserError(
                f"The browser was closed or died (status {self.browser.returncode}).\n"
                f"Start again. If it dies by itself, name another browser in {SETTING}."
            )


@contextmanager
def open_page(url: str, *, hidden: bool, size: tuple[int, int] = (800, 760)) -> Iterator[Page]:
    """Open the screen, keyboard and focus inside this block: DISPLAY may differ there.

    Call it from the main thread. On Linux the browser ends with the thread that started it.
    """
    if not re.match(r"https?://[^/\s]|file:/", url, re.IGNORECASE):
        raise UserError(
            f"{url!r} is not a web address.\nGive one that starts with https://, http:// or file://."
        )
    program = find_browser()
    hidden = hidden or not has_screen()
    with ExitStack() as stack:
        server = None
        if sys.platform == "linux":
            if hidden or is_wayland():
                from desktop.private_screen import private_screen

                screen_size = size[0] + 2 * MARGIN_PX, size[1] + 2 * MARGIN_PX
                server = stack.enter_context(private_screen(screen_size, nested=not hidden))
        elif hidden:
            raise UserError("A hidden screen is available on Linux only.\nLeave out --hidden.")
        require_screen()
        profile = stack.enter_context(
            tempfile.TemporaryDirectory(prefix="flapbot-", ignore_cleanup_errors=True)
        )
        place = Box(MARGIN_PX, MARGIN_PX, *size)
        flags = browser_flags(url, profile, place, private=server is not None, muted=hidden)
        environment = {**environment_without_opencv(), "TMPDIR": profile}
        browser = stack.enter_context(child_process([program, *flags], env=environment))
        page = Page(place, hidden, browser, server)
        page.window, page.box = _await_window(page)
        yield page


def _await_window(page: Page) -> tuple[Window, Box]:
    with open_focus() as focus:

        def page_window() -> Window | None:
            page.check()
            for window in focus.windows():
                is_ours = window.process_id and belongs_to(window.process_id, page.browser)
                if is_ours and min(window.outline[2:]) >= SMALLEST_PAGE_PX:
                    return window
            return None

        if wait_until(page_window, START_S):
            time.sleep(SETTLE_S)  # A window manager may still move or resize it.
            if window := page_window():
                focus.adopt(window)
                return window, focus.window_box() or window.outline
    raise UserError(
        f"The browser showed no window in {START_S:.0f} s.\n"
        f"Check that it starts, or name another browser in {SETTING}."
    )
