"""Atlases of several pages, without a picture's name, and with slices."""

import json

import numpy as np
import pytest
from PIL import Image

from harness import assert_same_picture, noise, wait_until, write_png
from tiled import look, screen

pytestmark = pytest.mark.reuses_daemon

PAGES = [noise(32, 16, seed) for seed in (1, 2)]


def box(*numbers):
    return dict(zip("xywh", numbers))


def save(path, source):
    path.write_text(json.dumps(source))
    return str(path)


def show(daemon, atlas, **properties):
    daemon.show_stage({"type": "sprite", "atlas": atlas, **properties})


def assert_shows(daemon, pixels, ms=0):
    assert_same_picture(look(daemon, ms), screen((0, 0, pixels)))


def frames_of(page):
    return [{"filename": f"w{2 * page}", "frame": box(0, 0, 16, 16)},
            {"filename": f"w{2 * page + 1}", "frame": box(16, 0, 16, 16), "rotated": True}]


def frame(number):
    half = np.hsplit(PAGES[number // 2], 2)[number % 2]
    return np.rot90(half) if number % 2 else half


@pytest.fixture(params=["related", "textures"])
def paged(request, tmp_path):
    for page, pixels in enumerate(PAGES):
        write_png(tmp_path / f"{page}.png", pixels)
    walk = {"animations": {"walk": ["w3", "w0", "w2"]}}
    if request.param == "textures":
        return save(tmp_path / "0.json", {**walk, "textures": [
            {"image": f"{page}.png", "frames": frames_of(page)} for page in (0, 1)]})
    save(tmp_path / "1.json", {"frames": frames_of(1),
                               "meta": {"image": "1.png", "related_multi_packs": ["0.json"]}})
    return save(tmp_path / "0.json", {**walk, "frames": frames_of(0), "meta": {
        "image": "0.png", "related_multi_packs": ["1.json", "0.json"]}})


def test_frames_and_animations_span_pages(daemon, paged):
    for number in range(4):
        for name in number, f"w{number}":
            show(daemon, paged, frame=name)
            assert_shows(daemon, frame(number))
    show(daemon, paged, animation="walk")
    assert_shows(daemon, frame(3))
    assert_shows(daemon, frame(0), 100)
    daemon.call("set", path="s/n0", atlas=paged)  # the same, so it plays on
    assert_shows(daemon, frame(2), 100)


def test_a_bad_page_is_named_and_changes_nothing(daemon, paged, tmp_path):
    show(daemon, paged, frame="w2")
    Image.fromarray(PAGES[0]).quantize().save(tmp_path / "0.png")
    assert "page 2" in daemon.refused("set", path="s/n0", atlas=paged, palette=["#f00"])
    write_png(tmp_path / "1.png", noise(20, 16))
    assert '"w3" reaches outside 1.png' in daemon.refused("set", path="s/n0", atlas=paged)
    (tmp_path / "1.png").unlink()
    assert "1.png: No such file" in daemon.refused("set", path="s/n0", atlas=paged)
    assert_shows(daemon, frame(2))


def test_mistakes_between_files_are_named(daemon, tmp_path):
    write_png(tmp_path / "a.png", PAGES[0])
    daemon.show_stage({"type": "sprite"})
    for related, cause in [(["gone.json"], "gone.json: No such"), ([1], "a list of files"),
                           (["a.json"], 'animation "walk": no frame "w9"'),
                           (["a.json"] * 257, "256 pages")]:
        atlas = save(tmp_path / "a.json", {"frames": frames_of(0), "animations": {"walk": ["w9"]},
                                           "meta": {"related_multi_packs": related}})
        assert cause in daemon.refused("set", path="s/n0", atlas=atlas)


def test_a_saved_page_is_reloaded(daemon, paged, tmp_path):
    stage = {"children": [{"name": "a", "type": "sprite", "atlas": paged, "frame": "w2"}]}
    daemon.call("show", file=save(tmp_path / "s.json", stage))
    write_png(tmp_path / "1.png", PAGES[0])
    wait_until(lambda: (look(daemon)[:16, :16] == frame(0)).all(), "the saved page")


@pytest.mark.parametrize("ending", [".png", ".gif"])
def test_a_picture_of_the_same_name_needs_no_naming(daemon, tmp_path, ending):
    atlas = save(tmp_path / "hero.v2.json", {"frames": frames_of(0)})
    daemon.show_stage({"type": "sprite"})
    assert "hero.v2.png: No such file" in daemon.refused("set", path="s/n0", atlas=atlas)
    picture = tmp_path / f"hero.v2{ending}"
    picture.write_text("rubbish")
    assert f"{picture}: not a" in daemon.refused("set", path="s/n0", atlas=atlas)
    Image.fromarray(PAGES[0]).quantize().save(picture)
    show(daemon, atlas)
    assert_shows(daemon, np.array(Image.open(picture).convert("RGB"))[:, :16])


@pytest.fixture
def sliced(tmp_path):
    def part(name, *keys):
        return {"name": name, "keys": keys}

    write_png(tmp_path / "ui.png", PAGES[0])
    trimmed = {"frame": box(16, 0, 16, 16), "spriteSourceSize": box(4, 2, 16, 16),
               "sourceSize": {"w": 24, "h": 24}}
    return save(tmp_path / "ui.json", {"frames": [{"frame": box(0, 0, 16, 16)}, trimmed], "meta": {
        "image": "ui.png", "slices": [
            part("button", {"frame": 0, "bounds": box(2, 3, 8, 6), "center": box(3, 1, 1, 1)}),
            part("late", {"frame": 0, "bounds": box(0, 0, 0, 0)},
                 {"frame": 1, "bounds": box(5, 4, 6, 7)}),
            part("edge", {"frame": 1, "bounds": box(1, 6, 8, 8)})]}})


def test_slices_are_frames_without_numbers(daemon, sliced):
    edge = np.pad(PAGES[0][4:12, 16:21], [(0, 0), (3, 0), (0, 0)])
    for name, pixels in [("button", PAGES[0][3:9, 2:10]), ("late", PAGES[0][2:9, 17:23]),
                         ("edge", edge)]:
        show(daemon, sliced, frame=name)
        assert_shows(daemon, pixels)
        node = daemon.call("get", path="s/n0")
        assert (node["height"], node["width"], node["current_frame"]) == (*pixels.shape[:2], None)
    assert "which has 0 to 1" in daemon.refused("set", path="s/n0", frame=2)
    assert 'did you mean "button"' in daemon.refused("set", path="s/n0", frame="buton")


def test_a_slices_centre_makes_a_panel(daemon, sliced):
    button = PAGES[0][3:9, 2:10]
    show(daemon, sliced, frame="button", width=16, height=12)
    assert_shows(daemon, button.repeat([1, 7, 1, 1, 1, 1], 0).repeat([1, 1, 1, 9, 1, 1, 1, 1], 1))
    daemon.call("set", path="s/n0", slice=0)
    assert_shows(daemon, button.repeat(2, 0).repeat(2, 1))
