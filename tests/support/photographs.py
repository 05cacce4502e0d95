"""Photographs of any size that are quick to make."""

import functools
import io
from pathlib import Path

import numpy as np
from PIL import Image

from harness import noise

TWELVE_MP = (4000, 3000)


@functools.cache
def photo_bytes(size=TWELVE_MP, progressive=False):
    """Soft colours under a fine grain, which is lost if it is stored too small."""
    tile = np.array(Image.fromarray(noise(4, 4)).resize((500, 500), Image.BICUBIC)) // 2
    grain = Image.fromarray(noise(50, 50, seed=2) // 2).resize((500, 500), Image.BICUBIC)
    tile = Image.fromarray(tile + np.array(grain))
    picture = Image.new("RGB", size)
    for y in range(0, size[1], 500):
        for x in range(0, size[0], 500):
            picture.paste(tile, (x, y))
    data = io.BytesIO()
    picture.save(data, "JPEG", quality=85, progressive=progressive)
    return data.getvalue()


def write_photo(path, size=TWELVE_MP, progressive=False):
    """Each file is decoded anew, though they are all alike."""
    Path(path).write_bytes(photo_bytes(size, progressive))
    return str(path)
