"""Takes a daemon to each of its limits, for the tests and for `make growth`."""

import base64
import collections
import functools
import json
import os
import struct
import zlib

import numpy as np

import tiled
from c_constants import constant
from harness import write_png

KIB, MIB, MILLION = 1 << 10, 1 << 20, 10 ** 6

# The refusal has the words `says` and the number `figure`. `approach` has input at the limit
# accepted, where that is cheap, and returns a line just past it.
Limit = collections.namedtuple("Limit", "figure says approach")
LIMITS = {}


def limit(key, says, unit=1):
    """`key` names the limit's constant in the C source, from which the manual also takes it."""
    def register(approach):
        most = key and constant(key)
        LIMITS[approach.__name__] = Limit(most and most // unit, says,
                                          functools.partial(approach, most=most))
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


@limit("IPC_MAX_LINE", "a line may be at most", unit=MIB)
def line_length(daemon, folder, most):
    assert "result" in daemon.exchange(line("stats").ljust(most))
    return line("stats").ljust(most + 1)


@limit("MAX_JSON_ITEMS", "JSON may have at most")
def json_items(daemon, folder, most):
    assert "JSON may" not in daemon.refused("get", path='"{[' * (MIB // 2))
    return line("batch", requests=[{}] * (most // 7 + 1))


@limit("MAX_JSON_ITEMS", "JSON may have at most")
def json_items_in_a_file(daemon, folder, most):
    (folder / "hollow.json").write_text("[" + "{}," * most + "{}]")
    return line("load", file=str(folder / "hollow.json"))


@limit("MAX_DOCUMENT_SIZE@asset", "a JSON file may be at most", unit=MIB)
def stage_file(daemon, folder, most):
    return line("load", file=sparse_file(folder / "long.json", most + 1))


@limit("MAX_CHANGES", "a request may make at most")
def changes(daemon, folder, most):
    daemon.call("add", path="s", type="stage", children=many(1000, type="group"))
    daemon.call("batch", requests=[call("set_many", parent="s")] * (most // 1000))
    return line("batch", requests=[call("set_many", parent="s")] * (most // 1000 + 1))


@limit("MAX_CHANGES", "a request may make at most")
def bursts(daemon, folder, most):
    daemon.call("add", path="s/p", type="particles", limit=1)
    count = most * constant("BIRTHS_IN_CHANGE") // 10000
    return line("batch", requests=[call("set", path="s/p", burst=10000)] * count)


@limit("MAX_NESTING", "nest at most")
def nesting(daemon, folder, most):
    for depth in range(1, most + 1):
        daemon.call("add", path="s" + "/g" * depth, type="group")
    return line("add", path="s" + "/g" * (most + 1), type="group")


@limit("MAX_NAME_LENGTH", "a name has at most")
def name(daemon, folder, most):
    daemon.call("add", path="s/" + "n" * most, type="group")
    return line("add", path="s/" + "n" * (most + 1), type="group")


@limit("MAX_NODES", "nodes and effects")
def nodes(daemon, folder, most):
    for group in range(10):
        daemon.call("add", path=f"s/g{group}", type="group",
                    children=many(most // 10 - 1, type="group"))
    daemon.call("remove", path="s/g0/n0")
    daemon.refused("add", path="s/g0/n0", type="group", effects=[{"type": "blur"}])
    daemon.call("add", path="s/g0/n0", type="group")
    daemon.call("add", path="s/g0/n0", type="rect")
    return add_node(type="group")


@limit("MAX_STAGES", "stages")
def stages(daemon, folder, most):
    names = [f"stage{i}" for i in range(most - 1)]
    daemon.call("batch", requests=[call("add", path=name, type="stage") for name in names])
    clear(daemon)
    return line("add", path="more", type="stage")


@limit("MAX_CAMERAS", "cameras")
def cameras(daemon, folder, most):
    daemon.call("set", path="s", cameras=many(most, type="camera2d"))
    return add_node(type="camera2d")


@limit("MAX_CHAIN_LENGTH", "a chain has at most")
def chain(daemon, folder, most):
    daemon.call("set", path="s", effects=[{"type": "blur"}] * most)
    return line("add", path=f"s/effects/{most}", type="blur")


@limit("MAX_STRANDS", "animations")
def animations(daemon, folder, most):
    to = dict.fromkeys(["x", "y", "z", "rotation", "tilt_x", "tilt_y", "layer", "alpha", "width",
                        "height"], 1)
    daemon.call("add", path="s/r", type="rect")
    for _ in range(most // (5000 * len(to))):
        daemon.call("batch", requests=[call("animate", path="s/r", to=to, ms=1, delay=1)] * 5000)
    return line("animate", path="s/r", to={"x": 1}, ms=1, delay=1)


@limit("MAX_VARIABLES", "variables")
def variables(daemon, folder, most):
    daemon.call("vars", **{f"v{i}": 1 for i in range(most)})
    return line("vars", more=1)


@limit("MAX_ITEMS", "a playlist may have at most")
def playlist(daemon, folder, most):
    return line("playlist", items=[{"stage": "s"}] * (most + 1))


@limit("MAX_TEXT_LENGTH", '"text" has')
def text(daemon, folder, most):
    daemon.call("add", path="s/t", type="text", text="x" * most)
    return add_node(type="text", text="x" * (most + 1))


@limit("MAX_FONT_SIZE", "a font may be at most", unit=MIB)
def font_file(daemon, folder, most):
    return add_node(type="text", font=sparse_file(folder / "long.ttf", most + 1))


@limit("MAX_FONT_SIZE", "unpacks to more than", unit=MIB)
def packed_font(daemon, folder, most):
    packer = zlib.compressobj(1, wbits=31)
    (folder / "font.pcf.gz").write_bytes(packer.compress(bytes(most + 1)) + packer.flush())
    return add_node(type="text", font=str(folder / "font.pcf.gz"))


def write_blank_png(path, width, height, frames=None):
    """With `frames`, it claims to be an animation."""
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0)),
              *[(b"acTL", struct.pack(">II", frames or 0, 0))] * bool(frames),
              (b"IDAT", zlib.compress(bytes((width // 8 + 1) * height), 1)), (b"IEND", b"")]
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks))
    return str(path)


@limit("MAX_PIXELS", "million pixels", unit=MILLION)
def picture_pixels(daemon, folder, most):
    return add_node(type="sprite",
                    image=write_blank_png(folder / "huge.png", 16000, most // 16000 + 1))


@limit("MAX_ANIMATION_FRAMES", "an animation has up to")
def png_frames(daemon, folder, most):
    return add_node(type="sprite", image=write_blank_png(folder / "long.png", 8, 8, most + 1))


@limit("MAX_APNG_SIZE", "an animated PNG may be at most", unit=MIB)
def animated_png_file(daemon, folder, most):
    path = write_blank_png(folder / "heavy.png", 8, 8, 2)
    os.truncate(path, most + 1)
    return add_node(type="sprite", image=path)


def write_gif(path, frames):
    screen = b"GIF89a\1\0\1\0\x80\0\0" + b"\0\0\0\xff\xff\xff"
    path.write_bytes(screen + b",\0\0\0\0\1\0\1\0\0\2\2\x44\1\0" * frames + b";")
    return str(path)


@limit("MAX_ANIMATION_FRAMES", "the GIF is too long")
def gif_frames(daemon, folder, most):
    daemon.call("add", path="s/g", type="sprite", image=write_gif(folder / "at.gif", most))
    return add_node(type="sprite", image=write_gif(folder / "past.gif", most + 1))


def write_map(path, columns, rows, cells):
    layer = {**tiled.layer([[1]], compression="zlib"), "width": columns, "height": rows,
             "data": tiled.packed(cells, "zlib")}
    return tiled.save(path, tiled.level(layer))


@limit("MAX_LAYER_CELLS", "cells")
def map_cells(daemon, folder, most):
    return add_node(type="tilemap", map=write_map(folder / "wide.tmj", most // 4096 + 1, 4096, [1]))


def with_many_clips(daemon, folder):
    clips = [{"name": f"c{i}", "frames": [0] * 1024} for i in range(256)]
    daemon.call("add", path="s/heavy", type="sprite", grid=1, clips=clips,
                image=write_png(folder / "dot.png", np.zeros((1, 1, 3), np.uint8)))


@limit("MAX_CHANGES", "changes")
def sets_of_many_clips(daemon, folder, most):
    with_many_clips(daemon, folder)
    return line("set_many", parent="s", names=["heavy"] * 400, x=[1] * 400)


@limit("MAX_CHANGES", "changes")
def animations_of_many_clips(daemon, folder, most):
    with_many_clips(daemon, folder)
    return line("batch", requests=[call("animate", path="s/heavy", to={"x": 1}, ms=1)] * 400)


@limit("MAX_MAP_CHUNKS", "blocks of 32x32")
def map_blocks(daemon, folder, most):
    columns = 32 * most + 1
    return add_node(type="tilemap",
                    map=write_map(folder / "long.tmj", columns, 1, np.ones(columns)))


@limit(None, "more than the 16 cells that its size calls for")
def map_data(daemon, folder, most):
    return add_node(type="tilemap", map=write_map(folder / "bomb.tmj", 4, 4, np.ones(MIB)))


@limit("MAX_XML_SIZE", "an XML file may be at most", unit=MIB)
def xml_file(daemon, folder, most):
    with open(folder / "long.tmx", "wb") as file:
        file.write(b"<map>")
        file.truncate(most + 1)
    return add_node(type="tilemap", map=str(folder / "long.tmx"))


@limit("MAX_CODE_SIZE", "KiB long", unit=KIB)
def shader(daemon, folder, most):
    return line("add", path="s/effects/0", type="shader", code=" " * (most + 1))


@limit("MAX_SHADER_TEXTURES", "samplers")
def samplers(daemon, folder, most):
    code = "".join(f"uniform sampler2D t{i};" for i in range(most + 1))
    return line("add", path="s/effects/0", type="shader",
                code=code + "vec4 effect(vec2 uv) { return source(uv); }")


@limit("MAX_OVERLAYS", "overlays are on already")
def overlays(daemon, folder, most):
    for number in range(most):
        daemon.call("overlay", text=".", name=f"o{number}")
    return line("overlay", text=".", name="more")


@limit("MAX_QUEUED_PUSH_BYTES", "pushes may wait", unit=MIB)
def queue_bytes(daemon, folder, most):
    push = {"stage": "s", "queue": True, "vars": {f"v{i}": "x" * 4096 for i in range(240)}}
    daemon.call("push", stage="s")
    for _ in range(most // len(json.dumps(push))):
        daemon.call("push", **push)
    return line("push", **push)


@limit("MAX_MASK_CHAIN", "masks of masks")
def masks(daemon, folder, most):
    daemon.call("add", path="s/n0", type="group")
    for number in range(most):
        daemon.call("add", path=f"s/n{number + 1}", type="group", mask=f"n{number}")
    return add_node(type="group", mask=f"n{most}")


def add_preset(folder, keys="", code=""):
    (folder / "pass.glsl").write_text(code + "#ifdef VERTEX\n#endif\n")
    (folder / "all.glslp").write_text(keys + "shaders = 1\nshader0 = pass.glsl\n")
    return line("add", path="s/effects/0", type="preset", file=str(folder / "all.glslp"))


@limit("MAX_PRESET_FILE_SIZE", "the file may be at most", unit=MIB)
def preset_file(daemon, folder, most):
    return add_preset(folder, " " * most)


@limit("MAX_PRESET_PASSES", "shaders must be")
def preset_passes(daemon, folder, most):
    return add_preset(folder, f"shaders = {most + 1}\n")


@limit("MAX_PRESET_KEYS", "keys")
def preset_keys(daemon, folder, most):
    return add_preset(folder, "".join(f"k{i} = 1\n" for i in range(most)))


@limit("MAX_PRESET_TEXTURES", "textures")
def preset_textures(daemon, folder, most):
    write_blank_png(folder / "blank.png", 1, 1)
    return add_preset(folder, f"textures = {'A;' * (most + 1)}\nA = blank.png\n")


@limit("MAX_PRESET_PARAMETERS", "parameters")
def preset_parameters(daemon, folder, most):
    return add_preset(folder, code="".join(f'#pragma parameter P{i} "" 0 0 1\n'
                                           for i in range(most + 1)))


def add_model(folder, text):
    (folder / "model").write_text(text)
    return add_node(type="mesh", model=str(folder / "model"))


def add_gltf(folder, **parts):
    return add_model(folder, json.dumps({"asset": {"version": "2.0"}, **parts}))


@limit("MAX_MODEL_FILE_SIZE", "a model may be at most", unit=MIB)
def model_file(daemon, folder, most):
    return add_node(type="mesh", model=sparse_file(folder / "long.gltf", most + 1))


@limit("MAX_MODEL_FILES", "may name at most")
def model_files(daemon, folder, most):
    return add_model(folder, "".join(f"mtllib {i}.mtl\n" for i in range(most + 1)))


@limit("MAX_OBJ_VECTORS", "vertices")
def obj_vertices(daemon, folder, most):
    return add_model(folder, "vn\n" * (most + 1))


@limit("MAX_MTL_ENTRIES", "materials")
def mtl_entries(daemon, folder, most):
    (folder / "all.mtl").write_text("newmtl a\n" * (most + 1))
    return add_model(folder, "mtllib all.mtl\n")


@limit("MAX_MODEL_MATERIALS", "materials")
def model_materials(daemon, folder, most):
    return add_gltf(folder, materials=[{"alphaMode": "MASK", "alphaCutoff": i / most}
                                       for i in range(most + 1)])


@limit("MAX_MODEL_TRIANGLES", "triangles")
def triangles(daemon, folder, most):
    count = most + 3
    uri = "data:;base64," + base64.b64encode(bytes(count)).decode()
    return add_gltf(
        folder, meshes=[{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
        accessors=[{"bufferView": 0, "componentType": 5121, "count": count, "type": "SCALAR"}],
        bufferViews=[{"buffer": 0, "byteLength": count}], buffers=[{"uri": uri}])


@limit("MAX_GLTF_DEPTH", "nested over")
def gltf_depth(daemon, folder, most):
    return add_gltf(folder, scenes=[{"nodes": [0]}], nodes=[{"children": [0]}])


@limit("MAX_GLTF_VISITS", "nodes and primitives")
def gltf_instances(daemon, folder, most):
    return add_gltf(folder, scenes=[{"nodes": [0] * 1000}],
                    nodes=[{"children": [1] * (most // 1000)}, {}])


def leave(daemon, name):
    """Undoes what `clear` does not."""
    if name == "stages":
        daemon.call("batch", requests=[call("remove", path=f"stage{i}")
                                       for i in range(constant("MAX_STAGES") - 1)])
    if name == "overlays":
        for number in range(constant("MAX_OVERLAYS")):
            daemon.call("overlay", name=f"o{number}", remove=True)
    if name == "queue_bytes":
        daemon.call("pop", all=True)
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
