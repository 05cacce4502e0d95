"""A cliff with a waterfall. Entries 1-16, 17-32, 33-44 and 45-50 are made to be cycled."""

import math
from random import Random

from .canvas import Canvas, IndexedCanvas, Noise, box, ellipse
from .palette import CLEAR, DUSK, EARTH, INK, LEAF, TEAL, WHITE, Ramp, shade

WIDTH, HEIGHT = 320, 240
CENTER, LIP, SHORE = 160, 92, 192


def _skyline(x: int, noise: Noise) -> float:
    gorge = math.exp(-((x - CENTER) / 46) ** 4)
    return (54 + 26 * noise(x, 0)) * (1 - gorge) + (LIP + 2) * gorge


def _cliff(canvas: Canvas, rock: Ramp, moss: Ramp) -> None:
    """Each pixel belongs to the nearest boulder, which is lit from the upper left."""
    random = Random(3)
    boulders = {(i, j): (i + random.random(), j + random.random(), random.random())
                for i in range(-1, 14) for j in range(-1, 16)}
    outline, growth = Noise(5, (WIDTH, 40), (40, 40)), Noise(8, (WIDTH, HEIGHT), (20, 16))
    tufts = Noise(2, (WIDTH, HEIGHT), (4, 4))

    def color(x: int, y: int) -> int:
        depth = y - _skyline(x, outline) + 3 * tufts(x, 0)
        if depth < 0:
            return CLEAR
        if depth < 5 + 12 * growth(x, 0) * tufts(x, 8) * 2:
            return shade(moss, 0.85 - depth / 22 + 0.3 * (tufts(x, y) - 0.5), x, y)
        u, v = x / 27, y / 17
        near = sorted((math.hypot(u - bx, v - by), u - bx, v - by, tone) for bx, by, tone in (
            boulders[int(u) + i, int(v) + j] for i in (-1, 0, 1) for j in (-1, 0, 1)))
        distance, dx, dy, tone = near[0]
        gap = near[1][0] - distance
        wet = math.exp(-((x - CENTER) / 62) ** 2)
        light = 0.46 + 0.16 * tone - 0.14 * dx - 0.3 * dy - 0.2 * wet - (y - LIP) / 520
        if dy < -0.15 and gap > 0.05 and growth(x, y) + 0.3 * tufts(x, y) > 0.86:
            return shade(moss, light, x, y)
        return shade(rock, light - 0.34 * max(1 - gap / 0.16, 0), x, y)

    canvas.paint(box(0, 0, WIDTH, SHORE + 2), color)


def _fall(canvas: Canvas, bright: Ramp, dim: Ramp) -> None:
    """Streaks stretch as the water gathers speed."""
    random = Random(7)
    phases = [random.uniform(0, 16) for _ in range(64)]
    rim = Noise(4, (WIDTH, HEIGHT), (8, 12))
    for y in range(LIP, SHORE + 4):
        half = 24 + 0.9 * math.sqrt(y - LIP)
        for x in range(round(CENTER - half - 3 * rim(0, y)), round(CENTER + half + 3 * rim(80, y))):
            across = (x - CENTER) / half
            strand = math.floor(across * 17)
            lit = 1.25 - abs(across + 0.15) - 0.55 * math.exp((LIP - y) / 9) + phases[strand] / 40
            ramp = bright if lit > 0.72 else dim
            canvas.pixels[x, y] = ramp[int(4.2 * math.sqrt(y - LIP) + phases[strand]) % len(ramp)]


def _pool(canvas: Canvas, ripples: Ramp, still: Ramp, foam: Ramp) -> None:
    swell, glint = Noise(6, (WIDTH, HEIGHT), (20, 3)), Noise(1, (WIDTH, HEIGHT), (16, 2))

    def color(x: int, y: int) -> int:
        distance = math.hypot(x - CENTER, (y - SHORE) * 3.6)
        if glint(x, y) > distance / 210:
            return ripples[int(distance / 2.2 + 4 * swell(x, y)) % len(ripples)]
        return shade(still, 1.2 - distance / 190 + 0.4 * (swell(x, y) - 0.5), x, y)

    canvas.paint(box(0, SHORE, WIDTH, HEIGHT - SHORE), color)
    random = Random(9)
    for _ in range(110):
        x, size = random.gauss(CENTER, 21), random.uniform(1.5, 4.5)
        y = SHORE + 4 - random.uniform(0, 14) * math.exp(-((x - CENTER) / 40) ** 2)
        canvas.paint(ellipse(x, y, size * 1.3, size), random.choice(foam))


def waterfall() -> Canvas:
    canvas = IndexedCanvas(WIDTH, HEIGHT)
    water = [*TEAL, WHITE]

    def waves(levels: str) -> Ramp:
        return canvas.entries([water[int(level)] for level in levels])

    bright, dim = waves("3333344344455654"), waves("2122222323333443")
    ripples, foam, still = waves("111111222332"), waves("445665"), waves("01")
    _cliff(canvas, canvas.entries([INK, DUSK[1], *EARTH[1:]]), canvas.entries(LEAF))
    _fall(canvas, bright, dim)
    _pool(canvas, ripples, still, foam)
    return canvas
