"""Requests that a stage runs by itself, for a button, a key, a tap, idle and wake."""

import json
import os
import subprocess

import pytest

from harness import BUILD, PATIENCE, daemon_environment, solid, write_png

SHADER = {"type": "shader", "code": "vec4 effect(vec2 uv) { return source(uv); }"}


def call(method, **params):
    return {"method": method, "params": params}


def note(text):
    return call("vars", last=text)


def after(daemon, **injected):
    """What the bindings that the input set off have noted."""
    daemon.call("vars", last=None)
    daemon.call("inject", **injected)
    return daemon.call("vars").get("last")


def box(name, x=0, **more):
    return dict(name=name, type="rect", x=x, width=10, height=10, **more)


def save(path, **stage):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(stage))
    return path


def showing(daemon):
    return daemon.call("outputs")["outputs"][0]["stage"]


def scanstaged(*flags):
    return subprocess.run([BUILD / "scanstaged", *flags], env=daemon_environment(),
                          capture_output=True, text=True, timeout=PATIENCE)


def test_which_binding_runs(daemon):
    on = {"Start": note("any"), "p2.start": note("two"), "key.KEY_F9": note("f9"),
          "tap": note("stage")}
    group = {"name": "g", "type": "group", "on_tap": note("group"),
             "children": [box("a"), box("b", 10, on_tap=[note("own")]), box("c", 20, on_tap=[])]}
    daemon.show_stage(group, box("bare", 30), on=on)
    assert daemon.call("get", path="s")["on"] == on
    assert [after(daemon, button="start", player=n) for n in (1, 2, 3)] == ["any", "two", "any"]
    assert [after(daemon, key=key) for key in ("f9", "1", "f8")] == ["f9", "any", None]
    assert after(daemon, button="start", pressed=True) == "any"
    assert after(daemon, button="start", pressed=False) is None
    assert [after(daemon, touch=[x, 5]) for x in (5, 15, 25, 35, 99)] == [
        "group", "own", None, "stage", "stage"]

    daemon.call("add", path="over", type="stage", background="#00000080", on={"a": note("over")})
    daemon.call("push", stage="over")
    assert [after(daemon, button=name) for name in ("a", "start")] == ["over", "any"]
    assert after(daemon, touch=[5, 5]) == "group"
    daemon.call("set", path="over", on={"tap": call("pop")})
    assert (after(daemon, touch=[5, 5]), showing(daemon)) == (None, "s")
    daemon.call("set", path="s/g", on_tap=None)
    assert after(daemon, touch=[5, 5]) == "stage"


def test_a_list_runs_whole_or_not_at_all(daemon, png):
    red = png(solid(4, 4, (255, 0, 0)))
    daemon.show_stage(on={
        "a": [note("half"), call("show", stage="nowhere")],
        "b": [note("half"), call("add", path="s/art", type="sprite", image="/no/such.png"),
              call("show", text="never")],
        "x": [call("remove", path="s"), call("add", path="t", type="stage"),
              call("add", path="t/art", type="sprite", image=red), note("whole"),
              call("show", stage="t")],
    })
    assert [after(daemon, button=name) for name in "ab"] == [None, None]
    assert showing(daemon) == "s"
    assert "s: on a: [1]: show" in daemon.log() and "/no/such.png" in daemon.log()
    assert after(daemon, button="x") == "whole"
    assert tuple(daemon.screenshot()[0, 0]) == (255, 0, 0)


def test_a_kiosk_of_files_that_lead_to_one_another(start_daemon, tmp_path):
    back = call("show", file="../front/title.json", transition={"type": "fade", "ms": 1000})
    title = save(tmp_path / "front/title.json", background="#00f",
                 on={"start": call("show", file="../inside/menu.json"), "wake": note("woken")})
    save(tmp_path / "inside/menu.json", idle_ms=5000, on={"idle": back, "start": back},
         children=[box("a", on_tap=call("show", image="art.png"))])
    write_png(tmp_path / "inside/art.png", solid(4, 3, (0, 255, 0)))
    assert scanstaged("--check", title).returncode == 0
    daemon = start_daemon("--stage", title)
    daemon.call("subscribe", events=["transition_done"])

    daemon.call("inject", button="start")
    assert showing(daemon) == "menu"
    daemon.call("step", ms=5200)
    assert (showing(daemon), daemon.take_events()) == ("title", [])
    for ms in 800, 20:  # the second is for the frame that it holds
        daemon.call("step", ms=ms)
    assert [event["params"]["stage"] for event in daemon.take_events()] == ["title"]
    assert after(daemon, touch=[1, 1]) == "woken"

    # Presses that come while a file loads go to the stage that it brings.
    others = [daemon.connect() for _ in range(5)]
    for other, request in [(other, other.send("inject", button="start")) for other in others]:
        other.result(request)
    assert showing(daemon) == "menu"
    daemon.call("inject", touch=[1, 1])
    assert tuple(daemon.screenshot()[120, 160]) == (0, 255, 0)


def test_paths_and_descriptors_do_not_pile_up(daemon, tmp_path):
    """The daemon knows the files only by a descriptor, as it would in a private home."""
    folder = "long" * 60
    save(tmp_path / folder / "s.json",
         on={"a": [note("again"), call("show", file=f"../{folder}/s.json")]})
    descriptor = os.open(tmp_path, os.O_PATH)
    daemon.call("show", file=f"/elsewhere/{folder}/s.json", files=["/elsewhere"],
                descriptors=[descriptor])
    os.close(descriptor)
    assert after(daemon, button="a") == "again"
    before = daemon.open_descriptors()
    assert {after(daemon, button="a") for _ in range(25)} == {"again"}
    assert daemon.open_descriptors() <= before


def test_a_binding_has_the_rights_of_whoever_set_it(start_daemon, tmp_path):
    on = {"a": [call("set", path="s", effects=[SHADER]), note("shaded")]}
    daemon = start_daemon("--client-shaders", "refuse", "--stage", save(tmp_path / "s.json", on=on))
    assert after(daemon, button="a") == "shaded"
    daemon.call("set", path="s", on=on)
    assert after(daemon, button="a") is None
    assert "s: on a" in daemon.log()


FOR_THE_SCHEMA = [
    (call("shwo"), "show"), (call("show", fiel="a.json"), "file"), (call("remove"), "path"),
    (call("inject", button="a"), "cannot be bound"), (call("step", ms=1), "cannot be bound"),
    (call("release"), "cannot be bound"), ("pop", "method"), ({"metod": "pop"}, "metod"),
    (call("pop", transition={"type": "irsi"}), "irsi"), ([note("a")] * 257, "at most"),
]
FOR_THE_DAEMON = [
    ([call("pop"), note("a")], "last"), (call("set", path="s/a", alpah=1), "alpah"),
    (call("set", path="s/a", ontap=[]), 'did you mean "on_tap"'),
    (call("set", path="s/a", alpha=2), "alpha"), (call("show", stage="s", wait=True), "wait"),
    (call("add", path="s/a", type="rect", owned=True), "owned"),
    (call("add", path="s/g", type="group", children=[box("a", image="a.png")]), "image"),
    (call("animate", path="s/a", to={"alpah": 1}, ms=1), "alpah"),
    (call("batch", requests=[call("acquire")]), "cannot be bound"),
    (call("set", path="s", on={"a": call("inject", button="a")}), "cannot be bound"),
]


def test_check_follows_a_binding_to_a_name_that_is_not_utf8(tmp_path):
    save(tmp_path / os.fsdecode(b"caf\xe9.json"))
    first = save(tmp_path / "first.json", on={"a": call("show", file="caf\ufdd0e9.json")})
    assert scanstaged("--check", first).returncode == 0


def test_mistakes_are_found_when_a_binding_is_set(daemon, tmp_path):
    daemon.show_stage(box("a"))
    for mistake, cause in FOR_THE_SCHEMA + FOR_THE_DAEMON:
        assert cause in daemon.refused("set", path="s/a", on_tap=mistake)
    for trigger, cause in [("strat", "start"), ("p5.a", "p4"), ("key.nokey", "nokey"),
                           ("", "tap"), ("A", "twice")]:
        assert cause in daemon.refused("set", path="s", on={"a": [], trigger: []})
    assert daemon.call("get", path="s")["on"] is None
    assert "on_tap" in daemon.refused("animate", path="s/a", to={"on_tap": []}, ms=1)

    save(tmp_path / "s.json", on={"a": call("pop", tansition=1)})
    first = save(tmp_path / "first.json", children=[box("a", on_tap=call("push", file="s.json"))])
    checked = scanstaged("--check", first)
    assert checked.returncode == 1 and "first.json: a binding: " in checked.stderr
    assert "s.json:1: s: on: a: pop: no parameter" in checked.stderr

    jsonschema = pytest.importorskip("jsonschema")
    validator = jsonschema.Draft7Validator(json.loads(scanstaged("--schema").stdout))
    validator.validate({"on": {"a": [note("a"), call("show", file="a.json", transition="iris")]}})
    for mistake, _ in FOR_THE_SCHEMA:
        assert not validator.is_valid({"on": {"a": mistake}}), mistake
