"""A copy of a tile layer, for a game's collisions."""
from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from ._errors import Error
from ._link import Link
from ._values import Json

GID = (1 << 28) - 1
FLIPS = {"flip_x": 1 << 31, "flip_y": 1 << 30, "flip_diagonal": 1 << 29}
HAIR = 1e-7  # of a cell, so that the rounding of floats makes no edge overlap


@dataclass
class Tile:
    """What is in one cell. Its edges are in world pixels."""

    column: int
    row: int
    gid: int
    class_: str
    properties: Json
    left: float
    right: float
    top: float
    bottom: float
    flip_x: bool
    flip_y: bool
    flip_diagonal: bool


def _span(start: float, length: float, origin: float, step: float) -> range:
    """The cells along one axis that a stretch overlaps. One of no length is in one cell."""
    if not step:
        return range(0)
    low, high = sorted(((start - origin) / step, (start + length - origin) / step))
    first = math.floor(low + HAIR)
    return range(first, max(math.ceil(high - HAIR), first + 1))


def _edges(index: int, origin: float, step: float) -> tuple[float, float]:
    near, far = origin + index * step, origin + (index + 1) * step
    return (near, far) if step > 0 else (far, near)


def _overlap(a: range, b: range) -> range:
    return range(max(a.start, b.start), min(a.stop, b.stop))


class TileGrid:
    """Made by `Tilemap.grid`. It follows this client's `set_tile`, and asks the daemon nothing."""

    def __init__(self, link: Link, params: Json) -> None:
        self._link = link
        self._params = params
        self.refresh()
        link.grids.add(self)

    def refresh(self) -> None:
        """Reads it again: after the map has moved, or another client has changed it."""
        box = self._link.call("tiles", {**self._params, "flips": True, "details": True})
        self.columns = range(box["x"], box["x"] + box["width"])
        self.rows = range(box["y"], box["y"] + box["height"])
        self._cells: list[list[int]] = box["tiles"]
        self._kinds = {int(gid): kind for gid, kind in box["kinds"].items()}
        self._names: list[str] = box["names"]
        self._first_cell: list[float] | None = box.get("cell")
        self._edits: dict[tuple[int, int], int] = {}  # which may lie outside the box

    def __getitem__(self, cell: tuple[int, int]) -> Tile | None:
        """The tile at `[column, row]`, or None if there is none."""
        return self._tile(*cell, self._unsent().get(cell, self._value(*cell)))

    def touching(self, x: float, y: float, width: float = 0, height: float = 0, /,
                 **wanted: Any) -> list[Tile]:
        """The tiles that a rectangle in world pixels overlaps, row by row.

        To share only an edge is not to overlap. Keywords keep the tiles that have those
        properties, as `solid=True` does, or with `class_` that class.
        """
        if not self._first_cell:
            raise Error(f"{self._params['path']}: touching() needs an orthogonal map that is not "
                        "turned; ask for a cell with [column, row]")
        left, top, cell_width, cell_height = self._first_cell
        columns, rows = _span(x, width, left, cell_width), _span(y, height, top, cell_height)
        values = {(column, row): self._value(column, row) for row in _overlap(rows, self.rows)
                  for column in _overlap(columns, self.columns)}
        for edits in self._edits, self._unsent():
            values.update((cell, value) for cell, value in edits.items()
                          if cell[0] in columns and cell[1] in rows)
        tiles = (self._tile(column, row, value) for (column, row), value in values.items() if value)
        found = [tile for tile in tiles if tile and all(
            (tile.class_ if key == "class_" else tile.properties.get(key, False)) == value
            for key, value in wanted.items())]
        return sorted(found, key=lambda tile: (tile.row, tile.column))

    def note(self, method: str, params: Json) -> None:
        """For the link: the daemon has accepted this request."""
        if method == "batch":
            for request in params["requests"]:
                self.note(request["method"], request.get("params") or {})
        elif method == "set_tile" and self._is_mine(params):
            column, row = int(params["x"]), int(params["y"])
            if column in self.columns and row in self.rows:
                self._cells[row - self.rows.start][column - self.columns.start] = _pack(params)
            else:
                self._edits[column, row] = _pack(params)

    def _is_mine(self, edit: Json) -> bool:
        return edit.get("path") == self._params["path"] and edit.get("layer") in self._names

    def _unsent(self) -> dict[tuple[int, int], int]:
        """The edits of the open batch or frame, which may yet be dropped."""
        return {(edit["x"], edit["y"]): _pack(edit) for edit in self._link.changes.tile_edits
                if self._is_mine(edit)}

    def _value(self, column: int, row: int) -> int:
        if column in self.columns and row in self.rows:
            return self._cells[row - self.rows.start][column - self.columns.start]
        return self._edits.get((column, row), 0)

    def _tile(self, column: int, row: int, value: int) -> Tile | None:
        if not value:
            return None
        kind = self._kinds.get(value & GID, {})
        left, top, width, height = self._first_cell or [math.nan] * 4
        return Tile(column, row, value & GID, kind.get("class", ""), kind.get("properties", {}),
                    *_edges(column, left, width), *_edges(row, top, height),
                    *(bool(value & bit) for bit in FLIPS.values()))


def _pack(edit: Json) -> int:
    gid = int(edit["gid"])
    return gid and gid | sum(bit for name, bit in FLIPS.items() if edit.get(name))
