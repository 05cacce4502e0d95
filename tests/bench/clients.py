"""The command's screenshots against Pillow, and what reads add to a frame in Python."""

import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from bench import at_most, milliseconds, running_daemon
from command import COMMAND
from harness import SOURCE, noise, write_png

import scanstage

COIN = str(SOURCE / "data/art/coin.png")


def best_of(jobs, rounds):
    """The least wall time of each in ms, taking them in turn."""
    return map(min, zip(*([milliseconds(job) for job in jobs] for _ in range(rounds))))


def screenshots(daemon):
    def enlarged(name, size, how):
        return np.array(Image.open(SOURCE / name).convert("RGB").resize(size, how))

    met = []
    with tempfile.TemporaryDirectory() as folder:
        for name, pixels in [
            ("pixel art", enlarged("docs/images/showcase.png", (1920, 1080), Image.NEAREST)),
            ("a smooth picture",
             enlarged("data/examples/kiosk/art/mars.png", (1920, 1080), Image.BICUBIC)),
            ("noise", noise(1920, 1080)),
        ]:
            shown, shot = Path(folder, f"{name}.png"), Path(folder, "shot.png")
            write_png(shown, pixels)
            daemon.call("show", image=os.fspath(shown))
            picture = Image.fromarray(daemon.screenshot())
            met.append(at_most(f"screenshot of {name} over Pillow", *best_of([
                lambda: subprocess.run(
                    [COMMAND, "--socket", daemon.socket_path, "screenshot", shot], check=True),
                lambda: picture.save(io.BytesIO(), "PNG", compress_level=1)], rounds=8), 1))
    return all(met)


def python_reads(daemon):
    """The stage is hidden, so that drawing it adds to neither time."""
    with scanstage.connect(daemon.socket_path) as display:
        with display.batch:
            stage = display.stage("many")
            sprites = [stage.sprite(image=COIN) for _ in range(500)]
        frames = display.frames()

        def move():
            for each in sprites:
                each.x += 1

        def move_visible():
            for each in sprites:
                if each.visible:
                    each.x += 1

        def frame_of(turn):
            for _ in range(2):  # until what it reads is prefetched
                turn()
                next(frames)
            return min(best_of([lambda: (turn(), next(frames))], rounds=5))

        figures = [(frame_of(move_visible), frame_of(move)) for _ in range(20)]
        frames.close()
    return at_most("Python, 500 sprites, with `if` over without", *map(min, zip(*figures)), 1.5)


def run(benchmark, *flags):
    with running_daemon(*flags) as daemon:
        return benchmark(daemon)


if __name__ == "__main__":
    sys.exit(not all([run(screenshots, "--mode", "1920x1080"), run(python_reads)]))
