"""PNG files, through Pillow, which takes any path on any system."""

import io
from pathlib import Path

import numpy as np
import PIL.Image

from records.calibration import MAX_AREA_PX
from records.devices import Image
from records.errors import UserError
from records.files import read_limited, write_atomically


def as_pillow(image: Image) -> PIL.Image.Image:
    return PIL.Image.fromarray(np.ascontiguousarray(image[..., 2::-1]))


def save_picture(path: Path, image: Image) -> None:
    png = io.BytesIO()
    as_pillow(image).save(png, "PNG", compress_level=3)
    write_atomically(path, png.getvalue())


def load_picture(path: Path) -> Image:
    try:
        with PIL.Image.open(io.BytesIO(read_limited(path)), formats=["PNG"]) as picture:
            if max(picture.size) > MAX_AREA_PX:
                raise UserError(f"{path} is larger than the limit of {MAX_AREA_PX} px a side.")
            rgba = np.asarray(picture.convert("RGBA"))
    except (OSError, SyntaxError, ValueError, PIL.Image.DecompressionBombError) as error:
        raise UserError(f"{path} is not a whole PNG picture.\nCalibrate again.") from error
    return np.ascontiguousarray(rgba[..., [2, 1, 0, 3]])
