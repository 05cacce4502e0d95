"""Pictures as arrays, and the few ways of marking them that every subject shares."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw  # type: ignore[import]

# A picture is rows of RGBA bytes, a ramp is a list of such colours from dark to light, and a mask
# or a field has one truth or number for each pixel.
Array = NDArray[Any]
Points = Sequence[tuple[float, float]]

BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) / 16 - 15 / 32


def ramp(colors: str) -> Array:
    return np.array([[*bytes.fromhex(color), 255] for color in colors.split()], np.uint8)


def rgba(color: str) -> Array:
    return ramp(color).reshape(4)


def blend(colors: str, count: int) -> Array:
    """A longer ramp through the same colours."""
    stops = ramp(colors)
    places = np.linspace(0, len(stops) - 1, count)
    channels = [np.interp(places, range(len(stops)), channel) for channel in stops.T]
    return np.stack(channels, -1).round().astype(np.uint8)


def blank(width: int, height: int) -> Array:
    return np.zeros((height, width, 4), np.uint8)


def grid(width: int, height: int) -> tuple[Array, Array]:
    """The x and y of each pixel's centre."""
    y, x = np.mgrid[:height, :width] + 0.5
    return x, y


def steps(value: Array, count: int, dither: float = 0) -> Array:
    """Turns a field of 0 to 1 into indices below count."""
    y, x = np.indices(value.shape)
    index: Array = np.floor(value * count + BAYER[y % 4, x % 4] * dither)
    return index.clip(0, count - 1).astype(int)


def paint(picture: Array, mask: Array, colors: Array, value: Array, dither: float = 0) -> None:
    picture[mask] = colors[steps(value, len(colors), dither)][mask]


def shift(field: Array, dx: int, dy: int) -> Array:
    """Moves right and down, and leaves zeros behind."""
    height, width = field.shape
    pad = max(abs(dx), abs(dy))
    return np.pad(field, pad)[pad - dy:pad - dy + height, pad - dx:pad - dx + width]


def grow(mask: Array) -> Array:
    return mask | shift(mask, 1, 0) | shift(mask, -1, 0) | shift(mask, 0, 1) | shift(mask, 0, -1)


def solid(picture: Array) -> Array:
    return np.asarray(picture[..., 3] > 0)


def outline(picture: Array, color: str) -> Array:
    picture[grow(solid(picture)) & ~solid(picture)] = rgba(color)
    return picture


def stamp(picture: Array, piece: Array, x: int, y: int) -> None:
    """Draws a piece with its top left at x, y, and wraps at the picture's edges."""
    rows, columns = np.nonzero(solid(piece))
    picture[(rows + y) % picture.shape[0], (columns + x) % picture.shape[1]] = piece[rows, columns]


def polygon(width: int, height: int, points: Points) -> Array:
    image = Image.new("1", (width, height))
    ImageDraw.Draw(image).polygon(list(points), fill=1)
    return np.array(image)


def stroke(width: int, height: int, points: Points, thickness: int = 1) -> Array:
    image = Image.new("1", (width, height))
    ImageDraw.Draw(image).line(list(points), fill=1, width=thickness)
    return np.array(image)


def drawn(rows: str, colors: Array) -> Array:
    """A picture from rows of digits, which index the colours, and dots, which are clear."""
    return np.array([[(0, 0, 0, 0) if mark == "." else colors[int(mark)] for mark in row]
                     for row in rows.split()], np.uint8)


def noise(width: int, height: int, cells: tuple[int, int], seed: int, octaves: int = 1) -> Array:
    """Smooth noise from 0 to 1, which repeats at the edges."""
    random = np.random.RandomState(seed)
    total = np.zeros((height, width))
    for octave in range(octaves):
        across, down = cells[0] << octave, cells[1] << octave
        layer = random.rand(down, across)
        for axis, size, count in ((0, height, down), (1, width, across)):
            cell, part = np.divmod(np.arange(size) * count, size)
            ease = np.expand_dims((1 - np.cos(part / size * np.pi)) / 2, 1 - axis)
            layer = layer.take(cell, axis) * (1 - ease) + \
                layer.take((cell + 1) % count, axis) * ease
        total += layer / 2**octave
    return total / (2 - 2.0**(1 - octaves))
