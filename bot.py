"""Flapbot's entry point in a checkout. `./run` installs the dependencies and then starts this."""

import sys
from importlib.util import find_spec

# The commands import these late, so a missing one would otherwise show as a traceback mid-run.
LIBRARIES = (
    "cv2 filelock jinja2 matplotlib mss neat numba numpy PIL pyautogui pydantic rich scipy typer"
)
SETUP = r"py -m pip install -r requirements\app.txt" if sys.platform == "win32" else "./run"

if __name__ == "__main__":
    if not all(map(find_spec, LIBRARIES.split())):
        sys.exit(f"Flapbot's dependencies are not installed.\nIn its folder, run: {SETUP}")

    from cli.main import main

    main()
