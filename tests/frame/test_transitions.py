"""The `transition` method: one half, over what is showing."""

import pytest

from harness import FORMATS, assert_same_picture, noise
from nodes import RED, rect, sprite
from oracle import enlarge, quantise, screen, transition, unpack

pytestmark = pytest.mark.reuses_daemon

PICTURE = noise(320, 240)
KINDS = ["fade", "iris", "wipe"]


@pytest.fixture
def showing(daemon, png):
    daemon.show_stage(sprite(png(PICTURE)))
    return daemon


@pytest.mark.parametrize("pixel_format", FORMATS)
@pytest.mark.parametrize("kind", KINDS)
def test_out_and_in_bit_for_bit(start_daemon, png, pixel_format, kind):
    daemon = start_daemon("--format", pixel_format, "--mode", "161x97")
    picture = noise(161, 97)
    daemon.show_stage(sprite(png(picture)))
    levels = quantise(picture, pixel_format)
    for direction in ("out", "in"):
        assert daemon.call("transition", type=kind, direction=direction, ms=1000) == {}
        elapsed = 0
        for ms in (0, 4, 246, 250, 333, 166, 1):
            daemon.call("step", ms=ms)
            elapsed += ms
            assert_same_picture(unpack(daemon.raw_screenshot(), pixel_format),
                                transition(levels, kind, direction, elapsed, 1000))


@pytest.mark.parametrize("pixel_format, half", [("rgb565", 0x7BEF), ("rgb332", 0x6D)])
def test_half_of_white(start_daemon, pixel_format, half):
    daemon = start_daemon("--format", pixel_format)
    daemon.show_stage(background="#fff")
    daemon.call("transition", type="fade", direction="out", ms=500)
    daemon.call("step", ms=250)
    assert (daemon.raw_screenshot() == half).all()


@pytest.mark.parametrize("corner", ["nw_se", "ne_sw", "se_nw", "sw_ne"])
def test_wipe_starts_at_its_corner(showing, corner):
    showing.call("transition", type="wipe", direction="out", ms=100, wipe=corner)
    showing.call("step", ms=30)
    expected = transition(PICTURE, "wipe", "out", 30, 100, wipe=corner)
    assert_same_picture(showing.screenshot(), expected)


@pytest.mark.parametrize("center", [(40, 200), (0, 0), (-100, 500), (100000, 100000)], ids=str)
def test_iris_centre(showing, center):
    showing.call("transition", type="iris", direction="out", ms=1000, center=center)
    for ms, elapsed in ((4, 4), (500, 504)):
        showing.call("step", ms=ms)
        expected = transition(PICTURE, "iris", "out", elapsed, 1000, center=center)
        assert_same_picture(showing.screenshot(), expected)


def test_centre_is_on_the_canvas_and_the_iris_on_the_screen(daemon, png):
    canvas = noise(100, 70)
    daemon.show_stage(sprite(png(canvas)), width=100, height=70)
    daemon.call("transition", type="iris", direction="out", ms=100, center=[20, 50])
    daemon.call("step", ms=80)
    shown = screen((10, 15, enlarge(canvas, 3)))
    assert_same_picture(daemon.screenshot(), transition(shown, "iris", "out", 80, 100, (70, 165)))


@pytest.mark.parametrize("kind, times", [("wipe", (0, 16, 64, 80)), ("fade", (8, 16, 66, 80))])
def test_sub_steps_affect_only_the_wipe(showing, kind, times):
    showing.call("transition", type=kind, direction="out", ms=160, sub_step_ms=16)
    for ms, elapsed in zip((8, 8, 50, 14), times):
        showing.call("step", ms=ms)
        assert_same_picture(showing.screenshot(), transition(PICTURE, kind, "out", elapsed, 160))


def test_time_starts_with_the_request(showing):
    showing.call("step", ms=12345)
    showing.call("transition", type="fade", direction="out", ms=1000)
    showing.call("step", ms=250)
    assert_same_picture(showing.screenshot(), transition(PICTURE, "fade", "out", 250, 1000))


@pytest.mark.parametrize("ms", [100, 0])
def test_lone_out_covers_until_an_in(showing, ms):
    showing.call("transition", type="iris", direction="out", ms=ms)
    for x in range(1, 5):
        showing.call("step", ms=100)
        showing.call("set", path="s/n0", x=x)
        assert_same_picture(showing.screenshot(), screen())
    showing.call("transition", type="fade", direction="in", ms=ms)
    showing.call("step", ms=100)
    assert_same_picture(showing.screenshot(), screen((4, 0, PICTURE)))


def test_stage_holds_still_and_no_command_is_lost(showing):
    showing.call("transition", type="iris", direction="in", ms=100)
    showing.call("step", ms=10)
    showing.call("add", path="s/late", **rect(150, 110, 20, 20))
    showing.call("step", ms=40)
    assert_same_picture(showing.screenshot(), transition(PICTURE, "iris", "in", 50, 100))
    for _ in range(3):
        showing.call("step", ms=50)
    assert_same_picture(showing.screenshot(), screen((0, 0, PICTURE), (150, 110, 20, 20, RED)))


def test_bad_option_is_named_and_starts_nothing(showing):
    good = {"type": "wipe", "direction": "out", "ms": 100}
    for key, value in [
        ("type", "swirl"), ("direction", "up"), ("ms", -1), ("ms", 1e300), ("wipe", "n_s"),
        ("center", [1]), ("hold_frames", -1), ("sub_step_ms", "16"), ("speed", 2),
    ]:
        assert key in showing.refused("transition", **{**good, key: value})
    showing.call("step", ms=50)
    assert_same_picture(showing.screenshot(), PICTURE)
