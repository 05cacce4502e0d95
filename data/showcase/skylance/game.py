"""The loop of frames: coins, start, and the way from one screen to the next."""

import argparse
import logging
import sys
from pathlib import Path
from random import Random

import scanstage

from . import scores
from .art import FOLDER
from .mission import Pilot
from .screens import Cabinet, Flight, Screen, Title

MAX_CREDITS = 99


class Game:
    def __init__(self, display: scanstage.Client, table: scores.Table, seed: int | None) -> None:
        self._display = display
        self._cabinet = Cabinet(display, table, Random(seed))
        self.screen: Screen = Title(self._cabinet)
        self._arrives_in = 0.0
        display.on_restart(self._build)
        self._build()

    def update(self, frame: scanstage.Frame) -> None:
        """All that this changes is sent as one batch, and shows in one frame."""
        cabinet, screen = self._cabinet, self.screen
        coins = sum(event.type == "button" and event.button == "coin" and event.pressed
                    for event in frame.events)
        if screen.landscape:
            screen.landscape.update(frame.events)  # even in a pause, or it would run out
        if coins:
            self._set_credits(cabinet.credits + coins)

        if screen.is_attract and "start" in frame.pressed:
            self._set_credits(cabinet.credits - 1)
            self._go_to(Flight(cabinet, Pilot()))
        elif screen.is_attract and coins and not isinstance(screen, Title):
            self._go_to(Title(cabinet))
        elif self._arrives_in > 0:
            self._arrives_in -= frame.dt  # stages hold still during a transition, and so do we
        elif frame.visible:
            screen.time += frame.dt
            if following := screen.update(frame):
                self._go_to(following)

    def _build(self) -> None:
        for name in "title", "scores":
            self._display.load(FOLDER / f"{name}.json", f"skylance-{name}", watch=False)
        with self._display.batch:
            self._set_credits(self._cabinet.credits)
            self._go_to(self.screen)

    def _go_to(self, screen: Screen) -> None:
        self.screen = screen
        self._arrives_in = screen.arrival["ms"] / 1000
        screen.build().show(transition=screen.arrival)

    def _set_credits(self, credits: int) -> None:
        credits = self._cabinet.credits = max(0, min(credits, MAX_CREDITS))
        self._display.vars(prompt="PRESS START" if credits else "INSERT COIN OR PRESS START",
                           credits=f"CREDITS {credits}" if credits else "FREE PLAY")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="SKYLANCE, an arcade flyer for a running scanstaged.",
        epilog="On a keyboard: 1 starts, 5 is a coin, the arrows steer, left Ctrl is the gun and "
               "left Alt fires missiles at what is locked.")
    parser.add_argument("--socket", help="the daemon's (default: as for the scanstage command)")
    parser.add_argument("--seed", type=int, help="fixes the waves (default: random)")
    parser.add_argument("--scores", type=Path, default=scores.default_path(), metavar="FILE",
                        help="the high-score table (default: %(default)s)")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    logging.basicConfig(format="skylance: %(message)s")
    try:
        with scanstage.connect(arguments.socket, wait=5, reconnect=float("inf")) as display:
            game = Game(display, scores.Table(arguments.scores), arguments.seed)
            for frame in display.frames():
                game.update(frame)
    except scanstage.Error as error:
        sys.exit(f"skylance: {error}")
    except KeyboardInterrupt:
        pass
