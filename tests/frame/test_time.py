"""How time passes in stages that show, are hidden or are in a transition, on both clocks."""

import time

import pytest

from harness import assert_same_picture, wait_until
from nodes import RED, rect
from oracle import screen
from process import assert_rests

HOUR = 3600e3


@pytest.fixture
def real(start_daemon):
    daemon = start_daemon("--clock", "real")
    daemon.call("subscribe", events=["animation_done"])
    daemon.show_stage(rect(0, 0, 9, 9))
    return daemon


def add_mover(daemon, stage, ms=1000, **options):
    """A stage whose node's x counts the milliseconds."""
    daemon.call("add", path=stage, type="stage", children=[{"name": "n0", **rect(0, 0, 9, 9)}])
    daemon.call("animate", path=f"{stage}/n0", to={"x": ms}, ms=ms, **options)


def x(daemon, stage):
    return daemon.call("get", path=f"{stage}/n0")["x"]


@pytest.mark.parametrize("steps", [[500], [50] * 10, [399, 101]], ids=len)
def test_both_stages_hold_still_for_a_change_and_others_do_not(daemon, steps):
    for stage in "abc":
        add_mover(daemon, stage)
    daemon.call("show", stage="a")
    daemon.call("step", ms=10)
    daemon.call("show", stage="b", transition={"type": "fade", "ms": 400})
    for ms in steps:
        daemon.call("step", ms=ms)
    assert [x(daemon, stage) for stage in "abc"] == pytest.approx([110, 110, 510])
    daemon.call("step", ms=0)  # past the transition's held frame
    assert_same_picture(daemon.screenshot(), screen((110, 0, 9, 9, RED)))


def test_stage_that_never_arrives_is_let_go(daemon):
    for stage in "abc":
        add_mover(daemon, stage)
    daemon.call("show", stage="a")
    for stage in "bc":
        daemon.call("show", stage=stage, transition={"type": "fade", "ms": 400})
        daemon.call("step", ms=100)
    daemon.call("show", stage="b")
    daemon.call("step", ms=10)
    assert [x(daemon, stage) for stage in "abc"] == pytest.approx([10, 110, 110])


def test_covered_stage_moves_on(daemon):
    add_mover(daemon, "a")
    daemon.call("show", stage="a")
    daemon.call("transition", type="fade", direction="out", ms=100)
    daemon.call("step", ms=130)
    assert x(daemon, "a") == pytest.approx(30)


def test_manual_clock_draws_only_on_a_step(daemon):
    add_mover(daemon, "a")
    daemon.call("show", stage="a")
    assert_rests(daemon)


def test_real_clock_draws_an_animation_and_then_rests(real):
    real.call("animate", path="s/n0", to={"x": 50}, ms=100, delay=50)
    assert real.next_event()["params"]["path"] == "s/n0"
    assert_same_picture(real.screenshot(), screen((50, 0, 9, 9, RED)))
    assert_rests(real)


def test_frames_keep_coming_while_something_moves(real):
    real.call("animate", path="s/n0", to={"x": 50}, ms=100, delay=30, repeat=-1)
    real.call("subscribe", events=["frame"])
    assert [real.next_event()["method"] for _ in range(10)] == ["frame"] * 10
    real.call("set", path="s/n0", x=0)
    assert_rests(real)


def test_shake_draws_until_it_ends(real):
    still = real.screenshot()
    before = real.frames_drawn()
    real.call("shake", camera="s/camera", ms=HOUR)
    wait_until(lambda: real.frames_drawn() > before + 5, "the shake's frames")
    real.call("shake", camera="s/camera", ms=0)
    assert_same_picture(real.screenshot(), still)
    assert_rests(real)


def test_delay_needs_no_frames(real):
    real.screenshot()
    before = real.frames_drawn()
    real.call("animate", path="s/n0", to={"x": 50}, ms=100, delay=HOUR)
    assert_rests(real)
    assert real.frames_drawn() == before


def test_hidden_stage_moves_with_no_frames_and_its_end_is_told(real):
    add_mover(real, "long", HOUR)
    assert_rests(real)
    assert x(real, "long") >= 200
    before = real.frames_drawn()
    add_mover(real, "short", 50, delay=50)
    assert real.next_event()["params"]["path"] == "short/n0"
    assert real.frames_drawn() == before


def test_covered_stage_needs_no_frames_and_its_end_is_told(real):
    real.call("transition", type="fade", direction="out", ms=100)
    real.call("animate", path="s/n0", to={"x": 50}, ms=100, repeat=-1)
    real.call("animate", path="s/n0", to={"y": 50}, ms=100)
    assert real.next_event()["params"]["properties"] == ["y"]
    assert_rests(real)


def test_idle_time_is_not_counted(real):
    time.sleep(0.5)
    start = time.monotonic()
    real.call("animate", path="s/n0", to={"x": HOUR}, ms=HOUR)
    time.sleep(0.05)
    elapsed = x(real, "s")
    ahead = 100  # a stage on screen is at the time of its next frame
    assert 0 < elapsed <= (time.monotonic() - start) * 1000 + ahead
