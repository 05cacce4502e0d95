"""Measuring a running daemon, and reporting ratios."""

import contextlib
import ctypes
import os
import subprocess
import time

from harness import Daemon


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def running_daemon(*flags, env=None):
    daemon = Daemon(*flags, env=env)
    try:
        yield daemon
    finally:
        daemon.finish()


@contextlib.contextmanager
def on_one_core():
    """Waking another core can take longer than a request, and the kernel chooses at random."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    yield
    os.sched_setaffinity(0, cores)


def milliseconds(work):
    """Of wall time."""
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def cpu_seconds(daemon):
    """The CPU time of all the daemon's threads, the GL driver's among them."""
    clock = ctypes.c_int()
    failure = ctypes.CDLL(None).clock_getcpuclockid(daemon.process.pid, ctypes.byref(clock))
    assert not failure, "the daemon has no CPU clock"
    return time.clock_gettime(clock.value)


def settled_cpu_seconds(daemon):
    """On the headless output, a frame is answered for while llvmpipe's threads still draw it."""
    seconds = None
    while seconds != (seconds := cpu_seconds(daemon)):
        time.sleep(0.01)
    return seconds


def milliseconds_each(daemon, work, times):
    start = settled_cpu_seconds(daemon)
    for _ in range(times):
        work()
    return (settled_cpu_seconds(daemon) - start) * 1000 / times


def at_most(what, figure, baseline, target, unit="ms"):
    """Prints figure / baseline beside the target, and returns whether that is met."""
    ratio = figure / baseline
    print(f"{'ok  ' if ratio <= target else 'MISS'}  {what:48} {ratio:6.2f}  at most {target:5.2f}"
          f"  ({figure:.4g} / {baseline:.4g} {unit})")
    return ratio <= target
