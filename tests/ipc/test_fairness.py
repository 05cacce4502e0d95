"""What one client can cost the others. These tests count turns; tests/bench/flood.py has times."""

import contextlib
import fcntl
import itertools
import os
import random
import select
import string
import subprocess
import tempfile

import pytest

from harness import PATIENCE, Connection, daemon_command, daemon_environment, noise, wait_until
from process import stopped, thread_seconds
from raw_requests import ask_from_another_process, line, long_line

SLICE_LINES = 1024
MAX_CLIENTS = 256
MIB = 1 << 20


def served(daemon, count):
    """New connections that the daemon has taken on."""
    connections = [daemon.connect() for _ in range(count)]
    for connection in connections:
        connection.sync()
    return connections


def has_hung_up(connection):
    watch = select.poll()
    watch.register(connection.socket, select.POLLHUP)
    return bool(watch.poll(0))


def test_a_frame_that_is_due_waits_for_one_slice_of_one_flooder(start_daemon):
    daemon = start_daemon("--clock", "real")
    daemon.show_stage({"type": "rect", "width": 8, "height": 8, "visible": False})
    daemon.call("screenshot")
    flooders, count = served(daemon, 4), SLICE_LINES + 100
    with stopped(daemon):
        for flooder in flooders:
            flooder.write(line("set", path="s/n0", visible=True) + line("stats", id=1) * count)
    before_the_frame = sorted(sum(flooder.read()["result"]["drawn"] == 0 for _ in range(count))
                              for flooder in flooders)
    assert before_the_frame[:-1] == [0, 0, 0]
    assert before_the_frame[-1] < SLICE_LINES


def test_input_reaches_a_subscriber_in_order_through_every_kind_of_flood(daemon):
    daemon.show_stage()
    floods = [line("get", id=1, path="s") * 1000, line("remove", path="absent") * 1000,
              b"\xff}{ garbage\n" * 3000, line("screenshot", id=1) * 20, long_line(100_000),
              line("describe", id=1) * 20, b'{"id":1,"method":"sta']
    player, *flooders = served(daemon, 1 + len(floods))
    daemon.call("subscribe", events=["key"])
    keys = random.Random(1).choices(string.ascii_lowercase, k=200)
    with stopped(daemon):
        for flooder, flood in zip(flooders, floods):
            flooder.write(flood)
        flooders[-1].close()
        for _ in range(50):
            Connection(daemon.socket_path).close()
        player.write(b"".join(line("inject", key=key) for key in keys))
    for key, pressed in itertools.product(keys, (True, False)):
        event = daemon.next_event()["params"]
        assert (event["key"], event["pressed"]) == (key, pressed)
    assert daemon.take_events() == []


@pytest.mark.parametrize("kind", ["screenshot", "long line"])
def test_long_work_is_done_off_the_main_thread(start_daemon, png, kind):
    daemon = start_daemon("--mode", "640x480")
    daemon.call("show", image=png(noise(640, 480)), wait=True)
    main, workers = thread_seconds(daemon), thread_seconds(daemon, "asset")
    for _ in range(3):
        if kind == "screenshot":
            daemon.call("screenshot")
        else:
            assert "pad" in daemon.exchange(long_line(MIB).strip())["error"]["message"]
    assert thread_seconds(daemon, "asset") - workers > thread_seconds(daemon) - main


def test_a_long_line_keeps_its_place_and_its_descriptors(daemon, png):
    daemon.show_stage()
    with open(png(noise(7, 5)), "rb") as file:
        request = line("add", id=1, path="s/a", type="sprite", image="/a.png", files=["/a.png"])
        daemon.write(b" " * 200_000 + request + line("get", id=2, path="s/a"), [file.fileno()])
    daemon.end_input()
    assert daemon.read() == {"jsonrpc": "2.0", "id": 1, "result": {}}
    assert daemon.read()["result"]["image"] == "/a.png"
    assert daemon.read() is None


def test_unfinished_lines_have_one_budget_and_cannot_shut_out_a_long_one(daemon):
    hoarders = served(daemon, 12)
    for hoarder in hoarders:
        with contextlib.suppress(BrokenPipeError, ConnectionResetError):
            hoarder.write(b" " * (4 * MIB - 100))
    assert "result" in daemon.exchange(b" " * 3 * MIB + line("stats", id=1).strip())
    dropped = [hoarder for hoarder in hoarders if has_hung_up(hoarder)]
    assert 3 <= len(dropped) <= 4
    assert "at most 32 MiB" in dropped[0].read()["error"]["message"]


def test_unread_replies_count_against_the_same_budget(start_daemon):
    daemon = start_daemon("--mode", "1280x1024")
    sleepers = served(daemon, 8)
    for sleeper in sleepers:
        sleeper.send("screenshot", encoding="raw")
    wait_until(lambda: sum(map(has_hung_up, sleepers)) >= 2, "clients to be dropped")
    assert daemon.raw_screenshot().shape == (1024, 1280)


def test_a_process_that_hoards_connections_gives_up_its_newest(daemon):
    hoard = served(daemon, MAX_CLIENTS - 1)
    assert "at most 256" in daemon.connect().read()["error"]["message"]
    assert "result" in ask_from_another_process(daemon)
    assert [has_hung_up(connection) for connection in hoard] == [False] * (len(hoard) - 1) + [True]
    assert "at most 256" in hoard[-1].read()["error"]["message"]


def test_clients_errors_cannot_fill_the_log(daemon):
    daemon.write(line("remove", path="absent") * 5000)
    daemon.sync()
    assert 200 <= daemon.log().count("absent") < 200 + 5 * PATIENCE
    daemon.terminate()
    assert "came too fast for the log" in daemon.log()


def test_a_log_that_nobody_reads_stops_nothing():
    reader, writer = os.pipe()
    fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
    with contextlib.ExitStack() as stack:
        path = os.path.join(stack.enter_context(tempfile.TemporaryDirectory()), "socket")
        log = stack.enter_context(open(reader, "rb"))
        process = stack.enter_context(subprocess.Popen(daemon_command("--socket", path),
                                                       env=daemon_environment(), stderr=writer))
        stack.callback(process.kill)
        os.close(writer)
        assert any(b"listening on" in text for text in log)
        client = stack.enter_context(contextlib.closing(Connection(path)))
        client.write(line("remove", path="absent") * 150)
        frames = client.call("stats")["frames"]
        client.call("step", ms=16)
        assert client.call("stats")["frames"] == frames + 1
        assert b"absent" in log.read1()
        process.terminate()
        assert b"lines that came too fast" in log.read()
        assert process.wait(PATIENCE) == 0
