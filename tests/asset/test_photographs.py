"""A sprite's photograph is stored as large as it is drawn, and decoded again if it grows."""

import os

import numpy as np
import pytest
from PIL import Image

from harness import assert_same_picture, noise, wait_until
from photographs import write_photo

SIZE = (1600, 1200)
MB = 1 << 20


@pytest.fixture
def photo(tmp_path):
    return write_photo(tmp_path / "photo.jpg", SIZE)


def sprite(path, **properties):
    return {"type": "sprite", "image": path, **properties}


def pixels_of(path, width):
    """The top left of the screen, with the picture drawn `width` wide."""
    picture = Image.open(path).resize((width, width * 3 // 4), Image.BOX)
    return np.array(picture)[:240, :320]


def own_texture_bytes(daemon):
    return daemon.call("stats")["texture_bytes"] - 4 * MB  # less the page for small pictures


@pytest.mark.parametrize("node", [
    lambda path: sprite(path, width=400), lambda path: sprite(path, height=300),
    lambda path: sprite(path, scale=0.25), lambda path: sprite(path, width=800, scale=[0.5, 0.5]),
    lambda path: {"type": "group", "scale": 0.25, "children": [sprite(path, name="a")]},
])
def test_it_is_stored_as_large_as_it_is_drawn(daemon, photo, node):
    daemon.show_stage(node(photo))
    assert np.abs(daemon.screenshot() - pixels_of(photo, 400).astype(float)).mean() < 4
    assert own_texture_bytes(daemon) < 0.7 * MB


def test_sizes_are_the_files_own(daemon, photo):
    daemon.show_stage(sprite(photo, scale=0.1))
    found = daemon.call("get", path="s/n0")
    assert (found["width"], found["height"]) == SIZE


GROWTHS = {
    "size": lambda daemon: daemon.call("set", path="s/n0", width=1600),
    "scale": lambda daemon: daemon.call("set", path="s/n0", scale=20),
    "zoom": lambda daemon: daemon.call("set", path="s/camera", zoom=20, x=0, y=0),
    "animation": lambda daemon: (daemon.call("animate", path="s/n0", to={"scale": 20}, ms=100),
                                 [daemon.call("step", ms=25) for _ in range(4)]),
    "frame": lambda daemon: daemon.call("set", path="s/n0", frame=[0, 0, 320, 240], width=320),
}


@pytest.mark.parametrize("how", GROWTHS)
def test_it_regains_every_pixel_whatever_became_of_its_file(daemon, photo, how):
    expected = pixels_of(photo, 1600)
    daemon.show_stage(sprite(photo, width=80))
    daemon.sync()
    os.truncate(photo, 0)
    GROWTHS[how](daemon)
    assert_same_picture(daemon.screenshot(), expected, tolerance=1)


def test_it_stays_on_screen_while_it_grows(start_daemon, photo):
    daemon = start_daemon("--clock", "real")
    daemon.show_stage(sprite(photo, width=80))
    daemon.call("animate", path="s/n0", to={"scale": 20}, ms=300)

    def is_whole():
        picture = daemon.screenshot()
        assert picture[:60, :80].any(axis=2).all()
        return np.abs(picture - pixels_of(photo, 1600).astype(int)).max() <= 1

    wait_until(is_whole, "every pixel")


def test_it_may_go_while_it_grows(daemon, photo):
    daemon.show_stage(sprite(photo, width=80))
    daemon.sync()
    daemon.call("set", path="s/n0", width=1600)
    daemon.call("remove", path="s/n0")


def test_pixel_art_and_sheets_stay_exact(daemon, photo, png):
    art = noise(4, 3).repeat(400, axis=0).repeat(400, axis=1)
    art[::2, ::2] = 255
    daemon.show_stage(sprite(png(art), width=320),
                      sprite(photo, grid=[400, 300], frame=5, width=80))
    expected = art[2::5, 2::5].copy()
    expected[:60, :80] = np.array(Image.open(photo))[302:600:5, 402:800:5]
    assert_same_picture(daemon.screenshot(), expected, tolerance=1)


def test_sprites_of_any_size_share_a_picture_that_is_no_photograph(daemon, png):
    path = png(noise(400, 400))
    daemon.show_stage(*(sprite(path, width=width) for width in (70, 140, 280)))
    assert own_texture_bytes(daemon) == 402 * 402 * 4


def test_a_large_sheet_is_exact_in_the_middle_of_an_animation(start_daemon, png):
    daemon = start_daemon("--clock", "real")
    sheet = np.tile(noise(250, 250), (8, 8, 1))
    daemon.show_stage({"type": "rect", "width": 9, "height": 9, "y": 300})
    daemon.call("animate", path="s/n0", to={"x": 300}, ms=2000, repeat=-1)
    daemon.call("add", path="s/sheet", **sprite(png(sheet), frame=[900, 1700, 320, 240]))
    assert_same_picture(daemon.screenshot(), sheet[1700:1940, 900:1220])
    daemon.call("set", path="s/sheet", frame=[0, 31, 320, 240])
    assert_same_picture(daemon.screenshot(), sheet[31:271, :320])


def test_a_very_large_progressive_jpeg_has_the_pixels_of_a_baseline_one(daemon, tmp_path):
    shots = []
    for progressive in (False, True):
        path = write_photo(tmp_path / f"{progressive}.jpg", (5803, 3901), progressive)
        daemon.show_stage(sprite(path, frame=[4900, 3220, 900, 680], width=320))
        shots.append(daemon.screenshot())
    assert_same_picture(*shots)


def test_a_low_effect_resolution_counts_in_the_files_pixels(daemon, photo):
    daemon.show_stage(sprite(photo, width=320, effects=[{"type": "blur", "radius": 0}]))
    expected = daemon.screenshot()
    daemon.call("set", path="s/n0", effect_resolution=0.25)
    assert_same_picture(daemon.screenshot(), expected)


def test_it_has_the_detail_for_a_groups_effect_resolution(daemon, photo):
    daemon.show_stage({"type": "group", "effect_resolution": 4,
                       "effects": [{"type": "blur", "radius": 0}],
                       "children": [sprite(photo, name="a", width=80)]})
    daemon.call("set", path="s/n0", scale=4)
    assert np.abs(daemon.screenshot() - pixels_of(photo, 320).astype(float)).mean() < 4
