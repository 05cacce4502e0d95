"""`--stage`, the loading stage and `--camera-class`."""

import json
import os
import struct
import subprocess
import zlib

import numpy as np
import pytest

from harness import (PATIENCE, assert_same_picture, daemon_command, noise, solid, wait_until,
                     write_png)

BAR = (120, 230, 255)
ALARM = (255, 110, 130)
SLOW_FILES = 200


def save_stage(path, *images, **properties):
    sprites = [{"name": f"n{i}", "type": "sprite", "image": name} for i, name in enumerate(images)]
    path.write_text(json.dumps({"children": sprites, **properties}))
    return path


@pytest.fixture(scope="module")
def slow_png():
    """121 million black pixels in a few kilobytes."""
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    side = 11_000
    return b"".join([b"\x89PNG\r\n\x1a\n",
                     chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)),
                     chunk(b"IDAT" + zlib.compress(bytes((1 + side // 8) * side))),
                     chunk(b"IEND")])


@pytest.fixture
def endless_stage(tmp_path, slow_png):
    """Half of its files are quick, and the others take far longer than a test looks at them."""
    for i in range(SLOW_FILES):
        write_png(tmp_path / f"quick{i}.png", solid(1, 1, (0, 0, 0)))
        (tmp_path / f"slow{i}.png").write_bytes(slow_png)
    return save_stage(tmp_path / "title.json", *sorted(os.listdir(tmp_path)))


def count(pixels, color):
    return (pixels == color).all(axis=-1).sum()


def test_on_the_manual_clock_the_first_request_finds_it_on_screen(start_daemon, png, tmp_path):
    pixels = noise(320, 240)
    png(pixels, "art.png")
    stage = save_stage(tmp_path / "title.json", "art.png")
    daemon = start_daemon("--stage", os.path.relpath(stage), "--assets", "/")
    assert_same_picture(daemon.screenshot(), pixels)
    assert os.path.samefile(daemon.call("get", path="title/n0")["image"], tmp_path / "art.png")


def test_on_the_real_clock_it_comes_up_by_itself(start_daemon, tmp_path):
    stage = save_stage(tmp_path / "title.json", background="#0f0")
    daemon = start_daemon("--stage", stage, "--clock", "real")
    wait_until(lambda: (daemon.screenshot() == (0, 255, 0)).all(), "the first stage")


def test_the_loading_stage_shows_progress_and_is_flat(start_daemon, endless_stage):
    pictures = []
    for camera_class in ("2d", "3d"):
        daemon = start_daemon("--stage", endless_stage, "--clock", "real",
                              "--camera-class", camera_class)
        wait_until(lambda: count(daemon.screenshot()[122], BAR) >= 80, "half of the bar")
        daemon.connect().send("get", path="title")  # which still waits when the daemon is stopped
        pictures.append(daemon.screenshot())
        assert daemon.call("tree") == {"objects": []}
        assert daemon.terminate() == 0

        bar = (pictures[-1] == BAR).all(axis=2)[120:126]
        length = bar[0].sum()
        assert length < 160 and bar[:, 80:80 + length].all()
    assert_same_picture(*(np.delete(picture, range(120, 126), axis=0) for picture in pictures))


def test_a_request_for_it_waits_until_it_is_in(start_daemon, slow_png, tmp_path):
    (tmp_path / "slow.png").write_bytes(slow_png)
    daemon = start_daemon("--stage", save_stage(tmp_path / "title.json", "slow.png"),
                          "--clock", "real")
    other = daemon.connect()
    mistake = other.send("show", stage="tilte")
    daemon.call("set", path="title/n0", x=5)
    assert daemon.call("get", path="title/n0")["x"] == 5
    assert 'did you mean "title"' in other.reply(mistake)["error"]["message"]


@pytest.mark.parametrize("path", ["mine", "title"])
def test_what_a_client_shows_meanwhile_stays(start_daemon, slow_png, tmp_path, path):
    (tmp_path / "slow.png").write_bytes(slow_png)
    daemon = start_daemon("--stage", save_stage(tmp_path / "title.json", "slow.png"),
                          "--clock", "real")
    daemon.show_stage(path=path, background="#00f")
    # This waits for the same picture, and so for the first stage.
    daemon.call("load", file=tmp_path / "title.json", name="copy")
    assert daemon.call("get", path="title")["type"] == "stage"
    assert (daemon.screenshot() == (0, 0, 255)).all()


@pytest.mark.parametrize("content, cause", [
    (None, "title.json: No such file"),
    ('{\n"widht": 1}', 'title.json:2: title: no property "widht"'),
    ('{"children": [{"name": "a", "type": "sprite", "image": "%s.png"}]}', "%s.png: No such"),
], ids=["absent", "mistake", "picture"])
def test_a_bad_file_is_logged_and_shown_and_the_daemon_goes_on(start_daemon, tmp_path, content,
                                                               cause):
    if content:
        (tmp_path / "title.json").write_text(content)
    daemon = start_daemon("--stage", tmp_path / "title.json")
    assert count(daemon.screenshot()[112:122], ALARM) > 100
    assert cause in daemon.log()
    assert "title" in daemon.refused("get", path="title")
    daemon.show_stage(background="#00f")
    assert (daemon.screenshot() == (0, 0, 255)).all()


@pytest.mark.parametrize("flags, properties, camera", [
    ((), {}, "camera2d"),
    (("--camera-class", "3D"), {}, "camera3d"),
    (("--camera-class", "3d"), {"camera_class": "2d"}, "camera2d"),
])
def test_the_camera_class(start_daemon, tmp_path, flags, properties, camera):
    daemon = start_daemon("--stage", save_stage(tmp_path / "title.json", **properties), *flags)
    assert daemon.call("get", path="title/camera")["type"] == camera


def test_an_unknown_camera_class_is_refused():
    ended = subprocess.run(daemon_command("--camera-class", "4d"), capture_output=True, text=True,
                           timeout=PATIENCE)
    assert ended.returncode == 2
    assert "--camera-class takes 2d|3d" in ended.stderr


def test_watch_false_covers_all_that_the_settings_lead_to(start_daemon, tmp_path):
    def save(name, content):
        (tmp_path / name).write_text(json.dumps(content))
        return tmp_path / name

    def save_all(color):
        for name in "item.json", "clock.json", "clients.json":
            save(name, {"background": color})
        save("hours.json", {"rules": [{"name": color, "do": {"method": "pop"}}]})

    save_all("#ff0000")
    daemon = start_daemon("--stage", save("list.json", {"items": [{"file": "item.json"}]}),
                          "--overlay", tmp_path / "clock.json",
                          "--schedule", tmp_path / "hours.json", "--watch", "false")
    daemon.call("load", file=tmp_path / "clients.json")
    for color in "#00ff00", "#0000ff":
        save_all(color)
        wait_until(lambda: daemon.call("get", path="clients")["background"] == color, "a reload")
    assert [daemon.call("get", path="item")["background"],
            daemon.call("get", path="clock")["background"],
            daemon.call("schedule")["name"]] == ["#ff0000"] * 3
