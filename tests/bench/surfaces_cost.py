"""What a surface at 60 Hz costs the daemon beside a moving sprite, and what it costs its client."""

import contextlib
import mmap
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench import at_most, settled_cpu_seconds
from harness import BUILD, Daemon, noise, write_png
from nodes import sprite
from surfaces import memfd, number_in, numbered, surface, xrgb

import scanstage

FRAMES = 30
BYTES = {"rgb565": 2, "xrgb8888": 4, "yuv420": 1.5, "rgb24": 3}


def await_frame(daemon):
    while daemon.next_event()["method"] != "frame":
        continue


def milliseconds_a_frame(daemon, stage, change):
    """Makes one change after each frame, as a game does."""
    daemon.call("show", stage=stage)
    change(1)
    daemon.screenshot()
    daemon.take_events()
    start = settled_cpu_seconds(daemon)
    for number in range(FRAMES):
        change(number % 2)
        await_frame(daemon)
    return (settled_cpu_seconds(daemon) - start) * 1000 / FRAMES


def share_pair(daemon, width, height, format):
    for buffer in 0, 1:
        descriptor = memfd(os.urandom(int(width * height * BYTES[format])))
        daemon.call("share", descriptors=[descriptor], buffer=buffer, width=width, height=height,
                    format=format)
        os.close(descriptor)


def daemon_costs(daemon, width, height, format):
    share_pair(daemon, width, height, format)
    rounds = [(milliseconds_a_frame(daemon, "surface", lambda odd: daemon.call(
                   "present", path="surface/n0", buffer=odd)),
               milliseconds_a_frame(daemon, "sprite", lambda odd: daemon.call(
                   "set", path="sprite/n0", x=odd)))
              for _ in range(8 if width == 320 else 2)]
    return map(min, zip(*rounds))


def frames_until_shown(daemon, width, height):
    """The most frames from a present to the first screenshot that has it."""
    daemon.call("show", stage="surface")
    descriptors = [memfd(bytes(4 * width * height)) for _ in range(2)]
    for buffer, descriptor in enumerate(descriptors):
        daemon.call("share", descriptors=[descriptor], buffer=buffer, width=width, height=height,
                    format="xrgb8888")
    delays = []
    for number in range(20):
        with mmap.mmap(descriptors[number % 2], 0) as memory:
            memory[:] = xrgb(numbered(number, width, height)).tobytes()
        daemon.screenshot()
        daemon.take_events()
        before = daemon.frames_drawn()
        daemon.call("present", path="surface/n0", buffer=number % 2)
        assert number_in(daemon.screenshot()) == number
        delays.append(daemon.frames_drawn() - before)
    for descriptor in descriptors:
        os.close(descriptor)
    return max(delays)


def program_cost(daemon, command, frame=None):
    """Its CPU time for each frame beyond the first few, and the frames shown in a second."""
    def run(count):
        with tempfile.TemporaryFile() as frames:
            frames.write((frame or b"") * count)
            frames.seek(0)
            before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
            subprocess.run([*map(str, command), *[str(count)] * (not frame)], stdin=frames,
                           env={"SCANSTAGE_SOCKET": str(daemon.socket_path)}, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return sum(after[:2]) - sum(before[:2]), time.monotonic() - began

    (few_cpu, few_wall), (cpu, wall) = run(4), run(4 + FRAMES)
    return (cpu - few_cpu) * 1000 / FRAMES, FRAMES / (wall - few_wall)


def python_cost(daemon, pixels):
    with scanstage.connect(daemon.socket_path) as display:
        node, times, began = display["surface/n0"], [], time.monotonic()
        for _ in range(FRAMES):
            start = time.process_time()
            node.present(pixels, queue=True)
            times.append(time.process_time() - start)
        return statistics.median(times) * 1000, (FRAMES - 1) / (time.monotonic() - began)


def time_clients(daemon, width, height):
    daemon.call("subscribe", events=[])
    picture, size = noise(width, height), f"{width}x{height}"
    costs = {}
    for format in "xrgb8888", "rgb24":
        pixels = picture if format == "rgb24" else xrgb(picture).copy().view("<u4")[..., 0]
        costs[f"C, {format}"] = program_cost(
            daemon, [BUILD / "tests/bench/animator", width, height, format])
        costs[f"Python, {format}"] = python_cost(daemon, pixels)
        costs[f"feed, {format}"] = program_cost(
            daemon, [BUILD / "scanstage", "feed", "surface/n0", size, format], pixels.tobytes())
    for what, (ms, rate) in costs.items():
        print(f"      {size} from {what}: {ms:.2f} ms of the client's CPU, {rate:.0f} frames/s")


def measure(daemon, width, height, folder):
    size = f"{width}x{height}"
    daemon.show_stage(sprite(write_png(Path(folder, "noise.png"), noise(width, height))),
                      path="sprite")
    daemon.show_stage(surface(), path="surface")
    daemon.call("subscribe", events=["frame"])
    results = []
    for format in "rgb565", "xrgb8888", "yuv420":
        what, costs = f"{size} {format} surface over a moving sprite", daemon_costs(
            daemon, width, height, format)
        if width == 320:
            results.append(at_most(what, *costs, 1.2))
        else:
            print("      {}: {:.2f} / {:.2f} ms".format(what, *costs))
    results.append(at_most(f"{size}, frames until a present shows",
                           frames_until_shown(daemon, width, height), 1, 1, "frames"))
    time_clients(daemon, width, height)
    return results


if __name__ == "__main__":
    met = []
    for mode in (320, 240), (1280, 720):
        with contextlib.ExitStack() as stack:
            running = Daemon("--clock", "real", "--mode", "{}x{}".format(*mode))
            stack.callback(running.finish)
            met += measure(running, *mode, stack.enter_context(tempfile.TemporaryDirectory()))
    sys.exit(0 if all(met) else 1)
