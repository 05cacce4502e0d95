"""The particle emitter."""

import time

import numpy as np
import pytest

from harness import assert_same_picture, noise, wait_until
from nodes import BLUE, RED, WHITE
from oracle import screen

pytestmark = pytest.mark.reuses_daemon

# Squares that stay as they were born.
STILL = {"type": "particles", "rate": 0, "speed": 0, "spread": 0, "gravity": [0, 0], "life": 1000,
         "size": 2, "end_scale": 1, "end_color": "#fff"}


def squares(*places):
    return screen(*[(x - 1, y - 1, 2, 2, WHITE) for x, y in places])


def after(daemon, *steps):
    for ms in steps:
        daemon.call("step", ms=ms)
    return daemon.screenshot()


def test_a_particle_flies_falls_grows_and_changes_colour(daemon):
    daemon.show_stage({**STILL, "x": 100, "y": 50, "burst": 1, "direction": 180, "speed": 40,
                       "gravity": [0, 80], "end_scale": 7, "start_color": "#f00",
                       "end_color": "#00f"})
    assert_same_picture(after(daemon, 0), screen((99, 49, 2, 2, RED)))
    assert_same_picture(after(daemon, 500), screen((76, 56, 8, 8, np.add(RED, BLUE) // 2)), 1)


def test_a_picture_spins_clockwise(daemon, png):
    daemon.show_stage({**STILL, "x": 20, "y": 20, "burst": 1, "image": png(noise(6, 4)),
                       "spin": 180})
    assert_same_picture(after(daemon, 500), screen((18, 17, np.rot90(noise(6, 4), -1))))


def test_rate_emitting_and_limit(daemon):
    daemon.show_stage({**STILL, "x": 10, "y": 10, "rate": 10, "direction": 0, "speed": 100})
    assert_same_picture(after(daemon, 350), squares((15, 10), (25, 10), (35, 10), (45, 10)))
    daemon.call("set", path="s/n0", emitting=False, limit=2)
    assert_same_picture(after(daemon, 200), squares((35, 10), (45, 10)))


def test_area_and_spread_bound_where_they_go(daemon):
    daemon.show_stage({**STILL, "x": 100, "y": 100, "burst": 500, "area": [40, 10]})
    ys, xs = np.nonzero(after(daemon, 0)[..., 0])
    assert np.allclose([xs.min(), xs.max(), ys.min(), ys.max()], [79, 120, 94, 105], atol=1)
    daemon.show_stage({**STILL, "x": 100, "y": 100, "burst": 500, "spread": 90, "speed": 100})
    ys, xs = np.nonzero(after(daemon, 500)[..., 0])
    assert np.allclose([xs.min(), xs.max(), ys.min(), ys.max()], [64, 135, 49, 65], atol=1)


def test_the_seed_decides_and_the_steps_do_not(daemon):
    def fountain(seed, *steps):
        daemon.show_stage({"type": "particles", "x": 60, "y": 150, "seed": seed, "limit": 60,
                           "spin": [-90, 90]})
        daemon.call("animate", path="s/n0", to={"x": 260}, ms=2000, ease="linear")
        return after(daemon, *steps)

    expected = fountain(1, 3000)
    assert expected.any()
    assert_same_picture(fountain(1, 7, 993, *[125] * 16), expected)
    assert_same_picture(fountain(1, 1, 333, 1166), fountain(1, 1500))
    assert (fountain(2, 3000) != expected).any()


@pytest.mark.parametrize("look", [{}, {"rotation": 90, "flip_x": True, "scale": 2, "size": 1}])
def test_they_stay_where_they_were_born_unless_local(daemon, look):
    daemon.show_stage({**STILL, "x": 10, "y": 10, "burst": 1, **look})
    daemon.call("set", path="s/n0", burst=1, x=90, y=30)
    daemon.call("set", path="s/n0", x=2000)
    assert_same_picture(after(daemon, 10), squares((10, 10), (90, 30)))
    daemon.call("set", path="s/n0", x=50, local=True)
    assert_same_picture(after(daemon, 10), squares((50, 30)))


def test_each_burst_of_a_batch_has_its_own_count_and_place(daemon):
    daemon.show_stage(STILL)
    daemon.call("set_many", parent="s", names=["n0"] * 3, x=[10, 50, 90], y=[10] * 3,
                burst=[1, 1, 0])
    assert_same_picture(after(daemon, 10), squares((10, 10), (50, 10)))


def test_each_burst_of_a_batch_has_its_own_aim_and_life(daemon):
    daemon.show_stage({**STILL, "x": 100, "y": 100})
    daemon.call("set_many", parent="s", names=["n0"] * 3, direction=[0, 90, 180],
                speed=[100, 200, 300], life=[1000, 1000, 50], burst=[1, 1, 1])
    assert_same_picture(after(daemon, 100), squares((110, 100), (100, 120)))


@pytest.mark.parametrize("depth", [1, 2])
def test_they_fly_into_view_in_a_group_with_effects(start_daemon, depth):
    node = {**STILL, "x": -30, "y": 10, "rate": 10, "direction": 0, "speed": 100}
    for _ in range(depth):
        node = {"type": "group", "effects": [{"type": "sepia"}],
                "children": [{"name": "inner", **node}]}
    daemon = start_daemon("--clock", "real")
    daemon.show_stage(node)
    wait_until(lambda: daemon.screenshot().any(), "a particle")


def test_showing_a_stage_again_puts_an_animated_rate_back(daemon):
    daemon.show_stage({**STILL, "x": 10, "y": 10, "life": 100,
                       "animations": [{"to": {"rate": 200}, "delay": 2000, "ms": 0}]})
    assert after(daemon, 2500).any()
    daemon.call("show", stage="s")
    assert not after(daemon, 500).any()


def test_they_fly_into_view_and_die(daemon):
    daemon.show_stage({**STILL, "x": -50, "y": 10, "burst": 1, "direction": 0, "speed": 100})
    assert_same_picture(after(daemon, 100, 600), squares((20, 10)))
    assert not after(daemon, 300).any()


def test_frames_stop_with_the_last(start_daemon):
    daemon = start_daemon("--clock", "real")
    daemon.show_stage({**STILL, "x": 50, "y": 50, "burst": 1, "life": 100})
    wait_until(lambda: not daemon.screenshot().any(), "the particle's death")

    def is_idle():
        frames = daemon.call("stats")["frames"]
        time.sleep(0.2)
        return daemon.call("stats")["frames"] == frames

    wait_until(is_idle, "frames to stop")
