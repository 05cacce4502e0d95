#!/usr/bin/env python3
"""Prints reference.md, from what a headless daemon says of itself.

Usage: docs/make_reference.py BUILD_FOLDER
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from make_gallery import Json, running_daemon

SETTING = re.compile(
    r"^  --(\S+) (.*)\n +(.*)\n +Default: (.*?)\.( Each output has its own\.)?$", re.MULTILINE)
# The limit of every coordinate and size, which would be noise in each row.
EXTENT = 10_000_000
MS_PER_DAY = 86_400_000

INTRODUCTION = """\
<!-- Made by `make update-docs` from the daemon's tables. Change those, and not this page. -->
# Reference

This page lists every method, event, type, effect and setting. `scanstage help NAME` prints one
entry from a running daemon. [The protocol](protocol.md) describes the messages that carry them.

Units are pixels, degrees and milliseconds. Colours are `#rgb`, `#rrggbb` or `#rrggbbaa`. A number
with no range can be from -10 million to 10 million. Where Default is empty, the value starts unset
or the Meaning column gives the default.
"""


def table(heads: list[str], rows: Iterable[list[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |"
             for row in (heads, *rows)]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def links(names: Iterable[str]) -> str:
    return ", ".join(f"[`{name}`](#{name})" for name in names)


def shown(value: Any) -> str:
    if value is None or value == "":
        return ""
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


def bounds(field: Json) -> str:
    low, high = field.get("min", -EXTENT), field.get("max", EXTENT)
    if high == EXTENT:
        return "" if low == -EXTENT else f", from {low}"
    return f", {low} to " + (f"{high // MS_PER_DAY} days" if high % MS_PER_DAY == 0 else f"{high}")


def short_form(name: str, method: Json) -> str:
    params, positional = method["params"], method["positional"]
    words = [word.upper() if params[word].get("required") else f"[{word.upper()}]"
             for word in positional]
    has_more = method["properties"] or params.keys() - positional
    return " ".join(["scanstage", name, *words, *(["KEY=VALUE..."] if has_more else [])])


class Reference:
    def __init__(self, described: Json, daemon_help: str) -> None:
        self.methods: Json = described["methods"]
        self.events: Json = described["events"]
        self.settings = SETTING.findall(daemon_help.partition("also a key")[2])
        types: Json = described["types"]
        self.effects = {name: types[name] for name in sorted(types)
                        if "effects" not in types[name]["properties"]}
        self.types = {name: types[name] for name in types if name not in self.effects}
        # What many entries share is listed once.
        self.node_properties = {name: field for name, field in types["group"]["properties"].items()
                                if name in types["rect"]["properties"]}
        self.effect_properties = {"padding": types["blur"]["properties"]["padding"]}
        self.transition = self.methods["show"]["params"]["transition"]["fields"]
        self.easings = self.transition["ease"]["choices"]

    def values(self, field: Json) -> str:
        if field.get("fields") == self.transition:
            return "[transition](#a-transition)"
        if field.get("choices") == self.easings:
            return "[easing](#easings)"
        if field.get("choices") == list(self.events):
            return "list of [events](#events)"
        if "choices" in field:
            return quoted(field["choices"])
        kind = field["type"].replace("_", " ").replace("color", "colour")
        count = f"{field['count']} " if "count" in field else ""
        most = f", up to {field['max_count']}" if "max_count" in field else ""
        return f"{count}{kind}{most}{bounds(field)}"

    def rows(self, fields: Json, prefix: str = "") -> Iterator[list[str]]:
        for name, field in fields.items():
            default = ("required" if field.get("required") else
                       "read-only" if field.get("read_only") else shown(field.get("default")))
            yield [f"`{prefix}{name}`", self.values(field), default, field["help"]]
            inner = field.get("fields", {})
            if len(inner) == 1:  # a list of bare values
                yield from self.rows({"[]": next(iter(inner.values()))}, prefix + name)
            elif inner != self.transition:
                yield from self.rows(inner, f"{prefix}{name}[].")

    def fields(self, title: str, fields: Json, shared: Json | None = None) -> Iterator[str]:
        own = {name: field for name, field in fields.items() if field != (shared or {}).get(name)}
        if own:
            yield table([title, "Values", "Default", "Meaning"], self.rows(own))

    def method(self, name: str, method: Json) -> Iterator[str]:
        yield f"### `{name}`"
        places = [place for key, place in (("batchable", "a `batch`"),
                                           ("bindable", "a [binding](input.md#bindings)"))
                  if method[key]]
        yield f"{method['help']}." + (f" Allowed in {' or '.join(places)}." if places else "")
        if method["positional"]:
            yield f"Short form: `{short_form(name, method)}`"
        fields = dict(method["params"])
        if method["properties"]:
            fields["PROPERTY"] = {"type": "any", "help": "Any of the object's [properties](#types)"}
        if "other_keys" in method:
            fields["NAME"] = method["other_keys"]
        yield from self.fields("Parameter", fields)
        if "result" in method:
            yield f"**Result:** {method['result']}."

    def type(self, name: str, described: Json) -> Iterator[str]:
        properties = described["properties"]
        is_node = self.node_properties.keys() <= properties.keys()
        yield f"### `{name}`"
        yield f"{described['help']}." + " It has the [common properties](#every-node)." * is_node
        yield from self.fields("Property", properties, self.node_properties if is_node else None)

    def effect(self, name: str, described: Json) -> Iterator[str]:
        yield f"### `{name}`"
        yield f"{described['help']}."
        yield from self.fields("Parameter", described["properties"], self.effect_properties)

    def setting_rows(self, per_output: bool) -> Iterator[list[str]]:
        for name, values, meaning, default, is_per_output in self.settings:
            if bool(is_per_output) == per_output:
                yield [f"`{name}`", quoted(values.split("|")), default, meaning.rstrip(".")]

    def paragraphs(self) -> Iterator[str]:
        yield INTRODUCTION.rstrip()
        yield table(["Part", "Entries"], [
            ["[Methods](#methods)", links(sorted(self.methods))],
            ["[Events](#events)", quoted(self.events)],
            ["[Types](#types)", links(self.types)],
            ["[Effects](#effects)", links(self.effects)],
            ["[Settings](#settings)", quoted(row[0] for row in self.settings)]])

        yield "## Methods"
        yield "A method that lists no result returns `{}`."
        for name in sorted(self.methods):
            yield from self.method(name, self.methods[name])
        yield "### A transition"
        yield "Give a [transition](transitions.md) as a type's name, or an object with these keys:"
        yield from self.fields("Key", self.transition)
        yield "### Easings"
        yield f"{quoted(self.easings)}. See [easings](stages.md#easings) for their shapes."

        yield "## Events"
        yield "Call [`subscribe`](#subscribe) with the names of the events that you want."
        yield table(["Event", "Meaning"], ([f"`{name}`", meaning]
                                           for name, meaning in self.events.items()))

        yield "## Types"
        yield "### Every node"
        yield "All nodes have these. A type lists one again only if it differs, as in its default."
        yield from self.fields("Property", self.node_properties)
        for name, described in self.types.items():
            yield from self.type(name, described)

        yield "## Effects"
        yield "The [gallery](effects.md#gallery) shows each one. Every effect has:"
        yield from self.fields("Parameter", self.effect_properties)
        for name, described in self.effects.items():
            yield from self.effect(name, described)

        yield "## Settings"
        yield ("Give a setting as a flag of `scanstaged`, or as a key in its\n"
               "[settings file](service.md#the-settings-file). The file can also\n"
               "[configure input devices](input.md#remapping).")
        for title, per_output in (("For each output", True), ("For the whole daemon", False)):
            yield f"### {title}"
            yield table(["Key", "Values", "Default", "Meaning"], self.setting_rows(per_output))


def main() -> None:
    with running_daemon(__doc__, 320, 240) as daemon:
        described = json.loads(daemon.run("describe"))
    daemon_help = subprocess.check_output([Path(sys.argv[1], "scanstaged").resolve(), "--help"],
                                          text=True)
    reference = Reference(described, daemon_help)
    if len(reference.settings) != daemon_help.partition("also a key")[2].count("\n  --"):
        sys.exit("make_reference.py: scanstaged --help lacks the layout that SETTING matches")
    print("\n\n".join(reference.paragraphs()))


if __name__ == "__main__":
    main()
