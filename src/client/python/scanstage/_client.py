"""The client: stages, requests, events and the loop of frames."""
from __future__ import annotations

import json
import os
import sys
from pathlib import PurePath
from typing import Any, Callable, Generator, Iterator, TypeVar, overload

from ._errors import ConnectionLost, Error, Restarted
from ._frames import Frame, Pacer
from ._generated import Methods, Stage
from ._input import Controls, Event
from ._link import Batch, Link
from ._objects import Object, find
from ._allowed_paths import open_regular
from ._session import Session
from ._tables import EVENTS
from ._turn import Turn
from ._values import UNSET, File, Json, given, plain
from ._wire import deadline_in, default_socket

MAX_STAGE_FILE = 16 << 20

T = TypeVar("T", bound=Object)
Builder = TypeVar("Builder", bound=Callable[[], object])


def connect(socket: File | None = None, *, timeout: float | None = None, wait: float = 0,
            reconnect: float = 30) -> Client:
    """Connects to the daemon. Times are in seconds.

    `timeout` limits the wait for each answer. `wait` is how long to keep trying if the daemon is
    not there yet, and `reconnect` how long if it goes away later.
    """
    if timeout is not None and not timeout > 0:
        raise ValueError(f"timeout must be above 0, or None, not {timeout}")
    path = default_socket() if socket is None else os.fsdecode(socket)
    return Client(Link(Session(path, timeout, wait, reconnect)))


def _name_of_stage(file: File) -> str:
    """What the daemon would call it. A batch gives no answer to say so."""
    try:
        with open(open_regular(os.fsdecode(file)), "rb") as text:
            stage = json.loads(text.read(MAX_STAGE_FILE))
        name = stage.get("path") or stage.get("name")
    except (OSError, ValueError, AttributeError, RecursionError):
        name = None  # the daemon will say what is wrong, if anything is
    if isinstance(name, str):
        return name
    stem = os.fsencode(PurePath(os.fsdecode(file)).stem)
    try:
        return stem.decode()
    except UnicodeError:
        return stem.decode("ascii", "replace").replace("\ufffd", "?")


class Client(Methods):
    """A connection, made by `connect`, with each method of the protocol. For one thread."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._session = link.session
        self._controls = Controls()
        self._wants_frame_events = False
        self.batch = Batch(link)

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the connection. Objects stay, unless they are `owned`."""
        try:
            self._link.raise_late_error()
            if not self._link.marks and not self._session.is_closed:
                self._link.flush()
        finally:
            self._session.close()

    def flush(self) -> None:
        """In a loop of frames, sends the changes so far without waiting for the turn's end."""
        link, session = self._link, self._session
        if not link.loops or not session.on_restart:
            return self._send_frame()
        try:
            self._send_frame(link.turn.restarts)
        except (ConnectionLost, Restarted):
            session.ensure_connected()
            if not link.is_cut_short:
                raise

    def fileno(self) -> int:
        """For a loop of your own. It may change with each reconnection."""
        return self._session.wire.socket.fileno()

    def call(self, method: str, /, **params: Any) -> Json:
        """Any request, by its name in the protocol."""
        if method == "subscribe" and params.keys() == {"events"}:
            self.subscribe(*params["events"])  # so that it outlasts the connection
            return {}
        return self._link.call(method, params)

    def __getitem__(self, path: str) -> Any:
        """The object at a path."""
        return find(self._link, path)

    @overload
    def find(self, path: str) -> Any: ...

    @overload
    def find(self, path: str, kind: type[T]) -> T: ...

    def find(self, path: str, kind: type[T] | None = None) -> Any:
        """The same as `self[path]`, but checked to be a `kind` and typed as one."""
        return find(self._link, path, kind)

    def load(self, file: File, name: str = UNSET, *, watch: bool = UNSET, **more: Any) -> Stage:
        """Makes a stage from a stage file."""
        params = given(locals())
        if self._link.is_gathering and params.get("name") is None:
            params["name"] = _name_of_stage(file)
        return Stage(self._link, self._link.call("load", params).get("stage") or params["name"])

    def share(self, descriptor: int, buffer: int, width: int, height: int, format: str,
              **more: Any) -> None:
        """Shares a memfd or a dma-buf of your own, for `present`. Number it below 1000000."""
        layout = {"buffer": buffer, "width": width, "height": height, "format": format, **more}
        self._session.call("share", plain("share", layout), [descriptor])

    def on_restart(self, build: Builder) -> Builder:
        """Has `build` called when the scene is lost, in place of `Restarted` being raised."""
        self._session.on_restart = lambda: self._link.run_apart(build)
        return build

    def subscribe(self, *events: str) -> None:
        """Adds to what `events()` yields. With no names, stops them all."""
        for name in events:
            if not isinstance(name, str):
                raise Error(f"an event's name cannot be a {type(name).__name__}; give each as an "
                            'argument of its own, as in events("button", "tap")')
        self._session.subscribe(self._session.subscriptions.union(events) if events else ())
        self._wants_frame_events = "frame" in events or bool(events) and self._wants_frame_events

    def events(self, *names: str, timeout: float | None = None) -> Iterator[Event]:
        """Subscribes to `names`, and yields every event until none comes for `timeout` seconds."""
        if names:
            self.subscribe(*names)
        return self._each_event(timeout)

    def _each_event(self, timeout: float | None) -> Iterator[Event]:
        while self._session.events or self._session.receive_event(deadline_in(timeout)):
            event = self._session.events.popleft()
            self._controls = self._controls.after([event])
            yield event

    def frames(self, fps: float | None = None, *,
               output: str | None = None) -> Generator[Frame, None, None]:
        """Yields once for each refresh. The changes of each turn land together.

        On the manual clock it waits for nothing, and steps time by one frame after each turn.
        """
        if fps is not None and not 0 < fps <= 1000:
            raise ValueError(f"fps must be above 0 and at most 1000, not {fps}")
        link, session = self._link, self._session
        self._send_frame()
        session.subscribe(session.subscriptions.union(EVENTS))
        pacer = Pacer(session, fps, output)
        number, time, dt, restarts = 0, 0.0, pacer.period, session.restarts
        link.loops += 1
        try:
            while True:
                frame = self._make_frame(pacer, number, time, dt)
                frame.restarted, restarts = session.restarts != restarts, session.restarts
                link.turn = Turn(restarts, link.turn)
                yield frame
                dt = self._finish_frame(pacer, restarts)
                number, time = number + 1, time + dt
        finally:
            link.loops -= 1
            pacer.give_back_events()
            self._leave_loop()

    def _make_frame(self, pacer: Pacer, number: int, time: float, dt: float) -> Frame:
        events = pacer.take_events()
        self._controls = self._controls.after(events)
        if number == 0 or any(event.type == "reconnected" for event in events):
            self._controls.catch_up(self._session.call("held", {}))
        anyone = self._controls.anyone()
        return Frame(anyone.held, anyone.pressed, anyone.released, anyone.axes, number, time, dt,
                     pacer.visible, events=tuple(events), _controls=self._controls)

    def _send_frame(self, restarts: int | None = None) -> None:
        if self._link.marks:
            raise Error("a frame cannot be sent inside `with batch:`; end the batch first")
        self._link.flush(restarts)

    def _finish_frame(self, pacer: Pacer, restarts: int) -> float:
        """What was meant for a scene that `on_restart` has since replaced is dropped."""
        session = self._session
        try:
            self._send_frame(restarts if session.on_restart else None)
            return pacer.wait()
        except (ConnectionLost, Restarted):
            session.ensure_connected()
            if session.restarts == restarts or not session.on_restart:
                raise
            return pacer.period

    def _leave_loop(self) -> None:
        """After `break` this runs as the generator is dropped, where an exception would be lost."""
        link, session = self._link, self._session
        if session.is_closed or sys.is_finalizing():
            return
        if not session.wire.is_open:
            return link.discard()
        if session.on_restart and session.restarts != link.turn.restarts:
            link.discard()
        try:
            if not link.loops and not self._wants_frame_events:
                session.subscribe(session.subscriptions - {"frame"})
                others = [event for event in session.events if event.type != "frame"]
                session.events.clear()
                session.events.extend(others)
            if not link.marks:
                link.flush()
        except Error as error:
            link.discard()
            link.late_error = error
