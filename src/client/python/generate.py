#!/usr/bin/env python3
"""Writes the module's typed classes from what a daemon describes: `make update-python`."""
from __future__ import annotations

import json
import keyword
import socket
import subprocess
import sys
import tempfile
import textwrap
import time
from pathlib import Path
from typing import Any, Dict, Iterable

Table = Dict[str, Any]

PACKAGE = Path(__file__).resolve().parent / "scanstage"
NOTICE = "# Written by `make update-python` from the daemon's own tables. Do not edit."
WIDTH = 100

HAND_WRITTEN = {"batch", "load", "share", "subscribe"}
NODE_BASES = {"group": "Node, Container", "surface": "Node, BaseSurface",
              "tilemap": "Node, BaseTilemap"}
# The methods of each class, and the parameter that takes its path.
BOUND = {
    "Stage": {"show": "stage", "push": "stage"},
    "Container": {"set_many": "parent"},
    "Camera": dict.fromkeys(("shake", "punch", "fade", "project", "unproject"), "camera"),
    "Tilemap": dict.fromkeys(("objects", "tile", "tiles", "set_tile"), "path"),
}
STAGE_OPTIONS = {"transition", "wait", "ms", "output", "queue", "priority", "expire", "vars"}
OBJECT_NAMES = {"path", "parent", "stage", "camera", "follow", "mask"}
SIMPLE_TYPES = {"boolean": "bool", "integer": "int", "number": "float", "color": "str",
                "string": "str", "list": "Iterable[Any]", "palette": "File | Sequence[str]"}

HEAD = '''"""A class for each type of object, and a function for each method."""
from __future__ import annotations

from typing import TYPE_CHECKING, Any, Iterable, Literal, Sequence

from ._link import Link
from ._objects import BaseChain, BaseSurface, BaseTilemap, Effect, Object, Parent, create
from ._tables import Ease
from ._values import UNSET, File, Json, Target, given


class _ChainAttribute:
    def __get__(self, owner: Object, kind: object = None) -> Chain:
        return self if owner is None else Chain(owner._link, owner.path)

    def __set__(self, owner: Object, effects: Iterable[Json] | Chain | None) -> None:
        owner.set(effects=effects)


class HasEffects(Object):
    effects = _ChainAttribute()
    """Its chain of effects. Assign a list of dicts to replace the whole."""
'''

STAGE_CAMERA = '''
    @property
    def camera(self) -> AnyCamera:
        """The camera that a stage gets by itself."""
        return AnyCamera(self._link, f"{self.path}/camera")'''

CHAIN_INDEX = '''
    def __getitem__(self, index: int) -> AnyEffect:
        return AnyEffect(self._link, self._path_of(index))'''

ANY_ATTRIBUTE = '''
    if TYPE_CHECKING:  # a shader's uniforms are properties too
        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...'''


def fill(start: str, items: Iterable[str], end: str, indent: int) -> str:
    """Items with commas between them, over as many lines as it takes."""
    words = [f"{item}," for item in items] or [","]
    words[-1] = words[-1][:-1] + end
    lines = [start + words[0]]
    for word in words[1:]:
        if len(lines[-1]) + 1 + len(word) > WIDTH:
            lines.append(" " * indent + word)
        else:
            lines[-1] += " " + word
    return "\n".join(lines)


def docstring(text: str, indent: int) -> str:
    text = text.replace("\\", "\\\\").rstrip(".") + "."
    return textwrap.fill(f'"""{text}"""', WIDTH, initial_indent=" " * indent,
                         subsequent_indent=" " * indent)


def class_name(type_name: str) -> str:
    return "".join(word.capitalize() for word in type_name.split("_"))


def python_name(name: str) -> str:
    return name + "_" if keyword.iskeyword(name) else name


def annotation(name: str, field: Table, is_attribute: bool = False) -> str:
    """An attribute has one type for reading and writing, so one that takes several is Any."""
    kind = field["type"]
    if kind == "choice":
        literal = f"Literal{json.dumps(field['choices'])}"
        text = "Ease" if name == "ease" else literal if len(literal) < 64 else "str"
    elif kind == "string" and name in OBJECT_NAMES:
        text = "Target"
    elif kind == "file":
        text = "File | Sequence[File]" if "max_count" in field else "File"
    elif kind == "numbers" and not is_attribute:
        text = "float | Sequence[float]"
    elif kind == "list" and is_attribute:
        text = "Any"
    else:
        text = SIMPLE_TYPES.get(kind, "Any")
    return f"{text} | None" if field.get("default", 0) is None and text != "Any" else text


def parameter(name: str, field: Table) -> str:
    default = "" if field.get("required") else " = UNSET"
    return f"{python_name(name)}: {annotation(name, field)}{default}"


def function(name: str, first: list[str], fields: Table, result: str, help_text: str,
             *body: str) -> str:
    named = [parameter(key, field) for key, field in fields.items() if not field.get("read_only")]
    parameters = ["self", *first, *(["*", *named] if named else []), f"**more: Any) -> {result}:"]
    return "\n".join(["", f"    def {name}(", fill(" " * 12, parameters, "", 12),
                      docstring(help_text, 8), *(" " * 8 + line for line in body)])


def attributes(fields: Table) -> str:
    return "".join(
        f"\n    {name}: {annotation(name, field, True)}\n{docstring(field['help'], 4)}"
        for name, field in fields.items() if name != "effects" and not keyword.iskeyword(name))


def define(name: str, bases: str, help_text: str, *body: str) -> str:
    return "\n".join([f"\nclass {name}({bases}):", docstring(help_text, 4),
                      *filter(None, body), ""])


def shared(tables: list[Table]) -> Table:
    return {name: field for name, field in tables[0].items()
            if all(name in table for table in tables)}


class Generator:
    def __init__(self, description: Table) -> None:
        self.methods, self.events = description["methods"], description["events"]
        self.types = description["types"]
        self.fields = {name: kind["properties"] for name, kind in self.types.items()}
        self.nodes = [name for name in self.types if "tappable" in self.fields[name]]
        self.cameras = [name for name in self.types if "viewport" in self.fields[name]]
        self.effects = [name for name in self.types
                        if name not in ("stage", *self.nodes, *self.cameras)]

    def method(self, name: str, path_key: str = "") -> str:
        method = self.methods[name]
        fields = {key: field for key, field in method["params"].items() if key != path_key
                  and (path_key != "stage" or key in STAGE_OPTIONS)}
        positional = [key for key in method["positional"] if key in fields]
        first = [parameter(key, fields.pop(key)) for key in positional]
        params = f'{{**given(locals()), "{path_key}": self}}' if path_key else "given(locals())"
        return function(name, first, fields, "Json", method["help"],
                        f'return self._link.call("{name}", {params})')

    def bound_methods(self, owner: str) -> list[str]:
        return [self.method(name, key) for name, key in BOUND.get(owner, {}).items()]

    def maker(self, name: str, parent: str) -> str:
        extras = {key: field for key, field in self.methods["add"]["params"].items()
                  if key == "owned" or key == "children" and name in ("stage", "group")
                  or key == "animations" and name == "stage"}
        return function(name, ["name: str | None = None"], {**self.fields[name], **extras},
                        class_name(name), self.types[name]["help"], "params = given(locals())",
                        f'return create(self._link, {class_name(name)}, {parent}, '
                        'params.pop("name"), params)')

    def appender(self, name: str) -> str:
        return function(name, [], self.fields[name], class_name(name), self.types[name]["help"],
                        f"return self._append({class_name(name)}, given(locals()))")

    def type_class(self, name: str, bases: str, inherited: Table, *more: str) -> str:
        own = {key: field for key, field in self.fields[name].items() if key not in inherited}
        return define(class_name(name), bases, self.types[name]["help"], f'\n    _type = "{name}"',
                      attributes(own), *more, *self.bound_methods(class_name(name)))

    def any_effect(self) -> str:
        types: dict[str, set[str]] = {}
        for effect in self.effects:
            for name, field in self.fields[effect].items():
                types.setdefault(name, set()).add(annotation(name, field, True))
        lines = [f"    {name}: {found.pop() if len(found) == 1 else 'Any'}"
                 for name, found in sorted(types.items()) if not keyword.iskeyword(name)]
        return define("AnyEffect", "Effect", "An effect of whatever type", "\n" + "\n".join(lines),
                      ANY_ATTRIBUTE)

    def classes(self) -> str:
        node = shared([self.fields[name] for name in self.nodes])
        camera = shared([self.fields[name] for name in self.cameras])
        return "\n".join([
            NOTICE, HEAD,
            define("Node", "HasEffects", "Anything that is placed in a stage",
                   "\n    _is_node = True", attributes(node)),
            define("Container", "Parent", "A stage or a group", *self.bound_methods("Container"),
                   *(self.maker(name, "self.path") for name in self.nodes)),
            self.type_class("stage", "Container, HasEffects", {}, STAGE_CAMERA,
                            *(self.maker(name, "self.path") for name in self.cameras)),
            *(self.type_class(name, NODE_BASES.get(name, "Node"), node) for name in self.nodes),
            define("Camera", "HasEffects", "A view of a stage", attributes(camera),
                   *self.bound_methods("Camera")),
            *(self.type_class(name, "Camera", camera) for name in self.cameras),
            define("AnyCamera", ", ".join(map(class_name, self.cameras)), "A camera of any class"),
            *(self.type_class(name, "Effect", {}) for name in self.effects),
            self.any_effect(),
            define("Chain", "BaseChain", "An object's effects. Each method adds one to the end",
                   CHAIN_INDEX, *map(self.appender, self.effects)),
            define("Methods", "object", "The protocol's methods", "\n    _link: Link",
                   self.maker("stage", '""'),
                   *(self.method(name) for name in self.methods if name not in HAND_WRITTEN)),
        ])

    def tables(self) -> str:
        batchable = [name for name, method in self.methods.items() if method["batchable"]]
        eases = self.methods["animate"]["params"]["ease"]["choices"]
        defaults = []
        for name, fields in self.fields.items():
            items = (f"{key!r}: {field['default']!r}" for key, field in fields.items()
                     if "default" in field)
            defaults += [f"    {name!r}: {{", fill(" " * 8, items, "},", 8)]
        return "\n".join([
            NOTICE, '"""What the module must know of the protocol without asking."""',
            "from typing import Any, Literal", "",
            fill("Ease = Literal[", map(repr, eases), "]", 15), "",
            fill("BATCHABLE = frozenset({", map(repr, batchable), "})", 23), "",
            fill("EVENTS = frozenset({", map(repr, self.events), "})", 20), "",
            "DEFAULTS: dict[str, dict[str, Any]] = {", *defaults, "}", ""])


def generate(description: Table) -> dict[Path, str]:
    generator = Generator(description)
    return {PACKAGE / "_generated.py": generator.classes(),
            PACKAGE / "_tables.py": generator.tables()}


def describe(program: str) -> Table:
    """Asks a daemon of our own, without the module, which may not import until it is written."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as connection:
        path = f"{folder}/socket"
        command = [program, "--config", "/dev/null", "--output", "headless", "--clock", "manual",
                   "--socket", path]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as daemon:
            try:
                while connection.connect_ex(path) != 0:
                    if daemon.poll() is not None:
                        sys.exit(f"{program} did not start: {daemon.communicate()[1]}")
                    time.sleep(0.02)
                connection.sendall(b'{"id":1,"method":"describe"}\n')
                with connection.makefile("rb") as replies:
                    description: Table = json.loads(replies.readline())["result"]
                return description
            finally:
                daemon.terminate()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: generate.py PATH-OF-SCANSTAGED")
    for file, content in generate(describe(sys.argv[1])).items():
        file.write_text(content, encoding="utf-8")
