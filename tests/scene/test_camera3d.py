"""The lens, aiming, following, billboards, tilted planes, sorting and fog."""

import math

import numpy as np
import pytest
from pytest import approx

from cameras import CAMERA, camera3d, extent, focal_length, middle, project, rays, read, xyz
from harness import assert_same_picture, noise, solid
from nodes import BLUE, GREEN, RED, WHITE, group, rect, sprite
from oracle import enlarge, screen

pytestmark = pytest.mark.reuses_daemon

K = focal_length()


def test_where_cameras_start(daemon):
    daemon.show_stage(cameras=[camera3d()])
    assert read(daemon, "x", "y", "z", "fov", "near", "far") == (0, 0, 0, 60, 0.1, 1000)
    daemon.show_stage(camera_class="3d")
    assert read(daemon, "x", "y", "z", "far") == approx((160, 120, -K, 1000 + K))


def test_the_culling_edge(start_daemon, png):
    daemon = start_daemon("--mode", "800x600")
    daemon.show_stage(sprite(png(solid(32, 32, RED)), z=500, anchor=0.5), cameras=[camera3d()])
    for x, counts in ((413, (1, 0)), (414, (0, 1))):
        daemon.call("set", path="s/n0", x=x)
        stats = daemon.call("stats")
        assert (stats["drawn"], stats["culled"]) == counts


def test_an_orbit_keeps_its_sprites(start_daemon, png):
    daemon = start_daemon("--mode", "800x600")
    depths = {RED: 200, GREEN: 400, BLUE: 600}
    daemon.show_stage(*(sprite(png(solid(32, 32, color)), z=z, anchor=0.5)
                        for color, z in depths.items()), cameras=[camera3d()])
    for turn, colors in ((-8.6, [RED, GREEN, BLUE]), (-69, [GREEN])):
        daemon.call("set", path=CAMERA, x=-700 * math.sin(math.radians(turn)),
                    z=400 - 700 * math.cos(math.radians(turn)), yaw=turn)
        picture = daemon.screenshot()
        assert middle(picture, GREEN) == approx((400, 300), abs=1)
        for color in colors:
            assert (picture == color).all(axis=2).sum() > 100, (turn, color)


@pytest.mark.parametrize("z, visible", [(-50, False), (0, False), (9, False), (11, True),
                                        (99, True), (101, False)])
def test_near_and_far(daemon, z, visible):
    daemon.show_stage(rect(0, 0, 9, 9, z=z, anchor=0.5), cameras=[camera3d(near=10, far=100)])
    assert daemon.screenshot().any() == visible
    answer = daemon.call("project", camera=CAMERA, x=1, y=1, z=z)
    assert answer["visible"] == visible
    assert math.isfinite(answer["x"] + answer["y"])


@pytest.mark.parametrize("change", [{"near": 1000}, {"far": 0.05}, {"near": 7, "far": 7},
                                    {"near": 0}, {"fov": 0}, {"fov": 180}, {"fov": -5},
                                    {"look_at": "s/absent"}, {"view": [0] * 16}], ids=str)
def test_a_bad_change_is_refused_whole(daemon, change):
    daemon.show_stage(cameras=[camera3d()])
    before = daemon.call("get", path=CAMERA)
    message = daemon.refused("set", path=CAMERA, roll=5, **change)
    assert all(name in message for name in change)
    assert daemon.call("get", path=CAMERA) == before


def test_near_and_far_are_set_together(daemon):
    daemon.show_stage(cameras=[camera3d()])
    daemon.call("set", path=CAMERA, near=2000, far=3000)
    assert read(daemon, "near", "far") == (2000, 3000)


def test_a_ray_that_misses_the_plane_is_an_error(daemon):
    daemon.show_stage(cameras=[camera3d()])
    assert daemon.refused("unproject", camera=CAMERA, x=160, y=120, z=-10)
    daemon.call("set", path=CAMERA, yaw=90)
    assert daemon.refused("unproject", camera=CAMERA, x=160, y=120, z=10)


def test_look_at_holds_until_an_angle_is_set(daemon):
    daemon.show_stage(cameras=[camera3d(look_at=[30, -50, 40])])
    assert read(daemon, "yaw", "pitch") == approx((math.degrees(math.atan2(30, 40)), 45))
    daemon.call("set", path=CAMERA, x=500)
    assert project(daemon, 30, -50, 40) == approx((160, 120))
    daemon.call("set", path=CAMERA, yaw=10)
    daemon.call("step", ms=20)
    assert read(daemon, "yaw", "look_at") == (10, None)


def test_look_at_keeps_facing_a_node(daemon, png):
    daemon.show_stage(sprite(png(solid(8, 8, RED)), anchor=0.5),
                      cameras=[camera3d(look_at="s/n0")])
    for place in ((100, 50, 80), (-90, -200, -30)):
        daemon.call("set", path="s/n0", **xyz(place))
        assert middle(daemon.screenshot()) == approx((160, 120), abs=0.5)


@pytest.mark.parametrize("target, angles", [([1, 2, 3], (20, 30)), ([1, 99, 3], (20, -90))])
def test_looking_at_the_eye_or_straight_down_keeps_what_it_cannot_decide(daemon, target, angles):
    daemon.show_stage(cameras=[camera3d(x=1, y=2, z=3, yaw=20, pitch=30)])
    daemon.call("set", path=CAMERA, look_at=target)
    daemon.call("step", ms=20)
    assert read(daemon, "yaw", "pitch") == approx(angles)
    assert np.isfinite(read(daemon, "view")).all()


@pytest.mark.parametrize("properties, pose", [
    ({}, (10, 20, 30 - K, 0, 0)),
    ({"follow_offset": [0, -50, -50]}, (10, -30, -20, 0, 0)),
    ({"follow_offset": [0, -50, -50], "look_ahead": [0, 0, 0]}, (10, -30, -20, 0, -45)),
    ({"follow_offset": [0, 0, -50], "look_ahead": [50, 0, 0]}, (10, 20, -20, 45, 0)),
    ({"follow_offset": [0, -90, -50], "look_ahead": [0, 0, 40], "follow_turns": True},
     (-40, -70, 30, 90, -45)),
], ids=str)
def test_follow(daemon, properties, pose):
    daemon.show_stage(group(x=10, y=20, z=30, tilt_y=90, scale=3),
                      cameras=[camera3d(follow="s/n0", **properties)])
    daemon.call("step", ms=20)
    assert read(daemon, "x", "y", "z", "yaw", "pitch") == approx(pose, abs=1e-6)


@pytest.mark.parametrize("eye", [(0, 0, -1), (1, 0, 0), (0.48, -0.6, 0.64)], ids=str)
def test_a_sprite_faces_the_camera(daemon, png, eye):
    art = noise(12, 8)
    daemon.show_stage(sprite(png(art), anchor=0.5),
                      cameras=[camera3d(**xyz(np.multiply(eye, K / 2)), look_at=[0, 0, 0])])
    assert_same_picture(daemon.screenshot(), screen((148, 112, enlarge(art, 2))))


@pytest.mark.parametrize("billboard, yaw, pitch, size", [
    ("full", 60, 0, (40, 40)), ("upright", 60, 0, (40, 40)), ("none", 60, 0, (20, 40)),
    ("full", 0, -60, (40, 40)), ("upright", 0, -60, (40, 20)), ("none", 0, -60, (40, 20)),
])
def test_billboard_modes(daemon, billboard, yaw, pitch, size):
    """A long lens leaves only the foreshortening."""
    far_back = [0, 0, -focal_length(fov=2)]
    daemon.show_stage(rect(0, 0, 40, 40, anchor=0.5, billboard=billboard),
                      group(tilt_y=yaw, tilt_x=-pitch),
                      cameras=[camera3d(fov=2, far=1e5, follow="n1", follow_turns=True,
                                        follow_offset=far_back, look_ahead=[0, 0, 0])])
    assert extent(daemon.screenshot())[2:] == size


def test_billboards_bank_with_the_world(daemon, png):
    art = noise(12, 8)
    daemon.show_stage(sprite(png(art), 40, 0, z=K), cameras=[camera3d(roll=90)])
    assert_same_picture(daemon.screenshot(), screen((160, 68, np.rot90(art))))


@pytest.mark.parametrize("repeat", ["none", "both"])
@pytest.mark.parametrize("angles", [{}, {"yaw": 33, "pitch": -25, "roll": 12}], ids=str)
def test_a_floor_is_textured_in_perspective(daemon, png, repeat, angles):
    """Each pixel's ray is traced to the floor, which runs on behind the eye."""
    art = noise(16, 16)
    daemon.show_stage(sprite(png(art), 0, 50, scale=25, anchor=0.5, tilt_x=90, repeat=repeat),
                      cameras=[camera3d(**angles)])
    ray = rays(**angles)
    depth = 50 / ray[..., 1]
    u, v = 8 + ray[..., 0] * depth / 25, 8 - ray[..., 2] * depth / 25
    on_floor = (depth > 0) & (depth < 1000)
    if repeat == "none":
        on_floor &= (abs(u - 8) < 8) & (abs(v - 8) < 8)
    expected = art[np.floor(v).astype(int) % 16, np.floor(u).astype(int) % 16] * on_floor[..., None]
    on_an_edge = (abs(u - u.round()) < 0.03) | (abs(v - v.round()) < 0.03) | (abs(depth - 1000) < 9)
    assert (on_floor & ~on_an_edge).mean() > 0.15
    judged = ~on_an_edge[..., None]
    assert_same_picture(daemon.screenshot() * judged, expected * judged)


def test_tilt_y_turns_like_yaw(daemon, png):
    art = noise(12, 8)
    daemon.show_stage(sprite(png(art), K, 0, tilt_y=90), cameras=[camera3d(yaw=90)])
    assert_same_picture(daemon.screenshot(), screen((160, 120, art)))


def test_each_camera_sorts_from_far_to_near_within_layers(daemon):
    daemon.show_stage(
        rect(0, 0, 40, 40, RED, z=100, anchor=0.5), rect(0, 0, 40, 40, GREEN, z=200, anchor=0.5),
        cameras=[camera3d("front", viewport=[0, 0, 160, 240]),
                 camera3d("back", viewport=[160, 0, 160, 240], z=300, yaw=180)])
    assert [tuple(pixel) for pixel in daemon.screenshot()[120, [80, 240]]] == [RED, GREEN]
    daemon.call("set", path="s/n1", layer=1)
    assert [tuple(pixel) for pixel in daemon.screenshot()[120, [80, 240]]] == [GREEN, GREEN]


def test_a_floor_goes_under_what_stands_on_it(daemon):
    daemon.show_stage(rect(0, 30, 20, 20, RED, z=K, anchor=0.5),
                      rect(0, 30, 600, 600, GREEN, anchor=0.5, tilt_x=90), cameras=[camera3d()])
    assert extent(daemon.screenshot(), RED) == (150, 140, 20, 20)


def test_fog_thickens_along_a_floor_and_spares_the_hud(daemon):
    daemon.show_stage(rect(0, 50, 4000, 4000, RED, anchor=0.5, tilt_x=90),
                      rect(0, 0, 9, 9, WHITE, floating=True),
                      cameras=[camera3d(fog_color="#00f", fog_near=120, fog_far=400)])
    picture = daemon.screenshot()
    fog = np.clip((50 / rays()[135:, :, 1:2] - 120) / 280, 0, 1)
    assert_same_picture(picture[135:], RED * (1 - fog) + BLUE * fog, tolerance=2)
    assert extent(picture, WHITE) == (0, 0, 9, 9)


def test_fog_spares_a_node_that_opts_out_and_its_children(daemon):
    children = [{"name": "plain", **rect(0, 0, 9, 9, RED, z=K)},
                {"name": "shaded", **rect(20, 0, 9, 9, RED, z=K, effects=[{"type": "invert"}])},
                {"name": "words", "type": "text", "text": "I", "font": "pixel", "x": -30, "z": K}]
    daemon.show_stage({"type": "group", "fog": False, "children": children},
                      rect(0, 40, 9, 9, RED, z=K),
                      cameras=[camera3d(fog_color="#00f", fog_far=K)])
    picture = daemon.screenshot()
    assert extent(picture, RED) == (160, 120, 9, 9)
    assert extent(picture, (0, 255, 255)) == (180, 120, 9, 9)
    assert (picture == WHITE).all(axis=2).any()
    assert extent(picture, BLUE) == (160, 160, 9, 9)


def test_a_backdrop_turns_with_the_view_and_never_comes_nearer(daemon):
    sky = {"name": "sky", **rect(-40, -30, 80, 30, RED, z=K, backdrop=True)}
    daemon.show_stage({"type": "group", "backdrop": True, "children": [sky]},
                      cameras=[camera3d(name="eye", x=5000, y=-700, z=90000)])
    assert extent(daemon.screenshot(), RED) == (120, 90, 80, 30)
    daemon.call("set", path="s/eye", yaw=10, pitch=-8, roll=30)
    far_away = daemon.screenshot()
    daemon.call("set", path="s/eye", x=0, y=0, z=0)
    daemon.call("set", path="s/n0", backdrop=False)
    daemon.call("set", path="s/n0/sky", backdrop=False)
    assert_same_picture(far_away, daemon.screenshot())


@pytest.mark.parametrize("roll", [0, 90])
def test_antialias_averages_a_floor_far_away_and_keeps_it_sharp_nearby(daemon, png, roll):
    stripes = solid(4, 4, WHITE)
    stripes[:2] = 0
    daemon.show_stage(sprite(png(stripes), y=50, z=0.3, scale=4, tilt_x=90, repeat="both"),
                      cameras=[camera3d(roll=roll, far=5000)])

    def greys_below_the_horizon():
        picture = daemon.screenshot()[..., 0].astype(int)
        return picture[120:, 160] if roll == 0 else picture[120, 160:280]

    assert set(greys_below_the_horizon()[16:24]) == {0, 255}
    daemon.call("set", path="s/n0", antialias=True)
    greys = greys_below_the_horizon()
    assert np.abs(greys[16:24] - 128).max() <= 40
    assert np.isin(greys[90:], (0, 255)).mean() > 0.8 and np.ptp(greys[90:]) == 255


def test_fog_keeps_a_sprites_shape(daemon, png):
    art = solid(8, 8, (*RED, 255))
    art[:, 4:] = 0
    daemon.show_stage(sprite(png(art), z=K), cameras=[camera3d(fog_color="#00f", fog_far=2 * K)])
    assert_same_picture(daemon.screenshot(), screen((160, 120, 4, 8, (128, 0, 128))), tolerance=1)
