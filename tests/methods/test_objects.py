"""add, set, get, remove and describe."""

import json

import pytest

from harness import assert_same_picture, noise, wait_until
from nodes import BLUE, GREEN, RED, group, rect, sprite
from oracle import screen

pytestmark = pytest.mark.reuses_daemon

NODE_DEFAULTS = {
    "x": 0, "y": 0, "z": 0, "layer": 0, "anchor": [0, 0], "rotation": 0, "flip_x": False,
    "flip_y": False, "alpha": 1, "blend": "normal", "visible": True, "floating": False,
}
METHODS = "add set get remove batch show transition step screenshot stats subscribe describe"


def exists(connection, path):
    return "result" in connection.reply(connection.send("get", path=path))


def test_stage_defaults(daemon):
    daemon.call("add", path="s", type="stage")
    stage = daemon.call("get", path="s")
    assert {"type": "stage", "width": 320, "height": 240, "fit": "integer"}.items() <= stage.items()
    assert daemon.call("get", path="s/camera")["type"] == "camera2d"


@pytest.mark.parametrize("kind", ["group", "rect"])
def test_node_defaults(daemon, kind):
    daemon.show_stage({"type": kind})
    node = daemon.call("get", path="s/n0")
    assert {key: node[key] for key in NODE_DEFAULTS} == NODE_DEFAULTS
    assert node["type"] == kind and node["scale"] in (1, [1, 1])


def test_get_gives_what_was_set(daemon):
    values = {
        "x": 0.1, "y": -9999999.5, "z": 3, "layer": -2, "anchor": [0.5, 1], "scale": [2, 0.3],
        "rotation": 33.3, "flip_x": True, "flip_y": True, "alpha": 0.7, "tint": "#123456",
        "blend": "screen", "visible": False, "floating": True, "width": 1.5, "color": "#abcdef80",
    }
    daemon.show_stage({"type": "rect"})
    assert daemon.call("set", path="s/n0", **values) == {}
    node = daemon.call("get", path="s/n0")
    assert {key: node[key] for key in values} == values


def test_all_that_get_gives_can_be_set_again(daemon, png):
    daemon.show_stage(group(), rect(1, 2, 3, 4), sprite(png(noise(4, 4))))
    for path in ("s", "s/camera", "s/n0", "s/n1", "s/n2"):
        before = daemon.call("get", path=path)
        values = {key: value for key, value in before.items()
                  if key not in ("type", "children", "current_frame")}
        daemon.call("set", path=path, **values)
        assert daemon.call("get", path=path) == before


def test_colour_spellings(daemon):
    for spelling in ("#f80", "#F80", "#ff8800", "#FF8800ff"):
        daemon.show_stage({**rect(0, 0, 9, 9), "color": spelling})
        assert_same_picture(daemon.screenshot(), screen((0, 0, 9, 9, (255, 136, 0))))


def test_unknown_property_is_named_with_a_suggestion(daemon):
    daemon.show_stage(rect(0, 0, 9, 9))
    message = daemon.refused("set", path="s/n0", x=50, alpah=0.5)
    assert '"alpah"' in message and '"alpha"' in message
    assert_same_picture(daemon.screenshot(), screen((0, 0, 9, 9, RED)))


BAD_VALUES = {
    "s/n0": [
        ("y", "4"), ("y", None), ("y", True), ("y", 10_000_001), ("y", -1e300), ("alpha", 1.5),
        ("alpha", -0.1), ("width", -1), ("visible", 1), ("blend", "overlay"), ("anchor", [1]),
        ("anchor", [1, "2"]), ("scale", [1, 2, 3]), ("color", "#12"), ("color", "#12345g"),
        ("tint", 0xFFFFFF), ("image", "/a.png"), ("type", "sprite"),
    ],
    "s": [("width", 0.5), ("width", -1), ("height", 1_000_000), ("fit", "fill"), ("alpha", 1)],
    "s/camera": [("x", 1e8), ("y", "far"), ("color", "#fff")],
}


@pytest.mark.parametrize("path", BAD_VALUES)
def test_bad_value_is_named_and_changes_nothing(daemon, path):
    daemon.show_stage(rect(0, 0, 9, 9))
    before = daemon.call("get", path=path)
    for key, value in BAD_VALUES[path]:
        good = {"background": "#fff"} if path == "s" else {"x": 50}
        assert f'"{key}"' in daemon.refused("set", path=path, **{**good, key: value})
        assert daemon.call("get", path=path) == before


def test_bad_add_is_explained(daemon):
    daemon.show_stage(rect(0, 0, 9, 9))
    assert "path" in daemon.refused("add", type="rect")
    assert "type" in daemon.refused("add", path="s/a")
    assert "blob" in daemon.refused("add", path="s/a", type="blob")
    assert "nowhere" in daemon.refused("add", path="nowhere/a", type="rect")
    assert "stage" in daemon.refused("add", path="top", type="rect")
    assert "stage" in daemon.refused("add", path="s/a", type="stage")
    assert "name" in daemon.refused("add", path="s/a", type="group", children=[{"type": "rect"}])
    twins = group(rect(0, 0, 1, 1, name="twin"), rect(0, 0, 1, 1, name="twin"))
    assert "twin" in daemon.refused("add", path="s/a", **twins)
    for path in ("", "/", "s//a"):
        assert daemon.refused("add", path=path, type="group")
    assert not exists(daemon, "s/a")


@pytest.mark.parametrize("method", ["get", "set", "remove"])
def test_missing_object_is_named(daemon, method):
    daemon.show_stage()
    assert "ghost" in daemon.refused(method, path="s/ghost")
    assert "ghost" in daemon.refused(method, path="ghost")


def test_add_with_a_bad_child_keeps_what_was_there(daemon):
    daemon.show_stage(rect(0, 0, 9, 9))
    tree = group(rect(0, 0, 50, 50), group(rect(0, 0, 1, 1, name="deep", alpha=7)))
    message = daemon.refused("add", path="s/n0", **tree)
    assert "deep" in message and "alpha" in message
    assert_same_picture(daemon.screenshot(), screen((0, 0, 9, 9, RED)))


def test_add_replaces_whole_and_keeps_its_place(daemon):
    daemon.show_stage(group(rect(0, 0, 99, 99), x=7), rect(10, 10, 20, 20, GREEN))
    daemon.call("add", path="s/n0", type="rect", width=20, height=20, color="#00f")
    assert not exists(daemon, "s/n0/n0")
    assert_same_picture(daemon.screenshot(), screen((0, 0, 20, 20, BLUE), (10, 10, 20, 20, GREEN)))


def test_remove_takes_the_children_too(daemon):
    daemon.show_stage(group(rect(0, 0, 9, 9)), rect(20, 0, 9, 9, GREEN))
    assert daemon.call("remove", path="s/n0") == {}
    assert not exists(daemon, "s/n0/n0")
    assert_same_picture(daemon.screenshot(), screen((20, 0, 9, 9, GREEN)))


def test_objects_nest_64_deep(daemon):
    daemon.show_stage()
    path = "s"
    for _ in range(62):
        path += "/g"
        daemon.call("add", path=path, type="group", x=1)
    daemon.call("add", path=path + "/last", **rect(0, 0, 9, 9))
    assert_same_picture(daemon.screenshot(), screen((62, 0, 9, 9, RED)))
    assert "64" in daemon.refused("add", path=path + "/g", **group(group(group())))


def test_only_owned_objects_end_with_their_connection(daemon):
    daemon.show_stage()
    client = daemon.connect()
    client.call("add", path="s/kept", **rect(0, 0, 9, 9))
    client.call("add", path="s/owned", **rect(20, 0, 9, 9), owned=True)
    client.call("add", path="theirs", type="stage", owned=True)
    assert_same_picture(daemon.screenshot(), screen((0, 0, 9, 9, RED), (20, 0, 9, 9, RED)))
    client.close()
    wait_until(lambda: not exists(daemon, "s/owned"), "the owned node to go")
    assert not exists(daemon, "theirs")
    assert_same_picture(daemon.screenshot(), screen((0, 0, 9, 9, RED)))


def test_ownership_is_of_the_object_and_not_of_its_path(daemon):
    daemon.show_stage()
    client = daemon.connect()
    for path in ("s/replaced", "s/removed", "s/outer", "s/outer/inner", "s/witness"):
        client.call("add", path=path, type="group", owned=True)
    daemon.call("add", path="s/replaced", type="rect")
    daemon.call("remove", path="s/removed")
    client.close()
    wait_until(lambda: not exists(daemon, "s/witness"), "the owned node to go")
    assert exists(daemon, "s/replaced") and not exists(daemon, "s/outer")


def test_describe_gives_a_part(daemon):
    whole = daemon.call("describe")
    assert daemon.call("describe", method="get") == {
        **whole, "methods": {"get": whole["methods"]["get"]}, "types": {}, "events": {}}
    types = daemon.call("describe", method="set", properties=["text", "absent"])["types"]
    assert types.keys() == whole["types"].keys()
    assert types["text"] == {"properties": {"text": {"type": "string"}}}
    assert "list of names, not [1]" in daemon.refused("describe", properties=[1])


def test_describe_has_every_method_type_and_property(daemon, png):
    described = daemon.call("describe")
    assert set(METHODS.split()) <= set(described["methods"])
    daemon.show_stage(group(), rect(1, 2, 3, 4), sprite(png(noise(4, 4))))
    for path in ("s", "s/camera", "s/n0", "s/n1", "s/n2"):
        properties = daemon.call("get", path=path)
        listed = described["types"][properties.pop("type")]["properties"]
        assert set(properties) - {"children"} == set(listed)
        assert all(row["help"] for row in listed.values()), json.dumps(listed)
