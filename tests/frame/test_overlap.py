"""Frames that take longer than a refresh are drawn while the one before is still in flight."""

import numpy as np
import pytest

from harness import assert_same_picture, preloading, wait_until
from nodes import GREEN, RED, rect
from oracle import screen
from process import assert_rests

PERIOD = 50


@pytest.fixture
def late(start_daemon, tmp_path):
    """Its frames take a tenth longer than a refresh, and they overlap by now."""
    daemon = start_daemon("--clock", "real", "--mode", "320x240@20", env={
        **preloading("slow_frames.c", tmp_path), "FRAME_US": str(PERIOD * 1100)})
    daemon.show_stage(rect(0, 0, 9, 9))
    daemon.call("animate", path="s/n0", to={"x": 300}, ms=1000, repeat=-1)
    daemon.call("subscribe", events=["frame", "transition_done"])
    times = []

    def overlaps():
        """One after another, no two could be a single refresh apart."""
        times.append(daemon.next_event()["params"]["time"])
        return (np.diff(times).round() == PERIOD).sum() >= 3

    wait_until(overlaps, "frames in consecutive refreshes")
    return daemon


def test_a_change_is_on_screen_when_it_is_answered_for(late):
    for color in ("#0f0", "#f00") * 3:
        late.call("set", path="s", background=color)
        assert tuple(late.screenshot()[100, 100]) == (GREEN if color == "#0f0" else RED)
    numbers = [event["params"]["frame"] for event in late.take_events()]
    assert (np.diff(numbers) == 1).all()


def test_a_transition_and_a_rest_follow_on(late):
    late.call("add", path="next", type="stage", width=160, height=120,
              children=[{"name": "n0", **rect(5, 5, 9, 9)}])
    late.call("show", stage="next", transition={"type": "crossfade", "ms": 200}, wait=True)
    assert_same_picture(late.screenshot(), screen((10, 10, 18, 18, RED)))
    assert_rests(late)
    assert [event["method"] for event in late.take_events()].count("transition_done") == 1


def test_switching_off_drops_both_frames_and_wakes_those_who_wait(late):
    shown = late.send("show", stage="s", wait=True)
    late.call("power", state="off")
    assert late.result(shown) == {}
    late.call("set", path="s/n0", x=7)
    late.call("power", state="on")
    assert_same_picture(late.screenshot(), screen((7, 0, 9, 9, RED)))


def test_slow_frames_on_two_outputs_leave_time_for_clients(start_daemon, tmp_path):
    (tmp_path / "two.ini").write_text("[output top]\nmode = 320x240\n")
    daemon = start_daemon("--clock", "real", "--config", tmp_path / "two.ini", env={
        **preloading("slow_frames.c", tmp_path), "FRAME_US": "20000"})
    daemon.show_stage(rect(0, 0, 9, 9))
    daemon.call("show", stage="s", output="top")
    daemon.call("animate", path="s/n0", to={"x": 300}, ms=1000, repeat=-1)
    wait_until(lambda: daemon.call("stats", output="top")["frames"] > 30, "answers between frames")
    assert daemon.call("stats")["dropped"] > 0
