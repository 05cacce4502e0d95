"""Starting and stopping."""

import signal
import stat
import subprocess

import numpy as np
import pytest

from harness import (
    BUILD, PATIENCE, assert_same_picture, daemon_command, daemon_environment, wait_until,
)
from oracle import screen


def run_daemon(*flags):
    return subprocess.run(daemon_command(*flags), env=daemon_environment(), text=True,
                          capture_output=True, timeout=PATIENCE)


def test_first_screen_stays_until_a_client_shows_something(daemon):
    first = daemon.screenshot()
    assert len(np.unique(first.reshape(-1, 3), axis=0)) > 2
    daemon.call("add", path="s", type="stage")
    daemon.call("step", ms=1000)
    assert_same_picture(daemon.screenshot(), first)
    daemon.call("show", stage="s")
    assert_same_picture(daemon.screenshot(), screen())


def test_first_screen_names_the_socket(start_daemon):
    assert (start_daemon().screenshot() != start_daemon().screenshot()).any()


def test_socket_is_for_its_user_and_group(daemon):
    assert stat.S_IMODE(daemon.socket_path.stat().st_mode) == 0o660


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT], ids=lambda how: how.name)
def test_signal_ends_it_and_takes_the_socket_away(daemon, how):
    daemon.sync()
    assert daemon.terminate(how) == 0
    assert not daemon.socket_path.exists()


def test_socket_may_come_from_the_environment(tmp_path_factory):
    path = tmp_path_factory.mktemp("s") / "s"
    environment = {**daemon_environment(), "SCANSTAGE_SOCKET": str(path)}
    with subprocess.Popen(daemon_command(), env=environment) as process:
        try:
            wait_until(path.is_socket, "the socket")
        finally:
            process.terminate()
    assert process.returncode == 0


def test_second_daemon_leaves_the_first_its_socket(daemon):
    second = run_daemon("--socket", daemon.socket_path)
    assert second.returncode == 1 and str(daemon.socket_path) in second.stderr
    assert "frames" in daemon.connect().call("stats")


def test_file_in_the_sockets_place_is_kept(tmp_path_factory):
    path = tmp_path_factory.mktemp("s") / "notes"
    path.write_text("mine")
    result = run_daemon("--socket", path)
    assert result.returncode == 1 and str(path) in result.stderr
    assert path.read_text() == "mine"


@pytest.mark.parametrize("flag, value", [
    ("--format", "rgb555"), ("--mode", "320"), ("--mode", "0x240"), ("--mode", "320x240x"),
    ("--mode", "320x240@0"), ("--clock", "sundial"), ("--colour", "red"),
])
def test_bad_flag_is_named(tmp_path, flag, value):
    result = run_daemon("--socket", tmp_path / "s", flag, value)
    assert result.returncode == 2 and flag.lstrip("-") in result.stderr


def test_help_lists_the_flags():
    text = subprocess.check_output([BUILD / "scanstaged", "--help"], text=True, timeout=PATIENCE)
    for flag in ("--output", "--mode", "--format", "--clock", "--socket"):
        assert flag in text
