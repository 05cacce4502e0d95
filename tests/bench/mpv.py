"""mpv, as a peer to compare with."""

import contextlib
import json
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from bench import running
from harness import wait_until


class Mpv:
    def __init__(self, process, peer, loading_ms):
        self.process, self.socket = process, peer
        self.loading_ms = loading_ms  # until it listened
        self.events = map(json.loads, peer.makefile())

    def command(self, *words, until=None):
        """Waits only for the event that `until` names."""
        self.socket.sendall(json.dumps({"command": words}, default=os.fspath).encode() + b"\n")
        while until and next(self.events).get("event") != until:
            pass


@contextlib.contextmanager
def idle_mpv(*flags, env=None):
    """Starts it with nothing to play, and connects to it."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as peer:
        path = str(Path(folder, "socket"))
        with running(["mpv", "--no-config", "--load-scripts=no", "--no-terminal", "--idle",
                      f"--input-ipc-server={path}", *flags],
                     stdin=subprocess.DEVNULL, env={**os.environ, **(env or {})}) as process:
            start = time.perf_counter()
            wait_until(lambda: peer.connect_ex(path) == 0, "mpv's socket")
            yield Mpv(process, peer, (time.perf_counter() - start) * 1000)
