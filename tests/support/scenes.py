"""Ordinary moving scenes, for measuring what a frame costs."""

import numpy as np

from harness import SOURCE, write_png
from nodes import sprite

ART = SOURCE / "data/art"
HOUR = 3600e3
# A picture, its top, and how fast it scrolls.
LAYERS = [("sky", 0, 0.1), ("mountains", 92, 0.25), ("city", 112, 0.5), ("hills", 166, 0.75),
          ("ground", 200, 1)]


def show_scroller(daemon, path="scroller", **properties):
    """A 320x240 stage of five layers, twenty coins and a line of text, at two pixels a frame."""
    layers = [sprite(ART / f"{name}.png", 0, top, repeat="x", parallax=[pace, 1])
              for name, top, pace in LAYERS]
    coins = [sprite(ART / "coin.png", 16 * i, 60 + i * 37 % 90, floating=True) for i in range(20)]
    score = {"type": "text", "text": "SCORE 0012000", "x": 8, "y": 8, "floating": True}
    daemon.show_stage(*layers, *coins, score, path=path, width=320, height=240, **properties)
    daemon.call("animate", path=f"{path}/camera", to={"x": HOUR / 8}, ms=HOUR)


def photograph(width, height):
    """Slow ramps, which band unless they are dithered."""
    y, x = np.mgrid[:height, :width]
    waves = [np.sin(x / 310 + phase) * np.cos(y / 270 - phase) for phase in (0, 1, 2.5)]
    return np.dstack(waves) * 110 + 128


def show_panning_photograph(daemon, folder, path="photograph"):
    """Over all of a 1080p screen, dithered, under a line of text."""
    picture = write_png(folder / "photograph.png", photograph(2040, 1148))
    caption = {"type": "text", "text": "The harbour at dawn, from the old lighthouse", "size": 56,
               "x": 80, "y": 940, "floating": True}
    daemon.show_stage(sprite(picture, smooth=True), caption, path=path, dither=True)
    daemon.call("animate", path=f"{path}/n0", to={"x": -120, "y": -68}, ms=8000, yoyo=True,
                repeat=-1)
