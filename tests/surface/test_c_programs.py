"""Surfaces from libscanstage, and the example that plays a libretro core."""

import glob
import json
import os
import subprocess

import numpy as np
import pytest

from cartridge import make_cartridge
from harness import BUILD, PATIENCE, SOURCE, assert_same_picture, wait_until
from oracle import screen
from surfaces import surface

LIBRARY = BUILD / ".libs/libscanstage.so"


def compile_program(source, folder, *flags):
    sanitizers = ["-fsanitize=address,undefined"] if b"__asan_init" in LIBRARY.read_bytes() else []
    program = folder / source.stem
    subprocess.run(["cc", "-Wall", "-Werror", *sanitizers, f"-I{SOURCE}/include", "-o", program,
                    source, LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}", *flags], check=True)
    return program


def test_the_library(daemon, tmp_path):
    painter = compile_program(SOURCE / "tests/surface/painter.c", tmp_path, "-D_GNU_SOURCE")
    daemon.show_stage(surface(), surface(10), surface(20))
    event = subprocess.check_output([painter, daemon.socket_path], timeout=PATIENCE)
    assert json.loads(event) == {"method": "buffer_free", "params": {"buffer": 5}}
    assert_same_picture(daemon.screenshot(), screen(
        (0, 0, np.arange(1, 13).reshape(2, 2, 3)), (10, 0, 1, 1, (50, 50, 50)),
        (20, 0, np.array([[[3, 2, 1]], [[9, 8, 7]]]))))


@pytest.fixture(scope="module")
def retro(tmp_path_factory):
    """The command that plays our own game in Nestopia."""
    cores = glob.glob("/usr/lib/*/libretro/nestopia_libretro.so")
    if not cores or not os.path.exists("/usr/include/libretro-common/libretro.h"):
        pytest.skip("needs libretro-nestopia and retroarch-dev")
    folder = tmp_path_factory.mktemp("retro")
    (folder / "game.nes").write_bytes(make_cartridge())
    return [compile_program(SOURCE / "data/examples/c/retro.c", folder, "-lasound", "-ldl", "-lm"),
            cores[0], folder / "game.nes"]


@pytest.fixture
def play(retro, tmp_path):
    started = []

    def start(daemon, alsa):
        (tmp_path / "alsa.conf").write_text(alsa)
        # The core and ALSA keep memory until the end.
        env = {**os.environ, "SCANSTAGE_SOCKET": str(daemon.socket_path),
               "ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf"), "ASAN_OPTIONS": "detect_leaks=0"}
        started.append(subprocess.Popen(retro, cwd=tmp_path, env=env, stderr=subprocess.PIPE))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def await_sky(daemon, channel):
    def has_color():
        seen = daemon.screenshot()
        rows, columns, _ = seen.shape
        sky = seen[rows // 11:rows // 8, columns * 2 // 5:columns * 3 // 5].mean(axis=(0, 1))
        return sky.argmax() == channel and sky.max() > 1.3 * sky.min() + 20

    wait_until(lambda: any(stage["showing"] for stage in daemon.call("tree")["objects"]),
               "the game's stage")
    wait_until(has_color, "the sky's colour")


def test_the_example_plays_a_game_with_sound_and_two_players(start_daemon, play, tmp_path):
    daemon, sound = start_daemon("--mode", "480x270"), tmp_path / "sound.raw"
    game = play(daemon, f'pcm.default {{ type file slave.pcm {{ type null }} file "{sound}" }}')
    await_sky(daemon, 2)
    for player, channel in (1, 1), (2, 0):
        daemon.call("inject", button="a", player=player, pressed=True)
        await_sky(daemon, channel)
        daemon.call("inject", button="a", player=player, pressed=False)
        await_sky(daemon, 2)
    assert daemon.call("get", path="retro")["effects"][0]["type"] == "crt"
    seen = daemon.screenshot()
    assert len(np.unique(seen[:, :70].reshape(-1, 3), axis=0)) > 200, "there is no bezel"

    wait_until(lambda: sound.exists() and sound.stat().st_size > 4 * 36000, "the sound")
    daemon.call("inject", button="back")
    assert (game.communicate(timeout=PATIENCE)[1], game.returncode) == (b"", 0)
    wait_until(lambda: not daemon.call("tree")["objects"], "its stage to go")
    samples = np.fromfile(sound, "<i2")[-48000::2].astype(float)
    spectrum = np.abs(np.fft.rfft(samples - samples.mean()))
    assert abs(spectrum.argmax() * 48000 / len(samples) - 440) < 5


def test_the_example_goes_on_without_a_sound_device(start_daemon, play):
    daemon = start_daemon("--mode", "480x270")
    game = play(daemon, "")
    await_sky(daemon, 2)
    daemon.call("inject", button="back")
    assert game.communicate(timeout=PATIENCE)[1].count(b"\n") == 1 and game.returncode == 0
