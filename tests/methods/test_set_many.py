"""The bulk form of `set`."""

import subprocess

import pytest

from harness import BUILD, PATIENCE, assert_same_picture, noise

pytestmark = pytest.mark.reuses_daemon

NAMES = ["a", "b", "g/c"]


@pytest.fixture
def scene(daemon):
    daemon.show_stage({"name": "a", "type": "rect"}, {"name": "b", "type": "rect"},
                      {"name": "g", "type": "group", "children": [{"name": "c", "type": "rect"}]})
    return daemon


def read(daemon, key):
    return [daemon.call("get", path=f"s/{name}")[key] for name in NAMES]


def test_without_names_it_takes_the_child_nodes_in_order(scene):
    scene.call("set_many", parent="s", x=[1, 2, 3], y=[4, 5.5, 6])
    assert (read(scene, "x"), read(scene, "y")) == ([1, 2, 0], [4, 5.5, 0])
    assert scene.call("get", path="s/g")["x"] == 3


def test_it_does_what_the_same_sets_do(start_daemon, png):
    images = [png(noise(16, 16, seed)) for seed in range(3)]
    lists = {"x": [10, 50, 90], "image": images[1:] + images[:1], "scale": [2, [1, 3], 1],
             "tint": ["#f80", "#fff", "#0ff"], "effects": [[{"type": "invert"}], [], []]}
    names = ["n2", "n0", "n1"]
    one, other = start_daemon(), start_daemon()
    for daemon in one, other:
        daemon.show_stage(*[{"type": "sprite", "image": images[0]}] * 3)
    one.call("set_many", parent="s", names=names, **lists)
    for i, name in enumerate(names):
        other.call("set", path=f"s/{name}", **{key: values[i] for key, values in lists.items()})
        assert one.call("get", path=f"s/{name}") == other.call("get", path=f"s/{name}")
    assert_same_picture(one.screenshot(), other.screenshot())


def test_it_can_be_in_a_batch(scene):
    scene.call("batch", requests=[
        {"method": "add", "params": {"path": "s/g/d", "type": "rect"}},
        {"method": "set_many", "params": {"parent": "s/g", "x": [7, 8]}}])
    assert [scene.call("get", path=f"s/g/{name}")["x"] for name in "cd"] == [7, 8]


def test_no_nodes_is_no_error(scene):
    scene.call("set_many", parent="s", names=[], x=[])
    assert read(scene, "x") == [0, 0, 0]


@pytest.mark.parametrize("params, words", [
    ({"y": [1, 2, "far"]}, ["s/g/c", '"y"', "far"]),
    ({"y": [1, 2]}, ['"y"', "3, not 2"]),
    ({"y": 1}, ['"y"', "a list"]),
    ({"widht": [1, 2, 3]}, ["s/a", "widht", "width"]),
    ({"names": ["a", "b", "gone"]}, ["names[2]", "gone"]),
    ({"names": ["a", "b", 3]}, ["names[2]", "a text"]),
    ({"names": ["a", "b", "camera"]}, ["names[2]", "not a node"]),
    ({"parent": "gone"}, ["no stage", "gone"]),
])
def test_a_fault_is_named_and_changes_nothing(scene, params, words):
    message = scene.refused("set_many", **{"parent": "s", "names": NAMES, "x": [1, 2, 3], **params})
    assert all(word in message for word in words), message
    assert read(scene, "x") == [0, 0, 0]


def test_from_the_command(scene, png, tmp_path):
    def command(*words):
        subprocess.run([BUILD / "scanstage", "--socket", scene.socket_path, "set_many", *words],
                       cwd=tmp_path, check=True, timeout=PATIENCE)

    command("s", "names=a,g/c", "x=10,20", "visible:=[true,false]")
    assert (read(scene, "x"), read(scene, "visible")) == ([10, 0, 20], [True, True, False])

    scene.call("add", path="s/p", type="sprite", image=png(noise(4, 4)))
    wanted = png(noise(8, 8), "near.png")
    command("s", "names=p", 'image:=["near.png"]')
    assert scene.call("get", path="s/p")["image"] == wanted
