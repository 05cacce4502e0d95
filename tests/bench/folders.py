"""The time to a folder's first picture, with 10,000 files in it beside 10."""

import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from bench import at_most, running_daemon

ROUNDS = 21
# The target is for what a camera or a designer saves. A listing takes longer than an icon does.
SIZES = [((4000, 3000), 1.5), ((1920, 1080), 1.5), ((320, 240), None)]


def make_folder(path, count):
    """All are links to one file, in no order."""
    path.mkdir()
    for number in random.Random(1).sample(range(count), count):
        os.link(path.with_name("photo.jpg"), path / f"IMG_{number}.jpg")
    return path


def save_photograph(path, size):
    coarse = np.random.default_rng(1).integers(0, 256, (size[1] // 8, size[0] // 8, 3), np.uint8)
    Image.fromarray(coarse).resize(size, Image.BICUBIC).save(path, quality=90)


def first_picture_ms(daemon, folder, shuffle):
    daemon.call("show", text="", wait=True)
    os.utime(folder.with_name("photo.jpg"))  # so that no cache has it
    time.sleep(0.05)
    start = time.perf_counter()
    daemon.call("playlist", folder=folder, shuffle=shuffle)
    daemon.call("step", ms=0)
    return (time.perf_counter() - start) * 1000


def compare(daemon, root):
    (root / "photo.jpg").touch()
    folders = make_folder(root / "many", 10_000), make_folder(root / "few", 10)
    for size, target in SIZES:
        save_photograph(root / "photo.jpg", size)
        for shuffle in False, True:
            times = [[first_picture_ms(daemon, folder, shuffle) for folder in folders]
                     for _ in range(ROUNDS)]
            many, few = map(statistics.median, zip(*times))
            what = f"10,000 files over 10, {size[0]}x{size[1]}" + ", shuffled" * shuffle
            if target:
                yield at_most(what, many, few, target)
            else:
                print(f"      {what:48} {many / few:6.2f}  ({many:.4g} / {few:.4g} ms)")


def main():
    with running_daemon("--mode", "1920x1080") as daemon:
        with tempfile.TemporaryDirectory() as root:
            return all(list(compare(daemon, Path(root))))


if __name__ == "__main__":
    sys.exit(not main())
