"""Indexed floors that repeat both ways. Entries 0 to 15 hold still, and two eights above cycle."""

import numpy as np
from PIL import Image  # type: ignore[import]

from .canvas import Array, blend, grid, noise, ramp, steps

SIZE = 256
FIRST_CYCLE, SECOND_CYCLE = 16, 24


def _indexed(indices: Array, *ramps: Array) -> Image.Image:
    image = Image.fromarray(indices.astype(np.uint8), "P")
    image.putpalette(np.concatenate(ramps)[:, :3].tobytes())
    return image


def _field(across: int, down: int, seed: int, octaves: int = 1) -> Array:
    return noise(SIZE, SIZE, (across, down), seed, octaves)


def ocean() -> Image.Image:
    y = grid(SIZE, SIZE)[1]
    depth = _field(3, 3, 1, 3)
    swell = (y / 32 + _field(5, 4, 2, 3) * 2.2) % 1
    chop = _field(16, 32, 3, 2)
    indices = steps(depth * 0.75 + swell**2 * 0.3 + chop * 0.3 - 0.2, 16, 0.5)
    crest = (swell > 0.8) & (_field(9, 10, 4, 2) + (swell - 0.9) > 0.53)
    indices[crest] = (FIRST_CYCLE + (swell * 24 + _field(6, 6, 5) * 12).astype(int) % 8)[crest]
    glitter = _field(48, 96, 6) * 0.8 + depth * 0.2 > 0.84
    indices[glitter] = (SECOND_CYCLE + (_field(20, 20, 7) * 24).astype(int) % 8)[glitter]
    return _indexed(indices, blend("0c3090 1050b8 1878d0 20a8d8 50d8e0", 16),
                    ramp("38a0e0 58c0e8 98e0f8 e0f8ff ffffff c8f0f8 88d8f0 50b8e8"),
                    ramp("2080d0 2080d0 2888d8 48b0e8 b0e8f8 ffffff 78d0f0 3098e0"))


def canyon() -> Image.Image:
    x, y = grid(SIZE, SIZE)
    turn = y / SIZE * 2 * np.pi
    river = 128 + np.sin(turn) * 17 + np.sin(turn * 2 + 1) * 5
    bank = np.abs(x - river) + _field(16, 16, 1, 2) * 8
    land = _field(4, 5, 2, 4) * ((bank - 10) / 50).clip(0, 1)
    terrace = np.floor(land * 8)
    ledge = terrace - np.roll(terrace, (2, 2), (0, 1))
    ripples = np.sin(turn * 32 + _field(8, 6, 3, 2) * 22)
    indices = steps(0.28 + terrace * 0.085 + ledge * 0.2 + ripples * 0.03, 12, 0.6)
    scrub = _field(40, 40, 4) + ((34 - bank) / 36).clip(0, 0.5) > 0.94
    indices[np.roll(scrub, (1, 2), (0, 1))] = 1
    indices[scrub] = (12 + steps(_field(64, 64, 5), 3))[scrub]
    indices[bank < 20] = 15
    flow = (y / 4 + _field(32, 8, 6) * 9).astype(int) % 8
    indices[bank < 18] = (FIRST_CYCLE + flow)[bank < 18]
    return _indexed(indices, blend("401c48 803048 b85040 e08048 f8b868", 12),
                    ramp("303838 485838 788040 f8d090"),
                    ramp("384898 3850a0 4060b0 5078c0 8898d0 f8c8b0 6880c0 4058a8"))


def city() -> Image.Image:
    x, y = (axis.astype(int) for axis in grid(SIZE, SIZE))
    random = np.random.RandomState(4)
    indices = np.ones((SIZE, SIZE), int)
    for row, column in np.ndindex(16, 16):
        top, left = (cell // 4 * 64 + 14 + cell % 4 * 12 for cell in (row, column))
        roof = indices[top:top + random.randint(9, 12), left:left + random.randint(9, 12)]
        roof[...] = random.randint(2, 5)
        roof[0] = roof[:, 0] = 5
        roof[-2:, 1::2] = random.choice((2, 8, 9, 10))
        if random.rand() < 0.16:
            roof[2:6, 2:8] = random.randint(10, 14)
            roof[3:5, 3:7] = 3
    for along, across in ((x, y), (y, x)):
        lane = across % 64
        indices[lane < 12] = 0
        kerb = ((lane == 0) | (lane == 11)) & (along % 64 >= 12)
        indices[kerb] = np.where(along % 8 < 2, 9, 6)[kerb]
        start = random.randint(8, size=SIZE)[across // 2]
        for lanes, first, way in (((2, 3), FIRST_CYCLE, 1), ((8, 9), SECOND_CYCLE, -1)):
            cars = np.isin(lane, lanes)
            indices[cars] = (first + (along * way // 4 + start) % 8)[cars]
    return _indexed(indices,
                    ramp("181430 080820 141438 1c1c48 282458 383078 784048 000000 "
                         "c08048 ffd878 40c0e8 ff48b0 30e0c0 9060f8 000000 000000"),
                    ramp("201c38 201c38 201c38 282440 484058 908078 f8e0a8 ffffff"),
                    ramp("201430 201430 201430 301430 581838 982038 e83040 ff8070"))
