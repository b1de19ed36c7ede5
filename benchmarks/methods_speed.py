"""Each method's steps a second through `train --twin`, breeding and checks included."""

import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.live import BOT
from benchmarks.twin_speed import peer_rate
from records.workspace import Workspace
from training.methods import METHODS
from training.run import Run
from training.workspaces import SHIPPED
from twin.courses import PLAIN, draw_courses
from twin.simulator import simulate

MINUTES = 0.1


def breeding_share(workspace: Workspace, name: str) -> float:
    """Of one more generation's time."""
    run = Run.open(workspace.run(name), METHODS["forecast"], seed=None, live_only=False)
    model, population = SHIPPED.load_calibration().model, run.state.population
    flying_s = breeding_s = 0.0
    for seed in range(11):
        began_s = time.perf_counter()
        courses = draw_courses(model, PLAIN, 32, [seed])
        tally = simulate(model, run.method.shape, population.genomes, courses)
        flown_s = time.perf_counter()
        population = population.tell(tally.scores(run.method.rewards))
        if seed:  # The first loads the compiled code.
            flying_s += flown_s - began_s
            breeding_s += time.perf_counter() - flown_s
    return breeding_s / (flying_s + breeding_s)


def main() -> None:
    peer = peer_rate()
    print(f"neat-python with flappy-bird-gymnasium: {peer / 1e6:.3f} million steps a second")
    with tempfile.TemporaryDirectory() as folder:
        train = [*BOT, "train", "--twin", "--dir", folder, "--seed", "1"]
        subprocess.run([*train, "--generations", "1"], check=True, capture_output=True)
        for method in METHODS:
            words = ["--method", method, "--minutes", str(MINUTES), "--fresh"]
            subprocess.run([*train, *words], check=True, capture_output=True)
            workspace, name = Workspace(Path(folder)), method.replace("forecast", "default")
            last = workspace.run(name).checkpoints()[0].unpack_history()[-1]
            rate = last["steps"] / last["elapsed_s"]
            print(
                f"{method:<10} {rate / 1e6:5.0f} million, {rate / peer:5.0f} times the peer; "
                f"{breeding_share(workspace, name):.0%} of a generation is breeding"
            )


if __name__ == "__main__":
    main()
