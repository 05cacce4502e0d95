"""Making pictures with Pillow, and seeing what the daemon draws for them."""

import io

import numpy as np
from PIL import Image

from harness import noise

ORIENTATION = 0x0112
MAGENTA = (255, 0, 255)


def photo(width, height, seed=1):
    """Smooth, and different in every corner."""
    return Image.fromarray(noise(5, 4, seed)).resize((width, height), Image.BICUBIC)


def see_through(picture):
    result = picture.copy()
    result.putalpha(Image.linear_gradient("L").resize(picture.size))
    return result


def saved(picture, kind, **options):
    data = io.BytesIO()
    picture.save(data, kind, **options)
    return data.getvalue()


def turned_by(value):
    exif = Image.Exif()
    exif[ORIENTATION] = value
    return exif


def on_magenta(picture):
    pixels = np.array(picture.convert("RGBA"), float)
    alpha = pixels[..., 3:] / 255
    return np.round(pixels[..., :3] * alpha + (1 - alpha) * MAGENTA).astype(np.uint8)


def drawn(daemon, path, size, **properties):
    """As a sprite, on magenta."""
    daemon.show_stage({"type": "sprite", "image": str(path), **properties}, background="#f0f")
    return daemon.screenshot()[:size[1], :size[0]]
