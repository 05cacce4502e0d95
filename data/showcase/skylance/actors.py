"""What flies. Nothing here knows of the daemon.

The jet stays at z = 0 and the world comes towards it. The ground is at y = 0, and up is negative.
Speeds are in units a second, and a unit is one pixel at the jet's depth.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

EYE_DISTANCE = 120 / math.tan(math.radians(30))  # at which the camera shows a unit as a pixel
AIM_DEPTH = 900.0
REACH = 320.0
CEILING, FLOOR = -350.0, -110.0


def clamp(value: float, least: float, most: float) -> float:
    return max(least, min(most, value))


def ease(value: float, target: float, rate: float, seconds: float) -> float:
    """Closes the gap by the same share in the same time, at any frame rate."""
    return target + (value - target) * math.exp(-rate * seconds)


@dataclass(frozen=True)
class Kind:
    animation: str
    scale: float
    radius: float = 0
    health: int = 1
    points: int = 0


FIGHTER = Kind("fighter_front", 3.6, 95, points=200)
CHASER = Kind("fighter_rear", 2.8, 80, points=300)
HELI = Kind("heli", 3.6, 95, health=3, points=500)
BOMBER = Kind("bomber", 4.2, 260, health=140, points=10000)
THREAT = Kind("enemy_missile", 3)  # cannot be shot down, only dodged
BULLET = Kind("bullet", 3)
MISSILE = Kind("missile", 1.6)
AMMO = Kind("pickup_missile", 3, 95, points=500)
SHIELD = Kind("pickup_shield", 3, 95, points=500)


@dataclass(eq=False)
class Actor:
    kind: Kind
    x: float
    y: float
    z: float
    vx: float = 0
    vy: float = 0
    vz: float = 0
    sway: float = 0  # the speed at which it weaves sideways
    reload: float = math.inf  # seconds until it next fires, or leaves smoke
    lead: float = 0  # how far ahead of a turning jet it aims
    target: Actor | None = None
    age: float = 0
    damage: int = 0
    bank: float = 0
    last_z: float = 0
    alive: bool = True

    def move(self, seconds: float) -> None:
        sideways = self.vx + self.sway * math.cos(1.7 * (self.age + seconds / 2))
        self.bank = clamp(sideways / (40 if self.kind is BOMBER else 11), -40, 40)
        self.age += seconds
        self.reload -= seconds
        self.last_z = self.z
        self.x += sideways * seconds
        self.y += self.vy * seconds
        self.z += self.vz * seconds

    def head_for(self, x: float, y: float, z: float, closing_speed: float) -> None:
        """Turns so as to be at `x`, `y` when it gets to `z`."""
        seconds = max(abs(z - self.z) / closing_speed, 0.04)
        self.vx, self.vy = (x - self.x) / seconds, (y - self.y) / seconds

    def strikes(self, other: Actor) -> bool:
        """Whether it went through `other` in the last move, however long that was."""
        return (self.last_z <= other.last_z and self.z >= other.z
                and abs(self.x - other.x) < other.kind.radius
                and abs(self.y - other.y) < min(other.kind.radius, 80))


@dataclass
class Controls:
    x: float = 0
    y: float = 0
    gun: bool = False
    missile: bool = False


@dataclass
class Jet:
    x: float = 0
    y: float = -190
    lean_x: float = 0  # the stick, smoothed
    lean_y: float = 0

    def steer(self, controls: Controls, seconds: float) -> None:
        self.lean_x = ease(self.lean_x, controls.x, 7, seconds)
        self.lean_y = ease(self.lean_y, controls.y, 8, seconds)
        self.x = clamp(self.x + self.lean_x * 520 * seconds, -REACH, REACH)
        self.y = clamp(self.y + self.lean_y * 330 * seconds, CEILING, FLOOR)

    @property
    def eye(self) -> tuple[float, float]:
        """The camera lags behind, so that the jet moves about the screen too."""
        return self.x * 0.8, self.y * 0.88 - 78

    @property
    def aim(self) -> tuple[float, float]:
        """Where the reticle is, at AIM_DEPTH."""
        return self.x + self.lean_x * 170, self.y - 45 + self.lean_y * 110

    def off_aim(self, actor: Actor) -> float:
        """How many pixels from the reticle the actor is seen."""
        (eye_x, eye_y), (aim_x, aim_y) = self.eye, self.aim
        its = EYE_DISTANCE / (actor.z + EYE_DISTANCE)
        ours = EYE_DISTANCE / (AIM_DEPTH + EYE_DISTANCE)
        return math.hypot((actor.x - eye_x) * its - (aim_x - eye_x) * ours,
                          (actor.y - eye_y) * its - (aim_y - eye_y) * ours)
