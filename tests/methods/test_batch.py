"""All in one frame, or none."""

import pytest

from harness import assert_same_picture, noise, wait_until
from nodes import BLUE, GREEN, RED, rect, sprite
from oracle import screen

pytestmark = pytest.mark.reuses_daemon


def request(method, /, **params):
    return {"method": method, "params": params}


def test_steps_see_earlier_steps_and_share_one_frame(daemon, png):
    picture = noise(8, 8)
    daemon.show_stage(rect(0, 0, 9, 9))
    frames = daemon.call("stats")["frames"]
    daemon.call("batch", requests=[
        request("add", path="s/g", type="group"),
        request("add", path="s/g/a", **rect(0, 0, 5, 5, GREEN)),
        request("set", path="s/g", x=30),
        request("add", path="s/g/b", type="sprite", y=20),
        request("set", path="s/g/b", image=png(picture)),
        request("remove", path="s/n0"),
    ])
    assert_same_picture(daemon.screenshot(), screen((30, 0, 5, 5, GREEN), (30, 20, picture)))
    assert daemon.call("stats")["frames"] == frames + 1


LAST_STEPS = {
    "alpah": request("set", path="s/n1", alpah=1),
    "ghost": request("remove", path="s/ghost"),
    "s/n0": request("set", path="s/n0", x=1),
    "missing.png": request("add", path="s/late", **sprite("missing.png")),
    "juggle": request("juggle"),
    "screenshot": request("screenshot"),
    "method": {"params": {}},
}


@pytest.mark.parametrize("cause", LAST_STEPS)
def test_failure_at_the_last_step_undoes_all(daemon, cause):
    daemon.show_stage(rect(0, 0, 20, 20), rect(5, 5, 20, 20, GREEN), rect(10, 10, 20, 20, BLUE))
    paths = ("s", "s/n0", "s/n1", "s/n2", "s/camera")
    picture, objects = daemon.screenshot(), [daemon.call("get", path=path) for path in paths]

    assert cause in daemon.refused("batch", requests=[
        request("set", path="s/n1", x=100),
        request("set", path="s/n1", x=200, alpha=0.5),
        request("set", path="s/camera", y=3),
        request("remove", path="s/n0"),
        request("add", path="s/n2", type="group"),
        request("add", path="s/new", **rect(50, 50, 9, 9)),
        request("add", path="other", type="stage"),
        LAST_STEPS[cause],
    ])
    assert [daemon.call("get", path=path) for path in paths] == objects
    daemon.refused("get", path="s/new")
    daemon.refused("get", path="other")
    daemon.call("set", path="s/n0", x=0)  # draws afresh, so that a changed order would show
    assert_same_picture(daemon.screenshot(), picture)


@pytest.mark.parametrize("step", [
    request("remove", path="s"), request("add", path="s", type="stage"),
], ids=["remove", "replace"])
def test_failure_leaves_the_showing_stage_showing(daemon, step):
    daemon.show_stage(rect(0, 0, 9, 9))
    daemon.refused("batch", requests=[step, request("remove", path="ghost")])
    daemon.call("set", path="s/n0", x=5)
    assert_same_picture(daemon.screenshot(), screen((5, 0, 9, 9, RED)))


def test_failure_restores_an_owned_object_to_its_owner(daemon):
    daemon.show_stage()
    client = daemon.connect()
    client.call("add", path="s/owned", **rect(0, 0, 9, 9), owned=True)
    daemon.refused("batch", requests=[request("remove", path="s/owned")] * 2)
    assert daemon.screenshot().any()
    client.close()
    wait_until(lambda: not daemon.screenshot().any(), "the owned node to go")


def test_nothing_shows_while_a_file_is_decoding(daemon, png):
    daemon.show_stage(rect(0, 0, 9, 9))
    daemon.connect().send("batch", requests=[
        request("set", path="s/n0", x=50),
        request("add", path="s/big", **sprite(png(noise(1000, 1000)))),
    ])
    wait_until(lambda: daemon.call("get", path="s/n0")["x"] == 50, "the batch")
    assert daemon.call("get", path="s/big")["type"] == "sprite"


def test_shape_of_the_list(daemon):
    assert daemon.call("batch", requests=[]) == {}
    assert "requests" in daemon.refused("batch")
    assert "requests" in daemon.refused("batch", requests={})
    assert "requests" in daemon.refused("batch", requests=[7])
