"""Shows a mission: the camera, the jet, all that flies, and the fireworks."""

from random import Random
from typing import Any

from scanstage import Camera3d, Client, Sprite

from .actors import AIM_DEPTH, AMMO, BOMBER, EYE_DISTANCE, MISSILE, Actor
from .art import ATLAS, CENTRE, CYAN, GOLD, RED
from .hud import Hud
from .landscape import Landscape
from .mission import MAX_LOCKS, Cue, Mission
from .pools import Cast, Ring, make_sprites

MAX_ROLL = 26


def own_size_at(z: float) -> float:
    """The scale that cancels perspective."""
    return (z + EYE_DISTANCE) / EYE_DISTANCE


class View:
    def __init__(self, display: Client, landscape: Landscape, mission: Mission, best: int) -> None:
        self._mission = mission
        self._dice = Random(0)
        self._camera = landscape.camera
        stage = landscape.stage
        self._cast = Cast(stage, "cast", 48)
        self._smoke = Ring(stage, "smoke", 120, frame="smoke.2")
        self._blasts = Ring(stage, "blasts", 24, fog=False)
        self._jet = stage.group("jet", billboard="full", visible=mission.back_at is None)
        self._hull = self._jet.sprite("hull", atlas=ATLAS, frame="jet_3", anchor=CENTRE)
        self._flame = self._jet.sprite("flame", atlas=ATLAS, animation="flame", anchor=CENTRE)
        self._reticle = stage.sprite("reticle", atlas=ATLAS, frame="reticle", anchor=CENTRE,
                                     z=AIM_DEPTH, scale=own_size_at(AIM_DEPTH), fog=False, layer=1,
                                     visible=mission.back_at is None)
        self._reticle.effects.drop_shadow(offset=(1, 1), color="#0c1030")
        self._locks = make_sprites(stage, "locks", MAX_LOCKS, animation="lock", fog=False, layer=1,
                                   visible=False)
        self._lock_count = 0
        self._chain_ends: dict[Sprite | Camera3d, float] = {}
        self.hud = Hud(display, stage, mission.pilot.level, best)
        self._place_jet()
        self.hud.update(mission)

    def update(self) -> None:
        mission = self._mission
        self._end_chains()
        for cue, actor in mission.cues:
            if actor:
                self._play_at(cue, actor)
            else:
                self._play(cue)
        mission.cues.clear()
        self._place_jet()
        self._cast.update(mission.enemies + mission.shots + mission.pickups)
        self._place_locks()
        self.hud.update(mission)

    def _place_jet(self) -> None:
        jet = self._mission.jet
        (eye_x, eye_y), (aim_x, aim_y) = jet.eye, jet.aim
        roll, bank = MAX_ROLL * jet.lean_x, round(3 * jet.lean_x)
        self._camera.set(x=eye_x, y=eye_y, roll=roll, yaw=5 * jet.lean_x, pitch=-2 - 5 * jet.lean_y)
        # Turning with the camera keeps their pixels square. The jet's bank is in its frames.
        self._jet.set(x=jet.x, y=jet.y, rotation=roll)
        self._reticle.set(x=aim_x, y=aim_y, rotation=roll)
        self._hull.frame = f"jet_{3 + bank}"
        self._flame.rotation = 12 * bank

    def _place_locks(self) -> None:
        locks = self._mission.locks
        for marker, enemy in zip(self._locks, locks):
            marker.set(x=enemy.x, y=enemy.y, z=enemy.z, scale=own_size_at(enemy.z), visible=True)
        for marker in self._locks[len(locks):self._lock_count]:
            marker.visible = False
        self._lock_count = len(locks)

    def _play_at(self, cue: Cue, actor: Actor) -> None:
        match cue:
            case Cue.SMOKE:
                self._puff(actor)
            case Cue.GRAZE:
                self._blast(actor.x, actor.y, actor.z - 20, 1.2, scatter=actor.kind.radius * 0.7)
                if actor.alive and (sprite := self._cast.sprites.get(actor)):
                    sprite.effects[0].animate(amount=0, from_={"amount": 0.7}, ms=80)
            case Cue.KILL if actor.kind is BOMBER:
                for number in range(14):
                    self._blast(actor.x, actor.y, actor.z, 7, scatter=280, delay=70 * number)
                self._camera.shake(intensity=12, ms=1200)
                self._flash("#fff", 900)
            case Cue.KILL:
                z = max(actor.z, 60)
                self._blast(actor.x, actor.y, z, min(own_size_at(z) * 0.9, 6))
                self._camera.shake(intensity=3, ms=120)
            case Cue.PICKUP:
                color = GOLD if actor.kind is AMMO else CYAN
                self.hud.toast("MISSILES +10" if actor.kind is AMMO else "SHIELD FULL", color)
                self._wear(self._hull, 0.9, {"type": "shine", "speed": 3, "pause": 0},
                           {"type": "outline", "color": color}, {"type": "glow", "color": color})
                self._hull.effects[2].animate(intensity=0, from_={"intensity": 4}, ms=900)
            case Cue.WARNING:
                self.hud.announce("WARNING", "HEAVY BOMBER OVERHEAD")
                self._camera.shake(intensity=5, ms=1500)

    def _play(self, cue: Cue) -> None:
        jet = self._mission.jet
        match cue:
            case Cue.HURT:
                self._camera.shake(intensity=14, ms=400)
                self._wear(self._hull, 1, {"type": "tint_pulse", "speed": 6},
                           {"type": "outline", "color": RED})
                self._wear(self._camera, 0.5, {"type": "chromatic_aberration", "offset": (5, 0)},
                           {"type": "vignette", "color": "#f00", "amount": 0.9})
                self._camera.effects[0].animate(offset=(0, 0), ms=500)
                self._camera.effects[1].animate(amount=0, ms=500)
            case Cue.CRASH:
                self._jet.visible = self._reticle.visible = False
                for number in range(8):
                    self._blast(jet.x, jet.y, 60, 2.2, scatter=55, delay=60 * number)
                self._camera.shake(intensity=20, ms=900)
                self._flash("#ffe0a0", 450)
                if not self._mission.pilot.lives:
                    self.hud.announce("GAME OVER", ms=5000)
                    self._chain_ends.pop(self._camera, None)
                    self._camera.set(effects=[{"type": "desaturate", "amount": 0}])
                    self._camera.effects[0].animate(amount=0.9, ms=2000)
            case Cue.RESPAWN:
                self._jet.visible = self._reticle.visible = True
                self._jet.animate(z=0, from_={"z": -150}, ms=500, ease="cubic_out")
                self._wear(self._hull, 2, {"type": "hologram", "speed": 3})
            case Cue.CLEAR | Cue.ESCAPE:
                is_won = cue is Cue.CLEAR
                self.hud.announce("STAGE CLEAR" if is_won else "IT GOT AWAY",
                                  f"BOMBER BONUS {BOMBER.points if is_won else 0}", ms=4000)
                self._reticle.visible = False
                self._jet.animate(z=2600, ms=1500, delay=2000, ease="cubic_in")

    def _puff(self, missile: Actor) -> None:
        """The daemon swells it, fades it and leaves it behind."""
        is_ours = missile.kind is MISSILE
        z, size = missile.z + (-25 if is_ours else 25), min(own_size_at(missile.z) * 0.4, 1.6)
        puff = self._smoke.take()
        puff.set(x=missile.x, y=missile.y, tint="#fff" if is_ours else "#ff9070")
        puff.animate({"z": z * 0.75 - 40, "scale": 2.2 * size, "alpha": 0},
                     from_={"z": z, "scale": size, "alpha": 0.9}, ms=600)

    def _blast(self, x: float, y: float, z: float, scale: float, scatter: float = 0,
               delay: float = 0) -> None:
        blast, dice = self._blasts.take(), self._dice
        blast.animation = None  # or it would not start again
        blast.set(animation="explosion", speed=0, alpha=0, scale=scale, flip_x=dice.random() < 0.5,
                  x=x + dice.uniform(-scatter, scatter), y=y + dice.uniform(-scatter, scatter) / 3)
        blast.animate(speed=1, alpha=1, ms=0, delay=delay)
        z -= delay / 20  # in a burst, fresh fire is in front of old smoke
        blast.animate(z=z if scatter else z * 0.7, from_={"z": z}, ms=660, delay=delay)
        blast.animate(alpha=0, ms=330, delay=delay + 330)  # its smoke must not hide a threat

    def _flash(self, color: str, ms: float) -> None:
        self._camera.fade(direction="out", color=color, ms=0)
        self._camera.fade(direction="in", color=color, ms=ms)

    def _wear(self, owner: Sprite | Camera3d, seconds: float, *chain: dict[str, Any]) -> None:
        """Gives it a chain of effects for a while."""
        owner.set(effects=chain)
        self._chain_ends[owner] = self._mission.time + seconds

    def _end_chains(self) -> None:
        for owner, end in list(self._chain_ends.items()):
            if self._mission.time >= end:
                owner.effects.clear()
                del self._chain_ends[owner]
