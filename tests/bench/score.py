"""What it costs to lay out scores that change in every frame, beside only drawing them again."""

import itertools
import sys

from bench import at_most, milliseconds_each, running_daemon
from harness import Daemon
from texts import text

ROUNDS = 15
FRAMES = 30
SCORES = 40  # so that the request and the frame's fixed costs do not hide them
TARGET = 1.25


def measure(daemon: Daemon, name: str, **font: str) -> bool:
    counter = itertools.count(1)

    def change() -> None:
        daemon.call("vars", score=next(counter) * 111111 % 1000000)
        daemon.call("step", ms=16)

    def recolour() -> None:
        daemon.call("set", path="s/n0", alpha=1 - next(counter) % 2 / 2)
        daemon.call("step", ms=16)

    daemon.show_stage({"type": "group", "children": [
        {"name": f"t{i}", **text("SCORE {score:06}", x=160 * (i % 2), y=12 * (i // 2), size=10,
                                 width=150, **font)} for i in range(SCORES)]})
    rounds = [[milliseconds_each(daemon, work, FRAMES) for work in (change, recolour)]
              for _ in range(ROUNDS)]
    return at_most(f"changing scores over redrawn ones, {name}", *map(min, zip(*rounds)), TARGET)


if __name__ == "__main__":
    with running_daemon("--format", "rgb565") as daemon:
        sys.exit(0 if all([measure(daemon, "outline"), measure(daemon, "pixel", font="pixel")])
                 else 1)
