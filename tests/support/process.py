"""Stops the daemon's process, and watches it through /proc."""

import contextlib
import signal
import time
from pathlib import Path

from harness import wait_until


@contextlib.contextmanager
def stopped(daemon):
    """What is sent in here, the daemon finds all at once."""
    status = Path(f"/proc/{daemon.process.pid}/status")
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        wait_until(lambda: "State:\tT" in status.read_text(), "the daemon to stop")
        yield
    finally:
        daemon.process.send_signal(signal.SIGCONT)


def thread_seconds(daemon, name=None):
    """The CPU time of the threads of that name, or of the main one."""
    tasks = Path(f"/proc/{daemon.process.pid}/task")
    chosen = [task for task in tasks.iterdir() if (task / "comm").read_text().strip() == name]
    return sum(int((task / "schedstat").read_text().split()[0])
               for task in (chosen if name else [tasks / str(daemon.process.pid)])) / 1e9


def wakeups(daemon):
    """Counted once the daemon sleeps, which it may not yet do when its reply has come."""
    status = Path(f"/proc/{daemon.process.pid}/status")
    wait_until(lambda: "State:\tS" in status.read_text(), "the daemon to sleep")
    return int(status.read_text().split("\nvoluntary_ctxt_switches:")[1].split()[0])


def assert_rests(daemon):
    daemon.screenshot()
    before = daemon.frames_drawn()

    def sleeps():
        count = wakeups(daemon)
        time.sleep(0.2)
        return wakeups(daemon) == count

    wait_until(sleeps, "the daemon to sleep")
    assert daemon.frames_drawn() == before


def children(pid):
    found = []
    for status in Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError):
            if f"\nPPid:\t{pid}\n" in status.read_text(errors="replace"):
                found.append(int(status.parent.name))
    return found


def family(pid):
    """A process, and then its descendants, the eldest generation first."""
    members = [pid]
    for member in members:
        members += children(member)
    return members
