"""Things that move."""

import math

from .canvas import Canvas, Noise, ball_light, box, ellipse, grown, moved, polygon
from .palette import CLEAR, DUSK, EARTH, RED, STEEL, TEAL, WHITE, shade


def hero() -> Canvas:
    """A fighter that faces right. Its exhaust is at (1, 17)."""
    canvas = Canvas(60, 32)
    canvas.emboss(polygon((19, 6), (24, 6), (33, 14), (22, 14)), STEEL[:3])  # the far wing
    fin = polygon((4, 1), (10, 1), (21, 13), (9, 13))
    canvas.emboss(fin, RED[1:])
    canvas.paint(fin & box(0, 4, 60, 2), STEEL[4])
    canvas.emboss(box(1, 13, 8, 8), STEEL[:3])
    canvas.paint(box(1, 15, 2, 4), TEAL[4])

    canopy = ellipse(36, 13.5, 10, 5.5)
    canvas.paint(canopy, lambda x, y: shade(TEAL[1:5], 1.1 - (y - 8) / 6, x, y, 0))
    canvas.paint(box(33, 9, 5, 1) | box(39, 10, 2, 1), WHITE)
    hull = polygon((6, 12), (14, 11), (27, 10), (31, 14), (45, 14), (59, 18), (59, 19), (46, 22),
                   (14, 23), (6, 21))
    canvas.paint(hull, lambda x, y: shade(STEEL[1:5], 1.35 - (y - 12) / 8, x, y, 0))
    canvas.paint(hull - moved(hull, 0, 1), WHITE)
    canvas.paint(hull & box(8, 16, 40, 1), RED[2])
    canvas.emboss(hull & box(50, 0, 10, 32), RED[1:])
    canvas.paint({(x, y) for x in (16, 18, 20) for y in (13, 14)}, STEEL[1])

    wing = polygon((19, 19), (38, 19), (21, 29), (10, 29))
    canvas.paint(grown(wing) & hull - box(0, 0, 60, 19), STEEL[0])
    canvas.emboss(wing, STEEL[2:5])
    canvas.paint(wing & polygon((0, 24), (40, 24), (40, 27), (0, 27)), RED[2])
    canvas.emboss(box(8, 28, 17, 3), STEEL[1:4])
    canvas.paint(box(25, 29, 6, 1), DUSK[10])
    return canvas.outline()


def flame() -> Canvas:
    """An exhaust plume that trails to the left."""
    def color(x: int, y: int) -> int:
        heat = (x / 31) ** 0.7 - (abs(y - 4.5) / 5) ** 1.5
        return shade(TEAL[1:], heat * 1.1, x, y) if heat > 0.08 else CLEAR

    return Canvas(32, 10).fill(color)


def coin() -> Canvas:
    canvas = Canvas(16, 16)
    rim, face = ellipse(8, 8, 7, 7), ellipse(8, 8, 5, 5)
    canvas.paint(rim, lambda x, y: shade([EARTH[3], *DUSK[9:]], 1.25 - (x + y) / 21, x, y, 0))
    canvas.paint(face, DUSK[10])
    canvas.paint(face - moved(face, 1, 1), EARTH[4])
    mark = ellipse(8, 8, 1.2, 3.4)
    canvas.paint(moved(mark, 1, 1), EARTH[4])
    canvas.paint(mark, DUSK[12])
    return canvas.outline(EARTH[1])


def gem() -> Canvas:
    canvas = Canvas(18, 16)
    canvas.paint(polygon((5, 1), (13, 1), (17, 6), (9, 15.5), (1, 6)), STEEL[2])
    canvas.paint(polygon((5, 1), (13, 1), (17, 6), (1, 6)), STEEL[3])
    canvas.paint(polygon((7, 1), (11, 1), (12, 6), (6, 6)), WHITE)
    canvas.paint(polygon((1, 6), (6, 6), (9, 15)), STEEL[4])
    canvas.paint(polygon((6, 6), (12, 6), (9, 15)), STEEL[3])
    canvas.paint(box(2, 5, 4, 1), WHITE)
    return canvas.outline()


def glow() -> Canvas:
    def color(x: int, y: int) -> int:
        strength = max(1 - math.hypot(x - 31.5, y - 31.5) / 32, 0) ** 2
        return WHITE & ~0xff | round(255 * strength)

    return Canvas(64, 64).fill(color)


def sparkle() -> Canvas:
    canvas = Canvas(15, 15)
    canvas.paint(box(0, 7, 15, 1) | box(7, 0, 1, 15) | box(6, 6, 3, 3), STEEL[2])
    canvas.paint(box(3, 7, 9, 1) | box(7, 3, 1, 9), WHITE)
    return canvas


def planet() -> Canvas:
    canvas = Canvas(168, 96)
    storms = Noise(6, (168, 96), (24, 4))

    def surface(x: int, y: int) -> int:
        dx, dy = (x - 83.5) / 44, (y - 47.5) / 44
        latitude = y + dx * 12 + dx * dx * 7
        level = ball_light(dx, dy) * (0.72 + 0.36 * storms(x, latitude))
        return shade(DUSK[1:], level, x, y, 0.6)

    def ring(x: int, y: int) -> int:
        along, across = x - 83.5, y - 47.5 + (x - 83.5) * 0.27
        radius = math.hypot(along, across * 4.4)
        hidden = across < 0 and (x, y) in globe
        if hidden or not 56 < radius < 83 or 71 < radius < 74:
            return CLEAR
        return shade(TEAL, 0.62 - along / 260 + 0.2 * math.sin(radius / 3.2), x, y)

    globe = ellipse(84, 48, 44, 44)
    canvas.paint(globe, surface)
    return canvas.fill(ring)


def asteroid() -> Canvas:
    canvas = Canvas(32, 32)
    lump = polygon((10, 2), (20, 3), (28, 9), (30, 19), (24, 28), (13, 30), (4, 23), (2, 12))
    ramp = [DUSK[1], *STEEL[:4]]
    canvas.paint(lump, lambda x, y: shade(ramp, ball_light(x / 16 - 1, y / 16 - 1) * 0.9, x, y))
    for x, y, radius in ((12, 11, 3.6), (21, 18, 3), (11, 22, 2.2), (21, 8, 1.6)):
        crater = ellipse(x, y, radius, radius)
        canvas.paint(moved(crater, 1, 1), STEEL[2])
        canvas.paint(crater, STEEL[0])
        canvas.paint(crater & moved(crater, 1, 1), STEEL[1])
    return canvas.outline()
