"""The longest gap between the frames of an animation, while long texts are laid out."""

import itertools
import sys
from collections.abc import Callable, Iterator

from bench import at_most
from harness import Daemon
from nodes import rect
from texts import kanji, text

FRAME_MS = 1000 / 60
PROSE = ("The quick brown fox jumps over the lazy dog. " * 92)[:4096]
ROUNDS = 3


def many_shrunk(daemon: Daemon, size: int, first: int) -> None:
    """The texts from `first` on are in view."""
    daemon.call("add", path="s/text", type="group", children=[
        {"name": f"t{i}", **text(PROSE, y=120 * (i - first), width=320, height=120, size=size,
                                 shrink=True)} for i in range(200)])


def add(daemon: Daemon, **properties: object) -> None:
    daemon.call("add", path="s/text", **text(kanji(1350), **properties))


def ticker(daemon: Daemon, size: int) -> None:
    daemon.call("add", path="s/text", **text("{news}", size=size))
    daemon.call("vars", news=kanji(1350))
    daemon.call("get", path="s/text")


def arrive(daemon: Daemon, size: int) -> None:
    daemon.call("add", path="next", type="stage",
                children=[{"name": "text", **text(kanji(1350), size=size, width=320)}])
    daemon.call("show", stage="next", transition={"type": "crossfade", "ms": 600}, wait=True)


# Each round has a size of its own, so that no glyph is in the cache.
JOBS: dict[str, Callable[[Daemon, int], None]] = {
    "200 shrunk texts of 4 KB": lambda daemon, n: many_shrunk(daemon, 48 + n, 0),
    "the same, the last in view": lambda daemon, n: many_shrunk(daemon, 48 + n, 198),
    "1,350 kanji at size 48": lambda daemon, n: add(daemon, size=48 + n, width=320),
    "the same, shrunk": lambda daemon, n: add(daemon, size=99, width=1500 + 200 * n, height=1500,
                                              shrink=True),
    "the same, in a crossfade": lambda daemon, n: arrive(daemon, 52 + n),
    "a ticker's vars and get": lambda daemon, n: ticker(daemon, 20 + n),
}


def longest_gap(daemon: Daemon, job: Callable[[], None]) -> float:
    daemon.show_stage(rect(0, 0, 9, 9))
    daemon.call("animate", path="s/n0", to={"x": 300}, ms=2000, repeat=-1)
    daemon.screenshot()
    daemon.take_events()
    times = [daemon.next_event()["params"]["time"]]
    job()
    daemon.call("screenshot")
    times += [event["params"]["time"] for event in daemon.take_events()]
    return float(max(after - before for before, after in itertools.pairwise(times)))


def measure(daemon: Daemon) -> Iterator[bool]:
    daemon.call("subscribe", events=["frame"])
    for name, job in JOBS.items():
        gap = min(longest_gap(daemon, lambda: job(daemon, n)) for n in range(ROUNDS))
        yield at_most(f"gap over a frame, {name}", round(gap / FRAME_MS) * FRAME_MS, FRAME_MS, 2)


if __name__ == "__main__":
    running = Daemon("--format", "rgb565", "--clock", "real")
    try:
        sys.exit(0 if all(list(measure(running))) else 1)
    finally:
        running.finish()
