"""Makes up requests from what `describe` says, so that it covers each new property by itself."""

import json
import random

from PIL import Image

import tiled
from harness import noise, write_png

STAGES, NAMES = ("a", "b", "c"), ("p", "q", "r", "s")
FILES = {"image": ["sheet.png", "moving.gif"], "map": ["map.tmj"], "font": ["pixel"]}
BAD_FILES = ["missing.png", "cut.png", "."]
GOOD_STAGE = {"background": "#123456", "children": [
    {"name": "p", "type": "sprite", "image": "sheet.png"},
    {"name": "q", "type": "tilemap", "map": "map.tmj"}]}
# Each program takes a software renderer long to compile, so a run keeps to a few.
EFFECTS_IN_A_RUN = 2


def write_files(folder):
    write_png(folder / "sheet.png", tiled.SHEET)
    first, second = (Image.fromarray(noise(8, 8, seed)) for seed in (1, 2))
    first.save(folder / "moving.gif", save_all=True, append_images=[second], loop=0)
    (folder / "cut.png").write_bytes((folder / "sheet.png").read_bytes()[:200])
    (folder / "map.tmj").write_text(json.dumps(tiled.level(tiled.layer([[1, 2], [3, 4]]))))
    (folder / "good.json").write_text(json.dumps(GOOD_STAGE))
    (folder / "cut.json").write_text(json.dumps(GOOD_STAGE)[:-9])
    (folder / "late.json").write_text(json.dumps({"children": [
        *GOOD_STAGE["children"], {"name": "r", "type": "sprite", "image": "cut.png"}]}))


def call(method, **params):
    return {"method": method, "params": params}


class RequestMaker:
    """A `plausible` request may still be refused, as when two of its values do not go together."""

    def __init__(self, seed, description, objects):
        """`objects` is kept up to date by the caller: by path, each with its "type"."""
        self.random, self.objects = random.Random(seed), objects
        self.pick = self.random.choice
        self.types = {name: kind["properties"] for name, kind in description["types"].items()}
        self.nodes = [name for name, kind in self.types.items() if "parallax" in kind]
        self.cameras = [name for name, kind in self.types.items() if "viewport" in kind]
        self.effects = self.random.sample(
            [name for name, kind in self.types.items() if "padding" in kind and "code" not in kind],
            EFFECTS_IN_A_RUN)

    def number(self, field):
        low = max(field.get("min", -8), -8)
        high = min(field.get("max", 32), max(low, 0) + 32)
        if field["type"] == "integer":
            return self.random.randint(int(low), int(high))
        return min(max(round(self.random.uniform(low, high) * 4) / 4, low), high)

    def value(self, name, field):
        """None for what it cannot make."""
        kind = field["type"]
        if kind in ("number", "integer"):
            return self.number(field)
        if kind in ("numbers", "numbers_or_name"):
            return sorted(self.number(field) for _ in range(field["count"]))
        if kind == "boolean":
            return self.random.random() < 0.7
        if kind == "color":
            return f"#{self.random.getrandbits(24):06x}" + self.pick(["", "80"])
        if kind == "choice":
            return self.pick(field["choices"])
        if kind == "palette":
            return ["#000000", "#ff8000"]
        if name == "effects":
            return [self.spec(self.pick(self.effects)) for _ in range(self.random.randrange(3))]
        if name in ("on", "on_tap"):
            action = call("vars", tapped=self.pick(NAMES))
            return {"tap": action} if name == "on" else action
        return self.pick({**FILES, "text": ["Hi", "{p} {q}"], "follow": NAMES}.get(name, [None]))

    def bad_value(self, field):
        if field.get("read_only"):
            return 1
        if field["type"] == "file":
            return self.pick(BAD_FILES)
        if field["type"] in ("number", "integer"):
            return self.pick([field.get("max", 1e9) + 1, field.get("min", -1e9) - 1, "1", [1]])
        return 7 if field["type"] == "boolean" else True

    def properties(self, kind, most=4):
        fields = [item for item in self.types[kind].items() if not item[1].get("read_only")]
        chosen = self.random.sample(fields, min(self.random.randint(1, most), len(fields)))
        values = {name: self.value(name, field) for name, field in chosen}
        return {name: value for name, value in values.items() if value is not None}

    def spec(self, kind):
        needs = {"sprite": {"image": "sheet.png"}, "tilemap": {"map": "map.tmj"},
                 "rect": {"width": 9, "height": 9}, "text": {"text": "{p}!", "font": "pixel"}}
        spec = {"type": kind, **needs.get(kind, {}), **self.properties(kind)}
        if kind in ("stage", "group") and self.random.random() < 0.7:
            spec["children"] = [{"name": name, **self.spec(self.pick(self.nodes))}
                                for name in self.random.sample(NAMES, 2)]
        return spec

    def path(self, kinds=None):
        """Raises IndexError if there is no such object."""
        return self.pick([path for path, each in self.objects.items()
                          if kinds is None or each["type"] in kinds])

    def add_stage(self):
        return call("add", path=self.pick(STAGES), **self.spec("stage"))

    def add_node(self):
        return call("add", path=f"{self.path(['stage', 'group'])}/{self.pick(NAMES)}",
                    **self.spec(self.pick(self.nodes)))

    def add_camera(self):
        return call("add", path=f"{self.path(['stage'])}/eye", **self.spec(self.pick(self.cameras)))

    def add_effect(self):
        return call("add", path=f"{self.path(self.nodes)}/effects/0",
                    **self.spec(self.pick(self.effects)))

    def set(self):
        path = self.path()
        return call("set", path=path, **self.properties(self.objects[path]["type"]))

    def set_many(self):
        parent = self.path(["stage", "group"])
        names = [name for name in NAMES if f"{parent}/{name}" in self.objects]
        return call("set_many", parent=parent, names=names, **{
            key: [self.value(key, self.types["group"][key]) for _ in names]
            for key in self.random.sample(["x", "y", "alpha", "tint", "visible"], 2)})

    def remove(self):
        return call("remove", path=self.path())

    def animate(self):
        path = self.path()
        name, field = self.pick([item for item in self.types[self.objects[path]["type"]].items()
                                 if item[1]["type"] in ("number", "color")])
        return call("animate", path=path, to={name: self.value(name, field)},
                    ms=self.pick([0, 50, 500]), delay=self.pick([0, 20]))

    def load(self):
        return call("load", file="good.json", name=self.pick(STAGES), watch=False)

    def vars(self):
        return call("vars", **{self.pick(NAMES): self.pick(["1", "two", None])})

    def set_tile(self):
        return call("set_tile", path=self.path(["tilemap"]), layer="ground", x=0, y=0,
                    gid=self.random.randrange(9))

    def batch(self):
        return call("batch", requests=[self.change() for _ in range(self.random.randint(1, 5))])

    def present(self):
        what = self.pick([{"stage": self.path(["stage"])}] * 4 + [{"image": "moving.gif"}])
        return call(self.pick(["show", "push"]), **what,
                    transition=self.pick([None, None, "iris", "crossfade"]))

    def one_of(self, *makers):
        while True:
            try:
                return self.pick(makers)()
            except IndexError:
                continue

    def change(self):
        return self.one_of(self.add_stage, *[self.add_node, self.set] * 4, self.add_camera,
                           self.add_effect, self.set_many, self.remove, self.animate, self.load,
                           self.vars, self.set_tile)

    def plausible(self):
        return self.one_of(*[self.change] * 6, self.batch, self.batch, self.present, self.present,
                           lambda: call("pop"), lambda: call("step", ms=self.pick([16, 600])))

    def spoiled(self):
        """An add or a set whose last property is wrong."""
        request = self.one_of(self.add_stage, self.add_node, self.add_camera, self.set, self.set)
        params = request["params"]
        fields = self.types[params.get("type") or self.objects[params["path"]]["type"]]
        name = self.pick([*fields, "no_such_property"])
        params.pop(name, None)
        params[name] = self.bad_value(fields[name]) if name in fields else 1
        return request

    def spoiled_many(self):
        request = self.set_many()
        request["params"]["rotation"] = [1] * (len(request["params"]["names"]) - 1) + ["last"]
        return request

    def bad_change(self):
        return self.one_of(
            *[self.spoiled] * 4, self.spoiled_many,
            lambda: call("load", file=self.pick(["cut.json", "late.json"]), name=self.pick(STAGES)),
            lambda: call("remove", path="nowhere"),
            lambda: call("vars", p="kept", q=[]),
            lambda: call("animate", path=self.path(self.nodes), to={"x": 5, "alpha": 9}, ms=0),
            lambda: call("set", path=self.path(["stage"]), on={"tap": call("no_such_method")}))

    def invalid(self):
        def late_failure():
            earlier, last = self.batch()["params"]["requests"], self.bad_change()
            if last["method"] == "set":  # what is wrong for one type may be right for another
                last["params"]["no_such_property"] = 1
            return call("batch", requests=[*earlier, last])

        def bad_show():
            return call(self.pick(["show", "push"]), **self.pick([
                {"image": self.pick(BAD_FILES)}, {"file": "late.json"}, {"stage": "nowhere"},
                {"file": "good.json", "transition": {"type": "mask", "mask": "cut.png"}}]))

        return self.one_of(*[self.bad_change, late_failure] * 3, bad_show)
