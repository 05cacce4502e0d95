"""`crt`, which runs in the last pass at the output's resolution."""

import numpy as np
import pytest
from pytest import approx

from harness import assert_same_picture, noise
from nodes import rect, sprite
from oracle import enlarge, quantise, transition, unpack

pytestmark = pytest.mark.reuses_daemon

GREY = 128


def show_crt(daemon, *children, size=(80, 60), fit="contain", **values):
    daemon.show_stage(*children, width=size[0], height=size[1], fit=fit, background="#808080",
                      effects=[{"type": "crt", **values}])
    return daemon.screenshot()


@pytest.mark.parametrize("scale", [2, 3, 4])
def test_each_canvas_row_ends_in_a_dark_line(start_daemon, png, scale):
    # The border above is one pixel, so the output's rows are out of step with the canvas's.
    daemon = start_daemon("--mode", f"{80 * scale}x{60 * scale + 2}")
    art = noise(80, 60) // 2
    picture = show_crt(daemon, sprite(png(art)), scanlines=1, mask=0)
    beam = 1 - 0.6 * np.cos(2 * np.pi * np.arange(1, 60 * scale + 1) / scale)
    assert_same_picture(picture[1:-1], enlarge(art, scale) * beam[:, None, None], 2)
    assert not picture[[0, -1]].any()


@pytest.mark.parametrize("size, lines", [
    ((320, 240), 120),  # at a scale of 1, a line spans two rows
    ((200, 150), 75),
    ((640, 480), 120),
    ((128, 96), 96),
    ((72, 54), 54),
], ids=str)
def test_any_scale_has_even_lines_and_the_same_brightness(daemon, size, lines):
    column = show_crt(daemon, size=size, mask=0)[:, 160, 0].astype(float)
    spectrum = np.abs(np.fft.rfft(column)) / len(column)
    assert spectrum[0] == approx(GREY, abs=1) and spectrum[lines] > 15
    assert np.delete(spectrum, [0, lines]).max() < 1, "no bands"


@pytest.mark.parametrize("size", [(320, 240), (80, 60), (72, 54)], ids=str)
def test_the_mask_is_in_output_pixels(daemon, size):
    stripes = np.where(np.arange(320)[:, None] % 3 == np.arange(3), 1.8, 0.6)
    assert_same_picture(show_crt(daemon, size=size, scanlines=0, mask=1),
                        np.broadcast_to(GREY * stripes, (240, 320, 3)), 1)


def test_the_defaults_keep_brightness_and_hue(daemon, png):
    art = noise(80, 60)
    picture = show_crt(daemon, sprite(png(art)))
    assert picture.mean(axis=(0, 1)) == approx(art.mean(axis=(0, 1)), rel=0.05)
    assert np.abs(picture - enlarge(art, 4).astype(int)).mean() > 10


@pytest.mark.parametrize("size", [(320, 240), (80, 60), (72, 54)], ids=str)
def test_turned_down_it_is_the_plain_picture(daemon, png, size):
    picture = show_crt(daemon, sprite(png(noise(*size))), size=size, scanlines=0, mask=0)
    daemon.call("remove", path="s/effects/0")
    assert_same_picture(picture, daemon.screenshot(), 1)


def test_curvature_rounds_the_corners_and_keeps_the_middle(daemon):
    picture = show_crt(daemon, rect(10, 0, 1, 60), scanlines=0, mask=0, curvature=1)
    assert not picture[[2, 2, -3, -3], [2, -3, 2, -3]].any()
    assert (picture[[1, 120, 120, -2], [160, 1, -2, 160]] == GREY).all()
    line = [np.nonzero(picture[y, :, 0] == 255)[0].mean() for y in (20, 120, 219)]
    assert line[1] == approx(41.5, abs=0.5) and line[0] == approx(line[2], abs=0.5)
    assert line[0] > line[1] + 8


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_the_tube_turns_with_the_screen(daemon, start_daemon, png, turns):
    art = sprite(png(noise(80, 60)))
    turned = start_daemon("--rotate", 90 * turns, "--mode", "240x320" if turns % 2 else "320x240")
    assert_same_picture(show_crt(turned, art, curvature=0.5),
                        np.rot90(show_crt(daemon, art, curvature=0.5), -turns), 4)


def test_it_comes_before_the_rounding_to_the_format(daemon, start_daemon, png):
    art = sprite(png(noise(80, 60)))
    small = start_daemon("--format", "rgb332")
    show_crt(small, art)
    assert_same_picture(unpack(small.raw_screenshot(), "rgb332"),
                        quantise(show_crt(daemon, art), "rgb332"))


def test_a_transition_starts_from_the_same_picture(start_daemon, png):
    # Wider and taller than one strip of a capture.
    daemon = start_daemon("--mode", "2100x300")
    picture = show_crt(daemon, sprite(png(noise(700, 100))), size=(700, 100))
    daemon.call("transition", type="fade", direction="out", ms=1000)
    daemon.call("step", ms=250)
    assert_same_picture(daemon.screenshot(), transition(picture, "fade", "out", 250, 1000), 2)


def test_on_a_camera_it_covers_the_hud_and_costs_no_target(daemon):
    hud = rect(0, 0, 20, 10, floating=True)
    expected = show_crt(daemon, hud)
    daemon.call("set", path="s", effects=[])
    assert_same_picture(daemon.screenshot()[100:], np.full((140, 320, 3), GREY))
    daemon.call("set", path="s/camera", effects=[{"type": "crt"}])
    assert_same_picture(daemon.screenshot(), expected)
    assert daemon.call("stats")["target_switches"] == 2, "the canvas and the output"


def test_its_parameters_animate(daemon):
    expected = show_crt(daemon, scanlines=0.5)
    show_crt(daemon, scanlines=0)
    daemon.call("animate", path="s/effects/0", to={"scanlines": 1}, ms=100)
    daemon.call("step", ms=50)
    assert_same_picture(daemon.screenshot(), expected)


def test_it_ends_with_its_stage_and_is_refused_on_a_node(daemon):
    show_crt(daemon, rect(0, 0, 1, 1))
    assert "whole output" in daemon.refused("set", path="s/n0", effects=[{"type": "crt"}])
    daemon.show_stage(path="plain", background="#808080")
    assert (daemon.screenshot() == GREY).all()
