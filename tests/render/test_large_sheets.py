"""A picture larger than a texture keeps every pixel, and only its used parts are uploaded."""

import json

import numpy as np
import pytest
from PIL import Image

from harness import assert_same_picture, noise, wait_until
from nodes import sprite
from photographs import write_photo
from tiled import layer, level, save, tileset

pytestmark = pytest.mark.reuses_daemon

MB = 1 << 20
WIDTH, HEIGHT = 2560, 2304
COLORS = noise(256, 1)[0]
INDICES = np.random.default_rng(1).integers(0, 256, (251, 241), np.uint8)[
    np.ix_(np.arange(HEIGHT) % 251, np.arange(WIDTH) % 241)]
PIXELS = COLORS[INDICES]


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    path = tmp_path_factory.mktemp("sheet") / "sheet.png"
    picture = Image.fromarray(INDICES)
    picture.putpalette(COLORS.tobytes())
    picture.save(path, compress_level=1)
    return path


def cut(x, y, width=320, height=240, pixels=PIXELS):
    return pixels[y:y + height, x:x + width]


def test_tiles_from_all_over_it_share_one_page(start_daemon, sheet, tmp_path):
    daemon = start_daemon()
    columns = WIDTH // 16
    tiles = np.random.default_rng(2).integers(0, columns * HEIGHT // 16, (15, 20))
    daemon.show_stage({"type": "tilemap", "map": save(tmp_path / "a.tmj", level(
        layer((tiles + 1).tolist()), tilewidth=16, tileheight=16, tilesets=[tileset(
            firstgid=1, image=str(sheet), tilewidth=16, tileheight=16, columns=columns,
            tilecount=columns * HEIGHT // 16, imagewidth=WIDTH, imageheight=HEIGHT)]))})
    assert_same_picture(daemon.screenshot(), np.vstack([
        np.hstack([cut(tile % columns * 16, tile // columns * 16, 16, 16) for tile in row])
        for row in tiles]))
    assert daemon.call("stats")["texture_bytes"] <= 4 * MB


def test_all_of_it_scrolls_with_textures_for_what_is_in_view(start_daemon, sheet):
    daemon = start_daemon()
    daemon.show_stage(sprite(sheet))
    for x, y in (0, 0), (1900, 1950), (WIDTH - 320, HEIGHT - 240):
        daemon.call("set", path="s/camera", x=x, y=y)
        assert_same_picture(daemon.screenshot(), cut(x, y))
    assert daemon.call("stats")["texture_bytes"] < 11 * MB


def test_it_repeats(daemon, sheet):
    daemon.show_stage(sprite(sheet, repeat="both"))
    for x, y in (1900, 100), (-100, -100), (3 * WIDTH + 7, 2000):
        daemon.call("set", path="s/camera", x=x, y=y)
        assert_same_picture(daemon.screenshot(), np.roll(PIXELS, (-y, -x), (0, 1))[:240, :320])


@pytest.mark.parametrize("look", [
    {"scale": 1.37}, {"scale": 2, "smooth": True}, {"rotation": 90, "x": 200, "flip_x": True},
    {"repeat": "both"}, {"effects": [{"type": "glow"}]}, {"slice": 9, "width": 300, "height": 200},
])
def test_a_frame_looks_as_on_a_small_sheet(daemon, sheet, png, look):
    daemon.show_stage({**sprite(png(cut(2000, 2000)), frame=[10, 20, 100, 90]), **look})
    expected = daemon.screenshot()
    daemon.show_stage({**sprite(sheet, frame=[2010, 2020, 100, 90]), **look})
    assert_same_picture(daemon.screenshot(), expected, tolerance=int("smooth" in look))


def test_the_frames_of_an_atlas(daemon, sheet):
    atlas = sheet.with_suffix(".json")
    atlas.write_text(json.dumps({"meta": {"image": sheet.name}, "frames": {
        "plain": {"frame": {"x": 2001, "y": 2003, "w": 320, "h": 240}},
        "turned": {"frame": {"x": 2001, "y": 1903, "w": 320, "h": 240}, "rotated": True}}}))
    daemon.show_stage({"type": "sprite", "atlas": atlas, "frame": "plain"})
    assert_same_picture(daemon.screenshot(), cut(2001, 2003))
    daemon.call("set", path="s/n0", frame="turned")
    assert_same_picture(daemon.screenshot(), np.rot90(cut(2001, 1903, 240, 320)))


@pytest.mark.parametrize("size", [{}, {"width": 100}])
@pytest.mark.parametrize("lossy", [False, True])
def test_a_sprite_that_is_cut_up_later(daemon, sheet, tmp_path, size, lossy):
    path = write_photo(tmp_path / "a.jpg", (WIDTH, HEIGHT)) if lossy else sheet
    daemon.show_stage(sprite(path, **size))
    daemon.sync()
    daemon.call("set", path="s/n0", grid=[320, 240], frame=71, width=320)
    assert_same_picture(daemon.screenshot(), tolerance=lossy, expected=cut(
        2240, 1920, pixels=np.array(Image.open(path).convert("RGB"))))


def test_a_palette_recolours_a_frame(daemon, sheet):
    palette = ["#%02x%02x%02x" % tuple(color) for color in COLORS[::-1]]
    daemon.show_stage(sprite(sheet, frame=[2001, 2003, 320, 240], palette=palette))
    assert_same_picture(daemon.screenshot(), COLORS[::-1][cut(2001, 2003, pixels=INDICES)])
    assert "a frame of at most 8184x2046" in daemon.refused("set", path="s/n0", frame=None)


def test_zoomed_far_out_it_becomes_exact_on_the_real_clock(start_daemon, sheet):
    daemon = start_daemon("--clock", "real")
    daemon.show_stage(sprite(sheet, frame=[0, 0, WIDTH, HEIGHT], scale=1 / 16))
    wait_until(lambda: np.array_equal(daemon.screenshot()[:144, :160], PIXELS[8::16, 8::16]),
               "every part")
