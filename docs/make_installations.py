#!/usr/bin/env python3
"""Remakes the example marquee's video, and the pictures that open the installation guides.

What is on each screen comes from a headless daemon. The furniture is drawn here.

Usage: docs/make_installations.py BUILD_FOLDER
"""

import base64
import contextlib
import io
import json
import subprocess
import sys
from collections.abc import Iterator

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps  # type: ignore[import]

from make_gallery import DOCS, Json, running_daemon, sprite

sys.path.insert(0, str(DOCS.parent / "src/client/python"))

import scanstage  # noqa: E402

IMAGES, DATA = DOCS / "images", DOCS.parent / "data"
EXAMPLES, SHOWCASE = DATA / "examples", DATA / "showcase"
SIZE = 1600, 1200  # of a picture, which is saved at half of that
LAP, RATE = 2400, 25  # the title's scenery repeats after so many ms; frames a second

Box = tuple[int, int, int, int]


@contextlib.contextmanager
def screen(width: int, height: int) -> Iterator[scanstage.Client]:
    with running_daemon(__doc__, width, height) as daemon:
        with scanstage.connect(daemon.command[-1]) as display:
            yield display


def look(display: scanstage.Client, after: float) -> Image.Image:
    display.step(after)
    return Image.open(io.BytesIO(base64.b64decode(display.screenshot()["data"]))).convert("RGB")


def sway(start: Json, end: Json) -> Json:
    return {"from": start, "to": end, "ms": LAP, "ease": "sine_in_out", "yoyo": True, "repeat": -1}


def marquee_stage() -> Json:
    """The showcase's title, widened, with a jet on each side. It repeats after two laps."""
    stage: Json = json.loads((SHOWCASE / "title.json").read_text().replace(
        '"art/', f'"{SHOWCASE}/art/'))
    nodes = {node["name"]: node for node in stage["children"]}
    jet, front = nodes.pop("jet"), nodes["front"]
    nodes["ground"]["cycle"][0]["ms"] = 100
    stage["cameras"][0]["animations"] = [sway({"roll": -2}, {"roll": 2})]
    shine = {"type": "shine", "width": 14, "speed": 0, "progress": 0, "animations": [
        {"from": {"progress": 0}, "to": {"progress": 1}, "ms": LAP, "repeat": -1}]}
    front["children"] = [{**front["children"][0], "x": 280, "y": 98, "effects": [shine],
                          "animations": []}]
    jets = [{**jet, "name": f"jet{side + 1}", "size": 72, "x": 146 * side, "animations": [sway(
        {"y": -146 + 9 * side, "rotation": -10 - 14 * side, "tilt_y": -14},
        {"y": -146 - 9 * side, "rotation": 10 - 14 * side, "tilt_y": 14})]} for side in (-1, 1)]
    return {"width": 560, "height": 240, "cameras": stage["cameras"],
            "children": [*nodes.values(), *jets]}


def film_marquee() -> Image.Image:
    """Returns one of its frames."""
    with screen(560, 240) as display:
        display.call("add", path="marquee", type="stage", **marquee_stage())
        display.show("marquee")
        frames = [look(display, 1000 / RATE).crop((0, 40, 560, 180))
                  for _ in range(2 * LAP * RATE // 1000)]
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgb24", "-s",
                    "560x140", "-r", str(RATE), "-i", "-", "-vf", "scale=1120:280:flags=neighbor",
                    "-pix_fmt", "yuv420p", "-crf", "27", "-colorspace", "smpte170m", "-bitexact",
                    EXAMPLES / "marquee/skylance.mp4"],
                   input=b"".join(frame.tobytes() for frame in frames), check=True)
    return frames[len(frames) // 2]


class Room:
    """A wall, with things in front of it."""

    def __init__(self, top: str, bottom: str) -> None:
        self.picture = ImageOps.colorize(Image.linear_gradient("L").resize(SIZE), top, bottom)
        self.lights = Image.new("RGB", SIZE)
        self.pen = ImageDraw.Draw(self.picture)

    def halo(self, box: Box, color: str, radius: int) -> None:
        mask = Image.new("L", SIZE)
        ImageDraw.Draw(mask).rectangle(box, 255)
        self.picture.paste(color, mask=mask.filter(ImageFilter.GaussianBlur(radius)))

    def panel(self, box: Box, top: str, bottom: str) -> None:
        shade = Image.linear_gradient("L").resize((box[2] - box[0], box[3] - box[1]))
        self.picture.paste(ImageOps.colorize(shade, top, bottom), box)

    def mount(self, shown: Image.Image, box: Box, bezel: int) -> None:
        left, top, right, bottom = box
        self.pen.rounded_rectangle((left - bezel, top - bezel, right + bezel, bottom + bezel),
                                   bezel, "#08080c", "#34343f", 2)
        for layer in self.picture, self.lights:
            layer.paste(shown.resize((right - left, bottom - top), Image.LANCZOS), box)

    def disc(self, x: int, y: int, across: int, down: int, color: str) -> None:
        self.pen.ellipse((x - across, y - down, x + across, y + down), color)

    def speaker(self, x: int, y: int, radius: int) -> None:
        for share, color in (1, "#3a3648"), (0.92, "#0a0910"), (0.7, "#17151f"), (0.3, "#2a2736"):
            self.disc(x, y, round(radius * share), round(radius * share), color)

    def button(self, x: int, y: int, color: str, side: str) -> None:
        self.disc(x, y + 10, 39, 21, "#0a0910")
        self.disc(x, y + 6, 31, 16, side)
        self.disc(x, y - 2, 31, 16, color)

    def save(self, name: str, glow: float) -> None:
        bloom = self.lights.filter(ImageFilter.GaussianBlur(40)).point(lambda level: level * glow)
        ImageChops.screen(self.picture, bloom).reduce(2).save(IMAGES / name, quality=88,
                                                              subsampling=0, optimize=True)


def draw_cabinet(marquee: Image.Image) -> None:
    with screen(960, 720) as display:
        stage = display.stage("game", width=320, height=240, effects=[{"type": "crt"}])
        stage.sprite(image=IMAGES / "showcase.png")
        stage.show()
        game = look(display, 0)
    room = Room("#120a2c", "#05040e")
    room.halo((260, 60, 1340, 900), "#5a2480", 130)
    room.panel((330, 40, 1270, 1200), "#221d33", "#0d0b16")
    room.panel((330, 300, 1270, 384), "#0c0a14", "#262038")
    for x in 470, 1130:
        room.speaker(x, 342, 30)
    room.mount(marquee, (352, 62, 1248, 286), 10)
    room.mount(game, (440, 420, 1160, 960), 22)
    room.pen.polygon([(330, 1004), (1270, 1004), (1350, 1150), (250, 1150)], "#30245c")
    room.panel((250, 1150, 1350, 1200), "#1a1333", "#0a0814")
    room.pen.line([(250, 1150), (1350, 1150)], "#ffb040", 5)
    room.pen.line([(313, 41), (1287, 41)], "#e8483c", 20)
    for edge, out in (322, -80), (1278, 80):
        room.pen.line([(edge, 32), (edge, 1004), (edge + out, 1150), (edge + out, 1200)],
                      "#e8483c", 20, "curve")
    room.disc(540, 1088, 56, 24, "#0a0910")
    room.pen.line([(540, 1086), (532, 1010)], "#c4c8d8", 14)
    room.disc(531, 996, 38, 38, "#e8382c")
    room.disc(519, 982, 11, 9, "#ffb8a8")
    for column, colors in enumerate([("#ffd040", "#a87810"), ("#40c8ff", "#1868a0"),
                                     ("#ff5080", "#a01c48")]):
        for row in 0, 1:
            room.button(850 + 112 * column + 22 * row, 1046 + 56 * row, *colors)
    room.save("cabinet.jpg", 0.22)


def draw_shop() -> None:
    shop = EXAMPLES / "signage"
    with screen(540, 960) as display:
        display.vars(status="Open today until 16:00")
        display.overlay(file=shop / "frame.json")
        display.playlist(file=shop / "slides.json")
        views = [look(display, 2000), look(display, 24_000)]
        display.show(file=shop / "menu.json")
        views.append(look(display, 2000))
    room = Room("#efe4d2", "#c9b79c")
    room.panel((0, 1090, 1600, 1200), "#6c4a30", "#402a1a")
    room.panel((0, 1062, 1600, 1090), "#f6f0e6", "#d8cebe")
    for place, view in enumerate((views[1], views[0], views[2])):
        left = 70 + 505 * place
        room.halo((left - 8, 160, left + 470, 980), "#7c6c58", 22)
        room.mount(view, (left, 140, left + 450, 940), 14)
    room.save("shop.jpg", 0)


def draw_pinball() -> None:
    with screen(1024, 256) as display:
        display.vars(score=2_130_750, ball=1, credits=2)
        display.show(file=EXAMPLES / "pinball/board.json")
        score = look(display, 0)
    with screen(1280, 640) as display:
        display.call("add", path="glass", type="stage", width=320, height=160, children=[
            sprite("sky", 0, -50), sprite("sun", 112, 52), sprite("mountains", 0, 88),
            sprite("hero", 36, 76), sprite("logo", 36, 16)])
        display.show("glass")
        glass = look(display, 0)
    room = Room("#081428", "#04060c")
    room.halo((180, 80, 1420, 1000), "#173c78", 120)
    room.panel((170, 30, 1430, 1040), "#23222e", "#111018")
    room.pen.rectangle((170, 30, 1430, 1040), None, "#8c90a4", 8)
    room.mount(glass, (208, 68, 1392, 660), 10)
    room.mount(score, (352, 736, 1248, 960), 20)
    for x in 254, 1346:
        room.speaker(x, 848, 62)
    room.pen.polygon([(300, 1044), (1300, 1044), (1420, 1200), (180, 1200)], "#281c58")
    for edge, out in (300, -120), (1300, 120):
        room.pen.line([(edge, 1044), (edge + out, 1204)], "#b8bccc", 22)
    for x, y in (600, 1140), (800, 1100), (1000, 1140):
        room.disc(x, y + 26, 62, 20, "#100a28")
        room.disc(x, y + 12, 44, 18, "#f4ecdc")
        room.disc(x, y - 6, 66, 22, "#e8483c")
        room.disc(x, y - 9, 34, 10, "#ffd870")
    room.save("pinball.jpg", 0.25)


def main() -> None:
    draw_cabinet(film_marquee())
    draw_shop()
    draw_pinball()


if __name__ == "__main__":
    main()
