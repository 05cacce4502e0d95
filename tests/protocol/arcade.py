"""Reads the showcase's lettering off a picture, as a player would."""

import re

import numpy as np
from PIL import Image

import harness

SHOWCASE = harness.SOURCE / "data/showcase"
WHITE, GOLD, CYAN = (255, 255, 255), (255, 216, 72), (104, 232, 255)


def lettering(text, font):
    """The text as height x width x RGBA, set from the font's own files."""
    glyphs = {}
    for line in (SHOWCASE / f"art/{font}.fnt").read_text().splitlines():
        if line.startswith("char "):
            glyph = {key: int(value) for key, value in re.findall(r"(\w+)=(-?\d+)", line)}
            glyphs[chr(glyph["id"])] = glyph
    page = Image.open(SHOWCASE / f"art/{font}.png").convert("RGBA")
    line, pen = Image.new("RGBA", (400, 40)), 8
    for glyph in map(glyphs.get, text):
        box = glyph["x"], glyph["y"], glyph["x"] + glyph["width"], glyph["y"] + glyph["height"]
        line.alpha_composite(page.crop(box), (pen + glyph["xoffset"], 8 + glyph["yoffset"]))
        pen += glyph["xadvance"]
    return np.array(line.crop(line.getbbox()))


def says(picture, text, color=WHITE, font="font"):
    """Whether each opaque pixel of the text is somewhere in the picture, to within RGB565."""
    wanted = lettering(text, font)
    room = np.subtract(picture.shape[:2], wanted.shape[:2]) + 1
    rows, columns = np.indices(room).reshape(2, -1)
    for y, x in np.argwhere(wanted[..., 3] == 255):
        ink = wanted[y, x, :3] * np.divide(color, 255)
        fits = np.abs(picture[rows + y, columns + x] - ink).max(axis=1) <= 9
        rows, columns = rows[fits], columns[fits]
        if not rows.size:
            return False
    return True
