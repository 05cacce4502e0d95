"""A sky, a Mode 7 floor and hundreds of billboards, all of which the daemon moves."""

from collections.abc import Iterable
from random import Random

from scanstage import Client, Event, Group

from .actors import EYE_DISTANCE
from .art import ART, ATLAS, HEIGHT, WIDTH
from .worlds import Prop, World

SPEED = 1.6  # units a millisecond
FAR = 4400
STRIPS = 8
STRIP_DEPTH = (FAR + EYE_DISTANCE) / (STRIPS - 1)  # the last one is behind the eye
GROUND_SCALE = 4
GROUND_TILE = 256 * GROUND_SCALE


class Landscape:
    def __init__(self, display: Client, name: str, world: World) -> None:
        self.stage = display.stage(name, width=WIDTH, height=HEIGHT, background=world.zenith,
                                   owned=True, cameras=[])
        self.camera = self.stage.camera3d("eye", y=-240, z=-EYE_DISTANCE, near=20, far=FAR + 1200,
                                          fog_color=world.fog, fog_near=900, fog_far=FAR + 600)
        self._dice = Random(world.name)
        self._add_sky(world)
        ground = self.stage.sprite("ground", image=ART / f"ground_{world.name}.png", tilt_x=90,
                                   scale=GROUND_SCALE, anchor=0.5, repeat="both", antialias=True,
                                   cycle=world.cycle, layer=-1)
        ground.animate(z=-GROUND_TILE, ms=GROUND_TILE / SPEED, repeat=-1)

        # Scenery comes in strips, so a few requests a second move all of it.
        strips = [self.stage.group(f"strip{number}") for number in range(STRIPS)]
        for kind, prop in enumerate(world.props):
            for number in range(prop.count):
                self._add_prop(strips[number % STRIPS], f"{kind}-{number}", prop)
        for number, strip in enumerate(strips):
            self._send_past(strip, FAR - number * STRIP_DEPTH)
        self._strips = {strip.path: strip for strip in strips}

    def update(self, events: Iterable[Event]) -> None:
        """A strip that has gone by fades in again on the horizon."""
        passed = [self._strips[event.path] for event in events
                  if event.type == "animation_done" and event.name == "passed"
                  and event.path in self._strips]
        # After a stall there are several, which must not come back in a bunch.
        for number, strip in enumerate(reversed(passed)):
            strip.flip_x = self._dice.random() < 0.5
            strip.animate(alpha=1, from_={"alpha": 0}, ms=350)
            self._send_past(strip, FAR - number * STRIP_DEPTH)

    def _add_sky(self, world: World) -> None:
        sky = self.stage.group("sky", backdrop=True, fog=False, z=EYE_DISTANCE, layer=-2)
        sky.rect("haze", x=-400, y=-1, width=800, height=60, color=world.fog)
        sky.sprite("picture", image=ART / f"sky_{world.name}.png", anchor=(0.5, 1), repeat="x",
                   billboard="none")

    def _add_prop(self, strip: Group, name: str, prop: Prop) -> None:
        dice = self._dice
        nearest, farthest = prop.beside
        beside = nearest + (farthest - nearest) * dice.random() ** 1.6
        strip.sprite(name, atlas=ATLAS, animation=prop.animation, anchor=(0.5, 1), tint=prop.tint,
                     x=dice.choice((-beside, beside)), y=-dice.uniform(*prop.height),
                     z=dice.uniform(0, STRIP_DEPTH), scale=dice.uniform(*prop.scale),
                     flip_x=dice.random() < 0.5)

    @staticmethod
    def _send_past(strip: Group, start: float) -> None:
        end = FAR - STRIPS * STRIP_DEPTH
        strip.animate(z=end, from_={"z": start}, ms=(start - end) / SPEED, name="passed")
