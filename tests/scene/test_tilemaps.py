"""Drawing tile maps, what that costs, and their methods."""

import time

import numpy as np
import pytest

from harness import assert_same_picture, noise, solid, write_png
from tiled import (DIAGONAL, FLIP_X, SHEET, drawn, flipped, layer, level, look, save, screen, tile,
                   tilemap, tileset)

pytestmark = pytest.mark.reuses_daemon

FLIPS = [bits << 29 for bits in range(8)]


@pytest.fixture(params=["xml", "json"])
def write(request, tmp_path):
    return lambda source, name="map": save(tmp_path / name, source, request.param)


@pytest.fixture
def write_json(tmp_path):
    return lambda source: save(tmp_path / "map", source)


def group(name, *layers, **more):
    return {"type": "group", "name": name, "layers": list(layers), **more}


def test_margin_spacing_offset_and_transparent_colour(daemon, write, tmp_path):
    sheet = noise(24, 24, seed=2)
    sheet[15, 14] = (255, 0, 255)
    write_png(tmp_path / "spaced.png", sheet)
    daemon.show_stage(tilemap(write(level(layer([[4]]), tilesets=[tileset(
        firstgid=1, image="spaced.png", margin=2, spacing=3, transparentcolor="#ff00ff",
        tileoffset={"x": 5, "y": 7})]))))
    sheet[15, 14] = 0
    assert_same_picture(look(daemon), screen((5, 7, sheet[13:21, 13:21])))


def test_large_tiles_of_a_collection_in_every_flip(daemon, write, tmp_path):
    tree = noise(12, 20, seed=3)
    write_png(tmp_path / "tree.png", tree)
    cells = np.zeros((32, 32), np.int64)
    cells[3, ::4] = [6 | flip for flip in FLIPS]
    cells[31, 0] = 6  # below the view, and reaching into it
    cells[10, 0] = 8
    daemon.show_stage(tilemap(write(level(layer(cells), tilesets=[{"firstgid": 1, "tiles": [
        {"id": 7, "image": "tree.png", "x": 1, "y": 2, "width": 4, "height": 8},
        {"id": 5, "image": "tree.png"}]}]))))
    trees = [flipped(tree, flip) for flip in FLIPS]
    assert_same_picture(look(daemon), screen(
        *[(32 * i, 32 - len(pixels), pixels) for i, pixels in enumerate(trees)],
        (0, 236, tree), (0, 80, tree[2:10, 1:5])))


def test_tiles_fitted_to_the_grid(daemon, write):
    for mode, x, across in [("stretch", 0, 4), ("preserve-aspect-fit", 8, 2)]:
        daemon.show_stage(tilemap(write(level(layer([[1]]), tilewidth=32, tileheight=16, tilesets=[
            tileset(firstgid=1, tilerendersize="grid", fillmode=mode)]))))
        assert_same_picture(look(daemon), screen((x, 0, tile(1).repeat(2, 0).repeat(across, 1))))


def test_render_order(daemon, write_json):
    big = [tileset(firstgid=1, tilewidth=16, tileheight=16)]
    cells = [[1, 2], [2, 1]]
    for order in ["right-down", "right-up", "left-down", "left-up"]:
        daemon.show_stage(tilemap(write_json(level(layer(cells), tilesets=big, renderorder=order))))
        assert_same_picture(look(daemon), screen(*[
            (8 * x, 8 * y - 8, np.hsplit(SHEET, 2)[cells[y][x] - 1])
            for y in ([1, 0] if "up" in order else [0, 1])
            for x in ([1, 0] if "left" in order else [0, 1])]))


def test_groups_pass_on_their_look_and_layers_picks(daemon, write):
    inner = layer([[2]], "inner", offsetx=3, opacity=0.5, parallaxx=0.5)
    daemon.show_stage(tilemap(write(level(
        layer([[0, 0, 0, 1]]),
        group("g", inner, offsetx=40, offsety=20, opacity=0.8, tintcolor="#ff00ff", parallaxx=0.5),
        group("off", layer([[0, 0, 3]], "secret"), visible=False),
        parallaxoriginx=160))))
    daemon.call("set", path="s/camera", x=8)
    ground, faint = (16, 0, tile(1)), (41, 20, tile(2) * (0.4, 0, 0.4))
    for layers, pieces in [(None, [ground, faint]), (["g"], [faint]), (["g/inner"], [faint]),
                           (["ground", "secret"], [ground, (8, 0, tile(3))]), ([], [])]:
        daemon.call("set", path="s/n0", layers=layers)
        assert daemon.call("get", path="s/n0")["layers"] == layers
        assert_same_picture(look(daemon), screen(*pieces), tolerance=1)
    assert 'did you mean "ground"' in daemon.refused("set", path="s/n0", layers=["gruond"])
    assert "a list of names" in daemon.refused("set", path="s/n0", layers=[1])


def test_parallax_starts_from_the_views_centre(daemon, write):
    path = write(level(layer([[1]], parallaxx=0.5, parallaxy=0, offsetx=100, offsety=50),
                       parallaxoriginx=120, parallaxoriginy=100))
    keep = {"type": "shader", "code": "vec4 effect(vec2 uv) { return source(uv); }"}
    boxed = {"type": "group", "effects": [keep], "children": [{"name": "m", **tilemap(path)}]}
    for node in tilemap(path), tilemap(path, effects=[keep]), boxed:
        daemon.show_stage(node)
        assert_same_picture(look(daemon), screen((120, 70, tile(1))))
        daemon.call("set", path="s/camera", x=20, y=30)
        assert_same_picture(look(daemon), screen((110, 70, tile(1))))
        daemon.call("set", path="s/n0", x=40, y=10)
        assert_same_picture(look(daemon), screen((130, 70, tile(1))))
        daemon.call("set", path="s/camera", x=80, y=0, zoom=2)  # its centre is on the origin
        assert_same_picture(look(daemon), screen((120, 20, tile(1).repeat(2, 0).repeat(2, 1))))


def test_image_layers(daemon, write):
    picture = {"type": "imagelayer", "image": "sheet.png"}
    daemon.show_stage(tilemap(write(level(
        {**picture, "offsetx": 50, "offsety": 60}, {**picture, "offsetx": 5, "repeatx": True}))))
    assert_same_picture(look(daemon), screen((50, 60, SHEET), (-27, 0, np.tile(SHEET, (1, 11, 1)))))


def test_infinite_maps_are_sparse(daemon, write):
    far = 1_000_000
    chunks = [{"x": x, "y": x, "width": 2, "height": 2, "data": [1, 2, 3, 4]}
              for x in (far, -1, -far)]
    daemon.show_stage(tilemap(write(level(
        {"type": "tilelayer", "name": "ground", "chunks": chunks}, infinite=True))))
    for place in (-far, -1, far):
        daemon.call("set", path="s/camera", x=8 * place, y=8 * place)
        assert_same_picture(look(daemon), screen((0, 0, drawn([[1, 2], [3, 4]]))))
    daemon.call("set_tile", path="s/n0", layer="ground", x=-500, y=far + 99, gid=5)
    daemon.call("set", path="s/camera", x=-4000, y=8 * (far + 99))
    assert_same_picture(look(daemon), screen((0, 0, tile(5))))


def animated_level():
    frames = [{"tileid": 1, "duration": 100}, {"tileid": 2, "duration": 50}]
    return level(layer([[1] + [4] * 59]),
                 tilesets=[tileset(firstgid=1, tiles=[{"id": 0, "animation": frames}])])


def test_animated_tiles(daemon, write):
    daemon.show_stage(tilemap(write(animated_level())))
    for ms, gid in [(0, 2), (99, 2), (1, 3), (49, 3), (1, 2)]:
        assert_same_picture(look(daemon, ms)[:8, :8], tile(gid))


def things(*objects):
    return {"type": "objectgroup", "name": "things", "objects": list(objects)}


def test_tile_objects_animate_fade_and_have_their_tiles_size(daemon, write):
    daemon.show_stage(tilemap(write({**animated_level(), "layers": [things(
        {"gid": 1, "x": 10, "y": 30}, {"gid": 4, "x": 40, "y": 30, "opacity": 0.5},
        {"gid": 99, "y": 30}, {"x": 70, "width": 8, "height": 8})]})))
    for ms, gid in [(0, 2), (100, 3), (50, 2)]:
        assert_same_picture(look(daemon, ms), screen((10, 22, tile(gid)), (40, 22, tile(4) / 2)),
                            tolerance=1)
    daemon.call("set", path="s/n0", layers=[])
    assert not look(daemon).any()


def test_a_template_brings_a_tile_set_that_the_map_does_not_list(daemon, write, tmp_path):
    other = noise(8, 8, seed=5)
    write(tileset(type="tileset", name="other", image="other.png"), "sets/other.tsx")
    write_png(tmp_path / "sets/other.png", other)
    write(tileset(type="tileset"), "other.tsx")
    write({"type": "template", "tileset": {"firstgid": 1, "source": "../sets/other.tsx"},
           "object": {"gid": 1 | FLIP_X}}, "templates/t.tx")
    daemon.show_stage(tilemap(write(level(
        layer([[8]]), things({"template": "templates/t.tx", "x": 20, "y": 8}),
        tilesets=[{"firstgid": 1, "source": "other.tsx"}, {"firstgid": 9, "source": "gone"}]))))
    assert_same_picture(look(daemon), screen((0, 0, tile(8)), (20, 0, other[:, ::-1])))
    assert daemon.call("objects", path="s/n0")["objects"][0]["tileset"] == "other"


# Each with the top left of some cells of a map that has 3x2 of 8x8.
GRIDS = [
    ({"orientation": "isometric"}, {(0, 0): [4, 0], (2, 1): [8, 12], (3, -1): [20, 8]}),
    ({"orientation": "staggered", "staggeraxis": "y", "staggerindex": "odd"},
     {(0, 0): [0, 0], (2, 1): [20, 4], (-1, -1): [-4, -4]}),
    ({"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "even", "hexsidelength": 4},
     {(0, 0): [0, 4], (1, 1): [6, 8], (-1, -1): [-6, -8]}),
]


@pytest.mark.parametrize("grid, corners", GRIDS)
def test_cells_are_read_and_changed_in_every_orientation(daemon, write, grid, corners):
    for (x, y), corner in corners.items():
        chunk = {"x": x, "y": y, "width": 1, "height": 1, "data": [3]}
        daemon.show_stage(tilemap(write(level(
            {"type": "tilelayer", "name": "ground", "chunks": [chunk]}, width=3, height=2,
            infinite=True, **grid)), x=20, y=20))
        cell = {"path": "s/n0", "layer": "ground", "x": x, "y": y}
        found = daemon.call("tile", **cell)
        assert (found["gid"], found["position"]) == (3, corner)
        assert_same_picture(look(daemon), screen((20 + corner[0], 20 + corner[1], tile(3))))
        daemon.call("set_tile", **cell, gid=5, flip_x=True)
        assert_same_picture(look(daemon),
                            screen((20 + corner[0], 20 + corner[1], tile(5 | FLIP_X))))
    assert daemon.call("get", path="s/n0")["contents"]["orientation"] == grid["orientation"]


def test_only_hexagons_turn_by_sixths(daemon, write_json):
    cell = {"path": "s/n0", "layer": "ground", "x": 0, "y": 0}
    daemon.show_stage(tilemap(write_json(level(layer([[1]])))))
    assert "hexagonal" in daemon.refused("set_tile", **cell, gid=2, rotate_120=True)
    daemon.show_stage(tilemap(write_json(level(layer([[1]]), orientation="hexagonal"))))
    daemon.call("set_tile", **cell, gid=2, rotate_120=True, flip_diagonal=True)
    assert daemon.call("tile", **cell)["rotate_120"]
    assert_same_picture(look(daemon), screen((0, 0, tile(2)[::-1, ::-1])))


def test_an_isometric_object_reports_where_it_is_drawn(daemon, write):
    daemon.show_stage(tilemap(write(level(things({"gid": 1, "x": 24, "y": 8}), tilewidth=16,
                                          orientation="isometric"))))
    [found] = daemon.call("objects", path="s/n0")["objects"]
    assert (found["x"], found["y"], found["position"]) == (24, 8, [48, 16])
    assert_same_picture(look(daemon), screen((44, 8, tile(1))))


def test_a_tap_falls_through_the_gap_between_diamonds(daemon, write_json, tmp_path):
    y, x = np.mgrid[:16, :32]
    inside = abs(x - 15.5) / 2 + abs(y - 7.5) <= 8
    write_png(tmp_path / "diamond.png", np.uint8(255) * np.dstack([inside] * 4))
    path = write_json(level(
        layer([[1, 1, 1], [1, 0, 1], [1, 1, 1]]), things({"gid": 1, "x": 96, "y": 16}),
        orientation="isometric", tilewidth=32, tileheight=16,
        tilesets=[tileset(firstgid=1, image="diamond.png", tilewidth=32, tileheight=16)]))
    daemon.show_stage(tilemap(path, x=10, scale=2))
    shot = look(daemon)
    daemon.call("subscribe", events=["tap"])
    for x, y, name in [(48, 8, "s/n0"), (34, 2, None), (46, 23, None), (70, 20, "s/n0"),
                       (128, 48, "s/n0"), (114, 41, None)]:
        assert shot[2 * y, 10 + 2 * x].any() == bool(name)
        daemon.call("inject", touch=[10 + 2 * x, 2 * y])
        assert daemon.next_event()["params"]["path"] == name


@pytest.mark.parametrize("grid", [grid for grid, _ in GRIDS])
def test_cost_follows_the_view_in_every_orientation(daemon, write_json, grid):
    costs = []
    for side in (200, 600):
        daemon.show_stage(tilemap(write_json(level(
            layer(np.ones((side, side)), compression="zlib"), **grid)), anchor=0.5))
        assert look(daemon).any(axis=2).all()
        costs.append(daemon.call("stats")["vertices"])
    assert costs[0] == costs[1] <= 2 * 42 * 32 * 6


def test_only_animated_tiles_in_view_bring_frames(start_daemon, write_json):
    daemon = start_daemon("--clock", "real")
    daemon.show_stage(tilemap(write_json(animated_level())))
    daemon.call("subscribe", events=["frame"])
    for _ in range(3):
        daemon.next_event()
    daemon.call("set", path="s/camera", x=8)
    daemon.screenshot()
    frames = daemon.call("stats")["frames"]
    time.sleep(0.35)
    assert daemon.call("stats")["frames"] == frames


def test_cost_follows_the_view(daemon, write_json):
    costs = []
    for side in (400, 2000):
        path = write_json(level(layer(np.ones((side, side)), compression="zlib")))
        daemon.show_stage(tilemap(path, anchor=0.5))
        look(daemon)
        flat = daemon.call("stats")["vertices"]
        daemon.show_stage(tilemap(path, anchor=0.5, y=40, tilt_x=90),
                          cameras=[{"name": "eye", "type": "camera3d", "far": 500}])
        assert look(daemon)[150:].any(axis=2).all()
        costs.append((flat, daemon.call("stats")["vertices"]))
    assert costs[0] == costs[1]
    assert 40 * 30 * 4 <= costs[0][0] <= 42 * 32 * 6


def test_no_seams(daemon, write_json, tmp_path):
    sheet = solid(24, 24, (255, 0, 0))
    sheet[8:16, 8:16] = (0, 255, 0)
    write_png(tmp_path / "island.png", sheet)
    cells = 5 | np.random.default_rng(1).choice(FLIPS, (200, 200))
    daemon.show_stage(tilemap(write_json(level(layer(cells, compression="zlib"), tilesets=[
        tileset(firstgid=1, image="island.png")]))))
    for zoom, rotation in [(0.5, 0), (0.73, 0), (1.0625, 0), (1.5, 0), (3, 0), (7.3, 0), (1.3, 31)]:
        for place in (401, 400.37):
            daemon.call("set", path="s/camera", x=place, y=place, zoom=zoom, rotation=rotation)
            assert (look(daemon) == (0, 255, 0)).all(), (zoom, place)


def test_effects_take_the_map_as_one_picture(daemon, write_json):
    cells = [[1, 2 | DIAGONAL], [3, 4]]
    swap = {"type": "shader", "code": "vec4 effect(vec2 uv) { return source(uv).bgra; }"}
    daemon.show_stage(tilemap(write_json(level(layer(cells))), x=9, effects=[swap]))
    assert_same_picture(look(daemon), screen((9, 0, drawn(cells)[..., ::-1])))


def test_get(daemon, write):
    properties = [{"name": "song", "value": "a<b"}, {"name": "lives", "type": "int", "value": 3},
                  {"name": "dark", "type": "bool", "value": True},
                  {"name": "sky", "type": "color", "value": "#80112233"}]
    daemon.show_stage(tilemap(write(level(layer([[0, 0, 0]]), group("g", layer([[0]], "top")),
                                          backgroundcolor="#ff00ff", properties=properties))))
    node = daemon.call("get", path="s/n0")
    assert (node["width"], node["height"], node["background"]) == (24, 8, "#ff00ff")
    contents = node["contents"]
    assert (contents["columns"], contents["rows"], contents["tile_width"]) == (3, 1, 8)
    assert contents["properties"] == {"song": "a<b", "lives": 3, "dark": True, "sky": "#11223380"}
    assert [(item["path"], item["type"]) for item in contents["layers"]] == [
        ("ground", "tiles"), ("g", "group"), ("g/top", "tiles")]
    assert not look(daemon).any()


def test_objects(daemon, write):
    def named(**values):
        return [{"name": name, "value": value} for name, value in values.items()]

    write(tileset(type="tileset", tiles=[
        {"id": 1, "type": "coin", "properties": named(a="tile", b="tile", c="tile")}]), "set.tsx")
    write({"type": "template", "tileset": {"firstgid": 1, "source": "../set.tsx"},
           "object": {"gid": 2, "width": 8, "properties": named(b="template", c="template")}},
          "templates/coin.tx")
    points = [{"x": 0, "y": 0}, {"x": 4.5, "y": -2}]
    objects = [{"id": 1, "name": "start", "type": "spawn", "x": 1.5, "y": 2, "width": 3},
               {"ellipse": True}, {"point": True}, {"polygon": points}, {"polyline": points},
               {"text": {"text": "Hi"}}, {"gid": 11 | FLIP_X},
               {"template": "templates/coin.tx", "x": 7, "properties": named(c="own")}]
    daemon.show_stage(tilemap(write(level(
        layer([[0]]), group("g", {"type": "objectgroup", "name": "things", "objects": objects}),
        tilesets=[{"firstgid": 10, "source": "set.tsx"}]))))

    def find(**filters):
        return daemon.call("objects", path="s/n0", **filters)["objects"]

    found = find()
    assert [item["shape"] for item in found] == [
        "rectangle", "ellipse", "point", "polygon", "polyline", "text", "tile", "tile"]
    assert found[0] == {"id": 1, "name": "start", "class": "spawn", "layer": "g/things",
                        "shape": "rectangle", "x": 1.5, "y": 2, "width": 3, "height": 0,
                        "rotation": 0, "visible": True, "properties": {}}
    assert found[3]["points"] == found[4]["points"] == [[0, 0], [4.5, -2]]
    assert found[5]["text"] == "Hi"
    assert (found[6]["gid"], found[6]["flip_x"], found[6]["tile"]) == (11, True, 1)
    assert (found[7]["gid"], found[7]["x"], found[7]["width"]) == (11, 7, 8)
    assert found[7]["properties"] == {"a": "tile", "b": "template", "c": "own"}
    assert find(**{"class": "coin"}) == found[6:]
    assert find(name="start", layer="g") == found[:1]
    assert find(layer="ground") == []


def test_a_changed_tile_belongs_to_its_node(daemon, write_json):
    path = write_json(level(layer([[1, 2]])))
    daemon.show_stage(tilemap(path), tilemap(path, y=8))
    cell = {"path": "s/n0", "layer": "ground", "x": 1, "y": 0}
    daemon.call("set_tile", **cell, gid=7, flip_diagonal=True)
    assert daemon.call("tile", **cell) == {
        "gid": 7, "flip_x": False, "flip_y": False, "flip_diagonal": True, "tileset": "sheet",
        "tile": 6, "class": "", "properties": {}}
    assert_same_picture(look(daemon), screen((0, 0, drawn([[1, 7 | DIAGONAL], [1, 2]]))))
    assert "no tile set has tile 9" in daemon.refused("set_tile", **cell, gid=9)
    assert "outside the map" in daemon.refused("tile", **{**cell, "x": 2})
    assert "not a tilemap" in daemon.refused("tile", **{**cell, "path": "s"})
    daemon.call("set", path="s/n0", map=path)
    assert daemon.call("tile", **cell)["gid"] == 2


def test_batches(daemon, write_json):
    def put(gid):
        return {"method": "set_tile",
                "params": {"path": "s/m", "layer": "ground", "x": 0, "y": 0, "gid": gid}}

    add = {"method": "add", "params": {"path": "s/m", **tilemap(write_json(level(layer([[1]]))))}}
    daemon.show_stage()
    daemon.call("batch", requests=[add, put(3)])
    daemon.refused("batch", requests=[put(4), put(0), add, put(5), put(99)])
    assert_same_picture(look(daemon), screen((0, 0, tile(3))))


def test_a_refused_batch_gives_back_the_blocks_that_it_took(daemon, write_json):
    def fill(count):
        return [{"method": "set_tile", "params": {
            "path": "s/n0", "layer": "ground", "x": 32 * i, "y": 32, "gid": 1}}
            for i in range(count)]

    daemon.show_stage(tilemap(write_json(level(layer([[0]]), infinite=True))))
    assert "at most 16384 blocks" in daemon.refused("batch", requests=fill(16385))
    assert daemon.call("tile", path="s/n0", layer="ground", x=0, y=32)["gid"] == 0
    daemon.call("set_tile", path="s/n0", layer="ground", x=-32, y=0, gid=1)
    assert daemon.call("tile", path="s/n0", layer="ground", x=-32, y=0)["gid"] == 1
