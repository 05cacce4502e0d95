"""A thread that opens files when the daemon asks, and tells it of saves."""
from __future__ import annotations

import os
import select
import signal
import socket
import struct
import threading
import time
from typing import Sequence

from . import _allowed_paths, _spelling
from ._wire import send_packet

# Not inotify: a user has only 128 of those, and may have a server for each of many stages.
LOOK_PERIOD = 0.25

# The ranges of services, as systemd and Debian have them. The last is `nobody`.
SYSTEM_UIDS = range(1000)
DYNAMIC_UIDS = range(61184, 65535)


def suits(connection: socket.socket) -> bool:
    """Whether the daemon needs a file server, and is no other person's."""
    layout = struct.Struct("iII")
    pid, uid, _ = layout.unpack(
        connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, layout.size))
    # The credentials are those of whoever made the socket, as they were then.
    try:
        if pid != 1 and os.stat(f"/proc/{pid}").st_uid == os.geteuid():
            return False
    except OSError:
        pass
    return uid == os.geteuid() or uid in SYSTEM_UIDS or uid in DYNAMIC_UIDS


def start(roots: dict[str, str]) -> int:
    """Returns the daemon's end. The server ends when that is closed, or with the program."""
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    with theirs:
        server = _FileServer(ours, roots)
        # The program's signals are none of ours.
        before = signal.pthread_sigmask(signal.SIG_SETMASK, signal.valid_signals())
        try:
            threading.Thread(target=server.serve, name="scanstage file server", daemon=True).start()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
        return theirs.detach()


def _stamp_of(path: str) -> tuple[int, int, int] | None:
    """Differs after any save, and starts with the time of that."""
    try:
        file = os.stat(path)
    except OSError:
        return None
    return file.st_ctime_ns, file.st_ino, file.st_size


class _FileServer:
    def __init__(self, peer: socket.socket, roots: dict[str, str]) -> None:
        peer.setblocking(True)
        self._socket = peer
        self._roots = self._allowed = roots
        # By path as the daemon spelt it: our spelling and stamp.
        self._watched: dict[str, tuple[str, object]] = {}
        # By our spelling: the stamp that it had when last handed over.
        self._opened_as = {path: _stamp_of(path) for path in roots.values()}
        self._told_at = time.time_ns()  # the daemon knows of all saves before this

    def serve(self) -> None:
        poller = select.poll()
        poller.register(self._socket, select.POLLIN)
        next_look = 0.0
        try:
            while not poller.poll(LOOK_PERIOD * 1000 if self._watched else None) or self._answer():
                if time.monotonic() >= next_look:
                    self._look_for_saves()
                    next_look = time.monotonic() + LOOK_PERIOD
        except ConnectionError:
            pass  # the daemon has no more use for us
        finally:
            self._socket.close()

    def _answer(self) -> bool:
        packet = self._socket.recv(_allowed_paths.PATH_MAX + 16)
        verb, _, path = os.fsdecode(packet).partition(" ")
        if verb == "open":
            self._open(path)
        elif verb == "watch" and path not in self._watched:
            self._watch(path)
        return bool(packet)

    def _send(self, text: str, descriptors: Sequence[int] = ()) -> None:
        send_packet(self._socket, os.fsencode(text), descriptors)

    def _find_allowed(self, wanted: str) -> str | None:
        """Our own spelling, since the daemon's could pass through a link and back by ".."."""
        key = _allowed_paths.clean(wanted)
        if key not in self._allowed:
            self._allowed = _allowed_paths.explore(self._roots)
        return self._allowed.get(key)

    def _open(self, wanted: str) -> None:
        is_folder = wanted.endswith("/")
        if _allowed_paths.find_in_folder(self._allowed, wanted):
            path = self._allowed.get(_allowed_paths.clean(wanted))
        else:
            path = self._find_allowed(wanted)
        if path is None or is_folder:
            path = _allowed_paths.find_in_folder(self._allowed, wanted)
        else:
            self._opened_as[path] = _stamp_of(path)
        if path is None:
            return self._send("no")
        try:
            descriptor = (os.open(path, os.O_RDONLY | os.O_DIRECTORY) if is_folder
                          else _allowed_paths.open_regular(path))
        except OSError as error:
            return self._send(_spelling.explain(f"error {error.strerror}", path))
        try:
            self._send("ok", [descriptor])
        finally:
            os.close(descriptor)

    def _watch(self, wanted: str) -> None:
        path = self._find_allowed(wanted)
        if path is None:
            return
        stamp = _stamp_of(path)
        self._watched[wanted] = path, stamp
        # On a board with no battery for its clock, old files may lie in the future.
        is_recent = stamp and self._told_at < stamp[0] < time.time_ns()
        if (stamp != self._opened_as[path]) if path in self._opened_as else is_recent:
            self._send(f"saved {wanted}")

    def _look_for_saves(self) -> None:
        for wanted, (path, known) in self._watched.items():
            stamp = _stamp_of(path)
            if stamp != known:
                self._watched[wanted] = path, stamp
                self._told_at = time.time_ns()
                self._send(f"saved {wanted}")
