#!/usr/bin/env python3
"""Paints every PNG in this folder. The same source always gives the same pixels."""

from pathlib import Path

from studio import backdrops, lettering, scenery, sprites, waterfall


def main() -> None:
    pictures = {
        # A side view at dusk, far to near. The strips repeat sideways.
        "sky": backdrops.sky(),
        "sun": backdrops.sun(),
        "cloud-large": backdrops.cloud(120, 30, seed=4),
        "cloud-small": backdrops.cloud(72, 18, seed=9),
        "mountains": backdrops.mountains(),
        "city": backdrops.city(),
        "hills": backdrops.hills(),
        "water": backdrops.water(),
        "glitter": backdrops.glitter(),
        "ground": scenery.ground(),
        # Space.
        "stars": backdrops.stars(),
        "nebula": backdrops.nebula(),
        "planet": sprites.planet(),
        "asteroid": sprites.asteroid(),
        # Actors. The gem, the glow and the sparkle are white, to be tinted.
        "hero": sprites.hero(),
        "flame": sprites.flame(),
        "coin": sprites.coin(),
        "gem": sprites.gem(),
        "glow": sprites.glow(),
        "sparkle": sprites.sparkle(),
        # A floor seen from above, which repeats both ways, and things to stand on it.
        "floor": scenery.floor(),
        "tree": scenery.tree(),
        "palm": scenery.palm(),
        "rock": scenery.rock(),
        "crystal": scenery.crystal(),
        # An indexed picture, whose water moves when its palette cycles.
        "waterfall": waterfall.waterfall(),
        # Words.
        "logo": lettering.logo(),
        "tagline": lettering.label("A RETRO CONSOLE ON A SOCKET"),
        "press-start": lettering.label("PRESS START"),
        "stage-clear": lettering.label("STAGE CLEAR"),
    }
    for name, picture in pictures.items():
        (Path(__file__).parent / f"{name}.png").write_bytes(picture.png())


if __name__ == "__main__":
    main()
