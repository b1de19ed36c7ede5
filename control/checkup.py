"""What is wrong with this desktop, and how fast it captures and answers a key."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from http import HTTPStatus
from statistics import median
from typing import NamedTuple

from control.keyboard import Keyboard
from desktop.browser import find_browser
from desktop.focus import open_focus
from desktop.page import open_page
from desktop.session import refuse_wayland, require_display, require_permissions
from desktop.window import WindowFocus, wait_until
from game.server import GameFiles, serve
from records.box import Box
from records.errors import UserError
from vision.screen import MssScreen

CAPTURE_SIZE = 480, 640
GRABS = 50
PRESSES = 20
PAGE_SIZE = 480, 640
LOAD_S = 20.0
ANSWER_S = 2.0
# Each rest is this much longer, so that the presses fall all over the browser's frame.
REST_STEP_S = 0.003
SLOWEST_CAPTURE_MS = 16.0
LONGEST_DELAY_MS = 150.0
BLUE, RED = 0, 2
"""The page's two colours, as channels of a BGRA pixel."""
PAGE = b"""<!doctype html><title>Flapbot doctor</title><body style="background: #00f"><script>
let red = false;
onkeydown = () => (document.body.style.background = (red = !red) ? "#f00" : "#00f");
</script>"""


class Finding(NamedTuple):
    name: str
    ok: bool
    detail: str
    """What was found. For a problem: the cause, then the remedy."""


class _TestPage(GameFiles):
    def do_GET(self) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(PAGE)


def check_desktop() -> Iterator[Finding]:
    """A check that needs one that failed is left out. Iterate in the main thread.

    If the desktop cannot be played on, the timings are those of a hidden screen.
    """
    desktop = [
        _attempt("display", require_display, "a screen is there"),
        _attempt("Wayland", refuse_wayland, "not in use"),
        _attempt("permissions", require_permissions, "none is missing"),
    ]
    if all(finding.ok for finding in desktop):
        desktop.append(_attempt("colour depth", _open_screen, "24 bits or more"))
    yield from desktop
    browser = _attempt("browser", find_browser)
    yield browser
    if browser.ok:
        yield from _check_on_a_page(hidden=not all(finding.ok for finding in desktop))


def _attempt(name: str, check: Callable[[], str | None], if_silent: str = "") -> Finding:
    try:
        return Finding(name, True, check() or if_silent)
    except UserError as problem:
        return Finding(name, False, str(problem))


def _open_screen() -> None:
    with MssScreen():
        pass


def _check_on_a_page(*, hidden: bool) -> Iterator[Finding]:
    stage = "test page"
    try:
        with ExitStack() as stack:
            url = stack.enter_context(serve(_TestPage))
            page = stack.enter_context(open_page(url, hidden=hidden, size=PAGE_SIZE))
            screen = stack.enter_context(MssScreen())
            box = page.box.overlap(screen.bounds())
            if not wait_until(lambda: _colour(screen, box) == BLUE, LOAD_S):
                page.check()
                raise UserError(
                    "The test page did not appear on the screen.\n"
                    "Leave its window uncovered, and let the browser reach 127.0.0.1."
                )
            place = "a hidden screen" if hidden else "the desktop"
            yield Finding(stage, True, f"shown on {place}")

            stage = "capture"
            yield _time_capture(screen)

            stage = "window focus"
            focus = stack.enter_context(open_focus())
            focus.adopt(page.window)
            _require_focus(focus, box)
            yield Finding(stage, True, "the test page was given the keyboard")

            stage = "keyboard"
            keys = stack.enter_context(Keyboard())
            _time_press(screen, keys, focus, box)
            yield Finding(stage, True, "the test page answers a key")

            stage = "key delay"
            yield _time_presses(screen, keys, focus, box)
    except UserError as problem:
        yield Finding(stage, False, str(problem))
    except OSError as problem:
        remedy = "Check that the temporary folder is writable and that 127.0.0.1 is reachable."
        yield Finding(stage, False, f"The system refused: {problem}.\n{remedy}")


def _colour(screen: MssScreen, page: Box) -> int | None:
    """The channel that dominates the page's middle. A display's profile shifts exact colours."""
    pixel = screen.grab(Box(*page.centre, 1, 1))[0, 0, :3]
    _, second, strongest = sorted(pixel.tolist())
    return int(pixel.argmax()) if strongest - second > 128 else None


def _time_capture(screen: MssScreen) -> Finding:
    monitor = screen.monitors()[0]
    box = monitor.overlap(Box(monitor.left, monitor.top, *CAPTURE_SIZE))
    times_ms = []
    for _ in range(GRABS):
        start_s = time.perf_counter()
        screen.grab(box)
        times_ms.append(1000 * (time.perf_counter() - start_s))
    typical_ms = median(times_ms)
    detail = f"{typical_ms:.2f} ms for {box.width}x{box.height} (median of {GRABS})"
    if reasons := screen.slow_paths():
        detail += f"; mss fell back to a slow path: {' '.join(reasons)}"
    ok = typical_ms <= SLOWEST_CAPTURE_MS
    if not ok:
        detail += "\nThe bot will miss frames. Use a local screen, and close busy programs."
    return Finding("capture", ok, detail)


def _require_focus(focus: WindowFocus, page: Box) -> None:
    if obstacle := focus.obstacle(page):
        raise UserError(
            f"Keys would not reach the test page: {obstacle}.\n"
            "Run this again, and leave its window in front until it closes."
        )


def _time_press(screen: MssScreen, keys: Keyboard, focus: WindowFocus, page: Box) -> float:
    """Milliseconds from a key to the page's other colour."""
    wanted = RED if _colour(screen, page) == BLUE else BLUE
    _require_focus(focus, page)
    start_s = time.perf_counter()
    keys.key_down("space")
    keys.key_up("space")
    if not wait_until(lambda: _colour(screen, page) == wanted, ANSWER_S, poll_s=0.001):
        _require_focus(focus, page)
        raise UserError(
            f"The test page did not answer a key within {ANSWER_S:.0f} s.\n"
            "Close programs that intercept keys, or use --url with --hidden."
        )
    return 1000 * (time.perf_counter() - start_s)


def _time_presses(screen: MssScreen, keys: Keyboard, focus: WindowFocus, page: Box) -> Finding:
    delays_ms = []
    for press in range(PRESSES):
        time.sleep(REST_STEP_S * (press + 1))
        delays_ms.append(_time_press(screen, keys, focus, page))
    typical_ms = median(delays_ms)
    detail = (
        f"{typical_ms:.0f} ms from key to changed pixel "
        f"(median of {PRESSES}, from {min(delays_ms):.0f} to {max(delays_ms):.0f} ms)"
    )
    ok = typical_ms <= LONGEST_DELAY_MS
    if not ok:
        detail += "\nThat is too late for most games. Use a local screen, and close busy programs."
    return Finding("key delay", ok, detail)
