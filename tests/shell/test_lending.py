"""release, acquire and `scanstage run`."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from command import COMMAND
from harness import PATIENCE, wait_until


@pytest.fixture
def daemon(shared_daemon):
    """One for all tests, each of which must leave nothing lent."""
    yield shared_daemon
    wait_until(lambda: state(shared_daemon) == "on", "the end of the loan")


def state(daemon):
    return daemon.call("outputs")["outputs"][0]["state"]


@contextlib.contextmanager
def running(socket_path, script="echo started; exec cat"):
    """A wrapper whose program has printed its first line, and ends with its input."""
    with subprocess.Popen([COMMAND, "--socket", socket_path, "run", "--", "sh", "-c", script],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as wrapper:
        assert wrapper.stdout.readline() == b"started\n"
        yield wrapper


def test_a_loan_belongs_to_its_connection(daemon):
    borrower, watcher = daemon.connect(), daemon.connect()
    watcher.call("subscribe", events=["output_changed"])
    daemon.call("acquire")
    for end in lambda: borrower.call("acquire"), borrower.close:
        borrower.call("release")
        borrower.call("release")
        assert watcher.next_event()["params"]["state"] == "lent"
        for method in "release", "acquire":
            assert '"main" is lent on another connection' in daemon.refused(method)
        end()
        assert watcher.next_event()["params"]["state"] == "on"
    watcher.close()


def test_commands_sent_meanwhile_apply(daemon):
    daemon.call("release")
    daemon.call("add", path="later", type="stage", background="#0f0")
    shown = daemon.send("show", stage="later", transition={"type": "fade", "ms": 50}, wait=True)
    for _ in range(3):
        daemon.call("step", ms=50)
    assert daemon.result(shown) == {}
    daemon.call("acquire")
    assert (daemon.screenshot() == (0, 255, 0)).all()


def test_release_from_a_shell_lasts_until_acquire(daemon, shell):
    shell("release")
    shell("release")
    assert state(daemon) == "lent"
    assert '"acquire" takes it back' in daemon.refused("release")
    shell("acquire")
    assert state(daemon) == "on"


def state_after(daemon, seconds):
    daemon.call("step", ms=seconds * 1000)
    return state(daemon)


def expect_return_after_30_s(daemon):
    assert state_after(daemon, 29) == "lent"
    # The daemon may hear only now that a connection has closed.
    assert "on" in (state_after(daemon, 1), state_after(daemon, 30))


def test_a_detached_loan_ends_by_itself(daemon, shell):
    """Its caller here is no script, and lives on as a front end would."""
    shell("release")
    expect_return_after_30_s(daemon)


def test_a_detached_loan_lasts_while_its_client_is_connected(daemon):
    borrower = daemon.connect()
    borrower.call("release", detach=True)
    assert state_after(daemon, 3600) == "lent"
    borrower.close()
    expect_return_after_30_s(daemon)


@pytest.mark.parametrize("words", ["release", "--no-wait release"])
def test_a_detached_loan_lasts_until_its_script_has_died(daemon, shell, words):
    with subprocess.Popen(["sh", "-c", f'"$0" {words}; echo; read line', COMMAND],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, **shell.options) as script:
        script.stdout.readline()
        shell("stats")
        assert state_after(daemon, 3600) == "lent"
        script.kill()
        os.waitid(os.P_PID, script.pid, os.WEXITED | os.WNOWAIT)  # a zombie is dead enough
        expect_return_after_30_s(daemon)


def test_the_script_that_started_a_dead_one_keeps_no_loan(daemon, shell):
    inner = '"$0" release; kill -9 $$'
    with subprocess.Popen(["sh", "-c", 'sh -c "$1" "$0"; echo; read line', COMMAND, inner],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True,
                          **shell.options) as outer:
        outer.stdout.readline()
        expect_return_after_30_s(daemon)


def test_the_program_runs_during_the_loan_with_its_words_as_they_are(daemon, shell):
    (output,) = json.loads(shell("run", "--", COMMAND, "outputs"))["outputs"]
    assert (output["state"], state(daemon)) == ("lent", "on")
    words = ["$HOME; *", "--help", "a=b", "--", ""]
    for dashes in ["--"], []:
        assert shell("run", *dashes, "printf", "[%s]", *words) == "[$HOME; *][--help][a=b][--][]"
    assert shell("run", "cat", stdin=b"coin") == "coin"


def test_the_program_inherits_nothing_of_the_wrapper(shell):
    def ignore_children():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    for words in ["ls", "/proc/self/fd"], ["grep", "^Sig[BI]", "/proc/self/status"]:
        alone = subprocess.run(words, capture_output=True, text=True, preexec_fn=ignore_children)
        assert shell("run", "--", *words, preexec_fn=ignore_children) == alone.stdout


def test_the_status_is_what_a_shell_would_give(shell, tmp_path):
    assert shell.fails(7, "run", "--", "sh", "-c", "exit 7") == ""
    assert shell.fails(128 + signal.SIGKILL, "run", "--", "sh", "-c", "kill -9 $$") == ""
    assert "cannot run no-such-game" in shell.fails(127, "run", "--", "no-such-game")
    (tmp_path / "rom").touch()
    assert "Permission denied" in shell.fails(126, "run", "--", "./rom")
    assert "needs a program" in shell.fails(2, "run", "--")
    assert shell("run", "--help") == shell("help", "run") != ""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1])
def test_signals_are_passed_on(daemon, number):
    program = (f"import signal, sys; signal.pthread_sigmask(signal.SIG_BLOCK, [{number:d}]); "
               f"print('started', flush=True); sys.exit(int(signal.sigwait([{number:d}])))")
    with running(daemon.socket_path, f'exec {sys.executable} -S -c "{program}"') as wrapper:
        wrapper.send_signal(number)
        assert wrapper.wait(PATIENCE) == number


def test_killing_the_wrapper_ends_the_loan_and_the_program(daemon):
    with running(daemon.socket_path) as wrapper:
        assert state(daemon) == "lent"
        wrapper.kill()
        assert wrapper.stdout.read() == b""  # though its input is still open


def test_the_program_runs_without_a_loan_and_gets_one_when_it_can(daemon, shell):
    assert "start scanstaged" in shell.fails(5, "run", "--socket", "/nowhere", "sh", "-c", "exit 5")
    assert 'no output "side"' in shell.fails(5, "run", "--output", "side", "sh", "-c", "exit 5")
    daemon.call("release")
    with running(daemon.socket_path):
        daemon.call("acquire")
        wait_until(lambda: state(daemon) == "lent", "the loan")


def test_a_daemon_that_restarts_is_asked_again():
    with tempfile.TemporaryDirectory(prefix="scanstage-") as folder:
        path = Path(folder, "socket")
        with running(path), socket.socket(socket.AF_UNIX) as listener:
            listener.bind(os.fspath(path))
            listener.listen()
            listener.settimeout(PATIENCE)
            for _ in range(2):
                with listener.accept()[0] as peer, peer.makefile() as lines:
                    assert json.loads(lines.readline())["method"] == "release"
                    peer.sendall(b'{"id":1,"result":{}}\n')
