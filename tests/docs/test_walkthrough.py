"""The code blocks of the README and the tutorial, taken from the pages and run in order."""

import contextlib
import os
import shlex
import tempfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness import BUILD, FAULT, SOURCE, Connection, daemon_environment, wait_until, write_png
from reader import Reader, command_of, read_blocks

README, TUTORIAL = SOURCE / "README.md", SOURCE / "docs/tutorial.md"
PICTURES = BUILD / "tutorial"

# The commands that cannot run here, each with what covers it instead. Of `./run demo` and
# `./run showcase`, that is the program which they start.
LEFT_OUT = {
    "./run demo": "tests/data/test_demo.py",
    "./run showcase": "tests/data/test_showcase.py",
    "./run test": ".ci/run",
    "autoreconf -i && ./configure && make && sudo make install && sudo ldconfig":
        "tests/install/test_install.py",
    "pip install .": "tests/client/test_python_files.py",
    "sudo apt build-dep ./ && DEB_BUILD_OPTIONS=nocheck dpkg-buildpackage --build=binary --no-sign":
        "tests/package/build",
    "sudo apt install ../scanstage_*.deb ../python3-scanstage_*.deb": "tests/vm/test_service.py",
    'sudo adduser "$USER" scanstage': "tests/vm/test_service.py",
    "sudo systemctl enable --now scanstage": "tests/vm/test_service.py",
    "scanstaged &": "tests/vm/test_kms.py",
    "scanstage-view &": "tests/tools/test_viewer.py",
}


@pytest.fixture
def home():
    """Stands in for both the reader's home and the built source tree. Short, to hold a socket."""
    with tempfile.TemporaryDirectory(prefix="scanstage-") as folder:
        Path(folder, "build").symlink_to(BUILD)
        for name in ("data", "src"):
            Path(folder, name).symlink_to(SOURCE / name)
        yield Path(folder)


@contextlib.contextmanager
def reading(page, home, **variables):
    environment = {**daemon_environment(), "HOME": home, "XDG_RUNTIME_DIR": home,
                   "SCANSTAGE_SOCKET": home / "socket", "PYTHONDONTWRITEBYTECODE": "1", **variables}
    with contextlib.closing(Reader(page, LEFT_OUT, home, environment)) as reader:
        yield reader
        assert not FAULT.search(reader.output()), reader.output()


def connect(reader, socket):
    wait_until(lambda: "listening on" in reader.output(), "the daemon")
    connection = Connection(socket)
    connection.call("subscribe", events=["transition_done", "animation_done", "stage_reloaded"])
    return contextlib.closing(connection)


def as_installed(home):
    """The variables that make the build folder look installed."""
    libraries = BUILD / ".libs"
    is_sanitized = b"__asan_init" in (libraries / "libscanstage.so").read_bytes()
    (home / "scanstage.pc").write_text(
        f"Name: scanstage\nDescription:\nVersion: 0\nCflags: -I{shlex.quote(str(SOURCE))}/include\n"
        f"Libs: -L{libraries} -lscanstage {'-fsanitize=address,undefined' * is_sanitized}\n")
    return {"PATH": f"{BUILD}:{os.environ['PATH']}", "PYTHONPATH": SOURCE / "src/client/python",
            "PKG_CONFIG_PATH": home, "LD_LIBRARY_PATH": libraries}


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
    commands = {command_of(line) for page in (README, TUTORIAL)
                for name, lines in read_blocks(page) if not name for line in lines}
    assert LEFT_OUT.keys() - commands == set()
    assert [test for test in LEFT_OUT.values() if not (SOURCE / test).exists()] == []


def test_readme(home):
    with reading(README, home, **as_installed(home)) as reader:
        reader.follow("--output headless")
        with connect(reader, home / "socket") as daemon:
            reader.follow("scanstage show title")
            canvas = daemon.screenshot()[::2, ::2]
            assert shows_art(canvas, "logo.png", 36, 99)
            assert share_of(canvas, (0x20, 0x30, 0x60)) > 0.8

            reader.follow()
            assert daemon.call("get", path="title/ship")["x"] > 320
            assert 0.01 < share_of(daemon.screenshot(), (255, 255, 255)) < 0.5
            assert daemon.call("pop") == {"popped": True}


def test_tutorial(home):
    with reading(TUTORIAL, home) as reader:
        reader.follow("--output headless")
        with connect(reader, home / "skyrunner/socket") as daemon:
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
