"""What the daemon does not do: allocate in a frame, or wake up for a still scene."""

import contextlib
import re
import time
from pathlib import Path

import numpy as np
import pytest

from harness import BUILD, SOURCE, preloading, wait_until
from nodes import sprite

COIN = str(SOURCE / "data/art/coin.png")
UNDER_ASAN = b"__asan_init" in (BUILD / "scanstaged").read_bytes()
ENABLED, OURS, DRIVERS = range(3)


@pytest.fixture(scope="module")
def counter_library(tmp_path_factory):
    return preloading("allocation_counter.c", tmp_path_factory.mktemp("counter"),
                      *["-DUNDER_ASAN"] * UNDER_ASAN)


@pytest.fixture
def counts(tmp_path):
    return np.memmap(tmp_path / "counts", np.uint32, "w+", shape=3)


@pytest.fixture
def start_counted(start_daemon, counter_library, counts):
    return lambda *flags: start_daemon("--clock", "real", *flags, env={
        **counter_library, "ALLOCATION_COUNTS": str(counts.filename)})


@contextlib.contextmanager
def counting(counts):
    counts[ENABLED] = 1
    yield
    counts[ENABLED] = 0


def run_frames(daemon, number, watch=contextlib.nullcontext):
    """Asking allocates, so `watch` covers only the time between the questions."""
    end = daemon.frames_drawn() + number

    def has_run():
        with watch():
            time.sleep(0.2)
        return daemon.frames_drawn() >= end

    wait_until(has_run, f"{number} frames")


def assert_frames_allocate_nothing(daemon, counts, number, what):
    run_frames(daemon, 3)
    buffers = daemon.call("stats")["buffers"]
    run_frames(daemon, number, lambda: counting(counts))
    if daemon.call("stats")["buffers"] > buffers:
        # Not steady: on a busy machine, the first late frames bring a third buffer.
        counts[OURS] = 0
        run_frames(daemon, number, lambda: counting(counts))
    assert counts[OURS] == 0, f"{what} allocates:\n{daemon.log()}"


def swing(daemon, path, **to):
    daemon.call("animate", path=path, to=to, ms=130, yoyo=True, repeat=-1, ease="sine_in_out")


def add_busy_stage(daemon, path):
    daemon.call("add", path=path, type="stage", camera_class="3d", children=[
        {"name": "coin", **sprite(COIN, 100, 100, z=20, billboard="full")},
        {"name": "wavy", **sprite(COIN, 140, 100, effects=[{"type": "wave"}, {"type": "shine"}])},
        {"name": "group", "type": "group", "effects": [{"type": "tint_pulse"}],
         "children": [{"name": "coin", **sprite(COIN, 180, 100)}]},
        {"name": "spin", **sprite(COIN, 60, 100, grid=8, animation="all", slice=2, width=30)},
        {"name": "sparks", "type": "particles", "x": 160, "y": 150, "rate": 1e5, "limit": 20},
        {"name": "lamp", "type": "light", "x": 160, "y": 120, "radius": 90},
    ], ambient="#446")
    swing(daemon, f"{path}/coin", x=120, rotation=40, tint="#f80")
    swing(daemon, f"{path}/lamp", x=130)
    swing(daemon, f"{path}/camera", yaw=5)


def test_the_counter_sees_a_request(start_counted, counts):
    daemon = start_counted()
    daemon.sync()
    with counting(counts):
        daemon.sync()
    assert counts[OURS] > 0


@pytest.mark.parametrize("pixel_format", ["rgb565", "rgb332"])
def test_a_steady_frame_allocates_nothing(start_counted, counts, pixel_format):
    daemon = start_counted("--format", pixel_format)
    add_busy_stage(daemon, "s")
    daemon.call("show", stage="s")
    run_frames(daemon, 20)
    assert_frames_allocate_nothing(daemon, counts, 40, "a frame")
    assert daemon.call("stats")["drawn"] == 6
    assert counts[DRIVERS] > 0, "no frame was watched"


def test_the_overlay_allocates_nothing(start_counted, counts):
    daemon = start_counted()
    add_busy_stage(daemon, "s")
    daemon.call("show", stage="s")
    daemon.call("debug", overlay=True)
    run_frames(daemon, 20)
    assert_frames_allocate_nothing(daemon, counts, 20, "a frame with the overlay")


@pytest.mark.parametrize("pixel_format", ["rgb565", "rgb332"])
def test_a_transition_frame_allocates_nothing(start_counted, counts, pixel_format):
    daemon = start_counted("--format", pixel_format)
    add_busy_stage(daemon, "old")
    add_busy_stage(daemon, "new")
    fields = daemon.call("describe")["methods"]["show"]["params"]["transition"]["fields"]
    extras = {"mask": {"mask": COIN}}
    transitions = [{"type": kind, **extras.get(kind, {})} for kind in fields["type"]["choices"]]
    for transition in transitions + [{"type": "iris", "live": True}]:
        daemon.call("show", stage="old")
        run_frames(daemon, 2)
        daemon.call("show", stage="new", transition={**transition, "ms": 600_000})
        assert_frames_allocate_nothing(daemon, counts, 8, transition)


def context_switches(daemon):
    threads = Path(f"/proc/{daemon.process.pid}/task").iterdir()
    statuses = "".join((thread / "status").read_text() for thread in threads)
    return sum(int(count) for count in re.findall(r"ctxt_switches:\s*(\d+)", statuses))


def wake_ups(daemon, seconds):
    before = context_switches(daemon)
    time.sleep(seconds)
    return context_switches(daemon) - before


def assert_sleeps(daemon):
    daemon.screenshot()
    before = daemon.frames_drawn()
    wait_until(lambda: wake_ups(daemon, 0.3) == 0, "the daemon to settle")
    assert wake_ups(daemon, 1.5) == 0
    assert daemon.frames_drawn() == before


@pytest.fixture
def still(start_daemon):
    daemon = start_daemon("--clock", "real")
    daemon.show_stage(sprite(COIN, 100, 100, effects=[{"type": "outline"}]))
    return daemon


def test_a_moving_scene_wakes_the_daemon(still):
    swing(still, "s/n0", x=120)
    wait_until(lambda: wake_ups(still, 0.3) > 5, "wake-ups")


def test_a_still_scene_wakes_nothing(still):
    assert_sleeps(still)


def test_a_watched_file_under_the_overlay_wakes_nothing(still, tmp_path):
    (tmp_path / "s.json").write_text("{}")
    still.call("load", file=tmp_path / "s.json")
    still.call("debug", overlay=True)
    assert_sleeps(still)


def test_nothing_wakes_once_a_transition_and_an_animation_have_ended(still):
    still.call("subscribe", events=["animation_done"])
    still.call("add", path="next", type="stage", children=[{"name": "coin", **sprite(COIN, 0, 0)}])
    still.call("show", stage="next", transition={"type": "fade", "ms": 100}, wait=True)
    still.call("animate", path="next/coin", to={"x": 50}, ms=100)
    assert still.next_event()["method"] == "animation_done"
    assert_sleeps(still)


def test_endless_motion_on_a_hidden_stage_wakes_nothing(still):
    add_busy_stage(still, "hidden")
    still.call("show", stage="hidden")
    run_frames(still, 3)
    still.call("show", stage="s", wait=True)
    assert_sleeps(still)


def test_moving_text_is_not_laid_out_again(start_counted, counts):
    daemon = start_counted()
    daemon.call("vars", score=1200)
    daemon.show_stage({"type": "text", "text": "点 {score:,}", "width": 50, "shrink": True})
    swing(daemon, "s/n0", x=100, color="#f80")
    assert_frames_allocate_nothing(daemon, counts, 10, "a text")
    assert counts[DRIVERS] > 0, "no frame was watched"
