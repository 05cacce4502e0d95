"""The screens of the game. Each keeps its own state, and can build its stage from that again."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from random import Random
from typing import Any

from scanstage import Client, Frame, Group, Stage

from . import autopilot
from .actors import Controls
from .art import ATLAS, CYAN, GOLD, WHITE, label
from .landscape import Landscape
from .mission import Mission, Pilot
from .scores import LETTERS, Table
from .view import View
from .worlds import WORLDS


@dataclass
class Cabinet:
    """What all screens share."""

    display: Client
    table: Table
    dice: Random
    credits: int = 0
    demos: int = 0


class Screen(ABC):
    arrival: dict[str, Any] = {"type": "fade", "ms": 600}
    is_attract = False
    """Whether it gives way to a coin or to start."""

    def __init__(self, cabinet: Cabinet) -> None:
        self.cabinet = cabinet
        self.display = cabinet.display
        self.time = 0.0
        self.landscape: Landscape | None = None

    @abstractmethod
    def build(self) -> Stage:
        """Called on arrival, and again if the daemon restarts."""

    @abstractmethod
    def update(self, frame: Frame) -> Screen | None:
        """Returns the next screen, when it is time."""


class Title(Screen):
    is_attract = True

    def build(self) -> Stage:
        return self.display.find("skylance-title", Stage)

    def update(self, frame: Frame) -> Screen | None:
        return Demo(self.cabinet) if self.time > 7 and not self.cabinet.credits else None


class Flight(Screen):
    def __init__(self, cabinet: Cabinet, pilot: Pilot) -> None:
        super().__init__(cabinet)
        self.world = WORLDS[pilot.level % len(WORLDS)]
        self.arrival = self.world.arrival
        self.mission = Mission(pilot, Random(cabinet.dice.random()))
        self.name = f"skylance-{self.world.name}"

    def build(self) -> Stage:
        level = self.mission.pilot.level
        self.landscape = Landscape(self.display, self.name, self.world)
        self.view = View(self.display, self.landscape, self.mission, self.cabinet.table.best)
        if not self.mission.time:
            self.view.hud.announce(f"STAGE {level + 1}", self.world.title)
        return self.landscape.stage

    def controls(self, frame: Frame) -> Controls:
        down = frame.held | frame.pressed  # a tap may begin and end within one frame
        return Controls(frame.x, frame.y, gun="a" in down, missile="b" in down)

    def update(self, frame: Frame) -> Screen | None:
        self.mission.advance(self.controls(frame), frame.dt)
        self.view.update()
        return self.after() if self.mission.is_over else None

    def after(self) -> Screen:
        pilot = self.mission.pilot
        if pilot.lives:
            pilot.level += 1
            return Flight(self.cabinet, pilot)
        if self.cabinet.table.place_of(pilot.score) is None:
            return Scores(self.cabinet)
        return Initials(self.cabinet, pilot.score)


class Demo(Flight):
    is_attract = True

    def __init__(self, cabinet: Cabinet) -> None:
        super().__init__(cabinet, Pilot(level=cabinet.demos % len(WORLDS)))
        cabinet.demos += 1
        self.name = "skylance-demo"

    def build(self) -> Stage:
        stage = super().build()
        prompt = label(stage, "prompt", "{prompt}", 160, 196, color=GOLD, floating=True)
        prompt.animate(alpha=0, ms=450, ease="step", yoyo=True, repeat=-1)
        return stage

    def controls(self, frame: Frame) -> Controls:
        return autopilot.fly(self.mission)

    def update(self, frame: Frame) -> Screen | None:
        return self.after() if self.time > 18 else super().update(frame)

    def after(self) -> Screen:
        return Scores(self.cabinet)


class Initials(Screen):
    arrival = {"type": "blinds", "ms": 600}
    SECONDS = 30

    def __init__(self, cabinet: Cabinet, score: int) -> None:
        super().__init__(cabinet)
        self.score = score
        self.letters = [0, 0, 0]
        self.cursor = 0
        self._way = 0
        self._repeats_at = 0.0

    def build(self) -> Stage:
        self.landscape = Landscape(self.display, "skylance-initials", WORLDS[-1])
        stage = self.landscape.stage
        form = stage.group("form", floating=True, x=160, y=40)
        form.sprite("panel", atlas=ATLAS, frame="panel", slice=8, width=232, height=160, x=-116)
        place = self.cabinet.table.place_of(self.score) or 0
        label(form, "title", "GREAT FLYING", 0, 12, big=True)
        label(form, "score", f"RANK {place + 1}   {self.score:07}", 0, 38, color=CYAN)
        label(form, "help", "STICK PICKS  A OK  B BACK", 0, 122)
        self._clock = label(form, "clock", "", 0, 138, color=GOLD)
        self._slots = [label(form, f"letter{slot}", "", 48 * (slot - 1), 60, big=True, scale=2)
                       for slot in range(3)]
        self._underline = form.rect("cursor", y=104, width=32, height=3, anchor=0.5, color=CYAN)
        self._underline.animate(alpha=0.2, ms=200, yoyo=True, repeat=-1)
        self._show_form()
        return stage

    def update(self, frame: Frame) -> Screen | None:
        self.letters[self.cursor] = (self.letters[self.cursor] + self._turn(frame)) % len(LETTERS)
        if self.time > 0.5:  # the player may still be firing
            self.cursor = max(0, self.cursor + ("a" in frame.pressed) - ("b" in frame.pressed))
        if self.cursor < 3 and "start" not in frame.pressed and self.time < self.SECONDS:
            self._show_form()
            return None
        place = self.cabinet.table.place_of(self.score)
        self.cabinet.table.add("".join(LETTERS[letter] for letter in self.letters), self.score)
        return Scores(self.cabinet, place)

    def _turn(self, frame: Frame) -> int:
        """One letter for each push of the stick, and more if it is held."""
        tapped = bool(frame.pressed & {"right", "down"}) - bool(frame.pressed & {"left", "up"})
        way = tapped or round(frame.x) or round(frame.y)
        is_new, self._way = tapped or way != self._way, way
        if not is_new and self.time < self._repeats_at:
            return 0
        self._repeats_at = self.time + (0.35 if is_new else 0.09)
        return way

    def _show_form(self) -> None:
        for slot, text in enumerate(self._slots):
            text.set(text=LETTERS[self.letters[slot]], alpha=1 if slot <= self.cursor else 0.3)
        self._underline.x = 48 * (self.cursor - 1)
        self._clock.text = f"TIME {self.SECONDS - int(self.time):02}"


class Scores(Screen):
    arrival = {"type": "wipe", "ms": 700}
    is_attract = True

    def __init__(self, cabinet: Cabinet, newest: int | None = None) -> None:
        super().__init__(cabinet)
        self.newest = newest

    def build(self) -> Stage:
        stage = self.display.find("skylance-scores", Stage)
        rows = stage.find("table", Group).group("rows")
        for place, (initials, score) in enumerate(self.cabinet.table.entries):
            color = GOLD if place == 0 else WHITE if place < 3 else CYAN
            row = label(rows, str(place), f"{place + 1:2}.    {initials:3}    {score:7}", 112,
                        14 * place + 2, color=color, alpha=0)
            row.animate(alpha=1, x=112, from_={"x": 140}, ms=300, delay=50 * place, ease="out")
            if place == self.newest:
                row.set(effects=[{"type": "tint_pulse", "speed": 3, "amount": 1}])
        return stage

    def update(self, frame: Frame) -> Screen | None:
        return Title(self.cabinet) if self.time > 7 else None
