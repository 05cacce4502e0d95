"""Seeded maps of every orientation, compared with what Tiled's own tmxrasterizer draws."""

import os
import random
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from harness import PATIENCE, assert_same_picture, noise, write_png
from tiled import DIAGONAL, FLIP_X, FLIP_Y, ROTATE_120, layer, level, look, save, tilemap

pytestmark = [pytest.mark.reuses_daemon,
              pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="needs Tiled")]

SEEDS = int(os.environ.get("SCANSTAGE_SEEDS", 2))
MARGIN = 40  # Tiled widens its picture by the layers' offsets, and none is larger
ALIGNMENTS = ["unspecified", "topleft", "top", "topright", "left", "center", "right", "bottomleft",
              "bottom", "bottomright"]
GRIDS = {
    "orthogonal": {"orientation": "orthogonal"},
    "isometric": {"orientation": "isometric"},
    **{f"{orientation}-{axis}-{index}":
       {"orientation": orientation, "staggeraxis": axis, "staggerindex": index}
       for orientation in ("staggered", "hexagonal") for axis in "xy" for index in ("odd", "even")},
}


class RandomMap:
    """If it is `slanted`, things turn and stretch by any amount, and tiles have broad patches."""

    def __init__(self, folder, grid, seed, slanted):
        self.random = random.Random(f"{grid} {seed} {slanted}")
        self.folder, self.grid, self.slanted = folder, GRIDS[grid], slanted
        self.pick, self.between = self.random.choice, self.random.randint
        self.syntax = ["xml", "json"][(list(GRIDS).index(grid) + seed + seed // 2) % 2]
        self.columns, self.rows = self.between(1, 8), self.between(2, 7)
        self.cell = self.pick([16, 24]), self.pick([8, 16])
        self.sizes = {}  # by gid

    def save(self, name, source):
        # tmxrasterizer 1.8 reads no template that is XML.
        syntax = "json" if source["type"] == "template" else self.syntax
        ending = {"map": "tm", "tileset": "ts", "template": "t"}[source["type"]] + syntax[0]
        save(self.folder / f"{name}.{ending}", source, syntax)
        return f"{name}.{ending}"

    def picture(self, name, width, height):
        patch = 4 if self.slanted else 1
        colors = noise(width // patch, height // patch, self.between(0, 999))
        solid = noise(width // patch, height // patch, self.between(0, 999))[..., :1] > 60
        pixels = np.dstack([colors, np.uint8(255) * solid])
        write_png(self.folder / name, pixels.repeat(patch, 0).repeat(patch, 1))
        return name

    def tileset(self, first_gid, width, height):
        self.sizes.update({first_gid + i: (width, height) for i in range(4)})
        return {"name": f"set{first_gid}", "tilewidth": width, "tileheight": height,
                "image": self.picture(f"{first_gid}.png", 2 * width, 2 * height),
                "columns": 2, "tilecount": 4, "objectalignment": self.pick(ALIGNMENTS),
                "tileoffset": {"x": self.pick([0, -3, 5]), "y": self.pick([0, -2, 4])}}

    def flips(self):
        bits = [FLIP_X, FLIP_Y]
        if self.grid["orientation"] != "hexagonal":
            bits.append(DIAGONAL)
        elif self.slanted:
            bits += [DIAGONAL, ROTATE_120]
        return sum(bit for bit in bits if self.pick([False, True]))

    def shape(self, gid):
        scales = [0.8, 1, 1.3, 2.1] if self.slanted else [1, 1, 2]
        width, height = (side * self.pick(scales) for side in self.sizes[gid])
        return {"gid": gid | self.pick([0, FLIP_X, FLIP_Y, FLIP_X | FLIP_Y]), "width": width,
                "height": height, "visible": self.between(0, 6) > 0,
                "rotation": self.between(-360, 360) if self.slanted else 90 * self.between(-1, 2)}

    def object(self, number, template):
        shape = self.shape(self.pick(list(self.sizes)))
        if number % 3 == 0:
            own = self.pick([[], ["rotation"], ["gid", "width", "height"]])
            shape = {"template": template, **{key: shape[key] for key in own}}
        # In fours, so that an isometric map's fall on whole pixels too.
        return {"id": number, "x": 4 * self.between(0, 20), "y": 4 * self.between(0, 20), **shape}

    def appearance(self):
        return {"offsetx": self.between(-15, 15), "offsety": self.between(-15, 15), "visible": True,
                "opacity": self.pick([1, 1, 0.6]), **self.pick([{}, {}, {"tintcolor": "#ff80c0"}])}

    def tiles(self, **more):
        cells = [[self.pick(list(self.sizes)) | self.flips() if self.between(0, 3) else 0
                  for _ in range(self.columns)] for _ in range(self.rows)]
        return layer(cells, **self.appearance(), **more)

    def write(self):
        own = {"firstgid": 1, **self.tileset(1, *self.cell)}
        source = self.save("large", {"type": "tileset", **self.tileset(11, 20, 28)})
        shape = self.shape(12)
        template = self.save("thing", {
            "type": "template", "tileset": {"firstgid": 1, "source": source},
            "object": {**shape, "gid": shape["gid"] - 10, "visible": True}})
        things = {"type": "objectgroup", "name": "things", **self.appearance(),
                  "draworder": self.pick(["topdown", "index"]),
                  "objects": [self.object(number, template) for number in range(1, 10)]}
        margins = [layer(np.zeros((self.rows, self.columns), int), offsetx=by, offsety=by)
                   for by in (-MARGIN, MARGIN)]
        group = {"type": "group", "name": "group", **self.appearance(),
                 "layers": [self.tiles(compression="zlib"), things]}
        return self.folder / self.save("map", level(
            *margins, self.tiles(), group, **self.grid, tilewidth=self.cell[0],
            tileheight=self.cell[1], hexsidelength=self.pick([2, 4, 6]),
            renderorder=self.pick(["right-down", "right-up", "left-down", "left-up"]),
            tilesets=[own, {"firstgid": 11, "source": source}]))


def rasterized(path):
    output = path.with_name("tiled.png")
    subprocess.run(["tmxrasterizer", "--no-smoothing", path, output], check=True, timeout=PATIENCE,
                   env={"PATH": os.environ["PATH"], "QT_QPA_PLATFORM": "offscreen",
                        "HOME": str(path.parent), "XDG_RUNTIME_DIR": str(path.parent)})
    picture = Image.open(output).convert("RGBA")
    black = Image.new("RGBA", picture.size, "black")
    return np.array(Image.alpha_composite(black, picture))[..., :3]


def count_strays(actual, expected):
    """Pixels whose colour is not within a pixel of its place."""
    height, width = actual.shape[:2]
    padded = np.pad(expected.astype(int), [(1, 1), (1, 1), (0, 0)], "edge")
    errors = [np.abs(padded[y:y + height, x:x + width] - actual).max(axis=2)
              for y in range(3) for x in range(3)]
    return (np.min(errors, axis=0) > 5).sum()


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("grid", GRIDS)
def test_random_maps_match_tiled(daemon, tmp_path, grid, seed):
    slanted = seed % 2 == 1
    path = RandomMap(tmp_path, grid, seed, slanted).write()
    expected = rasterized(path)
    daemon.show_stage(tilemap(path, x=MARGIN, y=MARGIN))
    node = daemon.call("get", path="s/n0")
    assert expected.shape[:2] == (node["height"] + 2 * MARGIN, node["width"] + 2 * MARGIN)

    for x, y in (0, 0), (61, 53):  # the second cuts through the map
        daemon.call("set", path="s/camera", x=x, y=y)
        part = expected[y:y + 240, x:x + 320]
        shot = look(daemon)[:part.shape[0], :part.shape[1]]
        if slanted:  # two rasterizers differ along slanted edges
            assert count_strays(shot, part) <= 0.01 * expected.any(axis=2).sum()
        else:
            assert_same_picture(shot, part, tolerance=5)
