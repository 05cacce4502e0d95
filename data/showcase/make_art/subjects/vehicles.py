"""Everything with an engine."""

import numpy as np

from .canvas import Array, ramp
from .mesh import Mesh, Point, View, render

WHITE = ramp("181c48 303c78 50649c 7890b8 a0b8d8 c8dcf0 f0f8f8 ffffff")
RED = ramp("400c38 701038 a01830 d02030 e83030 f84838 ff9868")
GOLD = ramp("582818 a05818 d88018 f8b020 ffd040 fff098")
NAVY = ramp("101038 182060 203c98 3068d0 60a8f0")
STEEL = ramp("101020 202038 383850 585870 888898 c8c0c0")
GLASS = ramp("081838 104078 1878b8 38c0e8 c0ffff")
OLIVE = ramp("101c20 203830 385838 608040 98b050 d8e088")
JADE = ramp("081020 0c1830 102840 143c50 185860 248078 58c0a0")
VIOLET = ramp("100c20 201838 302850 443868 605088 8878b0 e0d0f0")
BLACK, EMBER, FIRE, CORE = ramp("100818"), ramp("e04818"), ramp("ffa830"), ramp("fff8d0")


def _nozzle(mesh: Mesh, centre: Point, radius: float, lit: Array) -> None:
    x, y, z = centre
    mesh.tube(STEEL, [(z, y, radius * 0.88, radius * 0.88), (z + radius, y, radius, radius),
                      (z + radius * 1.6, y, radius, radius)], x)
    for layer, (colors, share) in enumerate(((BLACK, 0.8), (EMBER, 0.6), (lit, 0.38))):
        mesh.disc(colors, (x, y, z - 0.03 * layer), radius * share)


def _banded(mesh: Mesh, root: tuple[Point, Point], tip: tuple[Point, Point], bulge: Point,
            *bands: tuple[Array, float]) -> None:
    """A wing in stripes, each given as its colours and where along the span it ends."""
    start = 0.0
    for colors, end in bands:
        mesh.foil(colors, root, tip, bulge, (start, end))
        start = end


def lance() -> Mesh:
    mesh = Mesh()
    mesh.tube(WHITE, [(0.2, 0.3, 0.1, 0.1), (2, 0.4, 0.7, 0.5), (7, 0.7, 1.4, 1),
                      (12, 0.7, 1.45, 1.2), (16, 0.4, 1.1, 0.9), (19, 0.1, 0.6, 0.5)])
    mesh.tube(RED, [(19, 0.1, 0.6, 0.5), (21.5, -0.1, 0.05, 0.05)])
    mesh.tube(NAVY, [(2, 0.85, 0.1, 0.1), (7, 1.5, 0.55, 0.35), (11, 1.75, 0.6, 0.4)])
    mesh.tube(GLASS, [(10.4, 1.8, 0.4, 0.2), (12, 1.8, 1, 1), (14, 1.5, 0.9, 1),
                      (16, 0.9, 0.1, 0.1)])
    mesh.tube(WHITE, [(1.8, 0, 1.4, 1.4), (4, 0, 1.5, 1.35), (9, -0.1, 1.3, 1.05),
                      (11, -0.2, 1, 0.7)], 1.75)
    _nozzle(mesh, (1.7, 0, 0), 1.45, FIRE)
    _banded(mesh, ((2, 0.3, 12), (2, 0.2, 4)), ((10.2, 0.1, 5.2), (10.2, 0, 2.4)), (0, 0.36, 0),
            (WHITE, 0.5), (NAVY, 0.62), (WHITE, 0.7), (RED, 1))
    mesh.foil(WHITE, ((0.8, 0.5, 17), (0.8, 0.5, 8)), ((4, 0.3, 10), (4, 0.3, 8)), (0, 0.2, 0))
    _banded(mesh, ((2.8, -0.3, 3.4), (2.8, -0.4, -0.2)), ((6.6, -0.8, -0.2), (6.6, -0.9, -1.9)),
            (0, 0.2, 0), (WHITE, 0.7), (NAVY, 1))
    _banded(mesh, ((2.1, 1, 6), (2.5, 1, 1.2)), ((3.4, 5.8, 2.4), (3.9, 5.8, 0.2)), (0.42, 0, 0),
            (NAVY, 0.42), (GOLD, 0.56), (RED, 1))
    mesh.tube(WHITE, [(2, 0.05, 0.3, 0.3), (6.5, 0.05, 0.3, 0.3), (7.5, 0.05, 0.02, 0.02)], 10.1)
    mesh.disc(GOLD, (10.1, 0.05, 2), 0.3)
    return mesh


def jet(bank: int) -> Array:
    """The player's, for a bank from -3 to 3."""
    return render(lance(), View(96, 72, 4.6, 22, yaw=bank * 3, roll=bank * 12, distance=50))


def _fighter() -> Mesh:
    """Dark with bright tips, so that some of it stands out against each of the three skies."""
    mesh = Mesh()
    mesh.tube(JADE, [(-5, 0, 1.4, 1.4), (0, 0.1, 1.7, 1.5), (4, 0, 1.2, 1.2), (6, -0.2, 0.8, 0.8)])
    mesh.tube(STEEL, [(6, -0.2, 0.8, 0.8), (7.5, -0.3, 0.5, 0.5), (9, -0.5, 0.02, 0.02)])
    mesh.tube(RED, [(0, 1.3, 0.2, 0.2), (2.5, 1.3, 0.85, 1), (5.5, 0.6, 0.2, 0.2)])
    mesh.tube(STEEL, [(-4, -0.3, 0.4, 0.4), (-1, -0.4, 0.9, 0.9), (2.5, -0.4, 0.9, 0.9)], 2)
    mesh.disc(BLACK, (2, -0.4, 2.5), 0.75)
    _nozzle(mesh, (0, 0, -6.6), 1.45, CORE)
    _banded(mesh, ((1, 0.2, 4.5), (1, 0.2, -5)), ((9, -0.6, -1.4), (9, -0.6, -4.8)), (0, 0.6, 0),
            (JADE, 0.52), (STEEL, 0.62), (GOLD, 1))
    mesh.foil(STEEL, ((1, 0.4, 5), (1, 0.4, 3.2)), ((3.8, 0.9, 3.2), (3.8, 0.9, 2.4)), (0, 0.2, 0))
    _banded(mesh, ((0, 1, -1), (0, 1, -5.4)), ((0, 5.4, -4.8), (0, 5.4, -6.4)), (0.5, 0, 0),
            (JADE, 0.7), (GOLD, 1))
    mesh.foil(RED, ((9, -0.9, -2), (9, -0.9, -4.8)), ((9.4, 1.3, -4), (9.4, 1.3, -5)), (0.3, 0, 0))
    mesh.tube(WHITE, [(-3, -1.1, 0.35, 0.35), (0.5, -1.1, 0.35, 0.35), (1.5, -1.1, 0.02, 0.02)], 5)
    return mesh


def fighter_front() -> Array:
    return render(_fighter(), View(64, 40, 3.2, 25, yaw=180, drop=4))


def fighter_rear() -> Array:
    return render(_fighter(), View(64, 40, 2.9, 33, drop=-1))


def heli(frame: int) -> Array:
    mesh = Mesh()
    mesh.tube(OLIVE, [(-11, 1.2, 0.3, 0.4), (-4, 0.6, 0.8, 0.9), (-2, 0, 1.8, 2.1),
                      (2, -0.2, 1.9, 2.2), (5, -1, 1.2, 1.2), (6.4, -1.3, 0.2, 0.2)])
    mesh.tube(GLASS, [(1, 1, 1.1, 1.1), (3, 0.7, 1.35, 1.5), (5.4, -0.4, 0.5, 0.5)])
    mesh.tube(OLIVE, [(-3, 1.6, 0.5, 0.5), (-1.5, 1.6, 0.9, 0.9), (1.2, 1.6, 0.85, 0.85)], 1.7)
    mesh.disc(BLACK, (1.7, 1.6, 1.2), 0.65)
    mesh.foil(OLIVE, ((1, 0, 1.4), (1, 0, -1.4)), ((5.6, -0.6, 1), (5.6, -0.6, -1)), (0, 0.4, 0))
    mesh.tube(STEEL, [(-1.2, -1.5, 0.85, 0.85), (2, -1.5, 0.85, 0.85)], 4.4)
    mesh.disc(RED, (4.4, -1.5, 2), 0.8)
    mesh.foil(RED, ((0, 1, -9), (0, 1, -11)), ((0, 4, -11), (0, 4, -12)), (0.3, 0, 0))
    mesh.tube(STEEL, [(-2, -3.4, 0.25, 0.25), (3, -3.4, 0.25, 0.25), (4, -3, 0.2, 0.2)], 2.1)
    mesh.foil(STEEL, ((1, -1.5, 2), (1, -1.5, 1)), ((2.1, -3.4, 2), (2.1, -3.4, 1)), (0.3, 0, 0))
    mesh.box(STEEL, (2, 4.2), (-0.9, 0.3), 0.6, 0.2)
    for blade in range(4):
        lead = (blade + frame / 4) * np.pi / 2
        for colors, start, end in ((STEEL, 0, 0.16), (WHITE, 0.16, 0.3)):
            tips = [(9.8 * np.cos(lead + a), 4.3, 9.8 * np.sin(lead + a)) for a in (start, end)]
            mesh.plate(colors, [(0, 4.1, 0), *tips], mirror=False)
    return render(mesh, View(64, 48, 3, 14, yaw=162, drop=3))


def bomber(frame: int) -> Array:
    mesh = Mesh()
    mesh.tube(VIOLET, [(-11, 0.3, 1.2, 1), (-7, 0.2, 3, 2.3), (2, 0.4, 4, 3), (11, 0.4, 2.8, 2.4),
                       (19, -0.4, 0.1, 0.1)])
    mesh.tube(RED, [(-12.6, 0.3, 0.1, 0.1), (-12, 0.3, 1, 0.9), (-10.8, 0.3, 1.35, 1.2)])
    mesh.tube(GOLD, [(0, 3.2, 0.1, 0.1), (1.5, 3.3, 1.3, 1.1), (4, 3.2, 1.3, 1), (6, 3, 0.1, 0.1)])
    mesh.tube(STEEL, [(-14, -1.2, 0.25, 0.25), (-8, -1, 0.45, 0.45)], 1.2)
    _banded(mesh, ((2, 0.8, 12), (2, 0.6, -6)), ((14, 1, 6), (14, 0.8, -4)), (0, 1.3, 0),
            (VIOLET, 0.2), (STEEL, 0.24), (VIOLET, 1))
    _banded(mesh, ((14, 1, 6), (14, 0.8, -4)), ((27, -0.6, -2.5), (27, -0.7, -7)), (0, 0.7, 0),
            (VIOLET, 0.36), (GOLD, 0.42), (RED, 0.6), (GOLD, 0.66), (VIOLET, 1))
    mesh.foil(RED, ((27, -1, -3), (27, -1, -7)), ((28, 3, -6), (28, 3, -8)), (0.4, 0, 0))
    _banded(mesh, ((2, 1.6, -2), (2, 1.4, -9)), ((6.5, 9, -8), (6.5, 9, -11.5)), (0.7, 0, 0),
            (VIOLET, 0.6), (GOLD, 0.68), (RED, 1))
    for x, z in ((6.4, -8), (10.4, -7), (14.4, -6)):
        mesh.tube(VIOLET, [(z + 2.4, 0, 1.8, 1.8), (z + 6, 0.3, 1.9, 2), (z + 13, 0.4, 1, 1)], x)
        _nozzle(mesh, (x, 0, z), 1.75, (FIRE, CORE)[frame])
    for x in (18.5, 22):
        mesh.tube(STEEL, [(-6.5, -1.3, 0.1, 0.1), (-5, -1.3, 0.7, 0.7), (0, -1.3, 0.7, 0.7)], x)
    return render(mesh, View(192, 88, 3, 29, distance=90, drop=4))


def ship() -> Array:
    mesh = Mesh()
    deck: list[Point] = [(2.2, 2, -17), (3, 2, -9), (3, 2.2, 5), (1.8, 2.7, 13), (0, 3.4, 19)]
    for a, b in zip(deck, deck[1:]):
        low, water = ([(x * 0.85, level, z * 0.94) for x, _, z in (a, b)] for level in (0.5, 0))
        mesh.plate(WHITE, [a, b, low[1], low[0]])
        mesh.plate(RED, [low[0], low[1], water[1], water[0]])
        mesh.plate(STEEL, [a, b, (0, b[1], b[2]), (0, a[1], a[2])])
        wake = [(x + 1.5 - z / 30, 0.0, z * 0.97) for x, _, z in (b, a)]
        mesh.plate(ramp("e8f8ff"), [*water, *wake])
    for y, z, half in (((2, 4.2), (-10, 7), 2.3), ((4.2, 6.4), (0, 6), 2), ((7.1, 7.8), (1, 6), 2),
                       ((4.2, 7.4), (-4, -1), 1.2), ((4.2, 6.8), (-8.5, -5.5), 1.2),
                       ((2.4, 4.2), (9.5, 12.5), 1.3), ((2, 3.7), (-15, -12), 1.3),
                       ((7.8, 10.4), (1.6, 3.6), 0.9), ((10.4, 14), (2.3, 2.9), 0.3)):
        mesh.box(WHITE, y, z, half, half * 0.25)
    for port in range(-8, 6, 2):
        mesh.box(BLACK, (2.9, 3.4), (port, port + 0.8), 2.15)
    mesh.box(GLASS, (6.4, 7.1), (1, 5.6), 1.7)
    mesh.box(RED, (7.4, 8.1), (-3.7, -1.3), 0.9)
    mesh.box(RED, (6.8, 7.5), (-8.2, -5.8), 0.9)
    mesh.box(STEEL, (11.4, 11.9), (0.8, 4.4), 0.8)
    mesh.tube(STEEL, [(12, 3.7, 0.25, 0.25), (15.5, 5, 0.2, 0.2)], 0.5)
    mesh.tube(STEEL, [(-17.6, 4.2, 0.2, 0.2), (-14.5, 3.1, 0.25, 0.25)], 0.5)
    return render(mesh, View(144, 64, 3.7, 3, yaw=-124, distance=200, drop=27), "183060")
