"""Our arm64 packages on a Debian 13 that boots. The pictures and the times go to build/boot."""

import os
import shutil
import statistics
import subprocess

import numpy as np
import pytest

import harness
import system
from clips import make_clip, number_in
from system import System

RESULTS = harness.BUILD / "boot"
ROUNDS = int(os.environ.get("BOOTS", 3))
WITHOUT_US = ["systemd.mask=scanstage.service", "systemd.mask=scanstage.socket"]

INSTALL = """
    DEBIAN_FRONTEND=noninteractive apt-get -y --no-install-recommends install /exchange/*.deb
    sed -i 's|^#stage = .*title.json|stage = /usr/share/scanstage/demo/title.json|' \\
        /etc/scanstage/scanstage.ini
    systemctl enable --now scanstage"""


def is_near(picture, expected):
    """Within a step of RGB565, since the guest has another Mesa on another processor."""
    return np.abs(picture - expected.astype(int)).max() <= 9


def has_prompt(picture):
    """The console is black until then. QEMU's own notices are in the middle."""
    return picture[:100].any()


@pytest.fixture(scope="module")
def packages():
    if reason := system.obstacle():
        pytest.skip(reason)
    RESULTS.mkdir(exist_ok=True)
    return system.build_packages()


@pytest.fixture(scope="module")
def is_title():
    """Compares with what this machine's own daemon draws."""
    daemon = harness.Daemon("--mode", f"{system.WIDTH}x{system.HEIGHT}", "--format", "rgb565")
    try:
        daemon.call("show", file=str(harness.SOURCE / "data/demo/title.json"))
        title = daemon.screenshot()
    finally:
        daemon.finish()
    return lambda picture: is_near(picture, title)


@pytest.fixture(scope="module")
def disk(packages, is_title):
    """Installed as the manual says, which leaves Mesa's shader cache filled."""
    debs, path = sorted(packages.glob("*.deb")), RESULTS / "disk"
    system.make_disk(debs, path)
    with System(path, writes=True) as machine:
        for deb in debs:
            shutil.copy(deb, machine.exchange)
        machine.log_in()
        machine.check(INSTALL)
        machine.wait_for(is_title, "the first stage")
        machine.power_off()
    yield path
    path.unlink()


def test_lintian_finds_nothing(packages):
    changes, = packages.glob("*.changes")
    result = subprocess.run(["lintian", "--fail-on", "error,warning", changes], text=True,
                            capture_output=True)
    assert (result.stdout, result.returncode) == ("", 0), result.stdout + result.stderr


def test_time_from_power(disk, is_title):
    cases = {"first stage": ([], is_title), "login prompt": (WITHOUT_US, has_prompt)}
    times = {name: [] for name in cases}
    for _ in range(ROUNDS):
        for name, (arguments, is_wanted) in cases.items():
            with System(disk, *arguments) as machine:
                times[name].append(machine.wait_for(is_wanted, f"the {name}"))
                machine.screenshot(RESULTS / f"{name.replace(' ', '-')}.png")

    lines = [f"{name}: " + ", ".join(f"{wall:.1f} s ({cpu:.1f} of CPU)" for wall, cpu in rounds)
             for name, rounds in times.items()]
    wall, cpu = map(statistics.median, np.divide(*times.values()).T)
    lines.append(f"median ratio: {wall:.2f} ({cpu:.2f} in CPU time)")
    (RESULTS / "times.txt").write_text("\n".join([*lines, ""]))


class TestBooted:
    @pytest.fixture(scope="class")
    def machine(self, disk, is_title):
        with System(disk) as booted:
            booted.wait_for(is_title, "the first stage")
            booted.log_in()
            booted.check("useradd --groups scanstage arcade")
            yield booted

    def test_a_member_shows_a_picture(self, machine):
        picture = harness.solid(system.WIDTH, system.HEIGHT, (255, 0, 255))
        harness.write_png(machine.exchange / "plain.png", picture)
        machine.check("cp /exchange/plain.png /tmp\n"
                      "runuser -u arcade scanstage show /tmp/plain.png")
        machine.wait_for(lambda shown: is_near(shown, picture), "the picture")

    # qemu-user has no seccomp, so only here do the decoders run under arm64's filter.
    @pytest.mark.parametrize("number, name, codec", [(1, "clip.mp4", "h264"),
                                                     (2, "still.avif", "av1")])
    def test_the_helper_decodes(self, machine, number, name, codec):
        make_clip(machine.exchange / name, frames=1, first=number, codec=codec)
        machine.check(f"cp /exchange/{name} /tmp; scanstage show /tmp/{name}")
        machine.wait_for(lambda shown: number_in(shown) == number, name)

    def test_python_connects(self, machine):
        machine.check("""python3 -c 'import scanstage
scanstage.connect().call("show", file="/usr/share/scanstage/demo/orbit.json")'""")
        machine.wait_for(lambda shown: number_in(shown) is None, "the orbit")
        machine.screenshot(RESULTS / "orbit.png")

    def test_nothing_went_wrong(self, machine):
        (RESULTS / "journal.txt").write_text(machine.check("journalctl -b -o short-monotonic"))
        assert machine.check("systemctl is-system-running --wait") == "running\n"
        assert machine.check("systemctl show --value -p NRestarts scanstage") == "0\n"
        # The service may start before udev has loaded the display's driver, and then says so.
        warnings = machine.check("journalctl -qb -u scanstage -p warning").splitlines()
        assert [line for line in warnings
                if "no display card" not in line and "udev has not" not in line] == []
