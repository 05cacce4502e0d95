"""Models, the meshes that show them, and their lights."""

import base64
import json
import struct
import subprocess

import numpy as np
import pytest

from cameras import both_classes, camera3d, extent, focal_length, project
from harness import BUILD, assert_same_picture, daemon_environment
from nodes import BLUE, GREEN, RED, WHITE, group, html, rect, sprite

pytestmark = pytest.mark.reuses_daemon

FULL_LIGHT = {"type": "light3d", "kind": "ambient"}
SQUARE = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
CUBE = "".join(f"v {x} {y} {z}\n" for z in (1, -1) for x, y, _ in SQUARE) + """
f 1 2 3 4\nf 8 7 6 5\nf 2 6 7 3\nf 5 1 4 8\nf 4 3 7 8\nf 5 6 2 1\n"""
QUARTERS = np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8)


def mesh(model, x=160, y=120, **properties):
    return {"type": "mesh", "model": model, "x": x, "y": y, "scale": 40, **properties}


@pytest.fixture
def cube(file):
    return file(CUBE.encode())


def gltf(positions=SQUARE, mode=6, material=None, more=None, **attributes):
    """Returns the JSON of one primitive, with no URI for its buffer, and the buffer."""
    arrays = {"POSITION": positions, **attributes}
    data, accessors = b"", []
    for rows in map(np.float32, arrays.values()):
        accessors.append({"bufferView": 0, "byteOffset": len(data), "componentType": 5126,
                          "count": len(rows), "type": f"VEC{rows.shape[1]}"})
        data += rows.tobytes()
    primitive = {"attributes": {name: i for i, name in enumerate(arrays)}, "mode": mode,
                 "material": 0}
    return {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [primitive]}], "materials": [material or {}],
            "accessors": accessors, "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "buffers": [{"byteLength": len(data)}], **(more or {})}, data


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def glb(root, data):
    text = json.dumps(root).encode()
    body = struct.pack("<I4s", len(text), b"JSON") + text
    body += struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def textured(uri, reach=1, sampler=None, **material):
    material["pbrMetallicRoughness"] = {"baseColorTexture": {"index": 0}}
    return gltf(material=material, TEXCOORD_0=np.multiply([(0, 1), (1, 1), (1, 0), (0, 0)], reach),
                more={"textures": [{"source": 0, "sampler": 0}], "images": [{"uri": uri}],
                      "samplers": [sampler or {}]})


def colors_at(daemon, *points):
    picture = daemon.screenshot()
    return [tuple(picture[y, x]) for x, y in points]


def quarters(daemon):
    return colors_at(daemon, (140, 100), (180, 100), (140, 140), (180, 140))


@both_classes
@pytest.mark.parametrize("form", ["obj", "gltf", "embedded", "glb"])
def test_a_model_is_upright_and_in_its_colours(daemon, tmp_path, png, file, form, camera_class):
    picture = png(QUARTERS, "my art.png")
    root, data = textured("my%20art.png")
    if form == "obj":
        (tmp_path / "my things.mtl").write_text("newmtl a b\nmap_Kd -s 1 1 1 .\\my art.png\n")
        text = ("\ufeffmtllib my things.mtl\nusemtl a b\n"
                + "".join(f"v {x} {y} 0\nvt {x > 0:d} {y > 0:d}\n" for x, y, _ in SQUARE)
                + "f -4/1 -3/2 \\\n -2/3 -1/4 # all\n").replace("\n", "\r\n")
    elif form == "gltf":
        root["buffers"][0]["uri"] = file(data).name
    elif form == "embedded":
        root["buffers"][0]["uri"] = data_uri(data)
        root["images"][0]["uri"] = data_uri(open(picture, "rb").read())
    content = (glb(root, data) if form == "glb" else text.encode() if form == "obj"
               else json.dumps(root).encode())
    daemon.show_stage(mesh(file(content)), camera_class=camera_class)
    assert quarters(daemon) == [RED, GREEN, BLUE, WHITE]
    assert extent(daemon.screenshot()) == (120, 80, 80, 80)


def test_the_corpus_shows_in_its_colours(daemon, corpus):
    models = [path for path in sorted((corpus / "models").rglob("*"))
              if path.suffix in (".obj", ".gltf", ".glb")]
    assert len(models) >= 10
    for model in models:
        daemon.show_stage(mesh(model, scale=1, size=110, anchor=0.5, tilt_x=-25, tilt_y=30),
                          camera_class="3d")
        picture = daemon.screenshot().astype(int)
        assert picture.any(axis=2).sum() > 2000, model
        is_grey = "Triangle" in model.name or model.name == "Cube.gltf"
        assert is_grey or (np.ptp(picture, axis=2) > 100).sum() > 100, model


@pytest.mark.parametrize("far", [0, 9e6])
def test_vertices_land_where_project_says(daemon, file, far):
    corners = np.array([(-3, -1, 1), (2, -2, -2), (0.5, 3, 0)])
    model = file(glb(*gltf(corners / 2 - (1, 0, 0), more={"nodes": [
        {"children": [1], "scale": [2, 2, 2]}, {"mesh": 0, "translation": [1, 0, 0]}]})))
    eye = camera3d(x=far - 60, y=-50, z=-200, yaw=15, pitch=-12, roll=20)
    daemon.show_stage(group(mesh(model, 0, 0, scale=10), x=far, scale=2), cameras=[eye])
    a, b, c = (np.array(project(daemon, far + 20 * x, -20 * y, -20 * z)) for x, y, z in corners)
    points = np.dstack(np.meshgrid(np.arange(320), np.arange(240))) + 0.5
    inside = np.min([np.cross(points - p, q - p) / np.linalg.norm(q - p)
                     for p, q in ((a, b), (b, c), (c, a))], axis=0)
    drawn = daemon.screenshot().any(axis=2)
    assert drawn.sum() > 2000 and drawn[inside > 0.1].all() and not drawn[inside < -0.1].any()


def test_a_skin_goes_where_its_joints_put_it(daemon, file):
    bind = np.diag([2, 1, 1, 1])
    root, data = gltf(_BIND=bind, more={
        "scenes": [{"nodes": [0, 1]}], "skins": [{"joints": [2], "inverseBindMatrices": 1}],
        "nodes": [{"mesh": 0, "skin": 0, "scale": [9, 9, 9]},
                  {"children": [2], "scale": [1, 3, 1]}, {"translation": [0, 1, 0]}]})
    root["accessors"][1].update(type="MAT4", count=1)
    daemon.show_stage(mesh(file(glb(root, data))))
    assert daemon.call("get", path="s/n0")["bounds"] == [-2, -6, 0, 4, 6, 0]


def test_size_anchor_and_bounds(daemon, file):
    daemon.show_stage(mesh(file(b"v 0 0 0\nv 4 0 0\nv 4 2 0\nv 0 2 0\nf 1 2 3 4"), scale=1,
                           size=100))
    assert extent(daemon.screenshot()) == (160, 70, 100, 50)
    daemon.call("set", path="s/n0", size=None, height=20, anchor=0.5)
    assert extent(daemon.screenshot()) == (140, 110, 40, 20)
    got = daemon.call("get", path="s/n0")
    assert got["bounds"] == [0, -2, 0, 4, 2, 0] and got["triangles"] == 2


def test_a_concave_face_keeps_its_notch(daemon, file):
    daemon.show_stage(mesh(file(b"v -1 -1 0\nv 0 0.5 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3 4")))
    assert colors_at(daemon, (160, 90), (160, 130)) == [WHITE, (0, 0, 0)]


def test_gltf_colours_are_linear_and_strips_alternate(daemon, file):
    model = gltf([SQUARE[i] for i in (0, 1, 3, 2)], 5, COLOR_0=[(1, 0.5, 0.5)] * 4,
                 material={"pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 0, 1]}})
    daemon.show_stage(mesh(file(glb(*model))))
    assert quarters(daemon) == [(188, 188, 0)] * 4
    daemon.call("set", path="s/n0", tilt_y=180)
    assert not daemon.screenshot().any()
    daemon.call("set", path="s/n0", double_sided=True)
    assert quarters(daemon) == [(188, 188, 0)] * 4


@pytest.mark.parametrize("wrap, row", [(10497, [RED, BLUE]), (33071, [BLUE, BLUE]),
                                       (33648, [BLUE, RED])])
def test_a_texture_of_any_size_wraps(daemon, png, file, wrap, row):
    png(np.uint8([[RED, GREEN, BLUE]]), "a.png")
    daemon.show_stage(mesh(file(glb(*textured("a.png", 2, {"wrapS": wrap})))))
    assert colors_at(daemon, (165, 120), (195, 120)) == row


@pytest.mark.parametrize("mode, faint", [("OPAQUE", RED), ("MASK", BLUE), ("BLEND", (51, 0, 204))])
def test_alpha_modes(daemon, png, file, mode, faint):
    png(np.uint8([[(*RED, 51), (*GREEN, 255)]]), "a.png")
    daemon.show_stage(mesh(file(glb(*textured("a.png", alphaMode=mode)))),
                      rect(0, 0, 320, 240, BLUE, z=9), camera_class="3d")
    assert quarters(daemon)[:2] == [faint, GREEN]


def test_more_vertices_than_16_bits_reach(daemon, file):
    cells = np.dstack([*np.mgrid[:120, :100], np.zeros((120, 100))]).reshape(-1, 1, 3)
    corners = cells + (np.array(SQUARE)[[0, 1, 2, 0, 2, 3]] + (1, 1, 0)) / 2
    daemon.show_stage(mesh(file(glb(*gltf(corners.reshape(-1, 3), 4))), 0, 100, scale=1))
    assert daemon.screenshot().all(axis=2).sum() == 120 * 100


@both_classes
@pytest.mark.parametrize("order", [1, -1])
def test_meshes_cut_into_each_other(daemon, file, camera_class, order):
    sheet = file(glb(*gltf()))
    pair = mesh(sheet, tilt_y=30, tint=html(RED)), mesh(sheet, tilt_y=-30, tint=html(GREEN))
    daemon.show_stage(*pair[::order], FULL_LIGHT, camera_class=camera_class)
    assert quarters(daemon) == [GREEN, RED, GREEN, RED]


@pytest.mark.parametrize("effects", [[], [{"type": "outline", "color": "#00f"}]])
@pytest.mark.parametrize("look", [{}, {"fog": False},
                                  {"effects": [{"type": "flash", "amount": 0}]}])
def test_billboards_have_depth_but_for_their_clear_pixels(daemon, png, file, effects, look):
    art = png(np.uint8([[(*RED, 255)], [(0, 0, 0, 0)]]))
    daemon.show_stage(sprite(art, 100, 60, scale=[120, 60], **look), FULL_LIGHT,
                      mesh(file(glb(*gltf())), tilt_y=40, effects=effects), camera_class="3d")
    assert quarters(daemon) == [RED, WHITE, WHITE, WHITE]
    assert (daemon.screenshot() == BLUE).all(axis=2).any() == bool(effects)
    daemon.call("set", path="s/n0", layer=1)
    assert quarters(daemon) == [RED, RED, WHITE, WHITE]


def test_a_floor_hides_what_has_sunk_into_it(daemon, cube):
    daemon.show_stage(mesh(cube, 0, 40, z=200, scale=20), FULL_LIGHT,
                      rect(0, 40, 900, 900, GREEN, tilt_x=90, anchor=0.5), cameras=[camera3d()])
    _, y, _, height = extent(daemon.screenshot(), WHITE)
    assert y + height == round(project(daemon, 0, 40, 180)[1])


def test_tint_alpha_fog_and_effects(daemon, cube):
    daemon.show_stage(mesh(cube, tint="#f00", alpha=0.4, double_sided=True), FULL_LIGHT,
                      camera_class="3d")
    assert quarters(daemon) == [(102, 0, 0)] * 4
    daemon.call("set", path="s/n0", alpha=1, tint="#fff")
    daemon.call("set", path="s/camera", fog_color="#00f", fog_far=(focal_length() - 40) / 0.4)
    assert quarters(daemon) == [(153, 153, 255)] * 4
    daemon.call("set", path="s/n0", effects=[{"type": "invert"}])
    assert quarters(daemon) == [(0, 0, 102)] * 4


def test_lights(daemon, cube):
    light = {"type": "light3d", "direction": [0, 4, 3], "color": "#f00"}
    daemon.show_stage(mesh(cube), light, {**FULL_LIGHT, "color": "#0f0", "intensity": 0.2})
    assert quarters(daemon) == [(153, 51, 0)] * 4
    daemon.call("set", path="s/n1", kind="point", x=160, y=120, z=-110)
    assert quarters(daemon) == [(198, 51, 0)] * 4
    daemon.call("set", path="s/n1", range=180)
    assert quarters(daemon) == [(99, 51, 0)] * 4
    daemon.call("set", path="s/n1", visible=False)
    assert quarters(daemon) == [(0, 51, 0)] * 4


def test_gouraud_blends_what_flat_keeps_apart(daemon, file):
    roof = "".join(f"v {x} {y} {0 if x else 0.4}\n" for y in (-1, 1) for x in (-1, 0, 1))
    daemon.show_stage(mesh(file(f"{roof}f 1 2 5 4\nf 2 3 6 5".encode())))
    assert len(set(daemon.screenshot()[120, 120:200, 0])) > 20
    daemon.call("set", path="s/n0", shading="flat")
    assert len(set(daemon.screenshot()[120, 120:200, 0])) == 2


def test_only_a_mesh_in_view_costs_a_depth_buffer(daemon, cube):
    def stats():
        return [daemon.call("stats")[key] for key in ("depth_bytes", "draw_calls", "culled")]

    daemon.show_stage(rect(0, 0, 320, 240), mesh(cube), camera_class="3d")
    assert stats() == [320 * 240 * 4, 2, 0]
    for away in {"x": 900}, {"x": 160, "z": -900}, {"z": 1e6}:
        daemon.call("set", path="s/n1", **away)
        daemon.call("set", path="s/n0", z=len(str(away)))
        assert stats() == [0, 1, 1]


def test_it_is_cut_at_near(daemon, file):
    daemon.show_stage(mesh(file(glb(*gltf())), 0, 10, scale=500, tilt_x=90),
                      cameras=[camera3d(near=50)])
    assert extent(daemon.screenshot())[1::2] == (124, 38)


def test_a_partial_redraw_equals_a_whole_one(daemon, cube):
    def nodes(x):
        return (mesh(cube, x, 60, scale=15, tilt_y=30), rect(40, 50, 60, 9),
                mesh(cube, 80, 66, scale=15, tilt_x=20, alpha=0.7), mesh(cube, 250, 170))

    daemon.show_stage(*nodes(50), camera_class="3d")
    for x in 55, 60, 65, 70:
        daemon.call("set", path="s/n0", x=x)
        moved = daemon.screenshot()
    assert daemon.call("stats")["shaded"] < 320 * 240 / 3
    daemon.show_stage(background="#fff")
    daemon.screenshot()
    daemon.show_stage(*nodes(70), camera_class="3d")
    assert_same_picture(daemon.screenshot(), moved)


def test_split_screens_and_groups_with_effects(daemon, cube):
    eyes = [camera3d(f"c{i}", z=-60, x=-30 * i, viewport=[0, 120 * i, 100, 120]) for i in (0, 1)]
    daemon.show_stage(mesh(cube, 0, 0), cameras=eyes)
    assert extent(daemon.screenshot()) == (0, 0, 100, 240)
    daemon.show_stage(group(mesh(cube, 0, 0, tint="#0ff"), x=160, y=120,
                            effects=[{"type": "invert"}]))
    assert extent(daemon.screenshot(), RED) == (120, 80, 80, 80)


@both_classes
def test_taps_meet_triangles(daemon, file, camera_class):
    daemon.show_stage(rect(0, 0, 320, 240, z=1), mesh(file(glb(*gltf(SQUARE[:3])))),
                      camera_class=camera_class)
    daemon.call("subscribe", events=["tap"])
    for point in [180, 140], [140, 100]:
        daemon.call("inject", touch=point)
    assert [event["params"]["path"] for event in daemon.take_events()] == ["s/n1", "s/n0"]


def test_saving_a_material_reloads_it(start_daemon, tmp_path):
    (tmp_path / "a.mtl").write_text("newmtl a\nKd 1 0 0")
    (tmp_path / "a.obj").write_text("mtllib a.mtl\nusemtl a\n" + CUBE)
    (tmp_path / "s.json").write_text(json.dumps({"children": [{"name": "a", **mesh("a.obj")}]}))
    daemon = start_daemon("--format", "rgb565", "--rotate", "180")
    daemon.call("subscribe", events=["stage_reloaded"])
    daemon.call("show", file=tmp_path / "s.json")
    assert quarters(daemon) == [RED] * 4
    (tmp_path / "new").write_text("newmtl a\nKd 0 1 0")
    (tmp_path / "new").rename(tmp_path / "a.mtl")
    daemon.next_event()
    assert quarters(daemon) == [GREEN] * 4


@pytest.mark.parametrize("named, saved", [
    ("Art\\Old Wood.PNG", "art/old wood.png"), ("Art/Wood.PNG", "Art/Wood.png"),
    ("oakwood.png", "OakWood.PNG"), ("..\\maps\\wood.png", "wood.png"),
    ("C:\\My Art\\Wood.png", "wood.png")])
def test_a_texture_is_found_as_on_the_artists_machine(daemon, tmp_path, png, file, named, saved):
    (tmp_path / saved).parent.mkdir(exist_ok=True)
    png(np.uint8([[RED]]), saved)
    (tmp_path / "a.mtl").write_text(f"newmtl a\nmap_Kd {named}")
    daemon.show_stage(mesh(file(f"mtllib A.MTL\nusemtl a\n{CUBE}".encode())))
    assert quarters(daemon) == [RED] * 4


def test_a_model_does_without_missing_materials_and_textures(daemon, tmp_path, png, file):
    (tmp_path / "a.mtl").write_text("newmtl a\nKd 1 1 0\nmap_Kd lost.png")
    for content, color, name in [
            (f"mtllib gone.mtl\nusemtl a\n{CUBE}".encode(), WHITE, "gone.mtl"),
            (glb(*textured("absent.png")), WHITE, "absent.png"),
            (f"mtllib a.mtl\nusemtl a\n{CUBE}".encode(), (255, 255, 0), "lost.png")]:
        model = file(content)
        daemon.show_stage(mesh(model), mesh(model))
        assert quarters(daemon) == [color] * 4
        assert daemon.log().count(f"{name}: No such file") == 1
    png(np.uint8([[RED]]), "lost.png")
    daemon.show_stage(mesh(model))
    assert quarters(daemon) == [RED] * 4


def test_a_check_finds_what_a_model_lacks(tmp_path, png):
    def check():
        done = subprocess.run([BUILD / "scanstaged", "--check", tmp_path / "s.json"],
                              env=daemon_environment(), capture_output=True, text=True)
        return done.returncode, done.stderr

    (tmp_path / "a.obj").write_text("mtllib a.mtl\nusemtl a\n" + CUBE)
    (tmp_path / "s.json").write_text(json.dumps({"children": [{"name": "a", **mesh("a.obj")}]}))
    status, said = check()
    assert status == 1 and "a.mtl: No such file" in said
    (tmp_path / "a.mtl").write_text("newmtl a\nmap_Kd Wood.png")
    png(np.uint8([[RED]]), "wood.png")
    assert check() == (0, "")


@pytest.mark.parametrize("content, words", [
    (b"", "empty"),
    (b"solid cube", "no triangles"),
    (b"\x89PNG\0", "not a model"),
    (b"v 0 0 0\nf 1 2 3", ":2: a face names vertex 2"),
    (b"v 0 0 nan\nf 1 1 1", "not a number"),
    (b"v 0 0 0\nf" + b" 1" * 4097, "at most 4096 corners"),
    (glb(*gltf(more={"buffers": [{"uri": "gone.bin", "byteLength": 9}]})), "gone.bin: No such"),
    (glb(*gltf())[:-1], "truncated"),
    (glb(gltf()[0], b""), "shorter"),
    (glb(*gltf(NORMAL=SQUARE[:2])), "accessor 1"),
    (glb(*gltf(more={"nodes": [{"children": [0]}]})), "circle"),
    (glb(*gltf(more={"extensionsRequired": ["KHR_draco_mesh_compression"]})), "KHR_draco"),
    (glb(*textured(data_uri(b"no picture"))), "image 0"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_model_is_refused(daemon, file, cube, content, words):
    daemon.show_stage(mesh(cube))
    assert words in daemon.refused("set", path="s/n0", model=file(content))
    assert daemon.call("get", path="s/n0")["triangles"] == 12


@both_classes
@pytest.mark.parametrize("cut", [{"clip": [-20, -10, 40, 20]}, {"mask": "hole"},
                                 {"clip": [-20, -10, 40, 20], "rotation": 30}])
def test_clips_and_masks_cut_a_mesh_as_they_do_a_rect(daemon, file, camera_class, cut):
    sheet, pictures = file(glb(*gltf())), []
    for inside in rect(-40, -40, 80, 80, RED), mesh(sheet, 0, 0, tint=html(RED)):
        daemon.show_stage(group(inside, x=160, y=120, **cut), mesh(sheet, z=50),
                          rect(150, 100, 20, 40, name="hole", visible=False),
                          camera_class=camera_class)
        pictures.append(daemon.screenshot())
    assert 790 < (pictures[0] == RED).all(axis=2).sum() < 810
    assert_same_picture(*pictures)


def test_pushes_and_overlays(start_daemon, file):
    daemon = start_daemon("--mode", "640x480")
    model = file(glb(*gltf()))
    daemon.show_stage(mesh(model, tint=html(RED)), width=320, height=240, camera_class="3d")
    for name, x, color in ("p", 130, GREEN), ("o", 190, BLUE):
        daemon.call("add", path=name, type="stage", width=320, height=240, camera_class="3d",
                    background="#00000000", children=[{"name": "a", **mesh(
                        model, x, scale=10, tint=html(color), effects=[{"type": "flash",
                                                                        "amount": 0}])}])
    daemon.call("push", stage="p")
    daemon.call("overlay", stage="o")
    picture = daemon.screenshot()
    assert [extent(picture, color) for color in (RED, GREEN, BLUE)] == [
        (240, 160, 160, 160), (240, 220, 40, 40), (360, 220, 40, 40)]
