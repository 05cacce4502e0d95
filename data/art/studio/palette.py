"""The one palette, as ramps from dark to light. A colour is 0xRRGGBBAA."""

Ramp = list[int]


def _ramp(colors: str) -> Ramp:
    return [int(color + "ff", 16) for color in colors.split()]


CLEAR = 0
DUSK = _ramp("140c2e 1f1447 2d1b5e 432371 632b80 8c3585 b94382 e05a78 f57d6b ffa566 ffcb70 ffe98a"
             " fff8e0")
TEAL = _ramp("12304f 17506b 1f7f8c 2fb8b0 7be8d4 d8fff2")
STEEL = _ramp("2c2a5c 4d5087 7c82b5 b4bbe0 e4e9ff ffffff")
LEAF = _ramp("12283a 1b4545 276a4d 45924f 86bd5a cde27a")
EARTH = _ramp("2a1736 47263f 6e3c48 9c5c4e c9895c e8bb80")
RED = _ramp("6b1a4a b02450 f03e52 ff8a70")
INK = DUSK[0]
WHITE = STEEL[-1]

_BAYER = ((0, 8, 2, 10), (12, 4, 14, 6), (3, 11, 1, 9), (15, 7, 13, 5))


def shade(ramp: Ramp, level: float, x: int, y: int, dither: float = 0.5) -> int:
    """The colour `level` (0 to 1) of the way up a ramp. `dither` is the share of a band mixed."""
    threshold = ((_BAYER[y % 4][x % 4] + 0.5) / 16 - 0.5) * dither
    return ramp[min(max(round(level * (len(ramp) - 1) + threshold), 0), len(ramp) - 1)]
