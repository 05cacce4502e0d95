"""The settings file."""

import re
import subprocess
from pathlib import Path

import pytest

import harness

SHIPPED = Path(__file__).resolve().parents[2] / "data/scanstage.ini"


def scanstaged(*flags, machine_file="/dev/null", cwd=None):
    environment = {**harness.daemon_environment(), "SCANSTAGE_CONFIG": str(machine_file)}
    return subprocess.run([harness.BUILD / "scanstaged", *flags], env=environment, cwd=cwd,
                          text=True, capture_output=True, timeout=harness.PATIENCE)


@pytest.fixture
def ini(tmp_path):
    def write(text):
        path = tmp_path / "s.ini"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


def faults(path, *flags):
    result = scanstaged("--check-config", "--config", path, *flags)
    assert result.returncode == (2 if result.stderr else 0)
    return [line.partition(str(path))[2] for line in result.stderr.splitlines()]


def keys():
    return re.findall(r"^  --(\S+)", scanstaged("--help").stdout.partition("also a key")[2], re.M)


def write_stage(path, color):
    path.write_text(f'{{"background": "{color}"}}')


def wait_for_color(daemon, color):
    harness.wait_until(lambda: tuple(daemon.screenshot()[120, 160]) == color, "the first stage")


def test_file_names_a_stage_beside_it_and_flags_win(start_daemon, ini, tmp_path):
    write_stage(tmp_path / "red.json", "#f00")
    path = ini("stage = red.json\nmode = 64x48@50\nsocket = elsewhere\noutput = HDMI-A-9\n")
    daemon = start_daemon("--config", path)
    wait_for_color(daemon, (255, 0, 0))
    stats = daemon.call("stats")
    assert (stats["width"], stats["height"], round(stats["refresh"])) == (320, 240, 60)
    assert not (tmp_path / "elsewhere").exists()


def test_headless_daemon_leaves_the_machines_file_alone(ini):
    path = ini("colour = red\n")
    assert scanstaged("--check-config", machine_file=path).returncode == 2
    assert scanstaged("--check-config", "--output", "headless", machine_file=path).returncode == 0
    assert scanstaged("--check-config", "--config", "/dev/null", machine_file=path).returncode == 0


def test_machines_file_need_not_exist_but_a_named_one_must(tmp_path):
    assert scanstaged("--check-config", machine_file=tmp_path / "none").returncode == 0
    assert "No such file" in faults(tmp_path / "none")[0]
    assert "Is a directory" in faults(tmp_path)[0]


def test_fault_in_a_named_file_stops_the_daemon(ini):
    path = ini("rotate = 45\n")
    result = scanstaged("--config", path, "--output", "headless", "--socket", path.parent / "s")
    assert result.returncode == 2 and f"{path}:1: rotate takes" in result.stderr


def test_fault_in_the_machines_file_goes_on_screen(start_daemon, ini, tmp_path, monkeypatch):
    monkeypatch.delitem(harness.DEFAULT_FLAGS, "--output")
    write_stage(tmp_path / "red.json", "#f00")
    pictures = []
    for typo in ("rotat = 90", "fromat = rgb565"):
        path = ini(f"output = headless\n{typo}\nstage = red.json\n")
        daemon = start_daemon(env={"SCANSTAGE_CONFIG": str(path)})
        pictures.append(daemon.screenshot())
        assert f"{path}:2: there is no key" in daemon.log()
    assert (pictures[0] != pictures[1]).any()

    # Of the texts, only the heading is red.
    pictures.append(start_daemon("--output", "headless", "--stage", path).screenshot())
    first, second, of_stage = (picture[..., 0] // 2 > picture[..., 1] for picture in pictures)
    assert (first == second).all() and (first != of_stage).any()


def test_fault_in_the_machines_file_refuses_shaders(start_daemon, ini, monkeypatch):
    monkeypatch.delitem(harness.DEFAULT_FLAGS, "--output")
    env = {"SCANSTAGE_CONFIG": str(ini("output = headless\nclient-shader = refuse\n"))}
    stage = {"path": "s", "type": "stage", "effects": [{"type": "shader", "code": "broken"}]}
    assert "its settings have a fault" in start_daemon(env=env).refused("add", **stage)
    allowing = start_daemon("--client-shaders", "allow", env=env)
    assert "takes no shaders" not in allowing.refused("add", **stage)


# The font does not exist, so its fault gives away the very name that was read.
@pytest.mark.parametrize("text, name", [
    ("font = a.ttf", "a.ttf"),
    ("\ufeff[scanstage]\r\nfont=a.ttf\r\n", "a.ttf"),
    ("# old Mac\rfont = a.ttf\r", "a.ttf"),
    ("[ ScanStage ] ; main\n  Camera_Class = 3D\n\tFONT\t:\ta.ttf \t\n", "a.ttf"),
    ("font\xa0=\xa0a.ttf\xa0", "a.ttf"),
    ("font = a.ttf ; a comment", "a.ttf"),
    ("font = a.ttf # a comment", "a.ttf"),
    ("font = a;b #2=c:d%s.ttf", "a;b #2=c:d%s.ttf"),
    ('font = " a ; b # c " # a comment', " a ; b # c "),
    ("font = 'a.ttf'", "a.ttf"),
    ("font = it's.ttf", "it's.ttf"),
    ("#" + "x" * 1000 + "\nfont = " + "long/" * 80 + "a.ttf", "long/" * 80 + "a.ttf"),
], ids=lambda text: ascii(text[:24]))
def test_value_is_read_however_it_was_saved(ini, tmp_path, text, name):
    [fault] = faults(ini(text))
    assert fault.endswith(f'not "{tmp_path}/{name}"')


def test_sound_spellings_pass(ini):
    assert faults(ini(
        "watch = Off\nfont = Pixel\nfallback_font = pixel\nfallback-font = pixel\nassets = .\n"
        "[Output Marquee]\nrotate = 90\n[output main]\nrotate = 180\n"
        "[INPUT]\nDead_Zone = 0.2\n[player1]\na = z\n[Player 2]\na = q\n")) == []


@pytest.mark.parametrize("text, expected", [
    ("\nrotat = 90", ':2: there is no key "rotat"; did you mean "rotate"?'),
    ("--rotate = 90", 'did you mean "rotate"?'),
    ("rotate = 45", ':1: rotate takes 0|90|180|270, not "45"'),
    ("rotate 90", ':1: "rotate 90" is not "key = value"'),
    ("= 90", 'is not "key = value"'),
    ("stage = ; none", "stage has no value"),
    ('stage = "a.json', 'must end with it'),
    ("stage = ~/a.json", "write the whole path"),
    ("assets = nowhere", "EXISTING-FOLDER"),
    ("rotate = 0\r\n[output main]\r\nROTATE = 0", ":3: rotate is given on line 1 already"),
    ("fallback-font = pixel\n" * 9, ":9: fallback-font takes"),
    ("[display]\nwhatever = 1", ":1: there is no section [display]"),
    ("[input\ngrab = no", "lacks its ]"),
    ("[input] grab = no", "a line of its own"),
    ("[output]", "as in [output marquee]"),
    ("[output a/b]", "letters, digits and dashes"),
    ("".join(f"[output o{n}]\n" for n in range(8)), ":8: there may be at most 8 outputs"),
    ("[output a]\nclock = real", ":2: clock does not belong in this section"),
    ("[input]\nenabled = no", "[input] has grab, ignore and dead-zone"),
    ("[input]\nrotate = 90", "move it to [scanstage]"),
    ("output = DP-1\n[output a]\noutput = dp-1", "main and a are both on DP-1"),
    ("[player 5]", "[player 1] to [player 4]"),
    ("[player 1]\na = z\n[player 1]\na = q", ":4: a is given on line 2 already"),
    ("[input]\ndead-zone = 2", ":2: dead-zone"),
    ("rotate = 90".encode("utf-16"), "save it as UTF-8"),
    ("stage = " + "x" * 4096, ":1: a line may be at most 4096 bytes"),
    ("\n" * 65537, "at most 64 KiB"),
], ids=lambda text: ascii(text[:24]))
def test_fault_is_named(ini, text, expected):
    [fault] = faults(ini(text))
    assert expected in fault


def test_every_fault_is_listed_up_to_a_limit(ini):
    found = faults(ini("oops\n" * 1000))
    assert [fault.split(":")[1] for fault in found[:-1]] == [str(n) for n in range(1, 21)]
    assert "more faults from line 21" in found[-1]
    assert "at most 64 KiB" in faults("/dev/zero")[0]


def test_flag_replaces_a_list(ini):
    assert faults(ini("fallback-font = pixel\n" * 8), "--fallback-font", "pixel") == []


def test_shipped_file_names_every_key():
    assert "rotate" in keys()
    assert [key for key in keys() if f"\n#{key} = " not in SHIPPED.read_text()] == []


def test_shipped_file_is_sound_with_every_line_in_use(ini):
    assert faults(SHIPPED) == []
    assert faults(ini(re.sub(r"^#(?=\S)", "", SHIPPED.read_text(), flags=re.M))) == []


def test_installing_keeps_an_edited_file(tmp_path):
    def make(target):
        subprocess.run(["make", "-s", "-C", harness.BUILD, "-o", "Makefile", target,
                        f"DESTDIR={tmp_path}", "sysconfdir=/etc"], check=True)

    installed = tmp_path / "etc/scanstage/scanstage.ini"
    make("install-settings")
    assert installed.read_text() == SHIPPED.read_text()
    installed.write_text("rotate = 90\n")
    make("install-settings")
    make("uninstall-settings")
    assert installed.read_text() == "rotate = 90\n"
