"""The command as a frontend's hooks use it: fallbacks, --no-wait, and the marquee example."""

import contextlib
import glob
import fcntl
import json
import os
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from command import Shell
from harness import (BUILD, PATIENCE, SOURCE, assert_same_picture, noise, solid, wait_until,
                     write_png)
from process import stopped

AWKWARD = "Pac-Man (USA) [!] & Co's"


def shell_for(socket_path, folder):
    shell = Shell(socket_path, folder)
    shell.options["env"]["XDG_RUNTIME_DIR"] = str(folder)
    return shell


@pytest.fixture
def shell(daemon, tmp_path):
    return shell_for(daemon.socket_path, tmp_path)


@pytest.fixture
def link():
    """Where a daemon's socket will be found later."""
    with tempfile.TemporaryDirectory(prefix="scanstage-") as folder:
        yield Path(folder, "socket")


def save(path, seed):
    path.parent.mkdir(parents=True, exist_ok=True)
    write_png(path, noise(320, 240, seed))
    return noise(320, 240, seed)


def wait_for_picture(daemon, picture):
    wait_until(lambda: (daemon.screenshot() == picture).all(), "the picture")


def waiting_processes(folder):
    """Those that hold the queue's file open."""
    (queue,) = folder.glob("*.queue")
    count = 0
    # Path.glob raises if a process ends while it is listed, and this glob does not.
    for descriptor in glob.glob("/proc/[0-9]*/fd/[3-9]"):
        with contextlib.suppress(OSError):
            count += Path(descriptor).readlink() == queue
    return count


@pytest.mark.parametrize("name", [AWKWARD + ".png", "パックマン.png", "art/../a,b=c.png"])
def test_fallbacks_are_bare_words(shell, daemon, tmp_path, name):
    (tmp_path / "art").mkdir()
    picture = save(tmp_path / name, 1)
    save(tmp_path / "later.png", 2)
    assert shell("preload", name, "later.png") == ""
    answer = json.loads(shell("show", "absent.png", name, "later.png", "text=Pac-Man"))
    assert answer == {"image": f"{tmp_path}/{name}"}
    assert_same_picture(daemon.screenshot(), picture)
    assert json.loads(shell("show", "absent.png", "text=1942")) == {"text": "1942"}


def test_a_stage_file_is_shown(shell, daemon, tmp_path):
    (tmp_path / "Title.JSON").write_text('{"background": "#00f"}')
    assert json.loads(shell("show", "Title.JSON")) == {"stage": "Title"}
    assert_same_picture(daemon.screenshot(), solid(320, 240, (0, 0, 255)))


def test_no_wait_returns_while_the_daemon_is_stopped_and_keeps_the_file(shell, daemon, tmp_path):
    picture = save(tmp_path / "passing.png", 1)
    with stopped(daemon):
        assert shell("--no-wait", "show", "passing.png") == ""
        (tmp_path / "passing.png").unlink()
    wait_for_picture(daemon, picture)


@pytest.mark.parametrize("words", [("show", "/dev/stdin"), ("show", "image=/dev/fd/0"),
                                   ("screenshot", "-")])
def test_no_wait_refuses_descriptors_that_it_would_close(shell, words):
    assert f"--no-wait cannot use {words[1]}" in shell.fails(1, "--no-wait", *words)


def test_no_wait_takes_a_text_that_looks_like_a_descriptor(shell):
    shell("--no-wait", "vars", "log=/dev/stderr")
    assert json.loads(shell("vars")) == {"log": "/dev/stderr"}


def test_no_wait_keeps_the_order_of_any_methods(shell, daemon, tmp_path):
    write_png(tmp_path / "slow.png", solid(2000, 2000, (255, 0, 0)))
    with stopped(daemon):
        shell("--no-wait", "add", "s", "stage")
        shell("--no-wait", "add", "s/a", "sprite", "image=slow.png")
        for x in range(20):
            shell("set", "s/a", f"x={x}", "--no-wait")
        shell("--no-wait", "batch", stdin=b'[{"method": "set", "params": {"path": "s/a", "y": 7}}]')
    node = json.loads(shell("get", "s/a"))
    assert (node["x"], node["y"]) == (19, 7)
    assert "s/a" not in daemon.log()


def test_the_last_of_many_quick_shows_wins(shell, daemon, tmp_path):
    write_png(tmp_path / "large.png", solid(2000, 1500, (255, 0, 0)))
    last = save(tmp_path / "last.png", 1)
    for i in range(30):
        (tmp_path / f"{i}.png").write_bytes((tmp_path / "large.png").read_bytes())
        shell("--no-wait", "show", f"{i}.png")
    shell("--no-wait", "show", "last.png")
    shell("stats")
    wait_for_picture(daemon, last)


def test_requests_wait_for_a_daemon_that_is_down(start_daemon, link, tmp_path):
    shell = shell_for(link, tmp_path)
    last = save(tmp_path / "last.png", 1)
    for i in range(10):
        shell("--no-wait", "show", f"text={i}")
    shell("--no-wait", "show", "last.png")
    wait_until(lambda: waiting_processes(tmp_path) == 1, "the earlier shows to give way")
    daemon = start_daemon()
    link.symlink_to(daemon.socket_path)
    wait_for_picture(daemon, last)
    wait_until(lambda: waiting_processes(tmp_path) == 0, "the last one to end")


def test_no_wait_returns_while_the_backlog_is_full(daemon, link, tmp_path):
    picture = save(tmp_path / "a.png", 1)
    with socket.socket(socket.AF_UNIX) as deaf, socket.socket(socket.AF_UNIX) as first:
        deaf.bind(str(link))
        deaf.listen(0)
        first.connect(str(link))
        shell_for(link, tmp_path)("--no-wait", "show", "a.png")
        link.unlink()
        link.symlink_to(daemon.socket_path)
    wait_for_picture(daemon, picture)


def test_no_wait_does_not_keep_the_callers_lock(shell, daemon, tmp_path):
    with stopped(daemon):
        with (tmp_path / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            shell("--no-wait", "show", "text=a", pass_fds=[lock.fileno()])
        with (tmp_path / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    shell("stats")
    shown = daemon.screenshot()
    assert_same_picture(shown, words_on_screen(daemon, "a"))


def test_a_refusal_of_no_wait_is_in_the_daemons_log(shell, daemon):
    assert shell("--no-wait", "show", "absent.png") == ""
    wait_until(lambda: "absent.png" in daemon.log(), "the log line")


@pytest.fixture
def select(shell, tmp_path):
    """Fires an event at the hook, installed as the manual says."""
    env = {**shell.options["env"], "HOME": str(tmp_path), "PATH": f"{BUILD}:{os.environ['PATH']}"}

    def fire(event, *words):
        script = tmp_path / ".emulationstation/scripts" / event / "marquee"
        if not script.exists():
            script.parent.mkdir(parents=True)
            script.symlink_to(SOURCE / "data/examples/marquee/hook")
        line = " ".join(f'"{word}"' for word in (script, *words, "input"))
        done = subprocess.run(line, shell=True, env=env, capture_output=True, timeout=PATIENCE)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")

    return fire


def words_on_screen(daemon, text):
    daemon.call("show", text=text)
    picture = daemon.screenshot()
    daemon.call("show", text="")
    return picture


@pytest.mark.parametrize("game", [AWKWARD, "パックマン", "Hacks/Dr. Who v1.1"])
def test_the_marquee_falls_back_from_game_to_system_to_name(daemon, select, tmp_path, game):
    roms = tmp_path / "RetroPie/roms/nes"
    event = "game-select", "nes", roms / f"{game}.zip", "-Pac-Man {2}"
    name = words_on_screen(daemon, "-Pac-Man {2}")
    select(*event)
    wait_for_picture(daemon, name)

    for seed, path in enumerate([
        tmp_path / "marquees/nes.png",
        roms / f"images/{Path(game).name}-marquee.jpg",
        tmp_path / f".emulationstation/downloaded_media/nes/marquees/{game}.png",
        roms / f"media/marquees/{game}.PNG",
    ]):
        picture = save(path, seed)
        select(*event)
        wait_for_picture(daemon, picture)

    daemon.call("show", text="")
    (tmp_path / "marquees/nes" / game).parent.mkdir(parents=True)
    (tmp_path / f"marquees/nes/{game}.png").write_text("<html>Too many requests</html>")
    select("game-select", "favorites", *event[2:])
    wait_for_picture(daemon, picture)


@pytest.mark.parametrize("extension", ["webp", "HEIC", "avif", "bmp", "svg"])
def test_the_marquee_knows_each_extension(daemon, select, tmp_path, extension):
    picture = noise(320, 240)
    (tmp_path / "marquees").mkdir()
    write_png(tmp_path / "a.png", picture)
    (tmp_path / "a.png").rename(tmp_path / f"marquees/nes.{extension}")
    select("game-select", "nes", tmp_path / "RetroPie/roms/nes/a.zip", "A")
    wait_for_picture(daemon, picture)


def test_the_marquee_follows_a_rom_whose_name_is_not_utf8(daemon, select, tmp_path):
    roms, game = tmp_path / "RetroPie/roms/nes", "Pok\udce9mon"
    event = "game-select", "nes", roms / f"{game}.zip", game
    name = words_on_screen(daemon, "Pok\ufffdmon")
    select(*event)
    wait_for_picture(daemon, name)
    picture = save(roms / f"media/marquees/{game}.png", 1)
    select(*event)
    wait_for_picture(daemon, picture)


def test_a_system_shows_its_marquee_or_its_name(daemon, select, shell, tmp_path):
    name, picture = words_on_screen(daemon, "snes"), save(tmp_path / "marquees/nes.png", 1)
    select("system-select", "nes")
    wait_for_picture(daemon, picture)
    select("system-select", "snes")
    select("game-select", "NULL", "NULL", "NULL")
    shell("stats")
    assert_same_picture(daemon.screenshot(), name)
