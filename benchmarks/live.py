"""bot.py on the bundled game: time to learn, start-up, then pipes per death, CPU and memory."""

import argparse
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path

import psutil

from benchmarks.bundled import opened_game
from desktop.processes import child_process
from desktop.window import wait_until

BOT = [sys.executable, str(Path(__file__).parents[1] / "bot.py")]
BUSY_LOOP = [sys.executable, "-c", "while True: pass"]


@contextmanager
def bot(env, *words):
    command = [*BOT, *map(str, words)]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            print(*(line for line in process.stdout if "Record" in line or "Died" in line), sep="")


def learn(folder: str, score: int) -> None:
    with opened_game() as (env, box, page), bot(env, "--dir", folder, "--region", box):
        began_s = time.perf_counter()
        wait_until(lambda: page.best >= score, 600, 0.1)
        print(f"From nothing to a score of {page.best}: {time.perf_counter() - began_s:.0f} s")


def replay(folder: str, minutes: float, loaded: bool) -> None:
    with (
        opened_game(seed=2) as (env, _, page),
        child_process(BUSY_LOOP) if loaded else nullcontext(),
    ):
        began_s = time.perf_counter()
        with bot(env, "replay", "--dir", folder) as process:
            next(line for line in process.stdout if line.startswith("Playing"))
            print(f"replay, from launch to watching: {time.perf_counter() - began_s:.2f} s")
            watched = psutil.Process(process.pid)
            time.sleep(10)
            first_bytes = watched.memory_info().rss
            watched.cpu_percent()
            time.sleep(60 * minutes)
            print(
                f"The page counts a best of {page.best} and {page.deaths} deaths. The bot used "
                f"{watched.cpu_percent():.0f}% of a core, and went from {first_bytes / 1e6:.0f} "
                f"to {watched.memory_info().rss / 1e6:.0f} MB"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--score", type=int, default=100)
    parser.add_argument("--minutes", type=float, default=10, help="of the replay")
    parser.add_argument("--loaded", action="store_true", help="keep a core busy in the replay")
    options = parser.parse_args()
    began_s = time.perf_counter()
    subprocess.run([*BOT, "--help"], check=True, capture_output=True)
    print(f"--help: {time.perf_counter() - began_s:.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        learn(folder, options.score)
        replay(folder, options.minutes, options.loaded)


if __name__ == "__main__":
    main()
