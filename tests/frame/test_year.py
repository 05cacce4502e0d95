"""Time after long running, where a float has lost its fractions or a counter has overflowed."""

import json

import numpy as np
import pytest
from PIL import Image

import tiled
from harness import assert_same_picture, noise, write_png
from nodes import RED, rect

HOUR, DAY = 3600_000, 86400_000
YEAR = 365 * DAY
MOMENTS = {
    "2^31 us": 2**31 // 1000, "the wrap of shader time": HOUR, "2^32 us": 2**32 // 1000,
    "2^24 ms": 2**24, "2^31 ms": 2**31, "2^32 ms": 2**32, "2^53 ns": 2**53 // 10**6,
    "2^24 s": 2**24 * 1000, "a year": YEAR,
}
# Every mover changes with each tick, and is back where it was after a lap.
TICK, LAP = 20, 400
CELL = 24
COLORS = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)]
PULSE = "vec4 effect(vec2 uv) { return vec4(fract(time * 2.5), 0.0, 0.0, 1.0); }"


@pytest.fixture
def gif(tmp_path):
    first, *rest = (Image.new("RGB", (8, 8), color) for color in COLORS)
    first.save(tmp_path / "a.gif", save_all=True, append_images=rest, duration=TICK, loop=0)
    return tmp_path / "a.gif"


def moving_effects(daemon):
    return [name for name, kind in daemon.call("describe")["types"].items()
            if {"speed", "padding"} <= kind["properties"].keys()]


def make_movers(daemon, folder, gif):
    sheet = write_png(folder / "sheet.png", tiled.SHEET)
    indexed = Image.fromarray(np.arange(64, dtype=np.uint8).reshape(8, 8) % 4, "P")
    indexed.putpalette(sum(COLORS, ()))
    indexed.save(folder / "indexed.png")
    frames = [{"tileid": tile, "duration": TICK} for tile in range(4)]
    (folder / "map.tmj").write_text(json.dumps(tiled.level(tiled.layer([[1]]), tilesets=[
        tiled.tileset(firstgid=1, tiles=[{"id": 0, "animation": frames}])])))
    plain = {"type": "sprite", "image": write_png(folder / "noise.png", noise(16, 16))}
    effects = {name: {"type": name, "speed": 1000 / LAP} for name in moving_effects(daemon)}
    effects["scanlines"].update(spacing=10)
    effects["shine"].update(pause=0, width=16)
    return {
        "tween": rect(0, 0, 4, 4, RED),
        "clip": {"type": "sprite", "image": sheet, "grid": [8, 8], "animation": "run",
                 "clips": [{"name": "run", "to": 3, "ms": TICK}]},
        "gif": {"type": "sprite", "image": gif},
        "cycle": {"type": "sprite", "image": folder / "indexed.png",
                  "cycle": [{"from": 0, "to": 3, "ms": TICK}]},
        "tile": {"type": "tilemap", "map": folder / "map.tmj"},
        "particles": {"type": "particles", "rate": 10, "life": 200, "speed": 60, "spread": 0,
                      "direction": 0, "gravity": [0, 0]},
        "shader": {**plain, "effects": [{"type": "shader", "code": PULSE}]},
        **{name: {**plain, "effects": [effect]} for name, effect in effects.items()},
    }


def test_everything_moves_through_awkward_moments_as_at_first(start_daemon, tmp_path, gif):
    daemon = start_daemon("--mode", f"480x{CELL}")
    movers = make_movers(daemon, tmp_path, gif)
    daemon.show_stage(*({**mover, "name": name, "x": CELL * place + 4, "y": 4}
                        for place, (name, mover) in enumerate(movers.items())))
    daemon.call("animate", path="s/tween", to={"x": 14}, ms=LAP / 2, yoyo=True, repeat=-1)
    now = 0

    def picture_at(tick):
        nonlocal now
        time = tick * TICK + 7  # clear of the instants at which frames change
        daemon.call("step", ms=time - now)
        now = time
        return daemon.screenshot()

    ticks = LAP // TICK
    lap = [picture_at(tick) for tick in range(ticks, 2 * ticks)]
    for place, name in enumerate(movers):
        looks = {picture[:, CELL * place:CELL * (place + 1)].tobytes() for picture in lap}
        assert len(looks) >= 4, f"the {name} hardly moves"
    for name, moment in MOMENTS.items():
        print(name)
        for tick in range(moment // TICK - 2, moment // TICK + 3):
            assert_same_picture(picture_at(tick), lap[tick % ticks], 1)


def test_what_begins_after_a_year_is_on_time(start_daemon):
    daemon = start_daemon("--idle-ms", "1000")
    daemon.call("add", path="red", type="stage", background="#f00")
    daemon.show_stage(rect(0, 0, 9, 9))
    daemon.call("playlist", items=[{"stage": "s"}, {"stage": "red"}], ms=YEAR / 100)
    daemon.call("step", ms=YEAR - 1)
    daemon.call("subscribe", events=["playlist_item", "idle", "animation_done", "transition_done"])

    def comes_after(ms, event):
        daemon.call("step", ms=ms - 0.001)
        assert not daemon.take_events()
        daemon.call("step", ms=0.001)
        assert [each["method"] for each in daemon.take_events()] == [event]

    comes_after(1, "playlist_item")
    daemon.call("inject", key="f9")
    comes_after(1000, "idle")
    daemon.call("animate", path="s/n0", to={"x": 100}, ms=100)
    daemon.call("step", ms=0.25)
    assert daemon.call("get", path="s/n0")["x"] == pytest.approx(0.25)
    comes_after(99.75, "animation_done")
    daemon.call("show", stage="red", transition={"type": "crossfade", "ms": 100})
    daemon.call("step", ms=50)
    assert daemon.screenshot()[0, 0].tolist() == pytest.approx([127.5, 0, 0], abs=1)


def test_a_change_of_speed_goes_on_from_where_the_effect_was(daemon, png):
    effect = "s/n0/effects/0"
    for kind in moving_effects(daemon):
        daemon.show_stage({"type": "sprite", "image": png(noise(16, 16)),
                           "effects": [{"type": kind, "speed": 1}]})
        daemon.call("step", ms=YEAR + 130)
        before = daemon.screenshot()
        daemon.call("set", path=effect, speed=-3)
        assert_same_picture(daemon.screenshot(), before)
        daemon.call("step", ms=170)
        assert (daemon.screenshot() != before).any(), kind
        # On average 1.5 a second, which makes up for the way back.
        daemon.call("animate", path=effect, to={"speed": 6}, ms=340)
        for ms in (40, 300):
            daemon.call("step", ms=ms)
        assert_same_picture(daemon.screenshot(), before, 1)


def test_a_gif_runs_on_under_an_opaque_push(daemon, gif):
    daemon.call("add", path="cover", type="stage")
    daemon.call("show", image=gif)
    daemon.call("push", stage="cover")
    daemon.call("step", ms=2 * TICK)
    daemon.call("pop")
    assert tuple(daemon.screenshot()[120, 160]) == COLORS[2]
