"""A box of a layer, and Python's tiles under a rectangle."""

import pytest

from harness import PATIENCE
from tiled import FLIP_X, layer, level, save, tilemap, tileset

import scanstage

pytestmark = pytest.mark.reuses_daemon

CELLS = [[0, 0, 2], [1, 1 | FLIP_X, 0]]
KINDS = [{"id": 0, "properties": [{"name": "solid", "type": "bool", "value": True}]},
         {"id": 1, "type": "coin"}, {"id": 2, "type": "spikes"}]


def show(daemon, tmp_path, *layers, node=None, **more):
    source = level(*layers, tilesets=[tileset(firstgid=1, tiles=KINDS)], **more)
    daemon.show_stage(tilemap(save(tmp_path / "m.tmj", source), **node or {}))


def tiles(daemon, **params):
    return daemon.call("tiles", path="s/n0", layer="ground", **params)


def cells(found):
    return [(tile.column, tile.row) for tile in found]


@pytest.fixture
def display(daemon):
    with scanstage.connect(daemon.socket_path, timeout=PATIENCE) as client:
        yield client


def test_a_box(daemon, tmp_path):
    show(daemon, tmp_path, layer(CELLS))
    assert tiles(daemon) == {"x": 0, "y": 0, "width": 3, "height": 2,
                             "tiles": [[0, 0, 2], [1, 1, 0]]}
    assert tiles(daemon, flips=True)["tiles"] == CELLS
    assert tiles(daemon, x=1)["tiles"] == [[0, 2], [1, 0]]
    assert tiles(daemon, x=-1, y=1, width=2, height=2)["tiles"] == [[0, 1], [0, 0]]
    assert "in parts" in daemon.refused("tiles", path="s/n0", layer="ground", width=10**7)
    assert "walls" in daemon.refused("tiles", path="s/n0", layer="walls")


@pytest.mark.parametrize("grid", [
    {"orientation": "orthogonal"}, {"orientation": "isometric"},
    {"orientation": "staggered", "staggeraxis": "x", "staggerindex": "odd"},
    {"orientation": "staggered", "staggeraxis": "y", "staggerindex": "even"}])
def test_an_infinite_map_is_as_large_as_its_tiles(daemon, tmp_path, grid):
    chunk = {"x": -5, "y": -3, "width": 3, "height": 2, "data": [0, 0, 2, 0, 1, 0]}
    show(daemon, tmp_path, {"type": "tilelayer", "name": "ground", "chunks": [chunk]},
         infinite=True, **grid)
    assert tiles(daemon) == {"x": -4, "y": -3, "width": 2, "height": 2, "tiles": [[0, 2], [1, 0]]}


def test_touching(daemon, display, tmp_path, monkeypatch):
    show(daemon, tmp_path, layer(CELLS, offsetx=4), node={"x": 100, "y": 0.1, "scale": 2})
    grid = display["s/n0"].grid("ground")
    monkeypatch.setattr(display._session, "_exchange", None)
    assert cells(grid.touching(-1e6, -1e6, 2e6, 2e6)) == [(2, 0), (0, 1), (1, 1)]
    assert cells(grid.touching(108, 0.1, 32, 16)) == []
    assert cells(grid.touching(123, 1, 32, 16, solid=True)) == [(0, 1), (1, 1)]
    assert cells(grid.touching(123, 1, 32, 16, class_="coin")) == [(2, 0)]
    assert grid.touching(124, 20) == [grid[1, 1]] == [
        scanstage.Tile(1, 1, 1, "", {"solid": True}, 124, 140, 16.1, 32.1, True, False, False)]
    assert grid[-1, 1] is None


def test_a_mirrored_map_and_a_turned_one(daemon, display, tmp_path):
    show(daemon, tmp_path, layer(CELLS), node={"flip_x": True})
    grid = display["s/n0"].grid("ground")
    assert [(tile.gid, tile.left, tile.right) for tile in grid.touching(0, 0, 8, 16)] == [(2, 0, 8)]
    display["s/n0"].rotation = 30
    grid.refresh()
    with pytest.raises(scanstage.Error, match="turned"):
        grid.touching(0, 0)


def test_the_grid_follows_set_tile(daemon, display, tmp_path):
    show(daemon, tmp_path, layer(CELLS), layer(CELLS, name="other"))
    node = display["s/n0"]
    grid = node.grid("ground", width=2)
    node.set_tile("ground", x=2, y=1, gid=3)
    node.set_tile("other", x=0, y=0, gid=3)
    assert cells(grid.touching(0, 0, 99, 99, class_="spikes")) == [(2, 1)]
    with pytest.raises(scanstage.Refused), display.batch:
        node.set_tile("ground", x=0, y=1, gid=0)
        assert not grid.touching(0, 8)
        node.alpha = 2
    assert grid.touching(0, 8)
    with display.batch:
        node.set_tile("ground", x=0, y=1, gid=0)
        node.alpha = 1
    assert not grid.touching(0, 8)
