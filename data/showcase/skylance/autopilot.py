"""Flies the demonstration, with the controls that a player has."""

import math

from .actors import THREAT, Controls, clamp
from .mission import HOMING_ENDS, Mission


def fly(mission: Mission) -> Controls:
    jet = mission.jet
    controls = Controls(0.7 * math.sin(mission.time * 1.6), (-220 - jet.y) / 200,
                        missile=mission.time % 1.2 > 0.7)
    ahead = [enemy for enemy in mission.enemies if 250 < enemy.z < 2400]
    if mission.pickups and 0 < (pickup := mission.pickups[0]).z < 1000:
        controls.x, controls.y = (pickup.x - jet.x) / 90, (pickup.y - jet.y) / 70
    elif ahead:
        mark = min(ahead, key=lambda enemy: enemy.z)
        controls.x, controls.y = (mark.x - jet.x) / 220, (mark.y + 45 - jet.y) / 160
        controls.gun = jet.off_aim(mark) < 45

    for enemy in mission.enemies:
        if enemy.kind is THREAT and 0 < enemy.z < HOMING_ENDS:
            impact = enemy.x + enemy.vx * enemy.z / -enemy.vz
            if abs(impact - jet.x) < 80:
                controls.x = -1 if impact > 0 else 1
    controls.x, controls.y = clamp(controls.x, -1, 1), clamp(controls.y, -1, 1)
    return controls
