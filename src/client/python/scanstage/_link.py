"""What objects and the client share: whether a request goes now or waits, and reading."""
from __future__ import annotations

from pathlib import PurePath
from typing import Any, Callable
from weakref import WeakSet

from ._batch import FOLLOWERS, Changes
from ._errors import ConnectionLost, Error, NoSuchProperty, Refused
from ._pixels import Pixels
from ._readings import Readings
from ._session import Session
from ._tables import BATCHABLE
from ._turn import Turn
from ._values import UNSET, Json, plain


def _adds_owned(method: str, params: Json) -> bool:
    if method == "batch":
        return any(_adds_owned(step["method"], step.get("params", {}))
                   for step in params["requests"])
    return method == "add" and bool(params.get("owned"))


def _hint_at_file(refusal: Refused, params: Json) -> None:
    """The command takes `show a.png` for a file, but here the first argument is a stage."""
    name = params.get("stage")
    suffix = PurePath(name).suffix if isinstance(name, str) else ""
    if suffix and refusal.method in ("show", "push") and 'no stage "' in refusal.message:
        key = "file" if suffix.lower() == ".json" else "image"
        refusal.message += f"; for a file, write {refusal.method}({key}={name!r})"
        refusal.args = (refusal.message,)


class Link:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._readings = Readings(self._send)
        self.changes = Changes(self._readings.value)
        self.marks: list[int] = []  # one for each open `with batch:`
        self.loops = 0
        self.grids: WeakSet[Any] = WeakSet()  # each TileGrid, which follows set_tile
        self.turn = Turn()
        self.late_error: Error | None = None  # of a loop's last frame, which had no way to raise

    def __del__(self) -> None:
        self.raise_late_error()  # too late to be caught, but Python prints it

    @property
    def is_gathering(self) -> bool:
        return bool(self.loops or self.marks)

    @property
    def is_cut_short(self) -> bool:
        """Whether `on_restart` has run during this turn of a loop."""
        session = self.session
        return bool(self.loops and session.on_restart) and session.restarts != self.turn.restarts

    def call(self, method: str, params: Json) -> Json:
        params = plain(method, params)
        if not self.is_gathering:
            return self._send(method, params)
        if method == "vars" and not params:
            merged = {**self._send(method, params), **self.changes.pending().variables}
            return {name: value for name, value in merged.items() if value is not None}
        if method in BATCHABLE or method in FOLLOWERS:
            self.changes.add(method, params)
            if self.loops and method == "add":
                self.turn.seen.update({(params.get("path", ""), name): value
                                       for name, value in params.items()})
        elif method == "batch":
            for request in params["requests"]:
                self.call(request["method"], request.get("params", {}))
        else:
            return self._send(method, params)
        return {}

    def present(self, path: str, pixels: Pixels, queue: bool) -> None:
        if self.is_gathering:
            if queue:
                raise Error("queue=True cannot be in a batch or a loop of frames")
            return self._gather_frame(path, pixels)
        try:
            self._send_frame(path, pixels, queue)
        except ConnectionLost:
            self._send_frame(path, pixels, queue)  # to show it twice does no harm

    def _send_frame(self, path: str, pixels: Pixels, queue: bool) -> None:
        params = {"path": path, "buffer": self.session.pool.fill(pixels, (), self.session.call)}
        self._send("present", {**params, "queue": True} if queue else params)

    def _gather_frame(self, path: str, pixels: Pixels) -> None:
        """A later frame of a surface may take the buffer of an earlier, which nobody would see."""
        pool, steps = self.session.pool, self.changes.steps
        innermost = self.marks[-1] if self.marks else 0
        claimed = {params.get("buffer") for place, (method, params) in enumerate(steps)
                   if method == "present" and not (
                       place >= innermost and params.get("path") == path
                       and pool.layout_of(params.get("buffer")) == pixels.layout)}
        try:
            number = pool.fill(pixels, claimed, self.session.call)
        except ConnectionLost:
            number = pool.fill(pixels, claimed, self.session.call)
        self.changes.add("present", {"path": path, "buffer": number})

    def write(self, path: str, name: str, value: Any, is_node: bool) -> None:
        if self.loops or self.marks:
            value = plain(name, value)
            self.changes.set(path, name, value, is_node)
            if self.loops:
                self.turn.seen[path, name] = value
        else:
            self.call("set", {"path": path, name: value})

    def read(self, path: str, name: str, type_name: str = "") -> Any:
        if self.loops:
            value = self._read_in_turn(path, name, type_name)
        elif self.marks:
            value = self.changes.value(path, name)
        else:
            value = self._readings.fetch(path).get(name, UNSET)
        if value is UNSET:
            raise self._explain_missing(path, name)
        return plain(name, value)

    def children(self, path: str) -> list[tuple[str, str]]:
        if self.is_gathering:
            self.read(path, "type")
            return self.changes.pending().children(path)
        children = self._send("get", {"path": path}).get("children", ())
        return [(child["name"], child["type"]) for child in children]

    def flush(self, restarts: int | None = None) -> None:
        requests = self.changes.take_requests()
        self._readings.forget()
        for method, params in requests:
            self._send(method, params, restarts)

    def discard(self) -> None:
        self.changes.roll_back(0)
        self._readings.forget()

    def run_apart(self, function: Callable[[], object]) -> None:
        """Runs it as if no batch or loop were open."""
        saved = self.changes, self.marks, self.loops
        self.changes, self.marks, self.loops = Changes(self._readings.value), [], 0
        self._readings.forget()
        try:
            function()
        finally:
            self.changes, self.marks, self.loops = saved

    def raise_late_error(self) -> None:
        error, self.late_error = self.late_error, None
        if error:
            raise error

    def _read_in_turn(self, path: str, name: str, type_name: str) -> Any:
        try:
            value = self.changes.value(path, name)
        except Refused:
            if not self.is_cut_short:
                raise
            value = self.turn.recall(path, name, type_name)
        self.turn.seen[path, name] = value
        return value

    def _send(self, method: str, params: Json, restarts: int | None = None) -> Json:
        self.raise_late_error()
        if method in ("step", "inject"):
            self._readings.forget()
        try:
            if restarts is None:
                result = self.session.call(method, params)
            else:
                result = self.session.call_in_scene(method, params, restarts)
        except Refused as refusal:
            _hint_at_file(refusal, params)
            raise
        self.session.owns_objects |= _adds_owned(method, params)
        for grid in self.grids or ():
            grid.note(method, params)
        return result

    def _explain_missing(self, path: str, name: str) -> NoSuchProperty:
        """`get` takes no names to correct. Nothing can be animated to null, so this is safe."""
        message = f'{path}: no property "{name}"'
        try:
            self.session.call("animate", {"path": path, "to": {name: None}, "ms": 0})
        except Refused as refusal:
            message = refusal.message
        return NoSuchProperty(message, method="get")


class Batch:
    """`with client.batch:` sends the block's changes as one: in one frame, or not at all."""

    def __init__(self, link: Link) -> None:
        self._link = link

    def __call__(self) -> Batch:
        return self

    def __enter__(self) -> None:
        self._link.marks.append(self._link.changes.seal())

    def __exit__(self, kind: type[BaseException] | None, *rest: object) -> None:
        link = self._link
        mark = link.marks.pop()
        if kind:
            link.changes.roll_back(mark)
        if not link.is_gathering:
            link.flush()
