"""Random files and actions. An action is a name and parameters, as the model's `do` takes them."""

import random

from model import SETTINGS, Model

COLUMNS, ROWS = 16, 12
PICTURES = ["a.png", "b.png", "c.png"]
CLIPS = {"x.mp4": 0, "y.mp4": 16}
FOLDER = ["album/2.png", "album/10.png", "album/B.png", "album/a.png", "album/c.mp4",
          "album/d.png.part", "spare/1.png"]
STAGE_FILES = ["title.json", "menu.json"]
BADGE_FILES = ["clock.json", "news.json"]
BUILT = ["game", "scores", "film"]
CLIENTS = ["one", "two"]
WEIGHTS = {"show": 8, "playlist": 9, "push": 9, "queue": 6, "pop": 5, "overlay": 5, "schedule": 3,
           "power": 4, "load": 1, "add": 5, "remove": 2, "die": 4, "lend": 4, "file": 9,
           "step": 30, "restart": 3, "reset": 0.5}


def is_allowed(model, action, params):
    """Whether it can be done now, and the manual says what comes of it."""
    if action in ("save", "delete"):
        return (not model.is_read_ahead(params["file"])
                and (action == "save" or params["file"] in model.files))
    return action not in ("release", "run") or not model.loan


class Dice(random.Random):
    model = None

    def stage(self, names):
        """Mostly one that is there."""
        return self.choice([name for name in names if name in self.model.stages] * 8 + names)

    def color(self):
        return "#" + "".join(self.choice(["00", "55", "aa", "ff"]) for _ in "rgb")

    def maybe(self, chance, **params):
        return params if self.random() < chance else {}

    def ms(self):
        return self.choice([300, 400, 700, 1200])

    def transition(self):
        return self.maybe(0.3, transition={"type": self.choice(["crossfade", "push", "fade"]),
                                           "ms": self.choice([200, 400])})

    def opaque_stage(self):
        return {"background": self.color(), **self.maybe(0.5, width=COLUMNS, height=ROWS)}

    def clear_stage(self):
        """Its bar lies in the top row, where others overlap it and no video's number is read."""
        bar = {"name": "bar", "type": "rect", "color": self.color(), "x": self.randrange(10),
               "width": 7, "height": 1}
        return {"background": "#00000000", "width": COLUMNS, "height": ROWS, "fit": "stretch",
                "children": [bar]}

    def data(self, file):
        if file.endswith(".mp4"):
            return self.choice(list(CLIPS.values()))
        if not file.endswith(".json"):
            return self.color()
        if file == "list.json":
            return self.playlist(has_stages=False)
        return self.clear_stage() if file in BADGE_FILES or "glass" in file else self.opaque_stage()

    def files(self):
        names = [*SETTINGS.values(), *PICTURES, *self.sample(FOLDER, 4), *STAGE_FILES, *BADGE_FILES,
                 "list.json", *(f"{output}-glass.json" for output in SETTINGS)]
        return {**{name: self.data(name) for name in names}, **CLIPS}

    def picture(self):
        images = self.sample(["missing.png", *PICTURES, *CLIPS], 2)
        return self.choice([
            {"image": self.choice(PICTURES)}, {"image": self.choice(PICTURES)},
            {"image": self.choice(list(CLIPS))}, {"image": images},
            {"image": "missing.png", "text": " ", "background": "#555555"}])

    def subject(self):
        return self.choice([
            self.picture(), self.picture(), {"file": self.choice(STAGE_FILES)},
            {"image": self.choice(list(CLIPS)), "loop": False},
            {"stage": self.stage(BUILT)}, {"stage": self.stage([*BUILT, "title", "menu"])}])

    def item(self, has_stages):
        kinds = [self.picture(), self.picture(), {"folder": self.choice(["album", "spare"])}]
        if has_stages:
            kinds += [self.choice([{"file": self.choice(STAGE_FILES)}] * 2
                                  + [{"stage": self.stage(BUILT)}])]
        return {**self.choice(kinds), **self.maybe(0.3, ms=self.ms()), **self.transition()}

    def playlist(self, has_stages=True):
        items = [self.item(has_stages) for _ in range(self.randint(1, 4))]
        if any("folder" in item for item in items):
            # Their mean time says how often an empty folder is looked at, and must fit the ticks.
            items = [{key: item[key] for key in item if key != "ms"} for item in items]
        what = self.choice([{"items": items}] * 2 + [{"folder": self.choice(["album", "spare"])}])
        return {**what, "ms": self.ms(), **self.maybe(0.2, loop=False), **self.transition()}

    def overlay(self):
        file = self.choice(BADGE_FILES)
        name = file.removesuffix(".json")
        return self.choice([{"name": name, "file": file}, {"name": name, "file": file},
                            {"name": name, "remove": True},
                            {"name": self.choice([name, "own"]), "stage": "badge"}])

    def push(self, output):
        glass = self.choice([{"file": f"{output}-glass.json"}, {"stage": f"{output}-pane"}])
        return {**self.choice([self.subject(), self.subject(), glass]),
                **self.maybe(0.7, ms=self.ms()), **self.transition()}

    def requests(self):
        requests = []
        for output in self.sample(list(SETTINGS), self.randint(1, 2)):
            shown = self.choice([("show", {**self.picture(), **self.transition()}),
                                 ("show", {"file": self.choice(STAGE_FILES)}),
                                 ("playlist", self.playlist(has_stages=False))])
            kinds = [shown, ("power", {"state": "off"}), ("overlay", self.overlay())]
            requests += [{"method": method, "params": {**params, "output": output}}
                         for method, params in self.sample(kinds, self.randint(1, 2))]
        return requests

    def schedule(self, now):
        def rule():
            start = now // 1000 + self.randrange(4)
            ends = [f"12:{second // 60:02}:{second % 60:02}"
                    for second in (start, start + self.randint(1, 5))]
            return {"from": ends[0], "to": ends[1], "do": self.requests()}

        rules = [rule() for _ in range(self.randrange(4))]
        return {"rules": rules, **self.maybe(0.5 if rules else 0, otherwise=self.requests())}

    def add(self):
        path = self.choice([*BUILT, "badge", *(f"{output}-pane" for output in SETTINGS)])
        film = {"width": 64, "height": 48,
                "children": [{"name": "clip", "type": "video", "file": "x.mp4"}]}
        stage = (film if path == "film" else self.opaque_stage() if path in BUILT
                 else self.clear_stage())
        return {"path": path, **stage, **self.maybe(0.6, owner=self.choice(CLIENTS))}

    def file(self):
        file = self.choice([*PICTURES, *FOLDER, *STAGE_FILES, *BADGE_FILES, "list.json"])
        if file in self.model.files and self.random() < 0.5:
            return "delete", {"file": file}
        return "save", {"file": file, "data": self.data(file)}

    def lend(self, on):
        if not self.model.loan:
            return self.choice([("run", on), ("release", on),
                                ("release", {**on, "client": self.choice(CLIENTS)})])
        holder = self.model.loan.holder
        return self.choice([
            ("acquire", {}), ("die", {"client": holder}) if holder else ("step", {"ms": 30000}),
            ("acquire", {"client": holder} if holder in CLIENTS else {})])

    def action(self, kind, output):
        model, on = self.model, {"output": output}
        stages = sorted(model.stages.keys() - {"first"}) or ["game"]
        return {
            "show": lambda: (kind, {**on, **self.subject(), **self.transition()}),
            "playlist": lambda: (kind, {**on, **self.choice(
                [self.playlist()] * 6 + [{"file": "list.json"}] * 2 + [{"items": []}])}),
            "push": lambda: (kind, {**on, **self.push(output)}),
            "queue": lambda: ("push", {
                **on, **self.push(output), "queue": True,
                **self.maybe(0.4, priority=self.randint(-1, 2)),
                **self.maybe(0.4, expire=self.ms() - 150)}),
            "pop": lambda: (kind, {**on, **self.maybe(0.2, all=True), **self.transition()}),
            "overlay": lambda: (kind, {**on, **self.overlay()}),
            "schedule": lambda: (kind, self.schedule(model.now)),
            "power": lambda: (kind, {**on, "state": self.choice(["on", "on", "off"])}),
            "load": lambda: (kind, {"file": self.choice(STAGE_FILES)}),
            "add": lambda: (kind, self.add()),
            "remove": lambda: (kind, {"path": self.choice(stages)}),
            "die": lambda: (kind, {"client": self.choice(CLIENTS)}),
            "lend": lambda: self.lend(on),
            "plug": lambda: (kind, {**on, "is_in": output in model.unplugged}),
            "file": lambda: self.file(),
            "step": lambda: (kind, {"ms": self.choice([100, 100, 200, 300, 500, 900, 2000])}),
            "restart": lambda: (kind, {"down": self.choice([0, 0, 3]),
                                       **self.maybe(0.5, kill=True)}),
            "reset": lambda: (kind, {}),
        }[kind]()


def roll(seed, length, weights=WEIGHTS):
    """Returns the files and the actions. Each seed favours some kinds, so that those pile up."""
    dice = Dice(seed)
    files, actions = dice.files(), []
    model = dice.model = Model(files)
    weights = {kind: weight * dice.choice([0.5, 1, 2]) for kind, weight in weights.items()}
    while len(actions) < length:
        [kind], output = dice.choices(list(weights), weights.values()), dice.choice(list(SETTINGS))
        for _ in range(dice.randint(1, 3) if kind in ("queue", "add") else 1):
            action, params = dice.action(kind, output)
            if is_allowed(model, action, params):
                model.attempt(action, **params)
                actions.append((action, params))
    return files, actions[:length]
