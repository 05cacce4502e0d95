"""Changing pictures: drawn as any other, and in FFmpeg's colours."""

import subprocess

import numpy as np
import pytest

from harness import assert_same_picture, noise, write_png
from nodes import group, rect, sprite
from surfaces import present, present_picture, surface

FOG = {"name": "eye", "type": "camera3d", "fog_color": "#fff", "fog_near": 10, "fog_far": 900}

# name: (the node's properties, the stage's)
LOOKS = {
    "plain": ({}, {}),
    "enlarged": ({"scale": 3, "rotation": 90, "x": 150}, {}),
    "part": ({"frame": [3, 5, 20, 11]}, {}),
    "faint": ({"alpha": 0.5, "tint": "#f80"}, {}),
    "added": ({"blend": "add"}, {}),
    "repeated": ({"repeat": "both"}, {}),
    "sliced": ({"slice": 4, "width": 90, "height": 70}, {}),
    "one pass": ({"effects": [{"type": "invert"}]}, {}),
    "three passes": ({"effects": [{"type": "blur"}, {"type": "sepia"}]}, {}),
    "fogged": ({}, {"cameras": [FOG]}),
    "in the dark": ({}, {"ambient": "#668"}),
    "off screen": ({}, {"effects": [{"type": "invert"}]}),
    "crt": ({}, {"width": 160, "height": 120, "effects": [{"type": "crt"}]}),
}


def convert(data, size, source, target, *options):
    return subprocess.run(
        ["ffmpeg", "-v", "error", "-f", "rawvideo", "-s", "{}x{}".format(*size), "-pix_fmt", source,
         "-i", "-", *options, "-pix_fmt", target, "-f", "rawvideo", "-"],
        input=bytes(data), stdout=subprocess.PIPE, check=True).stdout


def assert_near(actual, expected, tolerance):
    assert np.abs(actual.astype(int) - expected).max() <= tolerance


@pytest.mark.parametrize("pixel_format", ["xrgb8888", "yuv420"])
def test_a_surface_is_drawn_as_a_sprite_is(daemon, tmp_path, pixel_format):
    def show(node, stage):
        daemon.show_stage({**node, "name": "it"}, group(rect(25, 25, 4, 4)), background="#245",
                          **stage)

    def fill():
        present(daemon, "s/it", noise(60, 33), 41, 33, pixel_format, buffer=1)

    daemon.show_stage(surface(name="it"))
    fill()
    write_png(tmp_path / "it.png", daemon.screenshot()[:33, :41])
    for name, (node, stage) in LOOKS.items():
        show({**sprite(tmp_path / "it.png", 20, 20), **node}, stage)
        expected = daemon.screenshot()
        show({**surface(20, 20), **node}, stage)
        present_picture(daemon, "s/it", 255 - noise(41, 33))
        daemon.call("step", ms=0)
        fill()
        # llvmpipe rounds otherwise on its quick path, which only some textures take.
        assert np.abs(daemon.screenshot().astype(int) - expected).max() <= 1, name


@pytest.mark.parametrize("matrix, full_range, ours, theirs", [
    ("bt601", False, "yuv420", "yuv420p"), ("bt709", False, "yuv420", "yuv420p"),
    ("bt601", True, "yuv422", "yuv422p"), ("bt709", True, "yuv444", "yuv444p"),
    ("bt2020", False, "yuv420", "yuv420p")])
def test_colours_are_ffmpegs(daemon, matrix, full_range, ours, theirs):
    size, levels = (320, 240), "pc" if full_range else "tv"
    data = convert(noise(80, 60).repeat(4, 0).repeat(4, 1), size, "rgb24", theirs,
                   "-vf", f"scale=out_color_matrix={matrix}:out_range={levels}")
    expected = convert(data, size, theirs, "rgb24",
                       "-vf", f"scale=in_color_matrix={matrix}:in_range={levels}")
    daemon.show_stage(surface(yuv_matrix=matrix, full_range=full_range, smooth=True))
    present(daemon, "s/n0", data, *size, ours)
    assert_near(daemon.screenshot(), np.frombuffer(expected, np.uint8).reshape(240, 320, 3), 3)


@pytest.mark.parametrize("flags", [(), ("--rotate", "90"), ("--scanout-format", "xrgb8888")])
def test_a_lone_video_takes_one_pass_and_leaves_no_trail(start_daemon, flags):
    daemon = start_daemon("--format", "rgb565", *flags)
    daemon.show_stage(surface(width=61, height=40, smooth=True), rect(0, 0, 1, 1, visible=False),
                      dither=True)
    present(daemon, "s/n0", noise(32, 32), 32, 24, "nv12")
    for x in (0, 50, 57, 150):
        daemon.call("set", path="s/n0", x=x, y=30)
        alone = daemon.screenshot()
    assert daemon.call("stats")["target_switches"] == 1
    daemon.call("set", path="s/n1", visible=True, color="#000")
    assert_near(daemon.screenshot(), alone, 9)
    assert daemon.call("stats")["target_switches"] == 2
    daemon.call("set", path="s/n1", visible=False)
    assert_same_picture(daemon.screenshot(), alone)
