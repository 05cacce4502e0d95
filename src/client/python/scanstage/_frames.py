"""The loop of a game: when a frame is due, and what it is told."""
from __future__ import annotations

import time
from dataclasses import dataclass, field

from ._input import Buttons, Controls, Event, Player
from ._session import Session

# After a stall a game goes on from where it was. This is also the pace while nobody can see it.
LONGEST_DT = 0.1
DEFAULT_REFRESH = 60
TIMER_SLACK = 0.002


@dataclass
class Frame(Player):
    """One turn of the loop. Its own buttons and axes are those of all players together."""

    number: int = 0
    """Counts from 0."""
    time: float = 0.0
    """Seconds since the loop's first frame."""
    dt: float = 0.0
    """Seconds since the frame before."""
    visible: bool = True
    """False while the display is lent, switched off or missing."""
    restarted: bool = False
    """Whether `on_restart` has run since the frame before."""
    events: tuple[Event, ...] = ()
    """All since the frame before, in order."""
    _controls: Controls = field(default_factory=Controls, repr=False)

    def player(self, number: int) -> Player:
        """The buttons and axes of player 1, 2, 3 or 4."""
        return self._controls.players[number]

    @property
    def keys(self) -> Buttons:
        """The keyboard, by names such as "space" and "f1"."""
        return self._controls.keys

    @property
    def taps(self) -> list[Event]:
        """Each has `x`, `y`, and the `path` of the node that it met."""
        return [event for event in self.events if event.type == "tap"]


class Pacer:
    """Waits until the next frame is due, and gathers the events on the way."""

    def __init__(self, session: Session, fps: float | None, output: str | None) -> None:
        self._session = session
        self._fps = fps
        self._choice = {} if output is None else {"output": output}
        self._began = time.monotonic()
        self._shown_at = float("-inf")
        self._owed = 0.0  # real time that no dt has told of yet
        self._events: list[Event] = []
        self._look_at_output()

    def take_events(self) -> list[Event]:
        self._sort_events()
        events, self._events = self._events, []
        return events

    def give_back_events(self) -> None:
        self._session.events.extendleft(reversed(self._events))

    def wait(self) -> float:
        """Returns the frame's dt."""
        if self._connection != self._session.connections:
            self._look_at_output()
        if self._session.daemon["clock"] == "manual":
            self._session.call("step", {"ms": self.period * 1000})
            return self.period
        while True:
            self._sort_events()
            if not self._session.receive_event(self._deadline()):
                return self._measure()

    def _deadline(self) -> float:
        """Frames follow the display's while there are any, and otherwise a timer."""
        if not self.visible:
            return self._began + max(self.period, LONGEST_DT)
        due = self._began + self.period
        leeway = min(self.period, self._refresh_period) / 2
        if self._shown_at >= due - leeway:
            return self._shown_at
        if self._shown_at >= self._began - self.period:
            return due + leeway / 2
        return due

    def _measure(self) -> float:
        """Whole periods, so that the scheduler's jitter does not show as uneven motion."""
        now = time.monotonic()
        due = self._began + self.period
        # A timer's small delays must not add up to a slower rate.
        began = due if self._shown_at < self._began and 0 < now - due < TIMER_SLACK else now
        self._owed += began - self._began
        self._began = began
        periods = max(1, round(self._owed / self.period))
        self._owed = max(self._owed - periods * self.period, -self.period / 2)
        return min(periods * self.period, max(self.period, LONGEST_DT))

    def _sort_events(self) -> None:
        queue = self._session.events
        while queue:
            event = queue.popleft()
            if event.type == "frame":
                if event.output == self._name:
                    self._shown_at = time.monotonic()
                continue
            self._events.append(event)
            if event.type == "output_changed" and event.output == self._name:
                self._look_at_output()

    def _look_at_output(self) -> None:
        stats = self._session.call("stats", self._choice)
        outputs = self._session.call("outputs", {})["outputs"]
        wanted = self._choice.get("output", "").lower()
        self._name = next((output for output in outputs if wanted in
                           (output["output"].lower(), str(output["connector"]).lower())),
                          outputs[0])["output"]
        self._connection = self._session.connections
        self._refresh_period: float = 1 / (stats["refresh"] or DEFAULT_REFRESH)
        self.period: float = 1 / self._fps if self._fps else self._refresh_period
        self.visible: bool = stats["state"] == "on"
