"""`scanstage record`, whose files PIL reads back."""

import base64
import io
import json
import os
import resource
import signal
import subprocess
import time

import numpy as np
import pytest
from PIL import Image, ImageSequence

from fake_daemon import FakeDaemon
from harness import BUILD, PATIENCE, assert_same_picture, noise, solid


def command(server, *words):
    return [BUILD / "scanstage", "--socket", server.socket_path, "record", *map(str, words)]


def record(server, *words, **options):
    return subprocess.run(command(server, *words), capture_output=True, timeout=PATIENCE, **options)


def start(server, *words):
    """Returns once the first picture has been taken."""
    process = subprocess.Popen(command(server, *words), stderr=subprocess.PIPE, text=True)
    assert process.stderr.readline().startswith("Recording: ")
    return process


def read_gif(source):
    """Each frame's picture, milliseconds and rectangle."""
    with Image.open(source) as gif:
        assert gif.info["loop"] == 0
        frames = [(frame.tile[0][1], np.array(frame.convert("RGB")), frame.info["duration"])
                  for frame in ImageSequence.Iterator(gif)]
    boxes, pictures, durations = zip(*frames)
    return pictures, durations, boxes


@pytest.fixture
def fake_daemon():
    """A daemon on a manual clock, whose screenshots are its `pictures`. It hangs up at None."""
    def answer(request):
        result = {}
        if request["method"] == "screenshot":
            if (picture := server.pictures.pop(0)) is None:
                return [None]
            data = np.dstack([picture[..., ::-1], picture[..., 0]]).tobytes()
            result = {"width": picture.shape[1], "height": picture.shape[0], "format": "xrgb8888",
                      "data": base64.b64encode(data).decode()}
        return [{"id": request["id"], "result": result}]

    with FakeDaemon() as server:
        server.answer = answer
        yield server


def play(fake_daemon, pictures, *words):
    fake_daemon.pictures = list(pictures)
    done = record(fake_daemon, "-", "--rate", 10, "--seconds", len(pictures) / 10, *words)
    assert done.returncode == 0, done.stderr
    return read_gif(io.BytesIO(done.stdout))


def with_colors(count, seed):
    rng = np.random.default_rng(seed)
    colors = rng.integers(0, 256, (count, 3), np.uint8)
    return colors[rng.permutation(32 * 24).reshape(24, 32) % count]


def sunset(width=128, height=64):
    y, x = np.mgrid[:height, :width]
    return np.dstack([x * 255 // width, y * 255 // height, (x + y) // 2]).astype(np.uint8)


def test_a_frame_of_256_colours_or_fewer_is_exact_whatever_came_before(fake_daemon):
    counts = [256, 1, 700, 255, 256, 2, 257, 256, 3]
    pictures = [with_colors(count, seed) for seed, count in enumerate(counts)]
    pictures[7][:12] = pictures[6][:12] = with_colors(100, 9)[:12]
    frames, _, _ = play(fake_daemon, pictures)
    assert len(frames) == len(pictures)
    for frame, picture in zip(frames, pictures):
        if len(np.unique(picture.reshape(-1, 3), axis=0)) <= 256:
            assert_same_picture(frame, picture)


def test_many_colours_stay_close_and_do_not_shimmer_as_they_scroll(fake_daemon):
    pictures = [sunset(140)[:, i:i + 128] for i in range(12)]
    frames, _, _ = play(fake_daemon, pictures)
    for frame, picture in zip(frames, pictures):
        assert np.abs(frame.astype(int) - picture).mean() < 4
    for before, after in zip(frames, frames[1:]):
        assert (before[:, 1:] != after[:, :-1]).any(axis=2).mean() < 0.05


def test_a_small_new_colour_is_not_lost_among_many(fake_daemon):
    pictures = [sunset(), np.roll(sunset(), 5, axis=1)]
    pictures[1][10:13, 10:13] = (0, 0, 255)
    assert_same_picture(play(fake_daemon, pictures)[0][1][10:13, 10:13], solid(3, 3, (0, 0, 255)))


def test_only_what_changed_is_written(fake_daemon):
    first, second = noise(64, 48), noise(64, 48)
    second[5:9, 20:30] = 255
    frames, durations, boxes = play(fake_daemon, [first, first, first, second])
    assert durations == (300, 100) and boxes == ((0, 0, 64, 48), (20, 5, 30, 9))
    frames[0][5:9, 20:30] = 255
    assert_same_picture(frames[1], frames[0])


def test_shrink_undoes_a_scale(fake_daemon):
    small = with_colors(50, 1)
    frames, _, _ = play(fake_daemon, [small.repeat(3, 0).repeat(3, 1)], "--shrink", 3)
    assert_same_picture(frames[0], small)


def show_runner(daemon):
    """A pixel that moves one to the right in every 10 ms."""
    daemon.show_stage({"type": "rect", "width": 1, "height": 1, "color": "#fff"},
                      background="#204080")
    daemon.call("animate", path="s/n0", to={"x": 300}, ms=3000)


def assert_runner_keeps_time(path):
    frames, durations, _ = read_gif(path)
    assert [10 * frame[0, :, 0].argmax() for frame in frames] == [0, *np.cumsum(durations[:-1])]
    return frames, durations


@pytest.mark.parametrize("pixel_format, rotate", [("rgb565", 0), ("indexed8", 90)])
def test_it_steps_the_manual_clock(start_daemon, tmp_path, pixel_format, rotate):
    daemon = start_daemon("--format", pixel_format, "--rotate", rotate)
    show_runner(daemon)
    first = np.rot90(daemon.screenshot(), rotate // 90)
    done = record(daemon, tmp_path / "a.gif", "--seconds", 0.2, "--rate", 50, "--json")
    frames, durations = assert_runner_keeps_time(tmp_path / "a.gif")
    assert_same_picture(frames[0], first)
    assert durations == (20,) * 10 and daemon.call("get", path="s/n0")["x"] == pytest.approx(20)
    assert json.loads(done.stdout) == {
        "seconds": 0.2, "pictures": 10, "missed": 0, "bytes": (tmp_path / "a.gif").stat().st_size}
    assert b"Recording: " in done.stderr and b"Wrote " in done.stderr


def test_wide_pixels_are_recorded_square(start_daemon):
    daemon = start_daemon("--mode", "72x24", "--aspect", "4:3", "--format", "xrgb8888")
    daemon.call("add", path="s", type="stage", width=32, height=24, background="#000")
    daemon.call("add", path="s/box", type="rect", x=8, y=4, width=16, height=16, color="#fff")
    daemon.call("show", stage="s")
    daemon.call("step", ms=20)
    expected = np.zeros((24, 32, 3), np.uint8)
    expected[4:20, 8:24] = 255
    frames, _, _ = read_gif(io.BytesIO(record(daemon, "-", "--seconds", 0.02).stdout))
    assert_same_picture(frames[0], expected)


def test_a_picture_has_its_own_time_though_later_frames_overtake_it(fake_daemon, tmp_path):
    times, usual = [0, 20, 100, 100], fake_daemon.answer

    def answer(request):
        [reply] = usual(request)
        if request["method"] != "screenshot":
            return [reply]
        reply["result"]["time"] = times.pop(0)
        return [{"method": "frame", "params": {"time": times[0]}}, reply]

    fake_daemon.answer, fake_daemon.pictures = answer, [solid(4, 4, (n, 0, 0)) for n in range(3)]
    record(fake_daemon, tmp_path / "a.gif", "--follow", "--seconds", 0.1, "--rate", 50, check=True)
    assert read_gif(tmp_path / "a.gif")[1] == (20, 80)


def test_it_follows_a_game_that_steps_the_clock(daemon, tmp_path):
    daemon.call("step", ms=5000)
    show_runner(daemon)
    with start(daemon, tmp_path / "a.gif", "--follow", "--seconds", 0.6, "--rate", 50) as process:
        for _ in range(30):
            daemon.call("step", ms=20)
        assert process.wait(PATIENCE) == 0
    assert sum(assert_runner_keeps_time(tmp_path / "a.gif")[1]) == 600
    assert daemon.call("get", path="s/n0")["x"] == pytest.approx(60)


def test_on_the_real_clock_it_takes_as_long_as_it_plays(start_daemon, tmp_path):
    daemon = start_daemon("--clock", "real")
    show_runner(daemon)
    began = time.monotonic()
    assert record(daemon, tmp_path / "a.gif", "--seconds", 0.5, "--quiet").stderr == b""
    assert time.monotonic() - began >= 0.5
    assert sum(read_gif(tmp_path / "a.gif")[1]) == 500

    # Even a daemon that has stopped answering cannot keep Ctrl+C from ending it.
    with start(daemon, tmp_path / "b.gif", "--seconds", 600) as process:
        daemon.process.send_signal(signal.SIGSTOP)
        process.send_signal(signal.SIGINT)
        try:
            assert process.wait(PATIENCE) == 0
        finally:
            daemon.process.send_signal(signal.SIGCONT)
    assert read_gif(tmp_path / "b.gif")[0] and (tmp_path / "b.gif").read_bytes().endswith(b"\0;")

    done = record(daemon, tmp_path / "c.gif", "--output", "absent")
    assert done.returncode == 1 and b"absent" in done.stderr
    assert sorted(os.listdir(tmp_path)) == ["a.gif", "b.gif"]


@pytest.mark.parametrize("last, status", [(None, 3), (solid(8, 8, (1, 2, 3)), 1)])
def test_what_came_before_a_failure_is_kept_beside_an_older_file(
        fake_daemon, tmp_path, last, status):
    (tmp_path / "a.gif").write_text("older")
    fake_daemon.pictures = [with_colors(9, 1), with_colors(9, 2), last]
    done = record(fake_daemon, tmp_path / "a.gif")
    (kept,) = tmp_path.glob("a-*.gif")
    assert done.returncode == status and bytes(kept) in done.stderr
    assert len(read_gif(kept)[0]) == 2 and (tmp_path / "a.gif").read_text() == "older"


def test_a_full_disk_leaves_the_older_file_even_behind_a_link(fake_daemon, tmp_path):
    (tmp_path / "a.gif").write_text("older")
    (tmp_path / "link.gif").symlink_to("a.gif")
    fake_daemon.pictures = [noise(64, 64, seed) for seed in range(9)]
    done = record(fake_daemon, tmp_path / "link.gif",
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)))
    assert done.returncode == 1 and b"link.gif: File too large" in done.stderr
    assert (tmp_path / "a.gif").read_text() == "older" and len(os.listdir(tmp_path)) == 2


@pytest.mark.parametrize("words, status, cause", [
    ([], 2, "needs a file"),
    (["a.mp4"], 2, ".gif"),
    (["a.gif", "seconds=3"], 2, "--seconds"),
    (["a.gif", "--rate", "60"], 2, "to 50"),
    (["a.gif", "--seconds", "nan"], 2, "to 600"),
    (["a.gif", "--shrink", "1.5"], 2, "whole"),
    (["absent/a.gif"], 1, "No such file"),
])
def test_a_mistake_is_named_before_anything_is_done(fake_daemon, tmp_path, words, status, cause):
    done = record(fake_daemon, *words, cwd=tmp_path, text=True)
    assert done.returncode == status and cause in done.stderr
    assert fake_daemon.requests == [] and os.listdir(tmp_path) == []


def test_a_failure_keeps_the_old_file_even_in_a_folder_called_fd(daemon, tmp_path):
    path = tmp_path / "fd/old.gif"
    path.parent.mkdir()
    path.write_bytes(b"older")
    assert record(daemon, "--output", "absent", path).returncode == 1
    assert path.read_bytes() == b"older"
