"""Requests from send to reply: `set` against mpv's, `set_many` against `batch`, and many `add`s."""

import contextlib
import itertools
import json
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench import at_most
from harness import SOURCE, Daemon, wait_until
from nodes import sprite

NODES = 1000
COIN = str(SOURCE / "data/art/coin.png")


class Exchange:
    """Sends lines that were encoded beforehand, in turn, and waits for the reply to each."""

    def __init__(self, path, requests, success):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(path))
        self.lines = itertools.cycle(
            [json.dumps(request, separators=(",", ":")).encode() + b"\n" for request in requests])
        self.success = success

    def milliseconds_each(self, times):
        start = time.perf_counter()
        for line in itertools.islice(self.lines, times):
            self.socket.sendall(line)
            reply = self.socket.recv(4096)
            while reply.startswith(b'{"event"') and self.success not in reply:
                reply = self.socket.recv(4096)
            assert self.success in reply, reply
        return (time.perf_counter() - start) * 1000 / times


def calls(daemon, method, all_params):
    return Exchange(daemon.socket_path,
                    [{"id": 1, "method": method, "params": params} for params in all_params],
                    b'"result"')


def best_of(exchanges, rounds, times):
    figures = [[each.milliseconds_each(times) for each in exchanges] for _ in range(rounds)]
    return map(min, zip(*figures))


def is_listening(path):
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(path)) == 0


@contextlib.contextmanager
def idle_mpv():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "socket")
        with subprocess.Popen(["mpv", "--no-config", "--load-scripts=no", "--no-terminal", "--idle",
                               "--vo=null", "--ao=null", f"--input-ipc-server={path}"]) as mpv:
            try:
                wait_until(lambda: is_listening(path), "mpv's socket")
                yield path
            finally:
                mpv.terminate()


def one_set(daemon):
    if not shutil.which("mpv"):
        print("MISS  set: there is no mpv to compare with")
        return False
    daemon.show_stage(sprite(COIN, 0, 100))
    ours = calls(daemon, "set", [{"path": "s/n0", "x": x} for x in range(100)])
    with idle_mpv() as path:
        theirs = Exchange(path, [{"request_id": 1, "command": ["set_property", "volume", x]}
                                 for x in range(100)], b'"success"')
        return at_most("round trip, set over mpv's set_property",
                       *best_of([ours, theirs], rounds=20, times=2000), 1)


def many_sets(daemon):
    """The stage is hidden, so that drawing it adds to neither time."""
    names = [f"coin{i}" for i in range(NODES)]
    daemon.call("add", path="many", type="stage",
                children=[{"name": name, **sprite(COIN, 0, 0)} for name in names])
    rng = random.Random(1)
    moves = [{axis: [round(rng.uniform(0, 240), 2) for _ in names] for axis in "xy"}
             for _ in range(2)]
    batches = [[{"method": "set", "params": {"path": f"many/{name}", "x": x, "y": y}}
                for name, x, y in zip(names, move["x"], move["y"])] for move in moves]
    batch, named, in_order = best_of([
        calls(daemon, "batch", [{"requests": requests} for requests in batches]),
        calls(daemon, "set_many", [{"parent": "many", "names": names, **move} for move in moves]),
        calls(daemon, "set_many", [{"parent": "many", **move} for move in moves]),
    ], rounds=40, times=2)
    return all([at_most("1,000 nodes, set_many by name over batch", named, batch, 0.5),
                at_most("1,000 nodes, set_many in order over batch", in_order, batch, 0.5)])


def fill(daemon, stage, count):
    """Until the last is on screen."""
    daemon.call("add", path="hidden", type="stage")
    daemon.show_stage()
    daemon.screenshot()
    rng = random.Random(1)
    adds = calls(daemon, "add", [
        {"path": f"{stage}/n{i}", **sprite(COIN, rng.randrange(320), rng.randrange(240))}
        for i in range(count)])
    start = time.perf_counter()
    adds.milliseconds_each(count)
    daemon.call("screenshot", encoding="raw")
    return (time.perf_counter() - start) * 1000


def many_adds(daemon):
    few, many, hidden = (min(fill(daemon, stage, count) for _ in range(3)) for stage, count
                         in [("s", NODES), ("s", 10 * NODES), ("hidden", 10 * NODES)])
    return all([at_most("adds in view one by one, 10,000 over 1,000", many, few, 12),
                at_most("the same 10,000 over a hidden stage's", many, hidden, 2)])


if __name__ == "__main__":
    running = Daemon("--clock", "real", "--format", "rgb565")
    try:
        sys.exit(0 if all([one_set(running), many_sets(running), many_adds(running)]) else 1)
    finally:
        running.finish()
