"""Flames, shots and pick-ups."""

import numpy as np

from .canvas import Array, blank, drawn, grid, outline, paint, ramp, rgba, stamp
from .hud import icon_missile

BURN = ramp("e83818 ff8020 ffc840 fff8b0 ffffff")
PLASMA = ramp("901070 e82888 ff78b0 ffd8e8 ffffff")


def _star(picture: Array, centre: tuple[float, float], radius: float, points: int, phase: float,
          colors: Array, spike: float = 0.25) -> None:
    x, y = grid(picture.shape[1], picture.shape[0])
    x, y = x - centre[0], y - centre[1]
    reach = radius * (1 - spike * np.abs(np.sin(np.arctan2(y, x) * points / 2 + phase))**0.7)
    value = 1 - np.hypot(x, y) / reach
    paint(picture, value > 0, colors, value * 1.35)


def flame(frame: int) -> Array:
    picture = blank(48, 32)
    x, y = grid(48, 32)
    size = (6.2, 7.4, 5.6, 7)[frame]
    halo = sum(np.exp(-(np.hypot(x - at, (y - 17) * 0.9) / size / 1.1)**2) for at in (16, 32))
    picture[...] = rgba("ff7020")
    picture[..., 3] = (np.asarray(halo) * 7).astype(int).clip(0, 4) * 40
    for at in (16, 32):
        _star(picture, (at, 16.5), size, 7, frame * 1.1 + at, BURN)
    return picture


def _missile(body: Array, fins: Array) -> Array:
    picture = blank(24, 24)
    x, y = (axis - 12 for axis in grid(24, 24))
    out = np.hypot(x, y)
    paint(picture, (np.abs(np.abs(x) - np.abs(y)) < 2.4 - out / 7) & (out < 11), fins, 0.6 - y / 16)
    paint(picture, out < 5, body, 1.05 - np.hypot(x + 1.5, y + 2) / 7)
    return outline(picture, "101028")


def missile(frame: int) -> Array:
    picture = _missile(ramp("50649c a0b8d8 ffffff"), ramp("7890b8 c8dcf0 ffffff"))
    _star(picture, (12, 12.5), 6.5 + frame * 2, 4, 0, BURN, 0.4)
    return picture


def enemy_missile(frame: int) -> Array:
    picture = blank(24, 24)
    _star(picture, (12, 12), 12 - frame, 8, frame * np.pi / 2, PLASMA[1:])
    nose = ramp("400c38 c02030 f03830 ffb880 ffffff")
    stamp(picture, _missile(nose, ramp("383850 888898")), 0, 0)
    return picture


def bullet(frame: int) -> Array:
    picture = blank(8, 8)
    _star(picture, (4, 4), 4.6, 4, frame * np.pi / 2, BURN[1:])
    return picture


def _orb(frame: int, colors: Array, emblem: Array) -> Array:
    picture = blank(28, 28)
    x, y = (axis - 14 for axis in grid(28, 28))
    out = np.hypot(x, y)
    sweep = np.cos(np.arctan2(y, x) * 2 - frame * np.pi / 2)
    paint(picture, out < 13, colors, 0.75 + sweep * 0.24)
    paint(picture, out < 10.5, colors, 0.1 + (out / 10.5)**3 * 0.22 + y / 60, 0.6)
    stamp(picture, emblem, 14 - emblem.shape[1] // 2, 14 - emblem.shape[0] // 2)
    return outline(picture, "101028")


def pickup_missile(frame: int) -> Array:
    return _orb(frame, ramp("601828 b04018 f08818 ffc838 fff098 ffffff"),
                np.hstack([icon_missile()] * 2))


def pickup_shield(frame: int) -> Array:
    shield = drawn("""
        ....2222.... 222221122222 211112200002 211112200002 211112200002 222222222222 222222222222
        200002211112 .2000221112. .2000221112. ..20022112.. ...202212... ....2222.... .....22.....
        """, ramp("18b878 88f8b8 ffffff"))
    return _orb(frame, ramp("082858 105898 18a0d0 48e0f0 b0ffff ffffff"), shield)
