"""A long GIF is decoded as it plays, and looks just as if it had been decoded whole."""

import os
import random
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import GifImagePlugin, Image

from harness import assert_same_picture, noise, wait_until
from nodes import sprite

pytestmark = pytest.mark.reuses_daemon

COUNT, MS = 40, 50
KEEP, BACKGROUND, PREVIOUS = 1, 2, 3
COLORS = noise(256, 1)[0]


class Film:
    """Patches with every disposal, some with holes, and a few that cover everything."""

    def __init__(self, size=(320, 240)):
        self.data = struct.pack("<6sHHBxx", b"GIF89a", *size, 0x87) + COLORS.tobytes()
        self.data += b"!\xff\x0bNETSCAPE2.0\3\1\0\0\0"
        self.frames, self.offsets = [], []
        canvas = np.zeros((size[1], size[0], 3), np.uint8)
        chance = random.Random(1)
        for i in range(COUNT):
            x, y, width, height = chance.randrange(200), chance.randrange(150), 120, 90
            disposal, has_holes = chance.choice([KEEP, KEEP, BACKGROUND, PREVIOUS]), i % 2
            if i in (0, 14, 21, 24, 32):
                x, y, (width, height) = 0, 0, size
                disposal = {14: PREVIOUS, 32: BACKGROUND}.get(i, KEEP)
            indices = noise(width, height, i)[..., 0] & 15
            self.offsets.append(len(self.data))
            self.data += struct.pack("<3sBHBx", b"!\xf9\4", disposal << 2 | has_holes, MS // 10, 0)
            self.data += b"".join(GifImagePlugin.getdata(Image.fromarray(indices), (x, y)))
            shown, area = canvas.copy(), np.s_[y:y + height, x:x + width]
            painted = indices >= has_holes
            shown[area][painted] = COLORS[indices[painted]]
            self.frames.append(shown)
            if disposal != PREVIOUS:
                canvas = shown.copy()
            if disposal == BACKGROUND:
                canvas[area] = 0
        self.data += b";"


@pytest.fixture(scope="module")
def film():
    return Film()


@pytest.fixture
def path(file, film):
    return Path(file(film.data))


@pytest.fixture
def large_path(file, film):
    """Too large for the daemon to keep a copy."""
    return Path(file(film.data + bytes(3 << 20)))


def assert_plays(daemon, film, indices, ms=MS):
    for index in indices:
        assert_same_picture(daemon.screenshot(), film.frames[index])
        daemon.call("step", ms=ms)


def test_it_plays_and_loops(daemon, film, path):
    daemon.call("show", image=path)
    assert_plays(daemon, film, [*range(COUNT), 0, 1, 2])


def test_any_frame_can_be_picked(daemon, film, path):
    daemon.show_stage(sprite(path))
    for index in 39, 14, 15, 0, 33, 32, 23, 22, 5, 24, 31:
        daemon.call("set", path="s/n0", frame=index)
        assert_same_picture(daemon.screenshot(), film.frames[index])


@pytest.mark.parametrize("clip, indices", [
    ({"to": 19, "direction": "reverse"}, range(19, 8, -1)),
    ({"from": 30, "to": 33, "direction": "pingpong"}, [30, 31, 32, 33, 32, 31, 30, 31]),
    ({"frames": [20, 3, 38]}, [20, 3, 38, 20]),
])
def test_clips(daemon, film, path, clip, indices):
    daemon.show_stage(sprite(path, clips=[{"name": "a", **clip}], animation="a"))
    assert_plays(daemon, film, indices)


def test_it_runs_fast_to_its_end_and_says_so(daemon, film, path):
    daemon.call("subscribe", events=["animation_done"])
    daemon.show_stage(sprite(path, speed=7, loop=False))
    assert_plays(daemon, film, [0, 7, 14, 21, 28, 35, 39, 39])
    assert len(daemon.take_events()) == 1


def test_sprites_at_different_frames(daemon, film, path):
    daemon.show_stage(*(sprite(path, 80 * i, 0, frame=[80 * i, 0, 80, 240], speed=speed)
                        for i, speed in enumerate((0, 1, 3, 11))))
    for step in range(8):
        assert_same_picture(daemon.screenshot(), np.hstack([
            film.frames[step * speed % COUNT][:, 80 * i:80 * i + 80]
            for i, speed in enumerate((0, 1, 3, 11))]))
        daemon.call("step", ms=MS)


@pytest.mark.parametrize("node", [
    {"type": "sprite", "slice": 9}, {"type": "sprite", "effects": [{"type": "blur", "radius": 0}]},
    {"type": "particles", "x": 160, "y": 120, "burst": 1, "emitting": False, "speed": 0,
     "life": 9000, "gravity": [0, 0], "end_scale": 1, "end_color": "#fff"},
])
def test_other_ways_to_draw_it(daemon, film, path, node):
    daemon.show_stage({**node, "image": path})
    assert_plays(daemon, film, [0, 9, 18], 9 * MS)


def test_show_shrinks_every_frame(daemon, file):
    film = Film((640, 480))
    daemon.call("show", image=file(film.data))
    for frame in film.frames[::5]:
        assert_same_picture(daemon.screenshot(), np.array(Image.fromarray(frame).reduce(2)), 1)
        daemon.call("step", ms=5 * MS)


def test_it_plays_on_the_real_clock_with_few_textures(start_daemon, film, path):
    daemon = start_daemon("--clock", "real")
    daemon.show_stage(sprite(path, loop=False, speed=5))
    wait_until(lambda: np.array_equal(daemon.screenshot(), film.frames[-1]), "the last frame")
    assert daemon.call("stats")["texture_bytes"] < 5 << 20


def test_a_small_file_may_be_written_over(daemon, film, path):
    daemon.show_stage(sprite(path))
    os.truncate(path, 0)
    assert_plays(daemon, film, [0, 30, 20], 30 * MS)


def test_a_large_file_is_shared_may_be_deleted_and_is_closed(start_daemon, film, large_path):
    daemon = start_daemon()
    daemon.show_stage(sprite(large_path))
    daemon.call("step", ms=10 * MS)
    daemon.call("set", path="s/n0", image=large_path)  # the same picture, so it plays on
    large_path.unlink()
    assert_plays(daemon, film, [10, 0, 30], 30 * MS)
    count = daemon.open_descriptors()
    daemon.call("remove", path="s/n0")
    wait_until(lambda: daemon.open_descriptors() < count, "the file to be closed")


def test_it_stops_while_a_large_file_holds_something_else(start_daemon, film, large_path):
    daemon, content = start_daemon(), large_path.read_bytes()
    daemon.show_stage(sprite(large_path, frame=3))
    daemon.sync()
    large_path.write_bytes(content)
    daemon.call("set", path="s/n0", frame=7)
    assert_plays(daemon, film, [7])
    os.truncate(large_path, 1 << 20)
    daemon.call("set", path="s/n0", frame=9)
    assert_plays(daemon, film, [7, 7])
    assert daemon.log().count("has been written over; it stops playing") == 1

    def plays_again():
        daemon.call("set", path="s/n0", frame=8)
        daemon.sync()
        daemon.call("set", path="s/n0", frame=9)
        return np.array_equal(daemon.screenshot(), film.frames[9])

    large_path.write_bytes(content)
    wait_until(plays_again, "the same GIF to be noticed")


def test_damage(start_daemon, film, file):
    daemon = start_daemon()
    assert "truncated" in daemon.refused("show", image=file(film.data[:film.offsets[30] + 99]))
    codes = film.offsets[24] + 30
    damaged = file(film.data[:codes] + b"\xff" * 99 + film.data[codes + 99:])
    daemon.show_stage(sprite(damaged, frame=12))
    daemon.sync()
    daemon.call("set", path="s/n0", frame=24)
    assert_plays(daemon, film, [12])
    assert "a damaged GIF picture" in daemon.log()


@pytest.mark.parametrize("has_overlay", [False, True])
def test_a_transition_has_the_right_frame_of_each_side(start_daemon, film, path, has_overlay):
    """The one that leaves has drawn none of the step's frames, and nor has the one that arrives."""
    daemon = start_daemon()
    if has_overlay:
        daemon.call("add", path="over", type="stage")
        daemon.call("overlay", stage="over")
    daemon.call("add", path="next", type="stage", children=[{"name": "a", **sprite(path, frame=9)}])
    daemon.call("playlist", ms=30 * MS, items=[
        {"image": path}, {"stage": "next", "transition": {"type": "crossfade", "ms": 200}}])
    daemon.call("step", ms=30 * MS + 100)
    assert_same_picture(daemon.screenshot(), film.frames[30] / 2 + film.frames[9] / 2, 2)
