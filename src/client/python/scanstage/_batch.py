"""Changes that wait to be sent as one request."""
from __future__ import annotations

from typing import Any

from ._pending import Pending, Reader
from ._tables import BATCHABLE
from ._values import Json

# The daemon takes these in no batch, but they may need what it makes, so they follow it.
FOLLOWERS = frozenset({"show", "push", "pop", "overlay", "playlist", "transition", "shake",
                       "punch", "fade"})

# For fewer nodes than this, set_many is no faster.
FEWEST_FOR_SET_MANY = 3

_REPLACE_OBJECTS = ("effects", "cameras")
_EACH_WRITE_COUNTS = ("animation", "image", "atlas")


class Changes:
    def __init__(self, read: Reader) -> None:
        self.steps: list[tuple[str, Json]] = []
        self.tile_edits: list[Json] = []  # the parameters of each set_tile among those
        self._read = read
        # The sets since the last other request. Their order among objects does not matter.
        self._sets: dict[str, Json] = {}
        self._nodes: set[str] = set()
        self._pending = Pending(read)
        self._applied = 0

    def add(self, method: str, params: Json) -> None:
        self.seal()
        self.steps.append((method, params))
        if method == "set_tile":
            self.tile_edits.append(params)

    def set(self, path: str, name: str, value: Any, is_node: bool) -> None:
        if name in _REPLACE_OBJECTS:
            return self.add("set", {"path": path, name: value})
        values = self._sets.get(path)
        if values is None:
            self._sets[path] = {name: value}
            if is_node:
                self._nodes.add(path)
        elif name not in values:
            values[name] = value
        elif name in _EACH_WRITE_COUNTS or "burst" in values:
            self.seal()
            self.set(path, name, value, is_node)
        else:
            del values[name]  # the order counts, as between yaw and look_at
            values[name] = value

    def value(self, path: str, name: str) -> Any:
        if name == "effects":
            self.seal()
        values = self._sets.get(path)
        if values and name in values:
            return values[name]
        return self.pending().value(path, name) if self.steps else self._read(path, name)

    def pending(self) -> Pending:
        """Worked out only when something is read, so that writes alone cost little."""
        for method, params in self.steps[self._applied:]:
            self._pending.apply(method, params)
        self._applied = len(self.steps)
        return self._pending

    def seal(self) -> int:
        """Turns the sets into requests. Returns a mark for `roll_back`."""
        alike: dict[tuple[str, ...], dict[str, Json]] = {}
        for path, values in self._sets.items():
            if path in self._nodes:
                parent, _, name = path.rpartition("/")
                alike.setdefault((parent, *values), {})[name] = values
            else:
                self.steps.append(("set", {"path": path, **values}))
        for (parent, *keys), nodes in alike.items():
            if len(nodes) < FEWEST_FOR_SET_MANY:
                self.steps += [("set", {"path": f"{parent}/{name}", **values})
                               for name, values in nodes.items()]
            else:
                lists = {key: [values[key] for values in nodes.values()] for key in keys}
                self.steps.append(("set_many", {"parent": parent, "names": list(nodes), **lists}))
        self._sets.clear()
        self._nodes.clear()
        return len(self.steps)

    def roll_back(self, mark: int) -> None:
        self.seal()
        del self.steps[mark:]
        self.tile_edits = [params for method, params in self.steps if method == "set_tile"]
        self._pending, self._applied = Pending(self._read), 0

    def take_requests(self) -> list[tuple[str, Json]]:
        """At most one that changes objects, and then its followers."""
        self.seal()
        changes = [step for step in self.steps if step[0] in BATCHABLE]
        followers = [step for step in self.steps if step[0] not in BATCHABLE]
        self.roll_back(0)
        if len(changes) > 1:
            requests = [{"method": method, "params": params} for method, params in changes]
            changes = [("batch", {"requests": requests})]
        return changes + followers
