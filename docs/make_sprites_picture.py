#!/usr/bin/env python3
"""Redraws the picture of sprites in nodes.md with a headless daemon.

Usage: docs/make_sprites_picture.py BUILD_FOLDER
"""

from typing import Any

from make_gallery import ART, DOCS, Json, running_daemon, sprite

WIDTH, HEIGHT, SCALE = 320, 120, 3


def emitter(name: str, x: int, y: int, **properties: Any) -> Json:
    return {"name": name, "type": "particles", "x": x, "y": y, **properties}


def nodes() -> list[Json]:
    panels = [{**sprite("coin", 8, y, slice=[7, 7, 8, 8], width=width, height=height),
               "name": f"panel{y}"}
              for y, width, height in [(8, 16, 16), (30, 56, 16), (52, 84, 60)]]
    return [
        *panels,
        emitter("fountain", 140, 108, rate=160, speed=[70, 130], start_color="#bff",
                end_color="#2060ff40"),
        emitter("fire", 204, 102, image=str(ART / "glow.png"), smooth=True, blend="add", rate=90,
                area=[16, 4], spread=20, speed=[20, 50], gravity=[0, -40], start_scale=0.45,
                end_scale=0.1, start_color="#ff8030", end_color="#ff200000"),
        emitter("stars", 272, 56, image=str(ART / "sparkle.png"), rate=30, spread=360,
                speed=[20, 45], gravity=[0, 10], start_color="#fe8", end_color="#ff60c040"),
    ]


def main() -> None:
    with running_daemon(__doc__, WIDTH * SCALE, HEIGHT * SCALE) as daemon:
        daemon.run("add", "s", "stage", width=WIDTH, height=HEIGHT, background="#140c28",
                   children=nodes())
        daemon.run("show", stage="s")
        daemon.run("step", ms=2000)
        daemon.run("screenshot", str(DOCS / "images" / "sprites.png"))


if __name__ == "__main__":
    main()
