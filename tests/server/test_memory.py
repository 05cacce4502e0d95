"""The daemon stays within its memory, and refuses only what cannot fit."""

import json
import os
import re
import resource
from pathlib import Path

import pytest
from PIL import Image

from harness import BUILD, solid
from nodes import rect, sprite
from photographs import write_photo

MB = 1 << 20


def megabytes(daemon, field):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) >> 10


@pytest.fixture
def start_capped(start_daemon):
    """At 1080p. The cap is over what the driver takes, which depends on the number of cores."""
    if b"__asan_init" in (BUILD / "scanstaged").read_bytes():
        pytest.skip("AddressSanitizer's own memory would count")

    def start(headroom):
        daemon = start_daemon("--mode", "1920x1080", "--format", "rgb565",
                              program=["prlimit", f"--data={2000 * MB}", BUILD / "scanstaged"])
        daemon.show_stage(rect(0, 0, 9, 9))
        daemon.sync()
        # The daemon leaves an eighth of the cap free, which a larger driver would enlarge.
        cap = (megabytes(daemon, "VmData") * 8 // 7 + headroom) * MB
        resource.prlimit(daemon.process.pid, resource.RLIMIT_DATA, (cap, cap))
        return daemon

    return start


def test_many_photographs_fit_and_a_full_daemon_takes_effects(start_capped, tmp_path):
    daemon = start_capped(111)
    photo = write_photo(tmp_path / "a.jpg")

    def add(index):
        os.utime(photo, (index, index))
        return daemon.reply(daemon.send("add", path=f"s/p{index}", type="sprite", image=photo,
                                        width=320, x=index % 6 * 320, y=index // 6 % 4 * 240))

    count = next(index for index in range(100) if "error" in add(index))
    assert count >= 20
    daemon.call("set", path="s/p0", effects=[{"type": "glow"}])
    daemon.call("set", path="s/p1", effects=[{"type": "blur"}], width=1600)
    daemon.call("set", path="s", effects=[{"type": "glow"}])
    daemon.call("transition", type="crossfade", direction="in", ms=16)
    daemon.call("step", ms=32)
    assert daemon.screenshot()[120:700:240, 160::320].any(axis=2).all()


def test_unused_pictures_give_way_to_a_good_file(start_capped, png, tmp_path):
    daemon = start_capped(156)
    picture = png(solid(1920, 1080, (9, 0, 0)))
    for i in range(12):
        os.utime(picture, (i, i))
        daemon.call("show", image=picture)
    frames = [Image.new("P", (1000, 1000), i) for i in range(12)]
    for frame in frames:
        frame.putpalette(range(256))
    frames[0].save(tmp_path / "a.gif", save_all=True, append_images=frames[1:], duration=50)
    daemon.call("show", image=tmp_path / "a.gif")
    daemon.call("show", image=png(solid(8, 8, (1, 1, 1))))
    daemon.call("show", image=write_photo(tmp_path / "a.jpg", (8000, 6000), progressive=True))


def test_a_large_progressive_jpeg_that_nearly_fits_gets_an_answer(start_capped, tmp_path):
    daemon = start_capped(56)
    path = write_photo(tmp_path / "a.jpg", (8000, 6000), progressive=True)
    reply = daemon.reply(daemon.send("show", image=path))
    assert "result" in reply or "RLIMIT_DATA" in reply["error"]["message"]


def test_decodes_that_fit_only_in_turn_wait_for_it(start_capped, tmp_path):
    daemon = start_capped(101)
    clients = [daemon.connect() for _ in range(3)]
    paths = [write_photo(tmp_path / f"{i}.jpg", progressive=True) for i in range(3)]
    asked = [client.send("preload", image=path) for client, path in zip(clients, paths)]
    assert [client.result(request) for client, request in zip(clients, asked)] == [{}] * 3


def test_what_cannot_fit_is_refused_for_that_reason(start_capped, png, tmp_path):
    daemon = start_capped(56)
    (tmp_path / "stage.json").write_text(json.dumps({"children": [{}] * 300_000}))
    (tmp_path / "map.tmx").write_text("<map>" + '<layer a="" b="" c=""/>' * 150_000 + "</map>")
    (tmp_path / "atlas.json").write_text(json.dumps({
        "meta": {"image": Path(png(solid(8, 8, (9, 9, 9)))).name},
        "frames": {f"f{i}": {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}, "trimmed": True,
                             "spriteSourceSize": {"x": 1, "y": 1, "w": 8, "h": 8},
                             "sourceSize": {"w": 1000, "h": 1000}} for i in range(30)}}))
    for message in (
        daemon.refused("show", image=write_photo(tmp_path / "a.jpg", progressive=True)),
        daemon.refused("show", file=tmp_path / "stage.json"),
        daemon.refused("add", path="s/map", type="tilemap", map=tmp_path / "map.tmx"),
        daemon.refused("add", path="s/atlas", type="sprite", atlas=tmp_path / "atlas.json"),
        daemon.exchange(json.dumps([{}] * 300_000))["error"]["message"],
    ):
        assert "MB of memory; remove what is not in use, or raise its RLIMIT_DATA" in message
    daemon.call("add", path="s/small", **sprite(png(solid(8, 8, (255, 0, 0))), 20, 0))
    assert tuple(daemon.screenshot()[4, 24]) == (255, 0, 0)


def test_removing_nodes_makes_room_for_others(start_capped):
    daemon = start_capped(56)
    children = [{"name": f"n{i}", "type": "group"} for i in range(1500)]

    def fill(index):
        return daemon.reply(daemon.send("add", path=f"g{index}", type="stage", children=children))

    count = next(index for index in range(99) if "error" in fill(index))
    for index in range(count - 1):
        daemon.call("remove", path=f"g{index}")
    assert all("result" in fill(index) for index in range(count // 2))


def test_a_frame_takes_only_the_memory_that_there_is(start_capped):
    daemon = start_capped(56)
    daemon.call("add", path="s/sparks", type="group", children=[
        {"name": f"p{i}", "type": "particles", "limit": 10000, "burst": 10000, "size": 1, "x": 50,
         "y": 50, "emitting": False} for i in range(100)])
    daemon.sync()
    assert "more than one frame may hold" in daemon.log()
