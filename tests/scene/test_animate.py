"""The `animate` method: values, replacement, events and refusals."""

import math

import pytest

from harness import assert_same_picture, noise
from nodes import RED, rect
from oracle import screen

pytestmark = pytest.mark.reuses_daemon

BOX = "s/n0"


@pytest.fixture
def scene(daemon):
    daemon.show_stage(rect(0, 0, 9, 9))
    daemon.call("subscribe", events=["animation_done"])
    return daemon


def animate(daemon, to, ms=100, path=BOX, **options):
    daemon.call("animate", path=path, to=to, ms=ms, **options)


def after(daemon, ms, name="x", path=BOX):
    daemon.call("step", ms=ms)
    return daemon.call("get", path=path)[name]


def ended(daemon):
    return [event["params"] for event in daemon.take_events()]


def call(method, **params):
    return {"method": method, "params": params}


def add_camera(daemon, **properties):
    daemon.call("add", path="s/camera", type="camera3d", **properties)
    return "s/camera"


def test_time_starts_at_the_request_and_the_picture_follows(scene):
    scene.call("step", ms=12345)
    animate(scene, {"x": 100, "y": 40}, 1000)
    assert after(scene, 250) == 25
    assert_same_picture(scene.screenshot(), screen((25, 10, 9, 9, RED)))


@pytest.mark.parametrize("name, start, goal, middle", [
    ("alpha", 0.1, 0.3, pytest.approx(0.2)),
    ("layer", -3, 8, 3),
    ("scale", 1, [3, 5], [2, 3]),
    ("color", "#00ff1000", "#c8003080", "#64802040"),
])
def test_each_kind_of_property_ends_exactly(scene, name, start, goal, middle):
    animate(scene, {name: goal}, **{"from": {name: start}})
    assert scene.call("get", path=BOX)[name] == start
    assert after(scene, 50, name) == middle
    assert after(scene, 77, name) == goal


def test_stages_and_cameras_animate_too(scene):
    animate(scene, {"background": "#204060"}, path="s")
    animate(scene, {"zoom": 3}, path="s/camera")
    assert after(scene, 50, "background", "s") == "#102030"
    assert after(scene, 0, "zoom", "s/camera") == 2


def test_size_starts_from_that_of_the_picture(scene, png):
    scene.call("add", path=BOX, type="sprite", image=png(noise(20, 10)))
    animate(scene, {"width": 40})
    assert after(scene, 50, "width") == 30


def bounce_out(t):
    for end, middle, top in ((1, 0, 0), (2, 1.5, 0.75), (2.5, 2.25, 0.9375), (3, 2.625, 0.984375)):
        if t < end / 2.75:
            return 7.5625 * (t - middle / 2.75) ** 2 + top


# The well-known curves, as they ease out.
CURVES = {
    "": lambda t: t * (2 - t),
    "quad_": lambda t: t * (2 - t),
    "cubic_": lambda t: 1 + (t - 1) ** 3,
    "quart_": lambda t: 1 - (t - 1) ** 4,
    "sine_": lambda t: math.sin(t * math.pi / 2),
    "expo_": lambda t: 1 - 2 ** (-10 * t),
    "circ_": lambda t: math.sqrt(t * (2 - t)),
    "back_": lambda t: 1 + 2.70158 * (t - 1) ** 3 + 1.70158 * (t - 1) ** 2,
    "elastic_": lambda t: 1 + 2 ** (-10 * t) * math.sin((10 * t - 0.75) * 2 * math.pi / 3),
    "bounce_": bounce_out,
}


def test_every_easing_follows_its_curve(daemon):
    easings = {"linear": lambda t: t, "step": lambda t: 0}
    for prefix, out in CURVES.items():
        easings[prefix + "out"] = out
        easings[prefix + "in"] = lambda t, out=out: 1 - out(1 - t)
        easings[prefix + "in_out"] = lambda t, out=out: (
            (1 - out(1 - 2 * t)) / 2 if t < 0.5 else (1 + out(2 * t - 1)) / 2)
    described = daemon.call("describe")["methods"]["animate"]["params"]["ease"]["choices"]
    assert sorted(described) == sorted(easings)

    daemon.show_stage(*({"name": name, "type": "group"} for name in easings))
    for name in easings:
        animate(daemon, {"x": 1}, 1300, f"s/{name}", ease=name)
    for step in range(1, 14):
        daemon.call("step", ms=100)
        for name, curve in easings.items():
            expected = pytest.approx(curve(step / 13), abs=1e-9) if step < 13 else 1
            assert daemon.call("get", path=f"s/{name}")["x"] == expected, (name, step)


def test_overshoot_stays_in_range(scene):
    animate(scene, {"alpha": 0, "color": "#00ff00"}, ease="back_out")
    animate(scene, {"zoom": 0.01}, path="s/camera", ease="back_out")
    assert after(scene, 60, "alpha") == 0
    assert after(scene, 0, "color") == "#00ff00"
    assert 0 < after(scene, 0, "zoom", "s/camera") <= 0.01


@pytest.mark.parametrize("options, values", [
    ({"delay": 75}, [0, 25, 75, 100]),
    ({"repeat": 1}, [50, 0, 50, 100, 100]),
    ({"yoyo": True}, [50, 100, 50, 0, 0]),
    ({"yoyo": True, "repeat": 2, "ease": "in"}, [25, 100, 25, 0, 25, 100, 100]),
    ({"yoyo": True, "repeat": 3, "ease": "step"}, [0, 100, 100, 0, 0, 100, 100, 0]),
], ids=str)
def test_delay_repeat_and_yoyo(scene, options, values):
    animate(scene, {"x": 100}, **options)
    assert [after(scene, 50) for _ in values] == values
    assert len(ended(scene)) == 1


@pytest.mark.parametrize("ms, repeat", [(0.004, -1), (8e9, 10**9)])
def test_half_a_year_of_repeats_is_one_step(scene, ms, repeat):
    animate(scene, {"x": 100}, ms, repeat=repeat, yoyo=True)
    assert after(scene, 1.6e10 + ms / 4) == pytest.approx(25, abs=0.1)
    assert ended(scene) == []


def test_no_time_at_all_ends_at_once(scene):
    animate(scene, {"x": 7}, 0)
    assert scene.call("get", path=BOX)["x"] == 7
    assert len(ended(scene)) == 1


def test_end_is_told_once_for_each_request(scene):
    animate(scene, {"x": 1, "y": 2}, name='say "hi"')
    animate(scene, {"alpha": 0}, 50)
    scene.call("step", ms=49)
    assert ended(scene) == []
    scene.call("step", ms=1000)
    scene.call("step", ms=1000)
    assert ended(scene) == [
        {"path": BOX, "name": None, "properties": ["alpha"]},
        {"path": BOX, "name": 'say "hi"', "properties": ["x", "y"]},
    ]


def test_new_animation_takes_only_its_own_properties(scene):
    animate(scene, {"x": 100, "y": 100}, name="old")
    animate(scene, {"x": 999}, delay=120, name="queued")
    scene.call("step", ms=50)
    animate(scene, {"x": 0}, name="new")
    assert (after(scene, 50), after(scene, 0, "y"), after(scene, 500)) == (25, 100, 0)
    assert [(end["name"], end["properties"]) for end in ended(scene)] == [
        ("old", ["y"]), ("new", ["x"])]


@pytest.mark.parametrize("steps", [[250], [10] * 25, [100, 100, 50]], ids=len)
def test_sequence_does_not_depend_on_the_steps(scene, steps):
    animate(scene, {"x": 100}, name="whole")
    animate(scene, {"x": 500}, 200, delay=100, name="cut short")
    animate(scene, {"x": 0}, delay=200, name="last")
    assert [after(scene, ms) for ms in steps][-1] == 150
    assert after(scene, 50) == 0
    assert [end["name"] for end in ended(scene)] == ["whole", "last"]


def test_set_stops_running_and_queued_animations(scene):
    animate(scene, {"x": 100, "y": 100})
    animate(scene, {"x": 200}, delay=100)
    scene.call("set", path=BOX, x=0)
    assert (after(scene, 500), after(scene, 0, "y")) == (0, 100)
    assert [end["properties"] for end in ended(scene)] == [["y"]]


@pytest.mark.parametrize("change", [
    call("remove", path=BOX), call("remove", path="s"), call("add", path=BOX, type="rect"),
    call("add", path="s", type="stage"),
], ids=str)
def test_animations_end_silently_with_their_object(scene, change):
    animate(scene, {"x": 100})
    scene.call("batch", requests=[
        call("animate", path=BOX, to={"y": 1}, ms=0),
        call("animate", path=BOX, to={"z": 1}, ms=5, delay=5), change])
    scene.call("step", ms=500)
    assert ended(scene) == []


def test_refused_batch_starts_and_stops_nothing(scene):
    animate(scene, {"x": 100})
    scene.refused("batch", requests=[
        call("animate", path=BOX, to={"x": -5, "y": 5}, ms=0), call("set", path=BOX, x=3),
        call("remove", path=BOX), call("remove", path="nowhere")])
    assert (after(scene, 50), after(scene, 0, "y")) == (50, 0)
    assert ended(scene) == []


def test_batch_keeps_its_order_and_waits_for_its_files(scene, png):
    scene.call("batch", requests=[
        call("add", path="s/new", type="sprite", image=png(noise(4, 4)), x=20),
        call("animate", path="s/new", to={"x": 40, "y": 9}, ms=100, **{"from": {"y": 1}}),
        call("set", path="s/new", y=3)])
    assert (after(scene, 50, "x", "s/new"), after(scene, 50, "y", "s/new")) == (30, 3)
    assert len(ended(scene)) == 1


@pytest.mark.parametrize("params, word", [
    ({"to": {}}, "no property"), ({"to": {"alpah": 0}}, 'did you mean "alpha"'),
    ({"to": {"visible": False}}, "cannot be animated"), ({"to": {"alpha": 2}}, "from 0 to 1"),
    ({"to": {"x": None}}, "number"), ({"from": {"y": 1}}, '"y"'), ({"from": {"x": "a"}}, "from"),
    ({"ease": "wobble"}, "linear"), ({"ms": -1}, "ms"), ({"delay": -1}, "delay"),
    ({"repeat": -2}, "repeat"), ({"repeat": -1, "ms": 0}, "for ever"),
    ({"name": "n" * 256}, "255"), ({"path": "s/none"}, "s/none"),
], ids=lambda value: str(value)[:30])
def test_refusals(scene, params, word):
    assert word in scene.refused("animate", **{"path": BOX, "to": {"x": 5}, "ms": 10, **params})
    assert after(scene, 100) == 0


def test_ends_must_suit_the_object(scene):
    camera = add_camera(scene, near=1, far=100)
    assert "near" in scene.refused("animate", path=camera, to={"near": 100}, ms=10)
    assert "near" in scene.refused(
        "animate", path=camera, to={"near": 2}, ms=10, **{"from": {"near": 200}})
    animate(scene, {"near": 200, "far": 300}, path=camera)
    assert after(scene, 100, "near", camera) == 200


def test_two_animations_never_make_an_object_invalid(scene):
    camera = add_camera(scene, near=1, far=100)
    animate(scene, {"near": 90}, path=camera)
    animate(scene, {"far": 10}, path=camera)
    for _ in range(12):
        assert after(scene, 10, "near", camera) < after(scene, 0, "far", camera)


def test_read_only_properties_are_refused(scene):
    camera = add_camera(scene)
    properties = scene.call("describe")["types"]["camera3d"]["properties"]
    name = next(name for name, row in properties.items() if row.get("read_only"))
    assert "only be read" in scene.refused("animate", path=camera, to={name: 0}, ms=10)


def test_look_at_moves_between_points_and_gives_way_to_yaw(scene):
    camera = add_camera(scene, look_at=BOX, z=-50)
    assert "from" in scene.refused("animate", path=camera, to={"look_at": [1, 2, 3]}, ms=10)
    assert "numbers" in scene.refused("animate", path=camera, to={"look_at": BOX}, ms=10)
    animate(scene, {"look_at": [20, 40, 60]}, path=camera, **{"from": {"look_at": [0, 0, 0]}})
    assert after(scene, 50, "look_at", camera) == [10, 20, 30]
    animate(scene, {"yaw": 90}, path=camera)
    assert (after(scene, 100, "yaw", camera), after(scene, 0, "look_at", camera)) == (90, None)


def test_camera_follows_in_the_same_frame(scene):
    scene.call("set", path="s/camera", follow=BOX)
    before = scene.screenshot()
    animate(scene, {"x": 1000})
    assert after(scene, 50) == 500
    assert_same_picture(scene.screenshot(), before)


def test_thousands_end_in_order(scene):
    delays = [index * 7919 % 3000 for index in range(3000)]
    scene.call("add", path="s/many", type="group",
               children=[{"name": str(delay), "type": "group"} for delay in delays])
    scene.call("batch", requests=[
        call("animate", path=f"s/many/{delay}", to={"x": 1}, ms=500, delay=delay)
        for delay in delays])
    scene.call("batch", requests=[
        call("remove", path=f"s/many/{delay}") for delay in delays if delay % 3 == 0])
    scene.call("step", ms=4000)
    assert [end["path"] for end in ended(scene)] == [
        f"s/many/{delay}" for delay in range(3000) if delay % 3]
