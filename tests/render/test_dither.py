"""The stage's `dither`."""

import numpy as np
import pytest

from harness import FORMATS, assert_same_picture, noise
from nodes import sprite
from oracle import quantise, widen

GREYS = ["#000", "#555", "#aaa", "#fff"]
BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])


def patches():
    """Each of the 256 greys on 4 x 4 pixels, as 64 x 64."""
    greys = np.arange(256, dtype=np.uint8).reshape(16, 16).repeat(4, axis=0).repeat(4, axis=1)
    return np.dstack([greys] * 3)


@pytest.mark.parametrize("pixel_format, tolerance", [
    ("rgb565", 9 / 32), ("rgb332", 85 / 32), ("indexed8", 85 / 16), ("xrgb8888", 0),
])
def test_a_patch_averages_its_colour(start_daemon, png, pixel_format, tolerance):
    daemon = start_daemon("--format", pixel_format, "--mode", "64x64")
    daemon.show_stage(sprite(png(patches())), dither=True, palette=GREYS)
    means = daemon.screenshot().reshape(16, 4, 16, 4, 3).mean(axis=(1, 3))
    assert_same_picture(means, patches()[::4, ::4], tolerance)


@pytest.mark.parametrize("pixel_format", ["rgb332", "indexed8"])
def test_the_pattern_is_bayers(start_daemon, png, pixel_format):
    daemon = start_daemon("--format", pixel_format, "--mode", "64x64")
    daemon.show_stage(sprite(png(patches())), dither=True, palette=GREYS)
    level, rest = np.divmod(patches()[..., 2].astype(int), 85)
    expected = 85 * (level + (rest / 85 > (np.tile(BAYER, (16, 16)) + 0.5) / 16))
    is_clear_mix = (rest > 6) & (rest < 79)
    assert np.array_equal(daemon.screenshot()[..., 2][is_clear_mix], expected[is_clear_mix])


@pytest.mark.parametrize("pixel_format", FORMATS)
def test_the_formats_own_colours_are_left_alone(start_daemon, png, pixel_format):
    daemon = start_daemon("--format", pixel_format)
    picture = widen(quantise(noise(320, 240), pixel_format), pixel_format)
    daemon.show_stage(sprite(png(picture)), dither=True)
    assert_same_picture(daemon.screenshot(), picture)


@pytest.mark.parametrize("pixel_format", ["rgb565", "rgb332", "indexed8"])
def test_it_scales_and_turns_with_the_canvas(start_daemon, png, pixel_format):
    def show(*flags):
        daemon = start_daemon("--format", pixel_format, *flags)
        daemon.show_stage(sprite(png(noise(45, 30))), width=45, height=30, dither=True)
        return daemon.screenshot()

    plain = show("--mode", "45x30")
    turned = show("--mode", "92x137", "--rotate", "90")[1:-1, 1:-1]
    assert_same_picture(turned, np.rot90(plain, -1).repeat(3, axis=0).repeat(3, axis=1))
