"""Plays the showcase, and reads its lettering off a picture, as a player would."""

import re

import numpy as np
import pytest
from PIL import Image

import harness
from skylance import scores
from skylance.game import Game

SHOWCASE = harness.SOURCE / "data/showcase"
FPS = 4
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


class Player:
    """Turns the game's loop by hand, and works the controls over another connection."""

    def __init__(self, daemon, display, scores_file):
        self.daemon = daemon
        self.game = Game(display, scores.Table(scores_file), seed=1)
        self.frames = display.frames(FPS)
        self.wait(1 / FPS)

    def wait(self, seconds):
        for _ in range(round(seconds * FPS)):
            self.game.update(next(self.frames))

    def wait_until(self, condition, seconds):
        for _ in range(seconds * FPS):
            if condition():
                return
            self.wait(1 / FPS)
        pytest.fail(f"it did not happen in {seconds} s")

    def wait_for(self, screen, seconds):
        self.wait_until(lambda: type(self.game.screen) is screen, seconds)
        self.wait(1.75)

    def press(self, *buttons):
        for button in buttons:
            self.daemon.call("inject", button=button)
            self.wait(2 / FPS)

    def reads(self, text, *style, **font):
        return says(self.daemon.screenshot(), text, *style, **font)

    def get(self, path):
        return self.daemon.call("get", path=path)
