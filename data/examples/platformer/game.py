#!/usr/bin/env python3
"""A small platformer. The arrows walk, A (left Ctrl) jumps, and START (1) opens the bag."""

from pathlib import Path

import scanstage

HERE = Path(__file__).resolve().parent
WIDTH, HEIGHT = 10, 15  # of the hero, in pixels
SPEED, JUMP, GRAVITY = 100, 320, 850
ROW, WINDOW = 18, 80  # the heights of a row of the bag, and of what shows of them
KIT = ["A red scarf", "A spare bulb", "A map of the valley", "A flask of oil", "A ball of string",
       "A letter from home"]


class Hero:
    """`x` is its middle, and `y` its feet."""

    def __init__(self, stage: scanstage.Stage, ground: scanstage.TileGrid) -> None:
        self.stage, self.ground = stage, ground
        self.x, self.y, self.fall = 48.0, 192.0, 0.0
        self.stands, self.last_foothold = True, (self.x, self.y)

    def touching(self, class_: str) -> list[scanstage.Tile]:
        return self.ground.touching(self.x - WIDTH / 2, self.y - HEIGHT, WIDTH, HEIGHT,
                                    class_=class_)

    def walk(self, way: float) -> None:
        self.x = min(max(self.x + way, WIDTH), 16 * len(self.ground.columns) - WIDTH)
        for tile in self.touching("solid"):
            self.x = tile.left - WIDTH / 2 if way > 0 else tile.right + WIDTH / 2

    def drop(self, seconds: float) -> None:
        above = self.y
        self.fall += GRAVITY * seconds
        self.y += self.fall * seconds
        # A plank can be jumped through from below.
        floors = [tile.top for tile in self.touching("solid") + self.touching("plank")
                  if tile.top >= above]
        self.stands = bool(floors)
        if floors:
            if self.fall > JUMP:
                self.stage["eye"].punch(direction="down", intensity=3, ms=200)
            self.y, self.fall = min(floors), 0
            if self.ground.touching(self.x, self.y + 1):
                self.last_foothold = self.x, self.y
        elif self.y > 300:
            (self.x, self.y), self.fall = self.last_foothold, 0

    def update(self, frame: scanstage.Frame) -> None:
        if self.stands and "a" in frame.pressed:
            self.fall = -JUMP
        # In small steps, so that a slow frame does not pass through a tile.
        for _ in range(4):
            self.walk(SPEED * frame.x * frame.dt / 4)
            self.drop(frame.dt / 4)
        self.stage["hero"].set(x=round(self.x), y=round(self.y))
        body = self.stage["hero/body"]
        body.animation = "jump" if not self.stands else "run" if frame.x else "stand"
        if frame.x:
            body.flip_x = frame.x < 0


class Bag:
    """A list that is longer than its window. The stage's `clip` hides the rest."""

    def __init__(self, stage: scanstage.Stage) -> None:
        self.panel, self.rows = stage["bag"], stage["bag/window/rows"]
        self.is_open, self.count, self.chosen = False, 0, 0
        for thing in KIT:
            self.add(thing)

    def add(self, thing: str) -> None:
        self.rows.text(text=thing, font="pixel", markup=True, x=8, y=self.count * ROW + 4)
        self.count += 1

    def update(self, frame: scanstage.Frame) -> None:
        if "start" in frame.pressed:
            self.panel.visible = self.is_open = not self.is_open
        step = ("down" in frame.pressed) - ("up" in frame.pressed)
        if self.is_open and step:
            self.chosen = (self.chosen + step) % self.count
            top = min(max((self.chosen + 0.5) * ROW - WINDOW / 2, 0), self.count * ROW - WINDOW)
            self.rows["cursor"].animate(y=self.chosen * ROW, ms=80)
            self.rows.animate(y=-top, ms=160, ease="out")


def main() -> None:
    display = scanstage.connect()
    stage = display.load(HERE / "valley.json")
    level, dialogue, words = stage["map"], stage["dialogue"], stage["dialogue/words"]
    signs = level.objects(class_="sign")["objects"]
    hero, bag = Hero(stage, level.grid("ground")), Bag(stage)
    display.vars(gems=0, score=0)
    stage.show(transition="iris")

    reading = None
    for frame in display.frames():
        bag.update(frame)
        if not bag.is_open:
            hero.update(frame)

        for gem in hero.touching("gem"):
            level.set_tile("ground", x=gem.column, y=gem.row, gid=0)
            stage["sparks"].set(x=gem.left + 8, y=gem.top + 8, burst=24)
            display.count("gems", by=1)
            display.count("score", by=1250, ms=500)
            bag.add(f"[color=#7be8d4]Gem number {bag.count - len(KIT) + 1}[/color]")

        near = next((sign for sign in signs if abs(sign["x"] + 8 - hero.x) < 24
                     and abs(sign["y"] + 16 - hero.y) < 24 and not bag.is_open), None)
        if near is not reading:
            reading, dialogue.visible = near, near is not None
            if near:
                # A `reveal` past the end shows it all.
                words.set(text=near["properties"]["words"], reveal=0)
                words.animate(reveal=200, ms=5000)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        pass
