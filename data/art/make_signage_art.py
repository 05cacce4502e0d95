#!/usr/bin/python3
"""Renders the signage example's photographs and video. No camera was used, and no place is real."""

import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw  # type: ignore[import]

FOLDER = Path(__file__).resolve().parents[1] / "examples/signage"
WIDTH, HEIGHT = 1080, 1920

Field = NDArray[Any]  # a value for each pixel; light has a last axis of linear RGB
Terrain = Callable[[Field, Field, int], Field]  # heights at x and z, from so many octaves

LATTICE = np.random.default_rng(7).random((257, 257), np.float32) * 2 - 1
LATTICE[256], LATTICE[:, 256] = LATTICE[0], LATTICE[:, 0]
LATTICE[256, 256] = LATTICE[0, 0]


def rgb(code: int) -> Field:
    return (np.array([code >> 16, code >> 8 & 255, code & 255], np.float32) / 255) ** 2.2


def ramp(start: float, end: float, value: Field) -> Field:
    share = np.clip((value - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def mix(start: Field, end: Field, share: Field) -> Field:
    mixed: Field = start + (end - start) * share[..., None]
    return mixed


def gradient(stops: dict[float, int], value: Field) -> Field:
    colors = np.array([rgb(code) for code in stops.values()]) ** (1 / 2.2)
    return np.stack([np.interp(value, list(stops), each).astype(np.float32) ** 2.2
                     for each in colors.T], -1)


def noise(x: Field, y: Field) -> Field:
    left, top = np.floor(x), np.floor(y)
    u, v = ramp(0, 1, x - left), ramp(0, 1, y - top)
    at = (top.astype(np.int32) & 255) * 257 + (left.astype(np.int32) & 255)
    a, b, c, d = (LATTICE.take(at + offset) for offset in (0, 1, 257, 258))
    blend: Field = a + (b - a) * u + (c - a + (a - b - c + d) * u) * v
    return blend


def twist(x: Field, y: Field) -> tuple[Field, Field]:
    """The next octave's coordinates, turned so that the lattice does not show."""
    return 1.6 * x - 1.2 * y + 17, 1.2 * x + 1.6 * y + 5


def clouds(x: Field, y: Field, octaves: int, roughness: float = 0.5) -> Field:
    total = noise(x, y)
    for octave in range(1, octaves):
        x, y = twist(x, y)
        total += noise(x, y) * roughness ** octave
    return total


def ridges(x: Field, y: Field, octaves: int) -> Field:
    """Crests that grow rougher as they rise."""
    total, weight = x * 0.0, x * 0.0 + 1
    for octave in range(octaves):
        crest = (1 - np.abs(noise(x, y))) ** 2 * weight
        total += crest * 0.49 ** octave
        weight = np.clip(crest * 1.7, 0.35, 1)
        x, y = twist(x, y)
    return total


def grid(width: int = WIDTH, height: int = HEIGHT) -> tuple[Field, Field]:
    """Rightwards from the middle and downwards from the top, in heights of the picture."""
    y, x = np.mgrid[:height, :width].astype(np.float32) / height
    return x - width / height / 2, y


def look_at(terrain: Terrain, eye: float, horizon: float, near: float, far: float,
            size: tuple[int, int] = (WIDTH, HEIGHT)) -> tuple[Field, Field, Field]:
    """Where each pixel's ray meets the ground, as x and z, and how much of it is not sky."""
    u, v = grid(*size)
    depths = np.geomspace(near, far, size[1], dtype=np.float32)[:, None]
    rows = horizon - (terrain(u[:1] * depths, depths + 0 * u[:1], 9) - eye) / depths
    skyline = np.minimum.accumulate(rows)
    z = np.stack([np.interp(-v[:, 0], -column, depths[:, 0]) for column in skyline.T], 1)
    z = z.astype(np.float32)
    return u * z, z, np.clip((v - skyline[-1]) * size[1] + 0.5, 0, 1)


def survey(terrain: Terrain, x: Field, z: Field, sun: tuple[float, float, float],
           reach: float) -> tuple[Field, Field, Field]:
    """Gives the height, how level the ground is, and how much sun falls on it."""
    step = z * 0.0008
    height = terrain(x, z, 11)
    east, north = ((terrain(x + dx, z + dz, 11) - height) / step
                   for dx, dz in ((step, 0 * step), (0 * step, step)))
    level = 1 / np.sqrt(1 + east * east + north * north)
    light = np.clip((sun[1] - east * sun[0] - north * sun[2]) * level, 0, 1)
    ground, clearance = terrain(x, z, 4), np.ones_like(x)
    for way in np.geomspace(reach / 60, reach, 16).tolist():
        above = ground + sun[1] * way - terrain(x + sun[0] * way, z + sun[2] * way, 4)
        clearance = np.minimum(clearance, above / way)
    return height, level, light * ramp(-0.04, 0.05, clearance)


def sky(stops: dict[float, int], horizon: float, lit: int, shade: int, cover: float) -> Field:
    u, v = grid()
    distance = 1 / (np.maximum(horizon - v, 0) + 0.08)
    x, z = u * distance * 1.3 + 31, distance * 1.5
    x += 0.35 * noise(x + 9, z)
    density = clouds(x, z, 8, 0.56)
    edge = density - clouds(x - 0.06, z + 0.12, 5, 0.56)
    cloud = mix(rgb(shade), rgb(lit), ramp(-0.3, 0.3, edge))
    return mix(gradient(stops, v / horizon), cloud, 0.85 * ramp(cover, cover + 1.1, density))


def reflect(light: Field, shore: float, ripples: float) -> Field:
    """Makes all below the shore a lake."""
    height, width, _ = light.shape
    u, v = grid(width, height)
    down = np.maximum(v - shore, 0)
    distance = 1 / (down + 0.03)
    waves = clouds(u * distance * 7, distance * 45, 3) * ripples * down
    rows = np.clip((shore - down + waves) * height, 0, shore * height - 1).astype(int)
    columns = np.clip(np.arange(width) + waves * height * 0.3, 0, width - 1).astype(int)
    water = mix(light[rows, columns] * 0.8, rgb(0x06303c), 0.12 + 0.7 * ramp(0, 0.5, down))
    return mix(light, water, ramp(0, 0.001, down))


def range_of_peaks(x: Field, z: Field, octaves: int) -> Field:
    bulk = 0.1 + 0.85 * np.exp(-((x - 0.2) / 2.2) ** 2 - ((z - 9) / 2.4) ** 2)
    flanks = 0.3 * ramp(0.2, 2, np.abs(x)) * ramp(8, 5, z)
    return (ridges(x * 0.6 + 40.3, z * 0.6 + 7.7, octaves) * 0.8 + 1) * (bulk + flanks) * 1.25 \
        * ramp(3.9, 6.2, z)


def peaks() -> Field:
    shore = 0.54
    x, z, solid = look_at(range_of_peaks, 0, shore, 4, 14)
    height, level, sun = survey(range_of_peaks, x, z, (-0.9, 0.24, -0.36), 3)
    speckle = clouds(x * 70, z * 30 + height * 60, 3, 0.7)
    ground = mix(rgb(0x5d5a60), rgb(0x8d8076), ramp(-1, 1, clouds(x * 3, height * 16, 5, 0.7)))
    patches = clouds(x * 4, z * 2, 3)
    forest = mix(rgb(0x14301f), rgb(0x6a7c3a), ramp(-0.6, 1.6, 0.6 * speckle + patches))
    ground = mix(ground, forest, ramp(0.5, 0.3, height + speckle / 10 - level / 3 + patches / 5))
    snow = ramp(1.15, 1.3, height * 0.4 + level) * ramp(0.75, 1.1, height + 0.08 * speckle)
    ground = mix(ground, rgb(0xf6f6fa), snow)
    land = ground * (sun[..., None] * rgb(0xffc596) * 1.9
                     + (0.25 + 0.6 * level)[..., None] * rgb(0x8fa9dc))
    land = mix(land, rgb(0xa9b4d2), (0.02 + 0.3 * np.exp(-height * 1.4)) * ramp(3, 9, z))
    above = sky({0: 0x1c4a8c, 0.4: 0x5f90c8, 0.7: 0xd9c6cc, 1: 0xffcf9c}, shore, 0xffdcc0,
                0x9a8fb0, 0.05)
    return reflect(mix(above, land, solid), shore, 0.035)


def sand_sea(x: Field, z: Field, octaves: int) -> Field:
    phase = x * 0.62 + z * 0.3 + 0.5 * noise(x * 0.4 + 3, z * 0.55) + 0.14 * noise(x, z * 1.5 + 9)
    phase -= np.floor(phase)
    rise, fall = (phase / 0.62) ** 1.5, ((1 - phase) / 0.38) ** 1.35
    dune = (rise + fall - np.sqrt((rise - fall) ** 2 + 0.004)) / 2
    height = 0.45 * noise(x * 0.16, z * 0.16)
    height += dune * (0.3 + 0.13 * noise(x * 0.5 + 20, z * 0.5))
    if octaves > 9:
        height += 0.0007 * ramp(7, 1, z) * np.sin(x * 190 + z * 60 + 5 * clouds(x * 9, z * 12, 2))
    return height


def dunes() -> Field:
    horizon = 0.4
    x, z, solid = look_at(sand_sea, 1.5, horizon, 1, 90)
    _, level, sun = survey(sand_sea, x, z, (-0.95, 0.17, 0.27), 2)
    land = rgb(0xe8a468) * (sun[..., None] * rgb(0xffd9a8) * 2
                            + level[..., None] ** 3 * rgb(0x826c9e))
    land = mix(land, rgb(0xf3bc9c), 1 - np.exp(-(z / 42) ** 1.5))
    above = sky({0: 0x23407c, 0.45: 0x7b80b4, 0.8: 0xecaea0, 1: 0xffd8a8}, horizon + 0.02,
                0xffc9a4, 0xa07c9c, 0.15)
    return mix(above, land, solid)


def lagoon() -> Field:
    """From straight above."""
    u, v = grid()
    out = 0.62 - v + 0.42 * u + 0.035 * np.sin(u * 9 + 1) + 0.012 * clouds(u * 7, v * 7, 3)
    grain = clouds(u * 400, v * 400, 2)
    sand = gradient({-0.2: 0xf4e4c6, -0.05: 0xecd5ae, -0.025: 0xcdb48c, 0: 0xc2b08c},
                    out + 0.008 * clouds(u * 11 + 5, v * 11, 3))
    sand *= (1 + 0.04 * grain + 0.05 * clouds(u * 40, v * 70, 4, 0.7))[..., None]
    sea = gradient({0: 0xc4d4b4, 0.06: 0x7fdccb, 0.2: 0x26bdc4, 0.4: 0x0a86ac, 0.72: 0x074272},
                   out + 0.035 * clouds(u * 5, v * 5, 4) * ramp(0, 0.2, out))
    reef = ramp(0.35, 0.75, clouds(u * 9 + 3, v * 9, 7, 0.66)) * ramp(0.14, 0.3, out)
    sea = mix(sea, rgb(0x0a5468), 0.7 * reef)
    x, y = u + 0.006 * noise(u * 60, v * 60), v + 0.006 * noise(u * 60 + 9, v * 60)
    caustics = (1 - np.abs(noise(x * 75, y * 95))) ** 7 + (1 - np.abs(noise(y * 130, x * 110))) ** 7
    sea *= (0.92 + 0.22 * caustics * ramp(0.6, 0.05, out)
            + 0.1 * clouds(u * 60, out * 170, 4, 0.7))[..., None]
    light = mix(sand, sea, ramp(-0.002, 0.004, out))

    lace = ridges(x * 42, y * 42, 5) + 0.15 * grain
    for front, length in ((0, 0.03), (0.07, 0.05)):
        behind = out - front + clouds(u * 12 + 90 * front, v * 12, 6, 0.55) * (0.006 + front / 6)
        foam = lace * 0.55 + 1.15 * np.exp(-np.maximum(behind, 0) / length)
        light *= 1 - 0.25 * (ramp(-0.006, 0, behind) * ramp(0.004, 0, behind))[..., None]
        light = mix(light, rgb(0xfcfefe), ramp(0.85, 1.6, foam) * ramp(0, 0.002, behind))
    return light


def aurora() -> list[Field]:
    """Its last frame leads into its first."""
    size, shore = (540, 960), 0.62
    u, v = grid(*size)

    def hills(x: Field, z: Field, octaves: int) -> Field:
        return 0.42 * range_of_peaks(x * 0.8 + 0.7, z, octaves)

    x, z, solid = look_at(hills, 0, shore, 4, 14, size)
    height, level, moon = survey(hills, x, z, (0.8, 0.4, -0.4), 2)
    land = mix(rgb(0x161c26), rgb(0xc0d4e4), ramp(0.95, 1.1, height * 0.5 + level))
    land *= moon[..., None] * rgb(0x7c94c4) + level[..., None] * rgb(0x346058)
    stars = np.random.default_rng(3).random(u.shape, np.float32) ** 2600
    night = gradient({0: 0x040818, 0.4: 0x0a1c38, 0.62: 0x14404c}, v) + stars[..., None] * 0.7

    frames = []
    for turn in np.linspace(0, 2 * np.pi, 150, endpoint=False).tolist():
        light, along, across = night.copy(), u[:1], u * (1.25 - v / 2)
        for seed, base, slope, strength in ((0, 0.36, -0.36, 0.9), (9, 0.47, 0.14, 0.45)):
            hem = base + slope * along + 0.035 * noise(along * 9 + 0.4 * np.cos(turn),
                                                       0 * along + seed + 0.5 * np.sin(turn))
            rays = 0.7 + 0.3 * clouds(across * 34 + np.sin(turn), 0 * v + seed + np.cos(turn), 3)
            rise = hem - v
            glow = ramp(-0.03, 0.015, rise) * np.exp(-np.abs(rise) / (0.085 * rays + 0.01)) * rays
            light += gradient({0: 0x6cffb0, 0.09: 0x2ce0a8, 0.25: 0xb060f0}, rise) \
                * (glow * strength)[..., None]
        frames.append(reflect(mix(light, land, solid), shore, 0.03))
    return frames


def develop(light: Field) -> Image.Image:
    """Bright parts level off, as on film."""
    return Image.fromarray(((np.tanh(np.maximum(light, 0) * 1.25)) ** (1 / 2.2) * 255 + 0.5)
                           .astype(np.uint8))


def shade() -> Image.Image:
    """A strip to stretch behind white words."""
    strip = np.full((128, 4, 4), (8, 22, 40, 0), np.uint8)
    strip[..., 3] = 200 * ramp(1, 0, np.linspace(0, 1, 128, dtype=np.float32))[:, None]
    return Image.fromarray(strip)


def emblem() -> Image.Image:
    """A sun over water."""
    large = Image.new("RGBA", (448, 448), (255, 200, 120, 0))
    pen = ImageDraw.Draw(large)
    pen.ellipse((8, 8, 440, 440), outline="#ffc878", width=18)
    pen.pieslice((114, 130, 334, 350), 180, 360, "#ffc878")
    for row, half in enumerate((140, 100, 55)):
        pen.rounded_rectangle((224 - half, 264 + 44 * row, 224 + half, 284 + 44 * row), 10, "#fff")
    return large.reduce(4)


def main() -> None:
    for number, paint in enumerate((peaks, lagoon, dunes), 1):
        develop(paint()).save(FOLDER / f"photos/{number}-{paint.__name__}.jpg", quality=80,
                              optimize=True)
    for draw in (shade, emblem):
        draw().save(FOLDER / f"art/{draw.__name__}.png", optimize=True)
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgb24", "-s",
                    "540x960", "-r", "25", "-i", "-", "-pix_fmt", "yuv420p", "-crf", "23",
                    "-colorspace", "smpte170m", "-bitexact", FOLDER / "photos/4-aurora.mp4"],
                   input=b"".join(develop(frame).tobytes() for frame in aurora()), check=True)


if __name__ == "__main__":
    main()
