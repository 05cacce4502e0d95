"""Frames go on during a long request, and show none of it until all of it is kept."""

import pytest

import tiled
from harness import assert_same_picture
from limits import call, many
from nodes import rect

FILLER = [call("add", path=f"hidden/g{i}", type="group", children=many(1000, type="rect"))
          for i in range(40)]


@pytest.fixture
def moving(start_daemon, tmp_path):
    """Something moves out of view, so that the loop turns but the picture stays the same."""
    daemon = start_daemon("--clock", "real")
    level = tiled.save(tmp_path / "map.tmj", tiled.level(tiled.layer([[1, 0]]), infinite=False))
    daemon.call("add", path="hidden", type="stage")
    daemon.call("vars", word="old")
    daemon.show_stage(rect(-90, 0, 9, 9), rect(50, 50, 9, 9), rect(70, 70, 9, 9),
                      tiled.tilemap(level), {"type": "text", "text": "{word}", "y": 100})
    daemon.call("animate", path="s/n0", to={"x": -20}, ms=500, repeat=-1)
    return daemon


CHANGES = [call("set", path="s/n1", x=60), call("remove", path="s/n2"),
           call("add", path="s/new", **rect(90, 90, 9, 9)), call("vars", word="new"),
           call("set_tile", path="s/n3", layer="ground", x=1, y=0, gid=2)]


def test_no_frame_shows_a_long_request_that_fails(moving):
    before = moving.screenshot()
    frames = moving.frames_drawn()
    requests = [*CHANGES, *FILLER, call("remove", path="none")]
    assert "none" in moving.refused("batch", requests=requests)
    assert_same_picture(moving.screenshot(), before)
    assert moving.frames_drawn() == frames


def test_a_long_request_comes_in_one_frame(moving):
    moving.screenshot()
    frames = moving.frames_drawn()
    moving.call("batch", requests=[*CHANGES[:2], *FILLER, *CHANGES[2:]])
    moving.screenshot()
    assert moving.frames_drawn() == frames + 1
    assert moving.call("get", path="s/n1")["x"] == 60
    assert moving.call("tile", path="s/n3", layer="ground", x=1, y=0)["gid"] == 2
    assert moving.call("vars") == {"word": "new"}


def test_a_long_reply_keeps_its_place(daemon):
    daemon.call("add", path="hidden", type="stage", children=many(5000, type="rect"))
    first, second = daemon.send("get", path="hidden"), daemon.send("vars")
    replies = [daemon.read(), daemon.read()]
    assert [reply["id"] for reply in replies] == [first, second]
    assert [child["name"] for child in replies[0]["result"]["children"]][-5000:] == [
        f"n{i}" for i in range(5000)]
