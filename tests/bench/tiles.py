"""Copying a 100x15 map, and asking the copy, beside a `tile` call for each cell."""

import sys
import tempfile
import timeit
from pathlib import Path

import numpy as np

from bench import at_most, running_daemon
from harness import Daemon
from tiled import layer, level, save, tilemap

import scanstage

COLUMNS, ROWS = 100, 15
ROUNDS = 5


def measure(daemon: Daemon, folder: Path) -> bool:
    cells = np.random.default_rng(1).integers(0, 9, (ROWS, COLUMNS))
    daemon.show_stage(tilemap(save(folder / "map.tmj", level(layer(cells)))))
    places = [(x, y) for y in range(ROWS) for x in range(COLUMNS)]
    with scanstage.connect(daemon.socket_path) as display:
        node = display["s/n0"]
        grid = node.grid("ground")
        each, box, asked = (min(timeit.repeat(work, number=1, repeat=ROUNDS)) * 1000 for work in (
            lambda: [node.tile("ground", x=x, y=y) for x, y in places],
            lambda: node.grid("ground"),
            lambda: [grid.touching(8 * x + 4, 8 * y + 4, 8, 8) for x, y in places]))
    return all([at_most("one `tiles` over 1,500 `tile` calls", box, each, 0.02),
                at_most("1,500 rectangles of 4 tiles over those calls", asked, each, 0.5)])


if __name__ == "__main__":
    with running_daemon() as daemon:
        with tempfile.TemporaryDirectory() as scratch:
            sys.exit(0 if measure(daemon, Path(scratch)) else 1)
