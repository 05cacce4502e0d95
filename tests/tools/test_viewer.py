"""scanstage-view on a virtual X server, worked by xdotool."""

import contextlib
import json
import re
import select
import shutil
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

from fake_daemon import FakeDaemon
from harness import (BUILD, FAULT, PATIENCE, SOURCE, Connection, daemon_environment, noise,
                     wait_until)

VIEWER = BUILD / "scanstage-view"

pytestmark = pytest.mark.skipif(
    not (VIEWER.exists() and shutil.which("Xvfb") and shutil.which("xdotool")),
    reason="needs SDL2, Xvfb and xdotool")


@pytest.fixture(scope="module")
def desktop():
    """The environment of a program on a new X server."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-noreset",
               "-nolisten", "tcp", "-extension", "GLX"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            # SDL draws without GL here, which starts sooner, and keeps off any session's bus.
            yield {**daemon_environment(), "DISPLAY": f":{int(server.stdout.readline())}",
                   "SDL_VIDEODRIVER": "x11", "SDL_RENDER_DRIVER": "software",
                   "SDL_FRAMEBUFFER_ACCELERATION": "0", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        finally:
            server.terminate()


class Viewer:
    def __init__(self, desktop, arguments):
        self.desktop = desktop
        self.process = subprocess.Popen([VIEWER, *arguments], env=desktop, text=True,
                                        stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def find_window(self):
        def is_found():
            assert self.process.poll() is None, self.process.stderr.read()
            self.window = self.xdotool("search", "--onlyvisible", "--name", "scanstage$",
                                       check=False)
            return self.window

        wait_until(is_found, "the window")
        self.xdotool("windowfocus", "--sync", self.window)

    def xdotool(self, *words, check=True):
        return subprocess.run(["xdotool", *map(str, words)], env=self.desktop, check=check,
                              text=True, stdout=subprocess.PIPE, timeout=PATIENCE).stdout.strip()

    def pixels(self):
        geometry = self.xdotool("getwindowgeometry", "--shell", self.window)
        x, y, width, height = map(int, re.findall(r"\b(?:X|Y|WIDTH|HEIGHT)=(.*)", geometry))
        return np.array(ImageGrab.grab((x, y, x + width, y + height),
                                       xdisplay=self.desktop["DISPLAY"]))

    def await_pixels(self, expected):
        wait_until(lambda: np.array_equal(self.pixels(), expected), "the picture")

    def await_title(self, pattern):
        wait_until(lambda: re.search(pattern, self.xdotool("getwindowname", self.window)), pattern)

    def click(self, x, y):
        self.xdotool("mousemove", "--window", self.window, x, y, "click", "--delay", 0, 1)

    def close(self):
        if self.process.returncode is not None:
            return
        self.process.terminate()
        try:
            _, log = self.process.communicate(timeout=PATIENCE)
        finally:
            self.process.kill()
        assert self.process.returncode == 0 and not FAULT.search(log), log


@pytest.fixture
def view(desktop):
    with contextlib.ExitStack() as stack:
        def start(*arguments):
            viewer = Viewer(desktop, arguments)
            stack.callback(viewer.close)
            viewer.find_window()
            return viewer

        yield start


@pytest.fixture
def socket_path():
    with tempfile.TemporaryDirectory(prefix="scanstage-") as folder:
        yield Path(folder, "socket")


class Tunnel:
    """Forwards a socket's bytes, as `ssh -L` does, and can hold back those from the daemon."""

    def __init__(self, path, daemon):
        self.target = daemon.socket_path
        self.sent = b""
        self.is_open = threading.Event()
        self.is_open.set()
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(str(path))
        self._listener.listen()
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self.is_open.set()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while near := self._listener.accept()[0]:
                threading.Thread(target=self._forward, args=[near], daemon=True).start()

    def _forward(self, near):
        with near, socket.socket(socket.AF_UNIX) as far, contextlib.suppress(OSError):
            far.connect(str(self.target))
            while data := (source := select.select([near, far], [], [])[0][0]).recv(1 << 16):
                if source is near:
                    self.sent += data
                else:
                    self.is_open.wait()
                (far if source is near else near).sendall(data)


def enlarged(pixels, across, down):
    return pixels.repeat(down, axis=0).repeat(across, axis=1)


def heard(daemon, count):
    events = [daemon.next_event() for _ in range(count)]
    return [(event["method"], event["params"][event["method"]], event["params"]["pressed"])
            for event in events]


def test_it_shows_each_format_through_restarts(start_daemon, view, socket_path, png):
    viewer = view("--socket", socket_path, "--scale", "2")
    viewer.await_title("^waiting for the daemon")
    for seed, name in enumerate(["rgb565", "rgb332", "indexed8", "xrgb8888"]):
        daemon = start_daemon("--mode", "65x47", "--format", name)
        daemon.show_stage({"type": "sprite", "image": png(noise(65, 47, seed))})
        daemon.call("subscribe", events=["button"])
        socket_path.symlink_to(daemon.socket_path)
        viewer.await_pixels(enlarged(daemon.screenshot(), 2, 2))
        viewer.await_title("^" + re.escape(str(socket_path)))
        viewer.xdotool("key", "5")
        assert heard(daemon, 2) == [("button", "coin", True), ("button", "coin", False)]
        daemon.terminate()
        socket_path.unlink()
        viewer.await_title("^the daemon is gone")


def test_keys_go_by_place_and_are_never_left_held(daemon, view):
    def control(pressed):
        return [("key", "leftctrl", pressed), ("button", "a", pressed)]

    daemon.call("subscribe", events=["key", "button"])
    viewer = view("--socket", daemon.socket_path)
    viewer.xdotool("keydown", "Control_L")
    assert heard(daemon, 2) == control(True)
    root = viewer.xdotool("search", "--maxdepth", 0, "--name", "")
    viewer.xdotool("mousemove", 0, 0, "windowfocus", root)
    assert heard(daemon, 2) == control(False)

    viewer.xdotool("keyup", "Control_L", "windowfocus", "--sync", viewer.window,
                   "keydown", "Control_L")
    assert heard(daemon, 2) == control(True)
    viewer.close()
    viewer.xdotool("keyup", "Control_L")
    assert heard(daemon, 2) == control(False)

    names = re.findall(r'KEY\(\w+, "(\w+)"\)', (SOURCE / "src/tools/view/keys.c").read_text())
    assert len(names) > 100
    for name in names:
        daemon.call("inject", key=name)


@pytest.mark.parametrize("rotate, mode, aspect", [(90, "96x128", "3:4"), (270, "192x128", "3:4")])
def test_a_click_in_a_resized_window_taps_the_node_under_it(start_daemon, view, png, rotate, mode,
                                                            aspect):
    daemon = start_daemon("--rotate", rotate, "--mode", mode, "--aspect", aspect)
    art = noise(128, 96)
    daemon.show_stage({"type": "sprite", "image": png(art)},
                      {"name": "dot", "type": "rect", "x": 100, "y": 20, "width": 1, "height": 1,
                       "color": "#00000000"})
    daemon.call("subscribe", events=["tap"])
    viewer = view("--socket", daemon.socket_path, "--scale", "2")
    viewer.await_pixels(enlarged(art, 2, 2))

    viewer.xdotool("windowmove", viewer.window, 0, 0, "windowsize", viewer.window, 600, 384)
    viewer.await_pixels(np.pad(enlarged(art, 4, 4), [(0, 0), (44, 44), (0, 0)]))
    viewer.click(44 + 4 * 100 + 1, 4 * 20 + 1)
    assert daemon.next_event()["params"]["path"] == "s/dot"


def test_a_frame_that_overtakes_a_picture_is_fetched(daemon, view):
    daemon.show_stage(background="#000000")
    old = daemon.call("screenshot", encoding="raw")
    daemon.call("set", path="s", background="#ff0000")
    new = daemon.call("screenshot", encoding="raw")
    assert new["frame"] > old["frame"]
    shots = [old, new]

    def answer(request):
        if request["method"] != "screenshot":
            return [{"id": request["id"], "result": {"state": "on"}}]
        event = {"method": "frame", "params": {"output": "main", "frame": new["frame"]}}
        reply = {"id": request["id"], "result": shots.pop(0)}
        return [event, json.dumps(reply, separators=(",", ":")).encode() + b"\n"]

    with FakeDaemon() as server:
        server.answer = answer
        server.daemon_threads = True  # or after a failure, closing would wait for the viewer
        viewer = view("--socket", server.socket_path, "--scale", "1")
        viewer.await_pixels(daemon.screenshot())
        viewer.close()


def test_a_stalled_link_drops_frames_and_passes_input(daemon, view, socket_path):
    daemon.show_stage(background="#000000")
    daemon.call("subscribe", events=["key"])
    first = daemon.screenshot()
    with contextlib.closing(Tunnel(socket_path, daemon)) as tunnel:
        viewer = view("--socket", socket_path, "--scale", "1")
        viewer.await_pixels(first)
        tunnel.is_open.clear()
        for level in range(1, 10):
            daemon.call("set", path="s", background=f"#{level}00")
            daemon.call("step", ms=20)
        viewer.xdotool("key", "m")
        assert heard(daemon, 2) == [("key", "m", True), ("key", "m", False)]

        tunnel.is_open.set()
        viewer.await_pixels(daemon.screenshot())
        assert tunnel.sent.count(b"screenshot") == 2

        # A daemon that never answers does not keep the window open.
        tunnel.is_open.clear()
        daemon.call("step", ms=20)
        viewer.close()


def test_it_can_watch_another_output_and_send_nothing(start_daemon, view, desktop, tmp_path):
    settings = tmp_path / "settings.ini"
    settings.write_text("[output marquee]\noutput = headless\nmode = 80x20\nrotate = 180\n")
    daemon = start_daemon("--config", settings)
    daemon.call("subscribe", events=["key", "pointer", "tap"])
    viewer = view("--socket", daemon.socket_path, "--output", "MARQUEE", "--view-only", "--scale=1")
    viewer.click(5, 5)
    viewer.xdotool("key", "5")
    shot = daemon.call("screenshot", output="marquee")
    assert (shot["output"], shot["rotate"], shot["aspect"]) == ("marquee", 180, 4)
    daemon.call("add", path="green", type="stage", background="#00ff00")
    daemon.call("show", stage="green", output="marquee")
    viewer.await_pixels(np.full((20, 80, 3), (0, 255, 0)))
    daemon.call("power", state="off", output="marquee")
    viewer.await_title("^the display is off")
    viewer.close()
    assert daemon.take_events() == []

    wrong = subprocess.run([VIEWER, "--socket", daemon.socket_path, "--output", "marqee"],
                           env=desktop, text=True, capture_output=True, timeout=PATIENCE)
    assert wrong.returncode == 1 and "marqee" in wrong.stderr


def test_a_stage_file_gets_a_daemon_of_its_own(view, tmp_path):
    def save(**properties):
        stage.write_text("\ufeff" + json.dumps({"width": 60, "height": 40, **properties}))

    stage = tmp_path / "title.json"
    save(background="#123456")
    viewer = view(stage, "--scale", "3", "--", "--format", "xrgb8888")
    path = Path(viewer.process.stdout.readline().strip().removeprefix("SCANSTAGE_SOCKET="))
    viewer.await_pixels(np.full((120, 180, 3), (0x12, 0x34, 0x56)))

    save(backgrond="#ff0000")
    viewer.await_title("backgrond")
    save(background="#ff0000")
    viewer.await_pixels(np.full((120, 180, 3), (255, 0, 0)))
    viewer.await_title("^[^ ]*title.json")

    with contextlib.closing(Connection(path)) as client:
        client.sync()
        viewer.close()
        assert client.read() is None
    assert not path.parent.exists()


@pytest.mark.parametrize("arguments, status, message", [
    (["--scale", "big"], 2, "--scale takes a number"),
    (["--", "--rotate", "90"], 2, "need a stage file"),
    (["missing.json"], 1, "missing.json: No such file"),
    (["--socket", "none"], 1, "check DISPLAY or WAYLAND_DISPLAY"),
])
def test_mistakes_are_named(tmp_path, arguments, status, message):
    result = subprocess.run([VIEWER, *arguments], cwd=tmp_path, text=True, capture_output=True,
                            env={"XDG_RUNTIME_DIR": str(tmp_path)}, timeout=PATIENCE)
    assert result.returncode == status and message in result.stderr


def test_the_manual_page_has_every_option():
    usage = subprocess.run([VIEWER, "--help"], check=True, text=True, capture_output=True).stdout
    page = (SOURCE / "man/scanstage-view.1").read_text().replace("\\-", "-")
    options = re.findall(r"^  (--\S+)", usage, re.MULTILINE)
    assert options and options == re.findall(r"^\.TP\n\.BI? (--\S+)", page, re.MULTILINE)
