"""What chains cost in target switches, frames and memory, and that kept results never go stale."""

import copy
import itertools
import random
from pathlib import Path

import pytest

from effects import IDENTITY, INVERT, PROBE, SWAP_RED_AND_GREEN, shader, shift, switches
from harness import NO_QUARANTINE, assert_same_picture, noise, solid, wait_until
from nodes import BLUE, group, html, rect, sprite
from process import assert_rests

MOVING = shader("vec4 c = source(uv); return vec4(c.rgb * (0.7 + 0.3 * cos(time * 5.0)), c.a);")
PLAIN_SWITCHES = 1  # the output, which is drawn on directly
BUDGET = 64 << 20


def many_sprites(png, chain_of, **properties):
    """200 sprites that all differ, so that none can share another's pictures."""
    sheet = png(noise(234, 34))
    return [sprite(sheet, i % 20 * 15, i // 20 * 21, frame=[i, 0, 30 + i % 5, 30 + i * 7 % 5],
                   effects=chain_of(i), **properties) for i in range(200)]


def step_switches(daemon):
    daemon.call("step", ms=16)
    return switches(daemon)


KINDS = [{"type": kind} for kind in ("wave", "shine", "hologram", "tint_pulse", "glow", "blur",
                                     "drop_shadow", "outline", "dissolve")] + [MOVING]
CHAINS = {
    "alike": lambda i: KINDS[:3],
    "mixed": lambda i: [MOVING, *random.Random(i).sample(KINDS, 2)],
}


@pytest.mark.parametrize("chain_of", CHAINS.values(), ids=CHAINS)
def test_200_moving_chains_take_at_most_8_switches(daemon, png, chain_of):
    daemon.show_stage(*many_sprites(png, chain_of))
    for _ in range(6):
        assert PLAIN_SWITCHES < step_switches(daemon) <= 8
    assert daemon.call("stats")["drawn"] == 200


@pytest.mark.parametrize("smooth", [False, True])
def test_so_do_three_animated_effects_of_two_passes_each(daemon, png, smooth):
    chain = [{"type": kind, "radius": 2} for kind in ("blur", "glow", "blur")]
    daemon.show_stage(*many_sprites(png, lambda i: chain, smooth=smooth))
    for node, effect in itertools.product(range(200), range(3)):
        daemon.send("animate", path=f"s/n{node}/effects/{effect}", to={"radius": 6}, ms=64)
    daemon.sync()
    for _ in range(4):
        assert PLAIN_SWITCHES < step_switches(daemon) <= 8


def test_kept_results_cost_no_switches(daemon, png):
    daemon.show_stage(*many_sprites(png, lambda i: [{"type": "glow"}, INVERT]),
                      group(rect(0, 0, 30, 30, effects=[INVERT, PROBE]), effects=[INVERT]))
    daemon.screenshot()
    for i in range(1, 6):
        daemon.call("set", path="s/camera", x=i * 0.7, zoom=1 - i / 50)
        daemon.call("set", path="s/n7", x=i * 9, rotation=i * 10, alpha=1 / i, tint="#f80")
        daemon.call("set", path="s/n200", y=i * 9, scale=i)
        assert step_switches(daemon) == PLAIN_SWITCHES


def test_the_still_start_of_a_moving_chain_is_kept(daemon, png):
    daemon.show_stage(*many_sprites(png, lambda i: [{"type": "blur"}, INVERT, MOVING]))
    daemon.screenshot()
    assert max(step_switches(daemon) for _ in range(20)) <= PLAIN_SWITCHES + 1


def test_only_moving_effects_in_view_keep_frames_coming(start_daemon):
    daemon = start_daemon("--clock", "real")
    daemon.show_stage(rect(0, 0, 9, 9, effects=[{"type": "glow"}, PROBE]))
    assert_rests(daemon)
    for effect, stop in ((MOVING, {"path": "s/n0", "x": -500}),
                         ({"type": "wave"}, {"path": "s/n0/effects/0", "speed": 0})):
        daemon.call("set", path="s/n0", x=0, effects=[effect, INVERT])
        goal = daemon.frames_drawn() + 5
        wait_until(lambda: daemon.frames_drawn() > goal, "frames")
        daemon.call("set", **stop)
        assert_rests(daemon)


class Model:
    """A random stage as JSON, and random edits that go both to it and to a daemon."""

    def __init__(self, seed, images):
        self.random, self.images = random.Random(seed), images
        self.nodes = [{**self.node(2), "name": f"n{i}"} for i in range(10)]
        self.camera = {"name": "camera", "type": "camera2d", "effects": []}

    def chain(self):
        effects = [INVERT, PROBE, MOVING, MOVING, shift(2, 1, padding=2), {"type": "blur"},
                   {"type": "glow"}, {"type": "outline"}, {"type": "wave"}]
        return [dict(effect) for effect in self.random.choices(effects, k=self.random.randrange(4))]

    def options(self, kind):
        """Values are few, so that pictures often come back or come twice."""
        options = {"effects": [self.chain()], "x": [0, 20, 61.5, 150, 500], "y": [0, 33, 120]}
        if kind == "camera2d":
            return {**options, "x": [0, 9], "y": [0, -7], "zoom": [1, 1.5],
                    "color_matrix": [None, SWAP_RED_AND_GREEN]}
        options |= {"flip_x": [False, True], "alpha": [1, 0.5], "tint": ["#fff", "#8f8"],
                    "blend": ["normal", "add", "screen"], "visible": [True, True, False],
                    "layer": [0, 1], "scale": [1, 2], "effect_resolution": [1, 1, 2]}
        if kind == "rect":
            options |= {"width": [8, 30, 170], "color": ["#f00", "#00ffff88"]}
        if kind == "sprite":
            options |= {"image": self.images, "frame": [None, [0, 0, 9, 9], [5, 5, 9, 9]]}
        return options

    def node(self, depth):
        node = self.random.choice([rect(0, 0, 9, 20), sprite(self.images[0]), None][:2 + depth])
        node = node or group(*(self.node(depth - 1) for _ in range(2)))
        options = self.options(node["type"])
        return {**node, **{key: self.random.choice(options[key]) for key in ("effects", "x", "y")}}

    def objects(self, nodes, parent):
        for node in nodes:
            path = f"{parent}/{node['name']}"
            yield path, node
            yield from self.objects(node.get("children", ()), path)

    def edit(self, daemon):
        path, node = self.random.choice(list(self.objects([self.camera, *self.nodes], "s")))
        tunable = [(i, effect) for i, effect in enumerate(node["effects"])
                   if effect["type"] in ("blur", "glow")]
        if tunable and self.random.random() < 0.4:
            i, node = self.random.choice(tunable)
            path, options = f"{path}/effects/{i}", {"radius": [1, 1.5, 4]}
        else:
            options = self.options(node["type"])
        key = self.random.choice(list(options))
        node[key] = copy.deepcopy(self.random.choice(options[key]))
        daemon.call("set", path=path, **{key: node[key]})

    def show(self, daemon):
        daemon.show_stage(*self.nodes, cameras=[self.camera], background="#234")


@pytest.mark.parametrize("seed", range(3))
def test_kept_results_are_never_stale(start_daemon, png, seed):
    reused, fresh = start_daemon(), start_daemon()
    model = Model(seed, [png(noise(24, 24, i)) for i in range(3)])
    model.show(reused)
    elapsed = 0
    for _ in range(30):
        for _ in range(4):
            for _ in range(model.random.randrange(4)):
                model.edit(reused)
            ms = model.random.choice([0, 16])
            reused.call("step", ms=ms)
            elapsed += ms

        # Only the last frame's pictures are kept, so an empty stage leaves none.
        fresh.show_stage()
        fresh.screenshot()
        model.show(fresh)
        fresh.call("step", ms=elapsed)
        assert_same_picture(reused.screenshot(), fresh.screenshot())


def memory(daemon, field):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(status.split(f"\n{field}:")[1].split()[0]) << 10


def blue(width, height, length):
    return rect(0, 0, width, height, BLUE, effects=[IDENTITY] * length)


def nested(depth):
    node = blue(2000, 2000, 2)
    for _ in range(depth):
        node = group(node, effects=[IDENTITY])
    return node


LARGE_SCENES = {
    "huge": lambda: [blue(9000 + i, 9000, 2) for i in range(12)],
    "numerous": lambda: [blue(300 + i % 40, 300 + i // 40, 2) for i in range(1200)],
    "just over half a page": lambda: [blue(1025 + i, 1025, 2) for i in range(7)],
    "long and thin": lambda: [blue(*[(2, 1900 + i), (1900 + i, 2)][i % 2], 2) for i in range(140)],
    "ending one by one": lambda: [blue(1500, 1500, 24), *(blue(9, i, i) for i in range(2, 24))],
    "nested": lambda: [nested(20)],
}


@pytest.mark.parametrize("make_nodes", LARGE_SCENES.values(), ids=LARGE_SCENES)
def test_the_pool_keeps_to_its_budget(start_daemon, make_nodes):
    daemon = start_daemon(env=NO_QUARANTINE)
    if "llvmpipe" not in daemon.call("stats")["renderer"]:
        pytest.skip("only a software renderer's textures count as the process's memory")
    daemon.show_stage(blue(9, 9, 2))
    daemon.screenshot()
    before = memory(daemon, "VmRSS")
    daemon.show_stage(*make_nodes(), rect(0, 0, 320, 240, BLUE, effects=[INVERT, INVERT], layer=-1),
                      background=html((255, 0, 0)))
    assert_same_picture(daemon.screenshot(), solid(320, 240, BLUE))
    # Pages are not packed to the last texel, and the driver needs memory of its own.
    assert memory(daemon, "VmHWM") - before < BUDGET * 1.5
