#!/usr/bin/env python3
"""Rewrites the gallery of effects.md, pictures and text, from a headless daemon.

Usage: docs/make_gallery.py BUILD_FOLDER
"""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

DOCS = Path(__file__).resolve().parent
ART = DOCS.parent / "data" / "art"
SHADERS = DOCS.parent / "data" / "shaders" / "effects"
HEADING = "## Gallery\n"
WIDTH, HEIGHT, SCALE = 240, 72, 3

# These are at home on a whole view, and the rest on sprites.
ON_A_VIEW = {"scanlines", "sepia", "vignette"}
# With its defaults it changes nothing.
SHOWN_WITH: dict[str, Json] = {
    "color_matrix": {"matrix": [0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0]},
}


class Daemon:
    def __init__(self, build: Path, socket: Path, mode: str) -> None:
        self.command = [str(build / "scanstage"), "--socket", str(socket)]
        self.process = subprocess.Popen([
            build / "scanstaged", "--socket", socket, "--output", "headless", "--clock", "manual",
            "--format", "xrgb8888", "--mode", mode])
        while not socket.exists() and self.process.poll() is None:
            time.sleep(0.02)

    def run(self, *words: str, **params: Any) -> str:
        pairs = [f"{key}:={json.dumps(value)}" for key, value in params.items()]
        return subprocess.check_output([*self.command, *words, *pairs], text=True)

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()


@contextlib.contextmanager
def running_daemon(usage: str | None, width: int, height: int) -> Iterator[Daemon]:
    """A daemon from the build folder that the command line names."""
    if len(sys.argv) != 2:
        sys.exit(usage)
    with tempfile.TemporaryDirectory() as folder:
        daemon = Daemon(Path(sys.argv[1]).resolve(), Path(folder, "socket"), f"{width}x{height}")
        try:
            yield daemon
        finally:
            daemon.stop()


def replace_gallery(page: Path, gallery: str) -> None:
    text = page.read_text()
    introduction = text[:text.index("\n### ", text.index(HEADING))]
    page.write_text(f"{introduction}\n{gallery}")


def sprite(name: str, x: int, y: int, **properties: Any) -> Json:
    return {"name": name, "type": "sprite", "image": str(ART / f"{name}.png"), "x": x, "y": y,
            **properties}


def sunset() -> list[Json]:
    return [sprite("sky", 0, -108), sprite("sun", 72, 4), sprite("mountains", -40, -6),
            sprite("hero", 70, 12)]


def before_and_after(effect: Json) -> Json:
    half = WIDTH // 2
    if effect["type"] in ("crt", "dot_matrix"):
        return {"children": sunset(), "effects": [effect]}
    if effect["type"] in ON_A_VIEW:
        return {"children": sunset(), "cameras": [
            {"name": f"side{side}", "type": "camera2d", "x": 60, "effects": [effect] * side,
             "viewport": [side * half, 0, half, HEIGHT]} for side in (0, 1)]}
    return {"background": "#38406a", "children": [
        {"name": f"side{side}", "type": "group", "x": side * half, "children": [
            sprite("hero", 8, 20, effects=[effect] * side),
            sprite("crystal", 76, 10, effects=[effect] * side)]} for side in (0, 1)]}


def section(name: str, described: Json) -> str:
    note = f" Shown with `{json.dumps(SHOWN_WITH[name])}`." if name in SHOWN_WITH else ""
    return "\n".join([
        f"### `{name}`", "", f"{described['help']}.{note} [Parameters](reference.md#{name})", "",
        f"![{name}](images/effects/{name}.png)", ""])


def make_gallery(daemon: Daemon) -> str:
    sections = []
    types = json.loads(daemon.run("describe"))["types"]
    for name in sorted(file.stem for file in SHADERS.glob("*.glsl")):
        stage = before_and_after({"type": name, **SHOWN_WITH.get(name, {})})
        daemon.run("add", name, "stage", width=WIDTH, height=HEIGHT, **stage)
        daemon.run("show", stage=name)
        daemon.run("screenshot", str(DOCS / "images" / "effects" / f"{name}.png"))
        sections.append(section(name, types[name]))
    return "\n".join(sections)


def main() -> None:
    with running_daemon(__doc__, WIDTH * SCALE, HEIGHT * SCALE) as daemon:
        replace_gallery(DOCS / "effects.md", make_gallery(daemon))


if __name__ == "__main__":
    main()
