"""The marquee's hook while a menu scrolls through a list of 10,000 games, at 50 a second."""

import contextlib
import ctypes
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench import at_most, settled_cpu_seconds, running_daemon
from harness import BUILD, SOURCE

GAMES, STEPS, RATE = 10_000, 100, 50
HOOK = SOURCE / "data/examples/marquee/hook"
ART = SOURCE / "data/art/logo.png"
PR_SET_CHILD_SUBREAPER = 36


def write_list(roms):
    roms.mkdir(parents=True)
    (roms / "gamelist.xml").write_text("<gameList>\n" + "".join(
        f"<game><path>./Game {i} (USA).zip</path><name>Game {i}</name>"
        f"<desc>{'Shoot all that moves. ' * 20}</desc><image>./images/{i}.png</image>"
        f"<marquee>{ART}</marquee><rating>0.8</rating><releasedate>19800522T000000</releasedate>"
        "<developer>A</developer><publisher>B</publisher><genre>Action</genre></game>\n"
        for i in range(GAMES)) + "</gameList>\n")


def cpu_so_far(daemon):
    """Of the daemon, and of all that the hooks left running."""
    with contextlib.suppress(ChildProcessError):
        while any(pid != daemon.process.pid for pid in children()):
            os.wait()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime + settled_cpu_seconds(daemon)


def children():
    return map(int, Path(f"/proc/self/task/{os.getpid()}/children").read_text().split())


def scroll(daemon, script, roms, env, steps):
    """Milliseconds a step: that the menu waits, and of CPU."""
    cpu, start, waits = cpu_so_far(daemon), time.perf_counter(), []
    for step, i in enumerate(range(GAMES - steps, GAMES)):
        time.sleep(max(0, start + step / RATE - time.perf_counter()))
        before = time.perf_counter()
        subprocess.run(f'"{script}" nes "{roms}/Game {i} (USA).zip" "Game {i}" input',
                       shell=True, env=env, check=True)
        waits.append(time.perf_counter() - before)
    return statistics.median(waits) * 1000, (cpu_so_far(daemon) - cpu) * 1000 / steps


def measure(daemon, home):
    roms, bare = home / "roms/nes", home / "bare"
    write_list(roms)
    bare.write_text('#!/bin/sh\nexec "$SCANSTAGE" --version >/dev/null\n')
    bare.chmod(0o755)
    env = {**os.environ, "HOME": str(home), "XDG_RUNTIME_DIR": str(home),
           "SCANSTAGE": str(BUILD / "scanstage"), "SCANSTAGE_SOCKET": str(daemon.socket_path)}
    scroll(daemon, HOOK, roms, env, 1)
    bare_wait, bare_cpu = scroll(daemon, bare, roms, env, STEPS)
    wait, cpu = scroll(daemon, HOOK, roms, env, STEPS)
    assert daemon.call("vars")["game"] == f"Game {GAMES - 1}"
    print(f"      one game alone takes {scroll(daemon, HOOK, roms, env, 1)[1]:.1f} ms of CPU")
    return all([at_most("scrolling, the menu's wait over a bare script's", wait, bare_wait, 1.5),
                at_most("scrolling, all CPU over a bare script's", cpu, bare_cpu, 2)])


if __name__ == "__main__":
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    with running_daemon("--clock", "real", "--format", "rgb565") as daemon:
        with tempfile.TemporaryDirectory() as folder:
            sys.exit(0 if measure(daemon, Path(folder)) else 1)
