"""`show` of pictures, fallbacks, words and stage files, and `preload`."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness import NO_QUARANTINE, assert_same_picture, noise, solid, wait_until
from nodes import GREEN, RED
from oracle import screen

BLUE = (0, 0, 255)


def pixel_art(width, height):
    """Four colours, none of which rgb332 or rgb565 has."""
    colors = np.array([(20, 30, 70), (230, 110, 50), (90, 200, 110), (245, 235, 200)], np.uint8)
    return colors[noise(width, height)[..., 0] % 4]


def photograph(width, height, grey=False):
    y, x = np.indices((height, width))
    planes = [x * 255 // width, y * 255 // height, (x + y) * 255 // (width + height)]
    return np.dstack([planes[2]] * 3 if grey else planes).astype(np.uint8)


def enlarged(pixels, factor):
    return pixels.repeat(factor, axis=0).repeat(factor, axis=1)


def shown(daemon, **params):
    daemon.call("show", **params)
    return daemon.screenshot()


def bytes_read(daemon):
    return int(re.search(r"rchar: (\d+)", Path(f"/proc/{daemon.process.pid}/io").read_text())[1])


FITS = [
    ((100, 40), "contain", (0, 56, 320, 128)), ((100, 40), "integer", (10, 60, 300, 120)),
    ((100, 40), "cover", (0, 0, 320, 240)), ((100, 40), "stretch", (0, 0, 320, 240)),
    ((30, 60), "contain", (100, 0, 120, 240)), ((1000, 400), "contain", (0, 56, 320, 128)),
    ((1000, 400), "integer", (0, 56, 320, 128)), ((1000, 400), "cover", (0, 0, 320, 240)),
    ((9000, 2), "stretch", (0, 0, 320, 240)),
]


@pytest.mark.parametrize("smooth", [False, True])
def test_fit_and_background(daemon, png, smooth):
    for size, fit, place in FITS:
        path = png(solid(*size, RED))
        picture = shown(daemon, image=path, fit=fit, background="#00f", smooth=smooth)
        expected = screen((*place, RED), background=BLUE)
        # At a fractional scale, the one pixel at the picture's edge is a blend.
        inner = (expected == np.roll(expected, 1, 0)) & (expected == np.roll(expected, -1, 0))
        assert_same_picture(np.where(inner, picture, expected), expected, tolerance=1)


def test_cover_keeps_the_detail_of_the_part_that_shows(daemon, png):
    wide = noise(960, 240)
    assert_same_picture(shown(daemon, image=png(enlarged(wide, 2)), fit="cover")[:, 8:-8],
                        shown(daemon, image=png(enlarged(wide[:, 320:640], 2)))[:, 8:-8], 2)


def test_pixel_art_is_enlarged_crisply_unless_told(daemon, png):
    art = pixel_art(40, 30)
    assert_same_picture(shown(daemon, image=png(art)), enlarged(art, 8))
    assert len(np.unique(shown(daemon, image=png(art), smooth=True)[..., 0])) > 50


@pytest.mark.parametrize("grey", [False, True])
def test_a_photograph_is_enlarged_smoothly_unless_told(daemon, png, grey):
    photo = photograph(40, 30, grey)
    blended = np.array(Image.fromarray(photo).resize((320, 240), Image.BILINEAR))
    assert_same_picture(shown(daemon, image=png(photo)), blended, tolerance=2)
    assert_same_picture(shown(daemon, image=png(photo), smooth=False), enlarged(photo, 8))


@pytest.mark.parametrize("pixel_format", ["rgb332", "rgb565", "indexed8"])
def test_photographs_are_dithered_and_pixel_art_is_not(start_daemon, png, pixel_format):
    daemon = start_daemon("--format", pixel_format)
    for pixels, default in (photograph(320, 240), True), (pixel_art(160, 120), False):
        path = png(pixels)
        plain = shown(daemon, image=path)
        assert_same_picture(plain, shown(daemon, image=path, dither=default))
        assert (plain != shown(daemon, image=path, dither=not default)).any()


def test_the_first_picture_that_decodes_wins(daemon, png, tmp_path):
    red, later = png(solid(4, 3, RED)), png(noise(1000, 1000))
    broken = tmp_path / "broken.png"
    broken.write_bytes(Path(png(noise(50, 50))).read_bytes()[:900])
    shown(daemon, image=png(solid(4, 3, GREEN)))
    before = bytes_read(daemon)
    images = [tmp_path / "absent.png", broken, tmp_path, red, later]
    assert daemon.call("show", image=images, text="unused") == {"image": red}
    assert bytes_read(daemon) - before < os.path.getsize(later) / 2
    assert_same_picture(daemon.screenshot(), screen(background=RED))


def test_with_no_text_every_failure_is_named_and_the_old_picture_stays(daemon, png, tmp_path):
    old = shown(daemon, image=png(noise(320, 240)))
    (tmp_path / "empty.png").touch()
    message = daemon.refused("show", image=[tmp_path / "absent.png", tmp_path / "empty.png"])
    assert re.search("absent.png: No such file.*empty.png: .*empty", message)
    assert_same_picture(daemon.screenshot(), old)


@pytest.mark.parametrize("mode, text", [
    ("320x240", "Pac-Man"), ("128x32", "Pac-Man"), ("1280x300", "Street Fighter II"),
    ("240x320", "Teenage Mutant Ninja Turtles IV: Turtles in Time"),
])
def test_words_are_large_centred_and_whole(start_daemon, mode, text):
    daemon = start_daemon("--mode", mode)
    assert daemon.call("show", image="/absent.png", text=text, color="#f00") == {"text": text}
    picture = daemon.screenshot()
    assert not picture[..., 1:].any()
    shares = []
    for places, side in zip(np.nonzero(picture[..., 0]), picture.shape):
        before, after = places.min(), side - 1 - places.max()
        assert before > 0 and after > 0 and abs(before - after) < side / 5
        shares.append(1 - (before + after) / side)
    assert max(shares) > 0.4


def test_words_are_never_a_template(daemon):
    assert shown(daemon, text="{score}").any()
    assert (shown(daemon, text="{{") != shown(daemon, text="{")).any()
    assert_same_picture(shown(daemon, text="", background="#00f"), screen(background=BLUE))


def test_a_mistake_is_named(daemon):
    daemon.show_stage(background="#f00")
    for params, cause in [
        ({"image": []}, "image"), ({"image": ["a.png", 1]}, "image"), ({"image": ["a"] * 65}, "64"),
        ({"text": "a", "fit": "tile"}, "contain"), ({"text": "a", "stage": "s"}, "one of"),
        ({"stage": "s", "fit": "cover"}, "fit"), ({"file": "/absent.json"}, "absent.json"),
    ]:
        assert cause in daemon.refused("show", **params)
    assert_same_picture(daemon.screenshot(), screen(background=RED))


def test_a_stage_file_is_loaded_and_shown(daemon, png, tmp_path):
    png(noise(320, 240), "art.png")
    path = tmp_path / "title.json"
    path.write_text(json.dumps({"children": [{"name": "a", "type": "sprite", "image": "art.png"}]}))
    assert daemon.call("show", file=path, wait=True) == {"stage": "title"}
    assert_same_picture(daemon.screenshot(), noise(320, 240))
    assert daemon.call("get", path="title/a")["width"] == 320

    path.write_text('{"background": "#00f"}')
    wait_until(lambda: (daemon.screenshot() == BLUE).all(), "the reload")


def test_a_show_outlives_a_client_that_leaves_while_it_decodes(daemon, png):
    client = daemon.connect()
    client.send("show", image=png(solid(2000, 1500, RED)))
    client.close()
    wait_until(lambda: (daemon.screenshot() == RED).all(), "the picture")


@pytest.mark.parametrize("options", [{}, {"fit": "cover"}])
def test_what_was_preloaded_is_not_read_again(daemon, png, options):
    paths = [png(noise(900, 500, seed)) for seed in (1, 2)]
    old = shown(daemon, image=png(photograph(40, 30)))
    failed = daemon.call("preload", image=[paths[0], "/absent.png", paths[1]], **options)["failed"]
    assert len(failed) == 1 and "absent.png" in failed[0]
    assert_same_picture(daemon.screenshot(), old)
    before = bytes_read(daemon)
    for path in paths:
        daemon.call("show", image=path, **options)
    assert bytes_read(daemon) - before < os.path.getsize(paths[0]) / 2
    assert "absent.png" in daemon.refused("preload", image="/absent.png")


def resident_bytes(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) * 1024


def test_scrolling_through_500_large_pictures(start_daemon, png, tmp_path):
    """Each `show` is followed by a frame, which is looked at, and 33 ms of the clock."""
    daemon = start_daemon("--format", "rgb565",
                          env=NO_QUARANTINE)
    data = Path(png(enlarged(noise(24, 6) | 64, 80))).read_bytes()
    viewer = daemon.connect()
    daemon.call("show", text="", background="#fff")
    sizes, requests = [], []
    for i in range(499):
        path = tmp_path / f"{i}.png"
        path.write_bytes(data + b"%d" % i)
        requests.append(daemon.send("show", image=path, fit="cover"))
        viewer.call("step", ms=33)
        assert viewer.raw_screenshot().all()
        # However slow the machine, enough are decoded to fill the cache and turn it over.
        if i % 2:
            daemon.result(requests.pop())
            sizes.append(resident_bytes(daemon))
    assert daemon.call("show", image=png(solid(2560, 1920, RED))) == {}
    assert_same_picture(daemon.screenshot(), solid(320, 240, RED))
    assert all(daemon.result(request) in ({}, {"superseded": True}) for request in requests)
    # The last ninety would add 80 MB, were they kept.
    assert sizes[-1] - max(sizes[110:160]) < 16 << 20


def test_frames_come_while_a_picture_decodes(daemon, png):
    old = shown(daemon, image=png(noise(320, 240)))
    slow, viewer = png(solid(6000, 6000, RED)), daemon.connect()
    frames = viewer.call("stats")["frames"]
    request = daemon.send("show", image=slow)
    viewer.call("step", ms=16)
    assert_same_picture(viewer.screenshot(), old)
    assert viewer.call("stats")["frames"] > frames
    viewer.call("show", text="overtaken")
    assert daemon.result(request) == {"superseded": True}
