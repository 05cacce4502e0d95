"""A 720p clip beside mpv: CPU time, the time to the first frame, and the joins of a playlist.

Both decode in software with FFmpeg's libraries, and draw with the same GL driver. mpv needs a
window for that, and the time of its X server is not counted.
"""

import contextlib
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench import at_most, milliseconds, running, running_daemon
from mpv import idle_mpv
from process import family

RATE = 30
MPV_FLAGS = ["--osc=no", "--force-window", "--fullscreen", "--geometry=100%x100%", "--vo=gpu",
             "--gpu-sw", "--gpu-context=x11egl", "--hwdec=no", "--ao=null", "--prefetch-playlist"]


def make_clip(path, source, seconds):
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", f"{source}=s=1280x720:r={RATE}",
                    "-t", str(seconds), "-pix_fmt", "yuv420p", "-c:v", "libx264", "-preset",
                    "veryfast", "-b:v", "3M", path], check=True)
    return str(path)


def cpu_ms_each_second(pid, seconds=4):
    def used():
        return sum(int((task / "schedstat").read_text().split()[0]) for member in family(pid)
                   for task in Path(f"/proc/{member}/task").iterdir()) / 1e6

    time.sleep(0.7)
    before = used()
    time.sleep(seconds)
    return (used() - before) / seconds


def join_error(frame_times, joins):
    """By how much the last frame of a clip, on average, misses its proper length."""
    return statistics.mean(abs(frame_times[i] - frame_times[i - 1] - 1000 / RATE) for i in joins)


class Theirs:
    def __init__(self, mpv):
        self.command, self.events = mpv.command, mpv.events
        self.pid, self.loading_ms = mpv.process.pid, mpv.loading_ms

    def show(self, clip):
        self.command("loadfile", clip, until="playback-restart")

    def clear(self):
        self.command("stop", until="end-file")

    def join_error(self, clips):
        self.command("observe_property", 1, "time-pos")
        for clip in clips:
            self.command("loadfile", clip, "append-play")
        times, joins, last = [], [], 0
        while len(joins) < len(clips) - 1:
            position = next(self.events).get("data")
            if isinstance(position, float):
                joins += [len(times)] * (position < last - 0.2)
                times.append(time.perf_counter() * 1000)
                last = position
        return join_error(times, joins)


class Ours:
    loading_ms = 0  # FFmpeg's libraries are loaded by the first `show`

    def __init__(self, daemon):
        self.daemon, self.pid = daemon, daemon.process.pid

    def show(self, clip):
        self.daemon.call("show", image=clip, wait=True)

    def clear(self):
        self.daemon.call("show", text="", wait=True)

    def join_error(self, clips):
        """Timed as the events arrive, as mpv's are."""
        self.daemon.call("subscribe", events=["frame"])
        self.daemon.call("playlist", items=[{"image": clip} for clip in clips])
        times = []
        while len(times) <= (len(clips) - 1) * RATE:
            self.daemon.next_event()
            times.append(time.perf_counter() * 1000)
        return join_error(times, range(RATE, len(times), RATE))


@contextlib.contextmanager
def start_mpv(mode):
    with running(["Xvfb", "-displayfd", "1", "-screen", "0", f"{mode}x24"], text=True,
                 stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        with idle_mpv(*MPV_FLAGS, env={"DISPLAY": ":" + server.stdout.readline().strip()}) as mpv:
            yield Theirs(mpv)


@contextlib.contextmanager
def start_ours(mode, pixel_format):
    with running_daemon("--clock", "real", "--mode", mode, "--format", pixel_format) as daemon:
        daemon.sync()
        yield Ours(daemon)


def measure(starting, long, shorts):
    with starting as player:
        time.sleep(0.5)
        cold = milliseconds(lambda: player.show(long)) + player.loading_ms
        figures = {"CPU": cpu_ms_each_second(player.pid), "first frame, cold": cold}
        starts = []
        for i, clip in enumerate(shorts * 2):
            player.clear()
            time.sleep(0.2 + i / 960)  # at each moment of a refresh
            starts.append(milliseconds(lambda: player.show(clip)))
        player.clear()
        return {**figures, "first frame": statistics.median(starts),
                "join": player.join_error(shorts)}


def compare(folder):
    long = make_clip(folder / "long.mp4", "testsrc2", 6)
    shorts = [make_clip(folder / f"{name}.mp4", name, 1) for name in ("testsrc2", "mandelbrot")] * 4
    for mode in ("1280x720", "1920x1080"):
        theirs = measure(start_mpv(mode), long, shorts)
        for pixel_format in ("rgb565", "xrgb8888"):
            ours = measure(start_ours(mode, pixel_format), long, shorts)
            for what in ours:
                yield at_most(f"{mode} {pixel_format}, {what} over mpv", ours[what], theirs[what],
                              0.5 if what == "join" else 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if all(list(compare(Path(scratch)))) else 1)
