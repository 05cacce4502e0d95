"""Sprites that are made once and used again, so that no frame adds or removes a node."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

from scanstage import Container, Sprite

from .actors import AMMO, BOMBER, HELI, SHIELD, THREAT, Actor, Kind
from .art import ATLAS, CENTRE, CYAN, GOLD, RED

# The chain of effects that each kind of actor wears. If it can outlive a hit, `flash` is first.
CHAINS: dict[Kind, list[dict[str, Any]]] = {
    AMMO: [{"type": "shine", "speed": 2}, {"type": "glow", "color": GOLD, "intensity": 2}],
    SHIELD: [{"type": "shine", "speed": 2}, {"type": "glow", "color": CYAN, "intensity": 2}],
    HELI: [{"type": "flash", "amount": 0}],
    BOMBER: [{"type": "flash", "amount": 0}, {"type": "outline", "color": "#ffe8c0"}],
    THREAT: [{"type": "outline", "color": RED}],
}


def make_sprites(parent: Container, name: str, count: int, **properties: Any) -> list[Sprite]:
    group = parent.group(name)
    return [group.sprite(str(number), atlas=ATLAS, anchor=CENTRE, **properties)
            for number in range(count)]


class Ring:
    """For what the daemon plays out by itself. The oldest makes way for the next."""

    def __init__(self, parent: Container, name: str, count: int, **properties: Any) -> None:
        self._sprites = cycle(make_sprites(parent, name, count, alpha=0, **properties))

    def take(self) -> Sprite:
        return next(self._sprites)


class Cast:
    """Lends a sprite to each actor for as long as it lives."""

    def __init__(self, parent: Container, name: str, count: int) -> None:
        self._idle = make_sprites(parent, name, count, visible=False, fog=False)
        self.sprites: dict[Actor, Sprite] = {}

    def update(self, actors: Iterable[Actor]) -> None:
        for actor in [actor for actor in self.sprites if not actor.alive]:
            self._idle.append(self.sprites.pop(actor))
            self._idle[-1].visible = False
        for actor in actors:
            if sprite := self.sprites.get(actor) or self._lend(actor):
                # The module sends the frame's sets of the same properties as one set_many.
                sprite.set(x=actor.x, y=actor.y, z=actor.z, rotation=actor.bank)

    def _lend(self, actor: Actor) -> Sprite | None:
        if not self._idle:
            return None
        sprite = self.sprites[actor] = self._idle.pop()
        kind = actor.kind
        sprite.animate(alpha=1, from_={"alpha": 0 if actor.z > 2000 else 1}, ms=250)
        sprite.set(animation=kind.animation, scale=kind.scale, visible=True,
                   effects=CHAINS.get(kind, []))
        return sprite
