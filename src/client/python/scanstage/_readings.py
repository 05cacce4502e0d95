"""Values read during one batch or frame."""
from __future__ import annotations

from typing import Any, Callable

from ._values import UNSET, Json


class Readings:
    """A game reads much the same numbers in each frame, so one request fetches them all."""

    def __init__(self, send: Callable[[str, Json], Json]) -> None:
        self._send = send
        self._objects: dict[str, Json] = {}
        self._numbers: dict[str, Json] = {}  # by property, then by path
        self._wanted: dict[str, set[str]] = {}  # the paths for each property
        self._wanted_before: dict[str, set[str]] = {}

    def forget(self) -> None:
        self._objects, self._numbers = {}, {}
        if self._wanted:
            self._wanted_before, self._wanted = self._wanted, {}

    def fetch(self, path: str) -> Json:
        values = self._send("get", {"path": path})
        return {**(values.get("uniforms") or {}), **values}

    def value(self, path: str, name: str) -> Any:
        if name not in self._numbers and path in self._wanted_before.get(name, ()):
            paths = list(self._wanted_before[name])
            numbers = self._send("get_many", {"paths": paths, "properties": [name]})[name]
            self._numbers[name] = dict(zip(paths, numbers))
        value = self._numbers.get(name, {}).get(path)
        if value is None:
            if path not in self._objects:
                values = self.fetch(path)
                self._objects[path] = values
            value = self._objects[path].get(name, UNSET)
        if type(value) in (int, float):
            self._wanted.setdefault(name, set()).add(path)
        return value
