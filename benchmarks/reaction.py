"""From the start of a grab to the decision, against Pillow's grab and a whole-frame match.

The bot plays the bundled game on a private screen, as it is and zoomed to fill 1600x1200.
"""

import os
import tempfile
import time
from pathlib import Path
from statistics import median

import cv2
import numpy as np
from PIL import ImageGrab

from benchmarks.bundled import opened_game
from control.real_time import real_time
from records.box import Box
from tests.support.jobs import Notes
from training.commands import Job
from training.desk import open_desk
from training.options import Options
from training.sitting import Sitting
from training.workspaces import SHIPPED
from twin.pilot import NetworkPilot

FLIGHT_S = 10.0


class TimedPilot(NetworkPilot):
    def __init__(self, *args):
        super().__init__(*args)
        self.times_s = []

    def decide(self, scene):
        wants_flap = super().decide(scene)
        self.times_s.append(time.perf_counter() - scene.time_s)
        return wants_flap


def usual_way_s(box: Box, template) -> float:
    times_s = []
    for _ in range(20):
        began_s = time.perf_counter()
        frame = np.asarray(ImageGrab.grab((box.left, box.top, box.right, box.bottom)))
        cv2.minMaxLoc(cv2.matchTemplate(frame, template, cv2.TM_CCOEFF_NORMED))
        times_s.append(time.perf_counter() - began_s)
    return median(times_s)


def measure(champion, zoom: float, looked_at: tuple[int, int] | None) -> None:
    game, options = SHIPPED.load_game(), Options(home=Path())
    with opened_game(zoom=zoom) as (env, _, _):
        os.environ.update(env)
        with open_desk(options) as desk, real_time():
            sitting = Sitting(game, desk, options, Notes())
            rig, pilot = sitting.player.rig, TimedPilot(game.calibration.model, champion.controller)
            if looked_at:
                # The whole box is grabbed, as it would be if the game were that wide.
                grab, large = desk.devices.screen.grab, Box(0, 0, *looked_at)
                desk.devices.screen.grab = lambda box: grab(large)[box.slices]
            while len(pilot.times_s) < 60 * FLIGHT_S:
                sitting.fly(pilot, 2)
            rig.release()
            box = Box(0, 0, *looked_at) if looked_at else rig.place
            template = cv2.resize(game.ends.top[..., :3], None, fx=zoom, fy=zoom)
            ours_s, usual_s = median(pilot.times_s), usual_way_s(box, template)
    print(
        f"{box.width}x{box.height}: median {1000 * ours_s:.2f} ms, "
        f"99th percentile {1000 * np.quantile(pilot.times_s, 0.99):.2f} ms; "
        f"the usual way {1000 * usual_s:.1f} ms, {usual_s / ours_s:.0f} times as long"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        job = Job(Options(home=Path(home), seed=1, generations=80), Notes())
        job.train_in_twin()
        champion = job.folder.load_champion()
    measure(champion, 1.0, None)
    measure(champion, 1.75, (1600, 1200))


if __name__ == "__main__":
    main()
