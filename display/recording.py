"""Saves the live view as MP4 or GIF."""

import shutil
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import PIL.Image

from records.devices import Image
from records.errors import UserError
from records.pictures import as_pillow

FRAMES_PER_S = 25
SIZES = {".mp4": (960, 540), ".gif": (720, 406)}
GIF_S = 20
"""A GIF is held in memory, so it keeps only its last seconds."""

Recorder = Callable[[Image], None]


def check_destination(path: Path) -> None:
    if path.suffix.lower() not in SIZES:
        raise UserError(f"Cannot record to {path}.\nGive a name that ends in .mp4 or .gif.")
    try:
        if path.is_dir():
            raise UserError(f"Cannot record to {path}: it is a folder.")
        TemporaryDirectory(dir=path.parent).cleanup()
    except OSError as error:
        raise UserError(f"Cannot record to {path}: {error.strerror}.") from error


@contextmanager
def recording(path: Path) -> Iterator[Recorder]:
    """Takes FRAMES_PER_S pictures a second. An older file is replaced only by a whole one."""
    suffix = path.suffix.lower()
    # OpenCV cannot open every path, such as one with accents on Windows.
    with TemporaryDirectory(prefix="flapbot-") as folder:
        draft = Path(folder, f"recording{suffix}")
        with {".mp4": _video, ".gif": _animation}[suffix](draft) as add:
            yield add
        if draft.exists():
            Path(shutil.move(draft, path.with_name(f".{path.name}.draft"))).replace(path)


@contextmanager
def _video(path: Path) -> Iterator[Recorder]:
    writer = cv2.VideoWriter(
        str(path), cv2.VideoWriter.fourcc(*"mp4v"), FRAMES_PER_S, SIZES[".mp4"]
    )

    def add(image: Image) -> None:
        writer.write(image)

    yield add
    writer.release()


@contextmanager
def _animation(path: Path) -> Iterator[Recorder]:
    frames: deque[Image] = deque(maxlen=GIF_S * FRAMES_PER_S // 2)
    count = 0

    def add(image: Image) -> None:
        nonlocal count
        count += 1
        if count % 2:
            frames.append(image)

    yield add
    if not frames:
        return
    # With one palette for all, only what changes from frame to frame is stored.
    samples = np.vstack(list(frames)[:: len(frames) // 8 + 1])
    palette = as_pillow(samples).quantize(255, PIL.Image.Quantize.MAXCOVERAGE)
    first, *rest = (
        as_pillow(frame).quantize(palette=palette, dither=PIL.Image.Dither.NONE) for frame in frames
    )
    first.save(path, save_all=True, append_images=rest, duration=2000 // FRAMES_PER_S, loop=0)
