"""Towers by night."""

import numpy as np

from .canvas import Array, blank, grid, outline, paint, polygon, ramp, rgba, stroke

WALL = ramp("0c0c28 141440 202058 303078 504898")
WARM = ramp("282860 303070 986048 f8b858 fff0b0")
COOL = ramp("182860 203878 2870b0 48c8f0 d0ffff")
PINK, CYAN, AMBER = ramp("901878 ff48b0 ffd0f0"), ramp("1060a8 30e0f8 e0ffff"), \
    ramp("a04828 ffa830 fff0b0")


def _storeys(picture: Array, inset: int, top: int, windows: Array, neon: Array, pane: int) -> None:
    """One block of a tower, from its roof down, with a shaded side and a neon cornice."""
    height, width = picture.shape[:2]
    x, y = (axis.astype(int) for axis in grid(width, height))
    corner = inset + (width - 2 * inset) * 7 // 10
    block = (x >= inset) & (x < width - inset) & (y >= top)
    paint(picture, block, WALL, np.where(x < corner, 0.42, 0.08) + (y / height)**3 * 0.4, 1)
    random = np.random.RandomState(top + width)
    rooms = random.rand(height, width) * 0.65 + random.rand(height, 1) * 0.5 - 0.08
    lit = rooms[y // 4, x // pane]
    panes = block & (y % 4 > 1) & (x % pane > 0) & (y > top + 4) & (x > inset + 1) & \
        (x < width - inset - 1) & (np.abs(x - corner) > 1)
    paint(picture, panes, windows, lit - (x > corner) * 0.22)
    picture[block & (x == inset)] = rgba("7868c8")
    picture[block & (x == corner)] = neon[0]
    for row, ink in enumerate((2, 1, 0)):
        picture[block & (y == top + row)] = neon[ink]


def _aerial(picture: Array, x: int, top: int, bottom: int) -> None:
    picture[top:bottom, x] = rgba("9890d0")
    picture[top:top + 2, x - 1:x + 2] = rgba("ff4040")


def _sign(picture: Array, left: int, top: int, cells: tuple[int, int], neon: Array) -> None:
    """A lit board of made-up characters."""
    board = picture[top:top + cells[1] * 7 + 5, left:left + cells[0] * 7 + 5]
    board[...] = neon[1]
    board[1:-1, 1:-1] = rgba("200830")
    random = np.random.RandomState(left)
    for row, column in np.ndindex(cells[1], cells[0]):
        cell = board[3 + row * 7:, 3 + column * 7:][:5, :5]
        cell[random.choice(3, 2, replace=False) * 2] = neon[1]
        cell[:, random.randint(5)] = neon[2]


def tower_slim() -> Array:
    picture = blank(48, 128)
    _aerial(picture, 22, 1, 20)
    _storeys(picture, 12, 16, WARM, PINK, 3)
    _storeys(picture, 4, 32, WARM, PINK, 3)
    _sign(picture, 1, 48, (1, 5), CYAN)
    return outline(picture, "080820")


def tower_spire() -> Array:
    picture = blank(64, 160)
    _aerial(picture, 32, 1, 20)
    x, y = grid(64, 160)
    crown = polygon(64, 160, [(32, 12), (44, 36), (20, 36)])
    paint(picture, crown, CYAN, 0.75 - (x > 34) * 0.35 - ((y - np.abs(x - 32)) % 5 < 2) * 0.5)
    for inset, top in ((18, 36), (11, 56), (3, 104)):
        _storeys(picture, inset, top, COOL, CYAN, 5)
    return outline(picture, "080820")


def tower_wide() -> Array:
    picture = blank(72, 104)
    for x in (14, 44):
        picture[18:28, x] = WALL[4]
    _aerial(picture, 61, 8, 28)
    _storeys(picture, 7, 26, WARM, AMBER, 4)
    _storeys(picture, 1, 72, COOL, PINK, 6)
    _sign(picture, 9, 3, (5, 2), PINK)
    return outline(picture, "080820")


def beacon(frame: int) -> Array:
    picture = blank(24, 72)
    x, y = grid(24, 72)
    levels = [(1 + (top - 12) / 8, top) for top in (12, 20, 29, 39, 50, 61, 71)]
    for side in (1, -1):
        braces = [(11.5 + half * side * (-1)**i, top) for i, (half, top) in enumerate(levels)]
        picture[stroke(24, 72, braces)] = rgba("685898")
        leg = stroke(24, 72, [(11.5 + half * side, top) for half, top in levels], 2)
        paint(picture, leg, ramp("e03858 d8d0f0"), y // 10 % 2)
    out = np.hypot(x - 12, y - 10)
    glow = (out < (10, 5)[frame]) & (picture[..., 3] == 0)
    picture[glow] = rgba("ff3040")
    picture[glow, 3] = ((11 - out) // 2 * 32)[glow]
    paint(picture, out < 3.5, ramp("c02030 ff5050 ffc0a0 ffffff"), 1.2 - out / 3.5 - frame * 0.6)
    return picture
