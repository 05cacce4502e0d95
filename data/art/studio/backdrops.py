"""Skies and distant layers for a 320x240 view."""

import math
from random import Random

from .canvas import Canvas, Noise, box, ellipse, moved, polygon
from .palette import CLEAR, DUSK, INK, RED, STEEL, TEAL, WHITE, shade

WIDTH, HEIGHT = 320, 240
HORIZON = 176


def _scatter_stars(canvas: Canvas, count: int, lowest: int) -> None:
    random = Random(1)
    for index in range(count):
        x, y = random.randrange(WIDTH), random.randrange(lowest)
        if index % 14 == 0:
            canvas.paint(box(x - 1, y, 3, 1) | box(x, y - 1, 1, 3), STEEL[2])
            canvas.paint([(x, y)], WHITE)
        else:
            canvas.paint([(x, y)], random.choice([*STEEL[1:4], DUSK[6]]))


def sky() -> Canvas:
    canvas = Canvas(WIDTH, HEIGHT, wrap_x=True)
    canvas.fill(lambda x, y: shade(DUSK[1:11], (y / (HORIZON - 12)) ** 1.35, x, y, 0.7))
    _scatter_stars(canvas, 70, 70)
    return canvas


def stars() -> Canvas:
    canvas = Canvas(WIDTH, HEIGHT, wrap_x=True, wrap_y=True).fill(INK)
    _scatter_stars(canvas, 240, HEIGHT)
    return canvas


def nebula() -> Canvas:
    """On black, for the screen blend mode."""
    octaves = [(Noise(cell, (WIDTH, HEIGHT), (cell, cell)), cell / 60) for cell in (40, 20, 10, 5)]
    ramp = [0x000000ff, *DUSK[:8]]

    def color(x: int, y: int) -> int:
        band = math.exp(-((y - 205 + x * 0.55) / 70) ** 2)
        billow = sum(noise(x + y / 2, y) * weight for noise, weight in octaves)
        return shade(ramp, band * (billow * 1.05 - 0.05) - 0.04, x, y, 0.8)

    return Canvas(WIDTH, HEIGHT).fill(color)


def sun() -> Canvas:
    canvas = Canvas(96, 96)
    disc = ellipse(48, 48, 48, 48)
    for top, height in ((33, 1), (41, 1), (48, 2), (56, 2), (63, 3), (71, 3), (78, 4)):
        disc -= box(0, top, 96, height)
    canvas.paint(disc, lambda x, y: shade(DUSK[10:], 1.1 - y / 70, x, y, 0.8))
    return canvas


def cloud(width: int, height: int, seed: int) -> Canvas:
    """Heaped puffs on flat streaks, lit from below by the setting sun."""
    random = Random(seed)
    canvas = Canvas(width, height)
    base = height - 5
    for rise, tone, margin in ((0.62, 4, 0.26), (0.34, 5, 0.17), (0.08, 6, 0.1)):
        for x in range(round(width * margin), round(width * (1 - margin)), 11):
            swell = math.sin(x / width * math.pi) ** 2 * random.uniform(0.6, 1)
            radius = 2 + swell * base * 0.26
            puff = ellipse(x, base - base * rise * swell, radius * 1.7, radius)
            puff |= ellipse(x, base - base * rise * swell / 2, radius * 2, radius)
            puff &= box(0, 0, width, base)
            canvas.paint(puff, DUSK[tone + 2])
            canvas.paint(puff & moved(puff, -1, 2), DUSK[tone + 1])
    streaks = ellipse(width / 2, base, width / 2, 2) | ellipse(width * 0.6, base + 3, width / 4, 1)
    canvas.paint(streaks, DUSK[8])
    canvas.paint(streaks - moved(streaks, 0, -1), DUSK[10])
    return canvas


def _peak(canvas: Canvas, summit_x: int, summit_y: int, tone: int) -> None:
    """One mountain, lit on the side that faces the middle of the strip."""
    crags = Noise(summit_x, (WIDTH, 80), (5, 5))
    gullies = Noise(summit_y, (WIDTH, 80), (4, 40))
    sunward = 1 if summit_x < WIDTH / 2 else -1

    def color(x: int, y: int) -> int:
        across, down = (x - summit_x) * sunward, y - summit_y
        depth = down - abs(across) * 0.72 - (crags(x, 0) - 0.5) * min(abs(across) / 2, 5)
        if depth < 0:
            return CLEAR
        spine = (crags(0, y) - 0.5) * min(down, 9) + down * 0.15
        groove = gullies(x - (x - summit_x) / (down + 9) * down * 0.8, y)
        lit = across > spine + (groove - 0.5) * down * 1.3
        if lit and depth < 1.2:
            return DUSK[tone + 5]
        snow = summit_y + down < 14 + groove * 16
        step = tone + (2 if lit else 0) + (3 if snow else 0)
        haze = max(y - 48, 0) / 32
        return shade(DUSK, (step + (5.5 - step) * haze) / (len(DUSK) - 1), x, y, 0.6)

    canvas.paint(box(summit_x - 120, summit_y, 240, canvas.height - summit_y), color)


def mountains() -> Canvas:
    canvas = Canvas(WIDTH, 80, wrap_x=True)
    for x, y in ((104, 42), (214, 46), (310, 16), (150, 64)):
        _peak(canvas, x, y, tone=4)
    for x, y in ((46, 6), (272, 12), (4, 32), (82, 44), (236, 48)):
        _peak(canvas, x, y, tone=2)
    return canvas


def _tower(canvas: Canvas, random: Random, left: int, width: int, top: int, tone: int) -> None:
    body = box(left, top, width, canvas.height - top)
    body |= box(left + 3, top - random.choice((0, 2, 5)), width - 6, 6)
    if random.random() < 0.4:
        body |= box(left + width // 2, top - 11, 1, 11)
        canvas.paint([(left + width // 2, top - 12)], RED[2])
    canvas.paint(body, DUSK[tone])
    canvas.paint(body - moved(body, -3, 0), DUSK[tone + 1])
    canvas.paint(body - moved(body, -1, 0) | body - moved(body, 0, 1), DUSK[tone + 3])
    lamps = [DUSK[7]] if tone > 2 else random.choice([DUSK[9:12], DUSK[8:11], TEAL[2:5]])
    for y in range(top + 4, canvas.height, 4):
        busy = random.choice((0.1, 0.3, 0.8))
        for x in range(left + 2, left + width - 4, 3):
            lit = random.random() < busy
            canvas.paint(box(x, y, 2, 1), random.choice(lamps) if lit else DUSK[tone + 1])


def city() -> Canvas:
    random = Random(5)
    canvas = Canvas(WIDTH, 88, wrap_x=True)
    for tone, tallest, gap in ((3, 14, 5), (1, 26, 7)):
        left = 0
        while left < WIDTH - 8:
            width = random.choice((12, 15, 18, 21))
            downtown = (1 + math.cos(left / WIDTH * 2 * math.tau)) / 2
            top = tallest + round((1 - downtown) * 26) + random.randrange(18)
            _tower(canvas, random, left, width, top, tone)
            left += width + random.randrange(gap)
    return canvas


def hills() -> Canvas:
    random = Random(2)
    canvas = Canvas(WIDTH, 48, wrap_x=True)
    for tone, level, cell in ((2, 18, 40), (1, 30, 64)):
        swell = Noise(tone, (WIDTH, 1), (cell, 1))
        crest = [round(level + 12 * swell(x, 0)) for x in range(WIDTH)]
        shape = {(x, y) for x in range(WIDTH) for y in range(crest[x], canvas.height)}
        for x in random.sample(range(WIDTH), 56):
            top = crest[x] - random.randrange(6, 16)
            for tier in range(4):
                y, reach = top + tier * 3, 2 + tier
                shape |= polygon((x + 0.5, y - 1), (x + 1 + reach, y + 6), (x - reach, y + 6))
        shape = {(x % WIDTH, y) for x, y in shape}
        canvas.paint(shape, DUSK[tone])
        canvas.paint(shape - moved(shape, 0, 1), DUSK[tone + 2])
    return canvas


def water() -> Canvas:
    height = HEIGHT - HORIZON
    ripples = Noise(3, (WIDTH, height), (16, 1))

    def color(x: int, y: int) -> int:
        level = 0.85 * (1 - y / height) ** 1.5 + (ripples(x + y * 37, y) - 0.45) * 0.3
        return shade(DUSK[1:9], level, x, y, 0) if y else DUSK[9]

    return Canvas(WIDTH, height, wrap_x=True).fill(color)


def glitter() -> Canvas:
    """The sun's path on the water."""
    random = Random(8)
    canvas = Canvas(112, 56)
    for y in range(0, canvas.height, 2):
        nearness = y / canvas.height
        for _ in range(round(5 - 3 * nearness)):
            length = round(random.uniform(6, 30) * (1 - 0.7 * nearness))
            middle = 56 + round(random.uniform(-36, 36) * (1 - 0.5 * nearness))
            color = shade(DUSK[7:12], 1.1 - nearness - abs(middle - 56) / 90, 0, 0, 0)
            canvas.paint(box(middle - length // 2, y, length, 1), color)
    return canvas
