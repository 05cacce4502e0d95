"""The commands of the README and the tutorial, run as printed in a fresh clone on a desktop."""

import contextlib
import os
import re
import shutil
import signal
import stat
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageGrab

from harness import BUILD, FAULT, PATIENCE, SOURCE, Connection, wait_until, write_png
from reader import Reader, read_blocks, without_comment

README, TUTORIAL = SOURCE / "README.md", SOURCE / "docs/tutorial.md"
PICTURES = BUILD / "tutorial"
BUILD_PATIENCE = 30 * PATIENCE

# The commands that cannot run here, each with what covers it instead.
LEFT_OUT = {
    "./run check": ".ci/run",  # its suites are the first part of ./run test
    "./run test": ".ci/run",
    "sudo make -C build install && sudo ldconfig": "tests/install/test_install.py",
    "scanstaged &": "tests/vm/test_kms.py",
}


def source_files():
    """What a clone would have if every change were committed, or all of a release archive."""
    if (SOURCE / ".git").exists():
        names = subprocess.check_output(
            ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], cwd=SOURCE)
        files = (SOURCE / os.fsdecode(name) for name in names.split(b"\0"))
    else:
        files = (file for file in SOURCE.rglob("*")
                 if not re.match(r"_?build\b", str(file.relative_to(SOURCE))))
    return [file for file in files if file.is_file()]


def require_packages():
    """./run would install missing ones, and a test must not change the machine."""
    lists = re.findall(r"^(?:BUILD|VIEWER)_PACKAGES=\((.*?)\)", (SOURCE / "run").read_text(),
                       re.MULTILINE | re.DOTALL)
    assert len(lists) == 2, "./run no longer lists its packages as this expects"
    packages = " ".join([*lists, "python3"]).split()
    if shutil.which("apt-get"):
        states = subprocess.run(["dpkg-query", "-Wf", "${db:Status-Status}\n", *packages],
                                text=True, capture_output=True)
        if states.returncode or set(states.stdout.split()) != {"installed"}:
            pytest.skip("needs the packages that ./run test installs")


@pytest.fixture
def home():
    """The reader's home, with the clone in it. Its path is short enough to hold a socket."""
    require_packages()
    with tempfile.TemporaryDirectory(prefix="scanstage-") as folder:
        for file in source_files():
            copy = Path(folder, "scanstage", file.relative_to(SOURCE))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, copy)
            copy.chmod(copy.stat().st_mode | stat.S_IWUSR)
        yield Path(folder)


class Desktop:
    def __init__(self, display):
        self.display = display

    def xdotool(self, *words):
        return subprocess.run(["xdotool", *words], env={**os.environ, "DISPLAY": self.display},
                              text=True, capture_output=True, timeout=PATIENCE).stdout.strip()

    def window(self):
        return self.xdotool("search", "--onlyvisible", "--name", "scanstage$")

    def count_colors(self):
        return len(ImageGrab.grab(xdisplay=self.display).getcolors(1 << 24))

    def close_window(self):
        """There is no window manager to ask, and SDL takes SIGTERM for the same event."""
        window = self.window()
        os.kill(int(self.xdotool("getwindowpid", window)), signal.SIGTERM)
        wait_until(lambda: not self.xdotool("getwindowpid", window), "the window to close")


@pytest.fixture
def desktop():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-noreset",
               "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield Desktop(f":{int(server.stdout.readline())}")
        finally:
            server.terminate()


def quicker_build(home):
    """Variables that only save time."""
    variables = {"CONFIG_SHELL": "/bin/sh", "CFLAGS": "-O0"}
    if ccache := shutil.which("ccache"):
        cache = subprocess.check_output([ccache, "--get-config", "cache_dir"], text=True).strip()
        variables.update(CC=f"{ccache} gcc", CCACHE_DIR=cache, CCACHE_BASEDIR=home,
                         CCACHE_NOHASHDIR="1")
    return variables


@contextlib.contextmanager
def reading(page, home, desktop):
    """A reader who has just logged in. Nothing of this process's environment reaches the shell."""
    login = {"HOME": home, "PATH": os.defpath, "DISPLAY": desktop.display,
             "DBUS_SESSION_BUS_ADDRESS": "disabled:", **quicker_build(home)}
    reader = Reader(page, LEFT_OUT, home / "scanstage", login, home / "shell.log")
    with contextlib.closing(reader):
        yield reader
        assert not FAULT.search(reader.output()), reader.output()


def watch_and_close(reader, desktop):
    """Waits for ./run to build and to show more than the daemon's logo, and closes its window."""
    deadline = time.monotonic() + BUILD_PATIENCE
    while not desktop.window():
        reader.assert_running()
        assert time.monotonic() < deadline, f"no window opened:\n{reader.output()}"
        time.sleep(0.2)
    wait_until(lambda: desktop.count_colors() > 100, "a scene in the window")
    desktop.close_window()


def connect(desktop, socket):
    """Once the logo is in the window, which both pages tell the reader to wait for."""
    wait_until(lambda: desktop.window() and desktop.count_colors() > 4, "the logo")
    connection = Connection(socket)
    connection.call("subscribe", events=["transition_done", "animation_done", "stage_reloaded"])
    return contextlib.closing(connection)


def expect(daemon, name, **params):
    event = daemon.next_event()
    assert event["method"] == name and params.items() <= event["params"].items(), event


def look(daemon, name):
    """The canvas. It is also saved, since the tutorial's pictures are copies of these."""
    screen = daemon.screenshot()
    PICTURES.mkdir(exist_ok=True)
    write_png(PICTURES / f"{name}.png", screen)
    return screen[::2, ::2]


def share_of(picture, color):
    """Within what RGB565 rounds away."""
    return (np.abs(picture.astype(int) - color).max(axis=2) <= 8).mean()


def shows_art(canvas, name, left, top):
    art = np.array(Image.open(SOURCE / "data/art" / name).convert("RGBA")).astype(int)
    under = canvas[top:top + art.shape[0], left:left + art.shape[1]]
    return (np.abs(under - art[..., :3]).max(axis=2) <= 8)[art[..., 3] == 255].all()


def test_what_is_left_out_is_on_a_page_and_covered_elsewhere():
    commands = {without_comment(line) for page in (README, TUTORIAL)
                for name, lines in read_blocks(page) if not name for line in lines}
    assert LEFT_OUT.keys() - commands == set()
    assert [test for test in LEFT_OUT.values() if not (SOURCE / test).exists()] == []


@pytest.mark.parametrize("page", [README, TUTORIAL], ids=lambda page: page.name)
def test_no_command_is_in_a_sentence_where_it_would_not_be_run(page):
    command = r"`(?:sudo|\./run|scanstage[\w-]*|python3|make) [^`]*`"
    assert re.findall(command, page.read_text()) == []


def test_readme(home, desktop):
    with reading(README, home, desktop) as reader:
        reader.follow("./run demo", wait=False)
        watch_and_close(reader, desktop)  # the demo
        watch_and_close(reader, desktop)  # the showcase
        reader.wait()

        reader.follow("--output headless")
        with connect(desktop, home / "scanstage.sock") as daemon:
            reader.follow("scanstage show title")
            canvas = daemon.screenshot()[::2, ::2]
            assert shows_art(canvas, "logo.png", 36, 99)
            assert share_of(canvas, (0x20, 0x30, 0x60)) > 0.8

            reader.follow("./hello")
            assert daemon.call("get", path="title/ship")["x"] > 320
            assert 0.01 < share_of(daemon.screenshot(), (255, 255, 255)) < 0.5
            assert daemon.call("pop") == {"popped": True}

            reader.follow()
            wait_until(lambda: not desktop.window(), "the viewer to be stopped")


def test_tutorial(home, desktop):
    with reading(TUTORIAL, home, desktop) as reader:
        reader.follow("./run demo", wait=False)
        watch_and_close(reader, desktop)
        reader.wait()

        reader.follow("--output headless")
        with connect(desktop, home / "skyrunner/socket") as daemon:
            make_a_sprite(reader, daemon)
            make_the_title(reader, daemon)
            make_the_level(reader, daemon)
            fly(reader, daemon)
            reader.follow()
            assert daemon.read() is None, "the daemon was to be stopped"
    assert Image.open(home / "skyrunner/title.png").size == (640, 480)


def make_a_sprite(reader, daemon):
    reader.follow("scanstage show hello")
    assert shows_art(daemon.screenshot()[::2, ::2], "hero.png", 130, 104)
    daemon.take_events()
    reader.follow("to.rotation")
    expect(daemon, "animation_done", path="hello/ship")
    assert 0.9 < share_of(look(daemon, "sprite"), (0x20, 0x30, 0x60)) < 0.97


def make_the_title(reader, daemon):
    reader.follow("scanstage show title.json")
    expect(daemon, "transition_done", stage="title")
    assert share_of(look(daemon, "title")[40:72], (0xff, 0xd8, 0x70)) > 0.1
    reader.follow("sed -i")
    expect(daemon, "stage_reloaded", stage="title")
    assert daemon.call("get", path="title/name")["text"] == "STAR PILOT"


def make_the_level(reader, daemon):
    reader.follow("sed -i")
    expect(daemon, "stage_reloaded", stage="title")
    reader.follow("inject start")
    expect(daemon, "transition_done", stage="level")
    reader.follow("vars score")
    wait_until(lambda: daemon.call("get", path="level/eye")["x"] > 50, "the camera to move")
    daemon.call("set", path="level/ship", x=500)
    assert shows_art(daemon.screenshot()[::2, ::2], "hero.png", 130, 84)
    assert daemon.call("vars") == {"score": "1200"}


def fly(reader, daemon):
    def height():
        return daemon.call("get", path="level/ship")["y"]

    reader.follow("import scanstage")
    daemon.take_events()
    reader.follow("python3 fly.py", wait=False)
    wait_until(lambda: daemon.call("vars")["score"] != "1200", "the loop to start")
    expect(daemon, "transition_done", stage="level")
    daemon.call("inject", key="up", pressed=True)
    wait_until(lambda: height() < 80, "the ship to climb")
    look(daemon, "flying")
    daemon.call("inject", key="esc")
    reader.wait()
    expect(daemon, "transition_done", stage="title")
