"""The daemon on a real kernel. The evidence comes from QEMU's monitor and from the kernel."""

import contextlib
import shlex
import time

import numpy as np
import pytest

import guest
import harness
import oracle
from nodes import sprite

WIDTH, HEIGHT = 640, 480
MODE = ("--mode", f"{WIDTH}x{HEIGHT}")
MANUAL = (*MODE, "--clock", "manual")
SCALE = 2
DEBUG = "/sys/kernel/debug"
PLACES = [(8, 4), (130, 90), (200, 170)]

# QEMU widens RGB565 with zeros and not by repeating bits, so compare what the format holds.
RGB565_BITS = np.array([0xF8, 0xFC, 0xF8], np.uint8)


def show_sprites(machine, daemon):
    """Shows sprites of noise on a small canvas, and returns the picture that should result."""
    canvas = harness.solid(WIDTH // SCALE, HEIGHT // SCALE, (0, 0, 255))
    sprites = []
    for seed, (x, y) in enumerate(PLACES):
        # Colours that RGB565 holds exactly, so that no rule of rounding comes into it.
        pixels = harness.noise(64, 48, seed) & RGB565_BITS
        pixels |= pixels >> np.array([5, 6, 5], np.uint8)
        canvas[y:y + 48, x:x + 64] = pixels
        image = machine.share_png(f"sprite{seed}.png", pixels)
        sprites.append({"type": "sprite", "image": image, "x": x, "y": y})
    daemon.show_stage(*sprites, width=WIDTH // SCALE, height=HEIGHT // SCALE, background="#00f")
    return canvas.repeat(SCALE, axis=0).repeat(SCALE, axis=1)


def half_iris(picture):
    y, x = np.ogrid[:HEIGHT, :WIDTH]
    distance = (x - WIDTH // 2) ** 2 + (y - HEIGHT // 2) ** 2
    return picture * (distance <= distance.max() // 2)[..., None]


def check_sprites_and_iris(machine, daemon, look):
    picture = show_sprites(machine, daemon)
    daemon.call("step", ms=0)
    look(picture)
    daemon.call("transition", type="iris", direction="out", ms=1000)
    daemon.call("step", ms=500)
    look(half_iris(picture))
    harness.assert_same_picture(daemon.screenshot(), half_iris(picture))


def show_8bpp_picture(machine, daemon, pixel_format):
    """Fills a canvas between borders with noise in the format's colours. Returns the screen."""
    levels = oracle.unpack(np.arange(256, dtype=np.uint8)[None], "rgb332")
    colors = oracle.widen(levels, "rgb332")[0].astype(np.uint8)
    if pixel_format == "indexed8":
        colors[1:] = np.random.default_rng(1).permutation(colors[1:]) ^ 0x0B
    pixels = colors[harness.noise(317, 237)[..., 0]]
    daemon.show_stage(sprite(machine.share_png("8bpp.png", pixels)), width=317, height=237,
                      palette=["#" + bytes(color).hex() for color in colors])
    daemon.call("step", ms=0)
    return np.pad(pixels.repeat(SCALE, axis=0).repeat(SCALE, axis=1), ((3, 3), (3, 3), (0, 0)))


def check_8bpp(machine, daemon, pixel_format, look):
    """Still, then half way through a fade, then half way through an iris."""
    def check(expected):
        look(expected)
        harness.assert_same_picture(daemon.screenshot(), expected)

    picture = show_8bpp_picture(machine, daemon, pixel_format)
    check(picture)
    daemon.call("transition", type="fade", direction="out", ms=1000)
    daemon.call("step", ms=500)
    check(picture // 2 if pixel_format == "indexed8"
          else oracle.widen(oracle.quantise(picture, "rgb332") // 2, "rgb332"))
    daemon.call("show", stage="s")
    daemon.call("transition", type="iris", direction="out", ms=1000)
    daemon.call("step", ms=500)
    check(half_iris(picture))


def check_8bpp_on_the_monitor(machine, start_in_guest, pixel_format):
    daemon = start_in_guest(*MANUAL, "--format", pixel_format)
    check_8bpp(machine, daemon, pixel_format,
               lambda expected: harness.assert_same_picture(machine.monitor(), expected))
    assert machine.scanout()[0] == "XR24"


def fade_and_time_frames(daemon):
    """Runs a long fade to its end, and returns each frame's time in milliseconds."""
    daemon.call("subscribe", events=["frame", "transition_done"])
    daemon.call("transition", type="fade", direction="out", ms=4000)
    events = [daemon.next_event()]
    while events[-1]["method"] != "transition_done":
        events.append(daemon.next_event())
    time.sleep(1)
    events += daemon.take_events()
    return [event["params"]["time"] for event in events if event["method"] == "frame"]


def settle(daemon):
    """Shows a plain stage, and returns once no frame is in flight."""
    daemon.call("add", path="plain", type="stage", background="#fff")
    daemon.call("show", stage="plain", wait=True)


@contextlib.contextmanager
def card_held_open(machine):
    """The kernel brings the console back by itself when the last program closes the card."""
    holder = machine.check(f"exec 3<{machine.card}; sleep infinity >/dev/null & echo $!")
    try:
        yield
    finally:
        machine.check(f"kill {holder}")


class TestCirrus:
    gpu = "cirrus"

    def test_sprites_and_an_iris_reach_the_monitor_in_rgb565(self, machine, start_in_guest):
        def look(expected):
            harness.assert_same_picture(machine.monitor() & RGB565_BITS, expected & RGB565_BITS)
            assert machine.scanout()[0] == "RG16"

        daemon = start_in_guest(*MANUAL)
        check_sprites_and_iris(machine, daemon, look)
        assert "VGA-1 on /dev/dri/card0: 640x480@59.94, RGB565" in daemon.log()

    @pytest.mark.parametrize("pixel_format", ["rgb332", "indexed8"])
    def test_8bpp_pictures_reach_the_monitor(self, machine, start_in_guest, pixel_format):
        check_8bpp_on_the_monitor(machine, start_in_guest, pixel_format)

    def test_flips_that_complete_at_once_keep_to_the_mode(self, machine, start_in_guest):
        daemon = start_in_guest(*MODE)
        settle(daemon)
        periods = np.diff(fade_and_time_frames(daemon)) * 59.94 / 1000
        assert len(periods) > 1 and periods.round().min() >= 1
        assert np.allclose(periods, periods.round(), atol=0.1)

    def test_the_console_is_back_after_sigterm(self, machine, start_in_guest):
        machine.check(r"printf '\033c\033[41mthe console' >/dev/tty1")
        harness.wait_until(lambda: machine.monitor().any(), "the console's text")
        time.sleep(1)
        console = machine.monitor()

        daemon = start_in_guest(*MODE)
        image = machine.share_png("white.png", harness.solid(WIDTH, HEIGHT, (255, 255, 255)))
        machine.check(shlex.join(["env", f"SCANSTAGE_SOCKET={guest.SOCKET}",
                                  str(harness.BUILD / "scanstage"), "show", image]))
        harness.wait_until(lambda: machine.monitor().min() >= 0xF8, "the white picture")

        with card_held_open(machine):
            daemon.finish()
            harness.assert_same_picture(machine.monitor(), console)


class TestVirtio:
    gpu = "virtio"

    def test_the_same_scene_appears_through_xrgb8888(self, machine, start_in_guest):
        def look(expected):
            harness.assert_same_picture(machine.monitor(), expected)
            assert machine.scanout()[0] == "XR24"

        check_sprites_and_iris(machine, start_in_guest(*MANUAL, "--output", "Virtual-1"), look)

    @pytest.mark.parametrize("pixel_format", ["rgb332", "indexed8"])
    def test_8bpp_pictures_reach_the_monitor(self, machine, start_in_guest, pixel_format):
        check_8bpp_on_the_monitor(machine, start_in_guest, pixel_format)

    def test_a_forced_format_that_the_plane_lacks_is_named(self, machine):
        output = machine.refusal(*MODE, "--scanout-format", "rgb565")
        assert "640x480 in RGB565: its plane does not take that format" in output

    @pytest.mark.parametrize("flags, phrases", [
        (["--mode", "123x45"], ["Virtual-1: no mode 123x45; it has ", "800x600@60.32"]),
        (["--output", "HDMI-A-1"], ["Virtual-1, Virtual-2 (no monitor)"]),
        (["--output", "Virtual-2"], ["Virtual-2: no monitor is connected"]),
    ], ids=["mode", "connector", "monitor"])
    def test_what_is_waited_for_is_named(self, start_in_guest, flags, phrases):
        log = start_in_guest(*flags).log()
        assert all(phrase in log for phrase in phrases), log


class TestVkms:
    gpu = "vkms"

    def test_a_card_without_kms_is_passed_over_and_closed(self, machine, start_in_guest):
        def look(expected):
            format_code, picture = machine.scanout()
            harness.assert_same_picture(picture, expected)
            assert format_code == "RG16"

        daemon = start_in_guest(*MANUAL, "--scaling", "gpu")
        assert daemon.open_cards() == {"/dev/dri/card1"}
        check_sprites_and_iris(machine, daemon, look)

    @pytest.mark.parametrize("pixel_format, code", [("rgb332", "RGB8"), ("indexed8", "C8")])
    def test_the_kernel_scans_out_8bpp(self, machine, start_in_guest, pixel_format, code):
        def look(expected):
            format_code, picture = machine.scanout()
            harness.assert_same_picture(picture, expected)
            assert format_code == code

        check_8bpp(machine, start_in_guest(*MANUAL, "--format", pixel_format), pixel_format, look)

    def test_the_gamma_table_follows_the_palette_and_is_put_back(self, machine, start_in_guest):
        before = machine.gamma_table()
        daemon = start_in_guest("--mode", "1366x768", "--clock", "manual", "--format", "indexed8")
        daemon.show_stage(background="#f00", palette=["#e01", "#10e"])
        daemon.call("step", ms=0)
        table = machine.gamma_table()

        daemon.call("set", path="s", background="#00f")
        daemon.call("step", ms=0)
        assert machine.gamma_table() == table != before
        daemon.call("set", path="s", palette=["#e01", "#23d"])
        daemon.call("step", ms=0)
        harness.assert_same_picture(machine.scanout()[1],
                                    harness.solid(1366, 768, (0x22, 0x33, 0xDD)))

        with card_held_open(machine):
            daemon.finish()
            assert machine.gamma_table() == before

    def test_nothing_is_left_of_an_untidy_borrower(self, machine, start_in_guest):
        def planes_in_use():
            return machine.check(f"""
                mountpoint -q {DEBUG} || mount -t debugfs debugfs {DEBUG}
                grep -c 'fb=[1-9]' {DEBUG}/dri/1/state || true""").strip()

        daemon = start_in_guest(*MANUAL)
        settle(daemon)
        daemon.call("release")
        borrower = machine.check(f"""
            {harness.BUILD}/tests/vm/untidy {machine.card} >/run/untidy 2>&1 & echo $!
            until [ -s /run/untidy ]; do sleep 0.1; done
            grep -q ready /run/untidy""").strip()
        assert machine.gamma_table() and planes_in_use() == "2"
        machine.check(f"kill -9 {borrower}; while [ -e /proc/{borrower}/fd/0 ]; do sleep 0.1; done")
        assert "fbcon" not in machine.check(f"cat {DEBUG}/dri/1/state")

        daemon.call("acquire")
        harness.wait_until(lambda: daemon.call("stats")["state"] == "on", "the card")
        daemon.call("step", ms=0)
        harness.assert_same_picture(machine.scanout()[1], harness.solid(WIDTH, HEIGHT, (255,) * 3))
        assert not machine.gamma_table() and planes_in_use() == "1"

    def test_frames_follow_the_vblank_and_stop_with_the_change(self, machine, start_in_guest):
        daemon = start_in_guest(*MODE)
        settle(daemon)
        machine.trace_flips()
        before = daemon.call("stats")["frames"]
        times = fade_and_time_frames(daemon)
        frames = daemon.call("stats")["frames"]

        blanks = machine.flips()
        assert len(blanks) == len(times) == frames - before > 1
        assert np.diff(blanks).min() >= 1
        assert np.allclose(np.diff(times) * 59.94 / 1000, np.diff(blanks), atol=0.1)

        time.sleep(2)
        assert machine.flips() == blanks
        assert daemon.call("stats")["frames"] == frames
