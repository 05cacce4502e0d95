"""--doctor and --benchmark, as far as they can be tried with no card. The rest is in tests/vm."""

import re
import subprocess

import pytest

import harness


def doctor(tmp_path, settings, *flags):
    (tmp_path / "s.ini").write_text("socket = s\n" + settings)
    result = subprocess.run(
        [harness.BUILD / "scanstaged", "--doctor", "--config", tmp_path / "s.ini", *flags],
        env=harness.daemon_environment(), text=True, capture_output=True, timeout=harness.PATIENCE)
    faults = [line for line in result.stdout.splitlines() if line.startswith("  FAULT")]
    assert result.returncode == (1 if faults else 0), result.stderr
    return result.stdout, faults


def test_sound_headless_machine_passes_and_is_left_as_it_was(tmp_path):
    (tmp_path / "a.json").write_text("{}")
    report, faults = doctor(tmp_path, "stage = a.json\n[output top]\noutput = DP-7\n",
                            "--output", "headless")
    assert faults == []
    for part in ("\nCards\n", "\nInput\n", "\nPermissions\n", "top: headless", "a.json loads",
                 "nothing that would stop a picture"):
        assert part in report
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.json", "s.ini"]


def test_every_fault_is_reported_in_one_go(tmp_path):
    (tmp_path / "a.json").write_text(
        '{"children": [{"name": "s", "type": "sprite", "image": "lost.png"}]}')
    (tmp_path / "s").write_text("not a socket")
    report, faults = doctor(tmp_path, "\x1b[2J = 1\noutput = headless\nstage = a.json\n"
                                      "[output top]\noutput = NONE-9\nstage = b.json\n")
    for part in ("s.ini:2", "FAULT    top: ", "lost.png", "b.json", "is not a socket"):
        assert any(part in fault for fault in faults), part
    assert "Fix: " in report and "\x1b" not in report
    assert f"{len(faults)} faults would stop a picture" in report


def test_running_daemons_socket_is_described(tmp_path, daemon):
    report, faults = doctor(tmp_path, "", "--output", "headless", "--socket", daemon.socket_path)
    assert faults == [] and f"{daemon.socket_path} is for the group" in report
    assert "frames" in daemon.call("stats")


def test_input_flag_wins_over_the_file(tmp_path):
    report, _ = doctor(tmp_path, "input = auto\n", "--input", "none")
    assert "switched off in the settings" in report


def test_the_benchmark_does_not_wait_for_a_display():
    result = subprocess.run(
        [harness.BUILD / "scanstaged", "--benchmark", "--config", "/dev/null", "--output", "DP-77"],
        env=harness.daemon_environment(), text=True, capture_output=True, timeout=harness.PATIENCE)
    assert (result.returncode, result.stdout) == (1, "")
    assert "the benchmark needs a display" in result.stderr


# A machine with no other processes, and a plain file for a card.
CABINET = """
mkdir dev && touch dev/null && mount --bind /dev/null dev/null && mount --rbind dev /dev &&
    mount -t tmpfs none /sys && mkdir -p /dev/dri /sys/class/drm/card0-HDMI-A-2 || exit 77
touch /dev/dri/card0
mkfifo ready
cp /bin/sh emulationstation && cp /bin/sh scanstage
export FRONT_END='echo >ready; sleep 60; :'
eval "$1" &
read -r _ <ready
"$0" --doctor --config /dev/null --output hdmi-a-2 --input none --socket s
"""
FRONT_END = './emulationstation -c "$FRONT_END"'
DAEMON_HOLDS_IT = ("mkdir -p /sys/kernel/debug/dri/0; printf '%20s %5d   0   y    y\\n' "
                   "scanstaged 7 retroarch 8 >/sys/kernel/debug/dri/0/clients; ")


@pytest.mark.parametrize("start, verdict, is_opened", [
    (FRONT_END + " 3</dev/dri/card0", r"FAULT +emulationstation .* outside .* holds /dev/dri/card0"
                                      r"\n +Fix: .*`scanstage run -- emulationstation`", False),
    (FRONT_END, r"FAULT +emulationstation .* may need .*\n.*\n.*scanstage-retropie", False),
    (f"./scanstage -c '{FRONT_END}; :'", r"(?i)ok +emulationstation runs under", False),
    (f"{DAEMON_HOLDS_IT}./scanstage -c '{FRONT_END}; :'", "", True),
    ("DISPLAY=:0 " + FRONT_END, "", True),
], ids=["in its menu", "between games", "under run", "under a lease", "on a desktop"])
def test_a_front_end_is_named_and_keeps_its_card(tmp_path, start, verdict, is_opened):
    env = {name: value for name, value in harness.daemon_environment().items()
           if "DISPLAY" not in name}
    result = subprocess.run(
        ["unshare", "-rmpf", "--mount-proc", "sh", "-c", CABINET, harness.BUILD / "scanstaged",
         start], cwd=tmp_path, env=env, text=True, capture_output=True, timeout=harness.PATIENCE)
    if result.returncode == 77 or result.stderr.startswith("unshare:"):
        pytest.skip("needs namespaces")
    assert re.search(verdict, result.stdout), result.stdout
    assert ("card0: unknown" in result.stdout) == is_opened
    assert ("outside" in result.stdout) == ("FAULT" in verdict)
