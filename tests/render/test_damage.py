"""Only what has changed is drawn, and the picture is the same as if all of it were."""

import json
import os
import random
import time

import numpy as np
import pytest

from effects import EFFECTS
from harness import assert_same_picture, noise, wait_until
from nodes import group, rect, sprite
from oracle import screen
from process import assert_rests, wakeups
from scenes import ART

SEEDS = range(12 * int(os.environ.get("SCANSTAGE_SEEDS", 2)))
FORMATS = [("xrgb8888", "auto"), ("rgb565", "auto"), ("rgb565", "xrgb8888"), ("rgb332", "auto"),
           ("indexed8", "auto"), ("indexed8", "rgb565")]


class Scene:
    """A random stage, and random requests that change it a little."""

    def __init__(self, seed, images):
        self.random, self.images = random.Random(seed), images
        self.pick = self.random.choice
        self.names = [f"n{i}" for i in range(12)]

    def place(self):
        return {"x": self.random.uniform(-20, 200), "y": self.random.uniform(-20, 150)}

    def chain(self):
        return [{"type": kind} for kind in self.random.sample(EFFECTS, self.pick([0, 0, 1, 1, 2]))]

    def cut(self):
        box = [self.random.uniform(0, 9), 3, self.pick([0, 7.5, 30]), 12]
        return {"clip": self.pick([None, box, box]), "mask": self.pick([None, None, "n1"])}

    def node(self):
        leaf = sprite(self.pick(self.images), smooth=self.pick([False, False, True]))
        node = self.pick([
            leaf, leaf, rect(0, 0, self.pick([1, 1.3, 9, 40]), 7, (255, 90, 20, 200)),
            {**leaf, "repeat": "x"}, {**leaf, "slice": 4, "width": 40, "height": 30},
            sprite(ART / "waterfall.png", frame=[150, 90, 30, 30], cycle=[{"from": 1, "to": 40}]),
            {"type": "text", "text": "{score}"}, {"type": "light", "radius": 30},
            {"type": "particles", "rate": 20, "limit": 4}, group(leaf, rect(9, 9, 8, 8)),
            group(leaf, rect(9, 9, 8, 8), **self.cut()),
            group(group(leaf, rect(9, 9, 28, 8), **self.cut()), leaf, **self.cut()),
            {"type": "text", "text": "[#f80]{score}[/] up", "markup": True, "reveal": 2},
            {"type": "trail", "follow": "n0", "life": 90}])
        return {**node, **self.place(), "effects": self.chain() if node["type"] != "light" else []}

    def look(self):
        return self.pick([
            self.place(), self.place(), self.place(), {"x": self.random.uniform(50, 51)},
            {"rotation": self.pick([0, 90, 180, 33])}, {"scale": self.pick([0.4, 1, 1.5, [2, 1]])},
            {"alpha": self.pick([0, 0.5, 1])}, {"layer": self.pick([-1, 0, 1])},
            {"flip_x": self.pick([False, True])}, {"tint": self.pick(["#fff", "#8f8"])},
            {"blend": self.pick(["normal", "add", "multiply", "screen"])},
            {"z": self.pick([0, 30, 200])}, {"tilt_x": self.pick([0, 60])},
            {"visible": self.pick([False, True])}, {"floating": self.pick([False, True])}])

    def cameras(self):
        flat = {"name": "camera", "type": "camera2d", "zoom": self.pick([1, 1, 1.5]),
                "rotation": self.pick([0, 0, 0, 20])}
        deep = {"name": "camera", "type": "camera3d", "x": 100, "y": 75, "z": -150, "yaw": 5,
                "fog_color": "#88f", "fog_near": 100, "fog_far": 400}
        inset = {"name": "inset", "type": "camera2d", "viewport": [110, 5, 60, 50]}
        return self.pick([[flat], [flat], [deep], [flat, inset]])

    def stage(self):
        width, height = self.pick([(200, 150), (200, 150), (400, 300), (133, 97), (300, 400)])
        crt = {"type": "crt", "curvature": self.pick([0, 0, 0.5])}
        return self.pick([
            {"width": width, "height": height}, {"dither": self.pick([False, True])},
            {"fit": self.pick(["integer", "contain", "cover", "stretch"])},
            {"effects": self.pick([[], [], [crt]])}, {"cameras": self.cameras()},
            {"palette": self.pick([None, ["#222", "#f80", "#08f", "#fff"]])},
            {"ambient": self.pick(["#fff", "#fff", "#fff", "#88a"])},
            {"background": self.pick(["#234", "#432"])}])

    def start(self):
        children = [{"name": name, **self.node()} for name in self.names]
        children += [{"name": "cut", **group(rect(0, 0, 30, 30), sprite(self.images[0]), x=60)},
                     {"name": "typed", "type": "text", "text": "TYPED", "y": 90}]
        yield "add", {"path": "s", "type": "stage", "width": 200, "height": 150,
                      "children": children, "cameras": self.cameras()}
        for _ in range(4):
            yield "set", {"path": "s", **self.stage()}
        yield "show", {"stage": "s"}

    def change(self):
        path = f"s/{self.pick(self.names)}"
        rare = [("set", {"path": "s", **self.stage()}),
                ("push", {"text": "HI", "background": "#00000000", "ms": 40})]
        return self.pick(rare if self.random.random() < 0.08 else [
            *[("set", {"path": path, **self.look()})] * 5,
            ("set", {"path": "s/cut", **self.pick([self.cut(), self.cut(), self.look()])}),
            self.pick([("set", {"path": "s/typed", "reveal": self.pick([None, 0, 2.5, 4])}),
                       ("punch", {"camera": "s/camera", "x": 5, "ms": 40})]),
            ("add", {"path": path, **self.node()}), ("vars", {"score": self.pick([1, 250])}),
            ("animate", {"path": path, "to": self.place(), "ms": 60}), ("step", {"ms": 16})])


class Overlay(Scene):
    """At whole scales, since a filter rounds by its picture's place in the page."""

    def start(self):
        children = [{"name": name, **self.node()} for name in self.names[:4]]
        yield "add", {"path": "o", "type": "stage", "children": children,
                      **self.pick([{}, {"width": 150, "height": 150}])}
        yield "overlay", {"stage": "o"}

    def change(self):
        return self.pick([
            *[("set", {"path": f"o/{self.pick(self.names[:4])}", **self.look()})] * 5,
            ("overlay", {"stage": "o", "remove": self.pick([False, False, True])})])


def redraw(daemon):
    """In one write, so that no frame comes between and puts the overlay's font in a page."""
    daemon.write("".join(
        json.dumps({"jsonrpc": "2.0", "method": "debug", "params": {"overlay": overlay}}) + "\n"
        for overlay in (True, False)))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_damaged_frame_equals_a_full_redraw(start_daemon, png, seed):
    """The other daemon also scales the other way, which must not show either."""
    scene = Scene(seed, [png(noise(24, 20, i)) for i in range(2)] + [ART / "coin.png"])
    pixel_format, scanout = FORMATS[seed % len(FORMATS)]
    flags = ["--format", pixel_format, "--scanout-format", scanout, "--mode", "400x300",
             "--rotate", scene.pick([0, 0, 90, 180, 270])]
    partial, full = (start_daemon(*flags, "--scaling", scaling)
                     for scaling in scene.random.sample(["auto", "gpu"], 2))
    overlays = [Overlay(-seed, scene.images)] if seed // len(FORMATS) % 2 else []
    for method, params in [request for each in (scene, *overlays) for request in each.start()]:
        for daemon in (partial, full):
            daemon.call(method, **params)

    for turn in range(40):
        for each in [scene] * scene.pick([1, 1, 3]) + overlays:
            method, params = each.change()
            for daemon in (partial, full):
                daemon.call(method, **params)
                daemon.sync()
        redraw(full)
        damaged, whole = partial.screenshot(), full.screenshot()
        # A texture's place in its page can round a texel another way, and the two daemons may
        # place them apart. Then the reference is a full redraw by the same daemon.
        if 0 < (damaged != whole).any(axis=2).sum() <= 16:
            redraw(partial)
            whole = partial.screenshot()
        assert_same_picture(damaged, whole)


@pytest.mark.parametrize("pixel_format", ["xrgb8888", "rgb565", "rgb332"])
@pytest.mark.parametrize("size", [(1920, 1080), (480, 270)], ids=str)
def test_small_sprites_shade_little_of_a_large_screen(start_daemon, pixel_format, size):
    daemon = start_daemon("--mode", "1920x1080", "--format", pixel_format, "--scaling", "gpu")
    width, height = size
    daemon.show_stage(rect(0, 0, 16, 16), rect(width - 40, height - 40, 16, 16), width=width,
                      height=height)
    whole = daemon.call("stats")["shaded"]
    for x in range(1, 4):
        daemon.call("set_many", parent="s", x=[x, width - 40 + x])
        shaded = daemon.call("stats")["shaded"]
    assert whole >= width * height and 2 * 16 * 16 < shaded < whole / 20


@pytest.mark.parametrize("clock", ["manual", "real"])
def test_a_change_that_cannot_be_seen_brings_no_frame(start_daemon, clock):
    daemon = start_daemon("--clock", clock)
    daemon.show_stage(rect(10, 10, 9, 9), rect(-50, 0, 9, 9))
    daemon.screenshot()
    before = daemon.frames_drawn()
    daemon.call("subscribe", events=["frame"])
    for path, change in [("s/n1", {"x": -60}), ("s/n0", {"x": 10.2}), ("s/n0", {"layer": 3})]:
        daemon.call("set", path=path, **change)
        daemon.screenshot()
    assert daemon.call("show", stage="s", wait=True) == {}
    assert daemon.frames_drawn() == before and daemon.take_events() == []
    daemon.call("set", path="s/n0", x=11)
    assert_same_picture(daemon.screenshot(), screen((11, 10, 9, 9, (255, 0, 0))))
    assert daemon.frames_drawn() == before + 1


@pytest.fixture
def real(start_daemon):
    daemon = start_daemon("--clock", "real")
    daemon.show_stage(rect(0, 0, 9, 9), rect(50, 0, 9, 9, visible=False))
    assert_rests(daemon)
    daemon.call("subscribe", events=["frame", "animation_done"])
    return daemon


def count_frames_until_done(daemon):
    frames = 0
    while daemon.next_event()["method"] == "frame":
        frames += 1
    daemon.screenshot()
    return frames + len(daemon.take_events())


def test_a_slow_move_draws_once_for_each_pixel(real):
    real.call("animate", path="s/n0", to={"x": 4}, ms=600)
    assert 1 <= count_frames_until_done(real) <= 4


def test_a_blink_draws_only_its_changes(real):
    real.call("animate", path="s/n0", to={"alpha": 0}, ms=300, ease="step", yoyo=True, repeat=4)
    real.call("animate", path="s/n1", to={"x": 90}, ms=100, repeat=-1)
    assert count_frames_until_done(real) in (3, 5), "a stall may swallow one blink"


def test_a_blink_and_a_hidden_node_wake_nothing_in_between(real):
    real.call("animate", path="s/n0", to={"alpha": 0}, ms=3600e3, ease="step", yoyo=True, repeat=-1)
    real.call("animate", path="s/n1", to={"x": 90}, ms=100, repeat=-1)
    assert_rests(real)
    count = wakeups(real)
    time.sleep(0.3)
    assert wakeups(real) == count

    real.call("set", path="s/n1", visible=True)
    assert [real.next_event()["method"] for _ in range(5)] == ["frame"] * 5


def test_a_camera_still_follows_a_hidden_node(real):
    real.call("set", path="s/camera", follow="s/n1")
    real.call("animate", path="s/n1", to={"x": 150}, ms=500, repeat=-1)
    assert [real.next_event()["method"] for _ in range(5)] == ["frame"] * 5


def test_a_covered_screen_is_not_flipped_again(real):
    real.call("transition", type="fade", direction="out", ms=0, hold_frames=10)
    wait_until(lambda: not np.any(real.screenshot()), "the cover")
    assert_rests(real)
    assert len(real.take_events()) == 1


def test_a_damped_camera_does_not_make_up_for_the_sleep_before_a_jump(real):
    real.call("set", path="s/camera", follow="s/n0", damping=1)
    real.screenshot()
    real.call("set", path="s/camera", damping=0.02)
    start = real.call("get", path="s/camera")["x"]
    real.call("animate", path="s/n0", to={"x": 100}, ms=3000, ease="step")
    while real.next_event()["method"] != "animation_done":
        pass
    assert real.call("get", path="s/camera")["x"] - start < 80  # 3 s would take it to 97
