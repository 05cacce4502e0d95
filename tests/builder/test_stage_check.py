"""Finding a stage file's mistakes with no running daemon: --check and the JSON Schema."""

import json
import subprocess

import pytest

from harness import BUILD, PATIENCE, SOURCE, daemon_environment


def is_stage(path):
    return "children" in json.loads(path.read_text(encoding="utf-8-sig"))


def node(kind="rect", **properties):
    return {"children": [{"name": "a", "type": kind, **properties}]}


SHIPPED = sorted(filter(is_stage, (SOURCE / "data").rglob("*.json")))
MISTAKES = [
    {"version": 2},
    {"backgrond": "#000"},
    {"background": "red"},
    {"width": 1.5},
    {"children": [{"type": "rect"}]},
    {"cameras": [{"name": "eye", "type": "rect"}]},
    node("rectangle"),
    node(alpah=1),
    node(alpha=2),
    node(x="1"),
    node(anchor=[1, 2, 3]),
    node(blend="plus"),
    node(effects=[{"type": "glow", "raduis": 2}]),
    node(animations=[{"to": {"x": 1}}]),
    node(**node()),
    node("group", **node(visible=1)),
]


def scanstaged(*flags, cwd=None):
    return subprocess.run([BUILD / "scanstaged", *flags], cwd=cwd, env=daemon_environment(),
                          capture_output=True, text=True, timeout=PATIENCE)


@pytest.fixture(scope="module")
def validator():
    jsonschema = pytest.importorskip("jsonschema")
    schema = json.loads(scanstaged("--schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: str(path.relative_to(SOURCE)))
def test_the_shipped_stages_pass_both(validator, path):
    validator.validate(json.loads(path.read_text()))
    result = scanstaged("--check", path.name, cwd=path.parent)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_the_schema_refuses_what_the_daemon_does(validator, daemon, tmp_path):
    for mistake in MISTAKES:
        (tmp_path / "s.json").write_text(json.dumps(mistake))
        daemon.refused("load", file=tmp_path / "s.json")
        assert not validator.is_valid(mistake), mistake


def test_the_schema_has_every_property_and_takes_its_default(validator, daemon):
    for name, kind in daemon.call("describe")["types"].items():
        schema = validator.schema if name == "stage" else validator.schema["definitions"][name]
        for key, field in kind["properties"].items():
            assert (key in schema["properties"]) != field.get("read_only", False), (name, key)
            if field.get("default") is not None:
                validator.evolve(schema=schema["properties"][key]).validate(field["default"])


@pytest.mark.parametrize("text", [
    '{\n"children": [',
    json.dumps(node(alpah=1), indent=1),
    json.dumps(node("sprite", image="missing.png"), indent=1),
    json.dumps(node(effects=[{"type": "shader", "code": "vec4 effect(vec2 uv) { return no; }"}])),
], ids=["half", "property", "picture", "shader"])
def test_check_says_what_load_says(daemon, tmp_path, text):
    file = tmp_path / "s.json"
    file.write_text(text)
    result = scanstaged("--check", file)
    assert result.returncode == 1
    assert daemon.refused("load", file=file).splitlines()[0] in result.stderr


def test_check_needs_neither_output_nor_socket(tmp_path):
    (tmp_path / "s.json").write_text("{}")
    result = scanstaged("--output", "NONE-9", "--socket", tmp_path / "no/socket",
                        "--check", tmp_path / "s.json")
    assert result.returncode == 0, result.stderr


def test_a_shader_file_may_have_its_uniforms_animated(tmp_path):
    (tmp_path / "dim.glsl").write_text(
        "uniform float level; vec4 effect(vec2 uv) { return level * source(uv); }")
    effect = {"type": "shader", "file": "dim.glsl", "animations": [{"to": {"level": 1}, "ms": 9}]}
    (tmp_path / "s.json").write_text(json.dumps(node(effects=[effect])))
    result = scanstaged("--check", tmp_path / "s.json")
    assert result.returncode == 0, result.stderr
