"""Sharing buffers: when they are free, their limits, and clients that break the rules."""

import contextlib
import fcntl
import json
import mmap
import os
import subprocess
from pathlib import Path

import pytest

import harness
from harness import NO_QUARANTINE, wait_until
from surfaces import (memfd, number_in, numbered, present_picture, share, shared_with, surface,
                      xrgb)

pytestmark = pytest.mark.reuses_daemon

LAYOUT = {"buffer": 0, "width": 16, "height": 8, "format": "xrgb8888"}


@pytest.fixture
def client(daemon):
    """It has shared frames 0 to 2 as those buffers, and s/n0 is showing."""
    daemon.show_stage(surface(), surface(20))
    with contextlib.closing(daemon.connect()) as connection:
        for number in range(3):
            share(connection, xrgb(numbered(number)), 16, 8, "xrgb8888", number)
        yield connection


def showing(daemon):
    return number_in(daemon.screenshot()[:8, :16])


def freed(connection):
    return [event["params"]["buffer"] for event in connection.take_events()]


def presenting(buffer, path="s/n0"):
    return {"method": "present", "params": {"path": path, "buffer": buffer}}


def refusal(connection, descriptor, **layout):
    try:
        return connection.refused("share", descriptors=[descriptor], **{**LAYOUT, **layout})
    finally:
        os.close(descriptor)


@pytest.mark.parametrize("state", ["showing", "invisible", "hidden", "off"])
def test_a_buffer_is_free_once_another_has_taken_its_place(daemon, client, state):
    if state == "hidden":
        daemon.show_stage(path="other")
    daemon.call("set", path="s/n0", visible=state != "invisible")
    daemon.call("power", state="off" if state == "off" else "on")
    client.call("present", path="s/n0", buffer=0)
    assert freed(client) == []
    for number in 1, 2, 0:
        client.call("present", path="s/n0", buffer=number)
        assert freed(client) == [(number - 1) % 3]
    daemon.call("remove", path="s/n0")
    assert freed(client) == [0] and freed(daemon) == []
    daemon.call("power", state="on")


def test_one_buffer_in_two_surfaces_is_free_once(client):
    client.call("batch", requests=[presenting(0), presenting(0, "s/n1")])
    client.call("present", path="s/n0", buffer=1)
    assert freed(client) == []
    client.call("present", path="s/n1", buffer=1)
    assert freed(client) == [0]


def test_the_newest_wins(daemon, client):
    client.call("batch", requests=[presenting(0), presenting(2), presenting(1)])
    assert showing(daemon) == 1 and sorted(freed(client)) == [0, 2]


def test_a_refused_batch_changes_and_frees_nothing(daemon, client):
    client.call("present", path="s/n0", buffer=0)
    share(client, xrgb(numbered(7, 32, 32)), 32, 32, "xrgb8888", 7)
    assert "requests[2]" in client.refused(
        "batch", requests=[presenting(1), presenting(7), presenting(1, "s/nowhere")])
    assert (showing(daemon), freed(client)) == (0, [])
    assert daemon.call("get", path="s/n0")["width"] == 16


def test_a_batch_that_waits_for_a_file_frees_nothing_early(daemon, client, png):
    client.call("present", path="s/n0", buffer=0)
    add = {"path": "s/p", "type": "sprite", "image": png(numbered(9)), "x": 50}
    client.call("batch", requests=[presenting(1), {"method": "add", "params": add}])
    assert (showing(daemon), freed(client)) == (1, [0])


def test_numbered_frames_in_two_buffers_each_show_whole_in_the_next_frame(daemon, client):
    descriptor = memfd(bytes(1024))
    with mmap.mmap(descriptor, 1024) as memory:
        for buffer in 0, 1:
            client.call("share", descriptors=[descriptor], **{**LAYOUT, "buffer": buffer},
                        planes=[{"offset": 512 * buffer, "stride": 64}])
        os.close(descriptor)
        before = daemon.frames_drawn()
        for number in range(30):
            buffer = number % 2
            memory[512 * buffer:512 * buffer + 512] = xrgb(numbered(number)).tobytes()
            client.call("present", path="s/n0", buffer=buffer)
            assert freed(client) == [1 - buffer] * (number > 0)
            memory[512 - 512 * buffer:1024 - 512 * buffer] = os.urandom(512)
            assert (showing(daemon), daemon.frames_drawn()) == (number, before + number + 1)


def test_queued_frames_are_all_shown(daemon, client):
    before = daemon.frames_drawn()
    for request in [client.send("present", path="s/n0", buffer=number % 3, queue=True)
                    for number in range(10)]:
        client.result(request)
    assert daemon.frames_drawn() == before + 10
    assert "batch" in client.refused("batch", requests=[
        {"method": "present", "params": {"path": "s/n0", "buffer": 0, "queue": True}}])


def test_the_last_frame_outlasts_its_buffer_and_its_client(daemon, client):
    client.call("present", path="s/n0", buffer=1)
    client.call("unshare", buffer=1)
    assert "no buffer 1" in client.refused("present", path="s/n0", buffer=1)
    assert showing(daemon) == 1
    for _ in range(5):
        client.send("present", path="s/n0", buffer=2, queue=True)
    client.close()
    wait_until(lambda: showing(daemon) == 2 and shared_with(daemon) == 1, "its other buffers to go")
    daemon.call("set", path="s/n0", x=16)
    assert number_in(daemon.screenshot()[:8, 16:32]) == 2


def test_a_buffer_is_its_connections_own(daemon, client):
    assert "no buffer 2" in daemon.refused("present", path="s/n0", buffer=2)
    assert "no buffer 2" in daemon.refused("unshare", buffer=2)
    assert "not a surface" in client.refused("present", path="s", buffer=2)
    for binding in presenting(0), {"method": "batch", "params": {"requests": [presenting(0)]}}:
        assert "cannot be bound" in client.refused("set", path="s/n0", on_tap=binding)


@pytest.mark.parametrize("layout, complaint", [
    ({"height": 9}, "do not fit"),
    ({"width": 17}, "do not fit"),
    ({"width": 2047}, "width"),
    ({"height": 0}, "height"),
    ({"format": "yuv444", "height": 11}, "do not fit"),
    ({"format": "rgb24"}, "one of"),
    ({"planes": [{"offset": 4, "stride": 64}]}, "do not fit"),
    ({"planes": [{"offset": 2**31 - 4, "stride": 2**31 - 4}]}, "do not fit"),
    ({"planes": [{"stride": 60}]}, "a row has 64 bytes"),
    ({"planes": [{"stride": -64}]}, "stride"),
    ({"height": 4, "planes": [{"stride": 65}]}, "multiples of 4"),
    ({"format": "nv12", "planes": [{"stride": 16}]}, "must list 2"),
    ({"format": "indexed8", "palette_offset": 0}, "no 1024 bytes"),
    ({"palette_offset": 0}, "only for indexed8"),
    ({"modifier": "0x1"}, "only a dma-buf"),
    ({"modifier": "tiled"}, "modifier"),
])
def test_a_lie_is_refused_and_the_old_buffer_stays(daemon, client, layout, complaint):
    assert complaint in refusal(client, memfd(bytes(512)), **layout)
    client.call("present", path="s/n0", buffer=0)
    assert showing(daemon) == 0


def test_only_memory_that_cannot_shrink_is_taken(daemon, client):
    daemon.sync()
    before = daemon.open_descriptors()
    assert "no descriptor" in client.refused("share", **LAYOUT)
    assert "F_SEAL_SHRINK" in refusal(client, memfd(bytes(512), fcntl.F_SEAL_GROW))
    assert "has 0 bytes" in refusal(client, memfd(b""))
    vast = memfd(b"")
    os.ftruncate(vast, 1 << 40)
    assert "64 MiB" in refusal(client, vast)
    for descriptor in (*os.pipe(), os.open("/dev/zero", os.O_RDONLY), os.open("/", os.O_PATH),
                       os.open(__file__, os.O_RDONLY)):
        assert "memfd" in refusal(client, descriptor)
    wait_until(lambda: daemon.open_descriptors() <= before, "the descriptors to be closed")


def test_a_client_cannot_take_the_memory_away(daemon, client):
    descriptor = memfd(xrgb(numbered(5, 64, 64)))
    client.call("share", descriptors=[descriptor], **{**LAYOUT, "width": 64, "height": 64})
    with pytest.raises(PermissionError):
        os.ftruncate(descriptor, 0)
    with mmap.mmap(descriptor, 0) as memory:
        memory.madvise(mmap.MADV_REMOVE)
    os.close(descriptor)
    client.call("present", path="s/n0", buffer=0)
    assert not daemon.screenshot().any()


def test_a_file_on_a_mount_is_refused_untouched(start_daemon, tmp_path):
    mount = tmp_path / "mount"
    mount.mkdir()
    (mount / "frame").write_bytes(bytes(512))
    daemon = start_daemon(env={**harness.preloading("dead_mount.c", tmp_path),
                               "MOUNT": str(mount), "MOUNT_DEAD": str(mount)})
    assert "memfd" in refusal(daemon, os.open(mount / "frame", os.O_RDONLY))


def sparse(size):
    descriptor = memfd(b"")
    os.ftruncate(descriptor, size)
    return descriptor


def fill(connection, size):
    """Shares buffers until one is refused. Returns how many were taken, and why no more."""
    descriptor = sparse(size)
    for number in range(3, 300):
        reply = connection.reply(connection.send("share", descriptors=[descriptor],
                                                 **{**LAYOUT, "buffer": number}))
        if "error" in reply:
            os.close(descriptor)
            return number - 3, reply["error"]["message"]


def test_buffers_and_bytes_are_limited(daemon, client):
    count, why = fill(client, 512)
    assert count == 256 - 3 and "at most 256 buffers" in why
    share(client, bytes(512), 16, 8, "xrgb8888", 2)
    with contextlib.closing(daemon.connect()) as other:
        count, why = fill(other, 60 << 20)
        assert count == 4 and "256 MiB" in why


def test_one_buffer_cannot_fill_textures_without_end(daemon, client):
    daemon.call("add", path="many", type="stage",
                children=[{"name": f"n{i}", **surface()} for i in range(17)])
    share(client, bytes(2000 * 2000), 2000, 2000, "indexed8")
    for i in range(16):
        client.call("present", path=f"many/n{i}", buffer=0)
    assert "64 million pixels" in client.refused("present", path="many/n16", buffer=0)
    daemon.call("remove", path="many/n0")
    client.call("present", path="many/n16", buffer=0)


def anonymous_bytes(daemon):
    pages = list(map(int, Path(f"/proc/{daemon.process.pid}/statm").read_text().split()))
    return (pages[1] - pages[2]) * mmap.PAGESIZE


def test_buffers_count_against_the_memory_budget(start_daemon):
    first = start_daemon(env=NO_QUARANTINE)
    first.screenshot()
    budget = (anonymous_bytes(first) >> 20) + 160
    count, why = fill(start_daemon("--memory-budget", budget, env=NO_QUARANTINE), 16 << 20)
    assert 1 <= count < 14 and "memory-budget" in why


def test_a_thousand_changes_leave_memory_and_descriptors_flat(start_daemon):
    daemon = start_daemon(env=NO_QUARANTINE)
    daemon.show_stage()

    def change(count):
        for number in range(count):
            with contextlib.closing(harness.Connection(daemon.socket_path)) as connection:
                connection.call("add", path="s/n", type="surface", width=8, height=8)
                present_picture(connection, "s/n", numbered(number, 64 + number % 7, 64))
                if number % 4 == 0:
                    connection.sync()
        daemon.sync()
        wait_until(lambda: shared_with(daemon) == 1, "old buffers to go")
        return anonymous_bytes(daemon)

    descriptors = daemon.open_descriptors()
    memory = change(200)
    assert change(1000) < memory + (4 << 20)
    wait_until(lambda: daemon.open_descriptors() <= descriptors, "the descriptors to be closed")


def test_a_stage_file_with_a_surface_is_checked(tmp_path):
    def check(**properties):
        (tmp_path / "s.json").write_text(json.dumps(
            {"children": [{"name": "n", **surface(**properties)}]}))
        return subprocess.run([harness.BUILD / "scanstaged", "--check", tmp_path / "s.json"],
                              env=harness.daemon_environment(), capture_output=True, text=True)

    assert check(width=320, smooth=True, yuv_matrix="bt709", palette=["#f00"]).returncode == 0
    assert 'no property "image" on a surface' in check(image="a.png").stderr
    assert '"yuv_matrix"' in (harness.BUILD / "stage.schema.json").read_text()
