"""What two outputs should show, as the manual tells it. It knows nothing of the daemon.

A request is a method here, with the same parameters. In `files`, a picture is its colour, a video
is the number of its first frame, and a stage file or a playlist is its JSON.
"""

import re
from collections import namedtuple
from dataclasses import dataclass, field

TICK = 50  # every time, in milliseconds, is a multiple of this
FRAME_MS, CLIP_MS = 100, 600
MAX_PUSHES = 8
SHOWING = "show", "playlist"
SETTINGS = {"main": "first.json", "side": "first.png"}  # each output's `stage`


class Refused(Exception):
    """The request gets an error, and changes nothing."""


class LacksFile(Refused):
    pass


@dataclass(eq=False)
class Content:
    """A stage, a picture or a video."""

    background: str = "#000000"
    rects: list = field(default_factory=list)
    clip: int = None
    loops: bool = True
    position: int = 0
    owner: str = None
    file: object = None  # a stage's, or a picture's with what it held

    def has_ended(self):
        return self.clip is not None and not self.loops and self.position >= CLIP_MS

    def frame(self):
        position = CLIP_MS - 1 if self.has_ended() else self.position % CLIP_MS
        return self.clip + position // FRAME_MS


NOTHING = Content()  # in place of a stage that was removed. No transition leads to it


@dataclass(eq=False)
class Layer:
    """What is shown, a push or an overlay. It follows a `stage` by name, or has its own content."""

    request: dict
    stage: str = None
    own: Content = None
    left: int = None  # of its time
    ends_with_video: bool = False
    id: int = None  # if it came by the queue


Waiting = namedtuple("Waiting", "id priority expires request")


@dataclass
class Transition:
    type: str
    ms: int
    leaving: list  # the contents that go on playing in a fade's first half
    arriving: list
    passed: int = 0


@dataclass
class Playlist:
    request: dict
    items: list
    ms: int
    loop: bool = True
    transition: dict = None
    index: int = 0  # of the item on screen
    name: str = ""  # in its folder
    is_waiting: bool = True  # so the item at that place is still to come
    is_listed: bool = True  # or else a save has taken the item on screen away

    def has_folder(self):
        return any("folder" in item for item in self.items)

    def place(self):
        """A lone folder's has no index, and so means the first folder of any later list."""
        return None if self.name and len(self.items) == 1 else self.index, self.name

    def go_to(self, index, name):
        if index is None:
            index = next((i for i, item in enumerate(self.items) if "folder" in item), None)
        if index is not None and index < len(self.items):
            self.index, self.name = index, name


def natural(name):
    return [int(part) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())]


def subject(request):
    keys = "stage", "file", "image", "text", "loop", "folder"
    return {key: request[key] for key in keys if key in request}


class Output:
    def __init__(self, model, name):
        self.model, self.name = model, name
        self.stack = [Layer({}, own=Content())]  # what is shown, and then the pushes
        self.overlays, self.queue = {}, []
        self.playlist = self.transition = None
        self.last_id = self.shows = 0
        self.is_off = False
        self.last_frame = None  # the contents of a transition that has ended, until the next step
        self.kept = None  # the method and the parameters that a restart repeats
        self.owed = None  # the same, while the restart lacks a file for it
        self.kept_overlays = {}

    # What can be seen

    def state(self):
        model = self.model
        if model.loan and (model.loan.output == self.name or model.loan.holder != "run"):
            return "lent"
        return "waiting" if self.name in model.unplugged else "off" if self.is_off else "on"

    def content(self, layer):
        return layer.own or self.model.stages[layer.stage]

    def uncovered(self):
        """The layers from the topmost opaque one up."""
        opaque = [i for i, layer in enumerate(self.stack)
                  if len(self.content(layer).background) == len("#rrggbb")]
        return self.stack[max(opaque, default=0):]

    def seen(self):
        return [self.content(layer) for layer in self.uncovered()]

    def playing(self):
        transition = self.transition
        if self.state() != "on":
            return []
        if transition and transition.type == "fade" and transition.passed < transition.ms / 2:
            return transition.leaving
        return self.seen()

    def change(self, stack, transition):
        leaving = [] if self.transition else self.seen()
        self.stack, self.last_frame = stack, None
        transition = None if stack[-1].own is NOTHING else transition
        self.transition = transition and Transition(**transition, leaving=leaving,
                                                    arriving=self.seen())

    def tell(self, event, detail=None):
        self.model.events.append((self.name, event, detail))

    def tell_done(self, push):
        if push.id:
            self.tell("push_done", push.id)

    # Showing

    def show(self, **request):
        layer = self.model.open(request)
        layer.left, layer.ends_with_video = None, False
        self.model.keep_stage(layer.stage)
        self.replace_all(layer)
        self.keep("show", {"stage": layer.stage} if layer.stage
                  else {**request, "transition": None})

    def keep(self, method, request):
        self.kept, self.owed = (method, dict(request)), None
        self.shows += 1

    def show_setting(self):
        file = SETTINGS[self.name]
        self.replace_all(self.model.open({"file" if file.endswith("json") else "image": file}))

    def replace_all(self, layer):
        self.end_pushes()
        self.playlist = None
        self.change([layer], layer.request.get("transition"))

    def power(self, state):
        self.is_off = state == "off"

    def overlay(self, name, remove=False, **request):
        if remove:
            self.overlays.pop(name, None)
            self.kept_overlays.pop(name, None)
        else:
            self.overlays[name] = self.model.open(request)
            self.kept_overlays[name] = request
            self.model.keep_stage(request.get("stage"))

    # Playlists

    def play(self, start=(0, ""), **request):
        if request.get("items") == []:
            return self.stop_playlist()
        playlist = self.read_playlist(request)
        playlist.go_to(*start)
        if any(item["stage"] not in self.model.stages
               for item in playlist.items if "stage" in item):
            raise Refused
        if not playlist.has_folder() and not any(map(self.model.can_open, playlist.items)):
            raise LacksFile
        for item in playlist.items:
            if item.get("file") in self.model.files:
                item["stage"] = self.model.build(item.pop("file"))
        self.keep("play", request)
        layer = self.take_item(playlist) or Layer({}, own=Content(), left=self.rest(playlist))
        self.replace_all(layer)
        self.playlist = playlist

    def read_playlist(self, request):
        given = {**self.model.read(request["file"]), **request} if "file" in request else request
        items = given.get("items") or [{"folder": given["folder"]}]
        return Playlist(request, [dict(item) for item in items], given["ms"],
                        given.get("loop", True), given.get("transition"))

    def reread_playlist(self):
        """The new list goes on from the item on screen, or else from where that was."""
        old = self.playlist
        new = self.playlist = self.read_playlist(old.request)
        new.is_waiting, new.index = old.is_waiting, old.index
        playing = subject(old.items[old.index]) if old.is_listed else None
        same = [i for i, item in enumerate(new.items) if subject(item) == playing]
        new.is_listed = bool(same)
        if same:
            new.index, new.name = next((i for i in same if i >= old.index), same[-1]), old.name
        self.kept[1]["start"] = new.place()

    def stop_playlist(self):
        if self.kept and self.kept[0] == "play":
            self.kept = "play_and_stop", self.kept[1]
        if self.owed and self.owed[0] == "play":
            self.owed = self.kept
        self.playlist = None
        self.stack[0].left, self.stack[0].ends_with_video = None, False

    def play_and_stop(self, **request):
        self.play(**request)
        self.stop_playlist()

    def coming(self, playlist):
        """The index, the name in its folder and the request of all that follows, for one round."""
        places = [(i, name, {**item, "image": f"{item['folder']}/{name}"} if name else item)
                  for i, item in enumerate(playlist.items)
                  for name in (self.model.list(item["folder"]) if "folder" in item else [""])]
        here = playlist.index, natural(playlist.name)
        is_past = playlist.is_listed and not playlist.is_waiting
        past = [place for place in places
                if (at := (place[0], natural(place[1]))) < here or (is_past and at == here)]
        return places[len(past):] + (past if playlist.loop or playlist.is_waiting else [])

    def take_item(self, playlist):
        for index, name, item in self.coming(playlist):
            if self.model.can_open(item):
                request = {"transition": playlist.transition, "loop": "ms" in item, **item}
                layer = self.model.open(request)
                if not layer.ends_with_video:
                    layer.left = item.get("ms", playlist.ms)
                playlist.index, playlist.name = index, name
                playlist.is_waiting, playlist.is_listed = False, True
                self.kept[1]["start"] = playlist.place()
                self.tell("playlist_item", index)
                return layer
        return None

    def rest(self, playlist):
        return min(playlist.ms, 1000) if playlist.has_folder() else 5000

    def next_item(self):
        playlist, old = self.playlist, self.stack[0]
        index = playlist.index if playlist.is_listed and not playlist.is_waiting else None
        if layer := self.take_item(playlist):
            is_same = playlist.index == index and (
                not playlist.name or layer.own.file == old.own.file)
            self.change([layer, *self.stack[1:]], None if is_same else layer.request["transition"])
        elif not playlist.loop and not playlist.is_waiting:
            self.stop_playlist()
            self.tell("playlist_done")
        else:
            if playlist.name or (playlist.has_folder() and not playlist.is_listed):
                self.change([Layer({}, own=Content()), *self.stack[1:]], None)
                playlist.is_waiting = True
            self.stack[0].left, self.stack[0].ends_with_video = self.rest(playlist), False

    # Pushes

    def push(self, queue=False, priority=0, expire=None, **request):
        if queue:
            self.model.check(request)
            self.last_id += 1
            expires = None if expire is None else self.model.now + expire
            self.queue.append(Waiting(self.last_id, priority, expires, request))
            self.queue.sort(key=lambda push: (-push.priority, push.id))
            return self.take_turn()
        pushes = self.stack[1:]
        stage = request.get("stage") or request.get("file", "").removesuffix(".json")
        same = [push for push in pushes if subject(push.request) == subject(request)]
        if not same:
            if len(pushes) == MAX_PUSHES and stage not in [push.stage for push in pushes]:
                raise Refused
            layer = self.model.open(request)
            same = [push for push in pushes if push.stage == stage]
        if not same:
            return self.change([*self.stack, layer], request.get("transition"))
        push = same[0]
        push.left = request.get("ms")
        push.ends_with_video = bool(push.own) and self.model.ends_with_video(push.own, request)
        if push.ends_with_video:
            push.own.position = 0

    def pop(self, all=False, transition=None):
        if all and len(self.stack) > 1:
            self.end_pushes()
            self.change(self.stack[:1], transition or self.stack[-1].request.get("transition"))
        elif len(self.stack) > 1:
            self.end_push(self.stack[-1], transition)
        self.do_what_is_due()

    def end_pushes(self):
        for push in self.stack[1:]:
            self.tell_done(push)
        while self.queue:
            self.tell("push_dropped", self.queue.pop().id)

    def end_push(self, push, transition=None):
        self.tell_done(push)
        stack = [layer for layer in self.stack if layer is not push]
        follower = self.dequeue() if len(stack) == 1 else None
        if follower:
            stack.append(follower)
            transition = transition or follower.request.get("transition")
        self.change(stack, transition or push.request.get("transition"))
        if self.transition and follower and (
                follower.stage == push.stage if push.stage
                else subject(follower.request) == subject(push.request)):
            self.transition.leaving = []

    def dequeue(self):
        while self.queue:
            id, _, _, request = self.queue.pop(0)
            if self.model.can_open(request):
                self.tell("push_started", id)
                layer = self.model.open(request)
                layer.id = id
                return layer
            self.tell("push_dropped", id)
        return None

    def take_turn(self):
        if len(self.stack) == 1 and (layer := self.dequeue()):
            self.change([*self.stack, layer], layer.request.get("transition"))

    def lose_stages(self, gone):
        for name in [name for name, layer in self.overlays.items() if layer.stage in gone]:
            self.overlay(name, remove=True)
        if self.stack[0].stage in gone:
            self.stack[0].stage, self.stack[0].own = None, NOTHING
        pushes = [push for push in self.stack[1:] if push.stage in gone]
        for push in pushes:
            push.own = gone[push.stage]
        for push in pushes:
            if push is self.stack[-1]:
                self.end_push(push)
            else:
                self.stack.remove(push)
                self.tell_done(push)

    # Time

    def tick(self):
        if self.transition:
            self.transition.passed += TICK
            if self.transition.passed >= self.transition.ms:
                self.last_frame, self.transition = self.transition.arriving, None
        for layer in self.uncovered():
            if layer.left is not None:
                layer.left -= TICK

    def do_what_is_due(self):
        for push in list(self.queue):
            if push.expires is not None and push.expires <= self.model.now:
                self.queue.remove(push)
                self.tell("push_expired", push.id)
        while due := [layer for layer in self.uncovered() if layer.left == 0
                      or (layer.ends_with_video and layer.own.has_ended())]:
            if due[-1] is self.stack[0]:
                self.next_item()
            else:
                self.end_push(due[-1])


@dataclass
class Loan:
    output: str
    holder: str  # a client, None if it is detached, or "run", which alone leaves the other output
    since: int


class Model:
    def __init__(self, files):
        self.files = dict(files)
        self.now = 0  # since noon
        self.unplugged, self.events = set(), []
        self.loan, self.rules = None, []
        self.kept_stages = {}
        self.start()

    def start(self):
        self.stages, self.owed_stages = {}, {}
        self.outputs = {name: Output(self, name) for name in SETTINGS}
        self.rule = None
        self.dark, self.late = set(), []  # outputs that a rule switched off; requests to retry
        for output in self.outputs.values():
            output.show_setting()

    def do(self, action, output="main", **params):
        action = "play" if action == "playlist" else action
        if hasattr(Output, action):
            getattr(self.outputs[output], action)(**params)
        elif action in ("release", "run", "plug"):
            getattr(self, action)(output, **params)
        else:
            getattr(self, action)(**params)

    def attempt(self, action, **params):
        """Returns the refusal, if there is one."""
        try:
            return self.do(action, **params)
        except Refused as refusal:
            return refusal

    # Files and stages

    def read(self, file):
        if file not in self.files:
            raise LacksFile
        return self.files[file]

    def list(self, folder):
        names = [path.split("/")[1] for path in self.files if path.startswith(f"{folder}/")]
        return sorted((name for name in names if not name.endswith(".part")), key=natural)

    def images(self, request):
        images = request.get("image", [])
        return [images] if isinstance(images, str) else images

    def can_open(self, request):
        return (request.get("stage") in self.stages or "text" in request
                or any(file in self.files for file in [request.get("file"), *self.images(request)]))

    def check(self, request):
        if not self.can_open(request):
            raise Refused if "stage" in request else LacksFile

    def ends_with_video(self, content, request):
        return content.clip is not None and not content.loops and "ms" not in request

    def open(self, request):
        self.check(request)
        layer = Layer(request, request.get("stage"), left=request.get("ms"))
        if "file" in request:
            layer.stage = self.build(request["file"])
        elif not layer.stage:
            file = next((file for file in self.images(request) if file in self.files), None)
            data = self.files[file] if file else request["background"]
            layer.own = (Content(data) if isinstance(data, str)
                         else Content(clip=data, loops=request.get("loop", True)))
            layer.own.file = file, data
            layer.ends_with_video = self.ends_with_video(layer.own, request)
        return layer

    def add(self, path, background="#000000", children=(), owner=None, file=None, **_):
        rects = [child for child in children if child["type"] == "rect"]
        clips = [self.read(child["file"]) for child in children if child["type"] == "video"]
        self.stages[path] = Content(background, rects, *clips, owner=owner, file=file)

    def build(self, file):
        name = file.removesuffix(".json")
        self.add(name, file=file, **self.read(file))
        self.owed_stages.pop(name, None)
        return name

    def load(self, file):
        self.keep_stage(self.build(file))

    def keep_stage(self, name):
        if name and self.stages[name].file:
            self.kept_stages[name] = self.stages[name].file

    def remove(self, path):
        if path not in self.stages:
            raise Refused
        self.lose([path])

    def lose(self, paths):
        gone = {path: self.stages.pop(path) for path in paths}
        for output in self.outputs.values():
            output.lose_stages(gone)
        for path in paths:
            self.kept_stages.pop(path, None)

    def watchers(self, file):
        """The stages and the outputs that follow saves of a file."""
        return ([stage for stage in self.stages.values() if stage.file == file],
                [output for output in self.outputs.values()
                 if output.playlist and output.playlist.request.get("file") == file])

    def save(self, file, data):
        self.files[file] = data
        stages, outputs = self.watchers(file)
        if stages:
            self.build(file)
        for output in outputs:
            output.reread_playlist()
        self.restore_stages()
        self.restore_shown()

    def delete(self, file):
        del self.files[file]

    def is_read_ahead(self, file):
        """Whether the daemon may have read it already, so that a change may count or not."""
        for output in self.outputs.values():
            requests = [push.request for push in output.queue[:1]]
            if output.playlist:
                requests += [item for item in output.playlist.items if "file" in item]
                for _, name, item in self.coming_items(output):
                    requests += [] if name else [item]
            if any(file in [request.get("file"), *self.images(request)] for request in requests):
                return True
        return False

    def coming_items(self, output):
        for place in output.coming(output.playlist):
            yield place
            if "stage" not in place[2] and not place[1] and self.can_open(place[2]):
                return

    # Clients, loans and monitors

    def release(self, output, client=None):
        self.loan = Loan(output, client, self.now)

    def run(self, output):
        self.loan = Loan(output, "run", self.now)

    def acquire(self, client=None):
        if self.loan and self.loan.holder not in (None, client):
            raise Refused
        self.loan = None

    def die(self, client):
        self.lose([name for name, stage in self.stages.items() if stage.owner == client])
        if self.loan and self.loan.holder == client:
            self.loan = None

    def plug(self, output, is_in):
        (self.unplugged.discard if is_in else self.unplugged.add)(output)

    # The schedule and time

    def schedule(self, rules, otherwise=None):
        self.rules = [{"do": otherwise or []}, *rules] if rules else []
        self.run_rule()

    def winner(self, time):
        clock = f"12:{time // 60000:02}:{time // 1000 % 60:02}"
        return max((i for i, rule in enumerate(self.rules)
                    if rule.get("from", "0") <= clock < rule.get("to", "24")), default=None)

    def requests_of_rule(self):
        return self.rules[self.rule]["do"] if self.rules else []

    def run_rule(self):
        self.rule = self.winner(self.now)
        for name in self.dark:
            self.outputs[name].power("on")
        requests = self.requests_of_rule()
        self.dark = {request["params"]["output"] for request in requests
                     if request["params"].get("state") == "off"}
        self.late = [(request, self.outputs[request["params"]["output"]].shows)
                     for request in requests]
        self.retry_rule()

    def retry_rule(self):
        """A request that lacks a file gives way to anything that has been shown since."""
        late, self.late = self.late, []
        for request, shows in late:
            method, params = request["method"], request["params"]
            gives_way = method in SHOWING and shows != self.outputs[params["output"]].shows
            refusal = None if gives_way else self.attempt(method, **params)
            if isinstance(refusal, LacksFile) or (refusal and self.late):
                self.late.append((request, shows))

    def step(self, ms):
        self.retry_rule()
        for output in self.outputs.values():
            output.last_frame = None
            output.do_what_is_due()
        for _ in range(ms // TICK):
            self.now += TICK
            for content in {content for output in self.outputs.values()
                            for content in output.playing()}:
                content.position += TICK
            for output in self.outputs.values():
                output.tick()
            if self.winner(self.now) != self.rule:
                self.events.append((None, "schedule_switched", None))
                self.run_rule()
            for output in self.outputs.values():
                output.do_what_is_due()
            if self.loan and not self.loan.holder and self.now - self.loan.since >= 30000:
                self.loan = None

    # Restarts

    def reset(self):
        self.kept_stages, self.owed_stages = {}, {}
        self.schedule([])
        for output in self.outputs.values():
            output.overlays, output.kept_overlays, output.is_off = {}, {}, False
            output.kept = output.owed = None
            output.show_setting()

    def restart(self, down, kill=False):
        """`down` is in seconds, beyond the rest of this one."""
        old, dark, then = self.outputs, self.dark, self.now
        self.now += -then % 1000 + down * 1000
        has_held = not self.late and all(
            self.winner(time) == self.rule for time in range(then, self.now + 1, TICK))
        self.loan = self.loan if self.loan and self.loan.holder == "run" else None
        self.start()
        self.dark, self.rule, self.owed_stages = dark, self.winner(self.now), dict(self.kept_stages)
        for name, output in self.outputs.items():
            output.is_off, output.kept_overlays = old[name].is_off, old[name].kept_overlays
            output.kept = output.owed = old[name].kept
        self.restore_stages()
        if not has_held:
            self.run_rule()
        if self.restore_shown() and has_held and any(
                request["method"] in SHOWING for request in self.requests_of_rule()):
            self.run_rule()

    def restore_stages(self):
        for file in list(self.owed_stages.values()):
            if file in self.files:
                self.build(file)
        for output in self.outputs.values():
            for name, request in list(output.kept_overlays.items()):
                if name not in output.overlays and self.can_open(request):
                    output.overlay(name, **request)
                elif name not in output.overlays and "stage" in request:
                    del output.kept_overlays[name]

    def restore_shown(self):
        """Returns whether an output had a program's stage."""
        had_programs = False
        for output in sorted(self.outputs.values(),
                             key=lambda output: not output.owed or "stage" not in output.owed[1]):
            if output.owed and output.owed[1].get("stage") not in self.owed_stages:
                shows = output.shows
                refusal = self.attempt(output.owed[0], output=output.name, **output.owed[1])
                output.shows = shows
                if refusal and not isinstance(refusal, LacksFile):
                    output.owed, had_programs = None, True
        return had_programs
