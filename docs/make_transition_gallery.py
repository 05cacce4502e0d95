#!/usr/bin/env python3
"""Rewrites the gallery of transitions.md, from a headless daemon that shows the demo's stages.

Usage: docs/make_transition_gallery.py BUILD_FOLDER
"""

import json
import math
import tempfile
from pathlib import Path

from PIL import Image  # type: ignore[import]

from make_gallery import DOCS, Daemon, Json, replace_gallery, running_daemon

DEMO = DOCS.parent / "data" / "demo"
IMAGES = DOCS / "images" / "transitions"
WIDTH, HEIGHT, GAP = 320, 240, 4
MS = 1000
MOMENTS = (150, 350, 650, 850)

SHOWN_WITH: dict[str, Json] = {
    "iris": {"out_center": [160, 140]},
    "wipe": {"color": "#b94382"},
    "push": {"ease": "in_out"},
    "blinds": {"size": 24},
    "mask": {"mask": "spiral.png"},
}


def paint_spiral(path: Path) -> None:
    def grey(x: int, y: int) -> int:
        across, down = x - WIDTH / 2, y - HEIGHT / 2
        turns = math.atan2(down, across) / math.tau * 3 + math.hypot(across, down) / 90
        return round(abs(turns % 1 * 2 - 1) * 255)

    greys = bytes(grey(x, y) for y in range(HEIGHT) for x in range(WIDTH))
    Image.frombytes("L", (WIDTH, HEIGHT), greys).save(path)


def film(daemon: Daemon, transition: Json, folder: Path) -> Image.Image:
    strip = Image.new("RGBA", ((WIDTH + GAP) * len(MOMENTS) - GAP, HEIGHT))
    daemon.run("show", stage="title")
    daemon.run("show", stage="orbit", transition=transition)
    for index, (before, moment) in enumerate(zip((0, *MOMENTS), MOMENTS)):
        daemon.run("step", ms=moment - before)
        daemon.run("screenshot", str(folder / "frame.png"))
        strip.paste(Image.open(folder / "frame.png"), ((WIDTH + GAP) * index, 0))
    return strip


def set_up_stages(daemon: Daemon) -> None:
    for stage in ("title", "orbit"):
        daemon.run("load", str(DEMO / f"{stage}.json"))
    daemon.run("set", "orbit/hero", x=120, y=192)
    for gem in range(6):
        across, near = 112 * math.sin(gem * math.tau / 6), 36 * math.cos(gem * math.tau / 6)
        daemon.run("set", f"orbit/gem-{gem}", x=round(160 + across),
                   y=round(116 + near - across / 4), layer=3 if near > 0 else 1)


def make_gallery(daemon: Daemon, folder: Path) -> str:
    sections = []
    method = json.loads(daemon.run("describe"))["methods"]["transition"]
    for name in method["params"]["type"]["choices"]:
        options = SHOWN_WITH.get(name, {})
        files = {"mask": str(folder / options["mask"])} if "mask" in options else {}
        strip = film(daemon, {"type": name, "ms": MS, **options, **files}, folder)
        strip.save(IMAGES / f"{name}.png", optimize=True)
        note = f"Shown with `{json.dumps(options)}`.\n\n" if options else ""
        sections.append(f"### `{name}`\n\n{note}![{name}](images/transitions/{name}.png)\n")
    return "\n".join(sections)


def main() -> None:
    with running_daemon(__doc__, WIDTH, HEIGHT) as daemon, tempfile.TemporaryDirectory() as folder:
        IMAGES.mkdir(exist_ok=True)
        paint_spiral(Path(folder, "spiral.png"))
        set_up_stages(daemon)
        replace_gallery(DOCS / "transitions.md", make_gallery(daemon, Path(folder)))


if __name__ == "__main__":
    main()
