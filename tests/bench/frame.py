"""Whole frames of billboards at shuffled depths, under a 3D camera that keeps turning."""

import itertools
import math
import random
import sys

from bench import at_most, milliseconds_each, running_daemon
from harness import SOURCE
from nodes import sprite

FEW, MANY = 1000, 10000
COIN = str(SOURCE / "data/art/coin.png")


def coins(count, left=0):
    rng = random.Random(1)
    return [sprite(COIN, left + rng.uniform(0, 320), rng.uniform(0, 240), z=rng.uniform(100, 900))
            for _ in range(count)]


def frame_milliseconds(daemon, stage, count):
    turns = itertools.cycle(range(-2, 3))

    def frame():
        daemon.call("set", path=f"{stage}/camera", yaw=next(turns))
        daemon.call("step", ms=16)

    daemon.call("show", stage=stage)
    frame()
    assert daemon.call("stats")["drawn"] == count
    return milliseconds_each(daemon, frame, 5)


def measure(daemon):
    vertices = {}
    for stage, nodes in (("few", coins(FEW)), ("many", coins(MANY)),
                         ("culled", coins(FEW) + coins(MANY - FEW, left=5000))):
        daemon.show_stage(*nodes, path=stage, camera_class="3d")
        vertices[stage] = daemon.call("stats")["vertices"]
    rounds = [(frame_milliseconds(daemon, "few", FEW), frame_milliseconds(daemon, "many", MANY))
              for _ in range(8)]
    few, many = map(min, zip(*rounds))
    return [
        at_most("whole frame, 10,000 nodes over 1,000", many, few,
                MANY * math.log(MANY) / (FEW * math.log(FEW))),
        at_most("1,000 nodes with 9,000 culled over without", vertices["culled"], vertices["few"],
                1, "vertices"),
    ]


if __name__ == "__main__":
    with running_daemon("--format", "rgb565") as daemon:
        sys.exit(0 if all(measure(daemon)) else 1)
