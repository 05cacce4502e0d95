"""The Debian packages, unpacked into a folder. tests/vm installs and runs them."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import harness
from reader import Reader, read_blocks, without_comment

HERE = Path(__file__).resolve().parent
NAMES = ["libscanstage-dev", "libscanstage-transition-dev", "libscanstage-transition0",
         "libscanstage0", "python3-scanstage", "scanstage", "scanstage-media", "scanstage-view"]
FFMPEG = r"\b(?:ffmpeg|libav(?:codec|format|util|filter|device)|libsw(?:scale|resample))"


def output(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def depends_of(package):
    return re.findall(r"(?:^|[,|] )([^\s,]+)", output("dpkg-deb", "--field", package, "Depends"))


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
    depends = depends_of(packages["scanstage"])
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


def test_nothing_that_the_base_package_leads_to_is_ffmpeg(packages, root):
    def needs(package):
        """All that it depends on, at any depth, and all that its binaries load."""
        files = [root / line.split()[5] for line in
                 output("dpkg-deb", "--contents", packages[package]).splitlines() if line[0] == "-"]
        binaries = [file for file in files if file.read_bytes().startswith(b"\x7fELF")]
        return (output("apt-cache", "depends", "--recurse", "--important",
                       *(name for name in depends_of(packages[package]) if name not in NAMES)),
                output("ldd", *binaries))

    assert all(re.search(FFMPEG, found) for found in needs("scanstage-media"))
    for found in needs("scanstage"):
        assert "libdrm" in found and re.findall(FFMPEG, found) == []


def test_each_units_exposure_is_at_most_2(root):
    units = sorted(root.glob("**/systemd/system/*.service"))
    assert [unit.stem for unit in units] == ["scanstage-marquee", "scanstage"]
    for unit in units:
        report = output("systemd-analyze", "security", "--offline=true", unit)
        level = float(re.search(r"exposure level for \S+ ([\d.]+)", report)[1])
        print(unit.name, level)
        assert level <= 2.0, report


def module_from_package(root, folder):
    return root / "usr/lib/python3/dist-packages"


def module_from_git(root, folder):
    if not (harness.SOURCE / ".git").exists():
        pytest.skip("needs a checkout")
    output(sys.executable, "-m", "pip", "install", "--quiet", "--no-build-isolation", "--no-index",
           "--target", folder, f"git+{harness.SOURCE.as_uri()}")
    return folder


@pytest.mark.parametrize("module", [module_from_package, module_from_git])
def test_the_readmes_examples_run_outside_the_checkout(root, module, tmp_path, monkeypatch,
                                                       start_daemon):
    page = harness.SOURCE / "README.md"
    blocks = [block.lines for block in read_blocks(page)]
    first = next(n for n, lines in enumerate(blocks) if lines[0].startswith("scanstage show"))
    building = {without_comment(line) for lines in blocks[:first] for line in lines}
    monkeypatch.setattr(harness, "BUILD", root / "usr/bin")
    daemon = start_daemon("--clock", "real")
    shutil.copytree(root / "usr/share/scanstage/art", tmp_path / "art")
    libraries = next(root.glob("usr/lib/*/libscanstage.so")).parent
    as_if_installed = {
        "PATH": f"{root}/usr/bin:{os.defpath}", "PYTHONPATH": module(root, tmp_path / "module"),
        "CPATH": root / "usr/include", "LIBRARY_PATH": libraries, "LD_LIBRARY_PATH": libraries,
        "SCANSTAGE_SOCKET": daemon.socket_path}
    with contextlib.closing(Reader(page, building, tmp_path, as_if_installed,
                                   tmp_path / "shell.log")) as reader:
        reader.follow("./hello")
    assert daemon.call("get", path="title/ship")["x"] > 320
    assert 0.01 < (daemon.screenshot() == 255).all(axis=2).mean() < 0.5, "the message"
    assert daemon.call("pop") == {"popped": True}
    assert tuple(daemon.screenshot()[0, 0]) == (0x20, 0x30, 0x60)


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
