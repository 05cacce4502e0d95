"""What a surface draws, alone and with other features."""

import base64
import io
import json

import numpy as np
import pytest
from PIL import Image

from harness import assert_same_picture, noise, solid, wait_until
from nodes import BLUE, GREEN, RED, html, sprite
from oracle import screen, unpack, widen
from surfaces import (number_in, numbered, present, present_picture, share, surface, xrgb)

pytestmark = pytest.mark.reuses_daemon


def shown(daemon, width=16, height=8):
    return daemon.screenshot()[:height, :width]


def test_it_is_empty_until_its_first_frame_and_then_has_that_size(daemon):
    daemon.show_stage(surface(3, 5))
    assert_same_picture(daemon.screenshot(), screen())
    for width, height in (33, 17), (1, 1), (300, 200):
        present_picture(daemon, "s/n0", noise(width, height))
        assert_same_picture(daemon.screenshot(), screen((3, 5, noise(width, height))))
        got = daemon.call("get", path="s/n0")
        assert (got["type"], got["width"], got["height"]) == ("surface", width, height)
    assert "image" not in got and "surface" in json.dumps(daemon.call("tree", path="s"))


def test_rgb565_with_padding_and_an_offset(daemon):
    daemon.show_stage(surface())
    words = np.random.default_rng(1).integers(0, 1 << 16, (10, 21), np.uint16)
    present(daemon, "s/n0", words, 15, 8, "rgb565", planes=[{"offset": 46, "stride": 42}])
    assert_same_picture(shown(daemon, 15), widen(unpack(words[1:9, 2:17], "rgb565"), "rgb565"))


def test_alpha_is_straight_unless_it_is_said_not_to_be(daemon):
    daemon.show_stage(surface(), background="#0000ff")
    present_picture(daemon, "s/n0", solid(16, 8, (100, 0, 0, 128)))
    assert_same_picture(shown(daemon), solid(16, 8, (50, 0, 127)), 1)
    daemon.call("set", path="s/n0", premultiplied=True)
    assert_same_picture(shown(daemon), solid(16, 8, (100, 0, 127)), 1)


@pytest.mark.parametrize("properties, red_share, blue_share", [
    ({}, 0.299, 0.114), ({"yuv_matrix": "bt709"}, 0.2126, 0.0722),
    ({"full_range": True}, 0.299, 0.114)])
@pytest.mark.parametrize("format, chroma", [
    ("yuv420", b"P" * 12 + b"\xbc" * 12), ("yuv422", b"P" * 20 + b"\xbc" * 20),
    ("yuv444", b"P" * 35 + b"\xbc" * 35), ("nv12", b"P\xbc" * 12),
    ("yuva420", b"P" * 12 + b"\xbc" * 12 + b"\xff" * 35)],
    ids=lambda value: value if isinstance(value, str) else "")
def test_yuv(daemon, format, chroma, properties, red_share, blue_share):
    y, u, v = 114, 80 - 128, 188 - 128
    if "full_range" not in properties:
        y, u, v = (y - 16) * 255 / 219, u * 255 / 224, v * 255 / 224
    red, blue = y + 2 * (1 - red_share) * v, y + 2 * (1 - blue_share) * u
    green = (y - red_share * red - blue_share * blue) / (1 - red_share - blue_share)
    daemon.show_stage(surface(**properties))
    present(daemon, "s/n0", b"r" * 35 + chroma, 7, 5, format)
    assert_same_picture(shown(daemon, 7, 5), solid(7, 5, (red, green, blue)), 2)


def test_indices_are_grey_or_take_the_frames_colours_or_the_surfaces(daemon):
    def row():
        return list(map(tuple, daemon.screenshot()[0, :3].tolist()))

    daemon.show_stage(surface(), background="#fff")
    present(daemon, "s/n0", bytes([0, 1, 200]), 3, 1, "indexed8")
    assert row() == [(0, 0, 0), (1, 1, 1), (200, 200, 200)]
    colors = xrgb([[(*RED, 255), (*GREEN, 255), *[(*BLUE, 0)] * 254]]).tobytes()
    present(daemon, "s/n0", bytes([0, 1, 200]) + colors, 3, 1, "indexed8", palette_offset=3)
    assert row() == [RED, GREEN, (255, 255, 255)]
    daemon.call("set", path="s/n0", palette=[html(BLUE)])
    assert row() == [BLUE, GREEN, (255, 255, 255)]


def test_its_palette_cycles_as_a_sprites_does(daemon, tmp_path):
    indices = np.arange(16, dtype=np.uint8).reshape(2, 8)
    picture = Image.fromarray(indices, "P")
    picture.putpalette(bytes(768))
    picture.save(tmp_path / "indexed.png")
    look = {"palette": [html(color) for color in noise(16, 1)[0]],
            "cycle": [{"from": 1, "to": 5}, {"from": 8, "to": 14, "ms": 70, "reverse": True}]}
    daemon.show_stage(surface(**look), sprite(tmp_path / "indexed.png", 0, 2, **look))
    present(daemon, "s/n0", indices, 8, 2, "indexed8")
    seen = set()
    for _ in range(4):
        both = shown(daemon, 8, 4)
        assert_same_picture(both[:2], both[2:])
        seen.add(both.tobytes())
        daemon.call("step", ms=110)
    assert len(seen) == 4


@pytest.mark.parametrize("properties, stage", [
    ({"width": 90, "rotation": 20, "anchor": 0.5, "flip_x": True}, {}),
    ({"scale": 2.5, "smooth": True, "tint": "#f84", "alpha": 0.5, "blend": "add"}, {}),
    ({"frame": [4, 3, 20, 10]}, {}),
    ({"grid": [10, 10], "animation": "all"}, {}),
    ({"repeat": "both"}, {}),
    ({"slice": 5, "width": 100, "height": 60}, {}),
    ({"effects": [{"type": "invert"}]}, {}),
    ({"effects": [{"type": "blur"}, {"type": "outline"}]}, {}),
    ({}, {"effects": [{"type": "sepia"}, {"type": "crt", "curvature": 0.2}]}),
    ({"z": 100}, {"camera_class": "3d"}),
    ({"tilt_x": 60, "repeat": "x"}, {"camera_class": "3d"}),
], ids=lambda value: "-".join(value))
def test_each_frame_looks_as_a_sprite_of_it_does(daemon, png, properties, stage):
    daemon.show_stage(sprite(png(noise(40, 30, 2)), 100, 80, **properties), path="file", **stage)
    daemon.show_stage(surface(100, 80, **properties), **stage)
    present_picture(daemon, "s/n0", noise(40, 30, 1))
    first = daemon.screenshot()
    present_picture(daemon, "s/n0", noise(40, 30, 2), 1)
    daemon.call("step", ms=250)
    second = daemon.screenshot()
    daemon.call("show", stage="file")
    # A sample on the edge of two texels may fall either way.
    assert (np.abs(second.astype(int) - daemon.screenshot()) > 1).any(axis=2).sum() <= 3
    assert (first != second).any()


def test_its_animation_tells_of_its_end(daemon):
    daemon.show_stage(surface(grid=8, animation="all", loop=False))
    daemon.call("subscribe", events=["animation_done"])
    present_picture(daemon, "s/n0", numbered(1))
    daemon.call("step", ms=200)
    assert [event["params"]["path"] for event in daemon.take_events()] == ["s/n0"]


def test_a_tap_finds_it(daemon):
    daemon.show_stage(surface(100, 100, on_tap={"method": "vars", "params": {"tapped": 1}}))
    present_picture(daemon, "s/n0", noise(40, 30))
    daemon.call("inject", touch=[90, 110])
    assert "tapped" not in daemon.call("vars")
    daemon.call("inject", touch=[130, 110])
    wait_until(lambda: "tapped" in daemon.call("vars"), "the binding")


def test_a_frame_must_have_the_part_that_is_shown(daemon):
    daemon.show_stage(surface(frame=[0, 0, 16, 8]))
    present_picture(daemon, "s/n0", numbered(1))
    share(daemon, xrgb(numbered(2, 4, 4)), 4, 4, "xrgb8888", 1)
    assert "reaches outside" in daemon.refused("present", path="s/n0", buffer=1)
    assert "reaches outside" in daemon.refused("set", path="s/n0", frame=[0, 0, 17, 8])
    assert number_in(shown(daemon)) == 1
    daemon.call("batch", requests=[
        {"method": "set", "params": {"path": "s/n0", "frame": None}},
        {"method": "present", "params": {"path": "s/n0", "buffer": 1}}])
    assert_same_picture(daemon.screenshot(), screen((0, 0, numbered(2, 4, 4))))


def test_it_goes_on_under_a_push(daemon):
    daemon.show_stage(surface())
    daemon.call("add", path="over", type="stage", background="#00000000")
    daemon.call("push", stage="over")
    for number in 1, 2:
        present_picture(daemon, "s/n0", numbered(number))
        assert number_in(shown(daemon)) == number
    daemon.call("pop")


@pytest.mark.parametrize("live, seen", [(True, [2, 3]), (False, [1, 1])])
def test_only_a_live_transition_shows_new_frames(daemon, live, seen):
    daemon.show_stage(path="old")
    daemon.call("add", path="s", type="stage", children=[{"name": "n", **surface()}])
    present_picture(daemon, "s/n", numbered(1, 320, 240))
    daemon.call("show", stage="s", transition={"type": "iris", "ms": 1000, "live": live})
    daemon.call("step", ms=700)
    for number, expected in zip((2, 3), seen):
        present_picture(daemon, "s/n", numbered(number, 320, 240))
        assert number_in(daemon.screenshot()[110:130, 150:170]) == expected
    daemon.call("step", ms=1000)
    daemon.call("step", ms=20)
    assert number_in(daemon.screenshot()) == 3


def test_two_outputs_show_one_surface(start_daemon, tmp_path):
    (tmp_path / "two.ini").write_text(
        "[output marquee]\noutput = headless\nformat = xrgb8888\nmode = 320x240\n")
    daemon = start_daemon("--config", tmp_path / "two.ini")
    daemon.show_stage(surface())
    daemon.call("show", stage="s", output="marquee")
    for number in range(1, 5):
        present_picture(daemon, "s/n0", numbered(number), number % 2)
        for output in "main", "marquee":
            png = base64.b64decode(daemon.call("screenshot", output=output)["data"])
            seen = np.array(Image.open(io.BytesIO(png)).convert("RGB"))
            assert number_in(seen[:8, :16]) == number


def test_a_reload_keeps_the_frame_and_the_feed(daemon, tmp_path):
    def save(x, **more):
        (tmp_path / "draft").write_text(json.dumps({"children": [
            {"name": "tv", "type": "group", "children": [{"name": "n", **surface(x, **more)}]}]}))
        (tmp_path / "draft").replace(tmp_path / "s.json")

    def reload(x, **more):
        save(x, **more)
        while daemon.next_event()["method"] != "stage_reloaded":
            continue

    save(0)
    daemon.call("subscribe", events=["stage_reloaded"])
    daemon.call("show", file=tmp_path / "s.json")
    present_picture(daemon, "s/tv/n", numbered(1))
    reload(20)
    assert_same_picture(daemon.screenshot(), screen((20, 0, numbered(1))))
    present_picture(daemon, "s/tv/n", numbered(2), 1)
    assert_same_picture(daemon.screenshot(), screen((20, 0, numbered(2))))
    reload(30, frame=[0, 0, 99, 99])
    assert_same_picture(daemon.screenshot(), screen())


def test_adding_it_again_empties_it(daemon):
    daemon.show_stage(surface())
    present_picture(daemon, "s/n0", numbered(1))
    daemon.call("add", path="s/n0", type="surface")
    assert_same_picture(daemon.screenshot(), screen())
