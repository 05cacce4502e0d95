"""Pushes in the company of transitions, and of other clients' requests."""

from pathlib import Path

from harness import wait_until
from nodes import rect
from process import stopped

CLEAR = "#00000000"


def test_a_live_pop_of_a_see_through_push_lets_the_stage_run(daemon):
    daemon.show_stage(rect(0, 0, 9, 9))
    daemon.call("add", path="glass", type="stage", background=CLEAR)
    daemon.call("push", stage="glass")
    daemon.call("animate", path="s/n0", to={"x": 200}, ms=2000)
    daemon.call("pop", transition={"type": "wipe", "ms": 1000, "live": True})
    daemon.call("step", ms=400)
    assert daemon.call("get", path="s/n0")["x"] == 40


def test_showing_a_pushed_stage_takes_away_what_lay_beneath(daemon):
    daemon.show_stage(background="#f00")
    daemon.call("add", path="glass", type="stage", background=CLEAR)
    daemon.call("push", stage="glass")
    daemon.call("show", stage="glass", transition={"type": "crossfade", "ms": 100})
    daemon.call("step", ms=99)
    assert daemon.screenshot()[0, 0, 0] < 32


def test_a_request_that_asks_the_gpu_keeps_its_turn(daemon):
    """Either connection may be the one that is read first, so each gets a turn to push."""
    other = daemon.connect()
    other.sync()
    popped, status = [], Path(f"/proc/{daemon.process.pid}/status")
    for size, pusher, popper in (512, daemon, other), (1024, other, daemon):
        daemon.call("add", path=f"s{size}", type="stage", width=size, height=size)
        # An event that is still pending would shuffle the two in sd-event's heap.
        wait_until(lambda: "State:\tS" in status.read_text(), "the daemon to sleep")
        with stopped(daemon):
            push, pop = pusher.send("push", stage=f"s{size}"), popper.send("pop")
        pusher.result(push)
        popped.append(popper.result(pop)["popped"])
        daemon.call("pop")
    assert any(popped)
