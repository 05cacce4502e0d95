"""What a user gets from the release archive or from git, once the source has been deleted."""

import os
import pwd
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

import clips
import harness

HERE = Path(__file__).resolve().parent

# Nothing of the make that runs this test, or of the checkout, may reach the installed copy.
CLEAN = {key: value for key, value in os.environ.items()
         if not key.startswith(("MAKE", "MFLAGS", "SCANSTAGE", "PYTHON", "GIT_", "LD_", "XDG_"))}


def run(*command, env=(), **options):
    ended = subprocess.run(command, env={**CLEAN, **dict(env)}, text=True, capture_output=True,
                           stdin=subprocess.DEVNULL, **options)
    assert ended.returncode == 0, f"{command}:\n{ended.stdout[-2000:]}{ended.stderr[-4000:]}"
    return ended.stdout


def unpack(source):
    if "SCANSTAGE_TARBALL" not in os.environ:
        pytest.skip("SCANSTAGE_TARBALL is not set; run make check-install")
    source.mkdir()
    run("tar", "-xf", os.environ["SCANSTAGE_TARBALL"], "--strip-components=1", cwd=source)
    # Whoever builds a release has no need of these.
    return [f"{tool}=false" for tool in ("ACLOCAL", "AUTOCONF", "AUTOMAKE")]


def clone(source):
    if not (shutil.which("git") and (harness.SOURCE / ".git").exists()):
        pytest.skip("needs git and a checkout")
    run("git", "clone", "--depth=1", harness.SOURCE.as_uri(), source)
    run("autoreconf", "-i", cwd=source)
    return []


def build(source, prefix, variables):
    compiler = "ccache cc" if shutil.which("ccache") else "cc"
    # libtool takes half the time under dash that it takes under bash.
    env = {"CCACHE_BASEDIR": str(source), "CONFIG_SHELL": "/bin/sh"}
    run("./configure", f"--prefix={prefix}", "--disable-dependency-tracking", "CFLAGS=-O0",
        f"CC={compiler}", *variables, cwd=source, env=env)
    run("make", f"-j{len(os.sched_getaffinity(0))}", cwd=source, env=env)


def install(source, prefix):
    """As a user with no rights to the system's folders, so that a write to them fails."""
    home = source.with_name("home")
    home.mkdir()
    prefix.mkdir()
    user = {}
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        run("chown", "-R", f"{nobody.pw_uid}:{nobody.pw_gid}", source.parent)
    run("make", "install", cwd=source, env={"HOME": str(home), "TMPDIR": str(home)}, **user)


@pytest.fixture(scope="module", params=[unpack, clone], ids=["tarball", "git"])
def prefix(request):
    # Not in pytest's folder, which no other user may enter.
    with tempfile.TemporaryDirectory(prefix="scanstage-") as folder:
        source, prefix = Path(folder, "source"), Path(folder, "prefix")
        build(source, prefix, request.param(source))
        install(source, prefix)
        shutil.rmtree(source)
        yield prefix


@pytest.fixture(scope="module")
def daemon(prefix):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(harness, "BUILD", prefix / "bin")
        settings = prefix / "etc/scanstage/scanstage.ini"
        started = harness.Daemon(env={"SCANSTAGE_CONFIG": str(settings)})
    started.first_screen = started.screenshot()
    yield started
    started.finish()


@pytest.fixture
def paths(prefix, daemon):
    """The variables that a user sets for a prefix of their own."""
    modules = [str(path.parent) for path in prefix.glob("**/*-packages/scanstage")]
    return {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "LD_LIBRARY_PATH": f"{prefix}/lib",
            "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "PYTHONPATH": ":".join(modules),
            "SCANSTAGE_SOCKET": str(daemon.socket_path)}


@pytest.fixture
def as_user(paths, tmp_path):
    """Runs a command in an empty folder."""
    return lambda *command: run(*command, env=paths, cwd=tmp_path, timeout=4 * harness.PATIENCE)


def count(pixels, color):
    return (pixels == color).all(axis=-1).sum()


def count_colors(pixels):
    return len(np.unique(pixels.reshape(-1, 3) @ (1 << 16, 1 << 8, 1)))


def test_nothing_is_written_outside_the_prefix(prefix):
    assert sorted(os.listdir(prefix.parent)) == ["home", "prefix"]
    assert os.listdir(prefix.with_name("home")) == []


def test_no_file_leads_back_to_the_source(prefix):
    source = bytes(prefix.with_name("source"))
    for path in prefix.rglob("*"):
        assert path.resolve(strict=True).is_relative_to(prefix.resolve())
        assert path.is_dir() or source not in path.read_bytes(), path


def test_the_daemon_shows_its_first_screen(daemon):
    screen = daemon.first_screen
    assert (screen[:68] == (16, 12, 41)).all(), "the background"
    assert count_colors(screen[68:100, 82:238]) > 4, "the logo"
    assert count(screen[112:122], (140, 130, 190)) > 100, "the greeting"
    assert count(screen[124:136], (120, 230, 255)) > 100, "the socket's name"


def test_a_c_program_drives_it(prefix, daemon, as_user):
    flags = shlex.split(as_user("pkg-config", "--cflags", "--libs", "scanstage"))
    assert f"-I{prefix}/include" in flags and f"-L{prefix}/lib" in flags
    as_user("cc", "-Wall", "-Werror", "-o", "paint", HERE / "paint.c", *flags)
    as_user("./paint")
    assert (daemon.screenshot() == (0, 255, 0)).all()


def test_a_python_script_drives_it(prefix, daemon, as_user):
    # -S leaves out the system's packages.
    module = as_user(sys.executable, "-B", "-S", HERE / "paint.py")
    assert Path(module.strip()).is_relative_to(prefix)
    assert (daemon.screenshot() == (0, 0, 255)).all()


def test_a_video_plays(prefix, daemon, tmp_path):
    assert os.access(prefix / "libexec/scanstage/scanstage-media", os.X_OK)
    daemon.call("show", image=clips.make_clip(tmp_path / "clip.mp4", first=7))
    assert clips.number_in(daemon.screenshot()) == 7


def test_every_stage_file_finds_what_it_names(prefix, daemon):
    def stages(folder):
        return sorted(path.relative_to(folder) for path in folder.rglob("*.json")
                      if '"children": [' in path.read_text() and "schema" not in path.name)

    shared = prefix / "share/scanstage"
    assert {"demo", "examples"} <= {path.parts[0] for path in stages(shared)}
    assert stages(shared) == stages(harness.SOURCE / "data")
    for path in stages(shared):
        daemon.call("load", file=shared / path, name="loaded", watch=False)


def test_the_demo_plays(prefix, as_user, tmp_path):
    as_user(prefix / "share/scanstage/demo/play", "--pictures", "stills")
    assert len(list(tmp_path.glob("stills/*.png"))) == 6


@pytest.mark.parametrize("example", ["attract", "orbit"])
def test_an_example_plays(prefix, daemon, as_user, example):
    daemon.show_stage()
    as_user(prefix / "share/scanstage/examples" / example / "play")
    daemon.call("step", ms=2000)
    assert count_colors(daemon.screenshot()) > 20


def test_the_showcase_reaches_its_title(prefix, daemon, paths, tmp_path):
    def has_picture():
        assert game.poll() is None, "the game ended"
        return count_colors(daemon.screenshot()) > 20

    daemon.show_stage()
    command = [prefix / "share/scanstage/showcase/play", "--scores", "scores"]
    with subprocess.Popen(command, env={**CLEAN, **paths}, cwd=tmp_path) as game:
        try:
            harness.wait_until(has_picture, "the title")
        finally:
            game.terminate()
