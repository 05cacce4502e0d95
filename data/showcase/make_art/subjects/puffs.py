"""Clouds, smoke and fire: heaps of lit balls."""

from collections.abc import Iterable

import numpy as np

from .canvas import Array, blank, grid, noise, paint, ramp, rgba, stroke

CLOUD = ramp("7890d8 90b0e8 b0d0f8 d8e8f8 f0f8ff ffffff")
SMOKE = ramp("707898 98a0b8 c0c8d8 e8e8f0 ffffff")
FIRE = ramp("201828 382838 584048 882830 c83020 f06018 ff9820 ffd040 fff8a0 ffffff")
EXPLOSION_FRAMES, SMOKE_FRAMES = 12, 6


def heap(width: int, height: int, balls: Iterable[tuple[float, float, float, float]],
         seed: int) -> tuple[Array, Array]:
    """The mask of balls given as x, y, nearness and radius, and how much light each pixel gets."""
    x, y = grid(width, height)
    x = x + (noise(width, height, (width // 4, height // 4), seed) - 0.5) * 2
    y = y + (noise(width, height, (width // 4, height // 4), seed + 1) - 0.5) * 2
    front, light = np.full(x.shape, -np.inf), np.zeros(x.shape)
    for left, top, nearness, radius in balls:
        u, v = (x - left) / radius, (y - top) / radius
        w = np.sqrt((1 - u * u - v * v).clip(0))
        hit = (w > 0) & (nearness + w * radius > front)
        front[hit] = (nearness + w * radius)[hit]
        light[hit] = (0.35 - u * 0.25 - v * 0.42 + w * 0.4)[hit]
    return front > -np.inf, light


def cloud(width: int, height: int, seed: int, colors: Array = CLOUD) -> Array:
    random = np.random.RandomState(seed)
    balls = []
    for _ in range(width // 2):
        across = random.uniform(-1, 1)
        room = (1 - abs(across)**1.3) * (0.85 + 0.15 * np.sin(across * 7 + seed))
        radius = height * (0.07 + room * random.uniform(0.05, 0.17))
        rise = random.rand() * room * (height * 0.82 - radius - 2)
        balls.append((width / 2 + across * width * 0.43, height * 0.8 - rise, -rise * 0.4, radius))
    mask, light = heap(width, height, balls, seed)
    y = grid(width, height)[1] / height
    picture = blank(width, height)
    base = 0.87 + noise(width, height, (6, 1), seed) * 0.12
    paint(picture, mask & (y < base), colors, light * 0.85 + 0.36 - y**2 * 0.72, 0.4)
    return picture


def smoke(frame: int) -> Array:
    age = frame / (SMOKE_FRAMES - 1)
    random = np.random.RandomState(3)
    reach, size = 3 + age * 7, float(np.interp(age, (0, 0.4, 1), (4.5, 7, 2.6)))
    balls = [(16 + np.cos(i * 2.4) * out, 16 + np.sin(i * 2.4) * out, -i / 2,
              size * random.uniform(0.7, 1.1))
             for i, out in enumerate(np.linspace(0, 1, 9)**0.5 * reach)]
    mask, light = heap(32, 32, balls, 5)
    picture = blank(32, 32)
    paint(picture, mask, SMOKE, light + 0.1 - age * 0.2, 0.4)
    return picture


def explosion(frame: int) -> Array:
    age = frame / (EXPLOSION_FRAMES - 1)
    random = np.random.RandomState(11)
    reach = 4 + 19 * (1 - (1 - age)**3)
    size = np.interp(age, (0, 0.2, 0.55, 0.8, 1), (7, 10.5, 10, 6.5, 2.4))
    balls = []
    for i in range(30):
        out = (i / 30)**0.5 * random.uniform(0.68, 1.08)
        balls.append((32 + np.cos(i * 2.4) * reach * out,
                      33 + np.sin(i * 2.4) * reach * out * 0.92 - age * 3,
                      -out * 12, size * random.uniform(0.65, 1.15) * (1.1 - out * 0.25)))
    mask, light = heap(64, 64, balls, 7)
    x, y = grid(64, 64)
    out = np.hypot(x - 32, y - 33) / (reach + size)
    heat = 1.24 - age * 0.55 - age**2 * 0.6 - out * 0.62 + (noise(64, 64, (7, 7), 2, 2) - 0.5) * 0.4
    # Where the fire has gone out, what is left is smoke, lit from above.
    value = np.maximum(heat + (light - 0.55) * 0.62, light * 0.32)
    picture = blank(64, 64)
    for _ in range(14 if age < 0.6 else 0):
        angle, far = random.uniform(0, 2 * np.pi), random.uniform(20, 31) * min(1, 0.7 + age * 1.2)
        ends = [(32 + np.cos(angle) * r, 32 + np.sin(angle) * r)
                for r in (far * min(0.95, age * 2.6), far)]
        picture[stroke(64, 64, ends)] = rgba("fff8a0" if age < 0.25 else "ff9820")
    paint(picture, mask, FIRE, value, 0.4)
    return picture
