"""Whatever interrupts whatever, the screen goes on from what it showed."""

import base64
import io
import itertools

import numpy as np
import pytest
from PIL import Image

from harness import assert_same_picture, solid
from nodes import BLUE, rect
from two_stages import ALL_FORMATS, HEIGHT, KINDS, SWEEPS, WIDTH, TwoStages

VARIANTS = [*((kind, False) for kind in KINDS), ("iris", True), ("wipe", True)]
REQUESTS = [(how, *variant) for how in ("show", "out", "in") for variant in VARIANTS]


def request(stages, how, kind, live, stage, color):
    options = stages.options(kind, live=live, color=color)
    if how == "show":
        return stages.daemon.send("show", stage=stage, transition=options)
    return stages.daemon.send("transition", direction=how, **options)


def decode(data):
    return np.array(Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB"))


def moments(how, kind, live):
    """Part way, in the second half where there is one, and once the screen is covered."""
    if how == "show":
        return [[300]] if kind in SWEEPS else [[300], [500], [700]]
    return [[300], [1000, 16]] if how == "out" else [[300]]


@pytest.mark.parametrize("pixel_format", ALL_FORMATS)
def test_no_pair_flashes(start_daemon, png, pixel_format):
    stages = TwoStages(start_daemon, png, pixel_format)
    daemon = stages.daemon
    for stage in ("old", "new"):
        daemon.call("add", path=f"{stage}/runner", **rect(0, 20, 8, 8))
        daemon.call("animate", path=f"{stage}/runner", to={"x": 60}, ms=777, repeat=-1)

    for first, second in itertools.product(REQUESTS, REQUESTS):
        for steps in moments(*first):
            sent = [daemon.send("show", stage="old"), request(stages, *first, "new", "#00f"),
                    *(daemon.send("step", ms=ms) for ms in steps)]
            before = daemon.send("screenshot")
            sent.append(request(stages, *second, "old", "#fa0"))
            after = daemon.send("screenshot")
            for one in sent:
                daemon.result(one)
            shots = [daemon.result(shot)["data"] for shot in (before, after)]
            assert shots[0] == shots[1] or np.array_equal(*map(decode, shots)), (
                first, steps, second)


@pytest.mark.parametrize("pixel_format", ALL_FORMATS)
def test_a_stage_arrives_in_its_own_colours_from_a_covered_screen(start_daemon, png, pixel_format):
    """With a palette, too, though a fade has left only one colour in it and the new lacks that."""
    stages = TwoStages(start_daemon, png, pixel_format)
    stages.daemon.call("transition", type="fade", direction="out", ms=0, color="#00f")
    stages.daemon.call("show", stage="new", transition=stages.options("push"))
    half = WIDTH // 2
    assert_same_picture(stages.step(500),
                        np.hstack([solid(half, HEIGHT, BLUE), stages.new[:, :half]]))


def test_in_reveals_from_the_colour_that_covers(start_daemon, png):
    stages = TwoStages(start_daemon, png, "xrgb8888")
    stages.daemon.call("transition", type="iris", direction="out", ms=0, color="#fff")
    stages.daemon.call("transition", type="fade", direction="in", ms=1000)
    assert_same_picture(stages.step(500), (stages.old + 255.0) / 2, 1)


def test_live_in_moves_on_after_interrupting(start_daemon, png):
    stages = TwoStages(start_daemon, png, "xrgb8888")
    stages.frames("melt", 300)
    stages.daemon.call("animate", path="new/n0", to={"x": 10}, ms=1000)
    stages.daemon.call("transition", direction="in", **stages.options("iris", live=True))
    assert_same_picture(stages.step(500)[20:28, 30:38], stages.new[20:28, 25:33])
