"""Saves each real death with its last frames, in the background."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, datetime

import numpy as np

from records.devices import Image
from records.flight import Flight
from records.observations import Death
from records.run_folder import RunFolder
from vision.pixels import Shot, shrink

_SHOT_EVERY_S, _SHOTS_KEPT = 0.11, 12
_FRAMES, _FRAME_HEIGHT_PX = 4, 300
_CRASH_S = 0.12
"""The frame just after the last sign of life shows what the bird hit."""


class DeathLog:
    def __init__(self, folder: RunFolder, bird_x: int) -> None:
        self._folder, self._bird_x = folder, bird_x
        self._shots: deque[Shot] = deque(maxlen=_SHOTS_KEPT)
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="deaths")
        self._writing: Future[None] | None = None

    def see(self, shot: Shot) -> None:
        if not self._shots or shot.time_s - self._shots[-1].time_s >= _SHOT_EVERY_S:
            self._shots.append(shot)

    def add(self, flight: Flight, score: int) -> None:
        self.flush()
        end_s = flight.scenes[-1].time_s + _CRASH_S
        frames = [shot.image for shot in self._shots if shot.time_s <= end_s][-_FRAMES:]
        death = Death(when=datetime.now(UTC).astimezone(), score=score, cause=flight.ending)
        self._writing = self._writer.submit(self._write, death, frames)
        self._shots.clear()

    def flush(self) -> None:
        writing, self._writing = self._writing, None
        if writing:
            writing.result()

    def _write(self, death: Death, frames: list[Image]) -> None:
        self._folder.add_death(death, np.hstack(list(map(self._tile, frames))) if frames else None)

    def _tile(self, frame: Image) -> Image:
        """The part around the bird, with a black rim."""
        left = max(self._bird_x - len(frame) // 4, 0)
        part = frame[:, left : left + 2 * len(frame) // 3]
        return np.pad(shrink(part, max(len(part) / _FRAME_HEIGHT_PX, 1)), ((0, 0), (2, 2), (0, 0)))
