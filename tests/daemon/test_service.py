"""The daemon under a stand-in for systemd, which passes it a socket and hears its reports."""

import contextlib
import os
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

import harness

# Passes its standard input as descriptor 3 and 4, and ends in the daemon under the same id.
ACTIVATE = ["sh", "-c", 'LISTEN_PID=$$ exec "$@" 3<&0 4<&0 </dev/null', "sh"]
# As systemd does, and in case the tests themselves run under nohup.
RESET_SIGNALS = ["env", "--default-signal"]


class Manager:
    def __init__(self, folder, stack):
        self._stack = stack
        self.path = folder / "socket"
        self.log = folder / "log"
        self.listener = stack.enter_context(socket.socket(socket.AF_UNIX))
        self.listener.bind(str(self.path))
        self.listener.listen()
        self.reports = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        self.reports.bind(str(folder / "notify"))
        self.reports.settimeout(harness.PATIENCE)

    def start(self, *flags, passing=None, before=(), **variables):
        with self.log.open("wb") as log:
            stream = os.fstat(log.fileno())
            process = subprocess.Popen(
                [*RESET_SIGNALS, *before, *ACTIVATE, *harness.daemon_command(*flags)],
                stdin=passing or self.listener, stdout=log, stderr=log,
                env={**harness.daemon_environment(), "LISTEN_FDS": "1",
                     "NOTIFY_SOCKET": self.reports.getsockname(),
                     "JOURNAL_STREAM": f"{stream.st_dev}:{stream.st_ino}", **variables})
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process

    def connect(self):
        return self._stack.enter_context(contextlib.closing(harness.Connection(self.path)))

    def next_report(self):
        return self.reports.recv(4096).decode()

    def next_status(self):
        while not (report := self.next_report()).startswith("STATUS="):
            pass
        return report.removeprefix("STATUS=")

    def expect_feeding(self):
        assert [self.next_report() for _ in range(3)] == ["WATCHDOG=1"] * 3

    def stop(self, process, how=signal.SIGTERM):
        process.send_signal(how)
        while self.next_report() != "STOPPING=1":
            pass
        assert process.wait(harness.PATIENCE) == 0, self.log.read_text()


@pytest.fixture
def manager():
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="scanstage-"))
        yield Manager(Path(folder), stack)


def test_passed_socket_is_served_and_outlives_the_daemon(manager, tmp_path):
    for how in [signal.SIGTERM, signal.SIGHUP]:
        early = manager.connect()
        request = early.send("stats")
        process = manager.start("--socket", tmp_path / "unused")
        assert manager.next_report() == "READY=1\nSTATUS=main: on, headless 320x240"
        assert early.result(request)["output"] == "headless"
        assert not (tmp_path / "unused").exists()
        manager.stop(process, how)
        assert f"<6>listening on {manager.path}\n" in manager.log.read_text()
        assert f"<6>stopping on a signal: {signal.strsignal(how)}\n" in manager.log.read_text()


def test_only_changes_are_reported_when_there_is_no_watchdog(manager):
    process = manager.start()
    manager.next_report()
    client = manager.connect()
    client.show_stage()
    client.sync()
    process.terminate()
    assert manager.next_report() == "STOPPING=1"


def test_still_lent_and_dark_screens_feed_the_watchdog(manager):
    process = manager.start(WATCHDOG_USEC="30000")
    manager.next_report()
    manager.expect_feeding()
    client = manager.connect()
    for method, params, state in [("release", {}, "lent"), ("acquire", {}, "on"),
                                  ("power", {"state": "off"}, "off")]:
        client.call(method, **params)
        assert manager.next_status() == f"main: {state}, headless 320x240"
        manager.expect_feeding()
    manager.stop(process)


def test_it_is_ready_and_healthy_without_a_display(manager):
    process = manager.start("--output", "DSI-99", "--clock", "real", WATCHDOG_USEC="30000")
    assert manager.next_report().startswith("READY=1\nSTATUS=main: waiting, ")
    manager.expect_feeding()
    manager.connect().sync()
    manager.stop(process)


def test_status_names_every_screen(manager, tmp_path):
    (tmp_path / "two.ini").write_text("[output marquee]\nmode = 128x32\n")
    process = manager.start("--config", tmp_path / "two.ini")
    manager.next_report()
    manager.connect().call("power", state="off", output="marquee")
    assert manager.next_status() == "main: on, headless 320x240; marquee: off, headless 128x32"
    manager.stop(process)


def test_nohup_keeps_it_running(manager):
    process = manager.start(before=["nohup"])
    manager.next_report()
    process.send_signal(signal.SIGHUP)
    manager.connect().sync()
    manager.stop(process)
    assert signal.strsignal(signal.SIGHUP) not in manager.log.read_text()


@pytest.mark.parametrize("kind, count, cure", [
    (socket.SOCK_DGRAM, "1", "ListenStream=/a/path"),
    (socket.SOCK_STREAM, "1", "Accept=no"),
    (socket.SOCK_STREAM, "2", "keep one ListenStream="),
])
def test_wrong_socket_is_refused_with_its_cure(manager, kind, count, cure):
    ours, theirs = socket.socketpair(type=kind)
    with ours, theirs:
        assert manager.start(passing=theirs, LISTEN_FDS=count).wait(harness.PATIENCE) == 1
    assert manager.log.read_text().startswith("<3>error: ")
    assert cure in manager.log.read_text()


def test_log_that_is_not_the_journal_has_no_priorities(manager):
    assert manager.start("--mode", "wide", JOURNAL_STREAM="0:1").wait(harness.PATIENCE) == 2
    assert manager.log.read_text().startswith("scanstaged: error: ")
