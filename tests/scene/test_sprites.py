"""Frames, shared atlas pages, batches and pictures larger than a texture."""

import numpy as np
import pytest

from harness import assert_same_picture, noise, solid
from nodes import BLUE, GREEN, RED, rect, sprite
from oracle import enlarge, screen


def test_frame_picks_part_of_a_sheet(daemon, png):
    sheet = noise(32, 16)
    daemon.show_stage(sprite(png(sheet), 50, 50, frame=[8, 4, 10, 6], anchor=[1, 1], flip_x=True))
    assert_same_picture(daemon.screenshot(), screen((40, 44, sheet[4:10, 8:18][:, ::-1])))


def test_bad_frame(daemon, png):
    daemon.show_stage(sprite(png(noise(32, 16))))
    for frame in ([0, 0, 8], [-1, 0, 8, 8], [30, 0, 8, 8]):
        assert "frame" in daemon.refused("set", path="s/n0", frame=frame)


def test_image_can_be_changed(daemon, png):
    second = noise(5, 9, seed=2)
    daemon.show_stage(sprite(png(noise(20, 20))))
    daemon.screenshot()
    daemon.call("set", path="s/n0", image=png(second))
    assert_same_picture(daemon.screenshot(), screen((0, 0, second)))


def test_small_images_and_rects_share_a_draw_call(daemon, png):
    daemon.show_stage(sprite(png(noise(9, 9))))
    calls_for_one = daemon.call("stats")["draw_calls"]

    pieces = [(i % 10 * 32, i // 10 * 24, noise(5 + i % 23, 4 + i % 17, i)) for i in range(100)]
    nodes = [node for x, y, pixels in pieces
             for node in (rect(x, y, 1, 1), sprite(png(pixels), x, y))]
    daemon.show_stage(*nodes)
    assert_same_picture(daemon.screenshot(), screen(*pieces))
    stats = daemon.call("stats")
    assert (stats["drawn"], stats["draw_calls"]) == (200, calls_for_one)


def test_neighbours_never_bleed_in(daemon, png):
    sheet = solid(12, 12, RED)
    sheet[4:8, 4:8] = GREEN
    daemon.show_stage(
        sprite(png(solid(4, 4, RED))),
        sprite(png(solid(4, 4, BLUE)), 80.5, 60.5, scale=17.3, rotation=21),
        sprite(png(sheet), 200.5, 60.5, frame=[4, 4, 4, 4], scale=17.3, rotation=45),
        sprite(png(solid(4, 4, BLUE)), 20.5, 200.5),
        sprite(png(sheet), 40.5, 200.5, frame=[4, 4, 4, 4]),
        sprite(png(solid(5, 4, RED))),
    )
    colors = np.unique(daemon.screenshot()[10:].reshape(-1, 3), axis=0)
    assert colors.tolist() == [[0, 0, 0], list(BLUE), list(GREEN)]


def test_images_come_and_go_around_one_that_stays(daemon, png):
    kept = noise(30, 30)
    daemon.show_stage(sprite(png(kept)))
    for seed in range(120):
        passing = enlarge(noise(20 + seed % 5, 20, seed), 10)
        daemon.call("add", path="s/passing", **sprite(png(passing), 40))
        assert_same_picture(daemon.screenshot(), screen((0, 0, kept), (40, 0, passing)))


def test_more_quads_than_16_bit_indices_reach(daemon):
    colors = noise(160, 120)
    daemon.show_stage(*[
        rect(x, y, 1, 1, colors[y, x].tolist()) for y in range(120) for x in range(160)
    ])
    assert_same_picture(daemon.screenshot(), screen((0, 0, colors)))
    assert daemon.call("stats")["draw_calls"] < 10


@pytest.mark.parametrize("width, height", [(5000, 60), (60, 5000), (2049, 2000)])
def test_picture_larger_than_a_texture_keeps_every_pixel(daemon, png, width, height):
    picture = noise(width, height)
    daemon.show_stage(sprite(png(picture)))
    for offset in (0, 1900, 4000, 4900):
        x, y = (min(offset, side - 60) for side in (width, height))
        daemon.call("set", path="s/camera", x=x, y=y)
        assert_same_picture(daemon.screenshot(), screen((-x, -y, picture)))


def test_flipped_frame_across_two_textures(daemon, png):
    picture = noise(3000, 20)
    daemon.show_stage(sprite(png(picture), frame=[2000, 2, 100, 10], flip_x=True, scale=2))
    expected = enlarge(picture[2:12, 2000:2100][:, ::-1], 2)
    assert_same_picture(daemon.screenshot(), screen((0, 0, expected)))
