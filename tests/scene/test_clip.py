"""A group's clip and mask. The oracle is the uncut picture, seen through a plain white shape."""

import json
import subprocess

import numpy as np
import pytest

import scanstage
import tiled
from harness import BUILD, assert_same_picture, noise, write_png
from nodes import BLUE, GREEN, RED, WHITE, group, rect, sprite
from oracle import screen
from texts import draw, pixel

pytestmark = pytest.mark.reuses_daemon

BOX = [10, 8, 50, 30]
ALL = rect(-900, -900, 1800, 1800)
POSES = [{}, {"x": 100.4, "scale": 1.5}, {"rotation": 90}, {"rotation": 33, "flip_x": True},
         {"tilt_y": 40}]


def tapped(daemon, x, y):
    daemon.call("subscribe", events=["tap"])
    daemon.call("inject", touch=[x, y])
    (event,) = daemon.take_events()
    return event["params"].get("path")


def assert_nearly(actual, expected):
    """A slanted edge, or one between texels, may round either way at a few pixels."""
    assert expected.any() and (np.abs(actual - expected.astype(int)) > 2).any(axis=2).sum() <= 12


@pytest.mark.parametrize("how", ["clip", "mask"])
@pytest.mark.parametrize("camera_class", ["2d", "3d"])
@pytest.mark.parametrize("pose", POSES, ids=str)
def test_it_shows_what_a_rect_in_its_place_would_cover(daemon, png, how, camera_class, pose):
    def shown(*children, **more):
        daemon.show_stage(group(*children, **{"x": 100, "y": 80, **pose, **more}),
                          camera_class=camera_class)
        return daemon.screenshot()

    children = [sprite(png(noise(4, 4)), scale=9), rect(40, 20, 50, 50, GREEN),
                rect(45, -9, 30, 30, BLUE, rotation=-pose.get("rotation", 0)),
                pixel("WORDS", x=2, y=30, billboard="none")]
    window = rect(*BOX, WHITE)
    inside = shown(window) > 0
    expected = shown(*children) * inside
    cut = shown(*children, clip=BOX) if how == "clip" else shown(*children, window, mask="n4")
    assert_nearly(cut, expected)


def test_a_clip_keeps_layers_culls_and_takes_no_picture(daemon):
    rows = [rect(0, 10 * i, 90, 10, layer=2 * (i % 2)) for i in range(24)]
    over = rect(0, 0, 15, 240, BLUE, layer=1)
    draw(daemon, group(*rows), over)
    plain = daemon.call("stats")
    picture = draw(daemon, group(*rows, clip=[10, 5, 20, 10]), over)
    assert_same_picture(picture, screen((10, 5, 20, 10, RED), (0, 0, 15, 240, BLUE),
                                        (10, 10, 20, 5, RED)))
    daemon.call("set", path="s/camera", x=1)
    stats = daemon.call("stats")
    assert stats["drawn"] == 3 and stats["target_switches"] <= plain["target_switches"]


def test_a_clip_is_animated_from_nothing_and_removed(daemon):
    assert not draw(daemon, group(ALL, clip=[5, 5, 0, 20])).any()
    daemon.call("animate", path="s/n0", to={"clip": [5, 5, 100, 20]}, ms=100)
    daemon.call("step", ms=50)
    assert_same_picture(daemon.screenshot(), screen((5, 5, 50, 20, RED)))
    daemon.call("set", path="s/n0", clip=None)
    assert_same_picture(daemon.screenshot(), screen((0, 0, 320, 240, RED)))
    assert "below 0" in daemon.refused("set", path="s/n0", clip=[0, 0, -1, 5])


def test_turned_clips_nest_at_any_depth(daemon):
    box, node, expected = [-50, -30, 100, 60], ALL, True
    for level in range(1, 9):
        expected &= draw(daemon, group(rect(*box, WHITE), x=160, y=120, rotation=17 * level)) > 0
        node = group(node, clip=box, rotation=17)
    assert_nearly(draw(daemon, group(node, x=160, y=120)), expected * np.uint8(RED))
    assert tapped(daemon, 160, 120) and not tapped(daemon, 200, 120)


@pytest.mark.parametrize("cut", [{"clip": BOX}, {"mask": "window"}], ids=str)
def test_effects_inside_around_and_on_the_group(daemon, cut):
    window, same = {"name": "window", **rect(*BOX)}, [{"type": "invert", "amount": 0}]
    shadow = [{"type": "outline", "color": "#f00", "width": 2}]
    big = rect(11, 9, 200, 200, effects=shadow)
    hidden = [window] if "mask" in cut else []
    for node in (group(big, **cut), group(big, **cut, effects=same),
                 group(group(big, **cut), effects=same),
                 group(group(big, effects=same), **cut)):
        picture = draw(daemon, group(node, *hidden, x=20))
        assert_same_picture(picture, screen((30, 8, 50, 30, RED)))
        assert tapped(daemon, 50, 20) and not tapped(daemon, 90, 20)


@pytest.mark.parametrize("cut", [{"clip": BOX}, {"mask": "n1"}], ids=str)
def test_lights_are_cut_and_floating_children_are_not(daemon, cut):
    light = {"type": "light", "radius": 900, "intensity": 9}
    hud = rect(200, 0, 9, 9, BLUE, floating=True)
    daemon.show_stage(ALL, group(light, rect(*BOX, visible=False), hud, **cut), ambient="#000")
    assert_same_picture(daemon.screenshot(), screen((*BOX, RED), (200, 0, 9, 9, BLUE)))
    daemon.call("set", path="s/n1", x=-500)
    assert_same_picture(daemon.screenshot(), screen((200, 0, 9, 9, BLUE)))


def test_a_clip_on_an_enlarged_overlay(daemon):
    def over(node):
        daemon.call("add", path="o", type="stage", width=160, height=120,
                    children=[{"name": "n", **node}])
        daemon.call("overlay", stage="o")
        return daemon.screenshot()

    daemon.show_stage()
    for turn in (0, 20):
        assert_nearly(over(group(ALL, clip=BOX, rotation=turn, x=30)),
                      over(group(rect(*BOX), rotation=turn, x=30)))
    daemon.call("overlay", stage="o", remove=True)


def test_a_masks_alpha_cuts_the_picture_and_taps(daemon, png):
    pixels = np.array([[[0, 0, 0, 255], [0, 9, 0, 128], [0, 0, 0, 0]]], np.uint8)
    picture = draw(daemon, group(ALL, mask="s/n1"), sprite(png(pixels), scale=20, blend="add"))
    assert_same_picture(picture, screen((0, 0, 20, 20, RED), (20, 0, 20, 20, (128, 0, 0))), 1)
    assert [tapped(daemon, x, 5) for x in (5, 25, 45, 65)] == ["s/n0/n0"] * 2 + [None] * 2


def test_a_hidden_mask_moves_and_can_be_removed(daemon):
    draw(daemon, group(ALL, mask="n1"), rect(0, 0, 9, 9, BLUE, visible=False))
    daemon.call("animate", path="s/n1", to={"x": 100}, ms=100)
    daemon.call("step", ms=50)
    assert_same_picture(daemon.screenshot(), screen((50, 0, 9, 9, RED)))
    daemon.call("set", path="s/n1", floating=True)
    daemon.call("set", path="s/camera", x=30)
    assert_same_picture(daemon.screenshot(), screen((50, 0, 9, 9, RED)))
    daemon.call("remove", path="s/n1")
    assert_same_picture(daemon.screenshot(), screen((0, 0, 320, 240, RED)))


def test_masks_nest_and_have_masks(daemon):
    picture = draw(daemon, group(group(ALL, mask="s/n1"), mask="s/n2"), rect(0, 0, 50, 50),
                   group(rect(20, 0, 90, 90), mask="s/n3"), rect(0, 30, 90, 90))
    assert_same_picture(picture, screen((20, 30, 30, 20, RED)))
    assert tapped(daemon, 25, 35) and not tapped(daemon, 25, 25)


def test_a_circle_of_masks_is_refused_or_empty(daemon):
    draw(daemon, group(group(ALL)), group(ALL, mask="s/n2"), group(ALL))
    for path, mask in [("s/n0", "s/n0"), ("s/n0/n0", "s/n0"), ("s/n2", "s/n1")]:
        assert "its own mask" in daemon.refused("set", path=path, mask=mask)
    assert 'no "gone"' in daemon.refused("set", path="s/n0", mask="gone")
    # This circle goes through children.
    assert not draw(daemon, group(ALL, mask="s/n1"), group(group(ALL, mask="s/n2")),
                    group(group(ALL, mask="s/n1"))).any()


def test_clients_take_a_groups_mask_for_no_file(daemon, tmp_path, monkeypatch):
    (tmp_path / "n1").touch()
    monkeypatch.chdir(tmp_path)
    draw(daemon, group(ALL), rect(*BOX))
    with scanstage.connect(daemon.socket_path) as client:
        client.call("set", path="s/n0", mask="n1")
    subprocess.run([BUILD / "scanstage", "--socket", daemon.socket_path, "set", "s/n0", "mask=n1"],
                   check=True)
    assert_same_picture(daemon.screenshot(), screen((*BOX, RED)))


@pytest.mark.parametrize("rotation", [0, 20])
def test_nodes_of_many_parts_are_cut(daemon, png, tmp_path, rotation):
    write_png(tmp_path / "sheet.png", tiled.SHEET)
    (tmp_path / "map.tmj").write_text(json.dumps(tiled.level(tiled.layer([[1, 2] * 3] * 4))))
    inside = draw(daemon, group(rect(*BOX, WHITE), rotation=rotation)) > 0
    for node in [{"type": "tilemap", "map": tmp_path / "map.tmj"},
                 pixel("TICKER", width=200, scroll=30, size=32),
                 {"type": "particles", "burst": 300, "area": 200, "rate": 0},
                 sprite(png(noise(8, 8)), repeat="both", rotation=-rotation)]:
        assert_nearly(draw(daemon, group(node, clip=BOX, rotation=rotation)),
                      draw(daemon, group(node, rotation=rotation)) * inside)
