"""The transitions that go from one picture to another in one sweep, and the options of all."""

import re
from pathlib import Path

import numpy as np
import pytest

from harness import SOURCE, assert_same_picture, solid, wait_until
from nodes import BLACK, BLUE, RED, WHITE, rect
from oracle import enlarge, screen, transition
from two_stages import ALL_FORMATS, HEIGHT, KINDS, SWEEPS, WIDTH, TwoStages

RAMP = np.dstack([np.tile(np.arange(WIDTH) * 255 // (WIDTH - 1), (HEIGHT, 1))] * 3)


@pytest.fixture
def start_stages(start_daemon, png):
    return lambda *arguments, **options: TwoStages(start_daemon, png, *arguments, **options)


@pytest.fixture
def stages(start_stages):
    return start_stages("xrgb8888")


def same(one, other):
    return (one == other).all(axis=2)


@pytest.mark.parametrize("pixel_format", ALL_FORMATS)
def test_every_type_starts_on_the_old_picture_and_ends_on_the_new(start_stages, pixel_format):
    stages = start_stages(pixel_format)
    middles = set()
    for kind in KINDS:
        first, middle, last = stages.frames(kind, 0, 400, 1000)
        assert_same_picture(first, stages.old)
        assert_same_picture(last, stages.new)
        assert_same_picture(stages.step(16), stages.new)
        middles.add(middle.tobytes())
    assert len(middles | {stages.old.tobytes(), stages.new.tobytes()}) == len(KINDS) + 2


@pytest.mark.parametrize("pixel_format", ALL_FORMATS)
def test_every_type_runs_alone_against_the_cover_colour(start_stages, pixel_format):
    stages = start_stages(pixel_format)
    cover = solid(WIDTH, HEIGHT, BLUE)
    for kind in KINDS:
        for direction, start, end in (("out", stages.old, cover), ("in", cover, stages.old)):
            stages.daemon.call("transition", direction=direction,
                               **stages.options(kind, color="#00f"))
            assert_same_picture(stages.step(0), start)
            middle = stages.step(500)
            assert not same(middle, start).all() and not same(middle, end).all(), kind
            assert_same_picture(stages.step(500), end)
            assert_same_picture(stages.step(16), end)


@pytest.mark.parametrize("pixel_format, tolerance", [
    ("xrgb8888", 1), ("rgb565", 9), ("rgb332", 85),
])
def test_crossfade_blends(start_stages, pixel_format, tolerance):
    stages = start_stages(pixel_format)
    [frame] = stages.frames("crossfade", 250)
    assert_same_picture(frame, stages.old * 0.75 + stages.new * 0.25, tolerance)


@pytest.mark.parametrize("pixel_format", ALL_FORMATS)
def test_push_moves_both_pictures(start_stages, pixel_format):
    stages = start_stages(pixel_format)
    old, new = stages.old, stages.arriving
    x, y = WIDTH // 4, HEIGHT // 4
    for options, expected in [
        ({}, np.hstack([old[:, x:], new[:, :x]])),
        ({"toward": "right"}, np.hstack([new[:, -x:], old[:, :-x]])),
        ({"toward": "up"}, np.vstack([old[y:], new[:y]])),
        ({"toward": "down"}, np.vstack([new[-y:], old[:-y]])),
    ]:
        assert_same_picture(*stages.frames("push", 250, **options), expected)


@pytest.mark.parametrize("pixel_format", ALL_FORMATS)
def test_each_pixel_changes_once(start_stages, pixel_format):
    stages = start_stages(pixel_format)
    differs = ~same(stages.old, stages.arriving)
    for kind, options in (("fizzle", {}), ("blinds", {"size": 16}), ("mask", {"softness": 0})):
        changed = np.zeros_like(differs)
        for share, frame in zip((0.25, 0.5, 0.75), stages.frames(kind, 250, 500, 750, **options)):
            is_new = same(frame, stages.arriving)
            assert (is_new | same(frame, stages.old)).all(), kind
            assert is_new[changed].all(), kind
            changed = is_new & differs
            assert changed.sum() / differs.sum() == pytest.approx(share, abs=0.05), kind


@pytest.mark.parametrize("pixel_format", ALL_FORMATS)
def test_melt_slides_columns_down(start_stages, pixel_format):
    stages = start_stages(pixel_format)
    [frame] = stages.frames("melt", 500, size=4)
    slid = [np.vstack([stages.arriving[:drop], stages.old[:HEIGHT - drop]])
            for drop in range(HEIGHT + 1)]
    fits = np.array([same(frame, one).reshape(HEIGHT, -1, 4).all(axis=(0, 2)) for one in slid])
    assert fits.any(axis=0).all()
    assert len(set(fits.argmax(axis=0))) > 2


@pytest.mark.parametrize("pixel_format", ALL_FORMATS)
def test_mosaic_blocks_grow_to_its_size_and_shrink(start_stages, pixel_format):
    def block(frame):
        edges = np.flatnonzero(~same(frame[:, 1:], frame[:, :-1]).all(axis=0))
        return np.diff(edges).max()

    frames = start_stages(pixel_format).frames("mosaic", 200, 500, 800, size=12)
    early, middle, late = map(block, frames)
    assert 1 < early < middle == 12 > late > 1


def test_seed_picks_the_pattern(stages):
    for kind in ("melt", "fizzle"):
        one, again, other = (stages.frames(kind, 500, seed=seed)[0] for seed in (1, 1, 2))
        assert same(one, again).all() and not same(one, other).all()


def test_a_scaled_canvas_keeps_its_pixels_whole(stages, start_stages):
    large = start_stages("xrgb8888", scale=3)
    for kind, options in [("push", {}), ("fizzle", {}), ("melt", {"size": 4}),
                          ("blinds", {"size": 8}), ("mosaic", {"size": 8})]:
        [frame] = large.frames(kind, 370, **options)
        assert_same_picture(frame, enlarge(frame[::3, ::3], 3))
    [slats] = stages.frames("blinds", 500, size=8)
    assert_same_picture(*large.frames("blinds", 500, size=8), enlarge(slats, 3))


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_directions_and_masks_turn_with_the_screen(stages, start_stages, png, turns):
    turned = start_stages("xrgb8888", turns=turns)
    mask = png(stages.new)
    for kind, options in [("push", {}), ("push", {"toward": "up"}), ("blinds", {"size": 8}),
                          ("mask", {"mask": mask})]:
        [upright] = stages.frames(kind, 250, **options)
        assert_same_picture(*turned.frames(kind, 250, **options), np.rot90(upright, -turns))


def test_mask_is_stretched_and_its_edge_softened(stages, png):
    small = png(RAMP[:1, 2::4])
    [hard] = stages.frames("mask", 500, mask=small, softness=0)
    half = WIDTH // 2
    assert_same_picture(hard[:, :half - 2], stages.new[:, :half - 2])
    assert_same_picture(hard[:, half + 2:], stages.old[:, half + 2:])

    [soft] = stages.frames("mask", 500, mask=small, softness=0.5)
    blending = ~(same(soft, stages.old) | same(soft, stages.new)).all(axis=0)
    assert blending.mean() == pytest.approx(0.5, abs=0.06)


def test_picture_and_mask_are_decoded_together(stages, png):
    stages.daemon.call("show", image=png(stages.new[::-1]),
                       transition=stages.options("mask", mask=png(RAMP), softness=0))
    assert_same_picture(stages.step(500)[:, :20], stages.new[::-1, :20])


@pytest.mark.parametrize("ease, ms, linear_ms", [
    ("quad_in", 500, 250), ("quad_out", 500, 750), ("step", 999, 0), ("back_in", 200, 0),
])
def test_ease_bends_time(stages, ease, ms, linear_ms):
    for kind in SWEEPS:
        assert_same_picture(*stages.frames(kind, ms, ease=ease), *stages.frames(kind, linear_ms))


def test_each_half_is_eased_and_meets_the_other_in_the_cover_colour(stages):
    early, middle, late = stages.frames("fade", 250, 500, 750, ease="quad_in", color="#fff")
    assert_same_picture(early, stages.old * 0.75 + 255 * 0.25, 1)
    assert_same_picture(middle, solid(WIDTH, HEIGHT, WHITE))
    assert_same_picture(late, stages.new * 0.25 + 255 * 0.75, 1)


def test_a_sweep_holds_both_stages_and_answers_at_its_end(stages):
    daemon = stages.daemon
    for stage in ("old", "new"):
        daemon.call("animate", path=f"{stage}/n0", to={"x": 2000}, ms=2000)
    daemon.call("subscribe", events=["transition_done"])
    waiting = daemon.send("show", stage="new", transition=stages.options("push"), wait=True)
    stages.step(999)
    assert not daemon.is_answered(waiting)
    assert_same_picture(stages.step(1), stages.new)
    assert daemon.result(waiting) == {}
    stages.step(5)
    assert [daemon.call("get", path=f"{stage}/n0")["x"] for stage in ("old", "new")] == [5, 5]
    assert len(daemon.take_events()) == 1


@pytest.mark.parametrize("kind", ["iris", "wipe"])
@pytest.mark.parametrize("pixel_format", ALL_FORMATS)
def test_live_frames_are_those_of_a_still_taken_at_that_moment(start_stages, pixel_format, kind):
    stages = start_stages(pixel_format)
    daemon = stages.daemon

    def place(old, new):
        daemon.call("set", path="old/n0", x=old)
        daemon.call("set", path="new/n0", x=new)

    expected = []
    for ms in (200, 800):
        place(ms // 100, -ms // 100)
        expected += stages.frames(kind, ms)
    place(0, 0)
    daemon.call("show", stage="old")
    daemon.call("animate", path="old/n0", to={"x": 10}, ms=1000)
    daemon.call("animate", path="new/n0", to={"x": -10}, ms=1000)
    for live, still in zip(stages.frames(kind, 200, 800, live=True), expected):
        assert_same_picture(live, still)


@pytest.mark.parametrize("pixel_format", ["rgb565", "rgb332", "indexed8"])
def test_wider_buffers_show_the_same_frames(start_stages, pixel_format):
    native, wide = start_stages(pixel_format), start_stages(pixel_format, scanout="xrgb8888")
    for kind, live in [*((kind, False) for kind in KINDS), ("iris", True), ("wipe", True)]:
        runs = (stages.frames(kind, 0, 300, 700, 1000, live=live) for stages in (wide, native))
        for frames in zip(*runs):
            assert_same_picture(*frames)


@pytest.mark.parametrize("direction", ["out", "in"])
def test_live_shows_commands_at_once(daemon, direction):
    daemon.show_stage(rect(0, 0, 320, 9), background="#fff")
    daemon.call("transition", type="wipe", direction=direction, ms=100, live=True)
    daemon.call("step", ms=50)
    daemon.screenshot()
    daemon.call("set", path="s/n0", y=100)
    stage = screen((0, 100, 320, 9, RED), background=WHITE)
    assert_same_picture(daemon.screenshot(), transition(stage, "wipe", direction, 50, 100))


def test_the_leaving_stage_may_go_during_a_live_change(stages):
    stages.daemon.call("animate", path="old/n0", to={"x": 10}, ms=1000)
    stages.frames("iris", 100, live=True)
    stages.daemon.call("remove", path="old")
    assert stages.step(100).any()
    assert_same_picture(stages.step(800), stages.new)


def test_a_live_change_from_no_stage_does_not_show_the_new_one_early(stages):
    stages.daemon.call("remove", path="old")
    stages.daemon.call("show", stage="new", transition=stages.options("iris", live=True))
    assert_same_picture(stages.step(100), solid(WIDTH, HEIGHT, BLACK))


def test_real_time_starts_at_the_first_frame(start_daemon):
    """A frame lasts longer than the whole fade, so only a first frame at time 0 is not black."""
    daemon = start_daemon("--clock", "real", "--mode", "32x24@1")
    daemon.show_stage(background="#fff")
    daemon.screenshot()
    daemon.call("subscribe", events=["frame", "transition_done"])
    daemon.call("transition", type="fade", direction="out", ms=1, hold_frames=0)
    assert [daemon.next_event()["method"] for _ in range(3)] == [
        "frame", "frame", "transition_done"]
    wait_until(lambda: not daemon.screenshot().any(), "the cover")


def test_the_stills_are_given_back(start_daemon):
    def resident_after(ms):
        daemon.call("step", ms=ms)
        status = Path(f"/proc/{daemon.process.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) * 1024

    daemon = start_daemon("--mode", "1920x1080", "--scaling", "gpu")
    daemon.show_stage(width=32, height=18)
    for color in ("#f00", "#0f0"):  # so that both of the output's buffers are resident already
        daemon.call("set", path="s", background=color)
        daemon.screenshot()
    for _ in range(2):  # malloc would keep the second pair
        daemon.call("show", stage="s", transition={"type": "push", "ms": 100, "hold_frames": 0})
        assert resident_after(50) - resident_after(50) > 1.5 * 1920 * 1080 * 4


def test_options_that_cannot_work_are_named_and_start_nothing(stages, png, tmp_path):
    for word, options in [
        ("live", {"type": "fade", "live": True}), ("live", {"type": "melt", "live": True}),
        ("mask", {"type": "mask"}), ("mask", {"type": "fade", "mask": png(RAMP)}),
        ("absent.png", {"type": "mask", "mask": tmp_path / "absent.png"}),
        ("toward", {"type": "push", "toward": "north"}), ("size", {"type": "melt", "size": -1}),
        ("ease", {"type": "push", "ease": "wobble"}), ("color", {"type": "fade", "color": "x"}),
        ("softness", {"type": "fade", "softness": 2}),
    ]:
        assert word in stages.daemon.refused("transition", direction="out", **options)
        assert word in stages.daemon.refused("show", stage="new", transition=options)
    assert_same_picture(stages.step(100), stages.old)


def test_the_gallery_shows_every_type(daemon):
    described = daemon.call("describe")["methods"]["transition"]["params"]["type"]["choices"]
    assert sorted(described) == sorted(KINDS)
    page = (SOURCE / "docs/transitions.md").read_text()
    for kind in described:
        picture = f"images/transitions/{kind}.png"
        assert picture in page and (SOURCE / "docs" / picture).exists(), (
            "run docs/make_transition_gallery.py")
