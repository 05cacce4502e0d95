"""Stage files that are saved again while they are loaded."""

import json
import os
import subprocess
import time
from pathlib import Path

import pytest

from harness import BUILD, PATIENCE, solid, wait_until, write_png

RED, GREEN, BLUE = [255, 0, 0], [0, 255, 0], [0, 0, 255]
EVENTS = ["stage_reloaded", "reload_failed"]
PAST_THE_QUIET_TIME = 0.3


def stage(color):
    return json.dumps({"background": "#%02x%02x%02x" % tuple(color)}, indent=1)


def by_rename(file, text):
    file.with_suffix(".tmp").write_text(text)
    file.with_suffix(".tmp").replace(file)


def by_backup(file, text):
    file.replace(file.with_suffix(".bak"))
    file.write_text(text)


def corner(daemon):
    return list(daemon.screenshot()[0, 0])


def await_event(daemon, name):
    while (event := daemon.next_event())["method"] != name:
        pass
    return event["params"]


def watches(daemon):
    daemon.sync()
    infos = Path(f"/proc/{daemon.process.pid}/fdinfo").iterdir()
    return sum(info.read_text().count("inotify wd:") for info in infos)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "s.json"
    path.write_text(stage(RED))
    return path


def show(daemon, file, **params):
    daemon.call("subscribe", events=EVENTS)
    daemon.call("show", **daemon.call("load", file=file, **params))


def test_every_way_of_saving_takes_effect(daemon, file):
    show(daemon, file, name="other")
    for save, color in (Path.write_text, GREEN), (by_rename, BLUE), (by_backup, RED):
        save(file, stage(color))
        assert await_event(daemon, "stage_reloaded") == {"stage": "other", "file": str(file)}
        assert corner(daemon) == color


def test_a_bad_save_leaves_the_old_stage_up(daemon, file):
    show(daemon, file)
    for text, place, cause in [(stage(GREEN)[:12], "s.json:2: ", "ends too soon"),
                               ("", "s.json: ", "the file is empty"),
                               ('{\n\n"backgrond": 1}', "s.json:3: ", 'mean "background"')]:
        by_rename(file, text)
        failure = await_event(daemon, "reload_failed")
        assert failure["stage"] == "s" and failure["message"] in daemon.log()
        assert place in failure["message"] and cause in failure["message"]
        assert corner(daemon) == RED
    file.write_text(stage(BLUE))
    await_event(daemon, "stage_reloaded")
    assert corner(daemon) == BLUE


def test_pictures_are_watched_even_before_they_exist(daemon, file):
    show(daemon, file)
    by_rename(file, '{"children": [{"name": "a", "type": "sprite", "image": "art/a.png"}]}')
    assert "art/a.png" in await_event(daemon, "reload_failed")["message"]
    (file.parent / "art").mkdir()
    for color in GREEN, BLUE:
        write_png(file.parent / "art/a.png", solid(4, 4, color))
        wait_until(lambda: corner(daemon) == color, "the new picture")


def test_the_command_hands_over_what_a_reload_needs(daemon, file):
    daemon.call("subscribe", events=EVENTS)
    subprocess.run([BUILD / "scanstage", "--socket", daemon.socket_path, "load", "s.json"],
                   cwd=file.parent, check=True, timeout=PATIENCE, capture_output=True)
    by_rename(file, stage(GREEN))
    await_event(daemon, "stage_reloaded")
    assert daemon.call("get", path="s")["background"] == "#00ff00"


def test_a_folder_is_watched_through_its_descriptor(daemon, file):
    folder = os.open(file.parent, os.O_PATH)
    daemon.call("subscribe", events=EVENTS)
    daemon.call("load", file="/nowhere/s.json", files=["/nowhere"], descriptors=[folder])
    os.close(folder)
    by_rename(file, stage(GREEN))
    assert await_event(daemon, "stage_reloaded")["file"] == "/nowhere/s.json"


def test_a_link_is_followed(daemon, file):
    link = file.parent / "links/s.json"
    link.parent.mkdir()
    link.symlink_to(file)
    show(daemon, link)
    by_rename(file, stage(GREEN))
    await_event(daemon, "stage_reloaded")
    assert corner(daemon) == GREEN


def test_neighbours_cause_no_reload(daemon, file):
    show(daemon, file)
    file.with_name("notes.txt").write_text("no stage")
    time.sleep(PAST_THE_QUIET_TIME)
    assert daemon.take_events() == []


def test_the_watch_lasts_as_long_as_the_stage(daemon, file):
    load = {"method": "load", "params": {"file": file}}
    remove = {"method": "remove", "params": {"path": "s"}}
    mistake = {"method": "remove", "params": {"path": "nothing"}}
    daemon.refused("batch", requests=[load, mistake])
    assert watches(daemon) == 0
    for method, params in [("remove", {"path": "s"}), ("add", {"path": "s", "type": "stage"}),
                           ("load", {"file": file, "watch": False})]:
        daemon.call("load", file=file)
        daemon.refused("batch", requests=[remove, mistake])
        assert watches(daemon) == 1
        daemon.call(method, **params)
        assert watches(daemon) == 0


def test_a_first_stage_with_a_mistake_is_shown_once_mended(start_daemon, file):
    file.write_text("{")
    daemon = start_daemon("--stage", file)
    daemon.call("subscribe", events=EVENTS)
    for color in GREEN, BLUE:
        by_rename(file, stage(color))
        await_event(daemon, "stage_reloaded")
        assert corner(daemon) == color


@pytest.mark.parametrize("flags, count", [((), 1), (("--watch", "false"), 0)])
def test_the_first_stage_is_watched_unless_told(start_daemon, file, flags, count):
    assert watches(start_daemon("--stage", file, *flags)) == count


def test_a_reload_brings_in_no_shader_that_a_client_could_not(start_daemon, file):
    daemon = start_daemon("--client-shaders", "refuse")
    show(daemon, file)
    code = "vec4 effect(vec2 uv) { return source(uv); }"
    by_rename(file, json.dumps({"effects": [{"type": "shader", "code": code}]}))
    assert "takes no shaders" in await_event(daemon, "reload_failed")["message"]
