"""The scanstage command: against the daemon, and against a fake one to see how words are read."""

import contextlib
import io
import json
import os
import resource
import signal
import socket
import subprocess
import time

import numpy as np
import pytest
from PIL import Image

from command import COMMAND, Shell
from fake_daemon import FakeDaemon
from harness import PATIENCE, assert_same_picture, noise, solid, wait_until, write_png
from process import stopped

pytestmark = pytest.mark.reuses_daemon


def fields(**types):
    return {name: {"type": kind, "help": f"The {name}."} for name, kind in types.items()}


def method(*positional, properties=False, **params):
    return {"help": "Does it.", "positional": positional, "properties": properties,
            "params": fields(**params)}


DESCRIPTION = {
    "methods": {
        "add": method("path", "type", properties=True, path="string", type="choice"),
        "set": method("path", properties=True, path="string"),
        "get": method("path", path="string"),
        "show": method("stage", stage="string", image="file", transition="object", wait="boolean"),
        "batch": method("requests", requests="list"),
        "subscribe": method("events", events="list"),
        "screenshot": method(encoding="choice"),
        "load": method("file", file="file", name="string"),
        "animate": method("path", path="string", to="object", ms="number"),
    },
    "types": {
        "sprite": {"help": "A picture.", "properties": fields(
            x="number", layer="integer", anchor="numbers", visible="boolean", tint="color",
            image="file", frame="numbers_or_name", effects="list", size="number")},
        "text": {"help": "Words.", "properties": fields(x="number", text="string", size="string")},
    },
    "events": {"frame": "A frame was shown."},
}


@pytest.fixture
def fake_daemon():
    with FakeDaemon(DESCRIPTION) as server:
        yield server


@pytest.fixture
def fake_shell(fake_daemon, tmp_path):
    """A shell whose commands go to the fake daemon."""
    return Shell(fake_daemon.socket_path, tmp_path)


@pytest.fixture
def offline_shell(tmp_path):
    """A shell with no daemon."""
    return Shell("absent.sock", tmp_path)


def answer_with(fake_daemon, result):
    fake_daemon.answer = lambda request: [{"id": request["id"], "result": result}]


def decode(png):
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"))


def test_a_stage_is_built_shown_and_captured(shell, tmp_path):
    hero = noise(16, 16)
    write_png(tmp_path / "hero.png", hero)
    assert shell("add", "title", "type=stage", "background=#102030") == ""
    shell("add", "title/hero", "sprite", "image=hero.png", "anchor=0.5,0.5", "y=28")
    shell("set", "title/hero", "x=48")
    shell("show", "title")
    assert shell("screenshot", "out.png") == ""

    expected = solid(320, 240, (0x10, 0x20, 0x30))
    expected[20:36, 40:56] = hero
    assert_same_picture(decode((tmp_path / "out.png").read_bytes()), expected)
    assert_same_picture(decode(shell.run("screenshot", "-").stdout), expected)
    assert shell("get", "title/hero", "x") == "48\n"
    assert json.loads(shell("get", "title/hero"))["anchor"] == [0.5, 0.5]


@pytest.mark.parametrize("name", [
    "picture.png", "no extension", "a=b.png", "Pac-Man (USA) [!] & Co's \"1\".png", "ドルアーガ.PNG",
    "Pok\udce9mon.png", "\udced\udca0\udc80\udcc0\udcaf\udcff\udce3\udc83", "\ufdd0e9.png",
], ids=ascii)
def test_a_picture_of_any_name_is_shown(shell, daemon, tmp_path, name):
    picture = noise(320, 240)
    write_png(tmp_path / name, picture)
    shell("show", name)
    assert_same_picture(daemon.screenshot(), picture)


def test_names_that_are_not_utf8_work_wherever_a_file_goes(daemon, tmp_path):
    folder, name = tmp_path / "caf\udce9", "\udcff.png"
    folder.mkdir()
    shell, picture = Shell(daemon.socket_path, folder), noise(320, 240)
    write_png(folder / name, picture)
    write_png(folder / "a.png", picture)
    (folder / "list.json").write_text('{"items": [{"image": "a.png"}]}')
    (folder / "\udce9.json").write_text(
        '{"children": [{"name": "a", "type": "sprite", "image": "\\ufdd0ff.png"}]}')
    daemon.call("subscribe", events=["playlist_item"])
    for words in (["playlist", "list.json"], ["playlist", name, "a.png"], ["push", name],
                  ["show", "absent\udce9.png", name, "text=\udce9"], ["show", "\udce9.json"]):
        daemon.call("show", text="")
        shell(*words)
        assert_same_picture(daemon.screenshot(), picture)
    shell("add", "s", "stage")
    shell("batch", stdin=b'[{"method": "add", "params": '
                         b'{"path": "s/a", "type": "sprite", "image": "\xff.png"}}]')
    assert shell.run("get", "s/a", "image").stdout == bytes(folder / name) + b"\n"
    assert json.loads(shell("show", name, "text=a"))["image"].endswith("caf\ufdd0e9/\ufdd0ff.png")
    assert "UTF-8" in shell.fails(2, "vars", "a=\udce9")


@pytest.mark.parametrize("words", [["transition.type=iris", "transition.ms=600"],
                                   ["transition=iris", "transition.ms=600"]])
def test_a_transition_runs(shell, daemon, words):
    daemon.show_stage(background="#f00")
    shell("add", "next", "stage", "background=#00f")
    shell("show", "next", *words)
    shell("step", "ms=150")
    picture = daemon.screenshot()
    assert (tuple(picture[0, 0]), tuple(picture[120, 160])) == ((0, 0, 0), (255, 0, 0))


def test_the_daemon_tells_the_types_of_the_keys_in_use(shell):
    shell("add", "s", "stage")
    shell("add", "s/a", "text", "text=1", "visible=no")
    shell("set", "s/a", "text=1942")
    assert shell("--json", "get", "s/a", "text") == '"1942"\n'
    shell("animate", "s/a", "to.anchor=1,1", "ms=0")
    shell("vars", *(f"v{i}:=null" for i in range(300)))


def test_a_screenshot_takes_no_name_of_another_kind_of_picture(shell, tmp_path):
    assert "ends in .png" in shell.fails(2, "screenshot", "a.JPG")
    shell("screenshot", "a.PNG")
    assert [path.name for path in tmp_path.iterdir()] == ["a.PNG"]


def test_a_raw_screenshot_holds_the_pixels_alone(shell, daemon, tmp_path):
    shell("screenshot", "encoding=raw", "out.raw")
    assert (tmp_path / "out.raw").read_bytes() == daemon.raw_screenshot().tobytes()


def test_a_batch_from_standard_input_brings_its_files(shell, daemon, tmp_path):
    write_png(tmp_path / "a.png", noise(4, 4))
    daemon.show_stage()
    requests = [{"method": "add", "params": {"path": f"s/{x}", "type": "sprite", "x": x,
                                             "image": "a.png"}} for x in (0, 4)]
    shell("batch", stdin=json.dumps(requests).encode())
    assert_same_picture(daemon.screenshot()[:4, :8], np.hstack([noise(4, 4)] * 2))


@pytest.mark.parametrize("words, cause", [
    (["set", "s", "wdith=3"], "wdith"),
    (["set", "s", "width=wide"], "width"),
    (["get", "s", "wdith"], "wdith"),
    (["show", "absent.png"], "absent.png"),
    (["show", "absent"], "absent"),
    (["screenshot", "out.png", "encoding=bmp"], "encoding"),
])
def test_a_refusal_names_its_cause(shell, daemon, tmp_path, words, cause):
    daemon.show_stage()
    assert cause in shell.fails(1, *words)
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("method", ["show", "push"])
def test_a_file_that_hides_a_stage_gets_a_hint(shell, tmp_path, method):
    (tmp_path / "hello").write_text("no picture")
    assert "stage=" not in shell.fails(1, method, "hello")
    shell("add", "hello", "stage")
    assert "write stage=hello" in shell.fails(1, method, "hello")
    assert "stage=" not in shell.fails(1, method, "image=hello")
    shell(method, "stage=hello")


def test_events_are_printed_as_they_come(shell, daemon):
    with subprocess.Popen([COMMAND, "subscribe", "frame"], stdout=subprocess.PIPE,
                          **shell.options) as listener:
        try:
            os.set_blocking(listener.stdout.fileno(), False)

            def has_printed():
                daemon.call("step", ms=16)
                return listener.stdout.peek()

            wait_until(has_printed, "an event")
            assert json.loads(listener.stdout.readline())["method"] == "frame"
        finally:
            listener.terminate()


def test_help_covers_all_that_the_daemon_describes(shell, daemon):
    description, index = daemon.call("describe"), shell("help").split()
    for section, key in ("methods", "params"), ("types", "properties"):
        for name, entry in description[section].items():
            page = shell("help", name)
            assert name in index
            assert [field for field in entry[key] if f"\n  {field}" not in page] == []
    assert shell("show", "--help") == shell("help", "show")


@pytest.mark.parametrize("word, expected", [
    ("x=40", 40), ("x=-.5", -0.5), ("x=1e3", 1000.0), ("layer=08", 8),
    ("x=nan", "nan"), ("x=0x10", "0x10"), ("x=1e999", "1e999"), ("x=", ""),
    ("text=123", "123"), ("text=true", "true"), ("text=1,2", "1,2"), ("text=", ""),
    ("text=a=b \"%s\"\n", "a=b \"%s\"\n"), ("text=[1]", "[1]"), ("text:=[1]", [1]),
    ("anchor=0.5,1", [0.5, 1]), ("anchor=0.5, 1", [0.5, 1]), ("anchor=[0.5,1]", [0.5, 1]),
    ("anchor=2", 2), ("anchor=1,b", "1,b"), ("anchor=null", None),
    ("visible=false", False), ("visible=Yes", True), ("visible=0", False), ("visible=2", "2"),
    ("tint=#123", "#123"), ("image=123", "123"), ("image=[!].png", "[!].png"),
    ("frame=0,0,8,8", [0, 0, 8, 8]), ("frame=12", "12"), ("frame=walk,1", "walk,1"),
    ('effects=[{"type": "glow"}]', [{"type": "glow"}]), ("effects=", []),
    ("unknown=1", 1), ("unknown=one", "one"), ("unknown.a.b=1,2", {"a": {"b": [1, 2]}}),
])
def test_a_value_takes_its_fields_type(fake_shell, fake_daemon, word, expected):
    fake_shell("set", "1", word)
    path, value = fake_daemon.params.values()
    assert (path, json.dumps(value)) == ("1", json.dumps(expected))


IRIS = {"stage": "s", "transition": {"type": "iris", "ms": 6}}


@pytest.mark.parametrize("line, expected", [
    ("add a size=1 text", {"path": "a", "type": "text", "size": "1"}),
    ("add a size=1 type=sprite", {"path": "a", "type": "sprite", "size": 1}),
    ("add path=a text", {"path": "a", "type": "text"}),
    ("animate a to.x=100 to.text=1 ms=5", {"path": "a", "to": {"x": 100, "text": "1"}, "ms": 5}),
    ("load a=b/c.json name=123", {"file": "a=b/c.json", "name": "123"}),
    ("show 1942", {"stage": "1942"}),
    ("show folder", {"stage": "folder"}),
    ("show art/x", {"image": "art/x"}),
    ("show X.JPG", {"image": "X.JPG"}),
    ("show IMG_1.HEIC", {"image": "IMG_1.HEIC"}),
    ("show logo.svg", {"image": "logo.svg"}),
    ("show -- -x.png", {"image": "-x.png"}),
    ("show stage=x.png", {"stage": "x.png"}),
    ("show image=x", {"image": "x"}),
    ("show wiat=true s", {"stage": "s", "wiat": True}),
    ("show s transition=iris", {"stage": "s", "transition": "iris"}),
    ("show s transition=iris transition.ms=6", IRIS),
    ("show s transition.ms=6 transition=iris", IRIS),
    ('show s transition={"type":"iris"} transition.ms=6', IRIS),
    ('batch [{"a":"b=c"}]', {"requests": [{"a": "b=c"}]}),
])
def test_words_become_parameters(fake_shell, fake_daemon, tmp_path, line, expected):
    (tmp_path / "folder").mkdir()
    fake_shell(*line.split())
    assert fake_daemon.params == expected


@pytest.mark.parametrize("words", [[], ["-"]])
def test_a_batch_may_be_saved_by_any_editor(fake_shell, fake_daemon, words):
    fake_shell("batch", *words, stdin=b'\xef\xbb\xbf[\r\n {"method": "set"}\r\n]\r\n')
    assert fake_daemon.params == {"requests": [{"method": "set"}]}


@pytest.mark.parametrize("words, stdin, cause", [
    ([], b"", "Usage"),
    (["--bogus"], b"", "--bogus"),
    (["sett"], b"", "scanstage help"),
    (["help", "sett"], b"", "sett"),
    (["set", "a", "x", "40"], b"", "KEY=VALUE"),
    (["set", "a", "x=1", "x=2"], b"", "x: given twice"),
    (["set", "a", "x=1", "x.y=2"], b"", "given twice"),
    (["set", "a", "x:={"], b"", "x: bad JSON"),
    (["set", "a", "effects=[{]"], b"", "effects: bad JSON"),
    (["set", "a", "a." * 100 + "a=1"], b"", "64 parts"),
    (["set", "a", b"text=caf\xe9"], b"", "UTF-8"),
    (["screenshot"], b"", "file"),
    (["batch", "list.json"], b"", "bad JSON"),
    (["batch"], b"[\n{]", "standard input: bad JSON at line 2"),
    (["batch"], "[]".encode("utf-16"), "UTF-16"),
    pytest.param(["batch"], b" " * (33 << 20), "32 MiB", id="long"),
])
def test_wrong_usage_sends_nothing(fake_shell, fake_daemon, words, stdin, cause):
    assert cause in fake_shell.fails(2, *words, stdin=stdin)
    assert fake_daemon.requests == []


def test_results_are_printed_for_people_and_for_scripts(fake_shell, fake_daemon):
    result = {"x": 40.0, "y": 0.1, "text": "a \"é\"", "at": [1.0, 0.5], "e": [{"a\n": {}}]}
    answer_with(fake_daemon, result)
    printed = fake_shell("get", "a")
    assert json.loads(printed) == result
    assert '\n  "at": [1, 0.5],\n' in printed
    assert [fake_shell("get", "a", key) for key in ("x", "y", "text", "at")] == [
        "40\n", "0.1\n", "a \"é\"\n", "[1,0.5]\n"]


def test_subscribing_ends_with_the_daemon(fake_shell, fake_daemon):
    event = {"method": "frame", "params": {"n": 1}}
    fake_daemon.answer = lambda request: [{"id": request["id"], "result": {}}, event, event, None]
    done = fake_shell.run("subscribe", "frame", "key,tap")
    assert fake_daemon.params == {"events": ["frame", "key", "tap"]}
    assert [json.loads(line) for line in done.stdout.splitlines()] == [event, event]
    assert done.returncode == 3


def test_events_come_line_by_line_for_people_or_as_json(fake_shell, fake_daemon):
    event = {"method": "key", "params": {"key": "a", "at": [1, 2.5], "text": "\x1b[2J\nb"}}
    fake_daemon.description = {**DESCRIPTION, "events": {"frame": "", "key": "", "tap": ""}}
    fake_daemon.answer = lambda request: [{"id": request["id"], "result": {}}, event]

    def first_line(*words):
        with subprocess.Popen([COMMAND, *words], stdout=subprocess.PIPE,
                              **fake_shell.options) as process:
            line = process.stdout.readline().decode()
            process.terminate()
        return line

    assert first_line("events").split(" ", 1)[1] == 'key key=a at=[1,2.5] text="\\u001B[2J\\nb"\n'
    assert fake_daemon.params == {"events": ["key", "tap"]}
    assert json.loads(first_line("events", "--json", "frame", "key")) == event
    assert fake_daemon.params == {"events": ["frame", "key"]}


def test_json_is_one_line_whatever_the_result(shell):
    def as_json(*words):
        (line,) = shell("--json", *words).splitlines()
        return json.loads(line)

    assert as_json("add", "s", "stage") == {}
    assert as_json("get", "s", "fit") == "integer"
    assert as_json("tree")["objects"][0]["name"] == "s"
    assert as_json("help", "sprite") == {"types": {"sprite": as_json("help")["types"]["sprite"]}}
    assert "buton" in shell.fails(1, "events", "--json", "buton")


@pytest.mark.parametrize("text, data", [("/w==", b"\xff"), ("+/8=", b"\xfb\xff"), ("YWJj", b"abc")])
def test_a_screenshot_replaces_a_file_and_keeps_its_mode(fake_shell, fake_daemon, tmp_path,
                                                         text, data):
    answer_with(fake_daemon, {"data": text})
    path = tmp_path / "a=b.png"
    path.write_bytes(b"older and longer")
    path.chmod(0o640)
    fake_shell("screenshot", path.name)
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (data, 0o640)


def test_a_screenshot_goes_through_a_link(fake_shell, fake_daemon, tmp_path):
    answer_with(fake_daemon, {"data": "YWJj"})
    (tmp_path / "link").symlink_to("target")
    fake_shell("screenshot", "link")
    assert (tmp_path / "target").read_bytes() == b"abc"


def test_a_screenshot_that_cannot_be_written_leaves_the_old_file(fake_shell, fake_daemon, tmp_path):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    answer_with(fake_daemon, {"data": "YWJj" * (1 << 19)})
    (tmp_path / "out.png").write_bytes(b"old")
    assert "out.png" in fake_shell.fails(1, "screenshot", "out.png", preexec_fn=limit_file_size)
    assert "absent/out.png" in fake_shell.fails(1, "screenshot", "absent/out.png")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"out.png": b"old"}


def test_help_and_version_need_no_daemon(offline_shell):
    assert "scanstage show picture.png" in offline_shell("--help")
    assert offline_shell("help") == offline_shell("-h") == offline_shell("--help")
    assert offline_shell("--version").startswith("scanstage ")
    assert "scanstage --help" in offline_shell.fails(3, "help", "show")


def test_an_unreachable_daemon_gets_path_cause_and_cure(offline_shell, tmp_path, monkeypatch):
    message = offline_shell.fails(3, "stats")
    assert all(part in message for part in ("absent.sock", "No such file", "start scanstaged"))
    assert "systemctl start scanstage" in message
    monkeypatch.chdir(tmp_path)
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind("dead.sock")
    message = offline_shell.fails(3, "--socket", "dead.sock", "stats")
    assert "dead.sock: Connection refused" in message
    assert "107 bytes" in offline_shell.fails(3, "stats", "--socket=" + "a" * 108)


@pytest.fixture
def start_impatient(shell):
    """Starts commands that give up on a daemon after 1.5 s of silence."""
    shell.options["env"]["SCANSTAGE_TIMEOUT"] = "1.5"
    with contextlib.ExitStack() as stack:
        def start(*words):
            process = stack.enter_context(subprocess.Popen(
                [COMMAND, *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE, **shell.options))
            stack.callback(process.kill)
            return process

        yield start


def test_a_long_wait_lasts_until_the_daemon_stops(daemon, start_impatient):
    daemon.show_stage()
    daemon.call("add", path="next", type="stage")
    listener = start_impatient("events", "button")
    waiter = start_impatient("show", "next", "transition=fade", "wait=true")
    time.sleep(2)
    assert waiter.poll() is None
    with stopped(daemon):
        for process in waiter, start_impatient("stats"), start_impatient("record", "a.gif"):
            assert b"does not answer" in process.communicate(timeout=PATIENCE)[1]
            assert process.returncode == 3
    assert listener.poll() is None


@pytest.mark.parametrize("room, cause", [(False, "accepts no connections"),
                                         (True, "does not answer")])
def test_a_stopped_daemon_with_a_full_backlog_is_given_up_on(offline_shell, tmp_path, monkeypatch,
                                                             room, cause):
    """With `room`, only the second connection, which looks for signs of life, finds it full."""
    offline_shell.options["env"]["SCANSTAGE_TIMEOUT"] = "0.2"
    monkeypatch.chdir(tmp_path)
    with socket.socket(socket.AF_UNIX) as deaf, socket.socket(socket.AF_UNIX) as earlier:
        deaf.bind("deaf.sock")
        deaf.listen(0)  # which holds one
        if not room:
            earlier.connect("deaf.sock")
        assert cause in offline_shell.fails(3, "--socket", "deaf.sock", "stats")


def test_a_timeout_must_be_a_time(offline_shell):
    offline_shell.options["env"]["SCANSTAGE_TIMEOUT"] = "soon"
    assert "SCANSTAGE_TIMEOUT" in offline_shell.fails(2, "stats")


def test_the_command_links_no_graphics_library():
    libraries = subprocess.check_output(["ldd", COMMAND], text=True)
    assert "libjansson" in libraries
    names = "libEGL", "libGL", "libgbm", "libdrm", "libpng", "libpixman"
    assert [name for name in names if name in libraries] == []
