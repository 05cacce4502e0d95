#!/usr/bin/python3
"""Runs the host's programs on a real kernel with a KMS display, in QEMU.

The guest has a keyboard, an absolute pointer and uinput, and no network. It sees the host's files
by the same paths, and nothing that it writes comes back except through /exchange.

    tests/vm/vm.py --gpu cirrus --shot screen.png -- build/scanstaged --socket /run/s
"""

import argparse
import contextlib
import json
import os
import platform
import re
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import kernel

# name: (QEMU devices, kernel modules). QEMU cannot see vkms: read it back with scanout.c.
# vgem is a card without KMS. Loaded first it becomes card0, as v3d may on a Raspberry Pi.
GPUS: dict[str, tuple[list[str], list[str]]] = {
    "cirrus": (["cirrus-vga"], ["cirrus"]),
    "virtio": (["virtio-gpu-pci,id=gpu,xres=640,yres=480,max_outputs=2"], ["virtio_gpu"]),
    "vkms": ([], ["vgem", "vkms"]),
}

# With no mixer it starts unmuted. What it plays goes to a WAV file, and never to the host's card.
SOUND_CARD = (["intel-hda", "hda-output,audiodev=speaker,mixer=off"],
              ["snd_hda_codec_generic", "snd_hda_intel"])

# It takes as few writes a second as a poor SD card.
DISK = (["virtio-blk-pci,drive=disk"], ["virtio_blk", "crc32c_generic", "ext4"])
DRIVE = "id=disk,if=none,format=raw,throttling.iops-write=50"

# program: its Debian package
TOOLS = {
    "qemu-system-x86_64": "qemu-system-x86",
    "busybox": "busybox-static",
    "cpio": "cpio",
    "dbus-daemon": "dbus",
    "depmod": "kmod",
    "mkfs.ext4": "e2fsprogs",
    "socat": "socat",
    "sudo": "sudo",
    "systemctl": "systemd",
    "udevadm": "udev",
    "unxz": "xz-utils",
    "zstd": "zstd",
}

# The second line leaves out work that is slow under emulation and that no test depends on.
# Watchdogs are off until a test wants them: on a busy host, a first frame outlasts them.
# With norandmaps, QEMU translates Mesa and LLVM once, and not for each daemon.
KERNEL_ARGUMENTS = ("console=ttyS0 quiet oops=panic panic=-1 vt.global_cursor_default=0 "
                    "mitigations=off norandmaps cryptomgr.notests rodata=off no_timer_check "
                    "systemd.service_watchdogs=0")

# Of all that the host would start, a journal, udevd and a login prompt remain. The shell is added.
FORGET_HOST_SERVICES = """
rm -rf /.dockerenv /etc/systemd/system /etc/fstab /var/log/journal
rm -rf /lib/systemd/system-generators /lib/systemd/system/*.target.wants
mkdir -p /etc/systemd/system/{sysinit,multi-user}.target.wants
cd /etc/systemd/system
ln -s /lib/systemd/system/multi-user.target default.target
ln -s /lib/systemd/system/systemd-{journald,udevd}.service sysinit.target.wants
ln -s /lib/systemd/system/getty@.service multi-user.target.wants/getty@tty1.service
ln -s ../shell.service multi-user.target.wants
echo DefaultTimeoutStartSec=infinity >>../system.conf
cat >shell.service <<END
[Service]
Environment=PS1=systemd#
ExecStartPre=udevadm trigger --action=add --subsystem-match=input --subsystem-match=drm
ExecStartPre=udevadm trigger --action=add --subsystem-match=sound
ExecStart=/bin/sh -c '/bin/sh <>/dev/ttyS1 >&0 2>&0'
END
"""

POINTER_RANGE = 0x7fff  # of both axes of QEMU's tablet
PATIENCE = 180  # seconds before the guest counts as hung


def obstacle() -> str | None:
    """Why no guest can run here, if none can."""
    if platform.machine() != "x86_64" or not shutil.which("apt-get"):
        return "the guest needs a Debian host on amd64"
    missing = [name for tool, name in TOOLS.items() if not shutil.which(tool, path=kernel.PATH)]
    return f"the guest needs the packages {' '.join(missing)}" if missing else None


class GuestStopped(RuntimeError):
    pass


class Qemu:
    """A running emulator of any machine. Use it in a `with` statement.

    `command` runs in a folder of its own, and puts the guest's shell on `chardev:shell`.
    """

    def __init__(self, *command: object) -> None:
        self._temporary = tempfile.TemporaryDirectory(prefix="scanstage-vm-")
        self.folder = Path(self._temporary.name)
        self.exchange = self.folder / "exchange"  # /exchange in the guest
        self.exchange.mkdir()
        self.process = subprocess.Popen(
            [*map(str, command), "-accel", "tcg", "-smp", "1",
             "-nodefaults", "-nic", "none", "-display", "none", "-no-reboot",
             "-virtfs", "local,path=exchange,mount_tag=exchange,security_model=none",
             "-chardev", "socket,id=shell,path=shell,server=on,wait=off",
             "-qmp", "unix:qmp,server=on,wait=off"],
            stdin=subprocess.DEVNULL, cwd=self.folder,
        )
        with self._stopping_on_error():
            self._shell = self._connect(self.folder / "shell")
            self._monitor = self._connect(self.folder / "qmp")
            self._replies = self._monitor.makefile("r")
            self._replies.readline()
            self.qmp("qmp_capabilities")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._replies.close()
        self._monitor.close()
        self._shell.close()
        self._stop()

    def run(self, script: str) -> tuple[int, str]:
        """Runs a bash script in the guest. Returns its status and output."""
        (self.exchange / "script").write_text(f"{script}\n")
        self._shell.sendall(b"bash /exchange/script </dev/null >/exchange/output 2>&1; "
                            b"echo status=$?=\n")
        status = int(self._read_until(rb"status=(\d+)=")[1])
        return status, (self.exchange / "output").read_text(errors="replace")

    def check(self, script: str) -> str:
        """The output of a script that must succeed."""
        status, output = self.run(f"set -e\n{script}")
        if status != 0:
            raise RuntimeError(f"{script} ended with status {status}:\n{output}")
        return output

    def qmp(self, command: str, **arguments: Any) -> Any:
        self._monitor.sendall(json.dumps({"execute": command, "arguments": arguments}).encode())
        while "event" in (reply := json.loads(self._replies.readline())):
            pass
        if "error" in reply:
            raise RuntimeError(f"{command}: {reply['error']['desc']}")
        return reply["return"]

    def screenshot(self, png: Path) -> None:
        """Saves what the emulated monitor shows."""
        self.qmp("screendump", filename=str(png.resolve()), format="png")

    def cut_power(self) -> None:
        self.process.kill()
        self.process.wait()

    @contextlib.contextmanager
    def _stopping_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            if (self.folder / "console").exists():
                sys.stderr.write((self.folder / "console").read_text(errors="replace"))
            self._stop()
            raise

    def _connect(self, path: Path) -> socket.socket:
        while self.process.poll() is None:
            peer = socket.socket(socket.AF_UNIX)
            if peer.connect_ex(str(path)) == 0:
                peer.settimeout(PATIENCE)
                return peer
            peer.close()
            time.sleep(0.05)
        raise RuntimeError("QEMU did not start")

    def _read_until(self, pattern: bytes) -> re.Match[bytes]:
        seen = b""
        while not (found := re.search(pattern, seen)):
            if not (chunk := self._shell.recv(4096)):
                raise GuestStopped("the guest stopped")
            seen += chunk
        return found

    def _stop(self) -> None:
        self.cut_power()
        self._temporary.cleanup()


class Vm(Qemu):
    """A booted guest, whose files are the host's."""

    def __init__(self, gpu: str, sound: bool = False, disk: Path | None = None) -> None:
        """`disk` is an image, which becomes /dev/vda."""
        try:
            self._boot(gpu, sound, disk)
        except GuestStopped:
            # Now and then, QEMU 7.2 garbles a flag while the kernel patches its own code.
            self._boot(gpu, sound, disk)

    def _boot(self, gpu: str, sound: bool, disk: Path | None) -> None:
        devices, drivers = GPUS[gpu]
        if sound:
            devices, drivers = devices + SOUND_CARD[0], drivers + SOUND_CARD[1]
        if disk:
            devices, drivers = devices + DISK[0], drivers + DISK[1]
        image, initramfs = kernel.prepare(drivers)
        super().__init__(
            "qemu-system-x86_64", "-cpu", "Nehalem", "-m", "2048",
            "-kernel", image, "-initrd", initramfs, "-append", KERNEL_ARGUMENTS,
            "-virtfs",
            "local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap",
            "-serial", "file:console", "-serial", "chardev:shell",
            "-chardev", "socket,id=port,path=port,server=on,wait=off",
            "-audiodev", "wav,id=speaker,path=speaker.wav,out.frequency=48000",
            "-device", "virtio-serial-pci", "-device", "virtserialport,chardev=port,nr=1",
            "-device", "virtio-keyboard-pci", "-device", "virtio-tablet-pci",
            *(["-drive", f"{DRIVE},file={disk.resolve()}"] if disk else []),
            *(word for device in devices for word in ("-device", device)))
        self.port = self.folder / "port"  # a Unix socket, whose other end is /dev/vport*p1
        self.speaker = self.folder / "speaker.wav"  # 16-bit stereo at 48 kHz
        with self._stopping_on_error():
            self._read_until(rb"# $")

    def run(self, script: str) -> tuple[int, str]:
        """In the current folder."""
        return super().run(f"cd {shlex.quote(os.getcwd())}\n{script}")

    def start_udev(self) -> None:
        """Without udevd, libinput sees no devices and nobody hears of hotplug."""
        self.check("""
            /lib/systemd/systemd-udevd --daemon --resolve-names=late >/run/udev.log 2>&1
            udevadm trigger --settle --action=add --subsystem-match=input --subsystem-match=drm""")

    def start_systemd(self, preparation: str) -> None:
        """Makes systemd process 1, after a script that installs what it is to start."""
        self.check(FORGET_HOST_SERVICES)
        self.check(preparation)
        self._shell.sendall(b"exit\n")
        # The first shell's last prompt may follow the echo, and what is typed at that one is lost.
        self._read_until(rb"systemd#$")

    def key(self, name: str, down: bool | None = None) -> None:
        """Presses or releases a key, or both. Names are QEMU's: "a", "ret", "left", "ctrl"."""
        self._press("key", {"key": {"type": "qcode", "data": name}}, down)

    def click(self, button: str = "left", down: bool | None = None) -> None:
        """Presses or releases a button of the pointer, or both."""
        self._press("btn", {"button": button}, down)

    def point(self, x: float, y: float) -> None:
        """Moves the pointer. Both run from 0 to 1, from the monitor's top left corner."""
        self.qmp("input-send-event", events=[
            {"type": "abs", "data": {"axis": axis, "value": round(value * POINTER_RANGE)}}
            for axis, value in [("x", x), ("y", y)]])

    def _press(self, kind: str, what: dict[str, Any], down: bool | None) -> None:
        for state in [True, False] if down is None else [down]:
            self.qmp("input-send-event", events=[{"type": kind, "data": {**what, "down": state}}])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--gpu", choices=GPUS, default="virtio")
    parser.add_argument("--shot", type=Path, metavar="PNG",
                        help="leave the command running and save the screen")
    parser.add_argument("--after", type=float, default=15, metavar="SECONDS",
                        help="how long to wait before the shot (default 15)")
    parser.add_argument("command", nargs="+")
    options = parser.parse_args()
    if options.shot and not GPUS[options.gpu][0]:
        parser.error(f"{options.gpu} has no emulated monitor to take a shot of")
    if reason := obstacle():
        sys.exit(f"vm.py: {reason}")

    script = shlex.join(options.command)
    with Vm(options.gpu) as vm:
        status, output = vm.run(f"{script} & sleep {options.after}" if options.shot else script)
        if options.shot:
            vm.screenshot(options.shot)
    print(output, end="")
    return status


if __name__ == "__main__":
    sys.exit(main())
