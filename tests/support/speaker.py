"""Makes sounds, and hears what a daemon writes through ALSA's `file` plugin."""

import contextlib
import os
import signal
import subprocess
import wave
from pathlib import Path

import numpy as np

from clips import ffmpeg
from process import children

RATE = 48000
MS = RATE // 1000
RAMP = 5 * MS  # the quickest change of volume


def tone(hertz, ms, height=8000, rate=RATE):
    """Frames x 2. It starts at its peak, so that a lost start or a cut shows."""
    wave = np.round(height * np.cos(2 * np.pi * hertz * np.arange(rate * ms // 1000) / rate))
    return np.stack([wave, wave], axis=1).astype(int)


def level(height, ms):
    return tone(0, ms, height)


def hiss(ms, seed=1, height=1000):
    """A sound in which any misplaced sample shows."""
    return np.random.default_rng(seed).integers(-height, height, (round(ms * MS), 2))


def write_wav(path, samples, rate=RATE):
    with wave.open(str(path), "wb") as file:
        file.setparams((samples.shape[1], 2, rate, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())
    return path


def write_clip(path, samples, codec="pcm_s16le", video="mjpeg", late_ms=0):
    """A video as long as its sound, at 50 Hz, which is white for its first two frames.

    With `late_ms`, the picture begins that long after the sound.
    """
    sound = write_wav(path.with_suffix(".wav"), samples)
    picture = f"color=black:32x32:r=50:d={len(samples) / RATE - late_ms / 1000}"
    ffmpeg("-itsoffset", late_ms / 1000, "-f", "lavfi", "-i", f"{picture},negate=enable='lt(n,2)'",
           "-i", sound, "-fps_mode", "passthrough", "-c:v", video, "-c:a", codec, path)
    return path


def pitch(samples):
    spectrum = np.abs(np.fft.rfft(samples[:, 0] - samples[:, 0].mean(), RATE))
    return int(spectrum.argmax())


def steepest(samples):
    return np.abs(np.diff(samples, axis=0)).max()


def onsets(samples, height=2000):
    """Where a loud sound starts after at least 20 ms of quiet."""
    loud = np.flatnonzero(np.abs(samples[:, 0]) > height)
    return loud[np.diff(loud, prepend=-RATE) > 20 * MS]


def read_raw(path):
    data = path.read_bytes() if path.exists() else b""
    return np.frombuffer(data[:len(data) // 4 * 4], "<i2").reshape(-1, 2).astype(int)


def open_files(pid):
    names = []
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            names.append(os.readlink(link))
    return names


def kill_decoders(daemon, how=signal.SIGKILL):
    for helper in children(daemon.process.pid):
        for decoder in children(helper):
            with contextlib.suppress(ProcessLookupError):
                os.kill(decoder, how)


class Speaker:
    """A daemon whose device is a file. The plugin empties that each time it is opened."""

    def __init__(self, start_daemon, path, *flags, **options):
        self.path = path
        self.daemon = start_daemon("--audio", f"file:'{path}',raw", *flags, **options)
        self.call, self.refused = self.daemon.call, self.daemon.refused

    def heard(self):
        return read_raw(self.path)

    def step(self, ms):
        """Returns the last `ms` of what has been heard after a step of that length."""
        self.call("step", ms=ms)
        heard = self.heard()
        assert len(heard) >= round(ms * MS)
        return heard[-round(ms * MS):]

    def holds(self, path):
        return str(path) in open_files(self.daemon.process.pid)

    def is_open(self):
        return self.holds(self.path)


class Card:
    """Builds sound_card.c, which `env` preloads."""

    RATE = RATE * 1.002
    DELAY = 2400 / RATE

    def __init__(self, folder):
        self.log, library = folder / "card.log", folder / "card.so"
        self.log.touch()
        subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", library,
                        Path(__file__).with_name("sound_card.c"), "-ldl", "-lasound"], check=True)
        asan = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        self.env = {"LD_PRELOAD": str(library), "CARD_LOG": str(self.log), "ASAN_OPTIONS": asan}

    def starts(self):
        return [tuple(map(float, line.split())) for line in self.log.read_text().splitlines()]

    def time_of(self, frame):
        """When a frame of the file is heard, on the monotonic clock."""
        first, time = [start for start in self.starts() if start[0] <= frame][-1]
        return time + (frame - first) / self.RATE
