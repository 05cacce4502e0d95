"""What the plane enlarges. The headless output acts as a card that can."""

import numpy as np
import pytest

from harness import assert_same_picture, noise, solid
from nodes import WHITE, rect, sprite
from oracle import enlarge, screen, transition

FULL_HD = (1920, 1080)


def buffer_size(daemon):
    stats = daemon.call("stats")
    return stats["buffer_width"], stats["buffer_height"]


def show_noise(daemon, png, width, height, path="s", **properties):
    picture = noise(width, height)
    daemon.show_stage(sprite(png(picture)), path=path, width=width, height=height, **properties)
    return picture


# name: (the daemon's flags, the stage, the buffer)
CASES = {
    "whole scale": ([], {}, (320, 240)),
    "turned": (["--rotate", "90"], {}, (240, 320)),
    "dithered": (["--format", "rgb565"], {"dither": True}, (320, 240)),
    "8 bits": (["--format", "rgb332"], {}, (320, 240)),
    "fractional scale": ([], {"fit": "contain"}, (1440, 1080)),
    "whole across only": ([], {"fit": "stretch"}, (320, 1080)),
    "cropped": ([], {"fit": "cover"}, (320, 180)),
    "crt": ([], {"effects": [{"type": "crt"}]}, (1280, 960)),
    "black borders": (["--format", "indexed8"], {}, (320, 240)),
    "borders of a colour": (["--format", "indexed8"], {"palette": ["#204", "#fff"]}, (480, 270)),
    "wide pixels": (["--mode", "2880x240", "--aspect", "4:3"], {}, (320, 240)),
}


@pytest.mark.parametrize("name", CASES)
def test_the_buffer_is_as_small_as_the_same_picture_allows(start_daemon, png, name):
    flags, properties, size = CASES[name]
    flags = flags if "--mode" in flags else [*flags, "--mode", "1920x1080"]
    plane, gpu = start_daemon(*flags), start_daemon(*flags, "--scaling", "gpu")
    for daemon in (plane, gpu):
        show_noise(daemon, png, 320, 240, **properties)
    picture = gpu.screenshot()
    assert_same_picture(plane.screenshot(), picture)
    assert buffer_size(plane) == size and buffer_size(gpu) == picture.shape[1::-1]


@pytest.mark.parametrize("pixel_format, scaling, passes", [
    ("xrgb8888", "auto", 0), ("rgb565", "auto", 1), ("xrgb8888", "gpu", 16), ("rgb565", "gpu", 17),
])
def test_shaded_counts_the_background_each_quad_and_each_pass(start_daemon, pixel_format, scaling,
                                                              passes):
    daemon = start_daemon("--mode", "1920x1080", "--format", pixel_format, "--scaling", scaling)
    daemon.show_stage(rect(0, 0, 10, 10), rect(5, 5, 20, 10), width=320, height=240)
    assert daemon.call("stats")["shaded"] == (1 + passes) * 320 * 240 + 300


def test_taps_land_on_the_canvas(start_daemon):
    daemon = start_daemon("--mode", "1920x1080")
    daemon.show_stage(rect(100, 50, 10, 10), width=320, height=240)
    daemon.call("subscribe", events=["tap"])
    assert buffer_size(daemon) == (320, 240)
    daemon.call("inject", touch=[320 + 4 * 105, 60 + 4 * 52], space="screen")
    tap = daemon.next_event()["params"]
    assert (tap["x"], tap["y"], tap["path"]) == (105, 52, "s/n0")


def test_a_transition_is_written_small_and_still_covers_the_screen(start_daemon, png):
    daemon = start_daemon("--mode", "1920x1080")
    small = screen((80, 15, show_noise(daemon, png, 320, 240)), size=(480, 270))
    daemon.call("transition", type="iris", direction="out", ms=100, center=[20, 50])
    daemon.call("step", ms=80)
    assert buffer_size(daemon) == (480, 270)
    assert_same_picture(daemon.screenshot(),
                        enlarge(transition(small, "iris", "out", 80, 100, (100, 65)), 4))
    daemon.call("transition", type="fade", direction="out", ms=0, color="#fff")
    assert_same_picture(daemon.screenshot(), solid(*FULL_HD, WHITE))


@pytest.mark.parametrize("kind, color, size", [
    ("fade", "#000", (320, 240)), ("crossfade", "#000", (320, 240)), ("fade", "#f00", (480, 270)),
])
def test_a_blend_leaves_out_borders_that_stay_black(start_daemon, png, kind, color, size):
    films = []
    for scaling in ("gpu", "auto"):
        daemon = start_daemon("--mode", "1920x1080", "--scaling", scaling)
        daemon.show_stage(path="new", width=320, height=240, background="#08f")
        show_noise(daemon, png, 320, 240)
        daemon.call("show", stage="new", transition={"type": kind, "ms": 100, "color": color})
        daemon.call("step", ms=30)
        film, taken = [daemon.screenshot()], buffer_size(daemon)
        daemon.call("transition", type="fade", direction="out", ms=100, color="#0f0")
        daemon.call("step", ms=50)
        films.append([*film, daemon.screenshot()])
    assert np.array_equal(*films) and taken == size


@pytest.mark.parametrize("color, size", [("#000", (426, 240)), ("#fff", (1280, 720))])
def test_only_a_black_cover_may_fall_short_of_the_edge(start_daemon, png, color, size):
    daemon = start_daemon("--mode", "1280x720")
    show_noise(daemon, png, 320, 240)
    before = daemon.screenshot()
    daemon.call("transition", type="wipe", direction="out", ms=100, color=color)
    assert_same_picture(daemon.screenshot(), before)
    assert buffer_size(daemon) == size
    daemon.call("step", ms=100)
    assert len(np.unique(daemon.screenshot())) == 1


@pytest.mark.parametrize("kind", ["fade", "crossfade", "push", "melt", "mosaic"])
@pytest.mark.parametrize("size", [(160, 120), (100, 70), (426, 240), (853, 480), (1280, 720)],
                         ids=str)
def test_a_change_of_size_looks_as_it_does_without_the_plane(start_daemon, png, kind, size):
    """At each end, and for a blend all the way."""
    films = []
    for scaling in ("auto", "gpu"):
        daemon = start_daemon("--mode", "1280x720", "--scaling", scaling)
        show_noise(daemon, png, *size, path="new")
        show_noise(daemon, png, 320, 180, path="old")
        film = [daemon.screenshot()]
        daemon.call("show", stage="new", transition={"type": kind, "ms": 100, "size": 8})
        for ms in (0, 30, 40, 30, 16):
            daemon.call("step", ms=ms)
            film.append(daemon.screenshot())
        assert np.array_equal(film[0], film[1]) and np.array_equal(film[-2], film[-1])
        films.append(film if kind in ("fade", "crossfade") else film[::5])
    assert np.array_equal(*films)


def test_a_live_stage_may_change_size_under_an_iris(start_daemon):
    daemon = start_daemon("--mode", "1280x720")
    daemon.show_stage(width=320, height=180, background="#fff")
    daemon.call("transition", type="iris", direction="out", ms=1000, live=True)
    daemon.call("step", ms=500)
    daemon.call("set", path="s", width=100, height=100)
    shown = screen((290, 10, 700, 700, WHITE), size=(1280, 720))
    assert_same_picture(daemon.screenshot(), transition(shown, "iris", "out", 500, 1000))


@pytest.mark.parametrize("mode, aspect", [("720x240", "4:3"), ("720x576", "16:9")])
def test_a_wipe_is_at_45_degrees_where_pixels_are_not_square(start_daemon, mode, aspect):
    daemon = start_daemon("--mode", mode, "--aspect", aspect)
    across, down = map(int, aspect.split(":"))
    for wipe in ("nw_se", "ne_sw", "se_nw", "sw_ne"):
        daemon.show_stage(fit="stretch", background="#fff")
        daemon.call("transition", type="wipe", wipe=wipe, direction="out", ms=100)
        daemon.call("step", ms=50)
        white = daemon.screenshot()[:, :, 0] / 255
        # Half way, the front goes through the middle, and as far across as it goes down.
        assert white.mean() == pytest.approx(0.5, abs=0.01)
        assert abs(white[0].mean() - white[-1].mean()) == pytest.approx(down / across, abs=0.01)
        daemon.call("step", ms=50)
        assert not daemon.screenshot().any()
