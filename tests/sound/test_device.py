"""When the device is open, and what happens without one."""

import contextlib
import os
import re
import signal
import time
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import harness
from harness import wait_until
from process import stopped
from speaker import MS, RAMP, RATE, Card, Speaker, hiss, kill_decoders, level

TAIL_MS = 1000


def complaints(daemon):
    """All that is logged about sound, or that ALSA has printed."""
    return [line for line in daemon.log().splitlines() if re.search("sound|audio|ALSA", line)]


def mixer_status(daemon):
    for task in Path(f"/proc/{daemon.process.pid}/task").iterdir():
        with contextlib.suppress(OSError):  # another may end meanwhile
            if (task / "comm").read_text() == "sound\n":
                return (task / "status").read_text()


def mixer_sleeps(daemon):
    before = re.findall("ctxt_switches.*", mixer_status(daemon))
    time.sleep(0.2)
    return before == re.findall("ctxt_switches.*", mixer_status(daemon))


def test_it_is_open_only_while_there_is_something_to_hear(speaker, wav):
    file = wav(level(100, 100))
    speaker.call("play", file=file, volume=0, loop=True)
    speaker.call("step", ms=500)
    assert not speaker.path.exists()

    speaker.call("play", file=file)
    speaker.call("step", ms=100 + TAIL_MS - 1)
    assert speaker.is_open()
    speaker.call("step", ms=1)
    assert not speaker.is_open()

    # Opening it again would empty the file.
    for method in ("release", "acquire", "stop"):
        speaker.call(method)
        speaker.call("step", ms=5000)
    assert_array_equal(speaker.heard(), np.vstack([level(100, 100), level(0, TAIL_MS)]))


def test_real_clock_paces_it_and_then_it_sleeps(start_speaker, wav):
    speaker, sound = start_speaker("--clock", "real"), hiss(300)
    started = time.monotonic()
    speaker.call("play", file=wav(sound))
    wait_until(lambda: len(speaker.heard()) > len(sound) and not speaker.is_open(), "the end")
    heard = speaker.heard()
    assert len(heard) / RATE <= time.monotonic() - started + 0.05
    assert_array_equal(heard[:len(sound)], sound)
    assert not heard[len(sound):].any()
    wait_until(lambda: mixer_sleeps(speaker.daemon), "the mixer to sleep")
    assert not complaints(speaker.daemon)


@pytest.mark.parametrize("ms", [700, 10500])
def test_sounds_run_on_unheard_while_it_is_lent(speaker, wav, ms):
    music = hiss(ms)
    speaker.call("play", file=wav(music), loop=True)
    speaker.call("step", ms=100)
    speaker.call("release")
    wait_until(lambda: not speaker.is_open(), "the device to be closed")
    speaker.call("play", file=wav(level(5000, 200)))
    speaker.call("step", ms=ms + 200)
    assert len(speaker.heard()) == 100 * MS
    speaker.call("acquire")
    assert_array_equal(speaker.step(50)[RAMP:], music[305 * MS:350 * MS])


def test_step_of_a_year_writes_only_its_end(start_daemon, wav):
    daemon = start_daemon("--audio", "null")
    daemon.call("play", file=wav(level(100, 1000)), loop=True)
    daemon.call("step", ms=365 * 86400e3)
    assert not complaints(daemon)


@pytest.mark.parametrize("device, cause", [
    ("hw:99", 'error: no sound on the audio device "hw:99": there is no such device'),
    ("file:/dev/full,raw", "error: no sound on the audio device"),
    ("None", 'no sound is played, since the setting "audio" is none')])
def test_without_one_all_else_works_and_the_log_says_so_once(start_daemon, wav, device, cause):
    daemon, file = start_daemon("--audio", device), wav(hiss(500))
    daemon.call("step", ms=100)
    assert not complaints(daemon)
    for _ in range(3):
        daemon.call("play", file=file)
        daemon.call("step", ms=5000)
    assert "missing.wav" in daemon.refused("play", file="missing.wav")
    (line,) = complaints(daemon)
    assert cause in line


def test_one_that_comes_later_is_used(start_daemon, wav, tmp_path):
    speaker = Speaker(start_daemon, tmp_path / "later/out.raw", "--clock", "real")
    speaker.call("play", file=wav(level(100, 10)), loop=True)
    wait_until(lambda: complaints(speaker.daemon), "the complaint")
    speaker.path.parent.mkdir()
    wait_until(lambda: (speaker.heard() == 100).any(), "the sound")
    assert len(complaints(speaker.daemon)) == 1


def test_a_sound_goes_on_after_an_underrun(start_speaker, wav, tmp_path):
    card, sound = Card(tmp_path), hiss(100)
    speaker = start_speaker("--clock", "real", env=card.env)
    speaker.call("play", file=wav(sound), loop=True)
    wait_until(card.starts, "the card to start")
    with stopped(speaker.daemon):
        before = len(speaker.heard())
        time.sleep(0.15)
    wait_until(lambda: len(speaker.heard()) > before + 300 * MS, "more sound")
    heard = speaker.heard()
    assert len(card.starts()) > 1
    assert_array_equal(heard, np.resize(sound, heard.shape))
    assert not complaints(speaker.daemon)


def test_other_sounds_go_on_while_a_decoder_hangs(start_speaker, wav):
    speaker = start_speaker("--clock", "real")
    speaker.call("play", file=wav(level(100, 10)), loop=True)
    speaker.call("play", file=wav(level(1000, 10500)), loop=True)
    wait_until(lambda: (speaker.heard() == 1100).any(), "both")
    kill_decoders(speaker.daemon, signal.SIGSTOP)
    wait_until(lambda: (speaker.heard()[-100 * MS:] == 100).all(), "the other alone")
    assert speaker.heard().min() == 100


def test_one_that_hangs_holds_up_nothing(start_speaker, wav, tmp_path):
    os.mkfifo(tmp_path / "out.raw")
    speaker, file = start_speaker("--clock", "real"), wav(hiss(10))
    for _ in range(100):
        speaker.call("play", file=file)
    speaker.call("release")
    assert speaker.daemon.terminate() == 0


@pytest.mark.parametrize("settings, is_heard", [
    ("", True), ("marquee = true", False), ("marquee = true\naudio = Default", True)])
def test_a_marquee_is_silent_unless_it_is_given_a_device(
        start_daemon, wav, tmp_path, monkeypatch, settings, is_heard):
    monkeypatch.delitem(harness.DEFAULT_FLAGS, "--audio")
    (tmp_path / "settings.ini").write_text(settings)
    (tmp_path / "alsa.conf").write_text(
        f'pcm.default {{ type file slave.pcm.type null file "{tmp_path}/out.raw" }}')
    daemon = start_daemon("--config", tmp_path / "settings.ini",
                          env={"ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf")})
    daemon.call("play", file=wav(hiss(10)))
    daemon.call("step", ms=10)
    assert (tmp_path / "out.raw").exists() == is_heard
