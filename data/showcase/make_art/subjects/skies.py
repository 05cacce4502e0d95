"""Skies that repeat sideways, and end in the colour of their world's fog."""

import numpy as np

from .canvas import Array, blank, blend, grid, noise, paint, ramp, rgba, shift, stamp
from .puffs import cloud

WIDTH, HEIGHT = 640, 200


def _gradient(colors: str) -> Array:
    picture = blank(WIDTH, HEIGHT)
    y = grid(WIDTH, HEIGHT)[1]
    paint(picture, y > 0, blend(colors, 36), (y / HEIGHT)**1.9, 1)
    return picture


def _streaks(picture: Array, middle: int, spread: int, colors: str, seed: int) -> None:
    """Long, thin clouds around a height, lit from below."""
    y = grid(WIDTH, HEIGHT)[1]
    density = noise(WIDTH, HEIGHT, (6, 22), seed, 4) - ((y - middle) / spread)**2 * 0.2
    underside = density - np.roll(density, -2, 0)
    paint(picture, density > 0.58, ramp(colors), 0.4 + underside * 4, 0.6)


def _hills(picture: Array, rise: Array, color: str, lit: str) -> None:
    mask = HEIGHT - grid(WIDTH, HEIGHT)[1] < rise
    picture[mask] = rgba(color)
    picture[mask & ~np.roll(shift(mask, 0, 1), 2, 1)] = rgba(lit)


def _haze(picture: Array, fog: str, depth: int) -> Array:
    share = np.linspace(0, 1, depth)[:, None, None]**1.5
    picture[-depth:] = (picture[-depth:] * (1 - share) + rgba(fog) * share).round()
    return picture


def _disc(picture: Array, centre: tuple[int, int], radius: int, halo: str) -> Array:
    """Paints the halo of a sun or moon, and returns the mask of its face."""
    x, y = grid(WIDTH, HEIGHT)
    out = np.hypot(x - centre[0], y - centre[1]) / radius
    share = (np.ceil((1 - out / 3).clip(0)**2 * 16) / 16)[..., None]
    picture[...] = (picture * (1 - share) + rgba(halo) * share).round()
    return np.asarray(out < 1)


def ocean() -> Array:
    picture = _gradient("1040b8 2070e0 48a8f0 88d0f8 b8e8f8")
    picture[_disc(picture, (90, 104), 10, "f0ffff")] = rgba("ffffff")
    _streaks(picture, 120, 34, "58a0f0 80c0f8 b8e0f8", 3)
    for seed, (x, width, height) in enumerate(((0, 130, 36), (110, 70, 20), (205, 150, 58),
                                               (330, 90, 26), (430, 140, 44), (560, 90, 24))):
        piece = cloud(width, height, seed, ramp("98c8f0 b0d8f8 c8e8f8 e8f8f8 ffffff"))
        stamp(picture, piece[:height * 7 // 8], x, HEIGHT - height * 7 // 8)
    _hills(picture, noise(WIDTH, 1, (9, 1), 8, 4) * 56 - 24, "5898c8", "88c8d0")
    return _haze(picture, "b8e8f8", 9)


def canyon() -> Array:
    picture = _gradient("281858 682878 b84078 f06860 f89858 f8c070")
    y = grid(WIDTH, HEIGHT)[1]
    paint(picture, _disc(picture, (210, 166), 25, "ffd878"), blend("ffffe8 fff098 ffc050", 8),
          (y - 141) / 50, 1)
    _streaks(picture, 96, 40, "482068 783078 c84878 f88870", 5)
    _streaks(picture, 150, 22, "a83870 d85868 ff9860 ffd888", 12)
    for seed, high, color, lit in ((4, 22, "d06868", "f89868"), (9, 13, "984060", "e87858")):
        land = noise(WIDTH, 1, (14, 1), seed, 3)
        rise = np.interp(land, (0.2, 0.52, 0.57, 0.66, 0.68, 1), (0.1, 0.45, 1, 1.03, 1.3, 1.35))
        _hills(picture, rise * high, color, lit)
    return _haze(picture, "f8a868", 9)


def city() -> Array:
    picture = _gradient("080820 101040 281860 582078 a03888")
    random = np.random.RandomState(6)
    for _ in range(330):
        picture[random.randint(8, 160), random.randint(WIDTH)] = \
            rgba(random.choice(("484888", "484888", "8890d0", "f0f0ff")))
    seas = noise(WIDTH, HEIGHT, (80, 25), 2, 2)
    paint(picture, _disc(picture, (236, 122), 17, "7868c8"), ramp("8880c8 b8b0e8 e0e0f8 fff8f0"),
          seas * 0.8 + 0.35 - (grid(WIDTH, HEIGHT)[0] - 236) / 70, 0.5)
    _streaks(picture, 142, 26, "201850 382068 683088", 7)
    for high, wall, lights in ((40, "402070", "7848a0 9860b0"), (27, "1c1448", "f8b858 48c8f0")):
        for left in range(0, WIDTH, 8):
            tower = blank(random.randint(6, 13), 7 + int(random.rand()**2 * high))
            tower[3:] = tower[:, 3] = rgba(wall)
            panes = tower[5::3, 1:-1:2]
            panes[random.rand(*panes.shape[:2]) < 0.4] = ramp(lights)[random.randint(2)]
            stamp(picture, tower, left, HEIGHT - len(tower))
    return _haze(picture, "582878", 10)
