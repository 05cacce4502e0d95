"""The rules of one flight over one world. Nothing here knows of the daemon."""

import math
from collections import deque
from dataclasses import dataclass
from enum import Enum, auto
from random import Random

from . import waves
from .actors import (AIM_DEPTH, AMMO, BOMBER, BULLET, MISSILE, REACH, THREAT, Actor, Controls, Jet,
                     clamp, ease)

LONGEST_STEP = 1 / 30
FULL_SHIELD, FULL_RACK, MAX_LOCKS = 3, 30, 4
GUN_SECONDS, RACK_SECONDS = 0.09, 0.2
BULLET_SPEED, MISSILE_SPEED = 3400.0, 1700.0
GUN_RANGE, LOCK_RANGE = 1700.0, 2600.0
HOMING_ENDS = 620.0  # nearer than this a threat flies straight, so that it can be dodged
BOMBER_SECONDS = 30.0


class Cue(Enum):
    """Something that happened, for the view to make a show of."""

    SMOKE = auto()
    GRAZE = auto()
    KILL = auto()
    PICKUP = auto()
    HURT = auto()
    CRASH = auto()
    RESPAWN = auto()
    WARNING = auto()
    CLEAR = auto()
    ESCAPE = auto()


@dataclass
class Pilot:
    """What lasts from one world to the next."""

    score: int = 0
    lives: int = 3
    shield: int = FULL_SHIELD
    missiles: int = 20
    level: int = 0


class Mission:
    def __init__(self, pilot: Pilot, dice: Random) -> None:
        self.pilot = pilot
        self.jet = Jet()
        self.enemies: list[Actor] = []
        self.shots: list[Actor] = []
        self.pickups: list[Actor] = []
        self.locks: list[Actor] = []
        self.boss: Actor | None = None
        self.cues: list[tuple[Cue, Actor | None]] = []
        self.time = 0.0
        self.safe_until = 0.0
        self.back_at: float | None = None  # set while the jet is down
        self.ends_at = math.inf
        self._dice = dice
        self._waves = deque(waves.SCHEDULE)
        self._pace = min(1 + 0.12 * pilot.level, 1.8)
        self._last_wave = self._gun_ready = self._rack_ready = 0.0

    @property
    def is_over(self) -> bool:
        return self.time >= self.ends_at

    def advance(self, controls: Controls, seconds: float) -> None:
        """A long frame is cut into steps, so a slow machine plays the same game."""
        steps = math.ceil(seconds / LONGEST_STEP)
        for _ in range(steps):
            self._step(controls, seconds / steps)

    def _step(self, controls: Controls, seconds: float) -> None:
        self.time += seconds
        self._send_waves()
        if self.back_at is None:
            self.jet.steer(controls, seconds)
            self._lock_on()
            self._fire(controls)
        else:
            self.jet.steer(Controls(), seconds)
            if self.time >= self.back_at:
                self._respawn()
        for enemy in list(self.enemies):
            self._fly_enemy(enemy, seconds)
        for shot in self.shots:
            self._fly_shot(shot, seconds)
        for pickup in self.pickups:
            self._fly_pickup(pickup, seconds)
        for actors in self.enemies, self.shots, self.pickups, self.locks:
            actors[:] = [actor for actor in actors if actor.alive]

    def _send_waves(self) -> None:
        if not self._waves or self.time < self._last_wave + self._waves[0][0] / self._pace:
            return
        wait, wave = self._waves.popleft()
        self._last_wave += wait / self._pace
        for actor in wave(self._dice):
            is_pickup = wave in (waves.ammunition, waves.repairs)
            (self.pickups if is_pickup else self.enemies).append(actor)
            if actor.kind is BOMBER:
                self.boss = actor
                self.cues.append((Cue.WARNING, actor))

    def _in_sights(self, pixels: float, depth: float) -> list[Actor]:
        return [enemy for enemy in self.enemies if 120 < enemy.z < depth and enemy.kind.radius
                and self.jet.off_aim(enemy) < pixels + 100 * enemy.kind.radius / enemy.z]

    def _lock_on(self) -> None:
        self.locks[:] = [enemy for enemy in self.locks if enemy.z > 120]
        taken = [*self.locks, *(shot.target for shot in self.shots)]
        for enemy in self._in_sights(20, LOCK_RANGE):
            has_room = len(self.locks) < min(MAX_LOCKS, self.pilot.missiles)
            if has_room and enemy not in taken:
                self.locks.append(enemy)

    def _fire(self, controls: Controls) -> None:
        jet = self.jet
        if controls.gun and self.time >= self._gun_ready:
            self._gun_ready = max(self._gun_ready, self.time - LONGEST_STEP) + GUN_SECONDS
            bullet = Actor(BULLET, jet.x + self._dice.choice((-14, 14)), jet.y - 8, 40,
                           vz=BULLET_SPEED)
            # The gun helps: it leads whatever is under the reticle.
            if mark := min(self._in_sights(9, GUN_RANGE), key=lambda it: it.z, default=None):
                bullet.head_for(mark.x, mark.y, mark.z, BULLET_SPEED - mark.vz)
            else:
                bullet.head_for(*jet.aim, AIM_DEPTH, BULLET_SPEED)
            self.shots.append(bullet)
        if controls.missile and self.locks and self.time >= self._rack_ready:
            self._rack_ready = self.time + RACK_SECONDS
            self.pilot.missiles -= 1
            side = 1 if self.pilot.missiles % 2 else -1
            self.shots.append(Actor(MISSILE, jet.x + 36 * side, jet.y + 8, 0, vx=520 * side, vy=60,
                                    vz=400, reload=0, target=self.locks.pop(0)))

    def _fly_shot(self, shot: Actor, seconds: float) -> None:
        if shot.kind is MISSILE:
            shot.vz = ease(shot.vz, MISSILE_SPEED, 3.5, seconds)
            if (mark := shot.target) and mark.alive and shot.age > 0.14:
                shot.head_for(mark.x, mark.y, mark.z, max(shot.vz - mark.vz, 300))
        shot.move(seconds)
        self._trail(shot, 0.035)
        shot.alive = shot.z < (waves.HORIZON if shot.kind is MISSILE else GUN_RANGE)
        for enemy in self.enemies:
            if enemy.alive and shot.strikes(enemy):
                shot.alive = False
                self._wound(enemy, 5 if shot.kind is MISSILE else 1)
                return

    def _trail(self, missile: Actor, interval: float) -> None:
        if missile.reload <= 0:
            missile.reload += interval
            self.cues.append((Cue.SMOKE, missile))

    def _wound(self, enemy: Actor, damage: int) -> None:
        enemy.damage += damage
        if enemy.damage < enemy.kind.health:
            self.pilot.score += 10 * damage
            self.cues.append((Cue.GRAZE, enemy))
            return
        enemy.alive = False
        self.pilot.score += enemy.kind.points
        self.cues.append((Cue.KILL, enemy))
        if enemy is self.boss:
            self._finish(Cue.CLEAR)

    def _finish(self, how: Cue) -> None:
        self.boss = None
        if self.pilot.lives:
            self.ends_at = self.time + 3.5
            self.safe_until = math.inf
            self.cues.append((how, None))

    def _fly_enemy(self, enemy: Actor, seconds: float) -> None:
        if enemy is self.boss:
            self._fly_boss(enemy)
        elif enemy.kind is THREAT:
            self._trail(enemy, 0.09)
            if enemy.z > HOMING_ENDS:
                x = clamp(self.jet.x + self.jet.lean_x * enemy.lead, -REACH, REACH)
                enemy.head_for(x, self.jet.y, 0, -enemy.vz)
        elif enemy.reload <= 0:
            enemy.reload = 2.6 / self._pace
            if enemy.z > 1100:
                self._launch(enemy, 0)
        enemy.move(seconds)
        if self._meets_jet(enemy, 36 if enemy.kind is THREAT else 52) and self._hurt():
            enemy.alive = False
            self.cues.append((Cue.KILL, enemy))
        if enemy.z < -200 if enemy.vz < 0 else enemy.z > waves.HORIZON:
            enemy.alive = False
            if enemy is self.boss:
                self._finish(Cue.ESCAPE)

    def _fly_boss(self, boss: Actor) -> None:
        boss.vy = (-340 + 60 * math.sin(boss.age) - boss.y) * 1.1
        boss.vz = 900 if boss.age > BOMBER_SECONDS else clamp((860 - boss.z) * 1.2, 0, 600)
        if boss.reload <= 0:
            boss.reload = (2.2 if boss.damage < BOMBER.health / 2 else 1.5) / self._pace
            for offset in -240, 240:
                self._launch(boss, offset)

    def _launch(self, enemy: Actor, offset: float) -> None:
        speed = (520 if enemy is self.boss else 1050) * math.sqrt(self._pace)
        lead = self._dice.choice((0, 130 * min(self.pilot.level, 2)))
        self.enemies.append(Actor(THREAT, enemy.x + offset, enemy.y + 20, enemy.z - 10, vz=-speed,
                                  reload=0, lead=lead))

    def _meets_jet(self, actor: Actor, reach: float) -> bool:
        return (self.back_at is None and actor.last_z > 0 >= actor.z
                and math.hypot(actor.x - self.jet.x, (actor.y - self.jet.y) * 1.3) < reach)

    def _fly_pickup(self, pickup: Actor, seconds: float) -> None:
        pickup.move(seconds)
        pickup.alive = pickup.z > -200
        if not self._meets_jet(pickup, pickup.kind.radius):
            return
        pickup.alive = False
        self.pilot.score += pickup.kind.points
        if pickup.kind is AMMO:
            self.pilot.missiles = min(self.pilot.missiles + 10, FULL_RACK)
        else:
            self.pilot.shield = FULL_SHIELD
        self.cues.append((Cue.PICKUP, pickup))

    def _hurt(self) -> bool:
        if self.time < self.safe_until:
            return False
        self.pilot.shield -= 1
        self.safe_until = self.time + 1
        if self.pilot.shield:
            self.cues.append((Cue.HURT, None))
            return True
        self.pilot.lives -= 1
        self.locks.clear()
        self.cues.append((Cue.CRASH, None))
        self.back_at = self.time + 1.8 if self.pilot.lives else math.inf
        if not self.pilot.lives:
            self.ends_at = self.time + 4
        return True

    def _respawn(self) -> None:
        self.back_at = None
        self.safe_until = max(self.safe_until, self.time + 2)
        self.pilot.shield = FULL_SHIELD
        self.pilot.missiles = max(self.pilot.missiles, 10)
        self.cues.append((Cue.RESPAWN, None))
