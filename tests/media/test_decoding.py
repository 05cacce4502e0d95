"""The frames and samples that the helper gives, for each codec and container."""

import random

import numpy as np
import pytest
from clips import ffmpeg, make_clip, make_sound, number_in
from media_driver import RATE, SECOND, Driver, MediaError

SMALL = (64, 48)
FRAME = SECOND / 30


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    started = Driver(tmp_path_factory.mktemp("driver"))
    yield started
    started.finish()


def assert_plays(video, numbers, laps=3):
    """At 30 frames a second: in order, and then in any order."""
    count = len(numbers)
    assert abs(video.duration - count * FRAME) < 1
    assert [video.number(i * 33_333_000) for i in range(laps * count)] == list(numbers) * laps
    for i in random.Random(1).choices(range(50 * count), k=20) + list(range(count))[::-1]:
        assert video.number((i + 0.5) * FRAME) == numbers[i % count], i
    video.close()


@pytest.mark.parametrize("codec, container", [
    ("h264", "mp4"), ("h264", "mov"), ("h264", "mkv"), ("h264", "avi"), ("hevc", "mp4"),
    ("hevc", "mkv"), ("vp9", "webm"), ("av1", "mp4"), ("av1", "webm"), ("mjpeg", "avi"),
    ("mjpeg", "mov"), ("mpeg4 -bf 2", "avi"),
])
def test_every_frame_shows_once_and_seeks_are_exact(driver, tmp_path, codec, container):
    path = make_clip(tmp_path / "clip.png", frames=20, size=SMALL, codec=codec, container=container,
                     options=["-g", 8])
    assert_plays(driver.open(path), range(20))


@pytest.mark.parametrize("name, options", [
    ("late.mkv", ["-output_ts_offset", 7]),
    ("late.mp4", ["-output_ts_offset", 7]),
    ("fragments.mp4", ["-movflags", "frag_keyframe+empty_moov"]),
    ("live.mkv", ["-live", 1]),
    ("open.mp4", ["-x264-params", "open-gop=1:b-adapt=0:scenecut=0"]),
    ("open.mkv", ["-x264-params", "open-gop=1:b-adapt=0:scenecut=0"]),
])
def test_timestamps_and_indexes(driver, tmp_path, name, options):
    path = make_clip(tmp_path / name, frames=20, size=SMALL, options=["-g", 6, *options])
    assert_plays(driver.open(path), range(20))


def test_an_edit_list_hides_frames(driver, tmp_path):
    whole = make_clip(tmp_path / "whole.mp4", frames=20, size=SMALL)
    ffmpeg("-ss", 0.2, "-i", whole, "-c", "copy", tmp_path / "cut.mp4")
    assert_plays(driver.open(tmp_path / "cut.mp4"), range(6, 20))


def test_an_avi_with_empty_frames_between(driver, tmp_path):
    whole = make_clip(tmp_path / "whole.mp4", frames=20, size=SMALL, options=["-g", 8])
    ffmpeg("-i", whole, "-c", "copy", "-r", 60, tmp_path / "copy.avi")
    assert_plays(driver.open(tmp_path / "copy.avi"), range(20))


@pytest.mark.parametrize("frames", [1, 2])
def test_the_shortest_clips_loop(driver, tmp_path, frames):
    path = make_clip(tmp_path / "clip.mp4", frames=frames, size=SMALL)
    assert_plays(driver.open(path), range(frames), laps=10)


def test_threads_keep_the_order(driver, tmp_path):
    assert_plays(driver.open(make_clip(tmp_path / "clip.mp4", frames=5, size=(960, 540))), range(5))


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv"])
def test_variable_frame_rate(driver, tmp_path, name):
    # FFmpeg 7's edit list would cut the last frame off.
    path = make_clip(tmp_path / name, frames=6, size=SMALL, rate=10,
                     options=["-vf", "setpts=N*N", "-fps_mode", "vfr", "-use_editlist", 0])
    video = driver.open(path)
    starts = [n * n * SECOND // 10 for n in range(6)] + [video.duration]
    assert video.duration == 26 * SECOND // 10
    for lap in (0, video.duration):
        for n in range(6):
            assert video.number(lap + starts[n]) == n
            assert video.number(lap + starts[n] + 1) == n  # the first's end is not known at once
            assert video.until == lap + starts[n + 1] - 2_000_000
            assert video.number(video.until - 1) == n


@pytest.mark.parametrize("size, stored", [((65, 49), (65, 49)), ((2560, 64), (1280, 32))])
def test_odd_and_large_sizes(driver, tmp_path, size, stored):
    video = driver.open(make_clip(tmp_path / "clip.webm", frames=2, size=size, codec="vp9"))
    picture = video.luma(FRAME)
    assert (video.size, picture.shape[::-1], number_in(picture)) == (size, stored, 1)


def test_the_size_may_change(driver, tmp_path):
    parts = [make_clip(tmp_path / f"{first}.h264", frames=3, first=first, size=size,
                       options=["-bf", 0]).read_bytes()
             for first, size in ((0, SMALL), (3, (128, 64)))]
    ffmpeg("-r", 30, "-f", "h264", "-i", "-", "-c", "copy", tmp_path / "clip.avi",
           feed=b"".join(parts))
    video = driver.open(tmp_path / "clip.avi")
    pictures = [video.luma(i * FRAME) for i in range(7)]
    assert [number_in(picture) for picture in pictures] == [0, 1, 2, 3, 4, 5, 0]
    assert [picture.shape[1] for picture in pictures] == [64] * 3 + [128] * 3 + [64]


@pytest.mark.parametrize("seconds, duration", [(0.4, 10 * FRAME), (2, 2 * SECOND)])
def test_only_much_longer_sound_lengthens_a_video(driver, tmp_path, seconds, duration):
    video = driver.open(make_clip(tmp_path / "clip.mov", size=SMALL, audio=f"sine=d={seconds}",
                                  options=["-c:a", "pcm_s16le"]))
    assert video.has_sound and abs(video.duration - duration) < 1
    assert [video.number(duration - FRAME / 2), video.number(duration)] == [9, 0]


def test_a_decoder_that_is_far_behind_catches_up(driver, tmp_path):
    video = driver.open(make_clip(tmp_path / "clip.mp4", frames=90, size=SMALL, options=["-g", 30]))
    for i in range(0, 20000, 20):
        video.luma(i * FRAME, waits=False)
    assert [video.number(i * FRAME) for i in range(20040, 20045)] == list(range(60, 65))


def decoded_by_ffmpeg(path):
    raw = ffmpeg("-i", path, "-vn", "-ar", RATE, "-ac", 2, "-f", "s16le", "-")
    return np.frombuffer(raw, "<i2").reshape(-1, 2).astype(int)


def sweep(seconds, rate=RATE):
    return f"aevalsrc=0.5*sin(900*t*t)|0.3*sin(2000*t):s={rate}:d={seconds}"


@pytest.mark.parametrize("seconds", [0.25, 3])
@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.ogg", "a.opus", "a.mp3"])
def test_sounds_keep_their_length_and_loop_without_a_gap(driver, tmp_path, name, seconds):
    path = make_sound(tmp_path / name, sweep(seconds))
    sound, expected = driver.open(path, "sound"), decoded_by_ffmpeg(path)
    once, count = sound.samples(), len(expected)
    assert abs(sound.duration - count * SECOND / RATE) < 2
    assert len(once) == count and np.abs(once - expected).max() <= 2
    assert np.array_equal(sound.samples(loops=True, most=3 * count), np.tile(once, (3, 1)))
    later = sound.samples(4.75 * sound.duration)
    assert np.abs(later - once[count * 3 // 4:]).max() < 200


@pytest.mark.parametrize("rate, channels", [(8000, 1), (44100, 1), (96000, 6)])
def test_any_rate_and_channel_count(driver, tmp_path, rate, channels):
    source = f"aevalsrc={'|'.join(['0.5*sin(2*PI*440*t)'] * channels)}:s={rate}:d=0.5"
    samples = driver.open(make_sound(tmp_path / "a.wav", source), "sound").samples()
    wave = 16384 * np.sin(2 * np.pi * 440 * np.arange(RATE // 2) / RATE)
    assert np.abs(samples - wave[:, None])[200:-200].max() < 50


def test_cover_art_is_no_video(driver, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "sine=d=0.2", "-f", "lavfi", "-i", "color=d=0.04", "-map", 0,
           "-map", 1, "-c:v", "mjpeg", "-disposition:v", "attached_pic", tmp_path / "a.m4a")
    assert np.abs(driver.open(tmp_path / "a.m4a", "sound").samples()).max() > 1000
    with pytest.raises(MediaError, match="no video"):
        driver.open(tmp_path / "a.m4a")


@pytest.mark.parametrize("name, codec", [("a.mp4", "h264"), ("a.mkv", "h264"), ("a.webm", "vp9")])
def test_sound_keeps_to_the_picture_for_100_laps(driver, tmp_path, name, codec):
    beep = "aevalsrc=0.8*sin(9000*t)*gte(t\\,0.1)*lt(t\\,0.15):s=44100:d=0.333"
    video = driver.open(make_clip(tmp_path / name, size=SMALL, codec=codec, audio=beep))
    lap = RATE // 3
    loud = np.abs(video.samples(loops=True, most=100 * lap)[:, 0]).reshape(100, lap) > 10000
    assert np.abs(loud.argmax(axis=1) - RATE // 10).max() < RATE // 100
