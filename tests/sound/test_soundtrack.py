"""The sound of a video keeps to its picture."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from speaker import MS, RAMP, hiss, level, onsets, pitch, steepest, tone, write_clip

SETTLE = 15 * MS  # a jump fades out in one block, and in again in the next


def show_video(speaker, file, **properties):
    speaker.daemon.show_stage({"name": "v", "type": "video", "file": file, **properties})


@pytest.mark.parametrize("name, codec, video", [
    ("a.mov", "pcm_s16le", "mjpeg"), ("a.mp4", "aac", "mjpeg"), ("a.mkv", "libopus", "mjpeg"),
    ("a.avi", "pcm_s16le", "libx264"), ("a.avi", "pcm_s16le", "mjpeg")])
def test_picture_and_sound_agree_after_100_loops(speaker, tmp_path, name, codec, video):
    beep = np.vstack([tone(1000, 40), level(0, 160)])
    show_video(speaker, write_clip(tmp_path / name, beep, codec, video))
    now = 100 * 200 - 50
    speaker.call("step", ms=now)
    for is_white in (False, True):
        while (speaker.daemon.screenshot()[5, 5, 0] > 128) != is_white:
            speaker.call("step", ms=5)
            now += 5
    speaker.call("step", ms=50)
    beeps = onsets(speaker.heard())
    assert len(beeps) == 101
    assert abs(beeps[-1] / MS - now) <= (0 if codec == "pcm_s16le" else 10)


@pytest.mark.parametrize("name", ["a.mov", "a.mkv"])
def test_sound_before_the_first_frame_plays_under_it(speaker, tmp_path, name):
    sound = hiss(600)
    show_video(speaker, write_clip(tmp_path / name, sound, late_ms=400))
    assert_array_equal(speaker.step(420), sound[:420 * MS])
    assert speaker.daemon.screenshot()[5, 5, 0] > 128
    assert_array_equal(speaker.step(40), sound[420 * MS:460 * MS])
    assert speaker.daemon.screenshot()[5, 5, 0] < 128
    assert_array_equal(speaker.step(740), np.vstack([sound[460 * MS:], sound]))


def test_it_follows_seeks_pauses_and_volume(speaker, tmp_path):
    sound = hiss(4000)
    show_video(speaker, write_clip(tmp_path / "a.mov", sound), loop=False)
    assert_array_equal(speaker.step(100), sound[:100 * MS])
    for ms in (3000, 500, 620):
        speaker.call("set", path="s/v", position=ms)
        assert_array_equal(speaker.step(100)[SETTLE:], sound[ms * MS + SETTLE:][:85 * MS])

    for change, ms in [({"playing": False}, 720), ({"muted": True}, 920)]:
        speaker.call("set", path="s/v", **change)
        assert not speaker.step(100)[RAMP:].any()
        speaker.call("set", path="s/v", playing=True, muted=False)
        assert_array_equal(speaker.step(100)[RAMP:], sound[ms * MS + RAMP:][:95 * MS])

    speaker.call("set", path="s/v", volume=0.5)
    speaker.call("stop")  # is only for `play`
    heard = speaker.step(3080)
    assert_allclose(heard[RAMP:-100 * MS], sound[1020 * MS + RAMP:] / 2, atol=0.5)
    assert not heard[-100 * MS:].any()


def test_speed_changes_its_pitch_and_nothing_clicks(speaker, tmp_path):
    show_video(speaker, write_clip(tmp_path / "a.mov", tone(200, 1000)))
    for speed in (1, 2, 0.5, 1.25, 1):
        speaker.call("set", path="s/v", speed=speed)
        assert pitch(speaker.step(303)) == 200 * speed
    for change in ({"position": 2.5}, {"playing": False}, {"playing": True}):
        speaker.call("set", path="s/v", **change)
        speaker.call("step", ms=50)
    speaker.call("remove", path="s/v")
    assert not speaker.step(50)[RAMP:].any()
    assert steepest(speaker.heard()) <= steepest(tone(400, 10)) + 2


def test_muted_video_leaves_the_device_alone(speaker, tmp_path):
    show_video(speaker, write_clip(tmp_path / "a.mov", hiss(200)), muted=True)
    speaker.call("step", ms=500)
    assert not speaker.path.exists()


def test_playlist_joins_lose_nothing(speaker, tmp_path):
    sounds = [hiss(200, 1), hiss(120, 2)]
    clips = [write_clip(tmp_path / f"{i}.mov", sound) for i, sound in enumerate(sounds)]
    speaker.call("playlist", items=[{"image": clip} for clip in clips])
    assert_array_equal(speaker.step(640), np.vstack(sounds * 2))
