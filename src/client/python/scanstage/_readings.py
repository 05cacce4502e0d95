"""Values read during one batch or frame."""
from __future__ import annotations

from collections import defaultdict
from typing import Any, Callable

from ._values import UNSET, Json


class Readings:
    """A game reads much the same numbers in each frame, so one request fetches them all."""

    def __init__(self, send: Callable[[str, Json], Json]) -> None:
        self._send = send
        self._objects: dict[str, Json] = {}
        self._numbers: dict[str, Json] = {}  # by property, then by path
        self._wanted: dict[str, set[str]] = defaultdict(set)  # the paths for each property
        self._wanted_before: dict[str, set[str]] = {}

    def forget(self) -> None:
        self._objects, self._numbers = {}, {}
        if self._wanted:
            self._wanted_before, self._wanted = self._wanted, defaultdict(set)

    def fetch(self, path: str) -> Json:
        values = self._send("get", {"path": path})
        return {**(values.get("uniforms") or {}), **values}

    def value(self, path: str, name: str) -> Any:
        if name not in self._numbers and path in self._wanted_before.get(name, ()):
            self._fetch_numbers(self._wanted_before[name])
        value = self._numbers.get(name, {}).get(path)
        if value is None:
            if path not in self._objects:
                values = self.fetch(path)
                self._objects[path] = values
            value = self._objects[path].get(name, UNSET)
        if type(value) in (int, float):
            self._wanted[name].add(path)
        return value

    def _fetch_numbers(self, wanted: set[str]) -> None:
        paths = list(wanted)
        names = [name for name, others in self._wanted_before.items() if others == wanted]
        for name, numbers in self._send("get_many", {"paths": paths, "properties": names}).items():
            self._numbers[name] = dict(zip(paths, numbers))
