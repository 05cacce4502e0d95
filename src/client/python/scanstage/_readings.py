"""Values read during one batch or frame."""
from __future__ import annotations

from collections import defaultdict
from typing import Any, Callable

from ._values import UNSET, Json


def _is_small(value: Any) -> bool:
    """Whether `get_many` is likely to give it."""
    if isinstance(value, list):
        return 0 < len(value) <= 4 and isinstance(value[0], (int, float))
    return isinstance(value, (int, float)) or isinstance(value, str) and len(value) <= 64


class Readings:
    """A game reads much the same values in each frame, so one request fetches them all."""

    def __init__(self, send: Callable[[str, Json], Json]) -> None:
        self._send = send
        self._objects: dict[str, Json] = {}
        self._columns: dict[str, Json] = {}  # by property, then by path
        self._wanted: dict[str, set[str]] = defaultdict(set)  # the paths for each property
        self._wanted_before: dict[str, set[str]] = {}

    def forget(self) -> None:
        self._objects, self._columns = {}, {}
        if self._wanted:
            self._wanted_before, self._wanted = self._wanted, defaultdict(set)

    def fetch(self, path: str) -> Json:
        values = self._send("get", {"path": path})
        return {**(values.get("uniforms") or {}), **values}

    def value(self, path: str, name: str) -> Any:
        if name not in self._columns and path in self._wanted_before.get(name, ()):
            self._prefetch(self._wanted_before[name])
        value = self._columns.get(name, {}).get(path)
        if value is None:
            if path not in self._objects:
                values = self.fetch(path)
                self._objects[path] = values
            value = self._objects[path].get(name, UNSET)
            if name == "type" or not _is_small(value):
                return value
        self._wanted[name].add(path)
        return value

    def _prefetch(self, wanted: set[str]) -> None:
        paths = list(wanted)
        names = [name for name, others in self._wanted_before.items() if others == wanted]
        for name, column in self._send("get_many", {"paths": paths, "properties": names}).items():
            self._columns[name] = dict(zip(paths, column))
