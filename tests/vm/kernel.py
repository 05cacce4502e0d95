"""Fetches Debian's kernel and packs an initramfs for the test guest. Nothing is installed."""

import fcntl
import hashlib
import os
import re
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "scanstage" / "vm"
SERIES = "6.12"
# Debian 13's own kernel, which Debian 12 offers under a longer name.
IMAGES = f'?name("^linux-image(-{SERIES})?-amd64$")'
BOOT_MODULES = ["9pnet_virtio", "9p", "overlay", "virtio_console", "virtio_input", "evdev",
                "uinput"]

# No emulated card has a plane that scales or takes 8bpp or YUV, so vkms is told to accept all. It
# cannot compose them, which only its CRC and writeback would need: scanout.c reads the buffer.
VKMS_EDITS = [
    (r"\tDRM_FORMAT_RGB565\n", "\tDRM_FORMAT_RGB565, DRM_FORMAT_RGB332, DRM_FORMAT_C8,\n"
                               "\tDRM_FORMAT_YUV420, DRM_FORMAT_NV12\n"),
    (r"DRM_PLANE_NO_SCALING,\s+DRM_PLANE_NO_SCALING", "1, INT_MAX"),
    (r"(?=\n\treturn plane;)", "\tdrm_plane_create_scaling_filter_property(&plane->base, 3);"),
    (r"(?=\n\treturn plane;)", "\tdrm_plane_create_color_properties(&plane->base, 7, 3, 0, 0);"),
]

# An ordinary user's PATH lacks the folder of depmod and modprobe.
PATH = os.environ.get("PATH", os.defpath) + ":/usr/sbin:/sbin"

# The guest's root is the host's, read-only, under an overlay in RAM. When the first shell ends,
# systemd takes over.
INIT = """#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc proc /proc; mount -t sysfs sys /sys; mount -t devtmpfs dev /dev
for module in {modules}; do modprobe $module; done
nine="trans=virtio,version=9p2000.L,msize=524288"
mount -t 9p -o $nine,ro,cache=loose host /lower
mount -t tmpfs tmpfs /ram; mkdir /ram/upper /ram/scratch
mount -t overlay -o lowerdir=/lower,upperdir=/ram/upper,workdir=/ram/scratch overlay /root
mkdir -p /root/exchange; mount -t 9p -o $nine exchange /root/exchange
mount -t tmpfs tmpfs /root/run
for place in proc sys dev; do mount --move /$place /root/$place; done
export PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/run
exec switch_root /root /bin/sh -c '/bin/sh <>/dev/ttyS1 >&0 2>&0; exec /lib/systemd/systemd'
"""


def run(*command: object, cwd: Path | None = None) -> str:
    return subprocess.run(
        [str(word) for word in command], cwd=cwd, env={**os.environ, "PATH": PATH, "LC_ALL": "C"},
        check=True, text=True, stdout=subprocess.PIPE,
    ).stdout


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def dependency(packages: str, prefix: str) -> str:
    """Of the packages that a name or an apt pattern gives."""
    found = re.search(rf"Depends: ({prefix}\S+)", run("apt-cache", "depends", packages))
    if not found:
        raise RuntimeError(f"apt knows no {prefix}*; run apt-get update")
    return found[1]


def unpack(packages: list[str], into: Path) -> None:
    (into / "usr/lib").mkdir(parents=True)
    (into / "lib").symlink_to("usr/lib")  # Debian 12's packages use one, and Debian 13's the other
    with tempfile.TemporaryDirectory() as downloads:
        run("apt-get", "-qq", "-oAPT::Sandbox::User=root", "download", *packages,
            cwd=Path(downloads))
        for deb in Path(downloads).iterdir():
            run("sh", "-c", 'dpkg --fsys-tarfile "$0" | tar -x --keep-directory-symlink', deb,
                cwd=into)


def build_vkms(release: str, module: Path) -> None:
    """Debian ships no vkms module, so it is built from Debian's kernel source."""
    headers, source = f"linux-headers-{release}", f"linux-source-{SERIES}"
    common, kbuild = dependency(headers, "linux-headers-"), dependency(headers, "linux-kbuild-")
    with tempfile.TemporaryDirectory() as work:
        unpack([headers, common, kbuild, source], Path(work))
        sources = Path(work) / "usr/src"
        (sources / headers / "Makefile").write_text(f"include {sources / common}/Makefile\n")
        (sources / headers / "vmlinux").unlink()  # skips BTF, which would need pahole
        vkms = f"{source}/drivers/gpu/drm/vkms"
        run("tar", "xf", f"{source}.tar.xz", vkms, cwd=sources)
        plane = sources / vkms / "vkms_plane.c"
        for pattern, replacement in VKMS_EDITS:
            text, found = re.subn(pattern, replacement, plane.read_text())
            if not found:
                raise RuntimeError(f"{source}'s vkms has no {pattern}")
            plane.write_text(text)
        run("make", "-s", "-j2", "-C", sources / headers, f"M={sources / vkms}",
            "CONFIG_DRM_VKMS=m")
        shutil.copy(sources / vkms / "vkms.ko", module)


def pack_initramfs(tree: Path, release: str, modules: list[str], init: str, to: Path,
                   busybox: Path = Path("/bin/busybox")) -> None:
    run("depmod", "-b", tree, release)
    needed = run("modprobe", "-d", tree, "-S", release, "--show-depends", "-a", *modules)
    with tempfile.TemporaryDirectory() as folder:
        root, library = Path(folder), f"lib/modules/{release}"
        for name in ["bin", "proc", "sys", "dev", "lower", "ram", "root", library]:
            (root / name).mkdir(parents=True)
        shutil.copy(busybox, root / "bin")
        for module in set(re.findall(r"^insmod (.+\.ko\S*)", needed, re.MULTILINE)):
            copy = shutil.copy(module, root / library)
            if module.endswith(".xz"):
                run("unxz", copy)
        for name in ["modules.order", "modules.builtin", "modules.builtin.modinfo"]:
            shutil.copy(tree / library / name, root / library)
        run("depmod", "-b", root, release)
        (root / "init").write_text(init)
        (root / "init").chmod(0o755)
        partial = to.with_suffix(".partial")
        run("sh", "-c", 'find . | cpio --quiet -o -H newc >"$0"', partial, cwd=root)
        partial.rename(to)


def unpack_kernel(image: Path, to: Path) -> None:
    """Saves every guest from decompressing it. The offsets are those of the x86 boot protocol."""
    data = image.read_bytes()
    offset, length = struct.unpack_from("<II", data, 0x248)
    start = (data[0x1F1] + 1) * 512 + offset
    partial = to.with_suffix(".partial")
    payload = data[start:start + length - 4]  # the last four bytes give the unpacked size
    subprocess.run(["zstd", "-qdfo", partial], input=payload, check=True)
    partial.rename(to)


def prepare(drivers: list[str]) -> tuple[Path, Path]:
    """Returns the kernel and an initramfs that loads `drivers` in order, made on first use."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        tree = CACHE / "kernel"
        if not tree.exists():
            shutil.rmtree(CACHE / "partial", ignore_errors=True)
            unpack([dependency(IMAGES, f"linux-image-{SERIES}")], CACHE / "partial")
            (CACHE / "partial").rename(tree)
        image = next(tree.glob("boot/vmlinuz-*"))
        release = image.name.removeprefix("vmlinuz-")
        if not (tree / "vmlinux").exists():
            unpack_kernel(image, tree / "vmlinux")

        if "vkms" in drivers:
            vkms = tree / f"vkms-{digest(repr(VKMS_EDITS))}.ko"
            if not vkms.exists():
                build_vkms(release, vkms)
            shutil.copy(vkms, tree / "lib/modules" / release / "kernel/vkms.ko")

        modules = BOOT_MODULES + drivers
        init = INIT.format(modules=" ".join(modules))
        initramfs = tree / f"initramfs-{digest(init + repr(VKMS_EDITS))}"
        if not initramfs.exists():
            pack_initramfs(tree, release, modules, init, initramfs)
        return tree / "vmlinux", initramfs
