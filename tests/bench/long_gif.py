"""A 720p GIF of 250 frames: the time to its first frame beside mpv, and the memory to play it."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench import at_most, milliseconds
from video import start_mpv, start_ours

MODE, SECONDS = "1280x720", 10


def make_gif(path, source):
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", f"{source}=s={MODE}:r=25", "-t",
                    str(SECONDS), path], check=True)
    return str(path)


def first_frame_ms(player, gif):
    times = []
    for i in range(7):
        os.utime(gif, (i, i))  # so that no cache has it
        time.sleep(0.2 + i / 420)  # at each moment of a refresh
        times.append(milliseconds(lambda: player.show(gif)))
        player.clear()
    return statistics.median(times)


def megabytes(player, field):
    status = Path(f"/proc/{player.pid}/status").read_text()
    return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) * 1024 / 1e6


def peak_growth(player, gif):
    """Over a daemon that has drawn into each of its buffers."""
    for text in "abc":
        player.daemon.call("show", text=text, wait=True)
    before = megabytes(player, "VmRSS")
    Path(f"/proc/{player.pid}/clear_refs").write_text("5")
    player.show(gif)
    time.sleep(SECONDS + 1)
    return megabytes(player, "VmHWM") - before


def compare(folder):
    for source in "testsrc", "testsrc2":
        gif = make_gif(folder / f"{source}.gif", source)
        name = f"a GIF of {os.path.getsize(gif) / 1e6:.0f} MB"
        with start_mpv(MODE) as player:
            theirs = first_frame_ms(player, gif)
        with start_ours(MODE, "xrgb8888") as player:
            yield at_most(f"{name}, memory over 20 MB", peak_growth(player, gif), 20, 1, "MB")
            player.clear()
            yield at_most(f"{name}, first frame over mpv", first_frame_ms(player, gif), theirs, 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if all(list(compare(Path(scratch)))) else 1)
