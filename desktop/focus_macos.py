"""The game's window on macOS, through Quartz and AppKit. Boxes are in points."""

import ctypes
import sys
from typing import Any

import AppKit
import Quartz

from desktop.window import Window, WindowFocus
from records.box import Box
from records.errors import UserError

assert sys.platform == "darwin"

APPLICATION_SERVICES = (
    "/System/Library/Frameworks/ApplicationServices.framework/ApplicationServices"
)
# These own transparent windows above everything else, the pointer among them.
SYSTEM_OVERLAYS = ("Dock", "Window Server")


def require_permissions() -> None:
    """Without them macOS shows only the wallpaper and drops input, and reports neither."""
    services = ctypes.CDLL(APPLICATION_SERVICES)
    services.AXIsProcessTrusted.restype = ctypes.c_bool
    missing = []
    if not (Quartz.CGPreflightScreenCaptureAccess() or Quartz.CGRequestScreenCaptureAccess()):
        missing.append("Screen Recording")
    if not services.AXIsProcessTrusted():
        missing.append("Accessibility")
    if missing:
        raise UserError(
            f"macOS has not given this terminal permission for {' and '.join(missing)}.\n"
            "Allow it in System Settings > Privacy & Security, then reopen the terminal."
        )


def _shown_windows() -> list[Any]:
    """Quartz's description of each, front to back."""
    which = Quartz.kCGWindowListOptionOnScreenOnly | Quartz.kCGWindowListExcludeDesktopElements
    return [
        facts
        for facts in Quartz.CGWindowListCopyWindowInfo(which, Quartz.kCGNullWindowID) or []
        if facts["kCGWindowAlpha"] > 0 and facts.get("kCGWindowOwnerName") not in SYSTEM_OVERLAYS
    ]


def _describe(facts: Any) -> Window:
    outline = Box(*(round(facts["kCGWindowBounds"][key]) for key in ("X", "Y", "Width", "Height")))
    return Window(int(facts["kCGWindowNumber"]), outline, int(facts["kCGWindowOwnerPID"]))


def _facts_about(window: Window) -> Any:
    return next((f for f in _shown_windows() if f["kCGWindowNumber"] == window.handle), None)


class MacFocus(WindowFocus):
    def windows(self) -> list[Window]:
        return [_describe(facts) for facts in _shown_windows()]

    def _activate(self, window: Window) -> None:
        running = AppKit.NSRunningApplication
        if application := running.runningApplicationWithProcessIdentifier_(window.process_id):
            application.activateWithOptions_(AppKit.NSApplicationActivateIgnoringOtherApps)

    def _has_keyboard(self, window: Window) -> bool:
        if (Quartz.CGSessionCopyCurrentDictionary() or {}).get("CGSSessionScreenIsLocked"):
            return False
        # AppKit learns of a change of application only while the run loop turns.
        AppKit.NSRunLoop.currentRunLoop().runUntilDate_(AppKit.NSDate.date())
        application = AppKit.NSWorkspace.sharedWorkspace().frontmostApplication()
        if application is None or application.processIdentifier() != window.process_id:
            return False
        own = (other.handle for other in self.windows() if other.process_id == window.process_id)
        return next(own, None) == window.handle

    def _client_area(self, window: Window) -> Box | None:
        """Quartz knows only the outline, so this includes the title bar."""
        facts = _facts_about(window)
        return _describe(facts).outline if facts else None

    def _title(self, window: Window) -> str:
        return str((_facts_about(window) or {}).get("kCGWindowName", ""))
