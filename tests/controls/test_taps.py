"""Which node a tap names. The picture is the oracle: each node has a colour of its own."""

import random

import numpy as np
import pytest

import tiled
from harness import Daemon, solid


@pytest.fixture(scope="module")
def turned():
    daemon = Daemon("--mode", "300x400", "--rotate", "90")
    daemon.call("subscribe", events=["tap"])
    yield daemon
    daemon.finish()


def tap(daemon, x, y, **more):
    daemon.call("inject", touch=[x, y], **more)
    (event,) = daemon.take_events()
    return event["params"]


def box(name, x, y, width=20, height=20, **more):
    return dict(name=name, type="rect", x=x, y=y, width=width, height=height, **more)


class RandomNodes:
    """Seeded nodes, and the path of each by its colour."""

    def __init__(self, seed):
        self.random, self.paths = random.Random(seed), {}

    def nodes(self, parent, count, depth=0):
        return [self.node(parent, f"n{i}", depth) for i in range(count)]

    def node(self, parent, name, depth):
        pick, between = self.random.choice, self.random.uniform
        reach = 0.25 if depth else 1
        node = {"name": name, "x": between(0, 160 * reach), "y": between(0, 120 * reach),
                "z": between(0, 60), "layer": pick([0, 0, 0, 1]), "rotation": between(0, 360),
                "scale": [between(0.7, 1.4), between(0.7, 1.4)], "flip_x": pick([False, True]),
                "tilt_x": pick([0, 0, 50]), "tilt_y": pick([0, 0, -40]),
                "billboard": pick(["none", "none", "full"]), "parallax": pick([1, 1, 0.5]),
                "floating": self.random.random() < 0.08, "visible": self.random.random() < 0.9}
        if depth < 2 and self.random.random() < 0.3:
            children = self.nodes(f"{parent}/{name}", 3, depth + 1)
            return {**node, "type": "group", "children": children,
                    "effects": pick([[], [{"type": "invert", "amount": 0}]])}
        number = len(self.paths) + 1
        color = (number % 6 * 51, number // 6 % 6 * 51, number // 36 * 51)
        self.paths[color] = f"{parent}/{name}"
        return {**node, "type": "rect", "color": "#%02x%02x%02x" % color,
                "anchor": [between(0, 1), between(0, 1)],
                "width": between(15, 50), "height": between(15, 50)}


def assert_taps_match_picture(daemon, scene):
    picture, expected = daemon.screenshot(), []
    for y in range(5, 395, 13):
        for x in range(5, 295, 13):
            around = picture[y - 4:y + 5, x - 4:x + 5]
            if (around == picture[y, x]).all():
                daemon.send("inject", touch=[x + 0.5, y + 0.5], space="screen")
                expected.append(scene.paths.get(tuple(picture[y, x])))
    assert len(set(expected)) > 5
    assert [event["params"]["path"] for event in daemon.take_events()] == expected


FLAT = {"name": "flat", "type": "camera2d", "x": 12, "y": -9, "zoom": 1.3, "rotation": 20}
DEEP = {"name": "deep", "type": "camera3d", "x": 60, "y": 30, "z": -110, "yaw": 10, "roll": 15}
STAGES = {
    "plain": {},
    "stretched": {"fit": "stretch", "height": 90},
    "2d": {"cameras": [FLAT]},
    "3d": {"cameras": [DEEP]},
    "viewports": {"cameras": [FLAT, {**DEEP, "viewport": [70, 40, 80, 70]}]},
    "curved": {"fit": "contain",
               "effects": [{"type": "crt", "curvature": 1, "scanlines": 0, "mask": 0}]},
}


@pytest.mark.parametrize("name", STAGES)
def test_a_tap_names_what_is_drawn_there(turned, name):
    scene = RandomNodes(name)
    turned.show_stage(*scene.nodes("s", 20), **{"width": 160, "height": 120, **STAGES[name]})
    assert_taps_match_picture(turned, scene)


def test_a_tap_goes_through_the_clear_parts_of_a_push(turned):
    scene = RandomNodes(1)
    turned.show_stage(*scene.nodes("s", 12), width=200, height=150)
    turned.call("add", path="over", type="stage", width=160, height=100, background="#00000000",
                children=scene.nodes("over", 6))
    turned.call("push", stage="over")
    assert_taps_match_picture(turned, scene)


def test_a_tap_has_its_place_on_the_canvas(turned):
    turned.show_stage(box("a", 10, 20), width=160, height=120)
    # At twice the size, with borders of 40 and 30, and the canvas's top at the right.
    assert tap(turned, 300 - 30 - 2 * 25, 40 + 2 * 15, space="screen") == {
        "path": "s/a", "stage": "s", "x": 15, "y": 25, "output": "main"}
    on_border = tap(turned, 150, 10, space="screen")
    assert (on_border["path"], on_border["x"]) == (None, -15)
    edges = [(10, 20), (29.9, 39.9), (30, 20), (10, 40), (9.9, 20)]
    assert [tap(turned, *at)["path"] for at in edges] == ["s/a", "s/a", None, None, None]


@pytest.mark.parametrize("rotate", [0, 90])
def test_a_tap_finds_its_node_where_pixels_are_not_square(start_daemon, rotate):
    daemon = start_daemon("--mode", "720x240", "--aspect", "4:3", "--rotate", rotate)
    daemon.call("subscribe", events=["tap"])
    daemon.show_stage(box("a", 10, 20), width=100, height=100)
    rows, columns = daemon.screenshot().any(axis=2).nonzero()
    left, top, right, bottom = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    middle = tap(daemon, (left + right) / 2, (top + bottom) / 2, space="screen")
    assert (middle["path"], middle["x"], middle["y"]) == ("s/a", 20, 30)
    across = [left - 0.5, left + 0.5, right - 0.5, right + 0.5]
    assert [tap(daemon, x, top + 0.5, space="screen")["path"] for x in across] == [
        None, "s/a", "s/a", None]


def test_what_takes_taps_and_what_lets_them_through(turned, png, tmp_path):
    cells = tiled.save(tmp_path / "map.json", tiled.level(tiled.layer([[1, 0], [0, 1]])))
    turned.show_stage(
        box("under", 0, 0, 400, 300),
        box("faded", 0, 0, alpha=0),
        box("clear", 20, 0, color="#00000000"),
        {"name": "glass", "type": "group", "tappable": False, "children": [box("a", 40, 0)]},
        {"name": "lamp", "type": "light", "x": 70, "y": 10},
        {"name": "map", "type": "tilemap", "map": cells, "x": 80},
        {"name": "word", "type": "text", "text": "A   B", "font": "pixel", "x": 100},
        {"name": "art", "type": "sprite", "image": png(solid(8, 8, (9, 9, 9))), "x": 200},
    )
    hits = {5: "under", 25: "clear", 45: "under", 70: "under", 84: "map", 92: "under",
            114: "word", 204: "art"}
    assert {x: tap(turned, x, 4)["path"][2:] for x in hits} == hits


def test_a_drag_is_no_tap_even_if_it_comes_back(turned):
    turned.show_stage(box("a", 0, 0, 100, 100))
    for x in 10, 40, 10:
        turned.call("inject", touch=[x, 10], pressed=True)
    turned.call("inject", touch=[10, 10], pressed=False)
    turned.call("inject", pointer=[10, 10], click="left", pressed=True)
    turned.call("inject", pointer=[40, 10], click="left", pressed=False)
    turned.call("inject", click="right")
    assert turned.take_events() == []

    turned.call("inject", touch=[98, 10], pressed=True)
    assert tap(turned, 103, 12, pressed=False)["path"] == "s/a"
    turned.call("inject", pointer=[5, 6], click="left")
    assert [event["params"]["x"] for event in turned.take_events()] == [5]


@pytest.mark.parametrize("press", [{"touch": [5, 5]}, {"pointer": [5, 5], "click": "left"}])
def test_a_tap_on_a_screen_that_is_off_only_switches_it_on(daemon, press):
    daemon.show_stage(on={"tap": {"method": "vars", "params": {"tapped": 1}}})
    daemon.call("power", state="off")
    daemon.call("inject", **press)
    assert (daemon.call("power"), daemon.call("vars")) == ({"state": "on"}, {})
    daemon.call("inject", **press)
    assert daemon.call("vars") == {"tapped": 1}


NEAR = {"name": "flat", "type": "camera2d", "zoom": 1.1}
CURVED = {"width": 160, "height": 120, "cameras": [NEAR], **STAGES["curved"]}


def middle_of_ink(daemon):
    ink = daemon.screenshot()[:, :, 0].astype(float)
    return [np.average(np.arange(ink.shape[1 - axis]), weights=ink.sum(axis)) + 0.5
            for axis in (0, 1)]


@pytest.mark.parametrize("x, y", [(20, 15), (140, 104)])
@pytest.mark.parametrize("pushed", [False, True])
def test_points_convert_through_the_curved_glass(turned, x, y, pushed):
    dot, camera = box("a", x - 2, y - 2, 4, 4), "s/flat"
    turned.show_stage(*[dot] * (not pushed), **CURVED)
    if pushed:
        camera = "over/flat"
        turned.call("add", path="over", type="stage", width=200, height=120, fit="contain",
                    background="#00000000", cameras=[NEAR], children=[dot])
        turned.call("push", stage="over")

    def convert(method, x, y, **more):
        point = turned.call(method, camera=camera, x=x, y=y, **more)
        return point["x"], point["y"]

    seen = convert("project", x, y, space="screen")
    assert seen == pytest.approx(middle_of_ink(turned), abs=1.25)  # half a canvas pixel
    assert convert("unproject", *seen, space="screen") == pytest.approx((x, y), abs=1e-6)
    touch = tap(turned, *seen, space="screen")
    assert convert("unproject", touch["x"], touch["y"]) == pytest.approx((x, y), abs=0.01)
    if pushed:
        turned.call("pop")
        assert "not on the screen" in turned.refused("project", camera=camera, x=0, y=0,
                                                     space="screen")
    else:
        assert tap(turned, *convert("project", x, y))["path"] == "s/a"


def test_a_pointer_put_on_a_curved_canvas_moves_on_from_there(turned):
    turned.show_stage(box("a", 8, 8, 4, 4, floating=True), **CURVED)
    turned.call("inject", pointer=[10, 10])
    turned.call("inject", motion=[0, 0])
    turned.call("inject", click="left")
    (event,) = turned.take_events()
    assert [event["params"][key] for key in ("path", "x", "y")] == ["s/a", 10, 10]


def test_a_camera_that_is_not_drawn_does_not_bend_taps(turned):
    away = {**DEEP, "viewport": [500, 0, 9, 9], "effects": CURVED["effects"]}
    turned.show_stage(width=160, height=120, cameras=[FLAT, away])
    touch = tap(turned, 300 - 30 - 2 * 10, 40 + 2 * 10, space="screen")
    assert (touch["x"], touch["y"]) == (10, 10)
