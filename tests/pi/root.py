"""Makes a Debian 13 arm64 root, as Raspberry Pi OS has, and builds this checkout for it.

Nothing is installed. The root has Mesa's vc4 and v3d drivers, and the shims that stand in for
their kernel halves.
"""

import fcntl
import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import BUILD, SOURCE

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "scanstage" / "pi"
ROOT = CACHE / "root"
LIBRARIES = ROOT / "usr/lib/aarch64-linux-gnu"
PI_BUILD = BUILD / "pi"
COMPILER = ["aarch64-linux-gnu-gcc", f"--sysroot={ROOT}"]
LINKER_FLAGS = [f"-L{LIBRARIES}", f"-B{LIBRARIES}",
                f"-Wl,-rpath-link,{LIBRARIES},--allow-shlib-undefined"]
# Through the root's own loader, and not qemu's -L, so that programs see this machine's files.
EMULATOR = ["qemu-aarch64", "-cpu", "cortex-a53", LIBRARIES / "ld-linux-aarch64.so.1",
            "--library-path", LIBRARIES]
RUNTIME = ["libc6-dev", "check", "libegl-mesa0", "libgl1-mesa-dri", "mesa-drm-shim"]


def obstacle():
    """Why it cannot be done here, if it cannot."""
    missing = [tool for tool in ("apt-get", COMPILER[0], EMULATOR[0]) if not shutil.which(tool)]
    return f"the Pi's drivers need {', '.join(missing)}" if missing else None


def run(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, **options)
    assert done.returncode == 0, f"{command[0]} failed:\n{done.stderr.decode()[-4000:]}"
    return done.stdout


def download(packages):
    """From the mirror that this machine uses, with all that they depend on."""
    mirror = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()[0]
    state = CACHE / "apt"
    for folder in ("lists/partial", "archives/partial"):
        (state / folder).mkdir(parents=True, exist_ok=True)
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
    return sorted((state / "archives").glob("*.deb"))


def make_root():
    depends = (SOURCE / "debian/control").read_text().split("\n\n")[0]
    packages = RUNTIME + re.findall(r"^ (\S+-dev)\b(?!.*<)", depends, re.MULTILINE)
    stamp = ROOT / "made-for"
    if stamp.exists() and stamp.read_text().split() == packages:
        return
    run("bash", "-ec", f'source "{SOURCE}/tests/package/common.sh"; unpack "$@"', "-", ROOT,
        *download(packages), env={**os.environ, "SCANSTAGE_BUILD": str(BUILD)})
    shutil.rmtree(CACHE / "apt")
    stamp.write_text(" ".join(packages))


def build(*targets):
    """Warnings are errors."""
    CACHE.mkdir(parents=True, exist_ok=True)
    env = {key: value for key, value in os.environ.items()
           if key not in ("MAKEFLAGS", "MAKELEVEL", "MFLAGS")}
    env |= {"PKG_CONFIG_SYSROOT_DIR": str(ROOT),
            "PKG_CONFIG_LIBDIR": f"{LIBRARIES}/pkgconfig:{ROOT}/usr/share/pkgconfig"}
    with (CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        make_root()
        PI_BUILD.mkdir(exist_ok=True)
        if not (PI_BUILD / "Makefile").exists():
            # The daemon starts this machine's media helper, which needs no emulator.
            (PI_BUILD / "libexec").mkdir(exist_ok=True)
            run("ln", "-sfn", BUILD, PI_BUILD / "libexec/scanstage")
            run(SOURCE / "configure", "--host=aarch64-linux-gnu", "--enable-werror", "CFLAGS=-O2",
                f"--libexecdir={PI_BUILD}/libexec", "PKG_CONFIG=pkg-config",
                f"CC={' '.join(COMPILER)}",
                f"LDFLAGS={' '.join(LINKER_FLAGS)}", cwd=PI_BUILD, env=env)
        for target in targets:  # `all` starts a second make, which would race with the rest
            run("make", "-s", f"-j{os.cpu_count()}", target, cwd=PI_BUILD, env=env)
