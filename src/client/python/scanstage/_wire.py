"""One connection to the daemon: lines of JSON, and the descriptors that go with them."""
from __future__ import annotations

import array
import errno
import json
import os
import select
import socket
import time
from collections import deque
from typing import Any, Sequence

from ._byte_escape import unescape_json
from ._errors import ConnectionLost, Error, Timeout, Unreachable

SYSTEM_SOCKET = "/run/scanstage/socket"
MAX_LINE = 4 << 20
MAX_SOCKET_PATH = 107
LONGEST_POLL = 3600.0
RPC_DISCONNECTED = -32000

_CURES = {
    errno.ENOENT: "start scanstaged or its service (sudo systemctl start scanstage), "
                  "or name its socket in SCANSTAGE_SOCKET",
    errno.ECONNREFUSED: "scanstaged has stopped; start it again",
    errno.EACCES: "join the group that owns the socket, and log in again",
}


class NotSent(Exception):
    """The connection ended before the whole line was out, so the request cannot have run."""


def default_socket() -> str:
    """The socket that the command and the C library would use."""
    chosen, runtime = os.environ.get("SCANSTAGE_SOCKET"), os.environ.get("XDG_RUNTIME_DIR")
    if chosen:
        return chosen
    if os.geteuid() == 0 or not runtime:
        return SYSTEM_SOCKET
    try:
        os.stat(SYSTEM_SOCKET)
    except PermissionError:
        pass  # a user who may not look into its folder should hear that, not "no daemon"
    except OSError:
        return f"{runtime}/scanstage.sock"
    return SYSTEM_SOCKET


def deadline_in(seconds: float | None) -> float | None:
    return None if seconds is None else time.monotonic() + seconds


def send_packet(peer: socket.socket, data: bytes | memoryview, descriptors: Sequence[int]) -> int:
    rights = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", descriptors))]
    return peer.sendmsg([data], rights if descriptors else [], socket.MSG_NOSIGNAL)


class Wire:
    def __init__(self, path: str, timeout: float | None) -> None:
        # An empty path would name an abstract socket, which anyone may own.
        if not 0 < len(os.fsencode(path)) <= MAX_SOCKET_PATH or "\0" in path:
            raise Error(f"{path!r}: a socket's path must have 1 to {MAX_SOCKET_PATH} bytes")
        self.path = path
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
        self._lines: deque[bytes] = deque()
        self._partial = bytearray()
        try:
            self.socket.settimeout(timeout)
            self.socket.connect(path)
        except OSError as error:
            self.close()
            cure = _CURES.get(error.errno or 0, "check the socket's path")
            raise Unreachable(
                f"cannot reach the daemon at {path}: {error.strerror or error}; {cure}") from None
        self.socket.setblocking(False)

    @property
    def is_open(self) -> bool:
        return self.socket.fileno() >= 0

    def close(self) -> None:
        self.socket.close()

    def send(self, line: bytes, descriptors: Sequence[int], deadline: float | None) -> None:
        rest = memoryview(line)
        try:
            while rest:
                try:
                    rest = rest[send_packet(self.socket, rest, descriptors):]
                    descriptors = ()
                except BlockingIOError:
                    self._wait_for_room(deadline)
        except (BrokenPipeError, ConnectionResetError):
            self.close()
            raise NotSent from None
        except BaseException:
            if 0 < len(rest) < len(line):
                self.close()  # half a line would spoil the next request
            raise

    def _wait_for_room(self, deadline: float | None) -> None:
        # The daemon stops reading from a client that has much of its output unread.
        ready = self._wait(select.POLLIN | select.POLLOUT, deadline)
        if not ready:
            raise Timeout(f"the daemon at {self.path} takes no requests") from None
        if ready == select.POLLIN:
            self._read()

    def receive(self, deadline: float | None) -> dict[str, Any] | None:
        """The next message, or None if there is none by the deadline."""
        while not self._lines:
            if not self._wait(select.POLLIN, deadline):
                return None
            self._read()
        try:
            message = json.loads(unescape_json(self._lines.popleft()))
        except ValueError:
            message = None
        if not isinstance(message, dict) or not message.keys() & {"method", "result", "error"}:
            raise self._lose("what it sent is not JSON-RPC")
        if "error" in message and message["error"]["code"] == RPC_DISCONNECTED:
            raise self._lose(message["error"]["message"])
        return message

    def _read(self) -> None:
        try:
            data = self.socket.recv(1 << 16)
        except OSError as error:
            raise self._lose(str(error.strerror)) from None
        if not data:
            raise self._lose("it closed the connection")
        self._partial += data
        if b"\n" in data:
            *lines, rest = bytes(self._partial).split(b"\n")
            self._lines.extend(lines)
            self._partial = bytearray(rest)

    def _wait(self, events: int, deadline: float | None) -> int:
        """The events that came, or 0 at the deadline."""
        poller = select.poll()
        poller.register(self.socket, events)
        while True:
            left = LONGEST_POLL if deadline is None else max(deadline - time.monotonic(), 0)
            for _, ready in poller.poll(min(left, LONGEST_POLL) * 1000):
                return ready
            if left < LONGEST_POLL:
                return 0

    def _lose(self, cause: str) -> ConnectionLost:
        self.close()
        return ConnectionLost(f"lost the daemon at {self.path}: {cause}; see its log")
