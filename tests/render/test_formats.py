"""Pixel formats and screenshots."""

import base64

import numpy as np
import pytest

from harness import FORMATS, assert_same_picture, noise
from nodes import rect, sprite
from oracle import quantise, screen, unpack, widen


@pytest.mark.parametrize("pixel_format", FORMATS)
@pytest.mark.parametrize("width, height", [(320, 240), (259, 31)])
def test_colours_take_the_nearest_level(start_daemon, png, pixel_format, width, height):
    daemon = start_daemon("--format", pixel_format, "--mode", f"{width}x{height}")
    picture = noise(width, height)
    picture[0, :256] = np.arange(256)[:, None]
    daemon.show_stage(sprite(png(picture)))
    levels = quantise(picture, pixel_format)
    assert_same_picture(unpack(daemon.raw_screenshot(), pixel_format), levels)
    assert_same_picture(daemon.screenshot(), widen(levels, pixel_format))


@pytest.mark.parametrize("pixel_format", ["rgb565", "rgb332"])
def test_blending_is_done_before_rounding(start_daemon, pixel_format):
    daemon = start_daemon("--format", pixel_format)
    daemon.show_stage(*[rect(0, 0, 320, 240, (1, 1, 1), blend="add")] * 74)
    expected = quantise(screen(background=(74, 74, 74)), pixel_format)
    assert_same_picture(unpack(daemon.raw_screenshot(), pixel_format), expected)


@pytest.mark.parametrize("pixel_format, size", [("rgb332", 1), ("rgb565", 2), ("xrgb8888", 4)])
def test_screenshot_says_what_it_holds(start_daemon, pixel_format, size):
    daemon = start_daemon("--format", pixel_format, "--mode", "33x7@50")
    raw, png = daemon.call("screenshot", encoding="raw"), daemon.call("screenshot")
    assert (raw["width"], raw["height"], raw["format"]) == (33, 7, pixel_format)
    assert (png["width"], png["height"]) == (33, 7)
    assert len(base64.b64decode(raw["data"], validate=True)) == 33 * 7 * size
    assert base64.b64decode(png["data"], validate=True).startswith(b"\x89PNG")


def test_unknown_encoding(daemon):
    assert "encoding" in daemon.refused("screenshot", encoding="bmp")
