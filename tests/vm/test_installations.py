"""The four installation guides, typed as printed by an ordinary user who has the .deb files."""

import re
import shlex

import numpy as np
import pytest
from PIL import Image

import guest
import harness
import test_service
from clips import ffmpeg
from reader import without_comment
from showcase import CYAN, says

EXAMPLES = harness.SOURCE / "data/examples"
PICTURES = harness.BUILD / "installations"
MOST_COMMANDS = 5

cabinet = test_service.cabinet

# There is no network, so the host has the dependencies and RetroArch already.
APT = """#!/bin/bash -e
[ "$1" = install ]
for name in "${@:2}"; do
    case $name in
    ./*.deb) [ -f "$name" -a -f "/run/dpkg/info/${name%_*_*}.list" ] ||
        dpkg --admindir /run/dpkg --force-depends --force-unsafe-io --install "$name" ;;
    *) command -v "$name" ;;
    esac
done
"""

# Undoes what the service's tests have left. RetroArch gets its plain menu, which is quicker.
PREPARE = """
    systemctl stop scanstage.socket scanstage
    LIBMOUNT_FORCE_MOUNT2=always mount -o remount,rw /
    rm -rf /run/systemd/system/scanstage.service.d
    systemctl mask --no-reload modprobe@{drm,evdev,snd,videodev}
    useradd -m -s /bin/bash reader; cp /exchange/*.deb /home/reader
    install /exchange/apt /usr/local/bin
    printf '%s required pam_permit.so\\n' auth account session >/etc/pam.d/sudo
    rm /etc/sudoers; echo "127.0.0.1 $(uname -n)" >/etc/hosts
    printf '%s\\n' 'Defaults use_pty, secure_path=/usr/local/bin:/usr/sbin:/usr/bin' \\
        'reader ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers
    echo 'menu_driver = "rgui"' >/etc/retroarch.cfg"""

# The packages stay, since installing them is slow. The groups are those of Debian's first user.
START_AFRESH = """
    systemctl disable --no-reload scanstage scanstage-marquee; rm -rf /var/lib/scanstage/*
    cp /usr/share/scanstage/scanstage.ini /etc/scanstage
    usermod -G audio,video reader"""

LOG_IN = """
    systemd-run -q --collect -u reader --uid reader -p WorkingDirectory=/home/reader \\
        -p TTYPath=/dev/tty2 -p StandardInput=tty -p StandardOutput=append:/exchange/said \\
        -p TimeoutStopSec=2 sh -c 'exec bash </run/typed'"""


def commands_of(page):
    """The first block, which only the page's picture and some words may come before."""
    text = (harness.SOURCE / "docs" / page).read_text()
    block = re.match(r"# [^\n]*\n\n!\[(?:(?!```).)*```sh\n(.*?)\n```", text, re.DOTALL)[1]
    commands = [without_comment(line) for line in block.splitlines()]
    assert len(commands) <= MOST_COMMANDS and not re.search(r"[;&|`]|\$\(", "".join(commands))
    return commands


class Reader:
    def __init__(self, machine, cabinet):
        self.machine, self.cabinet = machine, cabinet

    def follow(self, page):
        """Returns once the last command has begun."""
        *first, last = (f"{command} || echo FAILED" for command in commands_of(page))
        lines = [*first, "echo LAST", last]
        (self.machine.exchange / "said").write_text("")
        self.machine.check(f"""{START_AFRESH}
            printf '%s\\n' {shlex.join(lines)} >/run/typed{LOG_IN}""")
        self.cabinet.wait_until(lambda: "LAST" in self.said(), "the last command")

    def said(self):
        output = (self.machine.exchange / "said").read_text()
        assert "FAILED" not in output, output
        return output

    def screen(self, head):
        path = self.machine.exchange / "screen.png"
        self.machine.qmp("screendump", filename=str(path), format="png", device="gpu", head=head)
        return guest.read_picture(path)

    def expect(self, name, condition, head=0):
        """Returns the first picture that meets the condition. The last one seen is saved."""
        def shows():
            seen[:] = [self.screen(head)]
            self.said()
            return condition(seen[0])

        seen = []
        try:
            self.cabinet.wait_until(shows, name)
        finally:
            harness.write_png(PICTURES / f"{name}.png", seen[0])
        return seen[0]


@pytest.fixture(scope="class")
def prepared(machine, cabinet):
    PICTURES.mkdir(exist_ok=True)
    (machine.exchange / "apt").write_text(APT)
    machine.check(PREPARE)


@pytest.fixture
def reader(machine, cabinet, prepared):
    yield Reader(machine, cabinet)
    machine.run("systemctl stop reader scanstage.socket scanstage")


def share_of(picture, color):
    return (np.abs(picture.astype(int) - color).max(axis=2) <= 12).mean()


def thumbnail(picture):
    return np.array(Image.fromarray(picture).resize((140, 35), Image.BOX)).astype(int)


class TestInstallations(test_service.TestService):
    """The service's tests come first, in the same boot."""

    def test_guide_to_a_shops_screen(self, machine, reader):
        def ticker(picture):
            return np.rot90(picture)[598:616, 62:418]

        def has_slide(picture):
            upright = np.rot90(picture)
            return (share_of(ticker(picture), (255, 200, 120)) > 0.5
                    and (ticker(picture)[4:-4] < 100).all(axis=2).any()
                    and len(np.unique(upright[100:480].reshape(-1, 3), axis=0)) > 200)

        reader.follow("kiosk.md")
        first = reader.expect("shop", has_slide)
        reader.expect("shop-later", lambda picture: (ticker(picture) != ticker(first)).any())
        machine.check("setpriv --reuid reader test -w /srv/shop/photos -a -w /srv/shop/frame.json")
        assert machine.check("systemctl is-enabled scanstage") == "enabled\n"

    def test_guide_to_a_pinball_display(self, machine, reader):
        def has_dots(picture):
            red, _, blue = picture[160:320].reshape(32, 5, 128, 5, 3).transpose(4, 1, 3, 0, 2)
            lit = (red[2, 2] > 200) & (blue[2, 2] < 100)
            return lit[:22].sum() > 100 and (red[0, 0] < red[2, 2])[lit].all()

        reader.follow("pinball.md")
        reader.expect("pinball", has_dots)

    def test_guide_to_a_game_in_python(self, machine, reader):
        def has_started():
            machine.key("1")  # again and again, as the game may not be listening yet
            return '"skylance-ocean"' in machine.check("scanstage outputs")

        def is_flying(picture):
            canvas = picture[::2, ::2]
            red, _, blue = canvas[180:210].mean(axis=(0, 1))
            return blue > red + 60 and says(canvas, "SHIELD", CYAN) and says(canvas, "0080000")

        reader.follow("python.md")
        reader.expect("game-title", lambda picture: says(picture[::2, ::2], "FREE PLAY"))
        reader.cabinet.wait_until(has_started, "the game to start")
        reader.expect("game", is_flying)
        assert reader.said().endswith("LAST\n")

    def test_guide_to_a_cabinet(self, machine, reader):
        film = np.frombuffer(ffmpeg(
            "-i", EXAMPLES / "marquee/skylance.mp4", "-vf", "scale=140:35:flags=area", "-pix_fmt",
            "rgb24", "-f", "rawvideo", "-"), np.uint8).reshape(-1, 35, 140, 3)

        def frame_in(picture):
            """The number of the video's frame that is across the screen, or None."""
            rows, columns, _ = picture.shape
            top = (rows - columns // 4) // 2
            errors = np.abs(film - thumbnail(picture[top:rows - top])).mean(axis=(1, 2, 3))
            return errors.argmin() if errors.min() < 8 else None

        def arrow(picture):
            """The rows of the green arrow in RetroArch's menu."""
            green = (np.abs(picture[50:400, 30:44].astype(int) - (100, 255, 100)) < 16).all(axis=2)
            return {*np.nonzero(green)[0].tolist()}

        def has_moved(picture):
            machine.key("down", True)
            return arrow(picture) - arrow(menu)

        machine.check("echo on >/sys/class/drm/card0-Virtual-2/status")
        reader.follow("cabinet.md")
        menu = reader.expect("cabinet-retroarch", arrow)
        assert machine.check("ps -o user= -C retroarch") == "reader\n"
        frames = {None}
        for _ in range(2):
            frames.add(frame_in(reader.expect(
                "cabinet-marquee", lambda picture: frame_in(picture) not in frames, head=1)))
        reader.expect("cabinet-retroarch", has_moved)
        machine.key("down", False)
