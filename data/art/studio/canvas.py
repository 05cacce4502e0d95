"""A grid of pixels, the shapes to paint on it, and seamless noise."""

import math
import struct
import zlib
from collections.abc import Callable, Iterable, Sequence
from random import Random

from .palette import CLEAR, INK, Ramp

Pixel = tuple[int, int]
Point = tuple[float, float]
Shape = set[Pixel]
Shader = Callable[[int, int], int]

INDEXED, RGBA = 3, 6  # PNG's colour types


def box(left: int, top: int, width: int, height: int) -> Shape:
    return {(x, y) for x in range(left, left + width) for y in range(top, top + height)}


def ellipse(cx: float, cy: float, rx: float, ry: float) -> Shape:
    bounds = box(int(cx - rx) - 1, int(cy - ry) - 1, int(2 * rx) + 3, int(2 * ry) + 3)
    return {(x, y) for x, y in bounds
            if math.hypot((x + 0.5 - cx) / rx, (y + 0.5 - cy) / ry) <= 1}


def polygon(*corners: Point) -> Shape:
    shape: Shape = set()
    edges = list(zip(corners, corners[1:] + corners[:1]))
    for y in range(int(min(y for _, y in corners)) - 1, int(max(y for _, y in corners)) + 1):
        crossings = sorted(round(x0 + (y + 0.5 - y0) * (x1 - x0) / (y1 - y0))
                           for (x0, y0), (x1, y1) in edges if (y0 <= y + 0.5) != (y1 <= y + 0.5))
        for start, end in zip(crossings[::2], crossings[1::2]):
            shape |= box(start, y, end - start, 1)
    return shape


def moved(shape: Shape, dx: int, dy: int) -> Shape:
    return {(x + dx, y + dy) for x, y in shape}


def grown(shape: Shape) -> Shape:
    return shape.union(*(moved(shape, dx, dy) for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))))


def ball_light(dx: float, dy: float) -> float:
    """How bright (0 to 1) a unit ball lit from the upper left is, at an offset from its centre."""
    dz = math.sqrt(max(1 - dx * dx - dy * dy, 0))
    return max(0.25 + 0.75 * (-0.55 * dx - 0.6 * dy + 0.58 * dz), 0)


class Noise:
    """Smooth values from 0 to 1, with a feature about every cell, that repeat with the size."""

    def __init__(self, seed: int, size: Pixel, cell: Pixel) -> None:
        random = Random(seed)
        self.cell = cell
        self.rows = [[random.random() for _ in range(size[0] // cell[0])]
                     for _ in range(size[1] // cell[1])]

    def __call__(self, x: float, y: float) -> float:
        return sum(self.rows[row % len(self.rows)][column % len(self.rows[0])] * across * down
                   for column, across in self._neighbours(x / self.cell[0])
                   for row, down in self._neighbours(y / self.cell[1]))

    @staticmethod
    def _neighbours(position: float) -> Sequence[tuple[int, float]]:
        weight = (1 - math.cos(position % 1 * math.pi)) / 2
        return (math.floor(position), 1 - weight), (math.floor(position) + 1, weight)


class Canvas:
    """Paint that runs off an edge is lost, or with `wrap_x` or `wrap_y` comes round again."""

    def __init__(self, width: int, height: int, wrap_x: bool = False, wrap_y: bool = False) -> None:
        self.width, self.height = width, height
        self.wrap_x, self.wrap_y = wrap_x, wrap_y
        self.pixels: dict[Pixel, int] = {}

    def paint(self, shape: Iterable[Pixel], color: int | Shader) -> None:
        for x, y in sorted(shape):
            value = color if isinstance(color, int) else color(x, y)
            if value != CLEAR:
                self.pixels[x % self.width if self.wrap_x else x,
                            y % self.height if self.wrap_y else y] = value

    def fill(self, color: int | Shader) -> "Canvas":
        self.paint(box(0, 0, self.width, self.height), color)
        return self

    def emboss(self, shape: Shape, ramp: Ramp) -> None:
        """Paints a shape in three colours: its lower edge, its face and its upper edge."""
        self.paint(shape, ramp[1])
        self.paint(shape - moved(shape, 0, -1), ramp[0])
        self.paint(shape - moved(shape, 0, 1), ramp[2])

    def outline(self, color: int = INK) -> "Canvas":
        self.paint(grown(set(self.pixels)) - set(self.pixels), color)
        return self

    def png(self) -> bytes:
        return self._encode(RGBA, 4)

    def _encode(self, color_type: int, pixel_size: int, *chunks: bytes) -> bytes:
        rows = b"".join(
            b"\0" + b"".join(self.pixels.get((x, y), CLEAR).to_bytes(pixel_size, "big")
                             for x in range(self.width))
            for y in range(self.height))
        header = struct.pack(">IIBBBBB", self.width, self.height, 8, color_type, 0, 0, 0)
        return b"\x89PNG\r\n\x1a\n" + b"".join(
            struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
            for body in (b"IHDR" + header, *chunks, b"IDAT" + zlib.compress(rows, 9), b"IEND"))


class IndexedCanvas(Canvas):
    """Painted with the entries of its own palette, of which the first is clear."""

    def __init__(self, width: int, height: int) -> None:
        super().__init__(width, height)
        self.colors = [CLEAR]

    def entries(self, colors: Ramp) -> Ramp:
        """Adds colours to the palette, and returns what to paint with."""
        self.colors += colors
        return list(range(len(self.colors) - len(colors), len(self.colors)))

    def png(self) -> bytes:
        palette = b"".join(color.to_bytes(4, "big")[:3] for color in self.colors)
        return self._encode(INDEXED, 1, b"PLTE" + palette, b"tRNS\0")
