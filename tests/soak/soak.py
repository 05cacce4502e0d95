"""Wears a daemon with cycles of clients that use all its features, and fails if it grows.

usage: make soak [SOAK_CYCLES=N]
"""

import contextlib
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

import harness
import process
import surfaces
from c_constants import constant
from features import Features
from speaker import open_files

CYCLES = 100_000
TOGETHER = 20  # clients that are connected at once
SAMPLES = 20
# For the heap in use, less than its smallest block for each of CYCLES. Resident memory also has
# the gaps between blocks, which come and go. The state on the disk may name one more copy.
SLACK = {"heap KiB": 2048, "resident KiB": 4096, "helper KiB": 512, "copies": 1}
COUNTS = ("descriptors", "threads", "shared", "watches", "helper files")
GL_OBJECTS = ("textures", "buffers", "framebuffers", "renderbuffers", "programs", "shaders")
EFFECTS = ("invert", "wave", "blur", "flash", "outline", "sepia", "glow")
TRANSITIONS = ("fade", "iris", "wipe", "crossfade", "push", "mosaic", "melt", "fizzle", "blinds")
REFUSED = (
    ("set", {"path": "nowhere", "x": 1}),
    ("show", {"image": "missing.png"}),
    ("load", {"file": "cut.json"}),
    ("batch", {"requests": [
        {"method": "add", "params": {"path": "never", "type": "stage", "children": [
            {"name": "a", "type": "sprite", "image": "0.png", "effects": [{"type": "wave"}]}]}},
        {"method": "remove", "params": {"path": "nowhere"}}]}),
)


class Soak:
    def __init__(self, folder, effects):
        self.folder, self.effects = folder, effects
        self._stamps = itertools.count(1)
        self._write_files()
        self.features = Features(folder, self.renewed)
        library = folder / "census.so"
        subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", library,
                        Path(__file__).with_name("census.c"), "-ldl"], check=True)
        self._census = np.memmap(folder / "counts", np.int32, "w+", shape=len(GL_OBJECTS) + 1)
        self.daemon = harness.Daemon(
            "--mode", "32x24", "--assets", folder, "--texture-budget", "4",
            "--audio", "null", "--state-dir", folder / "state", env={
                "RUNTIME_DIRECTORY": str(folder),
                "LD_PRELOAD": str(library), "CENSUS": str(self._census.filename),
                "LP_NUM_THREADS": "0",  # for so few pixels, Mesa's threads only cost
                "ASAN_OPTIONS": "quarantine_size_mb=0:verify_asan_link_order=0"})

    def _write_files(self):
        for lane in range(TOGETHER):
            Image.new("RGB", (96, 96), (255, 10 * lane, 0)).save(self.folder / f"{lane}.png")
        Image.new("RGB", (512, 512)).save(self.folder / "large.png")
        frames = [Image.new("RGB", (8, 8), color) for color in ("red", "blue")]
        frames[0].save(self.folder / "moving.gif", save_all=True, append_images=frames[1:], loop=0)
        (self.folder / "cut.json").write_text('{"children": [')
        (self.folder / "stage.json").write_text(json.dumps(
            {"children": [{"name": "a", "type": "sprite", "image": "moving.gif"}]}))

    def renewed(self, name):
        """The same picture, which the daemon must now decode and upload as another."""
        os.utime(self.folder / name, (0, next(self._stamps)))
        return name

    def count_gl(self, kind):
        return int(self._census[GL_OBJECTS.index(kind)])

    def fill_cache(self):
        """With small pictures alone it would take thousands of cycles to reach its budget."""
        for _ in range(100):
            self.daemon.call("add", path="filler", type="stage", children=[
                {"name": "a", "type": "sprite", "image": self.renewed("large.png")}])
        self.daemon.call("remove", path="filler")

    def build(self, client, cycle):
        """Asks for a stage that ends with its client. Every other picture comes by descriptor."""
        picture = self.renewed(f"{cycle % TOGETHER}.png")
        effect = {"type": self.effects[cycle % len(self.effects)]}
        stage = {"path": f"s{cycle}", "type": "stage", "owned": True, "children": [
            {"name": "a", "type": "sprite", "image": picture, "frame": [0, 0, 8, 8],
             "effects": [effect]},
            {"name": "b", "type": "text", "text": str(cycle), "font": "pixel", "y": 12}]}
        if cycle % 2:
            return client.send("add", **stage)
        with open(self.folder / picture) as file:
            return client.send("add", descriptors=[file.fileno()], files=[picture], **stage)

    def add_variety(self, client, cycle):
        """What only some cycles do. The periods share no factor, so all combinations come up."""
        stage = f"s{cycle}"
        if cycle % 11 == 0:
            method, params = REFUSED[cycle % len(REFUSED)]
            client.refused(method, **params)
        if cycle % 13 == 0:
            client.call("animate", path=f"{stage}/a", to={"x": 9}, ms=99, repeat=-1)
            client.call("subscribe", events=["frame"])
        if cycle % 17 == 0:
            kind = TRANSITIONS[cycle % len(TRANSITIONS)]
            client.call("show", image=self.renewed("moving.gif"), transition=kind)
            client.call("step", ms=cycle % 600)
        if cycle % 19 == 0:
            client.call("load", file=self.renewed("stage.json"))
            client.call("push", stage="stage", ms=10)
            client.call("step", ms=5)
        if cycle % 23 == 0:
            client.call("vars", score=cycle)
            client.call("set", path=f"{stage}/b", text="{score}", font=None, size=8 + cycle % 3)
        if cycle % 29 == 0:  # a client that leaves in the middle of a load, and of a line
            with contextlib.closing(harness.Connection(self.daemon.socket_path)) as hasty:
                hasty.send("preload", image=self.renewed("moving.gif"))
                with open(os.devnull) as unasked:
                    hasty.write('{"method":', [unasked.fileno()])
        if cycle % 997 == 0:
            client.call("add", path=f"{stage}/a/effects/1", type="shader",
                        code=f"vec4 effect(vec2 uv) {{ return source(uv) * {cycle + 1}.0; }}")

    def draw(self, client, cycle):
        if cycle:
            self.add_variety(client, cycle)
        shown, stats = client.send("show", stage=f"s{cycle}"), client.send("stats")
        client.result(shown)
        assert client.result(stats)["drawn"] == 2, f"cycle {cycle} was not drawn"

    def run(self, first, end):
        for start in range(first, end, TOGETHER):
            cycles = range(start, min(start + TOGETHER, end))
            clients = [harness.Connection(self.daemon.socket_path) for _ in cycles]
            requests = [self.build(client, cycle) for client, cycle in zip(clients, cycles)]
            for client, cycle, request in zip(clients, cycles, requests):
                client.result(request)
                self.draw(client, cycle)
                self.features.use_one(client, cycle)
                client.close()

    def age_gl_caches(self):
        """They keep the textures of the last two changing pictures, and a model for many frames."""
        self.daemon.show_stage(surfaces.surface(), surfaces.surface())
        for number in range(2):
            surfaces.present_picture(self.daemon, f"s/n{number}", surfaces.numbered(0), number)
        self.daemon.call("step", ms=10)
        self.daemon.show_stage({"type": "rect", "width": 9, "height": 9, "animations": [
            {"to": {"x": 20}, "ms": 99, "repeat": -1}]})
        steps = [self.daemon.send("step", ms=10) for _ in range(constant("MODEL_IDLE_FRAMES") + 9)]
        for step in steps:
            self.daemon.result(step)

    def show_private_picture(self):
        """Returns the number of copies, once the saved state has made one of it."""
        copies = self.folder / "state/copies"
        before = set(copies.iterdir())
        with open(self.folder / self.renewed("moving.gif")) as file:
            self.daemon.call("show", descriptors=[file.fileno()], files=["/private"],
                             image="/private")
        harness.wait_until(lambda: set(copies.glob("?" * 16)) - before, "a copy")
        return len(os.listdir(copies))

    def count_descriptors(self):
        """Between writes of the state, which holds only its lock and its count of crashes."""
        files = []

        def is_at_rest():
            files[:] = open_files(self.daemon.process.pid)
            return sum(name.startswith(str(self.folder)) for name in files) == 2

        harness.wait_until(is_at_rest, "files to be closed")
        return len(files)

    def sample(self):
        """Taken with the same scene each time, once the clients have gone."""
        daemon = self.daemon
        harness.wait_until(lambda: not re.search(r"'s\d", str(daemon.call("tree"))),
                           "the clients' stages to go")
        daemon.call("reset")
        daemon.call("stop")
        daemon.call("step", ms=2000)  # after which the sound device closes
        harness.wait_until(lambda: len(process.family(daemon.process.pid)) <= 2,
                           "the decoders to end")
        self.age_gl_caches()
        copies = self.show_private_picture()
        daemon.call("show", image="large.png")
        daemon.sync()
        self._census[-1] = -1
        daemon.call("show", image="large.png", background="#111")
        frames = daemon.call("stats")["frames"]
        *gl_objects, heap = self._census.tolist()
        assert heap >= 0, "the heap was not measured"
        own = Path(f"/proc/{daemon.process.pid}")
        # Mesa's cache of shaders starts up to four threads, as it happens to need them.
        threads = sum("disk$" not in name.read_text() for name in own.glob("task/*/comm"))
        watches = subprocess.run(["grep", "-rs", "^inotify", own / "fdinfo"],
                                 stdout=subprocess.PIPE).stdout.count(b"\n")
        helper, = process.children(daemon.process.pid)
        return {"frames": frames, "heap KiB": heap, "resident KiB": resident_kib(own),
                "descriptors": self.count_descriptors(), "threads": threads,
                "shared": (own / "maps").read_text().count("memfd:"), "watches": watches,
                "helper KiB": resident_kib(Path(f"/proc/{helper}")),
                "helper files": len(os.listdir(f"/proc/{helper}/fd")),
                "copies": copies,
                **dict(zip(GL_OBJECTS, gl_objects))}


def resident_kib(folder):
    return sum(map(int, re.findall(r"Rss(?:Anon|Shmem):\s+(\d+)", (folder / "status").read_text())))


def take_samples(cycles, count=SAMPLES, effects=EFFECTS):
    with tempfile.TemporaryDirectory() as folder:
        soak = Soak(Path(folder), effects)
        try:
            soak.fill_cache()
            for index in range(count):
                end = cycles * (index + 1) // count
                soak.run(cycles * index // count, end)
                yield {"cycles": end, **soak.sample()}
        finally:
            soak.daemon.finish()


def find_growth(samples):
    """Caches come and go, so it compares the least of the last samples with the most of the first.

    The very first is the warm-up.
    """
    early, late = samples[1:3], samples[-2:]
    assert samples[-1]["frames"] >= samples[-1]["cycles"] and samples[-1]["textures"] > 0
    growth = {name: min(each[name] for each in late) - max(each[name] for each in early)
              for name in (*SLACK, *COUNTS, *GL_OBJECTS)}
    return {name: more for name, more in growth.items() if more > SLACK.get(name, 0)}


def main():
    began, samples = time.monotonic(), []
    for sample in take_samples(int(sys.argv[1]) if sys.argv[1:] else CYCLES):
        if not samples:
            print(*(f"{name:>7}" for name in sample))
        print(*(f"{value:>{max(len(name), 7)}}" for name, value in sample.items()), flush=True)
        samples.append(sample)
    growth, times = find_growth(samples), os.times()
    print(f"{time.monotonic() - began:.0f} s, of which the daemon ran for "
          f"{times.children_user + times.children_system:.0f}")
    print(f"FAIL: these grew: {growth}" if growth else "PASS: nothing grew")
    return bool(growth)


if __name__ == "__main__":
    sys.exit(main())
