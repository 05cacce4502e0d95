"""Every built-in shader, in every variant, on the compilers that a Pi has."""

import itertools
import statistics

import pytest

import gpu
import root
from effects import EFFECTS
from nodes import group, rect, sprite
from scenes import ART
from surfaces import present, surface

FORMATS = [("rgb565", "auto"), ("rgb565", "xrgb8888"), ("xrgb8888", "auto"), ("rgb332", "auto"),
           ("indexed8", "auto"), ("indexed8", "xrgb8888"), ("indexed8", "rgb565")]
COIN = ART / "coin.png"
FOG = {"name": "eye", "type": "camera3d", "fog_color": "#fff", "fog_near": 10, "fog_far": 900}


def use_everything(daemon):
    """Each way of drawing, on the canvas and off screen, under each kind of last pass."""
    looks = [{}, {"smooth": True}, {"repeat": "x"}, {"image": ART / "waterfall.png", "cycle": [
        {"from": 1, "to": 4}]}, {"repeat": "both", "antialias": True, "tilt_x": 70},
        *({"effects": [{"type": kind}] * length} for kind in EFFECTS for length in (1, 2))]
    nodes = [{**sprite(COIN, 100, 100, blend=blend), **look}
             for look in looks for blend in ("normal", "add", "multiply", "screen")]
    nodes += [group(*nodes, effects=[{"type": "invert"}]), {"type": "light", "radius": 50}]
    for size, cameras in itertools.product([{}, {"width": 320, "height": 240}], [{}, {
            "cameras": [FOG]}]):
        daemon.show_stage(*nodes, ambient="#888", **size, **cameras)
        daemon.screenshot()
    for fit, dither, crt in itertools.product(["integer", "contain"], [False, True], [None, 0, 1]):
        effects = [] if crt is None else [{"type": "crt", "curvature": crt}]
        daemon.show_stage(rect(0, 0, 9, 9), width=320, height=240, fit=fit, dither=dither,
                          effects=effects)
        for x in range(3):
            daemon.call("set", path="s/n0", x=x)
            daemon.call("show", stage="s", wait=True)
        daemon.call("show", stage="s", transition={"type": "crossfade", "ms": 1}, wait=True)


def use_surfaces(daemon):
    """Alone, among other things, off screen, and by way of a texture."""
    scenes = [[surface(smooth=True, width=800, height=600)], [surface(), rect(0, 0, 9, 9)],
              [surface(effects=[{"type": "invert"}])], [surface(alpha=0.5)]]
    for kind, nodes, effects in itertools.product(["rgb565", "yuv420", "nv12", "yuva420"], scenes,
                                                  [[], [{"type": "invert"}]]):
        daemon.show_stage(*nodes, dither=True, effects=effects)
        present(daemon, "s/n0", bytes(4 * 65 * 48), 65, 48, kind)
        for x in range(3):
            daemon.call("set", path="s/n0", x=100 * x, width=50)
            daemon.call("show", stage="s", wait=True)


@pytest.mark.parametrize("driver", gpu.RATES)
@pytest.mark.parametrize("pixel_format, scanout", FORMATS)
def test_all_compile_before_any_frame_needs_them(start_on, driver, pixel_format, scanout):
    daemon = start_on(driver, "--clock", "real", "--mode", "800x600", "--scaling", "gpu",
                      "--format", pixel_format, "--scanout-format", scanout)
    assert driver.upper() in daemon.call("stats")["renderer"]
    daemon.wait_for_shaders()
    assert daemon.read_trace().compiled > 2 * len(EFFECTS)
    use_everything(daemon)
    use_surfaces(daemon)
    assert daemon.read_trace().compiled == 0
    assert not gpu.TROUBLE.findall(daemon.log())


def test_effects_are_cheap_on_vc4(start_on):
    """Each counts as its longest variant, which is the one that blends into the scene."""
    daemon = start_on("vc4", "--format", "rgb565")
    counts = {}
    for kind in EFFECTS:
        daemon.read_trace()
        known = set(daemon.instructions)
        daemon.show_stage(sprite(COIN, effects=[{"type": kind}]))
        daemon.read_trace()
        counts[kind] = max(count for variant, count in daemon.instructions.items()
                           if variant not in known)
    median = statistics.median(counts.values())
    listing = ", ".join(f"{kind} {count}" for kind, count in counts.items())
    (root.PI_BUILD / "effects.txt").write_text(f"Instructions on vc4: {listing}; median {median}\n")
    assert counts["invert"] <= 60 and median <= 100


@pytest.mark.parametrize("driver", gpu.RATES)
def test_converting_is_cheap(start_on, driver):
    daemon = start_on(driver, "--clock", "real", "--mode", "800x600", "--format", "rgb565")
    daemon.wait_for_shaders()
    daemon.read_trace()
    counts = {}
    for (program, _), count in daemon.instructions.items():
        defines = daemon.defines[program]
        if "EXTERNAL" in defines:
            name = " ".join(key.lower() for key in ("EXTERNAL", "ALPHA", "ROUND")
                            if defines[key] == "1") or "plain"
            counts[name] = max(count, counts.get(name, 0))
    listing = ", ".join(f"{name} {count}" for name, count in counts.items())
    (root.PI_BUILD / f"convert-{driver}.txt").write_text(
        f"Instructions of convert.frag on {driver}: {listing}\n")
    assert len(counts) == 5 and max(counts.values()) <= 60


def hoarder(count):
    """It needs every texel twice, the second time with the sum of them all."""
    fetches = "".join(f"vec4 t{i} = source(uv + {i}.0 / size); sum += t{i};\n"
                      for i in range(count))
    uses = "".join(f"sum = fract(sum * t{i} + sum.gbar);\n" for i in range(count))
    return {"type": "shader",
            "code": f"vec4 effect(vec2 uv) {{ vec4 sum = vec4(0.0);\n{fetches}{uses}return sum; }}"}


def test_a_shader_that_vc4_has_too_few_registers_for_is_refused(start_on):
    daemon = start_on("vc4")
    daemon.show_stage(rect(0, 0, 9, 9, effects=[hoarder(2)]))
    for _ in range(2):
        assert "too few registers" in daemon.refused("set", path="s/n0", effects=[hoarder(80)])
    assert "Failed to register allocate" in daemon.log()
    assert daemon.call("get", path="s/n0/effects/0")["code"] == hoarder(2)["code"]


def test_damaged_pngs_are_noticed_by_debian_13s_libpng(built):
    root.run(*root.EMULATOR, root.PI_BUILD / "tests/asset/picture")
