"""The last release, exported from git and built once into the cache."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import BUILD, SOURCE

COMMIT = "89b4f35"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "scanstage" / "released"
TREE = CACHE / COMMIT


def succeeds(*command):
    return shutil.which(command[0]) and not subprocess.run(command, capture_output=True).returncode


def obstacle():
    """Why the release cannot be built here, or None."""
    if not succeeds("git", "-C", SOURCE, "cat-file", "-e", f"{COMMIT}^{{commit}}"):
        return f"needs a git clone with the commit {COMMIT}"
    if not succeeds("pkg-config", "--exists", "inih"):
        return f"needs libinih-dev to build {COMMIT}"
    return None


def build():
    if (TREE / "built").exists():
        return
    shutil.rmtree(TREE, ignore_errors=True)
    (TREE / "build").mkdir(parents=True)
    archive = subprocess.check_output(["git", "-C", SOURCE, "archive", COMMIT])
    subprocess.run(["tar", "-x"], input=archive, cwd=TREE, check=True)
    # Without the variables of the make that runs this. Nothing is timed, so nothing is optimised.
    subprocess.run(["env", "-u", "MAKEFLAGS", "sh", "-ec", """
        autoreconf -i
        cd build
        ../configure --quiet --disable-viewer --disable-dependency-tracking CFLAGS=-O0
        make -s -j2
        """], cwd=TREE, check=True)
    (TREE / "built").touch()


class Version:
    """The programs, libraries and Python module of one source tree and its build."""

    def __init__(self, source, build):
        self.build = build
        self.environment = {"PATH": f"{build}:{os.environ['PATH']}",
                            "SCANSTAGE": str(build / "scanstage"),
                            "LD_LIBRARY_PATH": str(build / ".libs"),
                            "PYTHONPATH": str(source / "src/client/python"),
                            "PYTHONDONTWRITEBYTECODE": "1"}


OLD, NEW = Version(TREE, TREE / "build"), Version(SOURCE, BUILD)


def compile_program(source, library):
    """Against the release's headers and library. LD_LIBRARY_PATH says which one it runs with."""
    program = source.with_suffix("")
    subprocess.run(["cc", f"-I{TREE}/include", "-o", program, source, f"-L{OLD.build}/.libs",
                    f"-l{library}"], check=True)
    return program


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (TREE / page).read_text(), re.DOTALL)
