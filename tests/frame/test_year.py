"""Time after long running, where a float has lost its fractions or a counter has overflowed."""

import json
import math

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


def wave(x):
    return 0.5 + 0.5 * math.sin(x)


def show_greys(daemon, *shaders):
    """Each is what comes before the function, what starts its body, and the grey."""
    daemon.show_stage(*(
        {**rect(16 * place, 0, 16, 16), "effects": [{"type": "shader", "code": (
            f"{head}\nvec4 effect(vec2 uv) {{ {body} return vec4(vec3({grey}), 1.0); }}")}]}
        for place, (head, body, grey) in enumerate(shaders)))


def greys(daemon, count):
    return np.hsplit(daemon.screenshot()[:16, :16 * count, 0] / 255, count)


def test_a_periodic_shader_keeps_true_time(daemon):
    shaders = {
        ("", "", "0.5 + 0.5 * sin(time)"): wave,
        ("", "", "fract(time * 0.37)"): lambda t: t * 0.37 % 1,
        ("uniform float time;", "", "mod(uv.x * 0.0 - time / 7.0, 1.3) / 1.3"):
            lambda t: -t / 7 % 1.3 / 1.3,
        ("#define SPEED .9\nconst float K = 2.0 * SPEED;", "vec2 t = size + K * (time - 1.0);",
         "0.5 + 0.25 * (sin(t.x) + sin(time * 7e-1))"):
            lambda t: (wave(16 + 1.8 * (t - 1)) + wave(t * 0.7)) / 2,
    }
    show_greys(daemon, *shaders)
    now = 0
    for moment in (0, HOUR, 2 * HOUR, 90 * DAY, YEAR):
        for time in (moment + 17, moment + 34, moment + 2500):
            daemon.call("step", ms=time - now)
            now = time
            for grey, truth in zip(greys(daemon, len(shaders)), shaders.values()):
                assert grey == pytest.approx(truth(time / 1000), abs=0.004), time


def test_periods_that_never_quite_meet_wrap_unseen(daemon):
    show_greys(daemon, ("", "", "0.25 + 0.25 * sin(time) + abs(fract(time * 0.37) - 0.5)"))
    t = 0
    for seconds in (3602, 3497.99, 0.02):  # 7,100 s are nearly 1,130 turns
        daemon.call("step", ms=seconds * 1000)
        t += seconds
        assert greys(daemon, 1)[0] == pytest.approx(wave(t) / 2 + abs(t * 0.37 % 1 - 0.5),
                                                    abs=0.004)


def test_any_other_shader_dissolves_from_hour_to_hour(daemon):
    # Each is white late in an hour and black early in one, with a periodic use to mislead.
    shaders = [
        ("", "", "step(99.0, time) + 0.001 * sin(time)"),
        ("", "float t = time; t += sin(t);", "step(99.0, t)"),
        ("float late(float t) { return step(99.0, t); }", "", "late(time + sin(time))"),
        ("", "", "time + sin(time) > 99.0"),
        ("#define LATE step(99.0, t)", "float t = time;", "LATE + 0.001 * sin(t)"),
        ("#define T time + 1.0", "", "step(99.0, T + sin(time))"),
        ("", "", "0.5 - 0.5 * cos(time * time * 2.424e-7) + 0.001 * sin(time)"),
        ("", "", "step(99.0, " + "(" * 100 + "time" + ")" * 100 + ")"),
    ]
    show_greys(daemon, *shaders)
    for start in (HOUR, YEAR - HOUR - 4000):
        for ms, white in ((start - 1, 1), (1001, 0.75), (1000, 0.5), (1000, 0.25), (1000, 0)):
            daemon.call("step", ms=ms)
            assert [grey.mean() for grey in greys(daemon, len(shaders))] == pytest.approx(
                [white] * len(shaders), abs=0.03)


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
