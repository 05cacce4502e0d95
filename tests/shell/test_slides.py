"""Drifting pictures, blurred backdrops, and the default dither of photographs."""

import numpy as np
import pytest

from harness import SOURCE, assert_same_picture, solid
from nodes import rect, sprite


def waves(width, height, channel=0):
    """In one channel, and nowhere dark."""
    y, x = np.mgrid[:height, :width]
    picture = np.zeros((height, width, 3))
    picture[..., channel] = 170 + 80 * np.sin(x / 9) * np.cos(y / 7)
    return picture


def after(daemon, ms):
    daemon.call("step", ms=ms)
    return daemon.screenshot().astype(int)


def test_both_pictures_drift_through_a_crossfade_as_they_would_alone(daemon, png):
    items = [{"image": png(waves(400, 260, channel)), "motion": "pan_zoom", "fit": "cover",
              "ms": 2000} for channel in (0, 2)]
    alone = []
    for item, start in zip(items, (2000, 0)):
        daemon.call("playlist", items=[item])
        after(daemon, start)
        alone.append([after(daemon, 250) for _ in range(5)])
        daemon.call("show", text="-")
    assert all(picture[..., 0].min() > 80 for picture in alone[0])
    assert np.abs(alone[1][0] - alone[1][1]).max() > 10

    daemon.call("playlist", items=[items[0], {**items[1], "transition": {"type": "crossfade",
                                                                         "ms": 1000}}])
    after(daemon, 2000)
    for old, new, weight in zip(*alone, (0.25, 0.5, 0.75, 1, 1)):
        assert_same_picture(after(daemon, 250), old * (1 - weight) + new * weight, 3)


def test_a_blurred_copy_fills_the_sides(daemon, png):
    path = png(waves(120, 240))
    daemon.call("show", image=path)
    plain = daemon.screenshot()
    daemon.call("show", image=path, background="blur")
    blurred = daemon.screenshot()
    assert_same_picture(blurred[:, 100:220], plain[:, 100:220])
    side = blurred[:, :100, 0].astype(int)
    assert side.min() > 60 and np.abs(np.diff(side)).max() <= 2
    assert "or blur" in daemon.refused("show", image=path, background="fuzzy")


def test_the_sides_of_a_blurred_copy_meet_without_a_seam(daemon, png):
    ramp = solid(180, 130, (0, 0, 0)) + np.linspace(0, 255, 130).astype(np.uint8)[:, None, None]
    daemon.call("show", image=png(ramp), background="blur", fit="integer")
    assert np.diff(daemon.screenshot()[:, 10, 0].astype(int)).max() <= 2


def test_a_painted_sky_is_no_photograph(start_daemon):
    daemon = start_daemon("--format", "rgb565")
    daemon.show_stage(*(sprite(SOURCE / f"data/showcase/art/sky_{name}.png", 100 * i)
                        for i, name in enumerate(["canyon", "city", "ocean"])))
    default = daemon.screenshot()
    daemon.call("set", path="s", dither=False)
    assert_same_picture(default, daemon.screenshot())


@pytest.mark.parametrize("pixel_format", ["rgb565", "rgb332"])
def test_only_the_photograph_in_a_stage_is_dithered(start_daemon, png, pixel_format):
    daemon = start_daemon("--format", pixel_format)
    ramp = solid(320, 120, (0, 0, 0)) + np.linspace(40, 104, 320).astype(np.uint8)[:, None]
    nodes = sprite(png(ramp)), rect(0, 120, 320, 120, (100, 150, 203))

    def band_error(picture):
        return np.abs((picture[:120].astype(int) - ramp).reshape(120, 80, 4, 3).mean((0, 2))).max()

    daemon.show_stage(*nodes)
    default = daemon.screenshot()
    daemon.call("set", path="s", dither=False)
    plain = daemon.screenshot()
    assert_same_picture(default[120:], plain[120:])
    assert band_error(default) < band_error(plain) / 2
