"""Several outputs at once, their power, and pixels that are not square."""

import base64
import io
import json
import os
import subprocess

import numpy as np
import pytest
from PIL import Image

import harness
from command import Shell
from harness import assert_same_picture, noise, solid, wait_until

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def settings(folder, marquee="mode = 128x32"):
    (folder / "banner.json").write_text(json.dumps({"background": "#00f"}))
    (folder / "two.ini").write_text(
        f"[output marquee]\noutput = headless\nformat = xrgb8888\nstage = banner.json\n{marquee}\n")
    return "--config", folder / "two.ini"


@pytest.fixture(scope="module")
def two(tmp_path_factory):
    """A daemon with a 320x240 main output and a 128x32 marquee."""
    daemon = harness.Daemon(*settings(tmp_path_factory.mktemp("two")))
    daemon.first_marquee = seen(daemon, "marquee")
    for name, color in ("red", "#f00"), ("green", "#0f0"), ("blue", "#00f"):
        daemon.call("add", path=name, type="stage", background=color, width=8, height=8,
                    fit="stretch")
    yield daemon
    daemon.finish()


def seen(daemon, output):
    png = base64.b64decode(daemon.call("screenshot", output=output)["data"])
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"))


def colors(daemon):
    return tuple(tuple(seen(daemon, output)[0, 0]) for output in ("main", "marquee"))


def test_each_output_has_its_own_first_stage(two):
    assert_same_picture(two.first_marquee, solid(128, 32, BLUE))


def test_outputs_are_listed_and_found_by_name(two):
    two.call("show", stage="red")
    two.call("show", stage="green", output="Marquee")
    assert colors(two) == (RED, GREEN)
    common = {"connector": "headless", "state": "on"}
    assert two.call("outputs")["outputs"] == [
        {"output": "main", "width": 320, "height": 240, "stage": "red", **common},
        {"output": "marquee", "width": 128, "height": 32, "stage": "green", **common}]
    assert two.call("stats", output="marquee")["width"] == 128
    assert two.call("stats", output="headless")["width"] == 320
    assert '"main" (headless), "marquee"' in two.refused("show", stage="blue", output="side")
    assert "output" in two.refused("push", stage="blue", output=2)
    assert colors(two) == (RED, GREEN)


def test_a_picture_is_decoded_for_its_output_and_overtakes_no_other(two, png):
    large, small = noise(320, 240), noise(128, 32)
    other = two.connect()
    shows = [two.send("show", image=png(large)),
             two.send("show", image=png(small), output="marquee")]
    other.call("show", stage="red", output="marquee")
    assert two.result(shows[0]) == {}
    two.reply(shows[1])
    assert_same_picture(seen(two, "main"), large)
    two.call("show", image=png(small.repeat(4, axis=0).repeat(4, axis=1)), output="marquee")
    assert seen(two, "marquee").shape == small.shape
    assert np.corrcoef(seen(two, "marquee").ravel(), small.ravel())[0, 1] > 0.9


def test_a_stage_with_no_size_takes_that_of_its_output(two):
    def size(path):
        stage = two.call("get", path=path)
        return stage["width"], stage["height"]

    dot = {"name": "dot", "type": "rect", "x": 5, "y": 7, "width": 1, "height": 1, "color": "#f00"}
    expected = solid(128, 32, GREEN)
    expected[7, 5] = RED
    for _ in range(2):  # the second replaces the one that shows
        two.call("add", path="free", type="stage", background="#0f0", children=[dot])
        two.call("show", stage="free", output="marquee")
        assert_same_picture(seen(two, "marquee"), expected)
    two.call("show", stage="free")
    assert size("free") == (320, 240)
    two.call("add", path="wide", type="stage", width=320)
    two.call("show", stage="wide", output="marquee")
    assert size("wide") == (320, 32)


def test_playlists_pushes_and_events_are_kept_apart(two):
    client = two.connect()
    client.call("subscribe", events=["playlist_item", "transition_done"])
    two.call("playlist", items=[{"stage": "red"}, {"stage": "green"}], ms=100)
    two.call("playlist", items=[{"stage": "blue"}, {"stage": "red"}], ms=70, output="marquee")
    two.call("step", ms=150)
    assert colors(two) == (GREEN, BLUE)
    assert [(event["params"]["output"], event["params"]["index"])
            for event in client.take_events()] == [
        ("main", 0), ("marquee", 0), ("marquee", 1), ("main", 1), ("marquee", 0)]
    two.call("push", stage="red", output="marquee")
    assert two.call("pop") == {"popped": False}
    assert colors(two) == (GREEN, RED)
    two.call("show", stage="green")
    assert two.call("pop", output="marquee") == {"popped": True}
    assert colors(two) == (GREEN, BLUE)
    two.call("playlist", items=[], output="marquee")
    two.call("transition", type="fade", direction="out", ms=10, output="marquee")
    for _ in range(2):
        two.call("step", ms=10)
    assert colors(two) == (GREEN, (0, 0, 0))
    assert client.take_events()[-1]["params"] == {"output": "marquee", "stage": "blue"}


def test_a_see_through_push_stays_on_one_output(two):
    two.call("add", path="veil", type="stage", background="#00000000")
    two.call("show", stage="red")
    two.call("show", stage="green", output="marquee")
    two.call("push", stage="veil")
    for method in "push", "show":
        assert 'on the output "main"' in two.refused(method, stage="veil", output="marquee")
    assert colors(two) == (RED, GREEN)


def test_a_step_draws_on_each_and_moves_a_shared_stage_once(two):
    two.show_stage({"type": "rect", "width": 1, "height": 1}, width=128, height=32)
    two.call("show", stage="s", output="marquee")
    two.call("animate", path="s/n0", to={"x": 100}, ms=100)
    before = [two.call("stats", output=name)["frames"] for name in ("main", "marquee")]
    client = two.connect()
    client.call("subscribe", events=["frame"])
    client.call("step", ms=30)
    assert [(event["params"]["output"], event["params"]["frame"])
            for event in sorted(client._events, key=lambda event: event["params"]["output"])] == [
        ("main", before[0] + 1), ("marquee", before[1] + 1)]
    assert np.argwhere(seen(two, "marquee")[..., 0]).tolist() == [[0, 30]]
    client.close()


@pytest.mark.parametrize("leaves", [True, False], ids=["leaving", "arriving"])
def test_a_transition_on_one_output_freezes_no_stage_on_another(two, leaves):
    two.show_stage({"type": "rect", "width": 1, "height": 1}, width=128, height=32)
    two.call("show", stage="s", output="marquee")
    two.call("show", stage="s" if leaves else "red")
    two.call("animate", path="s/n0", to={"x": 100}, ms=100)
    two.call("show", stage="red" if leaves else "s", transition={"type": "crossfade", "ms": 80})
    for x in 30, 60, 90:
        two.call("step", ms=30)
        assert np.argwhere(seen(two, "marquee")[..., 0]).tolist() == [[0, x]]


def test_a_slow_screen_sees_the_end_of_what_a_fast_one_drew(start_daemon, tmp_path):
    daemon = start_daemon(*settings(tmp_path, "mode = 128x32@4"), "--clock", "real")
    daemon.call("subscribe", events=["animation_done"])
    daemon.show_stage({"type": "rect", "width": 1, "height": 1}, width=128, height=32)
    daemon.call("show", stage="s", output="marquee", wait=True)
    daemon.call("set", path="s/n0", x=1)
    daemon.call("animate", path="s/n0", to={"x": 100}, ms=60)
    daemon.next_event()
    assert np.argwhere(seen(daemon, "marquee")[..., 0]).tolist() == [[0, 100]]


def test_power_is_switched_and_announced_for_one_output(two, tmp_path):
    shell, client = Shell(two.socket_path, tmp_path), two.connect()
    client.call("subscribe", events=["output_changed"])
    for state in "off", "on":
        shell("power", state, "output=marquee")
        changed = client.next_event()["params"]
        assert (changed["output"], changed["state"]) == ("marquee", state)
        assert two.call("power", output="marquee") == {"state": state}
        assert two.call("power") == {"state": "on"}
        two.call("step", ms=0)


def test_waiting_commands_and_the_hook_reach_their_own_outputs(two, tmp_path):
    picture = noise(128, 32)
    harness.write_png(tmp_path / "nes.png", picture)
    two.call("show", stage="red")
    link = two.socket_path.with_name("later")
    env = {**os.environ, "SCANSTAGE_SOCKET": str(link), "XDG_RUNTIME_DIR": str(tmp_path),
           "SCANSTAGE": str(harness.BUILD / "scanstage"), "MARQUEE_DIR": str(tmp_path),
           "MARQUEE_OUTPUT": "marquee"}
    subprocess.run([env["SCANSTAGE"], "--no-wait", "show", "green"], env=env, check=True)
    subprocess.run([harness.SOURCE / "data/examples/marquee/hook", "nes", "input"], env=env,
                   check=True)
    assert len(list(tmp_path.glob("*.shows"))) == 2
    link.symlink_to(two.socket_path)
    wait_until(lambda: (seen(two, "marquee") == picture).all(), "the marquee")
    assert colors(two)[0] == GREEN


def bounds(picture):
    """Left, top, width and height of what is not black."""
    rows, columns = np.nonzero(picture.any(axis=2))
    return columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1


@pytest.mark.parametrize("rotate", [0, 90])
def test_a_square_stays_square_on_wide_modes(start_daemon, png, rotate):
    daemon = start_daemon("--mode", "720x240", "--aspect", "4:3", "--rotate", rotate)
    (output,) = daemon.call("outputs")["outputs"]
    assert (output["width"], output["height"]) == ((240, 320) if rotate else (320, 240))
    whole, square = (0, 0, 720, 240), (90, 0, 540, 240)
    for fit, expected in dict(integer=(135, 20, 450, 200), contain=square, cover=whole,
                              stretch=whole).items():
        daemon.show_stage(width=100, height=100, background="#fff", fit=fit)
        assert bounds(daemon.screenshot()) == expected, fit
        for smooth in False, True:
            daemon.call("show", image=png(solid(100, 100, RED)), fit=fit, smooth=smooth)
            assert np.allclose(bounds(daemon.screenshot()), expected, atol=2), (fit, smooth)

    daemon.show_stage(width=100, height=100, background="#fff")
    daemon.call("transition", type="iris", direction="out", ms=1000, center=[40, 30])
    daemon.call("step", ms=995)
    left, top, width, height = bounds(daemon.screenshot())
    middle = (135 + 70 * 4.5, 20 + 40 * 2) if rotate else (135 + 40 * 4.5, 20 + 30 * 2)
    assert np.allclose((left + width / 2, top + height / 2), middle, atol=1)

    daemon.show_stage(width=100, height=100, background="#fff")
    daemon.call("transition", type="iris", direction="out", ms=1000)
    daemon.call("step", ms=900)
    _, _, width, height = bounds(daemon.screenshot())
    assert 100 < height < 200 and width / 2.25 == pytest.approx(height, abs=2)


def test_a_shared_stage_is_resized_on_every_output_as_it_comes_and_goes(start_daemon, tmp_path):
    daemon = start_daemon(*settings(tmp_path))
    daemon.call("add", path="other", type="stage")
    daemon.call("add", path="s", type="stage", background="#f00")
    daemon.call("show", stage="s", output="marquee")
    assert tuple(seen(daemon, "marquee")[0, 0]) == RED
    daemon.call("show", stage="s")
    assert tuple(seen(daemon, "marquee")[0, 0]) == (0, 0, 0)  # a border beside 320x240
    daemon.call("show", stage="other")
    assert tuple(seen(daemon, "marquee")[0, 0]) == RED


def test_a_see_through_file_lies_on_each_outputs_own_stage(start_daemon, tmp_path):
    daemon = start_daemon(*settings(tmp_path))
    daemon.show_stage(background="#f00")
    (tmp_path / "glass.json").write_text(json.dumps({"background": "#00000000"}))
    for output in "main", "marquee":
        daemon.call("push", file=tmp_path / "glass.json", output=output)
    assert colors(daemon) == (RED, BLUE)
