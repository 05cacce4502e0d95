"""Sound on the real clock: how soon it starts, what it costs, and whether it keeps to a video."""

import contextlib
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import harness
from bench import at_most, cpu_seconds
from harness import wait_until
from mpv import idle_mpv
from speaker import Card, Speaker, hiss, level, onsets, tone, write_clip, write_wav

ROUNDS = 5
SECONDS = 4
LAP_MS = 240


@contextlib.contextmanager
def daemon_on(card, folder):
    speaker = Speaker(harness.Daemon, folder / "out.raw", "--clock", "real", "--mode", "32x32",
                      env=card.env)
    try:
        yield speaker
    finally:
        speaker.daemon.finish()


def ms_to_first_write(card, play):
    times = []
    for _ in range(ROUNDS):
        time.sleep(1.5)  # for the device to be closed
        card.log.write_text("")
        asked = time.monotonic()
        play()
        wait_until(card.starts, "the first sample")
        times.append(card.time_of(0) - card.DELAY - asked)
    return 1000 * statistics.median(times)


def starting(card, folder):
    coin = write_wav(folder / "coin.wav", level(8000, 30))
    with idle_mpv("--no-video", "--ao=alsa", "--audio-device=alsa/null", env=card.env) as mpv:
        theirs = ms_to_first_write(card, lambda: mpv.command("loadfile", coin))
    with daemon_on(card, folder) as speaker:
        ours = ms_to_first_write(card, lambda: speaker.call("play", file=coin))
        asked = []
        for _ in range(4 * ROUNDS):
            time.sleep(0.113)
            asked.append(time.monotonic())
            speaker.call("play", file=coin)
        time.sleep(0.3)
        heard = [card.time_of(frame) - card.DELAY for frame in onsets(speaker.heard())[1:]]
    over_music = 1000 * statistics.median(np.subtract(heard, asked))
    return all([at_most("play to first sample, device closed / mpv", ours, theirs, 1),
                at_most("play to first sample, device open / 3 frames", over_music, 50, 1)])


def cpu_ms_each_second(player):
    time.sleep(0.5)
    before = cpu_seconds(player)
    time.sleep(SECONDS)
    return (cpu_seconds(player) - before) * 1000 / SECONDS


def mixing(card, folder):
    files = [write_wav(folder / f"{i}.wav", hiss(8000, i)) for i in range(16)]
    with idle_mpv("--no-video", "--ao=null", "--audio-buffer=0.04", "--ao-null-buffer=0.04") as mpv:
        mpv.command("loadfile", files[0])
        theirs = cpu_ms_each_second(mpv)
    with daemon_on(card, folder) as speaker:
        for file in files:
            speaker.call("play", file=file, loop=True, volume=0.5)
        ours = cpu_ms_each_second(speaker.daemon)
    return at_most("CPU time of 16 sounds / mpv's for one", ours, theirs, 1, "ms/s")


def time_of_next_flash(daemon):
    for is_white in (False, True):
        while (daemon.raw_screenshot()[16, 16] & 0xff > 128) != is_white:
            time.sleep(0.001)
    return time.monotonic()


def keeping_time(card, folder):
    """Uncorrected, the card's delay would put it out by 50 ms one way, and its drift by as much
    the other; so it is measured at the start too."""
    beep = np.vstack([tone(1000, 40), level(0, LAP_MS - 40)])
    clip = write_clip(folder / "clip.mp4", beep, "aac")
    card.log.write_text("")
    with daemon_on(card, folder) as speaker:
        speaker.daemon.show_stage({"type": "video", "file": clip})
        flashes = {}
        for loops, wait in [(5, 5), (100, 95 - ROUNDS)]:
            time.sleep(wait * LAP_MS / 1000)
            flashes[loops] = [time_of_next_flash(speaker.daemon) for _ in range(ROUNDS)]
        time.sleep(0.3)
        beeps = np.array([card.time_of(frame) for frame in onsets(speaker.heard())])
    return all([at_most(f"picture to sound after {loops} loops / 40 ms",
                        1000 * statistics.median(np.abs(beeps - flash).min() for flash in times),
                        40, 1) for loops, times in flashes.items()])


def main():
    with tempfile.TemporaryDirectory(prefix="scanstage-") as name:
        card = Card(Path(name))
        return all([measure(card, Path(name)) for measure in (starting, mixing, keeping_time)])


if __name__ == "__main__":
    sys.exit(not main())
