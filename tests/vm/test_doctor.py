"""--doctor on a real kernel, as root and as a user with none of the groups."""

import re

import pytest

import guest
import harness

AS_NOBODY = "setpriv --reuid nobody --regid nogroup --clear-groups"


def doctor(machine, *flags, prefix="", machine_file="/dev/null"):
    command = guest.daemon_command("--doctor", "--socket", "/exchange/socket", *flags)
    command = command.replace("SCANSTAGE_CONFIG=/dev/null", f"SCANSTAGE_CONFIG={machine_file}")
    status, report = machine.run(f"{prefix} {command} 2>/dev/null")
    print(report)
    assert status == (1 if "FAULT" in report else 0)
    return report


@pytest.fixture(scope="class", autouse=True)
def devices(machine):
    machine.start_udev()
    machine.check("mountpoint -q /sys/kernel/debug || mount -t debugfs debugfs /sys/kernel/debug")


class TestDoctor:
    gpu = "virtio"

    def test_root_sees_the_machine_and_leaves_a_daemon_be(self, machine, start_in_guest):
        daemon = start_in_guest("--mode", "640x480")
        daemon.show_stage(background="#00f")
        report = doctor(machine, "--mode", "800x600")
        assert "FAULT" not in report
        for part in (f"{machine.card}: virtio_gpu, atomic KMS", "master: scanstaged",
                     "formats: XRGB8888", "Virtual-1: connected", "Virtual-2: no monitor",
                     f"main: Virtual-1 on {machine.card}, 800x600@60", "software rendering",
                     "keyboard: QEMU Virtio Keyboard"):
            assert part in report
        daemon.show_stage(background="#f00")
        harness.wait_until(lambda: tuple(machine.monitor()[240, 320]) == (255, 0, 0), "red")

    def test_each_fault_comes_with_its_fix(self, machine):
        machine.check("""
            mkdir -m 700 /run/private
            echo {} >/run/private/s.json
            printf '%s\\n' mode=123x45 stage=private/s.json '[output top]' output=Virtual-2 \\
                '[output side]' output=HDMI-A-1 >/run/s.ini
            (grep -v ^scanstage: /etc/passwd; echo scanstage:x:777:777::/:) >/run/passwd
            mount --bind /run/passwd /etc/passwd""")
        report = doctor(machine, machine_file="/run/s.ini", prefix=f"exec 3<>{machine.card};")
        machine.check("umount /etc/passwd")
        for fault, fix in [
            ("main: Virtual-1: .*123x45", "set `mode`"),
            ("top: Virtual-2 has no monitor", "plug one in"),
            ("side: there is no connector HDMI-A-1", "set `output`"),
            ("bash is master of", "end it"),
            ("scanstage may not open /dev/dri/card", "sudo usermod -aG video scanstage"),
            ("scanstage may not read /run/private/s.json, .* of /run/private", "let others"),
        ]:
            assert re.search(f"FAULT +{fault}.*\n +Fix: {fix}", report), fault

    def test_user_without_the_groups_is_told_which_to_join(self, machine):
        report = doctor(machine, prefix=AS_NOBODY)
        assert f"FAULT    main: cannot open {machine.card}: Permission denied" in report
        for group in ("video", "render", "input"):
            assert f"sudo usermod -aG {group} nobody" in report
