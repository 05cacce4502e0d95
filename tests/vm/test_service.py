"""The installed package, under systemd as process 1 and on a read-only root.

`make check-vm` runs these as the first part of test_installations.py, to share a boot.
"""

import contextlib
import json
import re
import shutil
import subprocess
import time
import wave
from pathlib import Path

import numpy as np
import pytest

import harness
import vm
from clips import make_clip, number_in
from guest import BECOME_MASTER

GREEN, RED, BLUE = (0, 255, 0), (255, 0, 0), (0, 0, 255)
WIDTH, HEIGHT = 640, 480

MEMBER = "setpriv --reuid 2001 --regid 2001 --groups scanstage,video env HOME=/home/member"
STRANGER = "setpriv --reuid 2002 --regid 2002 --groups video"

# dpkg gets an empty database, since reading the host's would take longer than all the tests.
# An overlay cannot be remounted through the system calls that Debian 13's mount prefers.
INSTALL = """
    mkdir -p /run/dpkg/{info,updates}; touch /run/dpkg/status
    dpkg --admindir /run/dpkg --force-depends --force-unsafe-io --install \\
        /exchange/scanstage{,-media}_*.deb
    systemctl enable scanstage

    cp -r /exchange/srv /exchange/home /
    sed -i '/^#stage = .*title.json/s/#//' /etc/scanstage/scanstage.ini
    chown -R 2001:2001 /home/member
    chmod -R go= /home/member
    sync; LIBMOUNT_FORCE_MOUNT2=always mount -o remount,ro /"""

# From its next start, the daemon obeys /run/faults, and feeds the watchdog often enough to watch.
ADD_FAULTS = f"""
    mkdir /run/faults /run/systemd/system/scanstage.service.d
    cp {harness.BUILD}/tests/vm/.libs/faults.so /run
    printf '[Service]\\nEnvironment=LD_PRELOAD=/run/faults.so WATCHDOG_USEC=600000\\n' \\
        >/run/systemd/system/scanstage.service.d/faults.conf
    systemctl daemon-reload"""

KEYBOARD_MODE = r"""perl -e '
    open my $tty, "<", "/dev/tty1" or die; ioctl $tty, 0x4B44, my $mode or die;
    print unpack "i", $mode'"""  # KDGKBMODE
K_OFF = "4"


def write_picture(path, color):
    path.parent.mkdir(parents=True, exist_ok=True)
    harness.write_png(path, harness.solid(WIDTH // 2, HEIGHT // 2, color))


def write_stage(path, image, color):
    path.parent.mkdir(parents=True, exist_ok=True)
    write_picture(path.parent / image, color)
    path.write_text(json.dumps({
        "version": 1, "type": "stage", "width": WIDTH // 2, "height": HEIGHT // 2,
        "children": [{"name": "picture", "type": "sprite", "image": image}]}))


def write_tone(path, hertz):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 44100, 0, "NONE", ""))
        samples = 8000 * np.sin(2 * np.pi * hertz * np.arange(4410) / 44100)
        file.writeframes(samples.astype("<i2").tobytes())


class Cabinet:
    def __init__(self, machine):
        self.machine = machine

    def property(self, name, unit="scanstage.service"):
        return self.machine.check(f"systemctl show --value -p {name} {unit}").strip()

    def wait_until(self, condition, what):
        deadline = time.monotonic() + vm.PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting for {what}:\n{self.journal()}"
            time.sleep(0.2)

    def wait_for_color(self, color):
        def shows():
            picture = self.machine.monitor()
            return picture.shape == (HEIGHT, WIDTH, 3) and (picture == color).all()

        self.wait_until(shows, f"a screen of {color}")

    def wait_for_tone(self, hertz):
        """In what the card plays from now on. On a busy host, it comes with gaps."""
        start = self.machine.speaker.stat().st_size // 4 * 4 + 44

        def is_heard():
            data = self.machine.speaker.read_bytes()[start:]
            left = np.frombuffer(data[:len(data) // 1920 * 1920], "<i2")[::2].reshape(-1, 480)
            heights = np.abs(np.fft.rfft(left))[:, hertz // 100] / 240
            return (heights > 5000).sum() >= 10

        self.wait_until(is_heard, f"a tone of {hertz} Hz")

    def wait_for_closed_card(self):
        self.wait_until(lambda: self.machine.check(
            "cat /proc/asound/card0/pcm0p/sub0/status") == "closed\n", "the card to be closed")

    def journal(self):
        return self.machine.check("journalctl -u scanstage -u scanstage-marquee -o cat")

    @contextlib.contextmanager
    def connection(self):
        client = harness.Connection(self.machine.port)
        client.socket.settimeout(vm.PATIENCE)
        with contextlib.closing(client):
            relay = self.machine.check("socat UNIX-CONNECT:/run/scanstage/socket /dev/vport*p1 "
                                       ">/run/relay.log 2>&1 & echo $!").strip()
            try:
                yield client
            finally:
                # With no client, a write to the port blocks. A relay that is left in one keeps
                # the port, which only one process may open, from the next connection's relay.
                self.machine.run(f"kill -KILL {relay}; "
                                 f"while [ -e /proc/{relay}/fd/0 ]; do sleep 0.1; done")


@pytest.fixture(scope="class")
def cabinet(machine):
    """The tests share one boot, and run in order. Each leaves the daemon running."""
    built = subprocess.run([harness.SOURCE / "tests/package/build"], check=True, text=True,
                           stdout=subprocess.PIPE).stdout.strip()
    for package in ("scanstage", "scanstage-media", "python3-scanstage"):
        shutil.copy(next(Path(built).glob(f"{package}_*.deb")), machine.exchange)
    write_stage(machine.exchange / "srv/scanstage/title.json", "title.png", GREEN)
    write_stage(machine.exchange / "home/member/game/title.json", "../art/x.png", BLUE)
    write_picture(machine.exchange / "home/member/pic.png", RED)
    write_tone(machine.exchange / "home/member/coin.wav", 1000)
    make_clip(machine.exchange / "home/member/clip.mp4", frames=15, audio="sine=2000:d=0.5",
              options=["-af", "volume=3"])
    machine.start_systemd(INSTALL)

    cabinet = Cabinet(machine)
    cabinet.wait_for_color(GREEN)
    yield cabinet
    assert not re.search("^bug: ", cabinet.journal(), re.MULTILINE)


class TestService:
    gpu = "virtio"
    sound = True

    def test_it_starts_at_boot_in_place_of_the_login_prompt(self, machine, cabinet):
        assert machine.check("cat /proc/1/comm") == "systemd\n"
        assert "Read-only" in machine.run("touch /var/anything")[1]
        assert cabinet.property("StatusText") == f"main: on, Virtual-1 {WIDTH}x{HEIGHT}"
        assert cabinet.property("NRestarts") == "0"
        assert cabinet.property("ActiveState", "getty@tty1") == "inactive"
        assert "error" not in machine.check("journalctl -u scanstage -p err -o cat")

    def test_it_runs_as_its_own_user_without_capabilities(self, machine, cabinet):
        process = f"/proc/{cabinet.property('MainPID')}"
        assert machine.check(f"stat -c %U {process}") == "scanstage\n"
        masks = re.findall(r"^Cap\w+:\s+(\w+)", machine.check(f"cat {process}/status"), re.M)
        assert [int(mask, 16) for mask in masks] == [0] * 5

    def test_exposure_is_at_most_2(self, machine, cabinet):
        report = machine.check("systemd-analyze security scanstage.service")
        assert float(re.search(r"exposure level for \S+ ([\d.]+)", report)[1]) <= 2.0, report

    def test_only_the_group_may_connect(self, machine, cabinet):
        status, output = machine.run(f"{STRANGER} scanstage stats")
        assert status != 0 and re.search("ermission|group", output), output
        assert "renderer" in machine.check(f"{MEMBER} scanstage stats")
        assert machine.run(f"{MEMBER} mv /run/scanstage/socket /run/scanstage/mine")[0] != 0

    def test_files_are_shown_from_a_private_home(self, machine, cabinet):
        machine.check(f"{MEMBER} sh -c 'scanstage show ~/pic.png'")
        cabinet.wait_for_color(RED)
        machine.check(f"{MEMBER} sh -c 'scanstage load ~/game/title.json && scanstage show title'")
        cabinet.wait_for_color(BLUE)

    def test_display_is_lent_and_keys_arrive(self, machine, cabinet):
        assert machine.run(f"{MEMBER} {BECOME_MASTER}")[0] != 0
        machine.check(f"{MEMBER} scanstage run -- {BECOME_MASTER}")
        cabinet.wait_until(lambda: cabinet.property("StatusText").startswith("main: on"), "return")
        with cabinet.connection() as client:
            client.call("subscribe", events=["key"])
            machine.key("a")
            assert client.next_event()["params"]["key"] == "a"

    def test_sound_is_played_lent_and_follows_its_card(self, machine, cabinet):
        # On a busy host, reading FFmpeg's libraries for the first time could pass for a hang.
        machine.run("/usr/libexec/scanstage/scanstage-media")
        machine.check(f"{MEMBER} scanstage play /home/member/coin.wav loop=true")
        cabinet.wait_for_tone(1000)
        with cabinet.connection() as client:
            client.call("release")
            cabinet.wait_for_closed_card()
            client.call("acquire")
        cabinet.wait_for_tone(1000)

        machine.check("""
            cd /sys/bus/pci/drivers/snd_hda_intel; card=$(echo 0*); echo $card >unbind
            echo $card >/run/card""")
        cabinet.wait_until(lambda: "no sound on" in cabinet.journal(), "the complaint")
        machine.check("cat /run/card >/sys/bus/pci/drivers/snd_hda_intel/bind")
        cabinet.wait_for_tone(1000)
        machine.check("scanstage stop")
        cabinet.wait_for_closed_card()
        assert "ALSA" not in cabinet.journal()

        machine.check(f"{MEMBER} scanstage push /home/member/clip.mp4")
        cabinet.wait_until(lambda: number_in(machine.monitor()), "a frame after the first")
        cabinet.wait_for_tone(2000)
        machine.check("scanstage pop")
        cabinet.wait_for_closed_card()

    @pytest.mark.parametrize("signal, cause", [("KILL", "signal"), ("STOP", "watchdog")])
    def test_it_comes_back_by_itself(self, machine, cabinet, signal, cause):
        socket = machine.check("stat -c %i /run/scanstage/socket")
        machine.check("scanstage show /home/member/pic.png")
        cabinet.wait_for_color(RED)
        process = cabinet.property("MainPID")
        machine.check(f"scanstage stats; kill -{signal} {process}; systemctl service-watchdogs yes")
        cabinet.wait_until(lambda: cabinet.property("MainPID") != process, "the daemon to end")
        machine.check("systemctl service-watchdogs no")
        cabinet.wait_for_color(GREEN)
        assert f"Failed with result '{cause}'" in cabinet.journal()
        assert machine.check("stat -c %i /run/scanstage/socket") == socket

    def test_console_returns_after_a_crash_and_the_socket_starts_it(self, machine, cabinet):
        # The console is muted while the display is lent. No process is left to undo that.
        with cabinet.connection() as client:
            client.call("release")
            assert machine.check(KEYBOARD_MODE) == K_OFF
            machine.check("systemctl kill -s KILL scanstage; systemctl stop scanstage")
        assert cabinet.property("MainPID") == "0"
        assert machine.check(KEYBOARD_MODE) != K_OFF
        machine.check(ADD_FAULTS)
        machine.check(f"{MEMBER} scanstage stats")
        cabinet.wait_for_color(GREEN)

    def test_shaders_are_cached_where_the_root_lets_them(self, machine, cabinet):
        cache = "/var/cache/scanstage"
        assert machine.check(f"stat -c %U:%a {cache}; ls {cache}") == "scanstage:700\n"
        machine.check(f"mount -t tmpfs -o uid=$(id -u scanstage) cache {cache}; "
                      "systemctl restart scanstage; scanstage stats")
        assert int(machine.check(f"find {cache} -type f | wc -l")) > 2
        cabinet.wait_for_color(GREEN)

    def test_the_screen_comes_back_where_the_root_lets_it(self, machine, cabinet):
        state = "/var/lib/scanstage"
        assert machine.check(f"stat -c %U:%a {state}; ls {state}") == "scanstage:700\n"
        machine.check(f"mount -t tmpfs -o uid=$(id -u scanstage),mode=700 state {state}; "
                      f"systemctl restart scanstage; {MEMBER} scanstage show /home/member/pic.png; "
                      "systemctl restart scanstage; scanstage stats")
        cabinet.wait_for_color(RED)
        assert machine.check(f"cmp {state}/copies/* /home/member/pic.png; scanstage reset") == ""
        cabinet.wait_for_color(GREEN)

    def test_a_schedule_follows_a_clock_that_is_set(self, machine, cabinet):
        rule = {"from": "9:00", "to": "17:00",
                "do": {"method": "show", "params": {"image": "/home/member/pic.png"}}}
        (machine.exchange / "hours.json").write_text(json.dumps({"rules": [rule], "otherwise": {
            "method": "show", "params": {"file": "/home/member/game/title.json"}}}))
        machine.check("date -s 'tomorrow 3:00'; scanstage schedule /exchange/hours.json")
        cabinet.wait_for_color(BLUE)
        machine.check("date -s 12:00")
        cabinet.wait_for_color(RED)
        machine.check("date -s 4:00")
        cabinet.wait_for_color(BLUE)
        machine.check("scanstage reset")
        cabinet.wait_for_color(GREEN)

    def test_lost_flips_starve_the_watchdog(self, machine, cabinet):
        def last_fed():
            return cabinet.property("WatchdogTimestampMonotonic")

        machine.check("touch /run/faults/flip; scanstage show /home/member/pic.png &")
        cabinet.wait_until(lambda: "watchdog restarts" in cabinet.journal(), "the complaint")
        assert cabinet.property("StatusText").startswith("main: failing")
        starved_since = last_fed()
        for _ in range(3):
            machine.check("scanstage stats")
            assert last_fed() == starved_since
        machine.check("rm /run/faults/flip")
        cabinet.wait_until(lambda: last_fed() != starved_since, "feeding to go on")
