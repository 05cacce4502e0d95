"""Makes roots of Debian 13 for arm64, as Raspberry Pi OS has, and builds this checkout for one.

Nothing is installed. ROOT has Mesa's vc4 and v3d drivers, and the shims that stand in for their
kernel halves.
"""

import contextlib
import fcntl
import io
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from harness import BUILD, SOURCE

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "scanstage" / "pi"
ROOT = CACHE / "root"
LIBRARY_FOLDER = "usr/lib/aarch64-linux-gnu"
LIBRARIES = ROOT / LIBRARY_FOLDER
PI_BUILD = BUILD / "pi"
COMPILER = "aarch64-linux-gnu-gcc"
# Through the root's own loader, and not qemu's -L, so that programs see this machine's files.
EMULATOR = ["qemu-aarch64", "-cpu", "cortex-a53", LIBRARIES / "ld-linux-aarch64.so.1",
            "--library-path", LIBRARIES]
RUNTIME = ["check", "libegl-mesa0", "libgl1-mesa-dri", "mesa-drm-shim"]


def obstacle():
    """Why it cannot be done here, if it cannot."""
    missing = [tool for tool in ("apt-get", COMPILER, EMULATOR[0]) if not shutil.which(tool)]
    return f"the Pi's drivers need {', '.join(missing)}" if missing else None


def run(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, **options)
    assert done.returncode == 0, f"{command[0]} failed:\n{done.stderr.decode()[-4000:]}"
    return done.stdout


@contextlib.contextmanager
def locked():
    """For whoever changes the cache."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextlib.contextmanager
def download(packages):
    """The archives of all that `packages` need, from the mirror that this machine uses."""
    mirror = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()[0]
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        state = Path(folder)
        for name in ("lists/partial", "archives/partial"):
            (state / name).mkdir(parents=True)
        (state / "sources.list").write_text(
            f"deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] {mirror.decode()} "
            "trixie main\n")
        apt = ["apt-get", "-qq", *(f"-o{option}" for option in [
            "APT::Architecture=arm64", "APT::Architectures=arm64", f"Dir::State={state}",
            "Dir::State::status=/dev/null", f"Dir::Cache={state}",
            f"Dir::Cache::archives={state}/archives", f"Dir::Etc::sourcelist={state}/sources.list",
            "Dir::Etc::sourceparts=/dev/null", "Debug::NoLocking=true", "APT::Sandbox::User=root",
            "APT::Install-Recommends=false"])]
        run(*apt, "update")
        run(*apt, "install", "--download-only", *packages)
        yield sorted((state / "archives").glob("*.deb"))


def unpack(archives, root):
    """As dpkg would on a merged /usr, but with no scripts run and links that stay inside."""
    shutil.rmtree(root, ignore_errors=True)
    for name in ("bin", "lib", "sbin"):
        (root / "usr" / name).mkdir(parents=True)
        (root / name).symlink_to(f"usr/{name}")
    for archive in archives:
        run("tar", "-x", "--keep-directory-symlink", "-C", root,
            input=run("dpkg-deb", "--fsys-tarfile", archive))
    for link in list(root.rglob("*")):
        if link.is_symlink() and (target := link.readlink()).is_absolute():
            link.unlink()
            link.symlink_to(os.path.relpath(f"{root}{target}", link.parent))


def libraries_needed(*left_out):
    """Those of debian/control, but for any that a build profile of `left_out` drops."""
    source = (SOURCE / "debian/control").read_text().split("\n\n")[0]
    return ["libc6-dev", *(name for name, rest in re.findall(r"^ (\S+-dev)\b(.*)", source, re.M)
                           if not any(profile in rest for profile in left_out))]


def make_sysroot(root, packages):
    stamp = root / "made-for"
    if stamp.exists() and stamp.read_text().split() == packages:
        return
    with download(packages) as archives:
        unpack(archives, root)
        # dpkg-shlibdeps takes a tree with this folder for a package, and asks it what to depend on.
        (root / "DEBIAN").mkdir()
        for archive in archives:
            control = io.BytesIO(run("dpkg-deb", "--ctrl-tarfile", archive))
            with tarfile.open(fileobj=control) as tar:
                for name in {"./shlibs", "./symbols"}.intersection(tar.getnames()):
                    with (root / "DEBIAN" / name).open("ab") as versions:
                        versions.write(tar.extractfile(name).read())
    stamp.write_text(" ".join(packages))


def cross_environment(root):
    """For configure and make."""
    libraries = root / LIBRARY_FOLDER
    inherited = {key: value for key, value in os.environ.items()
                 if key not in ("MAKEFLAGS", "MAKELEVEL", "MFLAGS")}
    return inherited | {
        "CC": f"{COMPILER} --sysroot={root}", "PKG_CONFIG": "pkg-config",
        "PKG_CONFIG_SYSROOT_DIR": str(root),
        "PKG_CONFIG_LIBDIR": f"{libraries}/pkgconfig:{root}/usr/share/pkgconfig"}


def linker_flags(root):
    """The root's C library comes before the cross compiler's own, which may be older."""
    libraries = root / LIBRARY_FOLDER
    return f"-L{libraries} -B{libraries} -Wl,-rpath-link,{libraries},--allow-shlib-undefined"


def build(*targets):
    """Warnings are errors."""
    env = cross_environment(ROOT)
    with locked():
        make_sysroot(ROOT, RUNTIME + libraries_needed("nomedia", "noviewer"))
        PI_BUILD.mkdir(exist_ok=True)
        if not (PI_BUILD / "Makefile").exists():
            # The daemon starts this machine's media helper, which needs no emulator.
            (PI_BUILD / "libexec").mkdir(exist_ok=True)
            run("ln", "-sfn", BUILD, PI_BUILD / "libexec/scanstage")
            run(SOURCE / "configure", "--host=aarch64-linux-gnu", "--enable-werror", "CFLAGS=-O2",
                f"--libexecdir={PI_BUILD}/libexec", f"LDFLAGS={linker_flags(ROOT)}",
                cwd=PI_BUILD, env=env)
        for target in targets:  # `all` starts a second make, which would race with the rest
            run("make", "-s", f"-j{os.cpu_count()}", target, cwd=PI_BUILD, env=env)
