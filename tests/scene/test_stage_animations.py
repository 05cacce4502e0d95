"""`animations`: they start when their stage is shown, each time."""

import json

import pytest

pytestmark = pytest.mark.reuses_daemon

SLIDE = {"to": {"x": 110}, "ms": 1000}


def box(**more):
    return {"name": "box", "type": "rect", "x": 10, "width": 8, "height": 8, **more}


def x_after(daemon, ms, path="s/box"):
    daemon.call("step", ms=ms)
    return daemon.call("get", path=path)["x"]


@pytest.mark.parametrize("stage", [
    {"children": [box(animations=[SLIDE])]},
    {"children": [box()], "animations": [{"path": "box", **SLIDE}]},
])
def test_they_wait_while_hidden_and_play_again_at_each_show(daemon, tmp_path, stage):
    (tmp_path / "s.json").write_text(json.dumps(stage))
    daemon.call("load", file=tmp_path / "s.json")
    daemon.call("add", path="other", type="stage")
    assert x_after(daemon, 5000) == 10
    for played in (2000, 300, 0):
        daemon.call("show", stage="s")
        assert x_after(daemon, 0) == 10
        assert x_after(daemon, 250) == 35
        daemon.call("step", ms=played)
        daemon.call("show", stage="other")


def test_a_sequence_is_rewound_whole(daemon):
    daemon.show_stage(box(animations=[{**SLIDE, "delay": 100},
                                      {"to": {"x": 0}, "ms": 100, "delay": 1100}]))
    assert x_after(daemon, 1150) == 55
    daemon.call("show", stage="s")
    assert [x_after(daemon, ms) for ms in (50, 550, 550)] == [10, 60, 55]


def test_a_transition_reveals_the_first_pose(daemon):
    daemon.call("add", path="s", type="stage",
                children=[box(animations=[{**SLIDE, "from": {"x": -90}}])])
    daemon.call("show", stage="s", transition={"type": "fade", "ms": 400})
    assert x_after(daemon, 300) == -90
    assert x_after(daemon, 600) == 10


def test_an_object_added_on_screen_plays_at_once_and_alone(daemon):
    daemon.show_stage(box(animations=[SLIDE]))
    daemon.call("step", ms=500)
    daemon.call("add", path="s/new", type="rect", x=10, animations=[SLIDE])
    assert x_after(daemon, 250, "s/new") == 35
    assert x_after(daemon, 0) == 85


def test_an_effect_has_them_too(daemon):
    flash = {"type": "flash", "amount": 0, "animations": [{"to": {"amount": 1}, "ms": 100}]}
    daemon.show_stage(box(effects=[flash]))
    daemon.call("step", ms=50)
    assert daemon.call("get", path="s/box/effects/0")["amount"] == 0.5


@pytest.mark.parametrize("animation, cause", [
    ({"to": {"x": 1}}, '"ms" is missing'),
    ({"to": {"alpah": 1}, "ms": 1}, 'did you mean "alpha"'),
    ({**SLIDE, "path": "nobody"}, "nobody"),
    ({**SLIDE, "eas": "linear"}, 'did you mean "ease"'),
    (7, "must be an object"),
])
def test_a_mistake_names_its_line(daemon, tmp_path, animation, cause):
    file = tmp_path / "s.json"
    file.write_text('{"children": [\n{"name": "box", "type": "rect",\n"animations": [%s]}]}'
                    % json.dumps(animation))
    message = daemon.refused("load", file=file)
    assert "s.json:3: s/box: animations[0]: " in message and cause in message
