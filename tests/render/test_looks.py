"""Output effects besides `crt`: RetroArch's presets, `dot_matrix`, and a client's shader."""

import os
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from harness import PATIENCE, assert_same_picture, daemon_command, noise
from nodes import rect, sprite
from oracle import enlarge
from surfaces import present, surface

pytestmark = pytest.mark.reuses_daemon

EFFECT = "s/effects/0"
PASS = """#pragma parameter GAIN "Gain" 1.0 0.0 2.0 0.1
varying vec2 uv;
#ifdef VERTEX
uniform mat4 MVPMatrix; attribute vec4 VertexCoord; attribute vec2 TexCoord;
void main() { uv = TexCoord; gl_Position = MVPMatrix * VertexCoord; }
#else
uniform sampler2D Texture, OrigTexture, PrevTexture, FeedbackTexture, LUT; uniform int FrameCount;
uniform float GAIN; uniform vec4 OriginalSize; uniform vec2 FinalViewportSize;
#define AT(picture) texture2D(picture, uv)
void main() { gl_FragColor = %s; }
#endif
"""
RETROARCH = dict(video_driver="gl", audio_driver="null", input_driver="x", menu_driver="null",
                 video_scale=4, video_smooth="false", video_shader_enable="true",
                 video_font_enable="false", aspect_ratio_index=21, config_save_on_exit="false")


def show(daemon, effect, *children, width=80, height=60):
    daemon.show_stage(*children, width=width, height=height, effects=[effect])
    return daemon.screenshot()


def preset(folder, keys, *colors):
    for index, color in enumerate(colors):
        (folder / f"{index}.glsl").write_text(PASS % color)
        keys += f'\r\nshader{index} = ".\\{index}.glsl" # a pass'
    (folder / "p.glslp").write_text(f"\ufeffshaders = {len(colors)}\r\n{keys}")
    return {"type": "preset", "file": folder / "p.glslp"}


@pytest.fixture(scope="module")
def x_display():
    if not (shutil.which("retroarch") and shutil.which("Xvfb")):
        pytest.skip("needs RetroArch and Xvfb")
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen",
                           "0", "640x480x24"], stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.mark.parametrize("name", ["crt/crt-pi", "crt/zfast-crt", "crt/gtuv50", "handheld/lcd3x"])
def test_samples_match_retroarch_within_3_levels(daemon, corpus, x_display, png, tmp_path, name):
    file, art = corpus / "retroarch" / f"{name}.glslp", png(noise(80, 60))
    config, shot = tmp_path / "retroarch.cfg", tmp_path / "shot.png"
    config.write_text("".join(f'{key} = "{value}"\n' for key, value in RETROARCH.items()))
    subprocess.run(["retroarch", "-c", config, "--set-shader", file, art,
                    "--max-frames=5", "--max-frames-ss", f"--max-frames-ss-path={shot}"],
                   env={"PATH": os.environ["PATH"], "HOME": str(tmp_path), "DISPLAY": x_display},
                   check=True, timeout=PATIENCE)
    assert_same_picture(show(daemon, {"type": "preset", "file": file}, sprite(art)),
                        np.array(Image.open(shot).convert("RGB")), 3)


@pytest.mark.parametrize("turns, pixel_format", [(0, None), (1, "rgb565"), (2, "rgb332")])
def test_passes_read_the_original_and_lookups(daemon, start_daemon, png, tmp_path, turns,
                                              pixel_format):
    if pixel_format:
        daemon = start_daemon("--rotate", 90 * turns, "--mode", "170x170", "--format", pixel_format)
    art = noise(80, 60) // 128 * 255
    keys = f"textures = LUT\nLUT = {png(np.full((3, 3, 3), (255, 0, 255)))}\nLUT_wrap_mode=repeat"
    effect = preset(tmp_path, keys, "1.0 - AT(Texture)",
                    "mix(AT(OrigTexture), AT(Texture), AT(LUT))")
    expected = enlarge(np.where([1, 0, 1], 255 - art, art), 2 if turns else 4)
    picture = np.rot90(show(daemon, effect, sprite(png(art))), turns)
    assert_same_picture(picture[25:-25, 5:-5] if turns else picture, expected)


@pytest.mark.parametrize("keys", ["mipmap_input0 = true\nscale_type0 = source\nscale0 = 0.125",
                                  "mipmap_input1 = true\nscale_type1 = source\nscale1 = 0.125"])
def test_mipmaps_average_from_the_first_frame(daemon, png, tmp_path, keys):
    stripes = np.zeros((60, 80, 3))
    stripes[:, ::2] = 200
    picture = show(daemon, preset(tmp_path, keys, *["AT(Texture)"] * 2), sprite(png(stripes)))
    assert abs(picture[:160].astype(int) - 100).max() <= 2


def test_an_srgb_pass_keeps_dark_colours_or_is_refused(daemon, start_daemon, png, tmp_path):
    effect = preset(tmp_path, "srgb_framebuffer0 = true\nmipmap_input1 = true",
                    "pow(AT(Texture), vec4(2.2))", "pow(AT(Texture), vec4(1.0 / 2.2))")
    assert "srgb_framebuffer0" in daemon.refused("add", path="s", type="stage", effects=[effect])
    newer = start_daemon("--mode", "80x60", env={"MESA_GLES_VERSION_OVERRIDE": "3.0"})
    art = noise(80, 60) // 2 + 12
    assert_same_picture(show(newer, effect, sprite(png(art))), art, 2)


def test_a_float_pass_keeps_bright_colours_or_is_refused(daemon, start_daemon, tmp_path):
    effect = preset(tmp_path, "float_framebuffer0 = true", "vec4(4)", "AT(Texture) / 20.0")
    assert show(daemon, effect)[9, 9, 0] == 51
    older = start_daemon(env={"MESA_EXTENSION_OVERRIDE": "-GL_OES_texture_half_float_linear"})
    assert "float_framebuffer0" in older.refused("add", path="s", type="stage", effects=[effect])


@pytest.mark.parametrize("alpha", [0, 3])
def test_a_lookup_keeps_its_colours_whatever_its_alpha(daemon, png, tmp_path, alpha):
    table = png(np.full((2, 2, 4), (200, 100, 50, alpha)))
    daemon.show_stage(sprite(table))
    effect = preset(tmp_path, f"textures = LUT\nLUT = {table}",
                    "vec4(texture2D(LUT, vec2(0.5)).rga, 1)")
    assert show(daemon, effect)[9, 9].tolist() == [200, 100, alpha]


def test_a_pass_knows_the_sizes_of_the_original_and_the_viewport(daemon, tmp_path):
    effect = preset(tmp_path, "scale_type0 = source\nscale0 = 2", "AT(Texture)",
                    "vec4(OriginalSize.x, 600.0 * OriginalSize.w, FinalViewportSize.y, 1) / 255.0")
    assert show(daemon, effect)[9, 9].tolist() == [80, 10, 240]


def test_a_preset_too_large_for_memory_takes_none(start_daemon, tmp_path):
    daemon = start_daemon("--memory-budget", 1000)
    keys = "".join(f"scale_type{i} = absolute\nscale{i} = 4096\n" for i in range(32))
    assert show(daemon, preset(tmp_path, keys, *["vec4(0)"] * 32), rect(0, 0, 9, 9))[9, 9, 0] == 255
    with open(f"/proc/{daemon.process.pid}/status") as status:
        peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
    assert peak < 700 << 10 and "out of memory" in daemon.log()


def test_parameters_are_overridden_set_and_animated(daemon, tmp_path):
    preset(tmp_path, "", "vec4(GAIN)")
    code = tmp_path / "0.glsl"
    code.write_text(code.read_text().replace("2.0 0.1", '2.0 0.1 // "dim" at 0'))
    (tmp_path / "mine").write_text('#reference "p.glslp"\nGAIN = "0.2"')
    assert show(daemon, {"type": "preset", "file": tmp_path / "mine"})[0, 0, 0] == 51
    assert "GAIN" in daemon.refused("set", path=EFFECT, GAIN=3)
    daemon.call("animate", path=EFFECT, to={"GAIN": 1}, ms=100)
    daemon.call("step", ms=50)
    assert daemon.screenshot()[0, 0, 0] == 153
    daemon.call("set", path=EFFECT, file=tmp_path / "0.glsl")
    assert daemon.call("get", path=EFFECT)["GAIN"] == pytest.approx(0.6)


@pytest.mark.parametrize("keys, color, levels", [
    ("frame_count_mod0 = 3", "vec4(FrameCount) / 255.0", [1, 2, 0]),
    ("", "AT(PrevTexture)", [255, 0, 0]),
    ("feedback_pass = 0", "AT(FeedbackTexture) + 0.2", [102, 153, 204])])
def test_frames_follow_the_clock(daemon, tmp_path, keys, color, levels):
    show(daemon, preset(tmp_path, keys, color, "AT(Texture)"), rect(0, 0, 9, 9))
    daemon.call("set", path="s/n0", x=40)
    for level in levels:
        daemon.call("step", ms=1000 / 60)
        assert daemon.screenshot()[9, 9, 0] == level


@pytest.mark.parametrize("keys, color, fault", [
    ("", "texelFetch(Texture, ivec2(0), 0)", "0.glsl: line 10: .*texelFetch"),
    ("scale_type0 = huge", "vec4(1)", "scale_type0"), ("#reference p.glslp", "", "at most 16"),
    ("GAIN = 0,5", "vec4(1)", "GAIN must be a number"),
    ("", '\n#pragma parameter type "Type" 0 0 1\n', "cannot be called"),
    pytest.param("".join(f"{i}=\n" for i in range(9000)), "", "8192 keys", id="keys")])
def test_faults_are_named(daemon, tmp_path, keys, color, fault):
    daemon.show_stage()
    with pytest.raises(AssertionError, match=fault):
        daemon.call("set", path="s", effects=[preset(tmp_path, keys, color)])


@pytest.mark.parametrize("style", ["led", "plasma"])
def test_dots_are_round_tinted_and_dim_when_unlit(daemon, style):
    picture = show(daemon, {"type": "dot_matrix", "style": style, "tint": "#f00"},
                   rect(0, 0, 40, 60, (255, 255, 255)))
    assert not picture[..., 1:].any()
    assert picture[41, 41, 0] > 240 and picture[40, 40, 0] < 100
    assert 15 < picture[41, 241, 0] < 30 and picture[40, 240, 0] < 5


def test_dots_that_are_redrawn_in_part_match_a_whole_frame(daemon):
    options = {"width": 70, "height": 50, "fit": "contain", "effects": [{"type": "dot_matrix"}]}
    daemon.show_stage(rect(3, 3, 9, 9), **options)
    daemon.call("set", path=EFFECT, glow=1, size=0.6)
    for x in 17, 31, 45:
        daemon.call("set", path="s/n0", x=x)
        daemon.call("step", ms=16)
    picture = daemon.screenshot()
    daemon.show_stage()
    options["effects"][0].update(glow=1, size=0.6)
    daemon.show_stage(rect(45, 3, 9, 9), **options)
    assert_same_picture(daemon.screenshot(), picture)


def test_a_shader_runs_at_the_outputs_resolution_with_a_texture(daemon, png):
    fine, art = noise(320, 240) // 2, noise(80, 60) // 2
    effect = {"type": "shader", "textures": {"fine": png(fine)}, "code": """uniform sampler2D fine;
              vec4 effect(vec2 uv) { return source(uv) + texture2D(fine, uv); }"""}
    assert_same_picture(show(daemon, {**effect, "output": True}, sprite(png(art))),
                        enlarge(art, 4) + fine, 1)
    assert "whole output" in daemon.refused("add", path="s/n0/effects/0", output=True, **effect)
    daemon.show_stage(rect(0, 0, 320, 240, (0, 0, 0), effects=[effect]))
    assert_same_picture(daemon.screenshot(), fine, 1)


def test_a_shaders_textures_leave_the_dither_of_video_alone(start_daemon, png):
    daemon = start_daemon("--mode", "16x16", "--format", "rgb565")
    effect = {"type": "shader", "textures": dict.fromkeys("abc", png(noise(2, 2))),
              "code": "uniform sampler2D a, b, c;\nvec4 effect(vec2 uv) { return "
                      "texture2D(a, uv) + texture2D(b, uv) + texture2D(c, uv); }"}
    pictures = []
    for _ in range(2):
        daemon.show_stage(surface(), dither=True)
        present(daemon, "s/n0", bytes([101] * 256 + [128] * 128), 16, 16, "yuv420")
        pictures.append(daemon.screenshot())
        daemon.show_stage(rect(0, 0, 9, 9, effects=[effect]))
    assert pictures[0][..., 0].std() > 0
    assert_same_picture(*pictures)


@pytest.mark.parametrize("name, flags", [("crt", []), ("dot_matrix", ["--format", "rgb565"]),
                                         ("crt", ["--rotate", "90", "--format", "indexed8"])])
def test_the_setting_covers_overlays_and_transitions(start_daemon, png, name, flags):
    daemon = start_daemon("--effects", name, "--mode", "128x128", *flags)
    art, mark, size = sprite(png(noise(32, 24))), rect(4, 4, 8, 8), {"width": 32, "height": 24}
    expected = show(daemon, {"type": name}, art, mark, **size)
    daemon.show_stage(mark, path="over", **size)
    daemon.show_stage(art, path="next", **size)
    daemon.show_stage(art, **size)
    daemon.call("overlay", name="mark", stage="over")
    assert_same_picture(daemon.screenshot(), expected)
    daemon.call("show", stage="next", transition={"type": "wipe", "ms": 100})
    assert_same_picture(daemon.screenshot(), expected)
    daemon.call("show", stage="s", transition={"type": "crossfade", "ms": 100})
    daemon.call("step", ms=50)
    assert_same_picture(daemon.screenshot(), expected)


def test_the_setting_takes_a_preset_that_clients_may_not(start_daemon, png, tmp_path):
    effect = preset(tmp_path, "", "1.0 - AT(Texture)")
    daemon = start_daemon("--effects", effect["file"], "--client-shaders", "refuse",
                          "--mode", "80x60")
    assert "refuse" in daemon.refused("add", path="s", type="stage", effects=[effect])
    daemon.call("show", image=png(noise(80, 60)))
    assert_same_picture(daemon.screenshot(), 255 - noise(80, 60))


def test_check_config_tries_the_setting():
    command = daemon_command("--check-config", "--effects", '{"type": "crt", "mask": 2}')
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 2 and "mask" in done.stderr


def test_taps_follow_the_settings_curvature_on_an_overlay(start_daemon):
    daemon = start_daemon("--effects", '{"type": "crt", "curvature": 1}')
    daemon.call("subscribe", events=["tap"])
    daemon.show_stage(rect(6, 6, 2, 2, (255, 255, 255)), path="over", width=80, height=60)
    daemon.show_stage(width=70, height=50)
    daemon.call("overlay", name="mark", stage="over")
    y, x = np.argwhere(daemon.screenshot()[..., 1] > 100).mean(axis=0)
    daemon.call("inject", touch=[x, y], space="screen")
    assert x > 33 and daemon.next_event()["params"]["path"] == "over/n0"


def test_a_stated_size_is_the_grid_of_a_picture(start_daemon, png):
    daemon = start_daemon("--effects", "crt", "--effects-size", "32x24", "--mode", "128x96")
    expected = show(daemon, {"type": "crt"}, sprite(png(noise(32, 24))), width=32, height=24)
    daemon.call("show", image=png(enlarge(noise(32, 24), 4)))
    assert_same_picture(daemon.screenshot(), expected)
