"""--doctor and --benchmark, as far as they can be tried with no card. The rest is in tests/vm."""

import subprocess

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
