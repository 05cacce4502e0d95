"""`play`, `stop` and `volume`, sample for sample on the manual clock."""

import json
import os
import re
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from command import Shell
from clips import ffmpeg
from harness import BUILD, PATIENCE, daemon_environment, wait_until
from speaker import MS, RAMP, hiss, kill_decoders, level, pitch, steepest, tone, write_wav

MAX_SOUNDS = 32
LONG_MS = 10500  # too long to be kept


def call(method, **params):
    return {"method": method, "params": params}


def test_each_step_writes_just_its_samples(speaker, wav):
    sound = hiss(100)
    speaker.call("step", ms=77)
    speaker.call("play", file=wav(sound))
    assert not speaker.heard().size
    total = 0
    for ms in (0.5, 1000 / 60, 1000 / 60, 1000 / 60, 0, 149.5):
        speaker.call("step", ms=ms)
        total += ms
        assert len(speaker.heard()) == round(total * MS)
    assert_array_equal(speaker.heard(), np.vstack([sound, level(0, 100)]))


def test_formats_whatever_they_are_called(speaker, wav, tmp_path):
    source = wav(tone(440, 300, rate=44100), rate=44100)
    kinds = {"wav": "pcm_u8", "ogg": "libvorbis", "opus": "libopus", "mp3": "libmp3lame",
             "flac": "flac"}
    ffmpeg("-i", source, *(word for kind, codec in kinds.items()
                           for word in ("-c:a", codec, "-f", kind, tmp_path / f"{kind}.png")))
    for file in (source, *(tmp_path / f"{kind}.png" for kind in kinds)):
        speaker.call("play", file=file)
        heard = speaker.step(400)
        assert pitch(heard) == 440, file
        assert_allclose(heard[5 * MS:290 * MS], tone(440, 290)[5 * MS:], atol=800, err_msg=file)
        assert not heard[310 * MS:].any(), file


def test_mono_is_heard_on_both_sides(speaker, wav):
    speaker.call("play", file=wav(tone(440, 50)[:, :1]))
    left, right = speaker.step(50).T
    assert_array_equal(left, right)
    assert 5500 < left.max() <= 8000


def test_sixteen_mix_and_saturate(speaker, wav):
    sounds = [hiss(40, seed, height=9000) for seed in range(16)]
    for request in [speaker.daemon.send("play", file=wav(sound)) for sound in sounds]:
        speaker.daemon.result(request)
    assert np.abs(sum(sounds)).max() > 40000
    assert_array_equal(speaker.step(40), np.clip(sum(sounds), -32768, 32767))


def test_volumes_multiply_and_change_with_no_click(start_speaker, wav):
    speaker = start_speaker("--volume", "0.5")
    assert speaker.call("volume") == {"volume": 0.5}
    speaker.call("play", file=wav(level(24000, 10)), volume=0.25, loop=True)
    assert_array_equal(speaker.step(20), level(3000, 20))
    for volume in (1, 0, 0.1):
        assert speaker.call("volume", volume=volume) == {"volume": volume}
        assert_array_equal(speaker.step(20)[RAMP:], level(6000 * volume, 15))
    speaker.call("stop")
    assert not speaker.step(20)[RAMP:].any()
    assert steepest(speaker.heard()) <= 24000 / RAMP + 1


def test_fades_are_linear_and_a_name_crossfades(speaker, wav):
    rise = np.linspace(0, 1, 100 * MS, endpoint=False)
    left, right = wav(level(10000, 30) * (1, 0)), wav(level(10000, 30) * (0, 1))
    speaker.call("play", file=left, loop=True, name="music", fade=100)
    assert_allclose(speaker.step(100)[:, 0], 10000 * rise, atol=1)
    speaker.call("play", file=right, loop=True, name="music", fade=100)
    assert_allclose(speaker.step(100).T, [10000 * (1 - rise), 10000 * rise], atol=1)
    speaker.call("stop", name="music", fade=100)
    assert_allclose(speaker.step(100).T, [0 * rise, 10000 * (1 - rise)], atol=1)
    assert not speaker.step(20).any()


def test_stop_ends_one_or_all(speaker, wav):
    for height, name in [(1, "a"), (10, "b"), (100, None), (1000, "b")]:
        speaker.call("play", file=wav(level(height, 10)), loop=True, name=name)
    for params, left in [({"name": "over"}, 1101), ({"name": "b"}, 101),
                         ({"fade": 1e8}, 101), ({"name": "a"}, 100), ({}, 0)]:
        speaker.call("stop", **params)
        assert_array_equal(speaker.step(10)[RAMP:], level(left, 5))


@pytest.mark.parametrize("ms", [1, 33.3, LONG_MS + 0.3])
def test_loops_have_no_gap(speaker, wav, ms):
    sound = hiss(ms)
    speaker.call("play", file=wav(sound), loop=True)
    heard = speaker.step(2.5 * ms + 30)
    assert_array_equal(heard, np.resize(sound, heard.shape))


def test_long_sound_is_streamed_to_its_end(speaker, wav):
    sound = hiss(LONG_MS)
    file = wav(sound)
    speaker.call("play", file=file)
    assert_array_equal(speaker.step(LONG_MS + 50), np.vstack([sound, level(0, 50)]))
    wait_until(lambda: not speaker.holds(file), "the file to be closed")


def test_short_sound_is_kept_with_no_descriptor_until_it_is_saved(speaker, wav):
    file = wav(level(100, 10))
    for height in (100, 200):
        speaker.call("play", file=file, loop=True, name="a")
        assert_array_equal(speaker.step(10)[RAMP:], level(height, 5))
        wait_until(lambda: not speaker.holds(file), "the file to be closed")
        write_wav(file, level(200, 20))


def test_coins_give_way_to_coins_and_never_cut_the_music(speaker, wav):
    coin, music = wav(level(100, 500) * (0, 1)), wav(level(10, 20) * (1, 0))
    speaker.call("play", file=music, loop=True)
    speaker.call("play", file=wav(level(1, 5000) * (1, 0)))
    for _ in range(MAX_SOUNDS + 10):
        speaker.call("play", file=coin)
        speaker.call("step", ms=1)
    assert tuple(speaker.step(10)[-1]) == (11, 100 * (MAX_SOUNDS - 2))
    assert (speaker.heard()[:, 0] == 11).all()

    for number in range(MAX_SOUNDS - 1):
        speaker.call("play", file=music, loop=True, name=str(number))
    assert f"{MAX_SOUNDS} sounds loop already" in speaker.refused("play", file=coin)
    speaker.call("play", file=coin, name="7", fade=1)
    assert tuple(speaker.step(20)[-1]) == (10 * (MAX_SOUNDS - 1), 100)


def test_bad_requests_change_nothing(speaker, wav, tmp_path, png):
    good = wav(level(100, 10))
    speaker.call("play", file=good, loop=True, name="music")
    (tmp_path / "empty.wav").write_bytes(b"")
    (tmp_path / "text.ogg").write_text("not a sound\n" * 50)
    (tmp_path / "header.wav").write_bytes(good.read_bytes()[:44])
    os.mkfifo(tmp_path / "fifo.wav")
    picture = png(np.zeros((4, 4, 3)))
    for file in (*(tmp_path / name for name in
                   ["empty.wav", "text.ogg", "header.wav", "fifo.wav", "missing.wav"]), picture):
        assert speaker.refused("play", file=file, name="music").startswith(f"{file}: ")
    assert "from 0 to 1" in speaker.refused("play", file=good, volume=50)
    assert "from 0 to 1" in speaker.refused("volume", volume=-1)
    assert '"fade"' in speaker.refused("stop", fade=-1)
    assert_array_equal(speaker.step(20), level(100, 20))


def test_decoder_that_is_killed_costs_only_its_sound(speaker, wav):
    speaker.call("play", file=wav(level(100, 10)), loop=True)
    music = wav(level(1000, LONG_MS))
    speaker.call("play", file=music, loop=True)
    assert_array_equal(speaker.step(10), level(1100, 10))
    kill_decoders(speaker.daemon)
    assert_array_equal(speaker.step(2000)[-1000 * MS:], level(100, 1000))
    assert speaker.daemon.log().count(f"{music}: the decoder has ended") == 1


def test_the_command(speaker, tmp_path):
    shell = Shell(speaker.daemon.socket_path, tmp_path)
    write_wav(tmp_path / "theme.wav", level(1000, 10))
    shell("volume", "0.5")
    assert json.loads(shell("volume")) == {"volume": 0.5}
    shell("play", "theme.wav", "loop=true", "name=music")
    assert_array_equal(speaker.step(20), level(500, 20))
    shell("stop", "music")
    assert not speaker.step(20)[RAMP:].any()


def test_file_that_only_the_client_can_reach(speaker, wav):
    for sound in (hiss(50), hiss(LONG_MS)):
        file = wav(sound)
        with file.open("rb") as opened:
            file.unlink()
            speaker.call("play", file=file, files=[file], descriptors=[opened.fileno()])
        assert_array_equal(speaker.step(50), sound[:50 * MS])


def test_bindings_of_a_first_stage(start_speaker, tmp_path):
    coin = hiss(50)
    write_wav(tmp_path / "coin.wav", coin)
    write_wav(tmp_path / "music.wav", level(1000, 10))
    ring, music = call("play", file="coin.wav"), call("play", file="music.wav", loop=True)
    (tmp_path / "game.json").write_text(json.dumps({"on": {
        "a": call("volume", volume=0.5), "b": call("stop")}}))
    (tmp_path / "title.json").write_text(json.dumps({"on": {
        "coin": ring,
        "back": call("play", file="missing.wav"),
        "start": [ring, call("vars", credits=0), music, call("show", file="game.json")]}}))
    speaker = start_speaker("--stage", tmp_path / "title.json")
    wait_until(lambda: speaker.call("outputs")["outputs"][0]["stage"] == "title", "the stage")

    def press(button):
        speaker.call("inject", button=button)
        speaker.call("step", ms=0)  # waits for the binding
        return speaker.step(50)

    assert_array_equal(press("coin"), coin)
    assert not press("back").any()
    assert re.search("title: on back: play: .*missing.wav: No such", speaker.daemon.log())
    assert_array_equal(press("start"), coin + 1000)
    assert_array_equal(press("a")[RAMP:], level(500, 45))
    assert not press("b")[RAMP:].any()


def test_check_finds_a_bad_sound_and_plays_nothing(tmp_path):
    write_wav(tmp_path / "coin.wav", hiss(50))
    (tmp_path / "title.json").write_text(json.dumps({"on": {
        "coin": call("play", file="coin.wav")}}))

    def check():
        return subprocess.run([BUILD / "scanstaged", "--check", tmp_path / "title.json",
                               "--audio", f"file:'{tmp_path}/out.raw',raw"], text=True,
                              env=daemon_environment(), capture_output=True, timeout=PATIENCE)

    done = check()
    assert (done.returncode, done.stderr) == (0, "")
    assert not (tmp_path / "out.raw").exists()
    (tmp_path / "coin.wav").write_text("not a sound")
    done = check()
    assert done.returncode == 1 and f"a binding: {tmp_path}/coin.wav: " in done.stderr
