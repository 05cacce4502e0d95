"""Clients that misbehave, and ways to watch a daemon that serves them."""

import contextlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

from harness import PATIENCE, wait_until


def line(method, /, id=None, **params):
    """One request as it is sent; a notification if it has no id."""
    request = {"method": method, "params": params, **({} if id is None else {"id": id})}
    return json.dumps(request, separators=(",", ":"), default=os.fspath).encode() + b"\n"


def long_line(size):
    """A request of about `size` bytes that takes long to read, and is refused."""
    return b'{"id":0,"method":"stats","params":{"pad":[' + b"1," * (size // 2 - 30) + b"1]}}\n"


@contextlib.contextmanager
def stopped(daemon):
    """What is sent in here, the daemon finds all at once."""
    status = Path(f"/proc/{daemon.process.pid}/status")
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        wait_until(lambda: "State:\tT" in status.read_text(), "the daemon to stop")
        yield
    finally:
        daemon.process.send_signal(signal.SIGCONT)


def thread_seconds(daemon, name=None):
    """The CPU time of the threads of that name, or of the main one."""
    tasks = Path(f"/proc/{daemon.process.pid}/task")
    chosen = [task for task in tasks.iterdir() if (task / "comm").read_text().strip() == name]
    return sum(int((task / "schedstat").read_text().split()[0])
               for task in (chosen if name else [tasks / str(daemon.process.pid)])) / 1e9


STRANGER = """
import socket, sys
peer = socket.socket(socket.AF_UNIX)
peer.connect(sys.argv[1])
try:
    peer.sendall(b'{"id":1,"method":"stats"}\\n')
except BrokenPipeError:
    pass
print(peer.makefile().readline())
"""


def ask_as_stranger(daemon):
    """The first message that another process gets when it asks for `stats`."""
    return json.loads(subprocess.run([sys.executable, "-S", "-c", STRANGER, daemon.socket_path],
                                     capture_output=True, check=True, timeout=PATIENCE).stdout)
