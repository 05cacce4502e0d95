"""Requests from send to reply: `set`, `set_many` and `add`, each against a peer or a floor."""

import contextlib
import itertools
import json
import random
import socket
import sys
import tempfile
import time

from bench import at_most, on_one_core, running, running_daemon
from harness import BUILD, SOURCE, wait_until
from mpv import idle_mpv
from nodes import sprite

NODES = 1000
COIN = str(SOURCE / "data/art/coin.png")


class Exchange:
    """Sends lines that were encoded beforehand, in turn, and waits for the reply to each."""

    def __init__(self, peer, requests, success):
        self.socket = peer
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
    return Exchange(connect(daemon.socket_path),
                    [{"id": 1, "method": method, "params": params} for params in all_params],
                    b'"result"')


def best_of(exchanges, rounds, times):
    figures = [[each.milliseconds_each(times) for each in exchanges] for _ in range(rounds)]
    return map(min, zip(*figures))


def connect(path):
    peer = socket.socket(socket.AF_UNIX)
    wait_until(lambda: peer.connect_ex(str(path)) == 0, path)
    return peer


@contextlib.contextmanager
def echo_server():
    with tempfile.TemporaryDirectory() as folder:
        with running([BUILD / "tests/bench/echo", f"{folder}/socket"]):
            yield connect(f"{folder}/socket")


def one_set(daemon):
    """Either target will do: twice as fast as mpv, or near what any server must spend."""
    daemon.show_stage(sprite(COIN, 0, 100))
    sets = [{"id": 1, "method": "set", "params": {"path": "s/n0", "x": x}} for x in range(100)]
    volumes = [{"request_id": 1, "command": ["set_property", "volume", x]} for x in range(100)]
    with idle_mpv("--vo=null", "--ao=null") as mpv, echo_server() as echo:
        ours, theirs, floor = best_of([
            Exchange(connect(daemon.socket_path), sets, b'"result"'),
            Exchange(mpv.socket, volumes, b'"success"'),
            Exchange(echo, sets, b'"params"')], rounds=20, times=2000)
    return any([at_most("set in view over mpv's set_property", ours, theirs, 0.5),
                at_most("or else, over an echo server", ours, floor, 1.2)])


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


def main():
    flags = "--clock", "real", "--format", "rgb565"
    with on_one_core(), running_daemon(*flags) as daemon:
        is_met = one_set(daemon)
    with running_daemon(*flags) as daemon:
        return all([is_met, many_sets(daemon), many_adds(daemon)])


if __name__ == "__main__":
    sys.exit(not main())
