"""scanstage-retropie, on a folder that stands in for a RetroPie machine."""

import grp
import importlib.util
import os
import pwd
import tempfile
from pathlib import Path

import pytest

from harness import SOURCE

AUTOSTART = "# starts emulationstation\npgrep emulationstation\nemulationstation #auto\n"
RUNCOMMAND = 'use_art = "0"\ndisable_menu = "0"\n'
MARQUEE, LOGIN = "scanstage-marquee.service", "getty@tty1.service"


class Machine:
    def __init__(self, root, monkeypatch, capsys):
        spec = importlib.util.spec_from_file_location("retropie", SOURCE / "src/tools/retropie.py")
        self.tool = tool = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(tool)
        self.root, self.capsys = root, capsys
        self.enabled, self.members, self.commands = {LOGIN}, [], []
        self.uid = os.geteuid() or 65534
        home, configs = root / "home", root / "configs"
        tool.SETTINGS, tool.HOOK, tool.KEPT = root / "scanstage.ini", root / "hook", root / "kept"
        tool.AUTOSTART, tool.RUNCOMMAND = configs / "autostart.sh", configs / "runcommand.cfg"
        tool.CONNECTORS, tool.SYSTEMD = root / "drm", root / "systemd"
        tool.run, tool.is_enabled = self.run, lambda unit: unit in self.enabled

        root.chmod(0o755)
        (configs / "emulationstation").mkdir(parents=True)
        home.mkdir()
        (home / ".emulationstation").symlink_to(configs / "emulationstation")
        tool.HOOK.touch()
        tool.SETTINGS.write_bytes((SOURCE / "data/scanstage.ini").read_bytes())
        tool.AUTOSTART.write_text(AUTOSTART)
        tool.RUNCOMMAND.write_text(RUNCOMMAND)
        for path in (home, configs, *configs.iterdir()):
            os.chown(path, self.uid, -1)
        for name, status in [("Composite-1", "unknown"), ("HDMI-A-1", "connected"),
                             ("HDMI-A-2", "connected"), ("Writeback-1", "connected")]:
            (root / f"drm/card1-{name}").mkdir(parents=True)
            (root / f"drm/card1-{name}/status").write_text(status + "\n")

        users = {"pi": pwd.struct_passwd(("pi", "x", self.uid, 65534, "", str(home), "/bin/sh"))}
        monkeypatch.setattr(pwd, "getpwnam", users.__getitem__)
        monkeypatch.setattr(grp, "getgrnam", lambda name: grp.struct_group(
            (name, "x", 999, self.members)))
        monkeypatch.setenv("SUDO_USER", "pi")

    def run(self, program, verb, name, *rest):
        self.commands.append(verb)
        if program == "gpasswd":
            (self.members.append if verb == "--add" else self.members.remove)(name)
        elif verb in ("enable", "disable"):
            (self.enabled.add if verb == "enable" else self.enabled.discard)(name)

    def __call__(self, *words, status=0):
        got = self.tool.main(list(words))
        said = "".join(self.capsys.readouterr())
        assert got == status, said
        return said

    def state(self):
        return set(self.enabled), list(self.members), {
            path: (path.lstat().st_mode, path.is_file() and path.read_bytes())
            for path in self.root.rglob("*")}

    def refuses(self, message, *words):
        before = self.state()
        assert message in self(*words, status=1)
        assert self.state() == before


@pytest.fixture
def machine(monkeypatch, capsys):
    with tempfile.TemporaryDirectory(prefix="scanstage-") as root:
        yield Machine(Path(root), monkeypatch, capsys)


def test_it_sets_up_once_and_undo_leaves_no_trace(machine):
    tool = machine.tool
    machine.enabled = {"scanstage.service"}
    before, settings = machine.state(), tool.SETTINGS.read_text()
    said = machine("--yes")
    assert all(str(part) in said for part in (tool.SETTINGS, tool.AUTOSTART, "HDMI-A-2", "reboot"))
    assert tool.SETTINGS.read_text() == "marquee = true\noutput = HDMI-A-2\n" + settings
    assert tool.AUTOSTART.read_text() == AUTOSTART.replace("\nemul", "\nscanstage run -- emul")
    assert tool.RUNCOMMAND.read_text() == 'use_art = "0"\ndisable_menu = "1"\n'
    assert (tool.KEPT / "autostart.sh").read_text() == AUTOSTART
    for event in ("game-select", "system-select", "game-start", "game-end"):
        link = machine.root / "configs/emulationstation/scripts" / event / "scanstage"
        assert link.readlink() == tool.HOOK
        assert link.parent.stat().st_uid == tool.AUTOSTART.stat().st_uid == machine.uid
    assert (machine.enabled, machine.members) == ({MARQUEE, LOGIN}, ["pi"])
    assert not {"stop", "restart"} & set(machine.commands)

    after = machine.state()
    assert "already" in machine("--yes") and machine.state() == after
    machine("undo", "--yes")
    assert machine.state() == before
    assert "nothing to undo" in machine("undo")


def test_a_running_systemd_switches_at_once(machine):
    machine.tool.SYSTEMD.mkdir()
    machine("--yes")
    assert machine.commands == ["--add", "stop", "disable", "enable", "restart"]
    machine("--yes", "--output", "hdmi-a-1")
    assert machine.commands[5:] == ["restart"]
    assert "already" in machine("--yes")
    assert "\noutput = HDMI-A-1\n" in machine.tool.SETTINGS.read_text()


def test_undo_keeps_later_edits(machine):
    tool = machine.tool
    tool.SETTINGS.write_bytes(b"[scanstage]\r\n Output = 'DSI-1' ; mine\r\n[input]\r\n")
    tool.RUNCOMMAND.unlink()
    machine("--yes")
    for path, old, new in [(tool.SETTINGS, b"[input]", b"rotate = 90\r\n[input]"),
                           (tool.AUTOSTART, b"#auto", b"--no-splash\nscanstage run -- mpv a"),
                           (tool.RUNCOMMAND, b'"1"', b'"0"')]:
        path.write_bytes(path.read_bytes().replace(old, new))
    own = machine.root / "home/.emulationstation/scripts/game-end/lights"
    own.touch()
    machine("undo", "--yes")
    assert tool.SETTINGS.read_bytes() == (
        b"[scanstage]\r\n Output = 'DSI-1' ; mine\r\nrotate = 90\r\n[input]\r\n")
    assert tool.AUTOSTART.read_text() == AUTOSTART.replace(
        "#auto", "--no-splash\nscanstage run -- mpv a")
    assert tool.RUNCOMMAND.read_text() == 'disable_menu = "0"\n'
    assert list(own.parents[1].glob("*/*")) == [own]


@pytest.mark.parametrize("line", [
    "@kodi-standalone #auto\n@emulationstation #auto", "  exec @/usr/bin/emulationstation --debug",
    '[ "$a" = "#" ] && A=1 @pegasus-fe', "while :; do @kodi; @attractplus; done",
    'echo "a; emulationstation" # b; kodi\n@es-de\r\n',
])
def test_only_commands_are_wrapped(machine, line):
    machine.tool.AUTOSTART.write_bytes(line.replace("@", "").encode())
    machine("--yes")
    assert machine.tool.AUTOSTART.read_bytes().decode() == line.replace("@", "scanstage run -- ")


def test_a_hook_that_is_linked_already_is_not_doubled(machine):
    machine("--yes")
    link = machine.root / "home/.emulationstation/scripts/game-select/scanstage"
    link.rename(link.with_name("marquee"))
    assert "already" in machine("--yes")


def test_a_refusal_changes_nothing(machine, monkeypatch):
    machine.refuses("add --yes")
    machine.refuses("there are: Composite-1, HDMI-A-1, HDMI-A-2\n", "--yes", "--output", "HDMI-2")
    machine.refuses("no user bob", "--yes", "--user", "bob")
    machine.tool.SETTINGS.write_text("[output top]\noutput = HDMI-A-2\n")
    machine.refuses("[output top]", "--yes")
    machine.tool.AUTOSTART.write_text("#emulationstation\n")
    machine.refuses("starts no front end", "--yes")
    (machine.root / "drm/card1-HDMI-A-2/status").write_text("disconnected\n")
    machine.refuses("second screen", "--yes")
    monkeypatch.delenv("SUDO_USER")
    machine.refuses("--user NAME", "--yes")


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
@pytest.mark.parametrize("name, target", [("runcommand.cfg", "file"),
                                          ("emulationstation/scripts", ".")])
def test_a_users_link_does_not_lead_to_roots_files(machine, name, target):
    (machine.root / "roots").mkdir()
    (machine.root / "roots/file").write_text("a = 1\n")
    link = machine.root / "configs" / name
    link.unlink(missing_ok=True)
    link.symlink_to(machine.root / "roots" / target)
    machine.refuses("may not write", "--yes")


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
def test_private_settings_keep_their_group_and_stay_private(machine):
    settings = machine.tool.SETTINGS
    os.chown(settings, 0, 999)
    settings.chmod(0o640)
    machine("--yes")
    assert settings.stat().st_gid == 999
    assert not (machine.tool.KEPT / settings.name).stat().st_mode & 0o077
    machine("undo", "--yes")
    assert settings.stat().st_gid == 999
