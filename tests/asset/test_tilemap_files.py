"""Reading Tiled's files: other people's, each encoding, and mistakes."""

import base64
import zlib
from itertools import product

import numpy as np
import pytest
from PIL import Image

from harness import assert_same_picture
from tiled import drawn, layer, level, look, save, screen, tilemap, tileset

pytestmark = pytest.mark.reuses_daemon

CELLS = [[1, 2, 0], [8, 0x80000003, 0xe0000004]]
SYNTAXES = ["xml", "json"]
CORPUS = {
    "tiled_csv.tmx": "tiled_csv",
    "tiled_base64_zlib.tmx": "tiled_csv",
    "tiled_base64_zstandard.tmx": "tiled_csv",
    "tiled_base64_external.tmx": "tiled_csv",
    "tiled_base64_zlib_infinite.tmx": "tiled_base64_zlib_infinite",
    "tiled_flipped.tmx": "tiled_flipped",
    "tiled_flipped.tmj": "tiled_flipped",
    "tiled_group_layers.tmx": "tiled_group_layers",
}


def test_corpus(start_daemon, corpus):
    folder, side = corpus / "tiled", 800
    assert {path.name for path in folder.glob("*.tm?")} == set(CORPUS)
    pictures = {name: Image.open(folder / f"{name}.expected.png") for name in CORPUS.values()}
    daemon = start_daemon("--mode", f"{side}x{side}")

    def vertices_at(x, y):
        daemon.call("set", path="s/camera", x=x, y=y)
        daemon.call("step", ms=0)
        return daemon.call("stats")["vertices"]

    for name, picture in CORPUS.items():
        expected = pictures[picture]
        left = -16 * 32 if "infinite" in name else 0  # Tiled's picture starts at the first tiles
        daemon.show_stage(tilemap(folder / name), background="#204060")
        nothing = vertices_at(-9999, -9999)
        for x, y in product(range(0, expected.width, side), range(0, expected.height, side)):
            part = expected.crop((x, y, x + side, y + side))
            if vertices_at(x + left, y) == nothing:
                assert not part.getbbox(), f"{name} draws nothing at {x},{y}"
                continue
            part = Image.alpha_composite(Image.new("RGBA", part.size, "#204060"), part)
            shot = daemon.raw_screenshot().view(np.uint8).reshape(side, side, 4)[..., 2::-1]
            assert_same_picture(shot, np.array(part)[..., :3], tolerance=1)


def test_encodings(daemon, tmp_path):
    forms = [(syntax, {"compression": compression}) for syntax in SYNTAXES
             for compression in (None, "", "zlib", "gzip", "zstd")]
    for syntax, form in [*forms, ("xml", {"encoding": "xml"})]:
        daemon.show_stage(tilemap(save(tmp_path / "map", level(layer(CELLS, **form)), syntax)))
        assert_same_picture(look(daemon), screen((0, 0, drawn(CELLS))))


def test_external_tile_sets_in_either_syntax(daemon, tmp_path):
    for map_syntax, set_syntax in [("xml", "json"), ("json", "xml")]:
        save(tmp_path / "タイル" / "a & b.tsx", tileset(type="tileset"), set_syntax)
        source = level(layer([[1, 22]]), tilesets=[
            tileset(firstgid=1), {"firstgid": 20, "source": "../タイル/a & b.tsx"}])
        daemon.show_stage(tilemap(save(tmp_path / "maps" / "map", source, map_syntax)))
        assert_same_picture(look(daemon), screen((0, 0, drawn([[1, 3]]))))


@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.parametrize("lost, cause", [
    ({"source": ":/automap-tiles.tsx"}, "automap-tiles.tsx: No such"),
    (tileset(image="gone.png"), "gone.png: No such"),
    ({"tiles": [{"id": 0, "image": "sheet.png"}, {"id": 1, "image": "gone.png"}]}, "gone.png: No"),
])
def test_missing_tiles_matter_only_if_they_are_used(daemon, tmp_path, syntax, lost, cause):
    def saved(*layers):
        return save(tmp_path / "map", level(*layers, tilesets=[
            tileset(firstgid=1), {"firstgid": 9, **lost}, tileset(firstgid=20)]), syntax)

    daemon.show_stage(tilemap(saved(layer([[1, 21]]))))
    assert cause in daemon.refused("set_tile", path="s/n0", layer="ground", x=0, y=0, gid=10)
    for user in layer([[10, 21]]), {"type": "objectgroup", "objects": [{"gid": 10}]}:
        assert cause in daemon.refused("set", path="s/n0", map=saved(user))
    assert_same_picture(look(daemon), screen((0, 0, drawn([[1, 2]]))))


def test_byte_order_mark_and_crlf(daemon, tmp_path):
    path = tmp_path / "map"
    for syntax in SYNTAXES:
        save(path, level(layer(CELLS)), syntax)
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
        daemon.show_stage(tilemap(path))
        assert_same_picture(look(daemon), screen((0, 0, drawn(CELLS))))


def encoded(data, compression):
    return level({**layer([[1]]), "data": base64.b64encode(data).decode(), "encoding": "base64",
                  "compression": compression})


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_mistakes_name_their_cause_and_change_nothing(daemon, tmp_path, syntax):
    zstd_run = (128 << 10 << 3 | 2).to_bytes(3, "little") + b"\0"
    mistakes = [
        (level(layer(CELLS), orientation="isometrik"), 'did you mean "isometric"'),
        (level(layer(CELLS), orientation="staggered", staggeraxis="z"), '"staggeraxis" cannot'),
        (level(layer(CELLS), tilewidth=0), '"tilewidth" must be a number from 1'),
        (level(layer(CELLS, height=3)), 'layer "ground": the data has 6 cells'),
        (level(layer([[1, -1]])), "cell 2 of the data"),
        (level(layer([[9]])), 'layer "ground": no tile set has tile 9'),
        (level(layer(CELLS, width=10**6, height=10**6)), "is too large"),
        (level(layer(CELLS, tintcolor="red")), '"tintcolor" must be a colour'),
        (level(layer(CELLS), tilesets=[{"firstgid": 1, "source": "gone.tsx"}]), "gone.tsx: No"),
        (level(layer(CELLS), tilesets=[{"firstgid": 1, "source": "bad"}]), "not a Tiled tileset"),
        (level(layer(CELLS), tilesets=[tileset(firstgid=1, image="gone.png")]), "gone.png: No"),
        (encoded(zlib.compress(bytes(20 << 20)), "zlib"), "more than the 1 cells"),
        (encoded(b"\x28\xb5\x2f\xfd\0\x58" + zstd_run * 80000 + b"\1\0\0", "zstd"),
         "more than the 1 cells"),
        (encoded(b"rubbish", "gzip"), "damaged"),
        (encoded(b"rubbish", "lzma"), 'no compression "lzma"'),
        (tileset(type="tileset"), 'not a Tiled map, but a "tileset"'),
    ]
    daemon.show_stage(tilemap(save(tmp_path / "good", level(layer(CELLS)))))
    for source, cause in mistakes:
        path = save(tmp_path / "bad", source, syntax)
        message = daemon.refused("set", path="s/n0", map=path)
        assert path in message and cause in message, message
    assert_same_picture(look(daemon), screen((0, 0, drawn(CELLS))))


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_a_mistake_has_its_line(daemon, tmp_path, syntax):
    path = tmp_path / "map"
    save(path, level(layer(CELLS), layer(CELLS, "top", opacity=7)), syntax)
    line = 1 + path.read_text().split("opacity")[0].count("\n")
    daemon.show_stage()
    assert f'{path}:{line}: layer "top": "opacity"' in daemon.refused(
        "add", path="s/m", **tilemap(path))


def test_files_that_are_not_maps(daemon, tmp_path):
    daemon.show_stage()
    for text, cause in [
        ("", "empty"),
        ("// mine\n{}", "no comments"),
        ("hello", "not a Tiled map"),
        ('{"children": []}', "not a Tiled map"),
        ("<map>\n<layer>", ":2: the file ends too soon"),
        ("<map>\n</layer>", ":2: not XML: mismatched tag"),
        ('<!DOCTYPE map [<!ENTITY a "b">]><map/>', "entities"),
        ("<map>" + "<group>" * 100, "64 deep"),
    ]:
        (tmp_path / "map").write_text(text)
        assert cause in daemon.refused("add", path="s/m", **tilemap(tmp_path / "map"))
