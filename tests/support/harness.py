"""Drives a real scanstaged from outside: the process, its socket and its pictures."""

import base64
import collections
import io
import itertools
import json
import os
import re
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SCANSTAGE_BUILD", SOURCE / "build")).resolve()

# How long anything may take before it counts as a hang. No test measures speed.
PATIENCE = 60

DEFAULT_FLAGS = {
    "--output": "headless",
    "--clock": "manual",
    "--mode": "320x240",
    "--format": "xrgb8888",
    "--audio": "none",
}

# For all that the tests start, however they do it: ALSA then knows of no real card.
os.environ["ALSA_CONFIG_PATH"] = str(SOURCE / "tests/support/alsa.conf")

# Holds Mesa to what the oldest Raspberry Pi has.
GLES2_ONLY = {
    "MESA_GLES_VERSION_OVERRIDE": "2.0",
    "MESA_EXTENSION_OVERRIDE": "-GL_ARB_ES3_compatibility -GL_ARB_ES3_1_compatibility "
    "-GL_ARB_ES3_2_compatibility -GL_OES_standard_derivatives -GL_EXT_texture_rg "
    "-GL_OES_texture_float",
}

# For tests of resident memory: AddressSanitizer then gives freed memory back at once.
NO_QUARANTINE = {"ASAN_OPTIONS": "quarantine_size_mb=0"}

FAULT = re.compile(r"^\S+: bug: |Sanitizer|runtime error: ", re.MULTILINE)

# format: (type of one pixel, (shift, bits) of red, green and blue)
FORMATS = {
    "xrgb8888": ("<u4", ((16, 8), (8, 8), (0, 8))),
    "rgb565": ("<u2", ((11, 5), (5, 6), (0, 5))),
    "rgb332": ("u1", ((5, 3), (2, 3), (0, 2))),
}


class Connection:
    """One JSON-RPC connection. Events that arrive on the way are kept for `take_events`."""

    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
        self.socket.settimeout(PATIENCE)
        self.socket.connect(str(path))
        self._reader = self.socket.makefile("rb")
        self._ids = itertools.count(1)
        self._replies = {}
        self._events = collections.deque()

    def close(self):
        self._reader.close()
        self.socket.close()

    def end_input(self):
        self.socket.shutdown(socket.SHUT_WR)

    def write(self, data, descriptors=()):
        """Sends bytes or text as they are, with no line end added."""
        data = data.encode() if isinstance(data, str) else data
        sent = socket.send_fds(self.socket, [data], list(descriptors)) if descriptors else 0
        if sent < len(data):
            self.socket.sendall(data[sent:])

    def read(self):
        """The next message of any kind, or None once the daemon has closed the connection."""
        line = self._reader.readline()
        return json.loads(line) if line else None

    def exchange(self, line):
        """Sends one raw line and returns the next message."""
        self.write(line)
        self.write(b"\n")
        return self.read()

    def send(self, method, /, descriptors=(), **params):
        """Sends a request without waiting, and returns its id."""
        request = {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params}
        self.write(json.dumps(request, default=os.fspath) + "\n", descriptors)
        return request["id"]

    def reply(self, request_id):
        """Waits for the whole reply to a request made with `send`."""
        while request_id not in self._replies:
            self._sort_next()
        return self._replies.pop(request_id)

    def result(self, request_id):
        reply = self.reply(request_id)
        assert "error" not in reply, reply["error"]
        return reply["result"]

    def is_answered(self, request_id):
        """Whether a reply comes before that of a request made now."""
        self.sync()
        return request_id in self._replies

    def call(self, method, /, **params):
        """The result of a request that must succeed."""
        return self.result(self.send(method, **params))

    def refused(self, method, /, **params):
        """The error message of a request that must fail."""
        reply = self.reply(self.send(method, **params))
        assert "result" not in reply, f"{method} accepted {params}"
        assert isinstance(reply["error"]["code"], int)
        return reply["error"]["message"]

    def sync(self):
        """Returns once all that the daemon has sent so far has been read."""
        self.call("stats")

    def frames_drawn(self):
        return self.call("stats")["frames"]

    def next_event(self):
        while not self._events:
            self._sort_next()
        return self._events.popleft()

    def take_events(self):
        """Every event so far that has not been taken."""
        self.sync()
        events = list(self._events)
        self._events.clear()
        return events

    def screenshot(self, **params):
        """What the viewer sees, as height x width x RGB."""
        png = base64.b64decode(self.call("screenshot", **params)["data"])
        return np.array(Image.open(io.BytesIO(png)).convert("RGB"))

    def raw_screenshot(self):
        """What the viewer sees, as height x width pixels in the daemon's format."""
        shot = self.call("screenshot", encoding="raw")
        pixels = np.frombuffer(base64.b64decode(shot["data"]), FORMATS[shot["format"]][0])
        return pixels.reshape(shot["height"], shot["width"])

    def show_stage(self, *children, path="s", **properties):
        """Adds a stage and cuts to it. Children without a name are called n0, n1 and so on."""
        named = [{"name": f"n{i}", **child} for i, child in enumerate(children)]
        self.call("add", path=path, type="stage", children=named, **properties)
        self.call("show", stage=path)

    def _sort_next(self):
        message = self.read()
        assert message is not None, "the daemon closed the connection"
        if "method" in message:
            self._events.append(message)
        else:
            self._replies[message["id"]] = message


class Daemon(Connection):
    """A running scanstaged, and the first connection to it. `flags` override the defaults."""

    def __init__(self, *flags, env=None, program=None):
        # Not under the test's own folder, whose name may be too long for a socket.
        self._folder = tempfile.TemporaryDirectory(prefix="scanstage-")
        self._log_path = Path(self._folder.name, "log")
        self._others = []
        self.socket_path = Path(self._folder.name, "socket")
        with self._log_path.open("wb") as log:
            self.process = subprocess.Popen(
                daemon_command("--socket", self.socket_path, *flags, program=program),
                env={**daemon_environment(), **(env or {})},
                stdin=subprocess.DEVNULL, stdout=log, stderr=log,
            )
        try:
            wait_until(self._try_connecting, "the daemon's socket")
        except BaseException:
            self.process.kill()
            self.process.wait()
            raise

    def connect(self):
        """Another connection, which is closed with the daemon."""
        self._others.append(Connection(self.socket_path))
        return self._others[-1]

    def log(self):
        return self._log_path.read_text(errors="replace")

    def open_descriptors(self):
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))

    def terminate(self, how=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            self.process.kill()
            return self.process.wait()

    def finish(self):
        """Stops the daemon, with its clients still connected, and checks that all went well."""
        status, log = self.terminate(), self.log()
        for connection in (self, *self._others):
            connection.close()
        self._folder.cleanup()
        assert status == 0, f"the daemon ended with status {status}:\n{log}"
        assert_no_fault(log)

    def _try_connecting(self):
        assert self.process.poll() is None, f"the daemon did not start:\n{self.log()}"
        try:
            super().__init__(self.socket_path)
        except (FileNotFoundError, ConnectionRefusedError):
            self.socket.close()
            return False
        return True


def assert_no_fault(log):
    assert not FAULT.search(log), f"the daemon reported a fault:\n{log}"


def daemon_command(*flags, program=None):
    flags = [str(flag) for flag in flags]
    defaults = [word for pair in DEFAULT_FLAGS.items() if pair[0] not in flags for word in pair]
    return [*map(str, program or [BUILD / "scanstaged"]), *defaults, *flags]


def daemon_environment():
    inherited = {key: value for key, value in os.environ.items() if key != "SCANSTAGE_SOCKET"}
    return {**inherited, **GLES2_ONLY, "SCANSTAGE_CONFIG": os.devnull}


def preloading(source, folder, *flags):
    """Compiles a C file of this folder, and returns the environment that preloads it."""
    library = Path(folder, source).with_suffix(".so")
    subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", *flags, "-o", library,
                    Path(__file__).with_name(source), "-ldl"], check=True)
    return {"LD_PRELOAD": str(library),
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.005)


def write_png(path, pixels):
    """Saves height x width x (RGB or RGBA) values, and returns the path as a string."""
    Image.fromarray(np.asarray(pixels, np.uint8)).save(path, "PNG", compress_level=1)
    return str(path)


def solid(width, height, color):
    return np.full((height, width, len(color)), color, np.uint8)


def noise(width, height, seed=1):
    """An opaque picture in which any misplaced pixel shows."""
    return np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)


def assert_same_picture(actual, expected, tolerance=0):
    """On a difference, saves both pictures and a map of it under the build folder."""
    __tracebackhide__ = True
    assert actual.shape == np.shape(expected), f"{actual.shape} is not {np.shape(expected)}"
    if np.array_equal(actual, expected):  # the usual case, and far quicker to find
        return
    distance = np.abs(actual.astype(float) - expected)
    if distance.max() <= tolerance:
        return

    wrong = ~(distance <= tolerance).all(axis=2)
    test = os.environ.get("PYTEST_CURRENT_TEST", "picture").split("/")[-1].split(" (")[0]
    path = BUILD / "failures" / (re.sub(r"[^\w.-]+", "_", test) + ".png")
    path.parent.mkdir(exist_ok=True)
    difference = np.where(wrong[..., None], (255, 0, 255), actual // 4)
    write_png(path, np.hstack([expected, actual, difference]))
    y, x = np.argwhere(wrong)[0]
    raise AssertionError(
        f"{wrong.sum()} pixels differ, by up to {distance.max():g}; the first, at ({x}, {y}), is "
        f"{actual[y, x]} and not {expected[y, x]}. Expected, actual and difference: {path}"
    )
