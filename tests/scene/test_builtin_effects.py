"""What each built-in effect means. Layers here are height x width x premultiplied RGBA, 0 to 1."""

import re

import numpy as np
import pytest
from PIL import Image

from effects import EFFECTS
from harness import SOURCE, assert_same_picture, noise, solid
from nodes import group, html, rect, sprite
from oracle import enlarge

pytestmark = pytest.mark.reuses_daemon

EFFECT = "s/n0/effects/0"
BACKGROUND = np.array((40, 60, 90))
LUMA = (0.299, 0.587, 0.114)
LEFT, TOP, WIDTH, HEIGHT = 140, 100, 40, 32
FRAME = np.s_[TOP:TOP + HEIGHT, LEFT:LEFT + WIDTH]
OPAQUE = np.dstack([noise(WIDTH, HEIGHT), solid(WIDTH, HEIGHT, (255,))])
GREY = solid(WIDTH, HEIGHT, (100, 100, 100, 255))

# Touches all four sides, and has a hole, a missing corner and a pane of glass.
ART = OPAQUE.copy()
ART[10:20, 8:18, 3] = ART[:6, 30:, 3] = 0
ART[22:28, 22:34, 3] = 128


def layer_of(art):
    layer = np.zeros((240, 320, 4))
    layer[FRAME] = art / 255
    layer[..., :3] *= layer[..., 3:]
    return layer


LAYER = layer_of(ART)
RGB, ALPHA = LAYER[..., :3], LAYER[..., 3:]


def on_screen(layer):
    return np.clip(layer[..., :3] * 255 + BACKGROUND * (1 - layer[..., 3:]), 0, 255)


def assert_shows(picture, layer, tolerance=3):
    __tracebackhide__ = True
    assert_same_picture(picture, on_screen(layer), tolerance)


def moved(layer, x, y):
    return np.roll(layer, (y, x), axis=(0, 1))


def recoloured(rgb, amount=1):
    return np.dstack([RGB + (rgb - RGB) * amount, ALPHA])


def behind(color, alpha):
    return LAYER + np.append(np.divide(color, 255), 1) * alpha * (1 - ALPHA)


def spread(layer, weights):
    """`weights` run from the middle outwards."""
    taps = {i: weights[abs(i)] for i in range(1 - len(weights), len(weights))}
    for axis in (0, 1):
        layer = sum(np.roll(layer, i, axis) * w for i, w in taps.items()) / sum(taps.values())
    return layer


def ramp(radius):
    return 1 - np.arange(np.ceil(radius) + 1) / (radius + 1)


def differs(a, b):
    return (np.abs(a.astype(float) - b) > 3).any(axis=2)


@pytest.fixture
def show(daemon, png):
    """Shows one sprite with one effect, and returns the screen."""
    def show(kind, art=ART, node=None, **values):
        effects = [{"type": kind, **values}]
        daemon.show_stage(sprite(png(art), LEFT, TOP, effects=effects, **(node or {})),
                          background=html(BACKGROUND.tolist()))
        return daemon.screenshot()

    return show


def after(daemon, ms):
    daemon.call("step", ms=ms)
    return daemon.screenshot()


def test_blur(show):
    for radius in (1, 2.5, 32):
        bell = ramp(radius) ** 2 * (3 - 2 * ramp(radius))
        assert_shows(show("blur", radius=radius), spread(LAYER, bell))


def test_chromatic_aberration(show):
    for x, y in ((1, 0), (-30, 7)):
        red, blue = moved(LAYER, x, y), moved(LAYER, -x, -y)
        channels = [red[..., 0], LAYER[..., 1], blue[..., 2], (red + LAYER + blue)[..., 3] / 3]
        assert_shows(show("chromatic_aberration", offset=[x, y]), np.dstack(channels))


def test_color_matrix(show):
    matrix = np.array([[0, 0, 1, 0, 0], [.5, .5, 0, 0, .1], [-1, 0, 0, 0, 1], [0, 0, 0, .5, 0]])
    result = np.clip(ART / 255 @ matrix[:, :4].T + matrix[:, 4], 0, 1)
    assert_shows(show("color_matrix", matrix=matrix.ravel().tolist()), layer_of(result * 255))


def test_desaturate(show):
    for amount in (0.4, 1):
        assert_shows(show("desaturate", amount=amount), recoloured((RGB @ LUMA)[..., None], amount))


def test_invert(show):
    for amount in (0.3, 1):
        assert_shows(show("invert", amount=amount), recoloured(ALPHA - RGB, amount))


def test_flash(show):
    assert_shows(show("flash", amount=1), recoloured(ALPHA))
    assert_shows(show("flash", amount=0.5, color="#ff3300"), recoloured(ALPHA * (1, 0.2, 0), 0.5))


def test_sepia_is_a_brown_ramp_of_brightness(show):
    toned = show("sepia", OPAQUE)[FRAME].astype(int)
    luma = OPAQUE[..., :3] @ LUMA
    assert np.abs(toned @ LUMA - luma).max() < 12
    assert (toned[..., 0] > toned[..., 1]).all() and (toned[..., 1] > toned[..., 2]).all()
    assert_same_picture(show("sepia", np.dstack([luma.round()] * 3))[FRAME], toned, 3)


def test_drop_shadow(show):
    for x, y in ((2, 2), (-60, 9), (0, -70)):
        assert_shows(show("drop_shadow", offset=[x, y], color="#ff000080"),
                     behind((255, 0, 0), moved(ALPHA, x, y) / 2))


def test_glow_is_a_halo_behind_the_shape(show):
    for radius, intensity in ((6, 1), (1.5, 0.5), (32, 2)):
        halo = np.minimum(2 * intensity * spread(ALPHA, ramp(radius)), 1)
        assert_shows(show("glow", radius=radius, intensity=intensity, color="#ff8000"),
                     behind((255, 128, 0), halo), tolerance=5)


def test_bloom_spills_from_the_bright_parts_of_a_view(daemon):
    def view(*effects):
        daemon.show_stage(rect(100, 100, 20, 20), background="#202020", effects=effects)
        return daemon.screenshot().astype(int)

    gain = view({"type": "glow", "radius": 6, "bloom": 1}) - view()
    assert (np.diff(gain[110, 120:127, 0]) < 0).all() and gain[110, 120, 0] > 80
    assert np.abs(gain[..., 1:]).max() <= 1 and np.abs(gain[:, 127:]).max() <= 1


@pytest.mark.parametrize("width", [1, 2, 3.5, 8])
def test_outline_is_the_shape_grown_by_a_disc(show, width):
    disc = [(x, y) for x in range(-9, 10) for y in range(-9, 10)
            if x * x + y * y <= width * (width + 0.5)]
    grown = np.max([moved(ALPHA, x, y) for x, y in disc], axis=0)
    assert_shows(show("outline", width=width, color="#0f0"), LAYER + (grown - ALPHA) * (0, 1, 0, 1))


@pytest.mark.parametrize("size", [2, 3, 7, 256])
def test_pixelate_gives_each_block_its_middle_pixel(show, size):
    def middles(length):
        start = np.arange(length) // size * size
        return (start + np.minimum(start + size, length)) // 2

    assert_shows(show("pixelate", size=size), layer_of(ART[middles(HEIGHT)][:, middles(WIDTH)]))


def test_scanlines_darken_rows_and_roll(show, daemon):
    def lined(dark_rows):
        dark = np.isin((np.arange(240) - TOP) % 5, dark_rows)
        return recoloured(RGB * np.where(dark, 0.25, 1)[:, None, None])

    assert_shows(show("scanlines", amount=0.75, spacing=5, width=2, speed=1), lined((3, 4)))
    assert_shows(after(daemon, 200), lined((4, 0)))


def test_vignette_darkens_outwards_from_a_clear_middle(show):
    picture = show("vignette", GREY, amount=1, radius=0.5)[FRAME]
    assert_same_picture(picture, picture[::-1, ::-1], 1)
    y, x = np.indices((HEIGHT, WIDTH)) + 0.5
    distance = np.hypot(x / WIDTH - 0.5, y / HEIGHT - 0.5) * np.sqrt(2)
    assert (picture[distance < 0.5] == 100).all() and picture[0, 0].max() < 5
    outwards = picture[..., 0].ravel()[distance.argsort(axis=None)].astype(int)
    assert np.diff(outwards).max() <= 1 and len(set(outwards)) > 40


@pytest.mark.parametrize("vertical", [False, True])
@pytest.mark.parametrize("amplitude", [2, 90])
def test_wave_shifts_each_line_by_a_travelling_sine(show, daemon, amplitude, vertical):
    show("wave", amplitude=amplitude, wavelength=20, speed=2, vertical=vertical)
    picture, plain = after(daemon, 100), on_screen(LAYER)
    first, count = (LEFT, WIDTH) if vertical else (TOP, HEIGHT)
    if vertical:
        picture, plain = picture.swapaxes(0, 1), plain.swapaxes(0, 1)
    for line in range(count):
        shift = amplitude * np.sin(2 * np.pi * ((line + 0.5) / 20 - 0.2))
        assert any(np.abs(picture[first + line] - np.roll(plain[first + line], near, 0)).max() <= 3
                   for near in {round(shift - 0.2), round(shift + 0.2)}), line


def test_shine_is_a_slanted_stripe_that_crosses_from_the_left(show, daemon):
    def lit(picture):
        return picture[FRAME][..., 0] == 255

    middle = lit(show("shine", GREY, amount=1, width=8, slant=1, speed=1, pause=0))
    assert middle[HEIGHT // 2, WIDTH // 2 - 4:WIDTH // 2 + 3].all()
    assert 10 <= middle[HEIGHT // 2].sum() <= 12
    assert (middle[1:, :-1] == middle[:-1, 1:]).mean() > 0.95
    later = lit(after(daemon, 100))
    assert np.nonzero(later[HEIGHT // 2])[0].mean() > np.nonzero(middle[HEIGHT // 2])[0].mean() + 6
    for progress in (0, 0.999, 1):
        assert_shows(show("shine", progress=progress, speed=0, pause=0), LAYER)


def test_tint_pulse_keeps_the_shading_and_fades_out_half_way(show, daemon):
    tinted = np.minimum(0.3 * ALPHA + (RGB @ LUMA)[..., None], ALPHA) * (0, 1, 0.2)
    assert_shows(show("tint_pulse", color="#00ff33", amount=1, speed=2), recoloured(tinted))
    assert_shows(after(daemon, 125), recoloured(tinted, 0.5))
    assert_shows(after(daemon, 125), LAYER)


def test_hologram_is_see_through_lined_light_with_a_rolling_bar(show, daemon):
    def bar(picture):
        return picture[FRAME][::2, WIDTH // 2, 1].argmax() * 2

    picture = show("hologram", GREY, color="#f00", amplitude=5, speed=1)
    red, _, blue = picture[FRAME][HEIGHT // 2:].astype(int).transpose(2, 0, 1)
    assert (red[::2] > red[1::2] + 30).all(), "lines"
    assert (blue > BACKGROUND[2] * 0.4).all() and (red[::2] > blue[::2] + 50).all()
    drawn = np.nonzero(differs(picture, BACKGROUND).any(axis=0))[0]
    assert (drawn[0], drawn[-1]) == (LEFT, LEFT + WIDTH + 4), "the bar drags rows past the frame"
    assert bar(after(daemon, 250)) == bar(picture) + HEIGHT // 4


@pytest.mark.parametrize("size", [1, 5])
def test_dissolve_burns_steadily_and_never_heals(show, daemon, size):
    big = solid(160, 128, (100, 100, 100, 255))
    show("dissolve", big, size=size, edge=0)
    was_gone = np.zeros((128, 160), bool)
    for progress in np.linspace(0, 1, 11):
        daemon.call("set", path=EFFECT, progress=progress)
        gone = ~differs(daemon.screenshot(), BACKGROUND)[TOP:TOP + 128, LEFT:LEFT + 160]
        assert gone[was_gone].all() and gone.mean() == pytest.approx(progress, abs=0.1)
        was_gone = gone
    assert was_gone.all()


def test_dissolve_smoulders_just_ahead_of_its_holes(show):
    picture = show("dissolve", GREY, progress=0.4, edge=0.25, color="#f00")[FRAME]
    ember = picture[..., 0] == 255
    gone = ~differs(show("dissolve", GREY, progress=0.25, edge=0)[FRAME], BACKGROUND)
    doomed = ~differs(show("dissolve", GREY, progress=0.5, edge=0)[FRAME], BACKGROUND)
    assert ember.mean() > 0.1 and (ember != (doomed & ~gone)).mean() < 0.005
    assert_shows(show("dissolve", progress=1, edge=1), LAYER * 0, tolerance=0)


AT_REST = {
    "blur": {"radius": 0}, "chromatic_aberration": {"offset": 0}, "color_matrix": {},
    "dissolve": {"progress": 0}, "drop_shadow": {"color": "#00000000"}, "glow": {"intensity": 0},
    "outline": {"width": 0}, "pixelate": {"size": 1}, "wave": {"amplitude": 0},
}


@pytest.mark.parametrize("kind", EFFECTS)
def test_turned_down_it_leaves_paint_and_added_light_alone(show, daemon, png, kind):
    values = AT_REST.get(kind, {"amount": 0})
    assert_shows(show(kind, **values), LAYER, tolerance=2)
    light = group(sprite(png(ART), LEFT, TOP, blend="add"), effects=[{"type": kind, **values}])
    daemon.show_stage(light, background=html(BACKGROUND.tolist()))
    assert_shows(daemon.screenshot(), LAYER * (1, 1, 1, 0), tolerance=2)


@pytest.mark.parametrize("kind", EFFECTS)
def test_added_light_stays_light(daemon, png, kind):
    light = group(sprite(png(ART), LEFT, TOP, blend="add"), effects=[{"type": kind}])
    daemon.show_stage(light, background=html(BACKGROUND.tolist()))
    picture = daemon.screenshot()
    assert differs(picture, BACKGROUND)[FRAME].mean() > 0.3
    assert kind == "glow" or (picture >= BACKGROUND).all()


@pytest.mark.parametrize("kind", sorted(set(EFFECTS) - {"color_matrix"}))
def test_the_defaults_show_and_draw_nothing_where_there_is_nothing(show, kind):
    picture = show(kind)
    assert differs(picture, on_screen(LAYER)).sum() > 100
    assert differs(picture, BACKGROUND).sum() > 400
    assert_shows(show(kind, ART * (1, 1, 1, 0)), LAYER * 0, tolerance=0)


@pytest.mark.parametrize("kind", ["drop_shadow", "chromatic_aberration", "outline", "pixelate",
                                  "dissolve", "scanlines", "blur", "glow"])
def test_distances_are_in_the_nodes_pixels_at_any_resolution(show, kind):
    coarse = show(kind)[TOP - 10:TOP + 50, LEFT - 10:LEFT + 50]
    fine = show(kind, node={"scale": 2, "effect_resolution": 2})
    assert_same_picture(fine[TOP - 20:TOP + 100, LEFT - 20:LEFT + 100], enlarge(coarse, 2), 2)


@pytest.mark.parametrize("kind", ["hologram", "scanlines", "shine", "tint_pulse", "wave"])
def test_motion_repeats_and_stops_at_speed_0(show, daemon, kind):
    first = show(kind, speed=2)
    assert differs(after(daemon, 250), first).sum() > 100
    assert_same_picture(after(daemon, 250), first, 1)
    assert differs(after(daemon, 499.99), first).mean() < 0.001, "no jump at the seam"
    held = after(daemon, 250)
    daemon.call("set", path=EFFECT, speed=0)
    assert_same_picture(after(daemon, 130), held)


def test_the_gallery_has_every_effect_and_leads_to_its_parameters(daemon):
    types = daemon.call("describe")["types"]
    padding = types["blur"]["properties"]["padding"]
    described = {name: kind["properties"] for name, kind in types.items()
                 if kind["properties"].get("padding") == padding
                 and name not in ("shader", "preset")}  # whose looks are the user's
    assert set(described) == {*EFFECTS, "crt", "dot_matrix"}

    page = (SOURCE / "docs/effects.md").read_text()
    sections = dict(re.findall(r"^### `(\w+)`\n(.*?)(?=^#|\Z)", page, re.M | re.S))
    assert set(sections) == set(described), "run docs/make_gallery.py"
    for name, section in sections.items():
        assert f"(reference.md#{name})" in section
        Image.open(SOURCE / "docs" / re.search(r"!\[\w+\]\((.*)\)", section)[1]).verify()
