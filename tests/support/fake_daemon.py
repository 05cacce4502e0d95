"""A fake daemon, to see what a client sends and to answer as no daemon would."""

import contextlib
import json
import os
import socket
import socketserver
import tempfile
import threading
from pathlib import Path


class Handler(socketserver.BaseRequestHandler):
    def handle(self):
        pending, descriptors = b"", []
        with contextlib.suppress(ConnectionError):
            while True:
                data, received, _, _ = socket.recv_fds(self.request, 1 << 16, 253)
                if not data:
                    return
                descriptors += received
                *lines, pending = (pending + data).split(b"\n")
                for line in lines:
                    if not self.server.serve(self.request, json.loads(line), descriptors):
                        return


class FakeDaemon(socketserver.ThreadingUnixStreamServer):
    """`answer(request)` lists what to send: messages, raw bytes, or None to hang up."""

    def __init__(self, description=None):
        self._folder = tempfile.TemporaryDirectory(prefix="scanstage-")
        self.socket_path = Path(self._folder.name, "socket")
        self.description = description
        self.answer = lambda request: [{"id": request["id"], "result": {}}]
        self.requests = []
        self.handed = []  # the inodes of the last request's descriptors
        super().__init__(str(self.socket_path), Handler)
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()

    def server_close(self):
        self.shutdown()
        super().server_close()
        self._folder.cleanup()

    @property
    def params(self):
        return self.requests[-1]["params"]

    def serve(self, connection, request, descriptors):
        self.handed = [os.fstat(descriptor).st_ino for descriptor in descriptors]
        while descriptors:
            os.close(descriptors.pop())
        if request["method"] == "describe":
            messages = [{"id": request["id"], "result": self.description}]
        elif request["method"] == "identify":  # the command asks this during any long wait
            messages = [{"id": request["id"], "result": {"clock": "manual", "instance": "1"}}]
        else:
            self.requests.append(request)
            messages = self.answer(request) if "id" in request else []
        for message in messages:
            if message is None:
                return False
            is_raw = isinstance(message, bytes)
            connection.sendall(message if is_raw else json.dumps(message).encode() + b"\n")
        return True
