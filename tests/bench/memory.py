"""Resident memory while the demo plays, over what the GL driver takes for the same shaders."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import BUILD, SOURCE, Daemon, daemon_environment

TARGET_MB = 12
# Otherwise either side might skip the compiler, which is most of the driver's memory.
NO_CACHE = {"MESA_SHADER_CACHE_DISABLE": "true"}


def resident_mb(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+) kB", status)[1]) * 1024 / 1e6


def demo_mb(mode, shader_folder):
    """The most that is resident at any time. Mesa saves each program that the daemon links."""
    daemon = Daemon("--clock", "real", "--mode", mode, "--format", "rgb565",
                    env={**NO_CACHE, "MESA_SHADER_CAPTURE_PATH": shader_folder})
    try:
        player = subprocess.Popen([SOURCE / "data/demo/play"], env={
            **os.environ, "SCANSTAGE": BUILD / "scanstage", "SCANSTAGE_SOCKET": daemon.socket_path})
        most = 0
        while player.poll() is None:
            most = max(most, resident_mb(daemon.process))
            time.sleep(0.1)
        assert player.returncode == 0, "the demo failed"
        return most
    finally:
        daemon.finish()


def bare_mb(shader_folder):
    texts = [text for path in Path(shader_folder).iterdir()
             for text in re.split(r"\[(?:vertex|fragment) shader\]\n", path.read_text())[1:]]
    assert texts, "the driver saved no shaders"
    with subprocess.Popen([BUILD / "tests/bench/bare_egl", *texts], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, env={**daemon_environment(), **NO_CACHE}) as bare:
        assert bare.stdout.readline() == b"drawn\n", "the bare program failed"
        return resident_mb(bare)


def measure(mode):
    with tempfile.TemporaryDirectory() as shader_folder:
        demo, bare = demo_mb(mode, shader_folder), bare_mb(shader_folder)
    met = demo - bare <= TARGET_MB
    what = f"MB with the demo at {mode}, less bare EGL's"
    print(f"{'ok  ' if met else 'MISS'}  {what:48} {demo - bare:6.2f}  at most {TARGET_MB:5.2f}"
          f"  ({demo:.4g} - {bare:.4g} MB)")
    return met


if __name__ == "__main__":
    sys.exit(0 if all([measure("320x240"), measure("1920x1080")]) else 1)
