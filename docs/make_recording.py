#!/usr/bin/env python3
"""Rewrites images/showcase.gif, with `scanstage record`, and images/showcase.png.

Usage: docs/make_recording.py BUILD_FOLDER
"""

import base64
import io
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

from PIL import Image  # type: ignore[import]

from make_gallery import DOCS, running_daemon

sys.path[:0] = [str(DOCS.parent / "data/showcase"), str(DOCS.parent / "src/client/python")]

import scanstage  # noqa: E402
from skylance import autopilot  # noqa: E402
from skylance.actors import Controls  # noqa: E402
from skylance.art import FOLDER, HEIGHT, WIDTH  # noqa: E402
from skylance.mission import Pilot  # noqa: E402
from skylance.scores import Table  # noqa: E402
from skylance.screens import Cabinet, Flight  # noqa: E402

IMAGES = DOCS / "images"
MAX_BYTES = 2_500_000
RATE = 12.5
PAUSE = 0.5  # after each frame, since the recorder does not hold the game back
TITLE_SECONDS, CLIP_SECONDS = 1.44, 2.0
CLIP_STARTS = (2.4, 8.4, 30.5)  # in each world
# Fewer colours, or a moving camera makes the GIF too large.
POSTER = [{"type": "shader",
           "code": "vec4 effect(vec2 uv) { return floor(source(uv) * 8.0 + 0.5) / 8.0; }"}]


class Clip(Flight):
    """The autopilot's flight, from part way through."""

    def __init__(self, cabinet: Cabinet, level: int) -> None:
        super().__init__(cabinet, Pilot(level=level))
        while self.mission.time < CLIP_STARTS[level]:
            self.mission.advance(autopilot.fly(self.mission), 1 / 60)
        self.mission.cues.clear()

    def controls(self, frame: scanstage.Frame) -> Controls:
        return autopilot.fly(self.mission)


def paced(frames: Iterator[scanstage.Frame], seconds: float) -> Iterator[scanstage.Frame]:
    for _ in range(round(seconds * RATE)):
        time.sleep(PAUSE)
        yield next(frames)


def play(display: scanstage.Client) -> Image.Image:
    """Returns a still of each world, side by side."""
    cabinet = Cabinet(display, Table(Path("/nonexistent")), Random(3))
    stills = Image.new("RGB", (WIDTH * len(CLIP_STARTS), HEIGHT))
    frames = display.frames(RATE)
    for _ in paced(frames, TITLE_SECONDS):
        pass
    for level in range(len(CLIP_STARTS)):
        clip = Clip(cabinet, level)
        stage = clip.build()
        stage.set(effects=POSTER)
        stage.show()
        clip.view.update()
        for number, frame in enumerate(paced(frames, CLIP_SECONDS)):
            if number == round(RATE):
                png = base64.b64decode(display.screenshot()["data"])
                stills.paste(Image.open(io.BytesIO(png)), (WIDTH * level, 0))
            assert clip.landscape
            clip.landscape.update(frame.events)
            clip.update(frame)
    for _ in paced(frames, 0.25):
        pass
    return stills


def main() -> None:
    gif, seconds = IMAGES / "showcase.gif", TITLE_SECONDS + CLIP_SECONDS * len(CLIP_STARTS)
    with running_daemon(__doc__, WIDTH, HEIGHT) as daemon:
        with scanstage.connect(daemon.command[-1]) as display:
            display.vars(prompt="PRESS START", credits="CREDITS 1")
            title = display.load(FOLDER / "title.json")
            title.set(effects=POSTER)
            title.show()
            display.step(2000)
            with subprocess.Popen([*daemon.command, "record", gif, "--follow", "--json", "--quiet",
                                   "--rate", str(RATE), "--seconds", str(seconds)],
                                  stdout=subprocess.PIPE) as recorder:
                try:
                    time.sleep(4 * PAUSE)
                    play(display).save(IMAGES / "showcase.png", optimize=True)
                    report = json.loads(recorder.communicate(timeout=30)[0])
                finally:
                    recorder.terminate()
    print(report)
    if report["missed"] or report["bytes"] > MAX_BYTES:
        sys.exit(f"{gif} must miss no picture, and be at most {MAX_BYTES} bytes")


if __name__ == "__main__":
    main()
