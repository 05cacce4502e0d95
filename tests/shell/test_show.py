"""Changing from one stage to another."""

import json
from pathlib import Path

import numpy as np
import pytest

from harness import assert_same_picture, noise, solid
from nodes import GREEN, RED, rect, sprite
from oracle import screen, transition

OLD, NEW = noise(320, 240, seed=1), noise(320, 240, seed=2)
FADE = {"type": "fade", "ms": 400}


@pytest.fixture
def stages(daemon, png):
    """A daemon with the stages "old", which is showing, "new" and "green"."""
    daemon.show_stage(sprite(png(NEW)), path="new")
    daemon.show_stage(path="green", background="#0f0")
    daemon.show_stage(sprite(png(OLD)), path="old")
    assert_same_picture(daemon.screenshot(), OLD)
    return daemon


def play_out(daemon):
    for _ in range(4):
        daemon.call("step", ms=1000)


def test_cut_is_the_default(stages):
    assert stages.call("show", stage="new") == {}
    assert_same_picture(stages.screenshot(), NEW)


@pytest.mark.parametrize("kind", ["fade", "iris", "wipe"])
def test_half_the_time_out_and_half_in(stages, kind):
    stages.call("show", stage="new", transition={"type": kind, "ms": 400})
    for ms, picture, direction, elapsed in (
        (50, OLD, "out", 50), (100, OLD, "out", 150), (100, NEW, "in", 50), (100, NEW, "in", 150),
    ):
        stages.call("step", ms=ms)
        assert_same_picture(stages.screenshot(), transition(picture, kind, direction, elapsed, 200))
    stages.call("step", ms=50)
    assert_same_picture(stages.screenshot(), NEW)


def test_one_long_step_passes_both_halves(stages):
    stages.call("show", stage="new", transition=FADE)
    stages.call("step", ms=5000)
    assert_same_picture(stages.screenshot(), NEW)


def test_each_half_has_its_centre(stages):
    centers = {"out_center": (30, 40), "in_center": (300, 200)}
    stages.call("show", stage="new", transition={"type": "iris", "ms": 400, **centers})
    stages.call("step", ms=100)
    assert_same_picture(stages.screenshot(), transition(OLD, "iris", "out", 100, 200, (30, 40)))
    stages.call("step", ms=200)
    assert_same_picture(stages.screenshot(), transition(NEW, "iris", "in", 100, 200, (300, 200)))


@pytest.mark.parametrize("kind", ["fade", "iris", "wipe"])
@pytest.mark.parametrize("after", [120, 280], ids=["going out", "coming in"])
def test_show_during_a_transition_wins_without_a_flash(stages, kind, after):
    stages.call("show", stage="new", transition={"type": kind, "ms": 400})
    stages.call("step", ms=after)
    before = stages.screenshot()
    stages.call("show", stage="green", transition=FADE)
    assert_same_picture(stages.screenshot(), before)
    stages.call("step", ms=16)
    assert (stages.screenshot() <= before).all()
    play_out(stages)
    assert_same_picture(stages.screenshot(), screen(background=GREEN))


@pytest.mark.parametrize("options", [{}, {"transition": FADE}], ids=["cut", "fade"])
def test_show_uncovers_without_bringing_the_old_stage_back(stages, options):
    stages.call("transition", type="iris", direction="out", ms=100)
    play_out(stages)
    stages.call("show", stage="green", **options)
    for _ in range(10):
        assert not stages.screenshot()[..., 0].any()
        stages.call("step", ms=50)
    assert_same_picture(stages.screenshot(), screen(background=GREEN))


def test_wait_answers_once_the_stage_is_fully_on_screen(stages):
    waiting = stages.send("show", stage="new", transition=FADE, wait=True)
    stages.call("step", ms=399)
    assert not stages.is_answered(waiting)
    play_out(stages)
    assert stages.result(waiting) == {}


def test_wait_for_a_cut_needs_no_step(stages):
    assert stages.call("show", stage="new", wait=True) == {}


def test_wait_ends_when_a_later_show_wins(stages):
    waiting = stages.send("show", stage="new", transition=FADE, wait=True)
    stages.call("step", ms=50)
    stages.connect().call("show", stage="green")
    assert stages.result(waiting) == {"superseded": True}


@pytest.mark.parametrize("leave", ["end_input", "close"])
def test_waiting_client_may_stop_talking(stages, leave):
    client = stages.connect()
    waiting = client.send("show", stage="new", transition=FADE, wait=True)
    client.sync()
    getattr(client, leave)()
    play_out(stages)
    assert_same_picture(stages.screenshot(), NEW)
    if leave == "end_input":
        assert client.result(waiting) == {} and client.read() is None


def test_daemon_may_stop_while_a_client_waits(stages):
    waiting = stages.send("show", stage="new", transition=FADE, wait=True)
    assert not stages.is_answered(waiting)
    assert stages.terminate() == 0


@pytest.mark.parametrize("same_connection", [True, False], ids=["same client", "another client"])
def test_later_show_overtakes_one_that_is_decoding(stages, png, same_connection):
    slow, later = png(solid(6000, 6000, RED)), stages if same_connection else stages.connect()
    first = stages.send("show", image=slow)
    if not same_connection:
        later.sync()
        assert_same_picture(later.screenshot(), OLD)
    later.call("show", stage="green")
    assert stages.result(first) == {"superseded": True}
    assert_same_picture(stages.screenshot(), screen(background=GREEN))


@pytest.mark.parametrize("bad", [
    {"stage": "ghost"}, {"stage": "new/n0"}, {"stage": "new", "transition": "swirl"}, {"wiat": 1},
], ids=["no stage", "not a stage", "bad transition", "bad key"])
def test_refused_show_overtakes_nothing(stages, png, bad):
    shows = [{"image": png(solid(2000, 1500, RED))}, bad, bad]
    stages.write("".join(
        json.dumps({"id": f"show{i}", "method": "show", "params": params}) + "\n"
        for i, params in enumerate(shows)))
    assert stages.result("show0") == {}
    assert "error" in stages.reply("show1") and "error" in stages.reply("show2")
    assert_same_picture(stages.screenshot(), screen(background=RED), tolerance=1)


@pytest.mark.parametrize("same_connection", [True, False], ids=["same client", "other clients"])
def test_shows_of_bad_files_leave_the_last_good_one(stages, png, file, tmp_path, same_connection):
    older, good = png(solid(3000, 2250, GREEN)), png(solid(3000, 2250, RED))
    cut_short = file(Path(good).read_bytes()[:-200])
    sent = []
    for image in older, good, tmp_path / "gone.png", cut_short, tmp_path / "gone too.png":
        client = stages if same_connection else stages.connect()
        sent.append((client, client.send("show", image=image)))
        if not same_connection:
            stages.sync()
            stages.sync()  # by now the show has been read, and so has its turn
    replies = [client.reply(request) for client, request in sent]
    assert replies[1]["result"] == {} and all("error" in reply for reply in replies[2:])
    assert_same_picture(stages.screenshot(), screen(background=RED), tolerance=1)


def test_requests_after_a_bad_show_still_follow_the_good_one(stages, png, tmp_path):
    slow = tmp_path / "slow.json"
    photo = sprite(png(solid(3000, 2250, RED)))
    slow.write_text(json.dumps({"children": [{"name": "n", **photo}]}))
    stages.send("show", file=slow)
    stages.send("show", image=tmp_path / "gone.png")
    moved = stages.send("set", path="slow/n", x=5)
    stages.call("push", stage="green")
    stages.result(moved)
    assert_same_picture(stages.screenshot(), screen(background=GREEN))


def test_show_of_a_stage_that_is_still_to_be_added_overtakes(stages, png):
    first = stages.send("show", image=png(solid(6000, 6000, RED)))
    stages.send("add", path="late", type="stage", background="#0f0")
    stages.call("show", stage="late")
    assert stages.result(first) == {"superseded": True}
    assert_same_picture(stages.screenshot(), screen(background=GREEN))


def test_image_of_the_screens_size_is_shown_as_it_is(stages, png):
    stages.call("show", image=png(NEW), transition=FADE)
    stages.call("step", ms=300)
    assert_same_picture(stages.screenshot(), transition(NEW, "fade", "in", 100, 200))


@pytest.mark.parametrize("size, place", [
    ((3000, 1500), (0, 40, 320, 160)), ((40, 80), (100, 0, 120, 240)),
], ids=["large", "small"])
def test_image_is_fitted_and_centred(daemon, png, size, place):
    daemon.call("show", image=png(solid(*size, RED)))
    assert_same_picture(daemon.screenshot(), screen((*place, RED)), tolerance=1)


def test_large_image_is_averaged_as_it_shrinks(daemon, png):
    checks = np.indices((960, 1280)).sum(axis=0) % 2 * 255
    daemon.call("show", image=png(np.dstack([checks] * 3)))
    assert_same_picture(daemon.screenshot(), screen(background=(128, 128, 128)), tolerance=8)


def test_bad_show_changes_nothing(stages, png):
    assert "ghost" in stages.refused("show", stage="ghost")
    assert "stage" in stages.refused("show")
    assert "stage" in stages.refused("show", stage="new/n0")
    assert "image" in stages.refused("show", stage="new", image=png(NEW))
    assert "swirl" in stages.refused("show", stage="new", transition={"type": "swirl"})
    assert "speed" in stages.refused("show", stage="new", transition={**FADE, "speed": 2})
    play_out(stages)
    assert_same_picture(stages.screenshot(), OLD)


def test_replacing_the_showing_stage_shows_the_new_one(stages):
    stages.call("add", path="old", type="stage", children=[rect(0, 0, 9, 9, name="a")])
    assert_same_picture(stages.screenshot(), screen((0, 0, 9, 9, RED)))


def test_removing_the_showing_stage_leaves_black(stages):
    stages.call("remove", path="old")
    assert_same_picture(stages.screenshot(), screen())


@pytest.mark.parametrize("removed, left", [("old", NEW), ("new", screen())], ids=["old", "new"])
def test_stage_may_go_during_the_change(stages, removed, left):
    stages.call("show", stage="new", transition=FADE)
    stages.call("step", ms=50)
    stages.call("remove", path=removed)
    play_out(stages)
    assert_same_picture(stages.screenshot(), left)
