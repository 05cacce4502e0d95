"""Unmodified programs under `scanstage run`, beside a live marquee, with the usual unit."""

import contextlib
import shlex

import pytest

from arcade import BLUE, FRONT_END, GAME, GREEN, RED, YELLOW, Arcade, color_of

TITLE = (255, 0, 255)
BOTH = """
    usermod -aG scanstage pi; systemctl enable scanstage
    echo '{"background": "#f0f", "width": 64, "height": 48}' >/srv/title.json
    cp -r /exchange/media /srv
    printf '%s\\n' 'stage = /srv/title.json' '[output marquee]' 'output = Virtual-2' \\
        'mode = 640x480' 'stage = /srv/moving.json' >$settings"""

RETROARCH = """
video_driver = gl
video_context_driver = kms
video_font_enable = false
input_driver = udev
audio_driver = null
menu_driver = rgui
config_save_on_exit = false
"""

# Once a frame it makes the backdrop blue, or green while the A button is down.
NES_PROGRAM = bytes.fromhex(
    "78"                # sei
    "2c0220" "10fb"     # frame: bit PPUSTATUS; bpl frame
    "a201" "8e1640" "ca" "8e1640"  # latch the pad
    "a012" "ad1640" "4a" "9002" "a01a"  # ldy #blue; lda pad; lsr; bcc +; ldy #green
    "a93f" "8d0620" "8e0620" "8c0720"   # +: write y to $3f00
    "8e0620" "8e0620"   # point away from the palette
    "4c01c0")           # jmp frame


def make_rom():
    program = NES_PROGRAM.ljust(0x3ffa, b"\xff") + b"\x00\xc0" * 3
    return b"NES\x1a\x01\x01".ljust(16, b"\0") + program + bytes(0x2000)


@pytest.fixture(scope="class")
def arcade(machine):
    media = machine.exchange / "media"
    media.mkdir()
    (media / "game.nes").write_bytes(make_rom())
    (media / "retroarch.cfg").write_text(RETROARCH)
    arcade = Arcade(machine, BOTH)
    arcade.expect_screen(TITLE)
    yield arcade
    arcade.assert_no_fault()


@contextlib.contextmanager
def playing(arcade, command, ends_with=TITLE):
    """As if the user had typed it on the second console."""
    arcade.machine.check(f"""
        chvt 2 2>/dev/null || busybox chvt 2
        systemd-run -q --collect -u play --uid pi -p TTYPath=/dev/tty2 -p StandardInput=tty \\
            -p StandardOutput=tty -p StandardError=journal \\
            sh -c {shlex.quote(f"exec scanstage run -- {command}")}""")
    try:
        yield
    finally:
        arcade.machine.run("systemctl stop play")
    arcade.expect_screen(ends_with)


def strongest(arcade):
    """The channel that stands out on the first screen, if any."""
    color = color_of(arcade.machine.monitor())
    return "rgb"[color.index(max(color))] if max(color) - sorted(color)[1] > 40 else None


def press_until(arcade, key, color):
    """A program may draw before it reads the keyboard."""
    def press():
        arcade.machine.key(key)
        return color_of(arcade.machine.monitor()) == color

    arcade.wait_until(press, f"{key} to give {color}")


class TestEmulators:
    gpu = "virtio"

    def test_kmscube(self, arcade):
        with playing(arcade, "kmscube"):
            arcade.wait_until(lambda: color_of(arcade.machine.monitor())[1] in (127, 128), "a cube")
            assert arcade.states() == ["lent", "on"]
            arcade.expect_live_marquee("marquee")
            press_until(arcade, "ret", TITLE)

    def test_sdl2(self, arcade):
        with playing(arcade, str(FRONT_END)):
            arcade.expect_screen(BLUE)
            arcade.expect_live_marquee("marquee")
            press_until(arcade, "spc", YELLOW)

    def test_mpv(self, arcade):
        videos = (f"av://lavfi:color={color}:s=64x48:r=2" for color in ("blue", "lime"))
        with playing(arcade, f"mpv --vo=drm --osc=no --ytdl=no --ao=null {' '.join(videos)}"):
            arcade.wait_until(lambda: strongest(arcade) == "b", "the first video")
            arcade.expect_live_marquee("marquee")
            arcade.machine.key("ret")
            arcade.wait_until(lambda: strongest(arcade) == "g", "the second")

    def test_retroarch_plays_on_through_restarts_of_the_daemon(self, arcade):
        def expect_keys():
            for is_down, channel in (True, "g"), (False, "b"):
                arcade.machine.key("x", is_down)
                arcade.wait_until(lambda: strongest(arcade) == channel, "the A button")

        with playing(arcade, "retroarch -c /srv/media/retroarch.cfg -L "
                             "/usr/lib/*/libretro/nestopia_libretro.so /srv/media/game.nes"):
            arcade.wait_until(lambda: strongest(arcade) == "b", "the game")
            arcade.expect_live_marquee("marquee")
            expect_keys()
            arcade.machine.check("systemctl restart scanstage")
            arcade.expect_live_marquee("marquee")
            arcade.wait_until(lambda: arcade.states() == ["lent", "on"], "the loan")
            assert "outside" not in arcade.machine.check("scanstaged --doctor")
            expect_keys()

    def test_the_last_frames_stay_lit_while_no_daemon_runs(self, arcade):
        arcade.machine.check("""
            mkdir -p /run/systemd/system/scanstage.service.d; touch /run/wait
            printf '[Service]\\nExecStartPre=sh -c "while [ -e /run/wait ]; do sleep 0.2; done"' \\
                >/run/systemd/system/scanstage.service.d/wait.conf
            systemctl daemon-reload; systemctl restart --no-block scanstage""")
        arcade.wait_until(lambda: arcade.daemon() == "0", "the daemon's end")
        assert (color_of(arcade.machine.monitor()), color_of(arcade.marquee())) == (TITLE, RED)
        arcade.machine.check("rm /run/wait")
        arcade.expect_live_marquee("marquee")

    def test_a_lease_reaches_only_its_output_and_outlasts_a_hotplug(self, arcade):
        count = ("open my $card, q(+<), q(/dev/dri/card0) or die; my $counts = qq(\\0) x 64; "
                 "ioctl $card, 0xc04064a0, $counts or die; print unpack q(x36 I I), $counts")
        # DRM_IOCTL_MODE_GETRESOURCES gives the numbers of CRTCs and connectors.
        assert arcade.as_user(f"perl -e '{count}'") == "22"
        assert arcade.as_user(f"scanstage run -- perl -e '{count}'") == "11"
        by_stream = ("import ctypes, fcntl; c = ctypes.CDLL(None); "
                     "c.fopen.restype = ctypes.c_void_p; "
                     'card = c.fileno(ctypes.c_void_p(c.fopen(b"/dev/dri/card0", b"r+"))); '
                     "fcntl.ioctl(card, 0x641e)")  # DRM_IOCTL_SET_MASTER
        arcade.as_user(f"scanstage run -- python3 -S -c '{by_stream}'")
        with playing(arcade, str(GAME)):
            arcade.expect_screen(GREEN)
            for status, state in ("off", "waiting"), ("on", "on"):
                arcade.machine.check(f"""
                    echo {status} >/sys/class/drm/card0-Virtual-2/status
                    echo change >/sys/class/drm/card0/uevent""")
                arcade.wait_until(lambda: arcade.states() == ["lent", state], state)
                assert color_of(arcade.machine.monitor()) == GREEN
            arcade.expect_live_marquee("marquee")

    def test_a_program_that_gains_privileges_gets_the_whole_card(self, arcade):
        """The first has a card that an earlier daemon opened, and the second one of its own."""
        arcade.machine.check(f"install -m 4755 {GAME} /srv/game")
        for lines in 1, 2:
            with playing(arcade, f"sh -c '/srv/game; {GAME}'"):
                arcade.expect_screen(GREEN)
                assert arcade.states() == ["lent", "lent"]
                arcade.machine.check("kill -9 $(pidof -s game)")
                arcade.wait_until(lambda: arcade.states() == ["lent", "on"], "the marquee")
                arcade.expect_screen(GREEN)
                arcade.expect_live_marquee("marquee")
            assert arcade.logs().count("/srv/game gains privileges") == lines

    def test_a_daemon_with_only_a_marquee_leases_the_other_screen(self, arcade):
        arcade.machine.check(f"""
            printf '%s\\n' 'output = Virtual-2' 'mode = 640x480' >{arcade.settings}/scanstage.ini
            systemctl stop scanstage; systemctl start scanstage""")
        arcade.expect_live_marquee()
        before = color_of(arcade.machine.monitor())
        assert before != TITLE
        with playing(arcade, str(GAME), before):
            arcade.expect_screen(GREEN)
            assert arcade.states() == ["on"]
            arcade.expect_live_marquee()
        assert arcade.as_user(f"scanstage run --output virtual-1 -- timeout 2 {GAME}; true") == ""
