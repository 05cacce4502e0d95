"""A small daemon with two stages to run transitions between."""

import numpy as np

from nodes import BLACK, BLUE, WHITE, html, sprite
from oracle import enlarge

WIDTH, HEIGHT = 64, 48
ALL_FORMATS = ["xrgb8888", "rgb565", "rgb332", "indexed8"]
SWEEPS = ["crossfade", "push", "mosaic", "melt", "fizzle", "blinds", "mask"]
KINDS = ["fade", "iris", "wipe", *SWEEPS]

# Each new colour is near just one old one: the one in the reverse place.
OLD_PALETTE = np.array([BLACK, BLUE, WHITE, (255, 0, 0), (0, 255, 0), (255, 255, 0),
                        (255, 0, 255), (0, 255, 255), (128, 128, 128)])
NEW_PALETTE = np.abs(OLD_PALETTE - 24)[::-1]


class TwoStages:
    """Shows the stage "old". `old` and `new` are the pictures that the two stages give, and
    `arriving` is the new one while the old one is still on screen."""

    def __init__(self, start_daemon, png, pixel_format, scale=1, turns=0, scanout="auto"):
        size = (WIDTH * scale, HEIGHT * scale)[::-1 if turns % 2 else 1]
        self.daemon = start_daemon("--format", pixel_format, "--mode", "{}x{}".format(*size),
                                   "--rotate", turns * 90, "--scanout-format", scanout)
        indices = np.random.default_rng(1).integers(len(OLD_PALETTE), size=(2, HEIGHT, WIDTH))
        is_indexed = pixel_format == "indexed8"

        def show(name, palette, picture):
            extra = {"palette": [html(map(int, color)) for color in palette]} if is_indexed else {}
            self.daemon.show_stage(sprite(png(picture)), path=name, width=WIDTH, height=HEIGHT,
                                   **extra)
            return self.daemon.screenshot()

        self.new = show("new", NEW_PALETTE, NEW_PALETTE[indices[1]])
        self.old = show("old", OLD_PALETTE, OLD_PALETTE[indices[0]])
        self.arriving = enlarge(OLD_PALETTE[::-1][indices[1]], scale) if is_indexed else self.new
        greys = np.arange(WIDTH * HEIGHT).reshape(HEIGHT, WIDTH) * 256 // (WIDTH * HEIGHT)
        self._mask = png(np.dstack([greys] * 3))

    def options(self, kind, **options):
        return {"type": kind, "ms": 1000, **({"mask": self._mask} if kind == "mask" else {}),
                **options}

    def step(self, ms):
        self.daemon.call("step", ms=ms)
        return self.daemon.screenshot()

    def frames(self, kind, *times, **options):
        """The frames at `times` of a change from the old stage to the new that takes 1000 ms."""
        self.daemon.call("show", stage="old")
        self.daemon.call("show", stage="new", transition=self.options(kind, **options))
        return [self.step(time - before) for before, time in zip((0, *times), times)]
