"""Where a Chromium-based browser is, and how to start it."""

import os
import shutil
import sys
from pathlib import Path

from records.box import Box
from records.errors import UserError

SETTING = "FLAPBOT_BROWSER"
PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "msedge",
)
WINDOWS_PROGRAMS = (
    "Chromium/Application/chrome.exe",
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
MACOS_APPLICATIONS = ("Chromium", "Google Chrome", "Microsoft Edge")
QUIET_FLAGS = (
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-features=Translate",
    # A new profile would otherwise ask to unlock the user's keyring.
    "--password-store=basic",
    "--use-mock-keychain",
)
# A private screen has no graphics card. SwiftShader keeps WebGL games working without one.
PRIVATE_SCREEN_FLAGS = (
    "--disable-gpu",
    "--enable-unsafe-swiftshader",
    "--force-device-scale-factor=1",
)


def find_browser() -> str:
    if chosen := os.environ.get(SETTING):
        if path := shutil.which(chosen):
            return path
        raise UserError(
            f"{SETTING} is {chosen!r}, which is not a program.\n"
            "Set it to the path of Chromium, Chrome or Edge, or unset it."
        )
    for candidate in (*PROGRAMS, *_usual_places()):
        if path := shutil.which(str(candidate)):
            return path
    raise UserError(
        "No browser was found.\n"
        f"Install Chromium, Chrome or Edge, or set {SETTING} to the path of one."
    )


def browser_flags(url: str, profile: str, place: Box, *, private: bool, muted: bool) -> list[str]:
    flags = [
        *QUIET_FLAGS,
        f"--user-data-dir={profile}",
        f"--window-position={place.left},{place.top}",
        f"--window-size={place.width},{place.height}",
        f"--app={url}",
    ]
    if private:
        flags += PRIVATE_SCREEN_FLAGS
    if muted:
        flags.append("--mute-audio")
    if sys.platform == "linux":
        flags.append("--ozone-platform=x11")
        if os.geteuid() == 0:
            # The sandbox refuses to run as root. --test-type hides the bar that warns of this.
            flags += ["--no-sandbox", "--test-type"]
    return flags


def _usual_places() -> list[Path]:
    places: list[Path] = []
    if sys.platform == "win32":
        roots = map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"))
        places += [Path(root, program) for root in roots if root for program in WINDOWS_PROGRAMS]
    elif sys.platform == "darwin":
        for root in (Path("/Applications"), Path.home() / "Applications"):
            places += [root / f"{name}.app/Contents/MacOS/{name}" for name in MACOS_APPLICATIONS]
    return places
