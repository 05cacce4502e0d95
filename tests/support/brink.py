"""Takes a daemon to each of its limits, for the tests and for `make growth`."""

import collections
import json
import struct
import zlib

import numpy as np

import tiled
from harness import write_png

MIB = 1 << 20

# `row` starts the limit's row in docs/limits.md, and `says` is in the refusal. Both have `figure`.
# `approach` has input at the limit accepted, where that is cheap, and returns a line just past it.
Limit = collections.namedtuple("Limit", "row figure says approach")
LIMITS = {}


def limit(row, figure, says):
    def register(approach):
        LIMITS[approach.__name__] = Limit(row, figure, says, approach)
        return approach

    return register


def line(method, **params):
    return json.dumps({"id": 0, "method": method, "params": params}, separators=(",", ":"))


def call(method, **params):
    return {"method": method, "params": params}


def many(count, **node):
    return [{"name": f"n{i}", **node} for i in range(count)]


def add_node(**node):
    return line("add", path="s/more", **node)


def clear(daemon):
    """Leaves an empty stage called s."""
    daemon.call("add", path="s", type="stage")


def sparse_file(path, size):
    with open(path, "wb") as file:
        file.write(b"{")
        file.truncate(size)
    return str(path)


@limit("A line", 4, "a line may be at most")
def line_length(daemon, folder):
    assert "result" in daemon.exchange(line("stats").ljust(4 * MIB))
    return line("stats").ljust(4 * MIB + 1)


@limit("Items in a line", 5000000, "JSON may have at most")
def json_items(daemon, folder):
    assert "JSON may" not in daemon.refused("get", path='"{[' * (MIB // 2))
    return line("batch", requests=[{}] * (5000000 // 7 + 1))


@limit("Items in a line", 5000000, "JSON may have at most")
def json_items_in_a_file(daemon, folder):
    (folder / "hollow.json").write_text("[" + "{}," * 5000000 + "{}]")
    return line("load", file=str(folder / "hollow.json"))


@limit("A JSON file", 16, "a JSON file may be at most")
def stage_file(daemon, folder):
    return line("load", file=sparse_file(folder / "long.json", 16 * MIB + 1))


@limit("Changes in a request", 1500000, "a request may make at most")
def changes(daemon, folder):
    daemon.call("add", path="s", type="stage", children=many(1000, type="group"))
    daemon.call("batch", requests=[call("set_many", parent="s")] * 1500)
    return line("batch", requests=[call("set_many", parent="s")] * 1501)


@limit("Changes in a request", 1500000, "a request may make at most")
def bursts(daemon, folder):
    daemon.call("add", path="s/p", type="particles", limit=1)
    return line("batch", requests=[call("set", path="s/p", burst=10000)] * 1200)


@limit("Nesting", 64, "nest at most")
def nesting(daemon, folder):
    for depth in range(1, 65):
        daemon.call("add", path="s" + "/g" * depth, type="group")
    return line("add", path="s" + "/g" * 65, type="group")


@limit("A name", 255, "a name has at most")
def name(daemon, folder):
    daemon.call("add", path="s/" + "n" * 255, type="group")
    return line("add", path="s/" + "n" * 256, type="group")


@limit("Nodes", 200000, "nodes and effects")
def nodes(daemon, folder):
    for group in range(10):
        daemon.call("add", path=f"s/g{group}", type="group", children=many(19999, type="group"))
    daemon.call("remove", path="s/g0/n0")
    daemon.refused("add", path="s/g0/n0", type="group", effects=[{"type": "blur"}])
    daemon.call("add", path="s/g0/n0", type="group")
    daemon.call("add", path="s/g0/n0", type="rect")
    return add_node(type="group")


@limit("Stages", 4096, "stages")
def stages(daemon, folder):
    names = [f"stage{i}" for i in range(4095)]
    daemon.call("batch", requests=[call("add", path=name, type="stage") for name in names])
    clear(daemon)
    return line("add", path="more", type="stage")


@limit("Cameras", 16, "cameras")
def cameras(daemon, folder):
    daemon.call("set", path="s", cameras=many(16, type="camera2d"))
    return add_node(type="camera2d")


@limit("Effects in a chain", 32, "a chain has at most")
def chain(daemon, folder):
    daemon.call("set", path="s", effects=[{"type": "blur"}] * 32)
    return line("add", path="s/effects/32", type="blur")


@limit("Animations", 250000, "animations")
def animations(daemon, folder):
    to = dict.fromkeys(["x", "y", "z", "rotation", "tilt_x", "tilt_y", "layer", "alpha", "width",
                        "height"], 1)
    daemon.call("add", path="s/r", type="rect")
    for _ in range(5):
        daemon.call("batch", requests=[call("animate", path="s/r", to=to, ms=1, delay=1)] * 5000)
    return line("animate", path="s/r", to={"x": 1}, ms=1, delay=1)


@limit("Variables", 1024, "variables")
def variables(daemon, folder):
    daemon.call("vars", **{f"v{i}": 1 for i in range(1024)})
    return line("vars", more=1)


@limit("Items in a playlist", 10000, "a playlist may have at most")
def playlist(daemon, folder):
    return line("playlist", items=[{"stage": "s"}] * 10001)


@limit("A text", 4096, '"text" has')
def text(daemon, folder):
    daemon.call("add", path="s/t", type="text", text="x" * 4096)
    return add_node(type="text", text="x" * 4097)


@limit("A font file", 32, "a font may be at most")
def font_file(daemon, folder):
    return add_node(type="text", font=sparse_file(folder / "long.ttf", 32 * MIB + 1))


@limit("A font file", 32, "unpacks to more than")
def packed_font(daemon, folder):
    packer = zlib.compressobj(1, wbits=31)
    (folder / "font.pcf.gz").write_bytes(packer.compress(bytes(32 * MIB + 1)) + packer.flush())
    return add_node(type="text", font=str(folder / "font.pcf.gz"))


@limit("Any picture", 128, "million pixels")
def picture_pixels(daemon, folder):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(
            ">I", zlib.crc32(kind + data))

    (folder / "huge.png").write_bytes(
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 16000, 8001, 1, 0, 0, 0, 0))
        + chunk(b"IDAT", zlib.compress(bytes(2001 * 8001), 1)) + chunk(b"IEND", b""))
    return add_node(type="sprite", image=str(folder / "huge.png"))


def write_gif(path, frames):
    screen = b"GIF89a\1\0\1\0\x80\0\0" + b"\0\0\0\xff\xff\xff"
    path.write_bytes(screen + b",\0\0\0\0\1\0\1\0\0\2\2\x44\1\0" * frames + b";")
    return str(path)


@limit("A GIF", 10000, "the GIF is too long")
def gif_frames(daemon, folder):
    daemon.call("add", path="s/g", type="sprite", image=write_gif(folder / "at.gif", 10000))
    return add_node(type="sprite", image=write_gif(folder / "past.gif", 10001))


def write_map(path, columns, rows, cells):
    layer = {**tiled.layer([[1]], compression="zlib"), "width": columns, "height": rows,
             "data": tiled.packed(cells, "zlib")}
    return tiled.save(path, tiled.level(layer))


@limit("Cells", 16777216, "cells")
def map_cells(daemon, folder):
    return add_node(type="tilemap", map=write_map(folder / "wide.tmj", 4097, 4096, [1]))


def with_many_clips(daemon, folder):
    clips = [{"name": f"c{i}", "frames": [0] * 1024} for i in range(256)]
    daemon.call("add", path="s/heavy", type="sprite", grid=1, clips=clips,
                image=write_png(folder / "dot.png", np.zeros((1, 1, 3), np.uint8)))


@limit("Changes", 1500000, "changes")
def sets_of_many_clips(daemon, folder):
    with_many_clips(daemon, folder)
    return line("set_many", parent="s", names=["heavy"] * 400, x=[1] * 400)


@limit("Changes", 1500000, "changes")
def animations_of_many_clips(daemon, folder):
    with_many_clips(daemon, folder)
    return line("batch", requests=[call("animate", path="s/heavy", to={"x": 1}, ms=1)] * 400)


@limit("Blocks", 16384, "blocks of 32x32")
def map_blocks(daemon, folder):
    columns = 32 * 16384 + 1
    return add_node(type="tilemap",
                    map=write_map(folder / "long.tmj", columns, 1, np.ones(columns)))


@limit("A layer's packed data", None, "more than the 16 cells that its size calls for")
def map_data(daemon, folder):
    return add_node(type="tilemap", map=write_map(folder / "bomb.tmj", 4, 4, np.ones(MIB)))


@limit("An XML file", 32, "an XML file may be at most")
def xml_file(daemon, folder):
    with open(folder / "long.tmx", "wb") as file:
        file.write(b"<map>")
        file.truncate(32 * MIB + 1)
    return add_node(type="tilemap", map=str(folder / "long.tmx"))


@limit("A shader", 64, "KiB long")
def shader(daemon, folder):
    return line("add", path="s/effects/0", type="shader", code=" " * (64 * 1024 + 1))


def leave(daemon, name):
    """Undoes what `clear` does not."""
    if name == "stages":
        daemon.call("batch", requests=[call("remove", path=f"stage{i}") for i in range(4095)])
    if name == "variables":
        daemon.call("vars", **dict.fromkeys(daemon.call("vars")))


def floods(folder):
    """Small legal stages that multiply into more than a frame may hold, by what they run out of."""
    level = write_map(folder / "full.tmj", 400, 400, np.ones(400 * 400))
    sheet = write_png(folder / "sheet128.png", np.zeros((128, 128, 3), np.uint8))
    cameras = many(16, type="camera2d")
    for camera in cameras:
        camera["name"] += "-camera"
    return {
        "quads": {"children": many(2, **tiled.tilemap(level, scale=0.01))},
        "passes": {"children": many(129, type="rect", width=1, height=1,
                                    effects=[{"type": "blur", "radius": 1}] * 16),
                   "cameras": cameras},
        "pixels": {"children": many(3400, type="rect", width=320, height=240)},
        "steps": {"children": many(62, type="text", text="x" * 4096, font="pixel"),
                  "cameras": cameras},
        "frames": {"children": many(250, type="sprite", image=sheet, grid=1, animation="all"),
                   "cameras": cameras},
    }
