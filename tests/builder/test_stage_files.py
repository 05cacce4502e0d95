"""`load`: names, paths, references, and what is said of a file's mistakes."""

import json
import os
import subprocess

import pytest

from harness import BUILD, PATIENCE, assert_same_picture, noise

pytestmark = pytest.mark.reuses_daemon

TITLE = """\
{
  "version": 1,
  "$schema": "a \\"quoted\\" ] text, with {brackets} \\\\",
  "path": "title",
  "cameras": [{"name": "eye", "type": "camera2d",
               "follow": "title/hero"}],
  "children": [
    {"name": "box", "type": "group", "scale": [1, 1.0e0], "visible": true, "children": []},
    {
      "name": "hero",
      "type": "rect",
      "width": 8,
      "alpha": 1
    }
  ]
}
"""


@pytest.fixture
def save(tmp_path):
    """Saves bytes, a text or an object as a file, and returns its path."""
    def write(content, name="stage.json"):
        text = json.dumps(content) if isinstance(content, dict) else content
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write


def sprite(image):
    return {"children": [{"name": "art", "type": "sprite", "image": image}]}


@pytest.mark.parametrize("content, file, params, name", [
    ({}, "Level 1.v2.JSON", {}, "Level 1.v2"),
    ({}, "タイトル", {}, "タイトル"),
    ({"name": "inner"}, "a.json", {}, "inner"),
    ({"path": "inner", "name": "unused", "type": "stage"}, "a.json", {}, "inner"),
    ({"path": "inner"}, "a.json", {"name": "given"}, "given"),
])
def test_the_stage_is_named(daemon, save, content, file, params, name):
    assert daemon.call("load", file=save(content, file), **params) == {"stage": name}
    assert daemon.call("get", path=name)["type"] == "stage"


def test_paths_start_at_the_file_and_can_be_sent_back(start_daemon, save, png, tmp_path):
    pixels = noise(320, 240)
    png(pixels, "art.png")
    save(sprite("../art.png"), "stages/s.json")
    daemon = start_daemon("--assets", tmp_path)
    daemon.call("load", file="stages/s.json")
    daemon.call("show", stage="s")
    assert_same_picture(daemon.screenshot(), pixels)

    reported = daemon.call("get", path="s/art")["image"]
    assert os.path.isabs(reported)
    daemon.show_stage({"type": "sprite", "image": reported}, path="other")
    assert_same_picture(daemon.screenshot(), pixels)


def test_a_folder_that_was_handed_over_serves_the_file_and_its_pictures(daemon, save, png,
                                                                        tmp_path):
    png(noise(4, 4), "art.png")
    save(sprite("art.png"))
    folder = os.open(tmp_path, os.O_RDONLY)
    try:
        loaded = daemon.call("load", file="/no/such/stage.json", files=["/no/such"],
                             descriptors=[folder])
    finally:
        os.close(folder)
    assert loaded == {"stage": "stage"}


def test_the_command_loads_from_its_own_folder(daemon, save, png, tmp_path):
    png(noise(4, 4), "art.png")
    save(sprite("art.png"))
    subprocess.run([BUILD / "scanstage", "load", "stage.json", "name=mine"], cwd=tmp_path,
                   env={**os.environ, "SCANSTAGE_SOCKET": str(daemon.socket_path)}, check=True,
                   timeout=PATIENCE)
    assert daemon.call("get", path="mine/art")["width"] == 4


@pytest.mark.parametrize("written, reported", [("title/hero", "copy/hero"), ("hero", "hero")])
def test_references_survive_another_name(daemon, save, written, reported):
    daemon.call("load", name="copy", file=save({
        "path": "title",
        "cameras": [{"name": "flat", "type": "camera2d", "follow": written},
                    {"name": "deep", "type": "camera3d", "look_at": written}],
        "children": [{"name": "hero", "type": "group", "x": 1000}],
    }))
    daemon.call("step", ms=100)
    assert daemon.call("get", path="copy/flat")["follow"] == reported
    assert daemon.call("get", path="copy/deep")["look_at"] == reported
    assert daemon.call("project", camera="copy/flat", x=1000, y=0)["x"] == pytest.approx(160)


def test_a_broken_reference_is_not_blamed_on_the_other_name(daemon, save):
    path = save(TITLE.replace("title/hero", "title/her"))
    assert 'no "her" in' in daemon.refused("load", file=path, name="copy")


def test_a_load_replaces_the_stage_on_screen_and_a_bad_one_leaves_it(daemon, save):
    path = save({"background": "#f00"})
    daemon.call("load", file=path)
    daemon.call("show", stage="stage")
    before = path.stat()
    save({"background": "#0f0"})
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    daemon.call("load", file=path)
    assert (daemon.screenshot() == (0, 255, 0)).all()

    message = daemon.refused("load", file=save({"background": "#00f", **sprite("absent.png")}))
    assert message == f"{path}:1: stage/art: {path.parent}/absent.png: No such file or directory"
    assert (daemon.screenshot() == (0, 255, 0)).all()


def test_a_batch_can_load_and_change_a_stage_or_do_neither(daemon, save):
    def batch(name, alpha):
        return [{"method": "load", "params": {"file": save(TITLE), "name": name}},
                {"method": "set", "params": {"path": f"{name}/hero", "alpha": alpha}}]

    assert daemon.call("batch", requests=batch("good", 0.5)) == {}
    assert daemon.call("get", path="good/hero")["alpha"] == 0.5
    assert daemon.refused("batch", requests=batch("bad", 7)).startswith("requests[1]: bad/hero")
    assert "bad" in daemon.refused("get", path="bad")


@pytest.mark.parametrize("mark, line_end", [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")],
                         ids=["plain", "windows", "cr"])
def test_a_mistake_is_given_its_line_and_cause(daemon, save, mark, line_end):
    def saved(text):
        return save(mark + text.replace("\n", line_end))

    assert daemon.call("load", file=saved(TITLE)) == {"stage": "title"}
    for right, wrong, line, cause in [
        ('"alpha"', '"alpah"', 13, 'title/hero: no property "alpah" on a rect; did you mean'),
        ('"alpha"', '"fill_color"', 13, 'did you mean "color"'),
        ('"children": []', '"childern": []', 8, 'did you mean "children"'),
        ('"version": 1', '"on_tap": []', 2, 'on a stage; did you mean "on"'),
        ('"width": 8', '"width": "8"', 12, 'title/hero: "width" must be a number'),
        ('"rect"', '"rcet"', 11, 'title/hero: no type "rcet"'),
        ('"rect"', "7", 11, '"type" must be a text'),
        ('"name": "hero",', "", 9, '"name" is missing'),
        ('"name": "hero"', '"name": "box"', 9, "used twice"),
        ('"children": []', '"children": [true]', 8, "must be an object"),
        ('"title/hero"', '"title/her"', 6, '"follow"'),
        ('"path": "title"', '"type": "group"', 4, 'must be "stage"'),
        ('"version": 1', '"version": 2', 2, "format version 2"),
        ('"version": 1', '"version": "1"', 2, '"version" must be a number'),
        ('"alpha": 1', '"alpha": 1,', 13, "trailing comma"),
        ("    }\n", "    },\n", 14, "trailing comma"),
        ('"width": 8,', '"width": 8, // wide', 12, "comments"),
        ('"width": 8,', '"width": 8, /* wide */', 12, "comments"),
        ('"alpha"', "'alpha'", 13, "single quotes"),
        ('"alpha"', '"width"', 13, "repeated"),
        ('"width": 8,', '"width": 8', 13, "not JSON"),
        ("\n  ]\n}\n", "", 14, "ends too soon"),
    ]:
        path = saved(TITLE.replace(right, wrong))
        message = daemon.refused("load", file=path)
        assert message.startswith(f"{path}:{line}: ") and cause in message, message


def test_a_file_that_is_no_stage_is_refused_with_its_cause(daemon, save, tmp_path):
    for content, cause in [
        (TITLE.encode("utf-16"), "UTF-16"),
        (TITLE.encode("utf-16-be"), "UTF-16"),
        ('{"path": "café"}'.encode("latin-1"), "not UTF-8"),
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not text"),
        (b"[]", "one JSON object"),
        (b"[" * 100_000, "depth"),
    ]:
        path = save(content)
        message = daemon.refused("load", file=path)
        assert message.startswith(f"{path}:") and cause in message, message
    assert "a folder" in daemon.refused("load", file=tmp_path)
    assert daemon.refused("load", file=save({}), name="a/b").startswith("name: ")


def test_the_size_limit(daemon, save):
    assert daemon.call("load", file=save("{}".ljust(16 << 20))) == {"stage": "stage"}
    assert "16 MiB" in daemon.refused("load", file=save("{}".ljust((16 << 20) + 1)))
