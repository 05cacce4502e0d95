"""Transforms, colour and order."""

import numpy as np
import pytest

from harness import assert_same_picture, noise
from nodes import BLUE, GREEN, RED, group, html, rect, sprite
from oracle import blend, enlarge, screen

pytestmark = pytest.mark.reuses_daemon

ART = noise(12, 8)
BELOW, ABOVE = (200, 100, 40), (90, 180, 250)
BLEND_MODES = ["normal", "add", "multiply", "screen"]

# name: (properties of a sprite at 100, 50; where its top left lands; how it looks)
TRANSFORMS = {
    "none": ({}, (100, 50), ART),
    "anchor centre": ({"anchor": [0.5, 0.5]}, (94, 46), ART),
    "anchor corner": ({"anchor": [1, 1]}, (88, 42), ART),
    "scale": ({"scale": 3}, (100, 50), enlarge(ART, 3)),
    "scale apart": ({"scale": [2, 5]}, (100, 50), enlarge(ART, 2, 5)),
    "scale about anchor": ({"scale": 2, "anchor": [0.5, 1]}, (88, 34), enlarge(ART, 2)),
    "flip x": ({"flip_x": True}, (100, 50), ART[:, ::-1]),
    "flip y": ({"flip_y": True}, (100, 50), ART[::-1]),
    "flip in place": ({"flip_x": True, "anchor": [0.25, 0]}, (97, 50), ART[:, ::-1]),
    "turn right": ({"rotation": 90}, (92, 50), np.rot90(ART, -1)),
    "turn left": ({"rotation": -90}, (100, 38), np.rot90(ART)),
    "turn about anchor": ({"rotation": 180, "anchor": [0.5, 0.5]}, (94, 46), np.rot90(ART, 2)),
    "flip, scale, then turn": (
        {"flip_x": True, "scale": [2, 1], "rotation": 90}, (92, 50),
        np.rot90(enlarge(ART[:, ::-1], 2, 1), -1),
    ),
}


@pytest.mark.parametrize("name", TRANSFORMS)
def test_transform(daemon, png, name):
    properties, corner, pixels = TRANSFORMS[name]
    daemon.show_stage(sprite(png(ART), 100, 50, **properties))
    assert_same_picture(daemon.screenshot(), screen((*corner, pixels)))


def test_any_angle(daemon):
    daemon.show_stage(rect(160, 120, 100, 20, rotation=30))
    y, x = np.mgrid[:240, :320] + 0.5 - np.array([120, 160])[:, None, None]
    cos, sin = np.cos(np.radians(30)), np.sin(np.radians(30))
    outside_by = np.maximum(abs(x * cos + y * sin - 50) - 50, abs(y * cos - x * sin - 10) - 10)
    red = daemon.screenshot()[..., 0]
    assert (red[outside_by < -0.1] == 255).all() and (red[outside_by > 0.1] == 0).all()


def test_sprite_between_pixels_stays_crisp_and_whole(daemon, png):
    for fraction, shift in ((0.25, 0), (0.75, 1)):
        daemon.show_stage(sprite(png(ART), 10 + fraction, 20 + fraction))
        assert_same_picture(daemon.screenshot(), screen((10 + shift, 20 + shift, ART)))


def test_screen_edges_clip(daemon, png):
    places = [(-5, -3), (315, -3), (-5, 236), (315, 236)]
    daemon.show_stage(*[sprite(png(ART), *place) for place in places])
    assert_same_picture(daemon.screenshot(), screen(*[(*place, ART) for place in places]))


def test_rect_as_large_as_the_world(daemon):
    daemon.show_stage(rect(-5_000_000, -5_000_000, 5_000_100, 10_000_000))
    assert_same_picture(daemon.screenshot(), screen((0, 0, 100, 240, RED)))


def test_nodes_that_draw_nothing(daemon):
    daemon.show_stage(
        rect(0, 0, 9, 9, visible=False), rect(0, 0, 9, 9, alpha=0), rect(0, 0, 9, 9, scale=0),
        rect(0, 0, 0, 9), group(rect(0, 0, 9, 9), visible=False), {"type": "sprite"},
    )
    assert_same_picture(daemon.screenshot(), screen())


@pytest.mark.parametrize("mode", BLEND_MODES)
def test_blend_of_a_rect(daemon, mode):
    for alpha in (1, 0.4):
        node = rect(0, 0, 9, 9, ABOVE, blend=mode, alpha=alpha)
        daemon.show_stage(node, rect(20, 0, 9, 9, ABOVE), background=html(BELOW))
        mixed = blend(mode, BELOW, ABOVE, alpha).round()
        expected = screen((0, 0, 9, 9, mixed), (20, 0, 9, 9, ABOVE), background=BELOW)
        assert_same_picture(daemon.screenshot(), expected, tolerance=1)


@pytest.mark.parametrize("mode", BLEND_MODES)
def test_blend_of_a_sprite_at_every_alpha(daemon, png, mode):
    colors, alphas = noise(16, 16), np.arange(256).reshape(16, 16, 1)
    daemon.show_stage(sprite(png(np.dstack([colors, alphas])), blend=mode), background=html(BELOW))
    expected = screen((0, 0, blend(mode, BELOW, colors, alphas / 255).round()), background=BELOW)
    assert_same_picture(daemon.screenshot(), expected, tolerance=2)


def test_alphas_multiply(daemon):
    daemon.show_stage(group(rect(0, 0, 9, 9, (255, 255, 255, 204), alpha=0.5), alpha=0.5))
    assert_same_picture(daemon.screenshot(), screen((0, 0, 9, 9, (51, 51, 51))), tolerance=1)


def test_tints_multiply(daemon, png):
    daemon.show_stage(group(sprite(png(ART), tint="#ff8000"), tint="#80ffff"))
    expected = screen((0, 0, (ART * [128 / 255, 128 / 255, 0]).round()))
    assert_same_picture(daemon.screenshot(), expected, tolerance=1)


def test_groups_carry_their_children(daemon, png):
    inner = group(sprite(png(ART), 3, 1), x=10, scale=2)
    daemon.show_stage(group(inner, x=100, y=50, rotation=90))
    assert_same_picture(daemon.screenshot(), screen((82, 66, np.rot90(enlarge(ART, 2), -1))))


# name: (the first node's properties, the second's, whether the first is on top)
ORDERS = {
    "added later": ({}, {}, False),
    "layer": ({"layer": 1}, {}, True),
    "negative layer": ({}, {"layer": -1}, True),
    "near": ({}, {"z": 5}, True),
    "layer before depth": ({"layer": 1, "z": 9_000_000}, {"z": -9_000_000}, True),
    "floating before layer": ({"floating": True}, {"layer": 9}, True),
}


@pytest.mark.parametrize("name", ORDERS)
def test_order(daemon, name):
    first, second, first_on_top = ORDERS[name]
    daemon.show_stage(rect(0, 0, 20, 20, **first), rect(10, 10, 20, 20, GREEN, **second))
    pieces = [(0, 0, 20, 20, RED), (10, 10, 20, 20, GREEN)]
    assert_same_picture(daemon.screenshot(), screen(*pieces[::-1 if first_on_top else 1]))


@pytest.mark.parametrize("key, up", [("layer", 1), ("z", -1)])
def test_order_adds_up_through_groups(daemon, key, up):
    pair = [rect(0, 0, 20, 20, **{key: 2 * up}), rect(10, 10, 20, 20, BLUE)]
    daemon.show_stage(group(*pair, **{key: 2 * up}), rect(5, 5, 20, 20, GREEN, **{key: 3 * up}))
    expected = screen((10, 10, 20, 20, BLUE), (5, 5, 20, 20, GREEN), (0, 0, 20, 20, RED))
    assert_same_picture(daemon.screenshot(), expected)


def test_random_scene_sorts_stably(daemon):
    random = np.random.default_rng(3)
    pieces = [
        (*random.integers(-20, 300, 2).tolist(), 60, 40, random.integers(0, 256, 3).tolist())
        for _ in range(300)
    ]
    keys = random.integers(-1, 2, (300, 2)).tolist()
    daemon.show_stage(*[rect(*piece, layer=layer, z=z) for piece, (layer, z) in zip(pieces, keys)])
    order = sorted(range(300), key=lambda i: (keys[i][0], -keys[i][1]))
    assert_same_picture(daemon.screenshot(), screen(*[pieces[i] for i in order]))


@pytest.mark.parametrize("look", [{}, {"flip_x": True}, {"rotation": 90}, {"scale": 1.3}], ids=str)
def test_a_sprite_looks_the_same_beside_a_tinted_one(daemon, png, look):
    """Alone, it may be drawn by a cheaper program."""
    glass = png(np.dstack([noise(90, 70), noise(90, 70, 2)[..., 0]]))
    sprites = [sprite(glass, 101 + 7 * i, 33 + i, **look) for i in range(3)]
    daemon.show_stage(*sprites, background="#468")
    alone = daemon.screenshot()
    daemon.show_stage(background="#000")
    daemon.show_stage(*sprites, sprite(glass, 0, 200, tint="#f00"), background="#468")
    assert_same_picture(daemon.screenshot()[:200], alone[:200])
