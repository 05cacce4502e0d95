"""The daemon inside a guest, and what the guest's kernel and monitor say about it."""

import contextlib
import json
import re
import shlex

import numpy as np
from PIL import Image

import harness
import oracle
import vm

SCANOUT = harness.BUILD / "tests/vm/scanout"
FAULTS = harness.BUILD / "tests/vm/.libs/faults.so"
SOCKET = "/run/scanstage.socket"
TRACING = "/sys/kernel/tracing"
BECOME_MASTER = """perl -e '
    open my $card, "+<", "/dev/dri/card0" or die $!; ioctl $card, 0x641E, 0 or die $!'"""


def daemon_command(*flags, env=None):
    settings = [f"{name}={value}" for name, value in {**harness.GLES2_ONLY, **(env or {})}.items()]
    return shlex.join(["env", *settings, "SCANSTAGE_CONFIG=/dev/null",
                       str(harness.BUILD / "scanstaged"), *flags])


def read_picture(path):
    with Image.open(path) as picture:
        return np.array(picture.convert("RGB"))


@contextlib.contextmanager
def another_master(machine):
    holder = machine.check("exec 3<>$(echo /dev/dri/card?); sleep infinity >&- & echo -n $!")
    try:
        yield
    finally:
        machine.check(f"kill {holder}; while [ -e /proc/{holder}/fd/3 ]; do sleep 0.1; done")


class Plane:
    """What scanout.c reports, with `buffer`, and `screen` as a plane that scales would make it."""

    def __init__(self, report, path):
        vars(self).update(json.loads(report))
        self.buffer = read_picture(path)
        (x, y, width, height), (rows, columns, _) = self.box, self.buffer.shape
        assert self.nearest or (width, height) == (columns, rows), "the plane would blur it"
        enlarged = oracle.enlarge(self.buffer, width // columns, height // rows)
        assert enlarged.shape[:2] == (height, width), "the plane's scale is not whole"
        self.screen = oracle.screen((x, y, enlarged), size=self.mode)
        self.size = columns, rows


class Machine(vm.Vm):
    def __init__(self, gpu, sound=False, disk=None):
        super().__init__(gpu, sound, disk)
        self.card = self.check("ls /dev/dri/card*").split()[-1]

    def monitor(self):
        """What QEMU's monitor shows, as height x width x RGB."""
        self.screenshot(self.exchange / "monitor.png")
        return read_picture(self.exchange / "monitor.png")

    def plane(self):
        report = self.check(shlex.join([str(SCANOUT), self.card, "/exchange/scanout.ppm"]))
        return Plane(report, self.exchange / "scanout.ppm")

    def scanout(self):
        """The DRM format code of the buffer on the plane, and the screen's picture."""
        plane = self.plane()
        return plane.format.strip(), plane.screen

    def gamma_table(self):
        """The kernel's id for the CRTC's gamma table, or 0 if it has none."""
        return json.loads(self.check(shlex.join([str(SCANOUT), self.card, "/dev/null"])))["gamma"]

    def share_png(self, name, pixels):
        """Returns the path in the guest."""
        harness.write_png(self.exchange / name, pixels)
        return f"/exchange/{name}"

    def trace_flips(self):
        self.check(f"""
            mountpoint -q {TRACING} || mount -t tracefs tracefs {TRACING}
            echo 1 >{TRACING}/events/drm/drm_vblank_event_delivered/enable
            echo >{TRACING}/trace""")

    def flips(self):
        """The kernel's vertical blank count at each flip since `trace_flips`."""
        trace = self.check(f"cat {TRACING}/trace")
        return [int(count) for count in re.findall(r"event_delivered: .*seq=(\d+)", trace)]

    def refusal(self, *flags):
        """The output of a daemon that must not start."""
        command = daemon_command("--socket", "/run/refused.socket", *flags)
        status, output = self.run(f"timeout {vm.PATIENCE // 2} {command}")
        assert status == 1, f"the daemon ended with status {status}:\n{output}"
        return output


class Daemon(harness.Connection):
    """A running scanstaged, and a connection to it that socat relays out of the guest."""

    def __init__(self, machine, *flags, env=None, cgroup=None, wrapper=()):
        super().__init__(machine.port)
        self.socket.settimeout(vm.PATIENCE)
        self._machine = machine
        machine.check(f"""
            rm -f /run/status /run/pid
            (set +e
             {f"echo $BASHPID >{cgroup}/cgroup.procs" if cgroup else ""}
             {shlex.join(wrapper)} {daemon_command("--socket", SOCKET, *flags, env=env)} &
             echo $! >/run/pid
             wait $!; echo $? >/run/status) >/run/log 2>&1 &
            until [ -S {SOCKET} ]; do
                if [ -s /run/status ]; then cat /run/log; exit 1; fi
                sleep 0.2
            done
            socat UNIX-CONNECT:{SOCKET},retry=10 /dev/vport*p1 >/run/relay.log 2>&1 &
            echo $! >/run/relay.pid""")
        self.sync()

    def log(self):
        return self._machine.check("cat /run/log")

    def open_cards(self):
        links = self._machine.check("readlink /proc/$(cat /run/pid)/fd/*")
        return set(re.findall(r"/dev/dri/card\d+", links))

    def finish(self, expected=0):
        """Sends SIGTERM unless the daemon has ended, and checks that all went well."""
        status = self._machine.check("""
            [ -s /run/status ] || kill $(cat /run/pid)
            until [ -s /run/status ]; do sleep 0.1; done
            while [ -e /proc/$(cat /run/relay.pid)/fd/0 ]; do sleep 0.1; done
            cat /run/status""")
        self.close()
        log = self.log()
        assert int(status) == expected, f"the daemon ended with status {status}{log}"
        harness.assert_no_fault(log)
