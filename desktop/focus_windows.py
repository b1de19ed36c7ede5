"""The game's window on Windows, through user32."""

import ctypes
import sys
from ctypes import byref, sizeof, wintypes
from ctypes.wintypes import HWND

from desktop.window import Window, WindowFocus
from records.box import Box

assert sys.platform == "win32"

GWL_EXSTYLE = -20
WS_EX_TRANSPARENT = 0x20
DWMWA_EXTENDED_FRAME_BOUNDS = 9
DWMWA_CLOAKED = 14
PROCESS_PER_MONITOR_DPI_AWARE = 2

# Private copies, so that these return types do not change pyautogui's or mss's calls.
user32, dwmapi = ctypes.WinDLL("user32"), ctypes.WinDLL("dwmapi")
user32.GetForegroundWindow.restype = HWND
WindowVisitor = ctypes.WINFUNCTYPE(wintypes.BOOL, HWND, wintypes.LPARAM)


def use_physical_pixels() -> None:
    """The first such call in a process wins, and pyautogui's own is wrong on mixed monitors."""
    ctypes.WinDLL("shcore").SetProcessDpiAwareness(PROCESS_PER_MONITOR_DPI_AWARE)


def _is_shown(handle: HWND) -> bool:
    if not user32.IsWindowVisible(handle) or user32.IsIconic(handle):
        return False
    # Graphics drivers keep an empty click-through overlay above everything.
    if user32.GetWindowLongW(handle, GWL_EXSTYLE) & WS_EX_TRANSPARENT:
        return False
    cloaked = wintypes.DWORD()  # On another virtual desktop, or a suspended app.
    dwmapi.DwmGetWindowAttribute(handle, DWMWA_CLOAKED, byref(cloaked), sizeof(cloaked))
    return not cloaked.value


def _describe(number: int) -> Window:
    handle, edges, process_id = HWND(number), wintypes.RECT(), wintypes.DWORD()
    # GetWindowRect includes the invisible borders that a window is resized by.
    bounds = DWMWA_EXTENDED_FRAME_BOUNDS
    if dwmapi.DwmGetWindowAttribute(handle, bounds, byref(edges), sizeof(edges)) != 0:
        user32.GetWindowRect(handle, byref(edges))
    user32.GetWindowThreadProcessId(handle, byref(process_id))
    outline = Box(edges.left, edges.top, edges.right - edges.left, edges.bottom - edges.top)
    return Window(number, outline, process_id.value)


class WindowsFocus(WindowFocus):
    def __init__(self) -> None:
        use_physical_pixels()

    def windows(self) -> list[Window]:
        found = []

        def visit(number: int, _: int) -> bool:
            if _is_shown(HWND(number)):
                found.append(_describe(number))
            return True

        user32.EnumWindows(WindowVisitor(visit), None)
        return found

    def _activate(self, window: Window) -> None:
        if user32.SetForegroundWindow(HWND(window.handle)):
            return
        # Only the thread that has the keyboard may hand it on, so join that thread for a moment.
        ours = ctypes.WinDLL("kernel32").GetCurrentThreadId()
        theirs = user32.GetWindowThreadProcessId(HWND(user32.GetForegroundWindow()), None)
        user32.AttachThreadInput(ours, theirs, True)
        user32.SetForegroundWindow(HWND(window.handle))
        user32.AttachThreadInput(ours, theirs, False)

    def _has_keyboard(self, window: Window) -> bool:
        return bool(user32.GetForegroundWindow() == window.handle)

    def _client_area(self, window: Window) -> Box | None:
        handle, size, corner = HWND(window.handle), wintypes.RECT(), wintypes.POINT()
        if not user32.GetClientRect(handle, byref(size)):
            return None
        user32.ClientToScreen(handle, byref(corner))
        return Box(corner.x, corner.y, size.right, size.bottom)

    def _title(self, window: Window) -> str:
        text = ctypes.create_unicode_buffer(512)
        user32.GetWindowTextW(HWND(window.handle), text, len(text))
        return str(text.value)
