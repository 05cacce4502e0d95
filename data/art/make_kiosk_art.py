#!/usr/bin/env python3
"""Paints the pictures of the kiosk example. The planets are likenesses, not maps."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

from studio.canvas import Canvas, Noise, Point

FOLDER = Path(__file__).resolve().parents[1] / "examples/kiosk/art"

Color = tuple[float, ...]  # straight RGBA, from 0 to 255
Painter = Callable[[float, float], Color]

NOTHING: Color = (0, 0, 0, 0)
SUN = (-0.56, -0.36, 0.75)


def rgb(code: int, alpha: float = 1) -> Color:
    return (code >> 16, code >> 8 & 255, code & 255, 255 * alpha)


def clamp(value: float) -> float:
    return min(max(value, 0), 1)


def mix(start: Color, end: Color, share: float) -> Color:
    share = clamp(share)
    return tuple(a + (b - a) * share for a, b in zip(start, end))


def gradient(codes: Sequence[int], share: float) -> Color:
    place = clamp(share) * (len(codes) - 1)
    index = min(int(place), len(codes) - 2)
    return mix(rgb(codes[index]), rgb(codes[index + 1]), place - index)


def lit(color: Color, light: float, cover: float = 1) -> Color:
    return (*(channel * light for channel in color[:3]), color[3] * clamp(cover))


def over(top: Color, under: Color) -> Color:
    alpha = top[3] + under[3] * (1 - top[3] / 255)
    return (*mix(under, top, top[3] / alpha)[:3], alpha) if alpha else NOTHING


def paint(width: int, height: int, painter: Painter) -> Canvas:
    """The painter is given pixels from the middle of the picture."""
    def pixel(x: int, y: int) -> int:
        color = painter(x + 0.5 - width / 2, y + 0.5 - height / 2)
        return int.from_bytes(bytes(min(max(round(c), 0), 255) for c in color), "big")

    return Canvas(width, height).fill(pixel)


def clouds(seed: int, octaves: int) -> Callable[[float, float], float]:
    """Values around 0, with a large feature about every unit."""
    noise = Noise(seed, (64, 64), (1, 1))
    return lambda x, y: sum((noise(x * 2.1 ** i + 7 * i, y * 2.1 ** i) - 0.5) * 0.6 ** i
                            for i in range(octaves))


def globe(surface: Painter, radius: float, tilt: float = 0, squash: float = 1) -> Painter:
    """Wraps a painter of longitude and latitude, in radians, around a sunlit ball."""
    def painter(x: float, y: float) -> Color:
        u, v = turned(x / radius, y / radius, tilt)
        v /= squash
        cover = (1 - math.hypot(u, v)) * radius + 0.5
        if cover <= 0:
            return NOTHING
        z = math.sqrt(max(1 - u * u - v * v, 0))
        day = clamp((x * SUN[0] + y * SUN[1]) / radius + z * SUN[2])
        latitude = math.asin(min(max(v * 0.97 - z * 0.24, -1), 1))
        return lit(surface(math.atan2(u, z * 0.97 + v * 0.24), latitude),
                   0.07 + day ** 0.8, cover)

    return painter


def turned(x: float, y: float, angle: float) -> Point:
    return x * math.cos(angle) - y * math.sin(angle), x * math.sin(angle) + y * math.cos(angle)


def moon() -> Painter:
    land, random = clouds(4, 5), Random(2)
    craters = [(random.uniform(-1.4, 1.4), random.uniform(-1.2, 1.1),
                0.025 + 0.11 * random.random() ** 4) for _ in range(70)]

    def surface(x: float, y: float) -> Color:
        x *= math.cos(y)  # keeps craters round near the poles
        height = land(x * 1.7, y * 1.7)
        light = 1 + 0.25 * height
        for cx, cy, radius in craters:
            if abs(x - cx) < 1.3 * radius and abs(y - cy) < 1.3 * radius:
                out = math.hypot(x - cx, y - cy) / radius
                slope = (x - cx + 0.6 * (y - cy)) / radius
                light += 0.24 * slope * (out * out if out < 1 else -clamp((1.3 - out) / 0.3))
        return lit(mix(rgb(0x858b9c), rgb(0xd6d5d2), 0.75 + height * 4), light)

    return globe(surface, 148)


def mars() -> Painter:
    land = clouds(11, 5)

    def surface(x: float, y: float) -> Color:
        height = land(x * 1.6, y * 2.4)
        rust = gradient((0x5a3a34, 0x82452f, 0xc8622f, 0xdc8248, 0xeaa468), 0.55 + height * 0.85)
        return mix(rust, rgb(0xfff6ee), (-y - 1.17 + height * 0.2) * 16)

    return globe(surface, 148, -0.3)


def jupiter() -> Painter:
    storms = clouds(5, 4)
    belts = (0x7d7468, 0x8f8070, 0xa8937a, 0xd9c6a6, 0xa87c58, 0xf2e6cf, 0xb06a42, 0xc08458,
             0xf6e8cc, 0xe8cfa4, 0xb4704a, 0xf0e4ce, 0xb08c68, 0xd4c0a2, 0x9c8a74, 0x7d7468)

    def surface(x: float, y: float) -> Color:
        swirl = storms(x * 4, y * 11)
        spot = math.hypot((x + 0.3) / 0.24, (y - 0.36) / 0.13) + swirl * 0.12
        color = gradient(belts, 0.54 + y * 0.46 + swirl * 0.04)
        color = mix(color, rgb(0xf6e8d2), (1.3 - spot) * 5)
        return mix(color, gradient((0xb8482c, 0xdc7a4c, 0xc85c38), spot), (1 - spot) * 9)

    return globe(surface, 148, 0.08, 0.935)


def saturn() -> Painter:
    radius, tilt, opening, grain = 90, 0.4, 0.3, clouds(8, 3)
    ball = globe(lambda x, y: mix(rgb(0xbf9c62), rgb(0xf8e6b6), 0.65 + grain(0, y * 6) * 0.8),
                 radius, tilt, 0.9)

    def painter(x: float, y: float) -> Color:
        u, v = turned(x / radius, y / radius, tilt)
        out, depth = math.hypot(u, v / opening), v / opening
        # The faint inner ring, the bright one, the Cassini Division and the outer ring.
        density = sum(weight * clamp(min(out - inner, outer - out) * 35 + 0.5) for inner, outer,
                      weight in ((1.24, 1.53, 0.3), (1.53, 1.95, 0.95), (2.03, 2.27, 0.72)))
        along, across = turned(u, depth, 0.75)
        shadow = clamp((0.95 - abs(across)) * 12) * (along > 0)
        ring = lit(mix(rgb(0xa8906a), rgb(0xf4e4c0), 0.6 + grain(out * 9, 3)),
                   1 - 0.85 * shadow, density)
        return over(ring, ball(x, y)) if v > 0 else over(ball(x, y), ring)

    return painter


def sky() -> Canvas:
    dust, random = clouds(3, 3), Random(6)
    stars: dict[tuple[int, int], float] = {}
    for _ in range(700):
        left, top, power = random.randrange(800), random.randrange(480), random.random() ** 7
        for dx, dy in ((dx, dy) for dx in range(-2, 3) for dy in range(-2, 3)):
            stars[left + dx, top + dy] = (0.14 + power) * math.exp(-1.5 * (dx * dx + dy * dy))

    def painter(x: float, y: float) -> Color:
        color = gradient((0x05071a, 0x0a1030, 0x161c4a), y / 480 + 0.5)
        band = math.exp(-((y + x * 0.7 + 90) / 150) ** 2)
        if band > 0.01:
            color = mix(color, rgb(0x5a4c9c), band * (0.26 + 0.24 * dust(x / 90, y / 90)))
        # Fewer stars on the right, where the pages have their words.
        star = stars.get((int(x + 400), int(y + 240)), 0) * (1 - 0.6 * clamp(x / 60))
        return mix(color, rgb(0xe8eeff), star)

    return paint(800, 480, painter)


def horizon() -> Painter:
    """An observatory on a hill, against the last of the daylight."""
    hills = clouds(9, 3)
    ridges = [(52 + 30 * hills(x / 130, 0), 88 - 42 * math.exp(-((x - 130) / 170) ** 2)
               + 5 * hills(x / 70, 5)) for x in range(800)]

    def painter(x: float, y: float) -> Color:
        far, near = ridges[int(x + 400)]
        dusk = clamp((y + 110) / 180)
        color = lit(gradient((0x302878, 0x70409a, 0xf0906c), dusk), 1, dusk ** 2.2)
        color = over(rgb(0x1c1844, clamp(y - far)), color)
        dome = 46 - math.hypot(x + 270, min(y - 16, 0))
        building = max(dome, min(51 - abs(x + 270), y - 16))
        color = over(rgb(0x07081a, clamp(max(y - near, building))), color)
        slit = min(5 - abs(x + 256 + min(y - 16, 0) ** 2 / 230), dome - 2, 12 - y)
        return over(rgb(0xffd48a, clamp(slit)), color)

    return painter


def plate(width: int, height: int, corner: float, icon: Callable[[float, float], float]) -> Canvas:
    """A button. `icon` gives the distance to its sign."""
    def painter(x: float, y: float) -> Color:
        inside = corner - math.hypot(max(abs(x) - width / 2 + corner, 0),
                                     max(abs(y) - height / 2 + corner, 0))
        face = mix(rgb(0x2a3474, 0.85), rgb(0x141a44, 0.85), y / height + 0.5)
        color = mix(mix(rgb(0x6674c8), face, inside - 1.5), rgb(0xffffff), 0.5 - icon(x, y))
        return lit(color, 1, inside + 0.5)

    return paint(width, height, painter)


def chevron(x: float, y: float) -> float:
    along, across = turned(x - 7, abs(y), -0.75 * math.pi)
    return math.hypot(along - min(max(along, 0), 17), across) - 2.5


def four_dots(x: float, y: float) -> float:
    return math.hypot(abs(x) - 8, abs(y) - 8) - 5


def main() -> None:
    pictures = {
        "sky": sky(), "horizon": paint(800, 220, horizon()),
        "moon": paint(300, 300, moon()), "mars": paint(300, 300, mars()),
        "jupiter": paint(300, 300, jupiter()), "saturn": paint(390, 300, saturn()),
        "card": plate(172, 264, 18, lambda x, y: 1),
        "next": plate(68, 68, 34, chevron), "menu": plate(68, 68, 34, four_dots),
    }
    for name, picture in pictures.items():
        (FOLDER / f"{name}.png").write_bytes(picture.png())


if __name__ == "__main__":
    main()
