"""Requests, replies and events, over as many connections as it takes."""
from __future__ import annotations

import itertools
import json
import time
from collections import deque
from typing import Callable, Iterable, Sequence

from . import _file_server
from ._errors import ConnectionLost, Error, Refused, Restarted, Timeout, Unreachable
from ._handover import MAY_NAME_FILES, Handover, with_readable_captions
from ._input import Event
from ._pool import Pool, presents_in
from ._spelling import explain_refusal
from ._values import Json
from ._wire import MAX_LINE, NotSent, Wire, deadline_in

MAX_QUEUED_EVENTS = 65536
RETRY_PERIOD = 0.05

# These change nothing, so to ask again does no harm.
QUESTIONS = frozenset({"describe", "devices", "get", "get_many", "held", "identify", "objects",
                       "outputs", "project", "screenshot", "stats", "tile", "tiles", "tree",
                       "unproject"})

_FORWARDED = " (the socket is forwarded, so files must be on the daemon's computer)"

_UNSUBSCRIBE = b'{"method":"subscribe","params":{"events":[]}}\n'

_to_text = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False,
                            separators=(",", ":")).encode


class Session:
    def __init__(self, path: str, timeout: float | None, wait: float, reconnect: float) -> None:
        self.path = path
        self.timeout = timeout
        self.on_restart: Callable[[], object] | None = None
        self.events: deque[Event] = deque(maxlen=MAX_QUEUED_EVENTS)
        self.subscriptions: set[str] = set()
        self.pool = Pool()
        self.connections = 0
        self.restarts = 0
        self.owns_objects = False
        self.is_closed = False
        self._reconnect = reconnect
        self._ids = itertools.count(1)
        self._connect(wait)

    def close(self) -> None:
        self.is_closed = True
        self.wire.close()
        self.pool.close()

    def call(self, method: str, params: Json, descriptors: Sequence[int] = ()) -> Json:
        try:
            return self._call(method, params, descriptors)
        except ConnectionLost:
            if method not in QUESTIONS:
                raise
        return self._call(method, params)

    def call_in_scene(self, method: str, params: Json, restarts: int) -> Json:
        """For a change that means nothing once there have been more restarts than that."""
        return self._call(method, params, restarts=restarts)

    def subscribe(self, names: Iterable[str]) -> None:
        """Makes `names` the whole of what is subscribed to."""
        wanted = set(names)
        if wanted == self.subscriptions:
            return
        # In one write, so that no event falls between the two.
        preamble = b"" if wanted > self.subscriptions else _UNSUBSCRIBE
        self._call("subscribe", {"events": sorted(wanted)}, preamble=preamble)
        self.subscriptions = wanted

    def receive_event(self, deadline: float | None) -> bool:
        """Queues one more event, unless the deadline comes first."""
        while True:
            self.ensure_connected()
            try:
                message = self.wire.receive(deadline)
            except ConnectionLost:
                continue
            if message is None:
                return False
            if self._queue_if_event(message) and self.events:
                return True

    def ensure_connected(self) -> None:
        if self.is_closed:
            raise Error("the client is closed")
        if self.wire.is_open:
            return
        known = self.daemon["instance"]
        self._connect(self._reconnect)
        has_restarted = self.daemon["instance"] != known
        self.events.append(Event("reconnected", {"restarted": has_restarted}))
        if has_restarted:
            cause = f"the daemon at {self.path} has restarted, and the scene is gone"
        elif self.owns_objects:
            cause = f"the connection to {self.path} broke, and its owned objects are gone"
        else:
            return
        self.restarts += 1
        self.owns_objects = False
        if not self.on_restart:
            raise Restarted(f"{cause}; build again, or set on_restart")
        self.on_restart()

    def _call(self, method: str, params: Json, descriptors: Sequence[int] = (),
              preamble: bytes = b"", restarts: int | None = None) -> Json:
        for _ in range(2):
            self.ensure_connected()
            if restarts not in (None, self.restarts):
                raise Restarted(f"{method}: the scene that this was meant for is gone")
            try:
                return self._exchange(method, params, descriptors, preamble)
            except NotSent:
                continue
        raise Unreachable(f"the daemon at {self.path} closes each connection; see its log")

    def _connect(self, patience: float) -> None:
        give_up = time.monotonic() + patience
        while True:
            try:
                self.wire = Wire(self.path, self.timeout)
                return self._greet()
            except (Unreachable, ConnectionLost, NotSent) as error:
                if time.monotonic() >= give_up:
                    cause = str(error) or f"the daemon at {self.path} closed the connection"
                    raise Unreachable(cause) from None
            time.sleep(RETRY_PERIOD)

    def _greet(self) -> None:
        """Only the daemon can say who it is: behind systemd, the socket and its peer stay."""
        try:
            self._may_serve_files = _file_server.suits(self.wire.socket)
            daemon = self._exchange("identify", {})
            if self.subscriptions:
                self._exchange("subscribe", {"events": sorted(self.subscriptions)})
            self.pool.share_again(self._exchange)
        except BaseException:
            self.wire.close()
            raise
        self.daemon: Json = daemon
        self.connections += 1

    def _exchange(self, method: str, params: Json, descriptors: Sequence[int] = (),
                  preamble: bytes = b"", by_path: bool = False) -> Json:
        deadline = deadline_in(self.timeout)
        number = next(self._ids)
        with Handover(by_path) as handover:
            line = self._format(number, method, params, handover)
            self.wire.send(preamble + line, [*handover.descriptors, *descriptors], deadline)
        self._note_presents(method, params, True)
        while True:
            message = self.wire.receive(deadline)
            if message is None:
                raise Timeout(f"{method}: no answer from {self.path} in {self.timeout:g} s")
            # The id is null if the daemon could not read the request as far as that.
            if not self._queue_if_event(message) and message.get("id") in (number, None):
                break
        if "error" in message:
            self._note_presents(method, params, False)
            error = message["error"]
            if not by_path and "but fewer descriptors came" in error["message"]:
                return self._exchange(method, params, descriptors, by_path=True)
            cause = explain_refusal(error["message"]) + (_FORWARDED if by_path else "")
            raise Refused(cause, error["code"], method)
        result: Json = message["result"]
        return result

    def _note_presents(self, method: str, params: Json, are_busy: bool) -> None:
        for present in presents_in(method, params):
            self.pool.set_busy(present.get("buffer"), are_busy)

    def _format(self, number: int, method: str, params: Json, handover: Handover) -> bytes:
        if "files" in params:
            raise Error("files: this is filled in for you; leave it out")
        if method in ("show", "push", "playlist", "overlay"):
            params = with_readable_captions(params)
        try:
            text = _to_text(params)
            if method != "vars" and MAY_NAME_FILES.search(text):
                copy = json.loads(text)
                handover.prepare(copy, self._may_serve_files)
                text = _to_text(copy)
            line = f'{{"id":{number},"method":{_to_text(method)},"params":{text}}}'.encode()
        except UnicodeError as error:
            raise Error(f"{method}: a text is not UTF-8: {error}") from None
        if len(line) > MAX_LINE:
            raise Error(f"the request is longer than {MAX_LINE >> 20} MiB; send it in parts")
        return line + b"\n"

    def _queue_if_event(self, message: Json) -> bool:
        if "method" not in message:
            return False
        name, params = message["method"], message.get("params", {})
        if name != "buffer_free" or not self.pool.set_busy(params.get("buffer"), False):
            self.events.append(Event(name, params))
        return True
