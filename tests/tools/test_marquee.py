"""The marquee's hook and command: gamelist.xml, each front end's events, and the variables."""

import json
import subprocess

import pytest

from command import COMMAND, Shell
from harness import PATIENCE, SOURCE, solid, wait_until, write_png

GAME = "Café & Co's (USA)"
RED, GREEN = [255, 0, 0], [0, 255, 0]
LIST = """<?xml version="1.0"?>
<gameList>
  <game><path>./Hacks/Café &amp; Co's (USA).zip</path><name>Hack</name></game>
  <game id="7" source="a>b">
    <desc><![CDATA[</game>]]></desc>
    <name>Caf&#233; &lt;&#x30d1;&gt;</name>
    <marquee>./art/a.png</marquee>
    <releasedate>19800522T000000</releasedate>
    <path>./Café &amp; Co&apos;s (USA).zip</path>
  </game>
  <!-- <game><path>./Café &amp; Co's (USA).zip</path><name>Old</name></game> -->
  <game><path>./b.zip</path><marquee/><releasedate>19700101T010000</releasedate></game>
</gameList>
"""
FOUND = {"game": "Café <パ>", "system": "nes", "year": "1980", "playing": ""}


class Cabinet:
    def __init__(self, daemon, home):
        self.daemon, self.home, self.roms = daemon, home, home / "RetroPie/roms/nes"
        self.rom = self.roms / f"{GAME}.zip"
        self.shell = Shell(daemon.socket_path, home)
        self.shell.options["env"].update(
            HOME=str(home), XDG_RUNTIME_DIR=str(home), SCANSTAGE=str(COMMAND))
        self.save(self.rom, b"")
        self.save(self.roms / "art/a.png", RED)

    def save(self, path, content):
        path = self.home / path
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, list):
            write_png(path, solid(4, 3, content))
        else:
            path.write_bytes(content)

    def fire(self, event, *words):
        """Through a shell and in double quotes, as EmulationStation does."""
        script = self.home / "scripts" / event / "scanstage"
        if not script.exists():
            script.parent.mkdir(parents=True)
            script.symlink_to(SOURCE / "data/examples/marquee/hook")
        subprocess.run(" ".join(f'"{word}"' for word in (script, *words)), shell=True, check=True,
                       timeout=PATIENCE, **self.shell.options)

    def variables(self):
        return json.loads(self.shell("--json", "vars"))

    def wait_for(self, color):
        wait_until(lambda: list(self.daemon.screenshot()[120, 160][:3]) == color, "the art")


@pytest.fixture
def cabinet(daemon, tmp_path):
    return Cabinet(daemon, tmp_path)


def test_the_list_is_read_as_people_save_it(cabinet):
    (cabinet.home / "link").symlink_to(cabinet.roms)
    for form, content in {
        "plain": LIST.encode(),
        "Notepad": LIST.replace("\n", "\r\n").encode("utf-8-sig"),
        "UTF-16": LIST.encode("utf-16"),
        "Latin-1": LIST.replace("?>", ' encoding="ISO-8859-1"?>').encode("latin-1"),
        "two roots": LIST.replace("?>", "?><alternativeEmulator></alternativeEmulator>").encode(),
        "bare &": LIST.replace("&amp;", "&").encode(),
        "stray byte": LIST.encode().replace(b"Hack<", b"H\xe4ck<"),
        "cut short": LIST.encode()[:-40],
        "home": LIST.replace("./", "~/RetroPie/roms/nes/").encode(),
        "absolute": LIST.replace("./", f"{cabinet.home}/link/").encode(),
        "bare path": LIST.replace(">./", ">\n ").encode(),
        "backslash": LIST.replace("./art/", ".\\art\\").replace("./", ".\\").encode(),
        "folder": LIST.replace("<game ", "<folder ").replace("\n  </game", "</folder").encode(),
    }.items():
        cabinet.daemon.call("show", text="")
        cabinet.save(cabinet.roms / "gamelist.xml", content)
        cabinet.shell("marquee", cabinet.rom)
        assert cabinet.variables() == FOUND, form
        cabinet.wait_for(RED)


@pytest.mark.parametrize("folder, system", [(".emulationstation/gamelists/nes", "favorites"),
                                            (".emulationstation/gamelists/famicom", "famicom"),
                                            ("ES-DE/gamelists/nes", "nes")])
def test_a_list_in_the_home_folder_is_found(cabinet, folder, system):
    cabinet.save(f"{folder}/gamelist.xml", LIST.encode())
    cabinet.fire("game-select", system, cabinet.rom, "Mine", "input")
    assert cabinet.variables() == {**FOUND, "game": "Mine"}
    cabinet.wait_for(RED)
    cabinet.save(f"marquees/nes/{GAME}.png", GREEN)
    cabinet.fire("game-select", system, cabinet.rom, "Mine", "input")
    cabinet.wait_for(GREEN)


def test_each_front_end_starts_and_ends_a_game(cabinet):
    cabinet.save(cabinet.roms / "gamelist.xml", LIST.encode())
    escaped = "".join("\\" + each if each in " &'()" else each for each in str(cabinet.rom))
    es_de = [escaped, FOUND["game"], "nes", "Nintendo"]
    for start, end in [([escaped, GAME, FOUND["game"]], []), (es_de, es_de), ([cabinet.rom], [])]:
        cabinet.fire("system-select", "snes", "Super Nintendo", "/roms/snes")
        assert cabinet.variables() == {"game": "", "system": "snes", "year": "", "playing": ""}
        cabinet.fire("game-start", *start)
        assert cabinet.variables() == {**FOUND, "playing": "1"}
        cabinet.fire("game-end", *end)
        assert cabinet.variables() == FOUND
        cabinet.wait_for(RED)


def test_a_game_that_the_list_says_little_of_keeps_nothing_of_the_last(cabinet):
    cabinet.save(cabinet.roms / "gamelist.xml", LIST.encode())
    for game in ("b", "unlisted"):
        cabinet.shell("marquee", cabinet.rom)
        assert cabinet.variables() == FOUND
        cabinet.shell("marquee", f"RetroPie/roms/nes/{game}.zip")
        assert cabinet.variables() == {**FOUND, "game": game, "year": ""}


def test_es_des_art_is_found(cabinet):
    cabinet.save("ES-DE/downloaded_media/nes/marquees/Hacks/b.png", GREEN)
    cabinet.fire("game-select", cabinet.home / "ROMs/nes/Hacks/b.zip", "B", "nes", "Nintendo")
    cabinet.wait_for(GREEN)


def test_a_front_end_can_give_everything(cabinet):
    cabinet.shell("marquee", "--art", cabinet.roms / "art/a.png", "--name", "-a", "--year", "198?")
    assert cabinet.variables() == {"game": "-a", "system": "", "year": "198?", "playing": ""}
    cabinet.wait_for(RED)
    assert "one ROM" in cabinet.shell.fails(2, "marquee")
    assert "one ROM" in cabinet.shell.fails(2, "marquee", "a", "b")


def test_scrolling_ends_on_the_last_game(cabinet):
    for i in range(50):
        cabinet.save(f"marquees/nes/{i}.png", GREEN if i == 49 else RED)
    for i in range(50):
        cabinet.fire("game-select", "nes", cabinet.roms / f"{i}.zip", i, "input")
    assert cabinet.variables()["game"] == "49"
    cabinet.wait_for(GREEN)
