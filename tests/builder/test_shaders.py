"""Effects that clients write themselves."""

import json
import os
import shlex
import subprocess

import pytest

import harness

pytestmark = pytest.mark.reuses_daemon

EFFECT = "s/n0/effects/0"
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def returning(color, head=""):
    return f"{head}\nvec4 effect(vec2 uv) {{ return {color}; }}\n"


PAINT = returning("vec4(paint.rgb, 1.0)")
GREEN_CODE = returning("vec4(0.0, 1.0, 0.0, 1.0)")


def rect(**shader):
    return {"type": "rect", "x": 20, "y": 20, "width": 16, "height": 8, "color": "#f00",
            "effects": [{"type": "shader", **shader}]}


def show(daemon, **shader):
    daemon.show_stage(rect(**shader))


def seen(daemon, x=22, y=22):
    return tuple(daemon.screenshot()[y, x])


def refusal(daemon, **shader):
    """Why a shader cannot replace one that works, whose picture must stay."""
    show(daemon, code=GREEN_CODE)
    message = daemon.refused("set", path=EFFECT, **shader)
    assert daemon.refused("set", path="s/n0", effects=[{"type": "shader", **shader}]) == message
    assert seen(daemon) == GREEN
    assert daemon.call("get", path=EFFECT)["code"] == GREEN_CODE
    return message


def test_source_and_size(daemon):
    show(daemon, code=returning("vec4(size / 255.0, source(uv).r, 1.0)"))
    assert seen(daemon) == (16, 8, 255)


def test_padding_outlasts_a_new_text(daemon):
    show(daemon, code=PAINT, uniforms={"paint": "#00f"}, padding=4)
    daemon.call("set", path=EFFECT, code=GREEN_CODE)
    assert seen(daemon, 16, 16) == GREEN
    assert seen(daemon, 15, 15) != GREEN


def test_time_is_the_stages(daemon):
    show(daemon, code=returning("vec4(time * 0.1, 0.0, 0.0, 1.0)"))
    daemon.call("step", ms=2000)
    assert seen(daemon) == (51, 0, 0)


@pytest.mark.parametrize("head, value, test", [
    ("", 0.5, "u == 0.5"),
    ("", 2, "u == 2.0"),
    ("", True, "u"),
    ("", [1, 2], "u == vec2(1, 2)"),
    ("", [1, 2, 3], "u == vec3(1, 2, 3)"),
    ("", "#ff000000", "u == vec4(1, 0, 0, 0)"),
    ("", list(range(5)), "u[4] == 4.0"),
    ("", list(range(9)), "u[1][2] == 5.0"),
    ("// uniform int u;\n/* uniform int u; */", 1, "u == 1.0"),
    ("uniform int u;", -3, "u == -3"),
    ("uniform bool u;", True, "u"),
    ("uniform bvec2 u;", [False, True], "!u.x && u.y"),
    ("uniform ivec3 u;", [1, 2, 3], "u.z == 3"),
    ("uniform lowp vec3 other, u;", "#0f0", "u == vec3(0, 1, 0)"),
    ("uniform mat2 u;", [[1, 2], [3, 4]], "u[1][0] == 3.0"),
    ("uniform float u[1];", [7], "u[0] == 7.0"),
    ("uniform float u[4];", [1, 2, 3, 4], "u[1] == 2.0"),
    ("#define N 2\nuniform vec2 u[N];", [1, 2, 3, 4], "u[1].x == 3.0"),
    ("const int n = 3;\nuniform int u[n];", [1, 2, 3], "u[2] == 3"),
    ("uniform vec2 u;", [1, 2], "true"),
    ("", 1, "true"),
])
def test_uniforms_arrive(daemon, head, value, test):
    show(daemon, code=returning(f"vec4(0.0, {test}, 0.0, 1.0)", head), uniforms={"u": value})
    assert seen(daemon) == GREEN


@pytest.mark.parametrize("head, value", [
    ("uniform float gain;", [1, 2]),
    ("uniform float gain;", "#fff"),
    ("uniform int gain;", 0.5),
    ("uniform bool gain;", 3),
    ("uniform vec3 gain;", [1, 2]),
    ("uniform vec2 gain;", "#fff"),
    ("", "red"),
    ("", {}),
    ("", []),
    ("", [0] * 21),
])
def test_a_value_must_suit_its_uniform(daemon, head, value):
    assert '"gain"' in refusal(daemon, code=head + GREEN_CODE, uniforms={"gain": value})


@pytest.mark.parametrize("head", [
    "#version 100",
    "#ifdef GL_ES\nprecision mediump float;\n#endif",
    "uniform float time;\nuniform vec2 size;",
    "uniform highp float gain, time;",
    "\ufeff// caf\u00e9\r",
])
def test_pasted_preambles_work(daemon, head):
    show(daemon, code=returning("vec4(time, size.x / 16.0, 0.0, 1.0)", head))
    assert seen(daemon) == GREEN


@pytest.mark.parametrize("shader, words", [
    ({"code": "#version 300 es" + GREEN_CODE}, "line 1: the language is GLSL ES 1.00"),
    ({"code": "\nuniform samplerCube picture;" + GREEN_CODE}, "line 2: a uniform is"),
    ({"code": "uniform float size;" + GREEN_CODE}, 'line 1: the name "size" is taken'),
    ({"code": "uniform float a[2 + 2];" + GREEN_CODE}, "plain number"),
    ({"code": "uniform float a["}, "plain number"),
    ({"code": "#extension all : warn" + GREEN_CODE}, "remove #extension"),
    ({"code": "#define U uniform\nU float a;" + GREEN_CODE}, "line 1"),
    ({"code": "uniform"}, "line 1"),
    ({"code": ""}, "must define the function vec4 effect(vec2 uv)"),
    ({"code": "vec4 shade(vec2 uv) { return source(uv); }"}, "must define the function"),
    ({"code": GREEN_CODE + " " * 65536}, "at most 64 KiB"),
    ({"code": GREEN_CODE, "file": "a.glsl"}, "not both"),
    ({"code": GREEN_CODE, "paddng": 1}, '"padding"'),
    ({"code": GREEN_CODE, "uniforms": {"a; b": 1}}, "no name for a uniform"),
    ({"code": GREEN_CODE, "uniforms": {"time": 1}}, '"time" is taken'),
    ({"code": GREEN_CODE, "uniforms": {"input": 1}}, "GLSL keeps a name"),
    ({"code": GREEN_CODE, "uniforms": {f"u{i}": 1 for i in range(33)}}, "at most 32"),
])
def test_refusals_name_the_cause(daemon, shader, words):
    assert words in refusal(daemon, **shader)


def test_a_text_is_needed(daemon):
    show(daemon, code=GREEN_CODE)
    assert '"code" or "file"' in daemon.refused("add", path=EFFECT, type="shader")


@pytest.mark.parametrize("version", ["2.0", "3.2"])
def test_errors_give_the_users_own_line(start_daemon, version):
    daemon = start_daemon(env={"MESA_GLES_VERSION_OVERRIDE": version})
    assert "line 1: `oops' undeclared" in refusal(daemon, code=returning("oops").strip())
    assert "line 2: " in refusal(daemon, code="\n#error no\n")
    for end in ("\n", "\r\n", "\r"):
        lines = ["#version 100", "precision", "lowp float;", "vec4 effect(vec2 uv) {",
                 "float unset; float b = unset;", "return oops;", "}"]
        message = refusal(daemon, code=end.join(lines), uniforms={"a": 1, "c": 2})
        assert message == f"{EFFECT}: line 6: `oops' undeclared"


def test_uniforms_are_set_and_merged(daemon):
    show(daemon, code=returning("vec4(r, g, 0.0, 1.0)"), uniforms={"r": 1, "g": 0})
    daemon.call("set", path=EFFECT, uniforms={"g": 1})
    assert seen(daemon) == (255, 255, 0)
    daemon.call("set", path=EFFECT, r=0)
    assert seen(daemon) == GREEN
    assert 'no uniform "b"' in daemon.refused("set", path=EFFECT, uniforms={"r": 1, "b": 1})
    assert daemon.call("get", path=EFFECT)["uniforms"] == {"r": 0, "g": 1}


def test_a_colour_may_become_a_list_and_back(daemon):
    show(daemon, code=PAINT, uniforms={"paint": "#00f"})
    daemon.call("set", path=EFFECT, paint=[0, 1, 0, 1])
    assert seen(daemon) == GREEN
    daemon.call("set", path=EFFECT, uniforms={"paint": "#f00"})
    assert seen(daemon) == RED


def test_uniforms_animate(daemon):
    show(daemon, code=returning("vec4(paint.r, g, 0.0, 1.0)", "uniform float g;"),
         uniforms={"paint": "#000"})
    daemon.call("animate", path=EFFECT, to={"g": 0.4, "paint": "#c80000"}, ms=100, ease="linear")
    daemon.call("step", ms=50)
    assert seen(daemon) == (100, 51, 0)
    daemon.call("set", path=EFFECT, code=returning("vec4(0.0, 0.0, g, 1.0)", "uniform float g;"))
    daemon.call("step", ms=50)
    assert seen(daemon) == (0, 0, 51)
    assert list(daemon.call("get", path=EFFECT)["uniforms"]) == ["g"]


def test_null_drops_a_uniform(daemon):
    show(daemon, code=PAINT, uniforms={"paint": "#00f"})
    daemon.call("set", path=EFFECT, code="const vec3 paint = vec3(0, 1, 0);" + PAINT,
                uniforms={"paint": None})
    assert seen(daemon) == GREEN


def test_what_get_returns_can_be_sent_back(daemon, tmp_path):
    (tmp_path / "a.glsl").write_text(PAINT)
    for text in ({"code": PAINT}, {"file": str(tmp_path / "a.glsl")}):
        show(daemon, **text, uniforms={"paint": "#00f", "on": True, "at": [1, 2]}, padding=2)
        effects = daemon.call("get", path="s/n0")["effects"]
        daemon.call("set", path="s/n0", effects=effects)
        assert daemon.call("get", path=EFFECT) == effects[0]
        assert seen(daemon, 18, 18) == BLUE


def test_an_owned_shader_ends_with_its_connection(daemon):
    show(daemon, code=GREEN_CODE)
    other = daemon.connect()
    other.call("add", path="s/n0/effects/1", type="shader", code=GREEN_CODE, owned=True)
    other.call("set", path="s/n0/effects/1", code=PAINT, uniforms={"paint": "#00f"})
    assert seen(daemon) == BLUE
    other.close()
    harness.wait_until(lambda: seen(daemon) == GREEN, "the effect to go")


def test_a_file_is_read_again_each_time(daemon, tmp_path):
    file = tmp_path / "a.glsl"
    file.write_bytes(b"\xef\xbb\xbf" + GREEN_CODE.replace("\n", "\r\n").encode())
    show(daemon, file=str(file))
    assert seen(daemon) == GREEN
    file.write_text(returning("vec4(0.0, 0.0, b, 1.0)", "uniform float b;"))
    daemon.call("batch", requests=[
        {"method": "set", "params": {"path": EFFECT, "file": str(file)}},
        {"method": "set", "params": {"path": EFFECT, "b": 1}},
    ])
    assert seen(daemon) == BLUE


@pytest.mark.parametrize("content, words", [
    (returning("oops").encode(), "a.glsl: line 2: "),
    (GREEN_CODE.encode("utf-16"), "a.glsl: the text is UTF-16"),
    (b"\x89PNG\0", "a.glsl: the file is not UTF-8 text"),
    (b" " * 65537, "a.glsl: the file may be at most 64 KiB"),
    (None, "a.glsl: "),
], ids=["mistake", "utf16", "binary", "long", "missing"])
def test_a_bad_file_is_named(daemon, tmp_path, content, words):
    if content:
        (tmp_path / "a.glsl").write_bytes(content)
    assert words in refusal(daemon, file=str(tmp_path / "a.glsl"))


@pytest.fixture
def stage_file(tmp_path):
    (tmp_path / "paint.glsl").write_text(PAINT)
    child = {"name": "n0", **rect(file="paint.glsl", uniforms={"paint": "#0f0"})}
    (tmp_path / "s.json").write_text(json.dumps({"type": "stage", "children": [child]}))
    return str(tmp_path / "s.json")


def test_a_file_is_found_beside_its_stage(daemon, stage_file):
    daemon.call("load", file=stage_file)
    daemon.call("show", stage="s")
    assert seen(daemon) == GREEN


def test_the_setting_refuses_all_but_the_first_stage(start_daemon, stage_file):
    daemon = start_daemon("--client-shaders", "refuse", "--stage", stage_file)
    assert seen(daemon) == GREEN
    for message in (daemon.refused("load", file=stage_file),
                    daemon.refused("set", path=EFFECT, code=GREEN_CODE),
                    daemon.refused("add", path="s/n1", **rect(file=stage_file))):
        assert "--client-shaders refuse" in message
    daemon.call("set", path=EFFECT, paint="#00f")
    assert seen(daemon) == BLUE


def test_one_text_compiles_once_and_is_freed(start_daemon, tmp_path, png):
    capture = tmp_path / "linked"  # Mesa saves each program that it links here
    capture.mkdir()
    daemon = start_daemon(env={"MESA_SHADER_CAPTURE_PATH": str(capture)})

    def links():
        return sum("paint.rgb" in file.read_text() for file in capture.iterdir())

    rects = [rect(code=PAINT, uniforms={"paint": [0, i / 199, 0]}) for i in range(200)]
    daemon.show_stage(*rects, {"type": "sprite", "image": png(harness.noise(2, 2))})
    assert seen(daemon) == GREEN
    assert links() == 2  # one to go off screen, and one to go straight into the scene
    daemon.show_stage()
    daemon.screenshot()
    daemon.show_stage(rects[0])
    assert links() == 4


def test_the_manuals_example(daemon, tmp_path):
    page = (harness.SOURCE / "docs/effects.md").read_text().partition("## Your own shaders")[2]
    (tmp_path / "stripes.glsl").write_text(page.split("```glsl\n")[1].split("```")[0])
    daemon.show_stage({**rect(), "name": "hero", "effects": []}, path="game")
    for line in page.split("```sh\n")[1].split("```")[0].splitlines():
        subprocess.run([harness.BUILD / "scanstage", *shlex.split(line)[1:]], check=True,
                       cwd=tmp_path, env={"SCANSTAGE_SOCKET": str(daemon.socket_path),
                                          "PATH": os.environ["PATH"]})

    def colors():
        return {tuple(pixel) for pixel in daemon.screenshot()[22, 20:36]}

    assert colors() == {RED, (255, 204, 0)}
    daemon.call("step", ms=500)
    assert colors() == {RED}


def test_describe_lists_the_type(daemon):
    properties = daemon.call("describe")["types"]["shader"]["properties"]
    assert set(properties) == {"code", "file", "uniforms", "textures", "output", "padding"}
