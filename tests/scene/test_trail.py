"""Trails."""

import numpy as np
import pytest

from harness import assert_same_picture, solid, wait_until
from nodes import RED, group, rect
from oracle import screen
from process import assert_rests
from texts import ink_box

pytestmark = pytest.mark.reuses_daemon

DOT = rect(20, 100, 1, 1, visible=False)


def trail(**properties):
    return {"type": "trail", "follow": "s/n0", "life": 400, "width": 20, **properties}


def fly(daemon, steps, **stage):
    daemon.show_stage(DOT, trail(), **stage)
    daemon.call("animate", path="s/n0", to={"x": 220}, ms=400)
    daemon.call("animate", path="s/n0", to={"y": 200}, ms=400, delay=400)
    for ms in steps:
        daemon.call("step", ms=ms)
    return daemon.screenshot()


@pytest.mark.parametrize("camera_class", ["2d", "3d"])
def test_a_ribbon_narrows_and_fades(daemon, camera_class):
    picture = fly(daemon, [400], camera_class=camera_class)[..., 0].astype(int)
    assert np.abs(picture[100, 60:220] - np.linspace(51, 255, 160)).max() <= 5
    assert [np.count_nonzero(picture[:, x]) for x in (10, 120, 219, 221)] == [0, 10, 20, 0]
    daemon.call("step", ms=800)
    assert not daemon.screenshot().any()


def test_the_frame_rate_does_not_show(daemon):
    assert_same_picture(fly(daemon, [600]), fly(daemon, [7, 33] * 15))


def test_it_follows_sets_through_groups(daemon):
    daemon.show_stage(group(DOT, trail(follow="n0", end_width=20), y=10))
    for x in range(10, 101, 10):
        daemon.call("step", ms=16)
        daemon.call("set", path="s/n0", x=x)
    assert ink_box(daemon.screenshot()) == (20, 100, 120, 120)
    daemon.call("set", path="s/n0/n1", local=True)
    daemon.call("set", path="s/n0", x=0)
    assert not daemon.screenshot().any()


def test_it_has_depth(daemon):
    daemon.show_stage({**DOT, "x": 60, "y": 120, "z": 200}, trail(end_width=20),
                      rect(0, 0, 320, 240, z=100), camera_class="3d")
    daemon.call("animate", path="s/n0", to={"z": 0}, ms=100)
    daemon.call("step", ms=100)
    green = daemon.screenshot()[120, :, 1]
    assert green[62:88].all() and not green[96:].any()


@pytest.mark.parametrize("told", [{"follow": "n0"}, {"max_jump": 50}, {"emitting": False}], ids=str)
def test_a_teleport_leaves_no_streak(daemon, told):
    daemon.show_stage(DOT, trail(end_width=20))
    daemon.call("step", ms=100)
    daemon.call("set", path="s/n0", x=40)
    daemon.call("batch", requests=[{"method": "set", "params": {"path": "s/n1", **told}},
                                   {"method": "set", "params": {"path": "s/n0", "x": 200}}])
    daemon.call("step", ms=16)
    assert ink_box(daemon.screenshot()) == (20, 90, 40, 110)


def test_afterimages(daemon, png):
    daemon.show_stage(DOT, trail(image=png(solid(4, 4, RED)), interval=100))
    daemon.call("animate", path="s/n0", to={"x": 220}, ms=200)
    daemon.call("step", ms=200)
    assert_same_picture(daemon.screenshot(),
                        screen((18, 98, 4, 4, (128, 0, 0)), (118, 98, 4, 4, (191, 0, 0))), 1)


def test_it_fades_and_rests_after_its_target_has_gone(start_daemon):
    daemon = start_daemon("--clock", "real")
    daemon.show_stage(DOT, trail(life=60))
    daemon.call("set", path="s/n0", x=220)
    daemon.call("remove", path="s/n0")
    wait_until(lambda: not daemon.screenshot().any(), "the trail to fade")
    assert_rests(daemon)
