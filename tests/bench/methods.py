"""Every method through every client, at the usual size and at ten times it.

Arguments, such as `tree show`, limit it to those methods.
"""

import contextlib
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench import milliseconds, on_one_core, running, running_daemon
from command import COMMAND
from harness import BUILD
from method_cases import BUFFER_BYTES, MODES, Scene, cases
from surfaces import memfd

import scanstage

ROUNDS = 3
TURN_SECONDS = 0.025
# Ten times the size, over the usual size: for a request that is larger, and for one that is not.
# Linear is 10 and quadratic 100. A long line also goes to a worker, and outgrows the CPU's caches.
MAX_GROWTH, MAX_DRIFT = 20, 2
# A client's time, over the socket's plus what no client of its kind can avoid.
MAX_OVERHEAD = 2


def compact(value):
    return json.dumps(value, separators=(",", ":"))


class Socket:
    """Sends a line that is encoded already, and waits for the last byte of the reply."""

    name, lacks = "socket", ()

    def __init__(self, path, buffer):
        self.socket, self.buffer = socket.socket(socket.AF_UNIX), buffer
        self.socket.connect(str(path))
        self.lines = self.socket.makefile("rb", 1 << 16)
        self.replies = {}

    def time(self, method, params):
        line = compact({"id": 1, "method": method, "params": params}).encode() + b"\n"
        start = time.perf_counter()
        if method == "share":
            socket.send_fds(self.socket, [line], [self.buffer])
        else:
            self.socket.sendall(line)
        while (reply := self.lines.readline()).startswith(b'{"jsonrpc":"2.0","method"'):
            pass
        end = time.perf_counter()
        assert reply.startswith(b'{"jsonrpc":"2.0","id":1,"result"'), (method, reply)
        self.replies[method] = reply
        return (end - start) * 1000

    def json_ms(self, case):
        """What it takes Python's `json` to write the parameters and to read the reply."""
        return milliseconds(lambda: (compact(case.params), json.loads(self.replies[case.method])))


class Command:
    """From its start to its exit."""

    # Buffers end with their connection, and `subscribe` never returns.
    name, lacks = "command", ("share", "unshare", "present", "subscribe")

    def __init__(self, path):
        self.path = path

    def run(self, *words):
        return milliseconds(lambda: subprocess.run([COMMAND, "--socket", self.path, *words],
                                                   stdout=subprocess.DEVNULL, check=True))

    def time(self, method, params):
        words = [f"{key}={value}" if isinstance(value, str) else f"{key}:={compact(value)}"
                 for key, value in params.items()]
        return self.run(method, *["-"] * (method == "screenshot"), *words)

    def floor(self):
        return self.run("--version")


class Library:
    name, lacks = "C", ()

    def __init__(self, caller):
        self.caller = caller

    def time(self, method, params):
        print(method, compact(params), file=self.caller.stdin, flush=True)
        return float(self.caller.stdout.readline())

    def floor(self):
        return self.time("identify", {})


class Module:
    name, lacks = "Python", ()

    def __init__(self, display, buffer):
        self.display, self.buffer = display, buffer

    def time(self, method, params):
        if method == "share":
            return milliseconds(lambda: self.display.share(self.buffer, **params))
        return milliseconds(lambda: self.display.call(method, **params))

    def floor(self):
        return self.time("identify", {})


class Setup:
    """One daemon with its scene, and each kind of client."""

    def __init__(self, stack, scale):
        enter = stack.enter_context
        folder = Path(enter(tempfile.TemporaryDirectory()))
        # With threads, llvmpipe would still be drawing one call's frame during the next call.
        self.daemon = enter(running_daemon("--mode", "%dx%d" % MODES[scale], "--format", "rgb565",
                                           env={"LP_NUM_THREADS": "0"}))
        self.cases = cases(Scene(self.daemon, folder, scale))
        path, buffer = self.daemon.socket_path, memfd(bytes(BUFFER_BYTES))
        caller = enter(running([BUILD / "tests/bench/caller", path, str(buffer)], text=True,
                               stdin=subprocess.PIPE, stdout=subprocess.PIPE, pass_fds=[buffer]))
        self.socket = Socket(path, buffer)
        self.clients = [Command(path), Library(caller),
                        Module(enter(scanstage.connect(path)), buffer)]

    def time(self, client, case):
        for request in case.before:
            client.time(*request)
        if case.fresh:
            os.utime(case.fresh, ns=(0, time.time_ns()))
        self.daemon.sync()  # frames that are due are not this call's
        figure = client.time(case.method, case.params)
        for request in case.after:
            client.time(*request)
        return figure

    def measure(self, case):
        """Yields what each figure is, and its value in this round."""
        yield "socket", least(lambda: self.time(self.socket, case))
        yield "json", self.socket.json_ms(case)
        for client in self.clients:
            if case.method not in client.lacks:
                yield client.name, least(lambda: self.time(client, case))
                yield f"{client.name} floor", min(client.floor() for _ in range(3))


def least(measure):
    end = time.perf_counter() + TURN_SECONDS
    figure = measure()
    while time.perf_counter() < end:
        figure = min(figure, measure())
    return figure


def cell(figure, ratio=0, target=1):
    return f"{figure:8.3f}{'!' if ratio > target else ' '}"


def report(case, usual, large):
    """Prints one row, and returns whether it meets its targets."""
    growth = large["socket"] / usual["socket"]
    limit = MAX_GROWTH if case.more else MAX_DRIFT
    cells, worst = [], 0
    for times in usual, large:
        cells.append(cell(times["socket"]))
        for name in "command", "C", "Python":
            if name not in times:
                cells.append(f"{'-':>8} ")
                continue
            overhead = times[name] / (times["socket"] + times[f"{name} floor"] + times["json"])
            cells.append(cell(times[name], overhead, MAX_OVERHEAD))
            worst = max(worst, overhead)
    is_met = growth <= limit and worst <= MAX_OVERHEAD
    print(f"{'ok  ' if is_met else 'MISS'}  {case.name:21}{case.more or 'scene':10}"
          f"{''.join(cells)}{growth:6.1f} /{limit:3}{worst:6.1f} /{MAX_OVERHEAD:2}", flush=True)
    return is_met


def compare(setups, pair):
    best = [{} for _ in setups]
    for _ in range(ROUNDS):
        for setup, case, times in zip(setups, pair, best):
            for name, figure in setup.measure(case):
                times[name] = min(figure, times.get(name, figure))
    return report(pair[0], *best)


def main(wanted):
    with on_one_core(), contextlib.ExitStack() as stack:
        setups = [Setup(stack, scale) for scale in MODES]
        listed = setups[0].daemon.call("describe")["methods"]
        if untimed := listed.keys() - {case.method for case in setups[0].cases}:
            sys.exit(f"MISS  method_cases.py has no case for {', '.join(sorted(untimed))}")
        names = "".join(f"{name:>8} " for name in ("socket", "command", "C", "Python"))
        print(f"{'':37}{'ms at the usual size':^36}{'ms at ten times that':^36}\n"
              f"{'':6}{'method':21}{'more of':10}{names * 2}{'growth':>11}{'overhead':>10}")
        return all([compare(setups, pair) for pair in zip(*(setup.cases for setup in setups))
                    if not wanted or pair[0].method in wanted])


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))
