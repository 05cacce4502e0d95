"""A sprite's `fit`, and its list of fallbacks."""

import json
import subprocess

import numpy as np
import pytest

from command import Shell
from harness import BUILD, PATIENCE, assert_same_picture, daemon_environment, noise, wait_until
from nodes import sprite
from photographs import write_photo
from texts import draw

pytestmark = pytest.mark.reuses_daemon

ART = noise(20, 10)
BOX = {"width": 50, "height": 40}


def enlarged(pixels, times):
    return pixels.repeat(times, 0).repeat(times, 1)


def placed(pixels, x, y):
    picture = np.zeros((240, 320, 3), np.uint8)
    picture[y:y + pixels.shape[0], x:x + pixels.shape[1]] = pixels
    return picture


FITS = {
    "contain": ({"width": 60, "height": 41}, enlarged(ART, 3), 0, 5),
    "integer": (BOX, enlarged(ART, 2), 5, 10),
    "cover": ({"width": 44, "height": 40}, enlarged(ART, 4)[:, 18:62], 0, 0),
    "stretch": ({"width": 20, "height": 40}, ART.repeat(4, 0), 0, 0),
}


@pytest.mark.parametrize("fit", FITS)
def test_it_keeps_to_its_box(daemon, png, fit):
    box, pixels, x, y = FITS[fit]
    assert_same_picture(draw(daemon, sprite(png(ART), fit=fit, **box)), placed(pixels, x, y))
    assert box.items() <= daemon.call("get", path="s/n0").items()
    daemon.call("set", path="s/n0", anchor=1, x=320, y=240, flip_x=True, flip_y=True)
    assert_same_picture(daemon.screenshot()[::-1, ::-1], placed(pixels, x, y))


def test_a_frame_is_fitted_and_takes_effects_and_taps(daemon, png):
    node = sprite(png(ART), 100, 100, fit="contain", grid=10, frame=1, anchor=0.5, **BOX,
                  effects=[{"type": "invert"}], on_tap={"method": "vars", "params": {"hit": "1"}})
    assert_same_picture(draw(daemon, node), placed(255 - enlarged(ART[:, 10:], 4), 80, 80), 1)
    for x, hit in ((77, None), (82, "1")):
        daemon.call("vars", hit=None)
        daemon.call("inject", touch=[x, 100])
        assert daemon.call("vars").get("hit") == hit


def test_a_cropped_photograph_is_stored_small(start_daemon, tmp_path):
    daemon = start_daemon()
    photo = write_photo(tmp_path / "a.jpg", (1600, 1200))
    draw(daemon)
    before = daemon.call("stats")["texture_bytes"]
    picture = draw(daemon, sprite(photo, width=100, height=240, fit="cover"))
    assert picture[:, :100].any(axis=2).all() and not picture[:, 100:].any()
    assert daemon.call("stats")["texture_bytes"] - before < 1600 * 1200 * 2


def test_the_first_picture_that_can_be_read_shows(daemon, png, file, tmp_path):
    missing, damaged = str(tmp_path / "missing.png"), str(file(b"no picture"))
    images = [missing, damaged, png(ART), png(255 - ART)]
    assert_same_picture(draw(daemon, sprite(images)), placed(ART, 0, 0))
    assert daemon.call("get", path="s/n0")["image"] == images
    message = daemon.refused("set", path="s/n0", image=images[:2])
    assert missing in message and damaged in message
    png(255 - ART, "mine.png")
    Shell(daemon.socket_path, tmp_path)("set", "s/n0", 'image=["no.png","mine.png"]')
    assert_same_picture(daemon.screenshot(), placed(255 - ART, 0, 0))


def test_a_stage_file_follows_its_fallbacks(daemon, png, tmp_path):
    stage = tmp_path / "s.json"
    stage.write_text(json.dumps(
        {"children": [{"name": "a", **sprite(["first.png", "second.png", "third.png"])}]}))
    png(ART, "second.png")
    subprocess.run([BUILD / "scanstaged", "--check", stage], env=daemon_environment(),
                   check=True, timeout=PATIENCE)

    def await_picture(pixels):
        wait_until(lambda: np.array_equal(daemon.screenshot(), placed(pixels, 0, 0)), "it")

    daemon.call("show", file=stage)
    await_picture(ART)
    png(255 - ART, "first.png")
    await_picture(255 - ART)
    (tmp_path / "first.png").unlink()
    await_picture(ART)
