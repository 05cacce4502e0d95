"""Scroll, zoom, rotation, following, bounds and backdrops under the 2D camera."""

import numpy as np
import pytest
from pytest import approx

from cameras import CAMERA, camera2d, extent, middle, project, read, unproject
from harness import assert_same_picture, noise
from nodes import BLUE, GREEN, RED, group, rect, sprite
from oracle import enlarge, screen

pytestmark = pytest.mark.reuses_daemon

ART = noise(12, 8)


def follow(daemon, x, y, /, **properties):
    """Where a camera that starts at the origin goes for a target."""
    daemon.show_stage(rect(x, y, 4, 4), cameras=[camera2d(follow="s/n0", **properties)])
    daemon.call("step", ms=20)
    return read(daemon, "x", "y")


@pytest.mark.parametrize("zoom", [1, 2, 5])
def test_x_and_y_are_the_top_left_at_any_zoom(daemon, png, zoom):
    daemon.show_stage(sprite(png(ART), 110, -40), cameras=[camera2d(x=100, y=-60, zoom=zoom)])
    assert_same_picture(daemon.screenshot(), screen((10 * zoom, 20 * zoom, enlarge(ART, zoom))))
    assert unproject(daemon, 0, 0) == approx((100, -60, 0))


def test_turning_the_camera_clockwise_turns_the_world_back(daemon, png):
    daemon.show_stage(sprite(png(ART), 200, 120), cameras=[camera2d(rotation=90)])
    assert_same_picture(daemon.screenshot(), screen((160, 68, np.rot90(ART))))


def test_depth_only_sorts(daemon):
    daemon.show_stage(rect(0, 0, 9, 9, RED, z=-1e6), rect(5, 5, 9, 9, GREEN, z=1e6))
    assert_same_picture(daemon.screenshot(), screen((5, 5, 9, 9, GREEN), (0, 0, 9, 9, RED)))


def test_the_view_snaps_to_pixels_unless_told_not_to(daemon):
    daemon.show_stage(cameras=[camera2d(x=0.3, y=0.8, zoom=2)])
    assert project(daemon, 10, 10) == (19, 18)
    daemon.call("set", path=CAMERA, snap=False)
    assert project(daemon, 10, 10) == approx((19.4, 18.4))


@pytest.mark.parametrize("zoom", [1, 3, 1.37])
def test_tiles_show_no_seams(daemon, png, zoom):
    tile = png(np.full((16, 16, 3), 255))
    daemon.show_stage(*(sprite(tile, 16 * x, 16 * y, alpha=0.5)
                        for x in range(22) for y in range(17)))
    for scroll in (0, 0.25, 0.5, 7.83):
        daemon.call("set", path=CAMERA, x=scroll, y=scroll, zoom=zoom)
        assert np.ptp(daemon.screenshot()) == 0


@pytest.mark.parametrize("properties, corner", [
    ({}, (340, 280)),
    ({"zoom": 2}, (420, 340)),
    ({"viewport": [50, 50, 100, 60]}, (450, 370)),
    ({"follow_axes": "x"}, (340, 0)),
    ({"follow_axes": "y"}, (0, 280)),
    ({"deadzone": [100, 40]}, (290, 260)),
    ({"deadzone": [100, 40], "zoom": 2}, (395, 330)),
    ({"deadzone": [100, 40], "rotation": 90}, (320, 230)),
    ({"deadzone": [100, 40], "x": 300, "y": 290}, (300, 290)),
    ({"bounds": [0, 0, 520, 420]}, (200, 180)),
    ({"bounds": [450, 390, 999, 999]}, (450, 390)),
    ({"bounds": [0, 0, 520, 420], "zoom": 2}, (360, 300)),
    ({"bounds": [0, 0, 520, 420], "rotation": 90}, (240, 140)),
    ({"bounds": [0, 0, 100, 1000]}, (-110, 280)),
], ids=str)
def test_follow(daemon, properties, corner):
    assert follow(daemon, 500, 400, **properties) == approx(corner)


def test_a_turned_view_shows_nothing_outside_its_bounds(daemon):
    daemon.show_stage(rect(0, 0, 900, 900, BLUE))
    for rotation in (17, 45, 200):
        daemon.call("set", path=CAMERA, x=-500, y=5000, zoom=0.7, rotation=rotation,
                    bounds=[0, 0, 900, 900])
        assert_same_picture(daemon.screenshot(), screen(background=BLUE))


def test_a_resize_keeps_the_bounds(daemon):
    follow(daemon, 500, 400, bounds=[0, 0, 520, 420])
    daemon.call("set", path="s", width=160, height=120)
    daemon.call("step", ms=20)
    assert read(daemon, "x", "y", "bounds") == (360, 300, [0, 0, 520, 420])


def test_follow_finds_a_node_through_its_groups(daemon):
    daemon.show_stage(group(rect(50, 0, 4, 4, anchor=0.5), x=900, y=700, scale=2, rotation=90))
    daemon.call("set", path=CAMERA, follow="n0/n0")
    assert middle(daemon.screenshot()) == (160, 120)
    assert read(daemon, "x", "y") == approx((740, 680))


@pytest.mark.parametrize("parallax, corner", [(1, (60, 80)), (0, (100, 100)), (0.5, (80, 90)),
                                              ([2, 0], (20, 100))], ids=str)
def test_parallax_scales_the_scroll(daemon, parallax, corner):
    for node in (rect(100, 100, 8, 8, parallax=parallax),
                 group(rect(100, 100, 8, 8), parallax=parallax)):
        daemon.show_stage(node, cameras=[camera2d(x=40, y=20)])
        assert extent(daemon.screenshot()) == (*corner, 8, 8)


@pytest.mark.parametrize("scroll", [0, 40])
@pytest.mark.parametrize("placed", [{}, {"x": 90, "y": 30}, {"x": 200, "rotation": 90, "scale": 2},
                                    {"x": 50, "parallax": 0.5}])
def test_effects_on_a_group_leave_its_childs_parallax_alone(daemon, scroll, placed):
    pictures = []
    for effects in [], [{"type": "invert", "amount": 0}]:
        daemon.show_stage(group(rect(60, 50, 8, 8, parallax=0.5), effects=effects, **placed),
                          cameras=[camera2d(x=scroll, y=-scroll)])
        pictures.append(daemon.screenshot())
    assert pictures[0].any()
    assert_same_picture(*pictures)


@pytest.mark.parametrize("repeat", ["x", "y", "both"])
@pytest.mark.parametrize("scroll", [0, -37, 9_000_001])
def test_a_backdrop_repeats_without_end(daemon, png, repeat, scroll):
    across, down = repeat != "y", repeat != "x"
    daemon.show_stage(sprite(png(ART), 5, 3, repeat=repeat),
                      cameras=[camera2d(x=scroll * across, y=scroll * down)])
    tiles = np.tile(ART, (32 if down else 1, 28 if across else 1, 1))
    x, y = (5 - scroll) % -12 if across else 5, (3 - scroll) % -8 if down else 3
    assert_same_picture(daemon.screenshot(), screen((x, y, tiles)))


def test_a_frame_repeats_with_parallax_and_zoom(daemon, png):
    daemon.show_stage(sprite(png(ART), frame=[2, 1, 5, 6], repeat="both", parallax=0.25),
                      cameras=[camera2d(x=12, y=4, zoom=2)])
    tiles = enlarge(np.tile(ART[1:7, 2:7], (22, 34, 1)), 2)
    assert_same_picture(daemon.screenshot(), screen((-6, -2, tiles)))


@pytest.mark.parametrize("name, value", [("zoom", 0), ("zoom", -1), ("damping", 2),
                                         ("bounds", [0, 0, -5, 5]), ("viewport", [0, 0, 0, 9])])
def test_bad_values_change_nothing(daemon, name, value):
    daemon.show_stage()
    before = daemon.call("get", path=CAMERA)
    assert name in daemon.refused("set", path=CAMERA, x=5, **{name: value})
    assert daemon.call("get", path=CAMERA) == before
