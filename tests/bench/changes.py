"""That a frame costs what has changed on the canvas, and not what the monitor measures."""

import contextlib
import sys
import tempfile
import time
from pathlib import Path

from bench import at_most, milliseconds_each, running_daemon
from harness import noise, preloading, write_png
from nodes import rect, sprite
from scenes import show_panning_photograph, show_scroller

ROUNDS = 10
FULL_HD = ("--mode", "1920x1080")


@contextlib.contextmanager
def started(*flags, env=None):
    with running_daemon("--format", "rgb565", *flags, env=env) as daemon:
        yield daemon


def frame_milliseconds(daemon, frames=20):
    return milliseconds_each(daemon, lambda: daemon.call("step", ms=16), frames)


def least_of_each(*measures):
    """They take turns, so that a busy moment costs all alike."""
    return map(min, zip(*([measure() for measure in measures] for _ in range(ROUNDS))))


def measure_scrolling():
    with started() as small, started(*FULL_HD) as large:
        for daemon in (small, large):
            show_scroller(daemon)
        return at_most("a scrolling stage at 1080p over at 320x240", *least_of_each(
            lambda: frame_milliseconds(large), lambda: frame_milliseconds(small)), 2)


def measure_one_sprite(folder):
    with started(*FULL_HD) as moving, started(*FULL_HD) as whole:
        backdrop, ball = (write_png(folder / f"{name}.png", noise(*size))
                          for name, size in (("backdrop", (1920, 1080)), ("ball", (32, 32))))
        for daemon, path in ((moving, "s/n1"), (whole, "s/camera")):
            daemon.show_stage(sprite(backdrop), sprite(ball, 100, 100))
            daemon.call("animate", path=path, to={"x": 900 if daemon is moving else 90}, ms=1440,
                        yoyo=True, repeat=-1)
            frame_milliseconds(daemon)
        return at_most("a 32x32 sprite at 1080p over a whole redraw", *least_of_each(
            lambda: frame_milliseconds(moving), lambda: frame_milliseconds(whole, 5)), 0.1)


def measure_transition(name, kind, show):
    """The first frame counts with its request. The later ones are the kernel alone."""
    with started(*FULL_HD) as daemon:
        for path in ("new", "old"):
            show(daemon, path=path)
        daemon.call("set", path="new", background="#111")  # or it would be the same picture

        def ordinary():
            daemon.call("show", stage="old")
            frame_milliseconds(daemon, 3)
            return frame_milliseconds(daemon, 5)

        def begin():
            daemon.call("show", stage="new", transition={"type": kind, "ms": 1000})
            daemon.sync()

        frame, first, kernel = least_of_each(
            ordinary, lambda: milliseconds_each(daemon, begin, 1),
            lambda: frame_milliseconds(daemon, 10))
        return at_most(f"{name}, a {kind}'s start less kernel, in frames", first - kernel,
                       frame, 1.5)


def measure_blink():
    with started("--clock", "real") as daemon:
        daemon.show_stage({"type": "text", "text": "PRESS START"})
        daemon.screenshot()
        before = daemon.frames_drawn()
        daemon.call("animate", path="s/n0", to={"alpha": 0}, ms=400, ease="step", yoyo=True,
                    repeat=-1)
        time.sleep(2.2)
        return at_most("a blink's frames over its changes", daemon.frames_drawn() - before, 5, 1,
                       "frames")


def measure_overlap(folder):
    """One after another, they would take two refreshes each."""
    slow = {**preloading("slow_frames.c", folder), "FRAME_US": "18000"}
    with started("--clock", "real", env=slow) as daemon:
        daemon.show_stage(rect(0, 0, 9, 9))
        daemon.call("animate", path="s/n0", to={"x": 300}, ms=1000, repeat=-1)
        before = daemon.call("stats")
        time.sleep(3)
        frames, dropped = (daemon.call("stats")[key] - before[key] for key in ("frames", "dropped"))
        return at_most("refreshes for each frame of 18 ms", frames + dropped, frames, 1.25,
                       "frames")


def measure(folder):
    def show_photograph(daemon, path):
        show_panning_photograph(daemon, folder, path)

    scenes = {"320x240": show_scroller, "1080p": show_photograph}
    return [measure_scrolling(), measure_one_sprite(folder),
            *(measure_transition(name, kind, show)
              for name, show in scenes.items() for kind in ("fade", "crossfade")),
            measure_blink(), measure_overlap(folder)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if all(measure(Path(scratch))) else 1)
