"""The Python module when the daemon is slow, gone or new."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import tempfile
import threading

import pytest

import harness
from fake_daemon import FakeDaemon
from harness import PATIENCE

import scanstage


@pytest.fixture
def listener():
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as made:
        made.bind(f"{folder}/socket")
        made.listen()
        made.settimeout(PATIENCE)
        yield made


@pytest.fixture
def restart(listener):
    """Starts a new daemon behind the same socket, as systemd does."""
    running = []

    def stop():
        while running:
            running[0].kill()
            running.pop().wait()

    def start():
        stop()
        running.append(subprocess.Popen(
            ["sh", "-c", 'LISTEN_PID=$$ LISTEN_FDS=1 exec "$@" 3<&0 </dev/null', "sh",
             *harness.daemon_command("--socket", listener.getsockname())],
            stdin=listener, env=harness.daemon_environment()))
        return running[0]

    yield start
    stop()


@contextlib.contextmanager
def dropping_daemon(listener):
    """Always the same daemon, which hangs up at the first `remove` and the first `stats`."""
    heard, done = [], threading.Event()

    def serve():
        while not done.is_set():
            with listener.accept()[0] as peer, peer.makefile("rb") as lines:
                for request in map(json.loads, lines):
                    heard.append(request["method"])
                    if heard[-1] in ("remove", "stats") and heard.count(heard[-1]) == 1:
                        break
                    reply = {"id": request["id"], "result": {"instance": "same"}}
                    peer.sendall(json.dumps(reply).encode() + b"\n")

    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    with scanstage.connect(listener.getsockname(), timeout=PATIENCE) as display:
        yield display, heard
        done.set()
    thread.join()


def test_a_restart_is_noticed_behind_a_socket_that_stays(listener, restart):
    restart()
    with scanstage.connect(listener.getsockname(), timeout=PATIENCE) as display:
        display.subscribe("button")
        stage = display.stage("s")
        restart()
        with pytest.raises(scanstage.Restarted, match="has restarted"):
            display.stage("unsent")
        with pytest.raises(scanstage.Refused):
            display["unsent"]
        display.inject("a", pressed=True)
        assert [event.type for event in display.events(timeout=0)] == ["reconnected", "button"]

        @display.on_restart
        def build():
            with display.batch:
                display.stage("s").rect("box", x=100)

        build()
        box, seen = stage["box"], []
        for frame in display.frames():
            seen.append((frame.restarted, box.x, frame.held))
            box.x += 1
            if frame.number == 1:
                process = restart()
            if frame.number == 3:
                break
        assert seen == [(False, 100, {"a"}), (False, 101, {"a"}),
                        (True, 100, set()), (False, 101, set())]

        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        display._session.timeout = 0.05
        with pytest.raises(scanstage.Timeout, match="set: no answer"):
            box.x = 7
        display._session.timeout = PATIENCE
        process.send_signal(signal.SIGCONT)
        assert box.x == 7, "the late answer was taken for this one"


@pytest.mark.parametrize("flushes", [False, True])
def test_a_turn_that_loses_its_objects_reaches_its_end(listener, restart, flushes):
    restart()
    with scanstage.connect(listener.getsockname(), timeout=PATIENCE) as display:
        display.on_restart(lambda: display.stage("s"))
        stage = display.stage("s")
        for frame in display.frames():
            if frame.number == 0:
                shot = stage.rect(x=5)
                shot.y = 7
            elif frame.number == 1:
                restart()
                if flushes:
                    shot.width = 3
                    display.flush()
                assert (shot.x, shot.y, shot.alpha) == (5, 7, 1)
                shot.y += 1
            else:
                break
        assert frame.restarted and shot.name not in stage
        for frame in display.frames():
            with pytest.raises(scanstage.Refused):
                shot.y
            restart()
            shot.y += 1
            break
        display.stats()  # would raise, had that change been sent


def test_the_daemons_farewell_is_a_lost_connection_and_no_refusal():
    farewell = {"id": None, "error": {"code": -32000, "message": "too many clients"}}
    with FakeDaemon() as fake, scanstage.connect(fake.socket_path, timeout=PATIENCE) as display:
        fake.answer = lambda request: [farewell, None]
        with pytest.raises(scanstage.ConnectionLost, match="too many clients"):
            display.remove("s")


def test_only_questions_are_asked_again(listener):
    with dropping_daemon(listener) as (display, heard):
        with pytest.raises(scanstage.ConnectionLost):
            display.remove("s")
        display.stats()
    assert heard == ["identify", "remove", "identify", "stats", "identify", "stats"]


def test_a_broken_connection_loses_owned_objects(listener):
    with dropping_daemon(listener) as (display, _):
        with display.batch:
            display.stage("s").rect(owned=True)
        with pytest.raises(scanstage.Restarted, match="owned objects are gone"):
            display.stats()
        display.stats()


def test_no_daemon(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(scanstage.Unreachable, match="at none: No such.*scanstaged.*systemctl"):
        scanstage.connect("none", wait=0.06)
    for path in "", "x" * 108:
        with pytest.raises(scanstage.Error, match="1 to 107 bytes"):
            scanstage.connect(path)


def test_the_default_socket(tmp_path, monkeypatch):
    system = tmp_path / "system"
    monkeypatch.setattr(scanstage._wire, "SYSTEM_SOCKET", str(system))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setenv("XDG_RUNTIME_DIR", "/runtime")
    monkeypatch.setenv("SCANSTAGE_SOCKET", "/chosen")
    assert scanstage.default_socket() == "/chosen"
    monkeypatch.setenv("SCANSTAGE_SOCKET", "")
    assert scanstage.default_socket() == "/runtime/scanstage.sock"
    system.touch()
    assert scanstage.default_socket() == str(system)
    system.unlink()
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert scanstage.default_socket() == str(system)
