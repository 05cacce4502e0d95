"""What our clients add: the command against socat and Pillow, and Python's reads."""

import io
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from bench import at_most
from command import COMMAND
from harness import SOURCE, Daemon, noise, write_png
from nodes import sprite

import scanstage

COIN = str(SOURCE / "data/art/coin.png")


def best_of(jobs, rounds):
    """The least wall time of each in ms, taking them in turn."""
    def milliseconds(job):
        start = time.perf_counter()
        job()
        return (time.perf_counter() - start) * 1000

    return map(min, zip(*([milliseconds(job) for job in jobs] for _ in range(rounds))))


def program(*words, stdin=b""):
    return lambda: subprocess.run(words, input=stdin, stdout=subprocess.PIPE, check=True)


def command(daemon, *words):
    return program(COMMAND, "--socket", daemon.socket_path, *words)


def commands(daemon):
    daemon.call("add", path="s", type="stage", children=[{"name": "a", **sprite(COIN, 0, 0)}])
    daemon.call("add", path="t", type="stage")
    met = []
    for line, params in [
        ("set s/a x=1 y=2 alpha=1", {"path": "s/a", "x": 1, "y": 2, "alpha": 1}),
        ("get s/a", {"path": "s/a"}),
        ("show t", {"stage": "t"}),
    ]:
        words = line.split()
        request = json.dumps({"id": 1, "method": words[0], "params": params}).encode() + b"\n"
        socat = program("socat", "-", f"UNIX-CONNECT:{daemon.socket_path}", stdin=request)
        met.append(at_most(f"scanstage {words[0]} over socat",
                           *best_of([command(daemon, *words), socat], rounds=100), 1.3))
    return all(met)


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
                command(daemon, "screenshot", shot),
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
    daemon = Daemon(*flags)
    try:
        return benchmark(daemon)
    finally:
        daemon.finish()


if __name__ == "__main__":
    sys.exit(not all([run(commands), run(screenshots, "--mode", "1920x1080"), run(python_reads)]))
