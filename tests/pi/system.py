"""A whole Debian 13 for arm64 in QEMU, with its own kernel and systemd, and our packages for it."""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

import root
from harness import BUILD, SOURCE

sys.path.append(str(SOURCE / "tests/vm"))
import kernel  # noqa: E402
import vm  # noqa: E402

SYSROOT = root.CACHE / "sysroot"
IMAGE = root.CACHE / "system"
WIDTH, HEIGHT = 640, 480
PATIENCE = 3600  # seconds, for dpkg to install a whole system

# program: its Debian package
TOOLS = {
    "qemu-system-aarch64": "qemu-system-arm",
    root.COMPILER: "gcc-aarch64-linux-gnu",
    "cpio": "cpio",
    "depmod": "kmod",
    "dh": "debhelper",
    "dh_python3": "dh-python",
    "lintian": "lintian",
    "mkfs.ext4": "e2fsprogs",
}

# All else is there only because our packages depend on it, so a missing dependency shows.
BASE = ["?essential", "apt", "busybox-static", "dbus", "kmod", "linux-image-arm64", "login",
        "mount", "systemd-sysv", "udev"]

# Only what reaches the disk. The display's driver is left for udev to load, as on a Pi.
MODULES = ["virtio_pci", "virtio_blk", "crc32c_generic", "ext4"]
INIT = f"""#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t devtmpfs dev /dev
modprobe -a {" ".join(MODULES)}
mount -t ext4 /dev/vda /root
mount --move /dev /root/dev
exec switch_root /root ${{program:-/sbin/init}}
"""

# On a busy host, the guest is slow enough to outlast the watchdog and the timeouts.
KERNEL_ARGUMENTS = ("console=ttyAMA0 quiet panic=-1 vt.global_cursor_default=0 "
                    "systemd.service_watchdogs=0 systemd.default_timeout_start_sec=infinity "
                    "systemd.default_device_timeout_sec=infinity")

MOUNT_EXCHANGE = ("mkdir -p /exchange; "
                  "mount -t 9p -o trans=virtio,version=9p2000.L,msize=524288 exchange /exchange")

# The files are in place, but dpkg knows of none. It never hears of the kernel, whose scripts would
# spend minutes on another initramfs.
BOOTSTRAP = """
    export PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive
    chown -Rh 0:0 /etc /usr /var
    mount -t proc proc /proc
    cd /exchange; rm linux-image-*
    dpkg="dpkg --force-unsafe-io"
    $dpkg --force-depends --install base-passwd_* mawk_*
    $dpkg --force-depends --unpack *.deb
    $dpkg --configure --pending
    passwd --delete root
    sync"""


def obstacle():
    """Why it cannot be done here, if it cannot."""
    missing = [name for tool, name in TOOLS.items() if not shutil.which(tool, path=kernel.PATH)]
    return f"the boot needs: sudo apt install {' '.join(missing)}" if missing else None


class System(vm.Qemu):
    """It has just been switched on. The disk changes only if `writes`."""

    def __init__(self, disk, *arguments, writes=False):
        self._began = time.monotonic()
        super().__init__(
            "qemu-system-aarch64", "-M", "virt", "-cpu", "cortex-a53", "-m", 1024,
            "-kernel", IMAGE / "vmlinuz", "-initrd", IMAGE / "initramfs",
            "-append", " ".join([KERNEL_ARGUMENTS, *arguments]), "-serial", "chardev:shell",
            "-drive", f"id=disk,if=none,format=raw,cache=unsafe,file={disk}",
            *([] if writes else ["-snapshot"]), "-device", "virtio-blk-pci,drive=disk",
            "-device", f"virtio-gpu-pci,xres={WIDTH},yres={HEIGHT}",
            "-device", "virtio-keyboard-pci")
        self._shell.settimeout(PATIENCE)

    def take_shell(self):
        """Waits for a prompt on the serial line."""
        self._read_until(rb"# ")
        self._shell.sendall(f"{MOUNT_EXCHANGE}; export SCANSTAGE_TIMEOUT={PATIENCE}\n".encode())
        self._read_until(rb"# ")

    def log_in(self):
        self._read_until(rb"login: ")
        self._shell.sendall(b"root\n")
        self.take_shell()

    def power_off(self):
        self._shell.sendall(b"poweroff\n")
        while self._shell.recv(4096):
            pass

    def monitor(self):
        """What the monitor shows, as height x width x RGB."""
        self.screenshot(self.folder / "monitor.png")
        with Image.open(self.folder / "monitor.png") as picture:
            return np.array(picture.convert("RGB"))

    def wait_for(self, is_wanted, what):
        """Returns the seconds since power until the monitor shows it, and QEMU's CPU time."""
        deadline = time.monotonic() + 5 * vm.PATIENCE
        while (picture := self.monitor()).shape != (HEIGHT, WIDTH, 3) or not is_wanted(picture):
            assert time.monotonic() < deadline, f"gave up waiting for {what}"
            time.sleep(0.25)
        status = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        ticks = int(status[11]) + int(status[12])  # utime and stime
        return time.monotonic() - self._began, ticks / os.sysconf("SC_CLK_TCK")


def build_packages():
    """Returns their folder. The build dependencies are in SYSROOT, where dpkg does not see them."""
    folder = BUILD / "packages-arm64"
    with root.locked(), tempfile.TemporaryDirectory() as programs:
        root.make_sysroot(SYSROOT, root.libraries_needed("noviewer"))
        wrapper = Path(programs, "dpkg-shlibdeps")
        wrapper.write_text("#!/bin/sh\n"
                           f'exec /usr/bin/dpkg-shlibdeps "-l{SYSROOT / root.LIBRARY_FOLDER}" "$@"')
        wrapper.chmod(0o755)
        root.run(SOURCE / "tests/package/build", folder, "--host-arch=arm64",
                 "--no-check-builddeps", "--build-profiles=nocheck,pkg.scanstage.noviewer",
                 env=root.cross_environment(SYSROOT) | {
                     "PATH": f"{programs}:{os.environ['PATH']}", "SCANSTAGE_BUILD": str(BUILD),
                     "DEB_LDFLAGS_APPEND": root.linker_flags(SYSROOT)})
    return folder


def make_image(archives):
    tree = IMAGE / "tree"
    root.unpack(archives, tree)
    vmlinuz, = tree.glob("boot/vmlinuz-*")
    shutil.copy(vmlinuz, IMAGE / "vmlinuz")
    kernel.pack_initramfs(tree, vmlinuz.name.removeprefix("vmlinuz-"), MODULES, INIT,
                          IMAGE / "initramfs", tree / "bin/busybox")
    kernel.run("mkfs.ext4", "-qF", "-d", tree, IMAGE / "disk", "3G")
    shutil.rmtree(tree)
    with System(IMAGE / "disk", "program=/bin/sh", writes=True) as system:
        for archive in archives:
            shutil.copy(archive, system.exchange)
        system.take_shell()
        system.check(BOOTSTRAP)


def make_disk(packages, disk):
    """A system that has all that `packages` depend on, but not themselves."""
    needs = repr([BASE, INIT, BOOTSTRAP,
                  *(root.run("dpkg-deb", "--field", deb, "Depends") for deb in packages)])
    stamp = IMAGE / "made-for"
    with root.locked():
        if not stamp.exists() or stamp.read_text() != needs:
            shutil.rmtree(IMAGE, ignore_errors=True)
            with root.download([*BASE, *packages]) as archives:
                make_image(archives)
            stamp.write_text(needs)
        root.run("cp", "--sparse=always", IMAGE / "disk", disk)
