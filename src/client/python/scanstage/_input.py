"""Events, and the state of the controls that they add up to."""
from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Iterable

from ._values import Json

PLAYERS = range(1, 5)


@dataclass(frozen=True)
class Event:
    """`type` is the event's name in the protocol. Its parameters are attributes too."""

    type: str
    params: Json

    def __getattr__(self, name: str) -> Any:
        params = vars(self).get("params", {})
        if name not in params:
            raise AttributeError(f'the event has no "{name}", only {", ".join(params)}')
        return params[name]


class Axes(dict[str, float]):
    def __missing__(self, axis: str) -> float:
        return 0.0


@dataclass
class Buttons:
    """The names of what is down now, and of what went down and came up since the last frame."""

    held: set[str] = field(default_factory=set)
    pressed: set[str] = field(default_factory=set)
    released: set[str] = field(default_factory=set)

    def _change(self, name: str, is_down: bool) -> None:
        (self.held.add if is_down else self.held.discard)(name)
        (self.pressed if is_down else self.released).add(name)

    def _let_go(self) -> None:
        self.released |= self.held
        self.held.clear()

    def _catch_up(self, held: set[str]) -> None:
        """What went down unseen is not `pressed`, lest the press that began a game act in it."""
        self.released = (self.released - (held - self.pressed)) | (self.held - held)
        self.held = held


@dataclass
class Player(Buttons):
    """One player's buttons and axes. An axis that has not moved reads 0."""

    axes: dict[str, float] = field(default_factory=Axes)

    @property
    def x(self) -> float:
        """From -1 (left) to 1: the analogue stick, or else the buttons."""
        return self.axes["x"] or float(("right" in self.held) - ("left" in self.held))

    @property
    def y(self) -> float:
        """From -1 (up) to 1: the analogue stick, or else the buttons."""
        return self.axes["y"] or float(("down" in self.held) - ("up" in self.held))

    def _let_go(self) -> None:
        super()._let_go()
        self.axes.clear()


class Controls:
    def __init__(self) -> None:
        self.players = {number: Player() for number in PLAYERS}
        self.keys = Buttons()

    def after(self, events: Iterable[Event]) -> Controls:
        """The next frame's. These stay as they are, for a program that keeps an old frame."""
        new = Controls()
        new.keys.held.update(self.keys.held)
        for number, player in self.players.items():
            new.players[number].held.update(player.held)
            new.players[number].axes.update(player.axes)
        for event in events:
            if event.type == "key":
                new.keys._change(event.key, event.pressed)
            elif event.type == "button":
                new.players[event.player]._change(event.button, event.pressed)
            elif event.type == "axis":
                new.players[event.player].axes[event.axis] = event.value
            elif event.type == "reconnected":  # releases may have been missed
                for buttons in (new.keys, *new.players.values()):
                    buttons._let_go()
        return new

    def catch_up(self, state: Json) -> None:
        """Takes the result of `held`, after a time in which events may have been missed."""
        self.keys._catch_up(set(state["keys"]))
        for number, player in self.players.items():
            player._catch_up({each["button"] for each in state["buttons"]
                              if each["player"] == number})
            player.axes = Axes((each["axis"], each["value"]) for each in state["axes"]
                               if each["player"] == number)

    def anyone(self) -> Player:
        """All the players as one. Of each axis, that which is furthest out counts."""
        merged = Player()
        for player in self.players.values():
            merged.held |= player.held
            merged.pressed |= player.pressed
            merged.released |= player.released
            for axis, value in player.axes.items():
                merged.axes[axis] = max(merged.axes[axis], value, key=abs)
        return merged
