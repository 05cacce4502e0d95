"""Stage files that are saved again while they are loaded."""

import contextlib
import json
import os
import re
import subprocess
import time
from pathlib import Path

import pytest

import tiled
from harness import BUILD, PATIENCE, preloading, solid, wait_until, write_png

RED, GREEN, BLUE = [255, 0, 0], [0, 255, 0], [0, 0, 255]
EVENTS = ["stage_reloaded", "reload_failed"]
PAST_THE_QUIET_TIME = 0.3
IN_CLOSE_WRITE, ANY_EVENT = 0x8, 0xfff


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


def watches(daemon, events=IN_CLOSE_WRITE):
    """How many folders are watched for any of these."""
    daemon.sync()
    masks = []
    for info in Path(f"/proc/{daemon.process.pid}/fdinfo").iterdir():
        with contextlib.suppress(FileNotFoundError):
            masks += re.findall(r"^inotify wd:.* mask:(\w+) ", info.read_text(), re.MULTILINE)
    return sum(bool(int(mask, 16) & events) for mask in masks)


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


def picture_stage(file, color):
    file.write_text('{"children": [{"name": "a", "type": "sprite", "image": "a.png"}]}')
    return Path(write_png(file.with_name("a.png"), solid(4, 4, color)))


def test_a_link_or_a_folder_above_the_file_may_be_switched(daemon, tmp_path):
    for name, color in ("1", RED), ("2", GREEN), ("3", BLUE):
        (tmp_path / name / "game").mkdir(parents=True)
        picture_stage(tmp_path / name / "game/s.json", color)
    (tmp_path / "current").symlink_to("1")
    daemon.call("subscribe", events=EVENTS)
    subprocess.run([BUILD / "scanstage", "--socket", daemon.socket_path, "show",
                    tmp_path / "current/game/s.json"], check=True, capture_output=True)
    (tmp_path / "next").symlink_to("2")
    (tmp_path / "next").replace(tmp_path / "current")
    wait_until(lambda: corner(daemon) == GREEN, "the link's new target")
    time.sleep(PAST_THE_QUIET_TIME)
    (tmp_path / "2").rename(tmp_path / "old")
    (tmp_path / "3").rename(tmp_path / "2")
    wait_until(lambda: corner(daemon) == BLUE, "the new folder")


def test_a_picture_that_is_never_left_alone_updates(daemon, file):
    picture = picture_stage(file, RED)
    show(daemon, file)
    deadline = time.monotonic() + PATIENCE
    while corner(daemon) != GREEN:
        assert time.monotonic() < deadline
        write_png(picture, solid(4, 4, GREEN))
        time.sleep(0.01)


@pytest.mark.parametrize("spoil", [
    os.remove, lambda path: os.truncate(path, 20), lambda path: path.rename(f"{path}~")],
    ids=["deleted", "truncated", "moved"])
def test_a_picture_that_is_lost_is_reported(daemon, file, spoil):
    picture = picture_stage(file, RED)
    show(daemon, file)
    for color in GREEN, RED:
        spoil(picture)
        assert "a.png" in await_event(daemon, "reload_failed")["message"]
        assert corner(daemon) != color
        write_png(picture, solid(4, 4, color))
        wait_until(lambda: corner(daemon) == color, "the picture to be back")
        daemon.take_events()


def test_a_saved_picture_keeps_what_clients_added_and_set(daemon, file, png):
    picture = picture_stage(file, RED)
    show(daemon, file)
    daemon.call("add", path="s/mine", type="sprite", image=png(solid(1, 1, BLUE)), x=9)
    daemon.call("set", path="s/a", scale=2)
    daemon.call("animate", path="s/mine", to={"x": 19}, ms=100)
    for color in RED, GREEN:
        write_png(picture, solid(4, 4, color))
        by_rename(file, file.read_text())
        await_event(daemon, "stage_reloaded")
    wait_until(lambda: corner(daemon) == GREEN, "the saved picture")
    daemon.call("step", ms=100)
    assert daemon.screenshot()[0, [7, 8, 19]].tolist() == [GREEN, [0, 0, 0], BLUE]


def test_a_saved_tile_set_keeps_the_cells_that_clients_set(daemon, file):
    def save_sheet(second):
        write_png(file.with_name("sheet.png"), [[RED] * 8 + [second] * 8] * 8)

    save_sheet(GREEN)
    file.with_name("m.tmj").write_text(json.dumps(tiled.level(tiled.layer([[1, 1]]))))
    file.write_text('{"children": [{"name": "m", "type": "tilemap", "map": "m.tmj"}]}')
    show(daemon, file)
    daemon.call("set_tile", path="s/m", layer="ground", x=0, y=0, gid=2)
    save_sheet(BLUE)
    await_event(daemon, "stage_reloaded")
    assert daemon.screenshot()[0, [0, 8]].tolist() == [BLUE, RED]


def test_a_saved_shader_keeps_its_uniforms_and_animations(daemon, file):
    code = "uniform float a, b; vec4 effect(vec2 uv) { return vec4(%s, 1.0); }"
    file.with_name("e.glsl").write_text(code % "a, b, 0.0")
    file.write_text(json.dumps({"effects": [{
        "type": "shader", "file": "e.glsl", "animations": [{"to": {"b": 1}, "ms": 100}]}]}))
    show(daemon, file)
    daemon.call("set", path="s/effects/0", a=1)
    daemon.call("step", ms=100)
    by_rename(file.with_name("e.glsl"), code % "0.0, a, b")
    await_event(daemon, "stage_reloaded")
    assert corner(daemon) == GREEN
    daemon.call("step", ms=100)
    assert corner(daemon) == [0, 255, 255]


@pytest.fixture
def mounted(start_daemon, tmp_path):
    """A daemon, a folder on a mount, and the file that kills the mount while it exists."""
    mount, dead = tmp_path / "mount", tmp_path / "dead"
    mount.mkdir()
    env = {**preloading("dead_mount.c", tmp_path), "MOUNT": str(mount), "MOUNT_DEAD": str(dead)}
    yield start_daemon(env=env), mount, dead
    dead.unlink(missing_ok=True)


def test_the_main_thread_never_touches_a_mount(mounted):
    daemon, mount, dead = mounted
    (mount / "sub").mkdir()
    binding = {"method": "show", "params": {"file": "other.json"}}
    (mount / "s.json").write_text(json.dumps({"background": "#f00", "on": {"start": binding}}))
    (mount / "other.json").write_text(stage(GREEN))
    subprocess.run([BUILD / "scanstage", "--socket", daemon.socket_path, "show",
                    mount / "sub/../s.json"], check=True, capture_output=True)
    dead.touch()
    daemon.connect().send("inject", button="start")
    assert corner(daemon) == RED
    dead.unlink()
    wait_until(lambda: corner(daemon) == GREEN, "the mount to be back")
    by_rename(mount / "other.json", stage(BLUE))
    wait_until(lambda: corner(daemon) == BLUE, "the saved stage")


def test_another_machines_save_is_seen(mounted, tmp_path):
    """A write through a link in another folder is as silent as one from across the network."""
    daemon, mount, _ = mounted
    (mount / "s.json").write_text(stage(RED))
    (tmp_path / "far").mkdir()
    os.link(mount / "s.json", tmp_path / "far/s.json")
    daemon.call("show", file=mount / "s.json")
    for color in GREEN, BLUE:  # the first may come before the watch, which then notices
        time.sleep(PAST_THE_QUIET_TIME)
        (tmp_path / "far/s.json").write_text(stage(color))
        wait_until(lambda: corner(daemon) == color, "the saved stage")


def test_a_dead_mount_holds_up_only_those_who_need_it(mounted, png):
    daemon, mount, dead = mounted
    sprites = [{"name": f"n{i}", "type": "sprite",
                "image": write_png(mount / f"{i}.png", solid(1, 1, RED))} for i in range(40)]
    dead.touch()
    other = daemon.connect()
    request = other.send("add", path="far", type="stage", children=sprites)
    daemon.sync()
    daemon.call("show", image=png(solid(32, 24, GREEN)))
    assert corner(daemon) == GREEN
    dead.unlink()
    other.result(request)


def test_a_dead_mount_does_not_hold_up_the_exit(mounted):
    daemon, mount, dead = mounted
    far = [write_png(mount / f"{i}.png", solid(1, 1, RED)) for i in range(9)]
    dead.touch()
    daemon.connect().send("preload", image=far)
    threads = f"/proc/{daemon.process.pid}/task"
    count = len(os.listdir(threads))
    wait_until(lambda: len(os.listdir(threads)) > count, "a stuck worker to be replaced")
    assert daemon.terminate() == 0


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
    wait_until(lambda: watches(daemon, ANY_EVENT) == 0, "the watch to end")
    for method, params in [("remove", {"path": "s"}), ("add", {"path": "s", "type": "stage"}),
                           ("load", {"file": file, "watch": False})]:
        daemon.call("load", file=file)
        daemon.refused("batch", requests=[remove, mistake])
        wait_until(lambda: watches(daemon) == 1, "the watch")
        daemon.call(method, **params)
        wait_until(lambda: watches(daemon, ANY_EVENT) == 0, "the watch to end")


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
    daemon = start_daemon("--stage", file, *flags)
    daemon.screenshot()
    wait_until(lambda: watches(daemon) == count, "the watch")


def test_a_reload_brings_in_no_shader_that_a_client_could_not(start_daemon, file):
    daemon = start_daemon("--client-shaders", "refuse")
    show(daemon, file)
    code = "vec4 effect(vec2 uv) { return source(uv); }"
    by_rename(file, json.dumps({"effects": [{"type": "shader", "code": code}]}))
    assert "takes no shaders" in await_event(daemon, "reload_failed")["message"]
