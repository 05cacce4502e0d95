"""The Python module: objects, batches, frames and its page of the manual."""

import copy
import itertools
import os
import re
import time

import numpy as np
import pytest

import harness
from harness import PATIENCE, SOURCE, solid

import generate
import scanstage

RED = [255, 0, 0]


@pytest.fixture(scope="module")
def daemon(shared_daemon):
    return shared_daemon


@pytest.fixture
def display(daemon):
    with scanstage.connect(daemon.socket_path, timeout=PATIENCE) as client:
        yield client


@pytest.fixture
def stage(display):
    made = display.stage("s")
    made.show()
    return made


@pytest.fixture
def sent(display, monkeypatch):
    """The method and the parameters of each request from now on."""
    requests, exchange = [], display._session._exchange

    def record(method, params, *rest):
        requests.append((method, params))
        return exchange(method, params, *rest)

    monkeypatch.setattr(display._session, "_exchange", record)
    return requests


def test_generated_classes_are_fresh(daemon):
    for file, content in generate.generate(daemon.call("describe")).items():
        assert file.read_text() == content, "run make update-python"


def test_every_method_is_reachable_and_the_version_is_the_daemons(daemon, display):
    described = daemon.call("describe")
    assert [name for name in described["methods"] if not hasattr(display, name)] == []
    assert scanstage.__version__ == described["version"] == display.identify()["version"]


def test_the_manuals_snippets_run(daemon, display, png, tmp_path, monkeypatch):
    first, *others = re.findall(r"```python\n(.*?)```", (SOURCE / "docs/python.md").read_text(),
                                re.DOTALL)
    assert len(first.splitlines()) < 10
    png(solid(4, 4, RED), "hero.png")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SCANSTAGE_SOCKET", str(daemon.socket_path))
    endless = scanstage.Client.frames

    def play(client):
        for frame in itertools.islice(endless(client), 7):
            daemon.call("inject", button="right", pressed=frame.number < 6)
            yield frame

    monkeypatch.setattr(scanstage.Client, "frames", play)
    names = {}
    exec(first, names)
    with names["display"]:
        assert np.argwhere((daemon.screenshot() == RED).all(axis=2))[0].tolist() == [110, 160]
        for snippet in others:
            exec(snippet, names)
        assert names["hero"].type == "sprite"
    daemon.call("step", ms=1000)


def test_attributes_follow_the_daemon(daemon, display, stage):
    box = stage.group("g").rect("box", x=np.float32(1), anchor=(0.5, 1))
    box.x += 2
    assert (daemon.call("get", path="s/g/box")["x"], box.anchor) == (3, [0.5, 1])
    box.animate(x=103, from_={"x": 3}, ms=1000)
    display.step(500)
    assert box.x == 53
    daemon.call("set", path="s/g/box", x=7)
    assert box.x == 7
    stage.camera.follow = box
    assert stage.camera.follow == "s/g/box"
    assert display["s/g/box"] == stage.find("g/box", scanstage.Rect) == copy.copy(box)
    assert list(stage["g"]) == [box] and "g" in stage and "alpha" in dir(box)
    with pytest.raises(scanstage.Error, match="s/g is a group, not a Sprite"):
        stage.find("g", scanstage.Sprite)


def test_mistakes_get_the_daemons_words(display, stage):
    box = stage.rect("box")
    for mistake in (lambda: box.widht, lambda: setattr(box, "widht", 1),
                    lambda: stage.rect(widht=1), lambda: box.animate(widht=1, ms=1)):
        with pytest.raises(scanstage.Refused, match='did you mean "width"'):
            mistake()
    assert not hasattr(box, "widht")
    with pytest.raises(scanstage.Refused) as refusal:
        display.call("stast")
    assert (refusal.value.code, refusal.value.method) == (-32601, "stast")


@pytest.mark.parametrize("value, words", [
    (float("nan"), '"text" must be a finite number'), (object(), '"text" cannot be a object'),
    ("\udcff", "not UTF-8"), ("x" * (4 << 20), "longer than 4 MiB")], ids=range(4))
def test_values_that_cannot_be_sent(stage, value, words):
    label = stage.text("label", text='"image": kept')
    with pytest.raises(scanstage.Error, match=words):
        label.text = value
    assert label.text == '"image": kept'


def test_a_copied_effect_keeps_a_padding_only_if_it_was_set(stage):
    box = stage.rect(effects=[{"type": "blur", "radius": 1}, {"type": "blur", "padding": 4}])
    copy = stage.rect()
    copy.effects = box.effects
    for effect in copy.effects:
        effect.radius = 9
    assert [effect.padding for effect in copy.effects] == [9, 4]


def test_effects(display, stage):
    box = stage.rect("box", effects=[{"type": "glow", "radius": 3}])
    box.effects.blur(radius=1).radius += 1
    with display.batch:
        del box.effects[0]
        box.effects[0].radius += 2
        box.effects.sepia()
        foreseen = [effect.type for effect in box.effects], box.effects[-2].radius
        stage.effects = box.effects
    assert foreseen == (["blur", "sepia"], 4)
    for owner in box, stage:
        assert ([effect.type for effect in owner.effects], owner.effects[0].radius) == foreseen
    shader = box.effects.shader(
        code="uniform float gain; vec4 effect(vec2 uv) { return source(uv) * gain; }",
        uniforms={"gain": 0.5})
    shader.gain += 0.25
    assert box.effects[2].gain == 0.75


def test_owned_objects_go_with_the_client(daemon, stage):
    with scanstage.connect(daemon.socket_path) as other:
        other["s"].rect("mine", owned=True)
        assert "mine" in stage
    harness.wait_until(lambda: "mine" not in stage, "the owned node to go")


def test_a_batch_is_one_request_with_its_sets_merged(display, stage, sent):
    with display.batch:
        boxes = [stage.rect(f"b{n}") for n in range(5)]
        for box in boxes:
            box.x += 1
            box.y = 5
            box.x += 1
        stage.camera.zoom = 2
        stage.camera.shake(ms=1)
        assert sent == []
    assert [method for method, _ in sent] == ["batch", "shake"]
    assert [step["method"] for step in sent[0][1]["requests"]] == 5 * ["add"] + ["set", "set_many"]
    assert [(box.x, box.y) for box in boxes] == 5 * [(2, 5)] and stage.camera.zoom == 2


def test_a_batch_lands_whole_or_not_at_all(display, stage, sent):
    box = stage.rect("box")
    with pytest.raises(ZeroDivisionError), display.batch:
        box.x = 1
        box.y = 1 / 0
    assert len(sent) == 1
    with pytest.raises(scanstage.Refused, match="alpha"), display.batch():
        box.x = 1
        box.alpha = 2
        display.show(text="never")
    assert box.x == 0 and display.outputs()["outputs"][0]["stage"] == "s"


def test_an_inner_batch_loses_only_its_own(display, stage):
    box = stage.rect("box")
    with display.batch:
        box.x = 1
        with pytest.raises(KeyError), display.batch:
            box.x += 1
            box.remove()
            assert "box" not in stage
            raise KeyError
        with display.batch:
            box.y = box.x + 10
        assert box.get()["y"] == 0
    assert (box.x, box.y) == (1, 11)


def test_reads_see_pending_changes(display, stage):
    old = stage.group("g").rect("box", x=9)
    with display.batch:
        place = [1, 0]
        old.anchor = place
        place[0] = 0.5
        assert (old.x, old.anchor) == (9, [1, 0])
        group = stage.group("g", children=[{"name": "box", "type": "text", "y": 4}])
        assert (old.x, old.y, old.type) == (0, 4, "text")
        group.set_many(y=[6])
        display.vars(map="none")
        assert (old.y, display.vars()["map"]) == (6, "none")
        group.remove()
        with pytest.raises(scanstage.Error, match="s/g/box: no such object"):
            old.x


def test_merging_keeps_writes_whose_order_counts(display, stage, png):
    hero = stage.sprite(image=png(solid(4, 1, RED)), grid=(1, 1), animation="all")
    display.step(250)
    assert hero.current_frame == 2
    with display.batch:
        hero.animation = None
        hero.animation = "all"
        hero.x = 10
        hero.animate(x=20, ms=100)
    assert hero.current_frame == 0
    display.step(50)
    assert hero.x == 15


def test_frames_step_the_manual_clock_and_land_whole(daemon, display, stage):
    tween, walker = stage.rect("tween"), stage.rect("walker")
    tween.animate(x=1000, ms=1000, name="far")
    seen = []
    for frame in display.frames(fps=10):
        walker.x += 1
        assert daemon.call("get", path="s/walker")["x"] == frame.number
        seen.append((frame.time, frame.dt, tween.x))
        if any(event.type == "animation_done" and event.name == "far" for event in frame.events):
            break
    assert np.allclose(seen, [(n / 10, 0.1, n * 100) for n in range(11)])
    assert walker.x == 11


def test_frames_carry_input(display, stage):
    stage.rect("spot", width=50, height=50)
    frames = display.frames()
    next(frames)
    display.inject("left", player=2, pressed=True)
    display.inject(key="space")
    display.inject(axis="y", value=-0.25)
    display.inject(touch=(10, 20))
    first = next(frames)
    second = next(frames)
    frames.close()
    display.inject("left", player=2, pressed=False)
    display.inject(axis="y", value=0)
    third = next(display.frames())
    assert (first.held, first.pressed, first.released) == ({"left"}, {"left", "x"}, {"x"})
    assert (first.player(2).x, first.player(1).x, first.y, first.axes["gas"]) == (-1, 0, -0.25, 0)
    assert first.keys.pressed == first.keys.released == {"space"}
    assert [(tap.path, tap.x, tap.y) for tap in first.taps] == [("s/spot", 10, 20)]
    assert (second.held, second.pressed, second.y, second.events) == ({"left"}, set(), -0.25, ())
    assert (third.held, third.player(2).released, third.y) == (set(), {"left"}, 0)


def test_the_first_frame_knows_what_is_already_held(display):
    def hold(pressed):
        display.inject("left", player=2, pressed=pressed)
        display.inject(key="f1", pressed=pressed)
        display.inject(axis="y", value=-0.25 * pressed)

    hold(True)
    first = next(display.frames())
    display.subscribe()
    hold(False)
    later = next(display.frames())
    assert (first.player(2).held, first.keys.held, first.y) == ({"left"}, {"f1"}, -0.25)
    assert (first.held, first.pressed, first.events) == ({"left"}, set(), ())
    assert (later.held, later.keys.held, later.y, later.released) == (set(), set(), 0, {"left"})


def test_from_may_have_its_underscore_at_any_depth(display, stage, tmp_path):
    harness.write_png(tmp_path / "a.png", solid(8, 2, RED))
    hero = stage.sprite("hero", image=tmp_path / "a.png", grid=(2, 2),
                        clips=[dict(name="walk", from_=1, to=3)])
    assert hero.clips[0]["from"] == 1
    hero.clips = [dict(name="walk", from_=2, to=3)]
    assert hero.clips[0]["from"] == 2
    move = dict(path="s/hero", from_={"x": 5}, to={"x": 9}, ms=100)
    hero.on_tap = dict(method="animate", params=move)
    assert hero.on_tap["params"]["from"] == {"x": 5}
    display.stage("t", children=[dict(name="a", type="rect")], animations=[{**move, "path": "a"}])
    display.vars(from_=1)
    assert display.vars()["from_"] == 1
    display.vars(from_=None)


@pytest.mark.parametrize("name", ["Pok\udce9mon.png", "\ufdd0e9.png"], ids=ascii)
def test_a_files_name_is_any_bytes(daemon, display, stage, tmp_path, name):
    path = tmp_path / name
    harness.write_png(path, solid(320, 240, RED))
    for spelling in path, bytes(path):
        assert os.fsencode(stage.sprite("a", image=spelling).image) == bytes(path)
    display.show(image=path, text=name)
    assert daemon.screenshot()[0, 0].tolist() == RED
    assert display.show(image="absent\udce9", text="a\udce9") == {"text": "a\ufffd"}


def test_a_stage_file_of_any_name_is_loaded_in_a_batch(display, tmp_path):
    path = tmp_path / "\udce9é.json"
    path.write_text("{}")
    with display.batch:
        loaded = display.load(path)
    assert loaded == display.load(path)


def test_a_frames_reads_take_one_request(daemon, display, stage, sent):
    with display.batch:
        boxes = [stage.rect() for _ in range(50)]
    for frame in display.frames():
        for box in boxes:
            if box.visible and box.blend == "normal" and box.anchor == [0, 0]:
                box.x += box.scale + box.y
        if frame.number == 2:
            break
        sent.clear()
        boxes.pop().remove()
        display.flush()
        daemon.call("set", path=boxes[0].path, x=100)
    assert [method for method, _ in sent if method.startswith("get")] == ["get_many"]
    assert [box.x for box in boxes] == [101] + 47 * [3]


def test_get_many(daemon, stage):
    stage.rect("a", x=1.5, layer=2, on_tap={"method": "pop"})
    assert daemon.call("get_many", paths=["s/a", "s/gone", "s"], properties=["x", "on_tap"]) == {
        "x": [1.5, None, None], "on_tap": [None] * 3}
    for text in "a" * 64, "a" * 65:
        stage.text(f"t{len(text)}", text=text, visible=False)
    assert daemon.call("get_many", paths=["s/t64", "s/t65"], properties=["text", "visible"]) == {
        "text": ["a" * 64, None], "visible": [False, False]}
    assert "paths[0] must be a text" in daemon.refused("get_many", paths=[1], properties=[])
    assert "ask in parts" in daemon.refused("get_many", paths=[], properties=["x"] * 65)


def test_a_list_of_events_is_refused_with_the_cure(display):
    with pytest.raises(scanstage.Error, match=re.escape('events("button", "tap")')):
        display.events(["button"])


@pytest.mark.parametrize("method, name, ending", [
    ("show", "art/a.png", "show(image='art/a.png')"),
    ("push", "menu.JSON", "push(file='menu.JSON')"),
    ("show", "absent", 'no stage "absent"'),
])
def test_a_file_given_as_a_stage_gets_a_hint(display, method, name, ending):
    with pytest.raises(scanstage.Refused, match=re.escape(ending) + "$"):
        getattr(display, method)(name)


def test_an_error_in_the_last_frame_is_not_lost(display, stage):
    for _ in display.frames():
        stage.widht = 1
        break
    with pytest.raises(scanstage.Refused, match="widht"):
        display.stats()
    display.step(1)
    assert list(display.events(timeout=0)) == []


def test_a_stage_that_a_frame_loads_can_be_read_after_a_flush(display, tmp_path):
    (tmp_path / "1.json").write_text(
        '{"name": "level", "children": [{"name": "a", "type": "rect", "x": 3}]}')
    for _ in display.frames():
        level = display.load(tmp_path / "1.json")
        with pytest.raises(scanstage.Error, match="call flush"):
            level["a"]
        display.flush()
        level["a"].x += 1
        break
    assert display["level/a"].x == 4


def test_loops_nest_but_not_in_a_batch(display, stage):
    box = stage.rect()
    for _ in display.frames():
        box.x = 1
        for frame in display.frames():
            assert box.get()["x"] == 1 + frame.number
            box.x += 1
            if frame.number == 1:
                break
        break
    assert box.x == 3
    with pytest.raises(scanstage.Error, match="inside `with batch:`"), display.batch:
        next(display.frames())


@pytest.mark.parametrize("clock", ["manual", "real"])
def test_frames_go_on_while_still_dark_or_lent(start_daemon, clock):
    daemon = start_daemon("--clock", clock)
    with scanstage.connect(daemon.socket_path, timeout=PATIENCE) as display:
        display.stage("still").show()
        frames = display.frames()
        assert all(next(frames).visible for _ in range(5))
        for begin, end in [(lambda: display.power("off"), lambda: display.power("on")),
                           (display.release, display.acquire)]:
            begin()
            next(frame for frame in frames if not frame.visible)
            assert next(frames).dt == pytest.approx(0.1 if clock == "real" else 1 / 60)
            end()
            next(frame for frame in frames if frame.visible)
        if clock == "real":
            time.sleep(0.25)
            assert next(frames).dt == pytest.approx(0.1)
            began = time.monotonic()
            told = sum(next(frames).dt for _ in range(6))
            assert told < time.monotonic() - began + 0.03, "a backlog came at once"


def test_a_long_request_goes_out_past_unread_events(display, daemon):
    path = "deaf"
    daemon.call("add", path=path, type="stage")
    for _ in range(32):
        path += "/" + "g" * 255
        daemon.call("add", path=path, type="group")
    daemon.call("show", stage="deaf")
    display.call("subscribe", events=["animation_done"])
    daemon.call("batch", requests=[{"method": "animate", "params": {
        "path": path, "to": {"x": 1}, "ms": 0, "delay": 1}}] * 400)
    daemon.call("step", ms=2)
    assert len(display.call("get_many", paths=[path] * 400, properties=["x"])["x"]) == 400


def test_each_burst_of_a_batch_keeps_its_place(display, stage, sent):
    sparks = stage.particles("sparks", rate=0)
    with display.batch:
        for x in (10, 50, 90):
            sparks.set(x=x, burst=1)
    assert [request["params"]["x"] for request in sent[-1][1]["requests"]] == [10, 50, 90]
