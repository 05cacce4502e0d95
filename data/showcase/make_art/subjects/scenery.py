"""What stands on the ground. The light comes from the left."""

import numpy as np

from .canvas import (Array, blank, grid, noise, outline, paint, polygon, ramp, rgba, shift, solid,
                     stamp, stroke)
from .puffs import heap

LEAF = ramp("083038 0c5840 188840 48b838 a0e048 e0f880")
BARK = ramp("402028 784030 b07040 e0b068")
SAND = ramp("a87858 d8b078 f8e0a0 fff8d0")
CRAG = ramp("283050 485070 787888 b0a898 e0d8b8")
STONE = ramp("301848 502050 782c50 a84048 d86040 f89048 ffc878")
CACTUS = ramp("182038 204040 386840 709848 d8c860")


def palm(width: int, height: int, lean: float = 0.12) -> Array:
    picture = blank(width, height)
    x, y = grid(width, height)
    top = height * 0.25
    down = ((y - top) / (height - top)).clip(0)
    across = (x - width * (0.5 - lean * np.sin(down * 2.6))) / (width * (0.03 + down**3 * 0.035))
    paint(picture, (np.abs(across) < 1) & (y > top), BARK, 0.6 - across * 0.35 - (y % 4 < 1) * 0.3)
    for degrees, light in ((-60, 0.2), (235, 0.25), (-15, 0.3), (200, 0.4), (75, 0.5), (110, 0.65),
                           (45, 0.5), (140, 0.7), (15, 0.55), (168, 0.75)):
        angle = np.radians(degrees)
        spine = [(width / 2 + np.cos(angle) * t * width * 0.46,
                  top - (np.sin(angle) * t * 0.55 - t * t * 0.25) * width)
                 for t in np.linspace(0, 1 if degrees in range(180) else 0.8, width // 4)]
        for i, (left, high) in enumerate(spine):
            length = np.sin((i + 1) / (len(spine) + 1) * np.pi)**0.6 * width * 0.13
            leaf = polygon(width, height, [(left - 1, high), (left + 1, high),
                                           (left + np.cos(angle) * length * 0.4, high + length)])
            paint(picture, leaf, LEAF, light - (y - high) / width * 2 - i % 2 * 0.14)
        picture[stroke(width, height, spine)] = LEAF[int(light * 5) + 2]
    return outline(picture, "082830")


def palm_on_cay() -> Array:
    picture = blank(64, 96)
    _beach(picture, 27, 90, 6)
    stamp(picture, palm(64, 91), 0, 0)
    return picture


def _beach(picture: Array, half_width: int, row: int, half_height: int) -> None:
    """Sand in a ring of surf and shallows, centred on a row."""
    height, width = picture.shape[:2]
    x, y = grid(width, height)
    shore = np.hypot((x - width / 2) / half_width, (y - row) / half_height)
    shore += (noise(width, height, (width // 9, height // 7), 1) - 0.5) * 0.16
    picture[shore < 0.96] = rgba("50e0d8")
    picture[shore < 0.86] = rgba("ffffff")
    paint(picture, shore < 0.78, SAND, 1.1 - shore * 0.5 - x / width / 3, 0.6)


def _crag(width: int, height: int, skyline: list[tuple[float, float]], colors: Array, seed: int,
          talus: float) -> Array:
    """Fluted cliffs under a skyline of shares of the picture, with scree up to the talus."""
    x, y = grid(width, height)
    ledges = noise(width, height, (1, height // 5), seed)
    flutes = noise(width, height, (width // 8, 2), seed + 1, 2)
    rough = noise(width, height, (width // 5, height // 4), seed + 2)
    rise = 1 - y / height
    across = (x + (ledges - 0.5) * 3.5 + (rough - 0.5) * 2) / width
    top = np.interp(across, *np.array(skyline).T) + (np.round(flutes * 4) - 2) / height
    mask = rise < top
    # How far across its own run of rock each pixel is, from 0 in the sun to 1 in the shade.
    sunward, leeward = np.zeros(x.shape), np.zeros(x.shape)
    for column in range(1, width):
        sunward[:, column] = (sunward[:, column - 1] + 1) * mask[:, column]
        leeward[:, -column - 1] = (leeward[:, -column] + 1) * mask[:, -column - 1]
    side = sunward / np.maximum(sunward + leeward, 1)
    facing = np.tanh((np.roll(flutes, -1, 1) - flutes) * 22)
    cliff = 0.74 - side * 0.64 + facing * 0.17 + (ledges - 0.5) * 0.2 + (rough - 0.5) * 0.08
    scree_top = talus + (flutes - 0.5) * 0.16
    scree = 0.76 - side * 0.6 + (rough - 0.5) * 0.18 + np.sin(
        (x - width / 2) / (1.2 - rise) * 0.45 + flutes * 4) * 0.07
    value = np.where(rise < scree_top, scree, cliff - (rise < scree_top + 2.5 / height) * 0.2)
    value += ~shift(mask, 1, 2) * 0.28 + (leeward == 1) * 0.12
    picture = blank(width, height)
    paint(picture, mask, colors, value, 0.3)
    return picture


def mesa_wide() -> Array:
    return _crag(160, 96, [(0.01, 0), (0.15, 0.36), (0.19, 0.86), (0.26, 0.88), (0.27, 0.95),
                           (0.6, 0.94), (0.63, 0.78), (0.7, 0.76), (0.72, 0.45), (0.76, 0.44),
                           (0.78, 0.74), (0.83, 0.72), (0.86, 0.34), (0.99, 0)], STONE, 3, 0.36)


def mesa_tall() -> Array:
    return _crag(80, 128, [(0.02, 0), (0.24, 0.27), (0.3, 0.8), (0.35, 0.96), (0.56, 0.97),
                           (0.6, 0.7), (0.65, 0.82), (0.72, 0.8), (0.77, 0.26), (0.98, 0)],
                 STONE, 8, 0.26)


def rock() -> Array:
    return outline(_crag(56, 36, [(0.05, 0), (0.12, 0.5), (0.3, 0.88), (0.52, 0.82), (0.66, 0.42),
                                  (0.8, 0.5), (0.95, 0)], STONE, 5, 0), "301838")


def islet() -> Array:
    picture = blank(128, 56)
    y = grid(128, 56)[1]
    _beach(picture, 63, 49, 7)
    stamp(picture, _crag(60, 44, [(0.03, 0), (0.25, 0.5), (0.4, 0.95), (0.52, 0.88), (0.62, 0.55),
                                  (0.74, 0.62), (0.97, 0)], CRAG, 4, 0), 44, 3)
    stamp(picture, palm(26, 36), 20, 12)
    stamp(picture, palm(22, 28, -0.1), 37, 17)
    random = np.random.RandomState(2)
    bushes = [(left, 47 - random.rand() * 11 * np.sin((left - 32) / 74 * np.pi), random.rand() * 3,
               random.uniform(2.5, 5)) for left in np.linspace(36, 102, 44)]
    mask, light = heap(128, 56, bushes, 3)
    paint(picture, mask & (y < 50), LEAF, light * 0.9 - (y - 38) / 50)
    return picture


def cactus() -> Array:
    picture = blank(40, 64)
    x, y = grid(40, 64)
    for path, radius in (([(18, 40), (10, 39), (7, 34), (7, 20)], 3.4),
                         ([(22, 31), (30, 30), (33, 25), (33, 13)], 3.2),
                         ([(20, 70), (20, 6)], 4.6)):
        mask = np.zeros(x.shape, bool)
        for start, end in zip(path, path[1:]):
            for left, top in np.linspace(start, end, 40):
                mask |= np.hypot(x - left, y - top) < radius
        value = 0.28 + ~shift(mask, 4, 1) * 0.25 + ~shift(mask, 1, 1) * 0.4 + (x % 3 < 1) * 0.16
        paint(picture, mask, CACTUS, value - ~shift(mask, -2, -1) * 0.25)
    picture[solid(picture) & (y < 4)] = rgba("ff78b0")
    return outline(picture, "201030")
