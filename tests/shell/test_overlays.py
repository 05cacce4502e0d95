"""Overlays, and see-through pushes over a playlist."""

import json

import numpy as np
import pytest

from clips import make_clip, number_in
from harness import assert_same_picture, noise, solid
from nodes import BLUE, GREEN, RED, WHITE, html, rect, sprite

SMALL = ("--mode", "64x48")
TYPES = "fade", "crossfade", "iris", "push", "melt"


def add(daemon, path, *children, **properties):
    daemon.call("add", path=path, type="stage", **properties,
                children=[{"name": f"n{i}", **child} for i, child in enumerate(children)])


def seen(daemon, x, y, after=None):
    if after is not None:
        daemon.call("step", ms=after)
    return tuple(daemon.screenshot()[y, x])


def names(daemon):
    return daemon.call("outputs")["outputs"][0].get("overlays", [])


def test_they_lie_in_order_and_follow_their_stages(daemon, tmp_path):
    daemon.show_stage(background="#00f")
    add(daemon, "a", rect(0, 0, 20, 20, RED))
    (tmp_path / "b.json").write_text(json.dumps(
        {"children": [{"name": "box", **rect(10, 10, 20, 20, GREEN)}]}))
    assert daemon.call("overlay", stage="a", name="low") == {"name": "low"}
    daemon.call("overlay", file=tmp_path / "b.json")
    daemon.call("show", stage="s")
    assert [seen(daemon, at, at) for at in (5, 15, 40)] == [RED, GREEN, BLUE]
    add(daemon, "c", background="#fff")
    daemon.call("overlay", stage="c", name="low")
    assert names(daemon) == ["low", "b"]
    assert [seen(daemon, at, at) for at in (5, 15, 40)] == [WHITE, GREEN, WHITE]
    add(daemon, "c", rect(0, 0, 9, 9))
    assert [seen(daemon, at, at) for at in (5, 40)] == [RED, BLUE]
    daemon.call("remove", path="c")
    assert names(daemon) == ["b"]
    assert [daemon.call("overlay", name="b", remove=True)["removed"] for _ in "12"] == [True, False]
    assert seen(daemon, 15, 15) == BLUE
    assert "name" in daemon.refused("overlay", remove=True)
    for i in range(16):
        daemon.call("overlay", stage="a", name=str(i))
    assert "remove one" in daemon.refused("overlay", stage="a")


@pytest.mark.parametrize("pixel_format, rotate", [("xrgb8888", 0), ("rgb565", 90),
                                                  ("rgb332", 180), ("indexed8", 270)])
def test_it_changes_nothing_beneath_and_moves_through_transitions(start_daemon, png, pixel_format,
                                                                  rotate):
    daemon = start_daemon(*SMALL, "--format", pixel_format, "--rotate", rotate)

    def upright():
        return np.rot90(daemon.screenshot(), rotate // 90).copy()

    daemon.show_stage(sprite(png(noise(20, 10))), width=20, height=10, fit="contain", dither=True)
    alone = upright()
    add(daemon, "over", rect(0, 0, 1, 48, WHITE))
    add(daemon, "next", background="#f00")
    daemon.call("overlay", stage="over")
    for x in 3, 40, 7, 8:
        daemon.call("set", path="over/n0", x=x)
        expected = alone.copy()
        expected[:48, x] = WHITE
        assert_same_picture(upright(), expected)
    daemon.call("show", stage="next")
    for kind in TYPES:
        daemon.call("animate", path="over/n0", **{"from": {"x": 0}}, to={"x": 40}, ms=400)
        daemon.call("show", stage="next", transition={"type": kind, "ms": 400})
        for x in 15, 30:
            daemon.call("step", ms=150)
            assert set(np.nonzero((upright() == WHITE).all(axis=2))[1]) == {x}
        daemon.call("step", ms=150)
        daemon.call("step", ms=1)


def test_a_ticker_redraws_only_its_own_tiles(daemon, png):
    daemon.call("show", image=png(noise(320, 240)))
    add(daemon, "over", rect(0, 200, 9, 9))
    daemon.call("overlay", stage="over")
    daemon.call("animate", path="over/n0", to={"x": 10}, ms=100)
    for _ in range(5):
        daemon.call("step", ms=10)
    assert 0 < daemon.call("stats")["shaded"] < 320 * 240 / 20


def test_it_takes_only_the_taps_that_hit_it(daemon):
    daemon.show_stage(rect(0, 0, 160, 120), width=160, height=120)
    add(daemon, "over", rect(100, 100, 20, 20))
    daemon.call("overlay", stage="over")
    daemon.call("subscribe", events=["tap"])
    for at in 110, 50:
        daemon.call("inject", touch=[at, at], space="screen")
    assert [(event["params"]["path"], event["params"]["x"]) for event in daemon.take_events()] == [
        ("over/n0", 110), ("s/n0", 25)]


def test_videos_play_in_it_and_under_it(start_daemon, tmp_path):
    daemon = start_daemon(*SMALL, "--format", "rgb565")
    clip = make_clip(tmp_path / "a.mp4", frames=12, size=(64, 48))
    add(daemon, "dot", rect(0, 0, 2, 2))
    daemon.call("overlay", stage="dot")
    daemon.call("show", image=clip)
    daemon.call("step", ms=101)
    assert number_in(daemon.screenshot()) == 3 and seen(daemon, 1, 1) == RED
    daemon.call("overlay", image=clip)
    daemon.call("show", stage="dot", transition="iris")
    daemon.call("step", ms=201)
    assert number_in(daemon.screenshot()) == 6


def test_a_playlist_goes_on_under_a_see_through_push(daemon, png):
    add(daemon, "glass", rect(0, 0, 9, 9, WHITE), background="#00000000")
    add(daemon, "wall", background=html(GREEN))
    daemon.call("playlist", ms=1000, transition={"type": "fade", "ms": 200},
                items=[{"image": png(solid(32, 24, color))} for color in (RED, BLUE)])
    daemon.call("step", ms=500)
    daemon.call("push", stage="glass")
    assert [seen(daemon, 99, 99, 600), seen(daemon, 4, 4)] == [(0, 0, 0), WHITE]
    assert [seen(daemon, 99, 99, 400), seen(daemon, 4, 4)] == [BLUE, WHITE]
    daemon.call("push", stage="wall", ms=5000)
    assert [seen(daemon, 99, 99, ms) for ms in (4999, 499, 300)] == [GREEN, BLUE, RED]
    assert seen(daemon, 4, 4) == WHITE


@pytest.mark.parametrize("first", ["crossfade", "fade"])
@pytest.mark.parametrize("second", ["crossfade", "fade", "iris"])
def test_an_interrupted_transition_goes_on_from_what_showed(start_daemon, png, first, second):
    daemon = start_daemon(*SMALL)
    pictures = [png(noise(80, 60, seed)) for seed in range(3)]
    add(daemon, "dot", rect(0, 0, 2, 2))
    daemon.call("overlay", stage="dot")
    daemon.call("show", image=pictures[0])
    daemon.call("show", image=pictures[1], transition={"type": first, "ms": 400})
    daemon.call("step", ms=100)
    before = daemon.screenshot()
    daemon.call("show", image=pictures[2], transition=second)
    assert_same_picture(daemon.screenshot(), before, 1)


def test_it_moves_while_a_transition_holds_its_stage_elsewhere(start_daemon, tmp_path):
    (tmp_path / "two.ini").write_text("[output other]\noutput = headless\nmode = 64x48\n")
    daemon = start_daemon(*SMALL, "--config", tmp_path / "two.ini")
    add(daemon, "news", rect(0, 0, 1, 48, WHITE))
    daemon.call("overlay", stage="news")
    daemon.call("show", stage="news", output="other")
    daemon.call("animate", path="news/n0", to={"x": 40}, ms=400)
    for output in "main", "other":
        daemon.call("show", text=" ", transition={"type": "iris", "ms": 400}, output=output)
    assert seen(daemon, 15, 0, 150) == WHITE


def test_it_stays_through_a_lone_out_power_and_the_debug_overlay(start_daemon):
    daemon = start_daemon(*SMALL)
    daemon.show_stage(background="#00f")
    add(daemon, "over", rect(0, 40, 1, 8, WHITE))
    daemon.call("overlay", stage="over")
    daemon.call("animate", path="over/n0", to={"x": 60}, ms=600)
    daemon.call("transition", type="fade", direction="out", ms=50, color="#f00")
    assert [seen(daemon, 10, 47, 100), seen(daemon, 20, 47, 100)] == [WHITE, WHITE]
    daemon.call("power", state="off")
    daemon.call("step", ms=100)
    daemon.call("power", state="on")
    assert [seen(daemon, 30, 47), seen(daemon, 31, 47)] == [WHITE, RED]
    daemon.call("transition", type="fade", direction="in", ms=50)
    daemon.call("debug", overlay=True)
    daemon.call("step", ms=100)
    assert [seen(daemon, 50, 47, 100), seen(daemon, 63, 47)] == [WHITE, BLUE]


def test_pushing_a_video_again_restarts_it(start_daemon, tmp_path):
    daemon = start_daemon(*SMALL)
    daemon.show_stage(background="#00f")
    clip = make_clip(tmp_path / "a.mp4", frames=12, size=(64, 48))
    for _ in range(2):
        daemon.call("push", image=clip, loop=False)
        daemon.call("step", ms=301)
        assert number_in(daemon.screenshot()) == 9
    assert seen(daemon, 9, 9, 200) == BLUE


def test_two_outputs_can_give_one_name_to_different_files(start_daemon, tmp_path):
    (tmp_path / "two.ini").write_text("[output side]\noutput = headless\nmode = 32x24\n")
    daemon = start_daemon("--config", tmp_path / "two.ini", "--mode", "32x24")
    colors = {"main": (255, 0, 0), "side": (0, 0, 255)}
    for output, color in colors.items():
        (tmp_path / f"{output}.json").write_text(f'{{"background": "#{bytes(color).hex()}"}}')
        daemon.call("overlay", file=tmp_path / f"{output}.json", name="clock", output=output)
    for output, color in colors.items():
        assert (daemon.screenshot(output=output) == color).all()
