"""A chain runs in its node's own space: coordinates, padding, nesting, limits and paths."""

import itertools

import numpy as np
import pytest

from cameras import CAMERA, camera3d
from effects import IDENTITY, INVERT, PROBE, SWAP_RED_AND_GREEN, shader, shift, switches
from harness import assert_same_picture, noise, solid
from nodes import BLUE, GREEN, RED, WHITE, group, html, rect, sprite
from oracle import enlarge, screen

pytestmark = pytest.mark.reuses_daemon


CHAINS = {f"{at + 1}of{length}": [PROBE if i == at else IDENTITY for i in range(length)]
          for length in range(1, 5) for at in range(length)}
SHEET = noise(64, 48)
FRAME = [17, 9, 20, 12]
PIXELS = SHEET[9:21, 17:37]
REACHING = ["glow", "blur", "outline", "drop_shadow"]


def probed(pixels, padding=0):
    height, width = pixels.shape[:2]
    y, x = np.mgrid[-padding:height + padding, -padding:width + padding] + 0.5
    red, green = (np.clip(uv * 0.5 + 0.25, 0, 1) * 255 for uv in (x / width, y / height))
    return np.dstack([red, green, np.pad(pixels[..., 2], padding)]).round().astype(np.uint8)


def check(daemon, *pieces, **options):
    __tracebackhide__ = True
    assert_same_picture(daemon.screenshot(), screen(*pieces, **options), tolerance=1)


def lit_box(picture):
    y, x = np.nonzero(picture.any(axis=2))
    return x.min(), y.min(), x.max() + 1, y.max() + 1


@pytest.fixture
def framed(png):
    """Makes sprites of one frame from the middle of a sheet."""
    path = png(SHEET)
    return lambda x, y, **properties: sprite(path, x, y, frame=FRAME, **properties)


@pytest.mark.parametrize("chain", CHAINS.values(), ids=CHAINS)
def test_a_probe_gives_the_same_pixels_everywhere(daemon, framed, chain):
    expected = probed(PIXELS)
    daemon.show_stage(framed(100, 80, effects=chain))
    # The last four put it half off each edge.
    for x, y in ((0, 0), (37, -21), (110, 0), (-210, 0), (0, 86), (0, -154)):
        daemon.call("set", path=CAMERA, x=x, y=y)
        check(daemon, (100 - x, 80 - y, expected))

    daemon.call("set", path=CAMERA, x=5_000_000, y=-3_000_000)
    daemon.call("set", path="s/n0", x=5_000_100, y=-2_999_920)
    for across, down in itertools.product((-1, 1), repeat=2):
        daemon.call("set", path="s/n0", flip_x=across < 0, flip_y=down < 0)
        check(daemon, (100, 80, expected[::down, ::across]))

    daemon.call("set", path="s", width=160, height=120)
    small = screen((100, 80, expected), size=(160, 120))
    check(daemon, (0, 0, enlarge(small, 2)))

    daemon.show_stage(rect(0, 0, 90, 70, effects=chain), framed(7, 200, effects=chain), path="t")
    check(daemon, (0, 0, probed(solid(90, 70, RED))), (7, 200, expected))
    daemon.call("show", stage="s")
    check(daemon, (0, 0, enlarge(small, 2)))


POSES = {
    "turned": ({"rotation": 33, "scale": 4}, {}),
    "stretched": ({"scale": [2.7, 1.3], "flip_x": True}, {}),
    "shrunk": ({"scale": 0.6}, {}),
    "zoomed": ({}, {"zoom": 3.4, "x": 100, "y": 70}),
    "camera turned": ({"scale": 3}, {"rotation": -70}),
    "billboard": ({"z": 100, "x": 5, "y": 3}, camera3d(yaw=9, pitch=-5)),
    "tilted": ({"z": 40, "x": 0, "y": 0, "tilt_y": 55, "rotation": 20}, camera3d()),
}


def pose(daemon, node, name):
    properties, camera = POSES[name]
    cameras = [{"name": "camera", "type": "camera2d", **camera}]
    daemon.show_stage({**node, "anchor": 0.5, **properties}, cameras=cameras)
    return daemon.screenshot()


@pytest.mark.parametrize("name", POSES)
def test_the_pattern_moves_with_its_sprite(daemon, png, framed, name):
    painted = pose(daemon, sprite(png(probed(PIXELS)), 150, 110), name)
    assert painted.any(axis=2).sum() > 70
    for chain in ("1of1", "1of2", "3of4"):
        picture = pose(daemon, framed(150, 110, effects=CHAINS[chain]), name)
        # A GPU may round a pixel on the line between two texels either way.
        wrong = (np.abs(picture.astype(int) - painted) > 1).any(axis=2)
        assert wrong.sum() <= painted.any(axis=2).sum() // 500, chain


@pytest.mark.parametrize("zoom", [0.4, 1, 1.5, 2.37, 7])
@pytest.mark.parametrize("effect", [PROBE, shift(2, -1, padding=3),
                                    {"type": "outline", "width": 2}],
                         ids=["probe", "shift", "outline"])
def test_a_lone_effect_takes_no_target_and_looks_the_same(daemon, framed, zoom, effect):
    def show(*effects):
        daemon.show_stage(framed(6.3, 5, effects=effects, alpha=0.7, tint="#fc8"),
                          rect(9, 21, 11, 7, BLUE, effects=effects), background="#345",
                          cameras=[{"name": "camera", "type": "camera2d", "zoom": zoom}],
                          path=f"s{len(effects)}")
        return switches(daemon), daemon.screenshot()

    (plain, untouched), (lone, picture), (more, followed) = (
        show(), show(effect), show(effect, IDENTITY))
    assert plain == lone < more
    assert (picture != untouched).any()
    assert_same_picture(picture, followed)


def test_uv_runs_on_into_the_padding_and_the_source_is_clear_there(daemon, framed):
    for chain in ([{**PROBE, "padding": 5}], [{**IDENTITY, "padding": 3}, {**PROBE, "padding": 2}]):
        daemon.show_stage(framed(100, 80, effects=chain))
        check(daemon, (95, 75, probed(PIXELS, 5)))


def test_padding_is_summed_along_the_chain(daemon, framed):
    daemon.show_stage(framed(100, 80, effects=[shift(4, -3, padding=4)] * 3))
    check(daemon, (112, 71, PIXELS))
    daemon.show_stage(rect(100, 80, 20, 12, effects=[
        {"type": "blur", "radius": 2}, {"type": "blur", "radius": 3.5}, PROBE]))
    assert lit_box(daemon.screenshot()) == (94, 74, 126, 98)
    daemon.call("set", path="s/n0/effects/1", padding=1)
    assert lit_box(daemon.screenshot()) == (97, 77, 123, 95)


@pytest.mark.parametrize("scale", [0.7, 1, 1.3, 1.5, 2.25, 3])
def test_padding_never_moves_the_sprite(daemon, framed, scale):
    def show(*effects):
        daemon.show_stage(framed(50.4, 40.7, scale=scale, effects=effects),
                          framed(200, 150, scale=scale, effects=effects, anchor=1, flip_x=True))
        return daemon.screenshot()

    plain = show()
    for padding in (1, 2, 7):
        assert_same_picture(show({**IDENTITY, "padding": padding}), plain)
        assert_same_picture(show({**IDENTITY, "padding": padding}, IDENTITY), plain)


def test_size_is_in_texels_at_the_chains_resolution(daemon, framed):
    size = shader("return vec4(size / 255.0, 0.0, 1.0);")
    daemon.show_stage(framed(0, 0, scale=3, effects=[size]),
                      framed(0, 50, effect_resolution=2, effects=[size, IDENTITY]),
                      framed(0, 99, effect_resolution=2, scale=2, effects=[PROBE, IDENTITY]))
    check(daemon, (0, 0, 60, 36, (20, 12, 0)), (0, 50, 20, 12, (40, 24, 0)),
          (0, 99, probed(enlarge(PIXELS, 2))))


@pytest.mark.parametrize("kind", REACHING)
def test_effects_reach_past_the_sprite_uncut_and_with_no_fringe(daemon, png, kind):
    sheet = solid(48, 48, RED)
    sheet[16:32, 16:32] = GREEN
    roomy = solid(96, 96, (0, 0, 0, 0))
    roomy[40:56, 40:56] = (*GREEN, 255)
    daemon.show_stage(sprite(png(roomy), 60, 60, effects=[{"type": kind}]), background="#468")
    expected = daemon.screenshot()
    assert (expected != (0x44, 0x66, 0x88)).any(axis=2).sum() > 16 * 16

    for chain in ([{"type": kind}], [IDENTITY, {"type": kind}, IDENTITY]):
        daemon.show_stage(rect(0, 0, 128, 128, effects=[IDENTITY] * 4))
        daemon.screenshot()
        daemon.show_stage(sprite(png(sheet), 100, 100, frame=[16, 16, 16, 16], effects=chain),
                          background="#468")
        assert_same_picture(daemon.screenshot(), expected, tolerance=1)


def test_nothing_around_a_picture_can_be_sampled(daemon, framed):
    around = shader("vec4 sum = vec4(0.0); for (float i = 0.0; i < 64.0; i++)"
                    " sum += source(0.5 + vec2(cos(i), sin(i)) * (1.0 + i * i / 200.0));"
                    " return vec4(sum.rgb + sum.a + vec3(0.0, 0.0, 0.2), 1.0);")
    neighbours = [rect(i * 10, 200, 9, 9 + i, WHITE, effects=[IDENTITY] * 3) for i in range(30)]
    daemon.show_stage(*neighbours, framed(0, 0, effects=[around]),
                      framed(20, 0, effects=[IDENTITY, around]),
                      framed(40, 0, effects=[IDENTITY, IDENTITY, around]))
    assert_same_picture(daemon.screenshot()[:12, :60], solid(60, 12, (0, 0, 51)))


@pytest.mark.parametrize("in_group", [False, True])
@pytest.mark.parametrize("camera_class", ["2d", "3d"])
def test_a_glow_whose_sprite_is_off_screen_is_not_culled(daemon, camera_class, in_group):
    glow = [{"type": "glow", "radius": 12}]
    node = group(rect(0, 0, 4, 4), effects=glow) if in_group else rect(0, 0, 4, 4, effects=glow)
    daemon.show_stage({**node, "x": 100, "y": 100}, camera_class=camera_class)
    whole = daemon.screenshot()[88:116, 88:116]
    for x, y in ((-6, 100), (322, 100), (100, -6), (100, 242)):
        daemon.call("set", path="s/n0", x=x, y=y)
        assert daemon.screenshot().any()
        check(daemon, (x - 12, y - 12, whole))
    daemon.call("set", path="s/n0", x=-100)
    stats = daemon.call("stats")
    assert (stats["drawn"], stats["culled"]) == (0, 1)


def test_a_group_is_one_picture(daemon):
    daemon.show_stage(group(rect(-10, 5, 30, 20), rect(10, 15, 40, 30, BLUE), x=100, y=50,
                            effects=[PROBE]),
                      group(rect(0, 0, 20, 9), rect(10, 0, 20, 9, BLUE), alpha=0.6,
                            effects=[IDENTITY]))
    check(daemon, (90, 55, probed(screen((20, 10, 40, 30, BLUE), size=(60, 40)))),
          (0, 0, 10, 9, (153, 0, 0)), (10, 0, 20, 9, (0, 0, 153)))


@pytest.mark.parametrize("camera_class", ["2d", "3d"])
def test_a_sprite_in_a_group_under_a_camera(daemon, framed, camera_class):
    swizzle = shader("return source(uv).gbra;")
    inner = group(framed(0, 0, effects=[PROBE, INVERT]), rect(20, 0, 10, 12, GREEN),
                  effects=[shader("return source(vec2(1.0 - uv.x, uv.y));")])
    daemon.show_stage(group(inner, x=40, y=30, scale=2, effects=[shift(3, 0, padding=3), swizzle]),
                      camera_class=camera_class)
    daemon.call("set", path=CAMERA, effects=[shader("return source(vec2(uv.x, 1.0 - uv.y));")])
    together = np.hstack([255 - probed(PIXELS), solid(10, 12, GREEN)])
    seen = screen((46, 30, enlarge(together[:, ::-1][..., [1, 2, 0]], 2)))
    check(daemon, (0, 0, seen[::-1]))


@pytest.mark.parametrize("viewport", [[0, 0, 320, 240], [30, 20, 200, 100], [-50, 180, 200, 100]])
def test_a_cameras_chain_spans_its_viewport_and_its_matrix_comes_last(daemon, viewport):
    x, y, width, height = viewport
    daemon.show_stage(rect(-999, -999, 2000, 2000, BLUE), rect(0, 0, 9, 9, WHITE, floating=True))
    daemon.call("set", path=CAMERA, viewport=viewport, x=31, zoom=2, rotation=10,
                effects=[{**IDENTITY, "padding": 9}, PROBE])
    expected = probed(solid(width, height, BLUE))
    check(daemon, (x, y, expected), (0, 0, 9, 9, WHITE))
    daemon.call("set", path=CAMERA, color_matrix=SWAP_RED_AND_GREEN)
    check(daemon, (x, y, expected[..., [1, 0, 2]]), (0, 0, 9, 9, WHITE))
    daemon.call("set", path=CAMERA, effects=[])
    check(daemon, (x, y, width, height, BLUE), (0, 0, 9, 9, WHITE))


@pytest.mark.parametrize("width, padding", [(2046, 0), (2048, 0), (2040, 30), (5000, 10)])
def test_a_sprite_too_large_for_a_target_still_draws(daemon, png, width, padding):
    pixels = solid(width, 200, RED)
    pixels[:, width // 2:] = BLUE
    daemon.show_stage(sprite(png(pixels), 160 - width // 2, 20,
                             effects=[INVERT, {**IDENTITY, "padding": padding}]))
    expected = screen((0, 20, 160, 200, (0, 255, 255)), (160, 20, 160, 200, (255, 255, 0)))
    picture = daemon.screenshot()
    picture[:, 157:163] = expected[:, 157:163]  # a texel is up to three pixels wide
    assert_same_picture(picture, expected)


def test_a_chain_has_up_to_32_effects(daemon):
    daemon.show_stage(rect(0, 0, 9, 9, effects=[shift(1, 0, padding=1)] * 32))
    assert "at most 32" in daemon.refused("set", path="s/n0", effects=[INVERT] * 33)
    assert "at most 32" in daemon.refused("add", path="s/n0/effects/32", **INVERT)
    check(daemon, (32, 0, 9, 9, RED))


def test_effects_have_paths(daemon):
    daemon.show_stage(rect(0, 0, 9, 9, effects=[IDENTITY, INVERT]))
    assert daemon.call("get", path="s/n0/effects/1")["amount"] == 1
    daemon.call("set", path="s/n0/effects/1", amount=0.2)
    check(daemon, (0, 0, 9, 9, (204, 51, 51)))
    daemon.call("remove", path="s/n0/effects/0")
    assert daemon.call("get", path="s/n0/effects/0")["type"] == "invert"
    assert "effects/1" in daemon.refused("get", path="s/n0/effects/1")
    daemon.call("add", path="s/n0/effects/1", type="color_matrix", matrix=SWAP_RED_AND_GREEN)
    check(daemon, (0, 0, 9, 9, (51, 204, 51)))
    assert "amount" in daemon.refused("set", path="s/n0", effects=[{**INVERT, "amount": 7}])
    check(daemon, (0, 0, 9, 9, (51, 204, 51)))


def test_a_parameter_can_be_animated(daemon):
    daemon.show_stage(rect(0, 0, 9, 9, effects=[{**INVERT, "amount": 0}, IDENTITY]),
                      background=html(BLUE))
    daemon.call("animate", path="s/n0/effects/0", to={"amount": 1}, ms=500)
    for level in (51, 102, 153, 204, 255, 255):
        daemon.call("step", ms=100)
        check(daemon, (0, 0, 9, 9, (255 - level, level, level)), background=BLUE)
