"""`python -m game` opens the bundled game for a person to play."""

import time
import webbrowser
from contextlib import suppress

from game.server import serve


def main() -> None:
    with suppress(KeyboardInterrupt), serve() as url:
        print(f"The game is at {url}\nPress Ctrl-C to stop.", flush=True)
        webbrowser.open(url)
        while True:
            time.sleep(3600)


if __name__ == "__main__":
    main()
