"""The frames and wake-ups of a still slide with a clock over it, in one minute of real time."""

import re
import sys
import tempfile
import time
from pathlib import Path

from bench import at_most, running_daemon
from harness import Daemon, noise, write_png


def wake_ups(daemon: Daemon) -> int:
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(re.findall(r"^voluntary_ctxt_switches:\s*(\d+)", status, re.MULTILINE)[0])


def measure(daemon: Daemon, folder: Path) -> bool:
    daemon.call("playlist", ms=3_600_000,
                items=[{"image": write_png(folder / "slide.png", noise(320, 240))}])
    daemon.call("add", path="clock", type="stage",
                children=[{"name": "time", "type": "text", "text": "{time:%H:%M}"}])
    daemon.call("overlay", stage="clock")
    daemon.screenshot()
    # Let it settle, and keep both ends of the count away from the turn of a minute.
    time.sleep(2)
    while not 2 <= time.time() % 60 <= 57:
        time.sleep(0.5)
    frames, woken = daemon.frames_drawn(), wake_ups(daemon)
    time.sleep(60)
    woken, frames = wake_ups(daemon) - woken, daemon.frames_drawn() - frames
    return all([at_most("a still slide with a clock, frames a minute", frames, 1, 1, "frames"),
                at_most("the same, wake-ups a second", woken, 60, 0.5, "wake-ups"), frames > 0])


if __name__ == "__main__":
    with running_daemon("--clock", "real") as daemon:
        with tempfile.TemporaryDirectory() as scratch:
            sys.exit(0 if measure(daemon, Path(scratch)) else 1)
