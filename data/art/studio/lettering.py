"""The title logo, and labels in the daemon's built-in font."""

import re
from pathlib import Path

from .canvas import Canvas, Shape, box, ellipse, grown, moved
from .palette import DUSK, INK, STEEL, TEAL, WHITE, shade

FONT_SOURCE = Path(__file__).parents[3] / "src/draw/pixel_font.c"

# Each letter's strokes, as corners on a grid 16 wide and 24 high.
STROKES = {
    "S": [[(16, 0), (3, 0), (0, 3), (0, 9), (3, 12), (13, 12), (16, 15), (16, 21), (13, 24),
           (0, 24)]],
    "C": [[(16, 0), (4, 0), (0, 4), (0, 20), (4, 24), (16, 24)]],
    "A": [[(0, 24), (0, 5), (5, 0), (11, 0), (16, 5), (16, 24)], [(0, 15), (16, 15)]],
    "N": [[(0, 24), (0, 0), (16, 24), (16, 0)]],
    "T": [[(0, 0), (16, 0)], [(8, 0), (8, 24)]],
    "G": [[(16, 0), (4, 0), (0, 4), (0, 20), (4, 24), (16, 24), (16, 12), (10, 12)]],
    "E": [[(16, 0), (0, 0), (0, 24), (16, 24)], [(0, 12), (11, 12)]],
}


def _letter(letter: str) -> Shape:
    nib = ellipse(3.5, 3.5, 4, 4) & box(0, 0, 7, 7)
    shape: Shape = set()
    for stroke in STROKES[letter]:
        for (x0, y0), (x1, y1) in zip(stroke, stroke[1:]):
            for step in range(25):
                shape |= moved(nib, x0 + (x1 - x0) * step // 24, y0 + (y1 - y0) * step // 24)
    return shape


def logo() -> Canvas:
    """Slanted chrome: the sky above a dark horizon, and the sunset below it."""
    canvas = Canvas(248, 42)
    upright = set().union(*(moved(_letter(letter), 26 * index, 0)
                            for index, letter in enumerate("SCANSTAGE")))
    face = {(x + 3 + (30 - y) // 4, y + 3) for x, y in upright}

    def chrome(x: int, y: int) -> int:
        if y < 19:
            return shade(TEAL[2:], (y - 3) / 13, x, y)
        return DUSK[4] if y == 19 else shade(DUSK[6:12], (y - 20) / 12, x, y)

    for depth in (5, 4, 3, 2):
        canvas.paint(moved(grown(face), depth // 3, depth), DUSK[3 if depth > 3 else 5])
    canvas.paint(grown(face), INK)
    canvas.paint(face, chrome)
    canvas.paint(face - moved(face, 0, 1), lambda x, y: WHITE if y < 19 else DUSK[12])
    return canvas.outline()


def label(text: str) -> Canvas:
    glyphs = dict(re.findall(r"\['(.)'\] = \{(.*)\}", FONT_SOURCE.read_text()))
    face = {(1 + 6 * index + x, 1 + y)
            for index, character in enumerate(text)
            for y, row in enumerate(glyphs[character].split(","))
            for x in range(5) if int(row, 16) & 0x10 >> x}
    canvas = Canvas(6 * len(text) + 1, 10)
    canvas.paint(grown(face | moved(face, 0, 1)), INK)
    canvas.paint(face, lambda x, y: WHITE if y < 5 else STEEL[4])
    return canvas
