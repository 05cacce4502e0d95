"""Ground, and what stands on it. Each upright thing has its foot at the middle of its last row."""

import math
from random import Random

from .canvas import Canvas, Noise, Point, Shape, ball_light, box, ellipse, grown, moved, polygon
from .palette import DUSK, EARTH, LEAF, STEEL, TEAL, WHITE, Ramp, shade


def _ball(canvas: Canvas, center: Point, size: Point, ramp: Ramp, light: float = 1) -> None:
    def color(x: int, y: int) -> int:
        dx, dy = (x + 0.5 - center[0]) / size[0], (y + 0.5 - center[1]) / size[1]
        return shade(ramp, ball_light(dx, dy) * light, x, y, 0.3)

    canvas.paint(ellipse(*center, *size), color)


def ground() -> Canvas:
    """Turf on a bank of stones, seen from the side."""
    random = Random(3)
    canvas = Canvas(320, 40, wrap_x=True)
    canvas.paint(box(0, 8, 320, 32), EARTH[0])
    for y in range(40, 12, -7):
        for x in range(0, 320, 16):
            center = x + y % 2 * 8 + random.uniform(-3, 3), y + random.uniform(-1.5, 1.5)
            size = random.uniform(5.5, 9), random.uniform(3.2, 4.6)
            _ball(canvas, center, size, EARTH[:5], light=1.15 - y / 48)
    turf: Shape = set()
    for x in range(320):
        top = 4 - random.choice((0, 0, 0, 0, 1, 1, 3))
        turf |= box(x, top, 1, 10 + (0, 2, 4, 3, 1)[x % 5] + random.randrange(2) - top)
    canvas.paint(moved(turf, 0, 2), EARTH[0])
    canvas.paint(turf, lambda x, y: shade(LEAF[1:], 1.25 - y / 10, x, y, 0.8))
    return canvas


def floor() -> Canvas:
    """A meadow crossed by two paved paths, seen from above."""
    random = Random(7)
    canvas = Canvas(128, 128, wrap_x=True, wrap_y=True)
    patches, clumps = Noise(1, (128, 128), (32, 32)), Noise(2, (128, 128), (8, 8))
    canvas.fill(lambda x, y: shade(LEAF[2:5], patches(x, y) * 0.6 + clumps(x, y) * 0.3, x, y))
    for index in range(110):
        x, y = random.randrange(128), random.randrange(128)
        if index % 6:
            canvas.paint([(x - 1, y), (x, y + 1), (x + 1, y)], random.choice((LEAF[2], LEAF[4])))
        else:
            canvas.paint(grown({(x, y)}), random.choice((DUSK[7], DUSK[12])))
            canvas.paint([(x, y)], DUSK[10])
    slabs = sorted({slab for along in range(0, 128, 8) for across in (56, 64)
                    for slab in ((along, across), (across, along))})
    for x, y in slabs:
        canvas.paint(grown(box(x - 1, y - 1, 9, 9)), LEAF[1])
    for x, y in slabs:
        canvas.paint(box(x, y, 8, 8), EARTH[2])
        canvas.emboss(box(x, y, 7, 7), random.choice((EARTH[3:], EARTH[3:], EARTH[2:5])))
    return canvas


def tree() -> Canvas:
    random = Random(4)
    canvas = Canvas(56, 72)
    trunk = polygon((25, 36), (32, 36), (32, 64), (37, 71), (19, 71), (24, 64))
    trunk |= polygon((15, 40), (19, 40), (27, 50), (25, 55))
    canvas.paint(trunk, lambda x, y: shade(EARTH[1:5], (32 - x) / 10 - max(56 - y, 0) / 14, x, y))
    _ball(canvas, (28, 26), (23, 22), LEAF[:3])
    for y in range(42, 6, -6):
        reach = math.sqrt(1 - ((y - 27) / 20) ** 2) * 19
        count = round(reach / 4) + 1
        for index in range(count):
            x = 28 + reach * (1 - 2 * index / (count - 1))
            light = 0.4 + 0.7 * ball_light((x - 28) / 26, (y - 26) / 26)
            size = random.uniform(5.5, 7.5), random.uniform(4.5, 6)
            _ball(canvas, (x, y + random.uniform(-2, 2)), size, LEAF, light)
    return canvas.outline()


def _frond(root: Point, degrees: float, length: int) -> Shape:
    """A drooping rib with leaflets hanging from it."""
    shape: Shape = set()
    for step in range(length * 2):
        along = step / 2
        x = round(root[0] + along * math.cos(math.radians(degrees)))
        y = round(root[1] - along * math.sin(math.radians(degrees)) + along * along / 48)
        leaflet = math.sin(along / length * math.pi) * (3 if x % 3 == 0 else 5.5)
        shape |= box(x, y, 1, 1 + round(leaflet))
    return shape


def palm() -> Canvas:
    canvas = Canvas(72, 96)
    for y in range(24, 95):
        height = (95 - y) / 71
        width = round(7 - 3 * height)
        left = round(36 - 6 * math.sin(height * math.pi) + 2 * height - width / 2)
        ramp = EARTH[1:4] if y % 5 == 0 else EARTH[2:]
        canvas.paint(box(left, y, width, 1), lambda x, y: shade(ramp, 1 - (x - left) / width, x, y))
    for degrees, length, tone in ((205, 24, 0), (-25, 24, 0), (112, 34, 1), (64, 34, 1),
                                  (172, 31, 1), (8, 31, 1), (142, 38, 2), (36, 37, 2)):
        frond = _frond((37, 23), degrees, length)
        canvas.emboss(frond, LEAF[tone:])
        canvas.paint(frond - moved(frond, 0, 1), LEAF[tone + 3])
    for center in ((34, 28), (40, 28), (37, 30)):
        _ball(canvas, center, (2.6, 2.6), EARTH[:5])
    return canvas.outline()


def rock() -> Canvas:
    canvas = Canvas(40, 28)
    canvas.emboss(polygon((1, 27), (4, 13), (12, 3), (24, 1), (32, 10), (35, 27)), STEEL)
    canvas.paint(polygon((22, 12), (32, 10), (35, 27), (19, 27)), STEEL[0])
    canvas.emboss(polygon((1, 27), (4, 13), (12, 13), (9, 27)), STEEL[1:])
    canvas.emboss(polygon((4, 13), (12, 3), (24, 1), (28, 8), (21, 13), (12, 14)), STEEL[2:])
    canvas.emboss(polygon((25, 27), (27, 20), (34, 18), (39, 23), (39, 27)), STEEL[1:])
    canvas.paint([(16, 15), (16, 16), (15, 17), (15, 18), (16, 19)], STEEL[0])
    canvas.emboss({(x, y) for x in range(2, 22) for y in range(25 - x * 7 % 3, 27)}, LEAF[1:])
    return canvas.outline()


def crystal() -> Canvas:
    canvas = Canvas(36, 52)
    for foot, tip_x, tip_y, half in ((18, 18, 0, 7), (12, 4, 22, 4), (24, 31, 18, 4),
                                     (19, 21, 36, 3)):
        neck_x, neck_y = tip_x + (foot - tip_x) * 0.25, tip_y + half * 1.8
        left, right = (neck_x - half, neck_y), (neck_x + half, neck_y)
        ridge, tip = (neck_x, neck_y + 2), (tip_x, tip_y)
        lit = polygon(left, ridge, (foot, 51), (foot - half + 1, 51))
        dark = polygon(ridge, right, (foot + half - 1, 51), (foot, 51))
        canvas.paint(grown(lit | dark), TEAL[0])
        canvas.paint(lit, lambda x, y: shade(TEAL[2:5], (56 - y) / 34, x, y))
        canvas.paint(dark, lambda x, y: shade(TEAL[1:4], (50 - y) / 50, x, y))
        canvas.paint(polygon(tip, left, ridge), TEAL[5])
        canvas.paint(polygon(tip, ridge, right), TEAL[3])
        canvas.paint({(x, y) for x, y in lit - moved(lit, -1, 0) if y < neck_y + 12}, WHITE)
    return canvas.outline(TEAL[0])
