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

from command import COMMAND, Shell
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


@pytest.fixture
def two(start_daemon, tmp_path):
    """A daemon with a marquee, and a shell for it."""
    (tmp_path / "two.ini").write_text("[output marquee]\noutput = headless\n")
    daemon = start_daemon("--config", tmp_path / "two.ini")
    return daemon, Shell(daemon.socket_path, tmp_path)


def states_in(text):
    return [output["state"] for output in json.loads(text)["outputs"]]


def test_run_lends_one_output_and_release_the_card(two):
    _, shell = two
    assert states_in(shell("run", COMMAND, "outputs")) == ["lent", "on"]
    assert states_in(shell("run", "--output", "marquee", COMMAND, "outputs")) == ["on", "lent"]
    assert states_in(shell("run", COMMAND, "run", COMMAND, "outputs")) == ["lent", "on"]
    shell.options["env"]["SCANSTAGE_LEASE"] = shell("run", "printenv", "SCANSTAGE_LEASE").strip()
    assert states_in(shell("run", COMMAND, "outputs")) == ["lent", "on"]  # that one has ended
    shell("release")
    assert states_in(shell("outputs")) == ["lent", "lent"]


def test_the_marquee_draws_under_a_lease(two):
    daemon, _ = two
    with running(daemon.socket_path):
        before = daemon.call("stats", output="marquee")["frames"]
        daemon.call("show", text="Pac-Man", output="marquee", wait=True)
        assert daemon.call("stats", output="marquee")["frames"] > before


STARTERS = {
    "run itself": [],
    "a shell": ["sh", "-c", '"$@"; true', "sh"],
    "execvp": ["env"],
    "posix_spawn": [sys.executable, "-c", "import os, sys; "
                    "os.waitpid(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)"],
}


@pytest.mark.parametrize("starter", STARTERS)
@pytest.mark.parametrize("fault", ["is statically linked", "gains privileges"])
def test_a_program_that_takes_no_lease_gets_the_card_while_it_runs(two, tmp_path, starter, fault):
    daemon, shell = two
    game = tmp_path / "game"
    subprocess.run(["cc", "-xc", "-o", game, "-", *["-static"] * ("static" in fault)], check=True,
                   input=b"#include <unistd.h>\nint main(int n, char **words) "
                         b"{ return execv(words[1], words + 1); }")
    game.chmod(0o755 if "static" in fault else 0o4755)
    shell.options["env"]["PATH"] += f":{tmp_path}"
    assert states_in(shell("run", *STARTERS[starter], "game", COMMAND, "outputs")) == ["lent"] * 2
    assert daemon.log().count(f"{game} {fault}, so it gets the whole card") == 1


def test_the_marquee_goes_on_once_such_a_program_has_ended(two):
    daemon, _ = two
    with running(daemon.socket_path, "env -i sh -c 'echo started; read line'; cat") as wrapper:
        def states():
            return [output["state"] for output in daemon.call("outputs")["outputs"]]

        assert states() == ["lent", "lent"]
        wrapper.stdin.write(b"\n")
        wrapper.stdin.flush()
        wait_until(lambda: states() == ["lent", "on"], "the marquee")


def test_only_the_program_can_use_its_socket(daemon):
    with running(daemon.socket_path, "echo started; echo $SCANSTAGE_LEASE; cat") as wrapper:
        key = wrapper.stdout.readline().strip()
        for token, is_heard in (b"0" * 32, False), (key[32:], True):
            with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as caller:
                caller.connect(b"\0scanstage/" + key[:32])
                caller.send(token + b"wit asks")
                assert caller.recv(9) == b"\0"
                assert ("it asks, so it gets" in daemon.log()) == is_heard
    wait_until(lambda: state(daemon) == "on", "the end of the loan")
    assert "a token and a socket" in daemon.refused("release", lease="0" * 32)


def test_the_library_leaves_other_files_and_calls_alone(shell, tmp_path):
    script = ("import os; os.umask(0); os.close(os.open('card0', os.O_CREAT | os.O_WRONLY, 0o640));"
              "os.system('echo $0 >>card0'); os.execlp('cat', 'cat', 'card0')")
    assert shell("run", sys.executable, "-c", script) == "sh\n"
    assert (tmp_path / "card0").stat().st_mode & 0o777 == 0o640


def test_a_script_with_the_card_may_use_any_small_descriptor(two):
    daemon, shell = two
    script = f"exec 3>&1 4>&1 5>&1 6>&1 7>&1 8>&1 9>&1; {COMMAND} identify >/dev/null; $0 outputs"
    said = shell("run", "env", "-u", "LD_PRELOAD", "sh", "-c", script, COMMAND)
    assert states_in(said) == ["lent", "lent"]


def test_programs_stop_waiting_for_a_daemon_that_never_starts(shell, tmp_path):
    """systemd keeps the socket of a daemon whose settings have a mistake."""
    shell.options["env"]["SCANSTAGE_TIMEOUT"] = "0.05"
    with tempfile.TemporaryDirectory(prefix="scanstage-") as folder, \
            socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{folder}/socket")
        listener.listen()
        assert "does not answer" in shell.fails(5, "run", "--socket", f"{folder}/socket",
                                                "sh", "-c", "env -i true; env -i true; exit 5")
