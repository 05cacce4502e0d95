"""The formations that enemies come in, and their order."""

import math
from collections.abc import Callable
from random import Random

from .actors import AMMO, BOMBER, CHASER, FIGHTER, HELI, SHIELD, Actor

HORIZON = 3000.0
Wave = Callable[[Random], list[Actor]]


def arrowhead(dice: Random) -> list[Actor]:
    x, y = dice.uniform(-160, 160), dice.uniform(-360, -200)
    return [Actor(FIGHTER, x + 190 * place, y - 25 * abs(place), HORIZON + 170 * abs(place),
                  vx=25 * place, vz=-850, reload=0.9 if place == 0 else math.inf)
            for place in range(-2, 3)]


def snake(dice: Random) -> list[Actor]:
    sway, y = dice.choice((-480, 480)), dice.uniform(-350, -180)
    return [Actor(FIGHTER, sway / 1.7 * math.sin(-0.5 * place), y, HORIZON + 260 * place,
                  vz=-900, sway=sway, age=-0.5 * place / 1.7,
                  reload=1 + 0.3 * place if place % 4 == 1 else math.inf)
            for place in range(6)]


def chasers(dice: Random) -> list[Actor]:
    """They overtake from behind, and so are harmless: nobody could see them coming."""
    side = dice.choice((-1, 1))
    return [Actor(CHASER, side * (420 + 60 * place), -420 + 35 * place, -200 - 210 * place,
                  vx=-side * (150 + 10 * place), vy=28, vz=520, sway=side * -90)
            for place in range(4)]


def gunships(dice: Random) -> list[Actor]:
    return [Actor(HELI, 270 * place, dice.uniform(-300, -150), HORIZON - 400 + 250 * abs(place),
                  vz=-520, sway=dice.uniform(-130, 130), reload=1.6 + 0.6 * place)
            for place in range(-1, 2)]


def ammunition(dice: Random) -> list[Actor]:
    return [Actor(AMMO, dice.uniform(-220, 220), dice.uniform(-300, -150), 2200, vz=-750)]


def repairs(dice: Random) -> list[Actor]:
    return [Actor(SHIELD, dice.uniform(-220, 220), dice.uniform(-300, -150), 2200, vz=-750)]


def bomber(dice: Random) -> list[Actor]:
    return [Actor(BOMBER, 0, -620, -260, sway=dice.choice((-380, 380)), reload=3)]


# Each wave, after the seconds to wait for it.
SCHEDULE: list[tuple[float, Wave]] = [
    (1.0, chasers), (1.6, arrowhead), (2.8, snake), (3.0, gunships), (2.0, ammunition),
    (1.2, chasers), (1.4, arrowhead), (2.2, arrowhead), (2.4, repairs), (0.6, snake),
    (2.8, gunships), (1.6, chasers), (1.6, snake), (2.6, ammunition), (4.0, bomber),
]
