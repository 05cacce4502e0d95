"""libscanstage, through a C program that links the shared library."""

import contextlib
import json
import os
import re
import subprocess

import pytest

from fake_daemon import FakeDaemon
from harness import (BUILD, PATIENCE, SOURCE, assert_same_picture, noise, solid, wait_until,
                     write_png)

LIBRARY = BUILD / ".libs" / "libscanstage.so"
OK, REFUSED, INVALID, UNREACHABLE, TIMEOUT = range(5)
FIRST_ABI = [f"scanstage_{name}" for name in
             ("call", "connect", "create", "destroy", "error", "next_event", "notify")]


class Client:
    def __init__(self, process):
        self.process = process

    def do(self, line):
        """The status, and the result or the error's text."""
        self.process.stdin.write(line + "\n")
        self.process.stdin.flush()
        status, text = self.process.stdout.readline().rstrip("\n").split(" ", 1)
        return int(status), json.loads(text) if int(status) == OK else text

    def ok(self, line):
        status, result = self.do(line)
        assert status == OK, result
        return result

    def call(self, method, /, **params):
        return self.ok(f"call {method} {json.dumps(params)}")

    def open_descriptors(self):
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))


def compile_program(program, source, library=LIBRARY):
    sanitizers = ["-fsanitize=address,undefined"] if b"__asan_init" in LIBRARY.read_bytes() else []
    subprocess.run(
        ["cc", "-Wall", "-Werror", *sanitizers, f"-I{SOURCE}/include", "-o", program,
         source, library, f"-Wl,-rpath,{LIBRARY.parent}"],
        check=True,
    )
    return program


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    return compile_program(tmp_path_factory.mktemp("driver") / "driver",
                           SOURCE / "tests/support/library_driver.c")


@pytest.fixture
def fake_daemon():
    with FakeDaemon() as server:
        yield server


@pytest.fixture
def start_client(driver, tmp_path):
    with contextlib.ExitStack() as stack:
        def finish(process):
            process.communicate(timeout=PATIENCE)
            assert process.returncode == 0

        def start(*path, env=None):
            process = subprocess.Popen(
                [driver, *path], cwd=tmp_path, env={**os.environ, **(env or {})},
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8",
            )
            stack.callback(finish, process)
            return Client(process)

        yield start


@pytest.fixture
def client(fake_daemon, start_client):
    """A client of the fake daemon."""
    started = start_client(fake_daemon.socket_path)
    started.ok("connect")
    return started


@pytest.fixture
def real_client(daemon, start_client):
    started = start_client(daemon.socket_path)
    started.ok("connect")
    return started


def touch(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    return str(path)


def assert_handed(fake_daemon, paths):
    assert sorted(fake_daemon.params["files"]) == sorted(map(str, paths))
    assert fake_daemon.handed == [os.stat(path).st_ino for path in fake_daemon.params["files"]]


def event(number):
    return {"method": "frame", "params": {"n": number}}


def test_it_exports_what_its_header_declares_and_no_more():
    listing = subprocess.check_output(["nm", "-D", "--defined-only", "-j", LIBRARY], text=True)
    exported = dict(name.split("@@") for name in listing.split() if "@@" in name)
    header = (SOURCE / "include/scanstage/client.h").read_text()
    declared = re.findall(r"^(?!typedef)\w.*\b(scanstage_\w+)\(", header, re.MULTILINE)
    assert sorted(exported) == sorted(declared)
    assert {name for name in listing.split() if "@@" not in name} <= set(exported.values())
    assert sorted(name for name in exported if exported[name] == "SCANSTAGE_1") == FIRST_ABI
    symbols = (SOURCE / "debian/libscanstage0.symbols").read_text()
    assert dict(re.findall(r"^ (scanstage_\w+)@(\w+)", symbols, re.MULTILINE)) == exported


def test_a_program_linked_before_symbols_had_versions_runs(fake_daemon, tmp_path):
    (tmp_path / "old.c").write_text("".join(f"void {name}(void) {{}}" for name in FIRST_ABI))
    subprocess.run(["cc", "-shared", "-Wl,-soname,libscanstage.so.0", "-o", "old.so", "old.c"],
                   cwd=tmp_path, check=True)
    (tmp_path / "main.c").write_text("""
        #include <scanstage/client.h>
        int main(int argc, char **argv) {
            struct scanstage *client = scanstage_create(argv[1]);
            int failed = scanstage_connect(client) || scanstage_call(client, "stats", 0, 0);
            scanstage_destroy(client);
            return failed;
        }""")
    program = compile_program(tmp_path / "main", tmp_path / "main.c", tmp_path / "old.so")
    subprocess.run([program, fake_daemon.socket_path], check=True, timeout=PATIENCE)
    assert fake_daemon.requests[0]["method"] == "stats"


def test_the_example_plays_from_its_own_loop(daemon, tmp_path):
    program = compile_program(tmp_path / "bounce", SOURCE / "data/examples/c/bounce.c")
    env = {**os.environ, "SCANSTAGE_SOCKET": str(daemon.socket_path)}
    with subprocess.Popen([program], stdin=subprocess.PIPE, stderr=subprocess.PIPE, env=env,
                          bufsize=0) as process:
        process.stdin.write(b'100% "sure" \\\n')
        wait_until(lambda: daemon.call("vars").get("caption") == '100% "sure" \\', "the caption")
        before = daemon.call("get", path="bounce/ball3")["x"]
        wait_until(lambda: daemon.call("step", ms=160) == {} and
                   daemon.call("get", path="bounce/ball3")["x"] not in (0, before), "a ball")
        daemon.call("inject", button="a")
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


def test_a_call_gives_the_result_or_the_daemons_words(real_client):
    assert real_client.call("add", path="s", type="stage", width=100) == {}
    status, message = real_client.do('call set {"path": "s", "wdith": 1}')
    assert status == REFUSED and "wdith" in message
    assert real_client.call("get", path="s")["width"] == 100


def test_a_notification_takes_effect_before_the_next_call(real_client):
    real_client.ok('notify add {"path": "s", "type": "stage"}')
    real_client.ok('notify remove {"path": "nothing"}')
    assert real_client.call("get", path="s")["type"] == "stage"


@pytest.mark.parametrize("value, cause", [
    ("[" * 2047 + "]" * 2047, "deep"), ("[" + "[]," * 720000 + "0]", "items")], ids=range(2))
def test_a_notification_that_the_daemon_could_not_read_fails_no_other_call(
        real_client, value, cause):
    status, message = real_client.do(f'notify set {{"x": {value}}}')
    assert real_client.call("vars") == {}
    assert status == INVALID and cause in message


def test_subscribed_events_arrive(real_client):
    real_client.call("subscribe", events=["frame"])
    real_client.call("step", ms=16)
    assert real_client.ok("event -1")["method"] == "frame"


def test_the_daemon_reads_more_pictures_than_one_message_has_descriptors(
        daemon, real_client, tmp_path):
    colors = noise(20, 15)
    (tmp_path / "art").mkdir()
    children = []
    for i, color in enumerate(colors.reshape(-1, 3)):
        write_png(tmp_path / f"art/{i}.png", solid(1, 1, color))
        children.append(
            {"name": f"n{i}", "type": "sprite", "image": f"art/{i}.png", "x": i % 20, "y": i // 20})
    real_client.call("add", path="s", type="stage", children=children)
    real_client.call("show", stage="s")
    assert_same_picture(daemon.screenshot()[:15, :20], colors)


def test_the_environment_names_the_socket_unless_the_caller_does(
        fake_daemon, start_client, tmp_path):
    env = {"SCANSTAGE_SOCKET": str(fake_daemon.socket_path)}
    assert start_client(env=env).do("connect")[0] == OK
    status, message = start_client("absent", env=env).do("connect")
    assert status == UNREACHABLE and "absent" in message


@pytest.mark.parametrize("params, cause", [
    ("{", "not a JSON object"),
    ("{x: 1}", "scanstage_format"),
    ("[1]", "list"),
    ('{"x": 1, "x": 2}', "duplicate"),
    ('{"files": []}', "files"),
    pytest.param(json.dumps({"text": "a" * (4 << 20)}), "4 MiB", id="long"),
])
def test_a_bad_request_is_not_sent(client, fake_daemon, params, cause):
    status, message = client.do(f"call set {params}")
    assert status == INVALID and cause in message
    client.ok("call stats")
    assert [request["method"] for request in fake_daemon.requests] == ["stats"]


def test_a_long_request_brings_its_descriptors_once(client, fake_daemon, tmp_path):
    path = touch(tmp_path / "a.png")
    client.call("add", image="a.png", text="a" * (1 << 20))
    assert len(fake_daemon.params["text"]) == 1 << 20
    assert_handed(fake_daemon, [path])


def test_events_during_a_call_are_kept_in_order(client, fake_daemon):
    fake_daemon.answer = lambda request: [
        event(1), event(2), {"id": request["id"], "result": {"x": 0.1}}, event(3)]
    assert client.call("stats") == {"x": 0.1}
    assert [client.ok("event -1") for _ in range(3)] == [event(1), event(2), event(3)]
    assert client.do("event 0")[0] == TIMEOUT


def test_only_the_latest_events_are_kept(client, fake_daemon):
    flood = "".join(json.dumps(event(i)) + "\n" for i in range(65536 + 5)).encode()
    fake_daemon.answer = lambda request: [flood, {"id": request["id"], "result": {}}]
    client.call("stats")
    assert client.ok("event 0") == event(5)


def test_half_an_event_survives_a_timeout(client, fake_daemon):
    fake_daemon.answer = lambda request: [{"id": request["id"], "result": {}}, b'{"method": "fr']
    client.call("stats")
    assert client.do("event 10")[0] == TIMEOUT
    fake_daemon.answer = lambda request: [b'ame"}\n', {"id": request["id"], "result": {}}]
    client.call("stats")
    assert client.ok("event 0") == {"method": "frame"}


def test_an_error_without_an_id_ends_the_call(client, fake_daemon):
    fake_daemon.answer = lambda request: [{"id": None, "error": {"code": -32700, "message": "%s?"}}]
    assert client.do("call stats") == (REFUSED, "%s?")


@pytest.mark.parametrize("last, cause", [(None, "closed"), (b"hello\n", "not JSON-RPC")])
def test_a_lost_daemon_is_reported_and_can_be_found_again(client, fake_daemon, last, cause):
    usual, fake_daemon.answer = fake_daemon.answer, lambda request: [event(1), last]
    status, message = client.do("call stats")
    assert status == UNREACHABLE and cause in message and str(fake_daemon.socket_path) in message
    assert client.ok("event -1") == event(1)
    assert client.do("event -1")[0] == UNREACHABLE

    fake_daemon.answer = usual
    client.ok("connect")
    assert client.call("stats") == {}


def test_writing_to_a_closed_socket_raises_no_signal(client, fake_daemon):
    fake_daemon.answer = lambda request: [{"id": request["id"], "result": {}}, None]
    client.call("stats")
    status, message = client.do("notify set " + json.dumps({"text": "a" * (3 << 20)}))
    assert status == UNREACHABLE and "lost the daemon" in message


def test_files_at_any_depth_are_made_absolute_and_sent_once(client, fake_daemon, tmp_path):
    a, b = touch(tmp_path / "a.png"), touch(tmp_path / "art/b.png")

    def requests(*names):
        children = [{"name": "a.png", "image": name} for name in names]
        return [{"method": "add", "params": {"children": children}}]

    before = client.open_descriptors()
    client.call("batch", requests=requests("a.png", "./a.png", a, "art/b.png", "assets.png"))
    assert fake_daemon.params["requests"] == requests(a, a, a, b, "assets.png")
    assert_handed(fake_daemon, [a, b])
    assert client.open_descriptors() == before


@pytest.mark.parametrize("key, with_folder", [
    ("image", False), ("palette", False), ("mask", False),
    ("file", True), ("atlas", True), ("font", True), ("map", True),
])
def test_a_file_that_may_name_others_brings_its_folder(
        client, fake_daemon, tmp_path, key, with_folder):
    path = touch(tmp_path / "game/thing")
    client.call("set", **{key: "game/thing"})
    assert_handed(fake_daemon, [path, tmp_path / "game"] if with_folder else [path])


def test_only_regular_files_are_opened(client, fake_daemon, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "folder").mkdir()
    client.call("set", image="pipe", mask="folder")
    assert fake_daemon.params == {"image": f"{tmp_path}/pipe", "mask": f"{tmp_path}/folder"}
    assert fake_daemon.handed == []


@pytest.mark.parametrize("count, pattern, folders", [
    (253, "art/{}.png", None),
    (254, "art/{}.png", ["art"]),
    (254, "art/{}/box.png", ["art"]),
])
def test_folders_stand_in_for_too_many_files(
        client, fake_daemon, tmp_path, count, pattern, folders):
    paths = [touch(tmp_path / pattern.format(i)) for i in range(count)]
    client.call("add", children=[{"image": path} for path in paths])
    assert_handed(fake_daemon, [tmp_path / folder for folder in folders] if folders else paths)
