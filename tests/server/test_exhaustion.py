"""Out of descriptors or texture memory, the daemon refuses what it cannot do and goes on."""

import contextlib
import json
import resource
import time
from pathlib import Path

import numpy as np
import pytest

from harness import assert_same_picture, noise, preloading, solid, wait_until
from nodes import sprite
from process import thread_seconds
from raw_requests import ask_from_another_process
from tiled import layer, level, save, tileset

MIB = 1 << 20
PLENTY = 1 << 31
LIMIT, USED, REFUSALS, REFUSES_FRAMEBUFFERS, REFUSES_BUFFERS = range(5)
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
MAX_FILES, RESERVE = 256, 64


@contextlib.contextmanager
def descriptor_limit(daemon, count):
    usual = resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (count, usual[1]))
    try:
        yield
    finally:
        resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, usual)


def test_with_no_descriptor_left_requests_are_refused_and_clients_wait(daemon, png):
    picture = png(noise(8, 8))
    daemon.show_stage()
    # A sanitizer needs descriptors of its own the first time that it checks some memory.
    daemon.call("step", ms=16)
    with descriptor_limit(daemon, 3), open(picture, "rb") as file:
        assert "Too many open files" in daemon.refused("show", image=picture)
        assert "too many files open" in daemon.refused(
            "show", image="/a.png", files=["/a.png"], descriptors=[file.fileno()])
        late = daemon.connect()
        wait_until(lambda: "cannot accept" in daemon.log(), "the log line")
        daemon.call("step", ms=16)
        before = thread_seconds(daemon)
        time.sleep(0.3)
        assert thread_seconds(daemon) - before < 0.05, "it spins on the waiting client"
    late.call("show", image=picture)
    assert daemon.log().count("cannot accept") == 1


def test_clients_cannot_take_the_descriptors_that_the_card_needs(daemon, png):
    picture = png(noise(8, 8))
    daemon.sync()
    with descriptor_limit(daemon, MAX_FILES), open(picture, "rb") as file:
        room = MAX_FILES - RESERVE - daemon.open_descriptors()
        names = [f"/{i}.png" for i in range(room + 1)]
        assert "too many files open" in daemon.refused(
            "show", image=names[0], files=names, descriptors=[file.fileno()] * len(names))

        hoarder = daemon.connect()
        hoarder.write("{", [file.fileno()] * (room - 1))
        wait_until(lambda: daemon.open_descriptors() == MAX_FILES - RESERVE, "the descriptors")
        assert "too many files open" in daemon.connect().read()["error"]["message"]
        daemon.call("show", image=picture)

        assert "result" in ask_from_another_process(daemon)
        assert "too many files open" in hoarder.read()["error"]["message"]


@pytest.fixture(scope="module")
def limit_library(tmp_path_factory):
    return preloading("texture_limit.c", tmp_path_factory.mktemp("limit"))


@pytest.fixture
def memory(tmp_path_factory):
    words = np.memmap(tmp_path_factory.mktemp("memory") / "words", np.uint32, "w+", shape=5)
    words[LIMIT] = PLENTY
    return words


@pytest.fixture
def start_limited(start_daemon, limit_library, memory):
    def start(*flags):
        daemon = start_daemon(*flags, env={**limit_library, "TEXTURE_LIMIT": str(memory.filename)})
        daemon.sync()
        return daemon

    return start


def colors_at(daemon, *columns):
    return [tuple(color) for color in daemon.screenshot()[5, columns]]


def test_a_picture_or_canvas_that_cannot_fit_is_refused(start_limited, memory, png, tmp_path):
    daemon = start_limited()
    large = png(solid(1200, 1200, RED))
    daemon.show_stage(sprite(png(noise(40, 40)), 0, 0))
    daemon.call("add", path="wide", type="stage", width=2000, height=2000)
    (tmp_path / "wide.json").write_text(json.dumps({"width": 2000, "height": 2000}))
    before = daemon.screenshot()

    memory[LIMIT] = MIB
    assert f"{large}: out of texture memory for a picture of 1200x1200" in daemon.refused(
        "add", path="s/large", type="sprite", image=large)
    assert "a canvas of 2000x2000" in daemon.refused("show", stage="wide")
    assert "a canvas of 2000x2000" in daemon.refused("show", file=tmp_path / "wide.json")
    assert "a canvas of 2000x2000" in daemon.refused("push", stage="wide")
    assert "a canvas of 2000x2000" in daemon.refused("playlist", items=[{"stage": "wide"}])
    assert "a canvas of 2000x2000" in daemon.refused("set", path="s", width=2000, height=2000)
    assert "a canvas of 2000x2000" in daemon.refused("load", file=tmp_path / "wide.json", name="s")
    daemon.call("step", ms=16)
    assert_same_picture(daemon.screenshot(), before)
    memory[LIMIT] = 400_000
    assert "a picture of 320x240" in daemon.refused("show", image=png(noise(320, 240)))
    assert "left out" not in daemon.log()

    memory[LIMIT] = PLENTY
    daemon.call("add", path="s/large", type="sprite", image=large)
    assert colors_at(daemon, 100) == [RED]


def atlas_of(picture, **frame):
    path = Path(picture).with_suffix(".json")
    path.write_text(json.dumps({
        "frames": {"a": {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}, **frame}},
        "meta": {"image": Path(picture).name}}))
    return {"type": "sprite", "atlas": path}


def map_of(picture):
    return {"type": "tilemap", "map": save(Path(picture).with_suffix(".tmj"), level(
        layer([[1]]), tilesets=[tileset(firstgid=1, image=str(picture))]))}


@pytest.mark.parametrize("node_of", [atlas_of, map_of])
def test_the_picture_of_an_atlas_or_a_map_must_fit_too(start_limited, memory, png, node_of):
    daemon = start_limited()
    large = png(solid(1200, 1200, RED))
    daemon.show_stage()
    memory[LIMIT] = MIB
    assert f"{large}: out of texture memory" in daemon.refused("add", path="s/a", **node_of(large))
    memory[LIMIT] = PLENTY
    daemon.call("add", path="s/a", **node_of(large))
    assert colors_at(daemon, 5) == [RED]


def test_an_atlas_of_rotated_frames_needs_no_room_for_its_picture(start_limited, memory, png):
    daemon = start_limited()
    memory[LIMIT] = MIB
    daemon.show_stage(atlas_of(png(solid(1200, 1200, RED)), rotated=True))
    assert colors_at(daemon, 5) == [RED]


def test_a_frame_without_vertex_memory_is_drawn_again_unasked(start_limited, memory):
    daemon = start_limited()
    daemon.show_stage({"type": "rect", "width": 10, "height": 10, "color": "#f00"})
    daemon.sync()
    memory[REFUSES_BUFFERS] = 1
    daemon.call("set", path="s/n0", color="#0f0")
    wait_until(lambda: "left out" in daemon.log(), "the log line")
    memory[REFUSES_BUFFERS] = 0
    wait_until(lambda: "whole again" in daemon.log(), "a new frame")
    assert colors_at(daemon, 5) == [GREEN]


def test_unused_textures_make_room(start_limited, memory, png):
    daemon = start_limited()
    daemon.show_stage(*({**sprite(png(solid(800, 800, color)), 0, 0), "visible": False}
                        for color in (RED, GREEN, BLUE)))
    daemon.sync()
    memory[LIMIT] = memory[USED] + 3 * MIB
    for index, color in enumerate((RED, GREEN, BLUE)):
        daemon.call("batch", requests=[
            {"method": "set", "params": {"path": f"s/n{i}", "visible": i == index}}
            for i in range(3)])
        assert colors_at(daemon, 5) == [color]
    assert memory[REFUSALS] > 0 and "left out" not in daemon.log()


def degraded(daemon):
    return [(event["params"].get("image"), event["params"]["left_out"])
            for event in daemon.take_events()]


def test_what_has_no_memory_is_coarse_until_there_is_some(start_limited, memory, png):
    daemon = start_limited()
    stripes = solid(1500, 1500, GREEN)
    stripes[:, 1:20:2] = RED
    large = png(stripes)
    flat = [{"type": "shader", "code": "vec4 effect(vec2 uv) { return source(uv); }"}]
    daemon.show_stage(
        {"type": "rect", "width": 10, "height": 10, "color": "#f00"},
        {"type": "group", "effects": flat, "visible": False,
         "children": [{"name": "a", **sprite(large, 20, 0)}]},
        background="#00f")
    daemon.call("subscribe", events=["picture_degraded"])
    daemon.sync()

    # Neither the sprite nor the group's own picture has room at its full size.
    for spare in MIB, 200_000:
        memory[LIMIT] = memory[USED] + spare
        daemon.call("set", path="s/n1", visible=True, y=-spare % 7 - 7)
        for _ in range(3):
            daemon.call("step", ms=16)
        assert colors_at(daemon, 5, 100) == [RED, GREEN]
        assert degraded(daemon) == [(large, False), (None, False)]
        memory[LIMIT] = PLENTY
        wait_until(lambda: colors_at(daemon, 20, 21, 22) == [GREEN, RED, GREEN], "the detail")
        daemon.call("set", path="s/n1", visible=False)
        # Refused, once it has freed every texture in vain.
        memory[LIMIT] = 400_000
        daemon.refused("add", path="s/b", type="sprite", image=png(solid(1800, 1800, RED)))
        memory[LIMIT] = PLENTY
        daemon.call("set", path="s/n0", width=11)
        daemon.sync()
    assert daemon.log().count(f"{large} is drawn at a lower resolution") == 2
    assert daemon.log().count("whole again") == 2 and "left out" not in daemon.log()


def test_a_picture_that_is_left_out_is_named(start_limited, memory, png):
    daemon = start_limited()
    large = png(solid(400, 400, RED))
    daemon.show_stage({**sprite(large, 0, 0), "visible": False})
    daemon.call("subscribe", events=["picture_degraded"])
    memory[LIMIT] = 0
    daemon.refused("add", path="s/b", type="sprite", image=png(solid(1800, 1800, RED)))
    daemon.call("set", path="s/n0", visible=True)
    assert degraded(daemon) == [(large, True)]
    assert f"{large} is left out" in daemon.log()


@pytest.mark.parametrize("format, word, value", [("indexed8", LIMIT, 0),
                                                 ("rgb565", REFUSES_FRAMEBUFFERS, 1)])
def test_the_daemon_outlasts_having_no_canvas(start_limited, memory, format, word, value):
    daemon = start_limited("--format", format)
    daemon.show_stage(background="#f00")
    daemon.sync()
    usual, memory[word] = memory[word], value
    daemon.call("set", path="s", width=160, height=120, palette=["#000", "#f00"])
    daemon.call("debug", overlay=True)
    daemon.call("transition", type="crossfade", direction="in", ms=16)
    for _ in range(3):
        daemon.call("step", ms=16)
    assert colors_at(daemon, 300) == [(0, 0, 0)]
    assert daemon.log().count("left out") == 1
    memory[word] = usual
    wait_until(lambda: colors_at(daemon, 300) == [RED], "the whole picture")
