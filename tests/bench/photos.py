"""What a 12 MP photograph costs: the time to show it, and an animation's frames meanwhile."""

import itertools
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from PIL import Image

from bench import at_most, running_daemon
from gaps import longest_gap, report
from harness import Daemon, noise, write_png
from photographs import write_photo

SHOWS, ROUNDS = 15, 3
dates = itertools.count(1)


def uncached(path: str) -> str:
    os.utime(path, (0, next(dates)))
    return path


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def draft(path: str, size: tuple[int, int]) -> None:
    with Image.open(path) as picture:
        picture.draft("RGB", size)
        picture.load()


def show(daemon: Daemon, path: str, size: tuple[int, int]) -> Iterator[bool]:
    """The reply comes ahead of the frame, which the screenshot then waits for."""
    ours, theirs = [], []
    for _ in range(SHOWS):
        ours.append(milliseconds(lambda: daemon.call("show", image=uncached(path))))
        daemon.call("screenshot", encoding="raw")
        theirs.append(milliseconds(lambda: draft(path, size)))
    yield at_most(f"show over Pillow's draft, {size[0]}x{size[1]}", min(ours), min(theirs), 1.2)


def add(daemon: Daemon, path: str, **properties: object) -> None:
    daemon.call("add", path="s/photo", type="sprite", image=uncached(path), **properties)


def zoom(daemon: Daemon, path: str) -> None:
    add(daemon, path, width=100)
    daemon.call("animate", path="s/photo", to={"scale": 30}, ms=500)
    time.sleep(0.5)


JOBS: dict[str, Callable[[Daemon, str], None]] = {
    "a 12 MP sprite, 320 wide": lambda daemon, path: add(daemon, path, width=320),
    "the same, at its own size": add,
    "the same, growing 30 times": zoom,
    "4 MP of pixel art": lambda daemon, path: add(daemon, path + ".png", width=320),
}


def gaps(daemon: Daemon, path: str, size: tuple[int, int]) -> Iterator[bool]:
    daemon.call("subscribe", events=["frame"])
    for name, job in JOBS.items():
        yield report(name, [longest_gap(daemon, lambda: job(daemon, path)) for _ in range(ROUNDS)])


def first_gap(path: str) -> float:
    """With no shader that an earlier picture, or an earlier daemon, had compiled."""
    with running_daemon("--format", "rgb565", "--clock", "real",
                        env={"MESA_SHADER_CACHE_DISABLE": "true"}) as daemon:
        daemon.call("subscribe", events=["frame"])
        return longest_gap(daemon, lambda: add(daemon, path))


def measure(path: str) -> Iterator[bool]:
    write_png(path + ".png", noise(32, 32).repeat(63, axis=0).repeat(63, axis=1))
    for job, size in (show, (1920, 1080)), (show, (320, 240)), (gaps, (320, 240)):
        with running_daemon("--format", "rgb565", "--clock", "real",
                            "--mode", "{}x{}".format(*size)) as daemon:
            yield from job(daemon, path, size)
    yield report("a daemon's first 12 MP sprite", [first_gap(path) for _ in range(ROUNDS)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(0 if all(list(measure(write_photo(Path(folder, "photo.jpg"))))) else 1)
