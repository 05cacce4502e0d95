"""Random requests against a simple model. $SCANSTAGE_SEEDS says how many runs to make."""

import collections
import os
import random

import pytest

import random_requests
from harness import assert_same_picture, solid, write_png
from nodes import rect
from random_requests import call

SEEDS = range(int(os.environ.get("SCANSTAGE_SEEDS", 2)))
REQUESTS = 200
# What `get` gives in a shape of its own, or a camera or a video works out for itself.
NOT_ECHOED = {"name", "path", "children", "effects", "cameras"}
STEERED = {"camera": {"x", "y", "z", "yaw", "pitch", "look_at"}, "video": {"position"}}


def as_pair(value):
    """One number may stand for two that are equal."""
    return [value] * 2 if isinstance(value, (int, float)) else value


class Model:
    """The objects that must exist, by path, each with the properties that it must have."""

    def __init__(self, types):
        self.types, self.objects, self.variables = types, {}, {}

    def under(self, path):
        return [other for other in self.objects if f"{other}/".startswith(f"{path}/")]

    def drop(self, path):
        return {other: self.objects.pop(other) for other in self.under(path)}

    def add(self, path, type, children=(), **properties):
        self.drop(path)
        self.objects[path] = {"type": type, **{
            name: field["default"] for name, field in self.types[type]["properties"].items()
            if field.get("default") is not None and name not in NOT_ECHOED}}
        self.set(path, **properties)
        for child in children:
            self.add(f"{path}/{child['name']}", **child)

    def set(self, path, **properties):
        if "map" in properties:
            self.objects[path]["first tile"] = 1
        self.objects[path].update(
            {name: value for name, value in properties.items() if name not in NOT_ECHOED})
        if "effects" in properties:
            self.drop(f"{path}/effects")
            for index, effect in enumerate(properties["effects"]):
                self.add(f"{path}/effects/{index}", **effect)

    def set_many(self, parent, names, **columns):
        for row, name in enumerate(names):
            self.set(f"{parent}/{name}", **{key: values[row] for key, values in columns.items()})

    def remove(self, path):
        self.drop(path)
        chain, _, place = path.rpartition("/")
        if chain.endswith("/effects"):
            for index in range(int(place), int(place) + len(self.under(chain))):
                if later := self.objects.pop(f"{chain}/{index + 1}", None):
                    self.objects[f"{chain}/{index}"] = later

    def animate(self, path, to, **timing):
        for name in to:
            self.objects[path].pop(name, None)

    def load(self, name, **file):
        self.add(name, "stage", **random_requests.GOOD_STAGE)

    def vars(self, **values):
        self.variables = {name: value for name, value in {**self.variables, **values}.items()
                          if value is not None}

    def set_tile(self, path, gid, **place):
        self.objects[path]["first tile"] = gid

    def batch(self, requests):
        for request in requests:
            self.apply(request)

    def apply(self, request):
        if request["method"] not in ("show", "push", "pop", "step"):
            getattr(self, request["method"])(**request["params"])

    def check(self, objects, variables):
        assert variables == self.variables
        assert {path for path in objects if not path.endswith("/camera")} == self.objects.keys()
        for path, expected in self.objects.items():
            loose = STEERED.get(expected["type"].rstrip("23d"), ())
            for name, value in expected.items():
                actual = objects[path][name]
                if name in random_requests.FILES:
                    actual = os.path.basename(actual)
                assert name in loose or as_pair(actual) == as_pair(value), f"{path}: {name}"


def read_objects(daemon):
    """`get` of everything, by path."""
    def paths(objects, parent=""):
        for each in objects:
            yield parent + each["name"]
            yield from paths(each.get("children", []), f"{parent}{each['name']}/")

    asked = {path: daemon.send("get", path=path) for path in paths(daemon.call("tree")["objects"])}
    objects = {path: daemon.result(request) for path, request in asked.items()}
    for path, each in list(objects.items()):
        for index in range(len(each.get("effects", []))):
            objects[f"{path}/effects/{index}"] = daemon.call("get", path=f"{path}/effects/{index}")
        if each["type"] == "tilemap":
            each["first tile"] = daemon.call("tile", path=path, layer="ground", x=0, y=0)["gid"]
    return objects


def read_all(daemon):
    return {"objects": read_objects(daemon), "vars": daemon.call("vars"),
            "outputs": daemon.call("outputs"), "picture": daemon.raw_screenshot().tobytes()}


@pytest.mark.parametrize("seed", SEEDS)
def test_refused_requests_change_nothing_and_others_follow_the_model(start_daemon, tmp_path, seed):
    random_requests.write_files(tmp_path)
    daemon = start_daemon("--mode", "48x32", "--assets", tmp_path)
    clients, description = [daemon, daemon.connect()], daemon.call("describe")
    model = Model(description["types"])
    maker = random_requests.RequestMaker(seed, description, model.objects)
    before, outcomes = read_all(daemon), collections.Counter()
    for _ in range(REQUESTS):
        is_invalid = maker.random.random() < 0.4
        request, client = maker.invalid() if is_invalid else maker.plausible(), maker.pick(clients)
        reply = client.reply(client.send(request["method"], **request["params"]))
        print(request, reply)
        after = read_all(daemon)
        if "error" in reply:
            assert after == before
        else:
            assert not is_invalid
            model.apply(request)
            model.check(after["objects"], after["vars"])
        outcomes["error" in reply] += not is_invalid
        before = after
    assert outcomes[False] > 2 * outcomes[True], "too few requests were good to prove anything"


@pytest.mark.parametrize("clock", ["manual", "real"])
def test_no_frame_shows_half_a_batch(start_daemon, tmp_path, clock):
    """Each batch paints three strips in one colour. The middle one is a file that is new."""
    daemon = start_daemon("--mode", "24x8", "--clock", clock, "--assets", tmp_path)
    daemon.show_stage(*(rect(x, 0, 8, 8) for x in (0, 8, 16)), rect(99, 0, 1, 1))
    daemon.call("animate", path="s/n3", to={"y": 9}, ms=99, repeat=-1)  # keeps frames coming
    writers, generator, allowed = [daemon.connect(), daemon.connect()], random.Random(1), {255}
    seen = set()

    def send_batch(writer, grey):
        color, fails = "#" + f"{grey:02x}" * 3, generator.random() < 0.3
        write_png(tmp_path / f"{grey}.png", solid(128, 128, (grey,) * 3))
        requests = [
            call("set", path="s/n0", color=color),
            call("add", path="s/n1", type="sprite", image=f"{grey}.png", x=8, width=8, height=8),
            *[call("add", path="s/bad", type="sprite", image="missing.png")] * fails,
            call("set", path="s/n2", color=color)]
        allowed.update([] if fails else [grey])
        return writer, writer.send("batch", requests=requests), fails

    for grey in range(0, 30, 2):
        pending = [send_batch(writer, grey + place) for place, writer in enumerate(writers)]
        for writer, request, fails in pending:
            for _ in range(2):
                if clock == "manual":
                    daemon.call("step", ms=1)
                picture = daemon.screenshot()
                assert_same_picture(picture, solid(24, 8, picture[0, 0]))
                seen.add(picture[0, 0, 0])
            assert ("error" in writer.reply(request)) == fails
    assert len(seen) > 5 and seen <= allowed
