"""A guest under systemd with two screens, the installed build, and an ordinary user called pi."""

import json
import operator
import re
import shlex
import subprocess
import time

import guest
import harness
import vm

RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
CONSOLE = (255, 255, 255)
FRONT_END, GAME = harness.BUILD / "tests/vm/front_end", harness.BUILD / "tests/vm/game"
MOVING = {"width": 64, "height": 48, "background": "#f00", "children": [
    {"name": "dot", "type": "rect", "width": 4, "height": 4,
     "animations": [{"to": {"x": 32}, "ms": 1000, "ease": "step", "yoyo": True, "repeat": -1}]}]}

# softpipe starts sooner than llvmpipe under emulation.
INSTALL = """
    PATH=$PATH:/usr/local/bin:/usr/local/sbin
    cp -r /exchange/root/. /
    systemd-sysusers scanstage.conf; systemd-tmpfiles --create scanstage.conf
    useradd -m -s /bin/bash -G video,render,input pi
    echo on >/sys/class/drm/card0-Virtual-2/status
    echo DefaultEnvironment=GALLIUM_DRIVER=softpipe >>/etc/systemd/system.conf
    mkdir -p /srv; cp /exchange/moving.json /srv
"""


def color_of(picture):
    """Near a corner, where there is neither a dot, a cursor nor a border."""
    rows, columns, _ = picture.shape
    return tuple(picture[rows * 7 // 8, columns * 3 // 4].tolist())


class Arcade:
    def __init__(self, machine, preparation):
        self.machine = machine
        root = machine.exchange / "root"
        subprocess.run(["make", "-s", "-C", harness.BUILD, "install", f"DESTDIR={root}"],
                       check=True, capture_output=True)
        self.settings = "/" + str(next(root.glob("**/etc/scanstage")).relative_to(root))
        (machine.exchange / "moving.json").write_text(json.dumps(MOVING))
        machine.start_systemd(f"{INSTALL}\nsettings={self.settings}/scanstage.ini\n{preparation}")

    def wait_until(self, condition, what):
        deadline = time.monotonic() + vm.PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting for {what}:\n{self.logs()}"
            time.sleep(0.05)

    def logs(self):
        return self.machine.run("journalctl -o cat -n 60; tail -n 30 /tmp/program.log")[1]

    def marquee(self):
        """The buffer that the second connector scans out."""
        path = self.machine.exchange / "marquee.png"
        self.machine.qmp("screendump", filename=str(path), format="png", device="gpu", head=1)
        return guest.read_picture(path)

    def expect_screen(self, color, never=None):
        def shows():
            seen = color_of(self.machine.monitor())
            assert seen != never, f"{never} showed before {color}"
            return seen == color

        self.wait_until(shows, f"a screen of {color}")

    def expect_marquee(self, color):
        self.wait_until(lambda: color_of(self.marquee()) == color, f"a marquee of {color}")

    def expect_live_marquee(self, output="main"):
        self.as_user(f"scanstage show text=. background=#00f output={output}")
        self.expect_marquee(BLUE)
        self.as_user(f"scanstage show /srv/moving.json output={output}")
        self.expect_moving_marquee()

    def expect_moving_marquee(self):
        self.expect_marquee(RED)
        first = self.marquee()
        self.wait_until(lambda: (self.marquee() != first).any(), "the marquee to move")

    def as_user(self, script):
        return self.machine.check("setpriv --reuid pi --regid pi --init-groups "
                                  f"env HOME=/home/pi sh -c {shlex.quote(script)}")

    def states(self):
        return [each["state"] for each in json.loads(self.as_user("scanstage outputs"))["outputs"]]

    def daemon(self):
        return self.machine.check("systemctl show --value -p MainPID scanstage").strip()

    def holdings(self):
        """The daemon's descriptors, the card's open files and the framebuffers."""
        files, clients, buffers = self.machine.check(f"""
            mountpoint -q /sys/kernel/debug || mount -t debugfs debugfs /sys/kernel/debug
            ls /proc/{self.daemon()}/fd | wc -l; cd /sys/kernel/debug/dri/0
            tail -n +2 clients | wc -l; grep -c ^framebuffer framebuffer""").split()
        return int(files), int(clients), int(buffers)

    def expect_holdings(self, most):
        """A file server or a reply may be on its way out."""
        self.wait_until(lambda: all(map(operator.le, self.holdings(), most)), f"at most {most}")

    def assert_no_fault(self):
        journal = self.machine.check("journalctl -o cat")
        assert not re.findall(r"^(?:bug: |error: .*\.ini:|cannot save).*", journal, re.MULTILINE)
