"""Tests two published claims on our methods. docs/methods.md has the claims and the results."""

import argparse
import math
from statistics import median

from display.report import correlation
from records.model import Course, Flap, Hitbox, Model, Timing
from training.methods import METHODS, Settings, changed
from training.run import Run
from training.twin_stage import breed_in_twin
from training.workspaces import SHIPPED

ENDLESS_PIPES = 1000
"""Pipes per death on unseen courses that count as solved, or as endless."""
TICK_S = 1 / 60
DARWIN = Model(
    flap=Flap(speed=(10 - 0.981 / 2) / TICK_S, gravity=0.981 / TICK_S**2, max_fall=1e4),
    hitbox=Hitbox(above=16, below=16, ahead=16, behind=16, doubt=0),
    course=Course(
        speed=3 / TICK_S,
        pipe_width=100,
        spacing=700,
        gap=256,
        highest_gap=128,
        lowest_gap=472,
        ceiling=0,
        floor=600,
        sight=768,
    ),
    timing=Timing(frame_s=TICK_S, delays_s=(0,), repeat_s=0),
    noise=0,
)
"""The game of NateRiz/FlappyDarwin."""


def bred(method, model: Model, seed: int, generations: int) -> Run:
    run = Run(method, seed)
    limits = {"generations": generations, "seconds": math.inf}
    breed_in_twin(run, model, report=lambda _: None, **limits)
    return run


def rising_fitness(seeds: range) -> None:
    for label, model in (
        ("bundled game", SHIPPED.load_calibration().model),
        ("roomy game", DARWIN),
    ):
        runs = [bred(METHODS["perceptron"], model, seed, 1000) for seed in seeds]
        rs = [correlation(run.state.history, "best_fitness") or 0 for run in runs]
        pipes = [run.champion.evidence.expected_pipes_per_death for run in runs]
        solved = [run.generation for run, p in zip(runs, pipes, strict=True) if p >= ENDLESS_PIPES]
        print(
            f"perceptron, {label}: r {median(rs):.2f} ({min(rs):.2f} to {max(rs):.2f}), "
            f"{median(pipes):.0f} pipes per death, solved after {sorted(solved)} generations"
        )


def endless_programs(seeds: range) -> None:
    for selection in ("lexicase", "tournament", "roulette", "elite"):
        method = changed(METHODS["lgp"], Settings(selection=selection))
        runs = [bred(method, DARWIN, seed, 200) for seed in seeds]
        endless = [
            r.generation
            for r in runs
            if r.champion.evidence.expected_pipes_per_death >= ENDLESS_PIPES
        ]
        print(f"lgp, {selection}: {len(endless)} of {len(runs)} endless, at {sorted(endless)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    seeds = range(parser.parse_args().seeds)
    rising_fitness(seeds)
    endless_programs(seeds)


if __name__ == "__main__":
    main()
