"""Refusals are quick and small, and ten times the size costs about ten times as much."""

import contextlib
import re
import resource
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import limits
import tiled
from bench import at_most, cpu_seconds, running_daemon
from harness import Daemon, solid, write_png
from limits import call, many

HEADROOM_MB = 256
# Linear is 10, and quadratic 100. Caches that no longer hold it all account for the rest.
MAX_GROWTH = 25
ROUNDS = 3

Costs = dict[str, float]


@contextlib.contextmanager
def running() -> Iterator[Daemon]:
    with running_daemon() as daemon:
        daemon.show_stage({"type": "text", "text": "warm"})
        daemon.call("step", ms=1)
        limits.clear(daemon)
        yield daemon


def kilobytes(daemon: Daemon, field: str) -> int:
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(re.findall(rf"{field}:\s*(\d+)", status)[0])


def cap_memory(daemon: Daemon) -> None:
    cap = (kilobytes(daemon, "VmData") << 10) + (HEADROOM_MB << 20)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_DATA, (cap, resource.RLIM_INFINITY))


def milliseconds(daemon: Daemon, work: Callable[[], object]) -> float:
    start = cpu_seconds(daemon)
    work()
    return (cpu_seconds(daemon) - start) * 1000


def refusals(folder: Path) -> Iterator[bool]:
    with running() as daemon:
        cap_memory(daemon)
        for name, limit in limits.LIMITS.items():
            line, replies = limit.approach(daemon, folder), []
            cost = milliseconds(daemon, lambda: replies.append(daemon.exchange(line)))
            assert limit.says in replies[0]["error"]["message"]
            yield at_most(f"refusal: {name}", cost, 1000, 1)
            limits.leave(daemon, name)
            limits.clear(daemon)


def floods(folder: Path) -> Iterator[bool]:
    """Ten times more than a frame holds costs no more to draw than just too much."""
    with running() as daemon:
        cap_memory(daemon)
        for name, flood in limits.floods(folder).items():
            children, costs = flood.pop("children"), []
            for times in (1, 10):
                daemon.call("add", path="s", type="stage", **flood)
                for group in range(times):
                    daemon.call("add", path=f"s/g{group}", type="group", children=children)
                costs.append(milliseconds(daemon, lambda: (daemon.call("show", stage="s"),
                                                           daemon.call("step", ms=1))))
            yield at_most(f"a frame with ten times too many {name}", costs[1], costs[0], 3)


def nodes(daemon: Daemon, folder: Path, scale: int) -> Costs:
    count = 4000 * scale
    children = many(count, type="rect", width=2, height=2)
    names = [child["name"] for child in children]
    paths = [f"s/g/{name}" for name in names]
    moves = [call("set", path=path, x=1) for path in paths]
    cue = [{"to": {"y": 9}, "ms": 100}]

    def each(method: str, **params: object) -> None:
        # Or the frames that fall between the requests would count, and their number varies.
        daemon.call("set", path="s/g", visible=False)
        for start in range(0, count, 1000):
            sent = [daemon.send(method, path=path, **params) for path in paths[start:start + 1000]]
            for request in sent:
                daemon.result(request)

    steps: dict[str, Callable[[], object]] = {
        "add": lambda: daemon.show_stage({"name": "g", "type": "group", "children": children}),
        "a frame": lambda: (daemon.call("set", path="s/g/n0", y=1), daemon.call("step", ms=1)),
        "lookup by path": lambda: daemon.call("get_many", paths=paths, properties=["x"]),
        "paths that lead nowhere": lambda: daemon.call(
            "get_many", paths=[path + "x" for path in paths], properties=["x"]),
        "batch": lambda: daemon.call("batch", requests=moves),
        "set_many": lambda: daemon.call("set_many", parent="s/g", names=names, x=[2] * count),
        "rollback": lambda: daemon.refused(
            "batch", requests=[call("remove", path=path) for path in paths + ["s/none"]]),
        "removal, one by one": lambda: each("remove"),
        "animated, added one by one": lambda: each("add", type="rect", animations=cue),
        "removal of the stage": lambda: daemon.call("remove", path="s"),
    }
    return {name: milliseconds(daemon, step) for name, step in steps.items()}


def stages(daemon: Daemon, folder: Path, scale: int) -> Costs:
    def add() -> None:
        for index in range(400 * scale):
            daemon.call("add", path=f"stage{index}", type="stage")

    return {"added one by one": milliseconds(daemon, add)}


def clients(daemon: Daemon, folder: Path, scale: int) -> Costs:
    def serve() -> None:
        others = [daemon.connect() for _ in range(25 * scale)]
        for other in others:
            other.call("subscribe", events=["frame"])
        for x in range(20):
            daemon.call("set", path="s", background=f"#0000{x:02}")
            daemon.call("step", ms=17)
            for other in others:
                other.sync()

    daemon.call("show", stage="s")
    return {"requests and events": milliseconds(daemon, serve)}


def maps(daemon: Daemon, folder: Path, scale: int) -> Costs:
    path = limits.write_map(folder / "map.tmj", 512, 512 * scale, np.ones(512 * 512 * scale))
    return {"load and draw": milliseconds(daemon, lambda: (
        daemon.show_stage(tiled.tilemap(path)), daemon.call("step", ms=1)))}


def texts(daemon: Daemon, folder: Path, scale: int) -> Costs:
    words = many(100, type="text", text="Lorem ipsum dolor s " * 20 * scale, width=300)
    return {"layout and draw": milliseconds(daemon, lambda: (
        daemon.show_stage(*words), daemon.call("step", ms=1)))}


def playlists(daemon: Daemon, folder: Path, scale: int) -> Costs:
    there = write_png(folder / "there.png", solid(4, 4, (255, 0, 0)))
    items = [{"image": [folder / f"missing{i}.png", there]} for i in range(200 * scale)]
    daemon.show_stage(on={"a": call("playlist", items=items)})
    return {"bound, with pictures missing": milliseconds(
        daemon, lambda: daemon.call("inject", button="a"))}


def measure(job: Callable[[Daemon, Path, int], Costs], folder: Path, scale: int) -> Costs:
    with running() as daemon:
        before = kilobytes(daemon, "VmRSS")
        costs = job(daemon, folder, scale)
        # Growth of under a megabyte hides in memory that the daemon had already.
        return {**costs, "peak memory": max(kilobytes(daemon, "VmHWM") - before, 1024)}


def medians(job: Callable[[Daemon, Path, int], Costs], folder: Path, scale: int) -> Costs:
    rounds = [measure(job, folder, scale) for _ in range(ROUNDS)]
    return {name: statistics.median(costs[name] for costs in rounds) for name in rounds[0]}


def growth(folder: Path) -> Iterator[bool]:
    for job in (nodes, stages, clients, maps, texts, playlists):
        usual, large = medians(job, folder, 1), medians(job, folder, 10)
        for name, cost in large.items():
            yield at_most(f"ten times the {job.__name__}: {name}", cost, usual[name], MAX_GROWTH,
                          "kB" if name == "peak memory" else "ms")


def main() -> int:
    parts = [part for part in (refusals, floods, growth) if part.__name__ in sys.argv
             or len(sys.argv) == 1]
    with tempfile.TemporaryDirectory() as folder:
        results = [met for part in parts for met in part(Path(folder))]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
