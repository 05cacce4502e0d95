"""Requests that bypass `Connection`: as bytes to flood with, or from another process."""

import json
import os
import subprocess
import sys

from harness import PATIENCE


def line(method, /, id=None, **params):
    """One request as it is sent; a notification if it has no id."""
    request = {"method": method, "params": params, **({} if id is None else {"id": id})}
    return json.dumps(request, separators=(",", ":"), default=os.fspath).encode() + b"\n"


def long_line(size):
    """A request of about `size` bytes that takes long to read, and is refused."""
    return b'{"id":0,"method":"stats","params":{"pad":[' + b"1," * (size // 2 - 30) + b"1]}}\n"


GET_STATS = """
import socket, sys
peer = socket.socket(socket.AF_UNIX)
peer.connect(sys.argv[1])
try:
    peer.sendall(b'{"id":1,"method":"stats"}\\n')
except BrokenPipeError:
    pass
print(peer.makefile().readline())
"""


def ask_from_another_process(daemon):
    """The first message that another process gets when it asks for `stats`."""
    return json.loads(subprocess.run([sys.executable, "-S", "-c", GET_STATS, daemon.socket_path],
                                     capture_output=True, check=True, timeout=PATIENCE).stdout)
