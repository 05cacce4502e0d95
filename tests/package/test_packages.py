"""The Debian packages, unpacked into a folder. tests/vm installs and runs them."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
NAMES = ["libscanstage-dev", "libscanstage-transition-dev", "libscanstage-transition0",
         "libscanstage0", "python3-scanstage", "scanstage", "scanstage-media", "scanstage-view"]


def output(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


@pytest.fixture(scope="module")
def packages():
    if not (shutil.which("dh") and shutil.which("lintian")):
        pytest.skip("needs debhelper and lintian")
    folder = Path(output(HERE / "build").strip())
    return {deb.name.split("_")[0]: deb for deb in folder.glob("*.deb")}


@pytest.fixture(scope="module")
def root(packages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("root")
    for deb in packages.values():
        output("dpkg-deb", "--extract", deb, folder)
    return folder


def test_lintian_finds_nothing(packages, root):
    assert sorted(packages) == NAMES
    changes, = packages["scanstage"].parent.glob("*.changes")
    result = subprocess.run(["lintian", "--fail-on", "error,warning", changes], text=True,
                            capture_output=True)
    assert (result.stdout, result.returncode) == ("", 0), result.stdout + result.stderr
    assert not (root / "usr/share/lintian").exists(), "overrides"


@pytest.mark.parametrize("path", [
    "usr/bin/scanstage", "usr/bin/scanstaged", "usr/share/scanstage/demo/play",
    "usr/share/scanstage/examples/marquee/hook", "usr/bin/scanstage-view",
    "usr/bin/scanstage-retropie", "usr/libexec/scanstage/scanstage-media",
])
def test_programs_can_be_run(root, path):
    assert os.access(root / path, os.X_OK)


def test_the_settings_survive_an_upgrade(packages):
    assert output("dpkg-deb", "--info", packages["scanstage"], "conffiles").split() == [
        "/etc/scanstage/scanstage.ini"]


def test_what_is_opened_at_run_time_is_depended_on(packages):
    depends = re.findall(r"(?:^|, )([^\s,]+)",
                         output("dpkg-deb", "--field", packages["scanstage"], "Depends"))
    defaults = (HERE.parents[1] / "src/text/defaults.h").read_text()
    fonts = re.findall(r'"(/usr/share/fonts/.*)"', defaults)
    owners = [line.split(":")[0] for line in output("dpkg", "--search", *fonts).splitlines()]
    assert {"libegl-mesa0", "libgl1-mesa-dri", "udev", *owners} <= set(depends)
    assert not [name for name in depends if "sdl" in name]


def test_only_the_helper_needs_ffmpeg(packages):
    def field(package, name):
        return output("dpkg-deb", "--field", packages[package], name)

    assert "libavcodec" in field("scanstage-media", "Depends")
    assert all(name in field("scanstage-media", "Depends") for name in ("libheif1", "librsvg2-2"))
    assert "libav" not in field("scanstage", "Depends")
    assert "libasound" in field("scanstage", "Depends")
    assert "scanstage-media" in field("scanstage", "Recommends")


def test_the_user_is_made_before_the_daemon_restarts(packages):
    script = output("dpkg-deb", "--info", packages["scanstage"], "postinst")
    assert script.index("systemd-sysusers") < script.index("deb-systemd-invoke")


def test_installing_leaves_the_screen_alone(packages):
    script = output("dpkg-deb", "--info", packages["scanstage"], "postinst")
    assert re.findall(r"deb-systemd-invoke (\S+) '(\S+)'", script) == [
        ("try-restart", "scanstage.service")]
    # Without this guard, debhelper enables a unit when it is first installed.
    assert (re.findall(r"deb-systemd-helper enable '(\S+)'", script)
            == re.findall(r"deb-systemd-helper debian-installed '(\S+)'", script))


def test_removing_closes_the_socket_and_then_stops_the_daemon(packages):
    script = output("dpkg-deb", "--info", packages["scanstage"], "prerm")
    assert re.findall(r"deb-systemd-invoke stop (\S+)", script) == [
        "scanstage.socket", "scanstage.service"]


@pytest.mark.parametrize("library, header, function", [
    ("scanstage", "client.h", "scanstage_create"),
    ("scanstage-transition", "transition.h", "scanstage_transition_init"),
])
def test_a_program_builds_with_each_library(root, tmp_path, library, header, function):
    folder = next(root.glob("usr/lib/*/pkgconfig"))
    flags = output("pkg-config", "--cflags", "--libs", library, env={
        **os.environ, "PKG_CONFIG_LIBDIR": str(folder), "PKG_CONFIG_SYSROOT_DIR": str(root)})
    source = f"#include <scanstage/{header}>\nvoid *volatile f = {function};\n" \
        "int main(void) { return !f; }\n"
    output("gcc", "-xc", "-", "-o", tmp_path / "program", *flags.split(), input=source)
    assert f"{folder.parent}/lib{library}.so.0" in output(
        "ldd", tmp_path / "program", env={**os.environ, "LD_LIBRARY_PATH": str(folder.parent)})
