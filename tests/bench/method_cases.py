"""What methods.py times: a seeded scene, and at least one request for each method."""

import json
import random
from dataclasses import dataclass
from typing import Sequence

import numpy as np

import tiled
from harness import noise, write_png
from pictures import photo
from speaker import hiss, write_wav

MODES = {1: (320, 240), 10: (1012, 759)}
BUFFER_BYTES = 2 * 1012 * 759


@dataclass
class Case:
    """`more` says what the request has ten times of. Without it, only the scene is larger."""

    name: str
    params: dict
    more: str = ""
    before: Sequence = ()  # untimed requests around each call, on the same connection
    after: Sequence = ()
    fresh: str = ""  # a file that no cache may have

    @property
    def method(self):
        return self.name.split()[0]


class Scene:
    """A game that is not showing, a map, a surface, a few menus, and files, all `scale` times."""

    def __init__(self, daemon, folder, scale):
        self.folder, self.scale, self.rng = folder, scale, random.Random(scale)
        self.size = dict(zip(("width", "height"), MODES[scale]))
        self.images = [write_png(folder / f"{i}.png", noise(16, 16, i)) for i in range(8)]
        self.nodes = self.make_nodes(300)
        self.variables = {f"score{i}": self.rng.randrange(10 ** 6) for i in range(30 * scale)}
        daemon.call("vars", **self.variables)
        daemon.call("add", path="game", type="stage", children=self.nodes, **self.size)
        daemon.call("add", path="level", type="stage",
                    children=[{"name": "map", **tiled.tilemap(self.write_map())}])
        daemon.call("add", path="tv", type="stage", children=[{"name": "a", "type": "surface"}])
        for name in "home", *(f"menu{i}" for i in range(10 * scale)):
            daemon.call("add", path=name, type="stage",
                        children=[{"name": "title", "type": "text", "text": name}])
        daemon.call("show", stage="home", wait=True)

    def place(self):
        """With a short number as people write them, and a long one as programs compute them."""
        return {"x": round(self.rng.uniform(0, self.size["width"]), 2),
                "y": self.rng.uniform(0, self.size["height"])}

    def make_nodes(self, count):
        """Mostly sprites, with some rectangles and scores."""
        def kind():
            return self.rng.choices([
                {"type": "sprite", "image": self.rng.choice(self.images)},
                {"type": "rect", "width": 9, "height": 4, "color": "#f80"},
                {"type": "text", "text": f"{{score{self.rng.randrange(30)}}}"}], [16, 3, 1])[0]

        return [{"name": f"n{i}", **kind(), **self.place()} for i in range(count * self.scale)]

    def write_map(self):
        cells = np.random.default_rng(self.scale).integers(0, 9, (30, 100 * self.scale))
        objects = [{"id": i + 1, "name": f"o{i}", "type": self.rng.choice(["coin", "foe", "door"]),
                    "width": 8, "height": 8, **self.place()} for i in range(50 * self.scale)]
        return tiled.save(self.folder / "map.tmj", tiled.level(
            tiled.layer(cells), {"type": "objectgroup", "name": "things", "objects": objects}))

    def write_stage(self):
        path = self.folder / "stage.json"
        path.write_text(json.dumps({"type": "stage", "children": self.nodes}, indent=2))
        return str(path)

    def write_picture(self, name):
        path = self.folder / name
        photo(2 * self.size["width"], 2 * self.size["height"]).save(path)
        return str(path)

    def write_slides(self):
        (self.folder / "slides").mkdir()
        return [write_png(self.folder / f"slides/{i}.png", noise(16, 16, i))
                for i in range(20 * self.scale)]


def objects(scene):
    rng, names = scene.rng, [node["name"] for node in scene.nodes]
    paths = [f"game/{name}" for name in names]
    node, stage = rng.choice(paths), scene.write_stage()
    group = {"path": "game/wave", "type": "group", "children": scene.make_nodes(100)}
    places = [scene.place() for _ in names]
    words = " ".join(rng.choices(["insert", "coin", "to", "play", "café"], k=50 * scene.scale))
    yield Case("add", {"path": "game/shot", "type": "sprite", "image": scene.images[0]})
    yield Case("add group", group, "nodes", after=[("remove", {"path": "game/wave"})])
    yield Case("remove", {"path": "game/wave"}, "nodes", before=[("add", group)])
    yield Case("set", {"path": node, **scene.place()})
    yield Case("set text", {"path": "menu0/title", "text": words}, "text")
    yield Case("set_many", {"parent": "game", "names": names,
                            **{axis: [place[axis] for place in places] for axis in "xy"}}, "nodes")
    yield Case("batch", {"requests": [{"method": "set", "params": {"path": path, **scene.place()}}
                                      for path in paths[::3]]}, "requests")
    yield Case("get", {"path": node})
    yield Case("get stage", {"path": "game"}, "nodes")
    yield Case("get_many", {"paths": paths, "properties": ["x", "y", "visible"]}, "nodes")
    yield Case("tree", {}, "nodes")
    yield Case("load", {"file": stage}, "nodes", fresh=stage, after=[("remove", {"path": "stage"})])
    yield Case("animate", {"path": node, "to": scene.place(), "ms": 500})
    yield Case("vars", {"score1": 7}, "variables")
    yield Case("count", {"name": "score1", "by": 10})


def cameras(scene):
    camera = {"camera": "game/camera"}
    yield Case("shake", camera)
    yield Case("punch", {**camera, "x": 4, "y": 2})
    yield Case("fade", {**camera, "direction": "in"})
    yield Case("project", {**camera, **scene.place()})
    yield Case("unproject", {**camera, **scene.place()})


def maps(scene):
    layer = {"path": "level/map", "layer": "ground"}
    cell = {**layer, "x": scene.rng.randrange(100), "y": scene.rng.randrange(30)}
    yield Case("tile", cell)
    yield Case("set_tile", {**cell, "gid": 3}, after=[("set_tile", {**cell, "gid": 4})])
    yield Case("tiles", layer, "tiles")
    yield Case("objects", {"path": "level/map"}, "objects")
    yield Case("objects by name", {"path": "level/map", "name": "o7"}, "objects")


def screens(scene):
    jpeg, png = scene.write_picture("photo.jpg"), scene.write_picture("art.png")
    slides = scene.write_slides()
    home, game = ("show", {"stage": "home"}), ("show", {"stage": "game"})
    pan = {"path": "game/camera", "from": {"x": 0}, "to": {"x": 17}, "ms": 17}
    rules = [{"from": f"{i % 23}:00", "to": f"{i % 23}:{i // 23 + 10}", "days": "mon-sat",
              "do": {"method": "vars", "params": {"score2": i}}} for i in range(20 * scene.scale)]
    yield Case("show", {"stage": "game"}, "nodes", after=[home])
    yield Case("show a JPEG", {"image": jpeg}, "pixels", fresh=jpeg, after=[home])
    yield Case("preload a PNG", {"image": png}, "pixels", fresh=png)
    yield Case("transition", {"type": "iris", "direction": "out"}, "pixels", after=[home])
    yield Case("playlist", {"items": [{"image": slide} for slide in slides]}, "items", after=[home])
    yield Case("playlist of a folder", {"folder": str(scene.folder / "slides")}, "files",
               after=[home])
    yield Case("push", {"stage": "game"}, "nodes", after=[("pop", {})])
    yield Case("pop", {}, before=[("push", {"stage": "menu1"})])
    yield Case("overlay", {"stage": "game"}, "nodes",
               after=[("overlay", {"name": "game", "remove": True})])
    yield Case("schedule", {"rules": rules, "otherwise": rules[0]["do"]}, "rules",
               after=[("schedule", {"rules": []})])
    yield Case("step", {"ms": 17}, "nodes",
               before=[game, ("animate", pan)], after=[home])
    yield Case("screenshot", {}, "pixels", before=[game], after=[home])
    yield Case("screenshot raw", {"encoding": "raw"}, "pixels")
    yield Case("inject", {"touch": list(scene.place().values())}, "nodes",
               before=[game], after=[home])
    yield Case("power", {"state": "off"}, after=[("power", {"state": "on"})])
    yield Case("release", {}, after=[("acquire", {})])
    yield Case("acquire", {}, before=[("release", {})])
    yield Case("debug", {"overlay": False})


def media(scene):
    sound = write_wav(scene.folder / "coin.wav", hiss(300 * scene.scale))
    play = {"file": str(sound), "name": "coin"}
    buffer = {"buffer": 1, **scene.size, "format": "rgb565"}
    yield Case("play", play, "sound", fresh=play["file"], after=[("stop", {})])
    yield Case("stop", {"name": "coin"}, before=[("play", play)])
    yield Case("volume", {"volume": 0.5})
    yield Case("share", buffer, "pixels", after=[("unshare", {"buffer": 1})])
    yield Case("unshare", {"buffer": 1}, "pixels", before=[("share", buffer)])
    yield Case("present", {"path": "tv/a", "buffer": 1}, "pixels", before=[("share", buffer)])


def questions(scene):
    for method in "identify", "describe", "stats", "outputs", "devices", "held":
        yield Case(method, {})
    yield Case("subscribe", {"events": ["tap", "key"]}, after=[("subscribe", {"events": []})])
    yield Case("reset", {}, "stages")  # last, since it leaves nothing showing


def cases(scene):
    return [case for part in (objects, cameras, maps, screens, media, questions)
            for case in part(scene)]
