"""8bpp scanout: packing, rounding to a palette, and the same picture through wider buffers."""

import base64

import numpy as np
import pytest

from harness import assert_same_picture, noise
from nodes import sprite

EVERY_PATH = pytest.mark.parametrize("scanout", ["auto", "xrgb8888"])


def random_palette(count, seed=1):
    """Colours that all differ at 6 bits a channel."""
    rng = np.random.default_rng(seed)
    cells = rng.choice(64 ** 3, count, replace=False)[:, None] >> np.array([12, 6, 0]) & 63
    return (cells * 4 + rng.integers(0, 4, (count, 3))).astype(np.uint8)


def spell(palette):
    return ["#" + bytes(color).hex() for color in np.asarray(palette, np.uint8)]


def indices_and_palette(daemon):
    shot = daemon.call("screenshot", encoding="raw")
    assert shot["format"] == "indexed8"
    indices = np.frombuffer(base64.b64decode(shot["data"]), np.uint8)
    palette = np.array([list(bytes.fromhex(color[1:])) for color in shot["palette"]], np.uint8)
    return indices.reshape(shot["height"], shot["width"]), palette


def show_indices(daemon, png, palette, size=(240, 320), **properties):
    indices = np.random.default_rng(2).integers(0, len(palette), size)
    daemon.show_stage(sprite(png(palette[indices])), palette=spell(palette), **properties)
    return indices


@pytest.mark.parametrize("pixel_format", ["rgb332", "indexed8"])
def test_buffers_have_8_bits_unless_told_otherwise(start_daemon, pixel_format):
    assert start_daemon("--format", pixel_format).call("stats")["scanout_format"] == pixel_format
    stats = start_daemon("--format", pixel_format, "--scanout-format", "rgb565").call("stats")
    assert (stats["format"], stats["scanout_format"]) == (pixel_format, "rgb565")


@EVERY_PATH
@pytest.mark.parametrize("dither", [False, True])
@pytest.mark.parametrize("count, width", [(1, 1), (16, 322), (256, 259)])
def test_palette_colours_come_out_exactly(start_daemon, png, scanout, dither, count, width):
    daemon = start_daemon("--format", "indexed8", "--scanout-format", scanout,
                          "--mode", f"{width}x31")
    palette = random_palette(count)
    indices = show_indices(daemon, png, palette, (31, width), dither=dither)
    shown_indices, shown_palette = indices_and_palette(daemon)
    assert np.array_equal(shown_palette, palette) and np.array_equal(shown_indices, indices)
    assert_same_picture(daemon.screenshot(), palette[indices])
    assert "palette" not in daemon.call("screenshot")


def test_other_colours_take_the_nearest_entry(start_daemon, png):
    daemon = start_daemon("--format", "indexed8", "--mode", "96x64")
    palette, picture = random_palette(200), noise(96, 64)
    daemon.show_stage(sprite(png(picture)), palette=spell(palette))
    centres = (picture & 0xFC) + 1.5
    distances = ((centres[:, :, None] - palette) ** 2).sum(axis=3)
    distances[(picture[:, :, None] >> 2 == palette >> 2).all(axis=3)] = 0
    assert np.array_equal(indices_and_palette(daemon)[0], distances.argmin(axis=2))


def test_the_default_palette_has_web_colours_and_fine_greys(start_daemon, png):
    daemon = start_daemon("--format", "indexed8")
    picture = noise(320, 240) // 43 * 51
    picture[0, :256] = np.arange(256)[:, None]
    daemon.show_stage(sprite(png(picture)))
    shown = daemon.screenshot()
    assert_same_picture(shown[1:], picture[1:])
    assert_same_picture(shown[:1], picture[:1], tolerance=4)
    assert (shown[0, :256] == shown[0, :256, :1]).all()
    assert len(np.unique(indices_and_palette(daemon)[1], axis=0)) == 256


@EVERY_PATH
def test_borders_take_the_entry_nearest_black(start_daemon, scanout):
    daemon = start_daemon("--format", "indexed8", "--scanout-format", scanout, "--mode", "23x9")
    daemon.show_stage(width=13, height=7, background="#fff", palette=["#f00", "#fff", "#123"])
    expected = np.full((9, 23), 2)
    expected[1:8, 5:18] = 1
    assert np.array_equal(indices_and_palette(daemon)[0], expected)


def test_the_palette_follows_the_stage(start_daemon):
    daemon = start_daemon("--format", "indexed8")
    daemon.show_stage(background="#888")
    for color in ["#a01020", "#10a020", "#a01020", "#1020a0", "#10a020"]:
        daemon.call("set", path="s", palette=[color])
        assert spell(np.unique(daemon.screenshot().reshape(-1, 3), axis=0)) == [color]


@EVERY_PATH
def test_a_fade_keeps_the_indices_and_dims_the_palette(start_daemon, png, scanout):
    daemon = start_daemon("--format", "indexed8", "--scanout-format", scanout)
    palette = random_palette(64)
    indices = show_indices(daemon, png, palette)
    daemon.call("transition", type="fade", direction="out", ms=1000)
    daemon.call("step", ms=500)
    shown_indices, shown_palette = indices_and_palette(daemon)
    assert np.array_equal(shown_indices, indices) and np.array_equal(shown_palette, palette // 2)
    assert_same_picture(daemon.screenshot(), (palette // 2)[indices])


@pytest.mark.parametrize("pixel_format, wide", [
    ("rgb332", "xrgb8888"), ("rgb332", "rgb565"),
    ("indexed8", "xrgb8888"), ("indexed8", "rgb565"),
])
@pytest.mark.parametrize("rotate, stage", [
    (0, {"fit": "integer"}),
    (90, {"fit": "contain", "dither": True}),
    (180, {"fit": "cover", "dither": True, "effects": [{"type": "crt"}]}),
])
def test_wide_buffers_and_stills_show_the_same_picture(start_daemon, png, pixel_format, wide,
                                                       rotate, stage):
    pictures = []
    for scanout in ["auto", wide]:
        daemon = start_daemon("--format", pixel_format, "--scanout-format", scanout,
                              "--mode", "203x141", "--rotate", rotate)
        daemon.show_stage(sprite(png(noise(61, 43))), width=61, height=43,
                          palette=spell(random_palette(32)), **stage)
        drawn = daemon.screenshot()
        daemon.call("transition", type="iris", direction="out", ms=1000)
        assert_same_picture(daemon.screenshot(), drawn)
        daemon.call("step", ms=700)
        pictures.append(np.vstack([drawn, daemon.screenshot()]))
    assert_same_picture(*pictures)
    assert len(np.unique(drawn.reshape(-1, 3), axis=0)) >= 24


def test_a_still_wider_than_a_texture(start_daemon, png):
    daemon = start_daemon("--format", "indexed8", "--mode", "2051x130")
    show_indices(daemon, png, random_palette(64), (65, 1025), width=1025, height=65)
    drawn = daemon.screenshot()
    daemon.call("transition", type="iris", direction="out", ms=1000)
    assert_same_picture(daemon.screenshot(), drawn)
