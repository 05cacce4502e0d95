"""When frames are drawn, and what clients hear of it."""

import time

import pytest

from harness import assert_same_picture
from nodes import GREEN, RED, rect
from oracle import screen


def names(connection):
    return [event["method"] for event in connection.take_events()]


def test_stats_has_its_counts_and_the_renderer(daemon):
    daemon.show_stage(rect(0, 0, 9, 9))
    stats = daemon.call("stats")
    assert (stats["drawn"], stats["culled"], stats["dropped"]) == (1, 0, 0)
    assert stats["frames"] >= 1 and stats["draw_calls"] >= 1 and stats["target_switches"] <= 2
    assert stats["renderer"] and stats["renderer"] in daemon.log()


def test_step_shows_one_frame(daemon):
    before = daemon.frames_drawn()
    for ms in (16, 0, 16.5, 100000):
        assert daemon.call("step", ms=ms) == {}
    assert daemon.frames_drawn() == before + 4


def test_step_goes_only_forwards_and_only_on_the_manual_clock(daemon, start_daemon):
    assert "ms" in daemon.refused("step", ms=-1)
    assert "manual" in start_daemon("--clock", "real").refused("step", ms=16)


@pytest.mark.parametrize("clock", ["manual", "real"])
def test_no_frames_while_nothing_changes(start_daemon, clock):
    daemon = start_daemon("--clock", clock)
    daemon.show_stage(rect(0, 0, 9, 9))
    daemon.screenshot()
    before = daemon.frames_drawn()
    daemon.call("get", path="s/n0")
    daemon.refused("set", path="s/n0", x="far")
    daemon.call("add", path="hidden", type="stage", background="#fff")
    daemon.screenshot()
    time.sleep(0.2)
    assert daemon.frames_drawn() == before

    daemon.call("set", path="s/n0", x=1)
    assert_same_picture(daemon.screenshot(), screen((1, 0, 9, 9, RED)))
    assert daemon.frames_drawn() == before + 1


def test_real_clock_plays_a_transition_and_then_rests(start_daemon):
    daemon = start_daemon("--clock", "real")
    daemon.call("subscribe", events=["transition_done"])
    daemon.call("add", path="s", type="stage", background="#0f0")
    daemon.call("show", stage="s", transition={"type": "iris", "ms": 200}, wait=True)
    assert_same_picture(daemon.screenshot(), screen(background=GREEN))
    assert daemon.next_event()["method"] == "transition_done"
    before = daemon.frames_drawn()
    time.sleep(0.2)
    assert daemon.frames_drawn() == before


def test_events_go_only_to_those_who_asked(daemon):
    daemon.frames_drawn()
    listener, other = daemon.connect(), daemon.connect()
    assert listener.call("subscribe", events=["frame"]) == {}
    other.call("subscribe", events=["transition_done"])
    daemon.call("step", ms=16)
    daemon.call("step", ms=16)
    events = listener.take_events()
    assert [event["method"] for event in events] == ["frame", "frame"]
    assert all(event["jsonrpc"] == "2.0" and "id" not in event for event in events)
    assert names(other) == names(daemon) == []


def test_listener_may_leave(daemon):
    listener = daemon.connect()
    listener.call("subscribe", events=["frame"])
    listener.close()
    before = daemon.frames_drawn()
    daemon.call("step", ms=16)
    assert daemon.frames_drawn() == before + 1


def test_unknown_event_subscribes_to_nothing(daemon):
    assert "thunder" in daemon.refused("subscribe", events=["frame", "thunder"])
    daemon.call("step", ms=16)
    assert names(daemon) == []


@pytest.mark.parametrize("method, params", [
    ("transition", {"type": "fade", "direction": "out", "ms": 100}),
    ("show", {"stage": "s", "transition": {"type": "wipe", "ms": 100}}),
], ids=["transition", "show"])
def test_transition_done_comes_once(daemon, method, params):
    daemon.show_stage()
    daemon.sync()
    daemon.call("subscribe", events=["transition_done"])
    daemon.call(method, **params)
    for _ in range(9):
        daemon.call("step", ms=10)
    assert names(daemon) == []
    for _ in range(9):
        daemon.call("step", ms=10)
    assert names(daemon) == ["transition_done"]


def test_hold_frames_put_off_the_end(daemon):
    def steps_to_end(**options):
        daemon.call("transition", type="fade", direction="in", ms=10, **options)
        for steps in range(1, 20):
            daemon.call("step", ms=10)
            if names(daemon):
                return steps
        pytest.fail("the transition did not end")

    daemon.call("subscribe", events=["transition_done"])
    assert steps_to_end(hold_frames=5) == steps_to_end() + 4


def test_each_instant_transition_is_announced_with_its_own_stage(daemon):
    for name in "abc":
        daemon.call("add", path=name, type="stage")
    daemon.call("subscribe", events=["transition_done"])
    for name in "ab":
        daemon.send("show", stage=name, transition={"type": "fade", "ms": 0})
    daemon.call("show", stage="c", wait=True)
    assert [event["params"]["stage"] for event in daemon.take_events()] == ["a", "b"]


def test_sub_steps_do_not_make_a_stage_change_late(daemon):
    daemon.call("add", path="s", type="stage")
    wipe = {"type": "wipe", "ms": 400, "sub_step_ms": 150}
    shown = daemon.send("show", stage="s", transition=wipe, wait=True)
    for _ in range(8):
        assert not daemon.is_answered(shown)
        daemon.call("step", ms=50)
    assert daemon.is_answered(shown)
