"""The daemon on a real kernel. The evidence comes from QEMU's monitor and from the kernel."""

import shlex
import time

import numpy as np

import guest
import harness

WIDTH, HEIGHT = 640, 480
MODE = ("--mode", f"{WIDTH}x{HEIGHT}")
MANUAL = (*MODE, "--clock", "manual")
SCALE = 2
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


class TestCirrus:
    gpu = "cirrus"

    def test_sprites_and_an_iris_reach_the_monitor_in_rgb565(self, machine, start_in_guest):
        def look(expected):
            harness.assert_same_picture(machine.monitor() & RGB565_BITS, expected & RGB565_BITS)
            assert machine.scanout()[0] == "RG16"

        daemon = start_in_guest(*MANUAL)
        check_sprites_and_iris(machine, daemon, look)
        assert "VGA-1 on /dev/dri/card0: 640x480@59.94, RGB565" in daemon.log()

    def test_rgb332_on_the_monitor_is_the_screenshot(self, machine, start_in_guest):
        daemon = start_in_guest(*MANUAL, "--format", "rgb332")
        show_sprites(machine, daemon)
        daemon.call("step", ms=0)
        still = machine.monitor()
        harness.assert_same_picture(still, daemon.screenshot())
        assert 200 < len(np.unique(still.reshape(-1, 3), axis=0)) <= 256

        daemon.call("transition", type="iris", direction="out", ms=1000)
        daemon.call("step", ms=500)
        harness.assert_same_picture(machine.monitor(), half_iris(still))
        harness.assert_same_picture(daemon.screenshot(), half_iris(still))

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

        # The kernel brings the console back by itself when the last program closes the card.
        holder = machine.check(f"exec 3<{machine.card}; sleep infinity >/dev/null & echo $!")
        try:
            daemon.finish()
            harness.assert_same_picture(machine.monitor(), console)
        finally:
            machine.check(f"kill {holder}")


class TestVirtio:
    gpu = "virtio"

    def test_the_same_scene_appears_through_xrgb8888(self, machine, start_in_guest):
        def look(expected):
            harness.assert_same_picture(machine.monitor(), expected)
            assert machine.scanout()[0] == "XR24"

        check_sprites_and_iris(machine, start_in_guest(*MANUAL, "--output", "Virtual-1"), look)

    def test_a_missing_mode_lists_those_there_are(self, machine):
        output = machine.refusal("--mode", "123x45")
        assert "Virtual-1: no mode 123x45; it has " in output and "800x600@60.32" in output

    def test_a_missing_connector_lists_those_there_are(self, machine):
        assert "Virtual-1, Virtual-2 (no monitor)" in machine.refusal("--output", "HDMI-A-1")

    def test_a_connector_needs_a_monitor(self, machine):
        assert "Virtual-2: no monitor is connected" in machine.refusal("--output", "Virtual-2")

    def test_another_master_is_named_as_the_cause(self, machine):
        holder = machine.check(f"exec 3<>{machine.card}; sleep infinity >/dev/null & echo $!")
        try:
            assert "another program is master of /dev/dri/card0" in machine.refusal()
        finally:
            machine.check(f"kill {holder}")


class TestVkms:
    gpu = "vkms"

    def test_a_card_without_kms_is_passed_over_and_closed(self, machine, start_in_guest):
        def look(expected):
            format_code, picture = machine.scanout()
            harness.assert_same_picture(picture, expected)
            assert format_code == "RG16"

        daemon = start_in_guest(*MANUAL)
        assert daemon.open_cards() == {"/dev/dri/card1"}
        check_sprites_and_iris(machine, daemon, look)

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
