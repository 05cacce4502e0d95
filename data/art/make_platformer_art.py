#!/usr/bin/env python3
"""Paints the platformer example's tiles and hero, and lays out its level as a Tiled map."""

import json
from collections.abc import Sequence
from pathlib import Path
from random import Random

from studio.canvas import Canvas, box, ellipse, moved, polygon
from studio.palette import DUSK, EARTH, INK, LEAF, RED, STEEL, TEAL

FOLDER = Path(__file__).resolve().parents[1] / "examples/platformer"
SIDE = 16

# Ground, planks, gems, flowers and numbered signs.
LEVEL = """\
                                                                                |
                                                                                |
                                                                                |
                                                                                |
                                                        *                       |
                                *                      ===                      |
               *               ===                                              |
              ===                                 ===        *             , 3  |
                          ===         *                     ===          #######|
          *                         #####    ===                  *     ########|
         ===      , *    2          #####                        ===   #########|
  ,  1   ,      ############       ,##### *   ,   *     ,             ##########|
############  ##############  ##################  ##########  ##################|
############  ##############  ##################  ##########  ##################|
############  ##############  ##################  ##########  ##################|
"""
SIGNS = {
    "1": "Hello, little lamp! Press [color=#ffcb70]A[/color] to jump, and gather the "
         "[color=#7be8d4]ten gems[/color] before the sun goes down.",
    "2": "Press [color=#ffcb70]START[/color] to look in your bag, and [color=#ffcb70]UP[/color] or "
         "[color=#ffcb70]DOWN[/color] to go through it.",
    "3": "This is the end of the valley. You have found [color=#7be8d4]{gems} of 10[/color] gems.",
}
PLANK, SIGN, FLOWERS, GEM = range(6, 10)  # after six of ground; a gem has four frames


def ground(has_grass: bool, edge: int) -> Canvas:
    """`edge` is -1 or 1 for a cliff on the left or the right."""
    tile, random = Canvas(SIDE, SIDE, wrap_x=True, wrap_y=True).fill(EARTH[0]), Random(3)
    for x, y, radius in (3, 2, 3.6), (11, 4, 4), (6, 9, 3.4), (14, 11, 3.6), (8, 14.5, 2.6):
        tile.emboss(ellipse(x, y, radius, radius * 0.65), EARTH[1:])
    if edge:
        tile.paint(box(15 * (edge > 0), 0, 1, SIDE), INK)
    for x in range(SIDE if has_grass else 0):
        for color, depth in (INK, 7), (LEAF[2], 6), (LEAF[3], 3), (LEAF[4], 1):
            tile.paint(box(x, 0, 1, depth + random.randrange(2)), color)
    return tile


def plank() -> Canvas:
    tile = Canvas(SIDE, SIDE)
    tile.paint(box(0, 0, SIDE, 8), INK)
    tile.emboss(box(0, 0, 15, 7), EARTH[3:])
    tile.paint({(2, 3), (12, 3)} | box(5, 2, 4, 1) | box(7, 4, 3, 1), EARTH[3])
    return tile


def sign() -> Canvas:
    tile = Canvas(SIDE, SIDE)
    tile.paint(box(7, 9, 2, 7), EARTH[3])
    tile.emboss(box(1, 2, 14, 8), EARTH[3:])
    tile.paint(box(3, 4, 10, 1) | box(3, 7, 7, 1), EARTH[2])
    return tile.outline()


def flowers() -> Canvas:
    tile = Canvas(SIDE, SIDE)
    for x, top, petals in (3, 11, RED[2]), (8, 8, STEEL[4]), (13, 12, DUSK[9]):
        tile.paint(box(x, top, 1, SIDE - top) | {(x + 1, 14)}, LEAF[2])
        tile.paint(box(x - 1, top, 3, 1) | box(x, top - 1, 1, 3), petals)
        tile.paint({(x, top)}, DUSK[11])
    return tile


def gem(half: float) -> Canvas:
    tile = Canvas(SIDE, SIDE)
    shape = polygon((8, 1), (8 + half, 7), (8, 15), (8 - half, 7))
    tile.paint(shape, lambda x, y: TEAL[2 + (x < 8) + (y < 7) * 2])
    return tile.outline()


def hero(left: tuple[int, int], right: tuple[int, int], bob: int) -> Canvas:
    """A lamp on legs. Its feet are at `left` and `right`."""
    frame = Canvas(SIDE, 20)
    for (x, y), color in (left, STEEL[2]), (right, STEEL[3]):
        frame.paint(box(x, y - 3, 2, 3) | box(x, y, 3, 1), color)
    frame.emboss(moved(ellipse(8, 10, 6, 5.6), 0, bob), STEEL[3:])
    frame.paint(box(6, 8 + bob, 8, 4), STEEL[0])
    frame.paint(box(8, 9 + bob, 1, 2) | box(11, 9 + bob, 1, 2), TEAL[4])
    frame.paint(box(3, 13 + bob, 10, 2) | box(1, 13 + 2 * bob, 3, 2), RED[2])
    frame.paint(box(7, 3 + bob, 1, 2), STEEL[2])
    frame.paint(box(6, 1 + bob, 3, 2), DUSK[11])
    return frame.outline()


def window() -> Canvas:
    """A nine-slice frame."""
    picture = Canvas(SIDE, SIDE)
    for inset, color in enumerate((INK, DUSK[10], DUSK[5], DUSK[1])):
        side = SIDE - 2 * inset
        picture.paint(box(inset + 1, inset, side - 2, side) | box(inset, inset + 1, side, side - 2),
                      color)
    return picture


def strip(frames: Sequence[Canvas]) -> bytes:
    sheet = Canvas(SIDE * len(frames), frames[0].height)
    for place, frame in enumerate(frames):
        sheet.pixels |= {(x + SIDE * place, y): color for (x, y), color in frame.pixels.items()
                         if 0 <= x < SIDE}
    return sheet.png()


def level(tile_count: int) -> str:
    rows = [row.rstrip("|") for row in LEVEL.splitlines()]

    def tile(x: int, y: int) -> int:
        if rows[y][x] != "#":
            return {" ": -1, "=": PLANK, ",": FLOWERS, "*": GEM}.get(rows[y][x], SIGN)
        left, _, right = list(f"#{rows[y]}#"[x:x + 3])
        return 3 * (rows[y - 1][x] == "#") + 1 - (left != "#") + (right != "#")

    size = {"width": len(rows[0]), "height": len(rows)}
    cells = [(x, y) for y, row in enumerate(rows) for x in range(len(row))]
    return json.dumps({
        "type": "map", "version": "1.8", "orientation": "orthogonal", **size,
        "tilewidth": SIDE, "tileheight": SIDE,
        "tilesets": [{
            "firstgid": 1, "name": "valley", "image": "tiles.png", "tilewidth": SIDE,
            "tileheight": SIDE, "imagewidth": SIDE * tile_count, "imageheight": SIDE,
            "columns": tile_count, "tilecount": tile_count,
            "tiles": [*({"id": each, "type": "solid"} for each in range(PLANK)),
                      {"id": PLANK, "type": "plank"},
                      {"id": GEM, "type": "gem", "animation": [
                          {"tileid": GEM + frame, "duration": 140} for frame in range(4)]}]}],
        "layers": [
            {"type": "tilelayer", "id": 1, "name": "ground", **size, "opacity": 1, "visible": True,
             "data": [tile(x, y) + 1 for x, y in cells]},
            {"type": "objectgroup", "id": 2, "name": "signs", "opacity": 1, "visible": True,
             "objects": [
                {"id": int(rows[y][x]), "type": "sign", "x": x * SIDE, "y": y * SIDE,
                 "width": SIDE, "height": SIDE,
                 "properties": [{"name": "words", "type": "string", "value": SIGNS[rows[y][x]]}]}
                for x, y in cells if rows[y][x] in SIGNS]}],
    }, separators=(",", ":")) + "\n"


def main() -> None:
    tiles = [*(ground(has_grass, edge) for has_grass in (True, False) for edge in (-1, 0, 1)),
             plank(), sign(), flowers(), *(gem(half) for half in (6, 4, 1.6, 4))]
    # Standing, four frames of a run, and a jump.
    poses = [((5, 18), (9, 18), 0), ((3, 17), (11, 18), 0), ((6, 17), (8, 18), 1),
             ((11, 18), (3, 17), 0), ((8, 18), (6, 17), 1), ((3, 18), (11, 16), 0)]
    (FOLDER / "tiles.png").write_bytes(strip(tiles))
    (FOLDER / "hero.png").write_bytes(strip([hero(*pose) for pose in poses]))
    (FOLDER / "frame.png").write_bytes(window().png())
    (FOLDER / "valley.tmj").write_text(level(len(tiles)))


if __name__ == "__main__":
    main()
