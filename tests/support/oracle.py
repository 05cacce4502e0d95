"""What the screen should show, worked out in numpy and sharing no code with the daemon."""

import numpy as np

from harness import FORMATS, solid
from nodes import BLACK


def screen(*pieces, background=BLACK, size=(320, 240)):
    """Pastes (x, y, pixels) and (x, y, width, height, color) pieces in order, clipped."""
    picture = solid(*size, background)
    for x, y, *what in pieces:
        pixels = what[0] if len(what) == 1 else solid(*what)
        pixels = pixels[max(-y, 0):, max(-x, 0):]
        area = picture[max(y, 0):, max(x, 0):][:pixels.shape[0], :pixels.shape[1]]
        area[:] = pixels[:area.shape[0], :area.shape[1]]
    return picture


def enlarge(pixels, across, down=None):
    return pixels.repeat(down or across, axis=0).repeat(across, axis=1)


def blend(mode, below, above, alpha):
    below, above = np.divide(below, 255), np.divide(above, 255)
    if mode == "add":
        return np.minimum(below + above * alpha, 1) * 255
    full = {"normal": above, "multiply": below * above, "screen": 1 - (1 - below) * (1 - above)}
    return (below + (full[mode] - below) * alpha) * 255


def unpack(packed, pixel_format):
    """The level of each channel, as height x width x RGB."""
    fields = FORMATS[pixel_format][1]
    return np.dstack([packed.astype(int) >> shift & (1 << bits) - 1 for shift, bits in fields])


def quantise(picture, pixel_format):
    """The nearest levels of the format."""
    tops = np.array([(1 << bits) - 1 for _, bits in FORMATS[pixel_format][1]])
    return (picture.astype(int) * tops + 127) // 255


def widen(levels, pixel_format):
    """Eight bits a channel, by repeating the bits."""
    channels = []
    for level, (_, bits) in zip(np.moveaxis(levels, 2, 0), FORMATS[pixel_format][1]):
        repeated = sum(level << bits * i for i in range(4))
        channels.append(repeated >> 4 * bits - 8)
    return np.dstack(channels)


def transition(levels, kind, direction, elapsed, ms, center=None, wipe="ne_sw"):
    """One half of a transition over a picture's levels, covering with black."""
    height, width = levels.shape[:2]
    levels = levels.astype(int)
    p = min(elapsed, ms) * 256 // ms
    f = 256 - p if direction == "out" else p
    y, x = np.mgrid[:height, :width]

    if kind == "fade":
        factor = np.full_like(x, f)
    elif kind == "iris":
        center_x, center_y = center or (width // 2, height // 2)
        distance = (x - center_x) ** 2 + (y - center_y) ** 2
        r2 = distance.max() * f // 256
        factor = np.where((distance > r2) | (r2 == 0), 0, 256)
    else:
        v = (y if wipe[0] == "n" else height - 1 - y) + (x if wipe[1] == "w" else width - 1 - x)
        front = (width + height) * p // 256
        factor = np.where(v < front if direction == "out" else v > front, 0, 256)
        factor[v == front] = 128 if p > 0 else f
    return levels * factor[..., None] // 256
