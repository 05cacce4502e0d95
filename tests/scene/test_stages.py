"""Canvases, how they fit the screen, and the 2D camera."""

import pytest

from harness import assert_same_picture, noise
from nodes import BLUE, GREEN, RED, group, rect, sprite
from oracle import enlarge, screen

pytestmark = pytest.mark.reuses_daemon

# name: (fit, canvas size, scale across and down, where the canvas's top left lands)
FITS = {
    "integer": ("integer", (100, 70), (3, 3), (10, 15)),
    "integer, exact": ("integer", (160, 120), (2, 2), (0, 0)),
    "contain, wide": ("contain", (80, 40), (4, 4), (0, 40)),
    "contain, tall": ("contain", (40, 80), (3, 3), (100, 0)),
    "cover, wide": ("cover", (80, 40), (6, 6), (-80, 0)),
    "cover, tall": ("cover", (40, 80), (8, 8), (0, -200)),
    "stretch": ("stretch", (80, 40), (4, 6), (0, 0)),
}


@pytest.mark.parametrize("name", FITS)
def test_fit(daemon, png, name):
    fit, (width, height), scale, corner = FITS[name]
    canvas = noise(width, height)
    daemon.show_stage(sprite(png(canvas)), width=width, height=height, fit=fit)
    assert_same_picture(daemon.screenshot(), screen((*corner, enlarge(canvas, *scale))))


def test_contain_scales_by_fractions(daemon):
    daemon.show_stage(width=100, height=100, fit="contain", background="#f00")
    assert_same_picture(daemon.screenshot(), screen((40, 0, 240, 240, RED)))


def test_integer_fit_shrinks_a_canvas_that_is_too_large(daemon, png):
    picture = noise(320, 120)
    daemon.show_stage(sprite(png(picture), scale=2), width=640, height=240)
    assert_same_picture(daemon.screenshot(), screen((0, 60, picture)))


def test_nodes_stay_inside_the_canvas(daemon):
    daemon.show_stage(rect(-50, -50, 500, 500), width=300, height=200)
    assert_same_picture(daemon.screenshot(), screen((10, 20, 300, 200, RED)))


def test_showing_stage_can_be_resized(daemon):
    daemon.show_stage(rect(0, 0, 5, 5), background="#00f")
    daemon.screenshot()
    daemon.call("set", path="s", width=100, height=100)
    expected = screen((60, 20, 200, 200, BLUE), (60, 20, 10, 10, RED))
    assert_same_picture(daemon.screenshot(), expected)


def test_camera_scrolls_all_but_floating_nodes(daemon):
    daemon.show_stage(
        rect(100, 100, 9, 9), rect(5, 5, 9, 9, GREEN, floating=True),
        group(rect(20, 5, 9, 9, BLUE), floating=True),
    )
    daemon.call("set", path="s/camera", x=30, y=-20)
    expected = screen((70, 120, 9, 9, RED), (5, 5, 9, 9, GREEN), (20, 5, 9, 9, BLUE))
    assert_same_picture(daemon.screenshot(), expected)


def test_view_snaps_to_pixels(daemon, png):
    tile = noise(16, 16)
    daemon.show_stage(sprite(png(tile), 50), sprite(png(tile), 66))
    daemon.call("set", path="s/camera", x=10.5)
    shot = daemon.screenshot()
    left = int(shot.any(axis=(0, 2)).argmax())
    assert left in (39, 40)
    assert_same_picture(shot, screen((left, 0, tile), (left + 16, 0, tile)))


def test_far_corner_of_the_world_is_as_sharp_as_the_origin(daemon, png):
    art = noise(16, 16)
    daemon.show_stage(sprite(png(art), 9_999_901, -9_999_899, scale=3))
    daemon.call("set", path="s/camera", x=9_999_890, y=-9_999_906)
    assert_same_picture(daemon.screenshot(), screen((11, 7, enlarge(art, 3))))


def test_stages_do_not_share_a_camera(daemon):
    daemon.show_stage(path="first")
    daemon.call("set", path="first/camera", x=100)
    daemon.show_stage(rect(0, 0, 9, 9), path="second")
    assert_same_picture(daemon.screenshot(), screen((0, 0, 9, 9, RED)))
    assert daemon.call("get", path="first/camera")["x"] == 100


def test_only_what_is_out_of_view_is_culled(daemon):
    daemon.show_stage(
        rect(-8, 0, 9, 9), rect(330, 100, 40, 9, rotation=180),
        rect(-20, 0, 9, 9), rect(330, 0, 9, 9), rect(0, 250, 9, 9),
    )
    stats = daemon.call("stats")
    assert (stats["drawn"], stats["culled"]) == (2, 3)
    assert_same_picture(daemon.screenshot(), screen((-8, 0, 9, 9, RED), (290, 91, 40, 9, RED)))
