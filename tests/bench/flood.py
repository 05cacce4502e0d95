"""Frames dropped at 60 Hz beside a client that floods, and what single requests cost the loop."""

import json
import multiprocessing
import selectors
import socket
import sys
import tempfile
import time
from pathlib import Path

from bench import at_most, running_daemon
from harness import noise, write_png
from nodes import sprite
from process import thread_seconds
from raw_requests import line, long_line

SECONDS = 2
NODES = 1000
FRAME_MS = 1000 / 60

# What is sent over and over, on how many connections, and whether the replies are read.
FLOODS = {
    "small requests": (line("set", id=1, path="s/n0", y=1) * 1000, 1, True),
    "the same on 200 connections": (line("set", id=1, path="s/n0", y=1) * 1000, 200, True),
    "4 MiB lines": (long_line(4 << 20), 4, True),
    "garbage": (b"\xff}{ garbage\n" * 1000, 1, True),
    "errors for the log": (line("remove", path="absent") * 1000, 1, True),
    "screenshots": (line("screenshot", id=1), 8, True),
    "get of everything": (b"".join(line("get", id=1, path=f"many/n{i}") for i in range(NODES))
                          + line("tree", id=1) + line("describe", id=1), 1, True),
    "never reading": (line("get", id=1, path="s") * 1000, 16, False),
    "dying mid-line": (b'{"id":1,"method":"sta', 0, False),
}


def dial(path):
    peer = socket.socket(socket.AF_UNIX)
    peer.connect(str(path))
    peer.setblocking(False)
    return peer


def flood(path, data, connections, reads):
    while not connections:
        with dial(path) as peer:
            peer.send(data)
    selector, view, sent = selectors.DefaultSelector(), memoryview(data), {}
    for _ in range(connections):
        selector.register(dial(path), selectors.EVENT_WRITE | selectors.EVENT_READ * reads)
    while True:
        for key, events in selector.select():
            try:
                if events & selectors.EVENT_READ:
                    key.fileobj.recv(1 << 20)
                if events & selectors.EVENT_WRITE:
                    at = sent.get(key.fd, 0)
                    sent[key.fd] = (at + key.fileobj.send(view[at:])) % len(data)
            except ConnectionError:
                selector.unregister(key.fileobj)


def count_frames(daemon):
    """How many were due, and how many of those were shown."""
    before = daemon.call("stats")
    time.sleep(SECONDS)
    after = daemon.call("stats")
    shown = after["frames"] - before["frames"]
    return shown + after["dropped"] - before["dropped"], shown


def measure_floods(daemon):
    rect = {"type": "rect", "width": 8, "height": 8}
    daemon.show_stage(*[rect] * NODES, path="many")
    daemon.show_stage(rect)
    daemon.call("animate", path="s/n0", to={"x": 300}, ms=2000, repeat=-1)
    quiet_due, quiet_shown = count_frames(daemon)
    assert quiet_due > 50 * SECONDS, "the picture must change in every frame"
    print(f"      no flood: {quiet_due - quiet_shown} of {quiet_due} frames dropped")
    for name, manner in FLOODS.items():
        flooder = multiprocessing.Process(target=flood, args=(daemon.socket_path, *manner))
        flooder.start()
        try:
            due, shown = count_frames(daemon)
            assert flooder.is_alive(), f"the flood of {name} has failed"
        finally:
            flooder.kill()
            flooder.join()
        yield at_most(f"frames due over shown, {name}", due, shown,
                      quiet_due / quiet_shown + 0.02, "frames")


def main_thread_ms(daemon, work):
    def once():
        start = thread_seconds(daemon)
        work()
        return (thread_seconds(daemon) - start) * 1000

    return min(once() for _ in range(3))


def measure_requests(daemon, folder):
    picture = write_png(folder / "noise.png", noise(1920, 1080))
    daemon.call("show", image=picture, wait=True)
    stage = folder / "stage.json"
    stage.write_text(json.dumps({"children": [
        {"name": f"n{i}", **sprite(picture, i, i)} for i in range(NODES)]}))
    longest = long_line(4 << 20).strip()
    for name, work in {
        "a screenshot at 1080p": lambda: daemon.call("screenshot"),
        "a 4 MiB line": lambda: daemon.exchange(longest),
        "load of 1,000 sprites": lambda: daemon.call("load", file=stage, watch=False),
        "the same, watched": lambda: daemon.call("load", file=stage),
    }.items():
        cost = main_thread_ms(daemon, work)
        yield at_most(f"main thread over a frame, {name}", cost, FRAME_MS, 1)


def with_daemon(flags, measure, *arguments):
    with running_daemon("--format", "rgb565", *flags) as daemon:
        return list(measure(daemon, *arguments))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        met = with_daemon(["--mode", "1920x1080"], measure_requests, Path(scratch))
    met += with_daemon(["--clock", "real"], measure_floods)
    sys.exit(0 if all(met) else 1)
