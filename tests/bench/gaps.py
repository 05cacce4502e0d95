"""The longest gap between the frames of an animation, beside long texts and large requests."""

import itertools
import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from bench import at_most, running_daemon
from harness import SOURCE, Daemon
from nodes import rect, sprite
from texts import kanji, text

FRAME_MS = 1000 / 60
PROSE = ("The quick brown fox jumps over the lazy dog. " * 92)[:4096]
THAI = "กรุณาหยอดเหรียญเพื่อเริ่มเล่น" * 47
EMOJI = "".join(map(chr, range(0x1f400, 0x1f4fd)))
ROUNDS = 3
NODES = 100000
COIN = str(SOURCE / "data/art/coin.png")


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
    "4 KB of Thai, wrapped": lambda daemon, n: daemon.call(
        "add", path="s/text", **text(THAI, size=26 + n, width=320)),
    "250 emoji": lambda daemon, n: daemon.call(
        "add", path="s/text", **text(EMOJI, size=26 + n, width=320)),
    "a ticker's vars and get": lambda daemon, n: ticker(daemon, 20 + n),
}


def request(method: str, **params: object) -> bytes:
    return json.dumps({"id": 0, "method": method, "params": params}, separators=(",", ":")).encode()


def large_requests(folder: Path) -> dict[str, tuple[list[bytes], bytes]]:
    """What leads up to each, and the request."""
    names = [f"{i:x}" for i in range(NODES)]
    rects = [{"name": name, "type": "rect", "x": 1} for name in names]
    stage = folder / "many.json"
    stage.write_text(json.dumps({"children": [{"name": name, **sprite(COIN)} for name in names]}))
    add = request("add", path="many", type="stage", children=rects)
    moves = [{"method": "set", "params": {"path": "s/n0", "y": i % 99}} for i in range(60000)]
    return {
        "add of 100,000 nodes": ([], add),
        "the same, over as many": ([add], add),
        "the same, refused at the last": (
            [], request("add", path="many", type="stage", children=[*rects, {}])),
        "the same, unseen in view": (
            [], request("add", path="s/many", type="group", visible=False, children=rects)),
        "load of 100,000 sprites": ([], request("load", file=str(stage))),
        "tree of 100,000": ([add], request("tree")),
        "get of 100,000": ([add], request("get", path="many")),
        "get_many of a million values": ([add], request(
            "get_many", paths=[f"many/{name}" for name in names],
            properties="x y z width height alpha rotation visible color anchor".split())),
        "set_many of 800,000 values": ([add], request("set_many", parent="many", **{
            key: [1] * NODES
            for key in "x y z width height alpha rotation scale".split()})),
        "remove of 100,000": ([add], request("remove", path="many")),
        "batch of 60,000 in view": ([], request("batch", requests=moves)),
        "playlist of 10,000": ([], request("playlist", items=[
            {"stage": "s"}, *({"image": str(folder / f"{name}.png")} for name in names[:9999])])),
    }


def send(daemon: Daemon, line: bytes, is_good: bool = True) -> None:
    daemon.write(line + b"\n")
    reply = daemon.reply(0)
    assert ("result" in reply) == is_good, reply


def longest_gap(daemon: Daemon, job: Callable[[], None], **motion: object) -> float:
    daemon.show_stage(rect(0, 0, 9, 9))
    daemon.call("animate", path="s/n0", to={"x": 300}, repeat=-1, **(motion or {"ms": 2000}))
    daemon.screenshot()
    daemon.take_events()
    times = [daemon.next_event()["params"]["time"]]
    job()
    daemon.call("screenshot")
    times += [event["params"]["time"] for event in daemon.take_events()]
    return float(max(after - before for before, after in itertools.pairwise(times)))


def report(name: str, gaps: list[float]) -> bool:
    return at_most(f"gap over a frame, {name}", round(min(gaps) / FRAME_MS) * FRAME_MS, FRAME_MS, 2)


def measure(daemon: Daemon, folder: Path) -> Iterator[bool]:
    daemon.call("subscribe", events=["frame"])
    for name, job in JOBS.items():
        yield report(name, [longest_gap(daemon, lambda: job(daemon, n)) for n in range(ROUNDS)])
    requests = large_requests(folder)
    add_many = requests["add of 100,000 nodes"][1]
    yield report("add of 100,000 beside what moves in jumps, as a GIF does", [
        longest_gap(daemon, lambda: send(daemon, add_many), ms=3 * FRAME_MS, ease="step", yoyo=True)
        - 2 * FRAME_MS  # in which nothing is due
        for _ in range(ROUNDS)])
    for name, (before, line) in requests.items():
        gaps = []
        for _ in range(ROUNDS):
            daemon.call("add", path="many", type="stage")
            for step in before:
                send(daemon, step)
            gaps.append(longest_gap(daemon, lambda: send(daemon, line, "refused" not in name)))
        yield report(name, gaps)


if __name__ == "__main__":
    with running_daemon("--format", "rgb565", "--clock", "real") as daemon:
        with tempfile.TemporaryDirectory() as scratch:
            sys.exit(0 if all(list(measure(daemon, Path(scratch)))) else 1)
