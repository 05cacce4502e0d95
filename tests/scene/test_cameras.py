"""What works the same under both cameras, and how a stage comes by its own."""

import numpy as np
import pytest
from pytest import approx

from cameras import (CAMERA, FRAME, both_classes, camera2d, camera3d, extent, focal_length, project,
                     read, unproject)
from harness import assert_same_picture, noise
from nodes import BLUE, GREEN, RED, WHITE, group, html, rect, sprite
from oracle import screen

pytestmark = pytest.mark.reuses_daemon


@pytest.mark.parametrize("flags, stage, kind", [
    ([], {}, "camera2d"),
    (["--camera-class", "3d"], {}, "camera3d"),
    (["--camera-class", "3d"], {"camera_class": "2d"}, "camera2d"),
    (["--camera-class", "2d"], {"camera_class": "3d"}, "camera3d"),
    (["--camera-class", "3d"], {"camera_class": "3d", "cameras": [camera2d()]}, "camera2d"),
], ids=["default", "flag", "class 2d", "class 3d", "list"])
def test_the_choice_of_camera(start_daemon, flags, stage, kind):
    daemon = start_daemon(*flags)
    daemon.show_stage(**stage)
    assert read(daemon, "type") == (kind,)


@both_classes
def test_no_camera_state_passes_between_stages(daemon, camera_class):
    daemon.show_stage(camera_class=camera_class)
    daemon.call("set", path=CAMERA, x=900)
    daemon.call("shake", camera=CAMERA, intensity=50, ms=999)
    daemon.call("fade", camera=CAMERA, direction="out", color="#fff", ms=0)
    daemon.show_stage(rect(5, 5, 9, 9), path="other", camera_class=camera_class)
    daemon.call("step", ms=20)
    assert_same_picture(daemon.screenshot(), screen((5, 5, 9, 9, RED)))


@pytest.mark.parametrize("size", [(320, 240), (255, 223), (90, 240)], ids=str)
def test_a_flat_stage_is_the_same_under_both(daemon, png, size):
    art, rng = png(noise(24, 16)), np.random.default_rng(3)
    nodes = [sprite(art, 3, 200, repeat="x"), rect(4, 4, 50, 6, floating=True),
             {"type": "light", "x": 60, "y": 90, "radius": [90, 60], "color": "#fc8"}]
    for i in range(120):
        place = (rng.integers(-40, 1280, 2) / 4).tolist()
        looks = {"anchor": [i % 3 / 2, i % 2], "scale": [1, 2, 1.5, 0.7][i % 4], "layer": i % 3,
                 "rotation": [0, 0, 90, 31, 200][i % 5], "flip_x": i % 7 == 0, "alpha": 1 - i / 200}
        node = sprite(art, **looks) if i % 6 else rect(0, 0, 21, 13, GREEN, **looks)
        nodes.append(group(node, x=place[0], y=place[1], flip_y=i % 11 == 0))

    def picture(camera_class):
        daemon.show_stage(*nodes, width=size[0], height=size[1], ambient="#aab",
                          camera_class=camera_class)
        return daemon.screenshot()

    flat = picture("2d")
    assert len(np.unique(flat)) > 100
    assert_same_picture(picture("3d"), flat)


@both_classes
@pytest.mark.parametrize("steps, closed", [([FRAME], 10), ([2 * FRAME], 19), ([FRAME] * 2, 19)])
def test_damping_does_not_depend_on_the_frame_rate(daemon, camera_class, steps, closed):
    daemon.show_stage(rect(260, 120, 4, 4), camera_class=camera_class)
    start, = read(daemon, "x")
    daemon.call("set", path=CAMERA, follow="s/n0", damping=0.1)
    for ms in steps:
        daemon.call("step", ms=ms)
    assert read(daemon, "x")[0] - start == approx(closed, abs=1e-3)


@both_classes
def test_removing_a_followed_node_leaves_the_camera_where_it_is(daemon, camera_class):
    daemon.show_stage(rect(900, 700, 4, 4), camera_class=camera_class)
    daemon.call("set", path=CAMERA, follow="s/n0", damping=0.5)
    daemon.call("step", ms=FRAME)
    assert project(daemon, 530, 410) == approx((160, 120), abs=1e-3)
    before = read(daemon, "x", "y")
    daemon.call("remove", path="s/n0")
    daemon.call("step", ms=500)
    assert read(daemon, "x", "y") == before


@both_classes
def test_the_hud_stays_put_over_the_world(daemon, camera_class):
    daemon.show_stage(rect(7, 9, 30, 5, RED, floating=True, z=500, layer=-9),
                      rect(-999, -999, 2000, 2000, BLUE, layer=9), camera_class=camera_class)
    pose = {"2d": {"zoom": 3, "rotation": 20}, "3d": {"z": -50, "yaw": 9, "roll": 20}}
    daemon.call("set", path=CAMERA, x=40, **pose[camera_class])
    daemon.call("shake", camera=CAMERA, intensity=30, ms=999)
    daemon.call("step", ms=20)
    assert_same_picture(daemon.screenshot(), screen((7, 9, 30, 5, RED), background=BLUE))


@both_classes
@pytest.mark.parametrize("kick", [{"y": -20}, {"y": -1, "intensity": 20},
                                  {"direction": "up", "intensity": 20},
                                  {"direction": -90, "intensity": 20}], ids=str)
def test_a_punch_kicks_and_springs_back(daemon, camera_class, kick):
    daemon.show_stage(rect(100, 100, 8, 8), camera_class=camera_class)
    daemon.call("punch", camera=CAMERA, ms=300, **kick)
    offsets = []
    for _ in range(4):
        offsets.append(tuple(np.subtract(extent(daemon.screenshot())[:2], 100)))
        daemon.call("step", ms=100)
    assert offsets == [(0, 20), (0, 0), (0, -2), (0, 0)]
    assert "direction" in daemon.refused("punch", camera=CAMERA, direction="sideways")


@both_classes
@pytest.mark.parametrize("axis", ["both", "x", "y"])
def test_shake_stays_within_half_its_intensity_and_ends_at_zero(daemon, camera_class, axis):
    daemon.show_stage(rect(100, 100, 8, 8), camera_class=camera_class)
    daemon.call("shake", camera=CAMERA, intensity=12, ms=410, axis=axis)
    offsets = []
    for _ in range(41):
        daemon.call("step", ms=10)
        offsets.append(np.subtract(extent(daemon.screenshot())[:2], 100))
    for name, along in zip("xy", np.transpose(offsets)):
        if axis in (name, "both"):
            assert -6 <= along.min() <= -4 and 4 <= along.max() <= 6
        else:
            assert not along.any()
    assert not offsets[-1].any()


@both_classes
def test_a_fade_covers_world_and_hud_holds_and_lifts(daemon, camera_class):
    daemon.show_stage(rect(0, 0, 50, 50, RED), rect(60, 0, 9, 9, GREEN, floating=True),
                      camera_class=camera_class)
    clear = daemon.screenshot()
    for direction, covers in (("out", [0.25, 0.5, 0.75, 1, 1]), ("in", [0.75, 0.5, 0.25, 0, 0])):
        daemon.call("fade", camera=CAMERA, direction=direction, color=html(BLUE), ms=400)
        for cover in covers:
            daemon.call("step", ms=100)
            assert_same_picture(daemon.screenshot(), clear * (1 - cover) + np.multiply(BLUE, cover),
                                tolerance=1 if 0 < cover < 1 else 0)


@pytest.mark.parametrize("camera", [camera2d, camera3d])
def test_a_split_screen(daemon, camera):
    daemon.show_stage(
        rect(0, 0, 400, 20, RED, anchor=0.5), rect(2000, 0, 20, 400, GREEN, anchor=0.5),
        rect(150, 0, 20, 20, WHITE, floating=True, alpha=0.2),
        cameras=[camera("left", viewport=[0, 0, 160, 240], follow="n0"),
                 camera("right", viewport=[160, 40, 160, 160], follow="n1")])
    assert_same_picture(daemon.screenshot(), screen(
        (0, 110, 160, 20, RED), (230, 40, 20, 160, GREEN), (150, 0, 20, 20, (51, 51, 51))))
    assert project(daemon, 2000, 0, camera="s/right") == approx((240, 120))
    assert unproject(daemon, 250, 120, camera="s/right") == approx((2010, 0, 0), abs=1e-6)
    assert not daemon.call("project", camera="s/left", x=100, y=0, z=0)["visible"]


def test_a_minimap_clears_its_viewport_and_escapes_the_main_fade(daemon):
    daemon.show_stage(rect(0, 0, 320, 240), background=html(BLUE), cameras=[
        camera3d(x=160, y=120, z=-focal_length()),
        camera2d("map", viewport=[250, 10, 60, 40], zoom=0.1)])
    minimap = (250, 10, 60, 40, BLUE), (250, 10, 32, 24, RED)
    assert_same_picture(daemon.screenshot(), screen(*minimap, background=RED))
    daemon.call("fade", camera=CAMERA, direction="out", color="#fff", ms=0)
    assert_same_picture(daemon.screenshot(), screen(*minimap, background=WHITE))


@pytest.mark.parametrize("method, params", [
    ("project", {"x": 0, "y": 0, "z": 0}), ("unproject", {"x": 0, "y": 0, "z": 0}),
    ("shake", {"intensity": 4, "ms": 9}), ("fade", {"direction": "out", "ms": 9}),
])
def test_camera_methods_want_a_camera(daemon, method, params):
    daemon.show_stage(rect(0, 0, 9, 9))
    assert "camera" in daemon.refused(method, camera="s/n0", **params)
    assert "absent" in daemon.refused(method, camera="s/absent", **params)
