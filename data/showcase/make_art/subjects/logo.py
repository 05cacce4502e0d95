"""SKYLANCE in chrome, over a lance."""

import numpy as np

from .canvas import Array, blank, blend, grid, grow, outline, paint, polygon, ramp, rgba, shift

WIDTH, HEIGHT, TOP, TALL, SLANT, FINE = 288, 76, 8, 40, 0.3, 4

# Each letter is its advance, and the x and y of the corners of its outline and of any hole.
LETTERS = (
    (33, "6,0 30,0 30,9 10,9 10,15 24,15 30,21 30,34 24,40 -10,40 -2,31 20,31 20,24 6,24 0,18 0,6"),
    (32, "0,0 10,0 10,15 20,0 31,0 18,19 30,40 19,40 10,25 10,40 0,40"),
    (32, "1,0 11,0 11,15 20,15 20,0 30,0 30,17 24,24 20,24 20,40 10,40 10,24 7,24 1,17"),
    (27, "1,0 11,0 11,31 24,31 24,40 1,40"),
    (32, "8,0 29,0 29,40 19,40 19,29 10,29 10,40 0,40 0,8; 13,9 19,9 19,20 10,20 10,12"),
    (34, "0,0 10,0 21,21 21,0 31,0 31,40 21,40 10,19 10,40 0,40"),
    (29, "7,0 26,0 26,9 10,9 10,31 26,31 26,40 7,40 0,33 0,7"),
    (28, "0,0 36,0 28,9 10,9 10,15 24,15 24,24 10,24 10,31 27,31 27,40 0,40"),
)
CHROME = np.concatenate([blend("1838a8 3888e8 90d8f8 ffffff", 20), ramp("301848 481850"),
                         blend("882858 e85030 ffa838 fff0a8", 18)])


def _letters() -> Array:
    mask, left = np.zeros((HEIGHT * FINE, WIDTH * FINE), bool), 15
    for advance, shapes in LETTERS:
        for shape in shapes.split(";"):
            corners = [[int(n) for n in corner.split(",")] for corner in shape.split()]
            mask ^= polygon(WIDTH * FINE, HEIGHT * FINE, [
                ((left + x + (TALL - y) * SLANT) * FINE, (TOP + y) * FINE) for x, y in corners])
        left += advance
    return np.asarray(mask.reshape(HEIGHT, FINE, WIDTH, FINE).mean((1, 3)) > 0.5)


def _lance(picture: Array) -> None:
    x, y = grid(WIDTH, HEIGHT)
    half = np.interp(x, (8, 13, 18, 19, 50, 51, 55, 62, 74, 238, 239, 246, 286),
                     (0, 5, 1.5, 2.5, 2.5, 10.5, 10.5, 6.5, 4.6, 1.6, 2, 5.5, 0.3))
    lance = (np.abs(y - 63) < half) & (x < 285)
    down = (y - 63) / np.maximum(half, 1) / 2 + 0.5
    paint(picture, lance, ramp("a0c0f0 ffffff e0f0f8 90b0e0 5068b0"), down)
    stripes = (x > 74) & (x < 238) & ((x + y * 2) % 30 < 13) | (x > 19) & (x < 50)
    paint(picture, lance & stripes, ramp("f05040 ff9868 f03830 c02030 801038"), down)
    paint(picture, lance & ((x < 19) | (x > 50) & (x < 74)),
          ramp("f8c838 ffffff fff098 f8c838 e09820 a05818 683018"), down)


def logo() -> Array:
    picture = blank(WIDTH, HEIGHT)
    x, y = grid(WIDTH, HEIGHT)
    face = _letters()
    _lance(picture)
    outline(picture, "100828")
    for depth, color in enumerate(("401048", "601048", "881848", "b82848")):
        picture[shift(grow(face), (4 - depth) // 2, 4 - depth)] = rgba(color)
    picture[grow(face)] = rgba("100828")
    down = (y - TOP) / TALL
    horizon = (np.sin(x / 7) + np.sin(x / 17)) * 0.018 * np.sin(down * np.pi)**4
    paint(picture, face, CHROME, down + horizon)
    paint(picture, face & ~shift(face, -1, -1), ramp("3858b8 6878c0 b05058 d88048"), down)
    picture[face & ~(shift(face, 1, 0) & shift(face, 0, 1))] = rgba("f0ffff")
    outline(picture, "100828")
    for left, top, size in ((34, 8, 7), (181, 8, 5), (262, 47, 6)):
        glint = np.abs(x - left - 0.5)**0.6 + np.abs(y - top - 0.5)**0.6 <= size**0.6
        picture[glint] = rgba("ffffff")
    return picture
