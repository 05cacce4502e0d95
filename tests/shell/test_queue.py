"""Pushes that wait their turn."""

import json
import os

import pytest

from harness import assert_same_picture, noise, solid, write_png
from nodes import rect
from process import stopped
from texts import draw, pixel

EVENTS = ["push_started", "push_done", "push_expired", "push_dropped"]
RED, GREEN, BLUE = [255, 0, 0], [0, 255, 0], [0, 0, 255]


@pytest.fixture(scope="module")
def shared(shared_daemon):
    shared_daemon.call("subscribe", events=EVENTS)
    return shared_daemon


@pytest.fixture
def daemon(shared):
    for name in "abcd":
        shared.call("add", path=name, type="stage")
    shared.show_stage(background="#fff")
    shared.take_events()
    return shared


@pytest.fixture
def picture(tmp_path):
    def save(color):
        write_png(tmp_path / f"{color}.png", solid(4, 3, color))
        return str(tmp_path / f"{color}.png")
    return save


def queue(daemon, stage=None, ms=100, **more):
    return daemon.call("push", queue=True, ms=ms, **({"stage": stage} if stage else {}), **more)


def news(daemon):
    return [f"{event['method'][5:]} {event['params'].get('stage')}"
            for event in daemon.take_events()]


def showing(daemon, ms=0):
    daemon.call("step", ms=ms)
    return daemon.call("outputs")["outputs"][0]["stage"]


def color(daemon):
    return daemon.screenshot()[120, 160].tolist()


def test_by_priority_and_then_by_arrival(daemon):
    replies = [queue(daemon, name, priority=priority)
               for name, priority in zip("abbcd", (0, 0, 0, 2, -1))]
    assert [reply["queued"] for reply in replies] == [0, 1, 2, 3, 4]
    assert daemon.call("outputs")["outputs"][0]["queued"] == 4
    assert [showing(daemon, ms) for ms in (99, 1, 100, 100, 100, 100)] == list("acbbds")
    events = [(event["method"], event["params"]["id"]) for event in daemon.take_events()]
    assert events == [(name, replies[i]["id"]) for i in (0, 3, 1, 2, 4) for name in EVENTS[:2]]


def test_expiry_is_only_of_waiting(daemon):
    queue(daemon, "a", expire=0)
    queue(daemon, "b", expire=50)
    queue(daemon, "c", expire_ms=101)
    assert showing(daemon, 50) == "a"
    assert news(daemon) == ["started a", "expired b"]
    assert showing(daemon, 149) == "c"


def test_among_other_pushes(daemon):
    daemon.call("push", stage="a")
    queue(daemon, "b")
    queue(daemon, "c", ms=None)
    assert showing(daemon, 500) == "a"
    daemon.call("pop")
    daemon.call("push", stage="d", ms=50)
    assert [showing(daemon, ms) for ms in (49, 100, 1, 9000)] == list("dbcc")
    queue(daemon, "a")
    daemon.call("push", stage="d")
    daemon.call("pop", all=True)
    assert showing(daemon) == "s"
    assert news(daemon)[-2:] == ["dropped a", "done c"]


@pytest.mark.parametrize("method, params", [
    ("show", {"stage": "s"}), ("playlist", {"items": [{"stage": "s"}]}), ("reset", {})])
def test_what_empties_it(daemon, method, params):
    queue(daemon, "a")
    queue(daemon, "b")
    daemon.call(method, **params)
    daemon.call("step", ms=200)
    assert news(daemon) == ["started a", "done a", "dropped b"]


def test_stages_that_are_removed(daemon):
    for name in "abc":
        queue(daemon, name)
    daemon.call("remove", path="b")
    daemon.call("remove", path="a")
    assert showing(daemon) == "c"
    assert news(daemon) == ["started a", "done a", "dropped b", "started c"]


def test_mistakes_are_refused_at_once(daemon, tmp_path):
    queue(daemon, "a")
    (tmp_path / "bad.png").write_text("no picture")
    (tmp_path / "bad.json").write_text('{"children": [{"name": "n", "type": "nothing"}]}')
    for words, params in (("bad.png", {"image": str(tmp_path / "bad.png")}),
                          ("nothing", {"file": str(tmp_path / "bad.json")}),
                          ("gone", {"stage": "gone"}),
                          ("cannot name", {"stage": "b", "vars": {"1": 1}}),
                          ('"expire"?', {"stage": "b", "expires": 1})):
        assert words in daemon.refused("push", queue=True, **params)
    assert "queue=true" in daemon.refused("push", stage="b", priority=1)
    assert showing(daemon, 100) == "s"


def test_the_limit(daemon):
    for _ in range(1025):
        daemon.send("push", stage="a", queue=True)
    assert "1024" in daemon.refused("push", stage="a", queue=True)


def test_pictures_follow_with_no_gap(daemon, picture):
    gone = picture([9, 9, 9])
    for path in picture(RED), picture(GREEN), gone, picture(BLUE):
        queue(daemon, image=path)
    os.unlink(gone)
    assert color(daemon) == RED
    daemon.call("pop")
    assert color(daemon) == GREEN
    daemon.call("step", ms=100)
    assert color(daemon) == BLUE


def test_a_slow_picture_keeps_its_place(daemon, tmp_path):
    """Either connection may be read first, so this goes on until the picture's has been."""
    slow, quick = daemon.connect(), daemon.connect()
    for seed in range(50):
        write_png(tmp_path / f"{seed}.png", noise(320, 240, seed))
        quick.sync(), slow.sync()
        with stopped(daemon):
            sent = [slow.send("push", image=str(tmp_path / f"{seed}.png"), queue=True),
                    quick.send("push", stage="a", queue=True)]
        slow.result(sent[0]), quick.result(sent[1])
        if showing(daemon) is None:
            break
        daemon.call("pop", all=True)
        slow, quick = quick, slow
    daemon.call("pop")
    assert showing(daemon) == "a"


def test_an_award_from_the_shell_has_its_own_text_and_starts_anew(daemon, shell, tmp_path):
    expected = [draw(daemon, pixel(words)) for words in ("2,000 007", "5,000 a.png")]
    (tmp_path / "a.png").touch()
    (tmp_path / "award.json").write_text(json.dumps({
        "children": [{"name": "t", **pixel("{award:,} {image}")},
                     {"name": "r", **rect(0, 0, 0, 0)}],
        "animations": [{"path": "r", "to": {"x": 100}, "ms": 100}]}))
    for award, image in (2000, "007"), (5000, "a.png"):
        shell("push", "award.json", "queue=true", "priority=2", "ms=100", f"vars.award={award}",
              f"vars.image={image}")
        daemon.call("step", ms=10)
    assert daemon.call("get", path="award/r")["x"] == 20
    assert_same_picture(daemon.screenshot(), expected[0])
    daemon.call("step", ms=85)
    assert daemon.call("get", path="award/r")["x"] == 5
    assert_same_picture(daemon.screenshot(), expected[1])


@pytest.mark.parametrize("kind", ["crossfade", "fade", "wipe"])
def test_an_award_keeps_its_text_while_it_leaves(daemon, kind):
    expected = [draw(daemon, pixel(words)) for words in ("111", "888")]
    daemon.call("add", path="a", type="stage", children=[{"name": "t", **pixel("{award}")}])
    queue(daemon, "a", vars={"award": 111})
    queue(daemon, "a", vars={"award": 888}, transition={"type": kind, "ms": 50})
    for ms, picture in zip((100, 60), expected):
        daemon.call("step", ms=ms)
        assert_same_picture(daemon.screenshot(), picture)


def test_each_output_has_its_own_on_the_real_clock_even_when_off(start_daemon, tmp_path, picture):
    (tmp_path / "two.ini").write_text("[output dmd]\noutput = headless\nmode = 128x32\n")
    daemon = start_daemon("--clock", "real", "--mode", "32x24", "--config", tmp_path / "two.ini")
    daemon.call("subscribe", events=["push_done"])
    daemon.call("power", state="off", output="dmd")
    queue(daemon, text="stays", ms=None)
    queue(daemon, text="waits")
    ids = [queue(daemon, image=picture(rgb), ms=20, output="dmd")["id"]
           for rgb in (RED, GREEN, BLUE)]
    done = [daemon.next_event()["params"] for _ in ids]
    assert [(push["output"], push["id"]) for push in done] == [("dmd", id) for id in ids]
    assert [output.get("queued") for output in daemon.call("outputs")["outputs"]] == [1, None]


def test_the_daemon_stops_cleanly_while_a_push_waits_behind_an_owned_one(start_daemon):
    daemon = start_daemon()
    daemon.call("add", path="owned", type="stage", owned=True)
    daemon.call("push", stage="owned")
    daemon.call("push", text="next", queue=True)
    assert daemon.terminate() == 0


def test_a_pop_keeps_its_transition_while_the_next_gets_ready(start_daemon):
    """Without the overlay, the GPU must be asked again whether the next one's canvas fits."""
    daemon = start_daemon()
    small = {"type": "stage", "width": 16, "height": 12}
    daemon.call("add", path="first", background="#f00", **small)
    daemon.call("add", path="next", type="stage", background="#00f")
    daemon.call("add", path="bar", background="#00000000", fit="stretch",
                children=[{"name": "bar", **rect(5, 0, 7, 1, (255, 255, 255))}], **small)
    daemon.call("overlay", stage="bar")
    queue(daemon, "first", ms=1000)
    daemon.screenshot()
    queue(daemon, "next", ms=1000)
    daemon.call("overlay", name="bar", remove=True)
    daemon.screenshot()
    daemon.call("pop", transition={"type": "push", "ms": 200})
    daemon.call("step", ms=100)
    row = daemon.screenshot()[120].tolist()
    assert (row[0], row[-1]) == (RED, BLUE)
